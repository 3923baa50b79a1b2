"""PyxelShooter's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/09_shooter.py",)
    script = "examples/09_shooter.py"

    def start(self) -> None:
        self.app.scene = self.variables["SCENE_PLAY"]

    def lives(self) -> int:
        return int(self.app.scene == self.variables["SCENE_PLAY"])
