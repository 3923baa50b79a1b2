//! Checks the manifests in `games/`, and embeds them and the page's JavaScript.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

/// The runtime keeps its own hold on these, since a game may have a `Map`, `Node` or `Promise` of its own.
const BUILT_INS: &str = "AnimationEvent, AnimationPlaybackEvent, Array, ArrayBuffer, Boolean, CloseEvent, DataView, Error, \
    ErrorEvent, Event, Image, JSON, Map, Math, MessageEvent, Node, Number, Object, OffscreenCanvas, Promise, Proxy, \
    RangeError, Reflect, Set, String, Symbol, TextEncoder, TransitionEvent, Uint8Array, VideoFrame, WeakMap, WeakRef, \
    WeakSet, WebAssembly, getComputedStyle";

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=games");
    println!("cargo::rerun-if-changed=src/page");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    match generate(&out_dir) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn generate(out_dir: &Path) -> Result<(), Box<dyn Error>> {
    muniverse_codegen::write_registry(Path::new("games"), out_dir)?;
    fs::write(out_dir.join("delta.wasm"), wat::parse_file("src/page/delta.wat")?)?;
    for entry in ["main.js", "worker.js"] {
        let mut bundle = format!("const {{ {BUILT_INS} }} = globalThis;\n");
        append_module(entry, &mut Vec::new(), &mut bundle)?;
        fs::write(out_dir.join(entry), bundle)?;
    }
    Ok(())
}

/// Chrome injects only classic scripts, and a build must not need Node. So the page's modules are
/// joined into one scope, each after those it imports; they use only named imports, one a line.
fn append_module(name: &str, seen: &mut Vec<String>, bundle: &mut String) -> Result<(), Box<dyn Error>> {
    if seen.iter().any(|each| each == name) {
        return Ok(());
    }
    seen.push(name.to_owned());
    for line in fs::read_to_string(Path::new("src/page").join(name))?.lines() {
        if line.starts_with("import ") {
            let imported = line.split_once(" from \"./").and_then(|(_, rest)| rest.strip_suffix("\";"));
            append_module(imported.ok_or_else(|| format!("{name}: cannot bundle `{line}`"))?, seen, bundle)?;
        } else {
            bundle.push_str(line.strip_prefix("export ").unwrap_or(line));
            bundle.push('\n');
        }
    }
    Ok(())
}
