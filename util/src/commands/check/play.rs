//! The checks that play a game.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use muniverse::limits::PAD_BUTTONS;
use muniverse::{Env, Event, Input, LogKind, MouseType, Obs, Options, TouchPhase};

use super::checked_game::CheckedGame;
use super::start::assert_no_trouble;
use crate::support::trial::{Sample, is_blank};

/// Longer than a step of game time, so that anything on the real clock would overtake it.
const SLEEP: Duration = Duration::from_millis(80);
const STEPS_BETWEEN_SLEEPS: usize = 5;
/// In levels of 255. A canvas that CSS scales is this close to its screenshot.
const MAX_MEAN_DIFFERENCE: f64 = 2.0;
/// Something is missing from a frame if more pixels than this differ by more than that.
const STARK_PIXELS: usize = 20;
const STARK_DIFFERENCE: u8 = 128;
/// Clicks are tried this many pixels apart, which is less than a link's height, or as near as the count allows.
const CLICK_SPACING: u32 = 12;
const MAX_CLICKS_A_SIDE: u32 = 32;

fn first_logged(env: &Env, kind: LogKind) -> Option<String> {
    env.log_entries().into_iter().find(|entry| entry.kind == kind).map(|entry| entry.text)
}

fn first_difference(a: &Sample, b: &Sample) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a != b)
}

pub(super) fn frames_are_true(game: &mut CheckedGame) -> Result<()> {
    let (trial, env) = (game.trial()?, &mut game.env);
    let seen = trial.play_and(env, |env, steps| match env.spec().all_canvas {
        true => assert_like_screenshot(&env.observe()?, &env.screenshot()?, steps),
        false => Ok(()),
    })?;
    ensure!(
        !seen.iter().all(|(_, frame)| is_blank(frame)),
        "every frame is one colour; check `entry`, and that `width`, `height` and `style` put the play area in view"
    );
    ensure!(!is_blank(&seen[0].1), "the first frame is one colour; end `init` with `await tools.frame()`");
    if let Some(line) = first_logged(env, LogKind::SlowFrames) {
        bail!("{line}; undo that with `style`, or set `all_canvas = false`");
    }
    Ok(())
}

fn assert_like_screenshot(frame: &Obs, screenshot: &Obs, steps: usize) -> Result<()> {
    let differences: Vec<u8> = frame.rgb().iter().zip(screenshot.rgb()).map(|(a, b)| a.abs_diff(*b)).collect();
    let mean = differences.iter().map(|&each| f64::from(each)).sum::<f64>() / differences.len() as f64;
    let stark = differences.chunks(3).filter(|pixel| pixel.iter().any(|&each| each > STARK_DIFFERENCE)).count();
    ensure!(
        mean <= MAX_MEAN_DIFFERENCE && stark <= STARK_PIXELS,
        "after {steps} steps, the canvases differ from a screenshot ({stark} pixels starkly, and all by {mean:.1} on \
         average); hide the page's other elements with `style`, or set `all_canvas = false`"
    );
    Ok(())
}

pub(super) fn input_matters(game: &mut CheckedGame) -> Result<()> {
    let played = game.effect()?.context(
        "input changes nothing; list the game's `keys`, or set `mouse` and `mouse_required`, `touch` or `gamepad`, and see that `init` \
         passes every menu. If random play is too clumsy for the game, give it a proof with `--prove --from`",
    )?;
    let (trial, CheckedGame { env, options, .. }) = (game.trial()?, game);
    let by_browser = (env.spec().input == Input::Page).then(|| {
        let mut spec = env.spec().clone();
        spec.input = Input::Browser;
        trial.play(&mut Env::with_options(spec, options.clone())?)
    });
    // A game that does not repeat differs either way, and `repeats` says so.
    if let Some(step) = by_browser.transpose()?.and_then(|other| first_difference(&played, &other))
        && trial.play(env)? == played
    {
        bail!("step {step} differs when the browser makes the events, as for a person; set `input = \"browser\"`");
    }
    Ok(())
}

pub(super) fn repeats(game: &mut CheckedGame) -> Result<()> {
    let (trial, CheckedGame { env, options, warnings, .. }) = (game.trial()?, game);
    let played = trial.play(env)?;
    let mut fresh = Env::with_options(env.spec().clone(), Options { share_browser: false, ..options.clone() })?;
    let advice = "look for what the game uses under \"Outside our control\" in docs/exactness.md, and patch it out";
    if let Some(step) = first_difference(&played, &trial.play(&mut fresh)?) {
        bail!("step {step} differs in a fresh browser; {advice}");
    }
    let sleeping = trial.play_and(&mut fresh, |_, steps| {
        std::thread::sleep(if steps.is_multiple_of(STEPS_BETWEEN_SLEEPS) { SLEEP } else { Duration::ZERO });
        Ok(())
    })?;
    if let Some(step) = first_difference(&played, &sleeping) {
        bail!("step {step} differs with sleeps between steps, so the game reads a real clock; {advice}");
    }
    if !env.spec().evaluation_only && trial.reseeded().play(env)? == played {
        let mut warning = format!("two seeds give the same first {} steps", played.len() - 1);
        if !env.spec().seeded_clock {
            warning += "; if the game takes its chances from the date, set `clock = \"seeded\"`";
        }
        warnings.push(warning);
    }
    Ok(())
}

/// Tries each key and each button of a gamepad, and clicks and taps all over.
pub(super) fn input_cannot_leave(CheckedGame { env, minds_trouble, .. }: &mut CheckedGame) -> Result<()> {
    let spec = env.spec().clone();
    let keys = spec.key_whitelist.iter().flat_map(|&key| [vec![Event::key_down(key)], vec![Event::key_up(key)]]);
    let pad = (0..PAD_BUTTONS)
        .filter(|_| spec.gamepad)
        .flat_map(|index| [vec![Event::pad_down(index)], vec![Event::pad_up(index)]]);
    let spread = |side: u32, reach| {
        let count = match reach {
            MouseType::None => 0,
            MouseType::Tap => 1,
            MouseType::General => side.div_ceil(CLICK_SPACING).min(MAX_CLICKS_A_SIDE),
        };
        (0..count).map(move |index| (2 * index + 1) * side / (2 * count))
    };
    let rows = |reach, press: fn(u32, u32) -> Vec<Event>| {
        spread(spec.height, reach).map(move |y| spread(spec.width, reach).flat_map(|x| press(x, y)).collect())
    };
    let clicks = rows(spec.mouse_type, |x, y| Event::click(x, y).into());
    let tap = |x: u32, y: u32| [TouchPhase::Down, TouchPhase::Up].map(|phase| Event::touch(phase, 0, x, y)).into();
    let taps = rows(if spec.touch { MouseType::General } else { MouseType::None }, tap);
    env.reset(Some(0))?;
    for events in keys.chain(pad).chain(clicks).chain(taps) {
        let done = env.step(spec.step_duration(), &events)?.done;
        // Some games end by loading a page.
        if let Some(line) = first_logged(env, LogKind::Leaving).filter(|_| !done) {
            let (input, advice) = match &events[0] {
                Event::Key(event) => (event.key.to_string(), "take it out of `keys`"),
                Event::Pad(_) => (format!("`{}`", events[0]), "make the adapter ignore it"),
                Event::Touch(_) => ("a tap".into(), "hide that link or button with `style`"),
                _ => ("a click".into(), "hide that link or button with `style`"),
            };
            bail!("{input} tries to leave the game ({line}); {advice}, or patch it out");
        }
        if *minds_trouble {
            assert_no_trouble(env)?;
        }
        if done {
            env.reset(Some(0))?;
        }
    }
    Ok(())
}
