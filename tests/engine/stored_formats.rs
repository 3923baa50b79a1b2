//! What earlier releases stored still opens, whole. Never regenerate the files in `stored/`; add to them.

use std::path::{Path, PathBuf};

use muniverse::{Env, Options, Recording, Replay, Snapshot, spec_for_name};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/stored").join(name)
}

#[test]
fn format_1_opens_and_plays() {
    let [inputs, frames] = ["inputs-1", "frames-1"].map(|name| Recording::open(stored(name)).unwrap());
    assert_eq!((inputs.num_steps(), inputs.is_finished()), (12, true));
    Replay::open(&inputs, Options::default()).unwrap().verify().unwrap();
    assert_eq!((frames.steps(), frames.steps_before_obs(2)), (&inputs.steps()[..2], Some(2)));
    assert_eq!(
        (frames.read_obs(2).unwrap().width(), &frames.setup().unwrap().game),
        (16, &inputs.setup().unwrap().game)
    );

    let snapshot = Snapshot::from_bytes(&std::fs::read(stored("snapshot-1.json")).unwrap()).unwrap();
    assert_eq!(snapshot.steps().collect::<Vec<_>>(), inputs.steps());
    Env::new(spec_for_name("ProbeCanvasShort-v0").unwrap()).unwrap().restore(&snapshot).unwrap();
}
