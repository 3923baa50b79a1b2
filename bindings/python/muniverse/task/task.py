"""A task's keywords: fixed steps, an action space and an observation."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from .. import _native
from ..errors import InvalidError
from ..spec import find_spec
from ..support.checks import MAX_SEED, number, to_json, whole
from ..support.settings import Settings
from .intent import Intent
from .schemes import scheme_for


class Progress(NamedTuple):
    """What the next action's events depend on."""

    seed: int = 0
    steps: int = 0
    intent: Intent = Intent()


class Task:
    """docs/python.md describes each keyword. Making one starts no browser."""

    def __init__(
        self,
        name: str,
        *,
        actions: str | Sequence[Sequence[str]] | None = None,
        grid: Sequence[int] | None = None,
        step_seconds: float | None = None,
        sticky_actions: float = 0.0,
        obs_type: Literal["pixels", "state"] = "pixels",
        max_steps: int | Literal["manifest"] | None = "manifest",
        **settings: Any,
    ) -> None:
        self.spec = find_spec(name, settings.get("games_dir"))
        self.spec_json = to_json("the spec", self.spec)
        self.settings = Settings.of(settings).checked(self.spec)
        self.scheme = scheme_for(self.spec, actions, grid)
        seconds = 1 / self.spec["StepRate"] if step_seconds is None else step_seconds
        self.step_seconds = number("`step_seconds`", seconds, 1e-6, 3600)
        if obs_type not in ("pixels", "state"):
            raise InvalidError(f"`obs_type` is {obs_type!r}; use 'pixels' or 'state'")
        self._stickiness, self.uses_state = number("`sticky_actions`", sticky_actions, 0, 1), obs_type == "state"
        limit = self.spec["MaxSteps"] if max_steps == "manifest" else max_steps
        self.max_steps = None if limit is None else whole("`max_steps`", limit, 1, MAX_SEED)
        width, height = self.settings.size or (self.spec["Width"], self.spec["Height"])
        self.frame_shape = (height, width, 1 if self.settings.grayscale else 3)

    def act(self, progress: Progress, action: Any) -> tuple[list[str], Progress]:
        """An action's events, and the progress once they have been sent."""
        events, wanted = self._rules.act(progress, self.scheme.numbers(action))
        return events, Progress(progress.seed, progress.steps + 1, Intent(*wanted))

    def ending(self, progress: Progress, done: bool, truncated: bool) -> tuple[bool, bool]:
        """Whether the step that led to `progress` terminated the episode, and whether it truncated it."""
        return self._rules.ending(progress.steps, done, truncated)

    @cached_property
    def _rules(self) -> _native.Task:
        return _native.Task(self.scheme.native, self.spec["TapKeys"], self._stickiness, self.max_steps)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rules"}

    def parse_state(self, text: str | None) -> Any:
        if text in (None, "null"):
            raise InvalidError(f"{self.spec['Name']} gives no `state()`; use obs_type='pixels'")
        return json.loads(str(text))
