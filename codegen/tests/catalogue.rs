//! The catalogue's pages, written and checked by the program.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const TEXTS: &str = "width = 30\nheight = 20\ndescription = 'Catch.'\ncontrols = 'Arrows.'\nreward = '1 a coin.'
ending = 'A miss.'\nauthor = 'The tests'\nlicense = 'MIT'\n";
const FIGURES: &str = r#"{ "episodes": 10, "score": 1.5, "steps": 40, "steps_per_second": 700 }"#;

/// Two games of one family, one of them with a variant, and one game alone.
struct Repository(TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(TempDir::new().unwrap());
        repository.write("games/pair/family.toml", &format!("format = 2\n{TEXTS}"));
        repository.write("games/pair/a/game.toml", "name = 'A-v0'\n[[variants]]\nname = 'AHard-v0'");
        repository.write("games/pair/b/game.toml", "name = 'B-v0'\nreward = '2 a gem.'");
        repository.write("games/c/game.toml", &format!("name = 'C-v0'\n{}", TEXTS.replace("MIT", "AGPL-3.0-only")));
        for (folder, name) in [("pair/a", "A"), ("pair/b", "B"), ("c", "C")] {
            repository.write(&format!("games/{folder}/index.html"), "");
            repository.write(&format!("docs/catalogue/pictures/{name}-v0.png"), "");
        }
        let figures = ["A", "AHard", "B", "C"].map(|name| format!("\"{name}-v0\": {FIGURES}"));
        repository.write("docs/catalogue/figures.json", &format!("{{{}}}", figures.join(",")));
        repository
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn edit(&self, name: &str, find: &str, replace: &str) {
        self.write(name, &fs::read_to_string(self.0.path().join(name)).unwrap().replace(find, replace));
    }

    fn run(&self, arguments: &[&str]) -> Result<(), String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_muniverse-codegen"));
        let output = command.args(arguments).current_dir(&self.0).output().unwrap();
        if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
    }

    fn page(&self, name: &str) -> String {
        self.run(&[]).unwrap();
        fs::read_to_string(self.0.path().join("docs/catalogue").join(name)).unwrap()
    }

    #[track_caller]
    fn assert_check_says(&self, part: &str) {
        let said = self.run(&["--check"]).unwrap_err();
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn the_gallery_counts_each_kind_apart_and_names_the_agpl() {
    let gallery = Repository::new().page("README.md");
    for part in ["3 games, 1 variants of them, and 1 families", "under the AGPL:** those of [C-v0]", "(pair.md#b-v0)"] {
        assert!(gallery.contains(part), "{gallery}");
    }
}

#[test]
fn the_gallery_goes_by_genre_with_the_best_first_and_a_version_is_no_variant() {
    let repository = Repository::new();
    repository
        .write("games/pair/b/game.toml", "name = 'B-v0'\ngenre = 'shooter'\nrank = 1\n[[variants]]\nname = 'B-v1'");
    repository.edit("games/c/game.toml", "width", "genre = 'puzzle'\nevaluation_only = true\nwidth");
    repository.edit("docs/catalogue/figures.json", "\"C-v0\"", &format!("\"B-v1\": {FIGURES}, \"C-v0\""));
    let gallery = repository.page("README.md");
    let parts = ["3 games, 1 variants", "1 are action", "1 have one level", "## Start here", "B-v0", "## Shooters (1)"];
    let places =
        parts.into_iter().chain(["## Puzzles (1)", "C-v0.png", "## Others (1)", "A-v0", "| [pair](pair.md) | 2 | 1 |"]);
    assert!(places.map(|part| gallery.find(part).expect(part)).is_sorted(), "{gallery}");
}

#[test]
fn a_score_from_a_few_episodes_is_not_shown() {
    let repository = Repository::new();
    repository.edit("docs/catalogue/figures.json", "\"episodes\": 10", "\"episodes\": 9");
    assert!(repository.page("C-v0.md").contains("| none | – | – | 700 |"));
}

#[test]
fn a_family_s_page_states_what_is_common_once() {
    let page = Repository::new().page("pair.md");
    let counts = ["Arrows.", "1 a coin.", "2 a gem.", "| 30×20 | none | 1.5 | 40 | 700 |"];
    assert_eq!(counts.map(|part| page.matches(part).count()), [1, 1, 1, 3], "{page}");
}

#[test]
fn a_manifest_s_text_stays_text() {
    let repository = Repository::new();
    repository.edit("games/c/game.toml", "'Arrows.'", r#""<b>[a](b)\n# |*c*""#);
    assert!(repository.page("C-v0.md").contains(r"\<b\>\[a\](b) \# \|\*c\*"));
}

#[test]
fn the_check_fails_until_pages_and_manifests_agree() {
    let repository = Repository::new();
    for (file, text, page) in [
        ("games/pair/b/game.toml", "name = 'B-v0'", "pair.md"),
        ("docs/catalogue/C-v0.md", "edited", "C-v0.md"),
        ("docs/catalogue/gone.md", "", "gone.md"),
    ] {
        repository.run(&[]).unwrap();
        repository.write(file, text);
        repository.assert_check_says(&format!("{page} disagrees with the manifests; run `make catalogue`"));
    }
    repository.run(&[]).unwrap();
    repository.run(&["--check"]).unwrap();
}

#[test]
fn what_a_page_lacks_is_named() {
    let repository = Repository::new();
    fs::remove_file(repository.0.path().join("docs/catalogue/pictures/B-v0.png")).unwrap();
    repository.assert_check_says("B-v0 has no picture");
    repository.edit("docs/catalogue/figures.json", "AHard", "Other");
    repository.assert_check_says("AHard-v0 has no figures; run `make survey GAMES=AHard-v0`");
    repository.edit("games/c/game.toml", "ending = 'A miss.'", "");
    repository.edit("docs/catalogue/figures.json", "Other", "AHard");
    repository.assert_check_says("the manifest of C-v0 needs `ending`");
}
