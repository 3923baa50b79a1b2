//! Which seed an episode gets when the caller names none.

use xxhash_rust::xxh3::xxh3_64;

/// How one episode's seed follows from the one before.
///
/// Python's environments draw theirs from NumPy instead, because Gymnasium lets users replace that generator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seeds {
    /// Each is drawn afresh.
    #[default]
    Random,
    /// Each adds 1, so any one episode is easy to play again alone.
    Counting,
    /// Each is a hash of the one before, so environments whose first seeds are neighbours do not go on to play
    /// each other's episodes.
    Hashed,
}

impl Seeds {
    /// A random seed that is short enough to type again, and to survive a JSON reader that has only doubles.
    pub fn draw() -> u64 {
        getrandom::u32().expect("the system has randomness").into()
    }

    /// The seed that follows `seed`.
    pub fn after(self, seed: u64) -> u64 {
        match self {
            Self::Random => Self::draw(),
            Self::Counting => seed.wrapping_add(1),
            Self::Hashed => xxh3_64(&seed.to_le_bytes()),
        }
    }
}
