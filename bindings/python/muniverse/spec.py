"""Games' descriptions, as the original's dicts with some more keys."""

import json
from typing import Any, TypeAlias

from . import _native
from .errors import UnknownGameError
from .support.checks import Path, absolute

Spec: TypeAlias = dict[str, Any]


def spec_for_name(name: str, games_dir: Path | None = None) -> Spec | None:
    """A game in `games_dir`, or else a built-in one, or else None."""
    try:
        return find_spec(name, games_dir)
    except UnknownGameError:
        return None


def find_spec(name: str, games_dir: Path | None = None) -> Spec:
    """As `spec_for_name`, but a wrong name raises an error that suggests near ones."""
    return _with_folder(json.loads(_native.spec(name, absolute(games_dir))), games_dir)


def env_specs(games_dir: Path | None = None) -> list[Spec]:
    """Every environment, sorted by name."""
    return [_with_folder(spec, games_dir) for spec in json.loads(_native.specs(absolute(games_dir)))]


def _with_folder(spec: Spec, games_dir: Path | None) -> Spec:
    return spec if games_dir is None else {**spec, "GamesDir": absolute(games_dir)}
