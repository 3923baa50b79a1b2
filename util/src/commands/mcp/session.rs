//! The game that a model has open, the moments it has saved, and what each tool replies.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use muniverse::{Error, Snapshot};
use rmcp::model::ContentBlock;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::args::Sent;
use super::games::ListGames;
use super::reply::{Reply, report};
use super::step::Step;
use crate::support::flags::{EnvFlags, RecordFlags};
use crate::support::play_session::PlaySession;

const MAX_SAVED: usize = 1000;
const NO_GAME: &str = "no game is open; call `reset` with a `game` from `list_games`";

/// Starts a new episode, and returns its first frame with the game's instructions. It ends the episode before.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Reset {
    /// A name from `list_games`. Leave it out to play the same game again.
    game: Option<String>,
    /// The same seed and inputs give the same episode. Random unless given.
    seed: Option<u64>,
    /// Options of the game's own, if it has any.
    options: Option<Map<String, Value>>,
}

/// Returns the current frame, score and state again. No game time passes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Observe {}

/// Remembers this exact moment, so that `restore` can return to it, even from another game.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Save {
    /// What to call it; it replaces a moment of the same name. A name is made up unless given.
    name: Option<String>,
}

/// Returns to a moment that `save` remembered, any number of times.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Restore {
    /// The name that `save` returned.
    name: String,
}

/// A game with the options that the model chose for it.
#[derive(Clone, PartialEq)]
struct Choice {
    game: String,
    options: Map<String, Value>,
}

struct Playing {
    choice: Choice,
    session: PlaySession,
}

pub(super) struct Session {
    env: EnvFlags,
    record: RecordFlags,
    playing: Option<Playing>,
    saved: BTreeMap<String, (Choice, Snapshot)>,
    sent: Sent,
}

impl Session {
    pub(super) fn new(env: EnvFlags, record: RecordFlags, sent: Sent) -> Self {
        Self { env, record, playing: None, saved: BTreeMap::new(), sent }
    }

    pub(super) fn list_games(&mut self, request: ListGames) -> Reply {
        Ok(vec![ContentBlock::text(request.answer(&self.env.catalogue.all()?))])
    }

    pub(super) fn reset(&mut self, Reset { game, seed, options }: Reset) -> Reply {
        let choice = match (game, &self.playing) {
            (Some(game), _) => Choice { game, options: options.unwrap_or_default() },
            (None, Some(Playing { choice, .. })) => {
                Choice { game: choice.game.clone(), options: options.unwrap_or_else(|| choice.options.clone()) }
            }
            (None, None) => anyhow::bail!("the first `reset` needs a `game`; `list_games` has their names"),
        };
        self.start(choice, |session| session.reset(seed))
    }

    pub(super) fn step(&mut self, request: Step, is_cancelled: &dyn Fn() -> bool) -> Reply {
        let playing = self.playing.as_mut().context(NO_GAME)?;
        ensure!(!playing.session.progress.is_done(), "the episode is over; call `reset`, or `restore` a saved moment");
        let mut reward = 0.0;
        for (duration, events) in request.steps(&playing.session)? {
            reward += playing.session.step(duration, &events)?;
            if playing.session.progress.is_done() || is_cancelled() {
                break;
            }
        }
        report(&mut playing.session, reward, self.sent)
    }

    pub(super) fn observe(&mut self, _: Observe) -> Reply {
        report(&mut self.playing.as_mut().context(NO_GAME)?.session, 0.0, self.sent)
    }

    pub(super) fn save(&mut self, Save { name }: Save) -> Reply {
        let Playing { choice, session } = self.playing.as_mut().context(NO_GAME)?;
        let (moment, progress) = ((choice.clone(), session.env().save()?), session.progress.clone());
        let unused = || (1..).map(|number| format!("moment-{number}")).find(|name| !self.saved.contains_key(name));
        let name = name.or_else(unused).expect("there is always another number");
        ensure!(
            self.saved.len() < MAX_SAVED || self.saved.contains_key(&name),
            "{MAX_SAVED} moments are saved, which is the limit; give the `name` of one to replace"
        );
        let reply = json!({ "name": name, "game": moment.0.game, "steps": progress.steps, "score": progress.score });
        self.saved.insert(name, moment);
        Ok(vec![ContentBlock::text(reply.to_string())])
    }

    pub(super) fn restore(&mut self, Restore { name }: Restore) -> Reply {
        let unknown = || match self.saved.keys().collect::<Vec<_>>() {
            names if names.is_empty() => "nothing is saved yet; call `save` first".into(),
            names => format!("no moment is named {name:?}; those saved are {names:?}"),
        };
        let (choice, snapshot) = self.saved.get(&name).with_context(unknown)?.clone();
        self.start(choice, |session| session.restore(&snapshot))
    }

    /// If another game, or other options, fail to start, the episode before goes on.
    fn start(&mut self, choice: Choice, how: impl FnOnce(&mut PlaySession) -> Result<()>) -> Reply {
        match self.playing.as_mut().filter(|playing| playing.choice == choice) {
            Some(playing) => how(&mut playing.session)?,
            None => {
                let env = self.env.open_with(&choice.game, &choice.options).map_err(in_our_terms)?;
                let mut session = PlaySession::new(env, &self.record);
                how(&mut session)?;
                self.playing = Some(Playing { choice, session });
            }
        }
        self.observe(Observe {})
    }
}

/// A model cannot run the command that the library's message names.
fn in_our_terms(error: Error) -> anyhow::Error {
    match error {
        Error::UnknownGame { name, suggestions } => {
            let near = if suggestions.is_empty() {
                String::new()
            } else {
                format!("did you mean {}? ", suggestions.join(" or "))
            };
            anyhow!("there is no game named {name:?}; {near}`list_games` shows them all")
        }
        other => other.into(),
    }
}
