//! Numbers as the original's clients send them.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// Clients send any type of number where a whole one is meant.
pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(from: D) -> Result<T, D::Error> {
    let number = f64::deserialize(from)?;
    let converted = (number.fract() == 0.0).then(|| T::try_from(number as i64).ok()).flatten();
    converted.ok_or_else(|| D::Error::custom(format!("{number} is not a whole number in range")))
}

/// Old clients send 0 and 1 for false and true.
pub(super) fn flag<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    match serde_json::Value::deserialize(from)? {
        serde_json::Value::Bool(flag) => Ok(flag),
        other => other.as_f64().map(|number| number != 0.0).ok_or_else(|| D::Error::custom("expected true or false")),
    }
}
