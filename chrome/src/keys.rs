use chromiumoxide::keys::USKEYBOARD_LAYOUT;
use serde::Serialize;

/// What a browser reports for one physical key of a US keyboard, with Num Lock on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyDefinition {
    /// `KeyboardEvent.key`.
    pub key: &'static str,
    /// `KeyboardEvent.keyCode`.
    pub key_code: i64,
    /// `KeyboardEvent.location`.
    pub location: i64,
    /// What pressing it types; empty if nothing.
    pub text: &'static str,
}

/// Looks up a `KeyboardEvent.code`.
pub fn key_definition(code: &str, shift: bool) -> Option<KeyDefinition> {
    let find = |code: &str, last: bool| {
        let mut entries = USKEYBOARD_LAYOUT.iter().filter(|entry| entry.code == code);
        // The table lists a key's shifted meaning after its plain one.
        let entry = if last { entries.next_back() } else { entries.next() }?;
        Some((entry.key, entry.key_code))
    };
    // The table lacks these, or has them with Num Lock off.
    let (key, key_code) = match (code, code.strip_prefix("Numpad")) {
        ("Digit8", _) if shift => ("*", 56),
        ("Equal", _) if shift => ("+", 187),
        (_, Some("Decimal")) => (".", 110),
        (_, Some("Enter")) => find("Enter", false)?,
        (_, Some(digit)) if digit.len() == 1 => {
            find(&format!("Digit{digit}"), false).map(|(key, key_code)| (key, key_code + 48))?
        }
        _ => find(code, shift)?,
    };
    let location = match key {
        _ if code.starts_with("Numpad") => 3,
        "Shift" | "Control" | "Alt" | "Meta" => 1 + i64::from(code.ends_with("Right")),
        _ => 0,
    };
    let text = match key {
        "Enter" => "\r",
        _ if key.len() == 1 => key,
        _ => "",
    };
    Some(KeyDefinition { key, key_code, location, text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_read_as_on_a_us_keyboard() {
        for (code, shift, expected) in [
            ("KeyA", false, ("a", 65, 0, "a")),
            ("KeyA", true, ("A", 65, 0, "A")),
            ("Digit1", true, ("!", 49, 0, "!")),
            ("Digit8", true, ("*", 56, 0, "*")),
            ("Equal", true, ("+", 187, 0, "+")),
            ("Space", false, (" ", 32, 0, " ")),
            ("ArrowLeft", true, ("ArrowLeft", 37, 0, "")),
            ("ShiftRight", false, ("Shift", 16, 2, "")),
            ("Numpad4", false, ("4", 100, 3, "4")),
            ("NumpadEnter", false, ("Enter", 13, 3, "\r")),
        ] {
            let found = key_definition(code, shift).unwrap();
            assert_eq!((found.key, found.key_code, found.location, found.text), expected, "{code}");
        }
        assert_eq!(key_definition("Jump", false), None);
    }
}
