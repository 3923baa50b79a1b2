"""One environment that plays a task."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ..errors import InvalidError
from ..support.handle import Handle
from .action_log import ActionLog
from .frame_stack import FrameStack
from .task import Progress, Task


class Saved(NamedTuple):
    """A moment of a task. It can be pickled."""

    snapshot: bytes
    progress: Progress
    """With the step count, and what is held."""
    frames: list[NDArray[np.uint8]]
    """The stack."""


class Player:
    """Plays one task. The browser starts at the first reset."""

    def __init__(self, task: Task) -> None:
        self.task, self.progress = task, Progress()
        self.handle = Handle(partial(_native.Env, task.spec_json, task.settings))
        self.frame: NDArray[np.uint8] | None = None
        """The latest, if the task has frames."""
        self.lives: int | None = None
        self._stack, self._log = FrameStack(task.frame_stack), ActionLog(task, None)

    def reset(self, seed: int) -> Any:
        def work(env: _native.Env) -> Any:
            env.reset(seed)
            self.progress, self._log = Progress(seed), ActionLog(self.task, env.recording())
            return self._observe(env, None, is_first=True)

        observation = self.handle.call(work)
        self.handle.warn_once(_native.Env.warnings)
        return observation

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        """The observation, reward, and whether the episode was terminated and whether truncated."""

        def work(env: _native.Env) -> tuple[Any, float, bool, bool]:
            task, frame = self.task, None
            events, progress = task.act(self.progress, action)
            if task.uses_state:
                reward, done, truncated = env.step(task.step_seconds, events)
            else:
                reward, done, truncated, frame = env.step_and_observe(task.step_seconds, events)
            self.progress = progress
            self._log.add(action)
            return self._observe(env, frame, is_first=False), reward, *task.ending(progress, done, truncated)

        return self.handle.call(work)

    def save(self) -> Saved:
        return Saved(self.handle.call(_native.Env.save), self.progress, self._stack.frames)

    def restore(self, saved: Saved) -> Any:
        """Returns the observation."""
        if not isinstance(saved, Saved):
            raise InvalidError(f"`restore` takes what this environment's `save` returned, not {type(saved).__name__}")
        if [frame.shape for frame in saved.frames] != [self.task.frame_shape] * (self.task.frame_stack or 0):
            raise InvalidError("the moment was saved with another `frame_stack`, `size` or `grayscale`")

        def work(env: _native.Env) -> Any:
            env.restore(saved.snapshot)
            # A new recording starts with the earlier steps, whose actions are not known.
            self.progress, self._log = saved.progress, ActionLog(self.task, None)
            self._stack.frames = saved.frames[:1] + saved.frames[:-1]
            return self._observe(env, None, is_first=False)

        return self.handle.call(work)

    def _observe(self, env: _native.Env, frame: NDArray[np.uint8] | None, *, is_first: bool) -> Any:
        task, self.lives = self.task, env.lives()
        if task.uses_state:
            return task.observation(None, env.state())
        self.frame = env.observe() if frame is None else frame
        return task.observation(self._stack.add(self.frame, is_first), env.view() if task.uses_both else None)


def draw_seed(generator: np.random.Generator) -> int:
    """An episode's seed that fits a signed 64-bit integer, as learners store them."""
    return int(generator.integers(2**63))


def as_rgb(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A copy with three channels."""
    return frame.repeat(3 // frame.shape[-1], axis=-1)
