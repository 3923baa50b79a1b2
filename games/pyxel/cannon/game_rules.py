"""TurtleCannon's start, score and end."""

import turtle

from rules import Rules


class GameRules(Rules):
    files = tuple(f"packages/freegames/freegames/{name}.py" for name in ("__init__", "utils", "cannon"))
    script = "freegames/cannon.py"
    has_title = False
    prepare = staticmethod(turtle.reset_screen)
    hits = 0

    def start(self) -> None:
        while not self.variables["targets"]:
            self.update()

    def update(self) -> None:
        before = list(self.variables["targets"])
        super().update()
        left = {id(target) for target in self.variables["targets"]}
        self.hits += sum(id(target) not in left for target in before)

    def score(self) -> int:
        return self.hits

    def lives(self) -> int:
        return int(self.app.timer is not None)
