"""Spares pytest its slow look at each file from which it would take nothing anyway."""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path

import pytest

from .selection import Selection

HAS_FOLDER_NODES = hasattr(pytest, "Dir")  # since pytest 8


class Shortcut:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        if not _may_be_collected(collection_path.name, config):
            return collection_path.is_file() or None
        # Until a file has been removed, the project's own ignores must decide the exit code.
        return (self._selection.has_removed() and self._selection.ignores(collection_path)) or None


def _has_stock_collectors(config: pytest.Config) -> bool:
    hooks = config.pluginmanager.hook
    names = {each.plugin_name for each in hooks.pytest_collect_file.get_hookimpls()}
    if HAS_FOLDER_NODES:
        names.update(each.plugin_name for each in hooks.pytest_collect_directory.get_hookimpls())
    return names - {"doctest", "main"} == {"python"}


def _may_be_collected(name: str, config: pytest.Config) -> bool:
    if not _has_stock_collectors(config):
        return True
    if not name.endswith(".py"):
        globs = config.getoption("doctestglob", None) or ["test*.txt"]
    elif config.getoption("doctestmodules", False):
        return True
    else:
        globs = config.getini("python_files")
    makes_package = name == "__init__.py" and not HAS_FOLDER_NODES
    return makes_package or any("/" in glob or fnmatch(name, glob) for glob in globs)
