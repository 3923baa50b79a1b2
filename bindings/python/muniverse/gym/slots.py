"""What every vector environment of ours does alike."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray

from ..errors import InvalidError
from ..support.checks import seed_of

Stepped: TypeAlias = tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]
Seeds: TypeAlias = int | Sequence[int | None] | None


def seeds_and_mask(
    envs: VectorEnv[Any, Any, Any], seed: Seeds, options: dict[str, Any] | None
) -> tuple[list[int | None], NDArray[np.bool_]]:
    """Each slot's seed, and whether it is reset. One seed for all also seeds `envs.np_random`."""
    count = envs.num_envs
    if seed is not None and not isinstance(seed, Sequence | np.ndarray):
        VectorEnv.reset(envs, seed=(first := seed_of(seed)))
        seed = [(first + slot) % 2**64 for slot in range(count)]
    seeds: list[int | None] = [None] * count if seed is None else list(seed)
    if len(seeds) != count:
        raise InvalidError(f"{count} environments need {count} seeds, not {len(seeds)}")
    mask = np.asarray((options or {}).get("reset_mask", [True] * count))
    if mask.shape != (count,) or mask.dtype != np.bool_ or not mask.any():
        raise InvalidError(f"`reset_mask` is {mask!r}, but must be {count} bools, not all false")
    return seeds, mask
