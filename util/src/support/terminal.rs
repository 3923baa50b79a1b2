//! A game's text on the user's terminal.

/// Those that an adapter gave to `tools.warn`.
pub(crate) fn show_warnings(log: &[String]) {
    log.iter().filter(|line| line.starts_with("warning: ")).for_each(|line| eprintln!("{}", printable(line)));
}

/// It must not steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|each: char| each.is_control() && !matches!(each, '\n' | '\t'), "\u{fffd}")
}
