//! `muniverse list`.

use std::collections::BTreeSet;
use std::io::Write;

use muniverse::{Census, EnvSpec, Files};
use muniverse_agents::benchmark::Suite;
use serde_json::{Value, json};

use crate::support::describe::{describe_game, devices, source};
use crate::support::flags::Catalogue;
use crate::support::unfetchable::unfetchable;

/// The catalogue's measurements.
const FIGURES: &str = include_str!("../../figures.json");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Words that must all be in a game's name, family, genre, aliases or description
    search: Vec<String>,
    /// Only the games of this suite: arcade, puzzles, boards, web, or a .toml file
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,
    /// Only the games of this genre, such as shooter
    #[arg(long, value_name = "NAME")]
    genre: Option<String>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    catalogue: Catalogue,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let suite = args.suite.as_deref().map(Suite::find).transpose()?;
    let specs = chosen(args, suite.as_ref())?;
    let blocked = unfetchable(&specs);
    let problem_of = |name: &String| blocked.iter().find(|each| each.games.contains(name)).map(|each| &*each.problem);
    if args.json {
        let figures: Value = serde_json::from_str(FIGURES)?;
        let suites = suite.map_or_else(Suite::built_in, |suite| vec![suite]);
        let describe = |spec: &EnvSpec| {
            let (mut game, is_built_in) = (describe_game(spec), matches!(spec.files, Files::BuiltIn(_)));
            let in_suites = suites.iter().filter_map(|suite| Some((&suite.name, suite.game(&spec.name)?)));
            game["suites"] = in_suites.map(|(name, entry)| (name.clone(), json!(entry))).collect();
            game["steps_per_second"] = json!(is_built_in.then(|| &figures[&spec.name]["steps_per_second"]));
            game["fetch_problem"] = problem_of(&spec.name).into();
            game
        };
        return Ok(writeln!(out, "{:#}", specs.iter().map(describe).collect::<Value>())?);
    }
    let heading = ["NAME", "SIZE", "INPUT", "SOURCE", "LICENCE", "AUTHOR"].map(String::from);
    let rows: Vec<_> = std::iter::once(heading).chain(specs.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; 6] = std::array::from_fn(width);
    for row in &rows {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    writeln!(out, "\n{}", Census::of(&specs))?;
    blocked.iter().for_each(|each| eprintln!("note: {each}"));
    Ok(())
}

fn chosen(args: &Args, suite: Option<&Suite>) -> anyhow::Result<Vec<EnvSpec>> {
    let mut specs = match suite {
        Some(suite) => suite.games.iter().map(|game| args.catalogue.find(&game.name)).collect::<Result<_, _>>()?,
        None => args.catalogue.all()?,
    };
    if let Some(genre) = &args.genre {
        let known: BTreeSet<_> =
            specs.iter().map(|spec| spec.genre.to_lowercase()).filter(|it| !it.is_empty()).collect();
        let names = known.iter().cloned().collect::<Vec<_>>().join(", ");
        anyhow::ensure!(known.contains(&genre.to_lowercase()), "no game has the genre {genre:?}; there are {names}");
        specs.retain(|spec| spec.genre.to_lowercase() == genre.to_lowercase());
    }
    specs.retain(|spec| spec.matches(&args.search.join(" ")));
    Ok(specs)
}

fn row(spec: &EnvSpec) -> [String; 6] {
    let input = if devices(spec).is_empty() { "none".into() } else { devices(spec).join(", ") };
    let size = format!("{}×{}", spec.width, spec.height);
    [spec.name.clone(), size, input, source(spec), spec.license.clone(), spec.author.clone()]
}
