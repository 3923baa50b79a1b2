//! `muniverse soak`: a long run with random kills.
//!
//! Killing the browser would hide a leak in it, so all kills fall in the first half of the run.

mod player;

use std::collections::HashMap;
use std::io::Write;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use muniverse::Error;
use rand::seq::index::sample;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::{Pid, Signal, kill_process};
use serde::Serialize;

use self::player::Player;
use crate::support::flags::EnvFlags;
use crate::support::processes;

/// Episodes take these seeds in turn, so nearly all have an earlier digest to repeat.
const SEEDS: u64 = 10;
/// Use is the median over this share of the episodes: after a warm-up as long, and at the end.
const WINDOW_SHARE: u64 = 20;
const LATEST_KILL_MILLIS: u64 = 300;
const KILL_PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The game to play
    #[arg(default_value = "ProbeCanvas-v0")]
    game: String,
    /// Observed steps, shared among the episodes
    #[arg(long, default_value_t = 1_000_000)]
    steps: u64,
    /// Whole episodes; each kill costs one more reset
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(40..=10_000_000))]
    resets: u64,
    /// How many times to kill the renderer or the browser, at a random moment
    #[arg(long, default_value_t = 100)]
    kills: u64,
    /// Play each episode in this many slots of one browser, which share renderers if the game can
    #[arg(long, value_name = "COUNT")]
    envs: Option<usize>,
    /// Print one JSON line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    env: EnvFlags,
}

/// Of this process and its browser together.
#[derive(Clone, Copy, Serialize)]
struct Use {
    memory_mb: f64,
    descriptors: usize,
    processes: usize,
    /// In their temporary folders, and in files that they hold open without a name.
    disk_mb: f64,
}

#[derive(Default, Serialize)]
struct Report {
    steps: u64,
    resets: u64,
    renderer_kills: u64,
    browser_kills: u64,
    repeated_digests: u64,
    after_warm_up: Option<Use>,
    at_end: Option<Use>,
    seconds: f64,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let report = soak(args)?;
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&report)?)?);
    }
    let Report { steps, resets, renderer_kills, browser_kills, repeated_digests, seconds, .. } = report;
    let survived = if args.envs.is_some() { ", or made good by replay" } else { "" };
    writeln!(out, "{steps} steps and {resets} resets in {seconds:.0} s")?;
    writeln!(
        out,
        "{renderer_kills} renderers and {browser_kills} browsers killed, each reported as what it was{survived}"
    )?;
    writeln!(out, "{repeated_digests} episodes, every recovery among them, repeated their seed's digest")?;
    let (before, after) = report.after_warm_up.zip(report.at_end).context("nothing was measured")?;
    let growth = 100.0 * (after.memory_mb / before.memory_mb - 1.0);
    writeln!(
        out,
        "memory: {:.0} MB after warm-up, {:.0} MB at the end ({growth:+.1}%)",
        before.memory_mb, after.memory_mb
    )?;
    writeln!(out, "descriptors: {}, then {}", before.descriptors, after.descriptors)?;
    writeln!(out, "disk: {:.1} MB, then {:.1} MB", before.disk_mb, after.disk_mb)?;
    Ok(writeln!(out, "processes: {}, then {}", before.processes, after.processes)?)
}

fn soak(args: &Args) -> anyhow::Result<Report> {
    let window = args.resets / WINDOW_SHARE;
    let killing_time = (2 * window).max(SEEDS)..args.resets / 2;
    let room = killing_time.end - killing_time.start;
    ensure!(args.kills <= room, "{} resets leave room for {room} kills; raise --resets or lower --kills", args.resets);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let killed_episodes = sample(&mut rng, room as usize, args.kills as usize)
        .into_iter()
        .map(|offset| killing_time.start + offset as u64);
    let killed_episodes: Vec<u64> = killed_episodes.collect();

    let (mut player, started) = (Player::open(&args.game, args.envs, &args.env)?, Instant::now());
    let length = args.steps.div_ceil(args.resets * args.envs.unwrap_or(1) as u64);
    let (mut report, mut digests) = (Report::default(), HashMap::new());
    let (mut early, mut late) = (Vec::new(), Vec::new());
    for episode in 0..args.resets {
        let seed = episode % SEEDS;
        if killed_episodes.contains(&episode) {
            let digest = play_until_killed(&mut player, seed, length, &mut rng, &mut report)
                .with_context(|| format!("in episode {episode}"))?;
            ensure!(digest.is_none_or(|digest| digests[&seed] == digest), "a kill changed episode {episode}");
        }
        report.resets += 1;
        player.reset(seed)?;
        let digest = player.play(seed, length, &mut report.steps)?;
        if let Some(earlier) = digests.insert(seed, digest) {
            ensure!(earlier == digest, "episode {episode} differs from the earlier one with seed {seed}");
            report.repeated_digests += 1;
        }
        if (window..2 * window).contains(&episode) {
            early.push(current_use(&player)?);
        } else if episode >= args.resets - window {
            late.push(current_use(&player)?);
        }
    }
    Ok(Report {
        after_warm_up: median(early),
        at_end: median(late),
        seconds: started.elapsed().as_secs_f64(),
        ..report
    })
}

/// Returns the episode's digest, if it survives.
fn play_until_killed(
    player: &mut Player,
    seed: u64,
    length: u64,
    rng: &mut impl Rng,
    report: &mut Report,
) -> anyhow::Result<Option<u128>> {
    report.resets += 1;
    player.reset(seed)?;
    let (whole_browser, delay) = (rng.random(), Duration::from_millis(rng.random_range(0..LATEST_KILL_MILLIS)));
    let is_victim = |&id: &u32| {
        let command = processes::command_line(id);
        if whole_browser {
            command.contains("--remote-debugging-pipe") && !command.contains("--type=")
        } else {
            command.contains("--type=renderer")
        }
    };
    let victims: Vec<_> =
        browser_processes(player)?.into_iter().filter(is_victim).filter_map(|id| Pid::from_raw(id as i32)).collect();
    let deadline = Instant::now() + KILL_PATIENCE;
    // Slots outlive a shared renderer, so they play one whole round, which must be as any other.
    let survives = !whole_browser && matches!(player, Player::Slots(_));
    let outcome = scope(|scope| {
        scope.spawn(|| {
            sleep(delay);
            // The last episode's renderer may have ended by itself meanwhile.
            for &victim in &victims {
                let _ = kill_process(victim, Signal::KILL);
            }
        });
        if survives {
            return player.play(seed, length, &mut report.steps).map(Some);
        }
        while Instant::now() < deadline {
            player.keep_busy(seed, &mut report.steps)?;
        }
        Ok(None)
    });
    match (outcome, whole_browser) {
        (Ok(Some(digest)), _) => {
            report.renderer_kills += 1;
            return Ok(Some(digest));
        }
        (Err(error), true) if matches!(cause(&error), Error::BrowserExited { .. }) => report.browser_kills += 1,
        (Err(Error::RendererCrashed { .. }), false) => report.renderer_kills += 1,
        (outcome, _) => bail!("killing the {} gave {outcome:?}", if whole_browser { "browser" } else { "renderer" }),
    }
    Ok(None)
}

fn cause(error: &Error) -> &Error {
    match error {
        Error::Slot { error, .. } => error,
        other => other,
    }
}

fn browser_processes(player: &Player) -> anyhow::Result<Vec<u32>> {
    Ok(processes::members(
        player
            .browser()?
            .process_group
            .context("a soak kills and measures processes, so it needs `--backend local`")?,
    ))
}

fn current_use(player: &Player) -> anyhow::Result<Use> {
    let ids = [browser_processes(player)?, vec![std::process::id()]].concat();
    let memory_mb = processes::megabytes(&ids).context("a soak needs Linux's /proc")?;
    Ok(Use {
        memory_mb,
        descriptors: processes::descriptors(&ids),
        processes: ids.len(),
        disk_mb: processes::disk_megabytes(&ids),
    })
}

fn median(mut samples: Vec<Use>) -> Option<Use> {
    samples.sort_by(|a, b| a.memory_mb.total_cmp(&b.memory_mb));
    samples.get(samples.len() / 2).copied()
}
