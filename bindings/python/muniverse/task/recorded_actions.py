"""From a recording's events back to the actions that would send them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import InvalidError
from .intent import DOWN, Intent, intent_after
from .schemes import Discrete, Keys
from .task import Progress, Task


def tasks_to_try(name: str, keywords: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Task]]:
    """The game's default action space, then the wider ones, with the keywords that make each."""
    for actions in (None, "discrete", "keys", "pointer", "wheel"):
        chosen = keywords if actions is None else {**keywords, "actions": actions}
        try:
            yield chosen, Task(name, **chosen)
        except InvalidError:
            if actions != "keys":
                raise


def actions_for(task: Task, steps: Sequence[list[str]]) -> list[Any] | None:
    """None unless the task's actions give exactly these events."""
    progress, actions = Progress(), []
    for events in steps:
        candidates = _candidates(task, intent_after(progress.intent, events))
        action = next((each for each in candidates if _gives(task, progress, each, events)), None)
        if action is None:
            return None
        actions.append(action)
        progress = task.act(progress, action)[1]
    return actions


def _candidates(task: Task, intent: Intent) -> Iterator[Any]:
    scheme = task.scheme
    if isinstance(scheme, Discrete):
        for index, each in enumerate(scheme.intents):
            if each.button == intent.button and each.point in (None, intent.point):
                yield index
    elif isinstance(scheme, Keys):
        held = [int(key in intent.keys) for key in task.spec.get("KeyWhitelist", [])]
        yield [*held, int(intent.button == DOWN)][: len(scheme.sizes)]
    elif intent.point is not None:
        for keys in itertools.product(*map(range, scheme.sizes[3:])):
            yield [*intent.point, intent.button, *keys]


def _gives(task: Task, progress: Progress, action: Any, events: list[str]) -> bool:
    try:
        return task.act(progress, action)[0] == events
    except InvalidError:
        return False
