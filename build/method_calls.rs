//! Rewrites each `x.name(` in the runtime to `x[own$name](`, so that it calls our copy of a built-in method even
//! after a page has replaced the original. `src/page/support/own-methods.js` makes the keys and the copies.

use std::collections::BTreeSet;

/// After one of these, a slash starts a regular expression and not a division.
const BEFORE_PATTERN: &str = "(,=:[!&|?{;>";

/// The script without its comments, after a line that declares the keys.
pub fn use_own_methods(mut script: &str) -> String {
    let (mut code, mut names) = (String::new(), BTreeSet::new());
    // For each open brace, whether it is a template's `${`.
    let mut braces = Vec::new();
    while let Some(first) = script.chars().next() {
        if let Some((name, rest)) = method_call(script) {
            names.insert(name);
            code += &format!("{}[own${name}]", if code.ends_with('?') { "." } else { "" });
            script = rest;
            continue;
        }
        let length = match first {
            '/' if script.starts_with("//") => script.find('\n').unwrap_or(script.len()),
            '/' if script.starts_with("/*") => end_of(script, &["*/"]),
            '/' if code.trim_end().ends_with(|last| BEFORE_PATTERN.contains(last)) => end_of(script, &["/"]),
            '.' if script.starts_with("...") => 3,
            '"' | '\'' => end_of(script, &[&script[..1]]),
            '{' => {
                braces.push(false);
                1
            }
            '}' if braces.pop() != Some(true) => 1,
            '`' | '}' => {
                let length = end_of(script, &["`", "${"]);
                braces.extend(script[..length].ends_with('{').then_some(true));
                length
            }
            other => other.len_utf8(),
        };
        let (token, rest) = script.split_at(length);
        if !token.starts_with("//") && !token.starts_with("/*") {
            code += token;
        }
        script = rest;
    }
    let keys: Vec<_> = names.iter().map(|name| format!("own${name}")).collect();
    format!("const [{}] = makeMethodKeys({:?});\n{code}", keys.join(", "), Vec::from_iter(names))
}

/// The name in a leading `.name(`, and the script from the parenthesis on.
fn method_call(script: &str) -> Option<(&str, &str)> {
    let after_dot = script.strip_prefix('.')?;
    let (name, rest) = after_dot.split_at(after_dot.find(|each: char| !each.is_ascii_alphanumeric())?);
    (name.starts_with(|first: char| first.is_ascii_lowercase()) && rest.starts_with('(')).then_some((name, rest))
}

/// The length of a token that runs from the first byte through the next unescaped ending.
fn end_of(script: &str, endings: &[&str]) -> usize {
    let mut index = 1;
    loop {
        let rest = &script.as_bytes()[index..];
        if let Some(ending) = endings.iter().find(|ending| rest.starts_with(ending.as_bytes())) {
            return index + ending.len();
        }
        index += if rest[0] == b'\\' { 2 } else { 1 };
    }
}
