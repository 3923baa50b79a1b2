"""One game as a Gymnasium environment."""

import sys
import traceback
from typing import Any
from weakref import WeakSet

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.wrappers import TimeLimit
from numpy.typing import NDArray

from .. import _native
from ..errors import InvalidError
from ..spec import env_specs
from ..support.checks import seed_of
from ..task import Player, Saved, Task, as_rgb, draw_seed, info_of
from . import spaces


def register_games() -> None:
    def register(name: str, vector: str, **rest: Any) -> None:
        gymnasium.register(
            f"muniverse/{name}", "muniverse.gym:GymEnv", vector_entry_point=f"muniverse.gym.vector:{vector}", **rest
        )

    register("Game", "GymVectorEnv")
    for spec in env_specs():
        # Gymnasium applies the limit, so that `max_episode_steps` can raise it.
        register(
            spec["Name"],
            "make_registered",
            max_episode_steps=spec["MaxSteps"],
            kwargs={"name": spec["Name"], "max_steps": None},
        )


def metadata_of(task: Task, render_mode: str | None) -> dict[str, Any]:
    if render_mode not in (None, "rgb_array"):
        raise InvalidError(f"`render_mode` is {render_mode!r}; use 'rgb_array' or None")
    return {"render_modes": ["rgb_array"], "render_fps": max(1, round(1 / task.step_seconds))}


def _time_limits_around(env: gymnasium.Env[Any, Any]) -> "list[TimeLimit[Any, Any]]":
    """`restore` must set their step counts back. An environment can see its wrappers only while they reset it."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code is TimeLimit.reset.__code__)
    return [wrapper for frame in frames if (wrapper := frame.f_locals["self"]).env.unwrapped is env]


class GymEnv(gymnasium.Env[Any, Any], EzPickle):
    """One game as a Gymnasium environment. The browser starts at the first reset.

        env = gymnasium.make("muniverse/PyxelShooter-v0", actions="joystick", size=(84, 84), grayscale=True)

    Keywords, which docs/python.md describes with the rarer ones:
        actions: "discrete", "joystick", "keys", "pointer", "wheel", "box", "fingers", or lists of keys.
        obs_type: "pixels", "state" or "both".
        size, grayscale, frame_stack: What the frames look like.
        step_seconds, sticky_actions: How long a step is, and the chance that it repeats the action before.
        render_mode, render_size: "rgb_array" and a size, for videos in colour.
        options, games_dir, record: The game's own options, a folder of your games, and one for recordings.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}

    def __init__(self, name: str, render_mode: str | None = None, **keywords: Any) -> None:
        EzPickle.__init__(self, name, render_mode, **keywords)
        task = Task(name, **keywords)
        self.metadata, self.render_mode = metadata_of(task, render_mode), render_mode
        self.observation_space, self.action_space = spaces.observation_space(task), spaces.action_space(task)
        self._player = Player(task)
        self._frame: NDArray[np.uint8] | None = None
        self._time_limits: WeakSet[TimeLimit[Any, Any]] = WeakSet()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """A seed is the episode's own, as in `Env.reset`. Later episodes' come from `np_random`."""
        seed = None if seed is None else seed_of(seed)
        super().reset(seed=seed)
        # Weak references, so that dropping an environment still closes it at once.
        self._time_limits.update(_time_limits_around(self))
        return self._keep(self._player.reset(draw_seed(self.np_random) if seed is None else seed)), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated = self._player.step(action)
        return self._keep(observation), reward, terminated, truncated, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if size := self._player.task.render_size:
            return self._player.handle.call(lambda env: env.picture(size))
        return as_rgb(self._player.handle.call(_native.Env.observe) if self._frame is None else self._frame)

    def save(self) -> Saved:
        """This moment, with the held keys, the step count and the stacked frames."""
        return self._player.save()

    def restore(self, snapshot: Saved) -> tuple[Any, dict[str, Any]]:
        """Returns to a saved moment, and gives its observation and info as `reset` does."""
        observation = self._keep(self._player.restore(snapshot))
        for wrapper in self._time_limits:
            vars(wrapper).update(_elapsed_steps=snapshot.progress.steps)
        return observation, self._info()

    def get_action_meanings(self) -> list[str]:
        """A name for each action of a `Discrete` space."""
        return self._player.task.scheme.meanings()

    def log(self) -> list[str]:
        """As `Env.log`."""
        return self._player.handle.call(_native.Env.log)

    def close(self) -> None:
        self._player.handle.close()

    def _keep(self, observation: Any) -> Any:
        # Observing again would add a frame to a recording.
        if self.render_mode and self._player.frame is not None:
            self._frame = self._player.frame.copy()
        return observation

    def _info(self) -> dict[str, Any]:
        return info_of(self._player.progress.seed, self._player.lives)
