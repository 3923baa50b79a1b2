"""The episodes that test_games.py leaves out. pytest runs this file only when it is named."""

from test_games import assert_episode_repeats, episodes


@episodes(are_slow=True)
def test_a_slow_episode_keeps_its_rewards_and_ending(release, name, then):
    assert_episode_repeats(name, then)
