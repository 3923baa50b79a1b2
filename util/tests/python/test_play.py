"""`muniverse play`."""

import re
import signal
import urllib.error
import urllib.request

import minari
import muniverse
import muniverse.minari
import pytest
from muniverse.actions import notations
from playwright.sync_api import expect


def reaches(page, phase):
    expect(page.locator("body")).to_have_attribute("data-phase", phase)


def step_by_step(page, *acts):
    for act in acts:
        before = int(page.inner_text("#steps"))
        act()
        page.keyboard.press("Alt+s")
        expect(page.locator("#steps")).to_have_text(str(before + 1))


def pixels(page):
    return page.evaluate("frame.toDataURL()")


@pytest.mark.filterwarnings("ignore:.*is set to None")
def test_a_game_is_found_and_won_by_keyboard_alone_and_becomes_a_dataset(serve, page, command, tmp_path, monkeypatch):
    page.goto(serve("play", "--record", tmp_path / "demos").address)
    expect(page.locator(".card").first).to_be_visible()
    page.keyboard.type("towers HANOI")
    expect(page.locator("#count")).to_have_text("1 game")
    expect(page.locator(".card img")).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    reaches(page, "ready")
    page.keyboard.type("1c2b1b3c1a2c1c")
    reaches(page, "over")
    assert page.inner_text("#score") == "1"

    [folder] = (tmp_path / "demos").iterdir()
    assert page.inner_text("#saved") == f"Saved {folder}"
    assert "frames match" in command("replay", folder)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    muniverse.minari.export(folder, "rings/person-v0")
    dataset = minari.load_dataset("rings/person-v0")
    assert dataset[0].actions.dtype.kind == "i", "Gymnasium's actions, and not events as text"
    page.go_back()
    expect(page.locator("#search")).to_have_value("towers HANOI")


def test_keys_and_the_mouse_reach_the_game_as_an_agent_s_would(serve, page, command, games_dir, tmp_path):
    server = serve("play", "Own-v0", "--seed", 7, "--games-dir", games_dir, "--record", tmp_path)
    page.goto(server.address)
    reaches(page, "ready")
    box, keys, mouse = page.locator("#frame").bounding_box(), page.keyboard, page.mouse
    scale = box["width"] / 80
    step_by_step(
        page,
        lambda: None,
        lambda: (keys.down("Space"), keys.down("ArrowLeft"), keys.down("ArrowLeft"), keys.press("q")),
        lambda: (keys.up("Space"), keys.press("ArrowRight")),
        lambda: keys.press("ArrowRight"),
        lambda: keys.up("ArrowLeft"),
        lambda: mouse.click(box["x"] + 20.5 * scale, box["y"] + 45.5 * scale),
        lambda: None,
    )
    assert (page.inner_text("#score"), page.inner_text("#time"), page.input_value("#seed")) == ("4", "0:00.5", "7")
    assert server.stop() == 0

    [folder] = tmp_path.iterdir()
    assert [notations(step.events) for step in muniverse.Recording(folder).steps()] == [
        [],
        ["+ArrowLeft", "+Space"],
        ["-Space", "+ArrowRight"],
        ["-ArrowRight"],
        ["-ArrowLeft", "+ArrowRight"],
        ["-ArrowRight", "move 20 45", "+left 20 45"],
        ["-left 20 45"],
    ]
    assert command("replay", folder, "--games-dir", games_dir) == "all 7 steps and 8 frames match\n"
    keys.press("Alt+s")
    expect(page.locator("#problem")).to_contain_text("has stopped")


def test_typing_and_clicks_keep_their_order_and_a_pause_lets_none_through(serve, page, games_dir, tmp_path):
    server = serve("play", "--games-dir", games_dir, "--record", tmp_path)
    page.goto(server.address)
    page.fill("#search", "OwnTapped")
    page.get_by_role("heading", name="OwnTapped-v0").click()
    reaches(page, "ready")
    step_by_step(page, lambda: None)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    page.click("#frame", position={"x": 1, "y": 1})
    page.keyboard.press("Space")
    step_by_step(page, *[lambda: None] * 6)
    page.click("#frame")
    page.keyboard.press("Enter")
    page.click("#pause")
    page.select_option("#speed", "0.5")
    expect(page.locator("#steps")).to_have_text(re.compile(r"^\d\d+$"))
    page.click("#step")
    expect(page.locator("#stage")).to_be_focused()
    server.process.send_signal(signal.SIGHUP)
    assert server.process.wait(60) == 0

    recording = muniverse.Recording(next(tmp_path.iterdir()))
    presses = [event for step in recording.steps() for event in notations(step.events) if event[0] == "+"]
    assert (presses, recording.is_finished) == (["+ArrowLeft", "+ArrowRight", "+left 0 0", "+Space"], True)


def test_pause_slow_motion_and_seeds(serve, page, games_dir, tmp_path):
    server = serve("play", "Own-v0", "--seed", 2**64 - 1, "--games-dir", games_dir, "--record", tmp_path)
    page.goto(server.address)
    reaches(page, "ready")
    step_by_step(page, lambda: None)
    first = pixels(page)
    page.keyboard.press("Alt+m")
    expect(page.locator("#speed")).to_have_value("0.25")
    page.keyboard.press("Alt+p")
    expect(page.locator("#steps")).to_have_text(re.compile(r"^([4-9]|\d\d+)$"))
    page.keyboard.press("Alt+q")
    reaches(page, "paused")
    expect(page.locator("#pause")).to_be_focused()

    page.fill("#seed", "seven")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text('The seed "seven" is not a whole number')
    reaches(page, "paused")
    for seed, is_same in [(2**64 - 1, True), (8, False)]:
        page.fill("#seed", str(seed))
        page.keyboard.press("Enter")
        reaches(page, "ready")
        step_by_step(page, lambda: None)
        assert (pixels(page) == first) == is_same
    page.keyboard.press("Alt+n")
    reaches(page, "ready")
    assert page.input_value("#seed") != "8"
    server.stop()
    lengths = {step.seconds for folder in tmp_path.iterdir() for step in muniverse.Recording(folder).steps()}
    assert len(list(tmp_path.iterdir())) == 3, "the episode with no step is not kept"
    assert list(lengths) == [pytest.approx(1 / 15)], "slow motion changes no step"


def test_a_game_s_text_stays_text_and_its_fault_is_shown(serve, page, games_dir, markup):
    page.goto(serve("play", "--games-dir", games_dir).address)
    expect(page.locator(".card p").first).to_have_text(markup)
    page.locator(".card").first.click()
    reaches(page, "ready")
    page.click("summary")
    for part in ("#description", "#controls", "#log"):
        expect(page.locator(part)).to_contain_text(markup)
    page.focus("#stage")
    page.keyboard.press("f")
    reaches(page, "failed")
    expect(page.locator("#problem")).to_contain_text("NaN")
    page.keyboard.press("Alt+r")
    reaches(page, "ready")
    assert page.locator("main img, main script").count() == 0


def test_nothing_is_served_without_the_secret(serve, command, tmp_path):
    server = serve("play")
    origin, secret = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/([0-9a-f]{32})", server.root).groups()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert opener.open(f"{server.root}/games").headers["Referrer-Policy"] == "no-referrer"
    for path in ("", "games", "gallery.html", "seat", f"{secret[::-1]}/games", f"{secret}/..%2Fmod.rs"):
        with pytest.raises(urllib.error.HTTPError, match="404"):
            opener.open(f"{origin}/{path}")
    assert secret not in serve("play").root
    assert "try another `--port`" in command("play", "--port", origin.rpartition(":")[2], succeeds=False)
    assert "did you mean RingsAndPoles-v0" in command("play", "RingsAndPole", succeeds=False)
    (tmp_path / "file").touch()
    assert "cannot record in" in command("play", "--record", tmp_path / "file", succeeds=False)


def events_in(folder):
    return [notations(step.events) for step in muniverse.Recording(next(folder.iterdir())).steps()]


def test_controls_leave_keys_held_the_speed_lasts_and_a_stopped_command_is_noticed(serve, page, games_dir, tmp_path):
    server = serve("play", "Own-v0", "--games-dir", games_dir, "--record", tmp_path)
    page.goto(server.address)
    reaches(page, "ready")
    page.select_option("#speed", "held")
    page.click(".brand")
    page.go_back()
    reaches(page, "ready")
    page.click("#pause")
    reaches(page, "playing")
    page.click("#pause")
    page.keyboard.down("ArrowLeft")
    for control in ("#step", "summary", "#step"):
        page.click(control)
    expect(page.locator("#steps")).to_have_text("2")
    assert server.stop() == 0
    reaches(page, "lost")
    expect(page.locator("#recording")).to_be_hidden()
    expect(page.locator("button:enabled")).to_have_count(0)
    assert events_in(tmp_path) == [["+ArrowLeft"], []]


def test_a_task_gets_what_was_typed_plays_out_and_says_how_it_ended(serve, page, tmp_path):
    page.goto(serve("play", "MiniwobEnterText-v0", "--seed", 1, "--record", tmp_path).address + "&speed=0")
    reaches(page, "ready")
    expect(page.locator("#left")).to_have_text("0:10.0")
    for code, key in [("Numpad7", "7"), ("KeyA", "A"), ("NumpadAdd", "+")]:
        for kind in ("keydown", "keyup"):
            page.dispatch_event("#stage", kind, {"code": code, "key": key})
    expect(page.locator("#steps")).to_have_text(re.compile(r"^([6-9]|\d\d)$"))
    page.dblclick("#frame", position={"x": 300, "y": 3})
    page.select_option("#speed", "1")
    reaches(page, "over")
    expect(page.locator("#banner")).to_contain_text("Out of time, with a score of -1.")
    expect(page.locator("#pause")).to_be_disabled()
    presses = [event for step in events_in(tmp_path) for event in step if event[0] == "+"]
    assert presses[:5] == ["+Digit7", "+ShiftLeft", "+KeyA", "+ShiftLeft", "+Equal"]
    assert [event.endswith(" x2") for event in presses[5:]] == [False, True]


@pytest.mark.parametrize("flags", [[], ["--inputs-only"]])
def test_a_recording_whose_folder_has_vanished_is_an_error(serve, page, games_dir, tmp_path, flags):
    page.goto(serve("play", "Own-v0", "--games-dir", games_dir, "--record", tmp_path / "kept", *flags).address)
    reaches(page, "ready")
    step_by_step(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator("#banner")).to_contain_text("Won, with a score of 1.")
    page.keyboard.press("Alt+r")
    reaches(page, "ready")
    step_by_step(page, lambda: None)
    (tmp_path / "kept").rename(tmp_path / "gone")
    page.keyboard.press("Alt+r")
    expect(page.locator("#problem")).to_contain_text("recording is lost")
    expect(page.locator("#saved")).to_be_hidden()
    page.keyboard.press("Alt+r")
    reaches(page, "ready")


def test_bad_flags_are_refused_at_the_start(command, games_dir, tmp_path):
    for flags, problem in [
        (["--size", "0x0"], "each side must be"),
        (["ProbeCanvas-v0", "--games-dir", tmp_path / "none"], "none"),
        (["Own-v0", "--games-dir", games_dir, "--options", '{"bad": 1}'], "no such option"),
    ]:
        assert problem in command("play", *flags, succeeds=False)


def test_a_game_whose_state_fails_can_still_be_played(serve, page, games_dir):
    page.goto(serve("play", "Own-v0", "--games-dir", games_dir, "--options", '{"stateless": true}').address)
    reaches(page, "ready")
    step_by_step(page, lambda: None)


def test_the_gallery_starts_with_the_best_and_knows_genres_and_other_names(serve, page):
    page.goto(serve("play").address)
    names = page.locator(".card h2")
    expect(names.first).to_have_text("Freedoom1-v0")
    for search, name in {"dino": "TRexRunner-v0", "click-button": "MiniwobClickButton-v0"}.items():
        page.fill("#search", search)
        expect(names.first).to_have_text(name)
    page.fill("#search", "")
    page.select_option("#genre", "runner")
    expect(names).to_have_text(["TRexRunner-v0", "LittleGlide-v0", "TerminalRunner-v0"])
