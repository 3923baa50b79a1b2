//! The inputs that may pass a menu, the likeliest first.

use std::time::Duration;

use anyhow::Result;
use muniverse::{Env, Key, Obs};
use serde_json::Value;

use super::action::Action;
use super::slots::SETTLED_MS;
use crate::support::inspector::{ask, key_named_in, menu_text};

/// A console has only the last two.
const START_KEYS: [Key; 4] = [Key::Space, Key::Enter, Key::KeyX, Key::KeyZ];
const START_BUTTON: u8 = 9;
/// This key starts no game; it only shows that the game is listening.
pub(super) const STEERING: Action = Action::Press(Key::ArrowLeft);
/// The frame is cut into so many cells a side, in the search for buttons.
const CELLS: u32 = 20;
const MAX_DETAILS: usize = 24;
/// In levels of 255, summed over the colours.
const EDGE_CONTRAST: u32 = 90;

/// What the screen asks for, the usual keys, and places where a picture may be a button. Some come again, since the
/// game may still be loading.
pub(super) fn schedule(env: &mut Env, is_console: bool) -> Result<Vec<Action>> {
    let spec = env.spec().clone();
    let point = |(x, y)| if spec.touch { Action::Tap(x, y) } else { Action::Click(x, y) };
    let at = |column: u32, row: u32| point((spec.width * column / 100, spec.height * row / 100));
    let mut prompts: Vec<(u32, u32)> = ask(env, "startTexts", Value::Null)?;
    // A menu may take a moment to appear, or to slide into place.
    env.step(Duration::from_millis(SETTLED_MS.into()), &[])?;
    prompts.extend(ask::<Vec<(u32, u32)>>(env, "startTexts", Value::Null)?);
    prompts.dedup();
    let prompts = prompts.into_iter().filter(|&(x, y)| x < spec.width && y < spec.height).map(point);
    let prompts: Vec<_> =
        menu_text(env)?.and_then(|menu| key_named_in(&menu)).map(Action::Press).into_iter().chain(prompts).collect();
    let pad = [Action::Pad(0), Action::Pad(START_BUTTON)].into_iter().filter(|_| spec.gamepad);
    let keys = START_KEYS[if is_console { 2 } else { 0 }..].iter().copied().map(Action::Press);
    let usual: Vec<_> = keys.chain([at(50, 50), STEERING]).chain(pad).collect();
    let middle: Vec<_> = [57, 43, 64, 36, 71, 78, 29, 85, 92].map(|row| at(50, row)).into();
    let sides: Vec<_> =
        [35, 65, 20, 80].iter().flat_map(|&column| [50, 62, 74, 38, 86].map(|row| at(column, row))).collect();
    env.step(Duration::from_millis((2 * SETTLED_MS).into()), &[])?;
    let details: Vec<_> = detailed_places(&env.observe()?).into_iter().map(point).collect();
    let up = vec![Action::Press(Key::ArrowUp)];
    Ok([&prompts, &usual, &middle, &prompts, &usual, &up, &details, &usual, &middle, &sides, &usual, &middle]
        .map(Vec::as_slice)
        .concat())
}

/// The middles of the parts of a frame that have the most edges, as a button's label has. No two are neighbours.
pub(super) fn detailed_places(frame: &Obs) -> Vec<(u32, u32)> {
    let (width, height, pixels) = (frame.width(), frame.height(), frame.rgb().as_chunks::<3>().0);
    // Each cell's count of edges, and the sums of their coordinates.
    let mut cells = vec![(0, 0, 0); (CELLS * CELLS) as usize];
    for (index, pair) in (0..).zip(pixels.windows(2)) {
        let (x, y) = (index % width, index / width);
        let contrast: u32 = pair[0].iter().zip(pair[1]).map(|(one, other)| u32::from(one.abs_diff(other))).sum();
        if contrast > EDGE_CONTRAST && x + 1 < width {
            let cell = &mut cells[(y * CELLS / height * CELLS + x * CELLS / width) as usize];
            *cell = (cell.0 + 1, cell.1 + x, cell.2 + y);
        }
    }
    cells.retain(|(count, ..)| *count > 0);
    cells.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
    let mut places = Vec::<(u32, u32)>::new();
    for (x, y) in cells.into_iter().map(|(count, x, y)| (x / count, y / count)) {
        let is_beside =
            |other: &(u32, u32)| x.abs_diff(other.0) < 2 * width / CELLS && y.abs_diff(other.1) < height / CELLS;
        if places.len() < MAX_DETAILS && !places.iter().any(is_beside) {
            places.push((x, y));
        }
    }
    places
}
