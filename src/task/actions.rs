//! Action spaces: what each numbered action means. `docs/python.md` has a table of them.

use super::intent::{Button, Intent};
use crate::model::{EnvSpec, Error, Key, MouseType, Result};

/// The cells that [`Scheme::Discrete`] can click, unless a grid is given.
pub const CLICK_GRID: (u32, u32) = (16, 16);

/// How actions are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// An [`Action::Index`] for each of the spec's `actions`. A game that needs the mouse adds each with a held
    /// tap, or a click in each cell.
    Discrete,
    /// [`Action::Parts`]: whether each key is held, then the button if the game needs taps.
    Keys,
    /// [`Action::Parts`]: column, row and button (up, down or a click), then one of the spec's `actions` if there
    /// is a choice.
    Pointer,
    /// As `Pointer`, and the button's part can also scroll up or down.
    Wheel,
    /// [`Action::Axes`]: x and y if the game needs them, the button if it does, then each key. Above 0 is held.
    Box,
}

impl Scheme {
    /// The one that a game gets unless another is asked for.
    pub fn default_for(spec: &EnvSpec) -> Self {
        if required_mouse(spec) == MouseType::General { Self::Pointer } else { Self::Discrete }
    }
}

fn required_mouse(spec: &EnvSpec) -> MouseType {
    if spec.mouse_required { spec.mouse_type } else { MouseType::None }
}

/// An action as a learner gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action<'a> {
    /// One choice, counted from 0.
    Index(usize),
    /// A choice for each part, counted from 0.
    Parts(&'a [usize]),
    /// Numbers from -1 to 1. Those outside are clipped.
    Axes(&'a [f64]),
}

/// One game's actions under one scheme.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionSpace {
    scheme: Scheme,
    sizes: Vec<usize>,
    screen: (u32, u32),
    grid: (u32, u32),
    keys: Vec<Key>,
    combinations: Vec<Vec<Key>>,
    mouse: MouseType,
}

impl ActionSpace {
    /// `grid` is the columns and rows that the pointer can reach, if not every pixel.
    pub fn new(spec: &EnvSpec, scheme: Scheme, grid: Option<(u32, u32)>) -> Result<Self> {
        let (width, height) = (spec.width, spec.height);
        if let Some((columns, rows)) = grid
            && !((1..=width).contains(&columns) && (1..=height).contains(&rows))
        {
            return Err(Error::Invalid(format!(
                "the grid is {columns}×{rows}, but must be from 1×1 to {width}×{height}"
            )));
        }
        let space = Self::unchecked(spec, scheme, grid);
        if scheme == Scheme::Keys && (space.mouse == MouseType::General || space.sizes.is_empty()) {
            return Err(Error::Invalid("this game cannot be played by keys alone; use actions='pointer'".into()));
        }
        Ok(space)
    }

    pub(super) fn unchecked(spec: &EnvSpec, scheme: Scheme, grid: Option<(u32, u32)>) -> Self {
        let (screen, mouse) = ((spec.width, spec.height), required_mouse(spec));
        let grid = grid.unwrap_or(if scheme == Scheme::Discrete { CLICK_GRID } else { screen });
        let (columns, rows) = (grid.0 as usize, grid.1 as usize);
        let (keys, combinations) = (spec.key_whitelist.len(), spec.actions.len());
        let pointer = |buttons| [columns, rows, buttons].into_iter().chain((combinations > 1).then_some(combinations));
        let sizes = match (scheme, mouse) {
            (Scheme::Discrete, MouseType::None) => vec![combinations],
            (Scheme::Discrete, MouseType::Tap) => vec![2 * combinations],
            (Scheme::Discrete, MouseType::General) => vec![combinations + columns * rows],
            (Scheme::Keys, _) => vec![2; keys + usize::from(mouse == MouseType::Tap)],
            (Scheme::Pointer, _) => pointer(3).collect(),
            (Scheme::Wheel, _) => pointer(Button::ALL.len()).collect(),
            (Scheme::Box, MouseType::None) => vec![keys],
            (Scheme::Box, MouseType::Tap) => vec![1 + keys],
            (Scheme::Box, MouseType::General) => vec![3 + keys],
        };
        Self {
            scheme,
            sizes,
            screen,
            grid,
            keys: spec.key_whitelist.clone(),
            combinations: spec.actions.clone(),
            mouse,
        }
    }

    /// How its actions are numbered.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// How many choices each part has. For [`Scheme::Box`], how many axes there are.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// What an action holds, or an error if it is not in this space.
    pub fn decode(&self, action: Action) -> Result<Intent> {
        let fit = |parts: &[usize]| {
            parts.len() == self.sizes.len() && parts.iter().zip(&self.sizes).all(|(part, size)| part < size)
        };
        match (self.scheme, action) {
            (Scheme::Discrete, Action::Index(index)) if fit(&[index]) => Ok(self.decode_index(index)),
            (Scheme::Keys, Action::Parts(parts)) if fit(parts) => {
                let intent = self.holding(parts.iter().map(|&part| part == 1));
                Ok(self.tapping(intent, parts.get(self.keys.len()) == Some(&1)))
            }
            (Scheme::Pointer | Scheme::Wheel, Action::Parts(parts)) if fit(parts) => {
                let intent = self.combination(parts.get(3).copied().unwrap_or(0));
                Ok(intent.pointing(self.middle_of(parts[0] as u32, parts[1] as u32), Button::ALL[parts[2]]))
            }
            (Scheme::Box, Action::Axes(axes))
                if self.sizes == [axes.len()] && !axes.iter().any(|axis| axis.is_nan()) =>
            {
                Ok(self.decode_axes(axes))
            }
            (scheme, _) => {
                Err(Error::Invalid(format!("{action:?} is not a {scheme:?} action of the sizes {:?}", self.sizes)))
            }
        }
    }

    fn decode_index(&self, index: usize) -> Intent {
        match index.checked_sub(self.combinations.len()) {
            None => self.combination(index),
            Some(index) if self.mouse == MouseType::Tap => self.tapping(self.combination(index), true),
            Some(cell) => {
                let (column, row) = (cell as u32 % self.grid.0, cell as u32 / self.grid.0);
                Intent::default().pointing(self.middle_of(column, row), Button::Click)
            }
        }
    }

    fn decode_axes(&self, axes: &[f64]) -> Intent {
        let (mouse, keys) = axes.split_at(axes.len() - self.keys.len());
        let intent = self.holding(keys.iter().map(|&axis| axis > 0.0));
        let cell =
            |axis: f64, count: u32| (((axis.clamp(-1.0, 1.0) + 1.0) / 2.0 * f64::from(count)) as u32).min(count - 1);
        match *mouse {
            [x, y, button] => {
                let point = self.middle_of(cell(x, self.grid.0), cell(y, self.grid.1));
                intent.pointing(point, if button > 0.0 { Button::Down } else { Button::Up })
            }
            [button] => self.tapping(intent, button > 0.0),
            _ => intent,
        }
    }

    fn combination(&self, index: usize) -> Intent {
        Intent::of_keys(self.combinations.get(index).cloned().unwrap_or_default())
    }

    fn holding(&self, are_held: impl Iterator<Item = bool>) -> Intent {
        Intent::of_keys(self.keys.iter().zip(are_held).filter_map(|(&key, is_held)| is_held.then_some(key)))
    }

    /// Where only the moment of a tap matters, it is at the centre.
    fn tapping(&self, intent: Intent, is_down: bool) -> Intent {
        if is_down { intent.pointing((self.screen.0 / 2, self.screen.1 / 2), Button::Down) } else { intent }
    }

    fn middle_of(&self, column: u32, row: u32) -> (u32, u32) {
        ((2 * column + 1) * self.screen.0 / (2 * self.grid.0), (2 * row + 1) * self.screen.1 / (2 * self.grid.1))
    }
}
