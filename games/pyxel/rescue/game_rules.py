"""PyxelSpaceRescue's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/space_rescue.pyxapp",)
    script = "examples/apps/space_rescue/space_rescue.py"

    def start(self) -> None:
        self.app.is_title = False

    def lives(self) -> int:
        return int(not self.app.is_title)
