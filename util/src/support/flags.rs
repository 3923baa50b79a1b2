//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use muniverse::{
    Backend, Env, EnvSpec, Error, Files, Fonts, ManifestError, Options, Recording, Result, VecEnv, VecOptions,
};
use muniverse_agents::benchmark::{Results, Split, Suite};
use serde_json::{Map, Value};

#[derive(clap::Args)]
pub(crate) struct Catalogue {
    /// A folder of games, whose names win over the built-in ones
    #[arg(long, value_name = "DIR")]
    pub(crate) games_dir: Option<PathBuf>,
}

impl Catalogue {
    pub(crate) fn all(&self) -> Result<Vec<EnvSpec>> {
        self.games_dir.as_ref().map_or_else(|| Ok(muniverse::env_specs().to_vec()), muniverse::env_specs_in)
    }

    /// The folder's games if there is a folder, and otherwise the built-in ones.
    pub(crate) fn own(&self) -> Result<Vec<EnvSpec>> {
        let is_own = |spec: &EnvSpec| self.games_dir.is_none() || !matches!(spec.files, Files::BuiltIn(_));
        Ok(self.all()?.into_iter().filter(is_own).collect())
    }

    /// Why the folder's other games cannot be used.
    pub(crate) fn problems(&self) -> Result<Vec<ManifestError>> {
        self.games_dir.as_ref().map_or(Ok(Vec::new()), muniverse::games_dir_problems)
    }

    pub(crate) fn find(&self, name: &str) -> Result<EnvSpec> {
        match &self.games_dir {
            Some(games_dir) => muniverse::spec_for_name_in(name, games_dir),
            None => muniverse::spec_for_name(name),
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct EnvFlags {
    #[command(flatten)]
    pub(crate) catalogue: Catalogue,
    /// Where the browser runs: auto, local or docker
    #[arg(long, default_value = "auto")]
    backend: Backend,
    /// A Docker image to use in place of ours
    #[arg(long, value_name = "NAME")]
    image: Option<String>,
    /// Use a Chrome that you run, by its DevTools address
    #[arg(long, value_name = "HOST:PORT", requires = "game_host")]
    devtools_host: Option<String>,
    /// Your web server, from which that Chrome loads games
    #[arg(long, value_name = "HOST:PORT", requires = "devtools_host")]
    game_host: Option<String>,
    /// Game options, as a JSON object
    #[arg(long, value_name = "JSON", value_parser = parse_options)]
    options: Option<Map<String, Value>>,
    /// Scale observations, for example to 84x84
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// Draw a canvas game at that size, which is quicker; pixels differ a little
    #[arg(long, conflicts_with = "jpeg")]
    draw_at_size: bool,
    /// Give each episode a new page in a renderer of its own
    #[arg(long)]
    isolate: bool,
    /// Observe in one gray channel
    #[arg(long)]
    grayscale: bool,
    /// Take frames as JPEG of this quality, from 0 to 100
    #[arg(long, value_name = "QUALITY")]
    jpeg: Option<u8>,
    /// Let the machine's GPU draw WebGL; pixels then depend on it
    #[arg(long)]
    gpu: bool,
    /// pinned, for the same text on every machine, or system [default: pinned, or a recording's own]
    #[arg(long)]
    fonts: Option<Fonts>,
    /// Go without Chrome's sandbox, where it cannot start; only for games that you trust
    #[arg(long)]
    no_sandbox: bool,
    /// The longest wait for the browser
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    timeout: Duration,
}

impl EnvFlags {
    /// A suite's games are played as they are, and its results are checked against that.
    pub(crate) fn check_for_suite(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.options.is_none(),
            "--options does not go with a suite, whose games are played as they are"
        );
        Ok(self.check()?)
    }

    /// For a command that opens its games only later.
    pub(crate) fn check(&self) -> Result<()> {
        self.options().check().and_then(|()| self.catalogue.all().map(drop))
    }

    pub(crate) fn open(&self, name: &str) -> Result<Env> {
        self.open_with(name, &Map::new())
    }

    /// `game_options` go on top of the flag's.
    pub(crate) fn open_with(&self, name: &str, game_options: &Map<String, Value>) -> Result<Env> {
        let mut options = self.options();
        options.options.extend(game_options.clone());
        Env::with_options(self.catalogue.find(name)?, options)
    }

    pub(crate) fn open_many(&self, name: &str, count: usize, browsers: Option<usize>) -> Result<VecEnv> {
        let env = self.options();
        VecEnv::with_options(self.catalogue.find(name)?, count, VecOptions { env, browsers, ..VecOptions::default() })
    }

    /// For a game that has yet to be found.
    pub(crate) fn options_with_folder(&self) -> Options {
        Options { games_dir: self.catalogue.games_dir.clone(), ..self.options() }
    }

    /// For a spec from the catalogue, which names its own folders.
    pub(crate) fn options(&self) -> Options {
        let defaults = Options::default();
        Options {
            backend: self.backend,
            custom_image: self.image.clone(),
            devtools_host: self.devtools_host.clone(),
            game_host: self.game_host.clone(),
            options: self.options.clone().unwrap_or_default(),
            size: self.size,
            draw_at_size: self.draw_at_size,
            isolate: self.isolate,
            grayscale: self.grayscale,
            compression: self.jpeg.is_some(),
            compression_quality: self.jpeg.unwrap_or(defaults.compression_quality),
            gpu: self.gpu,
            fonts: self.fonts,
            sandbox: !self.no_sandbox,
            timeout: self.timeout,
            ..defaults
        }
    }
}

#[derive(clap::Args, Default)]
pub(crate) struct RecordFlags {
    /// Save each episode as a recording in this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) record: Option<PathBuf>,
    /// Record no frames; `view`, `replay` and `export` draw them again
    #[arg(long, requires = "record")]
    pub(crate) inputs_only: bool,
}

impl RecordFlags {
    /// Fails now, and not when someone has begun to play.
    pub(crate) fn prepare(&self) -> anyhow::Result<()> {
        let Some(folder) = &self.record else { return Ok(()) };
        let writable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        writable.map(drop).with_context(|| format!("cannot record in {}", folder.display()))
    }
}

/// The command has a `suite` argument of its own.
#[derive(clap::Args)]
pub(crate) struct SuiteFlags {
    /// The folder for the results and recordings; a run that was stopped goes on in it [default: results]
    #[arg(long, value_name = "DIR", requires = "suite")]
    out: Option<PathBuf>,
    /// Only these games of the suite, with commas between them
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "suite")]
    games: Vec<String>,
    /// Only the suite's train or test games
    #[arg(long, value_parser = parse_split, requires = "suite")]
    split: Option<Split>,
    /// How many test seeds for each game, if not the suite's number
    #[arg(long, requires = "suite")]
    episodes: Option<u64>,
    /// What the results call the player
    #[arg(long, value_name = "NAME", requires = "suite")]
    pub(crate) player: Option<String>,
}

impl SuiteFlags {
    pub(crate) fn folder(&self) -> &Path {
        self.out.as_deref().unwrap_or("results".as_ref())
    }

    pub(crate) fn part_of(&self, suite: &str) -> Result<Suite> {
        let games: Vec<_> =
            self.games.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect();
        Suite::find(suite)?.part(&games, self.split, self.episodes)
    }

    pub(crate) fn open(&self, suite: &str, default_player: &str, catalogue: &Catalogue) -> Result<Results> {
        let player = self.player.as_deref().unwrap_or(default_player);
        Results::open(self.folder(), self.part_of(suite)?, player, |name| catalogue.find(name))
    }
}

fn parse_split(text: &str) -> Result<Split, &'static str> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|_| "expected train or test")
}

#[derive(clap::Args)]
pub(crate) struct ReadFlags {
    /// Use what can still be read of a damaged recording
    #[arg(long)]
    pub(crate) salvage: bool,
}

impl ReadFlags {
    pub(crate) fn open(&self, folder: &Path) -> Result<Recording> {
        if self.salvage { Recording::salvage(folder) } else { Recording::open(folder) }
    }

    /// Checks each frame, and returns the numbers of the whole ones. Only `--salvage` goes on past a damaged one.
    pub(crate) fn whole_frames(&self, recording: &Recording) -> Result<Vec<usize>> {
        let checked = (0..recording.num_obs()).map(|index| recording.read_obs(index).map(|_| index));
        checked.filter(|checked| !(self.salvage && matches!(checked, Err(Error::Damaged { .. })))).collect()
    }
}

fn parse_options(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(text)
        .map_err(|error| format!(r#"expected a JSON object, such as '{{"seconds": 2}}' ({error})"#))
}

fn parse_size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X', '×', ',']);
    let size = sides.and_then(|(width, height)| Some((width.trim().parse().ok()?, height.trim().parse().ok()?)));
    size.ok_or("expected a width and a height, such as 84x84")
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}
