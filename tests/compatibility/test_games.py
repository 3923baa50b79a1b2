"""Every built-in environment keeps its content hash, and the rewards and ending of a seeded episode."""

import muniverse
import pytest
from collect.games import refusal_of_other_content, settings_digest, unpacked
from stored import rows_of

# These take a third of the time, so they are left to slow_games.py. Others of their families are played here.
SLOW = {
    *(f"NesPairs{cards}-v0" for cards in (20, 36, 52, 72)),
    *(
        f"Jocly{game}-v0"
        for game in ("LeyChessAlpha", "Margo7", "Margo8", "Metamachy", "Pemba", "WildBabur", "Zanzibar")
    ),
}


def episodes(are_slow):
    rows = [row for row in rows_of("games") if (row.values[1] in SLOW) == are_slow]
    return pytest.mark.parametrize(("release", "name", "then"), rows)


@pytest.mark.parametrize(("release", "name", "then"), rows_of("games"))
def test_a_game_keeps_its_content_hash_and_settings(release, name, then):
    with muniverse.Env(muniverse.spec_for_name(name)) as env:
        assert then["content"] in refusal_of_other_content(env, (release / "snapshot.json").read_bytes())
        assert settings_digest(env.spec) == then["settings"]


@episodes(are_slow=False)
def test_an_episode_keeps_its_rewards_and_ending(release, name, then):
    assert_episode_repeats(name, then)


def assert_episode_repeats(name, then):
    total = 0
    with muniverse.Env(muniverse.spec_for_name(name), timeout=120) as env:
        env.reset(then["seed"])
        for number, step in enumerate(unpacked(then["steps"]), 1):
            reward, done = env.step(step["ns"] / 1e9, *step.get("events", []))
            expected = step.get("reward", 0), step.get("done", False), step.get("truncated", False)
            assert (reward, done, env.truncated) == expected, f"step {number}"
            total += reward
    assert total == pytest.approx(then["reward"]) and total > 0
