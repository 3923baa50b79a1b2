"""PyxelCursedCaverns's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/cursed_caverns.pyxapp",)
    script = "examples/apps/cursed_caverns/main.py"

    def start(self) -> None:
        self.app.change_scene("play")

    def lives(self) -> int:
        return int(self.app.scene_name != "gameover")

    def has_won(self) -> bool:
        return bool(self.app.scene_name == "clear")
