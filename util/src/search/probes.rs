//! Reaches variables in closures and modules, with no debugger.
//!
//! While a game is searched, a probe stands before each statement that declares a variable that an inner function uses,
//! and before each function's first assignment to `this`. It hands the page a way to read them. The patch for a variable
//! that was found is the same thing, for that one alone.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use muniverse::Patch;
use regex::Regex;
use serde_json::json;
use tree_sitter::{Node, Parser};

/// A larger script is a compiled program, which keeps its state in a typed array.
const MAX_SCRIPT_BYTES: usize = 6 << 20;
const MIN_ANCHOR_BYTES: usize = 24;
const FUNCTIONS: [&str; 6] = [
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
];

static INLINE_SCRIPT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?is)<script\b[^>]*>(.*?)</script").expect("the pattern is valid"));
static HIDDEN_VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"hiddenVariable\((\d+), "([^"\\]+)"\)"#).expect("the pattern is valid"));
static EXPOSURE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r";globalThis\.\w+Source = \(\) => [^;]+; ").expect("the pattern is valid"));

struct Script {
    path: String,
    text: String,
}

/// The scripts of one game, and where their probes stand. A probe's number is its index.
#[derive(Default)]
pub(crate) struct Probes {
    scripts: Vec<Script>,
    /// A script's index, and a byte of its text.
    sites: Vec<(usize, usize)>,
}

impl Probes {
    /// The patch that puts probes into a script or a page, if it has a place for any.
    pub(super) fn add(&mut self, path: &str, text: String) -> Option<Patch> {
        let ending = path.rsplit('.').next()?.to_lowercase();
        let parts: Vec<Range<usize>> = match ending.as_str() {
            _ if text.len() > MAX_SCRIPT_BYTES => return None,
            "js" | "mjs" | "cjs" => std::iter::once(0..text.len()).collect(),
            "html" | "htm" => INLINE_SCRIPT.captures_iter(&text).filter_map(|tag| Some(tag.get(1)?.range())).collect(),
            _ => return None,
        };
        let (mut probed, mut copied) = (String::new(), 0);
        for part in parts {
            // A page's script elements also hold shaders and templates, which do not parse.
            for (at, names) in exposable(&text[part.clone()], !ending.starts_with("htm")) {
                let readers: Vec<_> = names.iter().map(|name| format!("{}:()=>{name}", json!(name))).collect();
                probed += &text[copied..part.start + at];
                probed += &format!(";globalThis.muniverseScope?.({},{{{}}});", self.sites.len(), readers.join(","));
                copied = part.start + at;
                self.sites.push((self.scripts.len(), copied));
            }
        }
        let patch = (!probed.is_empty()).then(|| patch(path, &text, &(probed + &text[copied..])));
        self.scripts.push(Script { path: path.to_owned(), text });
        patch
    }

    fn site_in<'a>(&self, expression: &'a str) -> Option<(usize, usize, regex::Captures<'a>)> {
        let call = HIDDEN_VARIABLE.captures(expression)?;
        let &(script, at) = self.sites.get(call[1].parse::<usize>().ok()?)?;
        Some((script, at, call))
    }

    /// An expression as a person would write it, and where its variable is if that is hidden.
    pub(crate) fn describe(&self, expression: &str) -> String {
        let Some((script, at, call)) = self.site_in(expression) else { return expression.to_owned() };
        let Script { path, text } = &self.scripts[script];
        format!("{}, at {path}:{}", expression.replacen(&call[0], &call[2], 1), 1 + text[..at].matches('\n').count())
    }

    /// The expression with the function `global` in place of its probe, and the patch that defines that function.
    pub(super) fn expose(&self, expression: &str, global: &str) -> Result<(String, Option<Patch>)> {
        let Some((script, at, call)) = self.site_in(expression) else { return Ok((expression.to_owned(), None)) };
        let Script { path, text } = &self.scripts[script];
        let anchor = unique_around(text, at).with_context(|| format!("{path} has no place for a patch"))?;
        let (before, after) = (&text[anchor.start..at], &text[at..anchor.end]);
        let replacement = format!("{before}{}{after}", exposure(global, &call[2]));
        let expression = expression.replacen(&call[0], &format!("{global}()"), 1);
        Ok((expression, Some(patch(path, &text[anchor], &replacement))))
    }

    /// Takes in the patch of [`expose`](Self::expose), so that the next one fits the patched script.
    pub(crate) fn note_exposed(&mut self, expression: &str, global: &str) {
        let Some((script, at, call)) = self.site_in(expression) else { return };
        let added = exposure(global, &call[2]);
        self.scripts[script].text.insert_str(at, &added);
        self.sites.iter_mut().filter(|site| site.0 == script && site.1 >= at).for_each(|site| site.1 += added.len());
    }
}

fn exposure(global: &str, variable: &str) -> String {
    format!(";globalThis.{global} = () => {variable}; ")
}

pub(crate) fn patch(file: &str, find: &str, replace: &str) -> Patch {
    serde_json::from_value(json!({ "file": file, "find": find, "replace": replace })).expect("these are its fields")
}

/// A short stretch with `at` in it that occurs only once. It keeps clear of what other patches of ours put in, since
/// those may be replaced. The rest of the line is tried first.
fn unique_around(text: &str, at: usize) -> Option<Range<usize>> {
    let first = EXPOSURE.find_iter(&text[..at]).last().map_or(0, |found| found.end());
    let last = EXPOSURE.find_at(text, at).map_or(text.len(), |found| found.start());
    let line_end = text[at..last].find(['\r', '\n']).map_or(last, |length| at + length);
    let reaches = (0..20).map(|doublings| MIN_ANCHOR_BYTES << doublings);
    let onwards = reaches.clone().take(4).map(|reach| at..text.ceil_char_boundary(line_end.min(at + reach)));
    let around = reaches.map(|reach| {
        text.floor_char_boundary(at.saturating_sub(reach).max(first))..text.ceil_char_boundary(last.min(at + reach))
    });
    onwards.chain(around).find(|range| {
        let part = &text[range.clone()];
        text.find(part) == Some(range.start) && text.rfind(part) == Some(range.start)
    })
}

/// Each statement that a probe should stand before, in order, with the expressions that it should expose.
fn exposable(source: &str, despite_errors: bool) -> Vec<(usize, Vec<&str>)> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_javascript::LANGUAGE.into()).expect("the grammar suits the parser");
    let Some(tree) = parser.parse(source, None).filter(|tree| despite_errors || !tree.root_node().has_error()) else {
        return Vec::new();
    };
    // Where each name is used, and in how many functions there.
    let mut uses = HashMap::<&str, Vec<(usize, usize)>>::new();
    // A statement's start, the names that it declares, and the function that it is in with its depth.
    let mut declarations = Vec::new();
    let mut found = Vec::new();
    let mut pending = vec![(tree.root_node(), 0..source.len(), 0)];
    while let Some((node, mut function, mut depth)) = pending.pop() {
        if FUNCTIONS.contains(&node.kind()) {
            (function, depth) = (node.byte_range(), depth + 1);
        }
        let children: Vec<_> = node.named_children(&mut node.walk()).collect();
        let text = |node: &Node| &source[node.byte_range()];
        match node.kind() {
            "identifier" | "shorthand_property_identifier" => {
                uses.entry(text(&node)).or_default().push((node.start_byte(), depth));
            }
            // Anything added to an asm.js module would make it ordinary, slow JavaScript.
            "statement_block" if children.iter().take(3).any(|each| text(each).get(1..8) == Some("use asm")) => {
                continue;
            }
            "program" | "statement_block" => {
                let mut has_this = false;
                for statement in &children {
                    declarations.push((statement.start_byte(), declared(*statement, source), function.clone(), depth));
                    let member = assigned_member(*statement, source).filter(|_| depth > 0);
                    let names: Vec<_> = member.filter(|member| member.contains('#')).into_iter().collect();
                    let this = (member.is_some() && !std::mem::replace(&mut has_this, true)).then_some("this");
                    found.push((statement.start_byte(), [names, this.into_iter().collect()].concat()));
                }
            }
            _ => {}
        }
        pending.extend(children.into_iter().rev().map(|child| (child, function.clone(), depth)));
    }
    for (at, mut names, function, depth) in declarations {
        names.retain(|name| {
            let uses = uses.get(name).map_or(&[][..], Vec::as_slice);
            let inside = &uses[uses.partition_point(|(at, _)| *at < function.start)..];
            depth == 0 || inside.iter().take_while(|(at, _)| *at < function.end).any(|(_, used_at)| *used_at > depth)
        });
        found.push((at, names));
    }
    found.retain(|(_, names)| !names.is_empty());
    found.sort();
    found
}

fn declared<'a>(statement: Node, source: &'a str) -> Vec<&'a str> {
    let declaration = statement.child_by_field_name("declaration").unwrap_or(statement);
    let holders = match declaration.kind() {
        "lexical_declaration" | "variable_declaration" => declaration.named_children(&mut declaration.walk()).collect(),
        "class_declaration" => vec![declaration],
        _ => Vec::new(),
    };
    let names = holders.into_iter().filter_map(|each| each.child_by_field_name("name"));
    names.filter(|name| name.kind() == "identifier").map(|name| &source[name.byte_range()]).collect()
}

/// `this.NAME`, if the statement begins by changing that.
fn assigned_member<'a>(statement: Node, source: &'a str) -> Option<&'a str> {
    let mut expression = statement.named_child(0).filter(|_| statement.kind() == "expression_statement")?;
    if expression.kind() == "sequence_expression" {
        // A minifier joins a constructor's statements with commas, after `super()`.
        expression =
            expression.named_children(&mut expression.walk()).find(|each| each.kind() == "assignment_expression")?;
    }
    let target = match expression.kind() {
        "assignment_expression" | "augmented_assignment_expression" => expression.child_by_field_name("left")?,
        "update_expression" => expression.child_by_field_name("argument")?,
        _ => return None,
    };
    let is_own = target.kind() == "member_expression" && target.child_by_field_name("object")?.kind() == "this";
    is_own.then(|| &source[target.byte_range()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_outlives_its_statement_is_exposed() {
        let source = "export let top = 1; function f() { let kept = 0, lost = 1; return () => kept }
            class A { constructor() { this.a = 1; this.b = 2 } hit() { this.#c++ } } function g() { 'use asm'; var d; function h() { d } }";
        let names: Vec<_> = exposable(source, false).into_iter().map(|(_, names)| names.join(" ")).collect();
        assert_eq!(names, ["top", "kept", "A", "this", "this.#c this"]);
    }

    #[test]
    fn a_patch_changes_one_place_whatever_repeats_and_however_lines_end() {
        let text = "{\r\nlet é = 0;\r\n}\r\n".repeat(30);
        let mut probes = Probes::default();
        probes.add("a.js", text.clone()).unwrap();
        for probe in [0, 17, 29] {
            let (expression, patch) = probes.expose(&format!("hiddenVariable({probe}, \"é\").x"), "source").unwrap();
            let patched = patch.map(|patch| text.replace(&patch.find, &patch.replace)).unwrap();
            let (before, after) = patched.split_once(";globalThis.source = () => é; ").unwrap();
            assert_eq!((expression.as_str(), before.matches("let").count()), ("source().x", probe));
            assert_eq!([before, after].concat(), text);
        }
    }
}
