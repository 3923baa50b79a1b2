"""A task's keywords: fixed steps, an action space and an observation."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from .. import _native
from ..errors import InvalidError
from ..spec import find_spec
from ..support.checks import MAX_SEED, number, pair, to_json, whole
from ..support.settings import MAX_SIDE, Settings
from .intent import Intent
from .schemes import scheme_for

MAX_STACK = 256


class Progress(NamedTuple):
    """What the next action's events depend on."""

    seed: int = 0
    steps: int = 0
    intent: Intent = Intent()


class Task:
    """docs/python.md describes each keyword. Making one starts no browser."""

    # Also the values in a pickle from a release that lacked these keywords.
    uses_both = False
    frame_stack: int | None = None
    render_size: tuple[int, int] | None = None

    def __init__(
        self,
        name: str,
        *,
        actions: str | Sequence[Sequence[str]] | None = None,
        grid: Sequence[int] | None = None,
        step_seconds: float | None = None,
        sticky_actions: float = 0.0,
        obs_type: Literal["pixels", "state", "both"] = "pixels",
        max_steps: int | Literal["manifest"] | None = "manifest",
        frame_stack: int | None = None,
        render_size: Sequence[int] | None = None,
        **settings: Any,
    ) -> None:
        if not isinstance(name, str):
            raise InvalidError(f"the name is {name!r}; only Gymnasium's vector environment takes several games")
        self.spec = find_spec(name, settings.get("games_dir"))
        self.spec_json = to_json("the spec", self.spec)
        self.settings = Settings.of(settings).checked(self.spec)
        self.scheme = scheme_for(self.spec, actions, grid)
        seconds = 1 / self.spec["StepRate"] if step_seconds is None else step_seconds
        self.step_seconds = number("`step_seconds`", seconds, 1e-6, 3600)
        if obs_type not in ("pixels", "state", "both"):
            raise InvalidError(f"`obs_type` is {obs_type!r}; use 'pixels', 'state' or 'both'")
        self._stickiness, self.uses_state = number("`sticky_actions`", sticky_actions, 0, 1), obs_type == "state"
        limit = self.spec["MaxSteps"] if max_steps == "manifest" else max_steps
        self.max_steps = None if limit is None else whole("`max_steps`", limit, 1, MAX_SEED)
        width, height = self.settings.size or (self.spec["Width"], self.spec["Height"])
        self.frame_shape = (height, width, 1 if self.settings.grayscale else 3)
        self.uses_both = obs_type == "both"
        if frame_stack is not None:
            if self.uses_state:
                raise InvalidError("`frame_stack` needs frames; use obs_type='pixels' or 'both'")
            self.frame_stack = whole("`frame_stack`", frame_stack, 1, MAX_STACK)
        if render_size is not None:
            width, height = (
                whole("a side of `render_size`", side, 1, MAX_SIDE) for side in pair("`render_size`", render_size)
            )
            self.render_size = (width, height)
        self.action_keywords = {"actions": actions, "grid": grid, "sticky_actions": self._stickiness}

    @property
    def pixels_shape(self) -> tuple[int, ...]:
        """A frame's, after the number of frames if they are stacked."""
        return self.frame_shape if self.frame_stack is None else (self.frame_stack, *self.frame_shape)

    def observation(self, pixels: Any, state: str | None) -> Any:
        """What a policy is given of a moment."""
        if self.uses_both:
            return {"pixels": pixels, "state": json.loads(state or "null")}
        return self.parse_state(state) if self.uses_state else pixels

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
