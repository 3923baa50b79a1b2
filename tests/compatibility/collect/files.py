"""Writing recordings, a snapshot and pickles, and reading all that they hold."""

import json
import pickle
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import muniverse
from muniverse.dm import DmEnv
from muniverse.gym import GymEnv
from muniverse.gym_vector import GymVectorEnv

from .command import command
from .transcript import digest, step_lines

SEED = 2**64 - 7
# Every form of the notation, in steps of several lengths.
STEPS: list[tuple[float, list[str]]] = [
    (1 / 15, ["+ArrowLeft", "+Space shift", "move 10 12.5"]),
    (0.1, ["-Space", "+left 20 8", "-left 20 8", "+left 20 8 x2", "-left 20 8 x2", "+right 30 20 alt control meta"]),
    (0, []),
    (1 / 15, ["-right 30 20", "+middle 3 4", "-middle 3 4", "wheel 6 7 -10 50", "+Space =é"]),
    (0.5, ["-ArrowLeft"]),
]
SAVED_STEPS = 2
RECORDINGS: dict[str, dict[str, Any]] = {
    "frames": {},
    "inputs-only": {"inputs_only": True},
    "truncated": {"options": {"ticks": 6, "is_limit": True}},
    "cursor": {"cursor": (5, 6)},
    "scaled-gray": {"size": (20, 14), "grayscale": True},
}
RUNS = {"new": "Plain-v0", "original": "Original-v0", "browser-input": "SquaresTyping-v0"}


def open_squares(release: Path, **keywords: Any) -> muniverse.Env:
    spec = muniverse.spec_for_name("SquaresPoint-v0", release / "games")
    return muniverse.Env(spec, **{"options": {"ticks": 6}, **keywords})


def play(env: muniverse.Env, steps: list[tuple[float, list[str]]]) -> None:
    env.observe()
    for seconds, events in steps:
        env.step_and_observe(seconds, *events)


def write_files(release: Path) -> None:
    with open_squares(release) as env:
        env.reset(SEED)
        play(env, STEPS[:SAVED_STEPS])
        (release / "snapshot.json").write_bytes(snapshot := env.save())
    with tempfile.TemporaryDirectory() as scratch:

        def keep(name: str) -> None:
            (recording,) = (Path(scratch) / name).iterdir()
            shutil.copytree(recording, release / "recordings" / name)

        for name, keywords in RECORDINGS.items():
            with open_squares(release, record=Path(scratch) / name, **keywords) as env:
                env.reset(SEED)
                play(env, STEPS)
            keep(name)
        with open_squares(release, record=Path(scratch) / "restored") as env:
            env.restore(snapshot)
            play(env, STEPS[SAVED_STEPS:])
        keep("restored")
        for name, inputs_only in (("unfinished", False), ("unfinished-inputs-only", True)):
            with open_squares(release, record=Path(scratch) / name, inputs_only=inputs_only) as env:
                env.reset(SEED)
                play(env, STEPS[:SAVED_STEPS])
                _wait_for_frames(Path(scratch) / name, 0 if inputs_only else SAVED_STEPS + 1)
                keep(name)
        for name, game in RUNS.items():
            command(
                "run", game, "--seed=3", "--steps=4", "--games-dir", release / "games", "--record", Path(scratch) / name
            )
            keep(name)


def _wait_for_frames(folder: Path, count: int) -> None:
    """They are encoded in the background."""
    deadline = time.monotonic() + 30
    while next(folder.glob("*/journal.jsonl")).read_text().count('{"frame":') < count:
        assert time.monotonic() < deadline, "the frames were not written"
        time.sleep(0.05)


def contents_of(folder: Path) -> dict[str, Any]:
    recording, info = muniverse.Recording(folder), json.loads(command("info", folder, "--json"))
    del info["path"]
    frames = [[recording.steps_before_obs(at), digest(recording.read_obs(at))] for at in range(recording.num_obs)]
    return {"info": info, "steps": step_lines(recording), "frames": frames}


def write_pickles(release: Path) -> None:
    """Of a built-in game, since a games folder would be kept as an absolute path."""
    (release / "pickles").mkdir()
    name = "ProbeCanvas-v0"
    keywords: dict[str, Any] = {"size": (20, 14), "grayscale": True}
    for env in (
        muniverse.Env(muniverse.spec_for_name(name), **keywords),
        GymEnv(name, **keywords),
        GymVectorEnv(name, 2, **keywords),
        DmEnv(name, 7, **keywords),
    ):
        (release / "pickles" / f"{type(env).__name__}.pickle").write_bytes(pickle.dumps(env))
        env.close()


def folder_hashes(release: Path) -> dict[str, str]:
    hashes = {}
    for spec in muniverse.env_specs(release / "games"):
        if not muniverse.spec_for_name(spec["Name"]):
            with muniverse.Env(spec) as env:
                env.reset(0)
                hashes[spec["Name"]] = json.loads(env.save())["game"]["content"]
    return hashes
