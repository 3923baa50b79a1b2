"""What each game's `game_rules.py` says of it."""

from collections.abc import Callable
from typing import Any


class Rules:
    # The paths of what it needs in its package. A `.pyxapp` is unpacked beside itself.
    files: tuple[str, ...]
    # The script that starts it, without the first folder `pyxel` or `packages/NAME`.
    script: str
    # A game with a title screen waits there for each episode. Any other is started anew.
    has_title = True

    def __init__(self, variables: dict[str, Any], update: Callable[[], None]) -> None:
        self.variables = variables
        self.update_game = update
        self.app: Any = getattr(update, "__self__", None)

    @staticmethod
    def prepare() -> None:
        """Comes before each run of the script."""

    def start(self) -> None:
        """Leaves the title screen."""

    def update(self) -> None:
        self.update_game()

    def score(self) -> int:
        return int(self.app.score)

    def lives(self) -> int:
        """Counts the life in play."""
        raise NotImplementedError

    def has_won(self) -> bool:
        return False
