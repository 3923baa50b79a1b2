"""Each environment's `run --json` from two builds. Its digest covers every frame, so it holds for one machine."""

import json
import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# By family. Random clicks seldom make a move in a board game, and a MiniWoB++ step needs a screenshot.
FLAGS = {"jocly": "--agent=baseline --steps=2", "miniwob": "--steps=8"}
OTHER_FLAGS = "--steps=60"
# The release has no such flag, and always saw these.
AS_RELEASED = "--fonts=system"


def differences(release: Path, current: Path, work: Path, names: Sequence[str]) -> Iterator[str]:
    """`release` and `current` are commands. With no `names`, all of the release's environments are played."""
    families = {game["name"]: game["family"] for game in json.loads(_output(release, "list", "--json"))}
    lines = [f"{name} --seed=1 {FLAGS.get(families[name], OTHER_FLAGS)}" for name in names or families]
    _output(release, "fetch", *(names or ["--all"]))
    browser = _output(_output(release, "doctor", "--browser-path").strip(), "--version")
    kept = work / f"digests-{re.sub(r'[^0-9A-Za-z.]+', '-', browser.strip())}.json"
    known: dict[str, Any] = json.loads(kept.read_text()) if kept.exists() else {}

    def compare(line: str) -> str | None:
        now, then = _play(current, f"{line} {AS_RELEASED}"), known.get(line)
        # A kept result that differs is made again, since the machine's fonts may have changed.
        if then is None or not then.items() <= now.items():
            then = _play(release, line)
        if "error" in then:
            return f"run {line}: the release failed: {then['error']}"
        known[line] = then
        changes = [f"{key} is {now.get(key)}, not {value}" for key, value in then.items() if now.get(key) != value]
        return f"run {line}: {now.get('error') or '; '.join(changes)}" if changes else None

    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        for number, (line, difference) in enumerate(zip(lines, pool.map(compare, lines), strict=True), 1):
            print(f"{number}/{len(lines)} {line.split()[0]}: {'DIFFERS' if difference else 'same'}", flush=True)
            if difference:
                yield difference
    finally:
        pool.shutdown(cancel_futures=True)
        kept.write_text(json.dumps(known, indent=1, sort_keys=True))


def _output(program: Path | str, *arguments: str) -> str:
    return subprocess.check_output([program, *arguments], text=True)


def _play(program: Path, line: str) -> dict[str, Any]:
    arguments = ["run", *line.split(), "--json", "--backend=local", "--timeout=120"]
    done = subprocess.run([str(program), *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        return {"error": done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"}
    return dict(json.loads(done.stdout))
