"""A suite's result: Markdown for people, and the same tables with raw details as JSON."""

import json
import os
import platform
import statistics
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

Row = Mapping[str, object]


class Report:
    def __init__(self, folder: Path, suite: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.stem = folder / suite
        self.machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
        self.lines = [f"# {suite}", "", f"Machine: {self.machine}.", ""]
        self.tables: dict[str, object] = {}
        self.details: dict[str, object] = {}

    def table(self, title: str, method: str, rows: Sequence[Row]) -> None:
        self.tables[title] = {"method": method, "rows": rows}
        self.lines += [f"## {title}", "", method, ""]
        if not rows:
            self.lines += ["None.", ""]
            return
        columns = list(dict.fromkeys(column for row in rows for column in row))
        body = [[_cell(row.get(column)) for column in columns] for row in rows]
        self.lines += [f"| {' | '.join(r)} |" for r in (columns, ["---"] * len(columns), *body)]
        self.lines.append("")

    def write(self) -> None:
        text = "\n".join(self.lines)
        self.stem.with_suffix(".md").write_text(text)
        whole = {"machine": self.machine, "tables": self.tables, "details": self.details}
        self.stem.with_suffix(".json").write_text(json.dumps(whole, indent=1))
        print(text)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1f}" if value >= 10 else f"{value:.2f}"
    return "-" if value is None else " ".join(str(value).replace("|", "\\|").split())


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(statistics.median(known)) if known else None


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def percent(part: float, whole: float) -> float | None:
    return ratio(100 * part, whole)
