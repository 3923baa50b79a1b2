"""The Jocly family: its state's clicks, and its opponent. JOCLY_GAMES=all plays every game, and not a sample."""

import base64
import json
import os
import random
import re
import zlib
from pathlib import Path

import muniverse
import pytest

GAMES = str(Path(__file__).parents[3] / "games")
STEP = 1 / 15
FAMILY = [spec["Name"][5:-3] for spec in muniverse.env_specs(GAMES) if spec["Name"].startswith("Jocly")]
# One of each kind.
SAMPLE = ["KidsDraughts", "MiniChess4x4", "Popout", "Reversi6", "SixMensMorris", "SplinePlus", "Tablut"]
PLAYED, MOVES = (FAMILY, 40) if os.environ.get("JOCLY_GAMES") == "all" else (SAMPLE, 10)
REWARDS = {"win": 1, "loss": -1, "draw": 0, None: 0}


def open_game(name, **options):
    return muniverse.Env(muniverse.spec_for_name(f"Jocly{name}-v0", GAMES), options=options)


def click(env, *points, seconds=STEP):
    return env.step(seconds, *(f"{action} {x} {y}" for x, y in points for action in ("move", "+left", "-left")))


def play(env, name, **keywords):
    return click(env, *next(move for move in env.state()["moves"] if move["name"] == name)["clicks"], **keywords)


def pick(moves, last, dice):
    """Favours what is rare: chains of captures, castling, and promotions, by pushing one pawn on."""
    most = max(len(move["clicks"]) for move in moves)
    rare = [move for move in moves if len(move["clicks"]) == most > 2 or move["name"].startswith("O-")]
    pawns = [move for move in moves if re.match(r"P?[a-z]\d+[-x]", move["name"])]
    runners = [move for move in pawns if last and move["clicks"][0] == last["clicks"][-1]]
    return dice.choice((rare or runners or pawns or moves) if dice.random() < 0.85 else moves)


def play_most_of_the_proof(env, name):
    """Random play seldom lives to see a late position."""
    proof = json.loads(Path(GAMES, f"jocly/proofs/Jocly{name}-v0.snapshot").read_text())
    steps = zlib.decompress(base64.b64decode(proof["steps"])).splitlines()
    env.reset(seed=int(proof["seed"]))
    for step in steps[: len(steps) * 3 // 4]:
        env.step(STEP, *json.loads(step)["events"])


@pytest.mark.parametrize("name", PLAYED)
def test_the_clicks_play_the_move_that_they_claim(name):
    dice = random.Random(name)
    with open_game(name) as env:
        play_most_of_the_proof(env, name)
        state, move, done = env.state(), None, False
        for seed in range(MOVES):
            if done:
                env.reset(seed=seed)
                state = env.state()
            move, turn = pick(state["moves"], move, dice), len(state["history"])
            for index, point in enumerate(move["clicks"][:-1]):
                assert click(env, point) == (0, False)
                midway = env.state()
                assert {"name": move["name"], "clicks": move["clicks"][index + 1 :]} in midway["moves"]
                if dice.random() < 0.3:
                    assert midway["cancel"], f"{move} cannot be taken back"
                    click(env, midway["cancel"])
                    assert env.state() == state
                    click(env, point)
                state = midway
            reward, done = click(env, move["clicks"][-1])
            state = env.state()
            assert state["history"][turn : turn + 1] == [move["name"]]
            assert (reward, done) == (REWARDS[state["result"]], state["result"] is not None)
            assert bool(state["moves"]) != done and state["cancel"] is None
        assert [line for line in env.log() if not line.startswith("console.warn")] == []


def test_the_state_has_the_position():
    with open_game("Chess") as env:
        env.reset(seed=0)
        start = env.state()
        assert (len(start["pieces"]), len(start["moves"]), start["history"]) == (32, 20, [])
        play(env, "e2-e4")
        target = next(move for move in start["moves"] if move["name"] == "e2-e4")["clicks"][1]
        assert {"side": "player", "kind": "pawn", "cell": "e4", "at": target} in env.state()["pieces"]
        assert env.observe()[target[1], target[0]].tolist() == [255, 255, 255], "a white pawn is drawn there"


def first_moves(env, seed, **keywords):
    env.reset(seed=seed)
    for _ in range(6):
        play(env, env.state()["moves"][0]["name"], **keywords)
    return env.state()["history"]


def test_the_opponent_follows_the_seed_and_the_strength_and_not_the_time():
    with open_game("Reversi6", strength=3) as strong, open_game("Reversi6") as weak:
        history = first_moves(strong, 0)
        assert first_moves(strong, 0, seconds=0.001) == first_moves(strong, 0, seconds=5) == history
        assert first_moves(weak, 0) != history
    with open_game("Chess960") as env:
        setups = set()
        for seed in range(2):
            env.reset(seed=seed)
            setups.add(env.state()["history"][1])
        assert len(setups) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strength": 5}, "strength is 5, but must be a whole number from 1 to 4"),
        ({"strength": "2"}, 'strength is "2"'),
        ({"level": 2}, 'there is no option "level"'),
    ],
)
def test_a_wrong_option_is_refused(options, message):
    with pytest.raises(muniverse.errors.GameError, match=message), open_game("Reversi6", **options) as env:
        env.reset(seed=0)
