"""Score gerenuk against the selection cases, with real git and real pytest.

A case, GROUP/NAME.txt, is a description, header lines, and then files. The `-- before PATH --`
files are committed; `-- after PATH --` and `-- delete PATH --` are the edit.

    must: IDS           fail after the edit (a collection error of their file counts)
    spare: IDS          cannot be reached by the edit, so must not run
    spare-learned: IDS  must not run under --changed after a recorded run
    imprecise: WHY      a spare is known to run: reported, not failed
    python: X.Y         the oldest Python that the case is for

Cases are model-labelled and read as bytes: a few hold Latin-1 text, a BOM or CRLF line ends.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import harness

SECTION = re.compile(rb"^-- (before|after|delete) (.+) --\n", re.MULTILINE)


@dataclass(kw_only=True)
class Case(harness.Scenario):
    must: set[str]
    python: tuple[int, ...]
    sections: list[tuple[bytes, bytes, bytes]]

    def create(self, repo: Path) -> None:
        self._apply(repo, {b"before"})

    def edit(self, repo: Path) -> None:
        self._apply(repo, {b"after", b"delete"})

    def must_fail(self, folder: Path) -> set[str]:
        return self.must

    def _apply(self, repo: Path, kinds: set[bytes]) -> None:
        for kind, name, content in self.sections:
            if kind not in kinds:
                continue
            path = repo / name.decode()
            if kind == b"delete":
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)


def load(path: Path) -> Case:
    head, *parts = SECTION.split(path.read_bytes())

    def header(name: str) -> str:
        return " ".join(re.findall(rf"^{name}: *(.*)$", head.decode(), re.MULTILINE))

    return Case(
        name=f"{path.parent.name}/{path.name}",
        must=set(header("must").split()),
        spare=set(header("spare").split()),
        spare_learned=set(header("spare-learned").split()),
        imprecise=header("imprecise"),
        python=tuple(map(int, (header("python") or "3").split("."))),
        sections=list(zip(parts[::3], parts[1::3], parts[2::3], strict=True)),
    )


if __name__ == "__main__":
    cases = [load(path) for path in sorted(Path(__file__).resolve().parent.glob("*/*.txt"))]
    runnable = [case for case in cases if case.python <= sys.version_info[:2]]
    if len(runnable) < len(cases):
        print(f"left out {len(cases) - len(runnable)} cases that need a newer Python")
    sys.exit(harness.main(__doc__, runnable))
