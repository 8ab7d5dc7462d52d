"""Writes down what a --changed run did, for lib/state/journal.cpp to fold into the state.

Each process that runs tests keeps a tally. xdist workers send theirs to the controller, which
writes the one journal. A run that is killed writes none, and so vouches for nothing.
"""

from __future__ import annotations

import json
import os
import sys
import zlib
from collections import defaultdict
from time import time_ns
from typing import Any

import pytest

from .charges import Charges, shared_fixtures
from .plan import Wrapper
from .probes import Probes
from .selection import Selection, is_controller, worker_output

# One parameter set of one test: the test's id, NUL, and the item's name.
CASE: pytest.StashKey[str] = pytest.StashKey()


class Journal:
    def __init__(self, selection: Selection, config: pytest.Config) -> None:
        self._selection = selection
        self._plan = selection.plan
        self._config = config
        self._probes = Probes(self._plan)
        self.charges = Charges.start(self._plan)
        config.add_cleanup(self._write)
        # Sets of cases: produced, kept, passed, failed. Of files: collected, broken. Of tests:
        # doubted. Of phases: ended.
        self._tally: defaultdict[str, set[str]] = defaultdict(set)
        self._case = ""
        self._has_result = False
        self._users: defaultdict[object, set[str]] = defaultdict(set)
        self._finalized: list[object] = []
        self._parts: dict[str, dict[str, Any]] = {}
        self._session: pytest.Session | None = None

    def _case_of(self, item: pytest.Item) -> str:
        return item.stash.get(CASE, "") or self._add_case(item)

    def _add_case(self, item: pytest.Item) -> str:
        case = item.stash[CASE] = f"{self._plan.test_id(item)}\0{item.name}"
        self._tally["produced"].add(case)
        return case

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        """See every parameter set, before an id on the command line picks one."""
        outcome = yield
        report = None if outcome.excinfo else outcome.get_result()
        file = self._plan.file_id(collector.path)
        if report is None or report.failed:
            self._tally["broken"].add(file)
            return
        if isinstance(collector, pytest.File):
            self._tally["collected"].add(file)
        for node in report.result:
            if isinstance(node, pytest.Item):
                self._add_case(node)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Wrapper:
        if not (yield).excinfo and not is_controller(self._config):
            self._tally["kept"].update(map(self._case_of, session.items))
            self._tally["ended"].add("collection")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self._case, self._has_result = self._case_of(item), False
        yield
        self._case = ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Wrapper:
        """pytest blames the last test for a shared fixture's teardown. Doubt all its users."""
        for fixture in shared_fixtures(item):
            self._users[fixture].add(self._case.partition("\0")[0])
        self._finalized.clear()
        if (yield).excinfo:
            for finalized in self._finalized:
                self._tally["doubted"].update(self._users.get(finalized, ()))

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef.scope != "function":
            self._finalized.append(fixturedef)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not self._case:  # an xdist controller hears of its workers' tests
            return
        if report.failed:
            self._tally["failed"].add(self._case)
        elif report.when == "teardown":
            if self._has_result:
                self._tally["passed"].add(self._case)
        # A subtest's report comes before its test is over.
        elif not hasattr(report, "context"):
            self._has_result = report.skipped or (report.passed and report.when == "call")

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if part := worker_output(node).get("gerenuk_journal"):
            self._parts[node.gateway.id] = json.loads(part)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Not reached if the fixtures that an early stop left standing fail to tear down."""
        self._session = session
        recorder = self.charges and self.charges.recorder
        part = {
            "tally": {name: sorted(members) for name, members in self._tally.items()},
            "recording": self.charges and self.charges.finish(is_controller(self._config)),
            "outputs": recorder.outputs() if recorder else [],
            "probes": self._probes.finish(recorder.inputs() if recorder else []),
        }
        self._parts["own"] = part
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["gerenuk_journal"] = json.dumps(part)

    def _write(self) -> None:
        if self.charges:
            self.charges.recorder.stop()
        if self._session is None or hasattr(self._config, "workeroutput"):
            return
        body = json.dumps(self._entry(self._session.exitstatus), separators=(",", ":")).encode()
        folder = self._plan.journal["folder"]
        name = f"{time_ns()}-{os.getpid()}"
        draft = os.path.join(folder, f"{name}.draft")
        try:
            with open(draft, "wb") as file:
                file.write(b"%d\n%s" % (zlib.crc32(body), body))
            os.replace(draft, os.path.join(folder, f"{name}.journal"))
        except OSError as error:
            print(f"gerenuk: warning: this run is not remembered: {error}", file=sys.stderr)

    def _entry(self, status: int) -> dict[str, Any]:
        parts = list(self._parts.values())
        tally: defaultdict[str, set[str]] = defaultdict(set)
        for part in parts:
            for name, members in part["tally"].items():
                tally[name].update(members)
        outcomes = _outcomes(tally)
        # These pick tests by earlier results, and --lf makes files look empty.
        by_history = any(self._config.getoption(name, False) for name in ("lf", "stepwise"))
        by_id = any("::" in str(argument) for argument in self._config.args)
        saw_all = bool(tally["ended"]) and not by_history
        ran_all = (
            saw_all and not tally["broken"] and tally["kept"] <= tally["passed"] | tally["failed"]
        )
        recordings = [part["recording"] for part in parts]
        # One test without a record may have filled a cache for any other.
        recordings = recordings if all(recordings) else []
        numbers = {test: number for number, test in enumerate(outcomes)}
        for recording in recordings:
            for observation in recording["tests"]:
                observation["owner"] = numbers[observation["owner"]]
        plan = self._plan
        return {
            "stamp": plan.journal["stamp"],
            "filter": plan.journal["filter"],
            "complete": ran_all and status in (0, 1),
            "compiled": not self._selection.syntax_errors,
            "touched": self._probes.touched_files(),
            "spared": sorted(plan.ignore | plan.deselect) if self._selection.subtracts else [],
            "whole": sorted(tally["collected"] - tally["broken"]) if saw_all and not by_id else [],
            "broken": sorted(tally["broken"]),
            "tests": list(outcomes),
            "outcomes": "".join(outcomes.values()),
            "recordings": recordings,
            "outputs": sorted({path for part in parts for path in part["outputs"]}),
            "probes": [probe for part in parts for probe in part["probes"]],
        }


def _outcomes(tally: defaultdict[str, set[str]]) -> dict[str, str]:
    """Give each test the worst of its cases: passed, left out, unfinished or failed."""
    ranks = "PLUF"
    outcomes: dict[str, str] = {}
    for case in sorted(tally["produced"]):
        test = case.partition("\0")[0]
        if case in tally["failed"] or test in tally["doubted"]:
            outcome = "F"
        elif case in tally["passed"]:
            outcome = "P"
        else:
            outcome = "U" if case in tally["kept"] else "L"
        if outcomes.setdefault(test, outcome) != outcome:
            outcomes[test] = max(outcomes[test], outcome, key=ranks.index)
    return outcomes
