"""Puts tests in the planned order of their files."""

from __future__ import annotations

from itertools import chain
from pathlib import Path

import pytest

from .plan import Plan

PACKAGE_SET_UP = ("setup_module", "teardown_module", "setUpModule", "tearDownModule")


def reorder(plan: Plan, items: list[pytest.Item]) -> None:
    """Sort stably. Unknown files go last, and a package with shared set-up stays in one piece."""
    places = {file: place for place, file in enumerate(plan.order)}
    above = {path: _packages_above(item) for path, item in {i.path: i for i in items}.items()}
    shared = _packages_with_set_up(items, above)
    starts: dict[pytest.Package, int] = {}
    for path, packages in above.items():
        place = places.setdefault(plan.file_id(path), len(places))
        for package in shared.intersection(packages):
            starts[package] = min(starts.get(package, place), place)
    keys = {
        path: (*(starts[each] for each in packages if each in shared), places[plan.file_id(path)])
        for path, packages in above.items()
    }
    items.sort(key=lambda item: keys[item.path])
    if plan.first:
        items.sort(key=lambda item: plan.test_id(item) not in plan.first)


def _packages_above(item: pytest.Item) -> list[pytest.Package]:
    return [node for node in item.listchain() if isinstance(node, pytest.Package)]


def _packages_with_set_up(
    items: list[pytest.Item], above: dict[Path, list[pytest.Package]]
) -> set[pytest.Package]:
    found = {package for package in set(chain(*above.values())) if _names_set_up(package)}
    # The parameter sets of one function share this object.
    infos = {id(info): (info, i.path) for i in items if (info := getattr(i, "_fixtureinfo", None))}
    for info, path in infos.values():
        if any(fixture.scope == "package" for fixture in chain(*info.name2fixturedefs.values())):
            found.update(above[path])
    return found


def _names_set_up(package: pytest.Package) -> bool:
    """pytest 8 calls the xunit functions of an `__init__.py` with no fixture to show for it."""
    try:
        path = package.path  # in pytest 7, the file itself
        source = (path / "__init__.py" if path.is_dir() else path).read_text(errors="replace")
    except OSError:
        return False
    return any(name in source for name in PACKAGE_SET_UP)
