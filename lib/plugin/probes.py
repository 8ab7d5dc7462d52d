"""Measures what the tests depend on outside the project's files.

lib/state/probe.cpp takes the same measures again before the next run, without starting Python.
"""

from __future__ import annotations

import os
import sys
import sysconfig
import zlib
from pathlib import Path
from time import time_ns
from types import ModuleType

from .plan import Plan

METADATA = (".dist-info", ".egg-info", ".egg-link", ".egg", ".pth")
HASHED_BYTES = 4 << 20
# File systems stamp files by a clock that lags ours by up to a tick.
TICK_NS = 10_000_000
STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
PLUGIN = os.path.dirname(os.path.dirname(__file__))


def is_installed(path: str) -> bool:
    return path.startswith((STANDARD_LIBRARY, PLUGIN)) or any(
        f"/{folder}/" in path for folder in ("site-packages", "dist-packages")
    )


def loaded_files() -> set[str]:
    """Return the file of every imported module, without waking a lazy one."""
    modules = [each for each in list(sys.modules.values()) if issubclass(type(each), ModuleType)]
    files = (object.__getattribute__(module, "__dict__").get("__file__") for module in modules)
    return {file for file in files if isinstance(file, str)}


class Probes:
    def __init__(self, plan: Plan) -> None:
        self._top = os.path.join(plan.top, "")
        self._stamps: dict[str, int] = dict(zip(plan.journal["files"], plan.journal["stamps"]))
        self._started = time_ns() - TICK_NS
        self._values: dict[tuple[str, str], str] = {}
        library = os.path.join(
            *(sysconfig.get_config_var(v) or "" for v in ("LIBDIR", "LDLIBRARY"))
        )
        for file in filter(os.path.isfile, (sys.executable, library)):
            self._values["interpreter", self._name(file)] = str(os.path.getsize(file))
        for folder in map(os.path.abspath, sys.path):
            if folder != PLUGIN and os.path.isdir(folder):
                self._add_packages(folder)

    def _name(self, path: str) -> str:
        """Name what is in the checkout from its top, so that the checkout can move."""
        return path[len(self._top) :] if path.startswith(self._top) else path

    def _add_packages(self, folder: str) -> None:
        if (folder + "/").startswith(self._top) and not is_installed(folder + "/"):
            return
        try:
            names = sorted(os.fsencode(n) for n in os.listdir(folder) if n.endswith(METADATA))
        except OSError:
            return
        self._values["packages", self._name(folder)] = str(zlib.crc32(b"/".join(names)))
        for name in names:
            metadata = Path(folder, os.fsdecode(name))
            # What is built from a folder or a branch changes with no new version number.
            origin = _head(metadata / "direct_url.json")
            if (
                origin
                and b'"editable"' not in origin
                and b"conda" not in _head(metadata / "INSTALLER")
            ):
                self._add_file(str(metadata / "RECORD"))

    def _add_file(self, path: str) -> None:
        """A file that the run itself wrote is its result, not its input."""
        try:
            status = os.stat(path)
        except OSError:
            return
        if status.st_mtime_ns < self._started and os.path.isfile(path):
            value = f"{status.st_size}:{zlib.crc32(_head(Path(path)))}"
            self._values["file", self._name(path)] = value

    def finish(self, inputs: list[str]) -> list[dict[str, str]]:
        """Add `inputs` and the modules that are neither installed nor among the project's files."""
        modules = {os.path.abspath(file) for file in loaded_files() if not is_installed(file)}
        for path in sorted(modules.union(self._top + name for name in inputs)):
            if self._stamps.keys().isdisjoint(map(self._name, (path, os.path.realpath(path)))):
                self._add_file(path)
        return [{"kind": k, "name": n, "value": value} for (k, n), value in self._values.items()]

    def touched_files(self) -> list[str]:
        """Return the project's files that were written to since gk-diff read them."""
        return [
            name
            for name, stamp in self._stamps.items()
            if stamp and stamp != _change_time(self._top + name)
        ]


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(HASHED_BYTES)
    except OSError:
        return b""


def _change_time(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0
