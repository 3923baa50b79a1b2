"""Many environments of one game as Gymnasium's `VectorEnv`, stepped at once."""

from collections.abc import Sequence
from functools import partial, update_wrapper
from typing import Any, Literal

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .. import _native
from ..errors import InvalidError
from ..spec import find_spec
from ..task import Task, as_rgb, info_of
from ..task.vector import Batch, Players
from . import spaces
from .env import metadata_of
from .mixed import MixedVectorEnv
from .slots import Stepped, seeds_and_mask


class GymVectorEnv(VectorEnv[Any, Any, Any]):
    """Gives what a `SyncVectorEnv` of `GymEnv`s gives, several times faster.

        envs = gymnasium.make_vec("muniverse/TRexRunner-v0", num_envs=8, size=(84, 84), grayscale=True)
        envs = gymnasium.make_vec("muniverse/Game", num_envs=8, name=[...], actions="joystick", size=(84, 84))

    It takes the keywords of `GymEnv`, and `autoreset_mode`, `browsers` and `on_fault`. docs/python.md describes them.
    """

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

    def __new__(cls, *args: Any, **keywords: Any) -> Any:
        given = dict(zip(("name", "num_envs"), args, strict=False)) | keywords
        if not isinstance(given.get("name"), list | tuple):
            return super().__new__(cls)
        names, count = given.pop("name"), given.pop("num_envs", 1)
        return MixedVectorEnv(names, count, partial(cls, **given))

    # `help` then shows the signature of `__init__`.
    update_wrapper(__new__, __init__, assigned=())

    def __reduce__(self) -> tuple[Any, ...]:
        # EzPickle borrows a temporary's members, which Gymnasium 1.2 closes when it drops the temporary.
        return self._remake, ()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        return self.reset_slots(*seeds_and_mask(self, seed, options))

    def reset_slots(self, seeds: Sequence[int | None], mask: NDArray[np.bool_]) -> tuple[Any, dict[str, Any]]:
        """As `reset`, with a mask that may be all false."""
        observations, outcomes = self._players.reset({slot: seeds[slot] for slot in np.flatnonzero(mask).tolist()})
        return observations, _infos(outcomes, mask)

    def check_actions(self, actions: Any) -> None:
        """Raises `InvalidError` unless each is in the action space."""
        for action in actions:
            self._players.task.scheme.numbers(action)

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

    def get_action_meanings(self) -> list[str]:
        """As `GymEnv.get_action_meanings`."""
        return self._players.task.scheme.meanings()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """What each slot's `GymEnv` would have, or return, under this name. The slots are no Python objects."""
        if name == "log":
            return tuple(map(self.log, range(self.num_envs)))
        if name == "render":
            return self.render() or (None,) * self.num_envs
        if name in ("reset", "step", "close", "send", "recv", "call"):
            raise InvalidError(f"call `{name}` on the vector environment itself")
        value = getattr(self, f"single_{name}" if name.endswith("_space") else name)
        return (value(*args, **kwargs) if callable(value) else value,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """As `call`."""
        return self.call(name)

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
                final_info = info_of(last[0], outcome.last_lives)
                self._add_info(rare, {"final_obs": last[1], "final_info": final_info}, row)
        infos = _infos(outcomes, np.ones(len(outcomes), bool))
        return (
            observations,
            np.array([outcome.reward for outcome in outcomes]),
            np.array([outcome.terminated for outcome in outcomes]),
            np.array([outcome.truncated for outcome in outcomes]),
            infos | _first_rows(rare, len(outcomes)),
        )


def make_registered(name: str, num_envs: int = 1, *, max_episode_steps: int | None = None, **keywords: Any) -> Any:
    """For `make_vec`, where as in `make`, a limit of None means the registered one."""
    if max_episode_steps is None and isinstance(name, str):
        max_episode_steps = find_spec(name, keywords.get("games_dir"))["MaxSteps"]
    return GymVectorEnv(name, num_envs, max_episode_steps=max_episode_steps, **keywords)


def _infos(outcomes: list[_native.Outcome], mask: NDArray[np.bool_]) -> dict[str, Any]:
    infos = {"episode_seed": np.array([each.seed for each in outcomes], np.uint64) * mask, "_episode_seed": mask.copy()}
    if any(each.lives is not None for each in outcomes):
        infos |= {"lives": np.array([each.lives or 0 for each in outcomes]) * mask, "_lives": mask.copy()}
    return infos


def _first_rows(infos: dict[str, Any], count: int) -> dict[str, Any]:
    """`_add_info` makes room for every slot."""
    return {key: _first_rows(rows, count) if isinstance(rows, dict) else rows[:count] for key, rows in infos.items()}
