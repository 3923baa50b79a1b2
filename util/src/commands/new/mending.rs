//! Runs checks on a draft, and changes it until they pass.

use anyhow::Result;
use muniverse::{Env, LogKind};

use super::action::Action;
use super::draft::{Draft, Renderer};
use super::files;
use super::workshop::Workshop;
use crate::commands::check;
use crate::support::inspector::stop_drawing;
use crate::support::trial::Trial;

const STEPS: usize = 150;
const SEED_STEPS: usize = 40;
const MAX_TOLERATED: usize = 20;

type Remedy = fn(&Draft) -> Draft;

/// Each check, and what to try if it fails.
const REMEDIES: [(&str, &[Remedy]); 2] = [
    (
        "frames",
        &[
            |draft| draft.then([Action::Wait(200)]),
            |draft| draft.then([Action::Wait(2000)]),
            |draft| Draft { all_canvas: false, ..draft.clone() },
            |draft| Draft { all_canvas: false, ..draft.then([Action::Wait(2000)]) },
        ],
    ),
    ("input", &[|draft| Draft { page_input: false, ..draft.clone() }]),
];

pub(super) fn mend(shop: &mut Workshop, draft: &mut Draft) -> Result<()> {
    for (name, remedies) in REMEDIES {
        shop.progress.say(format!("checking {name}"));
        let run = |draft: &Draft| check::run_one(name, shop.spec(draft)?, shop.options.clone());
        let Err(failure) = run(draft) else { continue };
        match remedies.iter().map(|remedy| remedy(draft)).find(|mended| run(mended).is_ok()) {
            Some(mended) => *draft = mended,
            None => shop.note(format!("The check `{name}` still fails: {failure:#}")),
        }
    }
    let seeded = Draft { seeded_clock: true, ..draft.clone() };
    if !draft.seeded_clock && !seeds_differ(shop, draft)? && seeds_differ(shop, &seeded)? {
        *draft = seeded;
    }
    tolerate_what_it_plays_despite(shop, draft)?;
    shop.progress.say("checking shares");
    let sharing = Draft { share_renderer: true, ..draft.clone() };
    draft.share_renderer = check::run_one("shares", shop.spec(&sharing)?, shop.options.clone()).is_ok();
    Ok(())
}

fn seeds_differ(shop: &Workshop, draft: &Draft) -> Result<bool> {
    let mut env = shop.env(draft)?;
    let trial = Trial::random(env.spec(), 0, SEED_STEPS);
    Ok(trial.play(&mut env)? != trial.reseeded().play(&mut env)?)
}

/// For its log.
fn played_at_random(shop: &Workshop, draft: &Draft) -> Result<Env> {
    let mut env = shop.env(draft)?;
    Trial::random(env.spec(), 0, STEPS)
        .run(&mut env, |env, step| step.map_or_else(|| stop_drawing(env), |_| Ok(())))?;
    Ok(env)
}

/// Whether the game has errors with the 2D renderer that it does not have with its own choice.
pub(super) fn is_broken_by_2d(shop: &Workshop, draft: &Draft) -> Result<bool> {
    let errors = |draft: &Draft| {
        let entries = played_at_random(shop, draft)?.log_entries();
        anyhow::Ok(entries.iter().filter(|entry| entry.kind == LogKind::Uncaught).count())
    };
    let in_2d = if draft.renderer == Renderer::Made2d { errors(draft)? } else { 0 };
    Ok(in_2d > 0 && errors(&Draft { patches: Vec::new(), ..draft.clone() })? < in_2d)
}

fn tolerate_what_it_plays_despite(shop: &mut Workshop, draft: &mut Draft) -> Result<()> {
    let env = played_at_random(shop, draft)?;
    files::troubles(&env).into_iter().for_each(|line| shop.note(line));
    for entry in env.log_entries().iter().filter(|entry| matches!(entry.kind, LogKind::MissingFile | LogKind::Uncaught))
    {
        let text = entry.failed_url().or(entry.text.lines().next()).unwrap_or_default().to_owned();
        if !draft.tolerate.contains(&text) && draft.tolerate.len() < MAX_TOLERATED {
            draft.tolerate.push(text);
        }
    }
    if !draft.tolerate.is_empty() {
        shop.note("The game answers input despite those, so they are under `tolerate`".into());
    }
    Ok(())
}
