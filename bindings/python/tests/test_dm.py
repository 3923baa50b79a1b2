import pickle
import unittest

import numpy as np
from dm_env import StepType, test_utils
from muniverse.dm import DmEnv, TicTacToeDmEnv


class TestKeys(test_utils.EnvironmentTestMixin, unittest.TestCase):
    def make_object_under_test(self):
        return DmEnv("ProbeCanvas-v0", size=(40, 60), max_steps=8)


class TestPointer(test_utils.EnvironmentTestMixin, unittest.TestCase):
    def make_object_under_test(self):
        return DmEnv("ProbeCanvas-v0", actions="pointer", max_steps=8)


def test_endings_have_their_discounts_and_seeds_repeat(games_dir):
    def play(seed):
        with pickle.loads(pickle.dumps(DmEnv("Own-v0", seed, games_dir=games_dir))) as env:
            return [env.step(np.int32(action)) for action in (2, 0, 2, 2, 0, 5)]

    steps = play(1)
    first, middle, last = StepType
    assert [step.step_type for step in steps] == [first, middle, last] * 2
    assert [step.discount for step in steps] == [None, 1, 0, None, 1, 1]
    frames = [np.array([step.observation for step in each]) for each in (steps, play(1), play(2))]
    assert (frames[0] == frames[1]).all() and (frames[0] != frames[2]).any()


class TestTicTacToe(test_utils.EnvironmentTestMixin, unittest.TestCase):
    def make_object_under_test(self):
        return TicTacToeDmEnv()

    def make_action_sequence(self):
        return np.array([4, 4, 0, *range(9), 0], np.int32)


def test_tic_tac_toe_pays_by_its_rules_and_starts_again():
    with TicTacToeDmEnv() as env:
        steps = [env.step(cell) for cell in (7, 4, 4, 7, *range(9))]
        assert env.current_time_step() is steps[-1]
    assert [step.reward for step in steps] == [None, 0.05, -1, None, *[0.05] * 8, 1]
    assert [step.discount for step in steps] == [None, 1, 0, None, *[1] * 8, 0]
    assert steps[2].observation.tolist() == [[0, 0, 0, 0, 1, 0, 0, 0, 0]]
