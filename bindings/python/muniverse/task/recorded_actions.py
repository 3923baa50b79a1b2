"""From a recording's events back to the actions that would send them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import InvalidError
from .intent import CLICK, DOWN, UP, Intent, intent_after
from .schemes import Discrete, Fingers, Keys
from .task import Progress, Task


def tasks_to_try(name: str, keywords: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Task]]:
    """The game's default action space, then the wider ones, with the keywords that make each."""
    for actions in (None, "discrete", "keys", "pointer", "wheel", "fingers"):
        chosen = keywords if actions is None else {**keywords, "actions": actions}
        try:
            yield chosen, Task(name, **chosen)
        except InvalidError:
            if actions not in ("keys", "fingers"):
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
        switches = scheme.native.switches()
        is_down = intent.button == DOWN or _finger(intent, 0)[2] == DOWN
        yield [*held, int(is_down)][: len(scheme.sizes) - len(switches)] + [_is_on(each, intent) for each in switches]
    else:
        if isinstance(scheme, Fingers):
            pointers = [*_finger(intent, 0), *_finger(intent, 1)]
        else:
            pointers = _finger(intent, 0) if intent.point is None else [*intent.point, intent.button]
        for choices in itertools.product(*map(range, scheme.sizes[len(pointers) :])):
            yield [*pointers, *choices]


def _finger(intent: Intent, finger: int) -> list[int]:
    """A finger's column, row and button's part."""
    for name, button in (("-touch", CLICK), ("+touch", DOWN)):
        for words in map(str.split, intent.keys):
            if words[:2] == [name, str(finger)]:
                return [int(words[2]), int(words[3]), button]
    return [0, 0, UP]


def _is_on(switch: str, intent: Intent) -> int:
    """Two turns at right angles add up to one event."""
    name, *wanted = switch.split()
    turns = (key.split()[1:] for key in intent.keys if name == "turn" and key.startswith("turn "))
    return int(switch in intent.keys or any(a == b != "0" for turn in turns for a, b in zip(wanted, turn, strict=True)))


def _gives(task: Task, progress: Progress, action: Any, events: list[str]) -> bool:
    try:
        return task.act(progress, action)[0] == events
    except InvalidError:
        return False
