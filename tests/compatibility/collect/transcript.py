"""Results as lines of text, so that a failure shows the first one that differs."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import muniverse
import numpy as np

Lines = Iterator[str]
Case = Callable[[Path, Path], Lines]
"""Takes a release's games folder, and an empty folder to record in."""


def digest(value: Any) -> str:
    """Of a frame, or of any JSON."""
    is_frame = isinstance(value, np.ndarray)
    data = repr(value.shape).encode() + value.tobytes() if is_frame else json.dumps(value, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:12]


def outcome(reward: float, **endings: Any) -> str:
    return " ".join([repr(float(reward)), *(name for name, is_so in endings.items() if is_so)])


def step_lines(recording: muniverse.Recording) -> list[str]:
    return [
        f"{round(step.seconds * 1e9)}ns [{', '.join(map(str, step.events))}] "
        + outcome(step.reward, done=step.done, truncated=step.truncated)
        for step in recording.steps()
    ]


def recorded_episodes(folder: Path) -> list[tuple[int, list[str]]]:
    """Seeds and steps, by seed. Those with no step are left out, since a vector's slots reset in the background."""
    recordings = map(muniverse.Recording, folder.iterdir())
    return sorted((each.setup["seed"], step_lines(each)) for each in recordings if each.setup and each.num_steps)


def recorded(folder: Path) -> Lines:
    for seed, steps in recorded_episodes(folder):
        yield f"recorded seed {seed}"
        yield from steps
