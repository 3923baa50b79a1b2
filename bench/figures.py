"""Collecting a benchmark's rounds, and printing them as Markdown."""

import argparse
import statistics
import subprocess

Samples = dict[str, list[float]]


def parser_with_rounds(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--muniverse", default="target/release/muniverse", help="the command to measure")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many")
    parser.add_argument("--seconds", type=float, default=2, help="the length of one measurement")
    return parser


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


def ratio(samples: Samples, unit: str = "×", name: str = "ratio") -> str:
    ratios = samples[name]
    return f"**{statistics.median(ratios):.1f}{unit}** ({min(ratios):.1f}–{max(ratios):.1f})"
