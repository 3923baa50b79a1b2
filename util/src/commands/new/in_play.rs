//! Tells a game in play from its menus, by what input does to it.

use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, Event, Key};

use super::action::Action;
use super::draft::Draft;
use super::slots::{JUDGED_AFTER, NEW_SCREEN, SLOT_MS, changed_share, idle, keeps_moving, play_slots};
use super::workshop::Workshop;
use crate::support::inspector::{menu_text, shows_pause};
use crate::support::trial::is_blank;

/// A second press may do nothing until the first one's jump has ended.
const JUMP_SLOTS: usize = 8;

/// Whether left and right differ: by keys, by pointing, or by dragging.
fn steers(env: &mut Env) -> Result<bool> {
    Ok(steering(env)?.contains(&true))
}

/// The same at once, and after a press of Up, since a snake that goes sideways must first turn.
fn steering(env: &mut Env) -> Result<[bool; 2]> {
    let (width, y) = (env.spec().width, env.spec().height * 7 / 8);
    let mut after = |keys: [Key; 2], x: u32| {
        let (slot, up) = (Duration::from_millis(u64::from(SLOT_MS)), [Key::ArrowUp, Key::KeyW]);
        env.reset(Some(0))?;
        let pressing = [&keys.map(Event::key_down)[..], &Event::click(x, y)[..2]].concat();
        let at_once = env.step_and_observe(2 * slot, &pressing)?.1;
        env.step(slot, &[keys.map(Event::key_up), up.map(Event::key_down)].concat())?;
        let turned = env.step_and_observe(slot, &[up.map(Event::key_up), keys.map(Event::key_down)].concat())?.1;
        anyhow::Ok([at_once, turned])
    };
    let (left, right) =
        (after([Key::ArrowLeft, Key::KeyA], width / 8)?, after([Key::ArrowRight, Key::KeyD], width * 7 / 8)?);
    Ok([0, 1].map(|when| left[when] != right[when]))
}

pub(super) fn only_the_pointer_steers(env: &mut Env) -> Result<bool> {
    let mut pressing = |keys: [Key; 2]| play_slots(env, keys.map(|key| Some(Action::Press(key))));
    Ok(pressing([Key::ArrowLeft, Key::KeyA])? == pressing([Key::ArrowRight, Key::KeyD])? && steering(env)?[0])
}

/// Whether a press pauses the game. A text that is there all along, as in instructions, says nothing of that.
pub(super) fn pauses(env: &mut Env, press: &Action) -> Result<bool> {
    let mut is_paused_by = |first: Option<&Action>| {
        play_slots(env, [first.cloned(), None])?;
        shows_pause(env)
    };
    Ok(is_paused_by(Some(press))? && !is_paused_by(None)?)
}

/// A click or a tap where a menu seldom has a button.
pub(super) fn press_beside_buttons(draft: &Draft) -> Action {
    let (x, y) = (draft.size.0 / 8, draft.size.1 * 5 / 8);
    if draft.touch { Action::Tap(x, y) } else { Action::Click(x, y) }
}

/// The draft, or the draft with one more press, if input then plays the game with no menu in the way.
pub(super) fn in_play(shop: &Workshop, draft: &Draft) -> Result<Option<Draft>> {
    let env = &mut shop.open(draft)?;
    if is_blank(&env.observe()?) || menu_text(env)?.is_some() {
        return Ok(None);
    }
    match steering(env)? {
        [true, _] => return Ok(Some(draft.clone())),
        [false, true] => {
            // The game may have been loading, and not needed Up at all.
            let loaded = draft.then([Action::Wait(2 * SLOT_MS)]);
            if steering(&mut shop.with_every_key(&loaded)?)?[0] {
                return Ok(Some(loaded));
            }
            // Up may have passed a menu, and not turned a snake.
            let up = Action::Press(Key::ArrowUp);
            let was_menu =
                changed_share(&play_slots(env, [Some(up.clone()), None])?[1], &idle(env, 2)?[1]) > NEW_SCREEN;
            return Ok(Some(draft.then(was_menu.then_some(up))));
        }
        [false, false] => {}
    }
    // In a game of one button, a press does a little at once, and a second does more.
    let unmoved = idle(env, 1)?;
    let presses = match draft.is_console {
        true => [Key::KeyX, Key::KeyZ].map(Action::Press),
        false => [Action::Press(Key::Space), press_beside_buttons(draft)],
    };
    for press in presses {
        let every =
            |slots: usize| (0..JUMP_SLOTS).map(|slot| (slot % slots == 0).then(|| press.clone())).collect::<Vec<_>>();
        let once = play_slots(env, every(JUMP_SLOTS))?;
        let share = changed_share(&once[0], &unmoved[0]);
        if share > 0.0 && share < NEW_SCREEN && once != play_slots(env, every(2))? && !pauses(env, &press)? {
            // So it is where the key that starts a game also shoots.
            let started = draft.then([press, Action::Wait(SLOT_MS)]);
            return Ok(Some(if steers(&mut shop.with_every_key(&started)?)? { started } else { draft.clone() }));
        }
    }
    Ok(None)
}

/// A game may take input and yet stand still, as with a ball that waits to be served. Returns the key that serves.
pub(super) fn set_moving(shop: &Workshop, draft: &mut Draft) -> Result<Option<Key>> {
    let mut env = shop.with_every_key(draft)?;
    if keeps_moving(&idle(&mut env, JUDGED_AFTER)?) {
        return Ok(None);
    }
    let middle = Action::Click(draft.size.0 / 2, draft.size.1 / 2);
    for action in [Action::Press(Key::Space), Action::Press(Key::Enter), middle] {
        let frames = play_slots(&mut env, [vec![Some(action.clone())], vec![None; JUDGED_AFTER]].concat())?;
        if keeps_moving(&frames) && !pauses(&mut env, &action)? {
            *draft = draft.then([action.clone()]);
            return Ok(if let Action::Press(key) = action { Some(key) } else { None });
        }
    }
    Ok(None)
}
