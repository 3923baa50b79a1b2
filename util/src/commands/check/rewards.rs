//! Warns of rewards that would teach an agent the wrong thing.

use anyhow::Result;
use muniverse::{Env, Step, stored_proof};

use crate::support::trial::Trial;

const STEPS: usize = 200;

/// Each step, with whether it cost a life.
type Episode = Vec<(Step, bool)>;

pub(super) fn warnings(env: &mut Env) -> Result<Vec<String>> {
    let proof = stored_proof(env.spec())?.map(|proof| Trial::recorded(proof.seed(), proof.steps()));
    let random = Trial::random(env.spec(), 0, STEPS);
    let clumsy = [play(env, &random.idle())?, play(env, &random)?];
    let proved = proof.map(|proof| play(env, &proof)).transpose()?;
    let mut warnings = Vec::new();

    // Nobody wins by doing nothing, so the end of a clumsy episode is a death.
    let deaths: Vec<_> =
        clumsy.iter().filter(|episode| ends(episode)).map(|episode| stands_out(episode, episode.len() - 1)).collect();
    let all = || clumsy.iter().chain(&proved);
    let lost_lives =
        all().flat_map(|episode| (0..episode.len()).filter(|&at| episode[at].1).map(|at| stands_out(episode, at)));
    if [deaths, lost_lives.collect()].iter().any(|pays| !pays.is_empty() && pays.iter().all(|pays| *pays)) {
        warnings.push("dying pays, so an agent would learn to die; `score()` must not rise when a life is lost".into());
    }
    if let Some(best) = all().find_map(fall_at_the_end) {
        warnings.push(format!(
            "the score falls back from {best} at the end; keep its highest value in `score()`, or end sooner"
        ));
    }
    Ok(warnings)
}

fn play(env: &mut Env, trial: &Trial) -> Result<Episode> {
    let (mut episode, mut lives, mut has_lives) = (Episode::new(), None, true);
    trial.run(env, |env, step| {
        let now = if has_lives { env.evaluate("muniverse.lives?.()")?.as_f64() } else { None };
        episode.extend(step.map(|step| (step, now.is_some() && now < lives)));
        (lives, has_lives) = (now, now.is_some());
        Ok(())
    })?;
    Ok(episode)
}

fn ends(episode: &Episode) -> bool {
    episode.last().is_some_and(|(step, _)| step.done && !step.truncated)
}

/// Whether a step pays more than any ordinary one, since a game may pay for time alone.
fn stands_out(episode: &Episode, at: usize) -> bool {
    let ordinary = episode.iter().filter(|(step, cost_a_life)| !step.done && !cost_a_life);
    episode[at].0.reward > ordinary.fold(0.0, |most, (step, _)| step.reward.max(most))
}

/// What had been earned, if the last step takes exactly that away.
fn fall_at_the_end(episode: &Episode) -> Option<f64> {
    let ((last, _), earlier) = episode.split_last().filter(|_| ends(episode))?;
    Some(earlier.iter().map(|(step, _)| step.reward).sum())
        .filter(|earned: &f64| *earned > 0.0 && *earned == -last.reward)
}
