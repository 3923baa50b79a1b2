//! Finds what passes a game's menus, by following each input that leads to a screen not seen before.

use std::collections::VecDeque;

use anyhow::Result;
use muniverse::{Env, Obs};
use serde_json::Value;

use super::draft::{Action, Draft};
use super::in_play::{in_play, set_moving};
use super::menu_inputs::{STEERING, schedule};
use super::slots::{JUDGED_AFTER, SETTLED_MS, SETTLING_MS, SLOT_MS, idle, is_new_screen, keeps_moving, play_slot, play_slots};
use super::workshop::Workshop;
use crate::support::inspector::{ask, menu_text, shows_score};

const MAX_SCREENS: usize = 5;
/// How many inputs that do something are followed up, on each screen.
const MAX_WAYS: usize = 5;
/// How many slots an input may take to show.
const MAX_DELAY: usize = 3;
/// A screen with no score is taken for a game once clicks at so many places have each done a little.
const MIN_HITS: usize = 4;

/// An input that does something.
struct Way {
    wait_ms: u32,
    /// None if waiting is enough.
    input: Option<Action>,
    is_new_screen: bool,
}

/// What came of trying the inputs on one screen.
enum Outcome {
    InPlay(Draft),
    Menu { onward: Vec<Draft>, asks_to_start: bool },
}

/// Adds to the draft's start until the game is in play, or nothing more helps.
pub(super) fn pass(shop: &Workshop, draft: &mut Draft) -> Result<()> {
    shop.progress.say("looking for a menu");
    if let Some(playing) = in_play(shop, draft)? {
        *draft = playing;
        return set_moving(shop, draft);
    }
    let (mut screens, mut seen, mut fallback) = (VecDeque::from([draft.clone()]), Vec::new(), None);
    while let Some(screen) = screens.pop_front().filter(|_| seen.len() < MAX_SCREENS) {
        let frame = idle(&mut shop.with_every_key(&screen)?, JUDGED_AFTER)?.pop().expect("there are slots");
        if seen.iter().any(|earlier| !is_new_screen(&frame, earlier)) && seen.len() > 1 {
            continue;
        }
        seen.push(frame);
        match try_screen(shop, &screen)? {
            Outcome::InPlay(playing) => {
                *draft = playing;
                return set_moving(shop, draft);
            }
            Outcome::Menu { onward, asks_to_start } => {
                // A game may never seem to be in play, and its first screen was likely a menu.
                if seen.len() > 1 && !asks_to_start {
                    fallback.get_or_insert(screen);
                }
                screens.extend(onward);
            }
        }
    }
    *draft = fallback.unwrap_or_else(|| draft.clone());
    Ok(())
}

fn try_screen(shop: &Workshop, screen: &Draft) -> Result<Outcome> {
    let mut env = shop.open(screen)?;
    let has_menu_text = menu_text(&mut env)?.is_some();
    let asks_to_start = has_menu_text || !ask::<Vec<Value>>(&mut env, "startTexts", Value::Null)?.is_empty();
    let hits_needed = if shows_score(&mut env)? { 1 } else { MIN_HITS };
    let mut schedule: Vec<_> = schedule(&mut env, screen.is_console)?.into_iter().map(Some).collect();
    let still = idle(&mut env, schedule.len() + JUDGED_AFTER + 1)?;
    let (mut onward, mut hits) = (Vec::new(), 0);
    for _ in 0..MAX_WAYS {
        let Some(way) = next_way(&mut env, &mut schedule, &still)? else { break };
        shop.progress.say(format!("trying a way past the menu {:?} {} {:?} {}", screen.start, way.wait_ms, way.input, way.is_new_screen));
        let waiting = screen.then([Action::Wait(way.wait_ms)]);
        let after = |millis| waiting.then(way.input.clone()).then([Action::Wait(millis)]);
        let settled = SETTLING_MS.map(after);
        let has_passed = way.is_new_screen || has_menu_text && menu_text(&mut shop.open(&after(SETTLED_MS))?)?.is_none();
        let tries = [&waiting].into_iter().chain(&settled[..if has_passed || has_menu_text { settled.len() } else { 1 }]);
        let mut tries: Vec<_> = tries.filter(|each| each.start != screen.start).collect();
        tries.dedup_by_key(|each| &each.start);
        for each in tries {
            if let Some(playing) = in_play(shop, each)? {
                return Ok(Outcome::InPlay(playing));
            }
        }
        // In a game of aimed clicks, only a hit does anything.
        hits += usize::from(!has_passed && matches!(way.input, Some(Action::Click(..) | Action::Tap(..))));
        if hits >= hits_needed && !asks_to_start && onward.is_empty() {
            return Ok(Outcome::InPlay(screen.clone()));
        }
        onward.extend(has_passed.then(|| after(SETTLED_MS)));
    }
    Ok(Outcome::Menu { onward, asks_to_start })
}

/// The first input of the schedule that does something, which is then taken out. `still` has the frames with no input.
fn next_way(env: &mut Env, schedule: &mut [Option<Action>], still: &[Obs]) -> Result<Option<Way>> {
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
        let still = &still[..frames.len()];
        // The next screen may look like this one, and only the change between them shows it.
        let is_new = frames.iter().zip(still).skip(slot).any(|(frame, still)| is_new_screen(frame, still))
            || keeps_moving(&frames) && !keeps_moving(still);
        anyhow::Ok((frames != still).then_some(is_new))
    };
    for slot in (differing.saturating_sub(MAX_DELAY)..=differing).rev() {
        let action @ Some(_) = schedule[slot].clone() else { continue };
        let Some(is_new) = alone(slot, &action)? else { continue };
        // Every reset pays for this wait, so it is the shortest that works.
        let mut wait_ms = slot as u32 * SLOT_MS;
        for shorter in SETTLING_MS {
            if shorter < wait_ms && alone((shorter / SLOT_MS) as usize, &action)? == Some(is_new) {
                wait_ms = shorter;
                break;
            }
        }
        schedule.iter_mut().filter(|each| **each == action).for_each(|each| *each = None);
        let input = action.filter(|action| *action != STEERING);
        return Ok(Some(Way { wait_ms, is_new_screen: is_new && input.is_some(), input }));
    }
    schedule[..=differing].fill(None);
    Ok(Some(Way { wait_ms: 0, input: None, is_new_screen: false }))
}
