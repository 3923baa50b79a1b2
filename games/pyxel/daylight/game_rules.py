"""PyxelDaylight's start, score and end."""

from rules import Rules


class GameRules(Rules):
    files = ("pyxel/examples/apps/30sec_of_daylight.pyxapp",)
    script = "examples/apps/30SecondsOfDaylight/src/main.py"

    KEY_POINTS, DOOR_POINTS = 50, 100

    def start(self) -> None:
        self.app.game.new_game()
        self.world = self.app.game.world
        self.experience = 0
        add_experience = self.world.player.add_xp

        # The game's own count starts again at each level.
        def count(world: object, points: int) -> None:
            self.experience += points
            add_experience(world, points)

        self.world.player.add_xp = count

    def score(self) -> int:
        has_key = bool(self.world.player.has_castle_key)
        return self.experience + self.KEY_POINTS * has_key + self.DOOR_POINTS * self.has_won()

    def lives(self) -> int:
        return int(self.world.player.hp > 0)

    def has_won(self) -> bool:
        return bool(self.world.game_over and self.lives())
