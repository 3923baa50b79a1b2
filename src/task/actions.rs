//! Action spaces: what each numbered action means. `docs/python.md` has a table of them.

use super::devices::{Devices, Finger, TURN_PIXELS};
use super::intent::{Button, Intent};
use super::joystick::{JOYSTICK_ACTIONS, Stick};
use crate::model::limits::{PAD_AXES, PAD_BUTTONS};
use crate::model::{EnvSpec, Error, Event, Joystick, Key, MouseType, Result};

/// The cells that [`Scheme::Discrete`] can click, unless a grid is given.
pub const CLICK_GRID: (u32, u32) = (16, 16);

/// How actions are numbered.
///
/// A gamepad or a locked pointer adds [switches](Devices::switches) at the end: an index or a part for each, or one
/// part that chooses among none and them. In a game that has a touch screen and needs no mouse, a finger points.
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
    /// Then come the gamepad's buttons and axes, and a turn right and down, in a game that has those.
    Box,
    /// As `Pointer`, with a column, a row and a button's part for each of two fingers.
    Fingers,
    /// An [`Action::Index`] for each of [`JOYSTICK_ACTIONS`], which hold the spec's `joystick` keys. In a game that needs
    /// the mouse, the stick also moves the pointer, and fire holds the button.
    Joystick,
}

impl Scheme {
    /// Each, by the name that Python and suites give it.
    pub const NAMES: &[(&str, Self)] = &[
        ("discrete", Self::Discrete),
        ("keys", Self::Keys),
        ("pointer", Self::Pointer),
        ("wheel", Self::Wheel),
        ("box", Self::Box),
        ("fingers", Self::Fingers),
        ("joystick", Self::Joystick),
    ];

    /// The one of this name.
    pub fn named(name: &str) -> Result<Self> {
        let names = || Self::NAMES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, scheme)| *scheme);
        found.ok_or_else(|| Error::Invalid(format!("there are no actions named {name:?}; use {}", names())))
    }

    /// The one that a game gets unless another is asked for.
    pub fn default_for(spec: &EnvSpec) -> Self {
        if required_mouse(spec) == MouseType::General { Self::Pointer } else { Self::Discrete }
    }
}

/// What the mouse, or else a finger, must be able to do.
fn required_mouse(spec: &EnvSpec) -> MouseType {
    match spec.mouse_type {
        mouse if spec.mouse_required => mouse,
        _ if !spec.touch => MouseType::None,
        MouseType::Tap => MouseType::Tap,
        _ => MouseType::General,
    }
}

fn mouse_axes(mouse: MouseType) -> usize {
    match mouse {
        MouseType::None => 0,
        MouseType::Tap => 1,
        MouseType::General => 3,
    }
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
    points_by_finger: bool,
    has_gamepad: bool,
    can_turn: bool,
    switches: Vec<Event>,
    joystick: Joystick,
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
        if scheme == Scheme::Fingers && !spec.touch {
            return Err(Error::Invalid("this game has no touch screen; use actions='pointer'".into()));
        }
        if scheme == Scheme::Joystick && space.points_by_finger && space.mouse == MouseType::General {
            return Err(Error::Invalid("a joystick cannot point on a touch screen; use actions='pointer'".into()));
        }
        Ok(space)
    }

    pub(super) fn unchecked(spec: &EnvSpec, scheme: Scheme, grid: Option<(u32, u32)>) -> Self {
        let (screen, mouse) = ((spec.width, spec.height), required_mouse(spec));
        let grid = grid.unwrap_or(if scheme == Scheme::Discrete { CLICK_GRID } else { screen });
        let (columns, rows) = (grid.0 as usize, grid.1 as usize);
        let (keys, combinations) = (spec.key_whitelist.len(), spec.actions.len());
        let switches = Devices::switches(spec);
        let choices = [combinations, 1 + switches.len()].into_iter().filter(|&count| count > 1);
        let pointers = |count, buttons| [columns, rows, buttons].repeat(count).into_iter().chain(choices.clone());
        let device_axes =
            usize::from(spec.gamepad) * usize::from(PAD_BUTTONS + PAD_AXES) + 2 * usize::from(spec.relative_mouse);
        let sizes = match (scheme, mouse) {
            (Scheme::Discrete, MouseType::None) => vec![combinations + switches.len()],
            (Scheme::Discrete, MouseType::Tap) => vec![2 * combinations + switches.len()],
            (Scheme::Discrete, MouseType::General) => vec![combinations + columns * rows + switches.len()],
            (Scheme::Keys, _) => vec![2; keys + usize::from(mouse == MouseType::Tap) + switches.len()],
            (Scheme::Pointer, _) => pointers(1, 3).collect(),
            (Scheme::Wheel, _) => pointers(1, Button::ALL.len()).collect(),
            (Scheme::Fingers, _) => pointers(2, 3).collect(),
            (Scheme::Joystick, _) => vec![JOYSTICK_ACTIONS.len()],
            (Scheme::Box, _) => vec![mouse_axes(mouse) + keys + device_axes],
        };
        Self {
            scheme,
            sizes,
            screen,
            grid,
            keys: spec.key_whitelist.clone(),
            combinations: spec.actions.clone(),
            mouse,
            points_by_finger: spec.touch && !spec.mouse_required,
            has_gamepad: spec.gamepad,
            can_turn: spec.relative_mouse,
            switches,
            joystick: spec.joystick.clone().unwrap_or_else(|| Joystick::for_keys(&spec.key_whitelist)),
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
            (Scheme::Joystick, Action::Index(index)) if fit(&[index]) => Ok(self.decode_stick(Stick::of_action(index))),
            (Scheme::Keys, Action::Parts(parts)) if fit(parts) => {
                let (parts, are_on) = parts.split_at(parts.len() - self.switches.len());
                let mut intent = self.holding(parts.iter().map(|&part| part == 1));
                intent.devices = Devices::default()
                    .after(self.switches.iter().zip(are_on).filter(|(_, on)| **on == 1).map(|(event, _)| event));
                Ok(self.tapping(intent, parts.get(self.keys.len()) == Some(&1)))
            }
            (Scheme::Pointer | Scheme::Wheel | Scheme::Fingers, Action::Parts(parts)) if fit(parts) => {
                Ok(self.decode_pointers(parts))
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

    /// Turns a move from the pointer's last place, or from the centre, into a place.
    pub(super) fn slid(&self, mut intent: Intent, from: Option<(u32, u32)>) -> Intent {
        if let Some((right, down)) = intent.slide.take() {
            let ((width, height), (x, y)) = (self.screen, from.unwrap_or((self.screen.0 / 2, self.screen.1 / 2)));
            intent.point =
                Some((x.saturating_add_signed(right).min(width - 1), y.saturating_add_signed(down).min(height - 1)));
        }
        intent
    }

    fn decode_stick(&self, stick: Stick) -> Intent {
        let mut intent = stick.as_keys(&self.joystick);
        if self.has_gamepad {
            intent.devices = stick.as_gamepad();
        }
        match self.mouse {
            MouseType::None => intent,
            MouseType::Tap => self.tapping(intent, stick.fires()),
            MouseType::General => {
                let button = if stick.fires() { Button::Down } else { Button::Up };
                Intent { slide: Some(stick.as_slide(self.screen)), button, ..intent }
            }
        }
    }

    fn decode_index(&self, index: usize) -> Intent {
        if let Some(switch) = index.checked_sub(self.sizes[0] - self.switches.len()) {
            return Intent { devices: Devices::default().after([&self.switches[switch]]), ..Intent::default() };
        }
        match index.checked_sub(self.combinations.len()) {
            None => self.combination(index),
            Some(index) if self.mouse == MouseType::Tap => self.tapping(self.combination(index), true),
            Some(cell) => {
                let (column, row) = (cell as u32 % self.grid.0, cell as u32 / self.grid.0);
                self.pointing(Intent::default(), 0, self.middle_of(column, row), Button::Click)
            }
        }
    }

    fn decode_pointers(&self, parts: &[usize]) -> Intent {
        let (pointers, choices) = parts.split_at(if self.scheme == Scheme::Fingers { 6 } else { 3 });
        let mut intent = self.combination(if self.combinations.len() > 1 { choices[0] } else { 0 });
        let switch = choices.last().and_then(|choice| self.switches.get(choice.checked_sub(1)?));
        intent.devices = Devices::default().after(switch);
        (0..).zip(pointers.chunks(3)).fold(intent, |intent, (id, part)| {
            self.pointing(intent, id, self.middle_of(part[0] as u32, part[1] as u32), Button::ALL[part[2]])
        })
    }

    fn decode_axes(&self, axes: &[f64]) -> Intent {
        let (mouse, rest) = axes.split_at(mouse_axes(self.mouse));
        let (keys, devices) = rest.split_at(self.keys.len());
        let intent =
            Intent { devices: self.decode_device_axes(devices), ..self.holding(keys.iter().map(|&axis| axis > 0.0)) };
        let cell =
            |axis: f64, count: u32| (((axis.clamp(-1.0, 1.0) + 1.0) / 2.0 * f64::from(count)) as u32).min(count - 1);
        match *mouse {
            [x, y, button] => {
                let point = self.middle_of(cell(x, self.grid.0), cell(y, self.grid.1));
                self.pointing(intent, 0, point, if button > 0.0 { Button::Down } else { Button::Up })
            }
            [button] => self.tapping(intent, button > 0.0),
            _ => intent,
        }
    }

    fn decode_device_axes(&self, axes: &[f64]) -> Devices {
        let mut events = Vec::new();
        if self.has_gamepad {
            let (buttons, sticks) = axes.split_at(PAD_BUTTONS.into());
            events.extend((0..).zip(buttons).filter(|(_, axis)| **axis > 0.0).map(|(index, _)| Event::pad_down(index)));
            events.extend((0..PAD_AXES).zip(sticks).map(|(index, &axis)| Event::axis(index, axis)));
        }
        if let (true, [.., right, down]) = (self.can_turn, axes) {
            let pixels = |axis: &f64| (axis.clamp(-1.0, 1.0) * f64::from(TURN_PIXELS)).round();
            events.push(Event::turn(pixels(right), pixels(down)));
        }
        Devices::default().after(&events)
    }

    /// Points with the mouse, or with the finger of this id. Only a mouse has a wheel.
    fn pointing(&self, mut intent: Intent, id: u8, point: (u32, u32), button: Button) -> Intent {
        let by_finger = self.points_by_finger || self.scheme == Scheme::Fingers;
        match button {
            Button::Up if by_finger => {}
            Button::Down | Button::Click if by_finger => {
                intent.devices.fingers.insert(id, Finger { point, is_tap: button == Button::Click });
            }
            _ => return intent.pointing(point, button),
        }
        intent
    }

    fn combination(&self, index: usize) -> Intent {
        Intent::of_keys(self.combinations.get(index).cloned().unwrap_or_default())
    }

    fn holding(&self, are_held: impl Iterator<Item = bool>) -> Intent {
        Intent::of_keys(self.keys.iter().zip(are_held).filter_map(|(&key, is_held)| is_held.then_some(key)))
    }

    /// Where only the moment of a tap matters, it is at the centre.
    fn tapping(&self, intent: Intent, is_down: bool) -> Intent {
        if is_down { self.pointing(intent, 0, (self.screen.0 / 2, self.screen.1 / 2), Button::Down) } else { intent }
    }

    fn middle_of(&self, column: u32, row: u32) -> (u32, u32) {
        ((2 * column + 1) * self.screen.0 / (2 * self.grid.0), (2 * row + 1) * self.screen.1 / (2 * self.grid.1))
    }
}
