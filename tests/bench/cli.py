"""The benchmark's command line."""

import argparse
import os
import sys
from pathlib import Path

from bench.catalog import GROUPS, SPECS
from bench.options import Options
from bench.process import BenchError
from bench.report import Report
from bench.suites import audit, learning, oracles, order, safety, speed

SUITES = {
    "oracles": oracles,
    "safety": safety,
    "order": order,
    "learning": learning,
    "speed": speed,
    "audit": audit,
}
BUILD = Path(__file__).resolve().parents[2] / "build"


def _absolute(path: str) -> Path:
    return Path(path).absolute()


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python3 tests/bench",
        epilog="\n".join(f"{name:9} {suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suite", choices=SUITES)
    names = [*GROUPS, *SPECS]
    add("--projects", nargs="+", default=[], choices=names, metavar="NAME", help=", ".join(names))
    add("--work", type=_absolute, default=BUILD / "bench", help="for projects, oracles and results")
    add("--gerenuk", type=_absolute, default=BUILD / "bin/gerenuk")
    add("--bare-parse", type=_absolute, default=BUILD / "bench/bare_parse")
    add("--python", default="3.12", help="for new environments, as uv names it; 3.12 or later")
    add("--sample", type=_positive, help="edits a project; each suite has its own default")
    add("--only", default="", metavar="REGEX", help="safety: just the edits whose label matches")
    add("--parts", nargs="+", default=[], metavar="PART", help="just these parts of the suite")
    add("--peers", nargs="+", default=[], metavar="PEER", help="speed: just these peers")
    add("--patience", type=_positive, default=120, help="seconds allowed for a peer's command")
    add("--jobs", type=_positive, default=1, help="safety: projects scored at once")
    return parser


def main() -> int:
    parser = _parser()
    arguments = vars(parser.parse_args())
    name = arguments.pop("suite")
    suite, options = SUITES[name], Options(**arguments)
    parts = getattr(suite, "PARTS", ())
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts of {name} are: {', '.join(parts) or 'none'}")
    if suite is not oracles and not os.access(options.gerenuk, os.X_OK):
        parser.error(f"{options.gerenuk} is not there: run `make`, or pass --gerenuk")
    report = Report(options.results, name)
    try:
        suite.measure(options, report)
    except BenchError as error:
        print(f"bench: error: {error}", file=sys.stderr)
        return 2
    finally:
        report.write()
    return 0
