//! Checks the manifests in `games/`, and embeds them and the page's JavaScript.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

#[path = "build/bundle.rs"]
mod bundle;
#[path = "build/method_calls.rs"]
mod method_calls;

use self::bundle::{PAGE, bundle};

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=games");
    println!("cargo::rerun-if-changed={PAGE}");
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
    muniverse_codegen::write_specs(Path::new("games"), out_dir)?;
    fs::write(out_dir.join("delta.wasm"), wat::parse_file(format!("{PAGE}/capture/delta.wat"))?)?;
    for entry in ["main.js", "worker.js"] {
        fs::write(out_dir.join(entry), bundle(entry)?)?;
    }
    Ok(())
}
