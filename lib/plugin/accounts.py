"""What was seen on somebody's behalf, and which stores are being filled."""

from __future__ import annotations

from types import FrameType
from typing import Any

Function = tuple[str, str]  # its file and its qualified name

# A function fires once a test, so a store would not see one that the test has called already. For
# this many of a store's calls in a run, all are armed again. Doing so always doubles a run's time.
EXACT_CALLS = 32
# A store that one test calls more often is no longer followed, and is charged with all the rest.
FOLLOWED_CALLS = 2000


class Account:
    def __init__(self) -> None:
        self.functions: set[Function] = set()
        self.paths: set[str] = set()  # absolute, not yet normalised; a listed folder ends in "/"
        self.process = False


class Store(Account):
    def __init__(self, first_line: int, last_line: int) -> None:
        super().__init__()
        self.lines = range(first_line, last_line + 1)
        self.calls = 0
        self.calls_before_test = 0


class Stores:
    """Each is charged with what any thread or task does while it is in the lines it may skip."""

    def __init__(self, planned: list[dict[str, Any]]) -> None:
        self._planned = {
            (each["file"], each["qualname"]): Store(each["first_line"], each["last_line"])
            for each in planned
        }
        self.running: dict[FrameType, Store] = {}
        # A function may be a memo of a shape that the plan does not know. Its first call fills it.
        self.first_calls: dict[Function, Account] = {}
        self.running_first: dict[FrameType, Account] = {}
        self.unfollowed: list[Store] = []
        self._entered: set[Store] = set()

    def of(self, function: Function) -> Store | None:
        """A nested function is part of the one around it."""
        return self._planned.get((function[0], function[1].partition(".<locals>")[0]))

    def enter(self, store: Store, frame: FrameType) -> bool:
        """Return whether the store is still followed."""
        store.calls += 1
        self._entered.add(store)
        if store.calls - store.calls_before_test <= FOLLOWED_CALLS:
            self.running[frame] = store
            return True
        if store not in self.unfollowed:
            self.unfollowed.append(store)
        return False

    def filling(self) -> list[Account]:
        running = list(self.running.items())
        found = [store for frame, store in running if (frame.f_lineno or 0) in store.lines]
        return [*found, *self.unfollowed, *self.running_first.values()]

    def end_test(self) -> None:
        self.unfollowed = []
        while self._entered:
            store = self._entered.pop()
            store.calls_before_test = store.calls
