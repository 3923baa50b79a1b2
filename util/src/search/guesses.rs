//! Guesses a game's score and end from names and words, with no values given, and tests each guess in play.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::json;

use super::adapter_file::Finding;
use super::history::History;
use super::place::{Hint, Place};
use super::searcher::{Searcher, ask_search};
use crate::support::progress::Progress;
use crate::support::trial::Trial;

const STEPS: usize = 450;
const STEPS_A_LOOK: usize = 3;
const STEPS_A_WALK: usize = 75;
const MAX_GUESSES: usize = 500;
const MAX_CHANGES: usize = 1000;
/// No game ends sooner.
const MIN_STEPS: usize = 3;

/// The scores and the endings that passed, the likeliest first.
pub(crate) fn guess(searcher: &mut Searcher, progress: &Progress) -> Result<[Vec<Finding>; 2]> {
    let random = |seed| Trial::random(searcher.env.spec(), seed, STEPS);
    let trials = [random(0), random(1).idle(), random(2)];
    let (mut places, mut listed) = (Vec::new(), HashSet::new());
    progress.say("looking for a score and an end in random play");
    for trial in &trials[..2] {
        searcher.play(trial, |env, step| {
            if step % STEPS_A_LOOK == 0 {
                let named: Vec<Place> = ask_search(env, "named", json!(step % STEPS_A_WALK == 0))?;
                places.extend(named.into_iter().filter(|place| listed.insert(place.expression.clone())));
            }
            Ok(places.len() < MAX_GUESSES)
        })?;
    }
    let mut histories = vec![Vec::new(); places.len()];
    for trial in trials.iter().filter(|_| !places.is_empty()) {
        progress.say(format!("testing {} guesses with seed {}", places.len(), trial.seed));
        histories
            .iter_mut()
            .zip(searcher.histories(trial, &places, MAX_CHANGES, false)?)
            .for_each(|(all, one)| all.push(one));
    }
    Ok([as_score, as_ending].map(|test| {
        let mut passed: Vec<_> =
            places.iter().zip(&histories).filter_map(|(place, histories)| test(place, histories)).collect();
        passed.sort_by_key(|Finding { place, is_always_readable, .. }| {
            (
                !matches!(place.hint, Some(Hint::Score | Hint::End)),
                !is_always_readable,
                place.kind,
                place.expression.len(),
            )
        });
        passed
    }))
}

fn finding(place: &Place, histories: &[History], keeps_highest: bool, evidence: String) -> Finding {
    Finding {
        place: place.clone(),
        is_always_readable: histories.iter().all(History::is_always_readable),
        keeps_highest,
        evidence,
    }
}

/// A score starts at 0, rises, and falls only to 0.
fn as_score(place: &Place, histories: &[History]) -> Option<Finding> {
    let episodes: Vec<_> = histories.iter().map(History::reported).collect();
    let falls: Vec<_> =
        episodes.iter().flat_map(|changes| changes.windows(2)).filter(|pair| pair[1].1 < pair[0].1).collect();
    let highest = episodes.iter().flatten().fold(0.0, |most: f64, (_, value)| most.max(*value));
    // A number that was only ever read as one value is a constant that appeared late.
    let is_constant =
        histories.iter().flat_map(|history| &history.0).all(|(_, value)| value.is_none_or(|value| value == highest));
    let passes = matches!(place.hint, Some(Hint::Score | Hint::Count))
        && !is_constant
        && episodes.iter().all(|changes| changes[0].1 == episodes[0][0].1 && changes[0].1 < highest)
        && falls.iter().all(|pair| pair[1].1 <= episodes[0][0].1);
    passes.then(|| finding(place, histories, !falls.is_empty(), format!("it rose to {highest}")))
}

/// An end is false at first, and turns true in some episode.
fn as_ending(place: &Place, histories: &[History]) -> Option<Finding> {
    let is_test =
        place.hint == Some(Hint::End) || place.hint == Some(Hint::Lives) && place.expression.ends_with("<= 0");
    let earliest =
        histories.iter().filter_map(History::first_true).min().filter(|step| is_test && *step >= MIN_STEPS)?;
    Some(finding(place, histories, false, format!("it turned true, at the earliest after {earliest} steps")))
}
