"""gerenuk beside what it cannot beat: git, a bare parse, and pytest on just the chosen tests."""

import os
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.memory import peak_megabytes
from bench.options import Options, sampled
from bench.process import BenchError, git
from bench.project import Project
from bench.recording import recording
from bench.report import median
from bench.selection import FROM_HEAD, Selector
from bench.timing import after_edits, empty_cache, function_edits, new_function
from bench.tools import ours

COLD_RUNS = 3
LEAF_RUNS = 5


@dataclass(frozen=True)
class Floors:
    lines: int
    git_status: float
    warm: float
    new_function: float
    cold: float
    cold_one_core: float
    cold_two_cores: float
    bare_parse: float | None
    warm_megabytes: float
    cold_megabytes: float


def floors(options: Options, project: Project, count: int) -> Floors:
    if not options.bare_parse.exists():
        raise BenchError(
            f"{options.bare_parse} is not there: run `make bench`, or pass --bare-parse"
        )
    select = ours(options.gerenuk, *FROM_HEAD).select
    edits = function_edits(project, count)
    cores = [str(core) for core in sorted(os.sched_getaffinity(0))]
    with Checkout(project) as checkout:
        checkout.settle()
        files = git(checkout.root, "-c", "core.quotePath=false", "ls-files", "*.py")

        def cold(*prefix: str) -> float:
            argv = [*prefix, *select]
            return after_edits(checkout, argv, edits[:COLD_RUNS], lambda: empty_cache(checkout))

        empty_cache(checkout)
        with checkout.edited(edits[0]):
            cold_megabytes = peak_megabytes(checkout, select)
        with checkout.edited(edits[-1]):
            warm_megabytes = peak_megabytes(checkout, select)
        every_core = cold()
        return Floors(
            lines=sum((checkout.root / f).read_bytes().count(b"\n") for f in files.splitlines()),
            git_status=after_edits(checkout, ["git", "status"], edits),
            warm=after_edits(checkout, select, edits),
            new_function=after_edits(
                checkout, select, [new_function(project, edit.path) for edit in edits]
            ),
            cold=every_core,
            cold_one_core=cold("taskset", "-c", cores[0]),
            cold_two_cores=every_core
            if len(cores) == 2
            else cold("taskset", "-c", ",".join(cores[:2])),
            bare_parse=median(
                checkout.run([options.bare_parse], stdin=files).check().seconds
                for _ in range(COLD_RUNS)
            ),
            warm_megabytes=warm_megabytes,
            cold_megabytes=cold_megabytes,
        )


def leaf_edit(options: Options, project: Project) -> tuple[float | None, float | None]:
    """Seconds to exit for gerenuk, and for pytest given the ids that gerenuk selects.

    A leaf is a function that one to five tests execute: the oracle says so, not gerenuk.
    """
    record = recording(project)
    leaves = [f for f in record.functions if 1 <= len(f.tests) <= 5 and not f.at_import]
    mine, plain = [], []
    with Checkout(project) as checkout:
        checkout.run(["pytest", "--collect-only"])  # compiles the bytecode
        checkout.settle()
        selector = Selector(options.gerenuk, checkout, record.tests)
        for leaf in sampled(leaves, LEAF_RUNS):
            with checkout.edited(leaf.edit):
                mine.append(
                    checkout.run([*ours(options.gerenuk, *FROM_HEAD).run, "-q"]).check().seconds
                )
                ids = sorted(selector.select(*FROM_HEAD).tests)
            with checkout.edited(leaf.edit):
                plain.append(checkout.run(["pytest", "-q", *ids]).check().seconds)
    return median(mine), median(plain)
