//! `muniverse new`, on the ways in which games begin.

use muniverse::{Env, Key, MouseType};
use tempfile::TempDir;

use crate::own_games::{CANVAS, drafted, read, run_in};
use crate::succeeds;

/// `screens` has a function that draws each, and `screen` is the one on show. Left and Right steer in `game`.
const SCREENS: &str = "const pen = c.getContext('2d'); var screen = 'title', x = 40;
    const paint = (color) => { pen.fillStyle = color; pen.fillRect(0, 0, c.width, c.height); pen.fillStyle = '#000' };
    const screens = { game() { paint('#fff'); pen.fillRect(x, 50, 9, 9) } };
    addEventListener('keydown', ({ code }) => { if (screen == 'game') x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0 });
    requestAnimationFrame(function frame() { screens[screen](); requestAnimationFrame(frame) });";

fn opened(folder: &TempDir) -> Env {
    let mut env = Env::new(muniverse::spec_for_name_in("Own-v0", folder.path().join("my-games")).unwrap()).unwrap();
    env.reset(Some(5)).unwrap();
    env
}

/// Runs `new` on a page with [`SCREENS`], and sees that episodes start in the game.
#[track_caller]
fn assert_passes(canvas: &str, script: &str) -> TempDir {
    let (folder, page) = (TempDir::new().unwrap(), format!("{canvas}<script>{SCREENS}{script}</script>"));
    let (said, _) = drafted(&folder, "", &[("index.html", &page)]);
    assert_eq!(opened(&folder).evaluate("screen").unwrap(), "game", "{said}{}", read(&folder, "adapter.js"));
    folder
}

#[test]
fn a_dead_end_is_left_for_a_picture_in_a_corner_and_a_second_screen() {
    assert_passes(
        "<canvas id=c width=200 height=200></canvas>",
        "screens.title = () => { paint('#fd8'); for (let left = 172; left < 190; left += 2) pen.fillRect(left, 12, 1, 8) };
        screens.credits = () => paint('#88f');
        screens.help = () => paint('#8f8');
        c.onmousedown = ({ offsetX, offsetY }) => {
            if (screen == 'title' && offsetX > 170 && offsetY < 22) screen = 'help';
            if (screen == 'title' && offsetX == 100 && offsetY == 100) screen = 'credits';
        };
        onkeydown = ({ code }) => { if (screen == 'help' && code == 'Enter') screen = 'game' };",
    );
}

#[test]
fn a_button_that_fills_most_of_the_screen_does_not_hide_a_game_three_menus_deep() {
    assert_passes(
        CANVAS,
        "for (const [name, color] of Object.entries({ title: '#fd8', credits: '#88f', modes: '#8f8', levels: '#f8f' })) {
            screens[name] = () => paint(color);
        }
        c.onmousedown = ({ offsetY }) => {
            const below = { title: offsetY > c.height * 0.75 ? 'modes' : 'credits', modes: 'levels', levels: 'game' };
            screen = below[screen] ?? screen;
        };",
    );
}

#[test]
fn a_menu_that_listens_only_from_its_first_frame_is_passed() {
    assert_passes(CANVAS, "screens.title = () => { paint('#fd8'); c.onmousedown = () => screen = 'game' };");
}

#[test]
fn a_menu_that_draws_its_own_pointer_is_not_taken_for_the_game() {
    assert_passes(
        CANVAS,
        "let at = [0, 0];
        screens.title = () => { paint('#fd8'); pen.fillRect(...at, 3, 3) };
        c.onmousemove = ({ offsetX, offsetY }) => at = [offsetX, offsetY];
        c.onmousedown = () => { if (at[0] == 45 && at[1] < 32) screen = 'game' };",
    );
}

#[test]
fn left_may_start_a_game_and_score_and_the_game_may_have_its_own_object() {
    let folder = assert_passes(
        CANVAS,
        "var chops = { scoreCounter: 0 }; function Object() {} class Map {}
        screens.title = () => { paint('#fff'); pen.fillText('Press Left to start', 0, 30) };
        onkeydown = ({ code }) => { if (code == 'ArrowLeft') { screen = 'game'; chops.scoreCounter++ } };",
    );
    assert!(read(&folder, "adapter.js").contains("score = () => chops.scoreCounter"));
}

#[test]
fn a_link_a_name_and_a_picture_that_is_a_button_lead_to_the_game() {
    let game = format!(
        "{CANVAS}<input id=player><div id=startButton style='height: 9px'></div><script>{SCREENS}
        screens.title = () => paint('#fd8');
        startButton.addEventListener('click', () => {{ if (player.value) screen = 'game' }})</script>"
    );
    let folder = TempDir::new().unwrap();
    let (said, manifest) =
        drafted(&folder, "", &[("index.html", "<a href=play/>Play</a>"), ("play/index.html", &game)]);
    assert!(manifest.contains("entry = \"play/index.html\""), "{said}{manifest}");
    assert_eq!(opened(&folder).evaluate("screen").unwrap(), "game", "{said}");
}

#[test]
fn a_game_of_aimed_clicks_is_in_play_and_may_end_by_loading_a_page() {
    let page = format!(
        "{CANVAS}<script>const pen = c.getContext('2d'); let hits = 0, misses = 0;
        c.onmousedown = ({{ offsetX }}) => {{ offsetX > 30 && offsetX < 60 ? hits++ : misses++; if (misses > 25) location = 'over.html' }};
        setInterval(() => {{ pen.clearRect(0, 0, 90, 70); pen.fillRect(30, 20, 30, 50); pen.fillText(`Score: ${{hits}}`, 0, 10) }}, 20)</script>"
    );
    let folder = TempDir::new().unwrap();
    let (said, _) = drafted(&folder, "", &[("index.html", &page)]);
    let adapter = read(&folder, "adapter.js");
    assert!(adapter.contains("done = () => triedToLeave()") && !adapter.contains("tools.click"), "{said}{adapter}");
    succeeds(&mut run_in(&folder, "check Own-v0 --games-dir my-games --prove"));
}

#[test]
fn a_key_that_pauses_neither_starts_the_game_nor_plays_it() {
    let folder = assert_passes(
        CANVAS,
        "screen = 'game';
        let tick = 0;
        screens.pause = () => { paint('#fff'); pen.fillText('Paused', tick++ % 9, 20) };
        addEventListener('keydown', ({ code }) => { if (code == 'Space') screen = screen == 'game' ? 'pause' : 'game' });",
    );
    assert_eq!(opened(&folder).spec().key_whitelist, [Key::ArrowLeft, Key::ArrowRight]);
}

#[test]
fn a_title_over_a_game_in_play_is_clicked_away() {
    let folder = assert_passes(
        CANVAS,
        "screen = 'game';
        var hasTitle = true;
        const { game } = screens;
        screens.game = () => { game(); if (hasTitle) pen.fillRect(5, 5, 30, 9) };
        onmousedown = () => hasTitle = false;",
    );
    let mut env = opened(&folder);
    assert_eq!((env.evaluate("hasTitle").unwrap(), env.spec().mouse_type), (false.into(), MouseType::None));
}

#[test]
fn a_target_too_small_for_scattered_clicks_is_found() {
    let page = "<body style='margin: 0; height: 500px'><div id=fly onclick='this.dataset.hits = ++hits'
        style='position: absolute; left: 611px; top: 17px; width: 9px; height: 9px; background: black'></div>
        <p style='height: 400px'>Catch it</p><script>var hits = 0</script>";
    let folder = TempDir::new().unwrap();
    drafted(&folder, "", &[("index.html", page)]);
    let spec = opened(&folder).spec().clone();
    assert_eq!((spec.mouse_type, spec.mouse_required), (MouseType::General, true));
}

#[test]
fn the_key_that_serves_the_first_ball_is_kept_for_the_next() {
    let folder = assert_passes(
        CANVAS,
        "screen = 'game';
        let flight = 0;
        const { game } = screens;
        screens.game = () => { game(); pen.fillRect(5, flight % 40, 3, 3); if (flight) flight-- };
        addEventListener('keydown', ({ code }) => { if (code == 'Space') flight ||= 600 });",
    );
    assert_eq!(opened(&folder).spec().key_whitelist, [Key::ArrowLeft, Key::ArrowRight, Key::Space]);
}
