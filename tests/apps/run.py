"""Break small applications on real frameworks, one part at a time, and score gerenuk.

Each folder is a project, and NAME.toml beside it lists its pytest `plugins` and its `[breaks.*]`:

    file, old, new  the edit; `old` occurs once in the file, and without `old` the file is new
    spare           node ids of tests that the edit cannot reach
    spare-learned   tests that must not run under --changed after a recorded run
    imprecise       why a spare is known to run: reported, not failed

Plain pytest is the oracle: it must fail some test, and gerenuk must fail every one that it fails.
The spares are model-labelled.
"""

import shutil
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cases"))

import harness
from sandbox import RunError, Sandbox


@dataclass(kw_only=True)
class Break(harness.Scenario):
    project: Path
    file: str
    old: str | None
    new: str

    def create(self, repo: Path) -> None:
        leftovers = shutil.ignore_patterns("__pycache__", ".*_cache", ".hypothesis")
        shutil.copytree(self.project, repo, ignore=leftovers, dirs_exist_ok=True)

    def edit(self, repo: Path) -> None:
        path = repo / self.file
        text = self.new
        if self.old is not None:
            text = path.read_text(encoding="utf-8")
            if text.count(self.old) != 1:
                raise RunError(f"{self.file} must hold {self.old!r} exactly once")
            text = text.replace(self.old, self.new)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def must_fail(self, folder: Path) -> set[str]:
        sandbox = Sandbox(folder, self.plugins)
        self.create(sandbox.repo)
        self.edit(sandbox.repo)
        broken = sandbox.run().broken
        if not broken:
            raise RunError("plain pytest fails no test")
        return broken


def load(listing: Path) -> list[Break]:
    table = tomllib.loads(listing.read_text(encoding="utf-8"))
    return [
        Break(
            name=f"{listing.stem}/{name}",
            project=listing.with_suffix(""),
            plugins=table.get("plugins", []),
            file=entry["file"],
            old=entry.get("old"),
            new=entry["new"],
            spare=set(entry.get("spare", [])),
            spare_learned=set(entry.get("spare-learned", [])),
            imprecise=entry.get("imprecise", ""),
        )
        for name, entry in table["breaks"].items()
    ]


if __name__ == "__main__":
    listings = sorted(Path(__file__).resolve().parent.glob("*.toml"))
    sys.exit(harness.main(__doc__, [one for listing in listings for one in load(listing)]))
