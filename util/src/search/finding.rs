//! What a search comes up with.

use super::place::{Hint, Place};

/// One of an adapter's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Score,
    Done,
    Lives,
}

impl Role {
    /// The global function by which a patch exposes its variable.
    pub(crate) fn source(self) -> String {
        format!("{}Source", self.name())
    }

    /// What the name of its variable would suggest.
    pub(super) fn hint(self) -> Hint {
        match self {
            Self::Score => Hint::Score,
            Self::Done => Hint::End,
            Self::Lives => Hint::Lives,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Done => "done",
            Self::Lives => "lives",
        }
    }
}

/// A place that has been tried in play.
#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) place: Place,
    pub(super) is_always_readable: bool,
    /// Whether the game clears the number when it starts again.
    pub(super) keeps_highest: bool,
    pub(crate) evidence: String,
}

pub(crate) struct Candidates {
    /// The likeliest first.
    pub(crate) findings: Vec<Finding>,
    /// Why the first cannot be taken for certain.
    pub(crate) doubt: Option<String>,
    /// A reading of the frame that fits, but has not learnt every digit.
    pub(crate) unfinished: Option<String>,
}
