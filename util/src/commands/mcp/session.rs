//! The game that a model has open, the moments it has saved, and what each tool replies.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use muniverse::{Error, Snapshot};
use rmcp::model::ContentBlock;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Args;
use super::games::ListGames;
use super::turn::Turn;
use crate::held::Held;
use crate::sitting::Sitting;

const MAX_SAVED: usize = 1000;
const MAX_STATE_BYTES: usize = 200_000;
const NO_GAME: &str = "no game is open; call `reset` with a `game` from `list_games`";

type Reply = Result<Vec<ContentBlock>>;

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
    sitting: Sitting,
    held: Held,
}

pub(super) struct Session {
    args: Args,
    playing: Option<Playing>,
    saved: BTreeMap<String, (Choice, Snapshot)>,
    /// Of the call that is under way.
    pub(super) is_cancelled: Box<dyn Fn() -> bool + Send>,
}

impl Session {
    pub(super) fn new(args: Args) -> Self {
        Self { args, playing: None, saved: BTreeMap::new(), is_cancelled: Box::new(|| false) }
    }

    pub(super) fn list_games(&mut self, request: ListGames) -> Reply {
        Ok(vec![ContentBlock::text(request.answer(&self.args.env.catalogue.all()?))])
    }

    pub(super) fn reset(&mut self, Reset { game, seed, options }: Reset) -> Reply {
        let choice = match (game, &self.playing) {
            (Some(game), _) => Choice { game, options: options.unwrap_or_default() },
            (None, Some(Playing { choice, .. })) => {
                Choice { game: choice.game.clone(), options: options.unwrap_or_else(|| choice.options.clone()) }
            }
            (None, None) => anyhow::bail!("the first `reset` needs a `game`; `list_games` has their names"),
        };
        let playing = self.start(choice, |sitting| sitting.reset(seed))?;
        playing.held = Held::default();
        playing.report(0.0)
    }

    pub(super) fn step(&mut self, turn: Turn) -> Reply {
        let playing = self.playing.as_mut().context(NO_GAME)?;
        ensure!(!playing.sitting.tally.done, "the episode is over; call `reset`, or `restore` a saved moment");
        let mut reward = 0.0;
        for (duration, events) in turn.steps(playing.sitting.spec(), &playing.held)? {
            reward += playing.sitting.step(duration, &events)?;
            events.iter().for_each(|event| playing.held.apply(event));
            if playing.sitting.tally.done || (self.is_cancelled)() {
                break;
            }
        }
        playing.report(reward)
    }

    pub(super) fn observe(&mut self, _: Observe) -> Reply {
        self.playing()?.report(0.0)
    }

    pub(super) fn save(&mut self, Save { name }: Save) -> Reply {
        let Playing { choice, sitting, .. } = self.playing()?;
        let (moment, tally) = ((choice.clone(), sitting.env().save()?), sitting.tally);
        let unused = || (1..).map(|number| format!("moment-{number}")).find(|name| !self.saved.contains_key(name));
        let name = name.or_else(unused).expect("there is always another number");
        ensure!(
            self.saved.len() < MAX_SAVED || self.saved.contains_key(&name),
            "{MAX_SAVED} moments are saved, which is the limit; give the `name` of one to replace"
        );
        let reply = json!({ "name": name, "game": moment.0.game, "steps": tally.steps, "score": tally.score });
        self.saved.insert(name, moment);
        Ok(vec![ContentBlock::text(reply.to_string())])
    }

    pub(super) fn restore(&mut self, Restore { name }: Restore) -> Reply {
        let unknown = || match self.saved.keys().collect::<Vec<_>>() {
            names if names.is_empty() => "nothing is saved yet; call `save` first".into(),
            names => format!("no moment is named {name:?}; those saved are {names:?}"),
        };
        let (choice, snapshot) = self.saved.get(&name).with_context(unknown)?.clone();
        let playing = self.start(choice, |sitting| sitting.restore(&snapshot))?;
        playing.held = Held::default();
        snapshot.steps().flat_map(|step| step.events).for_each(|event| playing.held.apply(&event));
        playing.report(0.0)
    }

    /// If another game, or other options, fail to start, the episode before goes on.
    fn start(&mut self, choice: Choice, how: impl FnOnce(&mut Sitting) -> Result<()>) -> Result<&mut Playing> {
        match self.playing.as_mut().filter(|playing| playing.choice == choice) {
            Some(playing) => how(&mut playing.sitting)?,
            None => {
                let env = self.args.env.open_with(&choice.game, &choice.options).map_err(in_our_terms)?;
                let mut sitting = Sitting::new(env, &self.args.record);
                how(&mut sitting)?;
                self.playing = Some(Playing { choice, sitting, held: Held::default() });
            }
        }
        self.playing()
    }

    fn playing(&mut self) -> Result<&mut Playing> {
        self.playing.as_mut().context(NO_GAME)
    }
}

/// A model cannot run the command that the library's message names.
fn in_our_terms(error: Error) -> anyhow::Error {
    match error {
        Error::UnknownGame { .. } => anyhow!("{}", error.to_string().replace("`muniverse list`", "`list_games`")),
        other => other.into(),
    }
}

impl Playing {
    /// All of it is content: some clients show the model nothing else, and others drop it beside structured content.
    fn report(&mut self, reward: f64) -> Reply {
        let (frame, state, spec) = (self.sitting.frame()?, self.sitting.state()?, self.sitting.spec());
        let mut report = json!(self.sitting.tally);
        report["game"] = json!(spec.name);
        report["seed"] = json!(self.sitting.env().seed());
        report["reward"] = json!(reward);
        report["instructions"] = json!({
            "goal": spec.description,
            "controls": spec.controls,
            "reward": spec.reward,
            "ending": spec.ending,
            "width": spec.width,
            "height": spec.height,
            "keys": spec.key_whitelist.iter().map(|key| key.code()).collect::<Vec<_>>().join(" "),
        });
        match state.to_string().len() {
            _ if state.is_null() => {}
            ..=MAX_STATE_BYTES => report["state"] = state,
            size => report["state"] = json!(format!("left out: its {size} bytes are over {MAX_STATE_BYTES}")),
        }
        let image = ContentBlock::image(BASE64_STANDARD.encode(frame.png()), "image/png");
        Ok(vec![ContentBlock::text(report.to_string()), image])
    }
}
