//! The games that this machine cannot download, and the cure.

use std::collections::BTreeMap;

use muniverse::{EnvSpec, Registry};

const MAX_NAMED: usize = 5;

/// Why a registry's games cannot be fetched, and which those are.
pub(crate) struct Unfetchable {
    pub(crate) problem: String,
    pub(crate) games: Vec<String>,
}

/// Games that are in the cache need no registry.
pub(crate) fn unfetchable(specs: &[EnvSpec]) -> Vec<Unfetchable> {
    let mut needs: BTreeMap<String, (Registry, Vec<String>)> = BTreeMap::new();
    for spec in specs.iter().filter(|spec| !muniverse::is_fetched(spec)) {
        for registry in spec.packages().map(|package| package.registry) {
            let (_, games) = needs.entry(registry.to_string()).or_insert((registry, Vec::new()));
            games.extend((games.last() != Some(&spec.name)).then(|| spec.name.clone()));
        }
    }
    let blocked = |(registry, games)| Some(Unfetchable { problem: muniverse::fetch_problem(registry)?, games });
    needs.into_values().filter_map(blocked).collect()
}

impl std::fmt::Display for Unfetchable {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (named, more) = self.games.split_at(self.games.len().min(MAX_NAMED));
        let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
        write!(out, "{}{more} cannot be fetched here: {}", named.join(", "), self.problem)
    }
}
