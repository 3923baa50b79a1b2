"""`muniverse view`."""

import base64
import io
import json
import os
import shutil
from pathlib import Path

import muniverse
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

STEP = 1 / 15
INPUTS = [[], ["+Space"], ["move 20 45", "+left 20 45"], ["-Space", "-left 20 45"], ["+ArrowLeft"], ["+Enter"]]


def record(games_dir, folder, inputs, all_canvas=True, **keywords):
    """Returns the recording's folder, and the frames that the game showed."""
    spec = muniverse.spec_for_name("Own-v0", games_dir) | {"AllCanvas": all_canvas}
    with muniverse.Env(spec, games_dir=games_dir, record=folder, **keywords) as env:
        env.reset(seed=2**64 - 1)
        frames = [env.observe()]
        for events in inputs:
            env.step(STEP, *events)
            frames.append(env.observe())
    return next(folder.iterdir()), frames


def shown_at(page, step):
    expect(page.locator("body")).to_have_attribute("data-step", str(step))
    png = base64.b64decode(page.evaluate("frame.toDataURL()").partition(",")[2])
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def go_to(page, step):
    page.fill("#target", str(step))
    page.keyboard.press("Enter")
    return shown_at(page, step)


def open_first(page, server):
    page.goto(server.address)
    expect(page.locator("tbody a").first).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#facts")).to_contain_text("Length")


def column(page, number):
    return page.locator(f"tbody td:nth-child({number})").all_inner_texts()


def test_the_player_shows_each_step_s_frame_keys_pointer_and_reward(serve, page, games_dir, tmp_path):
    _, frames = record(games_dir, tmp_path, INPUTS)
    open_first(page, serve("view", tmp_path))
    assert (shown_at(page, 0) == frames[0]).all()
    assert str(2**64 - 1) in page.inner_text("#facts")
    for key, step in [("n", 2), ("ArrowRight", 3)]:
        page.keyboard.press(key)
        assert (shown_at(page, step) == frames[step]).all()
    assert page.locator("kbd.held").all_inner_texts() == ["Space"]
    assert page.locator("#now dd").all_inner_texts() == [
        "0",
        "Space",
        "20 45, left button down",
        "move 20 45, +left 20 45",
    ]
    frame, marker = page.locator("#frame").bounding_box(), page.locator("#pointer.pressed").bounding_box()
    assert (marker["x"] + marker["width"] / 2 - frame["x"]) / frame["width"] == pytest.approx(20 / 80, abs=0.01)
    assert page.inner_text("#highest") == "Highest 3"

    page.keyboard.press("Space")
    assert (shown_at(page, 6) == frames[6]).all()
    assert (page.inner_text("#score"), page.inner_text("#time")) == ("3", "0:00.4")
    plot = page.locator("#plot").bounding_box()
    page.mouse.click(plot["x"] + plot["width"] / 6, plot["y"] + 20)
    assert (shown_at(page, 1) == frames[1]).all()


@pytest.mark.parametrize("all_canvas", [True, False])
def test_inputs_alone_are_drawn_in_any_order(serve, page, games_dir, tmp_path, all_canvas):
    _, frames = record(games_dir, tmp_path / "kept", [[]] * 600 + INPUTS, all_canvas, inputs_only=True)
    games = shutil.copytree(games_dir, tmp_path / "games")
    open_first(page, serve("view", tmp_path / "kept", "--games-dir", games))
    for step in (0, 590, 589, 301, 606, 4, 5):
        assert (go_to(page, step) == frames[step]).all(), step
    if all_canvas:
        # It has been played once, which is all it takes.
        (games / "own/index.html").write_text("")
        assert (go_to(page, 101) == frames[101]).all()


def test_the_page_says_why_inputs_cannot_be_drawn(serve, page, games_dir, tmp_path):
    folder, _ = record(games_dir, tmp_path, INPUTS, inputs_only=True)
    open_first(page, serve("view", folder))
    expect(page.locator("#problem")).to_contain_text("give its `--games-dir`")
    page.keyboard.press("End")
    expect(page.locator("#score")).to_have_text("3")

    journal = folder / "journal.jsonl"
    journal.write_text(journal.read_text().replace('"reward":1.0', '"reward":5.0', 1))
    open_first(page, serve("view", folder, "--games-dir", games_dir))
    go_to(page, 2)
    expect(page.locator("#problem")).to_contain_text("step 2 differs: the reward is 1, but 5 was recorded")
    expect(page.locator("#frame")).to_contain_class("stale")


def test_a_thousand_recordings_are_sorted_searched_and_paged(serve, page, games_dir, tmp_path, markup):
    model, _ = record(games_dir, tmp_path / "model", [[]], inputs_only=True)
    header = (model / "journal.jsonl").read_text().splitlines()[0]
    shutil.rmtree(model)

    def write(name, steps, reward):
        (tmp_path / name).mkdir(parents=True)
        lines = [header, *[json.dumps({"ns": 66666666, "reward": reward})] * steps, json.dumps({"end": steps})]
        (tmp_path / name / "journal.jsonl").write_text("\n".join(lines) + "\n")

    for number in range(997):
        write(f"day{number % 3}/run{number}", 1 + number % 7, number - 500)
    write("long", 100_000, 0.5)
    write(markup.replace("/", ""), 1, 0)
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/info.json").write_text(markup)

    page.goto(serve("view", tmp_path).address)
    expect(page.locator("#count")).to_have_text("1,000 recordings")
    page.get_by_role("button", name="Return").press("Enter")
    assert column(page, 4)[:3] == ["50,000", "3,451", "3,402"]
    page.get_by_role("button", name="Return").press("Enter")
    assert column(page, 4)[:2] == ["-3,458", "-3,409"]
    page.get_by_role("button", name="Next").press("Enter")
    assert (page.inner_text("#range"), len(column(page, 1))) == ("101 to 200", 100)
    page.fill("#search", "ONERROR")
    assert column(page, 1) == [markup.replace("/", "")]
    page.fill("#search", "broken")
    assert "info.json is damaged" in column(page, 2)[0]
    assert page.locator("main img, main script").count() == 0

    page.fill("#search", "long")
    page.keyboard.press("Enter")
    expect(page.locator("#highest")).to_have_text("Highest 50,000")
    page.keyboard.press("End")
    expect(page.locator("#steps")).to_have_text("100,000")
    write("later", 1, 0)
    page.goto(page.url.partition("player")[0] + "recordings.html")
    expect(page.locator("#count")).to_have_text("1,001 recordings")


def test_the_original_s_recording_plays(serve, page):
    if "MUNIVERSE_TEST_DATA" not in os.environ:
        pytest.skip("without MUNIVERSE_TEST_DATA")
    folder = Path(os.environ["MUNIVERSE_TEST_DATA"], "original")
    recording = muniverse.Recording(next(folder.glob("recording_*")))
    open_first(page, serve("view", folder))
    assert (shown_at(page, 0) == recording.read_obs(0)).all()
    page.keyboard.press("End")
    assert (shown_at(page, recording.num_steps) == recording.read_obs(recording.num_obs - 1)).all()
    assert float(page.inner_text("#score")) == sum(step.reward for step in recording.steps())


def test_a_missing_or_empty_folder_says_so(serve, page, command, tmp_path):
    assert "cannot read the folder" in command("view", tmp_path / "none", succeeds=False)
    page.goto(serve("view", tmp_path).address)
    expect(page.locator("#folder")).to_contain_text(f"There is no recording in {tmp_path} yet. Record some with")
    assert "none" in command("view", tmp_path, "--games-dir", tmp_path / "none", succeeds=False)
    assert "each side must be" in command("view", tmp_path, "--size", "0x0", succeeds=False)


@pytest.mark.parametrize("share", [0, 0.5, 0.95])
def test_a_cut_list_of_steps_is_marked_and_shows_each_step_s_own_frame(serve, page, games_dir, tmp_path, share):
    record(games_dir, tmp_path / "whole", [[]])
    folder, frames = record(games_dir, tmp_path / "cut", [["+Space"]] + [[]] * 40)
    info = (folder / "info.json").read_bytes()
    (folder / "info.json").write_bytes(info[: int(len(info) * share)])
    page.goto(serve("view", tmp_path, "--salvage", "--games-dir", games_dir).address)
    expect(page.locator("tbody .damaged")).to_contain_text("info.json is damaged")
    for _ in range(2):
        page.get_by_role("button", name="Return").click()
        assert column(page, 8)[-1] == "salvaged"
    page.locator("tbody a").last.click()
    expect(page.locator("#facts")).to_contain_text("is damaged")
    for step in (1, 20, 41 if share < 0.9 else 30):
        assert (go_to(page, step) == frames[step]).all(), step


def test_cut_and_missing_frames_are_drawn_again_below_an_unrelated_info(serve, page, games_dir, tmp_path):
    (tmp_path / "info.json").write_text('{"experiment": 1}')
    cut, frames = record(games_dir, tmp_path / "a", INPUTS)
    (cut / "frames/2.png").write_bytes((cut / "frames/2.png").read_bytes()[:40])
    shutil.rmtree(record(games_dir, tmp_path / "b", INPUTS)[0] / "frames")
    page.goto(serve("view", tmp_path, "--games-dir", games_dir).address + "?sort=Recording&ascending=1")
    expect(page.locator("tbody .damaged")).to_have_text(["1 frame cut or missing", "7 frames cut or missing"])
    page.locator("tbody a").first.click()
    for link in ("#next", "#list"):
        expect(page.locator("#facts")).to_contain_text("Length")
        assert (go_to(page, 2) == frames[2]).all()
        expect(page.locator("#notes")).to_contain_text("Drawn again from the seed")
        assert "--salvage" not in page.inner_text("#notes")
        with page.expect_navigation():
            page.click(link)
    assert "sort=Recording&ascending=1" in page.url


def test_the_list_fits_a_narrow_window_and_finds_a_seed_and_clicks_leave_the_keys(serve, page, games_dir, tmp_path):
    folder, _ = record(games_dir, tmp_path / ("deep/" * 12), [["+Space", "-Space"], []], inputs_only=True)
    journal = (folder / "journal.jsonl").read_text()
    (tmp_path / "other").mkdir()
    changed = journal.replace(str(2**64 - 1), "7").replace('"reward":1.0', '"reward":-0.00007')
    (tmp_path / "other/journal.jsonl").write_text(changed)
    page.goto(serve("view", tmp_path, "--games-dir", games_dir).address)
    expect(page.locator("#count")).to_have_text("2 recordings")
    for width in (1300, 1000, 800, 400):
        page.set_viewport_size({"width": width, "height": 760})
        assert page.evaluate("document.querySelector('table').getBoundingClientRect().right") <= width
    page.set_viewport_size({"width": 1200, "height": 760})
    page.fill("#search", "Seed 7")
    assert column(page, 4) == ["-0.00007"]
    page.keyboard.press("Enter")
    expect(page.locator(".axis")).to_have_text(["Highest 0", "Lowest -0.00007", "2 steps"])
    page.click("#forward")
    expect(page.locator("kbd.held")).to_have_text("Space")
    page.click("#speed")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#steps")).to_have_text("2")
    assert page.input_value("#speed") == "1"
