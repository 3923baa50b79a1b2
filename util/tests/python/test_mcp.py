"""`muniverse mcp`, through the official Python client."""

import base64
import contextlib
import io
import json
import os

import muniverse
import pytest
from mcp import Client, MCPError, StdioServerParameters
from muniverse.actions import notations
from PIL import Image

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class Model:
    def __init__(self, client):
        self.client, self.frame = client, None

    async def text(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        for image in result.content[1:]:
            self.frame = Image.open(io.BytesIO(base64.b64decode(image.data)))
        return result.content[0].text

    async def call(self, tool, **arguments):
        return json.loads(await self.text(tool, **arguments))

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, (tool, arguments)
        return result.content[0].text


@contextlib.asynccontextmanager
async def connect(*flags, mode="auto"):
    server = StdioServerParameters(command="muniverse", args=["mcp", *map(str, flags)], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        yield Model(client)


def hanoi(rings, source, target, spare):
    if rings == 0:
        return []
    return [*hanoi(rings - 1, source, spare, target), rings, target, *hanoi(rings - 1, spare, target, source)]


def centre(state, **traits):
    x, y, width, height = next(each for each in state["elements"] if traits.items() <= each.items())["box"]
    return {"x": x + width / 2, "y": y + height / 2}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_rings_and_poles_is_won_and_recorded(mode, command, tmp_path):
    async with connect("--record", tmp_path, mode=mode) as model:
        tools = (await model.client.list_tools()).tools
        assert [tool.name for tool in tools] == ["list_games", "reset", "step", "observe", "save", "restore"]
        assert all(tool.description and "$ref" not in json.dumps(tool.input_schema) for tool in tools)
        assert "Miniwob" not in await model.text("list_games", search="HANOI")
        assert 'search for "miniwob"' in await model.text("list_games")

        reply = await model.call("reset", game="RingsAndPoles-v0", seed=1, options={"rings": 4})
        assert "Towers of Hanoi" in reply["instructions"]["goal"]
        assert (reply["state"]["poles"]["A"], model.frame.size) == ([4, 3, 2, 1], (360, 240))
        reply = await model.call("step", keys=hanoi(4, "A", "C", "B"))
        assert (reply["reward"], reply["done"], reply["state"]["poles"]["C"]) == (1, True, [4, 3, 2, 1])
        assert (await model.call("observe"))["score"] == 1
        assert "call `reset`" in await model.error("step")
        assert (await model.call("reset"))["state"]["rings"] == 4
    [folder] = tmp_path.iterdir()
    assert command("replay", folder) == "all 30 steps and 31 frames match\n"


async def test_miniwob_tasks_are_won_by_clicking_typing_and_dragging():
    async with connect() as model:
        state = (await model.call("reset", game="MiniwobLoginUser-v0", seed=3))["state"]
        for field in ("username", "password"):
            await model.call("step", clicks=[centre(state, id=field)], text="é?")
            await model.call("step", keys=["ctrl+a", "Backspace"])
            await model.call("step", text=state["fields"][field])
        reply = await model.call("step", clicks=[centre(state, tag="button")])
        assert (reply["reward"], reply["done"], reply["truncated"]) == (1, True, False)

        state = (await model.call("reset", game="MiniwobDragBox-v0", seed=3))["state"]
        drag = {"from": centre(state, id="draggableSmall"), "to": centre(state, id="draggableLarge")}
        await model.call("step", drag=drag)
        assert (await model.call("step", clicks=[centre(state, tag="button")]))["reward"] == 1


async def test_time_holding_and_saved_moments(games_dir, command, tmp_path):
    async with connect("--games-dir", games_dir, "--record", tmp_path) as model:
        await model.call("reset", game="Own-v0", seed=5)
        assert (await model.call("step", hold=["left", " "], duration=0.5))["seconds"] == 0.5
        name, frame = (await model.call("save"))["name"], model.frame
        saved = await model.call("observe")
        assert (saved["seconds"], saved["steps"], saved["state"]) == (0.5, 8, ["+ArrowLeft", "+Space"])

        turn = {"hold": ["Space"], "clicks": [{"x": 3, "y": 4, "double": True}], "scroll": {"x": 5, "y": 6, "down": 9}}
        later = await model.call("step", **turn, text=None)
        assert later["state"][2:] == [
            *["-ArrowLeft", "mousedown 3 4", "mouseup 3 4", "mousedown 3 4", "mouseup 3 4"],
            *["dblclick 3 4", "wheel 5 6"],
        ]
        assert model.frame.tobytes() != frame.tobytes()
        await model.call("reset", game="TicTacToe-v0")
        assert await model.call("restore", name=name) == saved
        assert model.frame.tobytes() == frame.tobytes()
        assert await model.call("step", **turn) == later
        assert (await model.call("step", keys=["Enter"], duration=60))["steps"] == later["steps"] + 1
    folders = sorted(tmp_path.iterdir())
    assert [muniverse.Recording(folder).num_steps for folder in folders] == [13, 14]
    command("replay", *folders, "--games-dir", games_dir)


async def test_a_game_that_polls_sees_each_of_several_presses(games_dir):
    async with connect("--games-dir", games_dir) as model:
        await model.call("reset", game="Own-v0", options={"polls": True})
        reply = await model.call("step", keys=["Space"] * 3, clicks=[{"x": 1, "y": 1}, {"x": 2, "y": 2}])
        assert reply["state"] == ["mouse", "mouse", "Space", "Space", "Space"]


async def test_a_call_that_is_given_up_stops_and_its_recording_is_finished(games_dir, tmp_path):
    async with connect("--games-dir", games_dir, "--record", tmp_path) as model:
        await model.call("reset", game="Own-v0", options={"slow": True})
        with pytest.raises(MCPError):
            await model.client.call_tool("step", {"duration": 60}, read_timeout_seconds=1)
        assert (await model.call("observe"))["seconds"] < 60
        await model.call("step")
    assert muniverse.Recording(next(tmp_path.iterdir())).is_finished


async def test_a_wrong_call_says_how_to_put_it_right_and_changes_nothing(games_dir):
    async with connect("--games-dir", games_dir) as model:
        assert "call `reset` with a `game`" in await model.error("step")
        assert "needs a `game`" in await model.error("reset")
        before = await model.call("reset", game="Own-v0")
        for tool, arguments, advice in [
            ("reset", {"game": "rings and poles"}, "did you mean RingsAndPoles-v0"),
            ("reset", {"game": "Nothing"}, "`list_games` shows them all"),
            ("reset", {"seed": -1}, "seed: invalid value"),
            ("reset", {"options": {"bad": True}}, "no such option"),
            ("step", {"key": "Space"}, "unknown field `key`, expected one of `keys`"),
            ("step", {"keys": [{"key": "Space"}]}, 'expected names such as ["ArrowLeft", "a"]'),
            ("step", {"keys": "Space", "hold": " "}, "in both `hold` and `keys`"),
            ("step", {"keys": ["Space", "Jump"]}, 'no key named "Jump"; its keys are ArrowLeft, ArrowRight'),
            ("step", {"keys": ["Space+f"]}, "`hold` takes several keys"),
            ("step", {"hold": ["w"]}, 'Own-v0 does not take the key "w"'),
            ("step", {"text": "fé"}, "'é' cannot be typed"),
            ("step", {"keys": ["Space"] * 501}, "limit of 500"),
            ("step", {"clicks": [7]}, 'a click such as {"x": 20, "y": 30}'),
            ("step", {"drag": {"from": {"x": 1, "y": 1}, "to": {"x": 900, "y": 1}}}, "(900, 1) is outside"),
            ("step", {"duration": 500}, "must be in seconds, above 0 and at most 60"),
            ("restore", {"name": "start"}, "call `save` first"),
        ]:
            assert advice in await model.error(tool, **arguments)
        with pytest.raises(MCPError, match="the tools are list_games, reset"):
            await model.client.call_tool("click", {})
        assert await model.call("observe") == before

        await model.call("save", name="start")
        assert "NaN" in await model.error("step", keys=["f"])
        assert "call `reset`" in await model.error("observe")
        assert 'those saved are ["start"]' in await model.error("restore", name="Start")
        assert await model.call("restore", name="start") == before


async def test_a_model_has_every_device(games_dir, tmp_path):
    here, there = {"x": 1, "y": 2}, {"x": 3, "y": 4}
    async with connect("--games-dir", games_dir, "--record", tmp_path) as model:
        await model.call("reset", game="Own-v0")
        assert "`touch = true`" in await model.error("step", taps=[here])
        assert "`gamepad = true`" in await model.error("step", pad=[0])
        reply = await model.call("reset", game="OwnTouched-v0")
        assert len(reply["instructions"]["devices"]) == 2
        for wrong, said in [({"touches": [here] * 11}, "limit"), ({"pad": [17]}, "17"), ({"axes": [0] * 5}, "4 axes")]:
            assert said in await model.error("step", **wrong)
        await model.call("step", touches=[here, there], pad=[9], axes=[0, -1], turn={"right": 7})
        await model.call("step", touches=[there])
        await model.call("step", taps=[here])
    [episode] = tmp_path.iterdir()
    assert [event for step in muniverse.Recording(episode).steps() for event in notations(step.events)] == [
        *["+touch 0 1 2", "+touch 1 3 4", "+pad 9", "axis 1 -1", "turn 7 0"],
        *["-touch 1 3 4", "touch 0 3 4", "-pad 9", "axis 1 0"],
        *["-touch 0 3 4", "+touch 0 1 2", "-touch 0 1 2"],
    ]


async def test_schemas_have_plain_types_and_hints_are_true():
    async with connect() as model:
        tools = (await model.client.list_tools()).tools
        assert "null" not in json.dumps([tool.input_schema for tool in tools])
        assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {"reset", "save", "restore"}
        await model.call("reset", game="TicTacToe-v0", seed=None, options=None)
        await model.call("step", duration=None, clicks=[{"x": 1, "y": 1, "button": None, "modifier": None}])


async def test_a_search_knows_genres_and_other_names_and_the_fog_hides_the_enemy():
    found = {
        "shooter": "Freedoom1",
        "dino": "TRexRunner",
        "Othello": "JoclyReversi",
        "click-button": "MiniwobClickButton",
    }
    async with connect() as model:
        for search, name in found.items():
            assert f"{name}-v0" in await model.text("list_games", search=search)
        state = (await model.call("reset", game="CaptureTheFlag-v0", seed=0))["state"]
        assert "terrain" not in state and list(state["units"]) == list(state["views"]) == ["blue"]
