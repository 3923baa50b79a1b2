//! `muniverse list`.

use std::io::Write;

use muniverse::{Census, EnvSpec, Files, MouseType};
use serde_json::{Value, json};

use crate::flags::Catalogue;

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
    if args.json {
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
    Ok(writeln!(out, "\n{}", Census::of(&specs))?)
}

fn row(spec: &EnvSpec) -> [String; 6] {
    let input = match (spec.key_whitelist.is_empty(), spec.mouse_type == MouseType::None) {
        (true, true) => "none",
        (true, false) => "mouse",
        (false, true) => "keys",
        (false, false) => "keys, mouse",
    };
    let size = format!("{}×{}", spec.width, spec.height);
    [spec.name.clone(), size, input.into(), source(spec), spec.license.clone(), spec.author.clone()]
}

pub(crate) fn describe(spec: &EnvSpec) -> Value {
    json!({
        "name": spec.name,
        "variant_of": spec.variant_of,
        "family": spec.family,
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
        "mouse": spec.mouse_type,
        "max_steps": spec.max_steps,
    })
}

fn source(spec: &EnvSpec) -> String {
    match (&spec.source, &spec.files) {
        (Some(package), _) => package.to_string(),
        (None, Files::BuiltIn(_)) => "built in".into(),
        (None, _) => "games folder".into(),
    }
}
