"""A task's spaces in Gymnasium's terms."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ..errors import InvalidError
from ..support.checks import to_json
from ..task import Task


class JsonSpace(spaces.Space[Any]):
    """Any JSON value, as a game's `state()` is. `TransformObservation` can turn one into numbers."""

    def contains(self, x: Any) -> bool:
        try:
            to_json("a state", x)
        except InvalidError:
            return False
        return True

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return {}

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JsonSpace)

    def __repr__(self) -> str:
        return "JsonSpace()"


def observation_space(task: Task) -> spaces.Space[Any]:
    pixels = spaces.Box(0, 255, task.pixels_shape, np.uint8)
    if task.uses_both:
        return spaces.Dict({"pixels": pixels, "state": JsonSpace()})
    return JsonSpace() if task.uses_state else pixels


def action_space(task: Task) -> spaces.Space[Any]:
    kind, sizes = task.scheme.kind, task.scheme.sizes
    if kind == "box":
        return spaces.Box(-1, 1, sizes, np.float32)
    return spaces.Discrete(sizes[0]) if kind == "discrete" else spaces.MultiDiscrete(list(sizes))
