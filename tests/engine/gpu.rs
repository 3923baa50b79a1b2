//! WebGL through the system's driver. Without a GPU that is Mesa's llvmpipe, which takes the same path.

use muniverse::{Backend, Env, Options, spec_for_name};

use crate::fixture::*;

fn probe(options: Options) -> muniverse::Result<Env> {
    Env::with_options(spec_for_name("ProbeGl-v0")?, options)
}

#[test]
fn the_system_s_driver_draws_the_same_game_and_is_recorded() {
    let [mut software, mut system] = [false, true].map(|gpu| probe(Options { gpu, ..Options::default() }).unwrap());
    let frames = [&mut software, &mut system].map(|env| {
        env.reset(Some(3)).unwrap();
        env.step_and_observe(SECOND, &[]).unwrap().1
    });
    assert!(difference(&frames[0], &frames[1]).1 < 1.0);
    let driver = system.browser().unwrap().gpu.unwrap();
    assert!(!driver.contains("SwiftShader") && system.setup().unwrap().browser.ends_with(&driver), "{driver}");
    assert_eq!(software.browser().unwrap().gpu, None);
}

#[test]
fn it_is_refused_in_a_container() {
    let error = probe(Options { gpu: true, backend: Backend::Docker, ..Options::default() }).unwrap_err();
    assert_says(&error, &["`gpu` works only with the local backend"]);
}
