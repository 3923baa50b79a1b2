"""Capture the Flag as a PettingZoo `ParallelEnv`."""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any, Literal

import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from . import _native
from .env import Env
from .errors import GameError, InvalidError, ResetNeededError
from .spec import find_spec
from .support.checks import Path, absolute, seed_of, whole
from .task import as_rgb, draw_seed

View = NDArray[np.int8]
Config = Mapping[str, Mapping[str, Any]]
Infos = dict[str, dict[str, Any]]

KEYS = ("Space", "ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp")
RESET_OPTIONS = ("custom_board", "config_path", "config", "map_size")


class CaptureTheFlag(ParallelEnv, EzPickle):
    """docs/classic/capture-the-flag.md describes it. Other keywords are those of `Env`."""

    metadata = {"name": "capture_the_flag_v0", "render_modes": ["rgb_array"], "render_fps": 15}
    _has_told_spaces = False

    def __init__(
        self,
        *,
        custom_board: Path | None = None,
        config_path: Path | None = None,
        config: Config | None = None,
        map_size: int | None = None,
        red_policy: str | None = None,
        observation: Literal["team", "unit"] = "team",
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        game: dict[str, Any] = {"config": config, "map_size": map_size}
        game |= {"custom_board": absolute(custom_board), "config_path": absolute(config_path)}
        EzPickle.__init__(
            self, **game, red_policy=red_policy, observation=observation, render_mode=render_mode, **keywords
        )
        if render_mode not in (None, "rgb_array"):
            raise InvalidError(f"`render_mode` is {render_mode!r}; use 'rgb_array' or None")
        self.render_mode = render_mode
        self.agents: list[str] = []
        self._teams = ("blue", "red") if red_policy is None else ("blue",)
        if "options" in keywords:
            raise InvalidError("give the game's options as keywords of their own, such as `config`, not in `options`")
        self._options: dict[str, Any] = {"red_policy": red_policy, "observation": observation}
        self._spaces: dict[str, tuple[Box, Discrete[np.int64]]] = {}
        self._keywords, self._generator, self._cleanup = keywords, np.random.default_rng(), ExitStack()
        self._open({name: value for name, value in game.items() if value is not None})

    def observation_space(self, agent: str) -> Box:
        self._has_told_spaces = True
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        self._has_told_spaces = True
        return self._spaces[agent][1]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, View], Infos]:
        """`options` may change the board and the settings, for this episode and the later ones.

        Once a space has been asked for, they cannot change the board's size or add agents.
        """
        if changes := {name: value for name, value in (options or {}).items() if name in RESET_OPTIONS}:
            self._open(changes)
        if seed is not None:
            self._generator = np.random.default_rng(seed_of(seed))
        self.agents = []
        self._env.reset(draw_seed(self._generator) if seed is None else seed)
        self.agents = list(self._starting_agents)
        return self._observe(self._env.state())

    def step(
        self, actions: dict[str, int]
    ) -> tuple[dict[str, View], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise ResetNeededError("no episode is running; call `reset`")
        if strangers := actions.keys() - self._spaces.keys():
            raise InvalidError(f"there is no agent {min(strangers)!r}; they are {self.possible_agents}")
        keys = [KEYS[whole(f"the action of {agent}", actions.get(agent), 0, len(KEYS) - 1)] for agent in self.agents]
        reward, done = self._env.step(1 / 15, *(sign + key for key in keys for sign in "+-"))
        state = self._env.state()
        views, infos = self._observe(state)
        units, is_at_limit = self._units(state), self._env.truncated
        rewards = {agent: reward if agent.startswith("blue") else 0 - reward for agent in self.agents}
        terminated = {agent: not units[agent]["alive"] or (done and not is_at_limit) for agent in self.agents}
        truncated = {agent: is_at_limit and not terminated[agent] for agent in self.agents}
        self.agents = [agent for agent in self.agents if not (terminated[agent] or truncated[agent])]
        return views, rewards, terminated, truncated, infos

    def render(self) -> NDArray[np.uint8] | None:
        return as_rgb(self._env.observe()) if self.render_mode else None

    def close(self) -> None:
        self._cleanup.close()

    def _open(self, changes: Mapping[str, Any]) -> None:
        """Only the page knows how many agents the options give. If it refuses them, nothing changes."""
        files = json.loads(_native.ctf_file_options(*(absolute(changes.get(name)) for name in RESET_OPTIONS[:2])))
        options = self._options | files
        if changes.get("map_size") is not None:
            options["map_size"] = changes["map_size"]
        if changes.keys() & {"custom_board", "map_size"} and "board" not in files:
            options.pop("board", None)
        control = {"control": {"CONTROL_ALL": "red" in self._teams}}
        options["config"] = _merged(self._options.get("config"), files.get("config"), changes.get("config"), control)
        if options == self._options:
            return
        with ExitStack() as cleanup:
            env = cleanup.enter_context(Env(find_spec("CaptureTheFlag-v0"), options=options, **self._keywords))
            state = _first_state(env)
            shape, agents = np.shape(state["views"]["blue"]), list(self._units(state))
            kept = {agent: spaces for agent, spaces in self._spaces.items() if spaces[0].shape == shape}
            if self._has_told_spaces and not kept.keys() >= set(agents):
                raise InvalidError(
                    f"these options give {len(agents)} agents views of {shape}, but spaces must never change; "
                    "make a new environment with them"
                )
            self._cleanup.close()
            self._env, self._options, self._cleanup = env, options, cleanup.pop_all()
        self._starting_agents, self.agents = agents, []
        if not self._has_told_spaces:
            self.possible_agents = list(agents)
            self._spaces = {agent: (Box(-1, 1, shape, np.int8), Discrete(len(KEYS))) for agent in agents}

    def _units(self, state: dict[str, Any]) -> dict[str, Any]:
        return {f"{team}_{index}": unit for team in self._teams for index, unit in enumerate(state["units"][team])}

    def _observe(self, state: dict[str, Any]) -> tuple[dict[str, View], Infos]:
        units, views, infos = self._units(state), {}, {}
        team_views = {team: np.array(state["views"][team], np.int8) for team in self._teams}
        for agent in self.agents:
            unit = units[agent]
            views[agent] = np.array(unit.get("view", team_views[agent.partition("_")[0]]), np.int8)
            infos[agent] = {"pos": unit["pos"], "kind": unit["kind"], "winner": state["winner"]}
        return views, infos


parallel_env = CaptureTheFlag


def _merged(*configs: Config | None) -> Config:
    """Later keys win."""
    merged: dict[str, dict[str, Any]] = {}
    for config in filter(None, configs):
        if not isinstance(config, Mapping) or not all(isinstance(keys, Mapping) for keys in config.values()):
            raise InvalidError(f"`config` is {config!r}, but must be sections of keys; a file goes in `config_path`")
        for section, keys in config.items():
            merged.setdefault(section.lower(), {}).update({key.upper(): value for key, value in keys.items()})
    return merged


def _first_state(env: Env) -> dict[str, Any]:
    try:
        env.reset(0)
    except GameError as error:
        if error.refusal is None:
            raise
        raise InvalidError(error.refusal) from None
    return dict(env.state())
