"""pytest plugin: logs each outcome, skips the tests that are left out, and ends hanging tests.

BENCH_PLAN names a JSON file: {log, drop: [test], seconds: {test: usual time}}.
A test is a node id without its parameters.
"""

import json
import os
import resource
import signal
import socket
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

PLAN = json.loads(Path(os.environ["BENCH_PLAN"]).read_text())
MEMORY_LIMIT = 4 << 30
BLOCKED_SECONDS = 60
PATIENT_HANGS = 3

_resolve = socket.getaddrinfo


def name_of(node_id: str) -> str:
    return node_id.partition("[")[0]


def _resolve_locally(host: Any, *args: Any, **kwargs: Any) -> Any:
    """A mutant may slip past a test's mock; it must not get to the network."""
    if host not in (None, "", "localhost", "127.0.0.1", "::1"):
        raise socket.gaierror(f"the benchmark is offline: {host}")
    return _resolve(host, *args, **kwargs)


class Probe:
    def __init__(self) -> None:
        # Opened and bound now, since tests mock `open` and freeze the clock.
        self.file = Path(PLAN["log"]).open("a", buffering=1)  # noqa: SIM115
        self.dumps = json.dumps
        self.clock = time.clock_gettime
        self.hangs = 0
        self.drop = set(PLAN["drop"])

    def log(self, event: str, node_id: str, **fields: object) -> None:
        if (test := name_of(node_id)) not in self.drop:
            self.file.write(self.dumps({"event": event, "test": test, **fields}) + "\n")

    def hang(self, *_: object) -> None:
        self.hangs += 1
        pytest.fail("hang", pytrace=False)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.log("uncollectable", report.nodeid, at=self.clock(time.CLOCK_MONOTONIC))

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        # Skipped, not removed: a tool that keeps state would select a removed test for ever.
        for item in items:
            if name_of(item.nodeid) in self.drop:
                item.add_marker(pytest.mark.skip("left out of the benchmark"))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if session.config.option.collectonly:
            for item in session.items:
                self.log("collected", item.nodeid, seconds=0)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        return (yield from self.limited(item))

    pytest_runtest_call = pytest_runtest_teardown = pytest_runtest_setup

    def limited(self, item: pytest.Item) -> Generator[None, None, None]:
        usual = PLAN["seconds"].get(name_of(item.nodeid))
        if usual is None:
            return (yield)
        # Processor time, so that a busy machine fails no test.
        limit = 10 * usual + (2 if self.hangs < PATIENT_HANGS else 0.5)
        signal.setitimer(signal.ITIMER_PROF, limit, limit)
        signal.setitimer(signal.ITIMER_REAL, BLOCKED_SECONDS)
        try:
            return (yield)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        at = self.clock(time.CLOCK_MONOTONIC)
        self.log(report.outcome, report.nodeid, seconds=report.duration, at=at)

    def pytest_unconfigure(self) -> None:
        self.file.close()


def pytest_configure(config: pytest.Config) -> None:
    probe = Probe()
    config.pluginmanager.register(probe)
    signal.signal(signal.SIGPROF, probe.hang)
    signal.signal(signal.SIGALRM, probe.hang)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    socket.getaddrinfo = _resolve_locally
