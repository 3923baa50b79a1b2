//! Moving on a grid.

use muniverse::Key;

/// Row and column, with row 0 on top.
pub type Position = [i32; 2];

/// One step, by its number: 0 to 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Move {
    Stay,
    Left,
    Down,
    Right,
    Up,
}

impl Move {
    /// In the order of their numbers.
    pub const ALL: [Self; 5] = [Self::Stay, Self::Left, Self::Down, Self::Right, Self::Up];
    /// All but staying.
    pub const DIRECTIONS: [Self; 4] = [Self::Left, Self::Down, Self::Right, Self::Up];

    /// Where it leads from `position`.
    pub fn applied_to(self, [row, column]: Position) -> Position {
        let [down, right] = [[0, 0], [0, -1], [1, 0], [0, 1], [-1, 0]][self as usize];
        [row + down, column + right]
    }

    pub(crate) fn key(self) -> Key {
        [Key::Space, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight, Key::ArrowUp][self as usize]
    }
}
