"""PyxelMegaball's start, score and end."""

import sys

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/megaball.pyxapp",)
    script = "examples/apps/megaball/megaball/main.py"

    DIED, GAME_OVER, GAME_COMPLETE = 2, 4, 6

    def start(self) -> None:
        self.counts = sys.modules["globals"]
        self.app.game.start_game()
        # The ball takes a while to appear.
        while self.app.game.stage.state == 0:
            self.update()

    def score(self) -> int:
        return int(self.counts.g_score)

    def lives(self) -> int:
        return int(self.counts.g_lives) + (self.app.game.stage.state not in (self.DIED, self.GAME_OVER))

    def has_won(self) -> bool:
        return bool(self.app.game.stage.state == self.GAME_COMPLETE)
