"""What training asks of the Gymnasium environments, beyond stepping one game."""

import json
import pickle

import gymnasium
import muniverse
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import FrameStackObservation
from muniverse.errors import InvalidError
from muniverse.gym import GymEnv
from muniverse.gym.vector import GymVectorEnv
from muniverse.task import Progress, Task

ALE = [
    "NOOP",
    "FIRE",
    "UP",
    "RIGHT",
    "LEFT",
    "DOWN",
    "UPRIGHT",
    "UPLEFT",
    "DOWNRIGHT",
    "DOWNLEFT",
    "UPFIRE",
    "RIGHTFIRE",
    "LEFTFIRE",
    "DOWNFIRE",
]
ALE += ["UPRIGHTFIRE", "UPLEFTFIRE", "DOWNRIGHTFIRE", "DOWNLEFTFIRE"]
NOT_ACTION = {"puzzle", "word", "board", "strategy", "web", "probe"}


def events_of(name, meanings, **keywords):
    task, progress, sent = Task(name, actions="joystick", **keywords), Progress(), []
    for meaning in meanings:
        events, progress = task.act(progress, ALE.index(meaning))
        sent.append(events)
    return sent


def test_every_action_game_has_the_joystick_and_it_does_something():
    for spec in muniverse.env_specs():
        assert spec["Genre"], spec["Name"]
        if spec["Genre"] not in NOT_ACTION:
            env = GymEnv(spec["Name"], actions="joystick")
            assert (env.action_space, env.get_action_meanings()) == (gymnasium.spaces.Discrete(18), ALE)
            assert any(events_of(spec["Name"], ALE)), spec["Name"]


def test_the_joystick_holds_the_manifest_s_keys_or_moves_the_pointer(games_dir):
    held = [["+ArrowUp", "+ArrowLeft", "+Space"], ["-ArrowUp", "-ArrowLeft", "-Space"]]
    assert events_of("OfflinexAsteroids-v0", ["UPLEFTFIRE", "DOWN"]) == held
    assert events_of("Lives-v0", ["LEFTFIRE", "UP"], games_dir=games_dir) == [[], ["+ArrowLeft"]]
    assert events_of("Pad-v0", ["UPLEFT"], games_dir=games_dir) == [["+ArrowLeft", "+pad 12", "+pad 14"]]
    moves = events_of("Point-v0", ["DOWNRIGHT", "FIRE", "NOOP", *["UP"] * 11], games_dir=games_dir)
    assert moves[:3] == [["move 22 28"], ["move 22 28", "+left 22 28"], ["-left 22 28"]]
    assert moves[-2:] == [["move 22 0"], []]


def test_discrete_actions_have_meanings_and_others_say_why_not(games_dir):
    assert GymEnv("Own-v0", games_dir=games_dir, actions=[[], ["KeyA", "Space"]]).get_action_meanings() == [
        "NOOP",
        "KeyA+Space",
    ]
    assert (
        GymEnv("Point-v0", games_dir=games_dir, actions="discrete", grid=(1, 1)).get_action_meanings()[2]
        == "CLICK 20 25"
    )
    with pytest.raises(InvalidError, match="several parts"):
        GymEnv("Point-v0", games_dir=games_dir).get_action_meanings()


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_frame_stack_is_gymnasium_s_in_one_environment_and_in_many(games_dir, mode):
    keywords = {"games_dir": games_dir, "size": (4, 5)}
    theirs = SyncVectorEnv([lambda: FrameStackObservation(GymEnv("Own-v0", **keywords), 3)] * 2, autoreset_mode=mode)
    ours = [
        SyncVectorEnv([lambda: GymEnv("Own-v0", frame_stack=3, **keywords)] * 2, autoreset_mode=mode),
        GymVectorEnv("Own-v0", 2, frame_stack=3, autoreset_mode=mode, **keywords),
    ]

    def play(envs):
        seen = [envs.reset(seed=1)[0]]
        for step in range(7):
            stacks, *_, info = envs.step([2 * (step == 1), 0])
            seen += [stacks, *(each for each in info.get("final_obs", []) if each is not None)]
        seen.append(envs.reset(options={"reset_mask": np.array([True, False])})[0])
        envs.close()
        return seen

    expected = play(theirs)
    assert all(
        envs.observation_space == theirs.observation_space and data_equivalence(play(envs), expected) for envs in ours
    )


def test_info_is_json_with_lives_and_both_gives_what_a_player_may_know(games_dir):
    with GymEnv("Lives-v0", games_dir=games_dir, obs_type="both") as env:
        assert json.dumps(env.reset(seed=2**64 - 1)[1]) == '{"episode_seed": 18446744073709551615, "lives": 9}'
        env.reset(seed=3)
        observation, *_, info = env.step(1)
        assert json.dumps(info) == '{"episode_seed": 3, "lives": 8}' and observation in env.observation_space
        assert observation["state"] == {"seen": ["+ArrowLeft"], "a": {"c": 2}}
    envs = GymVectorEnv("Lives-v0", 2, games_dir=games_dir, obs_type="both", autoreset_mode="SameStep")
    envs.reset(seed=3)
    observations, *_, info = envs.step([1, 2])
    assert (
        np.array_equal(observations["pixels"][0], observation["pixels"])
        and observations["state"][0] == observation["state"]
    )
    assert info["lives"].tolist() == [8, 9] and info["final_info"]["lives"][1] == 8
    assert info["final_obs"][1]["state"]["seen"] == ["+Space"]
    envs.close()


@pytest.mark.parametrize("draw_at_size", [False, True])
def test_a_video_has_its_own_size_and_colours_and_changes_no_observation(games_dir, draw_at_size):
    small = {"games_dir": games_dir, "size": (8, 10), "grayscale": True, "draw_at_size": draw_at_size}
    video = {"render_mode": "rgb_array", "render_size": (80, 100), **small}
    with (
        GymEnv("Own-v0", **video) as env,
        GymEnv("Own-v0", **small) as plain,
        GymEnv("Own-v0", games_dir=games_dir) as full,
    ):
        for each in (env, plain, full):
            each.reset(seed=1)
        for _ in range(2):
            assert np.array_equal(env.step(0)[0], plain.step(0)[0])
            picture, colour = env.render(), full.step(0)[0][0, 0]
            assert picture.shape == (100, 80, 3) and (picture == colour).all() and len(set(colour)) > 1
    envs = GymVectorEnv("Own-v0", 1, **video)
    envs.reset(seed=1), envs.step([0]), envs.step([0])
    assert np.array_equal(envs.render()[0], picture)
    envs.close()


def test_restore_brings_back_held_keys_the_stack_and_the_step_count(games_dir):
    keywords = {"games_dir": games_dir, "obs_type": "both", "frame_stack": 3, "max_steps": None}
    with gymnasium.make("muniverse/Game", name="Lives-v0", max_episode_steps=4, **keywords) as env:
        env.reset(seed=1), env.step(0)
        observation, *_, info = env.step(1)
        saved = pickle.dumps(env.unwrapped.save())
        first = [env.step(1), env.step(0)]
        assert [step[3] for step in first] == [False, True]
        for _ in range(2):
            assert data_equivalence(env.unwrapped.restore(pickle.loads(saved)), (observation, info))
            assert data_equivalence([env.step(1), env.step(0)], first)
            env.reset(seed=2)
    with pytest.raises(InvalidError, match="another `frame_stack`"):
        GymEnv("Lives-v0", games_dir=games_dir).restore(pickle.loads(saved))


def test_several_games_in_one_vector_give_what_each_gives_alone(games_dir):
    names = ["Lives-v0", "ProbeCanvasShort-v0"]
    keywords = {"games_dir": games_dir, "actions": "joystick", "size": (8, 8), "frame_stack": 2}
    envs = pickle.loads(pickle.dumps(gymnasium.make_vec("muniverse/Game", 3, name=names, **keywords)))
    alone = SyncVectorEnv([lambda name=name: GymEnv(name, **keywords) for name in [*names, names[0]]])
    results = [(each.reset(seed=5), *(each.step([2, 3, step]) for step in range(7))) for each in (envs, alone)]
    for (*ours, info), (*theirs, their_info) in zip(*results, strict=True):
        assert data_equivalence(ours, theirs) and info["game"].tolist() == [*names, names[0]]
        assert {key: info[key].tolist() for key in their_info} == {
            key: rows.tolist() for key, rows in their_info.items()
        }
    with pytest.raises(InvalidError, match="the action is 18"):
        envs.step([0, 18, 0])
    assert data_equivalence(envs.step([0, 0, 0])[:4], alone.step([0, 0, 0])[:4])
    assert envs.get_attr("action_space") == alone.get_attr("action_space")
    assert envs.call("get_action_meanings") == (ALE,) * 3 and envs.call("log")[2] == envs.log(2) != []
    envs.close(), alone.close()


@pytest.mark.parametrize(
    ("count", "keywords", "said"), [(2, {}, "give a `size`"), (2, {"size": (8, 8)}, "joystick"), (1, {}, "for 2 games")]
)
def test_games_that_do_not_fit_in_one_vector_are_refused(games_dir, count, keywords, said):
    with pytest.raises(InvalidError, match=said):
        GymVectorEnv(["Own-v0", "TRexRunner-v0"], count, games_dir=games_dir, **keywords)


@pytest.mark.parametrize(("limit", "is_truncated"), [(None, True), (-1, False)])
def test_in_make_vec_a_limit_of_none_is_the_registered_one(limit, is_truncated):
    envs = gymnasium.make_vec("muniverse/TicTacToe-v0", max_episode_steps=limit, actions=[[]], obs_type="state")
    envs.reset(seed=0)
    assert [envs.step([0])[3][0] for _ in range(100)] == [False] * 99 + [is_truncated]
    envs.close()
