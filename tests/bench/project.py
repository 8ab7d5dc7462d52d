"""Puts a project on disk: a git repository with no gerenuk settings, and an environment."""

import shutil
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.catalog import PYTEST, Spec
from bench.generate import generate
from bench.process import git, progress, run

LITTER = (
    "__pycache__/",
    ".pytest_cache/",
    ".hypothesis/",
    ".coverage",
    ".testmondata*",
    ".rut_cache/",
)


@dataclass(frozen=True)
class Project:
    spec: Spec
    work: Path
    python: str

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def home(self) -> Path:
        return self.work / "projects" / self.name

    @property
    def repo(self) -> Path:
        return self.home / "repo"

    @property
    def import_root(self) -> Path:
        return Path(self.spec.packages[0]).parent

    def sources(self) -> list[str]:
        """The non-test Python files."""
        paths = git(self.repo, "ls-files", "-z", *self.spec.packages).split("\0")
        return [
            path
            for path in paths
            if path.endswith(".py") and not {"tests", "conftest.py"} & set(Path(path).parts)
        ]

    def environment(self, name: str = "venv", extra: tuple[str, ...] = ()) -> Path:
        """A virtual environment with the project, its tests' needs and `extra`; made once."""
        packages = ("--editable", str(self.repo), PYTEST, *self.spec.requires, *extra)
        return make_environment(self.home / name, self.python, packages)

    def prepare(self) -> None:
        if (self.repo / ".git").exists():
            return
        progress(f"{self.name}: setting up")
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir(parents=True)
        if self.spec.modules:
            generate(self.repo, self.spec.modules)
        else:
            self._unpack()
        self.environment()
        git(self.repo, "init", "--quiet", "--initial-branch=main")
        git(self.repo, "add", "--all", "--force")
        git(self.repo, "commit", "--quiet", "--message", f"{self.name} {self.spec.version}")
        ignore_litter(self.repo)

    def _unpack(self) -> None:
        spec, folder = self.spec, self.work / "sdists"
        pin = f"{spec.name}=={spec.version} --hash=sha256:{spec.sha256}"
        archive = folder / f"{spec.name}-{spec.version}.tar.gz"
        with tempfile.TemporaryDirectory(dir=self.home) as temporary:
            if not archive.exists():
                pins = Path(temporary, "pins.txt")
                pins.write_text(pin)
                download = [
                    sys.executable,
                    "-m",
                    "pip",
                    "download",
                    "--no-deps",
                    f"--dest={folder}",
                ]
                run([*download, "--no-binary", spec.name, "--requirement", pins]).check()
            with tarfile.open(archive) as tar:
                tar.extractall(temporary, filter="data")
            Path(temporary, f"{spec.name}-{spec.version}").rename(self.repo)


def make_environment(venv: Path, python: str, packages: tuple[str, ...]) -> Path:
    ready = venv / "ready"
    if not ready.exists():
        run(["uv", "venv", "--clear", "--python", python, venv]).check()
        run(["uv", "pip", "install", "--compile-bytecode", "--python", venv, *packages]).check()
        ready.touch()
    return venv


def ignore_litter(repo: Path) -> None:
    """Stands in for the .gitignore that source distributions leave out."""
    (repo / ".git/info").mkdir(exist_ok=True)
    (repo / ".git/info/exclude").write_text("\n".join(LITTER) + "\n")
