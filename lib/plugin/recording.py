"""Writes accounts out as lib/state/journal.hpp reads them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from .accounts import Account, Function, Stores
from .watched import Watched


class Recording:
    def __init__(self, project_paths: Callable[[Iterable[str]], set[str]]) -> None:
        self._project_paths = project_paths
        self._resolved: dict[str, set[str]] = {}
        self._functions: dict[Function, int] = {}
        self.files: dict[str, int] = {}
        self._fields: dict[str, Any] = {}

    def add_owners(
        self,
        outside: list[Account],
        modules: Mapping[str, Account],
        tests: Mapping[str, list[Account]],
    ) -> None:
        busy = {file: each for file, each in modules.items() if each.functions}
        self._fields["modules"] = list(busy)
        self._fields["outside"] = self._seen(outside)
        self._add("imports", enumerate([each] for each in busy.values()))
        self._add("tests", tests.items())

    def add_insides(self, stores: Stores, watched: Iterable[Watched]) -> None:
        """Add what is known of the functions that those owners entered."""
        numbered, calls = list(self._functions.items()), stores.first_calls
        numbers = {store: number for each, number in numbered if (store := stores.of(each))}
        self._add("stores", ((number, [store]) for store, number in numbers.items()))
        self._add("first_calls", ((n, [calls[each]]) for each, n in numbered if each in calls))
        entered = (each for each in watched if each.function in self._functions)
        writers = {each.function for each in entered if each.writes()}
        self._fields["writers"] = _gaps(writers, self._functions)

    def fields(self) -> dict[str, Any]:
        return self._fields | {
            "function_files": [file for file, _ in self._functions],
            "function_names": [name for _, name in self._functions],
            "files": list(self.files),
        }

    def _add(self, kind: str, owners: Iterable[tuple[object, Sequence[Account]]]) -> None:
        self._fields[kind] = [{"owner": owner, **self._seen(each)} for owner, each in owners]

    def _seen(self, accounts: Sequence[Account]) -> dict[str, Any]:
        shared = set().union(*(account.functions for account in accounts[1:]))
        entered = accounts[0].functions | shared
        # Compiled templates have code too, and running it is a use of their file.
        opened = {file for file, _ in entered if not file.endswith(".py")}
        for path in set().union(*(account.paths for account in accounts)):
            if path not in self._resolved:
                self._resolved[path] = self._project_paths([path])
            opened |= self._resolved[path]
        fields = {
            "functions": _gaps(entered, self._functions),
            "shared": _gaps(shared, self._functions),
            "files": _gaps(opened, self.files),
            "process": any(account.process for account in accounts),
        }
        return {name: value for name, value in fields.items() if value}


def _gaps(members: set[Any], numbers: dict[Any, int]) -> str:
    """Number the members, and write each as its distance from the one before."""
    for member in sorted(members.difference(numbers)):
        numbers[member] = len(numbers)
    ordered = sorted(map(numbers.__getitem__, members))
    return " ".join(str(number - before) for before, number in zip([0, *ordered], ordered))
