"""What a release wrote still opens, whole, and plays the same."""

import pickle
import shutil

import muniverse
import pytest
from collect.command import command
from collect.files import SAVED_STEPS, SEED, STEPS, contents_of, folder_hashes, open_squares
from collect.transcript import digest
from stored import RELEASES, read_table, rows_of

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
each_recording = pytest.mark.parametrize(("release", "name", "then"), rows_of("recordings"))


@each_recording
def test_a_recording_opens_whole(release, name, then):
    now = contents_of(release / "recordings" / name)
    assert (now["steps"], now["frames"]) == (then["steps"], then["frames"])
    assert {key: now["info"][key] for key in then["info"]} == then["info"]


@each_recording
@pytest.mark.filterwarnings("ignore:the browser")
def test_a_recording_replays_with_the_same_frames(release, name, then):
    recording = muniverse.Recording(release / "recordings" / name)
    drawn = list(map(digest, recording.replay(games_dir=release / "games")))
    assert len(drawn) == len(then["steps"]) + 1
    assert [[steps, drawn[steps]] for steps, _ in then["frames"]] == then["frames"]


@each_release
def test_the_command_replays_every_recording(release, tmp_path):
    folders = [release / "recordings" / name for name in read_table(release, "recordings")]
    printed = command("replay", *folders, "--games-dir", release / "games", "--diff-dir", tmp_path)
    assert printed.count(" match") == len(folders)


@each_release
def test_an_unfinished_recording_can_be_finished(release, tmp_path):
    folder = shutil.copytree(release / "recordings/unfinished", tmp_path / "copy")
    muniverse.Recording(folder).finish()
    then, now = read_table(release, "recordings")["unfinished"], contents_of(folder)
    assert (now["info"]["finished"], now["steps"], now["frames"]) == (True, then["steps"], then["frames"])


@each_release
def test_a_snapshot_restores_its_moment_with_what_was_held(release):
    with open_squares(release) as env:
        env.restore((release / "snapshot.json").read_bytes())
        assert (env.episode_seed, env.state()["held"]) == (SEED, ["ArrowLeft"])
        frames = [
            env.observe(),
            *(env.step_and_observe(seconds, *events)[2] for seconds, events in STEPS[SAVED_STEPS:]),
        ]
    recorded = read_table(release, "recordings")["frames"]["frames"][SAVED_STEPS:]
    assert list(map(digest, frames)) == [frame for _, frame in recorded]


@each_release
def test_a_games_folder_keeps_its_content_hashes(release):
    then, now = read_table(release, "folder-hashes"), folder_hashes(release)
    assert {name: now.get(name) for name in then} == then


@each_release
def test_a_games_folder_keeps_its_proofs(release):
    names = [proof.stem for proof in release.glob("games/**/proofs/*.snapshot")]
    printed = command("check", *names, "--only", "proof", "--games-dir", release / "games")
    assert printed.count(": ok") == len(names) > 0


@each_release
@pytest.mark.parametrize(
    ("kind", "first_frame"),
    [
        ("Env", lambda env: env.reset(7) or env.observe()),
        ("GymEnv", lambda env: env.reset(seed=7)[0]),
        ("GymVectorEnv", lambda envs: envs.reset(seed=7)[0][1]),
        ("DmEnv", lambda env: env.reset().observation),
    ],
)
def test_a_pickled_environment_opens_with_its_keywords(release, kind, first_frame):
    env = pickle.loads((release / "pickles" / f"{kind}.pickle").read_bytes())
    try:
        assert (type(env).__name__, first_frame(env).shape) == (kind, (14, 20, 1))
    finally:
        env.close()
