//! `muniverse find`: replays a recording, and looks for where the game keeps what its player saw.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use muniverse::{Fonts, Options, Recording};

use crate::search::{Candidates, Given, Role, Searcher, Wanted, find_ending, find_number, own_folder, write_checked};
use crate::support::flags::EnvFlags;
use crate::support::progress::Progress;
use crate::support::terminal::printable;
use crate::support::trial::Trial;

const MAX_LISTED: usize = 12;
const MAX_LINE_CHARS: usize = 150;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A recording of the game, such as one from `muniverse play --record`
    recording: PathBuf,
    /// The number that the game showed after this many steps; give several
    #[arg(long, value_name = "STEP=NUMBER", value_parser = parse_value, required_unless_present = "ends")]
    value: Vec<(usize, f64)>,
    /// The first step after which the game showed its end
    #[arg(long, value_name = "STEP", conflicts_with = "value")]
    ends: Option<usize>,
    /// Write the likeliest place into the game's adapter, as this function
    #[arg(long, value_name = "FUNCTION", ignore_case = true)]
    write: Option<Role>,
    /// With --write, take this line of the list instead
    #[arg(long, value_name = "NUMBER", requires = "write")]
    pick: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    env: EnvFlags,
}

fn parse_value(text: &str) -> Result<(usize, f64), &'static str> {
    let pair = text
        .split_once(['=', ':'])
        .and_then(|(step, value)| Some((step.trim().parse().ok()?, value.trim().parse().ok()?)));
    pair.filter(|(_, value): &(_, f64)| value.is_finite()).ok_or("expected a step and a plain number, such as 20=70")
}

impl Args {
    fn wanted(&self, steps: usize) -> Result<Wanted> {
        let last = self.ends.into_iter().chain(self.value.iter().map(|(step, _)| *step)).max().unwrap_or_default();
        ensure!(last <= steps, "the recording has {steps} steps, so there is no step {last}");
        if let Some(end) = self.ends {
            ensure!(
                self.write.is_none_or(|role| role == Role::Done),
                "`--ends` finds only `done`; give the others `--value`"
            );
            ensure!(end > 0, "a game cannot end before its first step");
            return Ok(Wanted::End(end));
        }
        ensure!(self.write != Some(Role::Done), "`done` is found with `--ends STEP`");
        let mut given = Given::new();
        for &(step, value) in &self.value {
            let earlier = given.insert(step, value).unwrap_or(value);
            ensure!(earlier == value, "step {step} is given both as {earlier} and as {value}");
        }
        ensure!(given.values().any(|value| *value != 0.0), "most of a game's memory holds 0; give another value too");
        Ok(Wanted::Number(self.write.unwrap_or(Role::Score), given))
    }
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> Result<()> {
    let recording = Recording::open(&args.recording)?;
    let setup = recording.setup().context("the recording has no seed, so it cannot be played again")?;
    let (wanted, spec) = (args.wanted(recording.num_steps())?, args.env.catalogue.find(&setup.game.name)?);
    let folder = args.write.map(|_| own_folder(&spec)).transpose()?;
    let flags = args.env.options();
    let options = Options {
        fonts: flags.fonts.or((setup.fonts == Fonts::System).then_some(Fonts::System)),
        options: setup.game.options.clone().into_iter().chain(flags.options.clone()).collect(),
        ..flags
    };
    let (trial, progress) = (Trial::recorded(setup.seed, recording.steps().to_vec()), Progress::of(&spec.name));
    let mut searcher = Searcher::open(&spec, &options, &trial, &progress)?;
    ensure_same_episode(&recording, &searcher)?;

    let Candidates { findings, doubt, unfinished } = match &wanted {
        Wanted::Number(role, given) => find_number(&mut searcher, &trial, given, *role, &progress)?,
        Wanted::End(end) => find_ending(&mut searcher, &trial, *end, &progress)?,
    };
    let unfinished = unfinished
        .map(|digits| format!("It can be read from the frame, once you add values that show the digits {digits}"));
    let mut report = String::new();
    for (number, finding) in (1..=MAX_LISTED).zip(&findings) {
        let place = searcher.probes.describe(&finding.place.expression);
        let cut = if place.chars().count() > MAX_LINE_CHARS { "…" } else { "" };
        report += &format!("{number:2}. {place:.MAX_LINE_CHARS$}{cut}\n    {}\n", finding.evidence);
    }
    if findings.len() > MAX_LISTED {
        report += &format!("and {} more\n", findings.len() - MAX_LISTED);
    }
    let chosen = match (args.pick, &wanted) {
        (Some(pick), _) => findings
            .get(pick.get() - 1)
            .with_context(|| format!("there is no number {pick}, but {} in all", findings.len()))?,
        (None, _) if !findings.is_empty() => &findings[0],
        (None, Wanted::End(end)) => bail!("nothing turned true by step {end}; give the first step that shows the end"),
        (None, Wanted::Number(..)) => bail!(
            "nothing held those values in a way that can be trusted. {}",
            unfinished.unwrap_or(
                "Compare them with the frames in `muniverse view`, at steps where the number stands still".into()
            )
        ),
    };
    let doubt = doubt
        .filter(|_| args.pick.is_none())
        .map(|doubt| [Some(doubt), unfinished].into_iter().flatten().collect::<Vec<_>>().join(". "));
    if let (Some(folder), None) = (&folder, &doubt) {
        progress.say("trying the adapter");
        write_checked(&spec, &options, &trial, &wanted, chosen, &searcher.probes)?;
        report += &format!(
            "Wrote number {} as {}() in {}\n",
            args.pick.map_or(1, usize::from),
            wanted.role().name(),
            folder.join("adapter.js").display()
        );
    }
    drop(progress);
    write!(out, "{}", printable(&report))?;
    match doubt {
        Some(doubt) if folder.is_some() => bail!("nothing was written: {doubt}. `--pick` takes one all the same"),
        Some(doubt) => Ok(writeln!(out, "Not certain: {doubt}")?),
        None => Ok(()),
    }
}

/// The adapter has usually changed since the recording was made, so only its last frame can tell.
fn ensure_same_episode(recording: &Recording, searcher: &Searcher) -> Result<()> {
    let last = recording
        .num_obs()
        .checked_sub(1)
        .filter(|&last| recording.steps_before_obs(last) == Some(recording.num_steps()));
    let is_plain = recording
        .setup()
        .is_some_and(|setup| setup.jpeg_quality.is_none() && setup.cursors.is_empty() && !setup.grayscale);
    let Some(last) = last.filter(|_| is_plain && !recording.is_inputs_only()) else { return Ok(()) };
    let (recorded, now) = (recording.read_obs(last)?, &searcher.last_frame);
    ensure!(
        recorded.pixels().len() != now.pixels().len() || recorded == *now,
        "the recording's last frame does not repeat, so its values may not either; if the game has changed, record it again"
    );
    Ok(())
}
