"""PyxelBubbles's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/06_click_game.py",)
    script = "examples/06_click_game.py"
    has_title = False
    bursts = 0

    def update(self) -> None:
        self.app.is_exploded = False
        super().update()
        self.bursts += self.app.is_exploded
        # Until it is set, the game shows a prompt.
        self.app.is_exploded = True

    def score(self) -> int:
        return self.bursts

    def lives(self) -> int:
        return 1
