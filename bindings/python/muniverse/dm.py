"""Games as dm_env `Environment`s."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import dm_env
import numpy as np
from dm_env import specs

from .errors import InvalidError
from .support.checks import seed_of
from .task import Player, Task, draw_seed
from .task.tic_tac_toe import BOARD_SHAPE, LAST_CELL, Board


class _Episodes(dm_env.Environment):
    """A step after the end, or after a fault, resets."""

    _remake: Callable[[], "_Episodes"]
    _current: dm_env.TimeStep | None = None

    @abstractmethod
    def _start(self) -> Any: ...

    @abstractmethod
    def _advance(self, action: Any) -> dm_env.TimeStep: ...

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def reset(self) -> dm_env.TimeStep:
        self._current = None
        self._current = dm_env.restart(self._start())
        return self._current

    def step(self, action: Any) -> dm_env.TimeStep:
        if self._current is None or self._current.last():
            return self.reset()
        try:
            self._current = self._advance(action)
        except BaseException as error:
            self._current = self._current if isinstance(error, InvalidError) else None
            raise
        return self._current


class DmEnv(_Episodes):
    """docs/python.md lists the keywords. `seed` is the first episode's, and decides the later ones'."""

    def __init__(self, name: str, seed: int | None = None, **keywords: Any) -> None:
        self._remake = partial(type(self), name, seed, **keywords)
        self._player = Player(Task(name, **keywords))
        if self._player.task.uses_state or self._player.task.uses_both:
            raise InvalidError("dm_env has no spec for a JSON state; use obs_type='pixels'")
        self._first_seed = None if seed is None else seed_of(seed)
        self._generator = np.random.default_rng(self._first_seed)

    def _start(self) -> Any:
        seed = draw_seed(self._generator) if self._first_seed is None else self._first_seed
        self._first_seed = None
        return self._player.reset(seed)

    def _advance(self, action: Any) -> dm_env.TimeStep:
        observation, reward, terminated, truncated = self._player.step(action)
        make = dm_env.termination if terminated else dm_env.truncation if truncated else dm_env.transition
        return make(reward, observation)

    def observation_spec(self) -> specs.BoundedArray:
        return specs.BoundedArray(self._player.task.pixels_shape, np.uint8, 0, 255, "pixels")

    def action_spec(self) -> specs.BoundedArray:
        kind, sizes = self._player.task.scheme.kind, self._player.task.scheme.sizes
        if kind == "discrete":
            return specs.DiscreteArray(sizes[0], name="action")
        if kind == "box":
            return specs.BoundedArray(sizes, np.float32, -1, 1, "action")
        return specs.BoundedArray((len(sizes),), np.int32, 0, np.array(sizes) - 1, "action")

    def close(self) -> None:
        self._player.handle.close()


class TicTacToeDmEnv(_Episodes):
    """Tic-Tac-Toe with its board as the observation. It takes the keywords of `Env`."""

    def __init__(self, **keywords: Any) -> None:
        self._remake = partial(type(self), **keywords)
        self._board = Board(**keywords)

    def _start(self) -> Any:
        return self._board.reset()

    def _advance(self, action: Any) -> dm_env.TimeStep:
        board, reward, is_over = self._board.mark(action)
        return (dm_env.termination if is_over else dm_env.transition)(reward, board)

    def current_time_step(self) -> dm_env.TimeStep | None:
        """What `reset` or `step` last returned, while its episode stands."""
        return self._current

    def observation_spec(self) -> specs.BoundedArray:
        return specs.BoundedArray(BOARD_SHAPE, np.int32, 0, 1, "board")

    def action_spec(self) -> specs.DiscreteArray:
        return specs.DiscreteArray(LAST_CELL + 1, name="play")

    def close(self) -> None:
        self._board.close()
