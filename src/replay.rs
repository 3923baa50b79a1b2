//! Playing a recording's inputs again.

use std::borrow::Borrow;
use std::path::PathBuf;

use crate::env::{Env, Environment};
use crate::game::spec_like;
use crate::model::{Error, Fonts, Obs, Options, Result};
use crate::recording::Recording;
use crate::wrappers::{CursorEnv, RecordEnv};

/// Plays a recording's inputs in a new environment, and fails with [`Error::Diverged`] at the first
/// step whose reward, ending or frame differs.
pub struct Replay<'a> {
    recording: Box<dyn Borrow<Recording> + Send + 'a>,
    seed: u64,
    env: Box<dyn Environment>,
    differences: Vec<String>,
    /// What may have changed, though we cannot tell.
    doubt: Option<String>,
    compares_frames: bool,
    /// How many steps have been played; `None` before the reset.
    played: Option<usize>,
    next_obs: usize,
}

impl<'a> Replay<'a> {
    /// Opens the game as it was recorded. `options` says where to find it and where to run it; a size,
    /// grayscale, compression or game options there take the place of the recorded ones.
    pub fn open(given: impl Borrow<Recording> + Send + 'a, mut options: Options) -> Result<Self> {
        let recording = given.borrow();
        let setup = recording.setup().ok_or_else(|| {
            Error::Invalid(format!(
                "{} has no seed, so it cannot be replayed: the original μniverse did not record one. \
                 Its steps and frames can still be read and exported",
                recording.path().display()
            ))
        })?;
        let game = &setup.game;
        // The spec then has its own folders, and the option would be in the way of `devtools_host`.
        let games_dir = options.games_dir.take();
        let mut spec =
            spec_like(&game.name, game.variant_of.as_deref(), games_dir.as_deref(), options.game_host.is_some())?;
        game.settings.apply(&mut spec);
        spec.options = game.options.clone();
        options.size.get_or_insert(setup.size);
        options.grayscale |= setup.grayscale;
        if let (false, Some(quality)) = (options.compression, setup.jpeg_quality) {
            (options.compression, options.compression_quality) = (true, quality);
        }
        options.draw_at_size |= setup.draw_at_size && options.size == Some(setup.size) && !options.compression;
        let compares_frames = !recording.is_inputs_only()
            && (options.size, options.draw_at_size, options.grayscale, options.jpeg_quality())
                == (Some(setup.size), setup.draw_at_size, setup.grayscale, setup.jpeg_quality);

        if setup.fonts == Fonts::System {
            options.fonts.get_or_insert(Fonts::System);
        }
        let env = Env::with_options(spec, options)?;
        let browser = env.browser()?;
        let mut differences = env.game_id().differences(game);
        let place =
            |image: &Option<String>| image.as_ref().map_or("outside Docker".into(), |id| format!("in the image {id}"));
        if browser.description() != setup.browser {
            differences.push(format!("the browser is {}, not {} as before", browser.description(), setup.browser));
        }
        let font_difference = browser.fonts.difference(setup.fonts);
        // Fonts that are the system's both times are only worth a word once the replay has diverged.
        let (changed_fonts, doubt) =
            if browser.fonts == setup.fonts { (None, font_difference) } else { (font_difference, None) };
        differences.extend(changed_fonts);
        if browser.image_id != setup.image && (browser.fonts, setup.fonts) == (Fonts::System, Fonts::System) {
            let (now, then) = (place(&browser.image_id), place(&setup.image));
            differences.push(format!("the browser runs {now}, not {then} as before, so its fonts may differ"));
        }
        let env = setup
            .cursors
            .iter()
            .fold(Box::new(env) as Box<dyn Environment>, |env, &(x, y)| Box::new(CursorEnv::new(env, x, y)));
        let seed = setup.seed;
        Ok(Self {
            recording: Box::new(given),
            seed,
            env,
            differences,
            doubt,
            compares_frames,
            played: None,
            next_obs: 0,
        })
    }

    /// Also makes a new recording in `folder`, of the frames that [`next_frame`](Self::next_frame) draws.
    pub fn recorded_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { env: Box::new(RecordEnv::new(self.env, folder)), ..self }
    }

    /// How the game, the browser, its fonts or its GPU is not what it was. Any of these may explain a divergence.
    pub fn differences(&self) -> &[String] {
        &self.differences
    }

    /// False if the recording has no frames, or they are being drawn another way.
    pub fn compares_frames(&self) -> bool {
        self.compares_frames
    }

    /// The environment, which after a divergence is still at that moment.
    pub fn env(&mut self) -> &mut dyn Environment {
        &mut *self.env
    }

    /// After a divergence, the frame that was recorded at that moment, if any was.
    pub fn recorded_frame(&self) -> Option<Obs> {
        self.is_frame_due().then(|| self.recording().read_unchecked(self.next_obs).ok())?
    }

    /// The number of the latest step that was begun. 0 is the reset.
    pub fn step_number(&self) -> usize {
        self.played.unwrap_or(0)
    }

    /// Plays to the end.
    pub fn verify(&mut self) -> Result<()> {
        while self.advance(false)?.is_some() {}
        Ok(())
    }

    /// Plays until this many steps have been played, from the start if it is past them.
    pub fn seek(&mut self, steps: usize) -> Result<()> {
        let count = self.recording().num_steps();
        if steps > count {
            return Err(Error::Invalid(format!("cannot seek to step {steps} of {count}")));
        }
        if self.played > Some(steps) {
            (self.played, self.next_obs) = (None, 0);
        }
        while self.played < Some(steps) {
            self.advance(false)?;
        }
        Ok(())
    }

    /// The frame after the reset, then the one after each step, then `None`.
    pub fn next_frame(&mut self) -> Result<Option<Obs>> {
        Ok(self.advance(true)?.flatten())
    }

    /// `None` at the end. Otherwise the frame, if it is `wanted` or has to be compared.
    fn advance(&mut self, wanted: bool) -> Result<Option<Option<Obs>>> {
        self.play_next(wanted).map_err(|error| {
            let same = "the game, the browser, its fonts and its GPU are as before";
            let reasons = [&self.differences[..], self.doubt.as_slice()].concat();
            error.explained_by(&if reasons.is_empty() { vec![same.into()] } else { reasons })
        })
    }

    fn play_next(&mut self, wanted: bool) -> Result<Option<Option<Obs>>> {
        let step = match self.played.map(|count| self.recording().steps().get(count).cloned()) {
            Some(None) => return Ok(None),
            step => step.flatten(),
        };
        let number = *self.played.insert(self.played.map_or(0, |count| count + 1));
        let observes = wanted || self.is_frame_due();
        let obs = match step {
            Some(step) if observes => {
                let (outcome, obs) = self.env.step_and_observe(step.duration, &step.events)?;
                step.expect(number, outcome).map(|()| Some(obs))?
            }
            Some(step) => step.expect(number, self.env.step(step.duration, &step.events)?).map(|()| None)?,
            None => {
                self.env.reset(Some(self.seed))?;
                observes.then(|| self.env.observe()).transpose()?
            }
        };
        while let Some(obs) = obs.as_ref().filter(|_| self.is_frame_due()) {
            self.compare(number, obs)?;
            self.next_obs += 1;
        }
        Ok(Some(obs))
    }

    fn recording(&self) -> &Recording {
        (*self.recording).borrow()
    }

    fn is_frame_due(&self) -> bool {
        self.compares_frames && self.played.is_some() && self.recording().steps_before_obs(self.next_obs) == self.played
    }

    fn compare(&self, step: usize, obs: &Obs) -> Result<()> {
        let (recording, index) = (self.recording(), self.next_obs);
        let file = recording.frame_path(index);
        let has_hash = recording.has_hash_of(index, obs);
        let is_equal = match recording.read_unchecked(index) {
            Err(Error::Damaged { .. }) if recording.is_salvaged() => has_hash,
            stored => stored? == *obs,
        };
        let problem = match (is_equal, has_hash) {
            (true, true) => return Ok(()),
            (false, false) => format!("the frame differs from {}", file.display()),
            (false, true) => format!("the frame has the recorded hash, but {} has been altered", file.display()),
            (true, false) => format!("the frame equals {}, but the recorded hash has been altered", file.display()),
        };
        Err(Error::Diverged { step, problem })
    }
}
