"""TurtleAvoid's start, score and end."""

import turtle

from rules import Rules


class GameRules(Rules):
    files = tuple(f"packages/freegames/freegames/{name}.py" for name in ("__init__", "utils", "avoid"))
    script = "freegames/avoid.py"
    has_title = False
    prepare = staticmethod(turtle.reset_screen)
    frames = 0

    def update(self) -> None:
        super().update()
        self.frames += 1

    def score(self) -> int:
        return self.frames // 10

    def lives(self) -> int:
        return int(self.app.timer is not None)
