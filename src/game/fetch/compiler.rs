//! Compiles a game's C files to WebAssembly, with one pinned compiler, so that every machine gets the same bytes.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, io};

use hyper::body::Bytes;

use super::cache::{cache_dir, cached, failure};
use super::client::run;
use super::packages::{checksum_like, install};
use super::progress::Progress;
use crate::model::{Build, Package, Registry, Result};

/// Zig's own wheels, which hold Clang and a C library for WebAssembly. Released builds depend on this version.
const ZIG_VERSION: &str = "0.13.0";
const ZIG_WHEELS: [(&str, &str, u64); 2] = [
    ("x86_64", "3ce0c9f16547e5d61b32e0d226926e9a2552ef4b91fccf7ab5ea1a623a77824b", 80_896_325),
    ("aarch64", "5714a4d46f9246ba6180a0930e23df2bc8bc26e62b5fe0dc798b4afca1903308", 77_819_666),
];
/// They depend on these too. The module has no `main`, and a stack as large as a native program's thread.
const FLAGS: &str = "cc -target wasm32-wasi -O2 -UNDEBUG -w -s -mexec-model=reactor -Wl,-z,stack-size=1048576";

fn cache_name(build: &Build) -> String {
    format!("build-{}-{}", build.output, hex::encode(&build.hash.bytes()[..32]))
}

pub(crate) fn has_build(build: &Build) -> bool {
    cache_dir().is_ok_and(|cache| cache.join(cache_name(build)).is_dir())
}

/// The folder that holds the module. `sources` gives each C file and header by its name, and is called only to build.
pub(crate) fn fetch_build(build: &Build, sources: impl FnOnce() -> Vec<(String, Bytes)>) -> Result<PathBuf> {
    cached(&cache_name(build), &build.output, |work| {
        let failed = |error: io::Error| failure(&build.output, error);
        let [folder, built] = ["sources", "built"].map(|name| work.join(name));
        [&folder, &built].into_iter().try_for_each(fs::create_dir).map_err(failed)?;
        sources().into_iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)).map_err(failed)?;
        if let Some(name) = build.sources.iter().find(|name| !folder.join(name).is_file()) {
            return Err(failure(&build.output, format!("[build] names {name}, which does not exist")));
        }
        // The compiler takes 340 MB, and is needed once, so it goes with the folder `work`.
        let zig = install(&compiler(build)?, work)?.join("ziglang/zig");
        fs::set_permissions(&zig, Permissions::from_mode(0o755)).map_err(failed)?;
        compile(build, &zig, &folder).map_err(|problem| failure(&build.output, format!("the compiler {problem}")))?;
        let actual = File::open(built.join(&build.output)).and_then(|file| checksum_like(&build.hash, file));
        match actual.map_err(failed)? {
            actual if actual == build.hash => Ok(built),
            actual => Err(failure(&build.output, format!("it compiled to {actual}, but [build] says {}", build.hash))),
        }
    })
}

fn compiler(build: &Build) -> Result<Package> {
    let wheel = ZIG_WHEELS.into_iter().find(|(arch, ..)| env::consts::OS == "linux" && *arch == env::consts::ARCH);
    let problem = "it can be compiled only on Linux, on x86-64 or Arm; copy the cache from such a machine";
    let (arch, hash, size) = wheel.ok_or_else(|| failure(&build.output, problem))?;
    let hash = format!("sha256:{hash}").try_into().expect("the table has hashes");
    let mut package = Package::new(Registry::Pypi, "ziglang", ZIG_VERSION, hash);
    (package.wheel, package.size) = (Some(format!("py3-none-musllinux_1_1_{arch}")), Some(size));
    Ok(package)
}

/// Paths are relative, since the module holds those of its sources.
fn compile(build: &Build, zig: &Path, folder: &Path) -> Result<(), String> {
    let _progress = Progress::announced(&build.output, "compiling", None);
    // Clang takes include paths and flags from the environment.
    let mut words =
        ["/usr/bin/env", "-i", "ZIG_GLOBAL_CACHE_DIR=../zig", "ZIG_LOCAL_CACHE_DIR=../zig"].map(String::from).to_vec();
    words.push(format!("../{}", zig.strip_prefix(folder.with_file_name("")).unwrap_or(zig).display()));
    words.extend(FLAGS.split(' ').map(String::from));
    words.extend(build.defines.iter().map(|name| format!("-D{name}")));
    words.extend(["-o".into(), format!("../built/{}", build.output)]);
    words.extend(build.sources.clone());
    run(&words, folder, Stdio::null())
}
