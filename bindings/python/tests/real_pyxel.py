"""Plays a Pyxel game with the real package's drawing, files and arithmetic, and writes its frames to standard output.

Keys, chance and silence stay ours, so that the episode is the one that the browser plays.
"""

import importlib
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np

package, family, game, seed = sys.argv[1:]
frames_a_step, steps = json.load(sys.stdin)
output = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)

sys.path.insert(0, package)
real = importlib.import_module("pyxel")
del sys.modules["pyxel"]
sys.path[:1] = [f"{family}/{game}", f"{family}/shared"]
ours, runner = importlib.import_module("pyxel"), importlib.import_module("runner")


def init(width, height, **_):
    if not ours.width:
        folder = os.getcwd()
        real.init(width, height, headless=True)
        # It has moved to its caller's folder.
        os.chdir(folder)
    shared = "width height screen load Image Tilemap images tilemaps colors sin cos atan2 sqrt floor ceil clamp"
    vars(ours).update({name: getattr(real, name) for name in f"{shared} {ours.DRAWING}".split()})


def write_frame():
    colors = np.array([list(color.to_bytes(3, "big")) for color in real.colors], np.uint8)
    output.write(colors[np.frombuffer(real.screen.data_ptr(), np.uint8)].tobytes())


ours.init = init
for path in json.loads(runner.wanted_files()):
    copy = Path(path).relative_to("pyxel")
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(package, path), copy)
runner.load(None)
runner.start(seed)
goes_on = runner.frame()
write_frame()
for point, changes in steps:
    runner.point(*point)
    for name, is_down in changes:
        runner.key(name, is_down)
    for _ in range(frames_a_step):
        goes_on = goes_on and runner.frame()
    write_frame()
output.flush()
