"""The edits that timings are taken on, and the timing itself."""

import random
import shutil
import statistics
from collections.abc import Callable, Sequence

from bench.checkout import Checkout
from bench.edit import Edit, Source
from bench.process import Argv
from bench.project import Project

# It names something, so that the function must be linked again.
CALL = "bench_edit = repr(1)"


def function_edits(project: Project, count: int) -> list[Edit]:
    """One function in each of `count` seeded files; needs no recorded run."""
    rng = random.Random(project.name)
    paths = project.sources()
    rng.shuffle(paths)
    edits: list[Edit] = []
    while paths and len(edits) < count:
        source = Source(project.repo, paths.pop())
        if functions := list(source.functions()):
            edits.append(source.insert(rng.choice(functions)[1], CALL))
    return edits


def new_function(project: Project, path: str) -> Edit:
    """It changes the file's outline, so the whole project is linked again."""
    end = (project.repo / path).stat().st_size
    return Edit(path, end, end, "\n\ndef bench_new():\n    pass\n")


def after_edits(
    checkout: Checkout,
    argv: Argv,
    edits: Sequence[Edit],
    before: Callable[[], None] = lambda: None,
    timeout: float = 600,
    codes: tuple[int, ...] = (0,),
) -> float:
    """Median seconds of a first run after each edit."""
    times = []
    for edit in edits:
        before()
        with checkout.edited(edit):
            times.append(checkout.run(argv, timeout).check(*codes).seconds)
    return statistics.median(times)


def empty_cache(checkout: Checkout) -> None:
    shutil.rmtree(checkout.cache, ignore_errors=True)
