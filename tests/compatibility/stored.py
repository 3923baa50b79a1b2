"""The releases' folders, and the tables in them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pytest

HERE = Path(__file__).resolve().parent
RELEASES = sorted(table.parent for table in HERE.glob("*/results.json"))


@cache
def read_table(release: Path, name: str) -> dict[str, Any]:
    return dict(json.loads((release / f"{name}.json").read_text()))


def write_table(release: Path, name: str, rows: Mapping[str, Any]) -> None:
    """A JSON object with one line for each key."""
    lines = (f"{json.dumps(key)}: {json.dumps(row)}" for key, row in rows.items())
    (release / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def rows_of(name: str) -> list[Any]:
    """Each release with each key of this table, as a test's parameters."""
    return [
        pytest.param(release, key, row, id=f"{release.name}-{key}")
        for release in RELEASES
        for key, row in read_table(release, name).items()
    ]
