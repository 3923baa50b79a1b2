//! One page in a browser: opening it, driving it, and what it reports.

mod config;
mod context;
mod events;
mod interception;
mod response;
mod route;
mod setup;
mod tab;
mod workers;

pub use self::config::{Logger, TabConfig, TabExtras};
pub use self::context::Context;
pub use self::events::failed_url;
pub use self::response::{Headers, Responder, Response};
pub use self::route::Route;
pub use self::tab::{ImageFormat, Tab};
