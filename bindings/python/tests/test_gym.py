"""One Gymnasium environment. This file and the next run on both of the supported releases."""

import pickle
import warnings

import gymnasium
import muniverse
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete, MultiDiscrete
from gymnasium.utils.env_checker import check_env
from muniverse import errors


@pytest.fixture
def make(games_dir):
    made = []

    def make(name="Own-v0", **keywords):
        made.append(gymnasium.make("muniverse/Game", name=name, games_dir=games_dir, **keywords))
        return made[-1]

    yield make
    for env in made:
        env.close()


def seen_after(env, actions, seed=0):
    env.reset(seed=seed)
    return [env.step(action) for action in actions][-1][0]["seen"]


def assert_clean(env):
    with env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def test_every_game_is_registered_and_made_without_a_browser(monkeypatch):
    monkeypatch.setenv("MUNIVERSE_CHROME", "/absent")
    for spec in muniverse.env_specs():
        with gymnasium.make(f"muniverse/{spec['Name']}") as env:
            assert env.observation_space.shape == (spec["Height"], spec["Width"], 3)
            assert env.spec.max_episode_steps == spec["MaxSteps"] and env.spec.to_json()


@pytest.mark.parametrize("name", ["ProbeGl-v0", "Game2048-v0", "NewbieCards-v0", "TRexRunner-v0"])
def test_check_env_is_clean(name):
    assert_clean(gymnasium.make(f"muniverse/{name}"))


@pytest.mark.parametrize(
    "keywords",
    [
        {"actions": "keys", "size": (84, 84), "grayscale": True, "sticky_actions": 0.25},
        {"actions": "box", "obs_type": "state", "step_seconds": 0.1},
    ],
)
def test_check_env_is_clean_with_options(keywords):
    assert_clean(gymnasium.make("muniverse/ProbeCanvas-v0", **keywords))


@pytest.mark.parametrize(
    ("name", "keywords", "space", "actions", "seen"),
    [
        ("Own-v0", {}, Discrete(6), [1, 1, 0], "+ArrowLeft,-ArrowLeft"),
        ("Tapped-v0", {}, Discrete(6), [1, np.array(1)], "+ArrowLeft,-ArrowLeft,+ArrowLeft"),
        ("Own-v0", {"actions": [["ArrowLeft", "Space"]]}, Discrete(1), [0], "+ArrowLeft,+Space"),
        ("Own-v0", {"actions": "keys"}, MultiDiscrete([2] * 5), [[1, 1, 0, 0, 0]], "+ArrowLeft,+Space"),
        ("Tap-v0", {}, Discrete(2), [0, 1, 1, 0], "mousemove 20 25,mousedown 20 25,mouseup 20 25"),
        (
            "Point-v0",
            {},
            MultiDiscrete([40, 50, 3, 2]),
            [[1, 2, 1, 0], [39, 49, 0, 1]],
            "mousemove 1 2,mousedown 1 2,+ArrowLeft,mousemove 39 49,mouseup 39 49",
        ),
        (
            "Point-v0",
            {"actions": "discrete", "grid": (4, 5)},
            Discrete(22),
            [2 + 7],
            "mousemove 35 15,mousedown 35 15,mouseup 35 15",
        ),
        ("Point-v0", {"actions": "box"}, Box(-1, 1, (4,)), [[-3, 1, 0.5, -1]], "mousemove 0 49,mousedown 0 49"),
    ],
)
def test_each_action_space_sends_its_events(make, name, keywords, space, actions, seen):
    env = make(name, obs_type="state", disable_env_checker=True, **keywords)
    assert (env.action_space, ",".join(seen_after(env, actions))) == (space, seen)


def test_a_seed_is_the_episode_s_own_and_decides_the_later_ones(make, games_dir):
    env = make(obs_type="state")
    episodes = [env.reset(seed=2**64 - 1), env.reset(), env.reset()]
    assert episodes == [env.reset(seed=2**64 - 1), env.reset(), env.reset()]
    assert len({state["luck"] for state, _ in episodes}) == 3
    with muniverse.Env(muniverse.spec_for_name("Own-v0", games_dir)) as bare:
        for state, info in episodes:
            bare.reset(info["episode_seed"])
            assert bare.state() == state


def test_endings_are_told_apart(make):
    def ending(env, actions):
        env.reset()
        return [env.step(action) for action in actions][-1][1:4]

    env = make()
    assert ending(env, [2]) == (1, True, False)
    assert ending(env, [5]) == (1, False, True)
    assert ending(env, [0] * 4) == (1, False, False) and ending(env, [0] * 5) == (1, False, True)
    assert ending(make(max_steps=None, step_seconds=0.18), [0] * 6) == (3, False, False)


def test_sticky_actions_repeat_the_last_one_as_often_as_asked(make):
    env = make(obs_type="state", sticky_actions=0.25, max_steps=None)
    seen = seen_after(env, [1, 0] * 200)
    # A step that sticks loses its own change and, unless that sticks too, the next one's: 3 in 5 remain.
    assert 200 < len(seen) < 280
    assert seen == seen_after(env, [1, 0] * 200) != seen_after(env, [1, 0] * 200, seed=1)


def test_rendering_gives_the_frame_in_rgb_and_a_pickle_keeps_the_options(make):
    env = pickle.loads(pickle.dumps(make(render_mode="rgb_array", grayscale=True, size=(8, 9)).unwrapped))
    with env:
        env.reset()
        frame = env.step(0)[0]
        assert frame.shape == (9, 8, 1) and np.array_equal(env.render(), frame.repeat(3, axis=2))


def test_bad_arguments_are_named_and_change_nothing(make):
    for said, keywords in [
        ("did you mean Own-v0", {"name": "Own"}),
        ("this game's keys", {"actions": [["KeyZ"]]}),
        ("use discrete, keys", {"actions": "stick"}),
        ("keys alone", {"name": "Point-v0", "actions": "keys"}),
        ("from 0 to 1", {"sticky_actions": 2}),
        ("`step_seconds` is 1e-09", {"step_seconds": 1e-9}),
        ("Settings.timeout", {"timeout": None}),
        ("no backend", {"backend": "cloud"}),
        ("no keyword 'sise'", {"sise": (8, 8)}),
        ("`grid`'s rows", {"grid": (4, 51)}),
    ]:
        with pytest.raises(ValueError, match=said):
            make(**keywords)
    env = make("Point-v0", obs_type="state", disable_env_checker=True)
    env.reset()
    for action in ([40, 0, 0, 0], [0.5, 0, 0, 0], [0, 0, 0], 1, "text"):
        with pytest.raises(errors.InvalidError, match="the action is"):
            env.step(action)
    assert env.step([1, 1, 0, 0])[0]["seen"] == ["mousemove 1 1"]
