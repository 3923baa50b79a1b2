"""Our `pyxel` module draws what the real package does."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import muniverse
import numpy as np
import pytest

FAMILY = Path(__file__).parents[3] / "games/pyxel"
GAMES = {
    manifest.parent.name: name[1]
    for manifest in sorted(FAMILY.glob("*/game.toml"))
    if (name := re.search(r'name = "(Pyxel.*)"', manifest.read_text()))
}
STEPS = int(os.environ.get("MUNIVERSE_PYXEL_STEPS", 120))


@pytest.fixture(scope="module")
def games_dir(tmp_path_factory):
    """The family, with a seed for Python that the real package can be given too."""
    folder = tmp_path_factory.mktemp("games")
    main = shutil.copytree(FAMILY, folder / "pyxel") / "shared/main.js"
    main.write_text(re.sub(r"game\.start\(.*\);", 'game.start("known");', main.read_text()))
    return folder


def play(env, spec):
    """The frames of random play, and its input as `real_pyxel.py` takes it."""
    env.reset(0)
    frames, steps, held, chance = [env.observe()], [], set(), random.Random(1)
    for _ in range(STEPS):
        wanted = set(chance.choice(spec["Actions"])) if chance.random() < 0.3 else held
        keys = [(key, key in wanted) for key in sorted(held ^ wanted)]
        events = [f"{'+' if is_down else '-'}{key}" for key, is_down in keys]
        changes = [(f"KEY_{re.sub('^(Arrow|Key)', '', key).upper()}", is_down) for key, is_down in keys]
        x, y = chance.randrange(spec["Width"]), chance.randrange(spec["Height"])
        if spec["MouseRequired"]:
            events += [f"+left {x} {y}", f"-left {x} {y}"]
            changes += [("MOUSE_BUTTON_LEFT", True), ("MOUSE_BUTTON_LEFT", False)]
        _, done, frame = env.step_and_observe(1 / spec["StepRate"], *events)
        frames.append(frame)
        steps.append(((x, y), changes))
        held = wanted
        if done:
            break
    return np.array(frames), steps


@pytest.mark.parametrize("folder", GAMES)
def test_every_frame_equals_the_real_package_s(folder, games_dir, tmp_path):
    spec = muniverse.spec_for_name(GAMES[folder], games_dir=games_dir)
    with muniverse.Env(spec) as env:
        ours, steps = play(env, spec)
    cache = Path(os.environ.get("MUNIVERSE_CACHE") or Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "muniverse"))
    [package] = cache.expanduser().glob("pypi-pyxel-2.9.9-*")
    script = Path(__file__).with_name("real_pyxel.py")
    done = subprocess.run(
        [sys.executable, "-B", script, package, FAMILY, folder, "known"],
        input=json.dumps([spec["FrameRate"] // spec["StepRate"], steps]).encode(),
        capture_output=True,
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stderr.decode()
    theirs = np.frombuffer(done.stdout, np.uint8).reshape(ours.shape)
    differences = (ours != theirs).any(axis=3).sum(axis=(1, 2))
    assert len(steps) > 10 and {step: int(count) for step, count in enumerate(differences) if count} == {}
