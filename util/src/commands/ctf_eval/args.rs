//! The flags of `muniverse ctf-eval`, and the game options that they give.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use muniverse::Options;
use muniverse_agents::ctf::file_options;
use serde_json::{Map, Value};

use crate::support::flags::EnvFlags;

const MAX_CORES: i64 = 256;
/// The same limit as in the page, whose own refusal would blame the INI file.
const MAX_UNITS: i64 = 250;
const MAX_TURNS: i64 = 1_000_000_000;

/// The flags keep gym-cap's spelling.
#[derive(Parser)]
#[command(rename_all = "snake_case", allow_negative_numbers = true)]
pub(crate) struct Args {
    /// How many episodes to play
    #[arg(long, alias = "episodes", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) episode: u64,
    /// random, roomba, or with the Python package's command, MODULE:NAME or FILE.py:NAME
    #[arg(long, alias = "blue-policy", default_value = "random")]
    pub(super) blue_policy: String,
    /// As --blue_policy
    #[arg(long, alias = "red-policy", default_value = "random")]
    pub(super) red_policy: String,
    /// Blue's ground units [default: 4]
    #[arg(long, alias = "num-blue", value_parser = clap::value_parser!(u32).range(1..=MAX_UNITS))]
    num_blue: Option<u32>,
    /// Red's ground units [default: 4]
    #[arg(long, alias = "num-red", value_parser = clap::value_parser!(u32).range(1..=MAX_UNITS))]
    num_red: Option<u32>,
    /// Each team's air units [default: 0]
    #[arg(long, alias = "num-uav", value_parser = clap::value_parser!(u32).range(0..=MAX_UNITS))]
    num_uav: Option<u32>,
    /// The side of a random map [default: 20]
    #[arg(long, alias = "map-size")]
    map_size: Option<u32>,
    /// The most turns in an episode [default: 150]
    #[arg(long, alias = "time-step", value_parser = clap::value_parser!(u32).range(1..=MAX_TURNS))]
    time_step: Option<u32>,
    /// An INI file of settings, which the flags above override
    #[arg(long, alias = "config-path", value_name = "FILE")]
    pub(super) config_path: Option<PathBuf>,
    /// A board file, in place of random maps
    #[arg(long, alias = "custom-board", value_name = "FILE")]
    pub(super) custom_board: Option<PathBuf>,
    /// How many episodes to play at once, or -1 for one on each core; the results stay the same
    #[arg(long, default_value_t = 1, value_parser = parse_cores)]
    pub(super) cores: usize,
    /// The first episode's; each further one adds 1 [default: random]
    #[arg(long)]
    pub(super) seed: Option<u64>,
    /// Print the results as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) env: EnvFlags,
}

fn parse_cores(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(-1) => Ok(std::thread::available_parallelism().map_or(1, usize::from)),
        Ok(cores @ 1..=MAX_CORES) => Ok(cores as usize),
        _ => Err(format!("expected 1 to {MAX_CORES}, or -1 for all")),
    }
}

impl Args {
    /// Flags override the INI file, and that overrides the command's defaults.
    pub(super) fn options(&self) -> Result<Options> {
        let mut options = self.env.options();
        let game = &mut options.options;
        anyhow::ensure!(!game.contains_key("red_policy"), "choose red's policy with --red_policy, not in --options");
        let files = file_options(self.custom_board.as_deref(), self.config_path.as_deref())?;
        let twice = files.keys().find(|name| game.contains_key(*name));
        anyhow::ensure!(
            twice.is_none(),
            "--options and a file both give `{}`; keep one",
            twice.map_or("", |name| name)
        );
        game.extend(files);
        game.extend(self.map_size.map(|size| ("map_size".into(), size.into())));
        let config = game.entry("config").or_insert(Map::new().into());
        for (section, key, flag, default) in [
            ("elements", "NUM_BLUE", self.num_blue, None),
            ("elements", "NUM_RED", self.num_red, None),
            ("elements", "NUM_BLUE_UAV", self.num_uav, Some(0)),
            ("elements", "NUM_RED_UAV", self.num_uav, Some(0)),
            ("control", "MAX_STEP", self.time_step, None),
            ("control", "CONTROL_ALL", Some(1), None),
        ] {
            let keys = section_of(config, section).context("`config` must be an object of sections")?;
            let is_given = keys.keys().any(|given| given.eq_ignore_ascii_case(key));
            if let Some(value) = flag.or(default.filter(|_| !is_given)) {
                keys.retain(|given, _| !given.eq_ignore_ascii_case(key));
                keys.insert(key.into(), value.into());
            }
        }
        Ok(options)
    }
}

fn section_of<'a>(config: &'a mut Value, name: &str) -> Option<&'a mut Map<String, Value>> {
    let sections = config.as_object_mut()?;
    let spelling =
        sections.keys().find(|given| given.eq_ignore_ascii_case(name)).map_or(name, |given| given).to_owned();
    sections.entry(spelling).or_insert(Map::new().into()).as_object_mut()
}
