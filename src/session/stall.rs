//! Asks a page that has not answered in time what it was waiting for.

use std::time::Duration;

use muniverse_chrome::{Deadline, Tab};
use serde::Deserialize;

use super::protocol::PageLog;
use crate::model::Log;

const QUESTION: &str = "this[Symbol.for('muniverse.stall')]()";
/// For each question. A page that is only waiting answers at once.
const PATIENCE: Duration = Duration::from_secs(1);
const QUOTED_LINES: usize = 10;
const MAX_LINE_CHARS: usize = 300;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    waiting_for: String,
    log: PageLog,
}

/// The cause, then the end of the log. The page is of no use afterwards, since this may stop its script.
pub(super) fn explain(tab: &Tab, log: &Log) -> String {
    let ask = || tab.text_of(QUESTION, Deadline::after(PATIENCE));
    let (is_busy, text) = match ask() {
        Ok(text) => (false, text),
        Err(_) => (true, tab.stop_script(Deadline::after(PATIENCE)).and_then(|()| ask()).ok().flatten()),
    };
    let answer = text.and_then(|text| serde_json::from_str(&text).ok());
    let Answer { waiting_for, log: mut unsent } = answer.unwrap_or_default();
    unsent.move_to(log);
    let mut lines = vec![match waiting_for.as_str() {
        _ if is_busy => "The page was busy: one of its scripts, or its drawing, had not finished.".into(),
        "" => "The clock was waiting for no background work.".into(),
        what => format!("The clock was waiting for {}.", one_line(what)),
    }];
    let entries = log.entries();
    lines.push(if entries.is_empty() { "The page's log is empty." } else { "The page's log ends:" }.into());
    let latest = &entries[entries.len().saturating_sub(QUOTED_LINES)..];
    lines.extend(latest.iter().map(|entry| format!("  {}", one_line(&entry.text))));
    lines.join("\n")
}

/// The page's text reaches terminals, so it keeps no control characters.
fn one_line(text: &str) -> String {
    text.chars().take(MAX_LINE_CHARS).map(|each| if each.is_control() { ' ' } else { each }).collect()
}
