//! The script that goes into each page: `src/page/`, bundled by the build, and its configuration.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use muniverse_chrome::key_definition;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::link::BINDING;
use crate::game::Game;
use crate::model::limits::MAX_STATE_BYTES;
use crate::model::{Input, Key, Layout};

pub(crate) const WORKER_SCRIPT: &str =
    concat!("(() => {\n\"use strict\";\n", include_str!(concat!(env!("OUT_DIR"), "/worker.js")), "})();");
const BUNDLE: &str = include_str!(concat!(env!("OUT_DIR"), "/main.js"));
const DELTA_CODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/delta.wasm"));
/// With `clock = "seeded"`, this times a 32-bit number is added to the date, which then stays within its year.
const DATE_SPREAD_MS: u64 = 7;

pub(crate) fn page_script(game: &Game, has_socket: bool) -> String {
    // As a string for `JSON.parse`, nothing in it can be read as code, not even a key named `__proto__`.
    let config = Value::String(page_config(game, has_socket).to_string());
    format!("(() => {{\n\"use strict\";\n{BUNDLE}\nmain(JSON.parse({config}));\n}})();\n//# sourceURL=muniverse\n")
}

pub(crate) fn page_config(game: &Game, has_socket: bool) -> Value {
    let Game { spec, options, files } = game;
    let keys: BTreeMap<_, _> = Key::ALL.iter().map(|key| (key.code(), key_definition(key.code(), false))).collect();
    json!({
        "binding": (!has_socket).then_some(BINDING),
        "frameRate": spec.frame_rate,
        "pageInput": spec.input == Input::Page,
        "touch": spec.touch,
        "gamepad": spec.gamepad,
        "seededClock": spec.seeded_clock,
        "style": spec.style,
        "width": spec.width,
        "height": spec.height,
        "capture": match (spec.all_canvas, spec.layout) {
            (false, _) => "page",
            (true, Layout::Original) => "firstCanvas",
            (true, _) => "canvases",
        },
        "maxStateBytes": MAX_STATE_BYTES,
        "jpegQuality": options.jpeg_quality(),
        "deltaCode": BASE64_STANDARD.encode(DELTA_CODE),
        "toolScript": options.tool_script,
        "adapters": files.adapters,
        "options": game.merged_options(),
        "keys": keys,
    })
}

/// Hands the seed to the runtime, so it must run after `page_script` in every frame.
pub(crate) fn seed_script(seed: u64) -> String {
    // The hash spreads all 64 bits, so that neighbouring seeds have nothing in common.
    let hash = Sha256::digest(seed.to_le_bytes());
    let words: Vec<_> = hash.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let seed = json!({ "words": words[..4], "dateOffset": u64::from(words[4]) * DATE_SPREAD_MS });
    format!("this[Symbol.for('muniverse.seed')]?.({seed});")
}
