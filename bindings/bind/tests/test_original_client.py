"""The original's own client, `muniverse` 0.1.1 from PyPI, against our `muniverse-bind` on PATH."""

import contextlib
import functools
import http.server
import json
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import muniverse
import pytest
from muniverse.errors import CallError

PAGE = """<body style="margin: 0"><canvas id=c width=40 height=30></canvas><script>
let points = 0, limit;
const paint = (color) => Object.assign(c.getContext("2d"), { fillStyle: color }).fillRect(0, 0, 40, 30);
onkeydown = (event) => { points += event.keyCode; paint("red"); };
onkeypress = (event) => points += 1000;
onclick = (event) => points += event.clientX * event.clientY;
window.muniverse = {
  init(options) { faketime.pause(); paint("blue"); limit = Date.now() + options.millis; return Promise.resolve(); },
  step(millis) { faketime.advance(millis); return Promise.resolve(Date.now() >= limit); },
  score: () => Promise.resolve(points),
};</script>"""
OWN_SPEC = {
    "Name": "Own-v1",
    "VariantOf": "Own-v0",
    "Width": 40,
    "Height": 30,
    "AllCanvas": True,
    "Options": json.dumps({"millis": 1000}),
    "KeyWhitelist": ["KeyA"],
}


@pytest.fixture
def games_dir(tmp_path):
    (tmp_path / "games/Own-v0").mkdir(parents=True)
    (tmp_path / "games/Own-v0/index.html").write_text(PAGE)
    return tmp_path / "games"


def play_own_game(env):
    key = muniverse.key_for_code("KeyA")
    press = muniverse.MouseAction("mousePressed", x=3, y=5, click_count=1)
    env.reset()
    assert env.observe().shape == (30, 40, 3)
    assert env.observe()[29, 39].tolist() == [0, 0, 255]
    assert env.step(0.2, key.with_event("keyDown"), key.with_event("keyUp")) == (1065, False)
    assert env.step(0.2, key.with_event("rawKeyDown")) == (65, False)
    assert env.step(0.2, muniverse.key_for_code("KeyB").with_event("keyDown")) == (0, False)
    assert env.step(0.4, press, press.with_event("mouseReleased")) == (15, True)
    assert env.observe()[0, 0].tolist() == [255, 0, 0]
    with pytest.raises(CallError, match="episode is over"):
        env.step(0.1)


def test_it_is_the_original():
    assert hasattr(muniverse, "handle")


def test_unknown_names_are_none_and_misuse_is_a_call_error():
    assert muniverse.spec_for_name("Absent-v0") is None
    assert muniverse.key_for_code("Absent") is None
    with contextlib.closing(muniverse.Env(muniverse.spec_for_name("ProbeDom-v0"))) as env:
        with pytest.raises(CallError, match="call `reset` first"):
            env.step(0.1)
        env.reset()
        assert env.observe().shape == (480, 320, 3)


def test_threads_play_registered_games_at_once():
    def play(name):
        spec = muniverse.spec_for_name(name)
        spec["Options"] = '{"seconds": 4.99}'
        with contextlib.closing(muniverse.Env(spec)) as env:
            env.reset()
            first = env.observe()
            steps = [env.step(0.25, muniverse.MouseAction("mouseMoved", x=16 * index)) for index in range(20)]
            assert (env.observe() != first).any()
        return sum(reward for reward, _ in steps) > 0, [done for _, done in steps].index(True)

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(play, ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0"])) == [(True, 19)] * 3


def test_a_game_in_the_original_s_layout(games_dir, monkeypatch):
    monkeypatch.setenv("MUNIVERSE_GAMES_DIR", str(games_dir))
    with contextlib.closing(muniverse.Env(OWN_SPEC)) as env:
        play_own_game(env)


def test_in_a_container(games_dir, monkeypatch):
    built = subprocess.run(["muniverse", "image", "build"], capture_output=True, text=True)
    if built.returncode != 0:
        pytest.skip(built.stderr)
    image = built.stdout.split()[0]
    monkeypatch.setenv("MUNIVERSE_GAMES_DIR", str(games_dir))
    with contextlib.closing(muniverse.Env(OWN_SPEC, container=image)) as env:
        play_own_game(env)
        assert subprocess.check_output(["docker", "ps", "--quiet", "--filter", f"ancestor={image}"])


def test_in_the_user_s_chrome(games_dir, tmp_path):
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=games_dir)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), files)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    browser = subprocess.check_output(["muniverse", "doctor", "--browser-path"], text=True).strip()
    flags = ["--headless", "--remote-debugging-port=0", "--disable-background-networking", "--no-first-run"]
    flags += [f"--user-data-dir={tmp_path}/profile", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    chrome = subprocess.Popen(
        [browser, *flags, "about:blank"], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        address = next(line for line in chrome.stderr if "ws://" in line).split("/")[2]
        threading.Thread(target=chrome.stderr.read, daemon=True).start()
        game_host = f"127.0.0.1:{server.server_port}"
        with contextlib.closing(muniverse.Env(OWN_SPEC, chrome_host=address, game_host=game_host)) as env:
            play_own_game(env)
        assert chrome.poll() is None
    finally:
        os.killpg(chrome.pid, signal.SIGKILL)
        chrome.wait()
        server.shutdown()
