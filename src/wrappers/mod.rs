//! Environments that wrap another.

mod cursor;
mod record;
mod stack;

pub use self::cursor::CursorEnv;
pub use self::record::RecordEnv;
pub use self::stack::Wrappers;
