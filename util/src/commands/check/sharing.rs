//! The check `shares`: slots in one renderer play as a page does that has a renderer to itself.

use anyhow::{Result, bail, ensure};
use muniverse::{Autoreset, LogKind, VecEnv, VecOptions};

use super::checked_game::CheckedGame;
use crate::support::trial::Trial;

/// The slots' seeds in each round. A seed comes back after other histories, and in another slot.
const ROUNDS: [[u64; 2]; 3] = [[0, 1], [1, 0], [0, 0]];
const STEPS: usize = 30;
const ADVICE: &str = "take `share_renderer` out of the manifest";

pub(super) fn shares_a_renderer(game: &mut CheckedGame) -> Result<()> {
    let spec = game.env.spec().clone();
    if !spec.share_renderer {
        return Ok(());
    }
    let trials = [0, 1].map(|seed| Trial::random(&spec, seed, STEPS));
    let alone = trials.iter().map(|trial| trial.play(&mut game.env)).collect::<Result<Vec<_>>>()?;
    let options = VecOptions {
        env: game.plain_options(),
        browsers: Some(1),
        renderers: Some(1),
        autoreset: Autoreset::Disabled,
        ..VecOptions::default()
    };
    let mut slots = VecEnv::with_options(spec.clone(), 2, options)?;
    for seeds in ROUNDS {
        let mut batch = slots.reset_slots(&[(0, Some(seeds[0])), (1, Some(seeds[1]))])?;
        for number in 0.. {
            let mut next = Vec::new();
            for (index, outcome) in batch.outcomes.iter().enumerate() {
                let seed = seeds[outcome.slot] as usize;
                let (step, frame) = &alone[seed][number];
                let is_last = number + 1 == alone[seed].len();
                let is_same = step.is_none_or(|step| {
                    step.reward == outcome.reward && step.done <= outcome.done() && outcome.terminated <= step.done
                });
                ensure!(
                    is_same && batch.frame(index) == frame.pixels(),
                    "step {number} of seed {seed} differs in a shared renderer; {ADVICE}"
                );
                if !is_last && !outcome.done() {
                    next.push((outcome.slot, trials[seed].steps[number].1.clone()));
                }
            }
            if next.is_empty() {
                break;
            }
            slots.send(spec.step_duration(), next)?;
            batch = slots.recv_all()?;
        }
        for slot in 0..2 {
            if let Some(entry) = slots.log_entries(slot)?.iter().find(|entry| entry.kind == LogKind::OwnRenderer) {
                bail!("{}; {ADVICE}", entry.text);
            }
        }
    }
    Ok(())
}
