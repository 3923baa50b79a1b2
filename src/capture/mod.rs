//! Decoding and scaling the frames that a page sends.

mod delta;
mod frames;

pub(crate) use self::frames::FrameDecoder;
