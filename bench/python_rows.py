"""Measures Gymnasium beside Rust, many environments beside one, and Atari, for docs/performance.md."""

import contextlib
import itertools
import json
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import ale_py
import gymnasium
from figures import Samples, add, medians, parser_with_rounds, print_table, ratio, run_muniverse

GAME = "ProbeCanvas-v0"
SIZES = {"320×480": (320, 480), "84×84": (84, 84)}
COUNTS = (1, 4, 16, 64)
WARM_UP_STEPS = 100
# One key event a step, as in `muniverse bench`.
ACTIONS = (1, 0, 2, 0)


def rate(step: Callable[[int], bool], reset: Callable[[], Any], seconds: float) -> float:
    """Calls a second. The resets that `step` asks for are not counted."""
    reset()
    spent, count, actions = 0.0, -WARM_UP_STEPS, itertools.cycle(ACTIONS)
    while spent < seconds:
        started = time.perf_counter()
        is_over = step(next(actions))
        count += 1
        spent += time.perf_counter() - started if count > 0 else 0
        if is_over:
            reset()
    return count / spent


def lone_rate(env: gymnasium.Env[Any, Any], seconds: float) -> float:
    with contextlib.closing(env):
        return rate(lambda action: any(env.step(action)[2:4]), lambda: env.reset(seed=0), seconds)


def vector_rate(count: int, seconds: float) -> float:
    envs = gymnasium.make_vec(f"muniverse:muniverse/{GAME}", count, size=SIZES["84×84"])
    steps = rate(lambda action: not envs.step([action] * count), lambda: envs.reset(seed=0), seconds)
    envs.close()
    return steps * count


def in_rust(program: str, size: tuple[int, int], seconds: float, *flags: str) -> Any:
    shared = ("bench", GAME, "--json", "--seconds", str(seconds), "--size", "{}x{}".format(*size))
    return json.loads(run_muniverse(program, *shared, *flags))


def main() -> None:
    args = parser_with_rounds(__doc__).parse_args()

    gymnasium.register_envs(ale_py)
    lone: dict[str, Samples] = {title: defaultdict(list) for title in SIZES}
    many: dict[int, Samples] = {count: defaultdict(list) for count in COUNTS}
    atari: Samples = defaultdict(list)
    for _ in range(args.rounds):
        for title, size in SIZES.items():
            gym = lone_rate(gymnasium.make(f"muniverse:muniverse/{GAME}", size=size), args.seconds)
            rust = in_rust(args.muniverse, size, args.seconds, "--steps-only")["steps_per_second"]
            add(lone[title], {"rust": rust, "gym": gym, "ratio": 100 * gym / rust})
        add(atari, {"gym": lone_rate(gymnasium.make("ALE/Breakout-v5"), args.seconds)})
        for count in COUNTS:
            figures = in_rust(args.muniverse, SIZES["84×84"], args.seconds, "--envs", str(count))
            speed, memory = figures["steps_per_second"], figures["memory_mb"]
            add(many[count], {"rust": speed, "gym": vector_rate(count, args.seconds), "memory": memory})
            add(many[count], {"ratio": speed / lone["84×84"]["rust"][-1], "atari": speed / atari["gym"][-1]})
            if count > 1:
                add(many[count], {"added": (memory - many[1]["memory"][-1]) / (count - 1)})

    print_table(
        ["One environment, steps a second", "Rust", "Gymnasium", "Share"],
        [[f"Canvas, {title}", *medians(each, "rust", "gym"), ratio(each, "%")] for title, each in lone.items()]
        + [["`ale-py`'s Breakout", "–", *medians(atari, "gym"), "–"]],
    )
    print_table(
        [
            "Slots",
            "Rust, steps a second",
            "Gymnasium",
            "Against a lone `Env`",
            "Against Breakout",
            "Memory, MB",
            "Each added, MB",
        ],
        [
            [
                str(count),
                *medians(each, "rust", "gym"),
                ratio(each),
                ratio(each, name="atari"),
                *medians(each, "memory", "added"),
            ]
            for count, each in many.items()
        ],
    )


if __name__ == "__main__":
    main()
