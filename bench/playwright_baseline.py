"""The benchmark's step done the usual way: Playwright, its clock, and a screenshot."""

import base64
import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Page, ViewportSize, sync_playwright

GAMES = Path(__file__).resolve().parent.parent / "games"
VIEWPORT = ViewportSize(width=320, height=480)
STEP_MILLISECONDS = 67  # Its clock takes whole milliseconds, and has a frame every 16.
WARM_UP_STEPS = 10
RELOADS = 9
START = "() => { window.world = startGame(draw); }"
SCORE_AND_CANVAS = "[world.score, document.querySelector('canvas').toDataURL()]"
# Without this, `toDataURL` may find a WebGL canvas already cleared.
PRESERVE_DRAWING_BUFFER = """{
  const native = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return native.call(this, kind, { preserveDrawingBuffer: true, willReadFrequently: true });
  };
}"""


class ProbeFiles(SimpleHTTPRequestHandler):
    """Serves `games/`, where the probes share one script."""

    def translate_path(self, path: str) -> str:
        return super().translate_path("/families/probe/game.js" if path.endswith("/game.js") else path)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def open_probe(browser_path: str, folder: str, init_script: str = "") -> Iterator[Page]:
    """A started probe under a paused clock, in a browser of its own."""
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(ProbeFiles, directory=GAMES)) as server,
        sync_playwright() as playwright,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=browser_path)
        try:
            page = browser.new_page(viewport=VIEWPORT)
            page.add_init_script(init_script or ";")
            page.clock.install(time=0)
            page.goto(f"http://127.0.0.1:{server.server_port}/{folder}/index.html")
            page.clock.pause_at(60)
            page.evaluate(START)
            yield page
        finally:
            browser.close()
            server.shutdown()


def by_screenshot(page: Page) -> tuple[float, bytes]:
    return page.evaluate("world.score"), page.screenshot()


def by_data_url(page: Page) -> tuple[float, bytes]:
    score, url = page.evaluate(SCORE_AND_CANVAS)
    return score, base64.b64decode(url.partition(",")[2])


def step_rate(page: Page, observe: Callable[[Page], tuple[float, bytes]], seconds: float) -> float:
    """Steps a second. The PNG is not decoded or scaled, which favours Playwright."""
    keys = ("ArrowLeft", "ArrowRight")
    presses = itertools.cycle([partial(send, key) for key in keys for send in (page.keyboard.down, page.keyboard.up)])

    def step() -> bytes:
        next(presses)()
        page.clock.run_for(STEP_MILLISECONDS)
        return observe(page)[1]

    if len({step() for _ in range(WARM_UP_STEPS)}) < WARM_UP_STEPS:
        raise RuntimeError("the probe's picture does not change under Playwright")
    steps, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        step()
        steps += 1
    return steps / elapsed


def reload_milliseconds(page: Page) -> float:
    """The median time to start again in the same tab, which keeps the last episode's storage."""
    times = []
    for _ in range(RELOADS):
        started = time.perf_counter()
        page.reload()
        page.evaluate(START)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)
