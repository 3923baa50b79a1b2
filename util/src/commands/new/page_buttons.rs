//! Presses the page's own Start buttons, which may come before any canvas does.

use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, LogKind};
use serde_json::Value;

use super::action::Action;
use super::draft::Draft;
use super::files;
use super::slots::{JUDGED_AFTER, SETTLED_MS, SLOT_MS, idle};
use super::workshop::Workshop;
use crate::support::inspector::ask;

const MAX_BUTTONS: usize = 8;

pub(super) fn press(shop: &mut Workshop, draft: &mut Draft) -> Result<()> {
    let (mut tried, mut used) = (Vec::new(), Vec::new());
    for _ in 0..MAX_BUTTONS {
        let mut env = shop.open(draft)?;
        let Some((selector, waited)) = next_button(&mut env, &tried)? else { break };
        shop.progress.say("pressing the page's buttons");
        // A game may refuse to start until it has the player's name.
        let fields: Vec<String> = ask(&mut env, "emptyFields", Value::Null)?;
        let ready = draft.then([Action::Wait(waited)]).then(fields.into_iter().map(Action::Fill));
        let ways = [Action::Button, Action::PressedButton].map(|action| ready.then([action(selector.clone())]));
        let frames = |draft: &Draft| idle(&mut shop.with_every_key(draft)?, 2 * JUDGED_AFTER);
        let unpressed = frames(&ready)?;
        if let Some(pressed) = ways.iter().find(|way| frames(way).is_ok_and(|frames| frames != unpressed)) {
            *draft = pressed.clone();
            // An agent must not press it again. If it holds the game, the crop hides it.
            draft.style += &format!("{selector}:not(:has(canvas), canvas) {{ visibility: hidden !important }} ");
            // A button that did nothing may work now, as Start does once a level is chosen.
            used.push(selector);
            tried = used.clone();
        } else if let Some(entry) = page_behind(shop, &ways[0])? {
            shop.note(format!("{} leads to {entry}, so the game starts there", draft.entry));
            *draft = Draft { renderer: draft.renderer, ..Draft::new(draft.name.clone(), draft.source.clone(), entry) };
            files::gather(shop, draft)?;
            (tried, used) = Default::default();
        } else {
            tried.push(selector);
        }
    }
    Ok(())
}

/// Its selector, and the milliseconds that it took to appear.
fn next_button(env: &mut Env, tried: &[String]) -> Result<Option<(String, u32)>> {
    let pause = 3 * SLOT_MS;
    for waited in (0..=SETTLED_MS).step_by(pause as usize) {
        let selectors: Vec<String> = ask(env, "startButtons", Value::Null)?;
        if let Some(selector) = selectors.into_iter().find(|selector| !tried.contains(selector)) {
            return Ok(Some((selector, waited)));
        }
        env.step(Duration::from_millis(pause.into()), &[])?;
    }
    Ok(None)
}

/// Another of the game's pages, if the draft's last press tries to open one.
fn page_behind(shop: &Workshop, pressed: &Draft) -> Result<Option<String>> {
    let mut env = shop.with_every_key(pressed)?;
    idle(&mut env, JUDGED_AFTER)?;
    let leaving = env.log_entries().into_iter().filter(|entry| entry.kind == LogKind::Leaving);
    let paths = leaving.filter_map(|entry| files::own_path(entry.text.rsplit(' ').next()?));
    let mut pages = paths.map(|path| if path.ends_with('/') { path + "index.html" } else { path });
    Ok(pages.find(|page| *page != pressed.entry && files::is_page(page) && pressed.source.join(page).is_file()))
}
