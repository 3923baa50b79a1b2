"""One vector environment over several games."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space

from ..errors import InvalidError, MuniverseError
from ..support.checks import whole
from ..task.vector import MAX_SLOTS, one_action_each
from .slots import Seeds, Stepped, seeds_and_mask


class MixedVectorEnv(VectorEnv[Any, Any, Any]):
    """The slots take the games in turn, and `info["game"]` names each one's. All games step at once."""

    def __init__(self, names: Sequence[str], num_envs: int, open_game: Callable[[str, int], Any]) -> None:
        """`open_game` gives a `GymVectorEnv` with so many slots."""
        self._arguments, self._parts = (names, num_envs, open_game), []
        if not names:
            raise InvalidError("`name` is an empty list; name at least one game")
        self.num_envs = whole(f"for {len(names)} games, `num_envs`", num_envs, len(names), MAX_SLOTS)
        self._games = np.array([names[slot % len(names)] for slot in range(self.num_envs)], object)
        self._parts = [open_game(name, len(self._games[at :: len(names)])) for at, name in enumerate(names)]
        first = self._parts[0]
        for name, part in zip(names, self._parts, strict=True):
            for space, cure in (
                ("single_observation_space", "give a `size`"),
                ("single_action_space", "use actions='joystick'"),
            ):
                if getattr(part, space) != getattr(first, space):
                    raise InvalidError(
                        f"{name} has {getattr(part, space)}, but {names[0]} has {getattr(first, space)}; {cure}"
                    )
        self.metadata, self.render_mode, self.autoreset_mode = first.metadata, first.render_mode, first.autoreset_mode
        self.single_observation_space, self.single_action_space = (
            first.single_observation_space,
            first.single_action_space,
        )
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        seeds, mask = seeds_and_mask(self, seed, options)
        results = self._in_each(lambda at, part: part.reset_slots(self._share(seeds, at), self._share(mask, at)))
        observations, infos = zip(*results, strict=True)
        return self._joined(observations), self._joined(infos) | {"game": self._games.copy(), "_game": mask.copy()}

    def step(self, actions: Any) -> Stepped:
        actions = one_action_each(actions, self.num_envs)
        # All are checked first, so that a wrong action moves no game.
        self._in_each(lambda at, part: part.check_actions(self._share(actions, at)))
        self._in_each(lambda at, part: part.send(self._share(actions, at)))
        results = self._in_each(lambda _, part: part.recv())
        observations, rewards, terminated, truncated, infos = map(self._joined, zip(*results, strict=True))
        del infos["slot"], infos["_slot"]
        games = {"game": self._games.copy(), "_game": np.ones(self.num_envs, bool)}
        return observations, rewards, terminated, truncated, infos | games

    def render(self) -> Any:
        return self._joined([part.render() for part in self._parts]) if self.render_mode else None

    def log(self, slot: int) -> list[str]:
        """As `Env.log`."""
        own_slot, at = divmod(whole("the slot", slot, 0, self.num_envs - 1), len(self._parts))
        return list(self._parts[at].log(own_slot))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As `GymVectorEnv.call`."""
        return tuple(self._joined([part.call(name, *args, **kwargs) for part in self._parts]))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """As `call`."""
        return self.call(name)

    def close_extras(self, **_: Any) -> None:
        for part in self._parts:
            part.close()

    def _share(self, values: Any, at: int) -> Any:
        """The values for the slots of the game with this number."""
        return values[at :: len(self._parts)]

    def _in_each(self, work: Callable[[int, Any], Any]) -> list[Any]:
        """An error waits for the other games, so that none is left with a step in flight."""
        results, errors = [], []
        for at, part in enumerate(self._parts):
            try:
                results.append(work(at, part))
            except MuniverseError as error:
                if error.slot is not None:
                    error.slot = error.slot * len(self._parts) + at
                errors.append(error)
        if errors:
            raise errors[0]
        return results

    def _joined(self, values: Sequence[Any]) -> Any:
        """One value for all slots, from one for each game. A game that lacks a key of `info` has None."""
        known = next(value for value in values if value is not None)
        if isinstance(known, dict):
            keys = dict.fromkeys(key for value in values for key in value or {})
            return {key: self._joined([(value or {}).get(key) for value in values]) for key in keys}
        if isinstance(known, tuple):
            return tuple(values[slot % len(values)][slot // len(values)] for slot in range(self.num_envs))
        joined = np.full((self.num_envs, *known.shape[1:]), None if known.dtype == object else 0, known.dtype)
        for at, value in enumerate(values):
            if value is not None:
                joined[at :: len(values)] = value
        return joined
