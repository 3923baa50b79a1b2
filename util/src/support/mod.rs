//! What several commands share.

pub(crate) mod describe;
pub(crate) mod flags;
pub(crate) mod inspector;
pub(crate) mod play_session;
pub(crate) mod processes;
pub(crate) mod progress;
pub(crate) mod recordings;
pub(crate) mod shutdown;
pub(crate) mod terminal;
pub(crate) mod trial;
pub(crate) mod unfetchable;
pub(crate) mod video;
