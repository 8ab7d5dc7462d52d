"""A pytest plugin that appends `OUTCOME NODE_ID` lines to the file named by CASE_LOG."""

import os


def record(outcome, report):
    with open(os.environ["CASE_LOG"], "a", encoding="utf-8") as log:
        print(outcome, report.nodeid.partition("[")[0], file=log)


def pytest_collectreport(report):
    if report.failed:
        record("uncollected", report)


def pytest_runtest_logreport(report):
    if report.failed or report.when == "call":
        record(report.outcome, report)
