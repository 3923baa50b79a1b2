//! Lets the random agent play the named games, or all, and stores its figures and pictures in `docs/catalogue/`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use muniverse::{Env, EnvSpec, env_specs, spec_for_name, stored_proof};
use muniverse_agents::{Agent, Random, View};
use muniverse_codegen::Figures;

const FOLDER: &str = "docs/catalogue";
/// It plays whole episodes until it has either this many, or these steps.
const BUDGET: (u32, u64) = (10, 2000);
/// For each game of a family with more than `LARGE_FAMILY` environments.
const SMALL_BUDGET: (u32, u64) = (4, 400);
const LARGE_FAMILY: usize = 60;
/// The first steps are observed and timed. Rewards do not depend on that.
const TIMED_STEPS: u64 = 200;
const PICTURE_BOX: (u32, u32) = (200, 160);

fn main() -> Result<(), Box<dyn Error>> {
    let named = env::args().skip(1).map(|name| spec_for_name(&name)).collect::<Result<Vec<_>, _>>()?;
    let path = Path::new(FOLDER).join("figures.json");
    let mut figures: BTreeMap<String, Figures> = serde_json::from_slice(&fs::read(&path)?)?;
    figures.retain(|name, _| spec_for_name(name).is_ok());
    for spec in if named.is_empty() { env_specs() } else { &named } {
        let mut env = Env::new(spec.clone())?;
        let measured = measure(&mut env, spec)?;
        println!("{}: {measured:?}", spec.name);
        figures.insert(spec.name.clone(), measured);
        fs::write(&path, serde_json::to_string_pretty(&figures)? + "\n")?;
        if spec.variant_of.is_none() {
            photograph(&mut env, spec)?;
        }
    }
    Ok(())
}

fn measure(env: &mut Env, spec: &EnvSpec) -> Result<Figures, Box<dyn Error>> {
    let (mut episodes, mut steps, mut score, mut time) = (0, 0, 0.0, Duration::ZERO);
    let relatives = env_specs().iter().filter(|other| spec.family.is_some() && other.family == spec.family);
    let (most_episodes, most_steps) = if relatives.count() > LARGE_FAMILY { SMALL_BUDGET } else { BUDGET };
    while episodes < most_episodes && steps < most_steps {
        let mut agent = Random::new(spec, episodes.into());
        env.reset(Some(episodes.into()))?;
        for _ in 0..spec.max_steps.unwrap_or(u64::MAX) {
            let (events, started) = (agent.act(&View::default()), Instant::now());
            let step = if steps < TIMED_STEPS {
                let (step, _) = env.step_and_observe(spec.step_duration(), &events)?;
                time += started.elapsed();
                step
            } else {
                env.step(spec.step_duration(), &events)?
            };
            (steps, score) = (steps + 1, score + step.reward);
            if step.done {
                break;
            }
        }
        episodes += 1;
    }
    let mean = |total: f64| (10.0 * total / f64::from(episodes)).round() / 10.0 + 0.0;
    let steps_per_second = (steps.min(TIMED_STEPS) as f64 / time.as_secs_f64()).round();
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
