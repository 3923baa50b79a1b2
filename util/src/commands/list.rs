//! `muniverse list`.

use std::io::Write;

use muniverse::{Census, EnvSpec};
use serde_json::Value;

use crate::support::describe::{describe_game, devices, source};
use crate::support::flags::Catalogue;
use crate::support::unfetchable::unfetchable;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    catalogue: Catalogue,
}

pub(crate) fn run(args: &Args, out: &mut impl Write) -> anyhow::Result<()> {
    let specs = args.catalogue.all()?;
    let blocked = unfetchable(&specs);
    let problem_of = |name: &String| blocked.iter().find(|each| each.games.contains(name)).map(|each| &*each.problem);
    if args.json {
        let describe = |spec: &EnvSpec| {
            let mut game = describe_game(spec);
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

fn row(spec: &EnvSpec) -> [String; 6] {
    let input = if devices(spec).is_empty() { "none".into() } else { devices(spec).join(", ") };
    let size = format!("{}×{}", spec.width, spec.height);
    [spec.name.clone(), size, input, source(spec), spec.license.clone(), spec.author.clone()]
}
