"""Stores what a release does. Its command must be on PATH, and its Python package on PYTHONPATH."""

import argparse
import shutil
from pathlib import Path

import muniverse
from collect import command_names, files, games, python_names, results
from collect.command import command
from stored import HERE, write_table


def write_games_folder(release: Path, checkout: Path) -> None:
    shutil.copytree(HERE / "pages", release)
    games = release / "games"
    command("new", "Plain", "--from", release / "plain", "--games-dir", games)
    command("check", "Squares-v0", "SquaresPoint-v0", "Plain-v0", "--games-dir", games, "--only", "proof", "--prove")


def write_results(release: Path, checkout: Path) -> None:
    write_table(release, "results", {case: results.result_of(case, release) for case in results.CASES})


def write_files(release: Path, checkout: Path) -> None:
    files.write_files(release)
    files.write_pickles(release)
    recordings = sorted((release / "recordings").iterdir())
    write_table(release, "recordings", {folder.name: files.contents_of(folder) for folder in recordings})
    write_table(release, "folder-hashes", files.folder_hashes(release))


def write_games(release: Path, checkout: Path) -> None:
    rows = dict(map(games.row_of, checkout.glob("games/**/proofs/*.snapshot")))
    write_table(release, "games", {spec["Name"]: rows[spec["Name"]] for spec in muniverse.env_specs()})


def write_names(release: Path, checkout: Path) -> None:
    write_table(release, "commands", command_names.commands())
    write_table(release, "mcp-tools", command_names.mcp_tools())
    write_table(release, "gymnasium-ids", python_names.gymnasium_ids())
    with python_names.stand_ins():
        write_table(
            release, "python-names", {path: python_names.describe(path) for path in python_names.public_names()}
        )


PARTS = {
    "folder": write_games_folder,
    "results": write_results,
    "files": write_files,
    "games": write_games,
    "names": write_names,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the folder to write, named for the release's commit")
    parser.add_argument("checkout", type=Path, help="the release's checkout, which must hold that command and package")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts to write")
    arguments = parser.parse_args()
    checkout = arguments.checkout.resolve()
    for found in (shutil.which("muniverse"), muniverse.__file__):
        if not found or not Path(found).resolve().is_relative_to(checkout):
            parser.error(f"{found or 'the command'} is not in {checkout}; set PATH and PYTHONPATH")
    # This environment keeps the shared browser running.
    with muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0")):
        for part in arguments.only:
            print(f"Writing {part}", flush=True)
            PARTS[part](HERE / arguments.name, checkout)


if __name__ == "__main__":
    main()
