//! The page contract, and what a manifest does to a game's files.

use muniverse::Error;
use serde_json::json;

use crate::fixture::*;

#[test]
fn reward_is_the_change_in_score_since_init() {
    let mut game =
        Fixture::script("points = 10; setInterval(() => { points -= 0.5; over = points < 9; }, 100)").start();
    let steps = [200, 50, 50].map(|length| game.env.step(millis(length), &[]).unwrap());
    assert_eq!(
        steps.map(|step| (step.reward, step.done, step.truncated)),
        [(-1.0, false, false), (0.0, false, false), (-0.5, true, false)]
    );
}

#[test]
fn every_function_may_return_a_promise() {
    let mut game = Fixture::script("")
        .adapter(
            "init: () => new Promise((done) => setTimeout(done, 5000)), score: async () => performance.now(),
            done: async () => true, truncated: async () => true, state: async () => performance.now()",
        )
        .start();
    assert_eq!(game.seen(), 5000, "the clock stops when init resolves");
    let step = game.env.step(SECOND, &[]).unwrap();
    assert_eq!((step.reward, step.done, step.truncated), (1000.0, true, true));
}

#[test]
fn init_has_tools_for_passing_menus() {
    let mut game = Fixture::script(
        "onkeydown = onkeyup = onclick = (event) => seen.push([event.type, event.keyCode ?? event.x, event.timeStamp])",
    )
    .adapter(
        "async init(options, tools) { await tools.wait(100); await tools.press('Enter'); await tools.click(7, 8); }",
    )
    .start();
    assert_eq!(game.seen(), json!([["keydown", 13, 100], ["keyup", 13, 150], ["click", 7, 200]]));
}

#[test]
fn a_score_that_is_no_number_is_an_error_naming_game_and_value() {
    for (value, named) in [
        ("NaN", "NaN"),
        ("undefined", "undefined"),
        ("1 / 0", "Infinity"),
        ("'7'", "\"7\""),
        ("missing.points", "missing is not defined"),
    ] {
        let mut game =
            Fixture::script("").adapter(&format!("score: () => performance.now() > 0 ? {value} : 0")).start();
        let error = game.env.step(STEP, &[]).unwrap_err();
        assert!(error.is_fault());
        assert_says(&error, &["Fixture-v0", "score()", named]);
        assert!(matches!(game.env.step(STEP, &[]), Err(Error::NotReset)));
        game.env.reset(None).unwrap();
    }
}

#[test]
fn a_broken_adapter_is_an_error_that_says_what_is_wrong() {
    let page = || Fixture::script("");
    for (fixture, problem) in [
        (page().file("adapter.js", ""), "window.muniverse.init is not defined"),
        (page().file("adapter.js", "window.muniverse = {"), "adapter.js failed: SyntaxError"),
        (page().adapter("init() { throw new Error('no menu'); }"), "init() failed: Error: no menu"),
        (page().adapter("init: () => new Promise(() => {})"), "still pending after 300 s"),
        (page().adapter("init: (options, tools) => tools.until(() => window.ready)"), "window.ready"),
        (page().adapter("done: undefined"), "neither done() nor step()"),
        (page().adapter("score: () => new Promise((done) => setTimeout(done, 5))"), "waits for game time"),
    ] {
        assert_says(&fixture.reset_error(), &["Fixture-v0", problem]);
    }
    assert_says(
        &page().adapter("state: () => window").start().env.state().unwrap_err(),
        &["state() did not return JSON"],
    );
}

#[test]
fn options_override_the_manifest_s_and_stay_text() {
    let tricky =
        json!({ "text": "\"); alert(1); `${x}` </script> \u{2028}\\", "__proto__": { "level": 9 }, "level": 2 });
    let mut game = Fixture::script("")
        .adapter("init: (options) => seen.push(options)")
        .manifest("options = { level = 1, lives = 3 }")
        .with(|options| options.options = tricky.as_object().unwrap().clone())
        .start();
    let mut expected = tricky;
    expected["lives"] = json!(3);
    assert_eq!(game.seen(), json!([expected]));
}

#[test]
fn entry_style_and_patches_shape_the_page() {
    let mut game = Fixture::script("")
        .file("play/é 1.html", "<body><script src=../js//main.js></script>")
        .file("js/main.js", "seen.push('old', 'old', location.search)")
        .manifest("entry = 'play/é 1.html?level=2'\nstyle = 'body { background: red }'")
        .manifest("patches = [{ file = 'js/main.js', find = 'old', replace = '$new' }]")
        .start();
    assert_eq!((game.seen(), pixel(&game.observe(), 0, 0)), (json!(["$new", "$new", "?level=2"]), [255, 0, 0]));
}

#[test]
fn a_patch_that_does_not_match_or_a_missing_page_is_an_error() {
    for (manifest, problem) in [
        (
            "patches = [{ file = 'index.html', find = 'absent', replace = '' }]",
            "\"absent\", which is not in index.html",
        ),
        ("patches = [{ file = 'main.js', find = 'a', replace = '' }]", "main.js, which does not exist"),
        ("entry = 'game.html'", "game.html does not exist"),
    ] {
        assert_says(&Fixture::script("").manifest(manifest).try_open().unwrap_err(), &["Fixture-v0", problem]);
    }
}
