"""A seeded model of --changed: random edits, partial runs and interruptions on a small project.

After every step, each test that plain pytest fails must be selected. A whole passing run must
leave nothing to do. Uses the gerenuk, git and pytest on PATH.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTIONS = 8
MODULES = 3

CONFTEST = """
import os
from pathlib import Path

import pytest

from pkg.m0 import f0

@pytest.fixture(scope="session")
def shared():
    return f0(True)

def pytest_runtest_logstart(nodeid):
    fuse = Path(__file__).parent.with_name("fuse")
    if fuse.exists() and nodeid.endswith(fuse.read_text().split()[1]):
        if fuse.read_text().startswith("kill"):
            os.kill(os.getpid(), 9)
        raise KeyboardInterrupt
"""


class Project:
    """Function n is good if its flag and its constant are and, when `deep`, so is its callee."""

    def __init__(self, folder: Path, rng: random.Random) -> None:
        self.folder, self.rng = folder, rng
        self.good = [True] * FUNCTIONS
        self.constants = [True] * FUNCTIONS
        self.cached = [rng.random() < 0.3 for _ in range(FUNCTIONS)]
        self.callees = [rng.randrange(n) if n else 0 for n in range(FUNCTIONS)]
        self.deep = [rng.random() < 0.5 for _ in range(FUNCTIONS)]
        self.write()

    def write(self) -> None:
        files = {"pytest.ini": "[pytest]\npythonpath = .\nmarkers = slow\n", "pkg/__init__.py": ""}
        files["conftest.py"] = CONFTEST
        for n in range(FUNCTIONS):
            module, tests = f"pkg/m{n % MODULES}.py", f"tests/test_{n // 2}.py"
            files[module] = files.get(module, "import functools\n") + self._function(n)
            files[tests] = files.get(tests, "import pytest\n") + self._test(n)
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def _function(self, n: int) -> str:
        callee = self.callees[n]
        call = f"    from pkg.m{callee % MODULES} import f{callee}\n" if n else ""
        below = f"f{callee}(deep)" if n else "True"
        return (
            f"C{n} = {self.constants[n]}\n"
            + "@functools.cache\n" * self.cached[n]
            + f"def f{n}(deep):\n{call}    return {self.good[n]} and C{n} and (not deep or {below})\n"
        )

    def _test(self, n: int) -> str:
        marks = f"@pytest.mark.parametrize('deep', [False, {self.deep[n]}], ids=['a', 'b'])\n"
        marks += "@pytest.mark.slow\n" * (n % 3 == 0)
        fixture, check = (", shared", " and shared") if n % 4 == 3 else ("", "")
        return (
            f"from pkg.m{n % MODULES} import f{n}\n"
            f"{marks}def test_{n}(deep{fixture}):\n    assert f{n}(deep){check}\n"
        )

    def edit(self) -> str:
        n = self.rng.randrange(FUNCTIONS)
        kind = self.rng.choice(["good", "good", "constants", "deep", "cached", "callee", "repair"])
        if kind == "callee":
            self.callees[n] = self.rng.randrange(n) if n else 0
        elif kind == "repair":
            self.good, self.constants = [True] * FUNCTIONS, [True] * FUNCTIONS
        else:
            getattr(self, kind)[n] ^= True
        self.write()
        return f"{kind} {n}"

    def run(self, *argv: str) -> subprocess.CompletedProcess[str]:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(
            argv, cwd=self.folder, env=env, capture_output=True, text=True, timeout=120, check=False
        )

    def partial_run(self) -> str:
        n = self.rng.randrange(FUNCTIONS)
        file = f"tests/test_{n // 2}.py"
        command = self.rng.choice(
            [
                *("", "", "--no-learn", f"--shard {n % 2 + 1}/2", "--dry-run", "kill", "interrupt"),
                *("-- -x", f"-- -k {n}", "-- -m slow", "-- --lf", "-- --collect-only"),
                *(f"-- {file}", f"-- {file}::test_{n}[a]", f"-- --deselect {file}"),
            ]
        )
        fuse = self.folder.with_name("fuse")
        if command in ("kill", "interrupt"):
            fuse.write_text(f"{command} test_{n}[b]")
        done = self.run("gerenuk", "--changed", *([] if fuse.exists() else command.split()))
        fuse.unlink(missing_ok=True)
        assert "error" not in done.stderr and "INTERNALERROR" not in done.stdout, done
        return f"run {command} ({n})"

    def selection(self) -> tuple[str, set[str]]:
        done = self.run("gerenuk", "--changed", "--dry-run", "--format", "json")
        answer = json.loads(done.stdout)
        return answer["decision"], {test["node_id"] for test in answer["node_ids"]}

    def failures(self) -> set[str]:
        done = self.run("pytest", "-q", "--tb=no", "-rf", "-p", "no:cacheprovider")
        assert done.returncode in (0, 1), done
        return set(re.findall(r"^FAILED ([^\[]+)", done.stdout, re.MULTILINE))


def play(seed: int, steps: int, folder: Path) -> str:
    """Return what went wrong, or nothing."""
    project = Project(folder / "project", random.Random(seed))
    project.run("git", "init", "-q")
    project.run("gerenuk", "--changed")
    history = []
    for _ in range(steps):
        history.append(project.edit())
        failures = project.failures()
        missed = failures - project.selection()[1]
        history.append(project.partial_run())
        if missed := missed or failures - project.selection()[1]:
            return f"missed {sorted(missed)} after {history}"
    project.good, project.constants = [True] * FUNCTIONS, [True] * FUNCTIONS
    project.write()
    if project.run("gerenuk", "--changed").returncode or project.selection()[0] != "nothing":
        return f"a passing run left something to do after {history}"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--steps", type=int, default=20)
    args = parser.parse_args()
    faults = 0
    for seed in args.seeds:
        with tempfile.TemporaryDirectory() as folder:
            fault = play(seed, args.steps, Path(folder))
        print(f"seed {seed}: {fault or 'ok'}", flush=True)
        faults += bool(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
