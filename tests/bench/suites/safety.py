"""Score selections against both oracles: the tests missed, and the share selected."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass

from bench.catalog import GROUPS
from bench.checkout import Checkout
from bench.judge import Verdict, judge
from bench.mutants import mutants
from bench.mutators import KINDS
from bench.options import Options
from bench.process import progress
from bench.project import Project
from bench.recording import Recording, recording
from bench.report import Report, Row, mean, median, percent
from bench.selection import FROM_HEAD, Selection, Selector

PARTS = ("functions", "mutants")
SHOWN = 8


@dataclass(frozen=True)
class Score:
    project: str
    kind: str  # "function" for the recorded run, else a mutant's kind
    label: str
    decision: str
    reason: str
    share: float | None
    needed: float | None  # the share that the oracle asks for
    unknown: int
    missed: list[str]
    knock_on: list[str]
    patch: str


def measure(options: Options, report: Report) -> None:
    projects = options.chosen(["tuned", "held-out"])
    with ThreadPoolExecutor(options.jobs) as pool:
        scored = pool.map(lambda project: list(score_project(options, project)), projects)
        scores = [score for batch in scored for score in batch]
    sample = f"Sample: {options.sample or 'all'} a project"
    sample += f", of those matching `{options.only}`." if options.only else "."
    functions = [score for score in scores if score.kind == "function"]
    broken = [score for score in scores if score.kind != "function"]
    report.table(
        "Recorded run",
        "One statement is added to a function; every test that enters it, or a function nested in "
        f"it, must be selected. Shares are of test functions; run_all is 100%. {sample}",
        _by_project(functions),
    )
    report.table(
        "Mutants", f"Every test that fails must be selected. {sample}", _by_project(broken)
    )
    kinds = {kind: [score for score in broken if score.kind == kind] for kind in KINDS}
    rows = [{"kind": kind, **summary(some)} for kind, some in kinds.items() if some]
    report.table("Mutants by kind", "All projects together.", rows)
    reasons = Counter((s.project, s.reason) for s in scores if s.decision == "run_all")
    rows = [{"project": name, "reason": why, "edits": n} for (name, why), n in reasons.items()]
    report.table("Why everything ran", "Both oracles together.", rows)
    report.table(
        "Knock-on failures",
        "Left out and failing, but passing when run without the selected failing tests.",
        [_listed(score, score.knock_on) for score in scores if score.knock_on],
    )
    misses = [score for score in scores if score.missed]
    details = report.stem.with_name("safety-misses.txt")
    details.write_text("".join(map(_described, misses)))
    worst = sorted(misses, key=lambda score: -len(score.missed))[:20]
    method = f"{len(worst)} of {len(misses)}; all are in {details.name}."
    report.table("Misses", method, [_listed(score, score.missed) for score in worst])
    report.details["edits"] = [asdict(score) for score in scores]


def score_project(
    options: Options, project: Project, flags: Sequence[str] = (), extra: tuple[str, ...] = ()
) -> Iterator[Score]:
    """`flags` go to gerenuk, and `extra` packages into the environment that it sees."""
    record = recording(project)
    wanted = re.compile(options.only)
    progress(f"{project.name}: scoring")
    with Checkout(project, project.environment("venv-extra", extra) if extra else None) as checkout:
        selector = Selector(options.gerenuk, checkout, record.tests)
        if options.wants("functions"):
            for function in options.sampled(
                [f for f in record.functions if wanted.search(f.label)]
            ):
                with checkout.edited(function.edit):
                    selection = selector.select(*FROM_HEAD, *flags)
                verdict = Verdict([t for t in function.tests if t not in selection.tests], [])
                edit = _Edit("function", function.label, len(function.tests), "")
                yield _score(selector, record, edit, selection, verdict)
        if options.wants("mutants"):
            for mutant in options.sampled([m for m in mutants(project) if wanted.search(m.label)]):
                with checkout.edited(mutant.edit):
                    selection = selector.select(*FROM_HEAD, *flags)
                    verdict = judge(checkout, record, mutant.patch, mutant.outcome, selection)
                if verdict.missed or verdict.knock_on:
                    checkout.tidy()
                edit = _Edit(mutant.kind, mutant.label, len(mutant.outcome.failed), mutant.patch)
                yield _score(selector, record, edit, selection, verdict)


@dataclass(frozen=True)
class _Edit:
    kind: str
    label: str
    needed: int
    patch: str


def _score(
    selector: Selector, record: Recording, edit: _Edit, selection: Selection, verdict: Verdict
) -> Score:
    return Score(
        project=selector.checkout.project.name,
        kind=edit.kind,
        label=edit.label,
        decision=selection.decision,
        reason=selection.reason,
        share=percent(len(selection.tests), len(record.tests)),
        needed=percent(edit.needed, len(record.tests)),
        unknown=len(selector.unknown),
        missed=verdict.missed,
        knock_on=verdict.knock_on,
        patch=edit.patch,
    )


def summary(scores: list[Score]) -> Row:
    """Means weigh each project equally, whatever its size."""
    names = dict.fromkeys(score.project for score in scores)
    projects = [[score for score in scores if score.project == name] for name in names]
    return {
        "edits": len(scores),
        "with a miss": sum(bool(score.missed) for score in scores),
        "tests missed": sum(len(score.missed) for score in scores),
        "needed %": mean(mean(score.needed for score in some) for some in projects),
        "mean selected %": mean(mean(score.share for score in some) for some in projects),
        "median selected %": median(score.share for score in scores),
        "run_all": sum(score.decision == "run_all" for score in scores),
        "tests unknown to gerenuk": sum(some[0].unknown for some in projects),
    }


def _by_project(scores: list[Score]) -> list[Row]:
    names = tuple(dict.fromkeys(score.project for score in scores))
    groups = {f"all {group}": members for group, members in GROUPS.items()}
    rows: list[Row] = []
    for title, members in ({name: (name,) for name in names} | groups | {"all": names}).items():
        some = [score for score in scores if score.project in members]
        if title in names or len({score.project for score in some}) > 1:
            rows.append({"project": title, **summary(some)})
    return rows


def _listed(score: Score, tests: list[str]) -> Row:
    return {"project": score.project, "edit": score.label, "tests": len(tests), "first": tests[0]}


def _described(score: Score) -> str:
    head = f"{score.project} {score.label}: {len(score.missed)} missed ({score.decision})\n"
    spread = score.missed[:: max(1, len(score.missed) // SHOWN)][:SHOWN]
    return head + "".join(f"    {test}\n" for test in spread) + score.patch + "\n"
