"""Decides whose account the recorder charges: a test's, a shared fixture's, or everybody's."""

from __future__ import annotations

import sys
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

from .plan import Plan, Wrapper

if TYPE_CHECKING:
    from .accounts import Account
    from .recorder import Recorder


def shared_fixtures(requester: Any) -> list[Any]:
    """Return the fixtures above function scope that an item or a request has used so far."""
    used = getattr(getattr(requester, "_request", requester), "_fixture_defs", {})
    return [fixture for fixture in used.values() if fixture.scope != "function"]


class Charges:
    def __init__(self, plan: Plan, recorder: Recorder) -> None:
        self._plan = plan
        self.recorder = recorder
        # By test id or by fixture. A fixture's overrides and parameters all count for it.
        self._accounts: defaultdict[object, Account] = defaultdict(recorder.new_account)
        self._uses: defaultdict[object, set[object]] = defaultdict(set)
        self._tests: dict[str, None] = {}
        self._test = ""

    @staticmethod
    def start(plan: Plan) -> Charges | None:
        if not plan.journal["learn"] or not hasattr(sys, "monitoring"):
            return None
        from .recorder import Recorder

        return Charges(plan, Recorder(plan.top, plan.journal["files"], plan.journal["stores"]))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> Wrapper:
        self._test = self._plan.test_id(item)
        self._tests[self._test] = None
        self.recorder.begin_test(self._accounts[self._test])
        yield
        # Parameter sets share an account, so one that follows needs nothing armed again.
        if not nextitem or self._plan.test_id(nextitem) != self._test:
            self.recorder.end_test()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> Wrapper:
        if fixturedef.scope == "function":
            yield
            return
        self.recorder.open(self._accounts[fixturedef])
        yield
        self.recorder.close(self._accounts[fixturedef])
        # A later user finds the fixture ready, and never asks for what it fetched by name.
        if "request" in fixturedef.argnames:
            self._uses[fixturedef].update(shared_fixtures(request))
        self._uses[self._test].add(fixturedef)
        self._charge_teardown(fixturedef)

    def _charge_teardown(self, fixture: Any) -> None:
        """Finalizers run last to first, so this one opens the account before those added so far."""
        fixture.addfinalizer(partial(self.recorder.open, self._accounts[fixture]))

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        if fixturedef in self._accounts:
            self.recorder.close(self._accounts[fixturedef])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Wrapper:
        for fixture in shared_fixtures(item):
            self._uses[self._test].add(fixture)
            # A factory may have added a finalizer for this test.
            if "request" in fixture.argnames and fixture.cached_result is not None:
                self._charge_teardown(fixture)
        yield

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        """A package calls the xunit functions of its `__init__.py` itself, not as a fixture."""
        if not isinstance(collector, pytest.Package):
            return
        set_up, account = collector.setup, self.recorder.new_shared_account()

        def charged_set_up() -> None:
            collector.addfinalizer(partial(self.recorder.close, account))
            self.recorder.open(account)
            try:
                set_up()
            finally:
                self.recorder.close(account)
                collector.addfinalizer(partial(self.recorder.open, account))

        collector.setup = charged_set_up  # type: ignore[method-assign]

    def finish(self, is_controller: bool) -> dict[str, Any] | None:
        """Return the recording, or None if it has a gap."""
        tests = {
            test: [self._accounts[owner] for owner in self._used_by(test)] for test in self._tests
        }
        recording = self.recorder.finish(tests)
        if recording and is_controller:  # its children are the workers, which record themselves
            recording["outside"].pop("process", None)
        return recording

    def _used_by(self, test: str) -> list[object]:
        """Return the test, then its shared fixtures."""
        found: set[object] = {test}
        waiting: list[object] = [test]
        while waiting:
            new = self._uses[waiting.pop()] - found
            found |= new
            waiting += new
        return [test, *found - {test}]
