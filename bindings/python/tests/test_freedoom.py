"""Freedoom's maps and options."""

import muniverse
import pytest
from muniverse.errors import GameError


@pytest.mark.parametrize(("name", "count"), [("Freedoom1AnyMap-v0", 36), ("Freedoom2AnyMap-v0", 32)])
def test_the_seed_reaches_every_map_and_each_plays(name, count):
    frames = {}
    with muniverse.Env(muniverse.spec_for_name(name), size=(40, 25)) as env:
        for seed in range(400):
            env.reset(seed)
            if (state := env.state())["map"] not in frames:
                first = env.observe()
                _, done, frame = env.step_and_observe(0.5, "+ArrowLeft")
                assert state["health"] == 100 and not done and (frame != first).any(), state
                frames[state["map"]] = frame.tobytes()
            if len(frames) == count:
                break
    assert len(set(frames.values())) == count


def test_a_map_that_does_not_exist_is_refused():
    env = muniverse.Env(muniverse.spec_for_name("Freedoom1-v0"), options={"map": "MAP01"})
    with env, pytest.raises(GameError, match="E1M1 to E4M9"):
        env.reset(0)
