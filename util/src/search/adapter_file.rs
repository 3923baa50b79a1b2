//! Writes what was found into a game's `adapter.js`, and any patch into its `game.toml`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use muniverse::Patch;
use toml_edit::{DocumentMut, Item, Table, value};

use super::place::Place;
use super::probes::Probes;
use super::scripts::readers_for;

/// One of an adapter's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Score,
    Done,
    Lives,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Done => "done",
            Self::Lives => "lives",
        }
    }
}

/// A place that has been tried in play.
#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) place: Place,
    pub(super) is_always_readable: bool,
    /// Whether the game clears the number when it starts again.
    pub(super) keeps_highest: bool,
    pub(crate) evidence: String,
}

/// Replaces what was found earlier for this role. All else in both files stays, and both are put back if `verify` fails.
pub(crate) fn write_finding(
    folder: &Path,
    role: Role,
    finding: &Finding,
    probes: &Probes,
    verify: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let paths = ["adapter.js", "game.toml"].map(|name| folder.join(name));
    let read = |path: &Path| fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
    let write = |texts: &[String; 2]| {
        let write = |(path, text): (&std::path::PathBuf, _)| {
            fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
        };
        paths.iter().zip(texts).try_for_each(write)
    };
    let earlier = [read(&paths[0])?, read(&paths[1])?];
    let global = format!("{}Source", role.name());
    let (expression, patch) = probes.expose(&finding.place.expression, &global)?;
    let adapter = without_role(&earlier[0], role) + &definition(role, finding, &expression);
    let outcome = write(&[adapter, with_patch(&earlier[1], &global, patch)?]).and_then(|()| verify());
    outcome.or_else(|error| write(&earlier).and(Err(error)))
}

fn marker(role: Role) -> String {
    format!("// found: {}", role.name())
}

fn definition(role: Role, finding: &Finding, expression: &str) -> String {
    let function = match (role, finding.is_always_readable) {
        (Role::Score, _) if finding.keeps_highest => format!("lastNumber(() => {expression}, Math.max)"),
        (_, true) => format!("() => {expression}"),
        (Role::Done, false) => format!("ifReadable(() => {expression})"),
        (_, false) => format!("lastNumber(() => {expression})"),
    };
    let (line, marker) = (format!("muniverse.{} = {function};", role.name()), marker(role));
    let why = if finding.keeps_highest {
        "// The game clears its score for a new game, so the highest is kept.\n"
    } else {
        ""
    };
    match readers_for(&function) {
        readers if readers.is_empty() => format!("{line} {marker}\n"),
        readers => {
            let body: String = format!("{readers}{why}{line}").lines().map(|line| format!("  {line}\n")).collect();
            format!("{{ {marker}\n{body}}} {marker}\n")
        }
    }
}

/// Leaves out the line or the block that has the role's marker, and the line that says the role is unknown.
fn without_role(adapter: &str, role: Role) -> String {
    let (marker, unknown) = (marker(role), format!("muniverse.{} = null;", role.name()));
    let mut lines: Vec<_> = adapter.lines().filter(|line| line.trim() != unknown).collect();
    let marked: Vec<_> = (0..lines.len()).filter(|&index| lines[index].trim_end().ends_with(&marker)).collect();
    match marked[..] {
        [only] if lines[only].starts_with("muniverse.") => drop(lines.remove(only)),
        [first, last] if lines[first].starts_with('{') => drop(lines.drain(first..=last)),
        _ => {}
    }
    let mut kept: String = lines.iter().map(|line| format!("{line}\n")).collect();
    if !kept.trim_end().ends_with([';', '}']) && !kept.contains("// found: ") {
        kept += ";\n";
    }
    kept
}

fn with_patch(manifest: &str, global: &str, patch: Option<Patch>) -> Result<String> {
    let definition = format!("globalThis.{global} =");
    if patch.is_none() && !manifest.contains(&definition) {
        return Ok(manifest.to_owned());
    }
    let mut document: DocumentMut = manifest.parse()?;
    let mut patches = document.remove("patches").and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let text_of = |table: &Table, key| table.get(key).and_then(Item::as_str).unwrap_or_default().to_owned();
    // A new patch may stand on the text that the earlier one made.
    if !patch.as_ref().is_some_and(|patch| patch.find.contains(&definition)) {
        patches.retain(|table| {
            !text_of(table, "replace").contains(&definition) || text_of(table, "find").contains(&definition)
        });
    }
    if let Some(Patch { file, find, replace, .. }) = patch {
        patches.push(
            [("file", file), ("find", find), ("replace", replace)]
                .map(|(key, text)| (key, value(text)))
                .into_iter()
                .collect(),
        );
    }
    document.insert("patches", Item::ArrayOfTables(patches));
    Ok(document.to_string())
}
