"""Collecting a benchmark's rounds, and printing them as Markdown."""

import statistics
import subprocess

Samples = dict[str, list[float]]


def run_muniverse(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def add(samples: Samples, figures: dict[str, float]) -> None:
    for name, value in figures.items():
        samples[name].append(value)


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for cells in [headings, ["---"] + ["--:"] * (len(headings) - 1), *rows]:
        print(f"| {' | '.join(cells)} |")
    print()


def medians(samples: Samples, *names: str) -> list[str]:
    return [f"{statistics.median(samples[name]):,.0f}" if samples[name] else "–" for name in names]


def ratio(samples: Samples, unit: str = "×") -> str:
    ratios = samples["ratio"]
    return f"**{statistics.median(ratios):.1f}{unit}** ({min(ratios):.1f}–{max(ratios):.1f})"
