//! Many environments of one game, stepped at once.

mod placing;
mod slot;
mod types;
mod vec_env;
mod worker;

pub use self::types::{Autoreset, Batch, Moment, Outcome, VecOptions};
pub use self::vec_env::VecEnv;
