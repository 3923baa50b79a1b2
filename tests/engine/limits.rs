//! What is far too large is refused, with its limit and without being echoed.

use muniverse::{Backend, Error, Event, Key, KeyEvent, spec_for_name};
use serde_json::{Value, json};

use crate::backends::*;
use crate::fixture::*;

#[track_caller]
fn assert_brief(error: &Error, part: &str) {
    assert!(error.to_string().len() < 11_000, "{} bytes", error.to_string().len());
    assert_says(error, &[part]);
}

#[test]
fn options_and_adapters_that_would_end_the_browser_are_refused() {
    let with =
        |value: Value| Fixture::page("").with(|options| drop(options.options.insert("a".into(), value))).try_open();
    assert_brief(&with("x".repeat(120 << 20).into()).unwrap_err(), "limit of 16 MiB");
    assert_brief(&with((0..101).fold(json!(0), |inner, _| json!([inner]))).unwrap_err(), "limit of 100 levels");
    assert_brief(
        &Fixture::page("").file("adapter.js", " ".repeat(17 << 20)).try_open().unwrap_err(),
        "limit of 16 MiB",
    );
    let allowed =
        Fixture::page("").with(|options| drop(options.options.insert("a".into(), "\"".repeat(7 << 20).into())));
    allowed.try_open().unwrap().reset(None).unwrap();
}

#[test]
fn a_huge_state_or_error_is_the_game_s_fault() {
    for (member, part) in [("'x'.repeat(170e6)", "over 16 MiB"), ("{ throw 'x'.repeat(170e6) }", "state() failed: xxx")]
    {
        let error = Fixture::page("").adapter(&format!("state: () => {member}")).start().env.state().unwrap_err();
        assert!(matches!(error, Error::Game { .. }));
        assert_brief(&error, part);
    }
}

#[test]
fn a_long_text_is_not_echoed() {
    let (long, mut press) = ("x".repeat(20 << 20), KeyEvent::press(Key::Space));
    press.text = Some(long.clone());
    assert_brief(&Fixture::page("").start().env.step(STEP, &[Event::Key(press)]).unwrap_err(), "limit of 3");
    assert_brief(&long.parse::<Event>().unwrap_err(), "20971520 bytes");
    assert_brief(&spec_for_name(&long).unwrap_err(), "no game named");
}

#[test]
fn half_an_emoji_in_a_state_becomes_a_replacement_character() {
    let mut game = Fixture::script(r"seen.push('a😀'.slice(0, 2), { ['😀'[1]]: '😀' }, '\\ud83d')").start();
    assert_eq!(game.seen(), json!(["a\u{fffd}", { "\u{fffd}": "😀" }, "\\ud83d"]));
    game.env.step(STEP, &[]).unwrap();
}

#[test]
fn a_page_that_makes_the_browser_complain_fills_no_disk() {
    let script = "setInterval(() => { for (let i = 0; i < 50; i++) line.setAttribute('d', 'bad'.repeat(50) + i) }, 20)";
    let fixture = Fixture::page(&format!("<svg><path id=line /></svg><script>{script}</script>"));
    let mut game = fixture.with(|options| *options = own_browser(Backend::Local)).start();
    let browser = game.env.browser().unwrap();
    let (_, command) = processes(&browser).into_iter().find(|(_, command)| is_main_process(command)).unwrap();
    let folder = command.split_once("--user-data-dir=").unwrap().1.split_once("/profile").unwrap().0;
    let mut bytes_after = |steps| {
        (0..steps).for_each(|_| drop(game.after(STEP)));
        let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
        files.map(|file| file.len()).sum::<u64>()
    };
    let (early, late) = (bytes_after(5), bytes_after(60));
    assert!(late < early + 500_000, "{early}, then {late}");
}
