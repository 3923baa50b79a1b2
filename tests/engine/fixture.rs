//! Small games written in place, in a temporary games folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use muniverse::{Env, Error, Event, Obs, Options, Result};
use serde_json::Value;
use tempfile::TempDir;

pub use crate::system::eventually;

/// A page reports by pushing to `seen`, which is its state.
const ADAPTER: &str = "
    window.seen = [];
    window.muniverse = { init() {}, score: () => window.points ?? 0, done: () => window.over, state: () => seen };";

pub const STEP: Duration = Duration::from_nanos(66_666_667);
pub const SECOND: Duration = Duration::from_secs(1);

pub struct Fixture {
    games_dir: TempDir,
    manifest: toml::Table,
    pub options: Options,
}

impl Fixture {
    pub fn page(body: &str) -> Self {
        let manifest =
            "name = 'Fixture-v0'\nwidth = 100\nheight = 80\nkeys = ['ArrowLeft', 'Space', 'KeyA', 'ShiftLeft']";
        let fixture = Self {
            games_dir: TempDir::new().unwrap(),
            manifest: manifest.parse().unwrap(),
            options: Options::default(),
        };
        let head =
            "<!doctype html><meta charset=utf-8><style>body { margin: 0 } canvas { display: block }</style><body>";
        fixture.file("index.html", format!("{head}{body}")).file("adapter.js", ADAPTER)
    }

    pub fn script(source: &str) -> Self {
        Self::page(&format!("<script>{source}</script>"))
    }

    /// Overrides members of the default adapter.
    pub fn adapter(self, members: &str) -> Self {
        self.file("adapter.js", format!("{ADAPTER}\nObject.assign(muniverse, {{ {members} }});"))
    }

    pub fn manifest(mut self, toml: &str) -> Self {
        self.manifest.extend(toml.parse::<toml::Table>().unwrap());
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.games_dir.path().join("fixture").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// A file that can be requested once, and takes `delay` to arrive: a named pipe.
    pub fn slow_file(self, name: &str, content: impl AsRef<[u8]>, delay: Duration) -> Self {
        let (path, content) = (self.path(name), content.as_ref().to_vec());
        assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
        std::thread::spawn(move || {
            let mut pipe = fs::File::options().write(true).open(&path).unwrap();
            // Later requests get a plain file.
            let plain = path.with_added_extension("plain");
            fs::write(&plain, &content).and_then(|()| fs::rename(&plain, &path)).unwrap();
            std::thread::sleep(delay);
            pipe.write_all(&content).unwrap();
        });
        self
    }

    pub fn spec(&self) -> Result<muniverse::EnvSpec> {
        fs::write(self.path("game.toml"), self.manifest.to_string()).unwrap();
        muniverse::spec_for_name_in("Fixture-v0", &self.games_dir)
    }

    pub fn try_open(&self) -> Result<Env> {
        Env::with_options(self.spec()?, self.options.clone())
    }

    /// Opened and reset.
    pub fn start(self) -> Game {
        let mut env = self.try_open().unwrap();
        env.reset(Some(1)).unwrap_or_else(|error| panic!("{error}\n{:#?}", env.log()));
        Game { env, _fixture: self }
    }

    pub fn reset_error(self) -> Error {
        self.try_open().unwrap().reset(Some(1)).unwrap_err()
    }
}

pub struct Game {
    pub env: Env,
    _fixture: Fixture,
}

impl Game {
    pub fn seen(&mut self) -> Value {
        self.env.state().unwrap()
    }

    /// What the page has seen once this much more time has passed.
    pub fn after(&mut self, duration: Duration) -> Value {
        self.env.step(duration, &[]).unwrap();
        self.seen()
    }

    /// What the page has seen after a step with these events.
    pub fn send(&mut self, events: &[Event]) -> Value {
        self.env.step(STEP, events).unwrap();
        self.seen()
    }

    pub fn observe(&mut self) -> Obs {
        self.env.observe().unwrap()
    }

    #[track_caller]
    pub fn assert_logged(&self, text: &str) {
        let log = self.env.log();
        assert!(log.iter().any(|line| line.contains(text)), "{text:?} is not in {log:#?}");
    }
}

pub fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn pixel(obs: &Obs, x: u32, y: u32) -> [u8; 3] {
    obs.image().get_pixel(x, y).0
}

/// A PNG of one colour, 8 pixels square.
pub fn png(color: [u8; 3]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(8, 8, color.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The largest and the mean difference between two frames' bytes.
pub fn difference(a: &Obs, b: &Obs) -> (u8, f64) {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    let each = || a.rgb().iter().zip(b.rgb()).map(|(a, b)| a.abs_diff(*b));
    (each().max().unwrap(), each().map(f64::from).sum::<f64>() / a.rgb().len() as f64)
}

#[track_caller]
pub fn assert_says(error: &Error, parts: &[&str]) {
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
