//! Recognises a game's engine by its scripts, and sets what that engine needs.

use muniverse::Env;
use regex::Regex;

use super::draft::{Draft, Renderer};
use super::workshop::Workshop;
use crate::search::patch;
use crate::support::inspector::served_texts;

#[derive(Clone, Copy)]
enum Need {
    Nothing,
    /// It takes its chances from the date.
    SeededClock,
    /// That, and its other keys open its own menus.
    Console,
    /// It expects the server to declare `.gz` and `.br` files.
    Precompressed,
    /// It would play in a worker, where an adapter cannot read its score.
    NoWorker,
    /// Where the game leaves the choice to the engine, the 2D renderer is many times as fast as WebGL in software.
    Canvas,
    /// The same, for an engine that has no setting for it, but draws in 2D if it gets no WebGL.
    NoWebGl,
}

/// The name, a text that its scripts or its page have, and its need. The first that fits counts.
const ENGINES: [(&str, &str, Need); 19] = [
    ("Unity", "createUnityInstance", Need::Precompressed),
    ("Unity", "UnityLoader", Need::SeededClock),
    ("Godot", "godot_js_", Need::SeededClock),
    ("GameMaker", "GameMaker_Init", Need::SeededClock),
    ("PICO-8", "_cartdat", Need::Console),
    ("TIC-80", "tic80.js", Need::SeededClock),
    ("macroquad", "miniquad_add_plugin", Need::SeededClock),
    ("Defold", "dmloader", Need::SeededClock),
    ("LÖVE", "Love(Module)", Need::SeededClock),
    ("Emscripten", "_emscripten_", Need::SeededClock),
    ("Construct 3", "c3_runtimeInterface", Need::NoWorker),
    ("Construct 2", "cr_createRuntime", Need::NoWebGl),
    ("GDevelop", "gdjs.RuntimeGame", Need::Nothing),
    ("Phaser", "Phaser.Game", Need::Canvas),
    ("p5.js", "p5.js", Need::Nothing),
    ("PixiJS", "pixijs.com", Need::Nothing),
    ("three.js", "THREE.WebGLRenderer", Need::Nothing),
    ("PlayCanvas", "pc.Application", Need::Nothing),
    ("Kaboom", "kaboom(", Need::Nothing),
];
/// Only an Emscripten build with threads has this, and it needs `SharedArrayBuffer`.
const THREADS: &str = "PThread.unusedWorkers";
const WEBGL_KINDS: [&str; 3] = ["webgl2", "webgl", "experimental-webgl"];

/// Returns whether the game now loads differently.
pub(super) fn recognise(shop: &mut Workshop, draft: &mut Draft, env: &Env) -> bool {
    let before = (draft.precompressed, draft.isolated, draft.patches.len());
    let texts = served_texts(env);
    let mentions = |marker: &str| texts.iter().any(|(_, text)| text.contains(marker));
    draft.isolated |= mentions(THREADS);
    if let Some((name, marker, need)) = ENGINES.iter().find(|(_, marker, _)| mentions(marker)) {
        shop.note(format!("Engine: {name}"));
        draft.seeded_clock |= matches!(need, Need::SeededClock | Need::Console | Need::Precompressed);
        match need {
            Need::Console => draft.is_console = true,
            Need::Precompressed => {
                draft.precompressed |=
                    env.served_paths().iter().any(|path| path.ends_with(".gz") || path.ends_with(".br"))
            }
            Need::NoWorker if draft.patches.is_empty() => {
                let setting = Regex::new(r"\buseWorker:\s*[\w!]+").expect("the pattern is valid");
                for (path, text) in texts.iter().filter(|(_, text)| text.contains(marker)) {
                    draft.patches.extend(setting.find(text).map(|at| patch(path, at.as_str(), "useWorker:false")));
                }
            }
            Need::Canvas | Need::NoWebGl if draft.renderer == Renderer::NeedsWebGl => {}
            Need::Canvas if draft.patches.is_empty() => {
                let choice = Regex::new(r"(,\s*Phaser|\btype:\s*[\w$.()]+)\.AUTO\b").expect("the pattern is valid");
                let settings = Regex::new(r"new Phaser\.Game\(\s*(?:\{|([\w$]+)\s*\))").expect("the pattern is valid");
                // The engine's own comments have examples.
                for (path, text) in texts.iter().filter(|(_, text)| !text.contains("@author")) {
                    let found = choice.find(text).map(|found| found.as_str());
                    draft.patches.extend(found.map(|found| patch(path, found, &found.replace(".AUTO", ".CANVAS"))));
                    // Settings with no `type` leave the choice open too. One that they have comes later, and wins.
                    if let Some(made) = settings.captures(text).filter(|_| found.is_none()) {
                        let rest = made.get(1).map_or(String::new(), |name| format!(" ...{} }})", name.as_str()));
                        let in_2d = format!("new Phaser.Game({{ type: Phaser.CANVAS,{rest}");
                        draft.patches.push(patch(path, &made[0], &in_2d));
                    }
                }
            }
            Need::NoWebGl if draft.patches.is_empty() => {
                for (path, text) in texts.iter().filter(|(_, text)| text.contains(marker)) {
                    let requests = WEBGL_KINDS.map(|kind| format!("getContext(\"{kind}\""));
                    let made = requests.iter().filter(|request| text.contains(*request));
                    draft.patches.extend(made.map(|request| patch(path, request, "getContext(\"none\"")));
                }
            }
            _ => {}
        }
        if matches!(need, Need::Canvas | Need::NoWebGl) && !draft.patches.is_empty() {
            draft.renderer = Renderer::Made2d;
        }
    }
    before != (draft.precompressed, draft.isolated, draft.patches.len())
}
