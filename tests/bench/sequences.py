"""Seeded histories of edits and partial runs, after which a stateful tool must still be safe."""

import contextlib
import random
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.judge import Verdict, judge
from bench.mutants import Mutant, run_tests
from bench.recording import Recording
from bench.selection import Selection, file_of
from bench.tools import Tool

STEPS = 4


@dataclass(frozen=True)
class Step:
    mutant: Mutant  # applied, or undone if it is in place
    filters: list[str]  # for the partial run that follows


def history(seed: str, record: Recording, mutants: list[Mutant]) -> list[Step]:
    rng = random.Random(seed)
    # A project that cannot be imported would hide every other edit.
    usable = [m for m in mutants if m.outcome.failed and not m.outcome.uncollectable]
    rng.shuffle(usable)
    edits = list({mutant.edit.path: mutant for mutant in usable}.values())[:STEPS]
    if len(edits) > 2 and rng.random() < 0.5:
        edits[-1] = edits[0]
    steps = []
    for mutant in edits:
        test = rng.choice(rng.choice([mutant.outcome.failed, list(record.tests)]))
        filters = rng.choice([["-x"], [file_of(test)], ["-k", test.rpartition("::")[2]], [test]])
        steps.append(Step(mutant, filters))
    return steps


def replay(tool: Tool, checkout: Checkout, record: Recording, steps: list[Step]) -> Verdict:
    in_place: dict[str, contextlib.ExitStack] = {}
    with contextlib.ExitStack() as everything:
        for step in steps:
            if step.mutant.patch in in_place:
                in_place.pop(step.mutant.patch).close()
            else:
                undo = everything.enter_context(contextlib.ExitStack())
                undo.enter_context(checkout.edited(step.mutant.edit))
                in_place[step.mutant.patch] = undo
            run_tests(checkout, record, [*tool.run, *step.filters])
        selection = Selection.seen_in(run_tests(checkout, record, tool.run))
        return judge(checkout, record, "".join(in_place), run_tests(checkout, record), selection)
