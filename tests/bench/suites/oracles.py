"""Set the projects up, record their tests and run their mutants; all of it is kept on disk."""

from collections import Counter

from bench.mutants import COUNT, mutants, run_mutants
from bench.options import Options
from bench.recording import recording
from bench.report import Report, Row


def measure(options: Options, report: Report) -> None:
    rows: list[Row] = []
    for project in options.chosen(["tuned", "held-out"]):
        record = recording(project)
        run_mutants(project, options.sample or COUNT)
        done = mutants(project)
        rows.append(
            {
                "project": f"{project.name} {project.spec.version}",
                "tests": len(record.tests),
                "failing with no edit": len(record.unsound),
                "too slow for mutants": len(record.left_out(project)) - len(record.unsound),
                "functions": len(record.functions),
                "mutants": len(done),
                "break a test": sum(mutant.outcome.broken for mutant in done),
                "cut short": sum(not mutant.outcome.complete for mutant in done),
                "kinds": ", ".join(f"{n} {k}" for k, n in Counter(m.kind for m in done).items()),
            }
        )
    method = (
        "A test is a node id without parameters. Each mutant gets a whole pytest run, less the "
        "tests that fail with no edit and the slowest (the limit is in the catalog). "
        "networkx runs without numpy, scipy and its other optional packages."
    )
    report.table("Oracles", method, rows)
