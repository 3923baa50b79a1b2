//! `muniverse find`, on games that hide their score and their end in each way.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use muniverse::{Env, Environment, Event, Key, RecordEnv};
use tempfile::TempDir;

use crate::{fails_saying, muniverse, succeeds};

const STEP: Duration = Duration::from_nanos(66_666_667);
const UNKNOWN: &str = "// The user's own words.\nwindow.muniverse = { init: (options, tools) => tools.frame() };\nmuniverse.score = null;\nmuniverse.done = null;\n";
const MANIFEST: &str = "# A comment.\r\nname = 'Own-v0'\r\nwidth = 120\r\nheight = 60\r\nall_canvas = true\r\nkeys = ['Space']\r\nmax_steps = 200\r\n";
/// Each press earns 7 points, and the sixteenth ends the game. It keeps both only as lengths of text, which no search
/// reads, and calls `keep` with them in every frame.
const RULES: &str = "function play(keep) {
    let presses = '';
    const pen = c.getContext('2d'), luck = Math.random();
    onkeydown = () => presses += presses.length < 16 ? '#'.repeat(1) : '';
    requestAnimationFrame(function frame() {
        pen.fillStyle = `rgb(0 0 ${40 * luck})`; pen.fillRect(0, 0, 120, 60);
        pen.fillStyle = '#f00'; pen.fillRect(presses.length, 58, 2, 2); pen.fillStyle = '#fff';
        keep(7 * presses.length, presses.length == 16, pen, luck);
        requestAnimationFrame(frame);
    });
}";
/// With a press in every other step.
const VALUES: &str = "--value 0=0 --value 10=35 --value 20=70";
const END: usize = 31;

struct Game(TempDir, PathBuf);

impl Game {
    /// `files` are the page's body and a `main.js`. The episode is recorded before anything is known.
    fn new(body: &str, module: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let page =
            format!("<body style='margin: 0'><canvas id=c width=120 height=60></canvas><script>{RULES}</script>{body}");
        fs::create_dir(folder.path().join("own")).unwrap();
        for (name, text) in
            [("game.toml", MANIFEST), ("adapter.js", UNKNOWN), ("index.html", &page), ("main.js", module)]
        {
            fs::write(folder.path().join("own").join(name), text).unwrap();
        }
        let mut game = Self(folder, PathBuf::new());
        let mut env = RecordEnv::new(game.open(), game.0.path().join(".demos"));
        assert_eq!(play(&mut env, 1, 2), (0.0, None));
        game.1 = env.finish().unwrap().unwrap().path().to_owned();
        game
    }

    fn script(source: &str) -> Self {
        Self::new(&format!("<script>{source}</script>"), "")
    }

    fn open(&self) -> Env {
        Env::new(muniverse::spec_for_name_in("Own-v0", &self.0).unwrap()).unwrap()
    }

    fn run(&self, arguments: &str) -> Command {
        let mut command = muniverse(&format!("{arguments} --games-dir ."));
        command.current_dir(&self.0);
        command
    }

    fn find(&self, arguments: &str) -> Command {
        self.run(&format!("find {} {arguments}", self.1.display()))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join("own").join(name)).unwrap()
    }

    /// Finds both, and plays another seed at another pace.
    #[track_caller]
    fn assert_is_found(&self, values: &str, readings: [&str; 2]) {
        let said = succeeds(&mut self.find(&format!("{values} --write score")))
            + &succeeds(&mut self.find(&format!("--ends {END} --write done")));
        let adapter = self.read("adapter.js");
        for (role, reading) in ["score", "done"].into_iter().zip(readings) {
            let line = adapter.lines().find(|line| line.contains(&format!("muniverse.{role} =")));
            assert!(line.is_some_and(|line| line.contains(reading)), "{reading}\n{said}\n{adapter}");
        }
        assert!(adapter.starts_with("// The user's own words.") && self.read("game.toml").starts_with(MANIFEST));
        assert_eq!(play(&mut self.open(), 77, 3), (112.0, Some(46)), "{said}\n{adapter}");
    }
}

/// The sum of rewards and the last step, with a press in every so many steps.
fn play(env: &mut impl Environment, seed: u64, pace: usize) -> (f64, Option<usize>) {
    env.reset(Some(seed)).unwrap();
    let mut total = 0.0;
    for number in 1..=60 {
        let press = [Event::key_down(Key::Space), Event::key_up(Key::Space)];
        let (step, _) = env.step_and_observe(STEP, if number % pace == 1 { &press } else { &[] }).unwrap();
        total += step.reward;
        if step.done {
            return (total, Some(number));
        }
    }
    (total, None)
}

#[test]
fn a_global_is_found_and_a_demonstration_from_before_becomes_the_proof() {
    let game = Game::script(
        "let w = { a: [new Map([['b\"', { x: 0, s: 'go' }]])] }; play((n, over) => Object.assign(w.a[0].get('b\"'), { x: n + 0.5, s: over ? 'halt' : 'go' }))",
    );
    fails_saying(&mut game.run("check Own-v0 --only start"), &["score() and done() must still be found"]);
    let warnings = crate::text(game.run("run Own-v0 --steps 2").output().unwrap().stderr);
    assert!(warnings.contains("score is not known") && warnings.contains("end is not known"), "{warnings}");
    assert!(succeeds(&mut game.find(VALUES)).starts_with(r#" 1. Math.floor(w.a[0].get("b\"").x)"#));
    assert_eq!(game.read("adapter.js"), UNKNOWN);

    game.assert_is_found(VALUES, ["Math.floor(w.a[0]", "=== \"halt\""]);
    succeeds(game.run("check Own-v0 --prove").arg("--from").arg(&game.1));
}

#[test]
fn variables_in_a_closure_and_a_module_are_exposed_by_patches() {
    let game = Game::script("(function(){var b=!1;var a=0;play(function(n,o){a=n,b=o})})()");
    game.assert_is_found(VALUES, ["scoreSource()", "doneSource()"]);
    // Finding it again replaces what was written.
    let before = [game.read("adapter.js"), game.read("game.toml")].map(|text| text.matches("Source").count());
    game.assert_is_found(VALUES, ["scoreSource()", "doneSource()"]);
    assert_eq!([game.read("adapter.js"), game.read("game.toml")].map(|text| text.matches("Source").count()), before);

    let module = "new (class {\r\n#n = 0;\r\nconstructor() {\r\nthis.k = { f: 0 };\r\nplay((n, over) => {\r\nthis.#n = n;\r\nthis.k.f = over ? 3 : 0;\r\n});\r\n}\r\n})();";
    Game::new("<script type=module src=main.js></script>", module)
        .assert_is_found(VALUES, ["scoreSource()", "doneSource().k.f === 3"]);
}

#[test]
fn text_in_the_page_and_on_the_canvas_is_read() {
    let page =
        "<p><i></i><i></i></p><p hidden>It's \"over\"</p><script>const [hud, end] = document.querySelectorAll('p');
        play((n, over) => { hud.lastChild.textContent = `level 1, got ${n}`; end.hidden = !over })</script>";
    Game::new(page, "").assert_is_found(VALUES, ["?.textContent, 1)", "shownText("]);
    let drawn = "play((n, over, pen) => { pen.fillText(n, 0, 20); pen.fillText(99, 0, 40); if (over) pen.fillText('GAME OVER', 30, 30) })";
    Game::script(drawn).assert_is_found(VALUES, ["drawnText(\"# @20\")", "drawnText(\"GAME OVER\")"]);
}

#[test]
fn memory_is_read_as_integers_floats_and_digits() {
    let in_memory = |store: &str| {
        format!("const keep = WeakRef.bind(null, new WebAssembly.Memory({{ initial: 9 }})), kept = new keep();
            play((n, over) => {{ const view = new DataView(kept.deref().buffer); {store}; view.setUint8(300000, over) }})")
    };
    Game::script(&in_memory("view.setInt32(4000, n, true)"))
        .assert_is_found(VALUES, ["wasmMemory(0).getInt32(4000", "getUint8(300000) === 1"]);
    for (script, reading) in [
        (in_memory("view.setFloat64(4000, n + 0.25, true)"), "Math.floor(wasmMemory(0).getFloat64(4000"),
        (in_memory("view.setInt32(4000, n << 16 | 99, true); view.setUint8(4004, 1)"), "getInt16(4002"),
        (
            in_memory("[...`${n}`.padStart(5, 0)].forEach((digit, at) => view.setUint8(4000 + at, digit))"),
            "digitsInMemory(",
        ),
        (in_memory("view.setInt32(4000, 900 - n / 7, true)"), "7 * (900 - wasmMemory(0).getInt32(4000"),
        (in_memory("view.setUint16(4000, parseInt(n, 16))"), "digitsInMemory("),
        (
            in_memory(
                "[...`${n}`.padStart(4, 0)].forEach((digit, at) => view.setUint8(4000 + at, digit.charCodeAt()))",
            ),
            "textInMemory(",
        ),
        (
            "(() => { const cells = new Float32Array(9); play((n) => cells[3] = n) })()".into(),
            "scoreSource().buffer).getFloat32(12",
        ),
    ] {
        let game = Game::script(&script);
        let said = succeeds(&mut game.find(&format!("{VALUES} --value 40=112 --write score")));
        assert!(
            game.read("adapter.js").lines().any(|line| line.contains("muniverse.score") && line.contains(reading)),
            "{script}\n{said}"
        );
        assert_eq!(play(&mut game.open(), 77, 3), (112.0, None), "{script}\n{said}");
    }
}

#[test]
fn an_interpreter_s_variable_is_found_by_its_name_wherever_the_seed_puts_it() {
    for (start, reading) in [(0, "getInt16(addressOfName("), (3, "getInt32(addressOfName(")] {
        let game = Game::script(&format!(
            "var heap = new Int32Array(9000); heap.set([4, 0x736d6567], 13); heap.set([2, 0x7968], 23);
            play((n, over, pen, luck) => heap.set([n + {start} << 16, 3, 40, 68, 0, 9, 3, 80, 68], 99 + (8000 * luck | 0)))"
        ));
        let said = succeeds(&mut game.find(&format!("{VALUES} --write score")));
        assert!(game.read("adapter.js").contains(reading) && said.contains("\"gems\""), "{said}");
        assert_eq!([77, 78].map(|seed| play(&mut game.open(), seed, 3).0), [112.0; 2], "{said}");
    }
}

#[test]
fn a_sprite_s_members_do_not_outvote_the_game_s_own_state() {
    let game = Game::script(
        "var sprites = [Array(40).fill(0)], phase = 1;
        play((n, over) => { phase = 1 + over; if (n > 99 || performance.now() > 1900 && n < 50) sprites[0].fill(1) })",
    );
    succeeds(&mut game.find(&format!("--ends {END} --write done")));
    assert_eq!(play(&mut game.open(), 77, 3), (0.0, Some(46)));
}

#[test]
fn tests_that_are_true_in_the_recording_alone_do_not_silence_the_one_that_holds() {
    let game = Game::script(
        "var phase = 1, others = {};
        play((n, over) => { phase = 1 + over; for (let at = 0; at < 200; at++) others[`a${at}`] = over && performance.now() < 2100 })",
    );
    succeeds(&mut game.find(&format!("--ends {END} --write done")));
    assert_eq!(play(&mut game.open(), 77, 3), (0.0, Some(46)));
}

#[test]
fn a_score_that_takes_skill_is_not_passed_over_for_a_number_that_changes_on_other_seeds() {
    let plain = Game::script("var kept; play((n, over, pen, luck) => kept = luck)");
    let mut env = plain.open();
    env.reset(Some(1)).unwrap();
    let luck = env.evaluate("kept").unwrap();
    let game = Game::script(
        "var score, shapes = [Array(30).fill(0)];
        play((n, over, pen, luck) => { score = luck == RECORDED ? n : 0; shapes[0].fill(n) })"
            .replace("RECORDED", &luck.to_string())
            .as_str(),
    );
    let said = succeeds(&mut game.find(&format!("{VALUES} --write score")));
    assert!(game.read("adapter.js").contains("score = () => score;"), "{said}");
}

#[test]
fn a_fixed_point_count_that_is_shown_in_hundreds_is_not_taken_for_digits() {
    let game = Game::script("var cells = new Int32Array(9); play((n) => cells[4] = n / 7 << 16)");
    let said = succeeds(&mut game.find("--value 4=200 --value 10=500 --value 18=900 --write score"));
    assert_eq!(play(&mut game.open(), 77, 3), (1600.0, None), "{said}");
}

#[test]
fn an_end_that_is_seen_only_in_an_emulated_screen_needs_three_of_its_pixels() {
    let game = Game::script(
        "var pixels = new Uint8Array(40), sprite = -1;
        play((n, over) => { pixels.fill(over ? 5 : 1); if (sprite >= 0) pixels[sprite] = 5 })",
    );
    let said = succeeds(&mut game.find(&format!("--ends {END} --write done")));
    let mut env = game.open();
    env.reset(Some(0)).unwrap();
    for pixel in 0..40 {
        env.evaluate(&format!("sprite = {pixel}")).unwrap();
        assert!(!env.step(STEP, &[]).unwrap().done, "{said}");
    }
    assert_eq!(play(&mut env, 77, 3).1, Some(46), "{said}");
}

#[test]
fn symbols_and_big_integers_do_not_stop_a_search() {
    let game = Game::script(
        "var mark = Symbol(), big = 5n, n, over, turning;
        play((...kept) => { [n, over] = kept; turning = n > 40 ? Symbol() : 2 * n })",
    );
    game.assert_is_found(VALUES, ["=> n", "over"]);
}

#[test]
fn a_drawn_number_may_have_spaces_between_its_thousands() {
    let game = Game::script(
        "play((n, _, pen) => pen.fillText(`Gold ${(1000 * n).toLocaleString().replace(',', ' ')}`, 0, 20))",
    );
    let said = succeeds(&mut game.find("--value 0=0 --value 10=35000 --value 20=70000 --write score"));
    assert!(game.read("adapter.js").contains(r#"drawnText("Gold #")"#), "{said}");
    assert_eq!(play(&mut game.open(), 77, 3), (112_000.0, None), "{said}");
}

#[test]
fn a_score_whose_address_moves_is_read_from_the_frame() {
    let game = Game::script("const cells = new Int32Array(999), font = [31599, 9362, 29671, 29391, 23497, 31183, 31215, 29257, 31727, 31695];
        play((n, over, pen, luck) => {
            cells[Math.floor(luck * 999)] = n;
            const draw = (bits, left, top, size) => { for (let at = 0; at < 15; at++) if (bits >> 14 - at & 1) pen.fillRect(left + at % 3 * size, top + (at / 3 | 0) * size, size, size) };
            [...`${n}`].reverse().forEach((digit, place) => draw(font[digit], 100 - 8 * place, 4, 2));
            draw(23213, 30, 4, 2);
            if (over) for (let left = 10; left < 100; left += 13) draw(23213, left, 24, 3);
        })");
    fails_saying(
        &mut game.find(&format!("{VALUES} --value 24=84 --write score")),
        &["nothing held", "from the frame", "digits 1, 2, 6, 9"],
    );
    game.assert_is_found(
        &format!("{VALUES} --value 24=84 --value 6=21 --value 14=49 --value 16=56"),
        ["digitsOnScreen(", "screenShows("],
    );
}

#[test]
fn a_text_that_shows_the_values_needs_no_more_to_beat_a_spare_copy() {
    let game = Game::script("var a; play((n, over, pen) => { a = Math.min(n, 70); pen.fillText(n, 5, 20) })");
    succeeds(&mut game.find(&format!("{VALUES} --write score")));
    assert_eq!(play(&mut game.open(), 1, 2).0, 112.0);
}

#[test]
fn it_says_when_more_values_are_needed_and_finds_lives() {
    let game =
        Game::script("var a, b, left; play((n) => { a = Math.min(n, 70); b = n; left = 3 - Math.floor(n / 49) })");
    fails_saying(
        &mut game.find(&format!("{VALUES} --write score")),
        &["more values are needed", "differ after step 36"],
    );
    assert_eq!(game.read("adapter.js"), UNKNOWN);
    succeeds(&mut game.find(&format!("{VALUES} --value 36=112 --write score")));
    succeeds(&mut game.find("--value 1=3 --value 20=2 --value 40=1 --write lives"));
    let adapter = game.read("adapter.js");
    assert!(
        adapter.contains("muniverse.score = () => b;") && adapter.contains("muniverse.lives = () => left;"),
        "{adapter}"
    );

    for (arguments, said) in [
        ("--value 10=36", "nothing held those values"),
        ("--value 61=1", "has 60 steps"),
        ("--value 10=1 --value 10=2", "both as 1 and as 2"),
        ("--value 10=0", "holds 0"),
        ("--value 10", "such as 20=70"),
        ("--value 10=NaN", "such as 20=70"),
        ("--value 10=35 --write done", "`--ends STEP`"),
        ("--ends 9 --write score", "only `done`"),
        ("--ends 59", "nothing turned true"),
        ("--value 36=112 --write score --pick 99", "no number 99"),
    ] {
        fails_saying(&mut game.find(arguments), &[said]);
    }
    fs::write(game.0.path().join("own/index.html"), "<script>var b, left = b = 0</script>").unwrap();
    fails_saying(&mut game.find(VALUES), &["does not repeat"]);
}

#[test]
fn a_score_that_is_cleared_keeps_its_highest_and_one_with_penalties_does_not() {
    let game = Game::script("play((n, over, pen) => pen.fillText(`Score: ${over ? -9 : n}`, 0, 20))");
    succeeds(&mut game.find(&format!("{VALUES} --write score")));
    assert_eq!(play(&mut game.open(), 77, 3), (-9.0, None));

    let game = Game::script("var s; play((n, over) => s = over ? 0 : n)");
    succeeds(&mut game.find(&format!("{VALUES} --write score")));
    assert_eq!(play(&mut game.open(), 77, 3), (105.0, None));
}
