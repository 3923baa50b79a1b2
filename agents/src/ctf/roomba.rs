//! The policy `roomba`. Its rules are in the game's own `opponents.js`, where they play red. The game's content hash
//! covers that file, so it is the one copy, and it runs here in an embedded JavaScript engine.

use std::cell::RefCell;
use std::rc::Rc;

use muniverse::spec_for_name;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{CatchResultExt, Context, Ctx, Function, Module, Object, Runtime};
use serde_json::{Value, json};

use super::policy::{Policy, PolicyError};
use super::state::{State, Team};
use crate::grid::Move;

const OPPONENTS: &str = "opponents.js";
const CHANCE: &str = "chance.js";
const FLAG_CHANNEL: usize = 2;
const GROUND_UNIT_CHANNEL: usize = 4;

thread_local! {
    static ENGINE: RefCell<Option<Context>> = const { RefCell::new(None) };
}

/// Each unit keeps its heading until something turns it: a wall, a whim, the enemy's flag or an enemy.
#[derive(Clone, Debug)]
pub struct Roomba {
    rng: ChaCha8Rng,
    headings: Vec<usize>,
}

impl Roomba {
    /// The same seed and states give the same orders.
    pub fn new(seed: u64) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), headings: Vec::new() }
    }
}

impl Policy for Roomba {
    fn orders(&mut self, state: &State, team: Team) -> Result<Vec<Move>, PolicyError> {
        let engine = match ENGINE.take() {
            Some(engine) => engine,
            None => start_engine()?,
        };
        let (turn, rng) = (describe(state, team, &self.headings), Rc::new(RefCell::new(self.rng.clone())));
        self.headings = engine.with(|js| {
            let steer_team = || {
                let (for_index, for_happens, random) = (Rc::clone(&rng), Rc::clone(&rng), Object::new(js.clone())?);
                let index = move |count: usize| for_index.borrow_mut().random_range(..count);
                let happens = move |probability: f64| for_happens.borrow_mut().random_bool(probability);
                random.set("index", Function::new(js.clone(), index)?)?;
                random.set("happens", Function::new(js.clone(), happens)?)?;
                let export = |module, name| Module::import(&js, module)?.finish::<Object>()?.get::<_, Function>(name);
                export(CHANCE, "steerTeam")?.call((
                    js.json_parse(turn.to_string())?,
                    export(OPPONENTS, "steer")?,
                    random,
                ))
            };
            steer_team().catch(&js).map_err(|error| format!("the roomba policy failed: {error}"))
        })?;
        self.rng = rng.borrow().clone();
        ENGINE.set(Some(engine));
        Ok(self.headings.iter().map(|&heading| Move::ALL[heading]).collect())
    }
}

fn start_engine() -> Result<Context, PolicyError> {
    let runtime = Runtime::new()?;
    runtime.set_loader(GameModules, GameModules);
    Ok(Context::full(&runtime)?)
}

/// The game's modules by their file names, with `roomba.js` in place of its random choices.
struct GameModules;

impl Resolver for GameModules {
    fn resolve(&mut self, _: &Ctx, _: &str, path: &str, _: Option<ImportAttributes>) -> rquickjs::Result<String> {
        Ok(path.rsplit('/').next().unwrap_or(path).to_owned())
    }
}

impl Loader for GameModules {
    fn load<'js>(&mut self, js: &Ctx<'js>, name: &str, _: Option<ImportAttributes>) -> rquickjs::Result<Module<'js>> {
        let from_game = || {
            let file = spec_for_name("CaptureTheFlag-v0").and_then(|spec| muniverse::game_file(&spec, name));
            file.map_err(|error| rquickjs::Error::new_loading_message(name, error.to_string()))
        };
        let source = match name {
            CHANCE => include_str!("roomba.js").into(),
            // The page has no need of `steer` by itself, so the file does not export it.
            OPPONENTS => [from_game()?, "export { steer };".into()].concat(),
            _ => from_game()?,
        };
        Module::declare(js.clone(), name, source)
    }
}

/// A `Turn` of `roomba.js`.
fn describe(state: &State, team: Team, headings: &[usize]) -> Value {
    let showing = |channel: usize, value: i8| {
        let rows = state.views[team].iter().enumerate();
        let cells =
            rows.flat_map(|(row, cells)| cells.iter().enumerate().map(move |(column, cell)| ([row, column], cell)));
        cells.filter(|(_, cell)| cell[channel] == value).map(|(position, _)| position).collect::<Vec<_>>()
    };
    json!({
        "team": team,
        "terrain": state.terrain,
        "positions": state.units[team].iter().map(|unit| unit.pos).collect::<Vec<_>>(),
        "headings": headings,
        "friends": showing(GROUND_UNIT_CHANNEL, 1),
        "enemies": showing(GROUND_UNIT_CHANNEL, -1),
        "flag": showing(FLAG_CHANNEL, -1).first(),
    })
}
