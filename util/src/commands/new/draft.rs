//! What is known of a game so far, as its manifest and adapter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use muniverse::{Key, MouseType, Package, Patch};
use serde_json::json;
use toml::{Table, Value};

use super::action::Action;

/// The window in which the game is first looked at.
const WINDOW: (u32, u32) = (800, 600);
/// An input is tried after the frame that ends `init`, so it is written after one too.
const FRAME_MS: u32 = 20;
const MAX_STEPS: u32 = 9000;
const STEERING_KEYS: [Key; 4] = [Key::ArrowLeft, Key::ArrowRight, Key::KeyA, Key::KeyD];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Renderer {
    #[default]
    GamesOwn,
    /// The draft's patches choose the engine's 2D renderer.
    Made2d,
    /// The game fails in 2D.
    NeedsWebGl,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub(super) name: String,
    pub(super) source: PathBuf,
    /// The files and folders in `source` that belong to the game.
    pub(super) source_files: Vec<String>,
    pub(super) entry: String,
    pub(super) size: (u32, u32),
    pub(super) style: String,
    pub(super) renderer: Renderer,
    pub(super) all_canvas: bool,
    pub(super) page_input: bool,
    pub(super) start: Vec<Action>,
    pub(super) keys: Vec<Key>,
    /// Whether the engine is a console that has only arrows and two buttons.
    pub(super) is_console: bool,
    pub(super) mouse: MouseType,
    pub(super) aims_clicks: bool,
    pub(super) locks_pointer: bool,
    pub(super) touch: bool,
    pub(super) gamepad: bool,
    pub(super) seeded_clock: bool,
    pub(super) precompressed: bool,
    pub(super) isolated: bool,
    pub(super) share_renderer: bool,
    pub(super) tolerate: Vec<String>,
    pub(super) urls: BTreeMap<String, String>,
    pub(super) libraries: Vec<Package>,
    pub(super) patches: Vec<Patch>,
}

impl Draft {
    pub(super) fn new(name: String, source: PathBuf, entry: String) -> Self {
        Self { name, source, entry, size: WINDOW, ..Self::default() }
    }

    /// With more actions at the end of its start.
    pub(super) fn then(&self, actions: impl IntoIterator<Item = Action>) -> Self {
        let mut draft = self.clone();
        for action in actions {
            if action.is_input() {
                draft = draft.then([Action::Wait(FRAME_MS)]);
            }
            match (draft.start.last_mut(), action) {
                (_, Action::Wait(0)) => {}
                (Some(Action::Wait(earlier)), Action::Wait(millis)) => *earlier += millis,
                (_, action) => draft.start.push(action),
            }
        }
        draft
    }

    fn mouse_name(&self) -> String {
        if self.locks_pointer { "relative".into() } else { self.mouse.to_string() }
    }

    pub(super) fn summary(&self) -> String {
        let keys: Vec<_> = self.keys.iter().map(|key| key.code()).collect();
        let devices = [(self.touch, "Touch: yes\n"), (self.gamepad, "Gamepad: yes\n")]
            .map(|(has, line)| if has { line } else { "" });
        format!(
            "Size: {}×{}\nKeys: {keys:?}\nMouse: {}\n{}",
            self.size.0,
            self.size.1,
            self.mouse_name(),
            devices.concat()
        )
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // A game beside the games folder can then be moved with it.
        let here = folder.canonicalize()?;
        let nearby = here.ancestors().take(3).enumerate().find_map(|(up, common)| {
            Some(PathBuf::from("../".repeat(up)).join(self.source.strip_prefix(common).ok()?))
        });
        fs::write(
            folder.join("game.toml"),
            self.manifest(nearby.as_ref().unwrap_or(&self.source)).map_err(io::Error::other)?,
        )?;
        fs::write(folder.join("adapter.js"), self.adapter())
    }

    fn manifest(&self, source: &Path) -> Result<String, toml::ser::Error> {
        let text = |text: &str, usual: &str| (text != usual).then(|| Value::from(text));
        let flag = |is_set: bool| is_set.then_some(Value::from(true));
        let list = |items: &[String]| (!items.is_empty()).then(|| Value::from(items.to_vec()));
        let steers = self.keys.iter().any(|key| STEERING_KEYS.contains(key));
        // Clicks on a page with no canvas may only select its text, or press its buttons.
        let needs_mouse = self.mouse != MouseType::None && self.keys.is_empty()
            || self.mouse == MouseType::General && (!steers || self.aims_clicks && self.page_input);
        let source = [("folder", Some(source.to_string_lossy().as_ref().into())), ("files", list(&self.source_files))];
        let source = source.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        let entries = [
            ("format", Some(1.into())),
            ("name", text(&self.name, "")),
            ("entry", text(&self.entry, "index.html")),
            ("width", Some(self.size.0.into())),
            ("height", Some(self.size.1.into())),
            ("all_canvas", flag(self.all_canvas)),
            ("input", (!self.page_input).then(|| "browser".into())),
            ("keys", Some(self.keys.iter().map(|key| key.code()).collect::<Vec<_>>().into())),
            ("mouse", text(&self.mouse_name(), "none")),
            ("mouse_required", flag(needs_mouse)),
            ("touch", flag(self.touch)),
            ("gamepad", flag(self.gamepad)),
            ("clock", self.seeded_clock.then(|| "seeded".into())),
            ("precompressed", flag(self.precompressed)),
            ("isolated", flag(self.isolated)),
            ("share_renderer", flag(self.share_renderer)),
            ("max_steps", Some(MAX_STEPS.into())),
            ("tolerate", list(&self.tolerate)),
            ("source", Some(Table::from_iter(source).into())),
            ("style", text(&self.style, "")),
        ];
        let lines: String =
            entries.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect();
        let mut tables =
            Table::try_from(json!({ "urls": self.urls, "libraries": self.libraries, "patches": self.patches }))?;
        tables.retain(|_, value| {
            value.as_array().is_none_or(|all| !all.is_empty()) && value.as_table().is_none_or(|all| !all.is_empty())
        });
        Ok(if tables.is_empty() { lines } else { format!("{lines}\n{tables}") })
    }

    fn adapter(&self) -> String {
        let init = match &self.start[..] {
            [] => "{ init: (options, tools) => tools.frame() }".into(),
            [only] if only.takes_time() => {
                format!("{{ init: (options, tools) => {}.then(tools.frame) }}", only.call())
            }
            all => {
                let wait = |action: &Action| if action.takes_time() { "await " } else { "" };
                let lines: String =
                    all.iter().map(|action| format!("    {}{};\n", wait(action), action.call())).collect();
                format!("{{\n  async init(options, tools) {{\n{lines}    await tools.frame();\n  }},\n}}")
            }
        };
        format!("window.muniverse = {init};\nmuniverse.score = null;\nmuniverse.done = null;\n")
    }
}
