"""Ctrl-C, threads, asyncio, fork and spawn."""

import asyncio
import functools
import hashlib
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium
import muniverse
import numpy as np
import pytest

STEP = 1 / 15


def play(seed, env=None):
    env = env or muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0"), size=(40, 60))
    env.reset(seed)
    return [env.step_and_observe(STEP, "+ArrowLeft")[2].tobytes() for _ in range(10)]


def descendants(parent):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, its_parent = stat.read_bytes().rpartition(b")")[2].split()[:2]
        except OSError:
            continue
        parents[int(stat.parent.name)] = int(its_parent)
    found = [parent]
    for each in found:
        found += [child for child, its_parent in parents.items() if its_parent == each]
    return found[1:]


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[0] != b"Z"
    except OSError:
        return False


def run_and_interrupt(script, games_dir, sent=signal.SIGINT):
    """Signals the script once it has said that it is about to hang. Returns the rest of what it says."""
    start = f"""if True:
        import signal, sys, gymnasium, muniverse
        signal.signal(signal.SIGINT, signal.default_int_handler)
        keywords = dict(games_dir={games_dir!r}, timeout=3600)
        spec = muniverse.spec_for_name("Own-v0", {games_dir!r})
    """
    with subprocess.Popen([sys.executable, "-uc", start + script], stdout=subprocess.PIPE, text=True) as owner:
        try:
            assert owner.stdout.readline() == "hanging\n"
            browser = descendants(owner.pid)
            time.sleep(0.5)
            owner.send_signal(sent)
            said = owner.communicate(timeout=120)[0]
        finally:
            owner.kill()
    deadline = time.monotonic() + 60
    while any(map(is_running, browser)):
        assert time.monotonic() < deadline, "the browser outlived its owner"
        time.sleep(0.05)
    assert browser
    return said.split(), owner.returncode


def test_ctrl_c_stops_a_hung_step_and_reset_recovers(games_dir):
    script = """
        env = muniverse.Env(spec, **keywords)
        env.reset()
        try:
            print("hanging")
            env.step(1, "+ShiftLeft")
        except KeyboardInterrupt:
            env.reset()
            print(*env.step(1 / 15))"""
    assert run_and_interrupt(script, games_dir) == (["1.0", "False"], 0)


def test_ctrl_c_ends_a_program_whose_vector_environment_hangs(games_dir):
    script = """
        envs = gymnasium.make_vec("muniverse/Game", 2, name="Own-v0", **keywords)
        envs.reset()
        print("hanging")
        envs.step([0, 4])"""
    assert run_and_interrupt(script, games_dir) == ([], -signal.SIGINT)


def test_a_signal_handler_can_close_the_environment_that_it_interrupts(games_dir):
    script = """
        env = muniverse.Env(spec, **keywords)
        signal.signal(signal.SIGTERM, lambda *_: (env.close(), sys.exit(7)))
        env.reset()
        print("hanging")
        env.step(1, "+ShiftLeft")"""
    assert run_and_interrupt(script, games_dir, signal.SIGTERM) == ([], 7)


def test_other_threads_run_while_one_waits_and_it_does_not_hold_up_the_exit(games_dir):
    script = """
        import threading, time
        env, other = muniverse.Env(spec, **keywords), muniverse.Env(spec, **keywords)
        env.reset()
        threading.Thread(target=env.step, args=(1, "+ShiftLeft"), daemon=True).start()
        time.sleep(0.3)
        other.reset()
        print("hanging")
        time.sleep(3600)"""
    assert run_and_interrupt(script, games_dir) == ([], -signal.SIGINT)


def test_threads_play_their_own_environments_or_take_turns_at_one(games_dir):
    with ThreadPoolExecutor(3) as threads, muniverse.Env(muniverse.spec_for_name("Own-v0", games_dir)) as shared:
        assert list(threads.map(play, [1, 2, 1])) == [play(1), play(2), play(1)] != [play(1)] * 3
        shared.reset()
        assert sum(reward for reward, _ in threads.map(shared.step, [0.06] * 50)) == 50


def test_it_works_inside_asyncio():
    async def main():
        return [play(1), *await asyncio.gather(asyncio.to_thread(play, 1), asyncio.to_thread(play, 1))]

    assert asyncio.run(main()) == [play(1)] * 3


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_plays_apart_and_leaves_the_parent_s_episodes_alone():
    env = muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0"), size=(40, 60))
    envs = gymnasium.make_vec("muniverse/ProbeCanvas-v0", 2)
    frames, (first, _) = play(1, env), envs.reset(seed=1)

    def in_child():
        assert play(1, env) == play(1) == frames and (envs.reset(seed=1)[0] == first).all()
        env.close(), envs.close()

    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join(120)
    assert child.exitcode == 0
    assert env.observe().tobytes() == frames[-1] and (envs.step([0, 0])[0] != first).any()
    env.close(), envs.close()


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_gymnasium_s_own_workers_give_what_the_native_environment_gives(context):
    make = functools.partial(gymnasium.make_vec, "muniverse:muniverse/ProbeCanvas-v0", 2, size=(40, 60))
    played = []
    for envs in (make(), make(vectorization_mode="async", vector_kwargs={"context": context})):
        played.append([envs.reset(seed=5)[0], envs.step(np.array([1, 2]))[0]])
        envs.close()
    assert np.array_equal(*played)


def test_an_environment_that_is_never_closed_finishes_its_recording_at_exit(tmp_path):
    script = f"import muniverse as m; env = m.Env(m.spec_for_name('ProbeDom-v0'), record={os.fspath(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", f"{script}; env.reset(); env.observe(); raise SystemExit"], check=True)
    recording = muniverse.Recording(*tmp_path.iterdir())
    assert (recording.is_finished, recording.num_obs) == (True, 1)


@pytest.mark.parametrize("make", ["lone", "vector"])
def test_closing_from_another_thread_ends_a_hung_step(games_dir, make):
    spec, keywords = muniverse.spec_for_name("Own-v0", games_dir), {"games_dir": games_dir, "timeout": 120}
    if make == "vector":
        env, action = gymnasium.make_vec("muniverse/Game", 2, name="Own-v0", **keywords), ([0, 4],)
    else:
        env, action = muniverse.Env(spec, **keywords), (1, "+ShiftLeft")
    env.reset()
    with ThreadPoolExecutor(1) as threads:
        step = threads.submit(env.step, *action)
        time.sleep(0.5)
        env.close()
        assert isinstance(step.exception(), muniverse.errors.ClosedError)


@pytest.mark.parametrize("handler", ["signal.SIG_IGN", "lambda *_: None"])
def test_the_owner_s_handling_of_sigchld_is_its_own(tmp_path, handler):
    files = {
        "index.html": "<script>muniverse = { init() {}, score: () => 0, done: () => false }</script>",
        "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(wheel := tmp_path / "tiny-1-py3-none-any.whl", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/game.toml").write_text(f"""name = "Tiny-v0"\nwidth = 9\nheight = 9\nlicense = "MIT"
        [source]\nregistry = "pypi"\npackage = "tiny"\nversion = "1"
        hash = "sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}"
    """)
    script = f"""if True:
        import re, signal, muniverse
        handled = lambda: re.findall("Sig(?:Ign|Cgt):.*(.{{8}})", open("/proc/self/status").read())
        muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0")).close()
        assert not any(int(mask, 16) >> signal.SIGCHLD - 1 & 1 for mask in handled())
        signal.signal(signal.SIGCHLD, {handler})
        before = handled()
        with muniverse.Env(muniverse.spec_for_name("Tiny-v0", ".")) as env:
            env.reset()
        assert handled() == before"""
    variables = {"MUNIVERSE_CACHE": ".cache", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | variables, check=True, timeout=300)
