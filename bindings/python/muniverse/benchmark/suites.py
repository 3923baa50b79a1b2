"""A suite's games and protocol."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .. import _native
from ..errors import InvalidError
from ..spec import find_spec
from ..support.checks import Path, whole


@dataclass(frozen=True)
class Suite:
    """The games of a benchmark, and how they are played."""

    name: str
    description: str
    games: list[str]
    train_games: list[str]
    """For a test of transfer: train on these, and evaluate on `test_games`."""
    test_games: list[str]
    train_seeds: range
    test_seeds: range
    max_steps: int
    settings: dict[str, Any]
    """What a policy sees and how it acts, as Gymnasium keywords."""
    references: dict[str, dict[str, Any]] = field(repr=False)
    """For each game: its `goal`, and the `mean` and `deviation` of `random` and of `constant`."""
    json: str = field(repr=False)

    def keywords(self, game: str, games_dir: Path | None = None) -> dict[str, Any]:
        """For `gymnasium.make` or `make_vec`: the settings, with this game's step limit."""
        if game not in self.games:
            raise InvalidError(f"{game} is not in {self.name}, which has {', '.join(self.games)}")
        limit = min(self.max_steps, find_spec(game, games_dir)["MaxSteps"] or self.max_steps)
        return {**self.settings, "max_steps": limit}


def suite(
    name: Path,
    *,
    games: Sequence[str] = (),
    split: Literal["train", "test"] | None = None,
    episodes: int | None = None,
) -> Suite:
    """The suite "arcade", "puzzles", "boards" or "web", or one in a `.toml` file. The keywords choose a part of it.

    arcade = muniverse.suite("arcade")
    game = arcade.games[0]
    envs = gymnasium.make_vec(f"muniverse/{game}", num_envs=8, **arcade.keywords(game))
    """
    count = None if episodes is None else whole("`episodes`", episodes, 1, 2**32)
    text = _native.suite(os.fspath(name), [games] if isinstance(games, str) else list(games), split, count)
    data = json.loads(text)
    settings = {key: tuple(value) if key == "size" else value for key, value in data["settings"].items() if value}
    first = data["first_test_seed"]
    return Suite(
        name=data["name"],
        description=data["description"],
        games=[game["name"] for game in data["games"]],
        train_games=[game["name"] for game in data["games"] if game["split"] == "train"],
        test_games=[game["name"] for game in data["games"] if game["split"] == "test"],
        train_seeds=range(first),
        test_seeds=range(first, first + data["episodes"]),
        max_steps=data["max_steps"],
        settings=settings,
        references={game["name"]: {key: game[key] for key in ("goal", "random", "constant")} for game in data["games"]},
        json=text,
    )
