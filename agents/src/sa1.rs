//! A solver that tries things until a target is as wanted, after the `Sa1Solver` of iv4xr's aplib.
//! It knows no game: a [`World`] supplies what the agent knows, and how it gets about.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// How many steps it explores before it looks for a candidate again, unless told otherwise.
pub const DEFAULT_BUDGET: NonZeroU32 = NonZeroU32::new(10).unwrap();

/// What an agent knows of a game. Each method that moves gives only the next action.
pub trait World {
    /// Names an entity.
    type Id: Clone + Ord;
    /// One step in the game.
    type Action;

    /// Every entity that has been seen.
    fn entities(&self) -> Vec<Self::Id>;
    /// Whether a known way leads to it.
    fn is_reachable(&self, entity: &Self::Id) -> bool;
    /// From the agent to a known entity.
    fn distance_to(&self, entity: &Self::Id) -> u32;
    /// Nothing, unless both are known.
    fn distance_between(&self, one: &Self::Id, other: &Self::Id) -> Option<u32>;
    /// Towards having it in view. Nothing if it is in view, or cannot be.
    fn refresh(&mut self, entity: &Self::Id) -> Option<Self::Action>;
    /// Towards interacting with it, and whether this action is the interaction. Nothing if it is out of reach.
    fn interact(&mut self, entity: &Self::Id) -> Option<(Self::Action, bool)>;
    /// Towards the nearest place that borders the unseen. Nothing if there is none.
    fn explore(&mut self) -> Option<Self::Action>;
}

/// Which candidate to try next. Ties go by id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// The nearest to the agent.
    #[default]
    NearestToAgent,
    /// The nearest to the target, or to the agent while the target is unknown.
    NearestToTarget,
    /// Any, uniformly.
    Random,
}

/// What the solver does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision<Action> {
    /// Take this action, tell the world what is seen then, and ask again.
    Act(Action),
    /// The predicate holds.
    Succeed,
    /// Nothing is left to try or to explore.
    Fail,
}

type Test<W> = Box<dyn Fn(&W, &<W as World>::Id) -> bool + Send>;

enum Phase<Id> {
    Refreshing,
    Choosing,
    Interacting(Id),
    Exploring { steps_left: u32 },
}

/// One attempt at one target.
pub struct Solver<W: World> {
    target: W::Id,
    is_candidate: Test<W>,
    is_solved: Test<W>,
    policy: Policy,
    budget: NonZeroU32,
    rng: ChaCha8Rng,
    tried: BTreeSet<W::Id>,
    phase: Phase<W::Id>,
}

impl<W: World> Solver<W> {
    /// It tries the entities that `is_candidate` selects, until `is_solved` holds of the target.
    pub fn new(
        target: W::Id,
        is_candidate: impl Fn(&W, &W::Id) -> bool + Send + 'static,
        is_solved: impl Fn(&W, &W::Id) -> bool + Send + 'static,
        policy: Policy,
        seed: u64,
    ) -> Self {
        Self {
            target,
            is_candidate: Box::new(is_candidate),
            is_solved: Box::new(is_solved),
            policy,
            budget: DEFAULT_BUDGET,
            rng: ChaCha8Rng::seed_from_u64(seed),
            tried: BTreeSet::new(),
            phase: Phase::Refreshing,
        }
    }

    /// With another exploration budget, in steps.
    pub fn with_budget(self, budget: NonZeroU32) -> Self {
        Self { budget, ..self }
    }

    /// Decides, from what `world` knows now.
    pub fn decide(&mut self, world: &mut W) -> Decision<W::Action> {
        loop {
            let action = match std::mem::replace(&mut self.phase, Phase::Choosing) {
                Phase::Refreshing => world.refresh(&self.target).map(|action| (action, Phase::Refreshing)),
                Phase::Choosing if (self.is_solved)(world, &self.target) => return Decision::Succeed,
                Phase::Choosing => match self.choose(world) {
                    Some(candidate) => self.interact(world, candidate),
                    None => match explore(world, self.budget.get()) {
                        None => return Decision::Fail,
                        exploring => exploring,
                    },
                },
                Phase::Interacting(candidate) => self.interact(world, candidate),
                Phase::Exploring { steps_left } => explore(world, steps_left),
            };
            if let Some((action, phase)) = action {
                self.phase = phase;
                return Decision::Act(action);
            }
        }
    }

    fn choose(&mut self, world: &W) -> Option<W::Id> {
        let mut candidates = world.entities();
        candidates.retain(|id| !self.tried.contains(id) && (self.is_candidate)(world, id) && world.is_reachable(id));
        candidates.sort();
        let chosen = match self.policy {
            Policy::Random => candidates.choose(&mut self.rng),
            Policy::NearestToAgent => candidates.iter().min_by_key(|id| world.distance_to(id)),
            Policy::NearestToTarget => candidates
                .iter()
                .min_by_key(|id| world.distance_between(id, &self.target).unwrap_or_else(|| world.distance_to(id))),
        };
        self.tried.extend(chosen.cloned());
        chosen.cloned()
    }

    fn interact(&mut self, world: &mut W, candidate: W::Id) -> Option<(W::Action, Phase<W::Id>)> {
        let Some((action, is_last)) = world.interact(&candidate) else {
            // The way turned out to be shut, and may open again.
            if !world.is_reachable(&candidate) {
                self.tried.remove(&candidate);
            }
            return None;
        };
        Some((action, if is_last { Phase::Refreshing } else { Phase::Interacting(candidate) }))
    }
}

fn explore<W: World>(world: &mut W, steps: u32) -> Option<(W::Action, Phase<W::Id>)> {
    let steps_left = steps.checked_sub(1)?;
    Some((world.explore()?, Phase::Exploring { steps_left }))
}

#[cfg(test)]
mod tests {
    use super::{Decision, Policy, Solver, World};

    /// Exploring finds a lever and a key at once. The way to the lever looks open, but only the key opens it.
    #[derive(Default)]
    struct Vault(Vec<&'static str>);

    impl World for Vault {
        type Id = &'static str;
        type Action = &'static str;

        fn entities(&self) -> Vec<&'static str> {
            if self.0.is_empty() { vec![] } else { vec!["key", "lever"] }
        }

        fn is_reachable(&self, id: &&str) -> bool {
            *id == "key" || !self.0.contains(&"walk") || self.0.contains(&"key")
        }

        fn distance_to(&self, id: &&str) -> u32 {
            u32::from(*id == "key")
        }

        fn distance_between(&self, _: &&str, _: &&str) -> Option<u32> {
            None
        }

        fn refresh(&mut self, _: &&str) -> Option<&'static str> {
            None
        }

        fn interact(&mut self, id: &&'static str) -> Option<(&'static str, bool)> {
            self.is_reachable(id).then(|| if self.0.contains(&"walk") { (*id, true) } else { ("walk", false) })
        }

        fn explore(&mut self) -> Option<&'static str> {
            Some("explore")
        }
    }

    #[test]
    fn it_explores_for_its_budget_and_returns_to_a_candidate_whose_way_was_shut() {
        let is_open = |vault: &Vault, _: &&str| vault.0.contains(&"lever");
        let solver = Solver::new("vault", |_, _| true, is_open, Policy::NearestToTarget, 0);
        let (mut solver, mut vault) = (solver.with_budget(2.try_into().unwrap()), Vault::default());
        while let Decision::Act(action) = solver.decide(&mut vault) {
            vault.0.push(action);
            assert!(vault.0.len() < 9);
        }
        assert_eq!(vault.0, ["explore", "explore", "walk", "key", "lever"]);
    }
}
