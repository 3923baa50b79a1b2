//! The files of `games/`, compiled into the crate. `build.rs` makes Cargo rebuild when one is added or removed.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");
/// Each file by its path below `games/`. `Dir`'s own lookup visits every entry.
static FILES: LazyLock<BTreeMap<&str, &[u8]>> = LazyLock::new(|| {
    let (mut files, mut folders) = (BTreeMap::new(), vec![&GAMES]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents()))));
    }
    files
});

/// A file, by its path below `games/`.
pub(super) fn read(path: &str) -> Option<&'static [u8]> {
    FILES.get(path).copied()
}

/// The paths, relative to `folder`, of all the files below it.
pub(super) fn paths_in(folder: &str) -> Vec<&'static str> {
    let prefix = format!("{folder}/");
    let from_prefix = (Bound::Included(prefix.as_str()), Bound::Unbounded);
    FILES.range::<str, _>(from_prefix).map_while(|(path, _)| path.strip_prefix(&prefix)).collect()
}
