//! What a page can do so that no other has to be loaded: restart, and go back to moments that it keeps.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use muniverse_chrome::Deadline;

use super::episode_state::EpisodeState;
use crate::game::{Game, GameFiles};
use crate::model::{Fault, LogKind, Obs, Snapshot};
use crate::session::{Command, PageSeed, PageSession, Reply};

/// A page is replaced after this many, so that whatever a game leaks has a bound.
const MAX_RESTARTS: u32 = 1000;
/// Past this, the moments that were used longest ago are dropped, and reached by replay.
const MAX_KEPT_BYTES: usize = 256 << 20;
/// What a moment is taken to hold at least, since what an adapter saves cannot be measured.
const MIN_MOMENT_BYTES: usize = 256 << 10;

pub(super) struct Shortcuts {
    restarts_left: u32,
    saves: bool,
    files: Arc<GameFiles>,
    canvas_bytes: usize,
    /// `Env::save` asks nothing of the page, so a moment is kept only when the game is about to leave it.
    is_saved: AtomicBool,
    /// The one that was used last is last.
    kept: VecDeque<Kept>,
    last_id: u64,
}

struct Kept {
    id: u64,
    seed: u64,
    state: EpisodeState,
    frame: Obs,
    bytes: usize,
}

impl Shortcuts {
    pub(super) fn new(game: &Game, started: &Reply) -> Self {
        Self {
            restarts_left: if started.restarts { MAX_RESTARTS } else { 0 },
            saves: started.saves,
            files: Arc::clone(&game.files),
            canvas_bytes: 4 * game.spec.width as usize * game.spec.height as usize,
            is_saved: AtomicBool::new(false),
            kept: VecDeque::new(),
            last_id: 0,
        }
    }

    pub(super) fn can_restart(&self, game: &Game) -> bool {
        self.restarts_left > 0 && self.files.is_same_as(&game.files)
    }

    pub(super) fn can_save(&self) -> bool {
        self.saves
    }

    pub(super) fn give_up(&mut self) {
        (self.restarts_left, self.saves) = (0, false);
        self.kept.clear();
    }

    pub(super) fn mark_saved(&self) {
        self.is_saved.store(true, Ordering::Relaxed);
    }

    pub(super) fn take_saved_mark(&mut self) -> bool {
        std::mem::take(self.is_saved.get_mut()) && self.saves
    }

    /// The new episode's score, or `None` if it needs a new page.
    pub(super) fn restart(
        &mut self,
        session: &mut PageSession,
        seed: PageSeed,
        deadline: Deadline,
    ) -> Result<Option<f64>, Fault> {
        self.restarts_left -= 1;
        session.log.clear();
        self.call(session, &Command::Restart { seed }, deadline)?.map(|reply| reply.score()).transpose()
    }

    pub(super) fn keep(
        &mut self,
        session: &mut PageSession,
        seed: u64,
        state: &EpisodeState,
        frame: Obs,
        deadline: Deadline,
    ) -> Result<(), Fault> {
        if self.kept.iter().any(|kept| kept.seed == seed && kept.state.history == state.history) {
            return Ok(());
        }
        let (mut total, mut forget) = (self.kept.iter().map(|kept| kept.bytes).sum::<usize>(), Vec::new());
        while total > MAX_KEPT_BYTES
            && let Some(oldest) = self.kept.pop_front()
        {
            total -= oldest.bytes;
            forget.push(oldest.id);
        }
        self.last_id += 1;
        let id = self.last_id;
        if let Some(reply) = self.call(session, &Command::Keep { id, forget: &forget }, deadline)? {
            let bytes = reply.bytes as usize + self.canvas_bytes + frame.pixels().len() + state.history.mark();
            self.kept.push_back(Kept { id, seed, state: state.clone(), frame, bytes: bytes.max(MIN_MOMENT_BYTES) });
        }
        Ok(())
    }

    /// The latest kept moment on the way to a snapshot: its history's mark, and its place among those kept.
    pub(super) fn nearest(&self, snapshot: &Snapshot) -> Option<(usize, usize)> {
        let of_seed = self.kept.iter().enumerate().filter(|(_, kept)| kept.seed == snapshot.seed());
        let mut latest_first: Vec<_> = of_seed.map(|(index, kept)| (kept.state.history.mark(), index)).collect();
        latest_first.sort_unstable_by(|a, b| b.cmp(a));
        latest_first.into_iter().find(|&(_, index)| self.kept[index].state.history.mark_in(snapshot).is_some())
    }

    /// Takes the page to the moment that [`nearest`](Self::nearest) has just found, if it still can.
    pub(super) fn go_to(
        &mut self,
        session: &mut PageSession,
        index: usize,
        deadline: Deadline,
    ) -> Result<Option<(EpisodeState, Obs)>, Fault> {
        let kept = self.kept.remove(index).expect("nothing has been dropped since");
        let (id, moment) = (kept.id, (kept.state.clone(), kept.frame.clone()));
        self.kept.push_back(kept);
        Ok(self.call(session, &Command::GoTo { id }, deadline)?.map(|_| moment))
    }

    fn call(
        &mut self,
        session: &mut PageSession,
        command: &Command,
        deadline: Deadline,
    ) -> Result<Option<Reply>, Fault> {
        let reply = session.call(command, deadline)?;
        let Some(what) = &reply.obstacle else { return Ok(Some(reply)) };
        session
            .log
            .add(LogKind::NoShortcut, format!("slow: the page cannot be put back, because the game uses {what}"));
        self.give_up();
        Ok(None)
    }
}
