"""`run --changed` after a recorded run, beside pytest-testmon."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.judge import Verdict, judge
from bench.mutants import mutants, run_tests
from bench.options import Options, sampled
from bench.outcome import pytest_arguments
from bench.process import BenchError, progress
from bench.project import Project
from bench.recording import Recording, recording
from bench.report import Report, Row, mean, median, percent, ratio
from bench.selection import Selection, Selector
from bench.sequences import STEPS, history, replay
from bench.tools import SavedState, Tool, installed, ours, testmon

PARTS = ("bodies", "mutants", "sequences", "cost")
SAMPLE = 8
TIMED_SECONDS = 6


@dataclass(frozen=True)
class Trial:
    """A tool in a checkout, after one whole run."""

    options: Options
    tool: Tool
    checkout: Checkout
    record: Recording
    state: SavedState
    misses: list[Row]

    @property
    def sample(self) -> int:
        return self.options.sample or SAMPLE

    def reset(self) -> None:
        self.checkout.tidy()
        self.state.restore()

    def count(self, verdicts: dict[str, Verdict]) -> Row:
        who = {"project": self.checkout.project.name, "tool": self.tool.name}
        for edit, verdict in verdicts.items():
            for kind, tests in (("miss", verdict.missed), ("knock-on", verdict.knock_on)):
                if tests:
                    found = {"edit": edit, "kind": kind, "tests": len(tests), "first": tests[0]}
                    self.misses.append(who | found)
        return {
            **who,
            "edits": len(verdicts),
            "with a miss": sum(bool(verdict.missed) for verdict in verdicts.values()),
            "tests missed": sum(len(verdict.missed) for verdict in verdicts.values()),
        }


def measure(options: Options, report: Report) -> None:
    tools = [ours(options.gerenuk, "--changed"), testmon()]
    tools = [tool for tool in tools if not options.peers or tool.name in options.peers]
    parts: dict[str, Callable[[Trial], Iterator[Row]]] = {
        "bodies": _bodies,
        "mutants": _mutants,
        "sequences": _sequences,
    }
    parts = {name: part for name, part in parts.items() if options.wants(name)}
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for project in options.chosen(["tuned"]):
        record = recording(project)
        for tool in tools if parts else []:
            progress(f"{project.name}: {tool.name}")
            with installed(tool, project) as checkout:
                first = run_tests(checkout, record, tool.run)
                if first.broken or not first.durations:
                    raise BenchError(f"{project.name}: {tool.name}'s first run: {first.output}")
                state = SavedState(tool, checkout)
                trial = Trial(options, tool, checkout, record, state, rows["misses"])
                for name, part in parts.items():
                    rows[name] += part(trial)
        if options.wants("cost"):
            rows["cost"] += _cost(project, record, tools)
    _write(report, rows, options.sample or SAMPLE)


def _write(report: Report, rows: defaultdict[str, list[Row]], sample: int) -> None:
    report.table(
        "Function bodies",
        f"A statement is added to each of {sample} functions a project; gerenuk, being quick to "
        "ask, is also tried on 25 times as many. The slowest tests are left out. The target is "
        "1.5 times the tests that execute the function, and 4% on networkx.",
        rows["bodies"],
    )
    report.table("Mutants", f"Run for real. Sample: {sample} a project.", rows["mutants"])
    totals: defaultdict[object, float] = defaultdict(float)
    for row in rows["mutants"]:
        totals[row["tool"]] += float(str(row["total s"]))
    times = [
        {
            "tool": tool,
            "total s": seconds,
            "of testmon's": ratio(seconds, totals.get(testmon().name)),
        }
        for tool, seconds in totals.items()
    ]
    report.table("Time over the mutants", "Command to exit. The target is 0.5.", times)
    report.table(
        "Sequences",
        f"Up to {STEPS} mutants are applied or undone, each followed by a partial run; then what "
        f"plain pytest fails must run. Sample: {max(1, sample // SAMPLE)} a project.",
        rows["sequences"],
    )
    report.table(
        "Cost of recording",
        "A first, whole run against plain pytest, median of alternating runs. gerenuk's "
        "state is what the run adds to its parse cache. Targets: 1.15, and 3 MB on networkx.",
        rows["cost"],
    )
    report.table("Misses and knock-on failures", "From all parts.", rows["misses"])


def _bodies(trial: Trial) -> Iterator[Row]:
    options, checkout, record = trial.options, trial.checkout, trial.record
    tests = record.tests.keys() - set(record.left_out(checkout.project))
    selector = None if trial.tool.requires else Selector(options.gerenuk, checkout, tests)
    for size in (trial.sample, 25 * trial.sample) if selector else (trial.sample,):
        verdicts, shares, needed = {}, [], []
        for function in sampled(record.functions, size):
            trial.state.restore()
            with checkout.edited(function.edit):
                if selector:
                    chosen = selector.select("--changed", "--", *pytest_arguments(checkout)).tests
                else:
                    chosen = set(run_tests(checkout, record, trial.tool.select).durations)
            executing = tests.intersection(function.tests)
            verdicts[function.label] = Verdict(sorted(executing - chosen), [])
            shares.append(percent(len(chosen), len(tests)))
            needed.append(percent(len(executing), len(tests)))
        yield {
            **trial.count(verdicts),
            "execute it %": mean(needed),
            "selected %": mean(shares),
            "ratio": ratio(mean(shares), mean(needed)),
        }


def _mutants(trial: Trial) -> Iterator[Row]:
    checkout, record = trial.checkout, trial.record
    tests = len(record.tests.keys() - set(record.left_out(checkout.project)))
    verdicts, shares, seconds = {}, [], 0.0
    for mutant in sampled(mutants(checkout.project), trial.sample):
        trial.reset()
        with checkout.edited(mutant.edit):
            outcome = run_tests(checkout, record, trial.tool.run)
            chosen = Selection.seen_in(outcome)
            verdicts[mutant.label] = judge(checkout, record, mutant.patch, mutant.outcome, chosen)
        shares.append(percent(len(chosen.tests), tests))
        seconds += outcome.seconds
    yield {**trial.count(verdicts), "selected %": mean(shares), "total s": seconds}


def _sequences(trial: Trial) -> Iterator[Row]:
    project = trial.checkout.project
    verdicts = {}
    for number in range(max(1, trial.sample // SAMPLE)):
        trial.reset()
        steps = history(f"{project.name} {number}", trial.record, mutants(project))
        label = ", ".join(f"#{step.mutant.number} then {' '.join(step.filters)}" for step in steps)
        verdicts[label] = replay(trial.tool, trial.checkout, trial.record, steps)
    yield trial.count(verdicts)


def _cost(project: Project, record: Recording, tools: list[Tool]) -> Iterator[Row]:
    arguments = ["-q", *project.spec.pytest_args]
    for tool in tools:
        progress(f"{project.name}: the cost of {tool.name}'s first run")
        with installed(tool, project) as checkout:
            checkout.run(["pytest", "--collect-only", *arguments])
            if not tool.requires:
                checkout.run(tool.select).check()
            empty = SavedState(tool, checkout)
            plain, recorded = [], []
            for _ in range(max(1, round(TIMED_SECONDS / record.seconds))):
                empty.restore()
                plain.append(checkout.run(["pytest", *arguments]).check(0, 1).seconds)
                recorded.append(checkout.run([*tool.run, *arguments]).check(0, 1).seconds)
            yield {
                "project": project.name,
                "tool": tool.name,
                "runs": len(plain),
                "plain s": median(plain),
                "recording s": median(recorded),
                "ratio": ratio(median(recorded), median(plain)),
                "state MB": (SavedState(tool, checkout).size() - empty.size()) / 1e6,
                "parse cache MB": empty.size() / 1e6,
            }
