//! Step, fork, and open an environment in the child: both work, and the child leaves the parent's alone.

use muniverse::{Env, Environment, Error, Obs, RecordEnv, spec_for_name};

fn open() -> Env {
    let mut env = Env::new(spec_for_name("ProbeCanvas-v0").unwrap()).unwrap();
    env.reset(Some(1)).unwrap();
    env
}

fn step(env: &mut Env) -> muniverse::Result<Obs> {
    Ok(env.step_and_observe(env.spec().step_duration(), &[])?.1)
}

fn main() {
    let folder = tempfile::TempDir::new().unwrap();
    let (mut env, mut spare) = (open(), RecordEnv::new(open(), folder.path()));
    spare.reset(Some(1)).and_then(|()| spare.observe()).unwrap();
    let first = step(&mut env).unwrap();
    let parent_s_browser = env.browser().unwrap().process_group;

    // SAFETY: the only other threads are the library's own, whose absence in the child is what is tested.
    let child = unsafe { libc::fork() };
    if child == 0 {
        let mut own = open();
        assert_eq!(step(&mut own).unwrap(), first);
        assert_ne!(own.browser().unwrap().process_group, parent_s_browser);
        // The inherited episode is the parent's, but the environment can start its own.
        assert!(matches!(step(&mut env), Err(Error::NotReset)));
        env.reset(Some(1)).unwrap();
        assert_eq!(step(&mut env).unwrap(), first);
        assert!(matches!(spare.observe(), Err(Error::NotReset)));
        return drop((spare, folder.keep()));
    }
    let mut status = -1;
    // SAFETY: `status` outlives the call.
    assert_eq!((unsafe { libc::waitpid(child, &mut status, 0) }, status), (child, 0));
    assert_ne!(step(&mut env).unwrap(), first);
    assert_eq!(env.browser().unwrap().process_group, parent_s_browser);
    assert!(!muniverse::Recording::open(spare.recording().unwrap().path()).unwrap().is_finished());
    spare.observe().unwrap();
    assert_eq!(spare.finish().unwrap().unwrap().num_obs(), 2);
    println!("test fork ... ok");
}
