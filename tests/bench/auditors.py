"""Runs the dead-code finders, and reads their warnings about functions, methods and classes."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.options import Options
from bench.project import make_environment


@dataclass(frozen=True)
class Finding:
    path: str
    line: int  # of the definition, or of one of its decorators
    name: str


@dataclass(frozen=True)
class Auditor:
    name: str
    argv: list[str]
    codes: tuple[int, ...]  # those that mean it finished
    read: Callable[[str], Iterator[Finding]]

    def audit(self, checkout: Checkout, timeout: float) -> tuple[list[Finding], float]:
        """The warnings in non-test code, and the seconds taken."""
        done = checkout.run(self.argv, timeout).check(*self.codes)
        sources = set(checkout.project.sources())
        found = self.read(done.out.replace(f"{checkout.root}/", ""))
        return [finding for finding in found if finding.path in sources], done.seconds


def auditors(options: Options) -> list[Auditor]:
    def program(name: str, version: str) -> str:
        venv = options.work / "tools" / name
        return str(make_environment(venv, options.python, (f"{name}=={version}",)) / "bin" / name)

    found = [Auditor("gerenuk", [str(options.gerenuk), "audit", "--format", "json"], (0, 1), _ours)]
    if not options.peers or "vulture" in options.peers:
        found.append(Auditor("vulture", [program("vulture", "2.17"), "."], (0, 3), _vulture))
    if not options.peers or "skylos" in options.peers:
        found.append(
            Auditor("skylos", [program("skylos", "5.1.2"), ".", "--json"], (0, 1), _skylos)
        )
    return found


def _ours(output: str) -> Iterator[Finding]:
    for finding in json.loads(output)["findings"]:
        if finding["rule"] in ("unused", "unreachable"):
            yield Finding(finding["file"], finding["line"], re.split("[:.]", finding["symbol"])[-1])


def _vulture(output: str) -> Iterator[Finding]:
    pattern = r"^(.+):(\d+): unused (?:function|method|property|class) '(\w+)'"
    for path, line, name in re.findall(pattern, output, re.MULTILINE):
        yield Finding(path, int(line), name)


def _skylos(output: str) -> Iterator[Finding]:
    answer = json.loads(output)
    for finding in answer.get("unused_functions", []) + answer.get("unused_classes", []):
        yield Finding(finding["file"], finding["line"], finding["name"].rpartition(".")[2])
