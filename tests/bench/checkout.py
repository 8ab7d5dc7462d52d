"""A throw-away clone of a project, in which edits are made and commands are run."""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from bench.edit import Edit
from bench.process import Argv, BenchError, Finished, git, run
from bench.project import Project, ignore_litter

PLUGINS = Path(__file__).parent / "plugin"
CACHE = "cache"


class Checkout:
    def __init__(self, project: Project, venv: Path | None = None) -> None:
        self.project = project
        self.venv = venv or project.environment()
        # Not under the work folder, where pytest could find the settings of a project above.
        self.folder = Path(tempfile.mkdtemp(prefix=f"bench-{project.name}-")).resolve()
        self.root = self.folder / "repo"
        self.cache = self.folder / CACHE
        for name in ("home", "tmp"):
            (self.folder / name).mkdir()
        self.env = {
            "PATH": f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "VIRTUAL_ENV": str(self.venv),
            # Ahead of the editable install, which points at the pristine repository.
            "PYTHONPATH": f"{self.root / project.import_root}{os.pathsep}{PLUGINS}",
            "PYTHONHASHSEED": "0",
            "HOME": str(self.folder / "home"),
            "TMPDIR": str(self.folder / "tmp"),
            "GERENUK_CACHE_DIR": str(self.cache),
            "LANG": "C.UTF-8",
            "GIT_ALLOW_PROTOCOL": "file",
        }
        self.clone()

    def __enter__(self) -> Self:
        if "PID:" in self._tyf_daemon():
            self.__exit__()
            raise BenchError("a tyf daemon is in use elsewhere: try again after `tyf daemon stop`")
        return self

    def __exit__(self, *_: object) -> None:
        if str(self.folder) in self._tyf_daemon():
            self.run(["tyf", "daemon", "stop"])
        shutil.rmtree(self.folder, ignore_errors=True)

    def _tyf_daemon(self) -> str:
        """Its status, with the folder it was started in. A user has one, for all projects."""
        return self.run(["tyf", "daemon", "status"]).out if (self.venv / "bin/tyf").exists() else ""

    def clone(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        git(self.folder, "clone", "--quiet", self.project.repo, self.root)
        ignore_litter(self.root)

    def run(self, argv: Argv, timeout: float = 1800, stdin: str = "", **env: str) -> Finished:
        return run(argv, self.root, {**self.env, **env}, timeout, stdin)

    def write(self, path: str, data: bytes | None) -> None:
        file = self.root / path
        if data is None:
            file.unlink()
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        # Bytecode is trusted by size and whole seconds, which two quick edits can share.
        for stale in file.parent.glob(f"__pycache__/{file.stem}.*.pyc"):
            stale.unlink()

    @contextlib.contextmanager
    def edited(self, edit: Edit) -> Iterator[None]:
        old = (self.project.repo / edit.path).read_bytes()
        self.write(edit.path, None if edit.text is None else edit.applied_to(old))
        try:
            yield
        finally:
            self.write(edit.path, old)

    def settle(self) -> None:
        """git rehashes any file written in the same second as its index, which skews timings."""
        time.sleep(1.1)
        git(self.root, "status", "--porcelain")

    def tidy(self) -> None:
        """Undoes what broken code did to the work tree."""
        if not (self.root / ".git/HEAD").exists():
            self.clone()
        git(self.root, "reset", "--quiet", "--hard")
        git(self.root, "clean", "--quiet", "-ffd")
        for state in (".hypothesis", ".pytest_cache"):
            shutil.rmtree(self.root / state, ignore_errors=True)
