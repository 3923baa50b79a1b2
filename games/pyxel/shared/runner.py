"""Runs one game a frame at a time, for `main.js`."""

import importlib
import json
import os
import random
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

import pyxel
from game_rules import GameRules  # type: ignore[import-not-found]
from images import queue
from rules import Rules

rules: Rules
code: CodeType
# The points that came with a death.
unpaid = 0


def wanted_files() -> str:
    return json.dumps(GameRules.files)


def load(rasterize: Callable[[int, int], None]) -> None:
    global code
    queue.rasterize = rasterize
    for archive in Path().glob("examples/apps/*.pyxapp"):
        zipfile.ZipFile(archive).extractall(archive.parent)
    script = Path(GameRules.script).resolve()
    sys.path[:0] = [str(script.parent), os.getcwd()]
    importlib.invalidate_caches()
    os.chdir(script.parent)
    code = compile(script.read_text(), script.name, "exec")
    random.seed(0)
    # Even for a game that is started anew, this loads its modules and files once and for all.
    run_script()


def run_script() -> None:
    global rules
    variables: dict[str, Any] = {"__name__": "__main__"}
    GameRules.prepare()
    exec(code, variables)
    rules = GameRules(variables, pyxel.callbacks[0])
    queue.flush()


def start(seed: str) -> None:
    random.seed(seed)
    if not rules.has_title:
        run_script()
    rules.start()


def key(name: str, is_down: bool) -> None:
    if is_down != (name in pyxel.held):
        pyxel.held ^= {name}
        (pyxel.pressed if is_down else pyxel.released).add(name)


def point(x: float, y: float) -> None:
    pyxel.mouse_x, pyxel.mouse_y = int(x), int(y)


def frame() -> bool:
    """Whether the game goes on."""
    global unpaid
    lives_before, score_before = rules.lives(), rules.score()
    rules.update()
    pyxel.callbacks[1]()
    pyxel.frame_count += 1
    pyxel.pressed.clear()
    pyxel.released.clear()
    if rules.lives() < lives_before:
        unpaid += rules.score() - score_before
    return not is_over()


def show() -> int:
    """Paints the latest frame, and returns the score."""
    pyxel.screen.show()
    return rules.score() - unpaid


def lives() -> int:
    return rules.lives()


def is_over() -> bool:
    return rules.lives() == 0 or rules.has_won()
