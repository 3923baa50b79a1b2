"""Writes docs/reference/ from the command's help, the manifest's comments, the docstrings and the suites.

With --check, it only fails if a page is out of date. It needs `muniverse` on PATH, and the Python package.
"""

import inspect
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import muniverse
from muniverse.dm import DmEnv
from muniverse.gym import GymEnv
from muniverse.gym.vector import GymVectorEnv
from muniverse.minari import export

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- Written by `make reference`. Edit {} instead. -->\n\n"
# A flag that more commands than this take is listed once.
MOST_REPEATS = 5


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def help_of(*command: str) -> tuple[str, str, list[tuple[str, str]]]:
    """Its summary, its usage, and each argument with its meaning."""
    text = subprocess.check_output(["muniverse", *command, "-h"], text=True)
    summary, usage, rest = text.split("\n\n", 2)
    rows = re.findall(r"^ {2,6}(\S.*?)(?: {2,}|\n {7,})(\S.*)$", rest, re.MULTILINE)
    return summary, usage.removeprefix("Usage: "), [row for row in rows if row[0] not in ("-h, --help", "help")]


def commands() -> str:
    helps = {name: help_of(name) for name, _ in help_of()[2] if not name.startswith("-")}
    uses = Counter(row for _, _, rows in helps.values() for row in rows)
    shared = [row for row, count in uses.items() if count > MOST_REPEATS]

    def listed(rows: list[tuple[str, str]]) -> str:
        cells = [[f"`{name}`", meaning.replace("<", "&lt;")] for name, meaning in rows]
        return "\n" + table(["Argument", "Meaning"], cells) if rows else ""

    text = NOTICE.format("the flags' comments in util/src/") + "# Commands\n"
    for name, (summary, usage, rows) in helps.items():
        text += f"\n## {name}\n\n{summary}.\n\n```text\n{usage}\n```\n" + listed(
            [row for row in rows if row not in shared]
        )
        if common := [row[0].split()[0] for row in rows if row in shared]:
            which = f"`{common[0]}` of " if len(common) == 1 else ""
            text += f"\nIt also takes {which}[the shared flags](#flags-that-many-commands-share).\n"
    return text + "\n## Flags that many commands share\n" + listed(shared)


def manifest() -> str:
    source = (ROOT / "codegen/src/load/manifest.rs").read_text().split("struct Manifest {")[1].split("\n}")[0]
    fields = re.findall(r"((?:^ +///.*\n)*)^ +(?:pub\(super\) )?(\w+): ", source, re.MULTILINE)
    if missing := [key for comment, key in fields if not comment]:
        sys.exit(f"the manifest's key `{missing[0]}` needs a comment")
    rows = [[f"`{key}`", " ".join(comment.replace("///", "").split())] for comment, key in fields]
    text = "# Manifest keys\n\n[Games](../games.md#a-games-folder) has an example. A switch is false by default.\n\n"
    return NOTICE.format("codegen/src/load/manifest.rs") + text + table(["Key", "Meaning"], rows)


def signature(name: str, function: Any) -> str:
    """Without types, whose spelling differs between versions of Python."""
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return name + str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def python() -> str:
    named = {f"muniverse.{name}": getattr(muniverse, name) for name in muniverse.__all__}
    named |= {
        f"{each.__module__.removesuffix('.env')}.{each.__name__}": each
        for each in (GymEnv, GymVectorEnv, DmEnv, export)
    }
    text = (
        NOTICE.format("the docstrings") + "# Python names\n\n[Python](../python.md) explains how these fit together.\n"
    )
    for path, value in named.items():
        if not callable(value):
            continue
        members = vars(value) if inspect.isclass(value) else {}
        call = signature(value.__name__, members.get("__init__", value))
        text += f"\n## {path}\n\n`{call}`\n\n```text\n{inspect.cleandoc(value.__doc__ or '')}\n```\n"
        rows = [
            [f"`{name if isinstance(member, property) else signature(name, member)}`", " ".join(member.__doc__.split())]
            for name, member in members.items()
            if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property)) and member.__doc__
        ]
        text += "\n" + table(["Member", "Meaning"], rows) if rows else ""
    return text


def suites() -> str:
    def score(reference: dict[str, Any] | None) -> str:
        return f"{reference['mean']:.2f} ± {reference['deviation']:.2f}" if reference else "not measured"

    text = NOTICE.format("agents/suites/") + "# Reference scores\n\n"
    text += "Each is the mean and standard deviation over the test seeds, by [this method](../benchmark.md#scores).\n"
    for suite in (muniverse.suite(path.stem) for path in sorted((ROOT / "agents/suites").iterdir())):
        rows = [
            [
                f"`{game}`",
                "test" if game in suite.test_games else "train",
                score(it["random"]),
                score(it["constant"]),
                f"{it['goal']:g}",
            ]
            for game, it in suite.references.items()
        ]
        text += f"\n## {suite.name}\n\n{suite.description}\n\n" + table(
            ["Game", "Split", "Random", "Best constant", "Goal"], rows
        )
    return text


def main() -> None:
    for write in (commands, manifest, python, suites):
        path, text = ROOT / f"docs/reference/{write.__name__}.md", write()
        if sys.argv[1:] != ["--check"]:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path.relative_to(ROOT)} is out of date; run `make reference`")


if __name__ == "__main__":
    main()
