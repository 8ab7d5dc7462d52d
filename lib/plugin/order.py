"""Puts tests in the planned order of their files."""

from __future__ import annotations

import pytest

from .plan import Plan

PACKAGE_SET_UP = ("setup_module", "teardown_module", "setUpModule", "tearDownModule")


def reorder(plan: Plan, items: list[pytest.Item]) -> None:
    """Sort stably. Unknown files go last, and a package with shared set-up stays in one piece."""
    places = {file: place for place, file in enumerate(plan.order)}
    packages = _packages_with_set_up(items)
    starts: dict[pytest.Package, int] = {}
    chains = []
    for item in items:
        place = places.setdefault(plan.file_id(item.path), len(places))
        chain = [node for node in _packages_above(item) if node in packages] if packages else []
        for package in chain:
            starts[package] = min(starts.get(package, place), place)
        chains.append((chain, place))
    keys = [
        (bool(plan.first) and plan.test_id(item) not in plan.first, *map(starts.get, chain), place)
        for item, (chain, place) in zip(items, chains)
    ]
    items[:] = [items[i] for i in sorted(range(len(items)), key=keys.__getitem__)]


def _packages_above(item: pytest.Item) -> list[pytest.Package]:
    return [node for node in item.listchain() if isinstance(node, pytest.Package)]


def _packages_with_set_up(items: list[pytest.Item]) -> set[pytest.Package]:
    found: set[pytest.Package] = set()
    for item in items:
        fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        if any(each.scope == "package" for stack in fixtures.values() for each in stack):
            found.update(_packages_above(item))
    one_per_file = {item.path: item for item in items}.values()
    above = {package for item in one_per_file for package in _packages_above(item)}
    return found | {package for package in above if _names_set_up(package)}


def _names_set_up(package: pytest.Package) -> bool:
    """pytest 8 calls the xunit functions of an `__init__.py` with no fixture to show for it."""
    try:
        path = package.path  # in pytest 7, the file itself
        source = (path / "__init__.py" if path.is_dir() else path).read_text(errors="replace")
    except OSError:
        return False
    return any(name in source for name in PACKAGE_SET_UP)
