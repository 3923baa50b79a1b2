//! The script that goes into each page: `src/page/`, bundled by the build, and its configuration.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use muniverse_chrome::key_definition;
use serde::Serialize;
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

pub(crate) fn page_script(game: &Game, has_socket: bool, shares_renderer: bool) -> String {
    let mut config = page_config(game, has_socket);
    config["sharesRenderer"] = shares_renderer.into();
    // As a string for `JSON.parse`, nothing in it can be read as code, not even a key named `__proto__`.
    let config = Value::String(config.to_string());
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
        "adapters": files.adapters.iter().chain(files.shortcuts.iter().filter(|_| game.keeps_page())).collect::<Vec<_>>(),
        "keepsPage": game.keeps_page(),
        "mayDrawSmall": game.draw_size().is_some(),
        "options": game.merged_options(),
        "keys": keys,
    })
}

/// What a page is told last, since it differs from episode to episode.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PageSeed {
    words: [u32; 4],
    date_offset: u64,
    draw_size: Option<DrawSize>,
}

#[derive(Clone, Copy, Serialize)]
struct DrawSize {
    width: u32,
    height: u32,
}

impl PageSeed {
    pub(crate) fn new(seed: u64, draw_size: Option<(u32, u32)>) -> Self {
        // The hash spreads all 64 bits, so that neighbouring seeds have nothing in common.
        let hash = Sha256::digest(seed.to_le_bytes());
        let word = |index: usize| u32::from_le_bytes(hash.as_chunks().0[index]);
        let draw_size = draw_size.map(|(width, height)| DrawSize { width, height });
        Self { words: std::array::from_fn(word), date_offset: u64::from(word(4)) * DATE_SPREAD_MS, draw_size }
    }

    /// Hands it to the runtime, so it must run after `page_script` in every frame.
    pub(super) fn script(self) -> String {
        format!("this[Symbol.for('muniverse.seed')]?.({});", json!(self))
    }
}
