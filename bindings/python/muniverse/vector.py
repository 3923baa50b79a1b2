"""Many players of one task, in no library's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from .checks import MAX_SEED, seed_of, whole
from .errors import InvalidError
from .handle import Handle
from .task import Progress, Task, draw_seed

MAX_SLOTS = 1024


@dataclass(frozen=True)
class Pool:
    count: int
    browsers: int | None
    autoreset: str
    max_steps: int | None
    truncate_on_fault: bool
    pixels: bool
    state: bool


class Batch(NamedTuple):
    observations: Any
    """An array of frames, or a tuple of states."""
    outcomes: list[_native.Outcome]


class Players:
    """Each slot draws its seeds as a lone Gymnasium environment would. The browsers start at the first reset."""

    def __init__(
        self,
        task: Task,
        count: int,
        autoreset: str,
        *,
        max_episode_steps: int | None,
        browsers: int | None,
        on_fault: Literal["raise", "truncate"],
        renders: bool,
    ) -> None:
        if on_fault not in ("raise", "truncate"):
            raise InvalidError(f"`on_fault` is {on_fault!r}; use 'raise' or 'truncate'")
        # To Gymnasium, -1 means no limit.
        limits = [limit for limit in (task.max_steps, max_episode_steps) if limit not in (None, -1)]
        self.task, self.count, self._renders = task, whole("`num_envs`", count, 1, MAX_SLOTS), renders
        pool = Pool(
            count=self.count,
            browsers=None if browsers is None else whole("`browsers`", browsers, 1, MAX_SLOTS),
            autoreset=autoreset,
            max_steps=min((whole("`max_episode_steps`", limit, 1, MAX_SEED) for limit in limits), default=None),
            truncate_on_fault=on_fault == "truncate",
            pixels=renders or not task.uses_state,
            state=task.uses_state,
        )
        self.handle = Handle(partial(_native.VecEnv, task.spec_json, task.settings, pool))
        self.frames: dict[int, NDArray[np.uint8]] = {}
        """Each slot's latest, if it renders."""
        self._progress = [Progress()] * self.count
        self._generators = [np.random.default_rng() for _ in range(self.count)]
        # Drawn early, so that a slot can begin its next episode without asking.
        self._next_seeds = [draw_seed(generator) for generator in self._generators]

    def reset(self, seeds: Mapping[int, int | None]) -> Batch:
        """Resets these slots, and returns where all stand."""
        given = {slot: seed_of(seed) for slot, seed in seeds.items() if seed is not None}

        def work(envs: _native.VecEnv) -> Batch:
            for slot, seed in given.items():
                self._generators[slot], self._next_seeds[slot] = np.random.default_rng(seed), seed
            return self._note(envs, *envs.reset([(slot, self._next_seeds[slot]) for slot in seeds]))

        return self.handle.call(work)

    def send(self, actions: Sequence[Any], slots: Sequence[int] | None = None) -> None:
        chosen = range(self.count) if slots is None else [whole("a slot", slot, 0, self.count - 1) for slot in slots]
        if not hasattr(actions, "__len__") or len(actions) != len(chosen):
            raise InvalidError(f"{len(chosen)} environments need {len(chosen)} actions, not {actions!r}")

        def work(envs: _native.VecEnv) -> None:
            acts = [
                (slot, *self.task.act(self._progress[slot], each)) for slot, each in zip(chosen, actions, strict=True)
            ]
            envs.send(self.task.step_seconds, [(slot, events) for slot, events, _ in acts])
            for slot, _, progress in acts:
                self._progress[slot] = progress

        self.handle.call(work)

    def recv(self, count: int | None = None) -> Batch:
        """The first `count` steps to finish, or else all that are in flight, by slot."""
        checked = None if count is None else whole("`count`", count, 1, self.count)
        return self.handle.call(lambda envs: self._note(envs, *envs.recv(checked)))

    def log(self, slot: int) -> list[str]:
        return self.handle.call(lambda envs: envs.log(whole("the slot", slot, 0, self.count - 1)))

    def last_of(self, outcome: _native.Outcome) -> tuple[int, Any] | None:
        """The seed and last observation of the episode that this step replaced."""
        if outcome.last is None:
            return None
        seed, state, frame = outcome.last
        return seed, self.task.parse_state(state) if self.task.uses_state else frame

    def _note(self, envs: _native.VecEnv, frames: NDArray[np.uint8] | None, outcomes: list[_native.Outcome]) -> Batch:
        for outcome in outcomes:
            if outcome.steps == 0 and outcome.seed == self._next_seeds[slot := outcome.slot]:
                self._progress[slot] = Progress(outcome.seed)
                self._next_seeds[slot] = draw_seed(self._generators[slot])
                envs.set_next_seed(slot, self._next_seeds[slot])
        if self._renders and frames is not None:
            self.frames.update(zip((outcome.slot for outcome in outcomes), frames.copy(), strict=True))
        if self.task.uses_state:
            return Batch(tuple(self.task.parse_state(outcome.state) for outcome in outcomes), outcomes)
        return Batch(frames, outcomes)
