"""These need an environment of their own: TF-Agents' pins exclude Gymnasium."""

import numpy as np
import tensorflow as tf
from muniverse.tf_agents import TicTacToePyEnvironment
from tf_agents.environments import TFPyEnvironment, utils


def test_its_own_validator_passes():
    with TicTacToePyEnvironment() as env:
        utils.validate_py_environment(env, episodes=5)
        assert (env.action_spec().name, env.observation_spec().name) == ("play", "board")


def test_tensorflow_can_wrap_it():
    env = TFPyEnvironment(TicTacToePyEnvironment())
    steps = [env.reset(), *(env.step(tf.constant([cell])) for cell in (4, 4, 7, *range(9)))]
    kinds, rewards, discounts = (np.concatenate(parts) for parts in zip(*(step[:3] for step in steps), strict=True))
    assert kinds.tolist() == [0, 1, 2, 0, *[1] * 8, 2]
    assert rewards.tolist() == np.float32([0, 0.05, -1, 0, *[0.05] * 8, 1]).tolist()
    assert discounts.tolist() == [1, 1, 0, 1, *[1] * 8, 0]
    assert env.current_time_step().observation.numpy().tolist() == [[[1] * 9]]
    env.close()
