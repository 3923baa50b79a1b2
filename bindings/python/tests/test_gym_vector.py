"""The native vector environment."""

import contextlib
import pickle
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from muniverse import errors
from muniverse.gym.vector import GymVectorEnv


@pytest.fixture
def make(games_dir):
    with contextlib.ExitStack() as stack:
        yield lambda count=3, **keywords: stack.enter_context(
            contextlib.closing(
                gymnasium.make_vec("muniverse/Game", count, name="Own-v0", games_dir=games_dir, **keywords)
            )
        )


@pytest.mark.parametrize(
    ("mode", "keywords"),
    [
        *(
            (mode, {"sticky_actions": 0.2, "max_episode_steps": 3, "render_mode": "rgb_array"})
            for mode in AutoresetMode
        ),
        (AutoresetMode.SAME_STEP, {"obs_type": "state"}),
    ],
)
def test_it_gives_what_sync_vector_env_gives(make, mode, keywords):
    native = make(autoreset_mode=mode, **keywords)
    stock = make(vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **keywords)
    assert isinstance(native, GymVectorEnv) and native.metadata["autoreset_mode"] is mode
    assert (native.observation_space, native.action_space) == (stock.observation_space, stock.action_space)

    def both(call):
        ours, theirs = call(native), call(stock)
        assert data_equivalence(ours, theirs, exact=True), (ours, theirs)
        return ours

    both(lambda envs: envs.reset(seed=3))
    endings = np.zeros(2)
    for actions in np.random.default_rng(0).choice([0, 0, 1, 1, 1, 2, 5], (12, 3)):
        _, _, terminated, truncated, _ = both(lambda envs, actions=actions: envs.step(actions))
        both(lambda envs: envs.render() if envs.render_mode else ())
        endings += terminated.sum(), truncated.sum()
        if mode is AutoresetMode.DISABLED and (ended := terminated | truncated).any():
            both(lambda envs, ended=ended: envs.reset(options={"reset_mask": ended}))
    assert endings.all()
    both(lambda envs: envs.reset(seed=[7, None, 2**64 - 1]))
    both(lambda envs: envs.reset(seed=9, options={"reset_mask": np.array([False, True, False])}))
    both(lambda envs: envs.reset())


def test_gymnasium_s_wrappers_count_its_episodes_and_a_pickle_keeps_its_options(make):
    envs = RecordEpisodeStatistics(pickle.loads(pickle.dumps(make(2, autoreset_mode="Disabled"))))
    envs.reset()
    first = envs.step([0, 2])
    assert first[-1]["_episode"].tolist() == [False, True]
    with pytest.raises(errors.ResetNeededError, match="slot 1"):
        envs.step([1, 0])
    envs.reset(options={"reset_mask": first[2]})
    second = envs.step([2, 2])
    assert second[-1]["episode"]["r"].tolist() == [2, 1] and not np.shares_memory(first[0], second[0])
    envs.close()


def test_a_fault_raises_or_truncates(make):
    envs = make(2)
    envs.reset()
    with pytest.raises(errors.GameError, match="NaN") as caught:
        envs.step([0, 3])
    with pytest.raises(ValueError, match="slot 0: its last step has not been received"):
        envs.reset(options={"reset_mask": np.array([False, True])})
    assert caught.value.slot == 1 and envs.recv()[-1]["slot"].tolist() == [0] and envs.log(1)

    envs = make(2, on_fault="truncate")
    before, _ = envs.reset()
    frames, rewards, _, truncated, info = envs.step([0, 3])
    assert (rewards.tolist(), truncated.tolist(), info["_fault"].tolist()) == ([1, 0], [False, True], [False, True])
    assert "NaN" in info["fault"][1] and (frames[1] == before[1]).all()
    assert [envs.step([0, 0])[1].tolist() for _ in range(2)] == [[1, 0], [1, 1]]


def test_slots_can_be_stepped_without_waiting_for_a_slow_one(make):
    envs = make(obs_type="state", autoreset_mode="SameStep", timeout=3600)
    envs.reset()
    envs.send([4, 1, 2])
    states, _, terminated, _, info = envs.recv(2)
    rows = np.argsort(info["slot"])
    assert (info["slot"][rows].tolist(), terminated[rows].tolist()) == ([1, 2], [False, True])
    assert (states[rows[0]]["seen"], info["final_obs"][rows[1]]["seen"]) == (["+ArrowLeft"], ["+Space"])
    envs.send([0], info["slot"][rows[:1]])
    assert envs.recv(1)[0][0]["seen"] == ["+ArrowLeft", "-ArrowLeft"]


def test_a_seed_that_the_game_cannot_start_with_is_passed_over(make):
    def outcomes(env):
        for seed in [0, *[None] * 7]:
            try:
                yield int(np.sum(env.reset(seed=seed)[1]["episode_seed"]))
            except errors.GameError:
                yield None

    seeds = list(outcomes(make(1, options={"flaky": 0.3})))
    assert None in seeds[:-1] and seeds == list(outcomes(make(1, options={"flaky": 0.3}, vectorization_mode="sync")))
    envs = make(1, options={"flaky": 0.3}, on_fault="truncate", autoreset_mode="SameStep")
    envs.reset(seed=0)
    played = [int(envs.step([2])[-1]["episode_seed"][0]) for _ in seeds[1:]]
    assert all(seed in (None, found) for seed, found in zip(seeds[1:], played, strict=True))


def test_threads_take_turns_and_an_ended_slot_ignores_its_action(make):
    envs = make(2, max_steps=None)
    envs.reset()
    with ThreadPoolExecutor(2) as threads:
        assert sum(stepped[1].sum() for stepped in threads.map(envs.step, [[0, 0]] * 8)) == 16
    assert envs.step([2, 0])[2][0] and envs.step([-1, 0])[1][0] == 0


def test_bad_arguments_move_no_slot(make):
    envs = make(2, obs_type="state")
    envs.reset()
    for said, call in [
        ("need 2 actions", lambda: envs.step([1])),
        ("the action is 6", lambda: envs.step([1, 6])),
        ("need 2 actions", lambda: envs.step(np.array(1))),
        ("the seed is 1.5", lambda: envs.reset(seed=1.5)),
        ("use NextStep", lambda: make(autoreset_mode="later")),
        ("need 2 seeds", lambda: envs.reset(seed=[1])),
        ("not all false", lambda: envs.reset(options={"reset_mask": np.zeros(2, bool)})),
        ("`num_envs` is 0", lambda: make(0)),
    ]:
        with pytest.raises(ValueError, match=said):
            call()
    assert [state["seen"] for state in envs.step([1, 0])[0]] == [["+ArrowLeft"], []]
