//! Games, recordings and running totals as JSON, for the commands and pages that show them.

use muniverse::task::Progress;
use muniverse::{EnvSpec, Files, MouseType, Recording};
use serde_json::{Value, json};

pub(crate) fn describe_game(spec: &EnvSpec) -> Value {
    json!({
        "name": spec.name,
        "variant_of": spec.variant_of,
        "family": spec.family,
        "genre": spec.genre,
        "aliases": spec.aliases,
        "rank": spec.rank,
        "evaluation_only": spec.evaluation_only,
        "lost_in_grey": spec.lost_in_grey,
        "source": source(spec),
        "license": spec.license,
        "author": spec.author,
        "description": spec.description,
        "controls": spec.controls,
        "reward": spec.reward,
        "ending": spec.ending,
        "width": spec.width,
        "height": spec.height,
        "keys": spec.key_whitelist,
        "mouse": mouse_name(spec),
        "touch": spec.touch,
        "gamepad": spec.gamepad,
        "max_steps": spec.max_steps,
    })
}

/// As a manifest has it.
fn mouse_name(spec: &EnvSpec) -> String {
    if spec.relative_mouse { "relative".into() } else { spec.mouse_type.to_string() }
}

/// The names of the devices that a game takes.
pub(crate) fn devices(spec: &EnvSpec) -> Vec<&'static str> {
    let has = [!spec.key_whitelist.is_empty(), spec.mouse_type != MouseType::None, spec.touch, spec.gamepad];
    ["keys", "mouse", "touch", "gamepad"].into_iter().zip(has).filter_map(|(name, has)| has.then_some(name)).collect()
}

pub(crate) fn source(spec: &EnvSpec) -> String {
    match (&spec.source, &spec.files) {
        (Some(package), _) => package.to_string(),
        (None, Files::BuiltIn(_)) => "built in".into(),
        (None, _) => "games folder".into(),
    }
}

/// What happened in a recording. Null is for what it does not record.
pub(crate) fn summary(recording: &Recording) -> Vec<(&'static str, Value)> {
    let (steps, setup) = (recording.steps(), recording.setup());
    let seconds: f64 = steps.iter().map(|step| step.duration.as_secs_f64()).sum();
    vec![
        ("path", json!(recording.path().to_string_lossy())),
        ("game", json!(setup.map(|setup| &setup.game.name))),
        ("seed", json!(setup.map(|setup| setup.seed))),
        ("steps", json!(steps.len())),
        ("frames", json!(recording.num_obs())),
        ("reward", json!(steps.iter().fold(0.0, |total, step| total + step.reward))),
        ("seconds", json!((seconds * 1e3).round() / 1e3 + 0.0)),
        ("done", json!(steps.last().is_some_and(|step| step.done))),
        ("truncated", json!(steps.last().is_some_and(|step| step.truncated))),
        ("finished", json!(recording.is_finished())),
        ("inputs_only", json!(recording.is_inputs_only())),
    ]
}

/// The summary, then how the episode was set up.
pub(crate) fn facts(recording: &Recording) -> Vec<(&'static str, Value)> {
    let (mut facts, setup) = (summary(recording), recording.setup());
    let size_of_first_frame = || recording.read_obs(0).ok().map(|obs| (obs.width(), obs.height()));
    facts.extend([
        ("size", json!(setup.map(|setup| setup.size).or_else(size_of_first_frame))),
        ("draw_at_size", json!(setup.map(|setup| setup.draw_at_size))),
        ("grayscale", json!(setup.map(|setup| setup.grayscale))),
        ("jpeg_quality", json!(setup.map(|setup| setup.jpeg_quality))),
        ("cursors", json!(setup.map(|setup| &setup.cursors))),
        ("options", json!(setup.map(|setup| &setup.game.options))),
        ("content", json!(setup.map(|setup| &setup.game.content))),
        ("browser", json!(setup.map(|setup| &setup.browser))),
        ("image", json!(setup.map(|setup| &setup.image))),
    ]);
    facts
}

/// An episode's running totals, as pages and models are shown them.
pub(crate) fn tally(progress: &Progress) -> Value {
    json!({
        "steps": progress.steps,
        "seconds": (progress.time.as_secs_f64() * 1e3).round() / 1e3,
        "score": progress.score,
        "done": progress.is_done(),
        "truncated": progress.truncated,
    })
}
