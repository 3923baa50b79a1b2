//! `muniverse check`, on the catalogue and on games that are broken in each way.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::{fails_saying, muniverse, succeeds};

/// A game of every family and of every package. `make check-games` checks them all.
const SAMPLE: [&str; 29] = [
    "CaptureTheFlagDuel-v0",
    "Game2048-v0",
    "JoclySpline-v0",
    "LittleSliding-v0",
    "MiniwobClickButton-v0",
    "PlanckBreakout-v0",
    "ProbeCanvas-v0",
    "BasicTetris-v0",
    "LeftRightSpace-v0",
    "LittleFlappy-v0",
    "NesBlocks-v0",
    "NewbieCards-v0",
    "OcamlMinesweeper-v0",
    "OfflinexAsteroids-v0",
    "Paperoids-v0",
    "PhaserStars-v0",
    "ReactSnake-v0",
    "TRexRunner-v0",
    "TerminalTetris-v0",
    "TrainInvaders-v0",
    "TranscryptPong-v0",
    "Web2048-v0",
    "WebMinesweeper-v0",
    "Freedoom1-v0",
    "MrRescue-v0",
    "PyxelShooter-v0",
    "PzprNorinori-v0",
    "TathamNetSmall-v0",
    "TurtleAvoid-v0",
];

const MANIFEST: &str = "name = 'Own-v0'\nwidth = 60\nheight = 30\nall_canvas = true\nkeys = ['Space']\nmax_steps = 20";
/// Each press is a point, and the third ends the game.
const PAGE: &str = "<body style='margin: 0; overflow: hidden'><canvas id=c width=60 height=30></canvas><script>
    let points = 0, spot = 0;
    const pen = c.getContext('2d');
    const draw = () => { pen.clearRect(0, 0, 60, 30); pen.fillRect(spot, 0, 9 + points, 9); };
    draw(); setInterval(draw, 20);
    onkeydown = (event) => points++;
    muniverse = { init() {}, score: () => points, done: () => points >= 3 };
    </script>";

struct Game(TempDir);

impl Game {
    fn new(manifest: &str, script: &str) -> Self {
        let game = Self(TempDir::new().unwrap());
        fs::create_dir(game.0.path().join("own")).unwrap();
        game.write(manifest, script);
        game
    }

    fn write(&self, manifest: &str, script: &str) {
        fs::write(self.0.path().join("own/game.toml"), format!("{MANIFEST}\n{manifest}")).unwrap();
        fs::write(self.0.path().join("own/index.html"), format!("{PAGE}<script>{script}</script>")).unwrap();
    }

    fn run(&self, arguments: &str) -> Command {
        let mut command = muniverse(&format!("{arguments} --games-dir ."));
        command.current_dir(&self.0);
        command
    }

    fn record(&self) -> PathBuf {
        succeeds(&mut self.run("run Own-v0 --seed 5 --record .runs --inputs-only"));
        fs::read_dir(self.0.path().join(".runs")).unwrap().next().unwrap().unwrap().path()
    }
}

#[test]
fn a_game_of_every_family_and_package_passes_every_check() {
    let kind = |spec: &muniverse::EnvSpec| (spec.family.clone(), spec.source.as_ref().map(ToString::to_string));
    let sampled: HashSet<_> = SAMPLE.iter().map(|name| kind(&muniverse::spec_for_name(name).unwrap())).collect();
    assert_eq!(sampled, muniverse::env_specs().iter().map(kind).collect());
    assert!(muniverse::env_specs().iter().all(|spec| muniverse::stored_proof(spec).unwrap().is_some()));
    assert_eq!(succeeds(muniverse("check").args(SAMPLE)).matches(": ok").count(), SAMPLE.len());
}

#[test]
fn a_menu_that_a_scrolling_background_has_covered_is_gone() {
    let script = "pen.clearRect = () => {}; pen.fillText('Press Space to start', 0, 25);
        pen.fillRect(0, 0, 60, 12); pen.fillRect(0, 12, 60, 18)";
    succeeds(&mut Game::new("", script).run("check Own-v0 --only start"));
}

#[test]
fn a_proof_is_needed_and_notices_a_change_in_the_game() {
    let game = Game::new("", "fetch('https://fonts.invalid/').catch(() => {})");
    fails_saying(&mut game.run("check --all"), &["proof: there is no proofs/Own-v0.snapshot", "--prove", "1 of 1"]);
    succeeds(game.run("check Own-v0 --prove").arg("--from").arg(game.record()));
    game.write("", "muniverse.score = () => 2 * points");
    fails_saying(
        &mut game.run("check Own-v0 --only proof"),
        &["no longer repeats", "the reward is 2, but 1 was recorded"],
    );
}

#[test]
fn each_way_of_being_broken_fails_its_own_check_and_says_what_to_change() {
    let overlay = |html: &str| format!("document.body.insertAdjacentHTML('beforeend', `{html}`)");
    let covering = "style='position: fixed; inset: 9px 0 0 30px";
    let real_chance = "setInterval(async () => {
        const key = await crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt']);
        spot = new Uint8Array(await crypto.subtle.exportKey('raw', key))[0] % 47 }, 20)";
    for (manifest, script, check, advice) in [
        (
            "",
            "setInterval(() => pen.fillText('Press Space to start', 0, 25), 20); pen.fillText('Press Space to start', 0, 25)",
            "start",
            "pass that menu in `init`",
        ),
        ("", "new Image().src = 'absent.png'", "start", "add that file"),
        ("", "muniverse.init = () => absent", "start", "absent is not defined"),
        ("", "pen.clearRect(0, 0, 60, 30)", "frames", "await tools.frame()"),
        ("", &overlay(&format!("<div {covering}; background: red'></div>")), "frames", "all_canvas = false"),
        ("", "onkeydown = null; setInterval(() => points++, 99)", "input", "list the game's `keys`"),
        ("", "onkeydown = (event) => points += 1 + event.isTrusted", "input", "input = \"browser\""),
        ("", real_chance, "repeats", "Outside our control"),
        ("", "onkeyup = () => location.reload()", "stays", "take it out of `keys`"),
        ("mouse = 'general'", &overlay(&format!("<a href=other.html {covering}'></a>")), "stays", "hide that link"),
        ("touch = true", "ontouchend = () => open()", "stays", "a tap tries to leave"),
        (
            "gamepad = true",
            "setInterval(() => navigator.getGamepads()[0].buttons[9].pressed && open(), 20)",
            "stays",
            "`+pad 9`",
        ),
        ("share_renderer = true", "if (location.port) spot = 9", "shares", "take `share_renderer` out"),
        ("share_renderer = true", "onkeyup = () => document.cookie = 'a=1'", "shares", "uses Document.cookie"),
        ("", "muniverse.restart = () => {}", "shortcuts", "after a restart differs"),
        (
            "",
            "Object.assign(muniverse, { restart() { points = 0 }, save: () => points, load() {} })",
            "shortcuts",
            "after a `load`",
        ),
        ("", "muniverse.done = () => false", "proof", "endless = true"),
    ] {
        let (game, prove) = (Game::new(manifest, script), (check == "proof").then_some("--prove"));
        let said = game.run("check Own-v0").args(["--only", check]).args(prove).output().unwrap();
        let report = crate::text(said.stdout);
        let line = report.lines().find(|line| line.starts_with(&format!("  {check}: ")));
        assert!(!said.status.success() && line.is_some_and(|line| line.contains(advice)), "{script}\n{report}");
    }
}

#[test]
fn two_seeds_that_give_one_episode_are_warned_of() {
    let from_date = "spot = Math.floor(Date.now() / 1000) % 47";
    for (manifest, script, is_warned) in
        [("", from_date, true), ("clock = 'seeded'", from_date, false), ("", "spot = Math.random() * 47", false)]
    {
        let said = Game::new(manifest, script).run("check Own-v0 --only repeats").output().unwrap();
        let warning = crate::text(said.stderr);
        assert!(said.status.success(), "{warning}");
        assert_eq!(
            warning.contains("two seeds give the same") && warning.contains("clock = \"seeded\""),
            is_warned,
            "{manifest} {script}"
        );
    }
}

#[test]
fn only_the_errors_that_a_manifest_tolerates_pass() {
    let game = Game::new("tolerate = ['absent.png', 'harmless']", "new Image().src = 'absent.png'; throw 'harmless'");
    succeeds(&mut game.run("check Own-v0 --only start"));
    game.write("tolerate = ['absent.png']", "new Image().src = 'absent.png'; throw 'grave'");
    fails_saying(&mut game.run("check Own-v0 --only start"), &["grave", "`tolerate`"]);
}

#[test]
fn a_game_of_each_registry_engine_starts_answers_input_and_repeats() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/engines");
    let check = |what: &str| succeeds(muniverse(&format!("check {what} --timeout 120 --games-dir")).arg(folder));
    let games = "Godot-v0 Love-v0 MooTools-v0 P5-v0 Phaser-v0 Pixi-v0 Prototype-v0 Three-v0";
    let report = check(&format!("{games} --only start,input,frames,repeats"));
    assert_eq!(report.matches(": ok").count(), 8, "{report}");
    // Its threads race, so two runs may differ, and both `input` and `repeats` compare runs.
    check("LoveThreads-v0 --only start,frames");
}

#[test]
fn only_the_named_checks_run() {
    let game = Game::new("", "onkeyup = () => location.reload()");
    succeeds(&mut game.run("check Own-v0 --only start"));
    fails_saying(&mut game.run("check Own-v0 --only stays,proof"), &["  stays: ", "  proof: "]);
    fails_saying(
        &mut game.run("check Own-v0 --only frame"),
        &["start, input, frames, repeats, stays, shares, shortcuts, proof"],
    );
}

#[test]
fn a_recording_that_earns_nothing_is_no_proof() {
    let game = Game::new("", "muniverse.score = () => -points");
    fails_saying(
        game.run("check Own-v0 --only proof --prove").arg("--from").arg(game.record()),
        &["proof: ", "must rise with good play"],
    );
}

#[test]
fn a_game_that_is_called_endless_must_not_end() {
    let game = Game::new("", "");
    succeeds(&mut game.run("check Own-v0 --only proof --prove"));
    game.write("endless = true", "");
    fails_saying(&mut game.run("check Own-v0 --only proof"), &["take `endless` out"]);
    game.write("endless = true", "muniverse.done = () => false");
    succeeds(&mut game.run("check Own-v0 --only proof --prove"));
}

#[test]
fn input_that_shows_only_after_the_first_steps_is_found_without_a_proof() {
    let late = "const pressed = onkeydown; onkeydown = (event) => performance.now() > 5000 && pressed(event)";
    succeeds(&mut Game::new("", late).run("check Own-v0 --only input,repeats"));
}

#[test]
fn a_game_that_random_clicks_miss_is_checked_with_its_proof() {
    succeeds(&mut muniverse("check OcamlBoulders4-v0"));
}

#[test]
fn only_start_minds_a_page_s_errors_and_a_failed_script_is_named_first() {
    let game = Game::new("", "throw 'grave'");
    let said = game.run("check Own-v0 --only stays,proof --prove").output().unwrap();
    assert!(said.status.success() && crate::text(said.stderr).contains("Own-v0: checking stays"));
    game.write("", "muniverse = undefined; absent()");
    let report = crate::text(game.run("check Own-v0 --only frames").output().unwrap().stdout);
    assert!(
        report.contains("  frames: uncaught: ReferenceError: absent") && report.contains("needs an adapter"),
        "{report}"
    );
}

#[test]
fn a_death_that_pays_and_a_score_that_falls_back_are_warned_of() {
    let timed = "muniverse.done = () => performance.now() > 900;";
    for (script, expected) in [
        (format!("{timed} muniverse.score = () => points + 9 * muniverse.done()"), [true, false]),
        ("muniverse.lives = () => 3 - points".into(), [true, false]),
        (format!("{timed} muniverse.score = () => muniverse.done() ? 0 : points"), [false, true]),
        (format!("{timed} muniverse.score = () => Math.round(performance.now() * 0.015)"), [false, false]),
    ] {
        let game = Game::new("", &script);
        let warnings = crate::text(game.run("check Own-v0 --only proof --prove").output().unwrap().stderr);
        assert_eq!(["dying pays", "falls back"].map(|text| warnings.contains(text)), expected, "{script}: {warnings}");
    }
}
