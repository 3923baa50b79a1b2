"""Runs μniverse and Playwright in turn on the same browser, and prints the tables of docs/performance.md."""

import argparse
import json
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass

import playwright_baseline as baseline


@dataclass(frozen=True)
class Row:
    title: str
    game: str
    folder: str
    target: int
    flags: tuple[str, ...] = ()
    has_canvas: bool = True


ROWS = [
    Row("Canvas, 320×480, lossless", "ProbeCanvas-v0", "probe-canvas", 15),
    Row("Canvas, 84×84", "ProbeCanvas-v0", "probe-canvas", 25, ("--size", "84x84")),
    Row("WebGL, 320×480", "ProbeGl-v0", "probe-gl", 7),
    Row("DOM, 320×480", "ProbeDom-v0", "probe-dom", 5, has_canvas=False),
]
Samples = dict[str, list[float]]


def run_muniverse(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(row: Row, program: str, browser: str, seconds: float) -> dict[str, float]:
    """One round of one row. The two sides run back to back, so that a busy machine slows both."""
    figures = json.loads(run_muniverse(program, "bench", row.game, "--json", "--seconds", str(seconds), *row.flags))
    with baseline.open_probe(browser, row.folder) as page:
        figures["screenshot"] = baseline.step_rate(page, baseline.by_screenshot, seconds)
        figures["reload_ms"] = baseline.reload_milliseconds(page)
    if row.has_canvas:
        with baseline.open_probe(browser, row.folder, baseline.PRESERVE_DRAWING_BUFFER) as page:
            figures["data_url"] = baseline.step_rate(page, baseline.by_data_url, seconds)
    figures["ratio"] = figures["steps_per_second"] / figures["screenshot"]
    return {name: value for name, value in figures.items() if isinstance(value, float)}


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for cells in [headings, ["---"] + ["--:"] * (len(headings) - 1), *rows]:
        print(f"| {' | '.join(cells)} |")
    print()


def medians(samples: Samples, *names: str) -> list[str]:
    return [f"{statistics.median(samples[name]):,.0f}" if samples[name] else "–" for name in names]


def ratio(samples: Samples) -> str:
    ratios = samples["ratio"]
    return f"**{statistics.median(ratios):.1f}×** ({min(ratios):.1f}–{max(ratios):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--muniverse", default="target/release/muniverse", help="the command to measure")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many")
    parser.add_argument("--seconds", type=float, default=3, help="the length of one measurement")
    args = parser.parse_args()

    browser = run_muniverse(args.muniverse, "doctor", "--browser-path").strip()
    results: dict[Row, Samples] = {row: defaultdict(list) for row in ROWS}
    for _ in range(args.rounds):
        for row, samples in results.items():
            for name, value in measure(row, args.muniverse, browser, args.seconds).items():
                samples[name].append(value)

    print_table(
        [
            "Steps a second",
            "Playwright `screenshot`",
            "Playwright `toDataURL`",
            "μniverse",
            "Page's limit",
            "Ratio",
            "Target",
        ],
        [
            [
                row.title,
                *medians(samples, "screenshot", "data_url", "steps_per_second", "page_limit"),
                ratio(samples),
                f"{row.target}×",
            ]
            for row, samples in results.items()
        ],
    )
    print_table(
        ["Costs", "Start-up, ms", "Reset, ms", "Playwright reload, ms", "Memory, MB", "Each added environment, MB"],
        [
            [
                row.title,
                *medians(samples, "startup_ms", "reset_ms", "reload_ms", "memory_mb", "memory_per_added_env_mb"),
            ]
            for row, samples in results.items()
        ],
    )


if __name__ == "__main__":
    main()
