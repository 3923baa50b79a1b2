"""A game as a learning problem, in no library's terms: fixed steps, an action space and an observation."""

import json
import random
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from .checks import MAX_SEED, number, to_json, whole
from .errors import InvalidError
from .hand import Intent, events_between
from .handle import Handle
from .schemes import scheme_for
from .settings import Settings
from .spec import find_spec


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
        seed, steps, before = progress
        wanted = self.scheme.decode(action)
        if self._stickiness and random.Random(steps << 64 | seed).random() < self._stickiness:
            wanted = before
        return events_between(before, wanted, self.spec["TapKeys"]), Progress(seed, steps + 1, wanted)

    def parse_state(self, text: str | None) -> Any:
        if text in (None, "null"):
            raise InvalidError(f"{self.spec['Name']} gives no `state()`; use obs_type='pixels'")
        return json.loads(str(text))


class Player:
    """Plays one task. The browser starts at the first reset."""

    def __init__(self, task: Task) -> None:
        self.task, self.progress = task, Progress()
        self.handle = Handle(partial(_native.Env, task.spec_json, task.settings))

    def reset(self, seed: int) -> Any:
        def work(env: _native.Env) -> Any:
            env.reset(seed)
            self.progress = Progress(seed)
            return self.task.parse_state(env.state()) if self.task.uses_state else env.observe()

        observation = self.handle.call(work)
        self.handle.warn_once(_native.Env.log)
        return observation

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        """The observation, reward, and whether the episode was terminated and whether truncated."""

        def work(env: _native.Env) -> tuple[Any, float, bool, bool]:
            task = self.task
            events, progress = task.act(self.progress, action)
            if task.uses_state:
                reward, done, truncated = env.step(task.step_seconds, events)
                observation = task.parse_state(env.state())
            else:
                reward, done, truncated, observation = env.step_and_observe(task.step_seconds, events)
            self.progress = progress
            is_at_limit = task.max_steps is not None and progress.steps >= task.max_steps
            return observation, reward, done and not truncated, truncated or is_at_limit

        return self.handle.call(work)


def draw_seed(generator: np.random.Generator) -> int:
    """It fits a signed 64-bit integer, as learners store them."""
    return int(generator.integers(2**63))


def as_rgb(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A copy with three channels."""
    return frame.repeat(3 // frame.shape[-1], axis=-1)
