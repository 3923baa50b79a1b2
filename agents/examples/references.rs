//! Measures the reference scores of a suite's file, and writes them into it: `references FILE [GAME]...`.
//! Without names, it measures the games that have none.

use std::error::Error;
use std::{env, fs};

use muniverse::task::{Action, ActionSpace, Button, Scheme};
use muniverse::{EnvSpec, VecOptions, spec_for_name};
use muniverse_agents::benchmark::{Player, Spread, Suite, play_game};
use toml_edit::{Array, DocumentMut, InlineTable, value};

const SLOTS: usize = 4;
/// Constant actions are compared on these training seeds, and only the best is then measured on the test seeds.
const TRIAL_SEEDS: [u64; 2] = [0, 1];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let (path, named) = (arguments.next().ok_or("name a suite's file")?, arguments.collect::<Vec<_>>());
    let text = fs::read_to_string(&path)?;
    let (suite, mut file): (Suite, DocumentMut) = (toml::from_str(&text)?, text.parse()?);
    let test_seeds: Vec<_> = suite.test_seeds().collect();
    for (index, game) in suite.games.iter().enumerate() {
        if !(named.contains(&game.name) || named.is_empty() && game.random.is_none()) {
            continue;
        }
        let spec = spec_for_name(&game.name)?;
        // It keeps the browser running between players.
        let _open = muniverse::Env::new(spec.clone())?;
        let mut best = (f64::MIN, Vec::new());
        for action in constant_actions(&suite.task(&spec)?.actions) {
            let mean = score(&suite, &spec, &Player::Constant(action.clone()), &TRIAL_SEEDS)?.mean;
            best = if mean > best.0 { (mean, action) } else { best };
        }
        let random = table(score(&suite, &spec, &Player::Random, &test_seeds)?);
        let mut constant = table(score(&suite, &spec, &Player::Constant(best.1.clone()), &test_seeds)?);
        constant.insert("action", best.1.iter().map(|&part| part as i64).collect::<Array>().into());
        println!("{}: random {random}, constant {constant}", game.name);
        (file["games"][index]["random"], file["games"][index]["constant"]) = (value(random), value(constant));
        fs::write(&path, file.to_string())?;
    }
    Ok(())
}

/// Each numbered action that holds something different; or with a pointer, no input and a click in the middle.
fn constant_actions(space: &ActionSpace) -> Vec<Vec<usize>> {
    let sizes = space.sizes();
    if matches!(space.scheme(), Scheme::Discrete | Scheme::Joystick) {
        let held = |index| space.decode(Action::Index(index)).ok();
        let is_new = |&index: &usize| (0..index).all(|earlier| held(earlier) != held(index));
        return (0..sizes[0]).filter(is_new).map(|index| vec![index]).collect();
    }
    let mut click = vec![0; sizes.len()];
    click[..3].copy_from_slice(&[sizes[0] / 2, sizes[1] / 2, Button::Click as usize]);
    vec![vec![0; sizes.len()], click]
}

fn score(suite: &Suite, spec: &EnvSpec, player: &Player, seeds: &[u64]) -> Result<Spread, Box<dyn Error>> {
    let mut scores = Vec::new();
    play_game(suite, spec, player, seeds, SLOTS, VecOptions::default(), |episodes| {
        scores.extend(episodes.iter().map(|episode| episode.score));
        Ok(())
    })?;
    Ok(Spread::of(&scores).ok_or("no episode was played")?)
}

fn table(score: Spread) -> InlineTable {
    let rounded = |number: f64| (number * 1000.0).round() / 1000.0 + 0.0;
    InlineTable::from_iter([("mean", rounded(score.mean)), ("deviation", rounded(score.deviation))])
}
