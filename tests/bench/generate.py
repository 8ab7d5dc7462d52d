"""Writes a large, seeded project whose tests pass.

Modules lie in layers and import from lower ones with a long-tailed fan-in. Function-local imports
point upwards and close cycles. Names come from a small vocabulary, so many are shared.
"""

import itertools
import random
from dataclasses import dataclass
from pathlib import Path

PACKAGE = "bigapp"
MODULES_A_PACKAGE = 40
LAYERS = 8
FUNCTIONS = 13
CLASSES = 2
METHODS = 5
TESTS_A_MODULE = 10
VERBS = "load save build check merge render parse update fetch apply count sort split send close"
NOUNS = "order user price item report token batch route ledger query stock plan event rate file"

PYPROJECT = f"""\
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "{PACKAGE}"
version = "1"

[tool.pytest.ini_options]
testpaths = ["tests"]
"""
CONFTEST = "import pytest\n\n\n@pytest.fixture\ndef depth():\n    return 2\n"


@dataclass(frozen=True)
class Module:
    package: str
    name: str
    layer: int
    functions: list[str]
    classes: dict[str, list[str]]

    @property
    def dotted(self) -> str:
        return f"{PACKAGE}.{self.package}.{self.name}"


def generate(root: Path, count: int) -> None:
    """`count` modules make about 420 lines and 10 tests each."""
    rng = random.Random(count)
    modules = [_plan(rng, number, count) for number in range(count)]
    files = {"pyproject.toml": PYPROJECT, "tests/conftest.py": CONFTEST}
    files |= {f"src/{PACKAGE}/__init__.py": "", "tests/__init__.py": ""}
    # Zipf's law: the earlier a module, the more of the project imports it.
    weights = list(itertools.accumulate(1 / (rank + 1) for rank in range(count)))
    starts = {module.layer: number for number, module in reversed(list(enumerate(modules)))}
    for number, module in enumerate(modules):
        below = starts[module.layer]
        imported = rng.choices(modules[:below], cum_weights=weights[:below], k=2) if below else []
        if number % MODULES_A_PACKAGE > 3 and rng.random() < 0.7:
            imported.append(modules[number - number % MODULES_A_PACKAGE + rng.randrange(4)])
        above = rng.choice(modules[number : number + 200]) if rng.random() < 0.1 else None
        source, tests = f"src/{PACKAGE}/{module.package}", f"tests/{module.package}"
        files[f"{source}/{module.name}.py"] = _source(rng, module, imported, above)
        files[f"{tests}/test_{module.name}.py"] = _tests(rng, module)
        files[f"{tests}/__init__.py"] = ""
        export = f"from {module.dotted} import {module.functions[0]}\n"
        files.setdefault(f"{source}/__init__.py", export)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def _plan(rng: random.Random, number: int, count: int) -> Module:
    verbs, nouns = VERBS.split(), NOUNS.split()
    names = [f"{verb}_{noun}" for verb in verbs for noun in nouns]
    package, place = divmod(number, MODULES_A_PACKAGE)
    classes = {
        f"{noun.title()}Service": [*rng.sample(verbs, 2), *rng.sample(names, METHODS - 2)]
        for noun in rng.sample(nouns, CLASSES)
    }
    layer = package * MODULES_A_PACKAGE * LAYERS // count
    name = f"{nouns[place % len(nouns)]}s_{place // len(nouns)}"
    return Module(f"area_{package}", name, layer, rng.sample(names, FUNCTIONS), classes)


def _source(
    rng: random.Random, module: Module, imported: list[Module], above: Module | None
) -> str:
    lines = [f'"""The {module.name} of {module.package}."""', "", "import functools", ""]
    outside = []
    for number, other in enumerate(imported):
        if rng.random() < 0.5:
            lines.append(f"from {PACKAGE}.{other.package} import {other.name} as part_{number}")
            outside += [f"part_{number}.{name}" for name in rng.sample(other.functions, 2)]
            service = rng.choice(list(other.classes))
            outside.append(f"part_{number}.{service}().{rng.choice(other.classes[service])}")
        else:
            name = rng.choice(other.functions)
            lines.append(f"from {other.dotted} import {name} as {name}_{number}")
            outside.append(f"{name}_{number}")
    lines += ["", f"LIMIT = {rng.randrange(100, 999)}", 'LABELS = {"low": 1, "high": 2}']
    for number, name in enumerate(module.functions):
        lines += ["", "", *(["@functools.cache"] if rng.random() < 0.02 else [])]
        lines.append(f"def {name}(value, depth=1):")
        callees = _some(rng, module.functions[:number], outside)
        if above and number == FUNCTIONS - 1:
            lines.append(f"    from {above.dotted} import {above.functions[1]} as later")
            callees.append("later")
        lines += _body(rng, callees, "    ")
    base = ""
    for service, methods in module.classes.items():
        lines += ["", "", f"class {service}{base}:", f"    scale = {rng.randrange(1, 9)}", ""]
        lines += ["    def __init__(self, start=0):", "        self.start = start * self.scale"]
        for number, name in enumerate(methods):
            near = [*module.functions, *(f"self.{method}" for method in methods[:number])]
            lines += ["", f"    def {name}(self, value, depth=1):"]
            lines += _body(rng, _some(rng, near, outside), "        ")
        base = f"({service})" if rng.random() < 0.4 else ""
    return "\n".join(lines) + "\n"


def _some(rng: random.Random, near: list[str], far: list[str]) -> list[str]:
    return [rng.choice(names) for names in (near, far) if names and rng.random() < 0.6]


def _body(rng: random.Random, callees: list[str], indent: str) -> list[str]:
    lines = [
        '"""Folds a value into a bounded total."""',
        f"total = value * {rng.randrange(2, 99)}",
        f"steps = [step + {rng.randrange(9)} for step in range({rng.randrange(2, 5)})]",
        "for step in steps:",
        "    # Odd steps weigh more.",
        '    total += step * LABELS["high" if step % 2 else "low"]',
        "total += max(steps) - min(steps)",
        "if total < 0:",
        '    raise ValueError(f"negative total: {total}")',
    ]
    for callee in callees:
        lines += ["if depth > 0:", f"    total += {callee}(total, depth - 1)"]
    return [indent + line for line in (*lines, "return total % LIMIT")]


def _tests(rng: random.Random, module: Module) -> str:
    methods = [f"{name}().{method}" for name, own in module.classes.items() for method in own]
    lines = [f"from {PACKAGE}.{module.package} import {module.name}"]
    for number, target in enumerate(rng.sample(module.functions + methods, TESTS_A_MODULE)):
        lines += ["", "", f"def test_{target.rpartition('.')[2]}_{number}(depth):"]
        lines.append(f"    result = {module.name}.{target}({rng.randrange(99)}, depth)")
        lines.append(f"    assert 0 <= result < {module.name}.LIMIT")
    return "\n".join(lines) + "\n"
