"""Time and memory beside other selectors, from a small library to two million lines."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict

from bench.baddays import time_bad_days
from bench.chart import bars
from bench.commands import time_commands
from bench.floors import Floors, floors, leaf_edit
from bench.options import Options
from bench.process import progress
from bench.project import Project
from bench.race import Lap, race
from bench.report import Report, Row, ratio
from bench.selection import FROM_HEAD
from bench.tools import ours, peers

PARTS = ("peers", "exits", "floors", "commands", "bad-days")
SMALL = ("cachetools", "click")
INPUTS = (*SMALL, "networkx", "sympy", "django", "generated-200k", "generated-2m")
SAMPLE = 3


def measure(options: Options, report: Report) -> None:
    projects = options.chosen(INPUTS)
    count = options.sample or SAMPLE
    targets: list[Row] = []
    if options.wants("peers") or options.wants("exits"):
        targets += _peers(options, projects, count, report)
    if options.wants("floors"):
        targets += _floors(options, projects, max(count, 9), report)
    if options.wants("commands"):
        rows = _by_input(options, projects, time_commands)
        report.table("Commands", "Milliseconds, one run, warm, with one function edited.", rows)
    if options.wants("bad-days"):
        rows = _by_input(options, projects, time_bad_days)
        report.table("Bad days", "Milliseconds for the first selection, one run.", rows)
    report.table("Targets", "Each is a ratio within this run, or a size.", targets)


def _target(measure: str, name: str, value: float | None, sign: str, limit: float) -> Row:
    met = None if value is None else value >= limit if sign == ">=" else value <= limit
    verdict = {None: "not measured", True: "yes", False: "no"}[met]
    return {
        "measure": measure,
        "input": name,
        "value": value,
        "target": f"{sign} {limit}",
        "met": verdict,
    }


def _peers(options: Options, projects: list[Project], count: int, report: Report) -> Iterator[Row]:
    laps: defaultdict[str, dict[str, Lap]] = defaultdict(dict)
    for project in projects:
        others = [p for p in peers(project) if not options.peers or p.name in options.peers]
        for tool in (ours(options.gerenuk, *FROM_HEAD), *others):
            progress(f"{project.name}: {tool.name}")
            laps[project.name][tool.name] = race(options, project, tool, count)
    rows = [
        {
            "input": name,
            "tool": tool,
            "to selection ms": lap.select and 1000 * lap.select,
            "to exit s": lap.exit,
            "selected %": lap.share,
            "failures missed": lap.missed,
            "could not run": lap.trouble,
        }
        for name, tools in laps.items()
        for tool, lap in tools.items()
    ]
    method = (
        f"Warm, with one function edited; medians over {count} edits, the same for every tool. "
        "Tests are run only where the mutants' failures are known, without the slowest tests. "
        f"A command is given {options.patience} s."
    )
    report.table("Selectors", method, rows)
    times = {
        name: {tool: lap.select for tool, lap in tools.items() if lap.select}
        for name, tools in laps.items()
    }
    if any(times.values()):
        title = "Time to select tests after one edit (warm, logarithmic scale)"
        report.stem.with_suffix(".svg").write_text(bars(title, times, "gerenuk"))
    for name, tools in times.items():
        mine = tools.get("gerenuk")
        fastest = min((s for tool, s in tools.items() if tool != "gerenuk"), default=None)
        yield _target("speed-up on the fastest peer", name, ratio(fastest, mine), ">=", 2)
        for peer in () if name in SMALL else ("pytest-testmon", "rust-gerenuk"):
            yield _target(f"speed-up on {peer}", name, ratio(tools.get(peer), mine), ">=", 20)


def _floors(options: Options, projects: list[Project], count: int, report: Report) -> Iterator[Row]:
    found: dict[str, Floors] = {}
    for project in projects:
        name = project.name
        progress(f"{name}: floors")
        at = found[name] = floors(options, project, count)
        if name not in SMALL:
            yield _target("warm over git status", name, at.warm / at.git_status, "<=", 8)
        yield _target("cold over a bare parse", name, ratio(at.cold, at.bare_parse), "<=", 1.5)
        yield _target("two cores' speed-up", name, at.cold_one_core / at.cold_two_cores, ">=", 1.7)
        if name == "networkx":
            leaf = ratio(*leaf_edit(options, project))
            yield _target("a leaf edit over pytest on the ids", name, leaf, "<=", 1.2)
    if large := found.get("generated-2m"):
        peak = max(large.cold_megabytes, large.warm_megabytes)
        yield _target("peak memory, MB", "generated-2m", peak, "<=", 500)
        if small := found.get("generated-200k"):
            for field in ("warm", "cold", "warm_megabytes", "cold_megabytes"):
                growth = ratio(getattr(large, field), getattr(small, field))
                yield _target(f"ten times the size: {_words(field)}", "generated", growth, "<=", 12)
    rows = [{"input": name, **dict(_columns(at))} for name, at in found.items()]
    report.table("Floors", f"Medians: {count} edits warm, 3 cold. Memory is sampled.", rows)


def _words(field: str) -> str:
    return field.replace("_", " ")


def _columns(at: Floors) -> Iterator[tuple[str, object]]:
    for field, value in asdict(at).items():
        is_time = field != "lines" and not field.endswith("megabytes")
        yield (f"{_words(field)} ms", 1000 * value) if is_time else (_words(field), value)


def _by_input(
    options: Options,
    projects: list[Project],
    timer: Callable[[Options, Project], Iterator[tuple[str, float | str]]],
) -> list[Row]:
    rows: defaultdict[str, dict[str, object]] = defaultdict(dict)
    for project in projects:
        progress(f"{project.name}: {_words(timer.__name__)}")
        for what, result in timer(options, project):
            rows[what] |= {"what": what, project.name: result}
    return list(rows.values())
