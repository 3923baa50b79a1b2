"""PyxelMegaWing's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/mega_wing.pyxapp",)
    script = "examples/apps/mega_wing/mega_wing.py"

    def start(self) -> None:
        self.app.change_scene(self.app.SCENE_PLAY)

    def lives(self) -> int:
        return int(self.app.scene == self.app.SCENE_PLAY)
