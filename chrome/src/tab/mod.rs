//! One page in a browser: opening it, driving it, and what it reports.

mod config;
mod events;
mod route;
mod setup;
mod tab;
mod workers;

pub use self::config::{Logger, TabConfig};
pub use self::events::failed_url;
pub use self::route::{Headers, Response, Route};
pub use self::tab::{ImageFormat, Tab};
