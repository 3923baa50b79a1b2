"""PyxelVortexion's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/vortexion.pyxapp",)
    script = "examples/apps/vortexion/src/main.py"

    def start(self) -> None:
        self.app.game.go_to_new_game()

    def score(self) -> int:
        return int(self.app.game.game_vars.score)

    def lives(self) -> int:
        return int(self.app.game.game_vars.lives)

    def has_won(self) -> bool:
        return type(self.app.game.state).__name__ == "GameStateComplete"
