//! The order of calls, and using environments together.

use std::time::Duration;

use muniverse::{Env, Error, Event, Key, Obs, Options, Step, spec_for_name};

use crate::fixture::*;

fn open(name: &str) -> Env {
    Env::new(spec_for_name(name).unwrap()).unwrap()
}

fn play(env: &mut Env, seed: u64) -> Vec<(Step, Obs)> {
    env.reset(Some(seed)).unwrap();
    (0..20).map(|_| env.step_and_observe(STEP, &[Event::key_down(Key::ArrowRight)]).unwrap()).collect()
}

#[test]
fn an_unknown_game_suggests_near_names() {
    for wrong in ["ProbeCanvs-v0", "probecanvas", "ProbeCanvas-v9"] {
        assert_says(&spec_for_name(wrong).unwrap_err(), &[wrong, "did you mean ProbeCanvas-v0", "muniverse list"]);
    }
    assert!(matches!(spec_for_name("Zzz"), Err(Error::UnknownGame { suggestions, .. }) if suggestions.is_empty()));
}

#[test]
fn every_order_of_calls_is_defined() {
    let mut env = open("ProbeCanvasShort-v0");
    assert_says(&env.step(STEP, &[]).unwrap_err(), &["call `reset` first"]);
    assert!(matches!((env.observe(), env.state()), (Err(Error::NotReset), Err(Error::NotReset))));

    env.reset(Some(1)).unwrap();
    let last = env.step(3 * SECOND, &[]).unwrap();
    assert!(last.done && last.truncated && last.reward > 0.0);
    assert!(matches!(env.step(STEP, &[]), Err(Error::EpisodeOver)));
    assert_eq!((env.observe().unwrap().width(), env.state().unwrap()["score"].as_f64()), (320, Some(last.reward)));

    env.close().and_then(|()| env.close()).unwrap();
    assert!(matches!((env.reset(None), env.observe()), (Err(Error::Closed), Err(Error::Closed))));
}

#[test]
fn values_past_the_limits_are_refused() {
    let refusal = |options| Env::with_options(spec_for_name("ProbeDom-v0").unwrap(), options).unwrap_err();
    assert_says(&refusal(Options { size: Some((0, 84)), ..Options::default() }), &["`size`", "1 to 4096"]);
    assert_says(&refusal(Options { compression_quality: 101, ..Options::default() }), &["0 to 100"]);
    assert_says(&refusal(Options { timeout: Duration::MAX, ..Options::default() }), &["`timeout`"]);
    let mut huge = spec_for_name("ProbeDom-v0").unwrap();
    huge.height = 5000;
    assert_says(&Env::new(huge).unwrap_err(), &["`height`", "1 to 4096"]);

    let mut game = Fixture::script("").adapter("state: () => 'x'.repeat(17 << 20)").start();
    assert_says(&game.env.step(Duration::MAX, &[]).unwrap_err(), &["limit of 3600s"]);
    assert_says(&game.env.step(STEP, &vec![Event::key_down(Key::Space); 10_001]).unwrap_err(), &["limit of 10000"]);
    assert_says(&game.env.state().unwrap_err(), &["over 16 MiB"]);
}

#[test]
fn observing_changes_nothing() {
    for name in ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0"] {
        let mut env = open(name);
        let observed = play(&mut env, 9);
        env.reset(Some(9)).unwrap();
        for (step, _) in &observed {
            assert_eq!(&env.step(STEP, &[Event::key_down(Key::ArrowRight)]).unwrap(), step);
        }
        assert_eq!(env.observe().unwrap(), observed[19].1, "{name}");
    }
}

#[test]
fn environments_share_a_browser_and_play_as_they_would_alone() {
    let names = ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0", "ProbeDom-v0"];
    let mut lone = names.map(|name| {
        Env::with_options(spec_for_name(name).unwrap(), Options { share_browser: false, ..Options::default() }).unwrap()
    });
    let mut shared = names.map(open);
    let process = |env: &Env| env.browser().unwrap().process_group;
    assert!(shared.iter().all(|env| process(env) == process(&shared[0])) && process(&lone[0]) != process(&shared[0]));

    let together = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..).zip(&mut shared).map(|(seed, env)| scope.spawn(move || play(env, seed))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(together, (0..).zip(&mut lone).map(|(seed, env)| play(env, seed)).collect::<Vec<_>>());
    assert_ne!(together[2], together[3]);
}

#[test]
fn it_works_inside_an_async_runtime() {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let options = Options { share_browser: false, ..Options::default() };
        let frames = play(&mut Env::with_options(spec_for_name("ProbeCanvas-v0").unwrap(), options).unwrap(), 1);
        assert_ne!(frames[0].1, frames[1].1);
    });
}

#[test]
fn full_chrome_works_through_screenshots() {
    let chromium = ["chromium", "google-chrome", "chromium-browser"].iter().find_map(|name| which::which(name).ok());
    let options = Options { browser: Some(chromium.expect("`make test` installs Chromium")), ..Options::default() };
    for name in ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0"] {
        let mut spec = spec_for_name(name).unwrap();
        spec.input = muniverse::Input::Browser;
        let mut env = Env::with_options(spec, options.clone()).unwrap();
        assert!(!env.browser().unwrap().fast_screenshots);
        let (theirs, ours) = (play(&mut env, 2), play(&mut open(name), 2));
        assert_eq!(theirs, play(&mut env, 2));
        for ((their_step, their_frame), (our_step, our_frame)) in theirs.iter().zip(&ours) {
            assert_eq!(their_step, our_step);
            assert!(difference(their_frame, our_frame).1 < 0.2, "{name}");
        }
        env.step(STEP, &Event::click(40, 40)).unwrap();
        assert!((40.0..60.0).contains(&env.state().unwrap()["paddle"].as_f64().unwrap()));
    }
}
