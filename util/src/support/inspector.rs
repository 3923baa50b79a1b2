//! Asking `inspector.js` about a game's page.

use std::sync::LazyLock;

use muniverse::{Env, Key, Options};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) static INSPECTOR: LazyLock<String> = LazyLock::new(|| with_own_built_ins(include_str!("inspector.js")));
const PROMPTS: [&str; 5] = ["press", "click", "tap", "hit", "touch"];
const BEGINNINGS: [&str; 3] = ["start", "play", "begin"];
const SCORE_LABELS: [&str; 2] = ["score", "points"];
/// "Pause" is not one, since it labels a button in play.
const PAUSE_WORDS: [&str; 2] = ["paused", "resume"];
const MENU_ENTRIES: [&str; 6] = ["start", "start game", "play", "play game", "play now", "main menu"];

/// A script that keeps working in a game that defines its own `Object`, `Map` or `Node`.
pub(crate) fn with_own_built_ins(script: &str) -> String {
    let names = "Array, ArrayBuffer, Boolean, DataView, Map, Math, Node, Number, Object, Proxy, Reflect, Set, String";
    format!("(() => {{\nconst {{ {names} }} = window;\n{script}}})();\n")
}

/// Without the observation options, which would hide what the tools look for.
pub(crate) fn with_inspector(options: Options) -> Options {
    Options {
        tool_script: &INSPECTOR,
        size: None,
        draw_at_size: false,
        grayscale: false,
        compression: false,
        ..options
    }
}

pub(crate) fn ask<T: DeserializeOwned>(env: &mut Env, question: &str, argument: Value) -> anyhow::Result<T> {
    Ok(serde_json::from_value(env.evaluate(&format!("muniverseInspector.{question}({argument})"))?)?)
}

/// Makes the rest of an episode quicker, and its frames untrue.
pub(crate) fn stop_drawing(env: &mut Env) -> anyhow::Result<()> {
    ask(env, "stopDrawing", Value::Null)
}

/// The path and the text of each page and script that the game has loaded.
pub(crate) fn served_texts(env: &Env) -> Vec<(String, String)> {
    let text_of = |path: &str| String::from_utf8(env.served_file(path)?).ok();
    env.served_paths().into_iter().filter_map(|path| text_of(&path).map(|text| (path, text))).collect()
}

/// A text on the screen that shows the game to be in a menu.
pub(crate) fn menu_text(env: &mut Env) -> anyhow::Result<Option<String>> {
    Ok(ask::<Vec<String>>(env, "texts", Value::Null)?.into_iter().find(|text| looks_like_a_menu(text)))
}

/// Whether the screen has a score on it that is no record, as a game in play has.
pub(crate) fn shows_score(env: &mut Env) -> anyhow::Result<bool> {
    let is_score =
        |text: &String| words_in(&text.to_lowercase()).first().is_some_and(|word| SCORE_LABELS.contains(word));
    Ok(ask::<Vec<String>>(env, "texts", Value::Null)?.iter().any(is_score))
}

pub(crate) fn shows_pause(env: &mut Env) -> anyhow::Result<bool> {
    let is_pause = |text: &String| words_in(&text.to_lowercase()).iter().any(|word| PAUSE_WORDS.contains(word));
    Ok(ask::<Vec<String>>(env, "texts", Value::Null)?.iter().any(is_pause))
}

fn words_in(text: &str) -> Vec<&str> {
    text.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// The key in a prompt such as "Press N to start". Space and Enter are tried anyway.
pub(crate) fn key_named_in(menu: &str) -> Option<Key> {
    let words = words_in(menu);
    let is_named = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
    if let Some(way) = ["Up", "Down", "Left", "Right"].into_iter().find(|way| is_named(way) && !is_named("click")) {
        return format!("Arrow{way}").parse().ok();
    }
    let before_to = words.windows(2).find(|pair| pair[0].len() == 1 && pair[1].eq_ignore_ascii_case("to"));
    let name = before_to.map(|pair| pair[0]).or_else(|| shortcut_in(menu))?;
    ["Key", "Digit"].iter().find_map(|kind| format!("{kind}{}", name.to_uppercase()).parse().ok())
}

/// The letter or digit in "Start (s)" or "[1] Play".
fn shortcut_in(text: &str) -> Option<&str> {
    let mut bracketed = text.split(['(', '[']).skip(1).filter_map(|rest| Some(rest.split_once([')', ']'])?.0));
    bracketed.find(|name| name.len() == 1)
}

fn looks_like_a_menu(text: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = words_in(&text);
    words.retain(|word| Some(*word) != shortcut_in(&text));
    let invites = words.windows(2).any(|pair| pair[0] == "to" && BEGINNINGS.contains(&pair[1]));
    let prompts = words.iter().any(|word| PROMPTS.contains(word) || matches!(*word, "space" | "enter"));
    invites && prompts || MENU_ENTRIES.contains(&words.join(" ").as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_may_name_its_key() {
        let menus = ["Press N to start a New game", "HIT 's' TO PLAY", "[1] to begin", "Press a key to start"];
        assert_eq!(menus.map(key_named_in), [Some(Key::KeyN), Some(Key::KeyS), Some(Key::Digit1), None]);
        assert_eq!(["Start Game (s)", "[2] Play"].map(key_named_in), [Some(Key::KeyS), Some(Key::Digit2)]);
        let arrows = ["press the up arrow key to start", "Left click to play"];
        assert_eq!(arrows.map(key_named_in), [Some(Key::ArrowUp), None]);
    }

    #[test]
    fn menus_are_told_from_instructions() {
        for text in ["PRESS SPACE TO START", "Click to play!", "[Enter] to begin", " Start Game ", "Play (p)", "▶ PLAY"]
        {
            assert!(looks_like_a_menu(text), "{text}");
        }
        for text in ["Press Space to jump", "How to play", "Player 1", "Press R to restart", ""] {
            assert!(!looks_like_a_menu(text), "{text}");
        }
    }
}
