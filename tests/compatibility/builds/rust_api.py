"""The library crates' public interfaces, by cargo-semver-checks."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CRATES = ["muniverse", *(f"muniverse-{part}" for part in ("agents", "chrome", "codegen", "container", "util"))]
CHECKER = "cargo-semver-checks"
RUSTDOC_FLAGS = (
    "-Zunstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow"
)


def differences(release: Path, current: Path, work: Path) -> Iterator[str]:
    """`release` and `current` are checkouts. `work` is this release's own folder."""
    checker = _checker(work.parent / "tools")
    # The format of rustdoc's JSON changes with Rust.
    rust = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    then, now = work / f"rustdoc-{rust}", work / "rustdoc-current"
    if not then.exists():
        _document(release, work.parent / "rustdoc", then)
    _document(current, work.parent / "rustdoc", now)
    yield from compare(checker, then, now)


def compare(checker: str, then: Path, now: Path) -> Iterator[str]:
    for crate in CRATES:
        old, new = then / _json_name(crate), now / _json_name(crate)
        print(f"{crate}:", flush=True)
        flags = ["--release-type=minor", f"--baseline-rustdoc={old}", f"--current-rustdoc={new}"]
        if subprocess.run([checker, "semver-checks", *flags]).returncode != 0:
            yield f"{crate}: {CHECKER} failed, as shown above"
        yield from (f"{path} is no longer exported" for path in sorted(_public_paths(old) - _public_paths(new)))


def _checker(tools: Path) -> str:
    if found := shutil.which(CHECKER) or shutil.which(CHECKER, path=tools / "bin"):
        return found
    print(f"Installing {CHECKER} in {tools}", flush=True)
    # Optimising it would take longer than all its runs.
    subprocess.run(["cargo", "install", "--locked", "--debug", "--root", tools, CHECKER], check=True)
    return str(tools / "bin" / CHECKER)


def _json_name(crate: str) -> str:
    return f"{crate.replace('-', '_')}.json"


def _document(checkout: Path, target: Path, out: Path) -> None:
    """Both checkouts use one `target`, so that their dependencies are compiled once."""
    variables = os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": RUSTDOC_FLAGS, "CARGO_TARGET_DIR": str(target)}
    shared = ["--locked", "--release", *(f"--package={crate}" for crate in CRATES)]
    # Cargo goes by files' times, and would take the other checkout's crates for this one's.
    shutil.rmtree(target / "doc", ignore_errors=True)
    for action in (["clean"], ["doc", "--lib", "--no-deps"]):
        subprocess.run(["cargo", *action, *shared], cwd=checkout, env=variables, check=True)
    shutil.rmtree(out, ignore_errors=True)
    shutil.move(target / "doc", out)


def _public_paths(rustdoc: Path) -> set[str]:
    """Every public path down to a module's items. The checker overlooks those that come from another crate."""
    crate = json.loads(rustdoc.read_text())

    def paths(module: dict[str, Any], prefix: str) -> Iterator[str]:
        for item in (crate["index"][str(each)] for each in module["inner"]["module"]["items"]):
            if item["visibility"] == "public":
                use = item["inner"].get("use")
                source = crate["index"].get(str(use["id"])) if use else item
                path = prefix if use and use["is_glob"] else f"{prefix}::{(use or item)['name']}"
                yield path
                if source and "module" in source["inner"]:
                    yield from paths(source, path)

    return set(paths(crate["index"][str(crate["root"])], rustdoc.stem))
