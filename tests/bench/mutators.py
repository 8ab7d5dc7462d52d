"""Every way in which the benchmark breaks a project, by kind."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from bench.edit import Def, Edit, Source
from bench.project import Project
from bench.recording import Recording

KINDS = ("body", "constant", "attribute", "default", "decorator", "import", "deletion", "data")
Site = tuple[str, list[Edit]]  # a kind, and the edits that can be made at one place


def sites(project: Project, record: Recording) -> dict[str, list[list[Edit]]]:
    """Functions that never run are spared, since breaking them would prove nothing."""
    executed = {(f.path, f.line) for f in record.functions if f.tests or f.at_import}
    found: list[Site] = []
    for path in project.sources():
        source = Source(project.repo, path)
        for prefix, node in source.statements():
            if not isinstance(node, Def):
                found += _statement_sites(source, node, in_class=bool(prefix))
            elif (path, node.lineno) in executed:
                found += _function_sites(source, node)
    for path in record.data_files:
        found.append(("data", _data_edits(path, (project.repo / path).read_bytes())))
    by_kind = defaultdict(list)
    for kind, edits in found:
        if edits:
            by_kind[kind].append(edits)
    return by_kind


def _function_sites(source: Source, node: Def) -> Iterator[Site]:
    yield "body", _body_edits(source, node)
    yield "decorator", [source.drop_lines(decorator) for decorator in node.decorator_list]
    yield "deletion", [source.replace(node, "pass")]
    defaults = [value for value in (*node.args.defaults, *node.args.kw_defaults) if value]
    yield "default", [edit for value in defaults for edit in _value_edits(source, value)]


def _statement_sites(source: Source, node: ast.stmt, in_class: bool) -> Iterator[Site]:
    if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
        yield "attribute" if in_class else "constant", _value_edits(source, node.value)
    elif isinstance(node, ast.ClassDef):
        yield "decorator", [source.drop_lines(decorator) for decorator in node.decorator_list]
    elif isinstance(node, ast.Import | ast.ImportFrom) and node in source.tree.body:
        yield "import", _import_edits(source, node)


def _body_edits(source: Source, function: Def) -> list[Edit]:
    edits = []
    for node in (inner for statement in function.body for inner in ast.walk(statement)):
        if isinstance(node, ast.If):
            edits.append(source.replace(node.test, f"(not ({source.text(node.test)}))"))
        elif isinstance(node, ast.Return) and node.value and source.text(node.value) != "None":
            edits.append(source.replace(node, "return None"))
        elif isinstance(node, ast.Raise | ast.AugAssign) or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        ):
            edits.append(source.replace(node, "pass"))
    return edits or [source.insert(function, "raise RuntimeError('mutant')")]


def _value_edits(source: Source, node: ast.expr) -> list[Edit]:
    if isinstance(node, ast.Constant):
        return [source.replace(node, repr(_other(node.value)))]
    if isinstance(node, ast.Name | ast.Attribute):
        return [source.replace(node, "None")]
    if isinstance(node, ast.JoinedStr | ast.Subscript):
        return []
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("TypeVar", "ParamSpec")):
        return []
    parts = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    if isinstance(node, ast.Call):
        parts = [*node.args, *(keyword.value for keyword in node.keywords)]
    inner = [edit for part in parts for edit in _value_edits(source, part)]
    return inner or [source.replace(node, "None")]


def _other(value: object) -> object:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, str):
        return "X" + value
    return b"X" + value if isinstance(value, bytes) else 1


def _import_edits(source: Source, node: ast.Import | ast.ImportFrom) -> list[Edit]:
    """Drops one name, or binds it to what its neighbour imports."""
    if getattr(node, "module", None) in ("__future__", "typing") or node.names[0].name == "typing":
        return []

    def importing(names: list[ast.alias]) -> Edit:
        changed = type(node)(**{**vars(node), "names": names})
        return source.replace(node, ast.unparse(changed) if names else "pass")

    edits = []
    for alias in node.names:
        others = [other for other in node.names if other is not alias]
        edits.append(importing(others))
        if others:
            swapped = ast.alias(others[0].name, alias.asname or alias.name)
            edits.append(importing([*others, swapped]))
    return edits


def _data_edits(path: str, data: bytes) -> list[Edit]:
    words = list(re.finditer(rb"\w+", data))
    spread = words[:: max(1, len(words) // 3)][:3]
    edits = [Edit(path, word.start(), word.end(), "mutant") for word in spread]
    return [*edits, Edit(path, 0, len(data), None)]
