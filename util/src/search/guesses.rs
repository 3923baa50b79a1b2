//! Guesses a game's score and end from names and words, with no values given, and tests each guess in play.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::json;

use super::finding::Finding;
use super::history::{History, flickers, is_cleared};
use super::place::{Hint, Kind, Place};
use super::searcher::{Searcher, ask_search};
use crate::support::inspector::stop_drawing;
use crate::support::progress::Progress;
use crate::support::trial::Trial;

const STEPS: usize = 450;
const STEPS_A_LOOK: usize = 3;
const STEPS_A_WALK: usize = 75;
const MAX_GUESSES: usize = 500;
const MAX_CHANGES: usize = 1000;
/// No game ends sooner.
const MIN_STEPS: usize = 3;
const MIN_LASTING: usize = 45;
/// A variable that does not start at 0 must grow so many times over, as a threshold for the next level seldom does.
const MIN_GROWTH: f64 = 3.0;
/// Which of the trials has no input.
const IDLE: usize = 1;

/// The scores and the endings that passed, the likeliest first.
pub(crate) fn guess(searcher: &mut Searcher, progress: &Progress) -> Result<[Vec<Finding>; 2]> {
    let random = |seed| Trial::random(searcher.env.spec(), seed, STEPS);
    let trials = [random(0), random(1).idle(), random(2)];
    let (mut places, mut listed) = (Vec::new(), HashSet::new());
    progress.say("looking for a score and an end in random play");
    for trial in &trials[..2] {
        searcher.play(trial, |env, step| {
            if step == 0 {
                stop_drawing(env)?;
            }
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
    let guesses = || places.iter().zip(&histories);
    let mut scores = likeliest_first(guesses().filter_map(|(place, histories)| as_score(place, histories)).collect());
    let histories_of = |score: &Finding| {
        guesses().find(|(place, _)| place.expression == score.place.expression).map_or(&[][..], |(_, all)| all)
    };
    // A score that changes only once may be the one on the last screen, which would pay nothing during play.
    let is_live = |score: &Finding| histories_of(score).iter().any(|history| history.reported().len() > 2);
    scores.sort_by_cached_key(|score| (score.place.hint != Some(Hint::Score), !is_live(score)));
    let score = scores.first().map_or(&[][..], histories_of);
    let endings = guesses().filter_map(|(place, histories)| as_ending(place, histories, score));
    Ok([scores, likeliest_first(endings.collect())])
}

fn likeliest_first(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|Finding { place, is_always_readable, .. }| {
        let says_game_over = place.hint == Some(Hint::End) && place.kind == Kind::Text;
        // Sounds and animations stop playing too.
        let is_named = matches!(place.hint, Some(Hint::Score | Hint::End)) && !place.expression.ends_with("=== false");
        let is_weak = !is_named && place.hint == Some(Hint::End);
        // A button or a key may load a page too.
        (
            place.is_leaving(),
            !says_game_over,
            !is_named,
            is_weak,
            !is_always_readable,
            place.kind,
            place.expression.len(),
        )
    });
    findings
}

fn finding(place: &Place, histories: &[History], keeps_highest: bool, evidence: String) -> Finding {
    Finding {
        place: place.clone(),
        is_always_readable: histories.iter().all(History::is_always_readable),
        keeps_highest,
        evidence,
    }
}

/// A score starts at 0, and rises. One that is called so may have counted a little while the game was started.
fn as_score(place: &Place, histories: &[History]) -> Option<Finding> {
    let episodes: Vec<_> = histories.iter().map(History::reported).collect();
    let highest = episodes.iter().flatten().fold(0.0, |most: f64, (_, value)| most.max(*value));
    // A number that was only ever read as one value is a constant that appeared late.
    let is_constant =
        histories.iter().flat_map(|history| &history.0).all(|(_, value)| value.is_none_or(|value| value == highest));
    let never_falls = episodes.iter().all(|changes| changes.is_sorted_by_key(|(_, value)| *value));
    let least_growth = if place.kind == Kind::Text { 1.0 } else { MIN_GROWTH };
    let starts_low = |start: f64| start == 0.0 || place.hint == Some(Hint::Score) && least_growth * start < highest;
    // A name such as `points` may be a polygon's, whose count goes from 0 to one value.
    let counts_up = episodes.iter().flatten().any(|(_, value)| *value > 0.0 && *value < highest);
    let passes = (place.hint == Some(Hint::Score)
        || place.hint == Some(Hint::Count) && counts_up && (never_falls || is_cleared(&episodes)))
        && !is_constant
        && highest > 0.0
        && episodes.iter().all(|changes| starts_low(changes[0].1) && !flickers(changes));
    passes.then(|| finding(place, histories, is_cleared(&episodes), format!("it rose to {highest}")))
}

/// An end is false at first, turns true in some episode, and stops the score. A flag that soon clears with no input is
/// of one life only.
fn as_ending(place: &Place, histories: &[History], score: &[History]) -> Option<Finding> {
    let is_test =
        place.hint == Some(Hint::End) || place.hint == Some(Hint::Lives) && place.expression.ends_with("<= 0");
    let is_brief =
        histories[IDLE].reported().windows(2).any(|pair| pair[1].1 == 0.0 && pair[1].0 - pair[0].0 < MIN_LASTING);
    let scores_on = histories.iter().zip(score).any(|(own, score)| {
        own.first_true().is_some_and(|end| score.last_rise_since(end).is_some_and(|step| step > end + MIN_LASTING))
    });
    let passes = is_test && (!is_brief && !scores_on || place.kind == Kind::Text || place.is_leaving());
    let earliest =
        histories.iter().filter_map(History::first_true).min().filter(|step| passes && *step >= MIN_STEPS)?;
    Some(finding(place, histories, false, format!("it turned true, at the earliest after {earliest} steps")))
}
