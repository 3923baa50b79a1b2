//! Finds what looks like a game's score and its end, by watching its variables and text in random play.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use muniverse::{Env, MouseType};
use muniverse_agents::{Agent, Random, View};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::draft::Draft;
use crate::support::inspector::ask;

const EPISODES: u64 = 3;
const LOOKS: usize = 100;
const STEPS_A_LOOK: usize = 3;
const MAX_LISTED: usize = 6;
/// Larger scripts are libraries or bundles, which have no globals of the game's.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;
const MAX_WORDS: usize = 20_000;
const SCORE_WORDS: [&str; 6] = ["score", "points", "coins", "kills", "distance", "lines"];
const RECORD_WORDS: [&str; 4] = ["best", "hi", "max", "top"];
const ENDED_WORDS: [&str; 6] = ["over", "dead", "ended", "lost", "finished", "crashed"];
const GOING_WORDS: [&str; 3] = ["running", "alive", "playing"];
const LIFE_WORDS: [&str; 3] = ["lives", "health", "hp"];

pub(super) struct Candidate {
    pub(super) expression: String,
    pub(super) seen: String,
    /// Lower is likelier.
    rank: usize,
}

/// What one expression did.
#[derive(Default)]
struct Observed {
    is_flag: bool,
    first: f64,
    least: f64,
    most: f64,
    has_fallen: bool,
}

/// Scores, then endings, the likeliest first.
pub(super) fn find(env: &mut Env, draft: &Draft) -> Result<(Vec<Candidate>, Vec<Candidate>)> {
    let observations = watch(env, draft)?;
    let likeliest = |judge: fn(&str, &Observed) -> Option<Candidate>| {
        let mut found: Vec<_> =
            observations.iter().filter_map(|(expression, observed)| judge(expression, observed)).collect();
        found.sort_by_key(|each| (each.rank, each.expression.len()));
        found.truncate(MAX_LISTED);
        found
    };
    Ok((likeliest(as_score), likeliest(as_ending)))
}

fn watch(env: &mut Env, draft: &Draft) -> Result<BTreeMap<String, Observed>> {
    let mut spec = env.spec().clone();
    spec.set_keys(draft.keys.clone());
    (spec.mouse_type, spec.mouse_required) = (draft.mouse, draft.mouse != MouseType::None);
    let globals: Value = ask(env, "globalsAmong", json!(words_in(&draft.source)))?;
    let mut observations = BTreeMap::<String, Observed>::new();
    for seed in 0..EPISODES {
        let (mut agent, mut before) = (Random::new(&spec, seed), BTreeMap::new());
        env.reset(Some(seed))?;
        for _ in 0..LOOKS {
            for (expression, value) in ask::<BTreeMap<String, Value>>(env, "values", globals.clone())? {
                let (is_flag, now) = (value.is_boolean(), value.as_f64().unwrap_or(f64::from(value == true)));
                let start = Observed { is_flag, first: now, least: now, most: now, has_fallen: false };
                let observed = observations.entry(expression.clone()).or_insert(start);
                (observed.least, observed.most) = (observed.least.min(now), observed.most.max(now));
                observed.has_fallen |= before.insert(expression, now).is_some_and(|earlier| now < earlier);
            }
            for _ in 0..STEPS_A_LOOK {
                env.step(spec.step_duration(), &agent.act(&View::default()))?;
            }
        }
    }
    Ok(observations)
}

/// Every word in the game's scripts that could name a variable.
fn words_in(folder: &Path) -> BTreeSet<String> {
    let is_script = |path: &Path| {
        path.extension()
            .is_some_and(|ending| ["js", "html", "htm"].iter().any(|each| ending.eq_ignore_ascii_case(each)))
            && path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_SCRIPT_BYTES)
    };
    let entries = WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != "node_modules");
    let mut words = BTreeSet::new();
    for entry in entries.flatten().filter(|entry| is_script(entry.path())) {
        let bytes = fs::read(entry.path()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let split = text.split(|each: char| !each.is_ascii_alphanumeric() && !"_$".contains(each));
        for word in split.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit())) {
            if words.len() < MAX_WORDS && !matches!(word, "true" | "false" | "this" | "null") {
                words.insert(word.to_owned());
            }
        }
    }
    words
}

/// Whether one of the expression's words, split as in `gameOver` or `game_over`, is among these.
fn mentions(expression: &str, wanted: &[&str]) -> bool {
    let mut spaced = String::new();
    let mut after_lower = false;
    for each in expression.chars() {
        spaced.extend((after_lower && each.is_uppercase()).then_some(' '));
        spaced.extend(each.to_lowercase());
        after_lower = each.is_lowercase();
    }
    spaced
        .split(|each: char| !each.is_alphabetic())
        .any(|word| wanted.contains(&word) || word == "gameover" && wanted.contains(&"over"))
}

fn candidate(expression: String, observed: &Observed, rank: usize) -> Option<Candidate> {
    let seen = match (observed.least < observed.most, observed.is_flag) {
        (true, true) => "it changed".into(),
        (true, false) => format!("from {} to {}", observed.least, observed.most),
        (false, _) => "it did not change".into(),
    };
    Some(Candidate { expression, seen, rank })
}

fn as_score(expression: &str, observed: &Observed) -> Option<Candidate> {
    let is_named = mentions(expression, &SCORE_WORDS) && !mentions(expression, &RECORD_WORDS);
    let has_risen = observed.most > observed.first;
    let rank = match (is_named, has_risen) {
        _ if observed.is_flag => return None,
        (true, true) => 0,
        (true, false) => 1,
        (false, true) if observed.first == 0.0 && !observed.has_fallen => 2,
        (false, _) => return None,
    };
    candidate(expression.to_owned(), observed, rank)
}

fn as_ending(expression: &str, observed: &Observed) -> Option<Candidate> {
    let (test, rank) = match (observed.is_flag, observed.first > 0.0) {
        (true, false) if mentions(expression, &ENDED_WORDS) => (expression.to_owned(), 0),
        (true, true) if mentions(expression, &GOING_WORDS) => (format!("!{expression}"), 1),
        (false, true) if mentions(expression, &LIFE_WORDS) => (format!("{expression} <= 0"), 2),
        _ => return None,
    };
    candidate(test, observed, if observed.least < observed.most { rank } else { rank + 3 })
}
