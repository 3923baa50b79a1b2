"""Checks of arguments that name the argument, where a conversion's own error would not."""

import json
import operator
import os
from typing import Any, TypeAlias

import numpy as np

from ..errors import InvalidError

Path: TypeAlias = str | os.PathLike[str]
MAX_SEED = 2**64 - 1


def whole(what: str, value: Any, least: int, most: int) -> int:
    # A learner gives one action as an array with no axes.
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise InvalidError(f"{what} is {value!r}, but must be a whole number from {least} to {most}")
    return operator.index(value)


def number(what: str, value: Any, least: float, most: float) -> float:
    if not isinstance(value, int | float | np.integer | np.floating) or not least <= value <= most:
        raise InvalidError(f"{what} is {value!r}, but must be a number from {least:g} to {most:g}")
    return float(value)


def seed_of(value: Any) -> int:
    return whole("the seed", value, 0, MAX_SEED)


def pair(what: str, value: Any) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise InvalidError(f"{what} is {value!r}, but must be a pair of numbers") from None
    return first, second


def absolute(path: Path | None) -> str | None:
    """An environment may start later, from another working folder."""
    if not isinstance(path, str | os.PathLike | None):
        raise InvalidError(f"expected a path, but got a value of type {type(path).__name__}")
    return None if path is None else os.path.abspath(path)


def to_json(what: str, value: Any) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=_from_numpy)
    except (TypeError, ValueError) as error:
        raise InvalidError(f"{what} must be JSON: {error}") from None


def _from_numpy(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{value!r} is not")
