"""pytest plugin: records the code that each test enters and the files that it opens.

A fixture that is wider than one test is charged, set-up and teardown, to every test that uses it.
BENCH_RECORD names the JSON file to write: {test: [[path, first line]]}. Line 0 is an opened file,
and the test "" is whatever ran outside tests, as at import.
"""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Generator
from pathlib import Path
from types import CodeType
from typing import Any

import pytest

ROOT = os.getcwd() + os.sep
OUTPUT = Path(os.environ["BENCH_RECORD"])
MONITORING: Any = vars(sys)["monitoring"]
TOOL = 4

seen: defaultdict[object, set[tuple[str, int]]] = defaultdict(set)
fixtures_of: defaultdict[str, set[object]] = defaultdict(set)
owners: list[object] = [""]


def note(path: str, line: int) -> None:
    if path.startswith(ROOT):
        seen[owners[-1]].add((path[len(ROOT) :], line))


def entered(code: CodeType, _offset: int) -> object:
    if code.co_name != "<module>":
        note(code.co_filename, code.co_firstlineno)
    return MONITORING.DISABLE


def audited(event: str, args: tuple[Any, ...]) -> None:
    if event == "open" and isinstance(args[0], str | Path):
        path = str(args[0])
        if not path.endswith((".py", ".pyc")):
            note(os.path.normpath(os.path.join(ROOT, path)), 0)


def begin(owner: object) -> None:
    owners.append(owner)
    MONITORING.restart_events()


def end(owner: object) -> None:
    if owner in owners:
        owners.remove(owner)
        MONITORING.restart_events()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: Any) -> Generator[None, object, object]:
    test = item.nodeid.partition("[")[0]
    begin(test)
    try:
        return (yield)
    finally:
        end(test)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item: Any) -> None:
    if request := getattr(item, "_request", None):
        fixtures_of[item.nodeid.partition("[")[0]].update(request._fixture_defs.values())


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef: Any) -> Generator[None, object, object]:
    if fixturedef.scope == "function":
        return (yield)
    begin(fixturedef)
    try:
        return (yield)
    finally:
        end(fixturedef)
        # Finalizers run last in, first out, so this one opens the fixture's teardown.
        fixturedef.addfinalizer(lambda: begin(fixturedef))


def pytest_fixture_post_finalizer(fixturedef: object) -> None:
    end(fixturedef)


def pytest_sessionfinish() -> None:
    MONITORING.set_events(TOOL, 0)
    record = {
        test: sorted(seen[test].union(*(seen[fixture] for fixture in fixtures_of[test])))
        for test in ["", *fixtures_of]
    }
    OUTPUT.write_text(json.dumps(record))


MONITORING.use_tool_id(TOOL, "bench")
MONITORING.register_callback(TOOL, MONITORING.events.PY_START, entered)
MONITORING.set_events(TOOL, MONITORING.events.PY_START)
sys.addaudithook(audited)
