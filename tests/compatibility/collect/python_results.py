"""The events, rewards, endings and seeds of the Python interfaces."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from muniverse.dm import DmEnv
from muniverse.errors import InvalidError
from muniverse.gym import GymEnv
from muniverse.hand import intent_after
from muniverse.task import Progress, Task

from .transcript import Case, Lines, digest, outcome, recorded

LAST_SEED = 2**64 - 1
LONG = {"ticks": 99}


def actions_in(space: Any) -> Iterator[Any]:
    """Unlike `space.sample`, these are the same in every version of Gymnasium and NumPy."""
    draw = random.Random(1).random
    while True:
        if isinstance(space, gymnasium.spaces.Discrete):
            yield int(draw() * space.n)
        elif isinstance(space, gymnasium.spaces.MultiDiscrete):
            yield np.array([int(draw() * size) for size in space.nvec])
        else:
            yield np.array([draw() * 2.4 - 1.2 for _ in range(space.shape[0])], np.float32)


def shape_of(space: Any) -> str:
    sizes = getattr(space, "n", getattr(space, "nvec", space.shape))
    return f"{type(space).__name__} {np.asarray(sizes).tolist()} {space.dtype}"


def play_gym(games: Path, record: Path, name: str, seeds: Any = (7,), steps: int = 12, **keywords: Any) -> Lines:
    """An episode for each of `seeds`, in which None asks for the next of the chain."""
    env = gymnasium.make("muniverse/Game", name=name, games_dir=games, record=record, inputs_only=True, **keywords)
    with env:
        actions = actions_in(env.action_space)
        yield shape_of(env.action_space)
        for seed in seeds:
            observation, info = env.reset(seed=seed)
            yield f"reset {info['episode_seed']} {digest(observation)}"
            for _ in range(steps):
                observation, reward, terminated, truncated, _ = env.step(next(actions))
                yield f"{outcome(float(reward), terminated=terminated, truncated=truncated)} {digest(observation)}"
                if terminated or truncated:
                    break
    yield from recorded(record)


def play_registered(games: Path, record: Path, name: str, **keywords: Any) -> Lines:
    """A built-in game by its own id. Its frames have text, so they are left out."""
    with gymnasium.make(f"muniverse/{name}", record=record, inputs_only=True, **keywords) as env:
        actions = actions_in(env.action_space)
        for seed in (7, None):
            yield f"reset {env.reset(seed=seed)[1]['episode_seed']}"
            terminated = truncated = False
            while not (terminated or truncated):
                _, reward, terminated, truncated, _ = env.step(next(actions))
                yield outcome(float(reward), terminated=terminated, truncated=truncated)
    yield from recorded(record)


def play_vector(games: Path, record: Path, name: str, seed: Any = 7, sends: bool = False, **keywords: Any) -> Lines:
    """Two slots, through several episodes and then a reset with no seed."""
    envs: Any = gymnasium.make_vec(
        "muniverse/Game", 2, name=name, games_dir=games, record=record, inputs_only=True, browsers=1, **keywords
    )
    actions = actions_in(envs.single_action_space)

    def reset(**how: Any) -> str:
        observations, info = envs.reset(**how)
        return f"reset {info['episode_seed'].tolist()} {digest(observations)}"

    def step() -> Any:
        if not sends:
            return envs.step([next(actions), next(actions)])
        for slot in (1, 0):
            envs.send([next(actions)], [slot])
        return envs.recv()

    try:
        for first_seed, steps in ((seed, 9), (None, 2)):
            yield reset(seed=first_seed)
            for _ in range(steps):
                observations, rewards, terminated, truncated, info = step()
                for slot in range(2):
                    ending = outcome(rewards[slot], terminated=terminated[slot], truncated=truncated[slot])
                    yield f"slot {slot} seed {info['episode_seed'][slot]} {ending} {digest(observations[slot])}"
                    if "final_obs" in info and info["_final_obs"][slot]:
                        yield f"final {info['final_info']['episode_seed'][slot]} {digest(info['final_obs'][slot])}"
                if keywords.get("autoreset_mode") == "Disabled" and any(ended := terminated | truncated):
                    yield reset(options={"reset_mask": ended})
    finally:
        envs.close()
    yield from recorded(record)


def play_dm(games: Path, record: Path, name: str, **keywords: Any) -> Lines:
    """Steps on past each end, which resets."""
    actions = actions_in(GymEnv(name, games_dir=games, **keywords).action_space)
    with DmEnv(name, seed=7, games_dir=games, record=record, inputs_only=True, **keywords) as env:
        spec = env.action_spec()
        yield f"{spec.shape} {spec.dtype} {spec.minimum.tolist()} {spec.maximum.tolist()}"
        for _ in range(12):
            step = env.step(next(actions))
            yield f"{step.step_type.name} {step.reward} {step.discount} {digest(step.observation)}"
    yield from recorded(record)


def act_alone(games: Path, record: Path, name: str) -> Lines:
    """With no browser, many more actions of each scheme can be tried. A line covers 200 of them."""
    for scheme in (None, "discrete", "keys", "pointer", "wheel", "box"):
        for grid in (None, (5, 3)):
            keywords: dict[str, Any] = {"games_dir": games, "actions": scheme, "grid": grid}
            try:
                task, space = Task(name, **keywords), GymEnv(name, **keywords).action_space
            except InvalidError:
                yield f"{scheme} {grid}: refused"
                continue
            progress, actions, sent = Progress(), actions_in(space), []
            for _ in range(200):
                before = progress.intent
                events, progress = task.act(progress, next(actions))
                intents = [
                    [each.keys, each.point, each.button] for each in (progress.intent, intent_after(before, events))
                ]
                sent.append([events, intents])
            yield f"{scheme} {grid}: {shape_of(space)} {digest(sent)}"


def stick_alone(games: Path, record: Path) -> Lines:
    """Which steps repeat the last action. The seeds have one, two and no 32-bit words."""
    for chance in (0.25, 0.9, 1):
        task = Task("Squares-v0", games_dir=games, sticky_actions=chance)
        for seed in (0, 1, 2**32 - 1, 2**32, 2**63 + 5, LAST_SEED):
            steps = [*range(60), 2**32 - 1, 2**32]
            sticks = ("." if task.act(Progress(seed, number), 1)[0] else "S" for number in steps)
            yield f"{chance} {seed} {''.join(sticks)}"


def judge_actions(games: Path, record: Path) -> Lines:
    """Which unusual actions are taken, and as what."""
    unusual: dict[str, list[Any]] = {
        "discrete": [True, np.int8(2), np.array(3), np.array([4]), [1], 1.0, -1, 260, 261, None, "1"],
        "pointer": [(47, 31, 2, 4), [1.0, 2.0, 1.0, 0.0], [True] * 4, [1.5, 2, 1, 0], [48, 0, 0, 0], [0, 0, 3, 0], [0]],
        "box": [[-1] * 6, [0] * 6, [1] * 6, [np.inf] * 6, [-np.inf] * 6, [1e-300] * 6, [np.nan] * 6, [0] * 5],
    }
    for scheme, actions in unusual.items():
        task = Task("SquaresPoint-v0", games_dir=games, actions=scheme)
        for number, action in enumerate(actions):
            try:
                yield f"{scheme} {number}: {', '.join(task.act(Progress(), action)[0])}"
            except InvalidError:
                yield f"{scheme} {number}: refused"


SCHEMES: dict[str, dict[str, Any]] = {
    "discrete": {"name": "Squares-v0"},
    "lists of keys": {"name": "Squares-v0", "actions": [["Space"], ["Space", "ArrowLeft"], ["ArrowLeft", "Space"]]},
    "keys": {"name": "Squares-v0", "actions": "keys"},
    "tap_keys": {"name": "SquaresTapKeys-v0"},
    "discrete taps": {"name": "SquaresTap-v0"},
    "keys and taps": {"name": "SquaresTap-v0", "actions": "keys"},
    "box taps": {"name": "SquaresTap-v0", "actions": "box"},
    "discrete clicks": {"name": "SquaresPoint-v0", "actions": "discrete", "grid": (3, 2)},
    "pointer": {"name": "SquaresPoint-v0"},
    "pointer alone": {"name": "SquaresPointOnly-v0", "grid": (2, 1)},
    "wheel": {"name": "SquaresPoint-v0", "actions": "wheel", "grid": (2, 2)},
    "box": {"name": "SquaresPoint-v0", "actions": "box"},
    "browser input": {"name": "SquaresTyping-v0"},
}
ENDINGS: dict[str, dict[str, Any]] = {
    "limit": {"name": "Squares-v0", "options": LONG, "max_steps": 3},
    "end at the limit": {"name": "Squares-v0", "options": {"ticks": 3}, "max_steps": 3},
    "game's own limit": {"name": "Squares-v0", "options": {"ticks": 3, "is_limit": True}},
    "sticky": {"name": "SquaresPoint-v0", "sticky_actions": 0.5},
    "sticky tap_keys": {"name": "SquaresTapKeys-v0", "sticky_actions": 0.5},
}
GYM: dict[str, dict[str, Any]] = {
    **{title: {**keywords, "options": LONG} for title, keywords in SCHEMES.items()},
    **{title: {**keywords, "seeds": (7, None)} for title, keywords in ENDINGS.items()},
    "chain of seeds": {"name": "Squares-v0", "seeds": (0, None, None, LAST_SEED, None, 0, None), "steps": 2},
    "sticky for long": {**ENDINGS["sticky"], "options": LONG, "seeds": (LAST_SEED, None)},
    "no limit": {"name": "Squares-v0", "options": {"ticks": 14}, "max_steps": None, "steps": 20},
    "max_episode_steps": {"name": "Squares-v0", "options": LONG, "max_episode_steps": 2},
    "step_seconds": {"name": "Squares-v0", "step_seconds": 0.03},
    "state": {"name": "Squares-v0", "obs_type": "state"},
}
VECTOR: dict[str, dict[str, Any]] = {
    **{title: SCHEMES[title] for title in ("lists of keys", "keys and taps", "discrete clicks", "wheel", "box")},
    **ENDINGS,
    "same step": {**ENDINGS["sticky"], "autoreset_mode": "SameStep"},
    "same step at the limit": {**ENDINGS["end at the limit"], "autoreset_mode": "SameStep"},
    "no autoreset": {**ENDINGS["sticky"], "autoreset_mode": "Disabled"},
    "max_episode_steps": {"name": "Squares-v0", "options": LONG, "max_episode_steps": 4},
    "last seed": {"name": "Squares-v0", "seed": LAST_SEED, "obs_type": "state"},
    "send and recv": {**ENDINGS["sticky"], "seed": [9, 3], "sends": True},
}
DM = {**{title: SCHEMES[title] for title in ("keys", "discrete taps", "box")}, **ENDINGS}
VARIANTS = ("", "TapKeys", "Tap", "Point", "PointOnly", "Typing")

CASES: dict[str, Case] = {
    **{f"gym: {title}": partial(play_gym, **keywords) for title, keywords in GYM.items()},
    "gym: Game2048-v0": partial(play_registered, name="Game2048-v0", max_episode_steps=10, sticky_actions=0.25),
    "gym: TicTacToe-v0": partial(play_registered, name="TicTacToe-v0", max_episode_steps=20),
    **{f"vector: {title}": partial(play_vector, **keywords) for title, keywords in VECTOR.items()},
    **{f"dm_env: {title}": partial(play_dm, **keywords) for title, keywords in DM.items()},
    **{f"task: Squares{each}-v0": partial(act_alone, name=f"Squares{each}-v0") for each in VARIANTS},
    "task: sticky steps": stick_alone,
    "task: unusual actions": judge_actions,
}
