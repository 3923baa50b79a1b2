//! A fault is an error that says what happened, and `reset` recovers.

use std::time::Duration;

use muniverse::{Backend, BrowserInfo, Error, Event, Key, Options};
use serde_json::json;

use crate::backends::*;
use crate::fixture::*;

/// Long enough for a reset on a busy machine, and short enough to wait out.
const TIMEOUT: Duration = Duration::from_secs(6);

/// A game that runs `source` when a key is pressed.
fn game_that(source: &str, options: &Options) -> Game {
    let page = format!("setInterval(() => seen.push(Math.random()), 30); onkeydown = () => {{ {source} }};");
    Fixture::script(&page).with(|given| *given = options.clone()).start()
}

fn set_off(game: &mut Game) -> Error {
    game.env.step_and_observe(STEP, &[Event::key_down(Key::Space)]).unwrap_err()
}

#[track_caller]
fn assert_recovers(game: &mut Game) {
    assert!(matches!(game.env.step(STEP, &[]), Err(Error::NotReset)));
    game.env.reset(Some(1)).unwrap();
    assert_eq!(game.after(STEP), game_that("", &Options::default()).after(STEP));
}

fn identity(game: &Game) -> (Option<u32>, Option<String>) {
    let BrowserInfo { process_group, container_id, .. } = game.env.browser().unwrap();
    (process_group, container_id)
}

/// Environments that share a browser with each other and with no other test.
fn private_pool(backend: Backend, name: &str) -> (Options, tempfile::TempDir) {
    let folder = tempfile::TempDir::new().unwrap();
    let mut options = Options { timeout: TIMEOUT, ..Options::default() };
    if backend == Backend::Local {
        options.browser = Some(folder.path().join(name));
        std::os::unix::fs::symlink(muniverse::find_browser().unwrap(), folder.path().join(name)).unwrap();
    } else {
        options.custom_image = Some(crate::docker::derived_image(name, ""));
    }
    (options, folder)
}

#[test]
fn a_hung_or_crashed_page_leaves_its_neighbours_alone() {
    for backend in backends() {
        let (options, _folder) = private_pool(backend, "neighbours");
        let mut neighbour = game_that("", &options);
        let hoard = "for (const all = []; ; ) all.push(new Array(1e6).fill(0.5));";
        for (source, timeout, said) in
            [("while (true);", TIMEOUT, "did not finish a step within 6s"), (hoard, 60 * SECOND, "renderer crashed")]
        {
            let mut game = game_that(source, &Options { timeout, ..options.clone() });
            let browser = identity(&game);
            let error = std::thread::scope(|scope| {
                let failing = scope.spawn(|| set_off(&mut game));
                while !failing.is_finished() {
                    neighbour.env.step_and_observe(millis(1), &[]).unwrap();
                }
                failing.join().unwrap()
            });
            assert_says(&error, &["Fixture-v0", said, "`reset`"]);
            assert_recovers(&mut game);
            neighbour.after(STEP);
            assert_eq!([identity(&game), identity(&neighbour)], [browser.clone(), browser]);
        }
    }
}

#[test]
fn a_page_that_hangs_while_loading_is_an_error_and_leaves_no_process() {
    let fixture = Fixture::script("while (true);")
        .with(|options| *options = Options { timeout: 2 * SECOND, ..own_browser(Backend::Local) });
    let mut env = fixture.try_open().unwrap();
    assert_says(&env.reset(None).unwrap_err(), &["did not finish loading"]);
    let browser = env.browser().unwrap();
    eventually("its renderer ends", || !processes(&browser).iter().any(|(_, command)| is_renderer(command)));
}

#[test]
fn a_shader_that_never_finishes_gets_its_browser_replaced() {
    let endless = "const gl = document.createElement('canvas').getContext('webgl2'), program = gl.createProgram();
        for (const [type, main] of [[gl.VERTEX_SHADER, 'gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 50.;'],
            [gl.FRAGMENT_SHADER, 'float x = gl_FragCoord.x; while (x > -2. + zero) x = sin(x); color = vec4(x);']]) {
            const shader = gl.createShader(type);
            gl.shaderSource(shader, `#version 300 es\\nprecision highp float; uniform float zero; out vec4 color; void main() { ${main} }`);
            gl.compileShader(shader); gl.attachShader(program, shader);
        }
        gl.linkProgram(program); gl.useProgram(program); gl.drawArrays(gl.POINTS, 0, 1);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));";
    for backend in backends() {
        let (options, _folder) = private_pool(backend, "shader");
        let mut game = game_that(endless, &options);
        let mut neighbour = game_that("document.createElement('canvas').getContext('webgl').getError()", &options);
        let before = identity(&game);
        for stalled in [&mut game, &mut neighbour] {
            assert!(matches!(set_off(stalled), Error::Timeout { .. }));
        }
        assert_recovers(&mut game);
        assert_recovers(&mut neighbour);
        assert!(identity(&game) != before && identity(&game) == identity(&neighbour));
    }
}

#[test]
fn a_kill_in_mid_step_says_what_was_killed() {
    type Kill = fn(&BrowserInfo);
    let kills: [(Kill, &str); 3] = [
        (|browser| signal(browser, "KILL", is_renderer), "renderer crashed or was killed"),
        (|browser| signal(browser, "KILL", is_main_process), "browser exited or was killed"),
        (
            |browser| drop(output("docker", &["kill", browser.container_id.as_ref().unwrap()])),
            "container was stopped or killed",
        ),
    ];
    for backend in backends() {
        let mut game = game_that("while (true);", &own_browser(backend));
        for (kill, said) in &kills[..if backend == Backend::Docker { 3 } else { 2 }] {
            let browser = game.env.browser().unwrap();
            let error = std::thread::scope(|scope| {
                scope.spawn(|| kill(&browser));
                set_off(&mut game)
            });
            assert_says(&error, &["Fixture-v0", said]);
            assert_recovers(&mut game);
        }
    }
}

#[test]
fn one_reset_replaces_a_browser_that_died_or_stalled_unnoticed() {
    for backend in backends() {
        let mut game = game_that("", &Options { timeout: TIMEOUT, ..own_browser(backend) });
        for name in ["KILL", "STOP"] {
            let (before, browser) = (identity(&game), game.env.browser().unwrap());
            signal(&browser, name, is_main_process);
            std::thread::sleep(millis(500));
            eventually("the browser is replaced", || {
                game.env.reset(Some(1)).unwrap();
                identity(&game) != before
            });
            assert_eq!(game.after(STEP).as_array().unwrap().len(), 2);
            assert!(browser.container_id.is_some() || processes(&browser).is_empty());
        }
    }
}

#[test]
fn closing_the_last_environment_ends_every_process() {
    let mut game = game_that("", &own_browser(Backend::Local));
    let browser = game.env.browser().unwrap();
    assert!(processes(&browser).len() > 2);
    game.env.close().unwrap();
    eventually("they have ended", || processes(&browser).is_empty());
}

#[test]
fn messages_that_we_have_never_heard_of_are_ignored() {
    let fixture = Fixture::script("seen.push(1)");
    let (wrapper, browser) = (fixture.path("../newer-chrome"), muniverse::find_browser().unwrap());
    let novelties = r#"{"method":"Future.event","params":{"kind":"new"}}\0{"method":"Log.entryAdded","sessionId":"0","params":7}\0{"id":999999}\0[]\0"#;
    let script = format!("#!/bin/sh\nprintf '{novelties}' >&4\nexec '{}' \"$@\"\n", browser.display());
    // Written by another process: a file that we held open could not be run while a sibling test forks.
    output("sh", &["-c", "printf %s \"$1\" >\"$2\" && chmod +x \"$2\"", "sh", &script, wrapper.to_str().unwrap()]);
    assert_eq!(fixture.with(|options| options.browser = Some(wrapper)).start().after(STEP), json!([1]));
}

#[test]
fn a_browser_that_crashes_as_it_starts_gets_a_second_try() {
    let folder = tempfile::TempDir::new().unwrap();
    let (program, real) = (folder.path().join("browser"), muniverse::find_browser().unwrap());
    let script = format!("#!/bin/sh\nmkdir \"$0.tried\" && kill -s SEGV $$\nexec '{}' \"$@\"", real.display());
    // Written by another process: a file that any thread of ours has open for writing cannot be run.
    output("sh", &["-c", r#"printf %s "$1" >"$0" && chmod +x "$0""#, program.to_str().unwrap(), &script]);
    game_that("", &Options { browser: Some(program), ..Options::default() }).after(STEP);
    assert!(folder.path().join("browser.tried").exists());
}

#[test]
fn a_browser_that_is_slow_to_start_holds_up_no_other() {
    let folder = tempfile::TempDir::new().unwrap();
    let (program, started, go_on) =
        (folder.path().join("slow"), folder.path().join("started"), folder.path().join("go on"));
    let script = format!(
        "#!/bin/sh\ntouch {started:?}\nuntil [ -e {go_on:?} ]; do sleep 0.1; done\nexec {:?} \"$@\"",
        muniverse::find_browser().unwrap()
    );
    // Written by another process, since a file that any of our forks holds open for writing cannot be run.
    output("sh", &["-c", "printf %s \"$1\" >\"$0\"; chmod +x \"$0\"", program.to_str().unwrap(), &script]);
    let slow = Fixture::page("").with(|options| (options.browser, options.timeout) = (Some(program), 120 * SECOND));
    std::thread::scope(|scope| {
        let opening = scope.spawn(|| slow.try_open().map(drop));
        eventually("the slow one is starting", || started.exists());
        Fixture::page("").start();
        assert!(!opening.is_finished(), "the other waited until it had timed out");
        std::fs::write(&go_on, "").unwrap();
        opening.join().unwrap().unwrap();
    });
}
