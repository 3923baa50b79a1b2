//! Keys as a model names them: `ArrowLeft`, `left`, `a`, `?` or `Control+a`.

use anyhow::{Context, Result, ensure};
use muniverse::{EnvSpec, Key, KeyEvent, Modifiers};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

const ALIASES: [(&str, Key); 15] = [
    ("left", Key::ArrowLeft),
    ("right", Key::ArrowRight),
    ("up", Key::ArrowUp),
    ("down", Key::ArrowDown),
    ("esc", Key::Escape),
    ("return", Key::Enter),
    ("spacebar", Key::Space),
    ("del", Key::Delete),
    ("shift", Key::ShiftLeft),
    ("control", Key::ControlLeft),
    ("ctrl", Key::ControlLeft),
    ("alt", Key::AltLeft),
    ("meta", Key::MetaLeft),
    ("cmd", Key::MetaLeft),
    ("command", Key::MetaLeft),
];

/// Also takes one name alone, and a digit as a number.
pub(super) fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let name = |value| match value {
        Value::String(name) => Ok(name),
        Value::Number(digit) => Ok(digit.to_string()),
        other => Err(D::Error::custom(format!(r#"expected names such as ["ArrowLeft", "a"], not {other}"#))),
    };
    match Value::deserialize(from)? {
        Value::Array(values) => values.into_iter().map(name).collect(),
        value => Ok(vec![name(value)?]),
    }
}

/// The press of a key of this game's, with any modifiers that are named before it.
pub(super) fn press(name: &str, spec: &EnvSpec) -> Result<KeyEvent> {
    let unknown = || format!("there is no key named {name:?}; {}", keys_of(spec));
    // A last `+` is the key itself.
    let split = name.char_indices().rev().skip(1).find(|(_, each)| *each == '+');
    let (before, last) = split.map_or(("", name), |(at, _)| (&name[..at], &name[at + 1..]));
    let mut press = single(last).with_context(unknown)?;
    for modifier in before.split_terminator('+') {
        let Modifiers { alt, control, meta, shift } = &mut press.modifiers;
        *match single(modifier).map(|modifier| modifier.key) {
            Some(Key::AltLeft | Key::AltRight) => alt,
            Some(Key::ControlLeft | Key::ControlRight) => control,
            Some(Key::MetaLeft | Key::MetaRight) => meta,
            Some(Key::ShiftLeft | Key::ShiftRight) => shift,
            _ => {
                anyhow::bail!("{modifier:?} in {name:?} is not Shift, Control, Alt or Meta; `hold` takes several keys")
            }
        } = true;
    }
    admit(&press, name, spec).map(|()| press)
}

/// A letter names its key in either case, as on the keyboard; `text` is for capitals.
fn single(name: &str) -> Option<KeyEvent> {
    let name = if name == " " { name } else { name.trim() };
    if let Ok(character) = name.parse::<char>() {
        return KeyEvent::typing(character.to_ascii_lowercase());
    }
    let alias = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map(|(_, key)| *key);
    alias.or_else(|| name.replace(['_', ' '], "").parse().ok()).map(KeyEvent::press)
}

/// The engine would drop a key that the game does not take, and the model would never know.
pub(super) fn admit(press: &KeyEvent, name: &str, spec: &EnvSpec) -> Result<()> {
    ensure!(spec.key_whitelist.contains(&press.key), "{} does not take the key {name:?}; {}", spec.name, keys_of(spec));
    Ok(())
}

fn keys_of(spec: &EnvSpec) -> String {
    let codes: Vec<_> = spec.key_whitelist.iter().map(|key| key.code()).collect();
    if codes.is_empty() {
        "it takes no keys, only the mouse".into()
    } else {
        format!("its keys are {}", codes.join(", "))
    }
}
