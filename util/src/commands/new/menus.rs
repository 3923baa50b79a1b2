//! Finds what passes a game's menus. Episodes repeat, so any difference from one with no input is the input's doing.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, Event, Key, MouseAction, Obs, TouchPhase};
use serde_json::Value;

use super::draft::{Action, Draft};
use super::workshop::Workshop;
use crate::support::inspector::{ask, key_named_in, menu_text};
use crate::support::trial::is_blank;

const MAX_MENUS: usize = 4;
const MAX_BUTTONS: usize = 6;
/// How many inputs that do something are followed up, in each menu.
const MAX_WAYS: usize = 4;
/// One input is tried in each slot of this many milliseconds.
const SLOT_MS: u32 = 200;
/// How many slots an input may take to show, and how many later its effect is judged.
const MAX_DELAY: usize = 3;
const JUDGED_AFTER: usize = 6;
/// A second press may do nothing until the first one's jump has ended.
const JUMP_SLOTS: usize = 8;
/// A game may count down, or fade in, before it plays.
const SETTLING_MS: [u32; 4] = [0, 1200, 3600, 6000];
/// A move in a game changes less of the frame at once, and a new screen more.
const NEW_SCREEN: f64 = 0.1;
/// A console has only the last two.
const START_KEYS: [Key; 4] = [Key::Space, Key::Enter, Key::KeyX, Key::KeyZ];
const START_BUTTON: u8 = 9;

fn changed_share(one: &Obs, other: &Obs) -> f64 {
    let pixels = one.rgb().chunks(3).zip(other.rgb().chunks(3));
    pixels.filter(|(one, other)| one != other).count() as f64 * 3.0 / one.rgb().len() as f64
}

/// A screen that is nearly all background is new once much of the rest has changed.
fn is_new_screen(one: &Obs, other: &Obs) -> bool {
    let mut counts = HashMap::<&[u8], usize>::new();
    other.rgb().chunks(3).for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let background = counts.into_values().max().unwrap_or_default() as f64 * 3.0 / other.rgb().len() as f64;
    changed_share(one, other) > NEW_SCREEN.min((1.0 - background) / 2.0)
}

/// Makes a slot's input, and returns the frame at its end. The pointer then rests, so that no hover shows.
fn play_slot(env: &mut Env, action: Option<&Action>) -> Result<Obs> {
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

fn play_slots(env: &mut Env, actions: impl IntoIterator<Item = Option<Action>>) -> Result<Vec<Obs>> {
    env.reset(Some(0))?;
    actions.into_iter().map(|action| play_slot(env, action.as_ref())).collect()
}

fn idle(env: &mut Env, slots: usize) -> Result<Vec<Obs>> {
    play_slots(env, vec![None; slots])
}

fn keeps_moving(frames: &[Obs]) -> bool {
    frames[frames.len() - 3..].windows(2).any(|pair| pair[0] != pair[1])
}

/// Clicks the page's own Start buttons, which may come before any canvas does.
pub(super) fn press_page_buttons(shop: &Workshop, draft: &mut Draft) -> Result<()> {
    let (mut tried, mut used) = (Vec::new(), Vec::new());
    for _ in 0..MAX_BUTTONS {
        let (mut env, mut waited) = (shop.open(draft)?, 0);
        let selector = loop {
            let selectors: Vec<String> = ask(&mut env, "startButtons", Value::Null)?;
            match selectors.into_iter().find(|selector| !tried.contains(selector)) {
                Some(selector) => break selector,
                None if waited >= SETTLING_MS[1] => return Ok(()),
                None => waited += 3 * SLOT_MS,
            }
            env.step(Duration::from_millis(u64::from(3 * SLOT_MS)), &[])?;
        };
        shop.progress.say("pressing the page's buttons");
        let waiting = draft.then([Action::Wait(waited)]);
        let frames = |draft: &Draft| idle(&mut shop.with_every_key(draft)?, 2 * JUDGED_AFTER);
        let unpressed = frames(&waiting)?;
        let ways = [Action::Button, Action::PressedButton].map(|action| waiting.then([action(selector.clone())]));
        if let Some(mut pressed) = ways.into_iter().find(|way| frames(way).is_ok_and(|frames| frames != unpressed)) {
            // An agent must not press it again. If it holds the game, the crop hides it.
            pressed.style += &format!("{selector}:not(:has(canvas), canvas) {{ visibility: hidden !important }} ");
            *draft = pressed;
            // A button that did nothing may work now, as Start does once a level is chosen.
            used.push(selector);
            tried = used.clone();
        } else {
            tried.push(selector);
        }
    }
    Ok(())
}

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

/// The draft, or the draft with one more press, if input then plays the game with no menu in the way.
fn in_play(shop: &Workshop, draft: &Draft) -> Result<Option<Draft>> {
    let env = &mut shop.open(draft)?;
    if is_blank(&env.observe()?) || menu_text(env)?.is_some() {
        return Ok(None);
    }
    match steering(env)? {
        [true, _] => return Ok(Some(draft.clone())),
        [false, true] => {
            // Up may have passed a menu, and not turned a snake.
            let up = Action::Press(Key::ArrowUp);
            let was_menu =
                changed_share(&play_slots(env, [Some(up.clone()), None])?[1], &idle(env, 2)?[1]) > NEW_SCREEN;
            return Ok(Some(draft.then(was_menu.then_some(up))));
        }
        [false, false] => {}
    }
    // In a game of one button, a press does a little at once, and a second does more.
    let (x, y) = (draft.size.0 / 8, draft.size.1 * 5 / 8);
    let unmoved = idle(env, 1)?;
    for press in [Action::Press(Key::Space), if draft.touch { Action::Tap(x, y) } else { Action::Click(x, y) }] {
        let every =
            |slots: usize| (0..JUMP_SLOTS).map(|slot| (slot % slots == 0).then(|| press.clone())).collect::<Vec<_>>();
        let once = play_slots(env, every(JUMP_SLOTS))?;
        let share = changed_share(&once[0], &unmoved[0]);
        if share > 0.0 && share < NEW_SCREEN && once != play_slots(env, every(2))? {
            // So it is where the key that starts a game also shoots.
            let started = draft.then([press, Action::Wait(SLOT_MS)]);
            return Ok(Some(if steers(&mut shop.with_every_key(&started)?)? { started } else { draft.clone() }));
        }
    }
    Ok(None)
}

/// The inputs to try, in order: what the screen asks for, the usual keys, and places where a picture may be a button.
/// Some come again, since the game may still be loading.
fn schedule(env: &mut Env, is_console: bool) -> Result<Vec<Action>> {
    let spec = env.spec().clone();
    let point = |x, y| if spec.touch { Action::Tap(x, y) } else { Action::Click(x, y) };
    let at = |column: u32, row: u32| point(spec.width * column / 100, spec.height * row / 100);
    let mut prompts: Vec<(u32, u32)> = ask(env, "startTexts", Value::Null)?;
    // A menu may take a moment to appear, or to slide into place.
    env.step(Duration::from_millis(SETTLING_MS[1].into()), &[])?;
    prompts.extend(ask::<Vec<(u32, u32)>>(env, "startTexts", Value::Null)?);
    prompts.dedup();
    let prompts = prompts.into_iter().filter(|&(x, y)| x < spec.width && y < spec.height).map(|(x, y)| point(x, y));
    let prompts = menu_text(env)?.and_then(|menu| key_named_in(&menu)).map(Action::Press).into_iter().chain(prompts);
    let pad = [Action::Pad(0), Action::Pad(START_BUTTON)].into_iter().filter(|_| spec.gamepad);
    let usual: Vec<_> = START_KEYS[if is_console { 2 } else { 0 }..]
        .iter()
        .copied()
        .map(Action::Press)
        .chain([at(50, 50), Action::Press(Key::ArrowLeft)])
        .chain(pad)
        .collect();
    let middle: Vec<_> = [57, 43, 64, 36, 71, 78, 29, 85, 92].map(|row| at(50, row)).into();
    let sides: Vec<_> =
        [35, 65, 20, 80].iter().flat_map(|&column| [50, 62, 74, 38, 86].map(|row| at(column, row))).collect();
    let prompts: Vec<_> = prompts.collect();
    let up = vec![Action::Press(Key::ArrowUp)];
    Ok([&prompts, &usual, &middle, &prompts, &usual, &up, &usual, &middle, &usual, &sides, &usual, &middle, &usual]
        .map(Vec::as_slice)
        .concat())
}

/// What may pass the menu, and whether each leads to a new screen.
fn next_way(env: &mut Env, schedule: &mut [Option<Action>], still: &[Obs]) -> Result<Option<(Vec<Action>, bool)>> {
    env.reset(Some(0))?;
    let mut differing = None;
    for (slot, action) in schedule.iter().enumerate() {
        if play_slot(env, action.as_ref())? != still[slot] {
            differing = Some(slot);
            break;
        }
    }
    let Some(differing) = differing else { return Ok(None) };
    let mut alone = |slot: usize, action: &Option<Action>| {
        let frames = play_slots(env, [vec![None; slot], vec![action.clone()], vec![None; JUDGED_AFTER]].concat())?;
        let (last, still) = (frames.len() - 1, &still[..frames.len()]);
        let is_new = is_new_screen(&frames[last], &still[last]) || keeps_moving(&frames) && !keeps_moving(still);
        anyhow::Ok((frames != still).then_some(is_new))
    };
    for slot in (differing.saturating_sub(MAX_DELAY)..=differing).rev() {
        let action @ Some(_) = schedule[slot].clone() else { continue };
        let Some(is_new) = alone(slot, &action)? else { continue };
        // Every reset pays for this wait, so it is the shortest that works.
        let mut wait = slot as u32 * SLOT_MS;
        for shorter in SETTLING_MS {
            if shorter < wait && alone((shorter / SLOT_MS) as usize, &action)? == Some(is_new) {
                wait = shorter;
                break;
            }
        }
        schedule.iter_mut().filter(|each| **each == action).for_each(|each| *each = None);
        // That key starts no game; it only shows that the game is listening.
        let action = action.filter(|action| *action != Action::Press(Key::ArrowLeft));
        return Ok(Some((
            [Action::Wait(wait)].into_iter().chain(action.clone()).collect(),
            is_new && action.is_some(),
        )));
    }
    schedule[..=differing].fill(None);
    Ok(Some((Vec::new(), false)))
}

/// Adds to the draft's start until the game is in play, or nothing more helps.
pub(super) fn pass(shop: &Workshop, draft: &mut Draft) -> Result<()> {
    shop.progress.say("looking for a menu");
    if let Some(playing) = in_play(shop, draft)? {
        *draft = playing;
        return set_moving(shop, draft);
    }
    let (mut current, mut fallback) = (draft.clone(), None);
    for _ in 0..MAX_MENUS {
        let mut env = shop.open(&current)?;
        let had_menu = menu_text(&mut env)?.is_some();
        let mut schedule: Vec<_> = schedule(&mut env, draft.is_console)?.into_iter().map(Some).collect();
        let (still, mut onward) = (idle(&mut env, schedule.len() + JUDGED_AFTER + 1)?, None);
        for _ in 0..MAX_WAYS {
            let Some((way, is_new)) = next_way(&mut env, &mut schedule, &still)? else { break };
            shop.progress.say("trying a way past the menu");
            let waiting = current.then(way.first().cloned());
            let passed = current.then(way);
            let settled = SETTLING_MS.map(|millis| passed.then([Action::Wait(millis)]));
            let tries = [&waiting].into_iter().chain(&settled[..if is_new || had_menu { settled.len() } else { 1 }]);
            for each in tries.filter(|each| each.start != current.start) {
                if let Some(playing) = in_play(shop, each)? {
                    *draft = playing;
                    return set_moving(shop, draft);
                }
            }
            if onward.is_none() && (is_new || had_menu && menu_text(&mut shop.open(&settled[1])?)?.is_none()) {
                onward = Some(settled[1].clone());
            }
        }
        let Some(onward) = onward else { break };
        // A game of aimed clicks never seems to be in play, and its first screen was likely a menu.
        fallback = fallback.filter(|_| !had_menu).or(Some(onward.clone()));
        current = onward;
    }
    *draft = fallback.unwrap_or_else(|| draft.clone());
    Ok(())
}

/// A game may take input and yet stand still, as with a ball that waits to be served.
fn set_moving(shop: &Workshop, draft: &mut Draft) -> Result<()> {
    let mut env = shop.with_every_key(draft)?;
    if keeps_moving(&idle(&mut env, JUDGED_AFTER)?) {
        return Ok(());
    }
    let middle = Action::Click(draft.size.0 / 2, draft.size.1 / 2);
    for action in [Action::Press(Key::Space), Action::Press(Key::Enter), middle] {
        let frames = play_slots(&mut env, [vec![Some(action.clone())], vec![None; JUDGED_AFTER]].concat())?;
        if keeps_moving(&frames) {
            *draft = draft.then([action]);
            break;
        }
    }
    Ok(())
}
