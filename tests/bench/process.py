"""Starts processes, times them, and ends those that overrun."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Argv = Sequence[str | Path]


class BenchError(Exception):
    """A measurement could not be taken."""


@dataclass(frozen=True)
class Finished:
    argv: Argv
    code: int
    out: str
    err: str
    seconds: float
    timed_out: bool

    def failure(self) -> str:
        if self.timed_out:
            return f"no answer in {self.seconds:.0f} s"
        return f"exit {self.code}: {(self.err.strip() or self.out.strip())[-400:]}"

    def check(self, *codes: int) -> "Finished":
        if self.code not in (codes or (0,)):
            raise BenchError(f"{' '.join(map(str, self.argv[:6]))}: {self.failure()}")
        return self


def run(
    argv: Argv,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = 1800,
    stdin: str = "",
) -> Finished:
    # Files, not pipes: a daemon that the command leaves behind would hold a pipe open.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        given.write(stdin.encode())
        given.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(
            argv, cwd=cwd, env=env, stdin=given, stdout=out, stderr=err, start_new_session=True
        )
        watchdog = threading.Timer(timeout, _kill_group, [child.pid])
        watchdog.start()
        try:
            code = child.wait()
        except KeyboardInterrupt:
            _kill_group(child.pid)
            raise
        finally:
            watchdog.cancel()
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        texts = [stream.read().decode(errors="replace") for stream in (out, err)]
    return Finished(argv, code, texts[0], texts[1], seconds, seconds >= timeout)


def _kill_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


def git(repo: Path, *args: str | Path) -> str:
    settings = ("user.name=bench", "user.email=bench@example.invalid", "commit.gpgsign=false")
    flags = [word for setting in (*settings, "gc.auto=0") for word in ("-c", setting)]
    return run(["git", *flags, *args], cwd=repo).check().out


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)
