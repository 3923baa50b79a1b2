"""PyxelPlatformer's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/10_platformer.py", "pyxel/examples/assets/platformer.pyxres")
    script = "examples/10_platformer.py"
    LAST_TILE = 254

    def start(self) -> None:
        self.furthest, self.is_alive = 0, True
        # The game's own would start again at once.
        self.variables["game_over"] = lambda: setattr(self, "is_alive", False)

    def update(self) -> None:
        super().update()
        self.furthest = max(self.furthest, int(self.variables["player"].x) // 8)

    def score(self) -> int:
        return self.furthest

    def lives(self) -> int:
        return int(self.is_alive)

    def has_won(self) -> bool:
        return self.furthest >= self.LAST_TILE
