//! `muniverse new`, and games whose source is a folder or a repository.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::system::output;
use crate::{fails_saying, muniverse, succeeds};

/// Enter passes its menu. A also moves left, and the page has a heading and a record to be ignored.
const CATCH: &str = "<h1>Catch</h1><canvas id=c width=90 height=70 style='border: 3px solid; margin: 9px'></canvas>
<p id=hud>Caught: 0</p><script>
let score = 0, highScore = 0, gameOver = false, started = false, x = 45, coin = { x: 45, y: 0 };
const pen = c.getContext('2d');
addEventListener('keydown', ({ code }) => {
  started ||= code == 'Enter';
  x += { ArrowLeft: -5, KeyA: -5, ArrowRight: 5 }[code] ?? 0;
});
setInterval(() => {
  pen.clearRect(0, 0, 90, 70);
  if (!started) return pen.fillText('Enter to start', 5, 30);
  if (!gameOver && (coin.y += 2) > 60) {
    gameOver = Math.abs(coin.x - x) > 25;
    hud.textContent = `Caught: ${highScore = score += !gameOver}`;
    coin = { x: Math.random() * 90, y: 0 };
  }
  pen.fillRect(x - 25, 64, 50, 4); pen.fillRect(coin.x, coin.y, 4, 4);
}, 20);
</script>";
const SCORING: &str = "muniverse = { init() {}, score: () => performance.now() > 0 ? 42 : 0, done: () => true }";

pub(crate) fn run_in(folder: &TempDir, arguments: &str) -> Command {
    let mut command = muniverse(arguments);
    command.current_dir(folder).env("MUNIVERSE_CACHE", "cache");
    command
}

#[test]
fn a_game_with_globals_passes_every_check_as_new_wrote_it() {
    let folder = TempDir::new().unwrap();
    let source = folder.path().join("Zoë's \"game\"");
    fs::create_dir(&source).and_then(|()| fs::write(source.join("catch me.html"), CATCH)).unwrap();
    let said = succeeds(run_in(&folder, "new Catch --from").arg(&source));
    for part in ["90×70", "Renderer: 2d", r#"["ArrowLeft", "ArrowRight"]"#, "Mouse: none", "#hud", "gameOver"] {
        assert!(said.contains(part), "{said}");
    }
    let [manifest, adapter] = ["game.toml", "adapter.js"]
        .map(|name| fs::read_to_string(folder.path().join("my-games/catch").join(name)).unwrap());
    assert!(manifest.lines().count() + adapter.lines().count() <= 20, "{manifest}{adapter}");
    assert!(adapter.contains("press(\"Enter\")") && adapter.contains("score = () => score;"), "{adapter}");
    succeeds(&mut run_in(&folder, "check Catch-v0 --games-dir my-games --prove"));

    fails_saying(run_in(&folder, "new Catch-v0 --from").arg(&source), &["exists already"]);
    fails_saying(&mut run_in(&folder, "new Other --from my-games"), &["has no .html file"]);
    fails_saying(run_in(&folder, "new ../Other --from").arg(&source), &["must be letters"]);
    fs::write(source.join("second.html"), "").unwrap();
    fails_saying(run_in(&folder, "new Other --from").arg(&source), &["several pages", "second.html"]);
    assert_eq!(fs::read_dir(folder.path().join("my-games")).unwrap().count(), 1);
}

#[test]
fn a_repository_gives_the_files_of_its_commit() {
    let folder = TempDir::new().unwrap();
    let repository = folder.path().join("repository");
    let git = |arguments: &[&str]| {
        let settings = ["-C", repository.to_str().unwrap(), "-c", "user.name=a", "-c", "user.email=a@example.org"];
        output("git", &[&settings[..], arguments].concat())
    };
    fs::create_dir_all(folder.path().join("games/own")).and_then(|()| fs::create_dir(&repository)).unwrap();
    git(&["init", "--quiet"]);
    fs::write(repository.join(".gitattributes"), "index.html export-ignore").unwrap();
    let commits = [SCORING, ""].map(|script| {
        fs::write(repository.join("index.html"), format!("<script>{script}</script>")).unwrap();
        git(&["add", "."]);
        git(&["commit", "--quiet", "--message=game"]);
        git(&["rev-parse", "HEAD"])
    });
    let with_source = |source: String| {
        let manifest = format!("name = 'Own-v0'\nwidth = 9\nheight = 9\nsource = {{ {source} }}");
        fs::write(folder.path().join("games/own/game.toml"), manifest).unwrap();
        run_in(&folder, "run Own-v0 --games-dir games")
    };
    let url = format!("file://{}", repository.display());
    assert!(
        succeeds(&mut with_source(format!("git = '{url}', commit = '{}'", commits[0].to_uppercase())))
            .contains("reward 42")
    );
    for (source, said) in [
        (format!("git = '{url}', commit = '{}'", "0".repeat(40)), "`git` failed"),
        (format!("git = '{url}', commit = 'main'"), "whole commit id"),
        (format!("git = '--upload-pack=x', commit = '{}'", commits[1]), "is not a URL"),
        (format!("git = '{url}'"), "missing field `commit`"),
        (format!("git = '{url}', folder = '.'"), "give `folder`; or `git`"),
        ("foldr = '.'".into(), "unknown field `foldr`"),
        ("folder = '.', files = ['../a']".into(), "only paths inside `folder`"),
        (format!("git = '{url}', files = []"), "only with `folder`"),
        ("folder = 'absent'".into(), "cannot open"),
    ] {
        fails_saying(&mut with_source(source), &[said]);
    }
}

/// What `new` says of a folder with these files, and the manifest that it writes.
pub(crate) fn drafted(folder: &TempDir, page: &str, files: &[(&str, &str)]) -> (String, String) {
    for (name, text) in files {
        let path = folder.path().join("source").join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let said = succeeds(&mut run_in(folder, &format!("new Own --from source/{page}")));
    (said, fs::read_to_string(folder.path().join("my-games/own/game.toml")).unwrap())
}

#[test]
fn new_finds_files_above_the_page_and_a_canvas_inside_a_transform() {
    let page = "<div style='position: absolute; top: 50%; left: 50%; transform: translate(-50%, -50%)'>
        <div style='filter: blur(0); width: 90px; height: 70px'><canvas id=c width=90 height=70></canvas></div><p>footer</div>
        <script src=../../lib/engine.js></script><script src=absent.js></script><script src=https://cdn.invalid/a.js></script>";
    let engine = "const pen = c.getContext('2d'); let score = 0, gameOver = false;
        onkeydown = ({ code }) => { if (code == 'ArrowLeft') pen.fillRect(++score, 0, 1, 70); gameOver = score > 3 }; pen.fillRect(40, 30, 9, 9)";
    let folder = TempDir::new().unwrap();
    let (said, manifest) = drafted(
        &folder,
        "demos/one/index.html",
        &[("demos/one/index.html", page), ("lib/engine.js", engine), ("demos/absent.js", "")],
    );
    for part in ["from above its folder", "Missing: demos/one/absent.js", "Refused: https://cdn.invalid/a.js", "[urls]"]
    {
        assert!(said.contains(part), "{said}");
    }
    assert!(manifest.contains("entry = \"demos/one/index.html\""), "{manifest}");
    assert!(manifest.contains(r#"files = ["demos/one/index.html", "lib"]"#), "{manifest}");
    let mut env =
        muniverse::Env::new(muniverse::spec_for_name_in("Own-v0", folder.path().join("my-games")).unwrap()).unwrap();
    env.reset(Some(0)).unwrap();
    assert_eq!(
        env.evaluate("['x', 'y'].map((side) => c.getBoundingClientRect()[side])").unwrap(),
        serde_json::json!([0, 0])
    );
}

#[test]
fn new_finds_a_touch_screen_a_gamepad_and_a_locked_pointer() {
    let page = |script: &str| {
        format!("<canvas id=c width=40 height=30></canvas><script>const pen = c.getContext('2d'); {script}</script>")
    };
    let both = "c.ontouchstart = () => pen.fillRect(0, 0, 9, 9); c.addEventListener('touchstart', c.ontouchstart);
        setInterval(() => navigator.getGamepads()[0]?.axes[1] && pen.fillRect(9, 9, 9, 9), 20)";
    for (script, lines) in
        [(both, "touch = true\ngamepad = true"), ("c.onclick = () => c.requestPointerLock()", "mouse = \"relative\"")]
    {
        let (_, manifest) = drafted(&TempDir::new().unwrap(), "", &[("index.html", &page(script))]);
        assert!(manifest.contains(lines), "{manifest}");
    }
}

pub(crate) const CANVAS: &str = "<canvas id=c width=90 height=70></canvas>";
/// A paddle that scores when it moves left, and loses after 60 frames. It plays once `begin` has been called.
const PADDLE: &str = "const pen = c.getContext('2d'); let begin;
    { let x = 60, t = 0, on = false; begin = () => on = true;
      addEventListener('keydown', ({ code }) => { if (on && t < 60) x += { ArrowLeft: -1, ArrowRight: 0.01 }[code] ?? 0 });
      setInterval(() => {
        if (!on) return;
        pen.clearRect(0, 0, 90, 70); pen.fillRect(x, 60, 20, 4); pen.fillRect(t = Math.min(t + 1, 60), 40, 2, 2);
        pen.fillText('Best score: 500', 0, 30); pen.fillText(`Score: ${10 * Math.ceil(60 - x)}`, 0, 10);
        if (t == 60) pen.fillText('GAME OVER', 0, 20);
      }, 30); }";

pub(crate) fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join("my-games/own").join(name)).unwrap()
}

#[test]
fn new_passes_a_button_and_a_drawn_one_and_reads_drawn_text() {
    let page = format!(
        "<body style='background: url(data:,) #ddd'><div style='border: 9px solid red; background: #fed; box-shadow: 0 0 9px; rotate: 1deg'>
        {CANVAS}<canvas width=20 height=20 id=next></canvas></div><button id='a\"b'>Start</button><script>{PADDLE}
        var highScore = 500, scoreStep = 10; next.getContext('2d').fillRect(0, 0, 20, 20);
        document.querySelector('button').onclick = () => {{
            pen.fillRect(35, 46, 20, 8);
            c.onmousedown = ({{ offsetX, offsetY }}) => Math.abs(offsetX - 45) < 10 && Math.abs(offsetY - 50) < 4 && begin();
        }}</script>"
    );
    let folder = TempDir::new().unwrap();
    let (said, manifest) = drafted(&folder, "", &[("index.html", &page)]);
    let adapter = read(&folder, "adapter.js");
    for part in ["?.click()", "tools.click(45, 49)", "drawnText(\"Score: #\")", "drawnText(\"GAME OVER\")"] {
        assert!(adapter.contains(part), "{said}{adapter}");
    }
    assert!(manifest.contains("all_canvas = true"), "{said}{manifest}");
    succeeds(&mut run_in(&folder, "check Own-v0 --games-dir my-games --prove"));
}

#[test]
fn new_leaves_room_for_a_canvas_that_measures_its_parent_and_starts_a_sideways_snake_at_once() {
    let page = "<div id=world style='width: 90px; height: 70px'><canvas id=c></canvas></div><script>
        Object.assign(c, { width: world.clientWidth, height: world.clientHeight });
        const pen = c.getContext('2d'); let x = 0, y = 50, dx = 1, dy = 0;
        onkeydown = ({ code }) => {
            const [right, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1] }[code] ?? [dx, dy];
            if (right != -dx) [dx, dy] = [right, down];
        };
        setInterval(() => pen.fillRect(x += dx, y += dy, 2, 2), 30)</script>";
    let folder = TempDir::new().unwrap();
    let (said, manifest) = drafted(&folder, "", &[("index.html", page)]);
    assert!(manifest.contains("ArrowLeft") && !said.contains("still fails"), "{said}{manifest}");
    assert!(!read(&folder, "adapter.js").contains("tools.press"), "{}", read(&folder, "adapter.js"));
}

#[test]
fn new_gives_a_canvas_the_focus_and_presses_the_key_that_its_menu_names() {
    let page = "<canvas id=c tabindex=0 width=90 height=70></canvas><script>
        const pen = c.getContext('2d'); let x;
        c.onkeydown = ({ code }) => { if (code == 'KeyN') x ??= 40; if (x) x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0 };
        setInterval(() => { pen.clearRect(0, 0, 90, 70); x ? pen.fillRect(x, 9, 9, 9) : pen.fillText('Press N to start', 0, 30) }, 20)
        </script>";
    let folder = TempDir::new().unwrap();
    let (said, manifest) = drafted(&folder, "", &[("index.html", page)]);
    assert!(
        manifest.contains(r#"keys = ["ArrowLeft", "ArrowRight"]"#) && manifest.contains("share_renderer"),
        "{said}{manifest}"
    );
}

#[test]
fn new_presses_a_foreign_start_that_is_copied_from_a_hidden_canvas() {
    let page = "<meta charset=utf-8><canvas id=c width=300 height=200></canvas><script>
        const [pen, label] = [c.getContext('2d'), document.createElement('canvas')]; let x;
        label.getContext('2d').fillText('Démarrer', 0, 10);
        c.onmousedown = ({ offsetX, offsetY }) => { if (offsetX < 50 && offsetY < 20) x ??= 40 };
        onkeydown = ({ code }) => { if (x) x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0 };
        setInterval(() => { pen.clearRect(0, 0, 300, 200); x ? pen.fillRect(x, 99, 9, 9) : pen.drawImage(label, 0, 0, 60, 14, 3, 3, 60, 14) }, 20)
        </script>";
    let (said, manifest) = drafted(&TempDir::new().unwrap(), "", &[("index.html", page)]);
    assert!(manifest.contains(r#"keys = ["ArrowLeft", "ArrowRight"]"#), "{said}{manifest}");
}

#[test]
fn new_passes_a_picture_of_a_menu_that_waits_for_up() {
    let page = "<canvas id=c width=90 height=70></canvas><script>
        const pen = c.getContext('2d'); let x;
        onkeydown = ({ code }) => { if (code == 'ArrowUp') x ??= 40; if (x) x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0 };
        setInterval(() => { pen.clearRect(0, 0, 90, 70); x ? pen.fillRect(x, 9, 9, 9) : pen.fillRect(9, 9, 60, 40) }, 20)
        </script>";
    let folder = TempDir::new().unwrap();
    let (said, _) = drafted(&folder, "", &[("index.html", page)]);
    assert!(read(&folder, "adapter.js").contains("press(\"ArrowUp\")") && !said.contains("still fails"), "{said}");
}

#[test]
fn new_halves_a_webgl_scene_that_follows_the_window() {
    let page = "<body style='margin: 0; overflow: hidden'><canvas id=c></canvas><script>
        Object.assign(c, { width: innerWidth, height: innerHeight });
        const gl = c.getContext('webgl'); let x = 90;
        onkeydown = ({ code }) => x += { ArrowLeft: -9, ArrowRight: 9 }[code] ?? 0;
        gl.enable(gl.SCISSOR_TEST); gl.clearColor(1, 0, 0, 1);
        setInterval(() => { gl.scissor(x, 9, 9, 9); gl.clear(gl.COLOR_BUFFER_BIT) }, 20)</script>";
    let (said, _) = drafted(&TempDir::new().unwrap(), "", &[("index.html", page)]);
    assert!(said.contains("Size: 400×300") && !said.contains("still fails"), "{said}");
}

#[test]
fn new_takes_no_count_of_corners_for_a_score() {
    let page = "<canvas id=c width=90 height=70></canvas><script>
        const pen = c.getContext('2d'); var x = 40, pts = 0;
        onkeydown = ({ code }) => { pts = 4; x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0 };
        setInterval(() => { pen.clearRect(0, 0, 90, 70); pen.fillRect(x, 9, 9, 9) }, 20)</script>";
    let (said, _) = drafted(&TempDir::new().unwrap(), "", &[("index.html", page)]);
    assert!(said.contains("The score is not known"), "{said}");
}

#[test]
fn new_chooses_a_level_before_start_and_reads_the_score_that_changes_in_play() {
    let page = "<canvas id=c width=90 height=70></canvas><button id=go>Start</button><button id=level>Easy</button>
        <p id=score>0</p><p id=running-score>0</p><script>
        const pen = c.getContext('2d'); let x = 40, ticks = 0, isChosen = false;
        level.onclick = () => { isChosen = true; pen.fillRect(0, 60, 9, 9) };
        go.onclick = () => isChosen && setInterval(() => {
            pen.clearRect(0, 0, 90, 70); pen.fillRect(x, 9, 9, 9);
            if (++ticks <= 200) window['running-score'].textContent = Math.floor(ticks / 20);
            if (ticks == 200) score.textContent = 10;
        }, 20);
        onkeydown = ({ code }) => x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0</script>";
    let folder = TempDir::new().unwrap();
    let (said, _) = drafted(&folder, "", &[("index.html", page)]);
    let adapter = read(&folder, "adapter.js");
    assert!(["#level", "#go", "#running-score"].iter().all(|part| adapter.contains(part)), "{said}{adapter}");
}

#[test]
fn a_game_that_did_not_load_is_a_failure_that_leaves_nothing() {
    for body in [CANVAS, "<h1>Loading</h1><button>Start</button><input><div style='height: 3000px'></div>", ""] {
        let folder = TempDir::new().unwrap();
        let page = format!("{body}<script src=engine.js></script><script>Engine.start()</script>");
        fs::write(folder.path().join("index.html"), page).unwrap();
        let said = ["did not load", "Missing: engine.js", "Engine is not defined"];
        fails_saying(&mut run_in(&folder, "new Own --from ."), &said);
        assert!(!folder.path().join("my-games").exists());
    }
}

#[test]
fn what_is_saved_beside_a_new_game_leaves_its_hash_alone() {
    let folder = TempDir::new().unwrap();
    let page = format!("{CANVAS}<script src=game.js></script>");
    let script = "const pen = c.getContext('2d'); let at = Date.now() / 1000 % 50; pen.fillRect(at, 0, 9, 9); onclick = () => pen.fillRect(0, at++, 9, 1)";
    for (name, text) in [("index.html", page.as_str()), ("game.js", script), ("own.gif", "")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let said = succeeds(&mut run_in(&folder, "new Own --from ."));
    assert!(said.contains("The score is not known") && said.contains("muniverse find"), "{said}");
    assert!(read(&folder, "game.toml").contains("clock = \"seeded\""));
    let hash = || {
        let spec = muniverse::spec_for_name_in("Own-v0", folder.path().join("my-games")).unwrap();
        muniverse::Env::new(spec).unwrap().game_id().content
    };
    let before = hash();
    succeeds(&mut run_in(&folder, "run Own-v0 --games-dir my-games --steps 3 --gif own.gif --record demos"));
    fs::create_dir(folder.path().join("my-games/own/proofs")).unwrap();
    for name in ["my-games/own/proofs/Own-v0.snapshot", "notes.txt"] {
        fs::write(folder.path().join(name), "later").unwrap();
    }
    assert_eq!(hash(), before);
    fs::write(folder.path().join("game.js"), "").unwrap();
    assert_ne!(hash(), before);
}

#[test]
fn new_answers_a_script_from_another_host_with_its_npm_release_and_knows_how_p5_stops() {
    let folder = TempDir::new().unwrap();
    let page = "<script src=https://cdnjs.cloudflare.com/ajax/libs/p5.js/1.11.3/p5.min.js></script><script>
        let x = 9; function setup() { createCanvas(60, 40) } function draw() { background(0); rect(x += keyIsDown(39), 9, 9, 9);
        if (x > 200) noLoop() }</script>";
    let (said, manifest) = drafted(&folder, "", &[("index.html", page)]);
    assert!(read(&folder, "adapter.js").contains("p5.instance._loop === false"), "{said}");
    assert!(said.contains("Engine: p5.js") && said.contains("ArrowRight"), "{said}");
    assert!(manifest.contains("= \"packages/p5/lib/p5.min.js\"") && manifest.contains("sha512-5eiyuZ3P"), "{manifest}");
}

/// The patches that `new` writes for a game that steers, and has these two scripts.
fn patches_for(first: &str, second: &str) -> String {
    let page = format!("{CANVAS}<script src=a.js></script><script src=b.js></script><script>{PADDLE} begin()</script>");
    let (_, manifest) =
        drafted(&TempDir::new().unwrap(), "", &[("index.html", &page), ("a.js", first), ("b.js", second)]);
    manifest.split_once("[[patches]]").unwrap_or_default().1.to_owned()
}

#[test]
fn new_keeps_webgl_where_the_2d_renderer_would_fail() {
    let engine = |in_2d: &str| {
        format!(
            "var Phaser = {{ AUTO: 0, CANVAS: 1, Game: class {{ constructor({{ type }}) {{ if (type) {in_2d} }} }} }}"
        )
    };
    let game = "new Phaser.Game({ type: Phaser.AUTO })";
    assert!(patches_for(&engine("{}"), game).contains("Phaser.CANVAS"));
    assert_eq!(patches_for(&engine("this.effects.add()"), game), "");
}

#[test]
fn new_finds_an_engine_s_setting_in_any_of_its_scripts() {
    let patches = patches_for("var c3_runtimeInterface", "c3_runtimeInterface = { useWorker: true }");
    assert!(patches.contains("b.js") && patches.contains("useWorker:false"), "{patches}");
}

#[test]
fn new_requires_the_mouse_where_keys_steer_and_a_drag_does_the_rest() {
    let script = "let cut = 0; c.onmousemove = ({ buttons, offsetX }) => { if (buttons) cut = offsetX };
        setInterval(() => pen.fillRect(cut, 45, 9, 9), 30); begin()";
    let page = format!("{CANVAS}<script>{PADDLE}{script}</script>");
    let (said, manifest) = drafted(&TempDir::new().unwrap(), "", &[("index.html", &page)]);
    assert!(manifest.contains("ArrowLeft") && manifest.contains("mouse_required = true"), "{said}{manifest}");
}

#[test]
fn new_keeps_the_window_of_a_page_whose_sprites_wait_below_it() {
    let page = "<div>Balloons</div><p id=hero style='position: absolute'>o</p><p style='position: absolute; top: 150vh'>x</p>
        <p style='position: fixed; top: 9000px'>x</p><script>
        let x = 40; onkeydown = ({ code }) => hero.style.left = `${x += { ArrowLeft: -3, ArrowRight: 3 }[code] ?? 0}px`</script>";
    let (said, manifest) = drafted(&TempDir::new().unwrap(), "", &[("index.html", page)]);
    assert!(manifest.contains("height = 600"), "{said}{manifest}");
}
