"""Knows whether a child process is alive. A test may hand work to one that another test started."""

from __future__ import annotations

import os
import sys
from typing import Any, Callable


class Children:
    def __init__(self) -> None:
        self._popens: list[Callable[[], Any]] = []

    def add(self, popen: Callable[[], Any]) -> None:
        """Take a weak reference to a `subprocess.Popen`."""
        self._popens.append(popen)

    def any_alive(self) -> bool:
        # multiprocessing's resource tracker runs no project code, and stays to the end.
        tracker = getattr(
            sys.modules.get("multiprocessing.resource_tracker"), "_resource_tracker", None
        )
        if hasattr(os, "waitid") and not getattr(tracker, "_pid", None):
            try:
                os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
            except ChildProcessError:
                return False
            return True
        self._popens = [p for p in self._popens if getattr(p(), "returncode", 0) is None]
        multiprocessing = sys.modules.get("multiprocessing")
        return bool(self._popens or (multiprocessing and multiprocessing.active_children()))
