//! Lets the random agent play the named games, or all, and stores its figures and pictures in `docs/catalogue/`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use muniverse::task::{Progress, Task};
use muniverse::{Env, EnvSpec, env_specs, spec_for_name, stored_proof};
use muniverse_agents::{Agent, Random, View};
use muniverse_codegen::Figures;

const FOLDER: &str = "docs/catalogue";
const EPISODES: u32 = 10;
/// It stops here, even in mid-episode. The catalogue then shows no score.
const MOST_STEPS: u64 = 2000;
/// The first steps are observed and timed. Rewards do not depend on that.
const TIMED_STEPS: u64 = 200;
/// A game of a family with more than `LARGE_FAMILY` environments is only timed, for this many steps.
const FEW_STEPS: u64 = 40;
const LARGE_FAMILY: usize = 60;
const PICTURE_BOX: (u32, u32) = (200, 160);

fn main() -> Result<(), Box<dyn Error>> {
    let named = env::args().skip(1).map(|name| spec_for_name(&name)).collect::<Result<Vec<_>, _>>()?;
    let path = Path::new(FOLDER).join("figures.json");
    let mut figures: BTreeMap<String, Figures> = serde_json::from_slice(&fs::read(&path)?)?;
    figures.retain(|name, _| spec_for_name(name).is_ok());
    // The next one shares its browser.
    let mut open = None;
    for spec in if named.is_empty() { env_specs() } else { &named } {
        let env = open.insert(Env::new(spec.clone())?);
        let measured = measure(env, spec)?;
        println!("{}: {measured:?}", spec.name);
        figures.insert(spec.name.clone(), measured);
        fs::write(&path, serde_json::to_string_pretty(&figures)? + "\n")?;
        if spec.variant_of.is_none() {
            photograph(env, spec)?;
        }
    }
    Ok(())
}

fn measure(env: &mut Env, spec: &EnvSpec) -> Result<Figures, Box<dyn Error>> {
    let relatives = env_specs().iter().filter(|other| spec.family.is_some() && other.family == spec.family);
    let most_steps = if relatives.count() > LARGE_FAMILY { FEW_STEPS } else { MOST_STEPS };
    let (mut played, mut time) = (0, Duration::ZERO);
    let (mut episodes, mut steps, mut score) = (0, 0, 0.0);
    while episodes < EPISODES && played < most_steps {
        let (task, mut agent) = (Task::new(spec), Random::new(spec, episodes.into()));
        let mut progress = Progress::new(episodes.into());
        env.reset(Some(progress.seed))?;
        while !progress.is_done() && played < most_steps {
            let (events, started) = (agent.act(&View::default()), Instant::now());
            let step = if played < TIMED_STEPS {
                let (step, _) = env.step_and_observe(task.step_duration, &events)?;
                time += started.elapsed();
                step
            } else {
                env.step(task.step_duration, &events)?
            };
            task.count(&mut progress, task.step_duration, &events, step);
            played += 1;
        }
        if progress.is_done() {
            (episodes, steps, score) = (episodes + 1, steps + progress.steps, score + progress.score);
        }
    }
    let mean = |total: f64| (10.0 * total / f64::from(episodes.max(1))).round() / 10.0 + 0.0;
    let steps_per_second = (played.min(TIMED_STEPS) as f64 / time.as_secs_f64()).round();
    Ok(Figures { episodes, score: mean(score), steps: mean(steps as f64), steps_per_second })
}

/// Shows the middle of the game's proof.
fn photograph(env: &mut Env, spec: &EnvSpec) -> Result<(), Box<dyn Error>> {
    let proof = stored_proof(spec)?.ok_or("a game in the catalogue needs a proof")?;
    env.reset(Some(proof.seed()))?;
    for step in proof.steps().take(proof.steps().count() / 2) {
        env.step(step.duration, &step.events)?;
    }
    let picture = image::DynamicImage::from(env.observe()?.image()).thumbnail(PICTURE_BOX.0, PICTURE_BOX.1);
    let file = fs::File::create(Path::new(FOLDER).join(format!("pictures/{}.png", spec.name)))?;
    Ok(picture.write_with_encoder(PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive))?)
}
