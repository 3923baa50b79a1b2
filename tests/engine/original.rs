//! Games in the Go μniverse's layout.

use std::fs;

use muniverse::{Env, EnvSpec, Event, Key, Options, spec_for_name, spec_for_name_in};
use tempfile::TempDir;

use crate::fixture::*;

/// It needs 300 ms to load, then scores a point a frame while a key is down, until its time is up.
const GAME: &str = "
    var points = 0, held = false, started = null, limit;
    onkeydown = () => held = true;
    setTimeout(() => requestAnimationFrame(function frame() {
        started ??= Date.now();
        points += held;
        const pen = document.querySelector('canvas').getContext('2d');
        pen.fillStyle = held ? 'red' : 'blue';
        pen.fillRect(0, 0, 200, 80);
        requestAnimationFrame(frame);
    }), 300);
    window.muniverse = {
        init: (options) => pollAndWait(5000, () => started).then(() => {
            faketime.pause();
            limit = faketime._currentTime + 1000 * (options.seconds ?? 9);
            return new Promise((done) => faketime._backups.setTimeout.call(window, done, 500));
        }),
        step: (millis) => { faketime.advance(millis); return Promise.resolve(Date.now() >= limit); },
        score: () => Promise.resolve(points),
    };";

/// A clock of the kind that a downloaded game carries: it wraps the timers it finds, and runs on them until paused.
const OWN_CLOCK: &str = "{
    const _backups = { setTimeout, setInterval, clearInterval };
    let timers = [], player;
    const faketime = window.faketime = {
        _backups, _currentTime: Date.now(),
        pause: () => _backups.clearInterval.call(window, player),
        advance(millis) {
            const end = faketime._currentTime + millis;
            while (timers.sort((a, b) => a.at - b.at)[0]?.at <= end + 0.001) {
                faketime._currentTime = timers[0].at;
                timers.shift().run();
            }
            faketime._currentTime = end;
        },
    };
    player = setInterval(() => faketime.advance(20), 20);
    Date.now = () => faketime._currentTime + 0.001;
    window.setTimeout = (run, millis) => timers.push({ run, at: faketime._currentTime + millis });
    window.requestAnimationFrame = (run) => setTimeout(run, 1000 / 30);
    window.pollAndWait = (patience, check) => new Promise((done) => _backups.setInterval.call(window, () => check() && done(), 100));
}";

fn games_dir() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, clock) in [("Supplied-v0", ""), ("Carried-v0", OWN_CLOCK)] {
        let page =
            format!("<canvas width=200 height=160></canvas><script>{clock}</script><script src=../game.js></script>");
        fs::create_dir(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name).join("index.html"), page).unwrap();
    }
    let description = r#""width": 100, "height": 80, "all_canvas": true, "key_whitelist": ["Space"], "resources": []"#;
    let specs = format!(
        r#"[{{"name": "Supplied-v1", "variant_of": "Supplied-v0", "options": {{"seconds": 2}}}}, {{"name": "Supplied-v0", {description}}},
            {{"name": "Carried-v1", "variant_of": "Carried-v0", "options": {{"seconds": 2}}}},
            {{"name": "ProbeDom-v0", "variant_of": "Supplied-v0"}}]"#
    );
    fs::write(folder.path().join("spec.json"), specs).unwrap();
    fs::write(folder.path().join("Carried-v0/info.json"), format!(r#"{{"name": "Carried-v0", {description}}}"#))
        .unwrap();
    fs::write(folder.path().join("game.js"), GAME).unwrap();
    folder
}

#[test]
fn a_page_plays_with_our_faketime_or_with_its_own() {
    let folder = games_dir();
    for name in ["Supplied-v1", "Carried-v1"] {
        let mut env = Env::new(spec_for_name_in(name, &folder).unwrap()).unwrap();
        env.reset(None).unwrap();
        // The first canvas is scaled to fill the frame, wherever it lies on the page.
        let frame = env.observe().unwrap();
        assert_eq!(
            [(0, 0), (99, 39), (99, 40)].map(|(x, y)| pixel(&frame, x, y)),
            [[0, 0, 255], [0, 0, 255], [255; 3]],
            "{name}"
        );
        let steps = [&[][..], &[Event::key_down(Key::Space)]].map(|events| env.step(SECOND, events).unwrap());
        assert_eq!(steps.map(|step| (step.reward, step.done)), [(0.0, false), (30.0, true)], "{name}");
        assert_eq!((pixel(&env.observe().unwrap(), 0, 0), env.log()), ([255, 0, 0], vec![]));
    }
}

#[test]
fn a_spec_that_the_caller_wrote_finds_its_files_in_games_dir() {
    let folder = games_dir();
    let spec = EnvSpec::new("Supplied-v0", 60, 50);
    assert_says(&Env::new(spec.clone()).unwrap_err(), &["set `games_dir`"]);
    let mut env =
        Env::with_options(spec, Options { games_dir: Some(folder.path().into()), ..Options::default() }).unwrap();
    env.reset(None).unwrap();
    assert_eq!(pixel(&env.observe().unwrap(), 59, 49), [0, 0, 255]);
}

#[test]
fn names_in_games_dir_win_over_built_in_ones() {
    let folder = games_dir();
    let options = Options { games_dir: Some(folder.path().into()), ..Options::default() };
    let width = |name| Env::with_options(spec_for_name(name).unwrap(), options.clone()).unwrap().spec().width;
    assert_eq!([width("ProbeDom-v0"), width("ProbeGl-v0")], [100, 320]);
}
