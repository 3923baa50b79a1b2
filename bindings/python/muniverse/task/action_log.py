"""The actions that an agent chose, kept in its recording. Its events alone cannot tell them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import RecordingError
from ..support.checks import to_json
from .task import Task

FILE = "actions.jsonl"
FORMAT = 1


class LoggedActions(NamedTuple):
    keywords: dict[str, Any]
    """Those that make the action space."""
    actions: list[Any]


class ActionLog:
    """A line that describes the action space, then a line for each step. With no recording, it does nothing."""

    def __init__(self, task: Task, recording: Path | None) -> None:
        self._task, self._path = task, recording and recording / FILE
        if self._path:
            self._write(self._path, {"format": FORMAT, **task.action_keywords})

    def add(self, action: Any) -> None:
        if self._path:
            self._write(self._path, self._task.scheme.numbers(action))

    @staticmethod
    def _write(path: Path, line: Any) -> None:
        try:
            with path.open("a", encoding="utf-8") as file:
                print(to_json("an action", line), file=file)
        except OSError as error:
            raise RecordingError(f"cannot write {path}: {error.strerror}") from None


def read_actions(recording: str, steps: int) -> LoggedActions | None:
    """None unless the recording has an action for each of its steps."""
    path = Path(recording, FILE)
    if not path.exists():
        return None
    try:
        header, *actions = (json.loads(line) for line in path.read_bytes().splitlines()[: steps + 1])
        version = header.pop("format")
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise RecordingError(
            f"{path} is damaged ({error}); remove it to work the actions out from the events"
        ) from None
    if version != FORMAT:
        raise RecordingError(f"{path} has format {version}, but this release reads only {FORMAT}")
    return LoggedActions(header, actions) if len(actions) == steps else None
