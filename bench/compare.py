"""Runs μniverse and Playwright in turn on the same browser, and prints the tables of docs/performance.md."""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass

import playwright_baseline as baseline
from figures import Samples, add, medians, print_table, ratio, run_muniverse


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


def measure_docker(program: str, seconds: float) -> dict[str, float]:
    """One round of the canvas probe on both backends."""
    flags = ("bench", "ProbeCanvas-v0", "--json", "--seconds", str(seconds), "--backend")
    local, docker = (json.loads(run_muniverse(program, *flags, backend)) for backend in ("local", "docker"))
    return {
        "local": local["steps_per_second"],
        "docker": docker["steps_per_second"],
        "ratio": 100 * docker["steps_per_second"] / local["steps_per_second"],
        "startup_ms": docker["startup_ms"],
        "reset_ms": docker["reset_ms"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--muniverse", default="target/release/muniverse", help="the command to measure")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many")
    parser.add_argument("--seconds", type=float, default=3, help="the length of one measurement")
    parser.add_argument("--no-docker", action="store_true", help="leave out the Docker row")
    args = parser.parse_args()

    browser = run_muniverse(args.muniverse, "doctor", "--browser-path").strip()
    results: dict[Row, Samples] = {row: defaultdict(list) for row in ROWS}
    docker: Samples = defaultdict(list)
    for _ in range(args.rounds):
        for row, samples in results.items():
            add(samples, measure(row, args.muniverse, browser, args.seconds))
        if not args.no_docker:
            add(docker, measure_docker(args.muniverse, args.seconds))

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
    if docker:
        print_table(
            [
                "Docker",
                "Local, steps a second",
                "Docker, steps a second",
                "Share",
                "Target",
                "Start-up, ms",
                "Reset, ms",
            ],
            [
                [
                    ROWS[0].title,
                    *medians(docker, "local", "docker"),
                    ratio(docker, "%"),
                    "75%",
                    *medians(docker, "startup_ms", "reset_ms"),
                ]
            ],
        )


if __name__ == "__main__":
    main()
