"""PyxelLaserJetman's start, score and end."""

import sys

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/laser-jetman.pyxapp",)
    script = "examples/apps/laser-jetman/src/main.py"

    def start(self) -> None:
        self.app._new_stage(0)
        self.app.gameplay._switch_state("PLAY")

    def score(self) -> int:
        return int(self.app.gameplay.score)

    def lives(self) -> int:
        play = self.app.gameplay
        return 0 if play.state == "GAME_OVER" else int(play.lives) + (play.state != "PLAYER_EXPLODE")

    def has_won(self) -> bool:
        return bool(self.app.state == sys.modules["constants"].STATE_GAME_COMPLETE)
