"""Spares pytest its slow look at each file from which it would take nothing anyway."""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path

import pytest

from .selection import Selection


class Shortcut:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        if not _may_be_collected(collection_path.name, config):
            return collection_path.is_file() or None
        # Until a file has been removed, the project's own ignores must decide the exit code.
        return (self._selection.has_removed() and self._selection.ignores(collection_path)) or None


def _may_be_collected(name: str, config: pytest.Config) -> bool:
    collectors = config.pluginmanager.hook.pytest_collect_file.get_hookimpls()
    if any(collector.plugin_name not in ("python", "doctest") for collector in collectors):
        return True
    if not name.endswith(".py"):
        globs = config.getoption("doctestglob", None) or ["test*.txt"]
    elif config.getoption("doctestmodules", False):
        return True
    else:
        globs = config.getini("python_files")
    makes_package = name == "__init__.py" and not hasattr(pytest, "Dir")  # in pytest 7
    return makes_package or any("/" in glob or fnmatch(name, glob) for glob in globs)
