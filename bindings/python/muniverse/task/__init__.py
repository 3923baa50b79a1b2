"""A game as a learning problem, in no library's terms. The rules are those of the Rust crate's `Task`."""

from .info import info_of
from .player import Player, Saved, as_rgb, draw_seed
from .task import Progress, Task

__all__ = ["Player", "Progress", "Saved", "Task", "as_rgb", "draw_seed", "info_of"]
