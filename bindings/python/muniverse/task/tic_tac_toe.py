"""Tic-Tac-Toe by cell numbers and boards, in no library's terms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .player import Player
from .task import Task

BOARD_SHAPE = (1, 9)
LAST_CELL = 8


class Board:
    """Plays the browser's game. It has no randomness, so it needs no seed."""

    def __init__(self, **keywords: Any) -> None:
        self._player = Player(Task("TicTacToe-v0", obs_type="state", **keywords))

    def reset(self) -> NDArray[np.int32]:
        return _cells(self._player.reset(0))

    def mark(self, cell: Any) -> tuple[NDArray[np.int32], float, bool]:
        """The board, the reward, and whether the episode is over."""
        state, reward, terminated, _ = self._player.step(cell)
        # A difference of two scores is off in its last digit.
        return _cells(state), round(reward, 2), terminated

    def close(self) -> None:
        self._player.handle.close()


def _cells(state: dict[str, Any]) -> NDArray[np.int32]:
    return np.array(state["board"], np.int32).reshape(BOARD_SHAPE)
