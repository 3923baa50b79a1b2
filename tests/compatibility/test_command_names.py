"""Every command line and MCP call that a release took is still taken. Additions are fine."""

import re

import pytest
from collect.command import command
from collect.command_names import commands, mcp_tools
from stored import rows_of

# Spellings and values that `-h` does not list.
UNLISTED = [
    "ctf-eval --episodes 1 --blue-policy random --red-policy random --num-blue 1 --num-red 1 --num-uav 1",
    "ctf-eval --map-size 9 --time-step 9 --config-path a --custom-board a --cores -1",
    *(f"run Game --backend {backend}" for backend in ("auto", "local", "docker")),
    *(f"run Game --size 84{sign}84" for sign in "xX×,"),
]


@pytest.fixture(scope="module")
def commands_now():
    return commands()


@pytest.fixture(scope="module")
def tools_now():
    return mcp_tools()


def assert_same_values(name, then, now):
    assert "default" not in then or now.get("default") == then["default"], f"{name} has another default"
    for key in {"values", "enum"} & now.keys():
        assert key in then and set(then[key]) - {None} <= set(now[key]), f"{name} takes fewer values"


@pytest.mark.parametrize(("release", "name", "then"), rows_of("commands"))
def test_a_command_keeps_its_flags_and_positionals(release, name, then, commands_now):
    flags, positionals = commands_now[name]["flags"], commands_now[name]["positionals"]
    assert then["flags"].keys() - flags.keys() == set()
    for flag, old in then["flags"].items():
        assert flags[flag]["takes_value"] == old["takes_value"], flag
        assert old.get("short") in (None, flags[flag].get("short")), flag
        assert_same_values(flag, old, flags[flag])
    count = len(then["positionals"])
    for old, new in zip(then["positionals"], positionals[:count], strict=True):
        assert new["required"] <= old["required"] and new["many"] >= old["many"]
        assert_same_values("a positional", old, new)
    assert not any(added["required"] for added in positionals[count:])


@pytest.mark.parametrize("line", UNLISTED)
def test_an_unlisted_spelling_is_taken(line):
    # Arguments are read in order, so a wrong one fails before `--help` is reached.
    assert "Usage:" in command(*line.split(), "--help")


@pytest.mark.parametrize(("release", "tool", "then"), rows_of("mcp-tools"))
def test_an_mcp_tool_keeps_its_arguments(release, tool, then, tools_now):
    now = tools_now[tool]
    assert then.keys() - now.keys() == set()
    for path, new in now.items():
        if old := then.get(path):
            # A schema no longer lists null, which the server still takes; `test_mcp.py` sends it.
            assert set(old["types"]) - {"null"} <= set(new["types"]) and new["required"] <= old["required"], path
            assert_same_values(path, old, new)
        elif new["required"]:
            assert re.sub(r"\.?\w+$", "", path) not in ("", *then), f"{path} is new, and required"
