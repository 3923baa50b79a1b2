//! Chrome injects only classic scripts, and a build must not need Node. So the page's modules are joined into one
//! scope, each after those it imports. This relies on Biome's formatting: only top-level statements are unindented.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::method_calls::use_own_methods;

pub const PAGE: &str = "src/page";

/// The runtime keeps its own references to these globals, since a game may define its own `Map`, `Node` or `Promise`.
const BUILT_INS: &str = "AnimationEvent, AnimationPlaybackEvent, Array, ArrayBuffer, Boolean, CloseEvent, DataView, Error, \
    ErrorEvent, Event, EventTarget, Float32Array, Float64Array, Function, Image, Int32Array, JSON, Map, Math, MessageEvent, \
    Node, Number, Object, OffscreenCanvas, Promise, Proxy, RangeError, Reflect, Set, SharedArrayBuffer, String, Symbol, \
    TextEncoder, TransitionEvent, TypeError, Uint8Array, VideoFrame, WeakMap, WeakRef, WeakSet, WebAssembly, \
    getComputedStyle, globalThis, self, structuredClone";

/// The script that starts at `entry`. It must run where `this` is the global object.
pub fn bundle(entry: &str) -> Result<String, String> {
    let mut bundle = Bundle::new();
    bundle.append(&format!("{PAGE}/support/own-methods.js"))?;
    let prelude = std::mem::take(&mut bundle.script);
    bundle.append(&format!("{PAGE}/{entry}"))?;
    Ok(prelude + &use_own_methods(&bundle.script))
}

struct Bundle {
    script: String,
    /// The names that each module exports, by its path.
    exports: HashMap<String, Vec<String>>,
    /// The file that declares each top-level name.
    declared_in: HashMap<String, String>,
}

impl Bundle {
    fn new() -> Self {
        Self {
            script: format!("const {{ {BUILT_INS} }} = this;\n"),
            exports: HashMap::new(),
            declared_in: BUILT_INS.split(", ").map(|name| (name.to_owned(), "build/bundle.rs".to_owned())).collect(),
        }
    }

    fn append(&mut self, path: &str) -> Result<(), String> {
        if self.exports.contains_key(path) {
            return Ok(());
        }
        let source = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
        self.declare(path, &source)?;
        let mut lines = source.lines();
        while let Some(line) = lines.next() {
            if line.starts_with("import ") {
                let mut statement = line.to_owned();
                while !statement.ends_with(';') {
                    statement += lines.next().unwrap_or(";");
                }
                self.import(path, &statement)?;
            } else {
                self.script += line.strip_prefix("export ").unwrap_or(line);
                self.script.push('\n');
            }
        }
        Ok(())
    }

    /// Records a module's top-level names, and refuses any that is already taken.
    fn declare(&mut self, path: &str, source: &str) -> Result<(), String> {
        let mut exports = Vec::new();
        let line_starts = source.match_indices('\n').map(|(index, _)| index + 1);
        for code in [0].into_iter().chain(line_starts).map(|start| &source[start..]) {
            let exported = code.strip_prefix("export ");
            let names = declared_names(exported.unwrap_or(code));
            if exported.is_some() && names.is_empty() {
                let line = code.lines().next().unwrap_or(code);
                return Err(format!("{path}: cannot bundle `{line}`; put `export` before a declaration"));
            }
            for name in names {
                if let Some(other) = self.declared_in.insert(name.to_owned(), path.to_owned()) {
                    return Err(format!(
                        "{path} and {other} both declare `{name}`; the page's modules share one scope, so rename one"
                    ));
                }
                exports.extend(exported.map(|_| name.to_owned()));
            }
        }
        self.exports.insert(path.to_owned(), exports);
        Ok(())
    }

    fn import(&mut self, importer: &str, statement: &str) -> Result<(), String> {
        let (names, specifier) = statement
            .strip_prefix("import {")
            .and_then(|rest| rest.strip_suffix("\";")?.split_once("} from \""))
            .filter(|(names, specifier)| !names.contains(" as ") && specifier.starts_with('.'))
            .ok_or_else(|| {
                format!("{importer}: cannot bundle `{statement}`; write `import {{ a, b }} from \"./file.js\";`")
            })?;
        let path = resolve(importer, specifier)
            .filter(|path| Path::new(path).starts_with(PAGE) && Path::new(path).is_file())
            .ok_or_else(|| format!("{importer} imports \"{specifier}\", which is not a file in {PAGE}"))?;
        self.append(&path)?;
        let mut names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
        match names.find(|name| !self.exports[&path].iter().any(|export| export == name)) {
            Some(name) => Err(format!("{importer} imports `{name}`, which {path} does not export")),
            None => Ok(()),
        }
    }
}

/// The path that a relative import names, without `.` or `..`, so that each module has only one.
fn resolve(importer: &str, specifier: &str) -> Option<String> {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in specifier.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The names that the statement at the start of `code` declares: one, several if it destructures, or none.
fn declared_names(code: &str) -> Vec<&str> {
    let code = code.strip_prefix("async ").unwrap_or(code);
    let keywords = ["const ", "let ", "var ", "class ", "function ", "function* "];
    let Some(rest) = keywords.iter().find_map(|keyword| code.strip_prefix(keyword)) else { return Vec::new() };
    if !rest.starts_with(['{', '[']) {
        return first_identifier(rest).into_iter().collect();
    }
    let end = ["} =", "] ="].iter().filter_map(|end| rest.find(end)).min().unwrap_or(0);
    rest[..end].split(',').filter_map(|binding| first_identifier(binding.rsplit(':').next()?)).collect()
}

fn first_identifier(code: &str) -> Option<&str> {
    code.split(|each: char| !each.is_alphanumeric() && !"_$".contains(each)).find(|word| !word.is_empty())
}
