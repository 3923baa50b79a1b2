//! Counting the families, games and variants in a list of environments.

use std::collections::HashSet;
use std::fmt;

use crate::spec::EnvSpec;

/// How many families, games and variants a list of environments holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Groups of games that share an adapter or a package.
    pub families: usize,
    /// Base games, in a family or not. The versions of a game count as one.
    pub games: usize,
    /// Other levels, difficulties or sizes of those games.
    pub variants: usize,
}

impl Census {
    /// Counts `specs`.
    pub fn of<'a>(specs: impl IntoIterator<Item = &'a EnvSpec>) -> Self {
        let (variants, games): (Vec<_>, Vec<_>) = specs.into_iter().partition(|spec| spec.is_variant());
        let families: HashSet<_> = games.iter().filter_map(|spec| spec.family.as_ref()).collect();
        let count = |specs: &[&EnvSpec]| specs.iter().map(|spec| spec.unversioned_name()).collect::<HashSet<_>>().len();
        Self { families: families.len(), games: count(&games), variants: count(&variants) }
    }
}

impl fmt::Display for Census {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "families: {}, games: {}, variants: {}", self.families, self.games, self.variants)
    }
}
