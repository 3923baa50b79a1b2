//! Restarting, saving and loading in one page.

use muniverse::{Env, Event, Key, Obs, Options, Snapshot};
use serde_json::{Value, json};

use crate::fixture::*;

/// It uses all that the runtime puts back. Only `game` is left to the adapter.
const GAME: &str = "<canvas id=c width=100 height=80></canvas><script>
    const pen = c.getContext('2d');
    var game = { points: 0, notes: [] };
    const note = (...what) => game.notes = [...game.notes.slice(-9), [performance.now(), Date.now(), ...what]];
    const onKey = ({ code, repeat }) => note(code, repeat, navigator.userActivation.hasBeenActive, localStorage.keys);
    function begin() {
        setInterval(() => { pen.translate(1, 0); pen.fillRect(0, 70 * Math.random(), 3, 9); game.points++ }, 70);
        requestAnimationFrame(function frame() { game.frame = requestAnimationFrame(frame) });
        addEventListener('keyup', () => note('first release', setTimeout(() => note('later'), 300)), { once: true });
        addEventListener('keydown', ({ code }) => {
            localStorage.keys += code;
            pen.fillStyle = `hsl(${360 * Math.random()} 90% 50% / .5)`;
            if (code == 'KeyA') removeEventListener('keydown', onKey);
            if (code == 'Space') addEventListener('keydown', () => note('added'));
        });
    }
    addEventListener('keydown', onKey);
    c.onmousemove = ({ movementX }) => note(movementX);
    c.onmouseenter = () => note('enter');
    console.log('loaded');
    </script>";
const PLAYS: &str =
    "init: (_, tools) => { begin(); return tools.press('Space') }, score: () => game.points, state: () => game";
const PAIR: &str = "save: () => structuredClone(game), load(saved) { game = structuredClone(saved) }";
const RESTART: &str =
    "restart(options, tools) { game = { points: 0, notes: [] }; return muniverse.init(options, tools) }";

fn fixture(shortcuts: &str) -> Fixture {
    Fixture::page(GAME).manifest("all_canvas = true\nmouse = 'general'").adapter(&format!("{PLAYS}, {shortcuts}"))
}

fn fresh(fixture: &Fixture) -> Env {
    Env::with_options(fixture.spec().unwrap(), Options { isolate: true, ..Options::default() }).unwrap()
}

/// Each `variety` is another way to play.
fn play(env: &mut Env, variety: usize, steps: usize) -> Vec<(f64, Obs, Value)> {
    let inputs = ["+ArrowLeft", "move 5 5", "+Space", "-ArrowLeft", "move 40 9", "+KeyA", "-Space"];
    let mut seen = vec![(0.0, env.observe().unwrap(), env.state().unwrap())];
    for step in 0..steps {
        let event: Event = inputs[(step * (1 + variety % 6) + variety) % inputs.len()].parse().unwrap();
        let (step, obs) = env.step_and_observe(STEP, &[event]).unwrap();
        seen.push((step.reward, obs, env.state().unwrap()));
    }
    seen
}

fn has_loaded_a_page(env: &Env) -> bool {
    env.log().contains(&"console.log: loaded".into())
}

#[test]
fn a_restarted_page_equals_a_fresh_one_after_any_history() {
    for (shortcuts, clock) in [(RESTART, "seeded"), (PAIR, "fixed")] {
        let fixture = fixture(shortcuts).manifest(&format!("clock = '{clock}'"));
        let (mut kept, mut fresh) = (fixture.try_open().unwrap(), fresh(&fixture));
        for (seed, steps) in [(1, 12), (2, 0), (3, 3), (1, 12), (4, 7)] {
            [&mut kept, &mut fresh].into_iter().for_each(|env| env.reset(Some(seed)).unwrap());
            assert_eq!(play(&mut kept, seed as usize, steps), play(&mut fresh, seed as usize, steps), "{shortcuts}");
        }
        assert!(has_loaded_a_page(&fresh) && !has_loaded_a_page(&kept));
    }
}

#[test]
fn a_saved_moment_is_loaded_without_its_steps_in_any_order_and_from_bytes() {
    let fixture = fixture(&format!("{PAIR}, done() {{ console.log('step') }}"));
    let (mut kept, mut fresh) = (fixture.try_open().unwrap(), fresh(&fixture));
    let mut snapshots = Vec::new();
    for seed in [1, 2] {
        kept.reset(Some(seed)).unwrap();
        for variety in 0..2 {
            play(&mut kept, variety, 3);
            snapshots.push(Snapshot::from_bytes(&kept.save().unwrap().to_bytes()).unwrap());
        }
    }
    let steps_played = |env: &Env| env.log().iter().filter(|line| line.ends_with("step")).count();
    for (variety, index) in [0, 3, 1, 1, 2, 0].into_iter().enumerate() {
        let before = steps_played(&kept);
        [&mut kept, &mut fresh].into_iter().for_each(|env| env.restore(&snapshots[index]).unwrap());
        assert_eq!((steps_played(&kept), kept.seed()), (before, fresh.seed()));
        assert_eq!(play(&mut kept, variety, 8), play(&mut fresh, variety, 8));
        assert_eq!(kept.save().unwrap(), fresh.save().unwrap());
    }
    // Only the steps after the nearest kept moment are played.
    play(&mut fresh, 3, 2);
    let before = steps_played(&kept);
    kept.restore(&snapshots[3]).and_then(|()| kept.restore(&fresh.save().unwrap())).unwrap();
    assert_eq!((steps_played(&kept), kept.observe().unwrap()), (before + 2, fresh.observe().unwrap()));
}

#[test]
fn webassembly_memory_is_saved_and_loaded_even_after_it_has_grown() {
    let page = "memory = new WebAssembly.Memory({ initial: 2 }); console.log('loaded');
        onkeydown = () => { memory.grow(1); new Uint8Array(memory.buffer)[140000] += 7 };
        setInterval(() => new Int32Array(memory.buffer)[20000] += 1 + (new Uint8Array(memory.buffer)[140000] ?? 0), 50)";
    let mut game = Fixture::script(page)
        .adapter("memory: () => memory, state: () => new Int32Array(memory.buffer)[20000]")
        .start();
    assert_eq!(game.after(SECOND), 20);
    let snapshot = game.env.save().unwrap();
    game.send(&[Event::key_down(Key::Space)]);
    assert_eq!(game.after(SECOND), 188);
    game.env.restore(&snapshot).unwrap();
    assert_eq!(game.after(SECOND), 40);
    game.env.reset(Some(9)).unwrap();
    assert_eq!((game.after(SECOND), has_loaded_a_page(&game.env)), (json!(20), false));
}

#[test]
fn a_page_that_cannot_be_put_back_is_replaced() {
    for spoiler in [
        "document.cookie = 'a=1'",
        "indexedDB.open('a')",
        "document.body.append(document.createElement('iframe'))",
        "document.body.animate({ opacity: 0 }, 900)",
        "new Worker(URL.createObjectURL(new Blob([])))",
    ] {
        let page = format!("console.log('loaded'); onkeydown = () => {spoiler}");
        let mut game = Fixture::script(&page).adapter("restart() {}, save() {}, load() {}").start();
        game.env.reset(Some(1)).unwrap();
        let start = game.env.save().unwrap();
        game.send(&[Event::key_down(Key::Space)]);
        assert!(!has_loaded_a_page(&game.env));
        game.env.restore(&start).unwrap();
        assert!(has_loaded_a_page(&game.env), "{spoiler}");
    }
    // A pair alone cannot give a new seed to what the page drew as it loaded.
    let mut game = Fixture::script("seen.push(Math.random())").adapter("save() {}, load() {}").start();
    let first = game.seen();
    game.env.reset(Some(2)).unwrap();
    assert_ne!(game.seen(), first);
}

#[test]
fn a_shortcut_that_fails_is_named_and_the_next_reset_loads_a_page() {
    let mut game = Fixture::script("").adapter("restart() { throw Error('stuck') }").start();
    assert_says(&game.env.reset(None).unwrap_err(), &["restart() failed", "stuck"]);
    game.env.reset(None).unwrap();
    for (members, problem) in
        [("async save() {}, load() {}", "save() returned a promise"), ("memory: () => 5", "memory() must return")]
    {
        let mut game = Fixture::script("").adapter(members).start();
        game.env.save().unwrap();
        assert_says(&game.env.step(STEP, &[]).unwrap_err(), &[problem]);
    }
}

#[test]
fn only_the_given_ranges_of_memory_are_saved_and_a_range_may_grow() {
    let page = "bytes = new Uint8Array(400); bytes[0] = 100;
        onkeydown = () => { bytes[0] += 20; bytes[8]++; bytes[90]++; bytes[110]++ }";
    let members = "memory: () => ({ buffer: bytes.buffer, ranges: [[0, 4], [80, bytes[0]]] }),
        state: () => [0, 8, 90, 110].map((at) => bytes[at])";
    let mut game = Fixture::script(page).adapter(members).start();
    let snapshot = game.env.save().unwrap();
    game.send(&[Event::key_down(Key::Space)]);
    assert_eq!(game.after(SECOND), json!([120, 1, 1, 1]));
    game.env.restore(&snapshot).unwrap();
    assert_eq!(game.after(SECOND), json!([100, 1, 0, 0]));
}

#[test]
fn an_adapter_that_cannot_save_before_init_or_only_has_such_names_gets_new_pages() {
    for members in [
        "init() { window.game = { x: 1 } }, save: () => game.x, load(x) { game.x = x }",
        "init() { window.game = { x: 1 } }, save: () => window.game, load({ x }) { game.x = x }",
        "save() { throw 1 }, memory: [], restart: true",
    ] {
        let mut game = Fixture::script("console.log('loaded')").adapter(members).start();
        game.env.reset(None).unwrap();
        assert!(has_loaded_a_page(&game.env), "{members}");
    }
}

#[test]
fn shortcuts_js_is_outside_the_hash_only_if_the_manifest_names_it() {
    let hash = |fixture: Fixture| fixture.try_open().unwrap().game_id().content;
    let with_file = || Fixture::script("console.log('loaded')").file("shortcuts.js", "muniverse.restart = () => {}");
    assert_eq!(hash(with_file().manifest("shortcuts = true")), hash(Fixture::script("console.log('loaded')")));
    assert_ne!(hash(with_file()), hash(Fixture::script("console.log('loaded')")));
    let mut game = with_file().manifest("shortcuts = true").start();
    game.env.reset(None).unwrap();
    assert!(!has_loaded_a_page(&game.env));
    assert_says(&Fixture::script("").manifest("shortcuts = true").try_open().unwrap_err(), &["no shortcuts.js"]);
}

#[test]
fn a_patch_for_a_shortcut_is_outside_the_hash_and_off_in_an_isolated_page() {
    let plain = || Fixture::script("seen.push('first')").file("shortcuts.js", "muniverse.restart = () => {}");
    let patch = "patches = [{ file = 'index.html', find = 'first', replace = 'second', shortcut = true }]";
    let patched = || plain().manifest("shortcuts = true").manifest(patch);
    let hash = |fixture: Fixture| fixture.try_open().unwrap().game_id().content;
    assert_eq!(hash(patched()), hash(plain().manifest("shortcuts = true")));
    assert_eq!(patched().start().seen(), json!(["second"]));
    let fixture = patched();
    let mut isolated = fresh(&fixture);
    isolated.reset(None).unwrap();
    assert_eq!(isolated.state().unwrap(), json!(["first"]));
}

#[test]
fn a_restart_can_reload_the_adapter_and_play_an_animation_again_once_it_is_over() {
    let page = "console.log('loaded'); onkeydown = () => document.body.animate({ opacity: 0 }, 500)";
    let shortcuts = "let isNew = true;
        muniverse.state = () => isNew;
        muniverse.restart = (_, tools) => { isNew = false; tools.reloadAdapter() }";
    let mut game = Fixture::script(page).file("shortcuts.js", shortcuts).manifest("shortcuts = true").start();
    for (played, needs_a_page) in [(600, false), (100, true)] {
        game.env.step(millis(played), &[Event::key_down(Key::Space)]).unwrap();
        game.env.reset(None).unwrap();
        assert_eq!((has_loaded_a_page(&game.env), game.seen()), (needs_a_page, json!(true)));
    }
}
