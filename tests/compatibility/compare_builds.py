"""Compares this checkout, built for release, with a build of an earlier release. It fails on any difference.

MUNIVERSE_RELEASED may name a checkout of that release in which `make python-release` has run.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from builds import digests, rust_api

RELEASE = "5fef9fd"
ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target/compatibility" / RELEASE
NATIVE = "bindings/python/muniverse/_native.abi3.so"
COMMAND = "target/release/muniverse"
NO_TESTS_CHOSEN = 5


def built_release() -> Path:
    if given := os.environ.get("MUNIVERSE_RELEASED"):
        return Path(given).resolve()
    checkout = WORK / "checkout"
    if not (checkout / NATIVE).exists():
        checkout.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "--extract", "--directory", checkout], input=archive, check=True)
        subprocess.run(["make", "python-release"], cwd=checkout, check=True, stdout=sys.stderr)
    return checkout


def slow_episodes(names: list[str]) -> Iterator[str]:
    """Runs the package on PYTHONPATH."""
    tests = Path(__file__).with_name("slow_games.py")
    status = subprocess.run([sys.executable, "-m", "pytest", "--quiet", tests, "-k", " or ".join(names)]).returncode
    if status != 0 and not (names and status == NO_TESTS_CHOSEN):
        yield "pytest failed, as shown above"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="the environments to play, if not all")
    parser.add_argument("--only", choices=["api", "digests", "episodes"], help="run just this part")
    parser.add_argument("--command", type=Path, default=ROOT / COMMAND, help="this checkout's command")
    parser.add_argument("--print-release", action="store_true", help="only build the release, and print its folder")
    arguments = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    release = built_release()
    if arguments.print_release:
        print(release)
        return 0
    parts = {
        "api": rust_api.differences(release, ROOT, WORK),
        "digests": digests.differences(release / COMMAND, arguments.command.resolve(), WORK, arguments.games),
        "episodes": slow_episodes(arguments.games),
    }
    summary, has_failed = [], False
    for part in [arguments.only] if arguments.only else parts:
        started = time.monotonic()
        found = list(parts[part])
        verdict = f"FAILED, differences: {len(found)}" if found else "no difference"
        summary.append(f"{part}: {verdict} ({time.monotonic() - started:.0f} s)")
        summary += [f"  {difference}" for difference in found]
        has_failed |= bool(found)
    print(f"\nAgainst {RELEASE}:", *summary, sep="\n")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
