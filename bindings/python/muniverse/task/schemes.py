"""Action spaces: checks the forms in which Python gives an action. The native module says what each means."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from .. import _native
from ..errors import InvalidError
from ..spec import Spec
from ..support.checks import pair, to_json, whole
from .intent import CLICK, DOWN, Intent

CLICK_GRID = _native.CLICK_GRID


class Scheme:
    kind: Literal["discrete", "multi_discrete", "box"]
    sizes: tuple[int, ...]
    """How many choices each part has. For a box, its shape."""
    _name: str

    def __init__(self, spec: Spec, combinations: Sequence[Sequence[str]], grid: tuple[int, int] | None) -> None:
        self._arguments = (spec, [list(keys) for keys in combinations], grid)
        self.native = _native.ActionSpace(to_json("the spec", spec), self._name, *self._arguments[1:])
        self.sizes = tuple(self.native.sizes())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def decode(self, action: Any) -> Intent:
        return Intent(*self.native.decode(self.numbers(action)))

    def meanings(self) -> list[str]:
        """A name for each action."""
        raise InvalidError(f"{self._name!r} actions have several parts, and no names; use 'discrete' or 'joystick'")

    def numbers(self, action: Any) -> Any:
        """The action in the form that the native module takes."""
        parts = np.asarray(action)
        if parts.shape != (len(self.sizes),) or not all(
            map(range.__contains__, map(range, self.sizes), parts.tolist())
        ):
            raise InvalidError(f"the action is {action!r}, but must be whole numbers from 0, below {list(self.sizes)}")
        return [int(part) for part in parts]


class Discrete(Scheme):
    """Each combination of keys. A game that needs the mouse adds a held tap, or a click in each cell."""

    kind = "discrete"
    _name = "discrete"

    @cached_property
    def intents(self) -> list[Intent]:
        return [self.decode(index) for index in range(self.sizes[0])]

    def meanings(self) -> list[str]:
        def words(intent: Intent) -> list[str]:
            x, y = intent.point or (0, 0)
            return [*intent.keys, *{DOWN: ["PRESS"], CLICK: [f"CLICK {x} {y}"]}.get(intent.button, [])]

        return ["+".join(words(intent)) or "NOOP" for intent in self.intents]

    def numbers(self, action: Any) -> int:
        if isinstance(action, np.ndarray) and action.size == 1:
            action = action.item()
        return whole("the action", action, 0, self.sizes[0] - 1)


class Joystick(Discrete):
    """The Arcade Learning Environment's 18 actions."""

    _name = "joystick"

    def meanings(self) -> list[str]:
        return list(_native.JOYSTICK_ACTIONS)


class Keys(Scheme):
    """Whether each key is held, then the button if the game needs taps."""

    kind = "multi_discrete"
    _name = "keys"


class Pointer(Scheme):
    """Column, row and button (up, down or a click), then a combination of keys if there is a choice."""

    kind = "multi_discrete"
    _name = "pointer"


class Wheel(Pointer):
    """As `Pointer`, and the button's part can also scroll up or down."""

    _name = "wheel"


class Fingers(Pointer):
    """As `Pointer`, with a column, a row and a button's part for each of two fingers."""

    _name = "fingers"


class Box(Scheme):
    """From -1 to 1: x and y if the game needs them, the button if it does, then each key. Above 0 is held."""

    kind = "box"
    _name = "box"

    def numbers(self, action: Any) -> list[float]:
        parts = np.asarray(action, dtype=float)
        if parts.shape != self.sizes or np.isnan(parts).any():
            raise InvalidError(f"the action is {action!r}, but must be {self.sizes[0]} numbers from -1 to 1")
        return list(map(float, parts))


SCHEMES: dict[str, type[Scheme]] = {
    "discrete": Discrete,
    "keys": Keys,
    "pointer": Pointer,
    "wheel": Wheel,
    "box": Box,
    "fingers": Fingers,
    "joystick": Joystick,
}


def scheme_for(spec: Spec, actions: str | Sequence[Sequence[str]] | None, grid: Sequence[int] | None) -> Scheme:
    if grid is not None:
        columns, rows = pair("`grid`", grid)
        grid = (whole("`grid`'s columns", columns, 1, spec["Width"]), whole("`grid`'s rows", rows, 1, spec["Height"]))
    if actions is None:
        actions = _native.default_scheme(to_json("the spec", spec))
    if isinstance(actions, str):
        if actions not in SCHEMES:
            raise InvalidError(f"`actions` is {actions!r}; use {', '.join(SCHEMES)}, or lists of keys")
        return SCHEMES[actions](spec, spec["Actions"], grid)
    keys = spec.get("KeyWhitelist", [])
    if not actions or not all(key in keys for combination in actions for key in combination):
        raise InvalidError(f"`actions` is {actions!r}, but must be lists of this game's keys, which are {keys}")
    return Discrete(spec, actions, grid)
