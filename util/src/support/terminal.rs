//! A game's text on the user's terminal.

use muniverse::{Env, LogKind};

/// Prints the warnings that an adapter gave to `tools.warn`.
pub(crate) fn show_warnings(env: &Env) {
    let warnings = env.log_entries().into_iter().filter(|entry| entry.kind == LogKind::Warning);
    warnings.for_each(|warning| eprintln!("{}", printable(&warning.text)));
}

/// Without control characters, with which a game could steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|each: char| each.is_control() && !matches!(each, '\n' | '\t'), "\u{fffd}")
}
