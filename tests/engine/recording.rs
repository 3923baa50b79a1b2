//! Recording real episodes, and replaying them.

use std::fs;
use std::path::{Path, PathBuf};

use muniverse::{
    CursorEnv, Env, Environment, Error, Event, Key, Obs, Options, RecordEnv, Recording, Replay, spec_for_name,
};
use tempfile::TempDir;

use crate::fixture::*;

fn probe(options: Options) -> Env {
    Env::with_options(spec_for_name("ProbeCanvasShort-v0").unwrap(), options).unwrap()
}

fn recordings_in(folder: impl AsRef<Path>) -> Vec<Recording> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| Recording::open(path).unwrap()).collect()
}

/// To the end, with a frame after the reset and each step.
fn play(env: &mut dyn Environment, seed: Option<u64>) -> (Vec<f64>, Vec<Obs>) {
    env.reset(seed).unwrap();
    let (mut rewards, mut frames) = (Vec::new(), vec![env.observe().unwrap()]);
    for index in 0.. {
        let events =
            if index % 3 == 0 { Event::click(9 * index, 50.5).to_vec() } else { vec![Event::key_down(Key::ArrowLeft)] };
        let (step, obs) = env.step_and_observe(STEP, &events).unwrap();
        rewards.push(step.reward);
        frames.push(obs);
        if step.done {
            break;
        }
    }
    (rewards, frames)
}

fn frames_of(recording: &Recording) -> Vec<Obs> {
    (0..recording.num_obs()).map(|index| recording.read_obs(index).unwrap()).collect()
}

fn redrawn(recording: &Recording, options: Options) -> Vec<Obs> {
    let mut replay = Replay::open(recording, options).unwrap();
    assert_eq!(replay.differences(), [""; 0]);
    std::iter::from_fn(|| replay.next_frame().unwrap()).collect()
}

#[test]
fn wrappers_stack_in_any_order_and_each_recording_replays() {
    let folder = TempDir::new().unwrap();
    let (bare, with_cursor) = (folder.path().join("a/bare"), folder.path().join("cursor"));
    let small = || Options { size: Some((84, 84)), grayscale: true, compression: true, ..Options::default() };
    let mut env = RecordEnv::new(CursorEnv::new(RecordEnv::new(probe(small()), &bare), 1, 2), &with_cursor);
    let episodes = [play(&mut env, Some(3)), play(&mut env, None)];
    let drawn_seed = env.base().seed();
    env.close().unwrap();

    let (bare, with_cursor) = (recordings_in(bare), recordings_in(with_cursor));
    assert_eq!((bare.len(), with_cursor.len()), (2, 2));
    assert!(frames_of(&bare[0]) == play(&mut probe(small()), Some(3)).1);
    assert_eq!(Some(bare[1].setup().unwrap().seed), drawn_seed);
    for (recording, (rewards, frames)) in with_cursor.iter().zip(&episodes) {
        assert_eq!(&recording.steps().iter().map(|step| step.reward).collect::<Vec<_>>(), rewards);
        assert!(&frames_of(recording) == frames && recording.is_finished());
        assert!(recording.steps().last().unwrap().truncated);
        assert_eq!(recording.setup().unwrap().cursors, [(1.0, 2.0)]);
    }
    assert!(frames_of(&bare[0]) != frames_of(&with_cursor[0]));
    for recording in bare.iter().chain(&with_cursor) {
        assert!(redrawn(recording, Options::default()) == frames_of(recording));
    }
}

#[test]
fn frames_are_placed_among_the_steps_however_they_were_observed() {
    let folder = TempDir::new().unwrap();
    let mut env = RecordEnv::new(probe(Options::default()), folder.path());
    assert!(matches!(env.step(STEP, &[]), Err(Error::NotReset)));
    env.reset(Some(1)).unwrap();
    for observations in [0, 2, 0, 1, 0] {
        assert!(env.step(STEP, &[Event::mouse_move(-1, 0)]).is_err());
        env.step(STEP, &[Event::key_down(Key::KeyZ)]).unwrap();
        (0..observations).for_each(|_| drop(env.observe().unwrap()));
    }
    drop(env);
    let recording = recordings_in(&folder).remove(0);
    assert_eq!([0, 1, 2, 3].map(|index| recording.steps_before_obs(index)), [Some(2), Some(2), Some(4), None]);
    assert_eq!((recording.num_steps(), recording.is_finished()), (5, true));
    Replay::open(&recording, Options::default()).unwrap().verify().unwrap();
}

#[test]
fn inputs_alone_are_small_and_give_frames_at_any_size() {
    let folder = TempDir::new().unwrap();
    let mut env = RecordEnv::inputs_only(CursorEnv::new(probe(Options::default()), 1, 2), folder.path());
    let (rewards, frames) = play(&mut env, Some(3));
    let recording = Recording::open(env.finish().unwrap().unwrap().path()).unwrap();
    assert_eq!(
        (recording.num_obs(), recording.is_finished(), fs::read_dir(recording.path()).unwrap().count()),
        (0, true, 1)
    );
    let journal = fs::read_to_string(recording.path().join("journal.jsonl")).unwrap();
    assert!(journal.lines().count() == rewards.len() + 2 && journal.len() < 100 * rewards.len(), "{journal}");

    assert!(redrawn(&recording, Options::default()) == frames);
    let small = || Options { size: Some((64, 48)), ..Options::default() };
    assert!(redrawn(&recording, small()) == play(&mut CursorEnv::new(probe(small()), 1, 2), Some(3)).1);
}

#[test]
fn a_restore_starts_a_recording_that_replays_from_the_start() {
    let folder = TempDir::new().unwrap();
    let mut env = RecordEnv::new(probe(Options::default()), folder.path());
    env.reset(Some(5)).unwrap();
    env.step(SECOND, &[Event::key_down(Key::ArrowLeft)]).unwrap();
    let snapshot = env.save().unwrap();
    env.step(STEP, &[]).unwrap();
    env.restore(&snapshot).unwrap();
    env.step_and_observe(2 * STEP, &[]).unwrap();
    let recording = env.finish().unwrap().unwrap();
    assert_eq!(recording.steps().iter().map(|step| step.duration).collect::<Vec<_>>(), [SECOND, 2 * STEP]);
    assert_eq!((recording.steps_before_obs(0), recordings_in(&folder).len()), (Some(2), 2));
    Replay::open(&recording, Options::default()).unwrap().verify().unwrap();
}

#[test]
fn a_spec_that_the_caller_changed_replays() {
    let folder = TempDir::new().unwrap();
    let mut spec = spec_for_name("ProbeCanvasShort-v0").unwrap();
    (spec.name, spec.width, spec.frame_rate) = ("Mine-v0".into(), 300, 20);
    spec.options.insert("seconds".into(), 1.into());
    let mut env = RecordEnv::new(Env::new(spec).unwrap(), folder.path());
    let (_, frames) = play(&mut env, None);
    assert!(redrawn(&env.finish().unwrap().unwrap(), Options::default()) == frames);
}

#[test]
fn after_a_failed_write_the_game_does_not_move_until_the_next_reset() {
    let folder = TempDir::new().unwrap();
    let mut env = RecordEnv::new(probe(Options::default()), folder.path());
    env.reset(Some(1)).unwrap();
    let path = env.recording().unwrap().path().to_owned();
    std::os::unix::fs::symlink("/dev/full", path.join("frames/.partial")).unwrap();
    let error = std::iter::repeat_with(|| env.step_and_observe(millis(1), &[])).take(50).find_map(Result::err).unwrap();
    assert_says(&error, &["frames/0.png", "No space left"]);
    let steps = env.save().unwrap().num_steps();
    assert_says(&env.step(STEP, &[]).unwrap_err(), &["No space left"]);
    assert_eq!(env.save().unwrap().num_steps(), steps);
    let kept = Recording::open(&path).unwrap();
    assert_eq!((kept.num_steps(), kept.num_obs(), kept.is_finished()), (0, 0, false));
    play(&mut env, None);
    env.close().unwrap();

    let mut env = RecordEnv::new(probe(Options::default()), path.join("journal.jsonl"));
    assert_says(&env.reset(None).unwrap_err(), &["cannot write", "journal.jsonl"]);
    assert!(matches!(env.step(STEP, &[]), Err(Error::NotReset)));
}
