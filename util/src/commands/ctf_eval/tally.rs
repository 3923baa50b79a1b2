//! Counting who won, and how.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use muniverse_agents::ctf::{Kind, State, Team, Winner};
use serde::Serialize;

#[derive(Default, Serialize)]
struct Counts {
    blue: u64,
    red: u64,
    neither: u64,
}

impl Counts {
    fn add<T: Ord>(&mut self, blue: T, red: T) {
        *match blue.cmp(&red) {
            Ordering::Greater => &mut self.blue,
            Ordering::Less => &mut self.red,
            Ordering::Equal => &mut self.neither,
        } += 1;
    }
}

#[derive(Default, Serialize)]
pub(super) struct Tally {
    pub(super) episodes: u64,
    seed: u64,
    overall: Counts,
    /// Who captured more often.
    by_flag: Counts,
    /// Who alone has ground units left.
    by_elimination: Counts,
    #[serde(skip)]
    steps: u64,
    mean_steps: f64,
    seconds_per_episode: f64,
    total_seconds: f64,
}

impl Tally {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub(super) fn add(&mut self, end: &State, elapsed: Duration) {
        let stands = |team| end.units[team].iter().any(|unit| unit.alive && unit.kind == Kind::Ground);
        self.overall.add(end.winner == Some(Winner::Blue), end.winner == Some(Winner::Red));
        self.by_flag.add(end.captures.blue, end.captures.red);
        self.by_elimination.add(stands(Team::Blue), stands(Team::Red));
        self.episodes += 1;
        self.steps += end.step;
        self.mean_steps = self.steps as f64 / self.episodes as f64;
        self.total_seconds = elapsed.as_secs_f64();
        self.seconds_per_episode = self.total_seconds / self.episodes as f64;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { episodes, seed, mean_steps, seconds_per_episode, total_seconds, .. } = self;
        writeln!(
            out,
            "{episodes} episodes, from seed {seed}\n\n{:16}{:>16}{:>16}{:>16}",
            "", "BLUE", "RED", "NEITHER"
        )?;
        let rows = [("Overall", &self.overall), ("By flag", &self.by_flag), ("By elimination", &self.by_elimination)];
        for (name, Counts { blue, red, neither }) in rows {
            let cell =
                |count: &u64| format!("{:>16}", format!("{count} ({:.1}%)", 100.0 * *count as f64 / *episodes as f64));
            writeln!(out, "{name:16}{}", [blue, red, neither].map(cell).concat())?;
        }
        write!(
            out,
            "\nTime per episode: {seconds_per_episode:.3} s\nTotal time: {total_seconds:.1} s\nMean steps: {mean_steps:.1}"
        )
    }
}
