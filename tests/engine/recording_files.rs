//! Recordings as files, with no browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use muniverse::{
    Error, Event, Key, Modifiers, MouseAction, MouseButton, Obs, Options, RecordedStep, Recording, Replay,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::*;
use crate::system::{original_recording, output};

fn frame(shade: usize) -> Obs {
    Obs::from_pixels(2, 1, vec![shade as u8; 6]).unwrap()
}

fn step(index: usize) -> RecordedStep {
    RecordedStep::new(STEP, &[Event::key_down(Key::Space)], 0.1 * index as f64, false)
}

/// A frame, then five steps with a frame each; and a copy of it from just before it was finished.
fn finished_and_not(folder: &TempDir) -> (PathBuf, PathBuf) {
    let (finished, unfinished) = (folder.path().join("finished"), folder.path().join("unfinished"));
    let mut recording = Recording::create(&finished).unwrap();
    recording.write_obs(&frame(0)).unwrap();
    for index in 1..=5 {
        recording.write_step(step(index)).and_then(|()| recording.write_obs(&frame(index))).unwrap();
    }
    assert_eq!(recording.read_obs(5).unwrap(), frame(5));
    copy(&finished, &unfinished);
    (finished, unfinished)
}

fn copy(from: &Path, to: &Path) {
    output("cp", &["-r", "--no-preserve=mode", from.to_str().unwrap(), to.to_str().unwrap()]);
}

fn edit(file: PathBuf, change: impl FnOnce(String) -> String) {
    fs::write(&file, change(fs::read_to_string(&file).unwrap())).unwrap();
}

fn counts(recording: &Recording) -> (usize, usize) {
    (recording.num_steps(), recording.num_obs())
}

fn info_json(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("info.json")).unwrap()).unwrap()
}

#[test]
fn the_original_s_recording_opens_and_is_written_back_as_it_was() {
    let Some(path) = original_recording() else { return };
    let recording = Recording::open(&path).unwrap();
    assert_eq!((counts(&recording), recording.steps().iter().map(|step| step.reward).sum::<f64>()), ((6, 7), 6.0));
    let click = [Event::mouse_down(200, 100), Event::mouse_up(200, 100)];
    assert_eq!(recording.read_step(2).unwrap(), RecordedStep::new(millis(250), &click, 2.0, false));
    assert_eq!(recording.read_step(0).unwrap().events, [Event::key_down(Key::ArrowLeft)]);
    assert!(recording.read_step(5).unwrap().done && recording.read_obs(6).unwrap().height() == 480);
    assert_says(&recording.read_step(6).unwrap_err(), &["has 6 steps", "no step 6"]);
    assert_says(&recording.read_obs(7).unwrap_err(), &["has 7 frames", "no frame 7"]);
    assert_says(&Replay::open(&recording, Options::default()).err().unwrap(), &["has no seed"]);

    let folder = TempDir::new().unwrap();
    let longer = folder.path().join("longer");
    copy(&path, &longer);
    Recording::open(&longer).unwrap().write_obs(&frame(1)).unwrap();
    let (mut theirs, ours) = (info_json(&path), info_json(&longer));
    for step in theirs["Steps"].as_array_mut().unwrap() {
        step["Reward"] = step["Reward"].as_f64().into();
    }
    assert_eq!((&ours["NumObs"], &ours["Steps"]), (&json!(8), &theirs["Steps"]));
    assert_eq!(fs::read(longer.join("info.original.json")).unwrap(), fs::read(path.join("info.json")).unwrap());
    let longer = Recording::open(longer).unwrap();
    assert_eq!([6, 7].map(|index| longer.steps_before_obs(index)), [None, Some(6)]);
}

#[test]
fn an_empty_recording_of_the_original_s_opens() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("info.json"), r#"{"NumObs":0,"Steps":null}"#).unwrap();
    assert_eq!(counts(&Recording::open(&folder).unwrap()), (0, 0));
    assert_says(&Recording::create(&folder).unwrap_err(), &["cannot write", "exists"]);
}

#[test]
fn a_journal_cut_at_any_byte_is_whole_up_to_there_and_can_be_continued() {
    let folder = TempDir::new().unwrap();
    let (_, path) = finished_and_not(&folder);
    let journal = fs::read(path.join("journal.jsonl")).unwrap();
    for end in journal.iter().position(|&byte| byte == b'\n').unwrap()..=journal.len() {
        fs::write(path.join("journal.jsonl"), &journal[..end]).unwrap();
        let entries = journal[..end].iter().filter(|&&byte| byte == b'}').count() - 1;
        let recording = Recording::open(&path).unwrap();
        assert_eq!((counts(&recording), recording.is_finished()), ((entries / 2, entries.div_ceil(2)), false));
    }
    fs::remove_file(path.join("frames/5.png")).and(fs::remove_file(path.join("frames/4.png"))).unwrap();
    let mut recording = Recording::open(&path).unwrap();
    assert_eq!(counts(&recording), (3, 4));
    recording.write_step(step(9)).and_then(|()| recording.finish()).unwrap();
    assert_eq!(Recording::open(&path).unwrap().steps(), [1, 2, 3, 9].map(step));
    assert_eq!(info_json(&path)["NumObs"], 4);
}

#[test]
fn damage_is_an_error_naming_the_file_and_what_can_still_be_read() {
    type Harm = fn(String) -> String;
    let cases: [(&str, Harm, &[&str], _); 9] = [
        ("info.json", |text| text[..text.len() - 40].into(), &["EOF", "first 4 steps and 5 frames"], Some((4, 5))),
        ("info.json", |text| text.replace("0.4", "\"x\""), &["first 3 steps and 4 frames"], Some((3, 4))),
        ("info.json", |text| text.replace(r#""after":2"#, r#""after":9"#), &["does not fit"], None),
        ("info.json", |_| String::new(), &["first 0 steps and 6 frames"], Some((0, 6))),
        ("info.json", |text| text.replace(",", ",\n  ").replace("0.4", ""), &["first 3 steps"], Some((3, 4))),
        (
            "journal.jsonl",
            |text| text.replace("66666667", "4000000000000"),
            &["line 3", "over the limit"],
            Some((0, 1)),
        ),
        ("journal.jsonl", |text| text + "{\"end\":6}\n", &["counts 6 steps, but 5"], Some((5, 6))),
        ("journal.jsonl", |text| text.replace("0.4}", "0.4"), &["line 9", "first 3 steps and 4 frames"], Some((3, 4))),
        ("journal.jsonl", |text| text[1..].into(), &["its header"], None),
    ];
    for (file, harm, said, salvaged) in cases {
        let folder = TempDir::new().unwrap();
        let (finished, unfinished) = finished_and_not(&folder);
        let path = if file == "info.json" { finished } else { unfinished };
        edit(path.join(file), harm);
        let error = Recording::open(&path).unwrap_err();
        assert!(matches!(&error, Error::Damaged { file: named, .. } if *named == path.join(file)), "{error}");
        assert_says(&error, said);
        if let Some(salvaged) = salvaged {
            let mut recording = Recording::salvage(&path).unwrap();
            assert_eq!(counts(&recording), salvaged);
            assert_says(&recording.write_step(step(1)).unwrap_err(), &["it was salvaged"]);
        }
    }
}

#[test]
fn a_later_format_is_not_called_damaged() {
    let folder = TempDir::new().unwrap();
    let (finished, unfinished) = finished_and_not(&folder);
    for (path, file) in [(finished, "info.json"), (unfinished, "journal.jsonl")] {
        edit(path.join(file), |text| text.replace(r#""format":1"#, r#""format":7"#));
        let error = Recording::salvage(path).unwrap_err();
        assert!(matches!(error, Error::Invalid(_)), "{error}");
        assert_says(&error, &[file, "not 7; upgrade"]);
    }
}

#[test]
fn a_frame_that_is_missing_cut_or_swapped_is_an_error_and_the_rest_can_be_read() {
    let folder = TempDir::new().unwrap();
    let (path, _) = finished_and_not(&folder);
    let file = |index| path.join(format!("frames/{index}.png"));
    fs::remove_file(file(5))
        .and(fs::write(file(1), &frame(1).png()[..40]))
        .and(fs::write(file(2), frame(9).png()))
        .unwrap();
    let recording = Recording::open(&path).unwrap();
    for (index, said) in [(5, "missing"), (1, "not a usable PNG"), (2, "not those that were recorded")] {
        assert_says(&recording.read_obs(index).unwrap_err(), &[&format!("frames/{index}.png is damaged"), said]);
    }
    assert_eq!(recording.read_obs(3).unwrap(), frame(3));
    assert_says(&Recording::open(&folder).unwrap_err(), &["holds recordings", "finished"]);
}

#[test]
fn files_open_the_same_after_an_editor_has_saved_them() {
    let folder = TempDir::new().unwrap();
    let (finished, unfinished) = finished_and_not(&folder);
    let on_windows = |text: String| format!("\u{feff}{}\r\n", text.replace('\n', " \r\n\r\n"));
    let pretty = format!("{:#}", info_json(&finished));
    edit(finished.join("info.json"), |_| on_windows(pretty));
    edit(unfinished.join("journal.jsonl"), on_windows);
    for recording in [finished, unfinished].map(|path| Recording::open(path).unwrap()) {
        assert_eq!((recording.steps(), recording.read_obs(5).unwrap()), (&[1, 2, 3, 4, 5].map(step)[..], frame(5)));
    }
}

fn any_event() -> impl Strategy<Value = Event> {
    let modifiers = any::<[bool; 4]>().prop_map(|[alt, control, meta, shift]| Modifiers { alt, control, meta, shift });
    let button = || prop::sample::select(vec![MouseButton::Left, MouseButton::Middle, MouseButton::Right]);
    let number = || prop_oneof![(0..99).prop_map(f64::from), -1e6..1e6];
    let action = prop_oneof![
        Just(MouseAction::Move),
        button().prop_map(MouseAction::Down),
        button().prop_map(MouseAction::Up),
        (number(), number()).prop_map(|(right, down)| MouseAction::Wheel(right, down)),
    ];
    let plain = prop_oneof![
        prop::sample::select(Key::ALL).prop_map(Event::key_down),
        prop::sample::select(Key::ALL).prop_map(Event::key_up),
        (action, number(), number()).prop_map(|(action, x, y)| Event::mouse(action, x, y)),
    ];
    let text = prop::option::of(prop::sample::select(vec!["", "a", " ", " =", "\n\"", "é", "x2"]));
    (plain, modifiers, text, 0..3_u8).prop_map(|(mut event, modifiers, text, count)| {
        match &mut event {
            Event::Key(key) => (key.modifiers, key.text) = (modifiers, text.map(String::from)),
            Event::Mouse(mouse) => (mouse.modifiers, mouse.click_count) = (modifiers, count),
            _ => unreachable!(),
        }
        event
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 60, ..Default::default() })]

    #[test]
    fn any_step_reads_back_exactly_from_either_file(
        events in prop::collection::vec(any_event(), 0..30),
        reward in prop::num::f64::NORMAL,
        nanos in 0..3_600_000_000_000_u64,
    ) {
        let folder = TempDir::new().unwrap();
        let (path, step) = (folder.path().join("one"), [RecordedStep::new(Duration::from_nanos(nanos), &events, reward, true)]);
        let mut recording = Recording::create(&path).unwrap();
        recording.write_step(step[0].clone()).unwrap();
        let unfinished = Recording::open(&path).unwrap();
        drop(recording);
        let finished = Recording::open(&path).unwrap();
        prop_assert_eq!((unfinished.steps(), finished.steps()), (&step[..], &step[..]));
        // Go's `int` takes nothing else.
        for event in info_json(&path)["Steps"][0]["Events"].as_array().into_iter().flatten() {
            prop_assert!(event["KeyEvent"].is_object() || event["MouseEvent"]["x"].is_i64() && event["MouseEvent"]["y"].is_i64());
        }
    }
}
