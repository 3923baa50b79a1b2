use muniverse::{CursorEnv, Environment, Event, Obs, Recording};

use crate::fixture::*;
use crate::system::original_recording;

const GRAY_PAGE: &str = "<style>html { background: rgb(99 99 99) }</style>";

/// The black and white pixels in a box around `tip`, as text.
fn arrow_at(obs: &Obs, (x, y): (u32, u32)) -> Vec<String> {
    let image = obs.image();
    let mark = |x, y| match image.get_pixel(x, y).0 {
        [0, 0, 0] => '#',
        [255, 255, 255] => 'o',
        _ => '.',
    };
    (y - 1..y + 20).map(|y| (x - 7..=x + 7).map(|x| mark(x, y)).collect()).collect()
}

fn tip(obs: &Obs) -> Option<(u32, u32)> {
    obs.image().enumerate_pixels().find(|(.., pixel)| pixel.0 == [255; 3]).map(|(x, y, _)| (x, y))
}

#[test]
fn the_arrow_is_the_original_s() {
    let Some(path) = original_recording() else { return };
    let game = Fixture::page(GRAY_PAGE).start();
    let ours = CursorEnv::new(game.env, 30, 20).observe().unwrap();
    assert_eq!(arrow_at(&ours, (30, 20)), arrow_at(&Recording::open(path).unwrap().read_obs(3).unwrap(), (200, 100)));
}

#[test]
fn it_follows_the_mouse_and_goes_back_at_a_reset_or_to_where_it_was_at_a_restore() {
    let game = Fixture::page(GRAY_PAGE).start();
    let mut env = CursorEnv::new(game.env, 30, 20);
    assert_eq!(tip(&env.observe().unwrap()), Some((30, 20)));
    let (_, obs) = env.step_and_observe(STEP, &[Event::mouse_move(5, 5), Event::mouse_down(60.9, 40)]).unwrap();
    assert_eq!((tip(&obs), pixel(&obs, 60, 45), pixel(&obs, 30, 25)), (Some((60, 40)), [0; 3], [99; 3]));
    let snapshot = env.save().unwrap();
    assert!(env.step(STEP, &[Event::mouse_move(1, 1), Event::mouse_move(-1, 0)]).is_err());
    assert_eq!(env.observe().unwrap(), obs);
    for corner in [(0, 0), (99, 0), (0, 79), (99, 79)] {
        env.step(STEP, &[Event::mouse_move(corner.0, corner.1)]).unwrap();
        assert_eq!(tip(&env.observe().unwrap()), Some(corner));
    }
    env.reset(None).unwrap();
    assert_eq!(tip(&env.observe().unwrap()), Some((30, 20)));
    env.restore(&snapshot).unwrap();
    assert_eq!(env.observe().unwrap(), obs);
}

#[test]
fn its_tip_is_scaled_with_the_observation() {
    let game =
        Fixture::page(GRAY_PAGE).with(|options| (options.size, options.grayscale) = (Some((50, 20)), true)).start();
    let mut env = CursorEnv::new(game.env, f64::NAN, -1e30);
    assert_eq!(tip(&env.observe().unwrap()), None);
    let (_, obs) = env.step_and_observe(STEP, &[Event::mouse_move(60, 40)]).unwrap();
    assert_eq!((tip(&obs), obs.channels()), (Some((30, 10)), 1));
}
