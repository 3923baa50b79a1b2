//! Finds tests that turn true when a game ends. Nobody says when other episodes end, so the tests vote on that.

use std::cmp::Reverse;

use anyhow::Result;
use serde_json::Value;

use super::finding::{Candidates, Finding};
use super::history::History;
use super::place::{Hint, Kind, Place};
use super::searcher::{Searcher, ask_search};
use crate::support::progress::Progress;
use crate::support::trial::Trial;

/// How many steps before the given one a test may turn true. A game often knows of its end before it shows it.
pub(crate) const MAX_LEAD: usize = 45;
const MOMENTS_BEFORE: usize = 6;
const TRIAL_STEPS: std::ops::RangeInclusive<usize> = 300..=4000;
/// Tests agree on an end if they put it within this many steps.
const TOLERANCE: usize = 3;
/// Unreadable, false, true.
const MAX_CHANGES: usize = 8;

struct Candidate {
    place: Place,
    /// How many steps before the given one it turned true.
    lead: usize,
    /// In each other episode, the step that it would have us give.
    ends: Vec<Option<usize>>,
    is_always_readable: bool,
}

impl Candidate {
    /// What changed just as the end showed is likelier to belong to it.
    fn weight(&self) -> usize {
        self.place.weight() * if self.lead <= TOLERANCE { 2 } else { 1 }
    }
}

/// The likeliest first. The game has ended after `end` steps of the trial.
pub(crate) fn find_ending(
    searcher: &mut Searcher,
    trial: &Trial,
    end: usize,
    progress: &Progress,
) -> Result<Candidates> {
    progress.say("searching the page");
    let (trial, last_before) = (trial.clone().cut(end), end - MAX_LEAD.min(end.div_ceil(2)));
    searcher.play(&trial, |env, step| {
        if (0..MOMENTS_BEFORE).any(|moment| step == moment * last_before / (MOMENTS_BEFORE - 1)) {
            ask_search::<()>(env, "noteBeforeEnd", Value::Null)?;
        }
        Ok(true)
    })?;
    let places: Vec<Place> = searcher.ask("endings", Value::Null)?;

    progress.say(format!("trying {} tests in a fresh page", places.len()));
    let recorded = searcher.histories(&trial, &places, MAX_CHANGES, false)?;
    let mut candidates: Vec<_> = places
        .into_iter()
        .zip(recorded)
        .filter_map(|(place, history)| {
            let lead = end - history.first_true().filter(|step| *step > last_before)?;
            Some(Candidate { place, lead, ends: Vec::new(), is_always_readable: history.is_always_readable() })
        })
        .collect();

    let (spec, steps) = (searcher.env.spec(), (2 * end).clamp(*TRIAL_STEPS.start(), *TRIAL_STEPS.end()));
    let random = |offset| Trial::random(spec, trial.seed.wrapping_add(offset), steps);
    let others = [random(1).idle(), random(2), random(3), random(4)];
    let places: Vec<_> = candidates.iter().map(|each| each.place.clone()).collect();
    for other in others.iter().filter(|_| !places.is_empty()) {
        progress.say(format!("trying {} tests with seed {}", places.len(), other.seed));
        for (candidate, history) in candidates.iter_mut().zip(searcher.histories(other, &places, MAX_CHANGES, false)?) {
            candidate.ends.push(History::first_true(&history).map(|step| step + candidate.lead));
            candidate.is_always_readable &= history.is_always_readable();
        }
    }
    Ok(rank(candidates, end, others.len()))
}

/// One byte may be a pixel, which any sprite could colour. So if the likeliest test is of a byte, and others far from it
/// turned true at just the same steps, the end is that three of them are true at once.
fn join_addresses(ranked: &[&Candidate]) -> Option<Candidate> {
    let best = ranked.first().filter(|best| best.place.kind == Kind::Memory)?;
    let is_alike =
        |each: &&&Candidate| (each.place.kind, each.lead, &each.ends) == (Kind::Memory, best.lead, &best.ends);
    let alike: Vec<_> = ranked.iter().filter(is_alike).collect();
    let chosen = [0, alike.len() / 2, alike.len() - 1].map(|index| alike[index]);
    (alike.len() >= chosen.len()).then(|| Candidate {
        place: Place { expression: chosen.map(|each| &*each.place.expression).join(" && "), ..best.place.clone() },
        lead: best.lead,
        ends: best.ends.clone(),
        is_always_readable: chosen.iter().all(|each| each.is_always_readable),
    })
}

fn rank(mut candidates: Vec<Candidate>, end: usize, episodes: usize) -> Candidates {
    let is_near = |one: Option<usize>, other: usize| one.is_some_and(|one| one.abs_diff(other) <= TOLERANCE);
    candidates.retain(|each| each.ends.iter().flatten().all(|step| *step > each.lead + 1));
    if candidates.iter().any(|each| each.place.kind <= Kind::Variable && !each.place.is_element()) {
        candidates.retain(|each| !each.place.is_element());
    }
    // A test that only tells the time has no vote, unless its words speak for it.
    let is_timer = |each: &Candidate| each.place.hint.is_none() && each.ends.iter().all(|step| is_near(*step, end));
    // Where an episode did not end, a few tests still turn true by chance. Those that never do say nothing of that.
    let voters = candidates.iter().filter(|each| each.ends.iter().any(Option::is_some));
    let quorum = voters.map(Candidate::weight).sum::<usize>().isqrt();
    let voted: Vec<Option<usize>> = (0..episodes)
        .map(|episode| {
            let mut votes = std::collections::BTreeMap::<usize, usize>::new();
            for each in candidates.iter().filter(|each| !is_timer(each)) {
                each.ends[episode].into_iter().for_each(|step| *votes.entry(step).or_default() += each.weight());
            }
            let support = |step: usize| {
                votes.range(step.saturating_sub(TOLERANCE)..=step + TOLERANCE).map(|(_, weight)| weight).sum::<usize>()
            };
            votes
                .keys()
                .copied()
                .filter(|step| support(*step) >= quorum)
                .max_by_key(|step| (support(*step), votes[step], Reverse(*step)))
        })
        .collect();
    let agreements = |each: &Candidate| {
        each.ends.iter().zip(&voted).filter(|(own, vote)| vote.is_some_and(|vote| is_near(**own, vote))).count()
    };
    let mistakes = |each: &Candidate| {
        let is_early = |own: usize, vote: &Option<usize>| vote.is_none_or(|vote| own + TOLERANCE < vote);
        each.ends.iter().zip(&voted).filter(|(own, vote)| own.is_some_and(|own| is_early(own, vote))).count()
    };
    let merit = |each: &Candidate| {
        let says_so = each.place.hint == Some(Hint::End);
        // An address is trusted over a picture only if it has been right in several episodes.
        let is_doubtful = each.place.kind == Kind::Memory && agreements(each) < 3;
        let rightness = agreements(each) as isize - mistakes(each) as isize;
        (Reverse(says_so), Reverse(rightness), each.place.hint.is_none(), is_doubtful, each.place.kind, each.lead)
    };
    let mut ranked: Vec<_> = candidates.iter().collect();
    ranked.sort_by_cached_key(|each| merit(each));
    let joined = join_addresses(&ranked);
    ranked.splice(..0, &joined);
    let finding = |each: &Candidate| {
        let steps: Vec<_> =
            each.ends.iter().map(|step| step.map_or("never".into(), |step| (step - each.lead).to_string())).collect();
        let evidence = match each.ends.iter().any(Option::is_some) {
            true => format!("true from step {}; on other seeds: {}", end - each.lead, steps.join(", ")),
            false => format!("true from step {}; on other seeds never, so it is not confirmed", end - each.lead),
        };
        Finding {
            place: each.place.clone(),
            is_always_readable: each.is_always_readable,
            keeps_highest: false,
            evidence,
        }
    };
    let doubt = ranked.first().filter(|best| best.place.hint.is_none()).and_then(|best| match () {
        () if is_timer(best) => {
            Some("the likeliest test turns true at the same step whatever is played, so it may only tell the time")
        }
        () if agreements(best) == 0 => Some("no other episode ended in the same way, so no test is confirmed"),
        () => None,
    });
    Candidates {
        findings: ranked.into_iter().map(finding).collect(),
        doubt: doubt.map(str::to_owned),
        unfinished: None,
    }
}
