//! A family's folder: its games in folders and in its table, and the registry made from one.

mod support;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use muniverse_codegen::{EnvSpec, Files, ManifestErrorKind, load_games, write_registry, write_specs};
use support::{assert_refused, folder, load};
use tempfile::TempDir;

const SIZE: &str = "width = 30\nheight = 20\n";
const FAMILY: &str = "format = 2\nwidth = 30\nheight = 20\n";

/// `A-v0` is listed, `B-v0` has a folder, and `C-v0` is in no family.
fn mixed_folder() -> TempDir {
    folder(&[
        ("f/family.toml", format!("{FAMILY}[[games]]\nname = 'A-v0'").as_bytes()),
        ("f/shared/index.html", b""),
        ("f/proofs/A-v0.snapshot", b""),
        ("f/b/game.toml", b"name = 'B-v0'"),
        ("c/game.toml", format!("name = 'C-v0'\n{SIZE}").as_bytes()),
        ("c/index.html", b""),
    ])
}

#[test]
fn a_game_loads_the_same_from_a_table_a_folder_and_the_older_layout() {
    let family = format!("{SIZE}options.a = 1\npatches = [{{ file = 'a.js', find = 'family', replace = '' }}]\n");
    let game = "name = 'A-v0'\nwidth = 40\noptions.b = 2
        [[patches]]\nfile = 'a.js'\nfind = '''\na\nb'''\nreplace = ''
        [[variants]]\nname = 'AHard-v0'\noptions.b = 3";
    let (newer, with_key) = (format!("format = 2\n{family}"), format!("family = 'f'\n{game}"));
    let table = format!("{newer}[[games]]\n{}", game.replace("[[", "[[games."));

    let older = load(&[("families/f/family.toml", family.as_bytes()), ("a/game.toml", with_key.as_bytes())]).unwrap();
    assert_eq!((older.len(), older[1].family.as_deref()), (2, Some("f")));
    for game in [game, &with_key] {
        assert_eq!(load(&[("f/family.toml", newer.as_bytes()), ("f/a/game.toml", game.as_bytes())]).unwrap(), older);
    }
    for table in [&table, &format!("\u{feff}{}", table.replace('\n', "\r\n"))] {
        assert_eq!(load(&[("f/family.toml", table.as_bytes())]).unwrap(), older);
    }
}

#[test]
fn one_listed_game_s_keys_do_not_reach_the_next() {
    let table = format!("{FAMILY}games = [{{ name = 'A-v0', width = 5, options.a = 1 }}, {{ name = 'B-v0' }}]");
    let specs = load(&[("f/family.toml", table.as_bytes())]).unwrap();
    assert_eq!((specs[0].width, specs[1].width, specs[1].options.len()), (5, 30, 0));
}

#[test]
fn a_game_s_files_are_its_own_folder_and_the_shared_one() {
    let games = mixed_folder();
    let path = |name: &str| games.path().join(name);
    let specs = load_games(games.path()).unwrap();
    let expected = [
        (Some("f"), &["f/shared"][..], "f/proofs/A-v0.snapshot"),
        (Some("f"), &["f/b", "f/shared"], "f/b/proofs/B-v0.snapshot"),
        (None, &["c"], "c/proofs/C-v0.snapshot"),
    ];
    assert_eq!(specs.len(), expected.len());
    for (spec, (family, folders, proof)) in specs.iter().zip(expected) {
        assert_eq!((spec.family.as_deref(), spec.proof_file()), (family, Some(path(proof))));
        assert_eq!(spec.files, Files::Folders(folders.iter().map(|name| path(name)).collect()));
    }
    fs::remove_dir_all(path("f/shared")).unwrap();
    assert_eq!(load_games(games.path()).unwrap()[0].files, Files::Folders(Vec::new()));
}

#[test]
fn a_listed_game_s_source_folder_starts_at_its_family() {
    let table = format!("{FAMILY}[[games]]\nname = 'A-v0'\nsource.folder = 'a'");
    let games = folder(&[("f/family.toml", table.as_bytes())]);
    assert_eq!(load_games(games.path()).unwrap()[0].source_folder, Some(games.path().join("f/a")));
}

#[test]
fn a_bad_entry_is_refused_naming_file_game_and_key() {
    for (entry, named) in [
        ("name = 'B-v0'\nwidht = 3", "game B-v0: key `widht`: unknown field"),
        ("name = 'B-v0'\nwidth = 'wide'", "game B-v0: key `width`"),
        ("name = 'B-v0'\nwidth = 0", "game B-v0: key `width`: 0 is not from 1"),
        ("name = 'B-v0'\nkeys = ['Left']", "game B-v0: key `keys[0]`"),
        ("name = 'B-v0'\nentry = '../b/index.html'", "game B-v0: key `entry`"),
        ("name = 'B-v0'\nformat = 2", "game B-v0: key `format`"),
        ("name = 'B-v0'\nfamily = 'f'", "game B-v0: key `family`"),
        ("name = 'B-v0'\n[[games.games]]", "game B-v0: key `games`"),
        ("name = 'B-v0'\n[[games.variants]]\nwidth = 3", "game B-v0: key `variants[0].name`: is missing"),
        ("name = 'B-v0'\n[[variants]]\nname = 'C-v0'", "[[games.variants]]"),
        ("name = 'A-v0'", "game A-v0: key `name`: A-v0 is already defined"),
        ("name = '../B'", "game ../B: key `name`"),
        ("width = 3", "game number 2 in [[games]]: key `name`: is missing"),
        ("name = 3", "game number 2 in [[games]]: key `name`"),
        ("name = 'B-v0'\n[[game]]", "unknown field `game`"),
        ("name = ", "line 7"),
    ] {
        let table = format!("{FAMILY}[[games]]\nname = 'A-v0'\n[[games]]\n{entry}");
        assert_refused(&[("f/family.toml", table.as_bytes())], &["f/family.toml", named]);
    }
    for games in ["[games]\nname = 'A-v0'", "games = ['A-v0']"] {
        assert_refused(&[("f/family.toml", format!("{FAMILY}{games}").as_bytes())], &["f/family.toml", "key `games"]);
    }
}

#[test]
fn a_misplaced_file_is_refused_saying_where_it_belongs() {
    let (family, game) = (("f/family.toml", FAMILY.as_bytes()), &b"name = 'A-v0'"[..]);
    let (in_f, listing) = (&b"name = 'A-v0'\nfamily = 'f'"[..], &b"[[games]]\nname = 'A-v0'"[..]);
    for (files, named) in [
        (&[("f/family.toml", SIZE.as_bytes()), ("f/a/game.toml", game)][..], "f/family.toml: key `format`: must be 2"),
        (&[("f/family.toml", listing)], "f/family.toml: key `format`: must be 2"),
        (&[("f/family.toml", b"format = 3\nnew_key = 1")], "not 3; upgrade"),
        (&[("f/family.toml", b"format = '2'\n[[games]]")], "must be 2, without quotes"),
        (&[family, ("f/a/game.toml", b"family = 'g'")], "f/a/game.toml: key `family`: is g"),
        (&[family, ("f/a/game.toml", listing)], "f/a/game.toml: key `games`"),
        (&[family, ("f/shared/game.toml", game)], "shared/ belongs to the family"),
        (&[family, ("f/proofs/game.toml", game)], "proofs/ belongs to the family"),
        (&[family, ("f/game.toml", game)], "give the game a folder of its own"),
        (&[family, ("f/adapter.js", b"")], "belong in its shared/ folder"),
        (&[family, ("a/game.toml", in_f)], "move this game's folder into f/"),
        (&[("families/f/family.toml", FAMILY.as_bytes()), ("a/game.toml", in_f)], "not in families/"),
        (&[("families/f/family.toml", listing), ("a/game.toml", in_f)], "family.toml: key `games`"),
        (&[("family.toml", FAMILY.as_bytes()), ("a/game.toml", game)], "one family's folder"),
    ] {
        assert_refused(files, &[named]);
    }
}

#[test]
fn what_format_1_ignored_is_still_ignored() {
    let game = format!("name = 'A-v0'\n{SIZE}");
    let (game, stray) = (game.as_bytes(), SIZE.as_bytes());
    let files = [
        ("a/game.toml", game),
        ("backup/a/game.toml", game),
        ("family.toml", stray),
        ("a/family.toml", stray),
        ("notes/family.toml", stray),
    ];
    assert_eq!(load(&files).unwrap(), load(&files[..1]).unwrap());
}

#[test]
fn errors_have_kinds() {
    let games = mixed_folder();
    let kind = |name: &str| load_games(&games.path().join(name)).unwrap_err().kind();
    assert_eq!(kind("absent"), ManifestErrorKind::UnreadableGamesDir);
    assert_eq!(["c", "f", "f/shared"].map(kind), [ManifestErrorKind::NoGames; 3]);
    fs::write(games.path().join("c/game.toml"), "").unwrap();
    assert_eq!(kind(""), ManifestErrorKind::Invalid);
}

#[test]
fn the_registry_names_a_family_s_folders_below_the_games_folder() {
    let (games, out) = (mixed_folder(), TempDir::new().unwrap());
    let written = |name: &str| fs::read_to_string(out.path().join(name)).unwrap();
    write_specs(games.path(), out.path()).unwrap();
    let json = written("specs.json");
    let specs: Vec<EnvSpec> = serde_json::from_str(&json).unwrap();
    assert_eq!(specs[0].proof_file().as_deref(), Some(Path::new("f/proofs/A-v0.snapshot")));
    assert_eq!(specs[1].files, Files::BuiltIn(vec!["f/b".into(), "f/shared".into()]));

    write_registry(games.path(), out.path()).unwrap();
    assert_eq!(written("specs.json"), json);
    assert!(written("files.rs").contains("(\"f/proofs/A-v0.snapshot\", include_bytes!("));
}

#[test]
fn a_built_in_game_needs_its_page_and_links_only_to_files() {
    let (games, out) = (mixed_folder(), TempDir::new().unwrap());
    let write = || write_specs(games.path(), out.path()).map_err(|error| error.to_string());
    symlink("game.toml", games.path().join("f/b/file")).unwrap();
    write().unwrap();
    symlink("../../c", games.path().join("f/b/other")).unwrap();
    assert!(write().unwrap_err().contains("f/b/other: a link in a built-in game must lead to a file"));
    fs::remove_file(games.path().join("f/shared/index.html")).unwrap();
    assert!(write().unwrap_err().contains("f/family.toml: game A-v0: key `entry`"));
}
