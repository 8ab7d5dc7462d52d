"""Runs pytest, or a tool that starts it, under the probe, and reads what happened."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bench.checkout import Checkout
from bench.process import Argv

USAGE_ERROR = 4


@dataclass
class Outcome:
    seconds: float
    complete: bool  # false if the run was cut short
    fatal: bool  # pytest could not start: a conftest.py or plugin fails to import
    durations: dict[str, float] = field(default_factory=dict)  # in the order run
    failed: list[str] = field(default_factory=list)  # in the order run
    uncollectable: list[str] = field(default_factory=list)  # files or folders
    first_failure: float | None = None  # seconds from the command's start
    output: str = ""

    @property
    def broken(self) -> bool:
        return bool(self.fatal or self.failed or self.uncollectable)


def pytest_arguments(checkout: Checkout) -> list[str]:
    """They are part of the key of `--changed`, so a dry run must be given them too."""
    flags = ["-p", "bench_probe", "--tb=no", "--continue-on-collection-errors"]
    return [*flags, *checkout.project.spec.pytest_args]


def observe(
    checkout: Checkout,
    command: Argv = ("pytest",),
    drop: Iterable[str] = (),
    usual: Mapping[str, float] | None = None,
    timeout: float = 1800,
    **env: str,
) -> Outcome:
    """`command` must take pytest's arguments at its end. `usual` times set the limit for hangs."""
    log, plan = checkout.folder / "probe.ndjson", checkout.folder / "plan.json"
    log.write_text("")
    plan.write_text(json.dumps({"log": str(log), "drop": list(drop), "seconds": usual or {}}))
    argv = [*command, *pytest_arguments(checkout)]
    start = time.clock_gettime(time.CLOCK_MONOTONIC)
    done = checkout.run(argv, timeout, BENCH_PLAN=str(plan), **env)
    events = [json.loads(line) for line in log.read_text().split("\n")[:-1]]
    fatal = not events and done.code in (1, USAGE_ERROR) and "Error" in done.out + done.err
    outcome = Outcome(done.seconds, fatal or done.code in (0, 1, 5), fatal)
    outcome.output = done.failure()
    for event in events:
        test = event["test"]
        if event["event"] == "uncollectable":
            outcome.uncollectable.append(test)
        else:
            outcome.durations[test] = outcome.durations.get(test, 0) + event["seconds"]
    failures = [event for event in events if event["event"] in ("failed", "uncollectable")]
    outcome.failed = list(dict.fromkeys(e["test"] for e in failures if e["event"] == "failed"))
    if failures or fatal:
        outcome.first_failure = failures[0]["at"] - start if failures else done.seconds
    return outcome
