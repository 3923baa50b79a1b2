//! Plays a game in short slots of one input each. Episodes repeat, so any difference from one with no input is the
//! input's doing.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, Event, MouseAction, Obs, TouchPhase};

use super::action::Action;

pub(super) const SLOT_MS: u32 = 200;
/// How many slots after an input its effect is judged.
pub(super) const JUDGED_AFTER: usize = 6;
/// A game may count down, or fade in, before it plays.
pub(super) const SETTLING_MS: [u32; 5] = [0, 400, SETTLED_MS, 3600, 6000];
/// Most screens have settled by then.
pub(super) const SETTLED_MS: u32 = 1200;
/// A move in a game changes less of the frame at once, and a new screen more.
pub(super) const NEW_SCREEN: f64 = 0.1;

pub(super) fn changed_share(one: &Obs, other: &Obs) -> f64 {
    let pixels = one.rgb().chunks(3).zip(other.rgb().chunks(3));
    pixels.filter(|(one, other)| one != other).count() as f64 * 3.0 / one.rgb().len() as f64
}

/// A screen that is nearly all background is new once much of the rest has changed.
pub(super) fn is_new_screen(one: &Obs, other: &Obs) -> bool {
    let mut counts = HashMap::<&[u8], usize>::new();
    other.rgb().chunks(3).for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let background = counts.into_values().max().unwrap_or_default() as f64 * 3.0 / other.rgb().len() as f64;
    changed_share(one, other) > NEW_SCREEN.min((1.0 - background) / 2.0)
}

/// Makes a slot's input, and returns the frame at its end. The pointer then rests, so that no hover shows.
pub(super) fn play_slot(env: &mut Env, action: Option<&Action>) -> Result<Obs> {
    let (down, up) = match action {
        Some(&Action::Press(key)) => (vec![Event::key_down(key)], vec![Event::key_up(key)]),
        Some(&Action::Click(x, y)) => (Event::click(x, y)[..2].to_vec(), vec![Event::mouse_up(x, y)]),
        Some(&Action::Tap(x, y)) => {
            [TouchPhase::Down, TouchPhase::Up].map(|phase| vec![Event::touch(phase, 0, x, y)]).into()
        }
        Some(&Action::Pad(button)) => (vec![Event::pad_down(button)], vec![Event::pad_up(button)]),
        _ => Default::default(),
    };
    let quarter = Duration::from_millis(u64::from(SLOT_MS / 4));
    env.step(quarter, &down)?;
    env.step(quarter, &up)?;
    Ok(env.step_and_observe(2 * quarter, &[Event::mouse(MouseAction::Move, 0, 0)])?.1)
}

pub(super) fn play_slots(env: &mut Env, actions: impl IntoIterator<Item = Option<Action>>) -> Result<Vec<Obs>> {
    env.reset(Some(0))?;
    actions.into_iter().map(|action| play_slot(env, action.as_ref())).collect()
}

pub(super) fn idle(env: &mut Env, slots: usize) -> Result<Vec<Obs>> {
    play_slots(env, vec![None; slots])
}

pub(super) fn keeps_moving(frames: &[Obs]) -> bool {
    frames[frames.len() - 3..].windows(2).any(|pair| pair[0] != pair[1])
}
