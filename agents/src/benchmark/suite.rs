//! A suite: its games, seeds, step limit and settings, and reference scores.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;

use muniverse::task::{ActionSpace, Scheme, Task};
use muniverse::{EnvSpec, Error, Result};
use serde::{Deserialize, Serialize};

use super::statistics::Spread;

const FORMAT: u32 = 1;
const MAX_EPISODES: u64 = 10_000;
const MAX_FILE_BYTES: u64 = 1 << 20;
/// Each version stays, and a later one follows it.
const BUILT_IN: [&str; 4] = [
    include_str!("../../suites/arcade-v0.toml"),
    include_str!("../../suites/puzzles-v0.toml"),
    include_str!("../../suites/boards-v0.toml"),
    include_str!("../../suites/web-v0.toml"),
];

/// The games of a benchmark, and how they are played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Suite {
    /// The file format's version.
    pub format: u32,
    /// With its version, as in `arcade-v0`.
    pub name: String,
    /// What it tests.
    #[serde(default)]
    pub description: String,
    /// How many test seeds each game is played on.
    pub episodes: u64,
    /// The test seeds start here. All below are for training.
    pub first_test_seed: u64,
    /// An episode ends after this many steps, or at its game's own limit if that is lower.
    pub max_steps: u64,
    /// What a policy sees, and how it acts.
    #[serde(default)]
    pub settings: TrainingSettings,
    /// In the order in which they are played.
    pub games: Vec<SuiteGame>,
}

/// Each is the Gymnasium keyword of the same name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct TrainingSettings {
    pub actions: Option<String>,
    pub obs_type: Option<String>,
    pub size: Option<(u32, u32)>,
    pub grayscale: Option<bool>,
    pub frame_stack: Option<u32>,
}

/// One game of a suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SuiteGame {
    /// The environment's name.
    pub name: String,
    /// Whether it may be trained on, in a test of transfer to unseen games.
    #[serde(default)]
    pub split: Split,
    /// The score that is normalised to 1.
    pub goal: f64,
    /// What uniformly random actions score on the test seeds. Its mean is normalised to 0; without it, 0 is.
    pub random: Option<Spread>,
    /// What the best action that never changes scores on them.
    pub constant: Option<Constant>,
}

/// The part of a suite that a game is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Split {
    #[default]
    Train,
    Test,
}

/// An action that is held all through an episode, and its score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its number, or a number for each of its parts.
    pub action: Vec<usize>,
    /// Its score.
    #[serde(flatten)]
    pub score: Spread,
}

impl SuiteGame {
    /// 0 for random play, and 1 for the goal.
    pub fn normalised(&self, score: f64) -> f64 {
        (score - self.floor()) / (self.goal - self.floor())
    }

    fn floor(&self) -> f64 {
        self.random.map_or(0.0, |random| random.mean)
    }
}

impl Suite {
    /// Every version of every built-in suite.
    pub fn built_in() -> Vec<Self> {
        BUILT_IN.iter().map(|text| Self::parse(text).expect("the tests read each built-in suite")).collect()
    }

    /// A built-in suite by its name, or one in a `.toml` file. A name without a version means the latest.
    pub fn find(name: &str) -> Result<Self> {
        let wanted = name.to_lowercase();
        if wanted.ends_with(".toml") {
            return Self::read(name)
                .map_err(|problem| Error::Invalid(format!("cannot use the suite {name}: {problem}")));
        }
        let all = Self::built_in();
        let is_wanted = |suite: &&Self| suite.name == wanted || suite.name.starts_with(&format!("{wanted}-v"));
        all.iter().rfind(is_wanted).cloned().ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|suite| suite.name.as_str()).collect();
            Error::Invalid(format!("there is no suite {name:?}; use {}, or a .toml file", names.join(", ")))
        })
    }

    /// A part of it, for a quicker or narrower test. With no `games` and no `split`, all games stay.
    pub fn part(mut self, games: &[String], split: Option<Split>, episodes: Option<u64>) -> Result<Self> {
        if let Some(stranger) = games.iter().find(|name| self.game(name).is_none()) {
            let names: Vec<_> = self.games.iter().map(|game| game.name.as_str()).collect();
            return Err(Error::Invalid(format!("{stranger} is not in {}, which has {}", self.name, names.join(", "))));
        }
        self.games.retain(|game| {
            (games.is_empty() || games.contains(&game.name)) && split.is_none_or(|split| split == game.split)
        });
        self.episodes = episodes.unwrap_or(self.episodes);
        self.check().map_err(Error::Invalid).map(|()| self)
    }

    /// The game of this name, if it is in the suite.
    pub fn game(&self, name: &str) -> Option<&SuiteGame> {
        self.games.iter().find(|game| game.name == name)
    }

    /// The seeds that each game is played on.
    pub fn test_seeds(&self) -> Range<u64> {
        self.first_test_seed..self.first_test_seed + self.episodes
    }

    /// The step at which an episode of this game is cut off.
    pub fn step_limit(&self, spec: &EnvSpec) -> u64 {
        self.max_steps.min(spec.max_steps.unwrap_or(u64::MAX))
    }

    /// The game with the suite's actions and step limit.
    pub fn task(&self, spec: &EnvSpec) -> Result<Task> {
        let scheme = self.settings.actions.as_deref().map_or(Ok(Scheme::default_for(spec)), Scheme::named)?;
        let mut task = Task::new(spec);
        (task.actions, task.max_steps) = (ActionSpace::new(spec, scheme, None)?, Some(self.step_limit(spec)));
        Ok(task)
    }

    /// Whether its games and rules are those of the built-in suite of its name. It may have fewer games or episodes.
    pub(super) fn is_part_of(&self, whole: &Self) -> bool {
        let rules = |suite: &Self| Self { games: Vec::new(), episodes: 0, ..suite.clone() };
        rules(self) == rules(whole) && self.games.iter().all(|game| whole.games.contains(game))
    }

    fn read(path: &str) -> Result<Self, String> {
        if fs::metadata(path).map_err(|error| error.to_string())?.len() > MAX_FILE_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
        }
        let bytes = fs::read(path).map_err(|error| error.to_string())?;
        let suite = Self::parse(&encoding_rs::UTF_8.decode(&bytes).0)?;
        match Self::built_in().iter().any(|whole| whole.name == suite.name && !suite.is_part_of(whole)) {
            true => Err(format!("{} is a built-in suite's name, but its rules differ; give it another", suite.name)),
            false => Ok(suite),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let table: toml::Table = toml::from_str(text).map_err(|error| error.to_string())?;
        if table.get("format").and_then(toml::Value::as_integer) > Some(FORMAT.into()) {
            return Err(format!("its format is newer than {FORMAT}, the latest that this release reads"));
        }
        let suite: Self = toml::from_str(text).map_err(|error| error.to_string())?;
        suite.check().map(|()| suite)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if !(1..=MAX_EPISODES).contains(&self.episodes) {
            return Err(format!("`episodes` is {}, but must be from 1 to {MAX_EPISODES}", self.episodes));
        }
        if self.max_steps == 0 || self.first_test_seed > i64::MAX as u64 {
            return Err("`max_steps` must be at least 1, and `first_test_seed` below 2^63".into());
        }
        if self.games.is_empty() {
            return Err("there is no game to play".into());
        }
        self.settings.actions.as_deref().map(Scheme::named).transpose().map_err(|error| error.to_string())?;
        let mut names = HashSet::new();
        for game in &self.games {
            EnvSpec::new(&game.name, 1, 1).check().map_err(|bad| bad.to_string())?;
            if !names.insert(&game.name) {
                return Err(format!("{} is listed twice", game.name));
            }
            if !(game.goal - game.floor()).is_finite() || game.goal <= game.floor() {
                return Err(format!("the `goal` of {} must be above {}", game.name, game.floor()));
            }
        }
        Ok(())
    }
}
