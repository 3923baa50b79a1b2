//! Browsers that environments share, and the server that is all their network.

mod backend;
pub mod docker;
mod fonts;
mod launch;
mod responses;
mod server;
mod shared;

pub use self::backend::{fetched_browser, find_browser};
pub(crate) use self::responses::{USUAL_PORT, empty, origin_at, policy_headers, respond_unpacked};
pub(crate) use self::server::{COOKIE, Registration, new_secret};
pub use self::shared::BrowserInfo;
pub(crate) use self::shared::SharedBrowser;
