"""Many players of one task, in no library's terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ..errors import FaultError, InvalidError
from ..support.checks import MAX_SEED, seed_of, whole
from ..support.handle import Handle
from .action_log import ActionLog
from .frame_stack import FrameStack
from .player import draw_seed
from .task import Progress, Task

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
    view: bool = False
    picture_size: tuple[int, int] | None = None


class Batch(NamedTuple):
    observations: Any
    """An array of frames, a tuple of states, or a dict of both."""
    outcomes: list[_native.Outcome]


def one_action_each(actions: Any, count: int) -> list[Any]:
    if not np.iterable(actions) or len(actions := list(actions)) != count:
        raise InvalidError(f"{count} environments need {count} actions, not {actions!r}")
    return list(actions)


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
            view=task.uses_both,
            picture_size=task.render_size if renders else None,
        )
        self.handle = Handle(partial(_native.VecEnv, task.spec_json, task.settings, pool))
        self.frames: dict[int, NDArray[np.uint8]] = {}
        """Each slot's latest, if it renders."""
        self._progress = [Progress()] * self.count
        self._is_over = [False] * self.count
        self._stacks = [FrameStack(task.frame_stack) for _ in range(self.count)]
        self._last_pixels: dict[int, NDArray[np.uint8]] = {}
        self._logs = [ActionLog(task, None)] * self.count
        self._generators = [np.random.default_rng() for _ in range(self.count)]
        # The next seeds are drawn early, so that a slot can begin its next episode without asking.
        self._next_seeds = [draw_seed(generator) for generator in self._generators]

    def reset(self, seeds: Mapping[int, int | None]) -> Batch:
        """Resets these slots, and returns where all stand."""
        given = {slot: seed_of(seed) for slot, seed in seeds.items() if seed is not None}

        def work(envs: _native.VecEnv) -> Batch:
            for slot, seed in given.items():
                self._generators[slot], self._next_seeds[slot] = np.random.default_rng(seed), seed
            return self._take(envs, partial(envs.reset, [(slot, self._next_seeds[slot]) for slot in seeds]), False)

        batch = self.handle.call(work)
        self.handle.warn_once(_native.VecEnv.warnings)
        return batch

    def step(self, actions: Any) -> Batch:
        def work(envs: _native.VecEnv) -> Batch:
            self._send(envs, actions, range(self.count))
            return self._take(envs, partial(envs.recv, None))

        return self.handle.call(work)

    def send(self, actions: Any, slots: Sequence[int] | None = None) -> None:
        chosen = range(self.count) if slots is None else [whole("a slot", slot, 0, self.count - 1) for slot in slots]
        self.handle.call(lambda envs: self._send(envs, actions, chosen))

    def recv(self, count: int | None = None) -> Batch:
        """The first `count` steps to finish, or else all that are in flight, by slot."""
        checked = None if count is None else whole("`count`", count, 1, self.count)
        return self.handle.call(lambda envs: self._take(envs, partial(envs.recv, checked)))

    def log(self, slot: int) -> list[str]:
        return self.handle.call(lambda envs: envs.log(whole("the slot", slot, 0, self.count - 1)))

    def last_of(self, outcome: _native.Outcome) -> tuple[int, Any] | None:
        """The seed and last observation of the episode that this step replaced."""
        if outcome.last is None:
            return None
        seed, state, _ = outcome.last
        return seed, self.task.observation(self._last_pixels.get(outcome.slot), state)

    def _send(self, envs: _native.VecEnv, actions: Any, slots: Sequence[int]) -> None:
        actions = one_action_each(actions, len(slots))
        acts = [
            ([], Progress()) if self._is_over[slot] else self.task.act(self._progress[slot], action)
            for slot, action in zip(slots, actions, strict=True)
        ]
        envs.send(self.task.step_seconds, [(slot, events) for slot, (events, _) in zip(slots, acts, strict=True)])
        for slot, action, (_, progress) in zip(slots, actions, acts, strict=True):
            self._progress[slot] = progress
            if not self._is_over[slot]:
                self._logs[slot].add(action)

    def _draw_next_seed(self, envs: _native.VecEnv, slot: int) -> None:
        self._next_seeds[slot] = draw_seed(self._generators[slot])
        envs.set_next_seed(slot, self._next_seeds[slot])

    def _take(
        self,
        envs: _native.VecEnv,
        wait: Callable[[], tuple[NDArray[np.uint8] | None, list[_native.Outcome]]],
        has_stepped: bool = True,
    ) -> Batch:
        try:
            frames, outcomes = wait()
        except FaultError as fault:
            # The seed may be what the game cannot start with.
            if fault.slot is not None:
                self._draw_next_seed(envs, fault.slot)
            raise
        for outcome in outcomes:
            if outcome.is_first:
                self._progress[outcome.slot], self._is_over[outcome.slot] = Progress(outcome.seed), False
                self._logs[outcome.slot] = ActionLog(self.task, outcome.recording)
                self._draw_next_seed(envs, outcome.slot)
            elif outcome.terminated or outcome.truncated:
                self._is_over[outcome.slot] = True
        if self._renders and frames is not None:
            for outcome, frame in zip(outcomes, frames.copy(), strict=True):
                self.frames[outcome.slot] = frame if outcome.picture is None else outcome.picture
        if self.task.uses_state or frames is None:
            return Batch(tuple(self.task.parse_state(outcome.state) for outcome in outcomes), outcomes)
        pixels = self._stacked(frames, outcomes, has_stepped)
        if self.task.uses_both:
            states = tuple(self.task.observation(None, outcome.state)["state"] for outcome in outcomes)
            return Batch({"pixels": pixels, "state": states}, outcomes)
        return Batch(pixels, outcomes)

    def _stacked(
        self, frames: NDArray[np.uint8], outcomes: list[_native.Outcome], has_stepped: bool
    ) -> NDArray[np.uint8]:
        for outcome in outcomes:
            if outcome.last and outcome.last[2] is not None:
                self._last_pixels[outcome.slot] = self._stacks[outcome.slot].add(outcome.last[2], False)
        if self.task.frame_stack is None:
            return frames
        stacked = np.empty((len(outcomes), *self.task.pixels_shape), np.uint8)
        for row, outcome in enumerate(outcomes):
            stack = self._stacks[outcome.slot]
            # A reset of some slots shows the others' frames again.
            stacked[row] = stack.add(frames[row], outcome.is_first) if has_stepped or outcome.is_first else stack.frames
        return stacked
