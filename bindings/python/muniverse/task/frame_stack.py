"""The latest few frames as one observation."""

import numpy as np
from numpy.typing import NDArray


class FrameStack:
    """The oldest comes first, and an episode's first frame fills the stack, as in Gymnasium's wrapper."""

    def __init__(self, count: int | None) -> None:
        self._count = count
        self.frames: list[NDArray[np.uint8]] = []

    def add(self, frame: NDArray[np.uint8], is_first: bool) -> NDArray[np.uint8]:
        """Returns the stack, or without a count, the frame."""
        if self._count is None:
            return frame
        self.frames = [frame] * self._count if is_first else [*self.frames[1:], frame]
        return np.stack(self.frames)
