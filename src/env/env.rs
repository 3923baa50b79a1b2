//! The environment, and the order of its calls.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use muniverse_chrome::{Deadline, ImageFormat};
use serde_json::Value;

use super::episode::Episode;
use super::interrupt::on_own_thread;
use crate::browser::{BrowserInfo, SharedBrowser};
use crate::capture::FrameDecoder;
use crate::game::Game;
use crate::model::{EnvSpec, Error, Event, GameId, Key, Log, LogEntry, LogKind, Obs, Options, Result, Setup, Step};
use crate::session::{SharedRenderer, SparePages, check_step};

/// One game in a browser. Its time moves only in [`step`](Self::step).
///
/// Every call blocks, and no wait for the page lasts over `Options::timeout`. An `Env` is `Send`, and may be used inside an
/// async runtime. Dropping it closes it.
pub struct Env {
    pub(crate) game: Game,
    pub(super) episode: Option<Episode>,
    pub(super) spares: Arc<SparePages>,
    /// The renderer that it shares with other slots, if it may.
    pub(super) renderer: Option<Arc<SharedRenderer>>,
    pub(super) browser: Option<Arc<SharedBrowser>>,
    /// Which of the process's shared browsers it uses.
    pub(super) browser_number: usize,
    pub(super) closed: bool,
    /// Set by a fault that a stalled browser could have caused.
    pub(super) suspects_browser: bool,
    pub(super) seed: Option<u64>,
    pub(super) log: Arc<Log>,
    pub(super) dropped_keys: BTreeSet<Key>,
    /// With `draw_at_size`: what the game has done that keeps this episode from being drawn small.
    pub(super) needs_full_size: Option<String>,
    /// The same for all episodes, once a trial has shown it.
    pub(super) always_needs_full_size: Arc<OnceLock<Option<String>>>,
}

impl Env {
    /// Opens a game with the default options.
    pub fn new(spec: EnvSpec) -> Result<Self> {
        Self::with_options(spec, Options::default())
    }

    /// Fetches the game if it is not cached, and starts a browser if none is running.
    pub fn with_options(spec: EnvSpec, options: Options) -> Result<Self> {
        on_own_thread(move || Self::of(Game::open(spec, options)?, Arc::default(), 0))
    }

    /// Another environment of the same game, in the shared browser with this number.
    pub(crate) fn sibling(&self, browser_number: usize) -> Result<Self> {
        let mut sibling = Self::of(self.game.clone(), Arc::clone(&self.spares), browser_number)?;
        sibling.always_needs_full_size = Arc::clone(&self.always_needs_full_size);
        Ok(sibling)
    }

    /// From the next reset on, its pages are in this renderer.
    pub(crate) fn share(&mut self, renderer: Arc<SharedRenderer>) {
        self.renderer = Some(renderer);
    }

    fn of(game: Game, spares: Arc<SparePages>, browser_number: usize) -> Result<Self> {
        Ok(Self {
            browser: Some(SharedBrowser::get(&game.options, game.options.fonts, browser_number)?),
            game,
            spares,
            renderer: None,
            browser_number,
            closed: false,
            suspects_browser: false,
            episode: None,
            seed: None,
            log: Arc::default(),
            dropped_keys: BTreeSet::new(),
            needs_full_size: None,
            always_needs_full_size: Arc::default(),
        })
    }

    /// The game's description.
    pub fn spec(&self) -> &EnvSpec {
        &self.game.spec
    }

    /// The seed of the latest reset, which was drawn at random if none was given.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// The browser that runs the game.
    pub fn browser(&self) -> Result<BrowserInfo> {
        Ok(self.browser.as_ref().ok_or_else(|| self.no_episode())?.info())
    }

    /// Starts an episode with empty storage, in a fresh page or one that equals it, at the game's first playable moment.
    /// A browser that has died or stalled is replaced first.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        let seed = seed.unwrap_or_else(|| getrandom::u64().expect("the system has randomness"));
        self.reset_with(seed, self.game.options.fonts)
    }

    /// After a fork, the page and the browser are the parent's, and closing them here would close them there.
    pub(super) fn disown_if_inherited(&mut self) {
        if self.browser.as_ref().is_some_and(|browser| browser.is_inherited()) {
            std::mem::forget((self.episode.take(), std::mem::take(&mut self.spares), self.browser.take()));
        }
    }

    /// Delivers the events in order, then advances the game by `duration`, to the nearest 1/3 µs.
    ///
    /// Keys outside the spec's whitelist are dropped, and the log says so once for each.
    pub fn step(&mut self, duration: Duration, events: &[Event]) -> Result<Step> {
        let events = self.allowed_events(duration, events)?;
        self.keep_if_saved()?;
        self.run("a step", |episode, deadline| episode.step(duration, &events, false, deadline))
    }

    /// [`step`](Self::step), then [`observe`](Self::observe), in one round trip.
    pub fn step_and_observe(&mut self, duration: Duration, events: &[Event]) -> Result<(Step, Obs)> {
        let events = self.allowed_events(duration, events)?;
        self.keep_if_saved()?;
        self.run("a step", |episode, deadline| {
            Ok((episode.step(duration, &events, true, deadline)?, episode.observe(deadline)?))
        })
    }

    /// The frame after the last step or reset. Observing never changes the episode, and works after its end.
    pub fn observe(&mut self) -> Result<Obs> {
        self.run("an observation", Episode::observe)
    }

    /// The same moment as a lossless screenshot by the browser itself, for checking the fast path.
    pub fn screenshot(&mut self) -> Result<Obs> {
        self.run("a screenshot", |episode, deadline| episode.screenshot(ImageFormat::Png, deadline))
    }

    /// What the adapter's `state()` returns, or null if it has none.
    pub fn state(&mut self) -> Result<Value> {
        self.run("`state`", |episode, deadline| episode.ask_state(None, false, deadline))
    }

    /// What a player may know: the adapter's `view()`, or else its `state()`, without the spec's `hidden_state`.
    pub fn view(&mut self) -> Result<Value> {
        let mut view = self.run("`view`", |episode, deadline| episode.ask_state(None, true, deadline))?;
        for path in &self.game.spec.hidden_state {
            let mut keys = path.split('.');
            let last = keys.next_back().unwrap_or_default();
            if let Some(Value::Object(holder)) = keys.try_fold(&mut view, |value, key| value.get_mut(key)) {
                holder.remove(last);
            }
        }
        Ok(view)
    }

    /// What the adapter's `lives()` gave after the last step or reset, if it has one.
    pub fn lives(&self) -> Option<u32> {
        self.episode.as_ref()?.session.lives
    }

    /// The same moment in colour at any width and height, whatever the observations are. It is for videos.
    pub fn picture(&mut self, size: (u32, u32)) -> Result<Obs> {
        let options = Options { size: Some(size), ..Options::default() };
        options.check()?;
        let mut decoder = FrameDecoder::new(&self.game.spec, &options, None);
        self.run("a picture", |episode, deadline| {
            decoder.decode_image(&episode.screenshot_file(ImageFormat::Png, deadline)?)
        })
    }

    /// For our own tools: an expression's value in the page, as JSON. Recordings do not hold its effects.
    #[doc(hidden)]
    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        self.episode()?.shortcuts.give_up();
        self.run("an expression", |episode, deadline| episode.ask_state(Some(expression), false, deadline))
    }

    /// The latest episode's console output, uncaught errors, failed requests and blocked actions.
    /// It is kept after a fault.
    pub fn log(&self) -> Vec<String> {
        self.log_entries().into_iter().map(|entry| entry.text).collect()
    }

    /// The [`log`](Self::log), with the kind of each line.
    pub fn log_entries(&self) -> Vec<LogEntry> {
        if let Some(episode) =
            self.episode.as_ref().filter(|_| !self.browser.iter().any(|browser| browser.is_inherited()))
        {
            // If the page has failed, the next step reports that; the log so far is still worth having.
            let _ = episode.flush_log(Deadline::after(self.game.options.timeout));
        }
        self.log.entries()
    }

    /// Which game this is, exactly. The first call reads all the game's own files.
    pub fn game_id(&self) -> GameId {
        self.game.id()
    }

    /// What it takes to play the current episode again.
    pub fn setup(&self) -> Result<Setup> {
        let (Game { spec, options, .. }, browser) = (&self.game, self.browser()?);
        Ok(Setup {
            game: self.game_id(),
            seed: self.seed.ok_or(Error::NotReset)?,
            size: options.size.unwrap_or((spec.width, spec.height)),
            draw_at_size: options.draw_at_size,
            grayscale: options.grayscale,
            jpeg_quality: options.jpeg_quality(),
            cursors: Vec::new(),
            browser: browser.description(),
            fonts: browser.fonts,
            image: browser.image_id,
        })
    }

    /// Closes the page, and the browser too unless another environment uses it. Closing again does nothing.
    pub fn close(&mut self) -> Result<()> {
        self.disown_if_inherited();
        self.episode = None;
        self.spares = Arc::default();
        self.browser = None;
        self.closed = true;
        Ok(())
    }

    /// Checks a step's arguments, and returns the events that the game may have.
    pub(crate) fn allowed_events(&mut self, duration: Duration, events: &[Event]) -> Result<Vec<Event>> {
        if self.episode()?.state.done {
            return Err(Error::EpisodeOver);
        }
        check_step(duration, events, &self.game.spec)?;
        let allowed = |event: &&Event| match event {
            Event::Key(event) if !self.game.spec.key_whitelist.contains(&event.key) => {
                if self.dropped_keys.insert(event.key) {
                    self.log.add(LogKind::Other, format!("dropped: {} is not among this game's keys", event.key));
                }
                false
            }
            _ => true,
        };
        Ok(events.iter().filter(allowed).cloned().collect())
    }

    pub(super) fn episode(&mut self) -> Result<&mut Episode> {
        self.disown_if_inherited();
        let absent = self.no_episode();
        self.episode.as_mut().ok_or(absent)
    }

    pub(crate) fn no_episode(&self) -> Error {
        if self.closed { Error::Closed } else { Error::NotReset }
    }
}

impl Drop for Env {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

impl std::fmt::Debug for Env {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Env").field("game", &self.game.spec.name).field("seed", &self.seed).finish_non_exhaustive()
    }
}
