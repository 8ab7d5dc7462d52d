"""The selectors that are compared, each set up as its own documentation says."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.checkout import CACHE, Checkout
from bench.process import git
from bench.project import Project

TYF = ("ty-find==0.5.2", "ty==1.5.0")
QUIET_COLLECT = ("--collect-only", "-qq", "--continue-on-collection-errors")
SNOB = (
    "import snob_lib, pytest_snob.plugin as p; "
    "print(*snob_lib.get_tests(p.get_modified_files('HEAD')))"
)


@dataclass(frozen=True)
class Tool:
    name: str
    select: tuple[str, ...]  # its quickest way to a selection, with no test run
    run: tuple[str, ...]  # takes pytest's arguments at its end, if `drives_pytest`
    requires: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)  # settings, committed
    state: str = ""  # a glob, from the root: what a first, whole run leaves for the next
    drives_pytest: bool = True


def ours(gerenuk: Path, *flags: str) -> Tool:
    command = (str(gerenuk), "run", *flags)
    state = f"../{CACHE}" if "--changed" in flags else ""
    return Tool("gerenuk", (*command, "--dry-run"), (*command, "--"), state=state)


def testmon() -> Tool:
    # Without the second flag, a `-m` in the project's settings turns selection off.
    run = ("pytest", "--testmon", "--testmon-forceselect")
    requires = ("pytest-testmon==2.4.2",)
    return Tool("pytest-testmon", (*run, *QUIET_COLLECT), run, requires, state=".testmondata*")


def peers(project: Project) -> list[Tool]:
    package = project.spec.packages[0]
    tests = ["tests"] if (project.repo / "tests").is_dir() else []
    rust = ("gerenuk", "run", "--base", "HEAD")
    tach = ("pytest", "--tach-base", "HEAD")
    roots = sorted({str(project.import_root), "."})
    return [
        Tool("rust-gerenuk", (*rust, "--dry-run"), (*rust, "--"), ("gerenuk==0.5.0", *TYF)),
        testmon(),
        Tool(
            "pytest-impacted",
            ("impacted-tests", f"--module={package}", *(f"--tests-dir={t}" for t in tests)),
            (
                *("pytest", "--impacted", f"--impacted-module={package}"),
                *(f"--impacted-tests-dir={folder}" for folder in tests),
            ),
            ("pytest-impacted[fast]==0.36.0",),
        ),
        Tool(
            "pytest-snob",
            ("python", "-c", SNOB),
            ("pytest", "--commit-range", "HEAD"),
            ("pytest-snob==0.1.14",),
        ),
        Tool(
            "tach",
            (*tach, *QUIET_COLLECT),
            tach,
            ("tach==0.35.3",),
            {"tach.toml": f"source_roots = {roots}\n"},
        ),
        Tool(
            "rut",
            ("rut", "--changed", "--dry-run", "--no-color"),
            ("rut", "--changed"),
            ("rut==0.4.0",),
            state=".rut_cache",
            drives_pytest=False,
        ),
    ]


@contextlib.contextmanager
def installed(tool: Tool, project: Project) -> Iterator[Checkout]:
    venv = project.environment(f"venv-{tool.name}", tool.requires) if tool.requires else None
    with Checkout(project, venv) as checkout:
        for path, text in tool.files.items():
            checkout.write(path, text.encode())
            git(checkout.root, "add", path)
            git(checkout.root, "commit", "--quiet", "--message", f"Set {tool.name} up")
        yield checkout


class SavedState:
    """A tool's state as it is now, so that every edit can start from it."""

    def __init__(self, tool: Tool, checkout: Checkout) -> None:
        self.root, self.glob = checkout.root, tool.state
        self.saved = Path(tempfile.mkdtemp(dir=checkout.folder))
        self.copies = {path: self.saved / path.name for path in self._paths()}
        for path, copy in self.copies.items():
            _copy(path, copy)

    def _paths(self) -> list[Path]:
        return list(self.root.glob(self.glob)) if self.glob else []

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.saved.rglob("*") if file.is_file())

    def restore(self) -> None:
        for path in self._paths():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        for path, copy in self.copies.items():
            _copy(copy, path)


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target)
    else:
        shutil.copy2(source, target)
