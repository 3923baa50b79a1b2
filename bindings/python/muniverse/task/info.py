"""A step's `info`."""

from typing import Any

import numpy as np


class _EqualToInt(type):
    """Gymnasium's vector environments gather an info in an array of its type, but only if that type equals `int`."""

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is int

    __hash__ = type.__hash__


class Seed(int, metaclass=_EqualToInt):
    """JSON refuses NumPy's `uint64`, and a plain `int` gets an array that is too small for it. This suits both."""

    dtype = np.dtype(np.uint64)

    def item(self) -> int:
        return int(self)


def info_of(seed: int, lives: int | None) -> dict[str, Any]:
    return {"episode_seed": Seed(seed)} | ({} if lives is None else {"lives": lives})
