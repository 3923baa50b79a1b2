"""The benchmark's step done the usual way: Playwright, its clock, and a screenshot. It gets the files that we play."""

import base64
import itertools
import json
import mimetypes
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock, Thread
from urllib.parse import unquote, urlsplit

from muniverse import _native
from muniverse.spec import Spec, find_spec
from muniverse.support.settings import Settings
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

SET_UP = Path(__file__).with_name("playwright-page.js").read_text()
STEP_MILLISECONDS = 67  # Its clock takes whole milliseconds, and has a frame every 16.
WARM_UP_STEPS = 10
RELOADS = 9
MAX_STEPS_TO_START = 1000
# Some games link to fonts and trackers.
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
IS_OVER = "(muniverse.score(), Boolean(muniverse.done()))"
# Without this, `toDataURL` may find a WebGL canvas already cleared.
PRESERVE_DRAWING_BUFFER = """{
  const native = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return native.call(this, kind, { preserveDrawingBuffer: true, willReadFrequently: true });
  };
}"""

Observer = Callable[[Page], tuple[bool, bytes]]


def by_screenshot(page: Page) -> tuple[bool, bytes]:
    return page.evaluate(IS_OVER), page.screenshot()


def by_data_url(page: Page) -> tuple[bool, bytes]:
    is_over, url = page.evaluate(f"[{IS_OVER}, document.querySelector('canvas').toDataURL()]")
    return is_over, base64.b64decode(url.partition(",")[2])


class Game:
    def __init__(self, browser: Browser, spec: Spec, address: str, script: str) -> None:
        self._browser, self._spec, self._address, self._script = browser, spec, address, script

    @contextmanager
    def _episode(self, extra_script: str = "") -> Iterator[Page]:
        """Started, under a paused clock."""
        viewport = ViewportSize(width=self._spec["Width"], height=self._spec["Height"])
        with self._browser.new_context(viewport=viewport) as context:
            page = context.new_page()
            page.clock.install(time=0)
            page.clock.pause_at(60)
            page.add_init_script(self._script + extra_script)
            page.goto(self._address)
            _start(page)
            yield page

    def _inputs(self, page: Page) -> Iterator[Callable[[], None]]:
        """As `muniverse bench` sends them."""
        spec, chance = self._spec, random.Random(0)

        def press_somewhere() -> None:
            page.mouse.move(chance.randrange(spec["Width"]), chance.randrange(spec["Height"]))
            page.mouse.down()

        if spec["MouseRequired"]:
            return itertools.cycle([press_somewhere, page.mouse.up])
        senders = (page.keyboard.down, page.keyboard.up)
        return itertools.cycle([partial(send, key) for key in spec["KeyWhitelist"] for send in senders])

    def step_rate(self, observe: Observer, seconds: float) -> float:
        """Steps a second, without resets. The PNG is not decoded or scaled, which favours Playwright."""
        steps, spent, pictures = -WARM_UP_STEPS, 0.0, set()
        while spent < seconds:
            with self._episode(PRESERVE_DRAWING_BUFFER if observe is by_data_url else "") as page:
                for send in self._inputs(page):
                    started = time.perf_counter()
                    send()
                    page.clock.run_for(STEP_MILLISECONDS)
                    is_over, picture = observe(page)
                    steps += 1
                    spent += time.perf_counter() - started if steps > 0 else 0
                    pictures.add(picture)
                    if is_over or spent >= seconds:
                        break
        if len(pictures) < 3:
            raise RuntimeError(f"the picture of {self._spec['Name']} does not change under Playwright")
        return steps / spent

    def reload_milliseconds(self) -> float:
        """The median time to start again in the same tab, which keeps the last episode's storage."""
        times = []
        with self._episode() as page:
            for _ in range(RELOADS):
                started = time.perf_counter()
                page.reload()
                _start(page)
                times.append(1000 * (time.perf_counter() - started))
        return statistics.median(times)


def _start(page: Page) -> None:
    for _ in range(MAX_STEPS_TO_START):
        if page.evaluate("hasStarted()"):
            return
        page.clock.run_for(STEP_MILLISECONDS)
    raise RuntimeError(f"{page.url} does not start under Playwright")


@contextmanager
def open_game(browser_path: str, name: str) -> Iterator[Game]:
    """In a browser of its own."""
    spec, turn = find_spec(name), Lock()
    ours = _native.Env(json.dumps(spec), Settings().checked(spec))
    parts = json.loads(ours.page_parts())

    class Files(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = unquote(urlsplit(self.path).path).lstrip("/")
            with turn:
                body = ours.served_file(path)
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, format: str, *args: object) -> None:
            pass

    with closing(ours), ThreadingHTTPServer(("127.0.0.1", 0), Files) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=browser_path, args=[ONLY_LOOPBACK])
        try:
            script = f"{SET_UP}\nsetUpPage(JSON.parse({json.dumps(json.dumps(parts))}));"
            yield Game(browser, spec, f"http://127.0.0.1:{server.server_port}/{parts['entry']}", script)
        finally:
            browser.close()
            server.shutdown()
