//! The page that is kept ready for the next reset.

use std::fs;
use std::time::Duration;

use muniverse::{Backend, Options};
use serde_json::Value;

use crate::backends::*;
use crate::fixture::*;

/// Draws a number in the adapter, in the page, and in a frame of another origin, and looks for earlier storage.
fn lottery() -> Fixture {
    Fixture::page(
        "<script>seen.push(Math.random(), localStorage.length, document.cookie); localStorage.a = document.cookie = 'a=b';
        onmessage = ({ data }) => seen.push(data)</script>
        <iframe sandbox=allow-scripts srcdoc='<script>top.postMessage(Math.random(), `*`)</script>'></iframe>",
    )
    .adapter("early: Math.random(), init: (_, tools) => tools.until(() => seen.length == 4), state: () => [muniverse.early, ...seen]")
}

fn states(game: &mut Game, seeds: &[u64]) -> Vec<Value> {
    seeds.iter().map(|&seed| game.env.reset(Some(seed)).map(|()| game.seen()).unwrap()).collect()
}

fn renderers(game: &Game) -> usize {
    processes(&game.env.browser().unwrap()).iter().filter(|(_, command)| is_renderer(command)).count()
}

#[test]
fn it_starts_each_episode_as_a_new_page_would() {
    let seeds = [5, 6, 7, 5];
    let mut plain =
        lottery().with(|options| *options = Options { spare_page: false, ..own_browser(Backend::Local) }).start();
    let expected = states(&mut plain, &seeds);
    eventually("only the episode's renderer is left", || renderers(&plain) == 1);
    assert_eq!(expected[0], expected[3]);
    assert!([0, 1, 4].iter().all(|&number| expected[0][number] != expected[1][number]), "{expected:?}");
    for backend in backends() {
        let mut game = lottery().with(|options| *options = own_browser(backend)).start();
        assert_eq!(states(&mut game, &seeds), expected);
        eventually("one page waits", || renderers(&game) == 2);
    }
}

#[test]
fn one_that_was_killed_or_whose_files_have_changed_is_not_used() {
    let fixture = Fixture::script("seen.push('old')").with(|options| *options = own_browser(Backend::Local));
    let page = fixture.path("index.html");
    let mut game = fixture.start();
    states(&mut game, &[1]);
    eventually("one page waits", || renderers(&game) == 2);
    signal(&game.env.browser().unwrap(), "KILL", is_renderer);
    eventually("the episode's has ended", || game.env.state().is_err());
    eventually("and the spare", || renderers(&game) < 2);
    assert_eq!(states(&mut game, &[1])[0][0], "old");
    fs::write(page, "<script>seen.push('changed')</script>").unwrap();
    assert_eq!(states(&mut game, &[1])[0][0], "changed");
}

#[test]
fn one_that_has_stalled_is_not_used() {
    let timeout = Duration::from_secs(5);
    let mut game = Fixture::script("seen.push(1)")
        .with(|options| *options = Options { timeout, ..own_browser(Backend::Local) })
        .start();
    states(&mut game, &[1]);
    eventually("one page waits", || renderers(&game) == 2);
    signal(&game.env.browser().unwrap(), "STOP", is_renderer);
    assert_eq!(states(&mut game, &[1])[0][0], 1);
}

#[test]
fn a_game_that_fails_in_one_is_not_loaded_a_second_time() {
    let fixture = Fixture::page("").adapter("init() { if (Math.random() < 0.5) throw 'unlucky' }");
    let mut env = fixture.try_open().unwrap();
    let [lucky, unlucky] =
        [true, false].map(|works| (0..).find(|&seed| env.reset(Some(seed)).is_ok() == works).unwrap());
    // The first request for this file waits for the pipe's writer, and only a later one would find the plain file.
    let fixture =
        fixture.adapter("async init() { if (Math.random() < 0.5) throw await (await fetch('.once')).text() }");
    env.reset(Some(lucky)).and_then(|()| env.reset(Some(lucky))).unwrap();
    let path = fixture.path(".once");
    output("mkfifo", &[path.to_str().unwrap()]);
    std::thread::spawn(move || {
        let (mut pipe, later) =
            (fs::File::options().write(true).open(&path).unwrap(), path.with_added_extension("later"));
        fs::write(&later, "second load").and_then(|()| fs::rename(&later, &path)).unwrap();
        std::io::Write::write_all(&mut pipe, b"first load").unwrap();
    });
    assert_eq!(env.reset(Some(unlucky)).unwrap_err().refusal(), Some("first load"));
}
