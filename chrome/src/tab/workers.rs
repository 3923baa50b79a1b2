//! Gets our script into each dedicated worker before the worker's own.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::target::{FilterEntry, SetAutoAttachParams, TargetFilter};
use chromiumoxide::cdp::js_protocol::debugger;
use chromiumoxide::cdp::js_protocol::debugger::SetInstrumentationBreakpointInstrumentation::BeforeScriptExecution;
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, RunIfWaitingForDebuggerParams};
use serde::Deserialize;

use crate::Error;
use crate::connection::{Connection, Listener};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Child {
    session_id: String,
    target_info: Option<TargetInfo>,
}

#[derive(Deserialize)]
struct TargetInfo {
    r#type: String,
}

/// Makes a session's new workers wait for us. Worklets then wait too, even if the filter leaves them out.
pub(crate) fn pause_new_workers() -> SetAutoAttachParams {
    let kinds = ["worker", "worklet"].map(|kind| FilterEntry { exclude: None, r#type: Some(kind.into()) });
    SetAutoAttachParams {
        auto_attach: true,
        wait_for_debugger_on_start: true,
        flatten: Some(true),
        filter: Some(TargetFilter::new(kinds.to_vec())),
    }
}

/// Listens to a page or a worker, for the workers that it starts.
#[derive(Clone)]
pub(crate) struct Workers {
    pub(crate) script: &'static str,
    /// The page's session, whose end is the end of them all.
    pub(crate) page: String,
}

impl Listener for Workers {
    fn event(&self, connection: &Arc<Connection>, session: &str, method: &str, params: &str) {
        let child = || serde_json::from_str::<Child>(params).ok();
        match method {
            // A new worker still lacks many of its globals, so it runs on to its first statement.
            "Target.attachedToTarget" => {
                let Some(Child { session_id: child, target_info }) = child() else { return };
                if target_info.is_some_and(|target| target.r#type == "worklet") {
                    connection.send(Some(&child), RunIfWaitingForDebuggerParams::default());
                    return;
                }
                connection.listen(&child, Arc::new(self.clone()));
                connection.send(Some(&child), pause_new_workers());
                connection.send(Some(&child), debugger::EnableParams::default());
                connection.send(Some(&child), debugger::SetInstrumentationBreakpointParams::new(BeforeScriptExecution));
                connection.send(Some(&child), RunIfWaitingForDebuggerParams::default());
            }
            "Debugger.paused" => {
                connection.send(
                    Some(session),
                    EvaluateParams { disable_breaks: Some(true), ..EvaluateParams::new(self.script) },
                );
                connection.send(Some(session), debugger::DisableParams::default());
            }
            "Target.detachedFromTarget" => {
                child().iter().for_each(|child| connection.end_session(&child.session_id, &Error::Crashed))
            }
            _ => {}
        }
    }

    fn page(&self) -> &str {
        &self.page
    }
}
