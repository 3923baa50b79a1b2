"""Many environments of one game as Gymnasium's `VectorEnv`, stepped at once."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .. import _native
from ..errors import InvalidError
from ..support.checks import seed_of
from ..task import Task, as_rgb
from ..task.vector import Batch, Players
from . import spaces
from .env import metadata_of

Stepped: TypeAlias = tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]


class GymVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives what a `SyncVectorEnv` of `GymEnv`s gives. docs/python.md lists the keywords."""

    def __init__(
        self,
        name: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        browsers: int | None = None,
        on_fault: Literal["raise", "truncate"] = "raise",
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        pool: dict[str, Any] = {"max_episode_steps": max_episode_steps, "browsers": browsers, "on_fault": on_fault}
        self._remake = partial(
            type(self), name, num_envs, autoreset_mode=autoreset_mode, render_mode=render_mode, **pool, **keywords
        )
        if autoreset_mode not in (*AutoresetMode, *(mode.value for mode in AutoresetMode)):
            raise InvalidError(f"`autoreset_mode` is {autoreset_mode!r}; use NextStep, SameStep or Disabled")
        task, self.autoreset_mode = Task(name, **keywords), AutoresetMode(autoreset_mode)
        self.metadata = {**metadata_of(task, render_mode), "autoreset_mode": self.autoreset_mode}
        self._players = Players(task, num_envs, self.autoreset_mode.value, renders=bool(render_mode), **pool)
        self.num_envs, self.render_mode = self._players.count, render_mode
        self.single_observation_space = spaces.observation_space(task)
        self.single_action_space = spaces.action_space(task)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def __reduce__(self) -> tuple[Any, ...]:
        # EzPickle borrows a temporary's members, which Gymnasium 1.2 closes when it drops the temporary.
        return self._remake, ()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if seed is not None and not isinstance(seed, Sequence | np.ndarray):
            super().reset(seed=(first := seed_of(seed)))
            seed = [(first + slot) % 2**64 for slot in range(self.num_envs)]
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs:
            raise InvalidError(f"{self.num_envs} environments need {self.num_envs} seeds, not {len(seeds)}")
        mask = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_ or not mask.any():
            raise InvalidError(f"`reset_mask` is {mask!r}, but must be {self.num_envs} bools, not all false")
        observations, outcomes = self._players.reset({slot: seeds[slot] for slot in np.flatnonzero(mask).tolist()})
        return observations, {"episode_seed": _seeds(outcomes) * mask, "_episode_seed": mask.copy()}

    def step(self, actions: Any) -> Stepped:
        return self._stepped(self._players.step(actions))

    def send(self, actions: Any, slots: Sequence[int] | None = None) -> None:
        """Starts a step in these slots, or in all, and returns at once."""
        self._players.send(actions, slots)

    def recv(self, count: int | None = None) -> Stepped:
        """As `step`, for the first `count` slots to finish, or all in flight. `info["slot"]` says which they are."""
        batch = self._players.recv(count)
        outcomes, stepped = batch.outcomes, self._stepped(batch)
        stepped[-1].update(slot=np.array([each.slot for each in outcomes]), _slot=np.ones(len(outcomes), bool))
        return stepped

    def render(self) -> Any:
        return tuple(as_rgb(frame) for _, frame in sorted(self._players.frames.items())) if self.render_mode else None

    def log(self, slot: int) -> list[str]:
        """As `Env.log`."""
        return self._players.log(slot)

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_players"):
            self._players.handle.close()

    def _stepped(self, batch: Batch) -> Stepped:
        observations, outcomes = batch
        rare: dict[str, Any] = {}
        for row, outcome in enumerate(outcomes):
            if outcome.fault is not None:
                self._add_info(rare, {"fault": outcome.fault}, row)
            if last := self._players.last_of(outcome):
                self._add_info(rare, {"final_obs": last[1], "final_info": {"episode_seed": np.uint64(last[0])}}, row)
        infos = {"episode_seed": _seeds(outcomes), "_episode_seed": np.ones(len(outcomes), bool)}
        return (
            observations,
            np.array([outcome.reward for outcome in outcomes]),
            np.array([outcome.terminated for outcome in outcomes]),
            np.array([outcome.truncated for outcome in outcomes]),
            infos | _first_rows(rare, len(outcomes)),
        )


def _seeds(outcomes: list[_native.Outcome]) -> NDArray[np.uint64]:
    return np.array([outcome.seed for outcome in outcomes], np.uint64)


def _first_rows(infos: dict[str, Any], count: int) -> dict[str, Any]:
    """`_add_info` makes room for every slot."""
    return {key: _first_rows(rows, count) if isinstance(rows, dict) else rows[:count] for key, rows in infos.items()}
