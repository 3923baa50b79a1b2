"""Recordings as a Minari dataset, for offline and imitation learning."""

import dataclasses
import json
import os
import pathlib
import re
import string
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from numpy.typing import NDArray

from .actions import notations
from .errors import InvalidError, UnknownGameError
from .gym.spaces import action_space
from .recording import Recording
from .spec import spec_for_name
from .support.checks import Path, absolute
from .task import Task
from .task.action_log import read_actions
from .task.recorded_actions import actions_for, tasks_to_try


def export(
    recordings: Path | Iterable[Path | Recording],
    dataset_id: str,
    *,
    size: Sequence[int] | None = None,
    grayscale: bool = False,
    games_dir: Path | None = None,
    **metadata: Any,
) -> minari.MinariDataset | list[minari.MinariDataset]:
    """Makes a lossless dataset of recordings: a list of them, or the folder that holds them.

    Recordings of several games, or with several sets of options, give a list with a dataset for each. `me/demos-v0`
    then becomes `me/GAME/demos-v0`.

    Frames that were not recorded, or not at this `size`, are drawn by a replay. Actions are those that the agent
    chose. Where it gave events, they are the game's Gymnasium actions if those can send every recorded event, and
    otherwise each step's events as a JSON list. A web task's instruction is in `infos["instruction"]`.
    `metadata`, such as `author`, goes to Minari.
    """
    groups: dict[str, list[Recording]] = {}
    for recording in _opened(recordings):
        if recording.num_steps:
            groups.setdefault(json.dumps(_game_of(recording), sort_keys=True), []).append(recording)
    if not groups:
        raise InvalidError("there is no recording with a step in it")
    drawing = {"size": size, "grayscale": grayscale, "games_dir": absolute(games_dir)}
    if len(groups) == 1:
        return _export_game(next(iter(groups.values())), dataset_id, drawing, metadata)
    *namespace, name = dataset_id.split("/")
    datasets: list[minari.MinariDataset] = []
    uses: Counter[str] = Counter()
    try:
        for episodes in groups.values():
            game = re.sub(r"\W", "-", (_game_of(episodes[0]) or {"name": "unknown"})["name"])
            uses[game] += 1
            own_id = "/".join([*namespace, game if uses[game] == 1 else f"{game}-{uses[game]}", name])
            datasets.append(_export_game(episodes, own_id, drawing, metadata))
    except BaseException:
        for dataset in datasets:
            minari.delete_dataset(dataset.id)
        raise
    return datasets


def _export_game(
    episodes: list[Recording], dataset_id: str, drawing: dict[str, Any], metadata: dict[str, Any]
) -> minari.MinariDataset:
    is_web_task = _genre_of(episodes[0], drawing["games_dir"]) == "web"
    source, actions = _source_and_actions(episodes, drawing)
    dataset, shape = None, None
    try:
        # One at a time, so that memory holds one episode's frames.
        for recording, its_actions in zip(episodes, actions, strict=True):
            frames = _frames(recording, drawing)
            if dataset is None:
                shape = frames.shape[1:]
                space = gymnasium.spaces.Box(0, 255, shape, np.uint8)
                dataset = minari.create_dataset_from_buffers(
                    dataset_id, [], observation_space=space, jpeg_encoding=False, **source, **metadata
                )
            if frames.shape[1:] != shape:
                raise InvalidError(f"{recording.path} has frames of {frames.shape[1:]}, not {shape}; give a `size`")
            view = recording.first_view(games_dir=drawing["games_dir"]) if is_web_task else None
            instruction = view.get("instruction") if isinstance(view, dict) else None
            dataset.update_dataset_from_buffer([_episode(recording, frames, its_actions, instruction)])
    except BaseException:
        if dataset is not None:
            minari.delete_dataset(dataset_id)
        raise
    return minari.load_dataset(dataset_id)


def _opened(recordings: Path | Iterable[Path | Recording]) -> list[Recording]:
    if isinstance(recordings, str | os.PathLike):
        inside = [os.fspath(path) for path in pathlib.Path(recordings).glob("recording_*")]
        return [Recording(path) for path in sorted(inside) or [os.fspath(recordings)]]
    return [each if isinstance(each, Recording) else Recording(each) for each in recordings]


def _game_of(recording: Recording) -> Any:
    return (recording.setup or {}).get("game")


def _genre_of(recording: Recording, games_dir: Path | None) -> str | None:
    game = _game_of(recording)
    return (game and spec_for_name(game["name"], games_dir) or {}).get("Genre")


def _chosen_actions(episodes: list[Recording]) -> tuple[dict[str, Any], list[Any]] | None:
    """The keywords of the agent's action space, and each episode's actions, if all episodes have them."""
    logs = [log for recording in episodes if (log := read_actions(recording.path, recording.num_steps))]
    if any(log.keywords != logs[0].keywords for log in logs):
        raise InvalidError(
            "the recordings were made with different `actions`, `grid` or `sticky_actions`; export them apart"
        )
    if len(logs) == len(episodes):
        return {name: value for name, value in logs[0].keywords.items() if value}, [log.actions for log in logs]
    if logs and any(logs[0].keywords.values()):
        raise InvalidError("only some of the recordings hold the actions that were chosen; export them apart")
    return None


def _source_and_actions(episodes: list[Recording], drawing: dict[str, Any]) -> tuple[dict[str, Any], list[Any]]:
    """Minari's `env` or `action_space`, and each episode's actions."""
    events = [[notations(step.events) for step in recording.steps()] for recording in episodes]
    # A recording made through Rust may be a nanosecond short.
    lengths = {round(step.seconds * 3e6) / 3e6 for recording in episodes for step in recording.steps()}
    setup = episodes[0].setup
    if setup and len(lengths) == 1 and lengths != {0}:
        name = setup["game"]["name"]
        keywords = {
            "games_dir": drawing["games_dir"],
            "size": list(drawing["size"] or setup["size"]),
            "grayscale": drawing["grayscale"] or setup["grayscale"],
            "jpeg_quality": setup["jpeg_quality"],
            "cursor": next(iter(setup["cursors"]), None),
            "options": setup["game"]["options"],
            "step_seconds": lengths.pop(),
            "max_steps": None,
        }
        if setup.get("draw_at_size"):
            keywords["draw_at_size"] = True
        try:
            if logged := _chosen_actions(episodes):
                task = Task(name, **keywords, **logged[0])
                dtype = action_space(task).dtype
                source = _source(task, {"name": name, **keywords, **logged[0]}, episodes)
                return source, [np.array(each, dtype) for each in logged[1]]
            for chosen, task in tasks_to_try(name, keywords):
                actions = [actions_for(task, steps) for steps in events]
                if None not in actions:
                    return _source(task, {"name": name, **chosen}, episodes), [np.array(each) for each in actions]
        except UnknownGameError:
            warnings.warn(f"{name} is not built in; give its `games_dir` for Gymnasium's actions", stacklevel=3)
    texts = [[json.dumps(step) for step in steps] for steps in events]
    longest = max(len(text) for episode in texts for text in episode)
    return {"action_space": gymnasium.spaces.Text(longest, charset=string.printable)}, texts


def _source(task: Task, keywords: dict[str, Any], episodes: list[Recording]) -> dict[str, Any]:
    """The environment, if it would draw every episode as it was recorded."""
    spec, setups = task.spec, [recording.setup or {} for recording in episodes]
    settings = [spec["Width"], spec["Height"], spec["FrameRate"], spec["AllCanvas"], spec.get("KeyWhitelist", [])]
    names = ("width", "height", "frame_rate", "all_canvas", "key_whitelist")
    drawn = (keywords["jpeg_quality"], [keywords["cursor"]] if keywords["cursor"] else [], keywords.get("draw_at_size"))
    if settings != [setups[0]["game"]["settings"][name] for name in names] or any(
        (setup["jpeg_quality"], setup["cursors"], setup.get("draw_at_size")) != drawn for setup in setups
    ):
        warnings.warn("the dataset has no environment: a spec was changed, or cursors or drawing differ", stacklevel=4)
        return {"action_space": action_space(task)}
    if task.spec["MaxSteps"] and max(recording.num_steps for recording in episodes) <= task.spec["MaxSteps"]:
        keywords["max_steps"] = "manifest"
    return {"env": dataclasses.replace(gymnasium.spec("muniverse/Game"), kwargs=keywords)}


def _frames(recording: Recording, drawing: dict[str, Any]) -> NDArray[np.uint8]:
    """The one after the reset, and one after each step."""
    moments = range(recording.num_steps + 1)
    is_as_recorded = drawing["size"] is None and not drawing["grayscale"]
    after = [recording.steps_before_obs(index) for index in range(recording.num_obs)]
    # The original did not record when it observed, but one frame a moment leaves no doubt.
    index_at = {steps: index for index, steps in enumerate(moments if after == [None] * len(moments) else after)}
    if is_as_recorded and all(moment in index_at for moment in moments):
        return np.stack([recording.read_obs(index_at[moment]) for moment in moments])
    return np.stack(list(recording.replay(**drawing)))


def _episode(recording: Recording, frames: NDArray[np.uint8], actions: Any, instruction: str | None) -> EpisodeBuffer:
    steps = recording.steps()
    infos: dict[str, Any] = {"seconds": np.array([0.0, *(step.seconds for step in steps)])}
    if instruction:
        infos["instruction"] = [instruction] * len(frames)
    terminations = [step.done and not step.truncated for step in steps]
    return EpisodeBuffer(
        seed=(recording.setup or {}).get("seed"),
        observations=frames,
        actions=actions,
        rewards=[step.reward for step in steps],
        terminations=terminations,
        # An episode that stops before the game's end was cut short.
        truncations=[False] * (len(steps) - 1) + [not terminations[-1]],
        infos=infos,
    )
