"""Capture the Flag's `roomba` policy: as the baseline, in `ctf-eval`, and as the page's opponent."""

import json
import random
from functools import partial
from pathlib import Path
from typing import Any

import muniverse

from .command import command
from .transcript import Case, Lines, digest, recorded_episodes

KEYS = ("Space", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp")
TALLY = ("episodes", "seed", "overall", "by_flag", "by_elimination", "mean_steps")


def play_baseline(games: Path, record: Path, flags: str) -> Lines:
    """The frames have text, so the digest is of the steps."""
    printed = command("run", *flags.split(), "--agent", "baseline", "--json", "--record", record, "--inputs-only")
    for episode, (_, steps) in zip(map(json.loads, printed.splitlines()), recorded_episodes(record), strict=True):
        facts = (f"{key}={episode[key]}" for key in ("seed", "steps", "reward", "done", "truncated"))
        yield f"{' '.join(facts)} {digest(steps)}"


def evaluate(games: Path, record: Path, flags: str) -> Lines:
    tally = json.loads(command("ctf-eval", *flags.split(), "--json"))
    yield from (f"{key}={json.dumps(tally[key], sort_keys=True)}" for key in TALLY)


def face_opponent(games: Path, record: Path, options: dict[str, Any]) -> Lines:
    """Blue moves at random. The digest is of every unit's place in every turn."""
    with muniverse.Env(muniverse.spec_for_name("CaptureTheFlagRoomba-v0"), options=options) as env:
        for seed in range(3):
            env.reset(seed)
            draw, states, total, done = random.Random(seed).random, [env.state()], 0.0, False
            while not done:
                keys = [KEYS[int(draw() * 5)] for unit in states[-1]["units"]["blue"] if unit["alive"]]
                reward, done = env.step(1 / 15, *(sign + key for key in keys for sign in "+-"))
                states.append(env.state())
                total += reward
            places = digest([state["units"] for state in states])
            yield f"seed={seed} turns={states[-1]['step']} reward={total} winner={states[-1]['winner']} {places}"


BOTH_TEAMS = '{"map_size":10,"config":{"control":{"CONTROL_ALL":true}}}'
BASELINE = {
    "against random": "CaptureTheFlag-v0 --seed 0 --episodes 3",
    "against the page's": 'CaptureTheFlagRoomba-v0 --seed 3 --episodes 3 --options {"map_size":12}',
    "for both teams": f"CaptureTheFlag-v0 --seed 6 --episodes 2 --options {BOTH_TEAMS}",
    "duel": "CaptureTheFlagDuel-v0 --seed 8 --episodes 2 --policy roomba",
}
EVALUATIONS = {
    "blue": "--blue_policy roomba --seed 0 --episode 5",
    "red": "--red_policy roomba --seed 10 --episode 5 --map_size 10 --num_uav 1",
    "both": "--blue_policy roomba --red_policy roomba --seed 20 --episode 5 --map_size 12",
}
OPPONENT: dict[str, dict[str, Any]] = {
    "default": {},
    "crowded": {"map_size": 10, "config": {"settings": {"STOCH_ZONES": True, "RED_PARTIAL": False}}},
}

CASES: dict[str, Case] = {
    **{f"roomba baseline: {title}": partial(play_baseline, flags=flags) for title, flags in BASELINE.items()},
    **{f"roomba ctf-eval: {title}": partial(evaluate, flags=flags) for title, flags in EVALUATIONS.items()},
    **{f"roomba opponent: {title}": partial(face_opponent, options=options) for title, options in OPPONENT.items()},
}
