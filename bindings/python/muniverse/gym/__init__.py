"""Games in Gymnasium's terms."""

from .env import GymEnv, metadata_of, register_games

__all__ = ["GymEnv", "metadata_of", "register_games"]
