//! Finds what passes a game's menus, by following each input that leads to a screen not seen before.

use anyhow::Result;
use muniverse::Key;
use serde_json::Value;

use super::action::Action;
use super::draft::Draft;
use super::in_play::{in_play, only_the_pointer_steers, press_beside_buttons, set_moving};
use super::slots::{JUDGED_AFTER, SETTLED_MS, SETTLING_MS, idle, is_new_screen};
use super::ways::Ways;
use super::workshop::Workshop;
use crate::support::inspector::{ask, menu_text, shows_score};

const MAX_SCREENS: usize = 6;
/// How many inputs that do something are followed up, on each screen.
const MAX_WAYS: usize = 5;
/// A screen with no score is taken for a game once clicks at so many places have each done a little.
const MIN_HITS: usize = 4;
/// For a screen that already seems to be in play.
const MAX_POINTER_MENUS: usize = 2;

/// What came of trying the inputs on one screen.
enum Outcome {
    InPlay(Box<Draft>),
    Menu { onward: Vec<Draft>, asks_to_start: bool },
}

/// Adds to the draft's start until the game is in play, or nothing more helps. Returns the key that serves, if any.
pub(super) fn pass(shop: &Workshop, draft: &mut Draft) -> Result<Option<Key>> {
    shop.progress.say("looking for a menu");
    let Some(mut playing) = in_play(shop, draft)?.map_or_else(|| search(shop, draft), |playing| Ok(Some(playing)))?
    else {
        return Ok(None);
    };
    for _ in 0..MAX_POINTER_MENUS {
        let Some(further) = past_pointer_menu(shop, &playing)? else { break };
        playing = further;
    }
    *draft = playing;
    set_moving(shop, draft)
}

/// The first screen that is in play. If none seems to be, the first after this one that does not ask to start.
fn search(shop: &Workshop, first: &Draft) -> Result<Option<Draft>> {
    let (mut screens, mut seen, mut fallback) = (vec![first.clone()], Vec::new(), None);
    while let Some(screen) = screens.pop().filter(|_| seen.len() < MAX_SCREENS) {
        let frame = idle(&mut shop.with_every_key(&screen)?, JUDGED_AFTER)?.pop().expect("there are slots");
        // The second screen is tried whatever it looks like, since "Get ready" may look like the title.
        if seen.len() > 1 && seen.iter().any(|earlier| !is_new_screen(&frame, earlier)) {
            continue;
        }
        seen.push(frame);
        match try_screen(shop, &screen)? {
            Outcome::InPlay(playing) => return Ok(Some(*playing)),
            Outcome::Menu { onward, asks_to_start } => {
                if seen.len() > 1 && !asks_to_start {
                    fallback.get_or_insert(screen);
                }
                // The likeliest way is followed to its end first, since a game may lie several menus deep.
                screens.extend(onward.into_iter().rev());
            }
        }
    }
    Ok(fallback)
}

fn try_screen(shop: &Workshop, screen: &Draft) -> Result<Outcome> {
    let mut env = shop.open(screen)?;
    let has_menu_text = menu_text(&mut env)?.is_some();
    let asks_to_start = has_menu_text || !ask::<Vec<Value>>(&mut env, "startTexts", Value::Null)?.is_empty();
    let hits_needed = if shows_score(&mut env)? { 1 } else { MIN_HITS };
    let (mut ways, mut onward, mut hits) = (Ways::of(env, screen.is_console)?, Vec::new(), 0);
    for _ in 0..MAX_WAYS {
        let Some(way) = ways.next()? else { break };
        if ways.pauses(&way.input)? {
            // Only a game in play can be paused.
            return Ok(Outcome::InPlay(screen.clone().into()));
        }
        shop.progress.say(format!("trying {} after {} ms", way.input.call(), way.wait_ms));
        let settled = way.taken(screen, SETTLED_MS);
        let has_passed = way.is_new_screen || has_menu_text && menu_text(&mut shop.open(&settled)?)?.is_none();
        // The input may have had an effect only because the game had begun by itself.
        let waiting = (way.wait_ms > 0).then(|| screen.then([Action::Wait(way.wait_ms)]));
        let settlings = &SETTLING_MS[..if has_passed || has_menu_text { SETTLING_MS.len() } else { 1 }];
        for each in waiting.into_iter().chain(settlings.iter().map(|millis| way.taken(screen, *millis))) {
            if let Some(playing) = in_play(shop, &each)? {
                return Ok(Outcome::InPlay(playing.into()));
            }
        }
        // In a game of aimed clicks, only a hit does anything.
        hits += usize::from(!has_passed && way.input.is_pointed());
        if hits >= hits_needed && !asks_to_start && onward.is_empty() {
            return Ok(Outcome::InPlay(screen.clone().into()));
        }
        onward.extend(has_passed.then_some(settled));
    }
    Ok(Outcome::Menu { onward, asks_to_start })
}

/// A menu that draws its own pointer seems to be in play. It shows itself by a button that leads to a new screen.
fn past_pointer_menu(shop: &Workshop, screen: &Draft) -> Result<Option<Draft>> {
    let mut env = shop.open(screen)?;
    if shows_score(&mut env)? || !only_the_pointer_steers(&mut env)? {
        return Ok(None);
    }
    let mut ways = Ways::of(shop.open(screen)?, screen.is_console)?;
    for _ in 0..MAX_WAYS {
        let Some(way) = ways.next()? else { break };
        if way.is_new_screen && !ways.leads_to_new_screen(way.wait_ms, &press_beside_buttons(screen))? {
            shop.progress.say(format!("trying {} after {} ms", way.input.call(), way.wait_ms));
            if let Some(playing) = in_play(shop, &way.taken(screen, SETTLED_MS))? {
                return Ok(Some(playing));
            }
        }
    }
    Ok(None)
}
