import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import minari
import muniverse
import numpy as np
import pytest
from muniverse.minari import export

pytestmark = pytest.mark.filterwarnings("ignore:.*(set to|is) None")


@pytest.fixture(autouse=True)
def datasets(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path_factory.mktemp("datasets")))


def assert_plays_again(dataset, episodes):
    assert dataset.total_episodes == episodes
    with dataset.recover_environment() as env:
        assert (env.observation_space, env.action_space) == (dataset.observation_space, dataset.action_space)
        for episode, metadata in zip(dataset, dataset.storage.get_episode_metadata(range(episodes)), strict=True):
            first, _ = env.reset(seed=int(metadata["seed"]))
            frames, rewards, terminated, *_ = zip(*map(env.step, episode.actions), strict=True)
            assert np.array_equal([first, *frames], episode.observations)
            assert (list(rewards), list(terminated)) == (episode.rewards.tolist(), episode.terminations.tolist())
            assert episode.terminations[-1] != episode.truncations[-1]


@pytest.mark.parametrize(
    ("game", "flags", "size"),
    [
        ("Game2048-v0", [], None),
        ("NewbieCards-v0", ["--cursor"], None),
        ("ProbeCanvas-v0", ["--inputs-only"], (40, 60)),
    ],
)
def test_the_command_s_recordings_play_again_from_the_dataset(tmp_path, game, flags, size):
    arguments = ["run", game, "--seed", str(2**64 - 2), "--episodes", "2", "--steps", "12", "--record", tmp_path]
    subprocess.run([sys.executable, "-m", "muniverse", *arguments, *flags], check=True)
    assert_plays_again(export(tmp_path, "muniverse/random-v0", size=size), 2)


def test_a_wider_action_space_is_taken_if_the_recording_needs_it(tmp_path, games_dir):
    with gymnasium.make("muniverse/Game", name="Own-v0", games_dir=games_dir, actions="keys", record=tmp_path) as env:
        env.reset(seed=1)
        env.step(np.array([1, 0, 0, 0, 0]))
        env.step(np.array([0, 0, 0, 0, 0]))
        env.step(np.array([1, 1, 0, 0, 0]))
    dataset = export(tmp_path, "own-v0", games_dir=games_dir)
    assert dataset[0].actions[-1].tolist() == [1, 1, 0, 0, 0]
    assert_plays_again(dataset, 1)


@pytest.mark.parametrize(
    ("name", "scheme"), [("Touch-v0", "pointer"), ("Touch-v0", "fingers"), ("Pad-v0", "discrete"), ("Pad-v0", "keys")]
)
def test_each_device_s_actions_reach_the_game_and_come_back_from_a_recording(tmp_path, games_dir, name, scheme):
    with gymnasium.make("muniverse/Game", name=name, games_dir=games_dir, actions=scheme, record=tmp_path) as env:
        env.action_space.seed(1)
        env.reset(seed=1)
        rewards = [env.step(env.action_space.sample())[1] for _ in range(5)]
    assert max(rewards) > 10
    dataset = export(tmp_path, "devices-v0", games_dir=games_dir)
    assert dataset.action_space == env.action_space
    assert_plays_again(dataset, 1)


def test_the_wheel_s_actions_scroll_and_come_back_from_a_recording(tmp_path):
    actions = [[80, 90, 4, 0], [80, 90, 3, 0]]
    with gymnasium.make("muniverse/MiniwobSignAgreement-v0", actions="wheel", record=tmp_path) as env:
        top, _ = env.reset(seed=0)
        lower, back = (env.step(np.array(action))[0] for action in actions)
    assert (lower != top).any() and (back == top).all()
    dataset = export(tmp_path, "wheel-v0")
    assert dataset[0].actions.tolist() == actions
    assert_plays_again(dataset, 1)


def test_a_dataset_has_an_environment_only_if_that_draws_what_was_recorded(tmp_path, games_dir):
    spec = muniverse.spec_for_name("Own-v0", games_dir)
    for folder, changes, cursor in [("wide", {"Width": 60}, None), ("mixed", {}, None), ("mixed", {}, True)]:
        with muniverse.Env(spec | changes, cursor=cursor, record=tmp_path / folder) as env:
            env.reset()
            [env.step(1 / 15) for _ in range(7)]
    for folder in ("wide", "mixed"):
        with pytest.warns(match="has no environment"):
            assert export(tmp_path / folder, f"{folder}-v0", games_dir=games_dir).env_spec is None
    longer_than_the_limit = export(sorted((tmp_path / "mixed").iterdir())[:1], "long-v0", games_dir=games_dir)
    assert longer_than_the_limit.env_spec.kwargs["max_steps"] is None


def test_other_events_are_kept_as_text_and_a_failure_leaves_no_dataset(tmp_path):
    for size in ((40, 60), (20, 30)):
        with muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0"), size=size, record=tmp_path) as env:
            env.reset()
            env.step(0.5, "wheel 1 2 0 3")
    with pytest.raises(ValueError, match="give a `size`"):
        export(tmp_path, "mixed-v0")
    assert not minari.list_local_datasets()
    episode = export(tmp_path, "mixed-v0", size=(40, 60))[1]
    assert (json.loads(episode.actions[0]), episode.infos["seconds"].tolist()) == (["wheel 1 2 0 3"], [0, 0.5])


@pytest.mark.skipif("MUNIVERSE_TEST_DATA" not in os.environ, reason="it needs MUNIVERSE_TEST_DATA")
def test_the_original_s_recording_is_exported():
    (episode,) = export(Path(os.environ["MUNIVERSE_TEST_DATA"], "original"), "original-v0")
    assert (episode.observations.shape, episode.rewards.sum(), episode.terminations[-1]) == ((7, 480, 320, 3), 6, True)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("OfflinexSnake-v0", {"actions": [["ArrowDown"], ["ArrowUp"], ["ArrowRight"], ["ArrowLeft"]]}),
        ("BasicMissiles-v0", {"actions": "discrete", "grid": (3, 3)}),
        ("TRexRunner-v0", {"actions": "joystick", "sticky_actions": 0.5}),
        ("TRexRunner-v0", {"actions": "box"}),
    ],
)
@pytest.mark.parametrize("vector", [False, True])
def test_the_labels_are_the_actions_that_were_chosen(tmp_path, name, keywords, vector):
    keywords = {**keywords, "record": tmp_path / "recordings", "size": (8, 8)}
    env = (
        gymnasium.make_vec(f"muniverse/{name}", **keywords)
        if vector
        else gymnasium.make(f"muniverse/{name}", **keywords)
    )
    space = env.single_action_space if vector else env.action_space
    space.seed(0)
    actions = [space.sample() for _ in range(8)]
    env.reset(seed=0)
    for action in actions:
        env.step([action] if vector else action)
    env.close()
    dataset = export(keywords["record"], "chosen-v0")
    assert dataset.action_space == space and np.array_equal(dataset[0].actions, actions)
    with dataset.recover_environment() as again:
        frames = [again.reset(seed=0)[0], *(again.step(action)[0] for action in dataset[0].actions)]
    assert np.array_equal(frames, dataset[0].observations)


def test_each_game_gets_a_dataset_and_a_web_task_its_instruction(tmp_path):
    states = []
    for name in ("MiniwobClickButton-v0", "TicTacToe-v0"):
        with muniverse.Env(muniverse.spec_for_name(name), record=tmp_path / "recordings") as env:
            env.reset(0)
            env.step(1 / 15)
            states.append(env.state())
    web, other = export(tmp_path / "recordings", "me/demos-v0")
    assert (web.id, other.id) == ("me/MiniwobClickButton-v0/demos-v0", "me/TicTacToe-v0/demos-v0")
    assert [text.decode() for text in web[0].infos["instruction"]] == [states[0]["instruction"]] * 2
