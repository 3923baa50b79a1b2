//! What is known of a game so far, as its manifest and adapter.

use std::path::{Path, PathBuf};
use std::{fs, io};

use muniverse::{Key, MouseType};

/// Puts canvases in the corner, and hides the rest. A fixed box would follow an ancestor that has a transform or the like.
const CANVAS_ALONE: &str = "body { visibility: hidden } :has(canvas) { transform: none !important; translate: none !important; \
    rotate: none !important; scale: none !important; zoom: 1 !important; perspective: none !important; \
    filter: none !important; backdrop-filter: none !important; will-change: auto !important; contain: none !important; \
    container-type: normal !important; clip-path: none !important } canvas { all: initial !important; position: fixed !important; \
    inset: 0 !important; width: WIDTHpx !important; height: HEIGHTpx !important }";
const MAX_STEPS: u32 = 9000;

/// What passes a menu.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Press(Key),
    Click(u32, u32),
}

#[derive(Clone)]
pub(super) struct Draft {
    pub(super) name: String,
    pub(super) source: PathBuf,
    pub(super) entry: String,
    pub(super) size: (u32, u32),
    pub(super) all_canvas: bool,
    pub(super) start: Option<Start>,
    pub(super) keys: Vec<Key>,
    pub(super) mouse: MouseType,
    pub(super) locks_pointer: bool,
    pub(super) touch: bool,
    pub(super) gamepad: bool,
    pub(super) score: Option<String>,
    pub(super) done: Option<String>,
}

impl Draft {
    pub(super) fn new(name: String, source: PathBuf, entry: String, size: (u32, u32)) -> Self {
        let (keys, mouse) = (Vec::new(), MouseType::None);
        Self {
            name,
            source,
            entry,
            size,
            all_canvas: false,
            start: None,
            keys,
            mouse,
            locks_pointer: false,
            touch: false,
            gamepad: false,
            score: None,
            done: None,
        }
    }

    /// Takes every key, and never scores or ends.
    pub(super) fn for_trial(&self) -> Self {
        Self { keys: Key::ALL.to_vec(), score: Some("0".into()), done: Some("false".into()), ..self.clone() }
    }

    pub(super) fn mouse_name(&self) -> String {
        if self.locks_pointer { "relative".into() } else { self.mouse.to_string() }
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // A game beside the games folder can then be moved with it.
        let here = folder.canonicalize()?;
        let nearby = here.ancestors().take(3).enumerate().find_map(|(up, common)| {
            Some(PathBuf::from("../".repeat(up)).join(self.source.strip_prefix(common).ok()?))
        });
        fs::write(folder.join("game.toml"), self.manifest(nearby.as_ref().unwrap_or(&self.source)))?;
        fs::write(folder.join("adapter.js"), self.adapter())
    }

    fn manifest(&self, source: &Path) -> String {
        let mut entries: Vec<(&str, toml::Value)> = vec![("format", 1.into()), ("name", self.name.as_str().into())];
        entries.extend((self.entry != "index.html").then(|| ("entry", self.entry.as_str().into())));
        entries.extend([("width", self.size.0.into()), ("height", self.size.1.into())]);
        entries.push(if self.all_canvas { ("all_canvas", true.into()) } else { ("input", "browser".into()) });
        entries.push(("keys", self.keys.iter().map(|key| key.code()).collect::<Vec<_>>().into()));
        if self.mouse != MouseType::None || self.locks_pointer {
            entries.push(("mouse", self.mouse_name().into()));
            entries.extend(self.keys.is_empty().then(|| ("mouse_required", true.into())));
        }
        entries.extend(self.touch.then(|| ("touch", true.into())));
        entries.extend(self.gamepad.then(|| ("gamepad", true.into())));
        entries.push(("max_steps", MAX_STEPS.into()));
        entries.push(("source.folder", source.to_string_lossy().as_ref().into()));
        let style = CANVAS_ALONE.replace("WIDTH", &self.size.0.to_string()).replace("HEIGHT", &self.size.1.to_string());
        entries.extend(self.all_canvas.then(|| ("style", style.into())));
        entries.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
    }

    fn adapter(&self) -> String {
        let init = match self.start {
            Some(Start::Press(key)) => format!("tools.press(\"{key}\").then(tools.frame)"),
            Some(Start::Click(x, y)) => format!("tools.click({x}, {y}).then(tools.frame)"),
            None => "tools.frame()".into(),
        };
        let [score, done] = [(&self.score, "score"), (&self.done, "done")].map(|(found, name)| {
            found.clone().unwrap_or(format!("{{ throw new Error(\"write {name}() in adapter.js\"); }}"))
        });
        format!(
            "window.muniverse = {{ init: (options, tools) => {init} }};\nmuniverse.score = () => {score};\nmuniverse.done = () => {done};\n"
        )
    }
}
