"""Times a selection in the situations that are hardest on a selector's cache."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from bench.checkout import Checkout
from bench.edit import HARMLESS, Source
from bench.options import Options
from bench.process import git
from bench.project import Project
from bench.selection import FROM_HEAD
from bench.timing import function_edits
from bench.tools import ours

MANY = 1000


def _edit_one(checkout: Checkout) -> None:
    edit = function_edits(checkout.project, 1)[0]
    checkout.write(edit.path, edit.applied_to((checkout.root / edit.path).read_bytes()))


def _central_function(checkout: Checkout) -> None:
    """Central: called in the most files, among the top-level functions whose name is unique."""
    project = checkout.project
    texts = {path: (project.repo / path).read_text(errors="replace") for path in project.sources()}
    calls = Counter(n for text in texts.values() for n in set(re.findall(r"(\w+)\(", text)))
    defined = Counter(n for text in texts.values() for n in re.findall(r"def (\w+)", text))
    homes: dict[str, str] = {}
    for path, text in texts.items():
        for name in re.findall(r"^def (\w+)", text, re.MULTILINE):
            homes.setdefault(name, path)
    name = max(homes, key=lambda name: (defined[name] == 1, calls[name]))
    source = Source(project.repo, homes[name])
    edit = source.insert(dict(source.functions())[name], HARMLESS)
    checkout.write(edit.path, edit.applied_to(source.data))


def _reformat(checkout: Checkout) -> None:
    for path in git(checkout.root, "ls-files", "-z", "*.py").split("\0")[:-1][:MANY]:
        text = (checkout.root / path).read_bytes()
        checkout.write(path, b"\n" + text.replace(b"\n\n\ndef ", b"\n\n\n\ndef "))


def _branch_switch(checkout: Checkout) -> None:
    git(checkout.root, "switch", "--quiet", "--create", "other")
    for edit in function_edits(checkout.project, MANY // 5):
        checkout.write(edit.path, edit.applied_to((checkout.root / edit.path).read_bytes()))
    _commit(checkout)
    _edit_one(checkout)


def _fresh_clone(checkout: Checkout) -> None:
    checkout.clone()
    _edit_one(checkout)


def _crowded_folder(checkout: Checkout) -> None:
    folder = "tests" if (checkout.root / "tests").is_dir() else checkout.project.spec.packages[0]
    package = checkout.project.spec.packages[0].rpartition("/")[2]
    (checkout.root / folder / "crowd").mkdir()
    for number in range(5 * MANY):
        text = f"import {package}\n\n\ndef test_{number}():\n    assert {package}\n"
        (checkout.root / folder / f"crowd/test_crowd_{number}.py").write_text(text)
    _commit(checkout)
    _edit_one(checkout)


def _huge_module(checkout: Checkout) -> None:
    path = f"{checkout.project.spec.packages[0]}/huge.py"
    text = "".join(
        f"def step_{n}(value):\n    value += {n}\n    return step_{n // 2}(value)\n\n\n"
        for n in range(10 * MANY)
    )
    checkout.write(path, text.encode())
    _commit(checkout)
    checkout.write(path, text.replace("value += 7\n", "value -= 7\n").encode())


def _untracked_folder(checkout: Checkout) -> None:
    for number in range(20 * MANY):
        file = checkout.root / f"downloads/{number // 200}/{number}.csv"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{number}\n")
    _edit_one(checkout)


def _commit(checkout: Checkout) -> None:
    git(checkout.root, "add", "--all")
    git(checkout.root, "commit", "--quiet", "--message", "A bad day")


DAYS: dict[str, Callable[[Checkout], None]] = {
    "an ordinary edit": _edit_one,
    "the most central function": _central_function,
    "a reformat of up to 1,000 files": _reformat,
    "a switch to a branch that differs in up to 200 files": _branch_switch,
    "a fresh clone with a restored cache": _fresh_clone,
    "5,000 new test files in one folder": _crowded_folder,
    "an edit in a new 50,000-line module": _huge_module,
    "20,000 untracked files": _untracked_folder,
}


def time_bad_days(options: Options, project: Project) -> Iterator[tuple[str, float | str]]:
    """Milliseconds for the first selection on each day, from a cache filled the day before."""
    tool = ours(options.gerenuk, *FROM_HEAD)
    for day, happen in DAYS.items():
        with Checkout(project) as checkout:
            checkout.settle()
            checkout.run([options.gerenuk, "run", "--all", "--dry-run"]).check()
            happen(checkout)
            checkout.settle()
            done = checkout.run(tool.select, options.patience)
            yield day, done.failure()[:80] if done.code else 1000 * done.seconds
