"""Plays one game as a training run does, with whichever μniverse is on PYTHONPATH, and prints its figures as JSON."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import gymnasium

#: A game's scripts take some seconds to be compiled, which a real training run pays only once.
WARM_UP_SECONDS = 3


def own_processes() -> list[tuple[Path, list[str]]]:
    """This process and its descendants, each with the fields of its `stat` that follow the name."""
    stats = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            stats[folder] = (folder / "stat").read_text().rpartition(")")[2].split()
        except OSError:
            continue
    found = [Path(f"/proc/{os.getpid()}")]
    for parent in found:
        found += [folder for folder, fields in stats.items() if fields[1] == parent.name]
    return [(folder, stats[folder]) for folder in found]


def processor_seconds() -> float:
    """With the time of children that have ended."""
    return sum(int(ticks) for _, fields in own_processes() for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")


def megabytes() -> float:
    total = 0
    for folder, _ in own_processes():
        try:
            total += int((folder / "smaps_rollup").read_text().partition("Pss:")[2].split()[0])
        except (OSError, IndexError):
            continue
    return total * 1024 / 1e6


def measure(name: str, slots: int, seconds: float, keywords: dict[str, Any]) -> dict[str, float]:
    envs = gymnasium.make_vec(name, slots, **keywords)
    envs.action_space.seed(0)
    envs.reset(seed=0)

    def play(seconds: float) -> tuple[int, float]:
        steps, started = 0, time.perf_counter()
        while time.perf_counter() - started < seconds:
            envs.step(envs.action_space.sample())
            steps += slots
        return steps, time.perf_counter() - started

    play(WARM_UP_SECONDS)
    used = processor_seconds()
    steps, took = play(seconds)
    figures = {"rate": steps / took, "processor_rate": steps / (processor_seconds() - used), "memory": megabytes()}
    envs.close()
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(*json.loads(sys.argv[1]))))
