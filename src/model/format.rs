//! What the stored formats share: a version, and seeds as text.

use serde::{Deserialize, Serialize};

/// A stored format's version. Reading it fails for a later one, before that format's new keys can be blamed.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Format<const LATEST: u32>(u32);

impl<const LATEST: u32> Format<LATEST> {
    pub(crate) const CURRENT: Self = Self(LATEST);
}

impl<const LATEST: u32> TryFrom<u32> for Format<LATEST> {
    type Error = String;

    fn try_from(format: u32) -> Result<Self, String> {
        if (1..=LATEST).contains(&format) {
            return Ok(Self(format));
        }
        Err(format!("this release reads format {LATEST}, not {format}; upgrade μniverse"))
    }
}

/// Only the version of something stored, which can be read whatever else a later release has put in.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub(crate) format: u32,
}

/// A 64-bit number as text, because many JSON readers, and BSON, would round it.
pub(crate) mod decimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(number: &u64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(number)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u64, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
