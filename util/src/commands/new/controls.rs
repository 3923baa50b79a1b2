//! Finds a game's controls by experiment. Episodes repeat, so any difference in frames is the input's doing.

use anyhow::Result;
use muniverse::task::Devices;
use muniverse::{Env, Event, Key, LogKind, MouseType, Obs, TouchPhase};
use serde_json::Value;

use super::action::Action;
use super::draft::Draft;
use super::in_play::pauses;
use super::menu_inputs::detailed_places;
use super::menus;
use super::workshop::Workshop;
use crate::support::trial::Trial;

const STEPS_A_PHASE: usize = 4;
const CLICKS: u32 = 24;
/// How many times targets are looked for, and the steps between.
const AIMS: usize = 4;
const STEPS_AN_AIM: usize = 12;
/// Escape, M, P and R are left out, since they nearly always mute, pause or restart.
const UNLIKELY: [Key; 3] = [Key::KeyM, Key::KeyP, Key::KeyR];
/// These are tried one by one. Other letters and digits are tried together first, since a reset may be slow.
const LIKELY: [Key; 9] = [
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::Space,
    Key::KeyA,
    Key::KeyD,
    Key::KeyW,
    Key::KeyS,
];
const CONSOLE_KEYS: [Key; 6] = [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown, Key::KeyZ, Key::KeyX];
const BESIDE_LETTERS: [Key; 3] = [Key::Enter, Key::ShiftLeft, Key::ControlLeft];

/// Passes the menus, and finds what the game answers. Returns false if that is nothing.
pub(super) fn find(shop: &Workshop, draft: &mut Draft) -> Result<bool> {
    let untouched = draft.clone();
    let serving = menus::pass(shop, draft)?;
    shop.progress.say("trying keys and the mouse");
    let mut env = shop.with_every_key(draft)?;
    (draft.keys, (draft.mouse, draft.aims_clicks), draft.locks_pointer) =
        (find_keys(&mut env, draft.is_console)?, find_mouse(&mut env)?, locks_pointer(&mut env)?);
    let has_no_canvas = env.evaluate("document.querySelector('canvas') === null")? == true;
    if has_no_canvas && !changes_the_page(&mut env, &random_play(shop, draft)?)? {
        (draft.keys, draft.mouse) = Default::default();
    }
    match draft.mouse {
        MouseType::None if draft.keys.is_empty() && has_targets(&mut env, has_no_canvas)? => {
            (draft.mouse, draft.aims_clicks) = (MouseType::General, true);
        }
        MouseType::Tap if !draft.keys.is_empty() => start_with_a_lone_click(shop, draft)?,
        _ => {}
    }
    // The next ball will wait for that key too.
    draft.keys.extend(serving.filter(|key| !draft.keys.contains(key)));
    let answers = !draft.keys.is_empty() || draft.mouse != MouseType::None || draft.locks_pointer;
    if answers || draft.is_console {
        return Ok(answers);
    }
    // Many games take these too, but each device widens the action space.
    shop.progress.say("trying touch and the gamepad");
    *draft = Draft { touch: true, gamepad: true, ..untouched };
    let serving = menus::pass(shop, draft)?;
    draft.keys.extend(serving);
    let mut env = shop.with_every_key(draft)?;
    let starts_with = |is_device: fn(&Action) -> bool| draft.start.iter().any(is_device);
    let touch = answers_touch(&mut env)? || starts_with(|action| matches!(action, Action::Tap(..)));
    let gamepad = answers_gamepad(&mut env)? || starts_with(|action| matches!(action, Action::Pad(_)));
    (draft.touch, draft.gamepad) = (touch, gamepad);
    Ok(touch || gamepad)
}

/// The frames of an episode in which each phase's events are followed by a few steps.
fn frames(env: &mut Env, phases: &[&[Event]]) -> Result<Vec<Obs>> {
    env.reset(Some(0))?;
    let steps = phases.iter().flat_map(|events| (0..STEPS_A_PHASE).map(|step| if step == 0 { *events } else { &[] }));
    steps.map(|events| Ok(env.step_and_observe(env.spec().step_duration(), events)?.1)).collect()
}

fn find_keys(env: &mut Env, is_console: bool) -> Result<Vec<Key>> {
    let is_letter = |key: &Key| key.code().starts_with("Key") || key.code().starts_with("Digit");
    let letters =
        Key::ALL.iter().copied().filter(|key| is_letter(key) && !UNLIKELY.contains(key) && !LIKELY.contains(key));
    let mut groups: Vec<Vec<Key>> =
        LIKELY.map(|key| vec![key]).into_iter().chain([BESIDE_LETTERS.into(), letters.collect()]).rev().collect();
    if is_console {
        groups = CONSOLE_KEYS.into_iter().rev().map(|key| vec![key]).collect();
    }
    let (mut found, mut effects) = (Vec::new(), vec![with_keys(env, &[])?]);
    while let Some(group) = groups.pop() {
        let effect = with_keys(env, &group)?;
        // A letter that does what an arrow does would only double the actions.
        match group[..] {
            _ if effects.contains(&effect) => {}
            [_] if env.log_entries().iter().any(|entry| entry.kind == LogKind::Leaving) => {}
            [key] if pauses(env, &Action::Press(key))? => {}
            [key] => {
                found.push(key);
                effects.push(effect);
            }
            _ => groups.extend(group.chunks(group.len().div_ceil(2)).rev().map(<[Key]>::to_vec)),
        }
    }
    Ok(found)
}

/// Holds the keys at the start, and again after a turn each way, since a snake cannot reverse.
fn with_keys(env: &mut Env, keys: &[Key]) -> Result<Vec<Obs>> {
    let down: Vec<_> = keys.iter().copied().map(Event::key_down).collect();
    let turns = [[Key::ArrowUp, Key::KeyW], [Key::ArrowLeft, Key::KeyA]].map(|turn| -> [Vec<_>; 2] {
        let turning = keys.iter().copied().map(Event::key_up).chain(turn.map(Event::key_down));
        [turning.collect(), turn.map(Event::key_up).into_iter().chain(down.clone()).collect()]
    });
    let phases: Vec<_> = [&down].into_iter().chain(turns.as_flattened()).map(Vec::as_slice).collect();
    frames(env, &phases)
}

/// Short drags, at the same moments whatever `point` gives for each number.
fn drags(env: &Env, point: impl Fn(u32) -> (u32, u32), is_pressed: bool) -> Trial {
    let steps = (0..CLICKS).map(point).flat_map(|(x, y)| {
        let end = x + env.spec().width / 25;
        let ([moved, down, _], [dragged, _, up]) = (Event::click(x, y), Event::click(end, y));
        if is_pressed { [vec![moved, down], vec![dragged, up]] } else { [vec![moved], vec![dragged]] }
    });
    Trial { seed: 0, steps: steps.map(|events| (env.spec().step_duration(), events)).collect() }
}

/// How the game takes the mouse, and whether it takes aimed clicks all over, and not only its moves or on one button.
fn find_mouse(env: &mut Env) -> Result<(MouseType, bool)> {
    let (width, height) = (env.spec().width, env.spec().height);
    let scatter = |first: u32| {
        move |number| (width * (5 + (first + number) * 37 % 90) / 100, height * (5 + (first + number) * 23 % 90) / 100)
    };
    let one = drags(env, scatter(0), true);
    let (effect, other) = (one.play(env)?, drags(env, scatter(CLICKS), true).play(env)?);
    Ok(match () {
        () if effect != other => {
            let aims = effect != drags(env, scatter(0), false).play(env)?
                && other != drags(env, scatter(CLICKS), false).play(env)?;
            (MouseType::General, aims)
        }
        () if effect == one.idle().play(env)? => (MouseType::None, false),
        () if effect == drags(env, |_| (width / 2, height / 2), true).play(env)? => (MouseType::Tap, false),
        () => (MouseType::General, false),
    })
}

/// Scattered clicks miss a small target, so this clicks wherever a frame has detail.
fn has_targets(env: &mut Env, has_no_canvas: bool) -> Result<bool> {
    let mut aimed = Trial { seed: 0, steps: vec![(env.spec().step_duration(), Vec::new()); AIMS * STEPS_AN_AIM] };
    let idle = aimed.play(env)?;
    for ((_, events), (_, frame)) in aimed.steps.iter_mut().zip(&idle).step_by(STEPS_AN_AIM) {
        events.extend(detailed_places(frame).into_iter().flat_map(|(x, y)| Event::click(x, y)));
    }
    if has_no_canvas { changes_the_page(env, &aimed) } else { Ok(aimed.play(env)? != idle) }
}

/// A click that matters only once, as one that clears a title from over the game, belongs to the start.
fn start_with_a_lone_click(shop: &Workshop, draft: &mut Draft) -> Result<()> {
    let clicked = draft.then([Action::Click(draft.size.0 / 2, draft.size.1 / 2)]);
    let mut env = shop.with_every_key(&clicked)?;
    if find_mouse(&mut env)?.0 == MouseType::None && find_keys(&mut env, draft.is_console)? == draft.keys {
        *draft = Draft { mouse: MouseType::None, ..clicked };
    }
    Ok(())
}

fn random_play(shop: &Workshop, draft: &Draft) -> Result<Trial> {
    let mut spec = shop.spec(draft)?;
    spec.mouse_required = draft.mouse != MouseType::None;
    Ok(Trial::random(&spec, 0, 8 * CLICKS as usize))
}

/// A page whose script never ran still shows hover and focus.
fn changes_the_page(env: &mut Env, played: &Trial) -> Result<bool> {
    let mut pages = |trial: &Trial| {
        let mut pages = Vec::<Value>::new();
        trial.run(env, |env, _| {
            pages.push(env.evaluate("document.body.outerHTML")?);
            Ok(())
        })?;
        anyhow::Ok(pages)
    };
    Ok(pages(played)? != pages(&played.idle())?)
}

fn locks_pointer(env: &mut Env) -> Result<bool> {
    frames(env, &[&Event::click(env.spec().width / 2, env.spec().height / 2)])?;
    Ok(env.evaluate("document.pointerLockElement !== null")? == true)
}

fn answers_touch(env: &mut Env) -> Result<bool> {
    let (width, height) = (env.spec().width, env.spec().height);
    let touch = |phase, part: u32| [Event::touch(phase, 0, width * part / 4, height * part / 4)];
    let swipe = [touch(TouchPhase::Down, 2), touch(TouchPhase::Move, 3), touch(TouchPhase::Up, 3)];
    Ok(frames(env, &swipe.each_ref().map(|events| &events[..]))? != frames(env, &[&[][..]; 3])?)
}

fn answers_gamepad(env: &mut Env) -> Result<bool> {
    let switches = Devices::switches(env.spec());
    let phases: Vec<_> = switches.chunks(1).collect();
    Ok(frames(env, &phases)? != frames(env, &vec![&[][..]; phases.len()])?)
}
