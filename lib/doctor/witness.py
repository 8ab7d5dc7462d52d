"""A pytest plugin that tells gk-doctor what a collection found. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import json
import os
import platform
import sys
from collections.abc import Iterator

import pytest

REPORT = os.environ.pop("GERENUK_DOCTOR_REPORT", "")
tests: dict[str, None] = {}
errors: list[str] = []
skipped: list[str] = []


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Iterator[None]:
    """pytest-cov starts here, and would write its data and reports to the work tree."""
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """Keep the reports that addopts asks for out of the work tree."""
    for name in ("xmlpath", "htmlpath", "report_log"):
        setattr(config.option, name, None)
    config.option.log_file = os.devnull


def pytest_itemcollected(item: pytest.Item) -> None:
    path, colons, name = item.nodeid.partition("::")
    tests[path + colons + name.partition("[")[0]] = None


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        last_line = report.longreprtext.strip().rpartition("\n")[2]
        cause = last_line.partition("E   ")[2] or last_line
        errors.append(f"{report.nodeid} ({cause.strip()})")
    elif report.skipped:
        skipped.append(report.nodeid)


def pytest_collection_finish(session: pytest.Session) -> None:
    # A plain getattr would make a lazy module load.
    files = {
        name: object.__getattribute__(module, "__dict__").get("__file__")
        for name, module in list(sys.modules.items())
        if "." not in name and isinstance(module, type(sys))
    }
    report = {
        "python": platform.python_version(),
        "pytest": pytest.__version__,
        "can_learn": hasattr(sys, "monitoring"),
        "root": os.path.realpath(session.config.rootpath),
        "tests": list(tests),
        "errors": errors,
        "skipped": skipped,
        "modules": [
            {"name": name, "file": os.path.realpath(file)}
            for name, file in files.items()
            if isinstance(file, str)
        ],
    }
    if REPORT:
        with open(REPORT, "w", encoding="ascii") as out:
            json.dump(report, out)
