//! What a tab is opened with.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::response::Responder;
use super::route::Route;

/// Receives a line for each failed request or blocked action.
pub type Logger = Arc<dyn Fn(String) + Send + Sync>;

/// How to set up a tab.
pub struct TabConfig {
    /// The viewport's width in pixels.
    pub width: u32,
    /// The viewport's height in pixels.
    pub height: u32,
    /// Where its requests go.
    pub route: Route,
    /// Runs in every frame before the frame's own scripts.
    pub script: String,
    /// Runs in every dedicated worker before the worker's own script.
    pub worker_script: &'static str,
    /// The name of a global function for the page, and where the text that it is called with goes.
    /// The sender is dropped if the tab fails.
    pub binding: Option<(&'static str, SyncSender<String>)>,
    /// The page to open.
    pub url: String,
    /// Told of failed requests.
    pub logger: Logger,
}

/// What only some tabs need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct TabExtras {
    /// Whether the page is told that it has a touch screen.
    pub touch: bool,
    /// Hosts beyond the route, and what answers for them. No request reaches them.
    pub stand_in: Option<(Vec<String>, Responder)>,
}
