//! What a place held through an episode.

use serde::Deserialize;

/// Each step after which the value changed, and the new value. A flag is 0 or 1, and `None` means unreadable.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct History(pub(super) Vec<(usize, Option<f64>)>);

impl History {
    pub(super) fn is_always_readable(&self) -> bool {
        self.0.iter().all(|(_, value)| value.is_some())
    }

    /// The values that an adapter would report: the last that could be read, and 0 before the first.
    pub(super) fn reported(&self) -> Vec<(usize, f64)> {
        let mut changes: Vec<_> = self.0.iter().filter_map(|&(step, value)| Some((step, value?))).collect();
        if changes.first().is_none_or(|(step, _)| *step > 0) {
            changes.insert(0, (0, 0.0));
        }
        changes.dedup_by_key(|(_, value)| *value);
        changes
    }

    /// The last step at which it rose, between `start` and its next fall. From 0, a new game would show no fall.
    pub(super) fn last_rise_since(&self, start: usize) -> Option<usize> {
        let changes = self.reported();
        let has_scored = change_at(&changes, start).1 != 0.0;
        let later = changes.windows(2).filter(|pair| has_scored && pair[1].0 >= start);
        later.take_while(|pair| pair[1].1 > pair[0].1).last().map(|pair| pair[1].0)
    }

    pub(super) fn first_true(&self) -> Option<usize> {
        self.0.iter().find(|(_, value)| value.is_some_and(|value| value != 0.0)).map(|(step, _)| *step)
    }
}

/// The change that is in force after a step.
pub(super) fn change_at(changes: &[(usize, f64)], step: usize) -> (usize, f64) {
    changes[changes.partition_point(|(at, _)| *at <= step) - 1]
}

/// Whether a score falls, and only by being cleared for the next game. A penalty may bring it to its start too, but not
/// from further up than one rise.
pub(super) fn is_cleared(episodes: &[Vec<(usize, f64)>]) -> bool {
    let moves = || episodes.iter().flat_map(|changes| changes.windows(2)).map(|pair| (pair[0].1, pair[1].1));
    let (start, falls) = (episodes[0][0].1, || moves().filter(|(from, to)| to < from));
    let least_rise = moves().filter(|(from, to)| to > from).fold(f64::MAX, |least, (from, to)| least.min(to - from));
    falls().all(|(_, to)| to == start) && falls().any(|(from, to)| from - to > least_rise)
}

/// Whether it goes up and down as a spare copy of a number does.
pub(super) fn flickers(changes: &[(usize, f64)]) -> bool {
    let turns = changes.windows(3).filter(|three| (three[0].1 < three[1].1) != (three[1].1 < three[2].1)).count();
    turns > 8.max(changes.len() / 2)
}
