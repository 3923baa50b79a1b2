"""Measures training, resets included, beside an earlier release and Atari, for docs/performance.md."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import muniverse
from figures import Samples, add, medians, print_table

OURS = Path(__file__).resolve().parents[1]
SLOTS = 8
MANY_SLOTS = 32
SIZE: dict[str, Any] = {"size": [84, 84]}
#: Every game in the earlier release that is read from its canvas and played against the clock, without variants.
ACTION_GAMES = """BasicBreakout BasicMissiles BasicPong BasicSnake BasicTetris LeftRightSpace LittleArcade
LittleBreakout LittleFlappy LittleGlide LittleLander LittlePaddle LittlePlatformer NesBlocks NewbieCoins
OfflinexAsteroids OfflinexPong OfflinexSnake Paperoids PhaserStars PlanckAsteroids PlanckBreakout Pysteroids TRexRunner
TerminalAsteroids TerminalBreakout TerminalChopper TerminalFighter TerminalFrogger TerminalInvaders TerminalPong
TerminalRunner TerminalSnake TerminalTetris TerminalTower TerminalTron TrainInvaders TranscryptPong"""
SCREENSHOT_GAMES = "Game2048 ReactSnake Web2048 WebMinesweeper OcamlMinesweeper"
MINIWOB_TASKS = "MiniwobClickButton MiniwobClickCheckboxes MiniwobClickLink"
MEMORY_GAMES = "OfflinexPong TerminalSnake PhaserStars"
THREE_CLICKS = {"actions": "discrete", "max_episode_steps": 3}


def train(checkout: Path, name: str, seconds: float, slots: int = SLOTS, **keywords: Any) -> dict[str, float]:
    full_name = name if "/" in name else f"muniverse:muniverse/{name}-v0"
    command = [sys.executable, str(OURS / "bench/train_once.py"), json.dumps([full_name, slots, seconds, keywords])]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout / "bindings/python")})
    return dict(json.loads(printed))


def compare(release: Path, names: list[str], args: argparse.Namespace, **keywords: Any) -> None:
    """Prints a table. Each game's sides run back to back, so that a busy machine slows them all."""
    results: dict[str, Samples] = {name: defaultdict(list) for name in names}
    for _ in range(args.rounds):
        for name, samples in results.items():
            sides = {"old": train(release, name, args.seconds, **SIZE, **keywords)}
            sides["new"] = train(OURS, name, args.seconds, **SIZE, **keywords)
            if (muniverse.spec_for_name(f"{name}-v0") or {})["AllCanvas"]:
                sides["small"] = train(OURS, name, args.seconds, **SIZE, **keywords, draw_at_size=True)
            for side, figures in sides.items():
                add(samples, {f"{side} {figure}": value for figure, value in figures.items()})
                add(samples, {f"{side} gain": figures["rate"] / sides["old"]["rate"]})
    results["Geometric mean"] = defaultdict(list)
    for figure in results[names[0]]:
        each = [statistics.median(results[name][figure]) for name in names]
        add(results["Geometric mean"], {figure: statistics.geometric_mean(each)})

    def cells(samples: Samples, side: str) -> list[str]:
        gain = f"**{statistics.median(samples[f'{side} gain']):.1f}×**" if samples[f"{side} gain"] else "–"
        return [" / ".join(medians(samples, f"{side} rate", f"{side} processor_rate")).replace("– / ", ""), gain]

    print_table(
        ["Game", "Earlier release", "Now", "Gain", "With `draw_at_size`", "Gain"],
        [[name, cells(each, "old")[0], *cells(each, "new"), *cells(each, "small")] for name, each in results.items()],
    )


def print_atari(args: argparse.Namespace) -> None:
    samples: Samples = defaultdict(list)
    for _ in range(args.rounds):
        add(samples, train(OURS, "ale_py:ALE/Breakout-v5", args.seconds))
    print_table(["Atari", "Now"], [["`ale-py`'s Breakout", " / ".join(medians(samples, "rate", "processor_rate"))]])


def print_memory(release: Path, seconds: float) -> None:
    def added(checkout: Path, name: str) -> float:
        few, many = (train(checkout, name, seconds, slots, **SIZE)["memory"] for slots in (SLOTS, MANY_SLOTS))
        return (many - few) / (MANY_SLOTS - SLOTS)

    rows = [(name, added(release, name), added(OURS, name)) for name in MEMORY_GAMES.split()]
    print_table(
        ["MB for each added slot", "Earlier release", "Now", "Share"],
        [[name, f"{old:.0f}", f"{new:.0f}", f"**{new / old:.0%}**"] for name, old, new in rows],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a checkout of the earlier release, with its Python module built")
    parser.add_argument("games", nargs="*", help="compare only these, named without -v0")
    parser.add_argument("--rounds", type=int, default=1, help="each figure is the median of this many")
    parser.add_argument("--seconds", type=float, default=4, help="the length of one measurement")
    args = parser.parse_args()
    print("Steps a second / steps for each second of processor time\n")
    print_atari(args)
    compare(args.release, args.games or ACTION_GAMES.split(), args)
    print_atari(args)
    if not args.games:
        compare(args.release, SCREENSHOT_GAMES.split(), args)
        compare(args.release, MINIWOB_TASKS.split(), args, **THREE_CLICKS)
        print_memory(args.release, args.seconds)


if __name__ == "__main__":
    main()
