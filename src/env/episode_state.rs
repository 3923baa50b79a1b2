//! What an episode knows without asking its page: the score, the held input and the steps so far.

use std::time::Duration;

use muniverse_chrome::InputEvent;

use crate::model::{Event, Fault, History, Input, RecordedStep, Step};
use crate::session::{BrowserEvent, Controls, Reply, StepCommand, ticks};

/// What has to happen before a step's command is sent, in a game whose events the browser makes.
#[derive(Debug)]
pub(super) enum Delivery {
    Browser(Vec<InputEvent>),
    /// An event that only the page can make.
    Page(BrowserEvent),
    /// A wait for whatever the events so far have made the page load.
    Settle,
}

#[derive(Clone)]
pub(super) struct EpisodeState {
    input: Input,
    controls: Controls,
    score: f64,
    pub(super) done: bool,
    pub(super) history: History,
}

impl EpisodeState {
    pub(super) fn new(input: Input, score: f64) -> Self {
        Self { input, controls: Controls::default(), score, done: false, history: History::new() }
    }

    /// A step as its deliveries, and the unobserved command that follows them. Deliveries cannot be merged: each
    /// waits for something that the next event depends on, such as a font that a hover asks for.
    pub(super) fn plan(&mut self, duration: Duration, events: &[Event]) -> (Vec<Delivery>, StepCommand) {
        let mut command = self.page_command(duration, events);
        if self.input == Input::Page || events.is_empty() {
            return (Vec::new(), command);
        }
        command.after_browser_input = true;
        let mut deliveries = Vec::new();
        for event in command.events.drain(..) {
            // What the pointer hits depends on images and fonts that earlier events asked for, as a hover may.
            if !deliveries.is_empty() && !matches!(event, BrowserEvent::Native(InputEvent::Key(_))) {
                deliveries.push(Delivery::Settle);
            }
            match (event, deliveries.last_mut()) {
                (BrowserEvent::Native(event), Some(Delivery::Browser(run))) => run.push(event),
                (BrowserEvent::Native(event), _) => deliveries.push(Delivery::Browser(vec![event])),
                (event, _) => deliveries.push(Delivery::Page(event)),
            }
        }
        (deliveries, command)
    }

    /// A step whose events the page makes, whatever the game's `input`.
    pub(super) fn page_command(&mut self, duration: Duration, events: &[Event]) -> StepCommand {
        let events = events.iter().map(|event| self.controls.apply(event)).collect();
        StepCommand { ticks: ticks(duration), events, after_browser_input: false, observe: false }
    }

    /// Runs of steps that one command can play. The browser's own events must arrive between commands, so only
    /// a run's first step can have them.
    pub(super) fn batches<'a>(&self, steps: &'a [RecordedStep]) -> Vec<&'a [RecordedStep]> {
        steps.chunk_by(|_, next| self.input == Input::Page || next.events.is_empty()).collect()
    }

    /// Takes note of a step that the page has played.
    pub(super) fn finish_step(&mut self, duration: Duration, events: Vec<Event>, reply: &Reply) -> Result<Step, Fault> {
        self.add(duration, events, reply.score()?, Some(reply))
    }

    /// Takes note of as many of `steps` as the reply has scores for, which is at least one.
    pub(super) fn finish_steps(&mut self, steps: &[RecordedStep], reply: &Reply) -> Result<Vec<Step>, Fault> {
        let count = reply.scores.len();
        if !(1..=steps.len()).contains(&count) {
            return Err(Fault::protocol(format!("the page sent {count} scores")));
        }
        let played = (1..).zip(steps.iter().zip(&reply.scores));
        played
            .map(|(number, (step, &score))| {
                self.add(step.duration, step.events.clone(), score, (number == count).then_some(reply))
            })
            .collect()
    }

    /// Ends the episode after steps that left no record, so that it can be neither stepped nor saved.
    pub(super) fn abandon(&mut self) {
        (self.done, self.history) = (true, History::lost());
    }

    /// `ending` is the reply that says whether the step ended the episode.
    fn add(
        &mut self,
        duration: Duration,
        events: Vec<Event>,
        score: f64,
        ending: Option<&Reply>,
    ) -> Result<Step, Fault> {
        let (before, reward) = (self.score, score - self.score);
        if !reward.is_finite() {
            return Err(Fault::Game(format!("the score went from {before:e} to {score:e}, which is no finite reward")));
        }
        let (done, truncated) = ending.map_or((false, false), |reply| (reply.done, reply.truncated));
        (self.score, self.done) = (score, done);
        let step = Step { reward, done, truncated };
        self.history.push(&RecordedStep::of(duration, events, step));
        Ok(step)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::{EnvSpec, Fonts, GameId, Key, MouseAction, Settings};

    const STEP: Duration = Duration::from_millis(100);

    fn reply(fields: Value) -> Reply {
        serde_json::from_value(fields).unwrap()
    }

    fn events(notations: &[&str]) -> Vec<Event> {
        notations.iter().map(|notation| notation.parse().unwrap()).collect()
    }

    fn steps(each: &[&[&str]]) -> Vec<RecordedStep> {
        each.iter().map(|notations| RecordedStep::new(STEP, &events(notations), 0.0, false)).collect()
    }

    fn saved(state: &EpisodeState) -> Option<Vec<RecordedStep>> {
        let settings = Settings::of(&EnvSpec::new("Any-v0", 1, 1));
        let (name, content, options) = Default::default();
        let game = GameId { name, variant_of: None, content, options, settings };
        Some(state.history.snapshot(game, 0, Fonts::Pinned).ok()?.steps().collect())
    }

    #[test]
    fn a_reward_is_the_change_in_the_score_and_each_step_is_kept() {
        let mut state = EpisodeState::new(Input::Page, 10.0);
        let first = state.finish_step(STEP, events(&["+Space"]), &reply(json!({ "score": 13 }))).unwrap();
        assert_eq!((first, state.done), (Step { reward: 3.0, done: false, truncated: false }, false));
        let last = state.finish_step(STEP, vec![], &reply(json!({ "score": 12, "done": true, "truncated": true })));
        assert_eq!((last.unwrap(), state.done), (Step { reward: -1.0, done: true, truncated: true }, true));
        let kept = saved(&state).unwrap();
        assert_eq!((kept.len(), &kept[0].events, kept[1].truncated), (2, &vec![Event::key_down(Key::Space)], true));
        state.abandon();
        assert_eq!(saved(&state), None);
    }

    #[test]
    fn a_score_that_is_missing_or_overflows_is_a_fault_and_no_step() {
        let mut state = EpisodeState::new(Input::Page, -1e308);
        assert!(matches!(state.finish_step(STEP, vec![], &reply(json!({}))), Err(Fault::Protocol(_))));
        assert!(matches!(state.finish_step(STEP, vec![], &reply(json!({ "score": 1e308 }))), Err(Fault::Game(_))));
        assert_eq!(saved(&state), Some(vec![]));
    }

    #[test]
    fn of_several_steps_only_the_last_played_can_end_the_episode() {
        let (mut state, three) = (EpisodeState::new(Input::Page, 0.0), steps(&[&[], &[], &[]]));
        for scores in [json!([]), json!([1, 2, 3, 4])] {
            assert!(matches!(state.finish_steps(&three, &reply(json!({ "scores": scores }))), Err(Fault::Protocol(_))));
        }
        let played = state.finish_steps(&three, &reply(json!({ "scores": [2, 7], "done": true }))).unwrap();
        assert_eq!(played.iter().map(|step| (step.reward, step.done)).collect::<Vec<_>>(), [(2.0, false), (5.0, true)]);
    }

    #[test]
    fn page_input_travels_with_the_step_and_remembers_what_is_held() {
        let mut state = EpisodeState::new(Input::Page, 0.0);
        state.plan(STEP, &events(&["+ShiftLeft", "+KeyA", "+right 1 1", "+middle 1 1"]));
        let (deliveries, command) = state.plan(STEP, &events(&["+KeyA", "move 2 2", "-right 2 2"]));
        assert!(deliveries.is_empty() && !command.after_browser_input && command.ticks == 300_000);
        let [key, moved, released] = [0, 1, 2].map(|index| json!(command.events[index]));
        assert_eq!((&key["text"], &key["repeat"]), (&json!("A"), &json!(true)));
        assert_eq!((&moved["button"], &moved["buttons"], &moved["modifiers"]), (&json!("right"), &json!(6), &json!(8)));
        assert_eq!(released["buttons"], 4);
    }

    #[test]
    fn browser_input_settles_before_each_later_mouse_event() {
        let mut given = events(&["move 1 1", "+KeyA", "-KeyA", "+left 1 1"]);
        given.extend([Event::mouse(MouseAction::Wheel(0.0, 5.0), 1, 1), Event::key_down(Key::Space)]);
        let (deliveries, command) = EpisodeState::new(Input::Browser, 0.0).plan(STEP, &given);
        let names = deliveries.iter().map(|delivery| match delivery {
            Delivery::Browser(run) => format!("browser {}", run.len()),
            Delivery::Page(_) => "page".into(),
            Delivery::Settle => "settle".into(),
        });
        assert_eq!(names.collect::<Vec<_>>(), ["browser 3", "settle", "browser 1", "settle", "page", "browser 1"]);
        assert!(command.events.is_empty() && command.after_browser_input);
        assert!(!EpisodeState::new(Input::Browser, 0.0).plan(STEP, &[]).1.after_browser_input);
    }

    #[test]
    fn browser_input_starts_a_new_batch() {
        let steps = steps(&[&[], &["+KeyA"], &[], &[], &["-KeyA"]]);
        let lengths =
            |input| EpisodeState::new(input, 0.0).batches(&steps).iter().map(|batch| batch.len()).collect::<Vec<_>>();
        assert_eq!((lengths(Input::Page), lengths(Input::Browser)), (vec![5], vec![1, 3, 1]));
    }
}
