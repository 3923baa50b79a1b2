//! Finds where a game keeps its score, its lives and its end, and writes that into its adapter.
//!
//! `page/` does the looking, inside the game's page. It names each place by an expression, which may call the small
//! functions in `readers/`. An adapter gets a copy of those that it needs, so it depends on nothing here.

mod adapter_file;
mod endings;
mod finding;
mod guesses;
mod history;
mod numbers;
mod place;
mod probes;
mod scripts;
mod searcher;
mod verify;

pub(crate) use self::adapter_file::write_finding;
pub(crate) use self::endings::find_ending;
pub(crate) use self::finding::{Candidates, Finding, Role};
pub(crate) use self::guesses::guess;
pub(crate) use self::numbers::{Given, Listed, find_number, judge_numbers};
pub(crate) use self::place::Place;
pub(crate) use self::probes::patch;
pub(crate) use self::searcher::{Searcher, ask_search, loading_trial};
pub(crate) use self::verify::{Wanted, own_folder, write_checked};
