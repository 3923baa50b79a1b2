//! `muniverse doctor`.

mod fetch_browser;

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow, ensure};
use muniverse::{Env, Options, Registry, docker};

use self::fetch_browser::fetch_browser;
use crate::support::unfetchable::unfetchable;
use crate::support::video::NO_FFMPEG;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only print the path of the browser that would be used
    #[arg(long)]
    browser_path: bool,
    /// First download Chrome for Testing's stable headless shell into the cache
    #[arg(long)]
    fetch_browser: bool,
    /// A server to download it from, with the same paths as Google's
    #[arg(long, value_name = "URL", requires = "fetch_browser")]
    mirror: Option<String>,
}

/// How much a failed check matters.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Essential,
    Optional,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    if args.fetch_browser {
        eprintln!("Downloading a headless shell, about 120 MB");
        eprintln!("It is {}", fetch_browser(args.mirror.as_deref())?.display());
    }
    if args.browser_path {
        return Ok(writeln!(out, "{}", muniverse::find_browser()?.display())?);
    }
    let mut problems = 0;
    let mut report = |topic: &str, need: Need, outcome: anyhow::Result<String>| {
        let (mark, text) = match outcome {
            Ok(text) => ("ok", text),
            Err(error) => (if need == Need::Essential { "FAIL" } else { "note" }, format!("{error:#}")),
        };
        problems += u32::from(mark == "FAIL");
        writeln!(out, "{mark:5}{topic:13}{}", text.replace('\n', "\n                  "))
    };

    // Holding it open lets the other checks share its browser.
    match open("ProbeCanvas-v0") {
        Ok(env) => {
            let browser = env.browser()?;
            let place = browser
                .program
                .as_ref()
                .map_or("none that starts, so Docker's".into(), |path| path.display().to_string());
            report("browser", Need::Essential, Ok(format!("{place} ({})", browser.version)))?;
            for (topic, game) in [("canvas 2D", "ProbeCanvas-v0"), ("WebGL", "ProbeGl-v0"), ("DOM", "ProbeDom-v0")] {
                report(topic, Need::Essential, play(game))?;
            }
            report("fonts", Need::Optional, fonts())?;
            let slow = "DOM games are several times faster in a headless shell on Linux (Debian: `apt-get install chromium-headless-shell`; elsewhere: `muniverse doctor --fetch-browser`)";
            report(
                "screenshots",
                Need::Optional,
                browser.fast_screenshots.then(|| "fast".into()).ok_or(anyhow!(slow)),
            )?;
            report("GPU", Need::Optional, gpu())?;
        }
        Err(error) => report("browser", Need::Essential, Err(error.into()))?,
    }
    for registry in [Registry::Npm, Registry::Pypi, Registry::Debian] {
        report(&registry.to_string(), Need::Optional, client(registry))?;
    }
    report("ffmpeg", Need::Optional, ffmpeg())?;
    report("docker", Need::Optional, docker())?;
    report("cache", Need::Optional, cache())?;
    ensure!(problems == 0, "games cannot run until what is marked FAIL is put right");
    Ok(())
}

fn open(game: &str) -> muniverse::Result<Env> {
    Env::new(muniverse::spec_for_name(game)?)
}

fn play(game: &str) -> anyhow::Result<String> {
    let mut env = open(game)?;
    env.reset(Some(0))?;
    let before = env.observe()?;
    let (_, after) = env.step_and_observe(env.spec().step_duration(), &[])?;
    ensure!(before != after, "{game} runs, but its picture does not change");
    Ok(format!("{game} plays"))
}

/// The canvas probe's only white pixels near its top are the text of its score.
fn fonts() -> anyhow::Result<String> {
    let mut env = open("ProbeCanvas-v0")?;
    env.reset(Some(0))?;
    let has_text = env.observe()?.image().rows().take(24).flatten().any(|pixel| pixel[2] > 200);
    ensure!(has_text, "text is not drawn; with the system's fonts, install one");
    Ok(format!("text is drawn, in the {} fonts", format!("{:?}", env.browser()?.fonts).to_lowercase()))
}

fn gpu() -> anyhow::Result<String> {
    let env = Env::with_options(muniverse::spec_for_name("ProbeGl-v0")?, Options { gpu: true, ..Options::default() })?;
    Ok(format!("with `--gpu`, WebGL is drawn by {}", env.browser()?.gpu.unwrap_or_default()))
}

fn client(registry: Registry) -> anyhow::Result<String> {
    let Some(problem) = muniverse::fetch_problem(registry) else {
        return Ok(format!("`{}` works", muniverse::registry_client(registry).0.join(" ")));
    };
    let blocked = unfetchable(muniverse::env_specs()).into_iter().find(|each| each.problem == problem);
    Err(anyhow!(blocked.map_or(problem, |blocked| blocked.to_string())))
}

fn ffmpeg() -> anyhow::Result<String> {
    ensure!(works(Command::new("ffmpeg").arg("-version")), NO_FFMPEG);
    Ok("MP4 files can be exported".into())
}

fn works(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
}

fn docker() -> anyhow::Result<String> {
    let (version, name) = (docker::engine_version()?, docker::image_name());
    Ok(match docker::image_id()? {
        Some(_) => format!("engine {version} has the image {name}"),
        None => format!("engine {version}; `muniverse image build`, or the backend's first use, builds {name}"),
    })
}

fn cache() -> anyhow::Result<String> {
    let folder = muniverse::cache_dir()?;
    let writable = std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
    writable
        .with_context(|| format!("cannot write to {}; MUNIVERSE_CACHE chooses another folder", folder.display()))?;
    let downloads: Vec<_> =
        muniverse::env_specs().iter().filter(|spec| spec.source.is_some() && spec.variant_of.is_none()).collect();
    let fetched = downloads.iter().filter(|spec| muniverse::is_fetched(spec)).count();
    Ok(format!("{} holds {fetched} of {} third-party games", folder.display(), downloads.len()))
}
