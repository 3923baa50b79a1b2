//! One loaded page of a game, and the messages to and from it.

mod controls;
mod event_checks;
mod link;
mod page;
mod pending;
mod polling;
mod protocol;
mod script;
mod shared_renderer;
mod spares;
mod stall;
mod tab_config;

pub(crate) use self::controls::{BrowserEvent, Controls};
pub(crate) use self::event_checks::check_step;
pub(crate) use self::page::PageSession;
pub(crate) use self::pending::PendingPage;
pub(crate) use self::protocol::{Command, FrameKind, Reply, StepCommand, ticks};
pub(crate) use self::script::{PageSeed, page_config};
pub(crate) use self::shared_renderer::SharedRenderer;
pub(crate) use self::spares::SparePages;
