"""One environment that plays a task."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ..support.handle import Handle
from .task import Progress, Task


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
        self.handle.warn_once(_native.Env.warnings)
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
            return observation, reward, *task.ending(progress, done, truncated)

        return self.handle.call(work)


def draw_seed(generator: np.random.Generator) -> int:
    """An episode's seed that fits a signed 64-bit integer, as learners store them."""
    return int(generator.integers(2**63))


def as_rgb(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A copy with three channels."""
    return frame.repeat(3 // frame.shape[-1], axis=-1)
