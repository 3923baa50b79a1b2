"""Fingers, the gamepad and a locked pointer, in `play` and `view`."""

import muniverse
from muniverse.actions import notations
from playwright.sync_api import expect
from test_play import reaches, step_by_step
from test_view import go_to, open_first


def recorded(folder):
    [episode] = folder.iterdir()
    return [notations(step.events) for step in muniverse.Recording(episode).steps()]


def test_fingers_and_a_gamepad_are_played_recorded_and_shown(serve, page, command, games_dir, tmp_path):
    # No browser can be given a gamepad from outside.
    page.add_init_script("navigator.getGamepads = () => window.pads ?? []")
    server = serve("play", "OwnTouched-v0", "--games-dir", games_dir, "--record", tmp_path)
    page.goto(server.address)
    reaches(page, "ready")
    box, devtools = page.locator("#frame").bounding_box(), page.context.new_cdp_session(page)

    def place(x, y):
        return {"x": box["x"] + (x + 0.5) * box["width"] / 80, "y": box["y"] + (y + 0.5) * box["height"] / 60}

    def touch(kind, *places):
        points = [place(*each) | {"id": index} for index, each in enumerate(places)]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def set_pad(pad):
        page.evaluate("pads => (window.pads = pads, new Promise(requestAnimationFrame))", [pad])

    pad = {"mapping": "standard", "buttons": [{}, {"pressed": True}], "axes": [0, 0, 0.5, 0]}
    step_by_step(
        page,
        lambda: None,
        lambda: (touch("touchStart", (10, 20), (30, 40)), set_pad(pad)),
        lambda: (touch("touchEnd"), set_pad(None)),
        lambda: (page.mouse.click(**place(5, 6)), page.keyboard.press("z"), page.keyboard.down("a")),
        lambda: page.keyboard.up("a"),
    )
    assert server.stop() == 0
    assert recorded(tmp_path)[1:] == [
        ["+touch 0 10 20", "+touch 1 30 40", "+pad 1", "axis 2 0.5"],
        ["-touch 0 10 20", "-touch 1 30 40", "-pad 1", "axis 2 0"],
        ["+touch 0 5 6", "+pad 0", "axis 0 -1"],
        ["-touch 0 5 6", "-pad 0", "axis 0 0"],
    ]
    assert "frames match" in command("replay", *tmp_path.iterdir(), "--games-dir", games_dir)

    open_first(page, serve("view", tmp_path))
    go_to(page, 2)
    expect(page.locator("#now")).to_contain_text("0 at 10 20, 1 at 30 40")
    expect(page.locator("#now")).to_contain_text("button 1, axis 2 at 0.5")
    expect(page.locator("#fingers .pointer")).to_have_count(2)


def test_a_click_locks_the_pointer_and_moves_become_turns(serve, page, games_dir, tmp_path):
    server = serve("play", "OwnLocked-v0", "--games-dir", games_dir, "--record", tmp_path)
    page.goto(server.address)
    reaches(page, "ready")
    step_by_step(page, lambda: None, lambda: page.click("#frame"), lambda: None)
    page.wait_for_function("() => document.pointerLockElement")
    step_by_step(page, lambda: None)
    # DevTools' moves have no distance under a lock.
    move = "frame.dispatchEvent(new MouseEvent('mousemove', { movementX: 30, movementY: -4 }))"
    step_by_step(page, lambda: (page.evaluate(move), page.evaluate(move)))
    assert server.stop() == 0
    steps = recorded(tmp_path)
    # The lock may come before the click's step, and bring a move of its own.
    assert (steps[1][:2], steps[-1]) == (["move 40 30", "+left 40 30"], ["turn 60 -8"])
