//! Downloads Chrome for Testing's headless shell into the cache.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use chromiumoxide_fetcher::{BrowserFetcher, BrowserFetcherOptions, BrowserHost, BrowserKind};
use muniverse::{Env, Options};

/// For about 120 MB.
const PATIENCE: Duration = Duration::from_secs(1800);

/// Takes the current stable version, and returns the program. An earlier one stays until the new one has started.
pub(crate) fn fetch_browser(mirror: Option<&str>) -> Result<PathBuf> {
    let program = muniverse::fetched_browser()?;
    let home = program.parent().expect("it is in a folder of the cache");
    let cache = muniverse::cache_dir()?;
    let staging = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache));
    let staging = staging.with_context(|| format!("cannot write to {}", cache.display()))?;

    let kind = BrowserKind::ChromeHeadlessShell;
    let mut options = BrowserFetcherOptions::builder().with_kind(kind).with_path(staging.path());
    if let Some(mirror) = mirror {
        options = options.with_host(BrowserHost::single(mirror.trim_end_matches('/')));
    }
    let fetcher = BrowserFetcher::new(options.build()?);
    #[allow(deprecated, reason = "it lacks post-quantum ciphers, and this download is no secret")]
    let _already_chosen = rustls::crypto::ring::default_provider().install_default();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let fetched = runtime.block_on(async { anyhow::Ok(tokio::time::timeout(PATIENCE, fetcher.fetch()).await??) });
    let fetched = fetched.context("cannot download a headless shell; install one, or give a `--mirror`")?;

    let unpacked = fetched.executable_path.parent().filter(|_| fetched.executable_path.is_file());
    let unpacked = unpacked.context("the download holds no headless shell")?;
    // A download that cannot start must not take the place of an installed Chrome, which on Ubuntu is the only
    // one that may use its sandbox.
    let options = Options { browser: Some(fetched.executable_path.clone()), ..Options::default() };
    Env::with_options(muniverse::spec_for_name("ProbeCanvas-v0")?, options)
        .context("the downloaded headless shell does not start here, so it was not kept")?;
    if home.exists() {
        fs::rename(home, staging.path().join("earlier"))?;
    }
    fs::rename(unpacked, home)?;
    Ok(program)
}
