/// Makes an enum's `strum` names its serde form, so that files may use any letter case.
macro_rules! serde_by_name {
    ($name:ty, $expected:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let text = String::deserialize(from)?;
                let found = serde::de::Unexpected::Str(&text);
                text.trim().parse().map_err(|_| serde::de::Error::invalid_value(found, &$expected))
            }
        }
    };
}

pub(crate) use serde_by_name;
