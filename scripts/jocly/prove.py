"""Stores a won episode as the proof of each named Jocly game, or of all. It needs Node, and the Python package."""

import json
import os
import subprocess
import sys
from pathlib import Path

import muniverse
import tomllib

HERE = Path(__file__).parent
GAMES = HERE.parents[1] / "games"
FAMILY = GAMES / "jocly"
SEED = 0


def package_folder() -> Path:
    cache = os.environ.get("MUNIVERSE_CACHE") or Path(
        os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "muniverse"
    )
    return next(Path(cache).glob("npm-jocly-*"))


def find_win(game: str) -> list[str]:
    """Both sides' moves, by name."""
    command = ["node", str(HERE / "find-win.js"), str(package_folder()), game, str(SEED)]
    return list(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def click_through(env: muniverse.Env, win: list[str]) -> None:
    """One click a step, as an agent in Gymnasium would."""
    while not (state := env.state())["result"]:
        history = state["history"]
        if history != win[: len(history)]:
            raise RuntimeError(f"the page played {history}, but the search expected {win}")
        for x, y in next(move for move in state["moves"] if move["name"] == win[len(history)])["clicks"]:
            env.step(1 / 15, f"move {x} {y}", f"+left {x} {y}", f"-left {x} {y}")
    if state["result"] != "win":
        raise RuntimeError(f"it ended in a {state['result']}")


def prove(name: str) -> None:
    spec = muniverse.spec_for_name(name, GAMES)
    if not spec:
        sys.exit(f"{name} is not listed in {FAMILY / 'family.toml'}")
    with muniverse.Env(spec) as env:
        env.reset(seed=SEED)
        win = find_win(json.loads(spec["Options"])["game"])
        click_through(env, win)
        (FAMILY / f"proofs/{name}.snapshot").write_bytes(env.save())
    print(f"{name}: won in {len(win)} moves", flush=True)


def all_names() -> list[str]:
    return [game["name"] for game in tomllib.loads((FAMILY / "family.toml").read_text())["games"]]


if __name__ == "__main__":
    for wanted in sys.argv[1:] or all_names():
        prove(wanted)
