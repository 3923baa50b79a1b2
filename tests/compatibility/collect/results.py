"""Every case whose transcript is stored. A stored case must keep its name and its inputs."""

import tempfile
from pathlib import Path

from . import command_results, python_results, roomba_results

CASES = python_results.CASES | command_results.CASES | roomba_results.CASES


def result_of(case: str, release: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as record:
        return list(CASES[case](release / "games", Path(record)))
