"""Takes from the run what the plan lists as unaffected. Whatever the plan does not know stays."""

from __future__ import annotations

import json
import os
import warnings
from pathlib import Path
from typing import Any

import pytest

from .order import reorder
from .plan import Plan, Wrapper


class Selection:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.syntax_errors = [error for file in plan.compile if (error := self._compile(file))]
        # The analysis read code that Python refuses, so only a whole run can show who imports it.
        self.subtracts = not plan.verify and not self.syntax_errors
        self._collected = 0
        # "removed", "filtered", "other shard" and "error": why the run may have come out empty.
        self._causes: set[str] = set()
        self._missed: set[str] = set()

    def _compile(self, file: str) -> str:
        try:
            source = Path(self.plan.root, file).read_bytes()
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(source, file, "exec", dont_inherit=True)
        except (OSError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return f"{file!r} does not compile: {error}"
        return ""

    def ignores(self, path: Path) -> bool:
        return self.subtracts and self.plan.file_id(path) in self.plan.ignore

    def has_removed(self) -> bool:
        return "removed" in self._causes

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Wrapper:
        if (yield).excinfo:
            self._causes.add("error")

    @pytest.hookimpl(trylast=True)
    def pytest_ignore_collect(self, collection_path: Path, config: pytest.Config) -> bool | None:
        """Never return False, which would overrule the project's own ignores."""
        if not self.ignores(collection_path):
            return None
        # pytest also asks about the neighbours of a file that the user named.
        if not self.has_removed() and _is_asked_for(collection_path, config):
            self._causes.add("removed")
        return True

    def pytest_itemcollected(self) -> None:
        self._collected += 1

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Wrapper:
        """Order before every other plugin, so that they have the last word. Subtract after them."""
        if self.plan.order or self.plan.first:
            reorder(self.plan, items)
        yield
        if self.plan.filtered and len(items) < self._collected:
            self._causes.add("filtered")
        kept: list[pytest.Item] = []
        dropped: list[pytest.Item] = []
        for item in items:
            cause = self._cause_to_drop(self.plan.test_id(item))
            (dropped if cause else kept).append(item)
            self._causes.add(cause)
        if dropped:
            items[:] = kept
            config.hook.pytest_deselected(items=dropped)

    def _cause_to_drop(self, test: str) -> str:
        if self.subtracts and self.plan.skips(test):
            return "removed"
        return "" if self.plan.in_shard(test) else "other shard"

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._causes.add("error")
            self._check_miss(report.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self._check_miss(report.nodeid)

    def _check_miss(self, nodeid: str) -> None:
        file, separator, name = nodeid.partition("::")
        # xdist appends "@group" to the id.
        test = file + separator + name.partition("[")[0].partition("@")[0]
        if self.plan.verify and self.plan.skips(test):
            self._missed.add(test)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._causes.update(json.loads(worker_output(node).get("gerenuk_causes", '["error"]')))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(session.config, "workeroutput"):
            session.config.workeroutput["gerenuk_causes"] = json.dumps(sorted(self._causes))
        elif session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self._emptied_the_run():
            session.exitstatus = pytest.ExitCode.OK

    def _emptied_the_run(self) -> bool:
        alone = "removed" in self._causes and "filtered" not in self._causes
        return "error" not in self._causes and (alone or "other shard" in self._causes)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for error in self.syntax_errors:
            terminalreporter.line(f"gerenuk: no test was left out, because {error}", yellow=True)
        if not self.plan.verify:
            return
        if not self._missed:
            terminalreporter.line("gerenuk: verified: the selection skips no failing test")
            return
        terminalreporter.section(
            "gerenuk: failures that the selection would have skipped", red=True
        )
        for test in sorted(self._missed):
            terminalreporter.line(f"MISSED {test if test.isprintable() else ascii(test)}")
        terminalreporter.line(
            "hint: if one passes on the base, `gerenuk why TEST` explains the miss"
        )


def is_controller(config: pytest.Config) -> bool:
    """Whether this process only hands tests to xdist workers."""
    return config.pluginmanager.has_plugin("dsession")


def worker_output(node: Any) -> dict[str, str]:
    """Return what an xdist worker sent at its end; a crashed one sent nothing."""
    return getattr(node, "workeroutput", {})


def _is_asked_for(path: Path, config: pytest.Config) -> bool:
    start = config.invocation_params.dir
    folders = {Path(os.path.normpath(start / argument)) for argument in config.args}
    return config.option.pyargs or not folders.isdisjoint(path.parents)
