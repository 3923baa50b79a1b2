//! Means, and the interquartile mean with its interval, as Agarwal and others (2021) advise for few runs.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

const RESAMPLES: usize = 2000;

/// The mean of some episodes' scores, and their standard deviation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Spread {
    pub mean: f64,
    pub deviation: f64,
}

impl Spread {
    /// `None` if there are no scores. One score has no deviation.
    pub fn of(scores: &[f64]) -> Option<Self> {
        let count = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / count + 0.0;
        let squares: f64 = scores.iter().map(|score| (score - mean) * (score - mean)).sum();
        (!scores.is_empty()).then(|| Self { mean, deviation: (squares / (count - 1.0).max(1.0)).sqrt() })
    }
}

/// The mean of the middle half. Where a quarter is no whole number of values, those at its edge count in part.
fn interquartile_mean(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let (low, high) = (values.len() as f64 / 4.0, values.len() as f64 * 3.0 / 4.0);
    let weight = |index: f64| ((index + 1.0).min(high) - index.max(low)).max(0.0);
    values.iter().enumerate().map(|(index, value)| weight(index as f64) * value).sum::<f64>() / (high - low) + 0.0
}

/// The interquartile mean of the games' mean scores, and its 95% interval. The bootstrap draws each game's episodes
/// again, so the interval covers the luck of the seeds, and not that of training or the choice of games.
pub(super) fn summarise(games: &[Vec<f64>]) -> (f64, [f64; 2]) {
    let mean = |scores: &Vec<f64>| scores.iter().sum::<f64>() / scores.len() as f64;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut drawn_again =
        |scores: &Vec<f64>| mean(&scores.iter().filter_map(|_| scores.choose(&mut rng)).copied().collect());
    let mut draws: Vec<_> =
        (0..RESAMPLES).map(|_| interquartile_mean(games.iter().map(&mut drawn_again).collect())).collect();
    draws.sort_by(f64::total_cmp);
    (
        interquartile_mean(games.iter().map(mean).collect()),
        [draws[RESAMPLES / 40], draws[RESAMPLES - 1 - RESAMPLES / 40]],
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interquartile_mean_drops_a_quarter_at_each_end() {
        assert_eq!(interquartile_mean(vec![900.0, 3.0, 1.0, 5.0, -50.0, 2.0, 4.0, 6.0]), 3.5);
        assert_eq!(interquartile_mean(vec![7.0]), 7.0);
        assert_eq!(interquartile_mean(vec![0.0, 0.0, 6.0]), 1.0);
    }

    #[test]
    fn the_interval_is_about_two_standard_errors_each_way() {
        let coin: Vec<f64> = (0..100).map(|toss| f64::from(toss % 2)).collect();
        let (middle, [low, high]) = summarise(&[coin]);
        assert!(middle == 0.5 && (0.385..0.415).contains(&low) && (0.585..0.615).contains(&high), "{low} {high}");
        assert_eq!(summarise(&[vec![2.0; 5], vec![4.0; 5]]), (3.0, [3.0, 3.0]));
    }

    #[test]
    fn the_deviation_is_that_of_a_sample() {
        assert_eq!(Spread::of(&[1.0, 3.0, 5.0]), Some(Spread { mean: 3.0, deviation: 2.0 }));
        assert_eq!(Spread::of(&[]), None);
    }
}
