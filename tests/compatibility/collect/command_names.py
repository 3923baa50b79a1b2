"""The commands and their flags, from `-h`; and the MCP tools, from their schemas."""

import re
from collections.abc import Iterator
from typing import Any

from .command import command, mcp_server

FLAG = re.compile(r"(?:(-\w), )?(--[\w-]+)( \[?<[^>]+>\]?(?:\.\.\.)?)?")


def commands(*words: str) -> dict[str, Any]:
    """A row for this command and each below it."""
    sections = _sections(command(*words, "-h"))
    flags = dict(map(_flag, sections.get("Options", [])))
    rows = {
        " ".join(["muniverse", *words]): {
            "positionals": list(map(_positional, sections.get("Arguments", []))),
            "flags": flags,
        }
    }
    for name in (entry.split()[0] for entry in sections.get("Commands", [])):
        if name != "help":
            rows |= commands(*words, name)
    return rows


def _sections(text: str) -> dict[str, list[str]]:
    """Each heading's entries, with their further lines joined on."""
    found = re.findall(r"^(\w+):\n((?: .*\n)+)", text, re.MULTILINE)
    return {heading: re.sub(r"\n {8,}", "  ", body).strip("\n").split("\n") for heading, body in found}


def _notes(entry: str) -> dict[str, Any]:
    notes: dict[str, Any] = dict(re.findall(r"\[(default): ([^\]]*)\]", entry))
    if values := re.search(r"\[possible values: ([^\]]*)\]", entry):
        notes["values"] = values[1].split(", ")
    return notes


def _flag(entry: str) -> tuple[str, dict[str, Any]]:
    found = FLAG.match(entry.strip())
    assert found, entry
    short, long, value = found.groups()
    return long, {"takes_value": bool(value), **({"short": short} if short else {}), **_notes(entry)}


def _positional(entry: str) -> dict[str, Any]:
    name = entry.split()[0]
    return {"required": name.startswith("<"), "many": name.endswith("..."), **_notes(entry)}


def mcp_tools() -> dict[str, Any]:
    """Each tool's arguments, by their paths, such as `clicks[].x`."""
    with mcp_server() as request:
        return {tool["name"]: dict(_arguments(tool["inputSchema"], "")) for tool in request("tools/list", {})["tools"]}


def _arguments(schema: dict[str, Any], prefix: str) -> Iterator[tuple[str, dict[str, Any]]]:
    members = {
        f"{prefix}.{name}".lstrip("."): (each, name in schema.get("required", []))
        for name, each in schema.get("properties", {}).items()
    }
    if "items" in schema:
        members[f"{prefix}[]"] = (schema["items"], False)
    for path, (member, is_required) in members.items():
        types = [member["type"]] if isinstance(member["type"], str) else member["type"]
        notes = {key: member[key] for key in ("enum", "default") if key in member}
        yield path, {"types": types, "required": is_required, **notes}
        yield from _arguments(member, path)
