//! Many environments at once.

use std::collections::HashSet;

use muniverse::{
    Autoreset, Batch, Env, Error, Event, Key, Options, Recording, VecEnv, VecOptions, Wrappers, interruptible,
    spec_for_name,
};
use serde_json::json;

use crate::backends::*;
use crate::fixture::*;

/// Space ends the game, A throws in `score`, and Shift hangs.
fn game() -> Fixture {
    let page = "seen.push(Math.random()); points = 0; setInterval(() => points++, 60);
        onkeydown = ({ code }) => { console.log(code); over = code == 'Space'; if (code == 'KeyA') points = NaN; while (code == 'ShiftLeft'); }";
    Fixture::script(page).manifest("max_steps = 3")
}

fn open(fixture: &Fixture, options: VecOptions) -> VecEnv {
    let mut envs =
        VecEnv::with_options(fixture.spec().unwrap(), 2, VecOptions { state: true, browsers: Some(1), ..options })
            .unwrap();
    envs.reset(Some(5)).unwrap();
    envs
}

fn in_mode(autoreset: Autoreset) -> VecOptions {
    VecOptions { autoreset, ..VecOptions::default() }
}

/// A step with this key in slot 0.
fn press(envs: &mut VecEnv, key: Option<Key>) -> muniverse::Result<Batch> {
    envs.step(STEP, &[key.map(Event::key_down).into_iter().collect(), Vec::new()])
}

/// Each slot's reward, ending and step count.
fn summary(batch: &Batch) -> Vec<(f64, bool, bool, u64)> {
    batch.outcomes.iter().map(|each| (each.reward, each.terminated, each.truncated, each.moment.steps)).collect()
}

#[test]
fn each_slot_gives_what_a_lone_environment_gives_across_resets() {
    let mut cases: Vec<_> = backends().into_iter().map(|backend| ("ProbeCanvas-v0", backend)).collect();
    cases.extend(["ProbeGl-v0", "ProbeDom-v0"].map(|name| (name, muniverse::Backend::Local)));
    for (name, backend) in cases {
        let mut spec = spec_for_name(name).unwrap();
        spec.max_steps = Some(12);
        let env = Options { backend, size: Some((60, 90)), ..Options::default() };
        let options = VecOptions { env: env.clone(), browsers: Some(2), ..VecOptions::default() };
        let mut envs = VecEnv::with_options(spec.clone(), 3, options).unwrap();
        let events = |slot: usize, step: usize| {
            let key = [Key::ArrowLeft, Key::ArrowRight][slot % 2];
            vec![if step.is_multiple_of(slot + 2) { Event::key_down(key) } else { Event::key_up(key) }]
        };
        let mut batches = vec![envs.reset(Some(40)).unwrap()];
        batches.extend((1..20).map(|step| envs.step(STEP, &[0, 1, 2].map(|slot| events(slot, step))).unwrap()));
        let browsers =
            (0..3).map(|slot| envs.browser(slot).unwrap()).map(|each| (each.process_group, each.container_id));
        assert_eq!(browsers.collect::<HashSet<_>>().len(), 2);

        let (mut lone, mut seeds) = (Env::with_options(spec, env).unwrap(), HashSet::new());
        for (slot, (step, batch)) in (0..3).flat_map(|slot| batches.iter().enumerate().map(move |each| (slot, each))) {
            let outcome = &batch.outcomes[slot];
            assert_eq!((outcome.moment.steps as usize, outcome.truncated), (step % 13, step == 12));
            if outcome.moment.steps == 0 {
                assert!(seeds.insert(outcome.moment.seed) && (step > 0 || outcome.moment.seed == 40 + slot as u64));
                lone.reset(Some(outcome.moment.seed)).unwrap();
            } else {
                assert_eq!(lone.step(STEP, &events(slot, step)).unwrap().reward, outcome.reward);
            }
            assert!(lone.observe().unwrap().pixels() == batch.frame(slot), "{name}, slot {slot}, step {step}");
        }
        assert!(batches[12].frame(0) != batches[12].frame(2));
    }
}

#[test]
fn each_autoreset_mode_ends_and_begins_episodes_as_it_says() {
    let fixture = game();
    let mut envs = open(&fixture, in_mode(Autoreset::NextStep));
    envs.set_next_seed(0, 6).unwrap();
    let ended = press(&mut envs, Some(Key::Space)).unwrap();
    assert_eq!(summary(&ended), [(1.0, true, false, 1), (1.0, false, false, 1)]);
    assert_eq!(envs.log(0).unwrap(), ["console.log: Space"]);
    let begun = press(&mut envs, Some(Key::Space)).unwrap();
    assert_eq!(summary(&begun), [(0.0, false, false, 0), (1.0, false, false, 2)]);
    assert_eq!(begun.outcomes[0].moment.state, begun.outcomes[1].moment.state, "both have seed 6");
    assert_eq!(summary(&press(&mut envs, None).unwrap()), [(1.0, false, false, 1), (1.0, false, true, 3)]);

    let mut envs = open(&fixture, in_mode(Autoreset::SameStep));
    let replaced = press(&mut envs, Some(Key::Space)).unwrap();
    assert_eq!(summary(&replaced), [(1.0, true, false, 0), (1.0, false, false, 1)]);
    let (moment, frame) = replaced.outcomes[0].last.clone().unwrap();
    assert_eq!((&moment, frame.unwrap().pixels()), (&ended.outcomes[0].moment, ended.frame(0)));

    let mut envs = open(&fixture, in_mode(Autoreset::Disabled));
    press(&mut envs, Some(Key::Space)).unwrap();
    assert_says(&press(&mut envs, None).unwrap_err(), &["slot 0", "the episode is over"]);
    assert_eq!(summary(&envs.reset_slots(&[(0, Some(1))]).unwrap()), [(0.0, false, false, 0), (0.0, false, false, 1)]);
    assert_eq!(summary(&press(&mut envs, None).unwrap()), [(1.0, false, false, 1), (1.0, false, false, 2)]);
}

#[test]
fn a_faulty_slot_is_an_error_and_the_others_lose_nothing() {
    let fixture = game();
    let mut envs = open(&fixture, VecOptions::default());
    let error = press(&mut envs, Some(Key::KeyA)).unwrap_err();
    assert!(matches!(error, Error::Slot { slot: 0, .. }) && error.is_fault(), "{error}");
    assert_says(&envs.reset_slots(&[(0, None)]).unwrap_err(), &["slot 1", "has not been received"]);
    assert_eq!(summary(&envs.recv_all().unwrap()), [(1.0, false, false, 1)]);
    assert_says(&press(&mut envs, None).unwrap_err(), &["slot 0", "call `reset`"]);
    envs.reset_slots(&[(0, None)]).unwrap();
    assert_eq!(summary(&press(&mut envs, None).unwrap()), [(1.0, false, false, 1), (1.0, false, false, 2)]);
}

#[test]
fn a_fault_can_be_a_flagged_truncation_and_a_fresh_page() {
    let fixture = game();
    let options =
        VecOptions { env: own_browser(muniverse::Backend::Local), truncate_on_fault: true, ..VecOptions::default() };
    let mut envs = open(&fixture, options);
    let cut = press(&mut envs, Some(Key::KeyA)).unwrap();
    assert_eq!(summary(&cut), [(0.0, false, true, 0), (1.0, false, false, 1)]);
    assert!(
        cut.outcomes[0].fault.as_ref().unwrap().ends_with("log: console.log: KeyA") && cut.outcomes[1].fault.is_none()
    );

    let browser = envs.browser(1).unwrap();
    signal(&browser, "KILL", is_main_process);
    eventually("the browser has gone", || !processes(&browser).iter().any(|(_, command)| is_renderer(command)));
    let cut = press(&mut envs, None).unwrap();
    assert_eq!(summary(&cut), [(0.0, false, false, 0), (0.0, false, true, 1)]);
    assert_eq!(summary(&press(&mut envs, None).unwrap()), [(1.0, false, false, 1), (0.0, false, false, 0)]);

    let broken = Fixture::script("").adapter("init: () => absent");
    let options = VecOptions { truncate_on_fault: true, ..VecOptions::default() };
    let error = VecEnv::with_options(broken.spec().unwrap(), 1, options).unwrap().reset(None).unwrap_err();
    assert_says(&error, &["slot 0", "absent is not defined"]);
}

#[test]
fn a_slot_that_hangs_holds_up_neither_the_others_nor_a_reset_nor_closing() {
    let fixture = game();
    let env = Options { timeout: 3600 * SECOND, ..Options::default() };
    let mut envs = open(&fixture, VecOptions { env, pixels: false, ..VecOptions::default() });
    let hang = || vec![(0, vec![Event::key_down(Key::ShiftLeft)])];
    envs.send(STEP, hang()).unwrap();
    for steps in [1, 2, 3, 0, 1] {
        envs.send(STEP, vec![(1, Vec::new())]).unwrap();
        let batch = envs.recv(1).unwrap();
        assert_eq!((batch.outcomes[0].slot, batch.outcomes[0].moment.steps, batch.pixels.len()), (1, steps, 0));
    }
    assert_says(&envs.send(STEP, hang()).unwrap_err(), &["slot 0", "has not been received"]);
    assert!(matches!(interruptible(|| true, || envs.recv(1)), Err(Error::Interrupted)));
    assert_eq!(summary(&envs.reset_slots(&[(0, None)]).unwrap()), [(0.0, false, false, 0), (0.0, false, false, 1)]);
    envs.send(STEP, hang()).unwrap();
    envs.close().and_then(|()| envs.close()).unwrap();
    assert!(matches!(envs.reset(None), Err(Error::Closed)));
}

#[test]
fn an_interrupted_environment_recovers_in_the_same_browser() {
    let mut game = game().with(|options| options.timeout = 3600 * SECOND).start();
    let browser = game.env.browser().unwrap().process_group;
    let stopped = interruptible(|| true, || game.env.step(STEP, &[Event::key_down(Key::ShiftLeft)]));
    assert!(matches!(stopped, Err(Error::Interrupted)));
    game.env.reset(Some(1)).unwrap();
    assert_eq!((game.env.step(STEP, &[]).unwrap().reward, game.env.browser().unwrap().process_group), (1.0, browser));
}

#[test]
fn bad_arguments_move_no_slot() {
    let fixture = game();
    let mut envs = open(&fixture, VecOptions::default());
    for (error, said) in [
        (envs.step(STEP, &[vec![]]).unwrap_err(), "2 environments, but events for 1"),
        (envs.step(STEP, &[vec![], vec![Event::mouse_move(999, 0)]]).unwrap_err(), "slot 1: the mouse position"),
        (envs.send(STEP, vec![(0, vec![]), (2, vec![])]).unwrap_err(), "no slot 2"),
        (envs.reset_slots(&[(1, None), (1, None)]).unwrap_err(), "named twice"),
        (envs.recv(1).unwrap_err(), "0 in flight"),
        (VecEnv::new(fixture.spec().unwrap(), 0).unwrap_err(), "from 1 to 1024"),
    ] {
        assert_says(&error, &[said]);
    }
    assert_eq!(summary(&press(&mut envs, None).unwrap()), [(1.0, false, false, 1); 2]);
}

#[test]
fn each_episode_that_is_played_is_recorded() {
    let (fixture, folder) = (game(), tempfile::TempDir::new().unwrap());
    let wrappers = Wrappers { record: Some(folder.path().into()), ..Wrappers::default() };
    let mut envs = open(&fixture, VecOptions { wrappers, ..VecOptions::default() });
    press(&mut envs, Some(Key::Space)).and_then(|_| envs.close()).unwrap();
    let recordings = std::fs::read_dir(&folder).unwrap().map(|entry| Recording::open(entry.unwrap().path()).unwrap());
    let mut found: Vec<_> =
        recordings.map(|each| (each.setup().unwrap().seed, each.num_obs(), each.is_finished())).collect();
    found.sort();
    assert_eq!(json!(found), json!([[5, 2, true], [6, 2, true]]));
}

#[test]
fn a_reset_does_not_wait_for_a_next_episode_that_hangs_as_it_loads() {
    let fixture = Fixture::page("")
        .adapter("init() { seen.push(Math.random()); while (seen[0] === window.fatal); }, done: () => true");
    let mut lone = fixture.try_open().unwrap();
    let fatal = lone.reset(Some(2)).and_then(|()| lone.state()).unwrap()[0].clone();
    let fixture = fixture.file("index.html", format!("<script>fatal = {fatal}</script>"));
    let env = muniverse::Options { timeout: std::time::Duration::from_secs(3600), ..Default::default() };
    let mut envs =
        VecEnv::with_options(fixture.spec().unwrap(), 1, VecOptions { env, ..VecOptions::default() }).unwrap();
    envs.reset(Some(1)).and_then(|_| envs.set_next_seed(0, 2)).unwrap();
    assert!(envs.step(STEP, &[vec![]]).unwrap().outcomes[0].terminated);
    std::thread::sleep(SECOND);
    let reset = std::thread::spawn(move || envs.reset(Some(3)).unwrap().outcomes[0].moment.seed);
    eventually("the reset has returned", || reset.is_finished());
    assert_eq!(reset.join().unwrap(), 3);
}
