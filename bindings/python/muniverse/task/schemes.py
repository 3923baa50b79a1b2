"""Action spaces, in no library's terms: what each action means."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .checks import pair, whole
from .errors import InvalidError
from .hand import CLICK, DOWN, UP, Intent
from .spec import Spec

CLICK_GRID = (16, 16)


class Scheme(ABC):
    kind: Literal["discrete", "multi_discrete", "box"]
    sizes: tuple[int, ...]
    """How many choices each part has. For a box, its shape."""

    def __init__(self, spec: Spec, combinations: Sequence[Sequence[str]], grid: tuple[int, int] | None) -> None:
        self._screen: tuple[int, int] = (spec["Width"], spec["Height"])
        self._keys: list[str] = spec.get("KeyWhitelist", [])
        self._combinations = [tuple(keys) for keys in combinations]
        self._mouse: str = spec["MouseType"] if spec["MouseRequired"] else "none"
        self._centre = (self._screen[0] // 2, self._screen[1] // 2)
        self._grid = grid or (CLICK_GRID if self.kind == "discrete" else self._screen)
        self._prepare()

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def decode(self, action: Any) -> Intent: ...

    def _point(self, column: int, row: int) -> tuple[int, int]:
        """The middle of a cell."""
        (width, height), (columns, rows) = self._screen, self._grid
        return (2 * column + 1) * width // (2 * columns), (2 * row + 1) * height // (2 * rows)

    def _parts(self, action: Any) -> list[int]:
        parts = np.asarray(action)
        if parts.shape != (len(self.sizes),) or not all(
            map(range.__contains__, map(range, self.sizes), parts.tolist())
        ):
            raise InvalidError(f"the action is {action!r}, but must be whole numbers from 0, below {list(self.sizes)}")
        return [int(part) for part in parts]


class Discrete(Scheme):
    """Each combination of keys. A game that needs the mouse adds a held tap, or a click in each cell."""

    kind = "discrete"

    def _prepare(self) -> None:
        self.intents = [Intent(keys) for keys in self._combinations]
        if self._mouse == "tap":
            self.intents += [Intent(keys, self._centre, DOWN) for keys in self._combinations]
        elif self._mouse == "general":
            cells = np.ndindex(self._grid[1], self._grid[0])
            self.intents += [Intent((), self._point(column, row), CLICK) for row, column in cells]
        self.sizes = (len(self.intents),)

    def decode(self, action: Any) -> Intent:
        if isinstance(action, np.ndarray) and action.size == 1:
            action = action.item()
        return self.intents[whole("the action", action, 0, len(self.intents) - 1)]


class Keys(Scheme):
    """Whether each key is held, then the button if the game needs taps."""

    kind = "multi_discrete"

    def _prepare(self) -> None:
        self.sizes = (2,) * (len(self._keys) + (self._mouse == "tap"))
        if self._mouse == "general" or not self.sizes:
            raise InvalidError("this game cannot be played by keys alone; use actions='pointer'")

    def decode(self, action: Any) -> Intent:
        held = self._parts(action)
        keys = tuple(key for key, is_held in zip(self._keys, held, strict=False) if is_held)
        return Intent(keys, self._centre, DOWN) if self._mouse == "tap" and held[-1] else Intent(keys)


class Pointer(Scheme):
    """Column, row and button (up, down or a click), then a combination of keys if there is a choice."""

    kind = "multi_discrete"
    _buttons = 3

    def _prepare(self) -> None:
        count = len(self._combinations)
        self.sizes = (*self._grid, self._buttons, count) if count > 1 else (*self._grid, self._buttons)

    def decode(self, action: Any) -> Intent:
        column, row, button, *keys = self._parts(action)
        return Intent(self._combinations[keys[0] if keys else 0], self._point(column, row), button)


class Wheel(Pointer):
    """As `Pointer`, and the button's part can also scroll up or down."""

    _buttons = 5


class Box(Scheme):
    """From -1 to 1: x and y if the game needs them, the button if it does, then each key. Above 0 is held."""

    kind = "box"

    def _prepare(self) -> None:
        self._mouse_parts = {"none": 0, "tap": 1, "general": 3}[self._mouse]
        self.sizes = (self._mouse_parts + len(self._keys),)

    def decode(self, action: Any) -> Intent:
        parts = np.asarray(action, dtype=float)
        if parts.shape != self.sizes or np.isnan(parts).any():
            raise InvalidError(f"the action is {action!r}, but must be {self.sizes[0]} numbers from -1 to 1")
        keys = tuple(key for key, part in zip(self._keys, parts[self._mouse_parts :], strict=True) if part > 0)
        if self._mouse == "general":
            column, row = np.minimum((parts[:2].clip(-1, 1) + 1) / 2 * self._grid, np.array(self._grid) - 1)
            return Intent(keys, self._point(int(column), int(row)), DOWN if parts[2] > 0 else UP)
        return Intent(keys, self._centre, DOWN) if self._mouse == "tap" and parts[0] > 0 else Intent(keys)


SCHEMES: dict[str, type[Scheme]] = {"discrete": Discrete, "keys": Keys, "pointer": Pointer, "wheel": Wheel, "box": Box}


def scheme_for(spec: Spec, actions: str | Sequence[Sequence[str]] | None, grid: Sequence[int] | None) -> Scheme:
    if grid is not None:
        columns, rows = pair("`grid`", grid)
        grid = (whole("`grid`'s columns", columns, 1, spec["Width"]), whole("`grid`'s rows", rows, 1, spec["Height"]))
    if actions is None:
        actions = "pointer" if spec["MouseRequired"] and spec["MouseType"] == "general" else "discrete"
    if isinstance(actions, str):
        if actions not in SCHEMES:
            raise InvalidError(f"`actions` is {actions!r}; use {', '.join(SCHEMES)}, or lists of keys")
        return SCHEMES[actions](spec, spec["Actions"], grid)
    keys = spec.get("KeyWhitelist", [])
    if not actions or not all(key in keys for combination in actions for key in combination):
        raise InvalidError(f"`actions` is {actions!r}, but must be lists of this game's keys, which are {keys}")
    return Discrete(spec, actions, grid)
