//! Finds a game's controls by experiment. Episodes repeat, so any difference in frames is the input's doing.

use muniverse::task::Devices;
use muniverse::{Env, Event, Key, MouseType, Obs, Result, TouchPhase};

use super::draft::Start;

const STEPS_A_PHASE: usize = 4;
/// Escape, P and R are left out, since they nearly always pause or restart.
const UNLIKELY: [Key; 2] = [Key::KeyP, Key::KeyR];
const BESIDE_LETTERS: [Key; 8] = [
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::Space,
    Key::Enter,
    Key::ShiftLeft,
    Key::ControlLeft,
];

/// The frames of an episode in which each phase's events are followed by a few steps.
fn frames(env: &mut Env, phases: &[&[Event]]) -> Result<Vec<Obs>> {
    env.reset(Some(0))?;
    let steps = phases.iter().flat_map(|events| (0..STEPS_A_PHASE).map(|step| if step == 0 { *events } else { &[] }));
    steps.map(|events| Ok(env.step_and_observe(env.spec().step_duration(), events)?.1)).collect()
}

/// A game that stands still, and keeps moving after one of these, has a menu.
pub(super) fn find_start(env: &mut Env) -> Result<Option<Start>> {
    let keeps_moving = |seen: Vec<Obs>| seen[2 * STEPS_A_PHASE..].windows(2).any(|pair| pair[0] != pair[1]);
    if keeps_moving(frames(env, &[&[][..]; 4])?) {
        return Ok(None);
    }
    for start in
        [Start::Press(Key::Space), Start::Press(Key::Enter), Start::Click(env.spec().width / 2, env.spec().height / 2)]
    {
        let (down, up) = match start {
            Start::Press(key) => (Event::key_down(key), Event::key_up(key)),
            Start::Click(x, y) => (Event::mouse_down(x, y), Event::mouse_up(x, y)),
        };
        if keeps_moving(frames(env, &[&[down], &[up], &[], &[]])?) {
            return Ok(Some(start));
        }
    }
    Ok(None)
}

pub(super) fn find_keys(env: &mut Env) -> Result<Vec<Key>> {
    let is_letter = |key: &Key| key.code().starts_with("Key") || key.code().starts_with("Digit");
    let letters = Key::ALL.iter().copied().filter(|key| is_letter(key) && !UNLIKELY.contains(key));
    let (mut found, mut effects) = (Vec::new(), vec![with_key(env, None)?]);
    for key in BESIDE_LETTERS.into_iter().chain(letters) {
        let effect = with_key(env, Some(key))?;
        // A letter that does what an arrow does would only double the actions.
        if !effects.contains(&effect) {
            found.push(key);
            effects.push(effect);
        }
    }
    Ok(found)
}

/// Holds the key at the start, and again after a turn, since a snake cannot reverse.
fn with_key(env: &mut Env, key: Option<Key>) -> Result<Vec<Obs>> {
    let (down, up) = (key.map(Event::key_down), key.map(Event::key_up));
    let turn = [Key::ArrowUp, Key::KeyW];
    let turning: Vec<_> = up.into_iter().chain(turn.map(Event::key_down)).collect();
    let again: Vec<_> = turn.map(Event::key_up).into_iter().chain(down.clone()).collect();
    frames(env, &[down.as_slice(), &turning, &again])
}

pub(super) fn find_mouse(env: &mut Env) -> Result<MouseType> {
    let (width, height) = (env.spec().width, env.spec().height);
    let mut effects = Vec::new();
    for (column, row) in [(1, 1), (2, 2), (3, 3), (1, 3), (3, 1)] {
        let [moved, down, up] = Event::click(width * column / 4, height * row / 4);
        effects.push(frames(env, &[&[moved, down], &[up]])?);
    }
    Ok(match () {
        () if effects.iter().any(|effect| *effect != effects[0]) => MouseType::General,
        () if effects[0] != frames(env, &[&[], &[]])? => MouseType::Tap,
        () => MouseType::None,
    })
}

pub(super) fn locks_pointer(env: &mut Env) -> Result<bool> {
    frames(env, &[&Event::click(env.spec().width / 2, env.spec().height / 2)])?;
    Ok(env.evaluate("document.pointerLockElement !== null")? == true)
}

pub(super) fn answers_touch(env: &mut Env) -> Result<bool> {
    let (width, height) = (env.spec().width, env.spec().height);
    let touch = |phase, part: u32| [Event::touch(phase, 0, width * part / 4, height * part / 4)];
    let swipe = [touch(TouchPhase::Down, 2), touch(TouchPhase::Move, 3), touch(TouchPhase::Up, 3)];
    Ok(frames(env, &swipe.each_ref().map(|events| &events[..]))? != frames(env, &[&[][..]; 3])?)
}

pub(super) fn answers_gamepad(env: &mut Env) -> Result<bool> {
    let switches = Devices::switches(env.spec());
    let phases: Vec<_> = switches.chunks(1).collect();
    Ok(frames(env, &phases)? != frames(env, &vec![&[][..]; phases.len()])?)
}
