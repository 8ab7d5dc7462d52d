"""Times every command, output format and stage that users call."""

import json
from collections.abc import Iterator

from bench.checkout import Checkout
from bench.options import Options
from bench.process import Argv
from bench.project import Project
from bench.selection import FROM_HEAD
from bench.timing import function_edits

STAGES = ("gk-diff", "gk-symbols", "gk-closure", "gk-fixtures", "gk-select")
FINDINGS = 1
DRY_RUN = "run --base HEAD --dry-run"
COMMANDS = (
    *(f"{DRY_RUN} --format {form}" for form in ("human", "json", "ndjson", "ids")),
    f"{DRY_RUN} -v",
    f"{DRY_RUN} --granularity module",
    f"{DRY_RUN} --shard 1/4",
    "run --all --dry-run",
    "run --changed --dry-run",
    "changed-symbols --base HEAD",
    "impacted-tests --base HEAD",
    *(f"graph --format {form}" for form in ("human", "ndjson", "dot", "mermaid")),
    "graph --cycles",
    "graph --hubs",
    *(f"audit --format {form}" for form in ("human", "json", "ndjson")),
    "doctor",
)


def time_commands(options: Options, project: Project) -> Iterator[tuple[str, float | str]]:
    """Milliseconds with a warm cache and one function edited, or why the command failed."""
    with Checkout(project) as checkout:

        def timed(argv: Argv, stdin: str = "") -> tuple[float | str, str]:
            done = checkout.run(argv, options.patience, stdin)
            if done.code not in (0, FINDINGS):
                return done.failure()[:80], ""
            return 1000 * done.seconds, done.out

        checkout.settle()
        with checkout.edited(function_edits(project, 1)[0]):
            timed([options.gerenuk, *DRY_RUN.split()])
            for command in COMMANDS:
                yield command, timed([options.gerenuk, *command.split()])[0]
            stream = ""
            for stage in STAGES:
                flags = () if stream else FROM_HEAD
                argv: Argv = [options.gerenuk.with_name(stage), "--format", "ndjson", *flags]
                result, stream = timed(argv, stream)
                yield stage, result
            records = [json.loads(line) for line in stream.splitlines()]
            for kind, field in (("change", "symbol"), ("test", "node_id")):
                for record in [r for r in records if r["type"] == kind][:1]:
                    yield (
                        f"why {field}",
                        timed([options.gerenuk, "why", *FROM_HEAD, record[field]])[0],
                    )
