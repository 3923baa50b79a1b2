//! A place where a game may keep a number or a flag.

use serde::{Deserialize, Serialize};

/// In order of preference: what a player sees is surest, and an address is likeliest to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Text,
    Variable,
    Memory,
    Picture,
}

/// What a place's name or words suggest, as in `page/hints.js`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Hint {
    Score,
    /// Of things that often are the score, such as coins.
    Count,
    /// A best or an earlier score.
    Record,
    Lives,
    End,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Place {
    pub(crate) expression: String,
    pub(crate) kind: Kind,
    pub(crate) hint: Option<Hint>,
    /// Whether it is worked out from a number that only moves in step with the score.
    #[serde(default)]
    pub(crate) is_indirect: bool,
    /// The digits that a reading of the frame has not learnt.
    #[serde(default)]
    pub(crate) lacks: String,
}

impl Place {
    /// Whether it tests that the game has tried to load a page. The game goes on, since that is blocked.
    pub(super) fn is_leaving(&self) -> bool {
        self.expression == "triedToLeave()"
    }

    /// An element of an array is one sprite among many, whose members would outvote the game's own state.
    pub(super) fn is_element(&self) -> bool {
        self.kind == Kind::Variable && self.hint.is_none() && self.expression.contains('[')
    }

    /// How much its agreeing with another place counts. Memory holds many copies of everything.
    pub(super) fn weight(&self) -> usize {
        match (self.hint, self.kind) {
            (Some(Hint::Record), _) | (None, Kind::Memory) => 1,
            (Some(_), _) => 20,
            (None, Kind::Text) => 5,
            (None, Kind::Variable | Kind::Picture) => 3,
        }
    }
}
