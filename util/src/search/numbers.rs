//! Finds the places that held given numbers, and tries them in other episodes.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::finding::{Candidates, Finding, Role};
use super::history::{History, change_at, flickers, is_cleared};
use super::place::{Hint, Kind, Place};
use super::searcher::{Searcher, ask_search};
use crate::support::progress::Progress;
use crate::support::trial::Trial;

const MAX_PLACES: usize = 2000;
const MAX_CHANGES: usize = 20_000;
const MAX_TRIAL_STEPS: usize = 600;
/// A number on the screen may lag behind its variable, so two places differ only once both have stood for this long.
const STEADY_STEPS: usize = 5;
/// No episode of the same length scores this many times more than another. An address that has moved reads so.
const MAX_GROWTH: f64 = 1000.0;

/// The number that the game showed after each of some steps.
pub(crate) type Given = BTreeMap<usize, f64>;

/// The first of the places that have held each number.
#[derive(Deserialize)]
pub(crate) struct Listed {
    pub(crate) count: usize,
    pub(crate) places: Vec<Place>,
}

struct Candidate {
    place: Place,
    /// As an adapter would report them: in the recorded episode, then in the others.
    values: Vec<Vec<(usize, f64)>>,
    is_always_readable: bool,
    keeps_highest: bool,
    /// In how many episodes it did what a score or a count of lives does not.
    faults: usize,
}

pub(crate) fn find_number(
    searcher: &mut Searcher,
    trial: &Trial,
    given: &Given,
    role: Role,
    progress: &Progress,
) -> Result<Candidates> {
    progress.say("searching the page");
    searcher.play(trial, |env, step| {
        if let Some(value) = given.get(&step) {
            ask_search::<()>(env, "narrow", json!(value))?;
        }
        Ok(given.range(step + 1..).next().is_some())
    })?;
    let Listed { count, places } = searcher.ask("numbers", json!(MAX_PLACES))?;
    let mut found = judge_numbers(searcher, trial, given, places, role, progress)?;
    if count > MAX_PLACES {
        found.doubt = Some(format!("{count} places fit, and only {MAX_PLACES} were tried; give more values"));
    }
    Ok(found)
}

/// Plays the trial in a fresh page and on other seeds, and keeps the places that behave.
pub(crate) fn judge_numbers(
    searcher: &mut Searcher,
    trial: &Trial,
    given: &Given,
    places: Vec<Place>,
    role: Role,
    progress: &Progress,
) -> Result<Candidates> {
    progress.say(format!("trying {} places in a fresh page", places.len()));
    let recorded = searcher.histories(trial, &places, MAX_CHANGES, false)?;
    let fits = |history: &History| given.iter().all(|(step, value)| change_at(&history.reported(), *step).1 == *value);
    let fitting = places.into_iter().zip(recorded).filter(|(_, history)| fits(history));
    let (places, mut histories): (Vec<_>, Vec<_>) = fitting.map(|(place, history)| (place, vec![history])).unzip();

    let steps = trial.steps.len().min(MAX_TRIAL_STEPS);
    let random = |offset| Trial::random(searcher.env.spec(), trial.seed.wrapping_add(offset), steps);
    let others = [trial.reseeded().cut(steps), random(2), random(3)];
    for other in others.iter().filter(|_| !places.is_empty()) {
        progress.say(format!("trying {} places with seed {}", places.len(), other.seed));
        histories
            .iter_mut()
            .zip(searcher.histories(other, &places, MAX_CHANGES, true)?)
            .for_each(|(all, one)| all.push(one));
    }
    let candidates = places.into_iter().zip(histories).map(|(place, histories)| assess(place, &histories, given, role));
    let (candidates, unfinished) = sift(candidates.collect(), role);
    let (findings, doubt) = choose(candidates, trial.steps.len(), role);
    Ok(Candidates { findings, doubt, unfinished })
}

fn assess(place: Place, histories: &[History], given: &Given, role: Role) -> Candidate {
    let mut values: Vec<_> = histories.iter().map(History::reported).collect();
    let (start, largest) = (values[0][0].1, given.values().fold(1.0, |most: f64, value| most.max(value.abs())));
    let is_whole = given.values().all(|value| value.fract() == 0.0);
    let is_faulty = |changes: &&Vec<(usize, f64)>| {
        let is_wild =
            |(_, value): &(usize, f64)| value.abs() > MAX_GROWTH * largest || is_whole && value.fract() != 0.0;
        changes[0].1 != start || changes.iter().any(is_wild) || flickers(changes)
    };
    let faults = values.iter().filter(is_faulty).count();
    let keeps_highest = role == Role::Score && given.values().is_sorted() && is_cleared(&values);
    if keeps_highest {
        values.iter_mut().for_each(|changes| changes.dedup_by(|later, earlier| later.1 <= earlier.1));
    }
    let is_always_readable = histories.iter().all(History::is_always_readable);
    Candidate { place, values, is_always_readable, keeps_highest, faults }
}

impl Candidate {
    fn starts_at_zero(&self) -> bool {
        self.values[0][0].1 == 0.0
    }

    fn changes_on_other_seeds(&self) -> bool {
        self.values[1..].iter().any(|changes| changes.len() > 1)
    }

    /// A step of one episode after which the two clearly differ.
    fn difference(&self, other: &Self, episode: usize, steps: usize) -> Option<usize> {
        let [ours, theirs] = [self, other].map(|each| &each.values[episode]);
        let mut moments: Vec<_> = ours.iter().chain(theirs).map(|(step, _)| step + STEADY_STEPS).collect();
        moments.sort_unstable();
        moments.into_iter().filter(|step| *step <= steps).find(|&step| {
            let [(our_step, our), (their_step, their)] = [ours, theirs].map(|changes| change_at(changes, step));
            our != their && our_step.max(their_step) + STEADY_STEPS <= step
        })
    }

    fn differs_on_other_seeds(&self, other: &Self, steps: usize) -> bool {
        (1..self.values.len()).any(|episode| self.difference(other, episode, steps.min(MAX_TRIAL_STEPS)).is_some())
    }
}

/// Those that behaved best, and the fewest digits that a reading of the frame lacks.
fn sift(candidates: Vec<Candidate>, role: Role) -> (Vec<Candidate>, Option<String>) {
    let (unfinished, mut candidates): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|each| !each.place.lacks.is_empty());
    if candidates.iter().any(|each| each.place.hint == Some(role.hint())) {
        candidates.retain(|each| !each.place.is_element());
    }
    let fewest = candidates.iter().map(|each| each.faults).min();
    candidates.retain(|each| Some(each.faults) == fewest);
    // An address that has moved is left with a number that never changes. So is a score that takes skill.
    if candidates.iter().any(Candidate::changes_on_other_seeds) {
        candidates.retain(|each| each.changes_on_other_seeds() || each.place.hint == Some(role.hint()));
    } else if unfinished.iter().any(Candidate::changes_on_other_seeds) {
        candidates.retain(|each| each.place.kind != Kind::Memory);
    }
    if role == Role::Score && candidates.iter().any(Candidate::starts_at_zero) {
        candidates.retain(Candidate::starts_at_zero);
    }
    if candidates.iter().any(|each| !each.place.is_indirect) {
        candidates.retain(|each| !each.place.is_indirect);
    }
    (candidates, unfinished.into_iter().map(|each| each.place.lacks).min_by_key(String::len))
}

fn choose(mut candidates: Vec<Candidate>, steps: usize, role: Role) -> (Vec<Finding>, Option<String>) {
    candidates.sort_by_key(|Candidate { place, is_always_readable, .. }| {
        (place.hint == Some(Hint::Record), place.hint != Some(role.hint()), !is_always_readable, place.kind)
    });

    // Each group holds the candidates that agree with its first in every episode.
    let mut groups = Vec::<Vec<Candidate>>::new();
    for candidate in candidates {
        let agrees = |first: &Candidate| {
            first.difference(&candidate, 0, steps).is_none() && !first.differs_on_other_seeds(&candidate, steps)
        };
        match groups.iter_mut().find(|group| agrees(&group[0])) {
            Some(group) => group.push(candidate),
            None => groups.push(vec![candidate]),
        }
    }
    let weight = |group: &[Candidate]| group.iter().map(|each| each.place.weight()).sum::<usize>();
    groups.sort_by_key(|group| std::cmp::Reverse(weight(group)));
    let doubt = groups.split_first().and_then(|(best, rivals)| {
        // The values were read off the screen. So beside a text that shows them, an unnamed place is a spare copy.
        let is_shown = |each: &Candidate| each.place.kind == Kind::Text && each.place.hint != Some(Hint::Record);
        let could_be_meant = |each: &Candidate| is_shown(each) || each.place.hint == Some(role.hint());
        let rivals: Vec<_> =
            rivals.iter().filter(|rival| !best.iter().any(is_shown) || rival.iter().any(could_be_meant)).collect();
        let mut telling: Vec<_> = rivals.iter().filter_map(|rival| best[0].difference(&rival[0], 0, steps)).collect();
        telling.sort_unstable();
        telling.dedup();
        let telling: Vec<_> = telling.iter().take(4).map(usize::to_string).collect();
        if !telling.is_empty() {
            Some(format!("more values are needed to choose; the places differ after step {}", telling.join(", ")))
        } else if rivals.first().is_some_and(|rival| 2 * weight(rival) > weight(best)) {
            Some(
                "more values are needed to choose; the places differ only on other seeds, so use a longer recording"
                    .into(),
            )
        } else {
            (best[0].faults > usize::from(best[0].place.kind != Kind::Memory))
                .then(|| "even the likeliest place reads wrongly on other seeds, as an address that moves does".into())
        }
    });
    (groups.into_iter().flatten().map(Candidate::into_finding).collect(), doubt)
}

impl Candidate {
    fn into_finding(self) -> Finding {
        let last = |changes: &Vec<(usize, f64)>| changes[changes.len() - 1].1.to_string();
        let evidence = match self.changes_on_other_seeds() {
            true => format!(
                "on other seeds it came to {}",
                self.values[1..].iter().map(last).collect::<Vec<_>>().join(", ")
            ),
            false => "on other seeds it never changed, so it is not confirmed".into(),
        };
        let evidence = if self.keeps_highest {
            format!("{evidence}; the game clears it, so its highest is kept")
        } else {
            evidence
        };
        let Self { place, is_always_readable, keeps_highest, .. } = self;
        Finding { place, is_always_readable, keeps_highest, evidence }
    }
}
