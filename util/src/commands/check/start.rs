//! Whether a reset leaves the game in play.

use anyhow::{Result, bail, ensure};
use muniverse::{Env, LogEntry, LogKind};

use super::checked_game::CheckedGame;
use crate::support::inspector::menu_text;

pub(super) fn is_in_play(CheckedGame { env, .. }: &mut CheckedGame) -> Result<()> {
    env.reset(Some(0))?;
    assert_is_known(env)?;
    if let Some(text) = menu_text(env)? {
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

/// `muniverse new` leaves null what it could not find.
pub(super) fn assert_is_known(env: &mut Env) -> Result<()> {
    let unknown = env.evaluate("['score', 'done'].filter((name) => muniverse[name] === null).join('() and ')")?;
    let unknown = unknown.as_str().unwrap_or_default();
    ensure!(
        unknown.is_empty(),
        "the adapter's {unknown}() must still be found, with `muniverse find` or `muniverse inspect`"
    );
    Ok(())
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
