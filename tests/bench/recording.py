"""The first oracle: which tests execute each function, from a recorded run."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass

from bench.checkout import Checkout
from bench.edit import HARMLESS, Edit, Source, first_line
from bench.outcome import observe
from bench.process import BenchError, progress
from bench.project import Project


@dataclass(frozen=True)
class Function:
    path: str
    name: str
    line: int
    edit: Edit  # a harmless statement added to its body
    tests: list[str]  # those that enter it, or a function nested in it
    at_import: bool

    @property
    def label(self) -> str:
        return f"{self.path}:{self.line} {self.name}"


@dataclass(frozen=True)
class Recording:
    tests: dict[str, float]  # seconds for each sound test, in pytest's order
    unsound: list[str]  # failed in either of two runs with no edit
    uncollectable: list[str]
    seconds: float  # a whole plain run
    functions: list[Function]
    data_files: list[str]  # files other than Python that the run opened

    def left_out(self, project: Project) -> list[str]:
        """The tests that mutant runs go without."""
        slow = [test for test, seconds in self.tests.items() if seconds > project.spec.slow]
        return self.unsound + slow


def recording(project: Project) -> Recording:
    cache = project.home / "recording.json"
    if not cache.exists():
        progress(f"{project.name}: recording")
        cache.write_text(json.dumps(asdict(_record(project))))
    stored = json.loads(cache.read_text())
    functions = [Function(**{**f, "edit": Edit(**f["edit"])}) for f in stored["functions"]]
    return Recording(**{**stored, "functions": functions})


def _record(project: Project) -> Recording:
    with Checkout(project) as checkout:
        file = checkout.folder / "record.json"
        recorded = observe(checkout, ["pytest", "-p", "bench_recorder"], BENCH_RECORD=str(file))
        checkout.tidy()
        plain = observe(checkout)
        for outcome in (recorded, plain):
            if not (outcome.complete and outcome.durations):
                raise BenchError(f"{project.name}: its tests do not run: {outcome.output}")
        record = json.loads(file.read_text())
    unsound = {*recorded.failed, *plain.failed}
    tests = {test: round(s, 5) for test, s in plain.durations.items() if test not in unsound}
    users: defaultdict[str, defaultdict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for test in ["", *tests]:
        for path, line in record.get(test, []):
            users[path][line].add(test)
    functions = []
    for path in project.sources():
        source = Source(project.repo, path)
        for name, node in source.functions():
            lines = range(first_line(node), (node.end_lineno or 0) + 1)
            entering = {test for line in lines for test in users[path].get(line, ())}
            edit = source.insert(node, HARMLESS)
            functions.append(
                Function(path, name, node.lineno, edit, sorted(entering - {""}), "" in entering)
            )
    data = [path for path, lines in users.items() if 0 in lines and (project.repo / path).is_file()]
    return Recording(
        tests, sorted(unsound), plain.uncollectable, plain.seconds, functions, sorted(data)
    )
