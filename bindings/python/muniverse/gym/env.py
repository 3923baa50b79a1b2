"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from .. import _native
from ..errors import InvalidError
from ..spec import env_specs
from ..support.checks import seed_of
from ..task import Player, Task, as_rgb, draw_seed
from . import spaces


def register_games() -> None:
    def register(name: str, **rest: Any) -> None:
        gymnasium.register(
            f"muniverse/{name}", "muniverse.gym:GymEnv", vector_entry_point="muniverse.gym.vector:GymVectorEnv", **rest
        )

    register("Game")
    for spec in env_specs():
        # Gymnasium applies the limit, so that `max_episode_steps` can raise it.
        register(spec["Name"], max_episode_steps=spec["MaxSteps"], kwargs={"name": spec["Name"], "max_steps": None})


def metadata_of(task: Task, render_mode: str | None) -> dict[str, Any]:
    if render_mode not in (None, "rgb_array"):
        raise InvalidError(f"`render_mode` is {render_mode!r}; use 'rgb_array' or None")
    return {"render_modes": ["rgb_array"], "render_fps": max(1, round(1 / task.step_seconds))}


class GymEnv(gymnasium.Env[Any, Any], EzPickle):
    """docs/python.md lists the keywords. The browser starts at the first reset."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}

    def __init__(self, name: str, render_mode: str | None = None, **keywords: Any) -> None:
        EzPickle.__init__(self, name, render_mode, **keywords)
        task = Task(name, **keywords)
        self.metadata, self.render_mode = metadata_of(task, render_mode), render_mode
        self.observation_space, self.action_space = spaces.observation_space(task), spaces.action_space(task)
        self._player = Player(task)
        self._frame: NDArray[np.uint8] | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """A seed is the episode's own, as in `Env.reset`. Later episodes' come from `np_random`."""
        seed = None if seed is None else seed_of(seed)
        super().reset(seed=seed)
        return self._keep(self._player.reset(draw_seed(self.np_random) if seed is None else seed)), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated = self._player.step(action)
        return self._keep(observation), reward, terminated, truncated, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return as_rgb(self._player.handle.call(_native.Env.observe) if self._frame is None else self._frame)

    def log(self) -> list[str]:
        """As `Env.log`."""
        return self._player.handle.call(_native.Env.log)

    def close(self) -> None:
        self._player.handle.close()

    def _keep(self, observation: Any) -> Any:
        # Observing again would add a frame to a recording.
        if self.render_mode and not self._player.task.uses_state:
            self._frame = observation.copy()
        return observation

    def _info(self) -> dict[str, Any]:
        return {"episode_seed": np.uint64(self._player.progress.seed)}
