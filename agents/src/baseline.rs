//! Which agent belongs to which game.

use muniverse::{EnvSpec, Error, Result};

use crate::agent::Agent;
use crate::ctf::{Commander, Dice, Roomba};
use crate::sa1::Policy;
use crate::{ButtonPresser, Perfect, Random, RandomMover, RingMover};

type Make = fn(&EnvSpec, u64) -> Box<dyn Agent>;
/// By name. The first is the baseline.
type Policies = &'static [(&'static str, Make)];

const FAMILIES: [(&str, Policies); 1] = [("jocly", &[("random", |_, seed| Box::new(RandomMover::new(seed)))])];

const GAMES: [(&str, Policies); 4] = [
    (
        "ButtonsAndDoors-v0",
        &[
            ("nearest-to-agent", |_, seed| Box::new(ButtonPresser::new(Policy::NearestToAgent, seed))),
            ("nearest-to-target", |_, seed| Box::new(ButtonPresser::new(Policy::NearestToTarget, seed))),
            ("random", |_, seed| Box::new(ButtonPresser::new(Policy::Random, seed))),
        ],
    ),
    (
        "CaptureTheFlag-v0",
        &[
            ("roomba", |_, seed| Box::new(Commander::new(Roomba::new(seed), Roomba::new(!seed)))),
            ("random", |_, seed| Box::new(Commander::new(Dice::new(seed), Dice::new(!seed)))),
        ],
    ),
    ("RingsAndPoles-v0", &[("htn", |_, _| Box::new(RingMover::default()))]),
    (
        "TicTacToe-v0",
        &[
            ("perfect", |spec, _| Box::new(Perfect::new(spec))),
            ("random", |spec, seed| Box::new(Random::new(spec, seed))),
        ],
    ),
];

/// The agent for one episode of a classic game, a variant of one, or a Jocly game, with its first policy or a named one.
///
/// ```
/// use muniverse::{Env, spec_for_name};
/// use muniverse_agents::{View, baseline};
///
/// let mut env = Env::new(spec_for_name("RingsAndPoles-v0")?)?;
/// let (mut agent, duration) = (baseline(env.spec(), None, 0)?, env.spec().step_duration());
/// env.reset(Some(0))?;
/// for _ in 0..7 {
///     let events = agent.act(&View::of_state(&env.state()?));
///     env.step(duration, &events)?;
/// }
/// assert_eq!(env.state()?["poles"]["C"], serde_json::json!([3, 2, 1]));
/// # Ok::<(), muniverse::Error>(())
/// ```
pub fn baseline(spec: &EnvSpec, policy: Option<&str>, seed: u64) -> Result<Box<dyn Agent>> {
    let base = spec.variant_of.as_ref().unwrap_or(&spec.name);
    let of_family = || FAMILIES.iter().find(|(family, _)| spec.family.as_deref() == Some(family));
    let Some((_, policies)) = GAMES.iter().find(|(game, _)| game == base).or_else(of_family) else {
        let families = FAMILIES.map(|(family, _)| format!("the {family} family")).join(", ");
        let games = format!("{}, and {families}", GAMES.map(|(game, _)| game).join(", "));
        return Err(Error::Invalid(format!("{} has no baseline agent; these games have one: {games}", spec.name)));
    };
    let wanted = policy.unwrap_or(policies[0].0);
    let Some((_, make)) = policies.iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted.replace('_', "-"))) else {
        let names: Vec<_> = policies.iter().map(|(name, _)| *name).collect();
        return Err(Error::Invalid(format!("{base} has no policy {wanted:?}; it has {}", names.join(", "))));
    };
    Ok(make(spec, seed))
}
