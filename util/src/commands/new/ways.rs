//! Finds the inputs that do something on one screen, by playing many of them in one episode.

use anyhow::Result;
use muniverse::{Env, Obs};

use super::action::Action;
use super::draft::Draft;
use super::menu_inputs::{STEERING, schedule};
use super::slots::{JUDGED_AFTER, SETTLING_MS, SLOT_MS, idle, is_new_screen, keeps_moving, play_slot, play_slots};

/// How many slots an input may take to show.
const MAX_DELAY: usize = 3;

/// An input that does something.
pub(super) struct Way {
    pub(super) wait_ms: u32,
    pub(super) input: Action,
    pub(super) is_new_screen: bool,
}

impl Way {
    /// The draft that takes this way, and then waits for the next screen.
    pub(super) fn taken(&self, screen: &Draft, settling_ms: u32) -> Draft {
        screen.then([Action::Wait(self.wait_ms), self.input.clone(), Action::Wait(settling_ms)])
    }
}

pub(super) struct Ways {
    env: Env,
    /// Each slot's input. One that has been found is taken out.
    schedule: Vec<Option<Action>>,
    /// Each slot's frame with no input.
    still: Vec<Obs>,
}

impl Ways {
    /// `env` has just been reset.
    pub(super) fn of(mut env: Env, is_console: bool) -> Result<Self> {
        let schedule: Vec<_> = schedule(&mut env, is_console)?.into_iter().map(Some).collect();
        let still = idle(&mut env, schedule.len() + JUDGED_AFTER + 1)?;
        Ok(Self { env, schedule, still })
    }

    pub(super) fn next(&mut self) -> Result<Option<Way>> {
        while let Some(differing) = self.first_difference()? {
            for slot in (differing.saturating_sub(MAX_DELAY)..=differing).rev() {
                let Some(input) = self.schedule[slot].clone() else { continue };
                let Some(is_new) = self.effect(slot, &input)? else { continue };
                self.schedule.iter_mut().filter(|each| each.as_ref() == Some(&input)).for_each(|each| *each = None);
                let wait_ms = self.shortest_wait(slot, &input, is_new)?;
                return Ok(Some(Way { wait_ms, is_new_screen: is_new && input != STEERING, input }));
            }
            // No one input did it. With none left to blame, the game does not repeat.
            if self.schedule[..=differing].iter().all(Option::is_none) {
                break;
            }
            self.schedule[..=differing].fill(None);
        }
        Ok(None)
    }

    fn first_difference(&mut self) -> Result<Option<usize>> {
        self.env.reset(Some(0))?;
        for (slot, input) in self.schedule.iter().enumerate() {
            if play_slot(&mut self.env, input.as_ref())? != self.still[slot] {
                return Ok(Some(slot));
            }
        }
        Ok(None)
    }

    /// Whether an input by itself leads to a new screen, if it does anything.
    pub(super) fn effect(&mut self, slot: usize, input: &Action) -> Result<Option<bool>> {
        let inputs = [vec![None; slot], vec![Some(input.clone())], vec![None; JUDGED_AFTER]].concat();
        let frames = play_slots(&mut self.env, inputs)?;
        let still = &self.still[..frames.len()];
        // The next screen may look like this one, and only the change between them shows it.
        let is_new = frames.iter().zip(still).skip(slot).any(|(frame, still)| is_new_screen(frame, still))
            || keeps_moving(&frames) && !keeps_moving(still);
        Ok((frames != still).then_some(is_new))
    }

    /// Every reset pays for this wait.
    fn shortest_wait(&mut self, slot: usize, input: &Action, is_new: bool) -> Result<u32> {
        let longest = slot as u32 * SLOT_MS;
        for shorter in SETTLING_MS.into_iter().filter(|shorter| *shorter < longest) {
            if self.effect((shorter / SLOT_MS) as usize, input)? == Some(is_new) {
                return Ok(shorter);
            }
        }
        Ok(longest)
    }
}
