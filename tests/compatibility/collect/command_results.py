"""The events, rewards, endings and seeds of `run` and `mcp`."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from .command import command, mcp_server
from .transcript import Case, Lines, recorded

LAST_SEED = 2**64 - 1
OUTCOME = ("game", "seed", "steps", "reward", "done", "truncated", "digest")
REPORT = ("name", "game", "seed", "steps", "seconds", "reward", "score", "done", "truncated", "state")


def play_run(games: Path, record: Path, flags: str) -> Lines:
    printed = command("run", *flags.split(), "--json", "--games-dir", games, "--record", record, "--inputs-only")
    for episode in map(json.loads, printed.splitlines()):
        yield " ".join(f"{key}={episode[key]}" for key in OUTCOME)
    yield from recorded(record)


def play_mcp(games: Path, record: Path, calls: list[tuple[str, dict[str, Any]]]) -> Lines:
    with mcp_server("--games-dir", games, "--record", record, "--inputs-only") as request:
        for tool, arguments in calls:
            result = request("tools/call", {"name": tool, "arguments": arguments})
            if result.get("isError"):
                yield f"{tool}: refused"
            else:
                report = json.loads(result["content"][0]["text"])
                yield f"{tool}: " + " ".join(f"{key}={report[key]}" for key in REPORT if key in report)
    yield from recorded(record)


def reset(game: str | None, seed: int, **options: Any) -> tuple[str, dict[str, Any]]:
    return "reset", {"game": game, "seed": seed, "options": options or None}


def step(**arguments: Any) -> tuple[str, dict[str, Any]]:
    return "step", arguments


RUN = {
    "keys": "Squares-v0 --seed 7 --episodes 3",
    "tap_keys": "SquaresTapKeys-v0 --seed 7 --episodes 3",
    "taps": "SquaresTap-v0 --seed 7 --episodes 3",
    "pointer": "SquaresPoint-v0 --seed 7 --episodes 3 --cursor",
    "pointer alone": "SquaresPointOnly-v0 --seed 7 --episodes 2",
    "optional mouse": "SquaresTyping-v0 --seed 7 --episodes 2",
    "noop": "SquaresPoint-v0 --seed 7 --agent noop",
    "last seed": f"Squares-v0 --seed {LAST_SEED} --episodes 2",
    "limit": 'Squares-v0 --seed 7 --episodes 2 --steps 3 --options {"ticks":99}',
    "manifest's limit": 'Squares-v0 --seed 7 --steps 20 --options {"ticks":99}',
    "end at the limit": 'Squares-v0 --seed 8 --steps 3 --options {"ticks":3}',
    "game's own limit": 'Squares-v0 --seed 8 --options {"ticks":3,"is_limit":true}',
}
HOLDING = [
    step(hold=["Space", "ArrowRight", "ArrowLeft"]),
    step(hold=["ArrowLeft", "Space", "Space"], duration=0.2),
    step(keys=["Space", "Space", "ArrowRight"]),
    step(hold=["Space", "ArrowRight"], keys=["ArrowLeft"]),
    step(hold=["Space"], keys=["Space"]),
    step(keys=["KeyZ"]),
    step(),
]
MCP = {
    "held keys": [reset("Squares-v0", 7, ticks=99), *HOLDING],
    "tap_keys": [reset("SquaresTapKeys-v0", 7, ticks=99), *HOLDING],
    "durations and the manifest's limit": [
        reset("Squares-v0", 7, ticks=99),
        *(step(hold=["Space"], duration=seconds) for seconds in (0.01, 0.067, 0.1, 1, 0, 61)),
    ],
    "endings": [
        reset("Squares-v0", 7, ticks=3),
        step(hold=["Space"], duration=2),
        step(),
        reset(None, 8, ticks=2, is_limit=True),
        step(hold=["Space"], duration=2),
        reset(None, LAST_SEED),
        step(hold=["Space"]),
    ],
    "save and restore": [
        reset("SquaresPoint-v0", 7, ticks=99),
        step(hold=["Space", "ArrowLeft"]),
        ("save", {}),
        step(hold=["ArrowRight"]),
        reset("Squares-v0", 8),
        ("restore", {"name": "moment-1"}),
        ("observe", {}),
        step(hold=["Space"]),
    ],
    "mouse and text": [
        reset("SquaresTyping-v0", 7, ticks=99),
        step(move_to={"x": 1.5, "y": 2}, clicks=[{"x": 5, "y": 6}, {"x": 7, "y": 8, "double": True}]),
        step(clicks=[{"x": 9, "y": 9, "button": "right", "modifier": "Shift"}]),
        step(drag={"from": {"x": 2, "y": 2}, "to": {"x": 40, "y": 20}}),
        step(scroll={"x": 3, "y": 4, "down": 30, "right": -10}),
        step(hold=["ArrowLeft"], text="aB \n", keys=["Control+a"]),
        step(clicks=[{"x": 500, "y": 6}]),
    ],
}

CASES: dict[str, Case] = {
    **{f"run: {title}": partial(play_run, flags=flags) for title, flags in RUN.items()},
    **{f"mcp: {title}": partial(play_mcp, calls=calls) for title, calls in MCP.items()},
}
