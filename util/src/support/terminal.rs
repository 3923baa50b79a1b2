//! A game's text on the user's terminal.

/// Prints the warnings that an adapter gave to `tools.warn`.
pub(crate) fn show_warnings(log: &[String]) {
    log.iter().filter(|line| line.starts_with("warning: ")).for_each(|line| eprintln!("{}", printable(line)));
}

/// Without control characters, with which a game could steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|each: char| each.is_control() && !matches!(each, '\n' | '\t'), "\u{fffd}")
}
