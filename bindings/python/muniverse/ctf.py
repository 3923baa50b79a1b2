"""Capture the Flag: evaluating policies that are written in Python."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from .errors import InvalidError
from .support.checks import to_json, whole
from .support.loading import find_policy

STAY, LEFT, DOWN, RIGHT, UP = range(5)


class Turn(NamedTuple):
    """What a policy is shown."""

    team: str
    step: int
    units: list[dict[str, Any]]
    """The team's own, each with `kind`, `pos` and `alive`."""
    view: NDArray[np.int8]
    terrain: NDArray[np.int8]
    rng: np.random.Generator
    """Seeded from the episode, so that an evaluation repeats."""


Policy: TypeAlias = Callable[[Turn], Sequence[int]]
"""Gives an action for each unit. A class of them is made anew for each episode."""


def evaluate(
    blue_policy: str | Policy | type = "random", red_policy: str | Policy | type = "random", **flags: Any
) -> dict[str, Any]:
    """What `muniverse ctf-eval --json` prints. Each keyword is one of its flags that take a value."""
    if "config" in flags:
        flags["options"] = flags.get("options", {}) | {"config": flags.pop("config")}
    given = {"blue_policy": blue_policy, "red_policy": red_policy}
    own = {flag: policy for flag, policy in given.items() if not isinstance(policy, str)}
    values = {
        name: value for name, value in (flags | given | {flag: flag for flag in own}).items() if value is not None
    }
    arguments = [
        f"--{name.replace('_', '-')}={to_json(name, value) if isinstance(value, dict) else value}"
        for name, value in values.items()
    ]

    def load(name: str, seed: int) -> Callable[[str], list[int]]:
        return _for_episode(own[name], seed) if name in own else load_policy(name, seed)

    return dict(json.loads(_native.ctf_evaluate(arguments, load)))


def load_policy(name: str, seed: int) -> Callable[[str], list[int]]:
    """For the native module."""
    return _for_episode(find_policy(name, "random, roomba, "), seed)


def _for_episode(policy: Any, seed: int) -> Callable[[str], list[int]]:
    return partial(_ask, policy() if isinstance(policy, type) else policy, np.random.default_rng(seed))


def _ask(policy: Policy, rng: np.random.Generator, text: str) -> list[int]:
    state, team = json.loads(text)
    view, terrain = np.array(state["views"][team], np.int8), np.array(state["terrain"], np.int8)
    actions = policy(Turn(team, state["step"], state["units"][team], view, terrain, rng))
    if np.ndim(actions) != 1:
        raise InvalidError(f"{team}'s policy gave {actions!r}, but must give a list with an action for each unit")
    return [whole(f"an action of {team}'s policy", action, STAY, UP) for action in actions]
