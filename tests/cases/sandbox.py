"""A throw-away git project in which real pytest runs, alone or through gerenuk."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# The caller's settings for these tools must not reach the project under test.
PRIVATE_PREFIXES = ("GIT_", "GERENUK_", "PYTEST_", "DJANGO_")
TIMEOUT_SECONDS = 300


class RunError(Exception):
    """A command neither passed its tests nor failed them."""


@dataclass(frozen=True)
class Outcomes:
    """Node ids, without parameters, by result. `uncollected` holds files and folders."""

    passed: set[str]
    failed: set[str]
    uncollected: set[str]

    @property
    def ran(self) -> set[str]:
        return self.passed | self.failed

    @property
    def broken(self) -> set[str]:
        return self.failed | self.uncollected

    def failures(self, known: set[str]) -> set[str]:
        """Return what failed, with each collection error charged to the `known` tests in it."""
        failed = set(self.failed)
        for node in self.uncollected:
            inside = {test for test in known if test.startswith((f"{node}::", f"{node}/"))}
            failed |= inside or {node}
        return failed


class Sandbox:
    """The project is `repo`; the recorder, its log and the pytest launcher lie beside it."""

    def __init__(self, folder: Path, plugins: Sequence[str] = ()) -> None:
        self.repo = folder / "repo"
        self.repo.mkdir(parents=True)
        self._log = folder / "outcomes.log"
        self._pytest = folder / "pytest"
        write_script(self._pytest, f'exec {shlex.quote(sys.executable)} -m pytest "$@"')
        (folder / "plugins").mkdir()
        shutil.copy(Path(__file__).with_name("case_recorder.py"), folder / "plugins")
        self._pytest_args = ["-q", "--tb=line", "--continue-on-collection-errors"]
        for plugin in ("case_recorder", "no:cacheprovider", *plugins):
            self._pytest_args += ["-p", plugin]
        self._settings = {
            "CASE_LOG": str(self._log),
            "GERENUK_PYTEST": str(self._pytest),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            # An edit of equal size within the same second would leave stale bytecode valid.
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": str(folder / "plugins"),
        }

    def commit(self) -> None:
        git = ["git", "-c", "user.name=case", "-c", "user.email=case@example.org"]
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "before"]):
            self._execute(git + step, accepted=(0,))

    def run(self, launcher: Sequence[str] = ()) -> Outcomes:
        """Run the suite under `launcher` (`gerenuk run ... --`), or under plain pytest."""
        self._log.write_text("")
        self._execute(self._command(launcher), accepted=(0, 1))
        rows = [line.split(" ", 1) for line in self._log.read_text(encoding="utf-8").splitlines()]
        passed, failed, uncollected = (
            {node for outcome, node in rows if outcome == wanted}
            for wanted in ("passed", "failed", "uncollected")
        )
        return Outcomes(passed - failed, failed, uncollected)

    def save_command(self, launcher: Sequence[str]) -> Path:
        """Write a script that does what `run` does, or runs its arguments in that setting."""
        script = self.repo.with_name("run")
        write_script(
            script,
            f"cd {shlex.quote(str(self.repo))} || exit",
            *(f"export {name}={shlex.quote(value)}" for name, value in self._settings.items()),
            f'[ "$#" -gt 0 ] || set -- {shlex.join(self._command(launcher))}',
            'exec "$@"',
        )
        return script

    def _command(self, launcher: Sequence[str]) -> list[str]:
        return [*(launcher or [str(self._pytest)]), *self._pytest_args]

    def _execute(self, command: list[str], accepted: tuple[int, ...]) -> None:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(PRIVATE_PREFIXES)}
        done = subprocess.run(
            command,
            cwd=self.repo,
            env=inherited | self._settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        if done.returncode not in accepted:
            output = (done.stdout + done.stderr)[-400:].decode(errors="replace").strip()
            raise RunError(f"{Path(command[0]).name} exited with {done.returncode}: {output}")


def write_script(path: Path, *lines: str) -> None:
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]), encoding="utf-8")
    path.chmod(0o755)
