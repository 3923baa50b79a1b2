//! Arguments as Python gives them.

use std::path::PathBuf;
use std::time::Duration;

use muniverse::limits::MAX_OPTIONS_BYTES;
use muniverse::original::Spec;
use muniverse::{EnvSpec, Error, Event, Options, Result, Wrappers};
use pyo3::prelude::*;
use serde_json::Value;

use crate::calls::exception;

/// The attributes of a `muniverse.support.settings.Settings`.
#[derive(FromPyObject)]
pub(crate) struct Settings {
    container: Option<String>,
    chrome_host: Option<String>,
    game_host: Option<String>,
    backend: String,
    games_dir: Option<PathBuf>,
    size: Option<(u32, u32)>,
    grayscale: bool,
    gpu: bool,
    fonts: Option<String>,
    sandbox: bool,
    isolate: bool,
    draw_at_size: bool,
    jpeg_quality: Option<u8>,
    options_json: String,
    timeout: f64,
    record: Option<PathBuf>,
    inputs_only: bool,
    cursor: Option<(f64, f64)>,
}

impl Settings {
    pub(crate) fn options(&self) -> Result<Options> {
        // Parsing what is far too long would take seconds. Python's JSON has spaces and escapes that ours lacks.
        if self.options_json.len() > 3 * MAX_OPTIONS_BYTES {
            return Err(Error::Invalid(format!(
                "`options` is over the limit of {} MiB of JSON",
                MAX_OPTIONS_BYTES >> 20
            )));
        }
        let defaults = Options::default();
        Ok(Options {
            backend: self.backend.parse()?,
            custom_image: self.container.clone(),
            devtools_host: self.chrome_host.clone(),
            game_host: self.game_host.clone(),
            games_dir: self.games_dir.clone(),
            size: self.size,
            grayscale: self.grayscale,
            gpu: self.gpu,
            fonts: self.fonts.as_deref().map(str::parse).transpose()?,
            sandbox: self.sandbox,
            isolate: self.isolate,
            draw_at_size: self.draw_at_size,
            compression: self.jpeg_quality.is_some(),
            compression_quality: self.jpeg_quality.unwrap_or(defaults.compression_quality),
            options: serde_json::from_str(&self.options_json).map_err(invalid("`options`"))?,
            timeout: seconds("`timeout`", self.timeout)?,
            ..defaults
        })
    }

    /// The game that a spec's dict describes, and the options to open it with.
    pub(crate) fn game(&self, spec_json: &str) -> Result<(EnvSpec, Options)> {
        let fields: Value = serde_json::from_str(spec_json).map_err(invalid("the spec"))?;
        let frame_rate: Option<u32> =
            serde_json::from_value(fields["FrameRate"].clone()).map_err(invalid("the spec's FrameRate"))?;
        let original: Spec = serde_json::from_value(fields).map_err(invalid("the spec"))?;
        let mut spec = original.resolve(self.games_dir.as_deref(), self.game_host.is_some())?;
        spec.frame_rate = frame_rate.unwrap_or(spec.frame_rate);
        // The spec now names its own folders, and the option would be in the way of `devtools_host`.
        Ok((spec, Options { games_dir: None, ..self.options()? }))
    }

    pub(crate) fn wrappers(&self) -> Wrappers {
        Wrappers {
            cursor: self.cursor,
            record: self.record.clone(),
            inputs_only: self.inputs_only,
            ..Wrappers::default()
        }
    }
}

#[pyfunction]
pub(crate) fn check(settings: Settings) -> PyResult<()> {
    settings.options().and_then(|options| Options { games_dir: None, ..options }.check()).map_err(exception)
}

pub(crate) fn seconds(what: &str, count: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(count).map_err(|_| Error::Invalid(format!("{what} cannot last {count} seconds")))
}

pub(crate) fn events(notations: &[String]) -> Result<Vec<Event>> {
    notations.iter().map(|notation| notation.parse()).collect()
}

pub(crate) fn invalid(what: &str) -> impl FnOnce(serde_json::Error) -> Error {
    move |error| Error::Invalid(format!("{what} cannot be used: {error}"))
}
