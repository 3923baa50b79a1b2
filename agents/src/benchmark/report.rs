//! The scores of an evaluation, as `results.json` holds them and as a table.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::statistics::{Spread, summarise};
use super::suite::Suite;

pub(super) const FORMAT: u32 = 1;

/// What a player scored on a suite. It displays as a Markdown table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The file format's version.
    pub format: u32,
    /// Who played, in the words of whoever ran it.
    pub player: String,
    /// Whether the suite is a built-in one, with all its games and episodes.
    pub is_standard: bool,
    /// `None` until every episode has been played.
    pub summary: Option<Summary>,
    /// In the suite's order.
    pub games: Vec<GameReport>,
    /// The suite, or the part of it that was played.
    pub suite: Suite,
}

/// One figure for all games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Of the games' normalised mean scores.
    pub interquartile_mean: f64,
    /// Its 95% bootstrap interval.
    pub interval: [f64; 2],
}

/// One game's scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameReport {
    /// The environment's name.
    pub name: String,
    /// `None` before its first episode.
    pub score: Option<Spread>,
    /// The mean score, with random play as 0 and the suite's goal as 1.
    pub normalised: Option<f64>,
    /// By seed.
    pub episodes: Vec<Episode>,
}

/// One episode's outcome.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Episode {
    pub seed: u64,
    pub score: f64,
    pub steps: u64,
}

/// Episodes by game and seed.
pub(super) type Played = BTreeMap<String, BTreeMap<u64, Episode>>;

impl Report {
    pub(super) fn new(suite: &Suite, player: &str, played: &Played) -> Self {
        let (mut games, mut normalised) = (Vec::new(), Vec::new());
        for game in &suite.games {
            let episodes: Vec<_> = played.get(&game.name).into_iter().flat_map(BTreeMap::values).copied().collect();
            let scores: Vec<_> = episodes.iter().map(|episode| episode.score).collect();
            let score = Spread::of(&scores);
            normalised.push(scores.iter().map(|score| game.normalised(*score)).collect::<Vec<_>>());
            let normalised = score.map(|score| game.normalised(score.mean));
            games.push(GameReport { name: game.name.clone(), score, normalised, episodes });
        }
        let is_complete = normalised.iter().all(|scores| scores.len() as u64 == suite.episodes);
        let summary = is_complete.then(|| summarise(&normalised));
        Self {
            format: FORMAT,
            player: player.into(),
            is_standard: Suite::built_in().contains(suite),
            summary: summary.map(|(interquartile_mean, interval)| Summary { interquartile_mean, interval }),
            games,
            suite: suite.clone(),
        }
    }

    /// How many episodes have been played, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.games.iter().map(|game| game.episodes.len() as u64).sum(), self.games.len() as u64 * self.suite.episodes)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spread =
            |score: Option<Spread>| score.map_or("–".into(), |it| format!("{:.2} ± {:.2}", it.mean, it.deviation));
        let mut rows =
            vec![["Game", "Episodes", "Score", "Random", "Best constant", "Goal", "Normalised"].map(String::from)];
        rows.extend(self.games.iter().zip(&self.suite.games).map(|(played, game)| {
            [
                game.name.clone(),
                played.episodes.len().to_string(),
                spread(played.score),
                spread(game.random),
                spread(game.constant.as_ref().map(|constant| constant.score)),
                game.goal.to_string(),
                played.normalised.map_or("–".into(), |score| format!("{score:.3}")),
            ]
        }));
        let widths: [usize; 7] =
            std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
        rows.insert(1, std::array::from_fn(|at| "-".repeat(widths[at] - 1) + if at == 0 { "-" } else { ":" }));
        for [name, cells @ ..] in &rows {
            write!(out, "| {name:0$} |", widths[0])?;
            cells.iter().zip(&widths[1..]).try_for_each(|(cell, &width)| write!(out, " {cell:>width$} |"))?;
            writeln!(out)?;
        }
        write!(out, "\n{:?} on {}: ", self.player, self.suite.name.escape_debug())?;
        match (self.summary, self.progress()) {
            (Some(Summary { interquartile_mean, interval: [low, high] }), _) => {
                write!(out, "interquartile mean {interquartile_mean:.3} (95% interval {low:.3} to {high:.3}).")?;
            }
            (None, (played, all)) => write!(out, "unfinished, with {played} of {all} episodes played.")?,
        }
        if !self.is_standard {
            write!(out, "\nThis is not a whole built-in suite, so compare it only with the same games and episodes.")?;
        }
        Ok(())
    }
}
