//! One module a command. None uses another.

pub(crate) mod bench;
pub(crate) mod check;
pub mod ctf_eval;
pub(crate) mod doctor;
pub(crate) mod eval;
pub(crate) mod export;
pub(crate) mod fetch;
pub(crate) mod find;
pub(crate) mod image;
pub(crate) mod info;
pub(crate) mod list;
pub(crate) mod mcp;
pub(crate) mod new;
pub(crate) mod play;
pub(crate) mod replay;
pub(crate) mod run;
pub(crate) mod soak;
pub(crate) mod view;
