"""The original's interface, and our additions to it."""

import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import muniverse
import numpy as np
import pytest
from muniverse import KeyAction, MouseAction, RecordedStep, Recording, errors, key_for_code, spec_for_name

STEP = 1 / 15


@pytest.fixture
def env(games_dir):
    with muniverse.Env(spec_for_name("Own-v0", games_dir), options={"level": np.int64(2)}) as env:
        yield env


def test_a_script_for_the_original_works():
    assert spec_for_name("Absent-v0") is None and key_for_code("Absent") is None
    spec = spec_for_name("ProbeCanvas-v0")
    assert (spec["Width"], spec["Height"], spec["VariantOf"], spec["MouseType"]) == (320, 480, "", "general")
    env = muniverse.Env(spec)
    env.reset()
    before = env.observe()
    left, click = key_for_code("ArrowLeft"), MouseAction("mousePressed", np.int64(9), 20, click_count=1)
    reward, done = env.step(0.5, left.with_event("keyDown"), click, click.with_event("mouseReleased"))
    assert (type(reward), done, left.to_bsonable()["KeyEvent"]["Type"]) == (float, False, "")
    assert (before.shape, before.dtype) == ((480, 320, 3), np.uint8) and (before != env.observe()).any()
    env.close()


def test_events_of_every_form_reach_the_game(env):
    env.reset(seed=2**64 - 1)
    unknown = KeyAction("keyDown", code="Absent")
    env.step(STEP, KeyAction("rawKeyDown", code="ArrowLeft"), unknown, "-ArrowLeft", MouseAction("mouseMoved", 3, 4))
    assert env.state()["seen"] == ["+ArrowLeft", "-ArrowLeft", "mousemove 3 4"]
    assert env.episode_seed == 2**64 - 1 and any('{"level":2}' in line for line in env.log())
    assert (env.step(STEP, "+Enter"), env.truncated) == ((1.0, True), True)


def test_a_spec_may_be_changed(games_dir):
    spec = spec_for_name("Own-v0", games_dir) | {"Width": 30, "KeyWhitelist": ["Enter"]}
    with muniverse.Env(spec, grayscale=True) as env:
        env.reset()
        reward, done, frame = env.step_and_observe(STEP, "+Space")
        assert (reward, done, frame.shape) == (1, False, (50, 30, 1))


def test_python_and_the_command_line_play_the_same_episode(tmp_path):
    arguments = ["run", "ProbeGl-v0", "--seed", "4", "--steps", "20", "--json", "--record", tmp_path]
    outcome = json.loads(subprocess.check_output([sys.executable, "-m", "muniverse", *arguments]))
    recording = Recording(*tmp_path.iterdir())
    with muniverse.Env(spec_for_name("ProbeGl-v0")) as env:
        env.reset(seed=4)
        assert sum(env.step(STEP, *step.events)[0] for step in recording.steps()) == outcome["reward"]
        assert (env.observe() == recording.read_obs(20)).all()
    assert subprocess.run([sys.executable, "-m", "muniverse", "run", "Absent"], capture_output=True).returncode == 1


def test_each_failure_has_a_type_under_the_original_s(env, games_dir, tmp_path):
    def raises(kind, said, call):
        with pytest.raises(kind, match=said) as caught:
            call()
        assert isinstance(caught.value, errors.CallError)
        assert type(pickle.loads(pickle.dumps(caught.value))) is caught.type

    raises(errors.ResetNeededError, "call `reset`", lambda: env.step(STEP))
    env.reset()
    for said, call in [
        ("outside Own-v0", lambda: env.step(STEP, MouseAction("mouseMoved", 40, 0))),
        ("use keyDown", lambda: env.step(STEP, key_for_code("Space"))),
        ("not a KeyAction", lambda: env.step(STEP, ["+Space"])),
        ("not an event", lambda: env.step(STEP, "Space")),
        ("cannot last -1 seconds", lambda: env.step(-1)),
        ("the seed is -1", lambda: env.reset(-1)),
        ("no usable snapshot", lambda: env.restore(b"{}")),
        ("None for a wrong name", lambda: muniverse.Env(None)),
        ("did you mean ProbeDom-v0", lambda: muniverse.Env({"Name": "ProbeDom"})),
        ("go together", lambda: muniverse.Env(env.spec, chrome_host="localhost:1")),
        ("`size` is 84", lambda: muniverse.Env(env.spec, size=84)),
        ("no backend", lambda: muniverse.Env(env.spec, backend="cloud")),
        ("`options` must be JSON", lambda: muniverse.Env(env.spec, options={"a": {1}})),
    ]:
        raises(ValueError, said, call)
    assert env.step(STEP) == (1, False)
    raises(errors.GameError, "NaN", lambda: env.step(STEP, "+KeyA"))
    raises(errors.RecordingError, "info.json", lambda: Recording(tmp_path))
    with muniverse.Env(env.spec, timeout=4) as hasty:
        hasty.reset()
        raises(TimeoutError, "within 4s", lambda: hasty.step(STEP, "+ShiftLeft"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MUNIVERSE_CHROME", str(tmp_path / "absent"))
        raises(errors.LaunchError, "MUNIVERSE_CHROME", lambda: muniverse.Env(env.spec))
    env.close()
    raises(errors.ClosedError, "closed", env.reset)


def test_a_copy_is_a_new_environment_that_a_snapshot_brings_to_the_same_moment(env):
    env.reset()
    env.step(STEP, "+ArrowLeft")
    for other in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env)):
        with other, pytest.raises(errors.ResetNeededError):
            other.observe()
    with copy.copy(env) as other:
        other.restore(env.save())
        assert other.state() == env.state() and (other.observe() == env.observe()).all()


def test_a_recording_with_the_cursor_reads_back_and_replays(games_dir, tmp_path):
    with muniverse.Env(spec_for_name("Own-v0", games_dir), record=tmp_path, cursor=True) as env:
        env.reset(seed=3)
        frames = [env.observe(), env.step_and_observe(STEP, "move 9 9")[2]]
    assert frames[0][30, 20].tolist() == frames[1][14, 9].tolist() == [0, 0, 0] and frames[1][30, 20].any()
    recording = pickle.loads(pickle.dumps(Recording(*tmp_path.iterdir())))
    assert (recording.setup["seed"], recording.is_finished, recording.steps_before_obs(1)) == (3, True, 1)
    assert recording.steps() == [RecordedStep(pytest.approx(STEP), ["move 9 9"], 1, False)]
    assert np.array_equal(list(recording.replay(games_dir=games_dir)), frames)
    assert [frame.shape for frame in recording.replay(games_dir=games_dir, size=(8, 9))] == [(9, 8, 3)] * 2
    info = Path(recording.path, "info.json")
    info.write_text(info.read_text().replace('"Reward":1.0', '"Reward":2').replace("Chrome/", "Chrome/0."))
    with pytest.warns(match="the browser is"), pytest.raises(errors.DivergedError, match="step 1"):
        recording.verify(games_dir=games_dir)


def test_a_recording_can_be_written_by_hand(tmp_path):
    frame = np.arange(24, dtype=np.uint8).reshape(3, 2, 4).T
    recording = Recording.create(tmp_path / "own")
    recording.write_obs(frame)
    recording.write_step(RecordedStep(0.25, [key_for_code("Space").with_event("keyDown")], 2, True))
    recording.finish()
    again = Recording(tmp_path / "own")
    assert (again.read_obs(0) == frame).all() and again.steps() == [(0.25, ["+Space"], 2, True, False)]
    with pytest.raises(ValueError, match="no step 1"):
        again.read_step(1)


def test_the_package_works_without_gymnasium():
    script = """if True:
        import sys
        sys.modules["gymnasium"] = None
        import muniverse
        muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0")).reset()"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_restore_brings_back_whether_the_episode_was_truncated(games_dir):
    with muniverse.Env(muniverse.spec_for_name("Own-v0", games_dir)) as env:
        env.reset(1)
        start = env.save()
        env.step(0.1, "+Enter")
        end = env.save()
        assert [(env.restore(moment), env.truncated)[1] for moment in (start, end, start)] == [False, True, False]


def test_fonts_and_the_sandbox_are_keywords_and_huge_arguments_are_not_echoed(tmp_path):
    spec, huge = muniverse.spec_for_name("ProbeCanvas-v0"), "x" * (20 << 20)
    with muniverse.Env(spec, fonts="system", sandbox=False, record=tmp_path) as env:
        env.reset()
        with pytest.raises(muniverse.errors.InvalidError, match="is not a KeyAction") as refusal:
            env.step(0.1, [huge])
        assert len(str(refusal.value)) < 5000
    assert muniverse.Recording(*tmp_path.iterdir()).setup["fonts"] == "system"
    for keywords, says in [
        ({"fonts": "mine"}, "pinned or system"),
        ({"sandbox": None}, "True or False"),
        ({"options": {"a": huge * 6}}, "limit of 16 MiB"),
    ]:
        with pytest.raises(muniverse.errors.InvalidError, match=says):
            muniverse.Env(spec, **keywords)
