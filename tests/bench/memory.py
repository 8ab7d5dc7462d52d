"""The peak memory of a command and all its descendants together, sampled from Linux's /proc."""

import re
import subprocess
import time
from pathlib import Path

from bench.checkout import Checkout
from bench.process import Argv, BenchError


def peak_megabytes(checkout: Checkout, argv: Argv) -> float:
    """Proportional set size, so that a page that several stages map counts once."""
    quiet = subprocess.DEVNULL
    peak = 0
    with subprocess.Popen(
        argv, cwd=checkout.root, env=checkout.env, stdin=quiet, stdout=quiet, stderr=quiet
    ) as child:
        while child.poll() is None:
            peak = max(peak, _kilobytes(child.pid))
            time.sleep(0.001)
    if child.returncode:
        raise BenchError(f"{argv[0]} exited with {child.returncode}")
    return peak * 1024 / 1e6


def _kilobytes(pid: int) -> int:
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        lists = [file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:  # it has just ended
        return 0
    own = sum(map(int, re.findall(r"^Pss:\s+(\d+)", rollup, re.MULTILINE)))
    return own + sum(_kilobytes(int(child)) for child in " ".join(lists).split())
