//! Writes what was found into a game's `adapter.js`, and any patch into its `game.toml`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use muniverse::Patch;
use toml_edit::{DocumentMut, InlineTable, Item};

use super::finding::{Finding, Role};
use super::probes::Probes;
use super::scripts::readers_for;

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
    let global = role.source();
    let (expression, patch) = probes.expose(&finding.place.expression, &global)?;
    let kept = without_role(&earlier[0], role);
    let added = format!("{}{}", if kept.ends_with('\n') { "" } else { "\n" }, definition(role, finding, &expression));
    let adapter = kept + &with_line_ends_of(&earlier[0], &added);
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
    let mut lines: Vec<_> = adapter.split_inclusive('\n').filter(|line| line.trim() != unknown).collect();
    let marked: Vec<_> = (0..lines.len()).filter(|&index| lines[index].trim_end().ends_with(&marker)).collect();
    match marked[..] {
        [only] if lines[only].starts_with("muniverse.") => drop(lines.remove(only)),
        [first, last] if lines[first].starts_with('{') => drop(lines.drain(first..=last)),
        _ => {}
    }
    lines.concat()
}

fn with_line_ends_of(original: &str, text: &str) -> String {
    if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
}

fn with_patch(manifest: &str, global: &str, patch: Option<Patch>) -> Result<String> {
    let definition = format!("globalThis.{global} =");
    if patch.is_none() && !manifest.contains(&definition) {
        return Ok(manifest.to_owned());
    }
    let is_earlier = |replace: Option<&str>| replace.is_some_and(|text| text.contains(&definition));
    let added = patch.map(|Patch { file, find, replace, .. }| {
        InlineTable::from_iter([("file", file), ("find", find), ("replace", replace)])
    });
    let mut document: DocumentMut = manifest.parse()?;
    match document.entry("patches").or_insert(toml_edit::array()) {
        Item::ArrayOfTables(patches) => {
            patches.retain(|table| !is_earlier(table.get("replace").and_then(Item::as_str)));
            patches.extend(added.map(InlineTable::into_table));
        }
        inline => {
            let patches = inline.as_array_mut().context("`patches` is not a list")?;
            patches
                .retain(|value| !is_earlier(value.as_inline_table().and_then(|table| table.get("replace")?.as_str())));
            patches.extend(added);
        }
    }
    Ok(with_line_ends_of(manifest, &document.to_string()))
}
