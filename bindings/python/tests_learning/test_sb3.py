import contextlib
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from muniverse.sb3 import SB3VecEnv
from stable_baselines3 import DQN, PPO, SAC
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecCheckNan, VecMonitor

GAME = "ProbeCanvas-v0"


@pytest.mark.parametrize("actions", ["discrete", "keys", "pointer", "box"])
def test_its_own_check_is_clean(actions):
    with gymnasium.make(f"muniverse/{GAME}", actions=actions, size=(36, 36)) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env)


def test_the_adapter_gives_what_dummy_vec_env_gives():
    keywords = {"size": (40, 60), "max_steps": 4, "render_mode": "rgb_array"}
    played = []
    for envs in (
        pickle.loads(pickle.dumps(SB3VecEnv(GAME, 2, **keywords))),
        DummyVecEnv([lambda: gymnasium.make("muniverse/Game", name=GAME, **keywords)] * 2),
    ):
        envs.seed(3)
        seen = [envs.reset(), *(envs.step(np.array([step % 3, 1])) for step in range(9))]
        played.append([*seen, envs.reset_infos[:], envs.render(), envs.reset(), envs.get_attr("render_mode", 1)])
        envs.close()
    assert data_equivalence(*played, exact=True)
    assert played[0][4][3][0]["TimeLimit.truncated"]


@pytest.mark.parametrize(
    ("algorithm", "actions", "settings"),
    [
        (PPO, "pointer", {"n_steps": 16, "batch_size": 16}),
        (DQN, "discrete", {"buffer_size": 100, "learning_starts": 8}),
        (SAC, "box", {"buffer_size": 100, "learning_starts": 8, "batch_size": 8}),
    ],
)
def test_its_algorithms_train_on_the_adapter(algorithm, actions, settings):
    envs = SB3VecEnv(GAME, 2, size=(36, 36), actions=actions, max_steps=10)
    with contextlib.closing(VecCheckNan(VecMonitor(envs), raise_exception=True)) as checked:
        model = algorithm("CnnPolicy", checked, **settings).learn(32)
        assert [episode["l"] for episode in model.ep_info_buffer] == [10, 10]
        assert evaluate_policy(model, checked, 2, return_episode_rewards=True)[1] == [10, 10]


def test_the_training_example_runs_to_its_curve(tmp_path):
    example = Path(__file__).parents[3] / "examples/train_ppo.py"
    said = subprocess.check_output([sys.executable, example, "--steps", "1", "--episodes", "2", "--out", tmp_path])
    assert b"Ratio: " in said and (tmp_path / "learning-curve.png").exists()
