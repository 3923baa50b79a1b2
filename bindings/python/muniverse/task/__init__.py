"""A game as a learning problem, in no library's terms. The rules are those of the Rust crate's `Task`."""

from .player import Player, as_rgb, draw_seed
from .task import Progress, Task

__all__ = ["Player", "Progress", "Task", "as_rgb", "draw_seed"]
