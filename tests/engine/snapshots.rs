use std::time::Duration;

use muniverse::{Env, Error, Event, Input, Key, MouseAction, Obs, Options, Snapshot, Step, spec_for_name};
use serde_json::{Value, json};

use crate::fixture::*;

const LISTENER: &str = "for (const type of ['keydown', 'keyup', 'mousemove', 'mousedown', 'click', 'wheel'])
    addEventListener(type, (event) => seen.push([type, event.code, event.repeat, event.shiftKey, event.buttons, performance.now(), Math.random()]));";

fn carry_on(env: &mut Env) -> Vec<(Step, Obs, Value)> {
    let step = |_| {
        let (step, obs) = env.step_and_observe(STEP, &[]).unwrap();
        (step, obs, env.state().unwrap())
    };
    (0..10).map(step).collect()
}

#[test]
fn a_restored_game_carries_on_as_it_did_with_its_keys_still_held() {
    for (name, input) in [("ProbeCanvas-v0", Input::Page), ("ProbeDom-v0", Input::Browser), ("ProbeGl-v0", Input::Page)]
    {
        let open = || {
            let mut spec = spec_for_name(name).unwrap();
            spec.input = input;
            Env::new(spec).unwrap()
        };
        let mut env = open();
        env.reset(Some(u64::MAX)).unwrap();
        // More than one batch.
        for index in 0..300 {
            let events = match index % 20 {
                0 => vec![Event::key_up(Key::ArrowLeft), Event::key_down(Key::ArrowRight)],
                19 => vec![Event::key_up(Key::ArrowRight), Event::key_down(Key::ArrowLeft)],
                _ => vec![],
            };
            env.step(STEP, &events).unwrap();
        }
        let (bytes, frame) = (env.save().unwrap().to_bytes(), env.observe().unwrap());
        assert!(bytes.len() < 1500, "{}", bytes.len());
        let expected = carry_on(&mut env);
        assert_ne!(expected[0].2["paddle"], expected[1].2["paddle"], "{}", expected[0].2);

        let snapshot = Snapshot::from_bytes(&bytes).unwrap();
        for env in [&mut open(), &mut env] {
            env.restore(&snapshot).unwrap();
            assert_eq!(
                (env.observe().unwrap(), env.seed(), &env.save().unwrap()),
                (frame.clone(), Some(u64::MAX), &snapshot)
            );
            assert!(carry_on(env) == expected, "{name}");
        }
    }
}

#[test]
fn the_page_gets_the_same_events_at_the_same_moments() {
    for input in ["input = 'page'", "input = 'browser'"] {
        let mut game = Fixture::script(LISTENER).manifest(input).start();
        let keys = [Key::ShiftLeft, Key::KeyA, Key::KeyZ, Key::Space].map(Event::key_down);
        game.send(&keys);
        game.after(millis(3));
        game.send(
            &[&Event::click(5.5, 6)[..], &[Event::mouse(MouseAction::Wheel(0.0, 9.0), 7, 7), Event::mouse_down(7, 7)]]
                .concat(),
        );
        let snapshot = game.env.save().unwrap();
        let more = [Event::key_down(Key::KeyA), Event::mouse_move(20, 20)];
        let expected = game.send(&more);
        let [.., repeat, drag] = &expected.as_array().unwrap()[..] else { panic!() };
        assert_eq!(json!([repeat[2], repeat[3], drag[4]]), json!([true, true, 1]));
        game.env.restore(&snapshot).unwrap();
        assert_eq!(game.send(&more), expected, "{input}");
    }
}

#[test]
fn an_episode_that_is_on_the_way_is_not_started_again() {
    let mut game = Fixture::script("setInterval(() => seen.push(1), 1000)").start();
    game.after(SECOND);
    let early = game.env.save().unwrap();
    game.after(2 * SECOND);
    let late = game.env.save().unwrap();
    game.env.restore(&early).unwrap();
    // A dropped key is in the log, but not in the episode.
    game.env.step(2 * SECOND, &[Event::key_down(Key::KeyZ)]).unwrap();
    game.env.restore(&late).unwrap();
    game.assert_logged("dropped");
    game.env.restore(&early).unwrap();
    assert_eq!((game.seen(), game.env.log()), (json!([1]), vec![]));
    game.env.restore(&late).unwrap();
    assert_eq!(game.seen(), json!([1, 1, 1]));
}

#[test]
fn the_start_and_the_end_can_be_saved_too() {
    let mut env = Env::new(spec_for_name("ProbeCanvasShort-v0").unwrap()).unwrap();
    assert!(matches!(env.save(), Err(Error::NotReset)));
    env.reset(None).unwrap();
    let (start, first) = (env.save().unwrap(), env.observe().unwrap());
    assert!(env.step(3 * SECOND, &[]).unwrap().truncated);
    let (end, last) = (env.save().unwrap(), env.observe().unwrap());
    env.restore(&start).unwrap();
    assert_eq!(env.observe().unwrap(), first);
    env.restore(&end).unwrap();
    assert_eq!(env.observe().unwrap(), last);
    assert!(matches!(env.step(STEP, &[]), Err(Error::EpisodeOver)));
    env.close().unwrap();
    assert!(matches!(env.restore(&end), Err(Error::Closed)));
}

#[test]
fn the_timeout_is_for_each_step_and_not_for_the_whole_restore() {
    // Each step waits in real time, on a file that the browser may not cache.
    let slow = "setInterval(() => { const request = new XMLHttpRequest();
        for (let left = 10; left--; ) { request.open('GET', 'absent', false); request.send(); } }, 1000)";
    let mut game = Fixture::script(slow).with(|options| options.timeout = 5 * SECOND).start();
    let started = std::time::Instant::now();
    while started.elapsed() < Duration::from_secs(7) {
        game.after(2 * SECOND);
    }
    let snapshot = game.env.save().unwrap();
    game.env.reset(None).and_then(|()| game.env.restore(&snapshot)).unwrap();
    assert_eq!(game.env.save().unwrap(), snapshot);
}

#[test]
fn another_game_or_other_options_are_refused_and_nothing_changes() {
    let mut saved = Fixture::script("seen.push(1)").start();
    let snapshot = saved.env.save().unwrap();
    let level = |options: &mut Options| drop(options.options.insert("level".into(), json!(2)));
    for (other, said) in [
        (Fixture::script("seen.push(2)"), "content hash"),
        (Fixture::script("seen.push(1)").with(level), r#"options are {"level":2}, not {}"#),
        (Fixture::script("seen.push(1)").manifest("frame_rate = 30"), r#""frame_rate":30"#),
    ] {
        let mut game = other.start();
        game.after(STEP);
        assert_says(&game.env.restore(&snapshot).unwrap_err(), &["cannot restore", said]);
        assert_eq!(game.env.save().unwrap().num_steps(), 1);
    }
    let mut probe = Env::new(spec_for_name("ProbeDom-v0").unwrap()).unwrap();
    assert_says(&probe.restore(&snapshot).unwrap_err(), &["is ProbeDom-v0, but was Fixture-v0"]);

    let alike = Fixture::script("seen.push(1)").manifest("description = 'Other words'").file(".git/HEAD", "");
    let mut alike = alike.with(|options| options.size = Some((9, 9))).start();
    alike.env.restore(&snapshot).unwrap();
    assert_eq!(alike.seen(), saved.seen());
}

#[test]
fn a_game_that_does_not_repeat_is_an_error_naming_the_step() {
    let fixture = Fixture::script("setTimeout(async () => points = await (await fetch('.points')).json(), 2500)");
    let (points, mut game) = (fixture.path(".points"), fixture.file(".points", "1").start());
    (0..5).for_each(|_| drop(game.after(SECOND)));
    let snapshot = game.env.save().unwrap();
    std::fs::write(points, "2").unwrap();
    game.env.reset(None).unwrap();
    assert_says(&game.env.restore(&snapshot).unwrap_err(), &["step 3 differs: the reward is 2, but 1 was recorded"]);
    assert!(matches!(game.env.step(STEP, &[]), Err(Error::NotReset)));
}

#[test]
fn damaged_bytes_and_later_formats_are_refused() {
    let mut game = Fixture::script("").start();
    game.send(&[Event::key_down(Key::Space)]);
    let text = String::from_utf8(game.env.save().unwrap().to_bytes()).unwrap();
    let (head, steps) = text.rsplit_once(r#""steps":""#).unwrap();
    for (bytes, said) in [
        (text[..text.len() - 9].to_owned(), "no usable snapshot"),
        (format!(r#"{head}"steps":"{}"}}"#, &steps[..24]), "checksum is wrong"),
        (text.replace(r#""format":2"#, r#""format":3,"new":1"#), "not 3; upgrade"),
    ] {
        assert_says(&Snapshot::from_bytes(bytes.as_bytes()).unwrap_err(), &[said]);
    }
}

#[test]
fn the_content_hash_follows_the_game_s_files_from_one_reset_to_the_next() {
    let fixture = Fixture::script("");
    let mut env = fixture.try_open().unwrap();
    let mut changed_by = |file: &str| {
        let before = env.game_id().content;
        std::fs::write(fixture.path(file), "muniverse = { init() {}, score: () => 0, done: () => true }").unwrap();
        env.reset(Some(1)).unwrap();
        env.game_id().content != before
    };
    for file in ["info.json", "levels/game.toml", "recording_1.ogg", "adapter.js"] {
        assert!(changed_by(file), "{file}");
    }
    for file in ["game.toml", ".git/index", "runs/recording_1_2/info.json", "types.d.ts"] {
        assert!(!changed_by(file), "{file}");
    }
    assert!(env.step(STEP, &[]).unwrap().done, "the new adapter runs");
}

#[test]
fn no_change_of_one_character_gives_another_moment() {
    let mut game = Fixture::page("").with(|options| drop(options.options.insert("level".into(), 12.5.into()))).start();
    game.send(&["+Space".parse().unwrap()]);
    let snapshot = game.env.save().unwrap();
    let bytes = snapshot.to_bytes();
    assert_eq!(Snapshot::from_bytes(&bytes).unwrap(), snapshot);
    for (index, flip) in (0..bytes.len()).flat_map(|index| [1, 2, 3, 32].map(|flip| (index, flip))) {
        let mut changed = bytes.clone();
        changed[index] ^= flip;
        assert!(Snapshot::from_bytes(&changed).ok().is_none_or(|read| read == snapshot), "{}", changed.escape_ascii());
    }
}
