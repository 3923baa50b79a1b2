//! Agents play every registered game.

use std::collections::HashSet;

use muniverse::{Env, EnvSpec, Event, Input, Key, Obs, Step, env_specs};
use muniverse_agents::{Agent, Noop, Random, View};

const SEEDS: u64 = 10;
const SAMPLE_STEPS: usize = 40;
/// Blending a translucent canvas over its background may round the other way.
const TOLERANCE: u8 = 1;

fn third_party_games() -> impl Iterator<Item = &'static EnvSpec> {
    env_specs().iter().filter(|spec| spec.source.is_some() && spec.variant_of.is_none())
}

/// Random flapping never passes the first wall. This passes a few, then lets the bird fall.
struct Flapper {
    steps_left: u32,
    holding: bool,
}

impl Agent for Flapper {
    fn act(&mut self, view: &View) -> Vec<Event> {
        let number = |path| view.state.unwrap().pointer(path).unwrap().as_f64().unwrap();
        let is_low = number("/bird/y") + 2.0 * number("/bird/vy") < number("/gaps/0/bottom") + 1.0;
        self.steps_left = self.steps_left.saturating_sub(1);
        self.holding = !self.holding && is_low && self.steps_left > 0;
        vec![if self.holding { Event::key_down(Key::Space) } else { Event::key_up(Key::Space) }]
    }

    fn wants_state(&self) -> bool {
        true
    }
}

fn player(spec: &EnvSpec, seed: u64) -> Box<dyn Agent> {
    match spec.name.as_str() {
        "LittleFlappy-v0" => Box::new(Flapper { steps_left: 150, holding: false }),
        _ => Box::new(Random::new(spec, seed)),
    }
}

/// Calls `see` after each step.
fn play(env: &mut Env, agent: &mut dyn Agent, seed: u64, limit: usize, mut see: impl FnMut(&mut Env, Step)) {
    env.reset(Some(seed)).unwrap();
    for _ in 0..limit {
        let state = agent.wants_state().then(|| env.state().unwrap());
        let mut view = View::default();
        view.state = state.as_ref();
        let step = env.step(env.spec().step_duration(), &agent.act(&view)).unwrap();
        see(env, step);
        if step.done {
            break;
        }
    }
}

fn sample(spec: &EnvSpec, agent: &mut dyn Agent) -> Vec<(Step, Obs)> {
    let mut seen = Vec::new();
    play(&mut Env::new(spec.clone()).unwrap(), agent, 0, SAMPLE_STEPS, |env, step| {
        seen.push((step, env.observe().unwrap()))
    });
    seen
}

#[test]
fn the_catalogue_has_eight_games_from_four_packages() {
    let packages: HashSet<_> = third_party_games().map(|spec| spec.source.as_ref().unwrap().to_string()).collect();
    assert!(third_party_games().count() >= 8 && packages.len() >= 4);
    assert!(
        third_party_games()
            .all(|spec| !spec.author.is_empty() && !spec.description.is_empty() && spec.max_steps.is_some())
    );
}

#[test]
fn each_game_earns_a_reward_and_reaches_its_end() {
    for spec in third_party_games() {
        let mut env = Env::new(spec.clone()).unwrap();
        let (mut rewarded, mut ended) = (false, false);
        let proven = (0..SEEDS).any(|seed| {
            play(&mut env, &mut *player(spec, seed), seed, spec.max_steps.unwrap() as usize, |_, step| {
                rewarded |= step.reward > 0.0;
                ended |= step.done && !step.truncated;
            });
            let mut trouble = env.log();
            trouble.retain(|line| {
                ["uncaught", "request failed", "slow", "dropped"].iter().any(|kind| line.starts_with(kind))
            });
            assert_eq!(trouble, [""; 0], "{}", spec.name);
            rewarded && ended
        });
        assert!(proven, "{}: rewarded {rewarded}, ended {ended}", spec.name);
    }
}

#[test]
fn each_fast_path_frame_matches_a_screenshot() {
    for spec in third_party_games().filter(|spec| spec.all_canvas) {
        play(&mut Env::new(spec.clone()).unwrap(), &mut Random::new(spec, 0), 0, SAMPLE_STEPS, |env, _| {
            let (frame, screenshot) = (env.observe().unwrap(), env.screenshot().unwrap());
            let largest = frame.rgb().iter().zip(screenshot.rgb()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(largest <= TOLERANCE, "{} differs by {largest}", spec.name);
        });
    }
}

#[test]
fn each_game_repeats_answers_to_input_and_plays_the_same_with_the_browser_s() {
    for spec in third_party_games() {
        let played = sample(spec, &mut Random::new(spec, 0));
        assert!(played != sample(spec, &mut Noop), "{} ignores input", spec.name);
        let mut by_browser = spec.clone();
        by_browser.input = Input::Browser;
        assert!(played == sample(&by_browser, &mut Random::new(spec, 0)), "{} differs", spec.name);
    }
}

#[test]
fn the_random_agent_follows_its_seed_and_holds_only_the_spec_s_actions() {
    for spec in env_specs() {
        let events = |seed| {
            let mut agent = Random::new(spec, seed);
            (0..300).map(|_| agent.act(&View::default())).collect::<Vec<_>>()
        };
        assert!(events(1) == events(1) && events(1) != events(2), "{}", spec.name);
        let (mut held, mut combinations) = (Vec::new(), HashSet::new());
        for step in events(1) {
            for event in step {
                match event {
                    Event::Key(event) if event.down => held.push(event.key),
                    Event::Key(event) => held.retain(|key| *key != event.key),
                    _ => assert!(spec.mouse_required),
                }
            }
            held.sort();
            combinations.insert(held.clone());
        }
        let mut actions = spec.actions.clone();
        actions.iter_mut().for_each(|keys| keys.sort());
        assert_eq!(combinations, actions.into_iter().collect(), "{}", spec.name);
    }
}
