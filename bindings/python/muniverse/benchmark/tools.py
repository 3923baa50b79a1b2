"""The tools of `muniverse mcp`, for a program that talks to a language model itself."""

import base64
import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from .. import _native
from ..support.checks import to_json


class Reply(NamedTuple):
    """What to tell the model."""

    text: str
    """JSON, or a sentence if the call was wrong."""
    png: bytes | None
    is_error: bool


class Tools:
    """A model gets the same instructions, tools and replies here as over MCP.

        with muniverse.Tools(suite="web", out="results/my-model", player="my-model") as tools:
            reply = tools.call("reset", {})
            reply = tools.call("step", {"clicks": [{"x": 20, "y": 90}]})

    The keywords are the flags of `muniverse mcp`, such as `suite`, `games`, `episodes`, `send` and `games_dir`.
    """

    instructions: str
    """For the system prompt."""
    definitions: list[dict[str, Any]]
    """Each tool's `name`, `description` and `inputSchema`."""

    def __init__(self, **flags: Any) -> None:
        given = (_flag(name, value) for name, value in flags.items() if value is not None and value is not False)
        self._native = _native.Tools(list(given))
        self.instructions, definitions = self._native.describe()
        self.definitions = json.loads(definitions)

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Reply:
        """A wrong call raises nothing. Its reply says what would be right."""
        if not isinstance(arguments, Mapping | None):
            return Reply(f"the arguments of `{name}` must be a JSON object", None, True)
        result = json.loads(self._native.call(name, to_json("the arguments", dict(arguments or {}))))
        text, *images = result["content"]
        return Reply(text["text"], base64.b64decode(images[0]["data"]) if images else None, result["isError"])

    def close(self) -> None:
        """Closes the game, and finishes any recording."""
        self._native.close()

    def __enter__(self) -> "Tools":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _flag(name: str, value: Any) -> str:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return flag
    if isinstance(value, Mapping):
        value = to_json(f"`{name}`", value)
    elif isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    return f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}"
