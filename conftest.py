"""For every Python test in the repository: in CI, a test that skips itself fails."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failing_a_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failing_a_skip((yield))


def _failing_a_skip(report):
    if report.skipped and "CI" in os.environ:
        report.outcome, report.longrepr = "failed", f"in CI no test may be skipped: {report.longrepr}"
    return report
