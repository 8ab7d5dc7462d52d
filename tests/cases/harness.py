"""The command line, the scoring and the report that the case and application runners share."""

import argparse
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from sandbox import Outcomes, RunError, Sandbox

BUILT_GERENUK = Path(__file__).resolve().parents[2] / "build/bin/gerenuk"


@dataclass
class Scenario(ABC):
    """A project, one edit to it, and the tests that the edit must and cannot break."""

    name: str
    spare: set[str]
    spare_learned: set[str]
    imprecise: str
    plugins: Sequence[str] = ()

    @abstractmethod
    def create(self, repo: Path) -> None:
        """Write the project as it is before the edit."""

    @abstractmethod
    def edit(self, repo: Path) -> None:
        """Apply the edit."""

    @abstractmethod
    def must_fail(self, folder: Path) -> set[str]:
        """Return the tests that the edit breaks. `folder` is free for finding that out."""


@dataclass
class Result:
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def describe(findings: dict[str, set[str]]) -> list[str]:
    return [f"{what}: {' '.join(sorted(tests))}" for what, tests in findings.items() if tests]


def launcher(args: argparse.Namespace) -> list[str]:
    """Return the words that stand before pytest's arguments; none for plain pytest."""
    if args.labels:
        return []
    mode = ["--changed"] if args.changed else ["--base", "HEAD"]
    return [str(args.gerenuk), "run", *mode, "--"]


def prepare(scenario: Scenario, folder: Path, args: argparse.Namespace) -> tuple[Sandbox, set[str]]:
    """Commit the project, run it if the mode asks, and edit it. Also return the tests that ran."""
    sandbox = Sandbox(folder, scenario.plugins)
    scenario.create(sandbox.repo)
    sandbox.commit()
    passed: set[str] = set()
    if args.labels or args.changed:
        before = sandbox.run(launcher(args))
        if before.broken:
            raise RunError(f"fails before the edit: {' '.join(sorted(before.broken))}")
        if not before.passed:
            raise RunError("no test ran before the edit")
        passed = before.passed
    scenario.edit(sandbox.repo)
    return sandbox, passed


def score_labels(scenario: Scenario, must: set[str], before: set[str], after: Outcomes) -> Result:
    spare = scenario.spare | scenario.spare_learned
    failures = after.failures(before | must)
    findings = {
        "`must` does not fail after": must - failures,
        "fails after but is not in `must`": failures - must,
        "`spare` does not pass before and after": spare - (before & after.passed),
    }
    return Result(describe(findings) if must or spare else ["no labels"])


def score_selection(scenario: Scenario, must: set[str], after: Outcomes, learned: bool) -> Result:
    missed = describe({"MISSED": must - after.failures(must)})
    wasted = describe(
        {
            "ran a spare": scenario.spare & after.ran,
            "ran a spare-learned": scenario.spare_learned & after.ran if learned else set(),
        }
    )
    if scenario.imprecise:
        return Result(missed, [f"{line} (imprecise: {scenario.imprecise})" for line in wasted])
    return Result(missed + wasted)


def check(scenario: Scenario, args: argparse.Namespace) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            must = scenario.must_fail(Path(scratch, "oracle"))
            sandbox, before = prepare(scenario, Path(scratch, "subject"), args)
            after = sandbox.run(launcher(args))
        except (OSError, RunError, subprocess.SubprocessError) as error:
            return Result([str(error)])
    if args.labels:
        return score_labels(scenario, must, before, after)
    return score_selection(scenario, must, after, learned=args.changed)


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("filters", nargs="*", metavar="SUBSTRING", help="take only names that hold one of these")
    add("--gerenuk", type=absolute, default=BUILT_GERENUK, metavar="PATH", help="the program")
    add("--keep", type=absolute, metavar="DIR", help="set up one scenario there, edited, and stop")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--labels", action="store_true", help="check the labels with plain pytest")
    mode("--changed", action="store_true", help="run with --changed before and after the edit")
    return parser


def absolute(path: str) -> Path:
    return Path(path).absolute()


def main(description: str, scenarios: Sequence[Scenario]) -> int:
    parser = make_parser(description)
    args = parser.parse_args()
    chosen = [s for s in scenarios if any(part in s.name for part in args.filters or [""])]
    if not chosen:
        parser.error("no name matches the filters")
    if args.keep:
        if len(chosen) > 1:
            parser.error(f"--keep takes one match, not {', '.join(s.name for s in chosen)}")
        if (args.keep / "repo").exists():
            parser.error(f"{args.keep} already holds a project; name another folder")
        sandbox, _ = prepare(chosen[0], args.keep, args)
        print(f"edited project: {sandbox.repo}")
        print(f"run it, or a command in its setting: {sandbox.save_command(launcher(args))}")
        return 0
    if not args.labels and not args.gerenuk.is_file():
        parser.error(f"{args.gerenuk} does not exist; run make, or pass --gerenuk PATH")
    failed = 0
    with ThreadPoolExecutor(max_workers=2) as pool:
        for scenario, result in zip(chosen, pool.map(lambda s: check(s, args), chosen)):
            failed += bool(result.faults)
            for line in result.faults + result.notes:
                print(f"{scenario.name}: {line}", flush=True)
    print(f"{len(chosen) - failed} passed, {failed} failed")
    return 1 if failed else 0
