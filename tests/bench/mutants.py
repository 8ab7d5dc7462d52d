"""The second oracle: seeded mutants, and the tests that then fail in a whole pytest run."""

import ast
import itertools
import json
import random
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.checkout import Checkout
from bench.edit import Edit
from bench.mutators import KINDS, sites
from bench.outcome import Outcome, observe
from bench.process import Argv, progress
from bench.project import Project
from bench.recording import Recording, recording

COUNT = 64
SEED = 1


@dataclass(frozen=True)
class Mutant:
    number: int
    kind: str
    edit: Edit
    patch: str
    outcome: Outcome

    @property
    def label(self) -> str:
        return f"#{self.number} {self.kind} {self.edit.path}"


def mutants(project: Project) -> list[Mutant]:
    """Those that are stored, after running them if there is none."""
    if not any(_folder(project).glob("*.json")):
        run_mutants(project)
    stored = [json.loads(file.read_text()) for file in sorted(_folder(project).glob("*.json"))]
    return [
        Mutant(**{**m, "edit": Edit(**m["edit"]), "outcome": Outcome(**m["outcome"])})
        for m in stored
    ]


def run_mutants(project: Project, count: int = COUNT) -> None:
    """Runs those of the first `count` that are not stored yet."""
    files = [_folder(project) / f"{number:03}.json" for number in range(count)]
    if all(file.exists() for file in files):
        return
    record = recording(project)
    _folder(project).mkdir(exist_ok=True)
    with Checkout(project) as checkout:
        for number, (kind, edit) in enumerate(_choose(project, record, count)):
            if files[number].exists():
                continue
            with checkout.edited(edit):
                outcome = run_tests(checkout, record)
            checkout.tidy()
            outcome.durations = {test: round(s, 5) for test, s in outcome.durations.items()}
            mutant = Mutant(number, kind, edit, edit.patch(project.repo), outcome)
            partial = files[number].with_suffix(".partial")
            partial.write_text(json.dumps(asdict(mutant)))
            partial.replace(files[number])
            progress(f"{project.name} {mutant.label}: {len(outcome.failed)} fail")


def run_tests(
    checkout: Checkout,
    record: Recording,
    command: Argv = ("pytest",),
    without: Collection[str] = (),
) -> Outcome:
    """Runs `command` under the same terms as the mutants were run."""
    drop = [*record.left_out(checkout.project), *without]
    outcome = observe(checkout, command, drop, record.tests, 120 + 10 * record.seconds)
    outcome.uncollectable = [f for f in outcome.uncollectable if f not in record.uncollectable]
    return outcome


def _folder(project: Project) -> Path:
    return project.home / "mutants"


def _choose(project: Project, record: Recording, count: int) -> list[tuple[str, Edit]]:
    """Takes the kinds in turn, so that a larger count only adds to a smaller one."""
    rng = random.Random(f"{SEED} {project.name}")
    places = sites(project, record)
    for kind in KINDS:
        rng.shuffle(places[kind])
    chosen: list[tuple[str, Edit]] = []
    for kind in itertools.cycle(KINDS):
        if len(chosen) == count or not any(places.values()):
            break
        if places[kind] and _parses(project, edit := rng.choice(places[kind].pop())):
            chosen.append((kind, edit))
    return chosen


def _parses(project: Project, edit: Edit) -> bool:
    try:
        if edit.path.endswith(".py"):
            ast.parse(edit.applied_to((project.repo / edit.path).read_bytes()))
    except SyntaxError:
        return False
    return True
