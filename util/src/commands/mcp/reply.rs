//! What a model is told of the game after a call.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::ContentBlock;
use serde_json::{Value, json};

use super::args::Sent;
use crate::support::describe::tally;
use crate::support::play_session::PlaySession;

const MAX_STATE_BYTES: usize = 200_000;

pub(super) type Reply = Result<Vec<ContentBlock>>;

/// The whole reply is plain content: some clients show the model nothing else, and others drop it beside structured content.
pub(super) fn report(session: &mut PlaySession, reward: f64, sent: Sent) -> Reply {
    let state = if sent == Sent::Pictures { Value::Null } else { session.view()? };
    let (frame, spec) = (session.frame()?, session.spec());
    let mut report = tally(&session.progress);
    report["game"] = json!(spec.name);
    report["seed"] = json!(session.env().seed());
    report["reward"] = json!(reward);
    if let Some(lives) = session.env().lives() {
        report["lives"] = json!(lives);
    }
    if let Some(limit) = session.task.max_steps {
        report["steps_left"] = json!(limit - session.progress.steps);
    }
    report["instructions"] = json!({
        "goal": spec.description,
        "controls": spec.controls,
        "reward": spec.reward,
        "ending": spec.ending,
        "width": spec.width,
        "height": spec.height,
        "keys": spec.key_whitelist.iter().map(|key| key.code()).collect::<Vec<_>>().join(" "),
    });
    let extras = [
        (spec.touch, "a touch screen: `taps`, `touches`"),
        (spec.gamepad, "a gamepad: `pad`, `axes`"),
        (spec.relative_mouse, "a locked pointer: click once, then `turn`"),
    ];
    let extras: Vec<_> = extras.into_iter().filter_map(|(has, words)| has.then_some(words)).collect();
    if !extras.is_empty() {
        report["instructions"]["devices"] = json!(extras);
    }
    match state.to_string().len() {
        _ if state.is_null() => {}
        ..=MAX_STATE_BYTES => report["state"] = state,
        size => report["state"] = json!(format!("left out: its {size} bytes are over {MAX_STATE_BYTES}")),
    }
    let image = (sent != Sent::Text).then(|| ContentBlock::image(BASE64_STANDARD.encode(frame.png()), "image/png"));
    Ok([ContentBlock::text(report.to_string())].into_iter().chain(image).collect())
}
