"""The `muniverse` command on PATH, driven by a real browser and by the official MCP client."""

import json
import os
import signal
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
# Its score counts key presses and its state is what it has seen. Enter ends it, and F spoils its score.
PAGE = """<body style="margin: 0"><canvas id=c width=80 height=60></canvas><script>
seen = []; points = 0; over = false; ticks = 0; luck = Math.random();
setInterval(() => {
  Object.assign(c.getContext("2d"), { fillStyle: `rgb(${luck * 255} ${++ticks >> 8} ${ticks & 255})` })
    .fillRect(0, 0, 80, 60);
}, 60);
onkeydown = ({ code }) => { seen.push("+" + code); points += code == "KeyF" ? NaN : 1; over = code == "Enter" };
onkeyup = ({ code }) => seen.push("-" + code);
onmousedown = onmouseup = ondblclick = onwheel = (event) => seen.push(`${event.type} ${event.x} ${event.y}`);
function poll() {
  const down = new Set(); let before = new Set();
  onkeydown = onmousedown = ({ code }) => down.add(code ?? "mouse");
  onkeyup = onmouseup = ({ code }) => down.delete(code ?? "mouse");
  setInterval(() => { seen.push(...down.difference(before)); before = new Set(down) }, 16);
}
muniverse = {
  init(options) {
    if (options.bad) throw "no such option";
    if (options.polls) poll();
    if (options.stateless) seen = null;
    if (options.slow) setInterval(() => { for (let i = 0; i < 2e7; i++) luck = luck * 3.9 * (1 - luck) }, 60);
    console.log(options.text);
  },
  score: () => points, done: () => over, state: () => seen ?? seen.broken,
};
</script>"""
MANIFEST = f"""
name = "Own-v0"
description = {json.dumps(MARKUP)}
controls = {json.dumps(MARKUP)}
width = 80
height = 60
all_canvas = true
keys = ["ArrowLeft", "ArrowRight", "Space", "KeyF", "Enter"]
mouse = "general"
variants = [
  {{ name = "OwnTapped-v0", tap_keys = true }},
  {{ name = "OwnTouched-v0", touch = true, gamepad = true }},
  {{ name = "OwnLocked-v0", mouse = "relative" }},
]
options = {{ text = {json.dumps(MARKUP)} }}
"""

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def games_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    (folder / "own").mkdir()
    (folder / "own/index.html").write_text(PAGE)
    (folder / "own/game.toml").write_text(MANIFEST)
    return folder


@pytest.fixture(scope="session")
def command():
    def run(*arguments, succeeds=True):
        done = subprocess.run(["muniverse", *map(str, arguments)], capture_output=True, text=True, timeout=120)
        assert (done.returncode == 0) == succeeds, done.stderr
        return done.stdout if succeeds else done.stderr

    return run


class Server:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(["muniverse", *map(str, arguments), "--no-open"], stdout=subprocess.PIPE)
        self.address = self.process.stdout.readline().decode().strip()
        self.root = self.address.rpartition("/")[0]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)


@pytest.fixture
def serve():
    servers = []
    yield lambda *arguments: servers.append(Server(*arguments)) or servers[-1]
    assert [server.stop() for server in servers] == [0] * len(servers)


@pytest.fixture(scope="module")
def browser(command):
    with sync_playwright() as playwright:
        path = command("doctor", "--browser-path").strip()
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture
def page(browser):
    """A page that must ask for nothing beyond loopback, and run no injected script."""
    with browser.new_context(viewport={"width": 1200, "height": 760}) as context:
        page, asked = context.new_page(), []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: asked.append(request.url))
        yield page
        assert all(url.startswith(("http://127.0.0.1:", "data:")) for url in asked)
        assert page.title() != "ran"
