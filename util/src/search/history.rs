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

    pub(super) fn first_true(&self) -> Option<usize> {
        self.0.iter().find(|(_, value)| value.is_some_and(|value| value != 0.0)).map(|(step, _)| *step)
    }
}

/// The change that is in force after a step.
pub(super) fn change_at(changes: &[(usize, f64)], step: usize) -> (usize, f64) {
    changes[changes.partition_point(|(at, _)| *at <= step) - 1]
}
