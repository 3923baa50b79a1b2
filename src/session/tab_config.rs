//! What a game's tab is opened with.

use std::sync::Arc;

use muniverse_chrome::{Responder, Route, TabConfig, TabExtras};

use super::script::{WORKER_SCRIPT, page_script};
use crate::browser::{USUAL_PORT, empty, origin_at, respond_unpacked};
use crate::game::Game;
use crate::model::Log;

/// Answers over DevTools, for the page that lives at `port`.
pub(super) fn responder(game: &Game, port: u16) -> Responder {
    let files = Arc::clone(&game.files);
    Arc::new(move |url| url.parse().map_or_else(|_| empty(400), |url| respond_unpacked(&files, port, &url)))
}

pub(super) fn tab_config(game: &Game, route: Route, port: u16, log: &Arc<Log>) -> (TabConfig, TabExtras) {
    let (Game { spec, files, .. }, log) = (game, Arc::clone(log));
    let mut extras = TabExtras::default();
    extras.touch = spec.touch;
    let outside_hosts = files.serving.urls.iter().map(|(url, _)| url.host().to_owned()).collect();
    extras.stand_in = Some((outside_hosts, responder(game, port)));
    let config = TabConfig {
        width: spec.width,
        height: spec.height,
        script: page_script(game, matches!(route, Route::Proxy { .. }), port != USUAL_PORT),
        route,
        worker_script: WORKER_SCRIPT,
        binding: None,
        url: format!("{}/{}", origin_at(port), spec.entry),
        logger: Arc::new(move |line| log.add_from_browser(line)),
    };
    (config, extras)
}
