"""gerenuk's pytest plugin. It carries out a plan and reports what happened; it decides nothing.

gk-select embeds this package and writes it to the cache as `gerenuk_plugin`. It runs in the user's
interpreter: Python 3.8 or later, pytest 7 or later, and nothing else. PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import argparse
import os
import sys
from typing import TYPE_CHECKING

import pytest

from .plan import Plan
from .selection import Selection, is_controller
from .shortcut import Shortcut

if TYPE_CHECKING:
    from .journal import Journal

if not hasattr(pytest, "StashKey"):
    raise pytest.UsageError(
        f"{__name__} needs pytest 7 or later: upgrade it, or set plugin = false"
    )

FOLDER = os.path.dirname(os.path.dirname(__file__))
PARTS: pytest.StashKey[tuple[Selection, Journal | None]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--gerenuk-plan", help=argparse.SUPPRESS)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Start before the first conftest does, since recording must see it run."""
    path = early_config.known_args_namespace.gerenuk_plan
    if not path:
        return
    selection = Selection(Plan(path))
    journal = None
    if selection.plan.journal:
        from .journal import Journal

        journal = Journal(selection, early_config)
    early_config.stash[PARTS] = (selection, journal)


def pytest_configure(config: pytest.Config) -> None:
    """Register late, so that our wrappers are outside those of every other plugin."""
    selection, journal = config.stash.get(PARTS, (None, None))
    for part in (
        selection,
        selection and Shortcut(selection),
        journal,
        journal and journal.charges,
    ):
        if part:
            config.pluginmanager.register(part, f"gerenuk-{type(part).__name__.lower()}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """Leave the import path as the user had it. An xdist controller needs it for new workers."""
    if is_controller(session.config):
        return
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
    entries = os.environ.pop("PYTHONPATH", "").split(os.pathsep)
    if own := os.pathsep.join(entry for entry in entries if entry != FOLDER):
        os.environ["PYTHONPATH"] = own
