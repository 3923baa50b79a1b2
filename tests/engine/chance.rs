//! Seeded randomness.

use std::collections::HashSet;

use crate::fixture::*;

#[test]
fn every_source_follows_all_64_bits_of_the_seed() {
    let mut game = Fixture::page(
        "<iframe></iframe><script>
        seen.push(Math.random(), [...crypto.getRandomValues(new Uint32Array(2))], crypto.randomUUID(), frames[0].Math.random());
        </script>",
    )
    .start();
    let mut draw = |seed| {
        game.env.reset(Some(seed)).unwrap();
        game.seen()
    };
    let seeds = [0, 1, 1 << 32, 1 << 53, (1 << 53) + 1, 1 << 63, u64::MAX];
    let draws = seeds.map(&mut draw);
    for source in 0..4 {
        assert_eq!(draws.iter().map(|each| &each[source]).collect::<HashSet<_>>().len(), seeds.len(), "{draws:?}");
    }
    assert_eq!(draw(u64::MAX), draws[6]);
    let uuid = draws[0][2].as_str().unwrap();
    assert_eq!((uuid.split('-').map(str::len).collect::<Vec<_>>(), &uuid[14..15]), (vec![8, 4, 4, 4, 12], "4"));
}

#[test]
fn random_numbers_are_uniform() {
    let source =
        "seen.push(...Array(10).fill(0)); for (let i = 0; i < 1e5; i++) seen[Math.floor(Math.random() * 10)]++;";
    let counts: Vec<f64> = serde_json::from_value(Fixture::script(source).start().seen()).unwrap();
    let chi_squared: f64 = counts.iter().map(|count| (count - 1e4).powi(2) / 1e4).sum();
    assert!(counts.len() == 10 && chi_squared < 27.9, "{counts:?}");
}

#[test]
fn a_reset_without_a_seed_draws_one_that_repeats() {
    let mut game = Fixture::script("seen.push(Math.random())").start();
    game.env.reset(None).unwrap();
    let (seed, first) = (game.env.seed(), game.seen());
    game.env.reset(None).unwrap();
    assert_ne!(game.seen(), first);
    game.env.reset(seed).unwrap();
    assert_eq!(game.seen(), first);
}
