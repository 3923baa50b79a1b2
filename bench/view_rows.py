"""Times `muniverse view` in a real browser, on many recordings and on a long one, for docs/play-and-view.md."""

import argparse
import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import muniverse
from figures import print_table, run_muniverse
from playwright.sync_api import Page, expect, sync_playwright

GAME = "ProbeCanvas-v0"
RECORDINGS, SHORT_STEPS, LONG_STEPS = 1000, 300, 100_000
PATIENCE_MS = 600_000


def record(folder: Path, steps: int, inputs_only: bool) -> Path:
    spec = muniverse.spec_for_name(GAME)
    assert spec is not None
    with muniverse.Env(spec, record=folder, inputs_only=inputs_only, size=(84, 84), options={"seconds": steps}) as env:
        env.reset(seed=0)
        for step in range(steps):
            env.step(1 / 15, "-ArrowLeft" if step % 2 else "+ArrowLeft")
            if not inputs_only:
                env.observe()
    return next(folder.iterdir())


@contextlib.contextmanager
def viewer(program: str, folder: Path) -> Iterator[str]:
    with subprocess.Popen([program, "view", folder, "--no-open"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGINT)


def seconds_to_show(page: Page, step: int, started: float) -> str:
    page.wait_for_function(f"document.body.dataset.step == '{step}'", timeout=PATIENCE_MS)
    return f"{time.perf_counter() - started:.2f}"


def play(page: Page, address: str) -> list[str]:
    """Seconds to open it, to jump to its end, to step back, and to jump to its middle."""
    page.goto(address)
    expect(page.locator("tbody a").first).to_be_visible()
    started = time.perf_counter()
    page.keyboard.press("Enter")
    cells = [seconds_to_show(page, 0, started)]
    for step in (LONG_STEPS, LONG_STEPS - 1, LONG_STEPS // 2 + 1):
        page.fill("#target", str(step))
        started = time.perf_counter()
        page.keyboard.press("Enter")
        cells.append(seconds_to_show(page, step, started))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--muniverse", default="target/release/muniverse", help="the command to measure")
    program = parser.parse_args().muniverse
    browser = run_muniverse(program, "doctor", "--browser-path").strip()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        chrome = playwright.chromium.launch(executable_path=browser, chromium_sandbox=os.geteuid() != 0)
        # The viewer forbids the `eval` with which Playwright waits.
        page = chrome.new_page(bypass_csp=True)
        short = record(folder / "short", SHORT_STEPS, inputs_only=True)
        for number in range(RECORDINGS):
            shutil.copytree(short, folder / f"many/{number}")
        with viewer(program, folder / "many") as address:
            started = time.perf_counter()
            page.goto(address)
            page.wait_for_function(f"document.querySelector('#count').textContent == '{RECORDINGS:,} recordings'")
            print(f"Listing {RECORDINGS:,} recordings of {SHORT_STEPS} steps: {time.perf_counter() - started:.2f} s\n")
        rows = []
        for title, inputs_only in (("With frames", False), ("Inputs only", True)):
            with viewer(program, record(folder / title, LONG_STEPS, inputs_only)) as address:
                rows.append([title, *play(page, address)])
        print_table([f"Seconds, in {LONG_STEPS:,} steps", "Open", "To the end", "A step back", "To the middle"], rows)


if __name__ == "__main__":
    main()
