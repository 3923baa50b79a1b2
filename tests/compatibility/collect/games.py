"""Games' content hashes, and the episodes of their proofs."""

import base64
import json
import zlib
from pathlib import Path
from typing import Any

import muniverse
from muniverse.errors import InvalidError

from .transcript import digest

# The keys of a spec that bear on play, or on its action spaces.
PLAY_KEYS = (
    "Width Height AllCanvas KeyWhitelist MouseType MouseRequired Options Actions TapKeys FrameRate StepRate MaxSteps"
)


def settings_digest(spec: dict[str, Any]) -> str:
    return digest([spec.get(key) for key in PLAY_KEYS.split()])


def unpacked(steps: str) -> list[dict[str, Any]]:
    """A snapshot's steps."""
    return [json.loads(line) for line in zlib.decompress(base64.b64decode(steps)).splitlines()]


def row_of(proof: Path) -> tuple[str, dict[str, Any]]:
    snapshot = json.loads(proof.read_text())
    name, steps = snapshot["game"]["name"], unpacked(snapshot["steps"])
    spec = muniverse.spec_for_name(name)
    assert spec, name
    return name, {
        "content": snapshot["game"]["content"],
        "settings": settings_digest(spec),
        "seed": int(snapshot["seed"]),
        "reward": sum(step.get("reward", 0) for step in steps),
        "ending": "truncated" if steps[-1].get("truncated") else "done" if steps[-1].get("done") else "none",
        "steps": snapshot["steps"],
    }


def refusal_of_other_content(env: muniverse.Env, snapshot: bytes) -> str:
    """It names the game's own content hash, which no call gives without loading a page."""
    other = json.loads(snapshot)
    other["game"] |= {"name": env.spec["Name"], "content": "other"}
    try:
        env.restore(json.dumps(other).encode())
    except InvalidError as error:
        return str(error)
    return "it was not refused"
