//! The catalogue as text that is short enough for a model to read.

use std::collections::BTreeMap;

use muniverse::EnvSpec;
use schemars::JsonSchema;
use serde::Deserialize;

/// Without a search, a family with more games than this gets one line.
const MAX_LISTED_FAMILY: usize = 25;

/// Lists the games, each with its name and a line about it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ListGames {
    /// Words that must all be in a game's name, family, genre or description, such as "chess", "shooter" or "miniwob drag".
    #[serde(default)]
    search: String,
}

impl ListGames {
    pub(super) fn answer(&self, specs: &[EnvSpec]) -> String {
        let search = &self.search;
        let mut families: BTreeMap<&str, Vec<&EnvSpec>> = BTreeMap::new();
        for spec in specs.iter().filter(|spec| spec.matches(search)) {
            families.entry(spec.family.as_deref().unwrap_or_default()).or_default().push(spec);
        }
        let mut lines = Vec::new();
        for (family, games) in families {
            if search.trim().is_empty() && !family.is_empty() && games.len() > MAX_LISTED_FAMILY {
                let (count, first) = (games.len(), &games[0].name);
                lines.push(format!("({count} games such as {first}: search for {family:?} to list them)"));
            } else {
                lines.extend(games.into_iter().map(line));
            }
        }
        if lines.is_empty() {
            return format!("No game matches {:?}. Try fewer words, or leave `search` out.", self.search);
        }
        lines.join("\n")
    }
}

fn line(spec: &EnvSpec) -> String {
    let base = spec.variant_of.as_ref().map_or(String::new(), |base| format!(" (a variant of {base})"));
    format!("{}{base}: {}", spec.name, spec.description)
}
