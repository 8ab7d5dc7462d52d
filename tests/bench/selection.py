"""Asks gerenuk what it would run, and turns the answer into the tests that pytest would run."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.checkout import Checkout
from bench.outcome import Outcome

FROM_HEAD = ("--base", "HEAD")


def file_of(test: str) -> str:
    return test.partition("::")[0]


@dataclass(frozen=True)
class Selection:
    decision: str
    reason: str
    tests: set[str]
    files: set[str]  # those that pytest imports

    @staticmethod
    def seen_in(outcome: Outcome) -> "Selection":
        """What any tool chose, read from the run that it started."""
        files = {*map(file_of, outcome.durations), *outcome.uncollectable}
        decision = "selected" if files or outcome.fatal else "nothing"
        return Selection(decision, "", set(outcome.durations), files)

    def imports(self, path: str) -> bool:
        """Whether an error in collecting this file or folder would show."""
        if self.decision == "run_all" or path in self.files:
            return True
        if path in ("", "."):
            return self.decision != "nothing"
        return any(file.startswith(f"{path}/") for file in self.files)


class Selector:
    def __init__(self, gerenuk: Path, checkout: Checkout, tests: Iterable[str]) -> None:
        self.gerenuk = gerenuk
        self.checkout = checkout
        self.tests = set(tests)
        known = {entry["node_id"] for entry in self._answer("--all")["node_ids"]}
        self.unknown = self.tests - known

    def _answer(self, *flags: str) -> Any:
        argv: list[str | Path] = [self.gerenuk, "run", "--dry-run", "--format", "json", *flags]
        return json.loads(self.checkout.run(argv, timeout=300).check().out)

    def select(self, *flags: str) -> Selection:
        answer = self._answer(*flags)
        ids = {entry["node_id"] for entry in answer["node_ids"]}
        files = {*map(file_of, ids), *answer.get("collect", ())}
        # The plan subtracts known tests, so an unknown one runs whenever its file is imported.
        tests = (ids & self.tests) | {test for test in self.unknown if file_of(test) in files}
        if answer["decision"] == "run_all":
            tests = self.tests
        return Selection(answer["decision"], answer.get("reason") or "", tests, files)
