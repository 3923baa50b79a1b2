//! `muniverse::task`, which needs no browser.

use std::time::Duration;

use muniverse::task::{Action, ActionSpace, Button, Ending, Intent, Progress, Scheme, Seeds, Task};
use muniverse::{EnvSpec, Error, Event, Held, Key, MouseType, RecordedStep, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn spec(mouse: MouseType) -> EnvSpec {
    let mut spec = EnvSpec::new("Any-v0", 40, 50);
    spec.set_keys(vec![Key::ArrowLeft, Key::Space]);
    (spec.mouse_type, spec.mouse_required) = (mouse, mouse != MouseType::None);
    spec
}

fn task(mouse: MouseType, scheme: Scheme, grid: Option<(u32, u32)>) -> Task {
    let mut task = Task::new(&spec(mouse));
    task.actions = ActionSpace::new(&spec(mouse), scheme, grid).unwrap();
    task
}

/// Each action's events, as one line.
fn play(task: &Task, actions: &[Action]) -> Vec<String> {
    let mut progress = Progress::new(0);
    let line = |events: Vec<Event>| events.iter().map(Event::to_string).collect::<Vec<_>>().join(", ");
    actions.iter().map(|&action| line(task.act(&mut progress, action).unwrap())).collect()
}

fn step(done: bool, truncated: bool) -> Step {
    let mut step = RecordedStep::new(Duration::ZERO, &[], 2.0, done);
    step.truncated = truncated;
    step.outcome()
}

#[test]
fn a_key_stays_held_unless_the_game_takes_taps() {
    let (mut task, actions) = (Task::new(&spec(MouseType::None)), [1, 1, 2, 0].map(Action::Index));
    assert_eq!(play(&task, &actions), ["+ArrowLeft", "", "-ArrowLeft, +Space", "-Space"]);
    task.tap_keys = true;
    assert_eq!(play(&task, &actions)[1], "-ArrowLeft, +ArrowLeft");
}

#[test]
fn each_scheme_reaches_the_mouse() {
    let taps = task(MouseType::Tap, Scheme::Discrete, None);
    assert_eq!(
        play(&taps, &[3, 5, 0].map(Action::Index)),
        ["move 20 25, +left 20 25", "+Space", "-Space, -left 20 25"]
    );
    let cells = task(MouseType::General, Scheme::Discrete, Some((2, 5)));
    assert_eq!(cells.actions.sizes(), [13]);
    assert_eq!(play(&cells, &[Action::Index(6)]), ["move 30 15, +left 30 15, -left 30 15"]);
    let keys = task(MouseType::Tap, Scheme::Keys, None);
    assert_eq!(play(&keys, &[Action::Parts(&[0, 1, 1])]), ["+Space, move 20 25, +left 20 25"]);
    let wheel = task(MouseType::General, Scheme::Wheel, None);
    assert_eq!(wheel.actions.sizes(), [40, 50, 5, 3]);
    assert_eq!(
        play(&wheel, &[Action::Parts(&[3, 4, 1, 0]), Action::Parts(&[9, 4, 1, 0]), Action::Parts(&[9, 4, 3, 0])]),
        ["move 3 4, +left 3 4", "move 9 4", "-left 9 4, wheel 9 4 0 -50"]
    );
    let axes = task(MouseType::General, Scheme::Box, None);
    assert_eq!(play(&axes, &[Action::Axes(&[7.0, -1.0, 0.1, 0.0, 1.0])]), ["+Space, move 39 0, +left 39 0"]);
}

fn device_task(scheme: Scheme, give_device: fn(&mut EnvSpec)) -> Task {
    let mut spec = spec(MouseType::None);
    give_device(&mut spec);
    let mut task = Task::new(&spec);
    task.actions = ActionSpace::new(&spec, scheme, None).unwrap();
    task
}

#[test]
fn a_gamepad_and_a_locked_pointer_add_switches_to_each_scheme() {
    let task = |scheme| device_task(scheme, |spec| (spec.gamepad, spec.relative_mouse) = (true, true));
    let sizes = [Scheme::Discrete, Scheme::Pointer, Scheme::Box].map(|scheme| task(scheme).actions.sizes().to_vec());
    assert_eq!(sizes, [vec![3 + 29], vec![40, 50, 3, 3, 1 + 29], vec![2 + 17 + 4 + 2]]);
    assert_eq!(
        play(&task(Scheme::Discrete), &[3, 3, 20, 21, 29, 29, 0].map(Action::Index)),
        ["+pad 0", "", "-pad 0, axis 0 -1", "axis 0 1", "axis 0 0, turn 20 0", "turn 20 0", ""]
    );
    let parts: Vec<_> = (0..31).map(|index| usize::from([1, 11, 27, 30].contains(&index))).collect();
    assert_eq!(play(&task(Scheme::Keys), &[Action::Parts(&parts)]), ["+Space, +pad 9, turn -20 20"]);
    assert_eq!(play(&task(Scheme::Pointer), &[Action::Parts(&[1, 2, 0, 0, 2])]), ["move 1 2, +pad 1"]);
    let mut axes = [0.0; 25];
    (axes[2], axes[20], axes[24]) = (1.0, -0.25, 0.5);
    assert_eq!(play(&task(Scheme::Box), &[Action::Axes(&axes)]), ["+pad 0, axis 1 -0.25, turn 0 10"]);
}

#[test]
fn on_a_touch_screen_fingers_point() {
    let task = |scheme| device_task(scheme, |spec| spec.touch = true);
    assert_eq!(
        play(
            &task(Scheme::Pointer),
            &[[3, 4, 1, 0], [9, 4, 1, 0], [5, 5, 2, 0]].each_ref().map(|parts| Action::Parts(parts))
        ),
        ["+touch 0 3 4", "touch 0 9 4", "-touch 0 9 4, +touch 0 5 5, -touch 0 5 5"]
    );
    assert_eq!(
        play(&task(Scheme::Fingers), &[Action::Parts(&[1, 2, 1, 3, 4, 1, 0]), Action::Parts(&[1, 2, 0, 3, 9, 1, 0])]),
        ["+touch 0 1 2, +touch 1 3 4", "-touch 0 1 2, touch 1 3 9"]
    );
    assert!(matches!(ActionSpace::new(&spec(MouseType::General), Scheme::Fingers, None), Err(Error::Invalid(_))));
}

#[test]
fn an_action_outside_the_space_is_refused_and_changes_nothing() {
    for (scheme, action) in [
        (Scheme::Discrete, Action::Index(6)),
        (Scheme::Discrete, Action::Parts(&[0])),
        (Scheme::Keys, Action::Parts(&[0, 2, 0])),
        (Scheme::Pointer, Action::Parts(&[0, 0, 3, 0])),
        (Scheme::Pointer, Action::Parts(&[0, 0])),
        (Scheme::Box, Action::Axes(&[0.0, f64::NAN, 0.0])),
        (Scheme::Box, Action::Axes(&[0.0])),
    ] {
        let mut progress = Progress::new(1);
        assert!(
            matches!(task(MouseType::Tap, scheme, None).act(&mut progress, action), Err(Error::Invalid(_))),
            "{action:?}"
        );
        assert_eq!(progress, Progress::new(1));
    }
    for (scheme, grid) in [(Scheme::Keys, None), (Scheme::Pointer, Some((0, 1))), (Scheme::Pointer, Some((1, 51)))] {
        assert!(matches!(ActionSpace::new(&spec(MouseType::General), scheme, grid), Err(Error::Invalid(_))));
    }
}

#[test]
fn the_step_limit_truncates_even_a_step_that_ends_the_game() {
    let mut task = Task::new(&spec(MouseType::None));
    task.max_steps = Some(2);
    let ending = |terminated, truncated| Ending { terminated, truncated };
    assert_eq!(task.ending(1, step(false, false)), ending(false, false));
    assert_eq!(task.ending(1, step(true, false)), ending(true, false));
    assert_eq!(task.ending(1, step(true, true)), ending(false, true));
    assert_eq!(task.ending(2, step(true, false)), ending(true, true));
    let mut progress = Progress::new(0);
    for is_last in [false, true] {
        task.count(&mut progress, Duration::from_secs(3), &[], step(false, false));
        assert_eq!((progress.is_done(), progress.terminated), (is_last, false));
    }
    assert_eq!((progress.steps, progress.score, progress.time.as_secs()), (2, 4.0, 6));
}

#[test]
fn about_the_chosen_share_of_actions_stick() {
    let mut task = Task::new(&spec(MouseType::None));
    task.sticky_actions = 0.25;
    let sticks = |&steps: &u64| {
        let mut progress = Progress::new(7);
        progress.steps = steps;
        task.act(&mut progress, Action::Index(1)).unwrap().is_empty()
    };
    assert!((450..550).contains(&(0..2000).filter(sticks).count()));
}

#[test]
fn seeds_follow_one_another_by_their_rule() {
    assert_eq!([Seeds::Counting.after(7), Seeds::Counting.after(u64::MAX)], [8, 0]);
    assert_eq!(Seeds::Hashed.after(7), xxhash_rust::xxh3::xxh3_64(&[7, 0, 0, 0, 0, 0, 0, 0]));
    assert!((0..4).any(|_| Seeds::Random.after(7) != Seeds::Random.after(7)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_events_always_leave_held_what_was_wanted(
        wishes in prop::collection::vec((0..4_usize, 0..40_u32, 0..5_usize), 1..20),
        tap_keys: bool,
    ) {
        let (mut before, mut held) = (Intent::default(), Held::default());
        for (keys, x, button) in wishes {
            let keys = [Key::KeyA, Key::KeyB].into_iter().enumerate().filter(|(bit, _)| keys >> bit & 1 == 1);
            let wanted = Intent::of_keys(keys.map(|(_, key)| key)).pointing((x, 0), Button::ALL[button]);
            wanted.events_after(&before, tap_keys).iter().for_each(|event| held.apply(event));
            prop_assert!(held.keys.iter().eq(&wanted.keys));
            prop_assert_eq!((held.buttons.len(), held.pointer), (usize::from(button == 1), Some((x.into(), 0.0))));
            before = wanted;
        }
    }
}
