"""The plan that gk-select wrote (lib/plan/plan.cpp), and the names that it gives to tests."""

from __future__ import annotations

import json
import os
import zlib
from pathlib import Path
from typing import Any, Generator

import pytest

Wrapper = Generator[None, Any, None]


class Plan:
    def __init__(self, path: str) -> None:
        try:
            with open(path, encoding="utf-8") as file:
                fields = json.load(file)
        except (OSError, ValueError) as error:
            raise pytest.UsageError(f"gerenuk: cannot read the plan: {error}") from error
        self.top: str = fields["top"]
        self.root: str = fields["root"]
        self.ignore: set[str] = set(fields["ignore"])
        self.deselect: set[str] = set(fields["deselect"])
        self.order: list[str] = fields["order"]
        self.first: set[str] = set(fields["first"])
        self.compile: list[str] = fields["compile"]
        self.shard: int = fields["shard"]
        self.shards: int = fields["shards"]
        self.verify: bool = fields["verify"]
        self.filtered: bool = fields["filtered"]
        self.journal: dict[str, Any] = fields.get("journal", {})
        self._files: dict[Path, str] = {}
        self._parents: dict[object, str] = {}

    def file_id(self, path: Path) -> str:
        """Return the path from the root. An argument may have reached it through a symlink."""
        if path not in self._files:
            name = str(path)
            if not name.startswith(os.path.join(self.top, "")):
                name = os.path.join(os.path.realpath(path.parent), path.name)
            self._files[path] = os.path.relpath(name, self.root)
        return self._files[path]

    def test_id(self, item: pytest.Item) -> str:
        """Return the node id without parameters; for a plugin's own kind of item, its file."""
        if isinstance(item, pytest.Function):
            if item.parent not in self._parents:
                classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
                self._parents[item.parent] = "::".join([self.file_id(item.path), *classes, ""])
            return self._parents[item.parent] + item.originalname
        file = self.file_id(item.path)
        return f"{file}::{item.name}" if hasattr(item, "dtest") else file

    def skips(self, test: str) -> bool:
        return test in self.deselect or test.partition("::")[0] in self.ignore

    def in_shard(self, test: str) -> bool:
        """Agrees with lib/plan/shard.cpp."""
        spread = zlib.crc32(test.encode(errors="surrogateescape")) * 0x9E3779B1 % 2**32
        return spread * self.shards >> 32 == self.shard - 1
