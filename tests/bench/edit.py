"""One replacement in one file, and the places in Python source where it can be made."""

import ast
import difflib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Def = ast.FunctionDef | ast.AsyncFunctionDef
HARMLESS = "bench_edit = 1"


@dataclass(frozen=True)
class Edit:
    path: str
    start: int  # byte offsets, half open
    end: int
    text: str | None  # None deletes the file

    def applied_to(self, old: bytes) -> bytes:
        return (
            b"" if self.text is None else old[: self.start] + self.text.encode() + old[self.end :]
        )

    def patch(self, root: Path) -> str:
        old = (root / self.path).read_bytes()
        sides = [b.decode(errors="replace").splitlines(True) for b in (old, self.applied_to(old))]
        lines = difflib.unified_diff(sides[0], sides[1], f"a/{self.path}", f"b/{self.path}")
        return "".join(itertools.islice(lines, 200))


class Source:
    def __init__(self, root: Path, path: str) -> None:
        self.path = path
        self.data = (root / path).read_bytes()
        self.tree = ast.parse(self.data)
        self._lines = [0, *itertools.accumulate(map(len, self.data.splitlines(True)))]

    def span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        """A node's bytes, from its first decorator if it has one."""
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self._lines[first_line(node) - 1] + node.col_offset
        return start, self._lines[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: ast.stmt | ast.expr) -> str:
        start, end = self.span(node)
        return self.data[start:end].decode()

    def replace(self, node: ast.stmt | ast.expr, text: str) -> Edit:
        return Edit(self.path, *self.span(node), text)

    def drop_lines(self, node: ast.expr) -> Edit:
        assert node.end_lineno is not None
        return Edit(self.path, self._lines[node.lineno - 1], self._lines[node.end_lineno], "")

    def insert(self, function: Def, statement: str) -> Edit:
        """Makes `statement` the first thing that `function` does."""
        first = function.body[0]
        start, end = self.span(first)
        if ast.get_docstring(function) is not None:
            return Edit(self.path, end, end, f"; {statement}")
        indent = self.data[start - first.col_offset : start].decode()
        separator = f"\n{indent}" if indent.isspace() else "; "
        return Edit(self.path, start, start, statement + separator)

    def statements(self) -> Iterator[tuple[str, ast.stmt]]:
        """Every statement outside function bodies, with its class prefix, such as `A.B.`."""
        return _statements(self.tree, "")

    def functions(self) -> Iterator[tuple[str, Def]]:
        """Functions and methods by qualified name; not nested ones, nor typing overloads."""
        for prefix, node in self.statements():
            if isinstance(node, Def) and not any(
                ast.unparse(decorator).endswith("overload") for decorator in node.decorator_list
            ):
                yield prefix + node.name, node


def first_line(node: ast.stmt | ast.expr) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def _statements(parent: ast.AST, prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.stmt):
            yield prefix, node
        if isinstance(node, ast.ClassDef):
            yield from _statements(node, f"{prefix}{node.name}.")
        elif not isinstance(node, Def | ast.expr):
            yield from _statements(node, prefix)
