"""Scoring a policy on a suite, and checking a score."""

import contextlib
import json
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .. import _native
from ..errors import InvalidError, MuniverseError
from ..support.checks import Path, absolute, whole
from ..support.loading import find_policy
from ..support.settings import Settings
from ..task import Task, info_of
from ..task.vector import MAX_SLOTS, Players
from .suites import Suite
from .suites import suite as find_suite

Policy: TypeAlias = Callable[[Any, Any], Any]
FIXED_KEYWORDS = ("options", "step_seconds", "max_steps", "record", "inputs_only")


class Report(dict[str, Any]):
    """What `results.json` holds. It prints as a table."""

    def __init__(self, text: str, table: str) -> None:
        super().__init__(json.loads(text))
        self.table = table

    def __str__(self) -> str:
        return self.table


def evaluate(
    policy: Policy,
    suite: Suite | Path,
    out: Path = "results",
    *,
    player: str | None = None,
    slots: int = 8,
    batched: bool = False,
    progress: bool = True,
    **keywords: Any,
) -> Report:
    """Plays each of a suite's games once on each of its test seeds, and returns the scores.

        print(muniverse.evaluate(lambda observation, info: 0, "arcade", "results/noop"))

    policy: Takes an observation and an info, and returns an action. The info has `game`, `slot`, `steps` (0 in a new
        episode), `episode_seed`, `action_sizes`, and `lives` if the game has them.
    suite: A name, or what `muniverse.suite` returns.
    out: The folder for the results and recordings. A run that was stopped goes on in it.
    player: What the results call the policy. By default, the function's name.
    slots: How many episodes are played at once.
    batched: Whether the policy takes a list of observations and a list of infos, and returns a list of actions.
    Other keywords, such as `size` or `backend`, are those of `GymEnv`, and take the place of the suite's settings.
    """
    if not callable(policy):
        raise InvalidError(f"the policy is {policy!r}, but must be a function of an observation and an info")
    if fixed := keywords.keys() & set(FIXED_KEYWORDS):
        raise InvalidError(f"`{min(fixed)}` does not go with a suite, whose games are played and recorded in one way")
    chosen, slots = suite if isinstance(suite, Suite) else find_suite(suite), whole("`slots`", slots, 1, MAX_SLOTS)
    games_dir = absolute(keywords.get("games_dir"))
    name = player or getattr(policy, "__name__", type(policy).__name__)
    choose: Policy = policy if batched else lambda observations, infos: list(map(policy, observations, infos))
    with contextlib.closing(_native.Results(os.fspath(out), chosen.json, str(name), games_dir)) as results:
        results.discard_unfinished()
        remaining = results.remaining()
        left, total = sum(len(seeds) for _, seeds in remaining), len(chosen.games) * len(chosen.test_seeds)
        for game, seeds in remaining:
            recording: dict[str, Any] = {"record": results.record_folder(), "inputs_only": True}
            task = Task(game, **chosen.keywords(game, games_dir) | keywords | recording)
            _play(task, choose, seeds, slots, results.collect)
            left -= len(seeds)
            if progress:
                print(f"{game} is done: {total - left} of {total} episodes", file=sys.stderr)
        results.discard_unfinished()
        return Report(*results.report())


def verify(folder: Path, **settings: Any) -> Report:
    """Replays every episode in a results folder. Raises `InvalidError` unless each, and every figure, is as claimed."""
    return Report(*_native.verify(os.fspath(folder), Settings.of(settings).checked({})))


def evaluate_for_command(keywords_json: str) -> str:
    """For `muniverse eval --policy`. It prints an error in the user's own code with its traceback."""
    keywords = json.loads(keywords_json)
    part = find_suite(keywords.pop("suite"), games=keywords.pop("games"), episodes=keywords.pop("episodes"))
    try:
        policy = find_policy(keywords.pop("policy"))
        return json.dumps(evaluate(policy() if isinstance(policy, type) else policy, part, **keywords))
    except MuniverseError:
        raise
    except Exception:
        raise InvalidError(f"the policy failed:\n{traceback.format_exc().rstrip()}") from None


def _play(task: Task, choose: Policy, seeds: Sequence[int], slots: int, collect: Callable[[], None]) -> None:
    count, waiting = min(slots, len(seeds)), iter(seeds)
    players = Players(task, count, "Disabled", max_episode_steps=None, browsers=None, on_fault="raise", renders=False)
    common = {"game": task.spec["Name"], "action_sizes": task.scheme.sizes}
    steps: dict[int, int] = {}
    with contextlib.closing(players.handle):
        while True:
            if starts := dict(zip((slot for slot in range(count) if slot not in steps), waiting, strict=False)):
                # A reset finishes the slot's recording.
                observations, outcomes = players.reset(starts)
                steps |= dict.fromkeys(starts, 0)
                collect()
            rows = [(row, each) for row, each in enumerate(outcomes) if each.slot in steps]
            if not rows:
                break
            infos = [
                common | info_of(each.seed, each.lives) | {"slot": each.slot, "steps": steps[each.slot]}
                for _, each in rows
            ]
            players.send(choose([_row(observations, row) for row, _ in rows], infos), [each.slot for _, each in rows])
            observations, outcomes = players.recv()
            for each in outcomes:
                steps[each.slot] += 1
                if each.terminated or each.truncated:
                    del steps[each.slot]
    collect()


def _row(observations: Any, row: int) -> Any:
    return (
        {key: rows[row] for key, rows in observations.items()} if isinstance(observations, dict) else observations[row]
    )
