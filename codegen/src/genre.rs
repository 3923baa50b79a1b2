//! The kinds of game by which the catalogue is arranged.

/// A kind of game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Genre {
    /// As a manifest's `genre` has it.
    pub name: &'static str,
    /// Its heading in the catalogue.
    pub title: &'static str,
    /// Whether its games go on in real time, so that timing is part of the skill.
    pub is_action: bool,
}

const fn genre(name: &'static str, title: &'static str, is_action: bool) -> Genre {
    Genre { name, title, is_action }
}

/// In the catalogue's order. A game of your own may name any other.
pub const GENRES: &[Genre] = &[
    genre("shooter", "Shooters", true),
    genre("platformer", "Platformers", true),
    genre("roguelike", "Roguelikes", true),
    genre("racing", "Racing", true),
    genre("runner", "Runners", true),
    genre("flying", "Flying and steering", true),
    genre("maze", "Mazes and chases", true),
    genre("paddle", "Paddle and ball", true),
    genre("snake", "Snakes", true),
    genre("blocks", "Falling blocks", true),
    genre("reflex", "Aim and timing", true),
    genre("puzzle", "Puzzles", false),
    genre("word", "Word games", false),
    genre("board", "Board games", false),
    genre("strategy", "Strategy, cards and sport", false),
    genre("web", "Web tasks", false),
    genre("probe", "Probes for benchmarks", false),
];
