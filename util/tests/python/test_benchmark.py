"""Suites, `evaluate`, `muniverse eval`, and the tools for language models."""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import muniverse
import pytest
from muniverse.errors import InvalidError

# Left scores what the seed makes it worth, and Space ends the game.
PAGE = """<body style="margin: 0"><canvas id=c width=20 height=20></canvas><script>
points = 0; over = false; worth = 1 + Math.floor(Math.random() * 9); c.getContext("2d").fillRect(0, 0, worth, 9);
onkeydown = ({ code }) => code == "Space" ? over = true : points += worth;
muniverse = { init() {}, score: () => points, done: () => over, state: () => ({ worth, secret: 7 }) };
</script>"""
MANIFEST = """name = "A-v0"\nwidth = 20\nheight = 20\nall_canvas = true\nkeys = ["ArrowLeft", "Space"]\ntap_keys = true
hidden_state = ["secret"]\nvariants = [{ name = "B-v0", max_steps = 2 }]"""
SUITE = """format = 1
name = "own-v0"
episodes = 3
first_test_seed = 100
max_steps = 4
settings = { actions = "joystick", obs_type = "both", size = [8, 8] }
games = [
  { name = "A-v0", goal = 42, random = {mean = 2, deviation = 1}, constant = {mean = 0, deviation = 0, action = [4]} },
  { name = "B-v0", goal = 10, split = "test", constant = { mean = 0, deviation = 0, action = [4] } },
]
"""
LEFT = 4
EXAMPLE = Path(__file__).parents[3] / "examples/language_model.py"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "games/a").mkdir(parents=True)
    (tmp_path / "games/a/index.html").write_text(PAGE)
    (tmp_path / "games/a/game.toml").write_text(MANIFEST)
    (tmp_path / "own.toml").write_text(SUITE)
    monkeypatch.chdir(tmp_path)


def command(line, program=("muniverse",)):
    return subprocess.run([*program, *line.split(), "--games-dir", "games"], capture_output=True, text=True)


def left(observation, info):
    assert observation["pixels"].shape == (8, 8, 3) and observation["state"].keys() == {"worth"}
    return LEFT


def evaluate(policy=left, out="results", **keywords):
    return muniverse.evaluate(policy, "own.toml", out, player="left", slots=2, games_dir="games", **keywords)


def worths():
    with muniverse.Env(muniverse.spec_for_name("A-v0", "games")) as env:
        return [env.reset(seed) or env.state()["worth"] for seed in (100, 101, 102)]


def scores(report):
    return [[episode["score"] for episode in game["episodes"]] for game in report["games"]]


@pytest.mark.parametrize("name", ["arcade", "puzzles", "boards", "web"])
def test_a_built_in_suite_has_16_games_in_two_splits(name):
    suite = muniverse.suite(name)
    assert (suite.name, len(suite.train_games), len(suite.test_games)) == (f"{name}-v0", 12, 4)
    assert len(suite.test_seeds) == 30 and suite.test_seeds[0] not in suite.train_seeds
    listed = json.loads(command(f"list --suite {name.upper()} --json").stdout)
    assert [game["name"] for game in listed] == suite.games
    for game in listed:
        assert game["genre"] and game["steps_per_second"] > 0 and not game["evaluation_only"]
        references = suite.references[game["name"]]
        assert all(references.values()) and references.items() <= game["suites"][suite.name].items()


def test_python_and_the_command_give_the_same_scores_which_verify():
    report, each = evaluate(), worths()
    assert scores(report) == [[4 * worth for worth in each], [2 * worth for worth in each]]
    normalised = [(4 * sum(each) / 3 - 2) / 40, 2 * sum(each) / 3 / 10]
    assert [game["normalised"] for game in report["games"]] == pytest.approx(normalised)
    low, high = report["summary"]["interval"]
    assert (
        low < report["summary"]["interquartile_mean"] == pytest.approx(sum(normalised) / 2)
        and sum(normalised) / 2 < high
    )
    assert not report["is_standard"] and str(report) + "\n" == Path("results/results.md").read_text()
    assert (
        report == json.loads(Path("results/results.json").read_text()) == muniverse.verify("results", games_dir="games")
    )
    assert evaluate(lambda observations, infos: [LEFT] * len(infos), "batched", batched=True) == report
    assert json.loads(command("eval own.toml --agent constant --player left --out rust --json").stdout) == report
    assert "Verified: all 6 episodes" in command("eval --verify rust").stdout
    Path("mine.py").write_text(f"def policy(observation, info): return {LEFT}\ndef wrong(observation, info): 1 / 0")
    python = (sys.executable, "-m", "muniverse")
    assert (
        json.loads(command("eval own.toml --policy mine.py:policy --player left --out mine --json", python).stdout)
        == report
    )
    assert "ZeroDivisionError" in command("eval own.toml --policy mine.py:wrong --out wrong", python).stderr


def test_random_play_does_not_depend_on_the_slots():
    one, many = (command(f"eval own.toml --slots {slots} --out {slots} --json").stdout for slots in (1, 8))
    assert one == many and json.loads(one)["summary"]


def test_a_killed_run_goes_on_and_plays_only_what_is_left():
    script = """import muniverse, os
def left(observation, info):
    return os._exit(9) if info["episode_seed"] == 102 and info["steps"] == 2 else 4
muniverse.evaluate(left, "own.toml", slots=2, games_dir="games")"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert "unfinished, with" in Path("results/results.md").read_text()
    played = set()
    report = evaluate(lambda _, info: played.add((info["game"], info["episode_seed"])) or LEFT)
    assert played == {("A-v0", 102), ("B-v0", 100), ("B-v0", 101), ("B-v0", 102)}
    assert report == evaluate(out="whole") and not Path("results/unfinished").exists()
    assert "it holds another evaluation" in command("eval own.toml").stderr


def test_each_kind_of_false_claim_fails_to_verify():
    report = evaluate(out="true")
    first, episode = report["games"][0]["episodes"][0], "results/recordings/A-v0/seed-100"

    def edit(path, old, new):
        text = Path(path).read_text()
        assert old in text
        Path(path).write_text(text.replace(old, new, 1))

    def played(seed, steps, seconds=1 / 15, **keywords):
        shutil.rmtree(episode)
        with muniverse.Env(muniverse.spec_for_name("A-v0", "games"), record="new", inputs_only=True, **keywords) as env:
            env.reset(seed)
            for _ in range(steps):
                env.step(seconds, "+ArrowLeft", "-ArrowLeft")
        next(Path("new").iterdir()).rename(episode)

    def invented():
        journal = next(path for path in Path(episode).iterdir() if path.name != "actions.jsonl")
        edit(journal, '"+ArrowLeft"', '"+Space"')

    for said, falsify in {
        "claims 99": lambda: edit("results/results.json", f'"score": {first["score"]}', '"score": 99'),
        "do not follow": lambda: edit("results/results.json", '"is_standard": false', '"is_standard": true'),
        "not the built-in": lambda: edit("results/results.json", "own-v0", "arcade-v0"),
        "another seed": lambda: played(7, 4),
        "neither the game's end": lambda: played(100, 5),
        "not every step lasts": lambda: played(100, 4, seconds=1),
        "other files, options": lambda: played(100, 4, options={"easy": True}),
        "A-v0, seed 100": invented,
    }.items():
        shutil.rmtree("results", ignore_errors=True)
        shutil.copytree("true", "results")
        falsify()
        result = command("eval --verify results")
        assert result.returncode == 1 and said in result.stderr, (said, result.stderr)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = 2", "newer"),
        ("B-v0", "A-v0", "listed twice"),
        ("B-v0", "../b", "must be letters"),
        ("goal = 42", "goal = 1", "must be above 2"),
        ("joystick", "stick", "no actions named"),
        ("own-v0", "arcade-v0", "a built-in suite's name"),
    ],
)
def test_a_wrong_suite_is_refused(old, new, said):
    Path("own.toml").write_text(SUITE.replace(old, new))
    with pytest.raises(InvalidError, match=said):
        muniverse.suite("own.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_suite_as_windows_saves_it_is_the_same(encoding):
    Path("other.toml").write_text(SUITE, encoding, newline="\r\n")
    assert muniverse.suite("other.toml") == muniverse.suite("own.toml")


def test_a_model_cannot_choose_skip_or_repeat_an_episode():
    def call(name, **arguments):
        reply = tools.call(name, arguments)
        assert not reply.is_error and reply.png is None, reply.text
        return json.loads(reply.text)

    flags, each = {"suite": "own.toml", "games_dir": "games", "episodes": 2, "split": "train", "send": "text"}, worths()
    with muniverse.Tools(**flags) as tools:
        assert [tool["name"] for tool in tools.definitions] == ["list_games", "reset", "step", "observe"]
        assert tools.call("reset", {"seed": 1}).is_error and tools.call("save").is_error and tools.call("step").is_error
        assert (call("reset")["state"], call("step", hold=["left"], duration=0.01)["steps_left"]) == (
            {"worth": each[0]},
            3,
        )
        assert "not over" in tools.call("reset").text
        assert "another evaluation is running" in command("eval own.toml").stderr
    with muniverse.Tools(**flags) as tools:
        assert call("reset").items() >= {"seed": 100, "steps": 1, "score": each[0]}.items()
        assert call("reset", give_up=True)["seed"] == 101
        assert call("step", duration=9).items() >= {"steps": 4, "done": True, "truncated": True}.items()
        assert call("reset")["finished"]
    assert scores(muniverse.verify("results", games_dir="games")) == [[each[0], 0]]
    with muniverse.Tools(games_dir="games", send="pictures") as tools:
        reply = tools.call("reset", {"game": "A-v0"})
        assert "state" not in json.loads(reply.text) and reply.png.startswith(b"\x89PNG")


class FakeModel(BaseHTTPRequestHandler):
    """It first sends broken arguments, and then clicks the button that the instruction names."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        _, opening, *turns = request["messages"]
        state = json.loads(opening["content"][0]["text"])["state"]
        assert opening["content"][1]["image_url"]["url"].startswith("data:image/png;base64,")
        wanted = state["instruction"].split('"')[1]
        x, y, width, height = next(it for it in state["elements"] if (it["tag"], it.get("text")) == ("button", wanted))[
            "box"
        ]
        arguments = json.dumps({"clicks": [{"x": x + width / 2, "y": y + height / 2}]}) if turns else "{"
        calls = [{"id": "1", "type": "function", "function": {"name": "step", "arguments": arguments}}]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "tool_calls": calls}}]}).encode())


def test_the_example_plays_a_suite_through_a_chat_server():
    with HTTPServer(("127.0.0.1", 0), FakeModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        flags = f"web --url {url} --model fake --games MiniwobClickButton-v0 --episodes 2"
        printed = subprocess.check_output([sys.executable, EXAMPLE, *flags.split()], text=True)
        server.shutdown()
    assert '"fake" on web-v0: interquartile mean 1.000' in printed and scores(muniverse.verify("results")) == [[1, 1]]
