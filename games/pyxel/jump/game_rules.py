"""PyxelJump's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/02_jump_game.py", "pyxel/examples/assets/jump_game.pyxres")
    script = "examples/02_jump_game.py"
    has_title = False

    def lives(self) -> int:
        return int(self.app.is_alive)
