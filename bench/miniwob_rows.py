"""Measures MiniWoB++ tasks beside the `miniwob` package's own Selenium environment, for docs/miniwob.md."""

import argparse
import contextlib
import itertools
import os
import shutil
import statistics
import sys
import time
from collections import defaultdict
from typing import Any, Protocol

import gymnasium
import muniverse
import numpy as np
from figures import Samples, add, print_table, ratio

TASKS = (
    "click-button",
    "click-checkboxes",
    "click-tab-2",
    "choose-date",
    "drag-items",
    "email-inbox",
    "enter-text",
    "login-user",
    "social-media",
    "use-slider",
)
STEP_SECONDS = 1 / 15
EPISODE_STEPS = 20
# On the instruction, where no click ends a task, and far enough apart to make no double click.
POINTS = ((20, 40), (140, 40))
FRAME_SHAPE = (210, 160, 3)


class Player(Protocol):
    """Each call returns a whole observation: the frame, the instruction, its fields and the elements."""

    def reset(self, seed: int) -> Any: ...

    def click(self, x: int, y: int) -> tuple[Any, bool]: ...

    def close(self) -> None: ...


class Ours:
    def __init__(self, task: str) -> None:
        name = f"Miniwob{task.title().replace('-', '')}-v0"
        spec = muniverse.spec_for_name(name)
        if spec is None:
            raise SystemExit(f"{name} is not in this build; run `make bench-miniwob`")
        self._env = muniverse.Env(spec)

    def reset(self, seed: int) -> Any:
        self._env.reset(seed=seed)
        return {"screenshot": self._env.observe(), **self._env.state()}

    def click(self, x: int, y: int) -> tuple[Any, bool]:
        events = (f"{action} {x} {y}" for action in ("move", "+left", "-left"))
        _, done, frame = self._env.step_and_observe(STEP_SECONDS, *events)
        return {"screenshot": frame, **self._env.state()}, done

    def close(self) -> None:
        self._env.close()


class Selenium:
    def __init__(self, task: str) -> None:
        wrapped: Any = gymnasium.make(f"miniwob:miniwob/{task}-v1", disable_env_checker=True)
        self._env = wrapped.unwrapped
        self._clicks = {point: self._env.create_action("CLICK_COORDS", coords=np.array(point)) for point in POINTS}

    def reset(self, seed: int) -> Any:
        return self._env.reset(seed=seed, options={"record_screenshots": True})[0]

    def click(self, x: int, y: int) -> tuple[Any, bool]:
        observation, _, done, _, _ = self._env.step(self._clicks[x, y])
        return observation, done

    def close(self) -> None:
        self._env.close()


def use_installed_chromium() -> None:
    """Otherwise Selenium would download a browser and a driver."""
    for variable, program in (("MINIWOB_CHROME_BINARY", "chromium"), ("MINIWOB_CHROMEDRIVER", "chromedriver")):
        path = os.environ.get(variable) or shutil.which(program)
        if path is None:
            raise SystemExit(f"{program} is not installed; run `scripts/setup.sh chromedriver`, or set {variable}")
        os.environ[variable] = path


def episode_rates(player: Player, seed: int) -> tuple[float, float]:
    """Steps and resets a second. A step that ends the episode has no screenshot in Selenium, and is not counted."""
    started = time.perf_counter()
    observation = player.reset(seed)
    moments = [time.perf_counter()]
    for point in itertools.islice(itertools.cycle(POINTS), EPISODE_STEPS):
        latest, done = player.click(*point)
        if done:
            break
        observation = latest
        moments.append(time.perf_counter())
    frame = observation["screenshot"]
    if len(moments) == 1 or frame.shape != FRAME_SHAPE or not frame.any():
        raise RuntimeError(f"{type(player).__name__} gave no step with a screenshot")
    return (len(moments) - 1) / (moments[-1] - moments[0]), 1 / (moments[0] - started)


def measure(task: str, rounds: int) -> tuple[Samples, Samples]:
    print(f"Measuring {task}", file=sys.stderr)
    steps: Samples = defaultdict(list)
    resets: Samples = defaultdict(list)
    with contextlib.closing(Selenium(task)) as theirs, contextlib.closing(Ours(task)) as ours:
        for warming_up in (theirs, ours):
            episode_rates(warming_up, rounds)
        for seed in range(rounds):
            rates = zip((steps, resets), episode_rates(theirs, seed), episode_rates(ours, seed), strict=True)
            for samples, their_rate, our_rate in rates:
                add(samples, {"selenium": their_rate, "ours": our_rate, "ratio": our_rate / their_rate})
    return steps, resets


def overall(tasks: list[Samples]) -> Samples:
    """Each round's geometric mean over the tasks."""
    rounds = {name: zip(*(task[name] for task in tasks), strict=True) for name in tasks[0]}
    return {name: [statistics.geometric_mean(figures) for figures in each] for name, each in rounds.items()}


def cells(samples: Samples) -> list[str]:
    return [*(f"{statistics.median(samples[name]):.1f}" for name in ("selenium", "ours")), ratio(samples)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many episodes")
    parser.add_argument("--tasks", nargs="+", default=TASKS, help="as the package names them")
    args = parser.parse_args()

    use_installed_chromium()
    rows = {f"`{task}`": measure(task, args.rounds) for task in args.tasks}
    all_steps, all_resets = zip(*rows.values(), strict=True)
    rows["Geometric mean"] = overall(list(all_steps)), overall(list(all_resets))
    print_table(
        ["Task", "Selenium, steps a second", "Ours", "Ratio", "Selenium, resets a second", "Ours", "Ratio"],
        [[title, *cells(steps), *cells(resets)] for title, (steps, resets) in rows.items()],
    )


if __name__ == "__main__":
    main()
