//! Whether a reset leaves the game in play.

use anyhow::{Result, bail, ensure};
use muniverse::{Env, LogEntry, LogKind};
use serde_json::Value;

use super::trial::CheckedGame;
use crate::support::inspector::ask;

const PROMPTS: [&str; 5] = ["press", "click", "tap", "hit", "touch"];
const BEGINNINGS: [&str; 3] = ["start", "play", "begin"];
const MENU_ENTRIES: [&str; 6] = ["start", "start game", "play", "play game", "play now", "main menu"];

pub(super) fn is_in_play(CheckedGame { env, .. }: &mut CheckedGame) -> Result<()> {
    env.reset(Some(0))?;
    let texts: Vec<String> = ask(env, "texts", Value::Null)?;
    if let Some(text) = texts.iter().find(|text| looks_like_a_menu(text)) {
        bail!(
            "the first frame says {text:?}; pass that menu in `init`, with `tools.press` or `tools.click` and \
             then `tools.frame`, or hide the text with `style`"
        );
    }
    ensure!(
        !env.step(env.spec().step_duration(), &[])?.done,
        "the episode ends in its first step; `done()` must be false once `init` has started the game"
    );
    assert_no_trouble(env)
}

pub(super) fn assert_no_trouble(env: &Env) -> Result<()> {
    let trouble = trouble(env);
    ensure!(trouble.is_empty(), "{}", trouble.join("\n"));
    Ok(())
}

/// Requests to other hosts, as for fonts and analytics, are refused by design.
pub(super) fn trouble(env: &Env) -> Vec<String> {
    let is_tolerated = |entry: &LogEntry| env.spec().tolerate.iter().any(|part| entry.text.contains(part));
    let advised = env.log_entries().into_iter().filter(|entry| !is_tolerated(entry)).filter_map(|LogEntry { kind, text, .. }| match kind {
        LogKind::MissingFile => Some(format!("{text}; add that file, or remove the request with a patch")),
        LogKind::Uncaught => Some(format!("{text}\nmend that error with a patch, or in the adapter. If it does no harm, list part of its text in `tolerate`")),
        _ => None,
    });
    advised.take(3).collect()
}

fn looks_like_a_menu(text: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let invites = words.windows(2).any(|pair| pair[0] == "to" && BEGINNINGS.contains(&pair[1]));
    let prompts = words.iter().any(|word| PROMPTS.contains(word) || matches!(*word, "space" | "enter"));
    invites && prompts || MENU_ENTRIES.contains(&words.join(" ").as_str())
}

#[cfg(test)]
mod tests {
    use super::looks_like_a_menu;

    #[test]
    fn menus_are_told_from_instructions() {
        for text in ["PRESS SPACE TO START", "Click to play!", "[Enter] to begin", " Start Game ", "▶ PLAY"] {
            assert!(looks_like_a_menu(text), "{text}");
        }
        for text in ["Press Space to jump", "How to play", "Player 1", "Press R to restart", ""] {
            assert!(!looks_like_a_menu(text), "{text}");
        }
    }
}
