//! One broken game in a games folder costs only itself.

use std::fs;

use muniverse::{Error, env_specs_in, games_dir_problems, spec_for_name_in};
use tempfile::TempDir;

#[test]
fn a_broken_game_is_an_error_only_for_whoever_asks_for_it() {
    let (folder, size) = (TempDir::new().unwrap(), "width = 9\nheight = 9");
    for (file, text) in [
        ("Noted-v0/info.json", r#"{"width": 9, "height": 9, "comment": "new"}"#.into()),
        ("Cut-v0/info.json", "{".into()),
        ("spec.json", r#"[{"name": "Wide-v0", "width": "9"}, {"name": "Listed-v0", "width": 9, "height": 9}]"#.into()),
        ("good/game.toml", format!("name = 'Good-v0'\n{size}")),
        ("mine/game.toml", "# After ProbeGl-v0\nname = 'ProbeDom-v0'\nwidth = ".into()),
        ("one/game.toml", format!("name = 'Twice-v0'\n{size}")),
        ("two/game.toml", format!("name = 'Twice-v0'\n{size}")),
        (
            "table/family.toml",
            format!("format = 2\n{size}\ngames = [{{ name = 'Row-v0' }}, {{ name = 'Odd-v0', a = 1 }}]"),
        ),
        ("lost/family.toml", "format = 2\nwidht = 9".into()),
        ("lost/child/game.toml", "name = 'Child-v0'".into()),
    ] {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let listed = env_specs_in(&folder).unwrap();
    for name in ["Noted-v0", "Listed-v0", "Good-v0", "Row-v0", "ProbeGl-v0"] {
        assert!(listed.contains(&spec_for_name_in(name, &folder).unwrap()), "{name}");
    }
    let broken = [
        ("Cut-v0", "Cut-v0/info.json"),
        ("Wide-v0", "spec.json"),
        ("ProbeDom-v0", "mine/game.toml"),
        ("Twice-v0", "two/game.toml"),
        ("Odd-v0", "table/family.toml"),
        ("Child-v0", "lost/family.toml"),
    ];
    for (name, file) in broken {
        let error = spec_for_name_in(name, &folder).unwrap_err();
        assert!(matches!(&error, Error::Manifest(error) if error.file().ends_with(file)), "{name}: {error}");
    }
    assert_eq!(games_dir_problems(&folder).unwrap().len(), broken.len());
    assert!(matches!(spec_for_name_in("Absent-v0", &folder), Err(Error::UnknownGame { .. })));
}
