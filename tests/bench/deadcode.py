"""Plants dead code of known kinds in a checkout."""

import random
import re
from dataclasses import dataclass

from bench.checkout import Checkout
from bench.recording import Function, Recording

# Each line that ends in `# dead` defines something that must be found.
SEEDS = {
    "function": "def {a}(value):  # dead\n    return value + 1\n",
    "recursive": "def {a}(value):  # dead\n    return value and {a}(value - 1)\n",
    "class": "class {A}:  # dead\n    size = 1\n",
    "chain": (
        "def {a}():  # dead\n    return {b}()\n\n\n"
        "def {b}():  # dead\n    return {c}()\n\n\n"
        "def {c}():  # dead\n    return 1\n"
    ),
    "cycle": "def {a}():  # dead\n    return {b}()\n\n\ndef {b}():  # dead\n    return {a}()\n",
    "function twin": "def {function}(value):  # dead\n    return value + 1\n",
    "method": (
        "class {A}:\n    def {a}(self):\n        return 1\n\n"
        "    def {b}(self):  # dead\n        return 2\n\n\n{A}().{a}()\n"
    ),
    "method twin": (
        "class {A}:\n    def {a}(self):\n        return 1\n\n"
        "    def {method}(self):  # dead\n        return 2\n\n\n{A}().{a}()\n"
    ),
}


@dataclass(frozen=True)
class Seed:
    kind: str
    path: str
    line: int


def plant(checkout: Checkout, record: Recording, each: int) -> list[Seed]:
    """A twin takes the name of a function or method that the tests execute in another module."""
    project = checkout.project
    rng = random.Random(project.name)
    texts = {path: (project.repo / path).read_text() for path in project.sources()}
    starred = set(re.findall(r"(\w+) import \*", "".join(texts.values())))
    # Whatever is added to a package or to a star-imported module is exported, and so not dead.
    hosts = [
        path
        for path, text in texts.items()
        if not (stem := path.rpartition("/")[2].removesuffix(".py")).startswith("__")
        and (stem not in starred or "__all__" in text)
    ]
    live = [function for function in record.functions if function.tests]
    seeds = []
    for number, kind in enumerate(list(SEEDS) * each):
        path = rng.choice(hosts)
        names = {letter: f"planted_{letter}{number}" for letter in "abc"}
        names["A"] = f"Planted{number}"
        names["function"] = _twin(rng, [f for f in live if "." not in f.name], texts[path])
        names["method"] = _twin(rng, [f for f in live if "." in f.name], texts[path])
        if "twin" in kind and not names[kind.split()[0]]:
            continue
        added = "\n\n" + SEEDS[kind].format(**names)
        for line, text in enumerate(added.split("\n"), texts[path].count("\n") + 1):
            if text.endswith("# dead"):
                seeds.append(Seed(kind, path, line))
        texts[path] += added.replace("  # dead", "")
        checkout.write(path, texts[path].encode())
    return seeds


def _twin(rng: random.Random, functions: list[Function], host: str) -> str:
    names = sorted({function.name.rpartition(".")[2] for function in functions})
    free = [name for name in names if not name.startswith("_") and name not in host]
    return rng.choice(free) if free else ""
