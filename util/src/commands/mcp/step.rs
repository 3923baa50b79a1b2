//! What a model asks for in one `step` call, and the game's steps that carry it out.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};
use muniverse::limits::MAX_FINGERS;
use muniverse::task::Intent;
use muniverse::{EnvSpec, Event, Input, Key, KeyEvent, MouseAction, MouseButton, TouchPhase};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{devices, key_names};
use crate::support::play_session::PlaySession;

const MAX_SECONDS: f64 = 60.0;
/// Of clicks and keys together.
const MAX_TAPS: usize = 500;
const MAX_TEXT_CHARS: usize = 4000;
/// Some pages take a single jump for no drag at all.
const DRAG_MOVES: u32 = 4;
/// A duration that is this near a whole number of steps, as 0.067 is to 1/15, is taken to mean it.
const ROUNDING: Duration = Duration::from_millis(1);

/// Sends input, advances game time, and returns the reward and the new frame. All arguments are optional; with none,
/// one short step passes. Inputs happen in this order: hold, touches, pad, axes, turn, move_to, clicks, taps, drag,
/// scroll, text, keys. A key, a scroll or the text takes one of the game's steps (usually 1/15 s), a click or a tap
/// two, and one more follows the last input.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    /// Keys to press and release, one after another, such as ["ArrowUp", "Space", "a", "3", "Control+a"].
    #[serde(default, deserialize_with = "key_names::list")]
    keys: Vec<String>,
    /// Keys to keep down for the whole duration, as for steering. The next call releases those that it does not hold.
    #[serde(default, deserialize_with = "key_names::list")]
    hold: Vec<String>,
    /// Places to click, one after another.
    #[serde(default)]
    clicks: Vec<Click>,
    /// Moves the pointer there without pressing.
    move_to: Option<Point>,
    /// Presses the left button at one place, moves, and releases it at another.
    drag: Option<Drag>,
    /// Turns the mouse wheel over a place.
    scroll: Option<Scroll>,
    /// Touch screens only: places to tap, one after another.
    #[serde(default)]
    taps: Vec<Point>,
    /// Touch screens only: fingers to keep down. In the next call, each moves to the place with its index, or lifts.
    #[serde(default)]
    touches: Vec<Point>,
    /// Gamepads only: buttons to keep down. 0 to 3 are A, B, X and Y; 9 is Start; 12 to 15 are up, down, left and right.
    #[serde(default)]
    pad: Vec<u8>,
    /// Gamepads only: the left stick's x and y, then the right one's, from -1 to 1. Those left out are 0.
    #[serde(default)]
    axes: Vec<f64>,
    /// Moves the mouse by so many pixels, to look around in a game that has locked the pointer.
    turn: Option<Turn>,
    /// Text to type into whatever has the focus. A line break is Enter.
    #[serde(default)]
    text: String,
    /// Seconds of game time for this call, up to 60. It runs longer if the inputs need it, and stops if the game ends.
    duration: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = r#"a place such as {"x": 20, "y": 30}"#)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = r#"a click such as {"x": 20, "y": 30}"#)]
struct Click {
    x: f64,
    y: f64,
    /// Left unless given.
    button: Option<Button>,
    /// True for a double click.
    double: Option<bool>,
    /// A modifier key for the click, such as "Shift" or "Control".
    modifier: Option<Modifier>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
enum Modifier {
    Shift,
    Control,
    Alt,
    Meta,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = r#"a drag such as {"from": {"x": 20, "y": 30}, "to": {"x": 90, "y": 30}}"#)]
struct Drag {
    from: Point,
    to: Point,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = r#"a scroll such as {"x": 20, "y": 30, "down": 100}"#)]
struct Scroll {
    x: f64,
    y: f64,
    /// In pixels; negative is up.
    #[serde(default)]
    down: f64,
    /// In pixels; negative is left.
    #[serde(default)]
    right: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = r#"a turn such as {"right": 30, "down": -10}"#)]
struct Turn {
    /// Negative is left.
    #[serde(default)]
    right: f64,
    /// Negative is up.
    #[serde(default)]
    down: f64,
}

/// The events of each step. The last is the one still to begin.
struct Plan(Vec<Vec<Event>>);

impl Plan {
    fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.0.last_mut().expect("it starts with one").extend(events);
        self
    }

    /// A game that polls its input sees only what stays down for a while.
    fn wait(&mut self) -> &mut Self {
        self.0.push(Vec::new());
        self
    }

    /// Waits first if this step has the same release, which a game that polls its input would never see.
    fn press(&mut self, press: Event) -> &mut Self {
        let is_undone = |earlier: &Event| match (earlier, &press) {
            (Event::Key(earlier), Event::Key(press)) => !earlier.down && earlier.key == press.key,
            (Event::Mouse(earlier), Event::Mouse(_)) => matches!(earlier.action, MouseAction::Up(_)),
            (Event::Touch(earlier), Event::Touch(press)) => earlier.id == press.id,
            _ => false,
        };
        if self.0.last().is_some_and(|events| events.iter().any(is_undone)) {
            self.wait();
        }
        if let Event::Mouse(mouse) = &press {
            self.send([Event::mouse_move(mouse.x, mouse.y)]);
        }
        self.send([press]).wait()
    }
}

impl Step {
    /// Checks every event first, so that a wrong call changes nothing.
    pub(super) fn steps(&self, session: &PlaySession) -> Result<Vec<(Duration, Vec<Event>)>> {
        let spec = session.spec();
        let taps = self.clicks.len() + self.taps.len() + self.keys.len();
        ensure!(taps <= MAX_TAPS, "{taps} clicks and keys are over the limit of {MAX_TAPS}; use several calls");
        let holds = self.hold.iter().map(|name| key_names::press(name, spec)).collect::<Result<Vec<_>>>()?;
        let mut plan = Plan(vec![holding(&holds, session)]);
        let (held, fingers) = (&session.progress.held, self.touches.iter().map(|at| (at.x, at.y)).collect::<Vec<_>>());
        plan.send(devices::touching(&fingers, held)?).send(devices::holding_pad(&self.pad, &self.axes, held)?);
        plan.send(self.turn.as_ref().map(|turn| Event::turn(turn.right, turn.down)));
        plan.send(self.move_to.map(|Point { x, y }| Event::mouse_move(x, y)));
        self.clicks.iter().for_each(|click| click.add_to(&mut plan));
        ensure!(self.taps.is_empty() || fingers.len() < MAX_FINGERS.into(), "`touches` leaves no finger for `taps`");
        for &Point { x, y } in &self.taps {
            let touch = |phase| Event::touch(phase, fingers.len() as u8, x, y);
            plan.press(touch(TouchPhase::Down)).send([touch(TouchPhase::Up)]);
        }
        self.drag.iter().for_each(|drag| drag.add_to(&mut plan));
        if let Some(Scroll { x, y, down, right }) = self.scroll {
            plan.send([Event::mouse_move(x, y), Event::mouse(MouseAction::Wheel(right, down), x, y)]).wait();
        }
        if !self.text.is_empty() {
            plan.send(self.typing(spec)?).wait();
        }
        for name in &self.keys {
            let press = key_names::press(name, spec)?;
            ensure!(
                holds.iter().all(|hold| hold.key != press.key),
                "{name:?} is in both `hold` and `keys`; choose one"
            );
            let [down, up] = stroke(press);
            plan.press(down).send([up]);
        }
        // Backwards, so that an error names a drag's end and not a point on the way.
        plan.0.iter().flatten().rev().try_for_each(|event| event.check(spec))?;
        self.timed(plan, session.task.step_duration)
    }

    fn typing(&self, spec: &EnvSpec) -> Result<Vec<Event>> {
        let count = self.text.chars().count();
        ensure!(
            count <= MAX_TEXT_CHARS,
            "{count} characters are over the limit of {MAX_TEXT_CHARS}; use several calls"
        );
        let mut events = Vec::new();
        for character in self.text.replace("\r\n", "\n").chars() {
            let press = KeyEvent::typing(character).map_or_else(|| off_the_keyboard(character, spec), Ok)?;
            key_names::admit(&press, &character.to_string(), spec)?;
            events.extend(stroke(press));
        }
        Ok(events)
    }

    /// Whole steps, as an agent's are, and then any rest.
    fn timed(&self, Plan(mut planned): Plan, step: Duration) -> Result<Vec<(Duration, Vec<Event>)>> {
        let seconds = self.duration.unwrap_or(step.as_secs_f64());
        ensure!(
            seconds > 0.0 && seconds <= MAX_SECONDS,
            "`duration` is {seconds}, but must be in seconds, above 0 and at most {MAX_SECONDS}"
        );
        let duration = Duration::from_secs_f64(seconds);
        let whole = (duration + ROUNDING).div_duration_f64(step) as usize;
        if whole == 0 && planned.len() == 1 {
            return Ok(vec![(duration, planned.remove(0))]);
        }
        planned.resize(planned.len().max(whole), Vec::new());
        let rest = duration.checked_sub(step * planned.len() as u32).filter(|rest| *rest >= ROUNDING);
        Ok(planned.into_iter().map(|events| (step, events)).chain(rest.map(|rest| (rest, Vec::new()))).collect())
    }
}

/// Releases what is no longer wanted, and presses the rest with the modifiers that the model named.
fn holding(wanted: &[KeyEvent], session: &PlaySession) -> Vec<Event> {
    let mut seen = BTreeSet::new();
    let keys = Intent::of_keys(wanted.iter().map(|press| press.key).filter(|key| seen.insert(*key)));
    let events = keys.events_after(&Intent::of_keys(session.progress.held.keys.clone()), session.task.tap_keys);
    let as_named = |event: &Event| wanted.iter().find(|press| *event == Event::key_down(press.key)).cloned();
    events.into_iter().map(|event| as_named(&event).map_or(event, Event::Key)).collect()
}

/// A character that no key types. Any key can carry it, where the browser does the typing.
fn off_the_keyboard(character: char, spec: &EnvSpec) -> Result<KeyEvent> {
    ensure!(spec.input == Input::Browser && !character.is_control(), "{character:?} cannot be typed in {}", spec.name);
    let mut press = KeyEvent::press(Key::Space);
    press.text = Some(character.into());
    Ok(press)
}

fn stroke(press: KeyEvent) -> [Event; 2] {
    let mut release = KeyEvent::press(press.key);
    (release.down, release.modifiers) = (false, press.modifiers);
    [press, release].map(Event::Key)
}

impl Click {
    fn add_to(&self, plan: &mut Plan) {
        let button = match self.button.unwrap_or(Button::Left) {
            Button::Left => MouseButton::Left,
            Button::Middle => MouseButton::Middle,
            Button::Right => MouseButton::Right,
        };
        for count in 1..=1 + u8::from(self.double == Some(true)) {
            plan.press(self.event(MouseAction::Down(button), count)).send([self.event(MouseAction::Up(button), count)]);
        }
    }

    fn event(&self, action: MouseAction, count: u8) -> Event {
        let mut event = Event::mouse(action, self.x, self.y);
        if let Event::Mouse(mouse) = &mut event {
            let has = |modifier| self.modifier == Some(modifier);
            let [shift, control, alt, meta] =
                [Modifier::Shift, Modifier::Control, Modifier::Alt, Modifier::Meta].map(has);
            (mouse.click_count, mouse.modifiers) = (count, muniverse::Modifiers { alt, control, meta, shift });
        }
        event
    }
}

impl Drag {
    fn add_to(&self, plan: &mut Plan) {
        let Self { from, to } = self;
        plan.press(Event::mouse_down(from.x, from.y));
        for share in (1..DRAG_MOVES).map(|part| f64::from(part) / f64::from(DRAG_MOVES)) {
            plan.send([Event::mouse_move(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)]).wait();
        }
        plan.send([Event::mouse_move(to.x, to.y)]).wait().send([Event::mouse_up(to.x, to.y)]);
    }
}
