"""What the command line asks of a suite."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from bench.catalog import GROUPS, SPECS
from bench.project import Project

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    projects: list[str]
    work: Path
    gerenuk: Path
    python: str
    sample: int | None
    only: str
    parts: list[str]
    peers: list[str]
    jobs: int
    patience: int
    bare_parse: Path

    @property
    def results(self) -> Path:
        return self.work / "results"

    def project(self, name: str) -> Project:
        project = Project(SPECS[name], self.work, self.python)
        project.prepare()
        return project

    def chosen(self, default: Sequence[str]) -> list[Project]:
        names = [name for word in self.projects or default for name in GROUPS.get(word, [word])]
        return [self.project(name) for name in names]

    def wants(self, part: str) -> bool:
        return not self.parts or part in self.parts

    def sampled(self, items: Sequence[T], default: int | None = None) -> list[T]:
        return sampled(items, self.sample or default)


def sampled(items: Sequence[T], size: int | None) -> list[T]:
    """The same items on every run, in their own order; a larger sample adds to a smaller."""
    places = list(range(len(items)))
    random.Random(0).shuffle(places)
    return [items[place] for place in sorted(places[:size])]
