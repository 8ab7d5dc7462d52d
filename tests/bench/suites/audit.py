"""Dead-code findings beside vulture and skylos, and selection with tyf's references."""

import dataclasses
from collections import defaultdict

from bench.auditors import Auditor, Finding, auditors
from bench.checkout import Checkout
from bench.deadcode import SEEDS, plant
from bench.options import Options, sampled
from bench.process import BenchError, progress
from bench.project import Project
from bench.recording import Function, recording
from bench.report import Report, Row, median, percent, ratio
from bench.suites.safety import score_project, summary
from bench.timing import empty_cache
from bench.tools import TYF

PARTS = ("findings", "tyf")
SAMPLE = 6
SEEDS_A_KIND = 5
READING = 10
REPEATS = 3


def measure(options: Options, report: Report) -> None:
    projects = options.chosen(["tuned"])
    if options.wants("findings"):
        _findings(options, projects, report)
    if options.wants("tyf"):
        _references(options, projects, report)


def _findings(options: Options, projects: list[Project], report: Report) -> None:
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for project in projects:
        for auditor in auditors(options):
            progress(f"{project.name}: {auditor.name}")
            who = {"project": project.name, "tool": auditor.name}
            try:
                for table, found in _examine(options, project, auditor).items():
                    rows[table] += [{**who, **row} for row in found]
            except BenchError as error:
                rows["warnings"].append({**who, "could not run": str(error)})
    vulture = {r["project"]: r["cold s"] for r in rows["time"] if r["tool"] == "vulture"}
    times = [{**row, **_speed_ups(row, vulture.get(row["project"]))} for row in rows["time"]]
    report.table(
        "Warnings",
        "About functions, methods and classes outside the tests, with default settings. A warning "
        "about a function that the recorded run executes is false; the target is none.",
        rows["warnings"],
    )
    report.table("Executed, yet reported by gerenuk", "All of them.", rows["false"])
    method = f"{SEEDS_A_KIND} seeds of each kind are added to each project. The target is 95%."
    report.table("Seeded dead code", method, rows["seeds"])
    report.table("Seeds that gerenuk did not find", "All of them.", rows["unfound"])
    method = f"Median of {REPEATS} runs for gerenuk, one for a peer. Targets on networkx: 5 and 30."
    report.table("Time", method, times)
    method = f"{READING} of gerenuk's warnings a project, for a reader to label."
    report.table("Sample to read", method, rows["reading"])


def _speed_ups(row: Row, vulture: object) -> Row:
    return {
        f"times vulture's speed, {state}": ratio(vulture, seconds)
        for state in ("cold", "warm")
        if isinstance(seconds := row.get(f"{state} s"), float) and isinstance(vulture, float)
    }


def _examine(options: Options, project: Project, auditor: Auditor) -> dict[str, list[Row]]:
    record = recording(project)
    with Checkout(project) as checkout:
        checkout.settle()
        warnings, seconds = auditor.audit(checkout, options.patience)
        time: Row = {"cold s": seconds}
        if auditor.name == "gerenuk":
            cold, warm = [], []
            for _ in range(REPEATS):
                empty_cache(checkout)
                cold.append(auditor.audit(checkout, options.patience)[1])
                warm.append(auditor.audit(checkout, options.patience)[1])
            time = {"cold s": median(cold), "warm s": median(warm)}
        seeds = plant(checkout, record, SEEDS_A_KIND)
        places = {(f.path, f.line) for f in auditor.audit(checkout, options.patience)[0]}
    false = [warning for warning in warnings if _executed(warning, record.functions)]
    found = [seed for seed in seeds if (seed.path, seed.line) in places]
    by_kind = {
        kind: f"{sum(s.kind == kind for s in found)}/{sum(s.kind == kind for s in seeds)}"
        for kind in SEEDS
    }
    rows: dict[str, list[Row]] = {
        "warnings": [{"warnings": len(warnings), "executed": len(false)}],
        "seeds": [{"found %": percent(len(found), len(seeds)), **by_kind}],
        "time": [time],
    }
    if auditor.name == "gerenuk":
        rows["false"] = [dataclasses.asdict(warning) for warning in false]
        rows["unfound"] = [dataclasses.asdict(seed) for seed in seeds if seed not in found]
        rows["reading"] = [dataclasses.asdict(warning) for warning in sampled(warnings, READING)]
    return rows


def _executed(warning: Finding, functions: list[Function]) -> bool:
    for function in functions:
        named = function.name.rpartition(".")[2] == warning.name
        if named and function.path == warning.path and function.line >= warning.line:
            return bool(function.tests or function.at_import)
    return False


def _references(options: Options, projects: list[Project], report: Report) -> None:
    some = dataclasses.replace(options, parts=[], sample=options.sample or SAMPLE)
    rows: list[Row] = []
    for project in projects:
        for source in ("index", "tyf"):
            scores = list(score_project(some, project, ("--references", source), TYF))
            rows.append({"project": project.name, "references": source, **summary(scores)})
    method = f"Scored as in the safety suite. Sample: {some.sample} edits of each oracle a project."
    report.table("Sources of references", method, rows)
