"""Sorts the failures that a selection left out into misses and knock-on failures."""

import hashlib
import json
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.mutants import run_tests
from bench.outcome import Outcome
from bench.recording import Recording
from bench.selection import Selection, file_of


@dataclass(frozen=True)
class Verdict:
    missed: list[str]
    knock_on: list[str]  # left out and failing, but only after a selected test has failed


def judge(
    checkout: Checkout, record: Recording, patch: str, truth: Outcome, selection: Selection
) -> Verdict:
    """`checkout` holds the edits in `patch`, under which a plain run gave `truth`."""
    if truth.fatal:
        return Verdict([] if selection.imports("") else ["(pytest cannot start)"], [])
    unseen = [f"{path} (collection)" for path in truth.uncollectable if not selection.imports(path)]
    skipped = [test for test in truth.failed if test not in selection.tests]
    caught = [test for test in truth.failed if test in selection.tests]
    knock_on: list[str] = []
    if skipped and caught:
        # Most real misses fail alone too, and that is far cheaper to see.
        others = sorted(set(record.tests) - set(skipped))
        files = sorted({file_of(test) for test in skipped})
        knock_on = _passing(checkout, record, patch, skipped, others, files)
        if knock_on:
            knock_on = _passing(checkout, record, patch, knock_on, caught, [])
    return Verdict(unseen + [test for test in skipped if test not in knock_on], knock_on)


def _passing(
    checkout: Checkout,
    record: Recording,
    patch: str,
    tests: list[str],
    without: list[str],
    files: list[str],
) -> list[str]:
    key = hashlib.sha256(json.dumps([patch, tests, without, files]).encode()).hexdigest()
    cache = checkout.project.home / "reruns" / f"{key}.json"
    if not cache.exists():
        again = run_tests(checkout, record, ["pytest", *files], without)
        passed = again.durations.keys() - set(again.failed)
        cache.parent.mkdir(exist_ok=True)
        cache.write_text(json.dumps([test for test in tests if test in passed]))
    return list(json.loads(cache.read_text()))
