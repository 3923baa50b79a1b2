"""Many environments of one game as Stable-Baselines3's `VecEnv`, stepped at once."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from gymnasium.spaces import Box
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from .errors import InvalidError
from .gym import metadata_of, spaces
from .task import Task, as_rgb, info_of
from .task.vector import Players


class SB3VecEnv(VecEnv):
    """docs/python.md lists the keywords. `VecMonitor` around it gives SB3 episodes' returns."""

    def __init__(
        self,
        name: str,
        num_envs: int = 1,
        *,
        browsers: int | None = None,
        on_fault: Literal["raise", "truncate"] = "raise",
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        own: dict[str, Any] = {"browsers": browsers, "on_fault": on_fault, "render_mode": render_mode}
        self._remake = partial(type(self), name, num_envs, **own, **keywords)
        task = Task(name, **keywords)
        if task.uses_state or task.uses_both:
            raise InvalidError("Stable-Baselines3 takes no JSON states; transform them around a Gymnasium environment")
        metadata, self.render_mode = metadata_of(task, render_mode), render_mode
        self._players = Players(
            task,
            num_envs,
            "SameStep",
            max_episode_steps=None,
            browsers=browsers,
            on_fault=on_fault,
            renders=bool(render_mode),
        )
        self.num_envs = self._players.count
        height, width, channels = task.frame_shape
        pixels = Box(0, 255, (height, width, channels * (task.frame_stack or 1)), np.uint8)
        super().__init__(self.num_envs, pixels, spaces.action_space(task))
        self.metadata.update(render_fps=metadata["render_fps"])

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def reset(self) -> Any:
        observations, outcomes = self._players.reset(dict(enumerate(self._seeds)))
        self.reset_infos = [info_of(outcome.seed, outcome.lives) for outcome in outcomes]
        self._reset_seeds()
        self._reset_options()
        return self._as_channels(observations)

    def step_async(self, actions: Any) -> None:
        self._players.send(actions)

    def step_wait(self) -> VecEnvStepReturn:
        observations, outcomes = self._players.recv()
        infos = []
        for outcome in outcomes:
            info = info_of(outcome.seed, outcome.lives)
            if last := self._players.last_of(outcome):
                self.reset_infos[outcome.slot] = info
                info = info_of(last[0], outcome.last_lives) | {"terminal_observation": self._as_channels(last[1])}
            info["TimeLimit.truncated"] = outcome.truncated and not outcome.terminated
            infos.append(info if outcome.fault is None else {**info, "fault": outcome.fault})
        rewards = np.array([outcome.reward for outcome in outcomes], np.float32)
        dones = np.array([each.terminated or each.truncated for each in outcomes])
        return self._as_channels(observations), rewards, dones, infos

    def _as_channels(self, pixels: Any) -> Any:
        """SB3 wants a stack's frames side by side in the last axis, as its `VecFrameStack` gives them."""
        return np.concatenate(np.moveaxis(pixels, -4, 0), axis=-1) if self._players.task.frame_stack else pixels

    def get_images(self) -> Sequence[Any]:
        frames = self._players.frames
        return [as_rgb(frames[slot]) if slot in frames else None for slot in range(self.num_envs)]

    def close(self) -> None:
        self._players.handle.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The slots are no Python objects, and share this one's attributes."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if len(set(self._get_indices(indices))) != self.num_envs:
            raise InvalidError("the slots share their attributes, so one cannot be set for only some")
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name != "log":
            raise AttributeError(f"a slot has no method {method_name!r}, only 'log'")
        return [self._players.log(slot) for slot in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
