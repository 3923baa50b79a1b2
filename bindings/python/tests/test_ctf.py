"""Capture the Flag through PettingZoo, and with policies written in Python."""

import json
import pickle
import subprocess
import sys
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from muniverse import ctf
from muniverse.errors import InvalidError, ResetNeededError
from muniverse.pettingzoo import parallel_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

SHORT = {"map_size": 8, "config": {"control": {"MAX_STEP": 30}, "communication": {"COM_AIR": 1, "COM_FREQUENCY": 0.5}}}


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("keywords", [{}, {"observation": "unit", "red_policy": "roomba"}])
def test_pettingzoo_s_own_checks_pass(keywords):
    with closing(parallel_env(**SHORT, **keywords)) as env:
        parallel_api_test(env)
    parallel_seed_test(lambda: parallel_env(**SHORT, **keywords))


def test_the_killed_leave_and_a_capture_pays_each_team(write):
    board = write("board.txt", "6 2 1 4 1 1 1\r\n0 0 0 8 8 8 8\r\n2 0 7 8 1 1 4\r\n")
    settings = write("game.ini", "[settings]\nSTOCH_ATTACK = no\n")
    with closing(parallel_env(custom_board=board, config_path=settings, render_mode="rgb_array")) as env:
        views, infos = env.reset(seed=0)
        assert (infos["red_1"]["pos"], views["blue_0"][0, 3, 4], views["red_0"][0, 3, 4]) == ([2, 6], -1, 1)
        with pytest.raises(InvalidError, match="the action of blue_1 is None"):
            env.step({"blue_0": 0})
        _, _, terminated, _, _ = env.step({"blue_0": ctf.RIGHT, "blue_1": ctf.RIGHT, "red_0": 0, "red_1": 0})
        assert (env.agents, terminated["blue_0"], terminated["red_0"]) == (["blue_1", "red_1"], True, True)
        _, rewards, terminated, truncated, infos = env.step({"blue_1": ctf.RIGHT, "red_1": 0})
        assert rewards == {"blue_1": 1, "red_1": -1} and infos["red_1"]["winner"] == "blue"
        assert all(terminated.values()) and not any(truncated.values())
        assert env.render().shape == (348, 320, 3)
        with pytest.raises(ResetNeededError):
            env.step({})


def test_settings_persist_over_resets_and_a_bad_file_changes_nothing(write):
    with closing(parallel_env(config={"control": {"max_step": 1}}, red_policy="random", observation="unit")) as env:
        with pytest.warns(UserWarning, match="RED_STEP"):
            env.reset(options={"config_path": write("a.ini", "[elements]\nNUM_BLUE=1\n[control]\nRED_STEP=2")})
        with pytest.raises(InvalidError, match="^board line 2"):
            env.reset(options={"custom_board": write("bad.txt", "6 2\n4 x")})
        views, _ = env.reset(seed=1)
        assert env.agents == ["blue_0", "blue_1", "blue_2"]
        assert 0 < (views["blue_2"][..., 0] == 0).sum() <= 81 and (views["blue_0"] != views["blue_2"]).any()
        _, _, _, truncated, _ = env.step(dict.fromkeys(env.agents, np.array(0)))
        assert all(truncated.values())
        space = env.action_space("blue_0")
        env.reset(options={"config": {"control": {"MAX_STEP": 1}}})
        assert env.action_space("blue_0") is space
        with closing(pickle.loads(pickle.dumps(env))) as copy:
            assert len(copy.possible_agents) == 6


class Charger:
    def __init__(self):
        self.turns = 0

    def __call__(self, turn):
        assert turn.step == self.turns and turn.view.shape == (*turn.terrain.shape, 6)
        self.turns += 1
        return [ctf.RIGHT if turn.team == "blue" else ctf.STAY for _ in turn.units]


def test_a_policy_is_a_class_or_a_function_and_its_errors_arrive(write):
    flags = {"custom_board": write("board.txt", "6 2 0 7 8 4"), "episode": 3, "cores": 2}
    results = ctf.evaluate(Charger, lambda turn: turn.rng.integers(5, size=1), **flags)
    assert (results["by_flag"], results["mean_steps"]) == ({"blue": 3, "red": 0, "neither": 0}, 2)
    for policy, error, message in [
        (lambda turn: 1 / 0, ZeroDivisionError, "division"),
        (lambda turn: [5], InvalidError, "an action of blue's policy is 5"),
        (lambda turn: [0, 0], InvalidError, "2 actions for 1 units"),
    ]:
        with pytest.raises(error, match=message):
            ctf.evaluate(policy, **flags | {"cores": 1})


def test_the_command_loads_policies_and_shows_where_one_failed(write, tmp_path):
    write("mine.py", "def charge(turn):\n    return [3]\ndef stumble(turn):\n    return turn.units[0]['place']")
    write("board.txt", "6 2 7 8 4")

    def run(policy):
        flags = f"ctf-eval --blue_policy {policy} --custom_board board.txt --episode 1 --json".split()
        return subprocess.run([sys.executable, "-m", "muniverse", *flags], cwd=tmp_path, capture_output=True, text=True)

    assert json.loads(run("mine:charge").stdout)["overall"]["blue"] == 1
    failed = run("./mine.py:stumble")
    assert failed.returncode == 1 and 'mine.py", line 4' in failed.stderr and "KeyError: 'place'" in failed.stderr


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_gymnasium_warns_of_an_ignored_key(make):
    options = {"config": {"control": {"MAX_STEPS": 1}}}
    with closing(make("muniverse/CaptureTheFlag-v0", options=options)) as env, pytest.warns(match="MAX_STEPS"):
        env.reset()


def test_reset_options_never_change_a_space_that_has_been_told():
    env = parallel_env(map_size=10)
    space, agents = env.observation_space("blue_0"), list(env.possible_agents)
    for options in ({"map_size": 12}, {"config": {"elements": {"NUM_BLUE": 9}}}):
        with pytest.raises(InvalidError, match="spaces must never change"):
            env.reset(seed=0, options=options)
    views, _ = env.reset(seed=0, options={"config": {"elements": {"NUM_BLUE": 1}}})
    assert env.observation_space("blue_0") is space and env.possible_agents == agents and len(views) < len(agents)
    env.close()
