"""TurtleMaze's start, score and end."""

import turtle

from rules import Rules


class GameRules(Rules):
    files = tuple(f"packages/freegames/freegames/{name}.py" for name in ("__init__", "utils", "pacman"))
    script = "freegames/pacman.py"
    has_title = False
    prepare = staticmethod(turtle.reset_screen)

    def score(self) -> int:
        return int(self.variables["state"]["score"])

    def has_won(self) -> bool:
        return 1 not in self.variables["tiles"]

    def lives(self) -> int:
        return int(self.app.timer is not None)
