//! Gets our script into each dedicated worker before the worker's own.

use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::target::{FilterEntry, SetAutoAttachParams, TargetFilter};
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, RunIfWaitingForDebuggerParams};
use serde::Deserialize;

use crate::Error;
use crate::connection::{Connection, Listener};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Child {
    session_id: String,
}

/// Makes a session's new workers wait for us.
pub(crate) fn pause_new_workers() -> SetAutoAttachParams {
    let only_workers = TargetFilter::new(vec![FilterEntry { exclude: None, r#type: Some("worker".into()) }]);
    SetAutoAttachParams {
        auto_attach: true,
        wait_for_debugger_on_start: true,
        flatten: Some(true),
        filter: Some(only_workers),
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
    fn event(&self, connection: &Arc<Connection>, method: &str, params: &str) {
        let child = || serde_json::from_str::<Child>(params).ok().map(|child| child.session_id);
        if method == "Target.attachedToTarget"
            && let Some(session) = child()
        {
            connection.listen(&session, Arc::new(self.clone()));
            connection.send(Some(&session), pause_new_workers());
            connection.send(Some(&session), EvaluateParams::new(self.script));
            connection.send(Some(&session), RunIfWaitingForDebuggerParams::default());
        } else if method == "Target.detachedFromTarget"
            && let Some(session) = child()
        {
            connection.end_session(&session, &Error::Crashed);
        }
    }

    fn page(&self) -> &str {
        &self.page
    }
}
