"""The MiniWoB++ family: its state, typing, and its time limit."""

import time
from pathlib import Path

import muniverse
import pytest

GAMES = str(Path(__file__).parents[3] / "games")
STEP = 1 / 15


def open_task(name, **keywords):
    return muniverse.Env(muniverse.spec_for_name(f"Miniwob{name}-v0", GAMES), **keywords)


def find(env, **traits):
    return [element for element in env.state()["elements"] if traits.items() <= element.items()]


def click(env, **traits):
    x, y, width, height = find(env, **traits)[0]["box"]
    return env.step(STEP, *(f"{action} {x + width / 2} {y + height / 2}" for action in ("move", "+left", "-left")))


def test_the_fields_and_boxes_lead_to_the_raw_reward():
    with open_task("ClickButton") as env:
        for seed in range(3):
            env.reset(seed=seed)
            state = env.state()
            target = state["fields"]["target"]
            assert state["instruction"] == f'Click on the "{target}" button.'
            assert find(env, id="query")[0]["box"] == [0, 0, 160, 50]
            assert env.step(5) == (0, False)
            assert click(env, tag="button", text=target) == (1, True)
            assert not env.truncated
            assert env.state()["instruction"] == state["instruction"]
            assert env.observe()[1, 1].tolist() == [255, 255, 0], "the task is still shown"


def test_a_list_of_targets_is_a_list():
    with open_task("ClickCheckboxes") as env:
        env.reset(seed=0)
        targets = env.state()["fields"]["targets"]
        for target in targets:
            click(env, tag="#text", text=target)
        assert len(find(env, type="checkbox", checked=True)) == len(targets) > 1
        assert click(env, text="Submit") == (1, True)


def test_any_text_can_be_typed_and_corrected():
    with open_task("EnterText") as env:
        env.reset(seed=0)
        click(env, tag="input")
        empty = env.observe()
        env.step(STEP, "+KeyA shift", "+Digit2 shift", "+Space =é", "+KeyZ", "+Backspace")
        assert find(env, focused=True)[0]["value"] == "A@é"
        assert (env.observe() != empty).any()
        env.step(STEP, "+KeyA control", *(f"+Space ={letter}" for letter in env.state()["fields"]["text"]))
        assert env.step(STEP, "+Tab", "+Enter") == (1, True)


def test_only_what_is_scrolled_into_view_is_listed():
    with open_task("OrderFood") as env:
        env.reset(seed=0)
        assert find(env, text="Appetizers") and not find(env, tag="button")
        env.step(STEP, "wheel 80 120 0 1000")
        assert find(env, tag="button") and not find(env, text="Appetizers")
        boxes = [element["box"] for element in find(env)]
        assert all(0 <= x < x + width <= 160 and 0 <= y < y + height <= 210 for x, y, width, height in boxes)


def test_the_time_limit_is_in_game_time_and_truncates():
    with open_task("ClickButton") as env:
        env.reset(seed=0)
        assert env.step(env.state()["timeLimit"] - 0.1) == (0, False)
        time.sleep(0.5)
        assert env.step(0.05) == (0, False)
        assert env.step(0.1) == (-1, True)
        assert env.truncated


def test_the_test_mode_asks_for_what_training_keeps_back():
    for mode, target in (("train", "ONE"), ("test", "TWO")):
        with open_task("ClickTestTransfer", options={"data_mode": mode}) as env:
            env.reset(seed=0)
            assert env.state()["fields"] == {"target": target}
    with open_task("ClickTest", options={"data_mode": "tset"}) as env, pytest.raises(muniverse.errors.GameError):
        env.reset(seed=0)
