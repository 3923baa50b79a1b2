//! Finds the inputs that do something on one screen, by playing many of them in one episode.

use anyhow::Result;
use muniverse::{Env, Obs};

use super::action::Action;
use super::draft::Draft;
use super::in_play::pauses;
use super::menu_inputs::{STEERING, schedule};
use super::slots::{JUDGED_AFTER, SETTLING_MS, SLOT_MS, idle, is_new_screen, keeps_moving, play_slot, play_slots};

/// How many slots an input may take to show.
const MAX_DELAY: usize = 3;
/// A screen that any click passes would otherwise be passed with each of them.
const MAX_REPEATS: usize = 8;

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

/// What an input does by itself.
struct Effect {
    slot: usize,
    is_new_screen: bool,
    last_frame: Obs,
}

pub(super) struct Ways {
    env: Env,
    /// Each slot's input. One that has been found is taken out.
    schedule: Vec<Option<Action>>,
    /// Each slot's frame with no input.
    still: Vec<Obs>,
    /// Where each way so far has led, since one button has many places.
    reached: Vec<Obs>,
}

impl Ways {
    /// `env` has just been reset.
    pub(super) fn of(mut env: Env, is_console: bool) -> Result<Self> {
        let schedule: Vec<_> = schedule(&mut env, is_console)?.into_iter().map(Some).collect();
        let still = idle(&mut env, schedule.len() + JUDGED_AFTER + 1)?;
        Ok(Self { env, schedule, still, reached: Vec::new() })
    }

    /// The next input that does something, unless it leads where an earlier one did.
    pub(super) fn next(&mut self) -> Result<Option<Way>> {
        for _ in 0..MAX_REPEATS {
            let Some((input, effect)) = self.next_effect()? else { break };
            let Effect { slot, is_new_screen, last_frame } = self.earliest(&input, effect)?;
            let is_new_screen = is_new_screen && input != STEERING;
            if is_new_screen && self.reached.contains(&last_frame) {
                continue;
            }
            self.reached.extend(is_new_screen.then_some(last_frame));
            return Ok(Some(Way { wait_ms: slot as u32 * SLOT_MS, input, is_new_screen }));
        }
        Ok(None)
    }

    pub(super) fn leads_to_new_screen(&mut self, wait_ms: u32, input: &Action) -> Result<bool> {
        Ok(self.effect((wait_ms / SLOT_MS) as usize, input)?.is_some_and(|effect| effect.is_new_screen))
    }

    pub(super) fn pauses(&mut self, input: &Action) -> Result<bool> {
        pauses(&mut self.env, input)
    }

    fn next_effect(&mut self) -> Result<Option<(Action, Effect)>> {
        while let Some(differing) = self.first_difference()? {
            for slot in (differing.saturating_sub(MAX_DELAY)..=differing).rev() {
                let Some(input) = self.schedule[slot].clone() else { continue };
                let Some(effect) = self.effect(slot, &input)? else { continue };
                self.schedule.iter_mut().filter(|each| each.as_ref() == Some(&input)).for_each(|each| *each = None);
                return Ok(Some((input, effect)));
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

    fn effect(&mut self, slot: usize, input: &Action) -> Result<Option<Effect>> {
        let inputs = [vec![None; slot], vec![Some(input.clone())], vec![None; JUDGED_AFTER]].concat();
        let mut frames = play_slots(&mut self.env, inputs)?;
        let still = &self.still[..frames.len()];
        if frames == still {
            return Ok(None);
        }
        // The next screen may look like this one, and only the change between them shows it.
        let is_new_screen = frames.iter().zip(still).skip(slot).any(|(frame, still)| is_new_screen(frame, still))
            || keeps_moving(&frames) && !keeps_moving(still);
        Ok(frames.pop().map(|last_frame| Effect { slot, is_new_screen, last_frame }))
    }

    /// The same effect after the shortest wait, since every reset pays for that wait.
    fn earliest(&mut self, input: &Action, found: Effect) -> Result<Effect> {
        for slot in SETTLING_MS.map(|millis| (millis / SLOT_MS) as usize).into_iter().filter(|slot| *slot < found.slot)
        {
            if let Some(sooner) = self.effect(slot, input)?.filter(|each| each.is_new_screen == found.is_new_screen) {
                return Ok(sooner);
            }
        }
        Ok(found)
    }
}
