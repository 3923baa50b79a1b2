"""Runs μniverse and Playwright in turn on the same browser, and prints tables of docs/performance.md."""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass

import playwright_baseline as baseline
from figures import Samples, add, medians, parser_with_rounds, print_table, ratio, run_muniverse

SMALL = ("--size", "84x84")
PARTS = ("game", "drawing", "readback", "coding", "screenshot", "transport", "host")


@dataclass(frozen=True)
class Row:
    title: str
    game: str
    flags: tuple[str, ...] = ()


PROBES = [
    Row("Canvas, 320×480", "ProbeCanvas-v0"),
    Row("Canvas, 84×84", "ProbeCanvas-v0", SMALL),
    Row("WebGL, 320×480", "ProbeGl-v0"),
    Row("DOM, 320×480", "ProbeDom-v0"),
]
REAL_GAMES = [
    Row(f"`{name}`", f"{name}-v0", (*SMALL, "--steps-only"))
    for name in (
        *("OfflinexSnake", "OfflinexAsteroids", "TrainInvaders", "NewbieCoins", "LittleBreakout", "LittlePlatformer"),
        *("LittleFlappy", "PlanckBreakout", "Paperoids", "PhaserStars", "TRexRunner", "Game2048"),
    )
]
Results = dict[Row, Samples]


def bench(program: str, game: str, seconds: float, *flags: str) -> dict[str, float]:
    figures = json.loads(run_muniverse(program, "bench", game, "--json", "--seconds", str(seconds), *flags))
    return {name: value for name, value in (figures | figures["step_ms"]).items() if isinstance(value, float)}


def measure(row: Row, program: str, browser: str, seconds: float) -> dict[str, float]:
    """One round of one row. The two sides run back to back, so that a busy machine slows both."""
    figures = bench(program, row.game, seconds, *row.flags)
    with baseline.open_game(browser, row.game) as game:
        figures["playwright"] = game.step_rate(baseline.by_screenshot, seconds)
        if row in PROBES:
            figures["reload_ms"] = game.reload_milliseconds()
            figures["reset_ratio"] = figures["reload_ms"] / figures["reset_ms"]
        if row in PROBES and row.game != "ProbeDom-v0":
            figures["data_url"] = game.step_rate(baseline.by_data_url, seconds)
    figures["ratio"] = figures["steps_per_second"] / figures["playwright"]
    figures["share"] = 100 * figures["steps_per_second"] / figures["page_limit"]
    return figures


def measure_docker(program: str, seconds: float) -> dict[str, float]:
    """One round of the canvas probe on both backends."""
    local = bench(program, "ProbeCanvas-v0", seconds, "--backend", "local", "--steps-only")["steps_per_second"]
    docker = bench(program, "ProbeCanvas-v0", seconds, "--backend", "docker")
    return docker | {"local": local, "ratio": 100 * docker["steps_per_second"] / local}


def print_probes(results: Results) -> None:
    speeds = ("playwright", "data_url", "steps_per_second", "page_limit")
    print_table(
        ["Probe", "Playwright `screenshot`", "Playwright `toDataURL`", "μniverse", "Page's limit", "Ratio"],
        [[row.title, *medians(results[row], *speeds), ratio(results[row])] for row in PROBES],
    )
    print_table(
        [
            *("Probe", "Playwright reload, ms", "Reset after an episode, ms", "Ratio"),
            *("Reset after a reset, ms", "Start-up, ms", "Memory, MB", "Each added environment, MB"),
        ],
        [
            [
                row.title,
                *medians(results[row], "reload_ms", "reset_ms"),
                ratio(results[row], name="reset_ratio"),
                *medians(results[row], "hurried_reset_ms", "startup_ms", "memory_mb", "memory_per_added_env_mb"),
            ]
            for row in PROBES
        ],
    )


def print_real_games(results: Results) -> None:
    speeds = ("playwright", "steps_per_second", "page_limit")
    mean = {
        name: list(map(statistics.geometric_mean, zip(*(results[row][name] for row in REAL_GAMES), strict=True)))
        for name in (*speeds, "ratio", "share")
    }
    rows = [(row.title, results[row]) for row in REAL_GAMES] + [("Geometric mean", mean)]
    print_table(
        ["Game, 84×84", "Playwright", "μniverse", "Page's limit", "Ratio", "Of the limit"],
        [[title, *medians(each, *speeds), ratio(each), ratio(each, "%", "share")] for title, each in rows],
    )


def print_parts(results: Results) -> None:
    def cell(millis: list[float]) -> str:
        return f"{statistics.median(millis):.2f}" if any(millis) else "–"

    print_table(
        ["Milliseconds of a step", *(part.capitalize() for part in PARTS)],
        [[row.title, *(cell(samples[part]) for part in PARTS)] for row, samples in results.items()],
    )


def main() -> None:
    parser = parser_with_rounds(__doc__)
    parser.add_argument("--no-docker", action="store_true", help="leave out the Docker row")
    args = parser.parse_args()

    browser = run_muniverse(args.muniverse, "doctor", "--browser-path").strip()
    results: Results = {row: defaultdict(list) for row in PROBES + REAL_GAMES}
    docker: Samples = defaultdict(list)
    for _ in range(args.rounds):
        for row, samples in results.items():
            add(samples, measure(row, args.muniverse, browser, args.seconds))
        if not args.no_docker:
            add(docker, measure_docker(args.muniverse, args.seconds))

    print_probes(results)
    print_real_games(results)
    print_parts(results)
    if docker:
        speeds, costs = medians(docker, "local", "steps_per_second"), medians(docker, "startup_ms", "reset_ms")
        print_table(
            ["Probe", "Local", "In Docker", "Share", "Start-up, ms", "Reset after an episode, ms"],
            [[PROBES[0].title, *speeds, ratio(docker, "%"), *costs]],
        )


if __name__ == "__main__":
    main()
