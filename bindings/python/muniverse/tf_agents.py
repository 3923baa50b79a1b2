"""Tic-Tac-Toe as a TF-Agents `PyEnvironment`."""

from typing import Any

import numpy as np
from tf_agents.environments.py_environment import PyEnvironment
from tf_agents.specs import BoundedArraySpec
from tf_agents.trajectories import time_step

from .task.tic_tac_toe import BOARD_SHAPE, LAST_CELL, Board


class TicTacToePyEnvironment(PyEnvironment):
    """It takes the keywords of `Env`. The browser starts at the first reset."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(handle_auto_reset=True)
        self._board = Board(**keywords)

    def action_spec(self) -> BoundedArraySpec:
        return BoundedArraySpec((), np.int32, 0, LAST_CELL, "play")

    def observation_spec(self) -> BoundedArraySpec:
        return BoundedArraySpec(BOARD_SHAPE, np.int32, 0, 1, "board")

    def close(self) -> None:
        self._board.close()

    def _reset(self) -> time_step.TimeStep:
        return time_step.restart(self._board.reset())

    def _step(self, action: Any) -> time_step.TimeStep:
        board, reward, is_over = self._board.mark(action)
        return time_step.termination(board, reward) if is_over else time_step.transition(board, reward)
