"""One tool on one input: time to a selection, time to exit, share selected and missed failures."""

import re
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.judge import judge
from bench.mutants import Mutant, mutants, run_tests
from bench.options import Options, sampled
from bench.outcome import Outcome
from bench.process import BenchError
from bench.project import Project
from bench.recording import Recording, recording
from bench.report import mean, median, percent
from bench.selection import Selection, file_of
from bench.timing import after_edits, function_edits
from bench.tools import SavedState, Tool, installed

# Those whose whole suite is quick enough to know the truth for each edit.
WITH_ORACLE = ("click", "networkx", "cachetools")
HANG = 2  # seconds in one test; such a mutant would time the wait, not the tool
UNITTEST = ("cachetools",)
# With --collect-only, pytest has answered even if some files fail to import or none is chosen.
PYTEST_ANSWERED = (0, 1, 5)


@dataclass
class Lap:
    select: float | None = None
    exit: float | None = None
    share: float | None = None
    missed: int | None = None
    trouble: str | None = None


def race(options: Options, project: Project, tool: Tool, count: int) -> Lap:
    lap = Lap()
    try:
        if not tool.drives_pytest and project.name not in UNITTEST:
            raise BenchError("runs only unittest suites")
        with installed(tool, project) as checkout:
            _race(options, checkout, tool, count, lap)
    except BenchError as error:
        lap.trouble = str(error)[-200:]
    return lap


def _race(options: Options, checkout: Checkout, tool: Tool, count: int, lap: Lap) -> None:
    project = checkout.project
    record = recording(project) if project.name in WITH_ORACLE else None
    bodies = [m for m in mutants(project) if m.kind == "body"] if record else []
    failing = [mutant for mutant in bodies if mutant.outcome.failed]
    bodies = sampled([m for m in failing if max(m.outcome.durations.values()) < HANG], count)
    edits = [mutant.edit for mutant in bodies] or function_edits(project, count)
    if tool.state:
        _first_run(checkout, tool, record, options.patience)
    elif record and options.wants("exits"):
        checkout.run(["pytest", "--collect-only"])  # compiles the bytecode
    state = SavedState(tool, checkout)
    checkout.settle()
    codes = PYTEST_ANSWERED if tool.select[0] == "pytest" else (0,)
    # The first call fills caches and starts daemons, on an edit that is not timed.
    for some in (function_edits(project, count + 1)[-1:], edits):
        seconds = after_edits(checkout, tool.select, some, state.restore, options.patience, codes)
    lap.select = seconds
    if record and options.wants("exits"):
        _exits(checkout, tool, record, bodies, state, lap)


def _first_run(checkout: Checkout, tool: Tool, record: Recording | None, patience: int) -> None:
    try:
        if record and tool.drives_pytest:
            run_tests(checkout, record, tool.run)
        else:
            checkout.run(tool.run, patience).check(0, 1)
    except BenchError as error:
        raise BenchError(f"needs a first, whole run: {str(error)[-150:]}") from error


def _exits(
    checkout: Checkout,
    tool: Tool,
    record: Recording,
    bodies: list[Mutant],
    state: SavedState,
    lap: Lap,
) -> None:
    tests = len(record.tests.keys() - set(record.left_out(checkout.project)))
    times, shares, missed = [], [], 0
    for mutant in bodies:
        state.restore()
        with checkout.edited(mutant.edit):
            if tool.drives_pytest:
                outcome = run_tests(checkout, record, tool.run)
            else:
                outcome = _run_unittest(checkout, tool, record)
            if outcome.fatal or not outcome.complete:
                raise BenchError(outcome.output)
            chosen = Selection.seen_in(outcome)
            missed += len(judge(checkout, record, mutant.patch, mutant.outcome, chosen).missed)
        checkout.tidy()
        times.append(outcome.seconds)
        shares.append(percent(len(chosen.tests), tests))
    lap.exit, lap.share, lap.missed = median(times), mean(shares), missed


def _run_unittest(checkout: Checkout, tool: Tool, record: Recording) -> Outcome:
    """rut chooses whole modules, and lists their tests as `module.Class.method`."""
    listing = checkout.run(tool.select).check().out
    modules = set(re.findall(r"^  \S*?(\w+)\.\w+\.\w+$", listing, re.MULTILINE))
    tests = [
        t for t in record.tests if file_of(t).rpartition("/")[2].removesuffix(".py") in modules
    ]
    seconds = checkout.run(tool.run, 120 + 10 * record.seconds).check(0, 1).seconds
    return Outcome(seconds, complete=True, fatal=False, durations=dict.fromkeys(tests, 0.0))
