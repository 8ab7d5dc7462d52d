"""Time to the first failure under -x, over the mutants, against plain pytest."""

from bench.checkout import Checkout
from bench.mutants import mutants, run_tests
from bench.options import Options
from bench.outcome import Outcome
from bench.process import Argv, progress
from bench.project import Project
from bench.recording import recording
from bench.report import Report, Row, median, ratio
from bench.selection import FROM_HEAD
from bench.tools import ours

SAMPLE = 10
Runs = dict[str, Outcome]


def measure(options: Options, report: Report) -> None:
    commands: dict[str, Argv] = {
        "pytest": ["pytest", "-x"],
        "gerenuk": [*ours(options.gerenuk, *FROM_HEAD).run, "-x"],
        "gerenuk --all": [*ours(options.gerenuk, "--all").run, "-x"],
    }
    times = {p.name: _times(options, p, commands) for p in options.chosen(["tuned"])}
    rows = [_row(name, list(some.values())) for name, some in times.items()]
    rows.append(_row("all", [one for some in times.values() for one in some.values()]))
    method = (
        "Median seconds from the command to its first failure, with warm caches and without the "
        f"slowest tests. Sample: {options.sample or SAMPLE} a project of the mutants that break a "
        "test. The target is a ratio of at most 0.5."
    )
    report.table("First failure", method, rows)
    report.details["seconds"] = {
        f"{project} {label}": {name: run.first_failure for name, run in runs.items()}
        for project, some in times.items()
        for label, runs in some.items()
    }


def _times(options: Options, project: Project, commands: dict[str, Argv]) -> dict[str, Runs]:
    progress(f"{project.name}: timing first failures")
    record = recording(project)
    times: dict[str, Runs] = {}
    with Checkout(project) as checkout:
        checkout.settle()
        run_tests(checkout, record, [*commands["gerenuk --all"], "--collect-only"])
        for mutant in options.sampled([m for m in mutants(project) if m.outcome.broken], SAMPLE):
            times[mutant.label] = {}
            for name, command in commands.items():
                with checkout.edited(mutant.edit):
                    times[mutant.label][name] = run_tests(checkout, record, command)
                checkout.tidy()
    return times


def _row(project: str, times: list[Runs]) -> Row:
    whole = [one for one in times if all(run.broken for run in one.values())]
    row: dict[str, object] = {"project": project, "mutants": len(whole)}
    row["left out: a command saw no failure"] = len(times) - len(whole)
    plain = row["pytest s"] = median(one["pytest"].first_failure for one in whole)
    for name in ("gerenuk", "gerenuk --all"):
        seconds = row[f"{name} s"] = median(one[name].first_failure for one in whole)
        row[f"{name} ratio"] = ratio(seconds, plain)
    for name in ("pytest", "gerenuk", "gerenuk --all"):
        row[f"tests run by {name}"] = median(len(one[name].durations) for one in whole)
    return row
