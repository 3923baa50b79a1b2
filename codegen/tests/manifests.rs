//! Loading games folders, and generating the registry from one.

mod support;

use std::fs;

use muniverse_codegen::{EnvSpec, Files, Input, Key, Layout, MouseType, scan_games, write_registry};
use serde_json::json;
use support::{assert_refused, folder, load};
use tempfile::TempDir;

const MINIMAL: &str = "name = 'A-v0'\nwidth = 30\nheight = 20\n";
const HASH: &str = "sha256:00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

#[test]
fn a_minimal_manifest_gets_the_defaults() {
    let spec = &load(&[("a/game.toml", MINIMAL.as_bytes())]).unwrap()[0];
    assert_eq!((spec.frame_rate, spec.step_rate, spec.input, spec.all_canvas), (60, 15, Input::Page, false));
    assert_eq!((spec.entry.as_str(), &spec.actions, spec.max_steps), ("index.html", &vec![vec![]], None));
}

#[test]
fn a_variant_overrides_its_game_and_a_game_its_family() {
    let family = "width = 30\nheight = 20\nkeys = ['Space']\noptions = { a = 1, b = 1, c = 1 }
        patches = [{ file = 'a.js', find = 'family', replace = '' }]";
    let game = "name = 'A-v0'\nfamily = 'f'\nwidth = 40\noptions = { b = 2, c = 2 }
        patches = [{ file = 'a.js', find = 'game', replace = '' }]
        variants = [{ name = 'AHard-v0', keys = ['KeyA', 'KeyB'], options = { c = 3 } }]";
    let specs = load(&[("families/f/family.toml", family.as_bytes()), ("a/game.toml", game.as_bytes())]).unwrap();
    let [base, variant] = &specs[..] else { panic!("{specs:?}") };
    assert_eq!((base.width, base.height, &base.variant_of), (40, 20, &None));
    assert_eq!((variant.width, variant.variant_of.as_deref()), (40, Some("A-v0")));
    assert_eq!(json!([base.options, variant.options]), json!([{ "a": 1, "b": 2, "c": 2 }, { "a": 1, "b": 2, "c": 3 }]));
    assert_eq!(json!([base.actions, variant.actions]), json!([[[], ["Space"]], [[], ["KeyA"], ["KeyB"]]]));
    assert_eq!(variant.patches.iter().map(|patch| &patch.find).collect::<Vec<_>>(), ["family", "game"]);
}

#[test]
fn a_bad_manifest_is_refused_naming_file_and_key() {
    let source = |package: &str, version: &str, hash: &str| {
        format!(
            "license = 'MIT'\nsource = {{ registry = 'npm', package = '{package}', version = '{version}', hash = '{hash}' }}"
        )
    };
    let build = |source: &str, define: &str, output: &str| {
        let hash = "0".repeat(64);
        format!(
            "build = {{ sources = ['{source}'], defines = ['{define}'], output = '{output}', hash = 'sha256:{hash}' }}"
        )
    };
    for (extra, named) in [
        ("widht = 3", "unknown field `widht`"),
        ("frame_rate = 'fast'", "`frame_rate`"),
        ("frame_rate = 0", "`frame_rate`: 0 is not from 1 to 1000"),
        ("keys = ['Space', 'Left']", "`keys[1]`"),
        ("keys = ['Space']\nactions = [['KeyA']]", "`actions`: KeyA"),
        ("mouse = 'sometimes'", "`mouse`"),
        ("mouse_required = true", "`mouse_required`"),
        ("keys = ['Space']\njoystick.up = ['KeyW']", "`joystick`: KeyW is not among"),
        ("joystick.jump = []", "unknown field `jump`"),
        (&build("-o.c", "X", "a.wasm"), "`build.sources`"),
        (&build("../a.c", "X", "a.wasm"), "`build.sources`"),
        (&build("a.c", "X -lfoo", "a.wasm"), "`build.defines`"),
        (&build("a.c", "X", "../a.wasm"), "`build.output`"),
        ("clock = 'real'", "fixed or seeded"),
        ("touch = 'yes'", "`touch`"),
        ("tolerate = ['a', ' ']", "`tolerate[1]`: is empty"),
        ("entry = '../b/index.html'", "`entry`"),
        ("family = 'absent'", "`family`"),
        ("format = 3\nnew_key = 1", "`format`: this release reads formats 1 to 2, not 3"),
        ("patches = [{ file = 'a.js', find = 'x' }]", "`patches[0]`: missing field `replace`"),
        ("variants = [{ name = 'B-v0', width = 5000 }]", "`variants[0].width`"),
        ("variants = [{ width = 5 }]", "`variants[0].name`: is missing"),
        ("variants = [{ name = 'A-v0' }]", "`name`: A-v0 is already defined"),
        ("keys = [", "line 4"),
        (&source("a", "1.0.0", "md5:00"), "`source.hash`"),
        (&source("--registry=x", "1.0.0", HASH), "`source.package`"),
        (&source("owner/repository", "1.0.0", HASH), "`source.package`"),
        (&source("a", "file:../b", HASH), "`source.version`"),
        (&source("a", "1.0.0", HASH).replace("license", "author"), "`license`"),
    ] {
        assert_refused(&[("a/game.toml", format!("{MINIMAL}{extra}").as_bytes())], &["a/game.toml", named]);
    }
    assert_refused(&[("a/game.toml", b"name = 'A-v0'\nwidth = 3")], &["`height`: is missing"]);
    assert_refused(&[("a/game.toml", b"name = 'Caf\xe9'")], &["save it as UTF-8"]);
    assert_refused(&[("game.toml", MINIMAL.as_bytes())], &["give the folder above it"]);
    assert_refused(
        &[("a/game.toml", b"family = 'f'"), ("families/f/family.toml", b"heigth = 3")],
        &["family.toml", "heigth"],
    );
}

#[test]
fn files_load_the_same_as_people_save_them() {
    let manifest = format!(
        "{MINIMAL}author = 'Zoë'\nkeys = ['ArrowLeft']\nmouse = 'tap'\n[[patches]]\nfile = 'a.js'\nfind = '''\na\nb'''\nreplace = ''\n"
    );
    let list = "[\n{\"name\": \"B-v0\", \"width\": 3, \"height\": 2,\n\"key_whitelist\": [\"ArrowLeft\"], \"mouseType\": \"tap\"}\n]\n";
    for (name, clean) in [("a/game.toml", manifest.as_str()), ("spec.json", list)] {
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [
            clean.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}\n\n{clean}  \n\n").into_bytes(),
            clean.replace("ArrowLeft", " arrowleft").replace("tap", "Tap").into_bytes(),
            utf16,
        ] {
            assert_eq!(load(&[(name, &saved)]).unwrap(), load(&[(name, clean.as_bytes())]).unwrap());
        }
    }
}

#[test]
fn the_original_s_layout_loads_beside_ours() {
    let list = json!([
        { "name": "B-v1", "variant_of": "B-v0", "options": { "level": 2 } },
        { "name": "B-v0", "base": "http://example.com/b/", "width": 3, "height": 2, "all_canvas": true, "key_whitelist": ["Space"],
          "mouseType": "general", "mouseRequired": true, "resources": ["x"], "processors": [], "metadata": {},
          "top_injections": [], "bottom_injections": [] },
        { "name": "C-v0", "width": 1, "height": 1 },
    ]);
    let list = list.to_string();
    let files = [
        ("spec.json", list.as_bytes()),
        ("C-v0/info.json", br#"{"width": 9, "height": 9}"#),
        ("a/game.toml", MINIMAL.as_bytes()),
    ];
    let specs = load(&files).unwrap();
    let [_, base, variant, described] = &specs[..] else { panic!("{specs:?}") };
    assert_eq!((base.layout, base.frame_rate, base.base_url.as_str()), (Layout::Original, 30, "http://example.com/b/"));
    assert_eq!((variant.entry.as_str(), variant.width, variant.all_canvas), ("B-v0/index.html", 3, true));
    assert_eq!((&variant.key_whitelist[..], variant.mouse_type), (&[Key::Space][..], MouseType::General));
    assert_eq!((&variant.options["level"], described.width), (&json!(2), 9));

    let unknown_key = folder(&[("spec.json", br#"[{"name": "B", "width": 1, "height": 1, "allCanvas": true}]"#)]);
    let scan = scan_games(unknown_key.path()).unwrap();
    let [warning] = scan.warnings() else { panic!("{:?}", scan.warnings()) };
    assert!(warning.to_string().contains("allCanvas`: is unknown, and ignored"), "{warning}");
    assert!(scan.errors().next().is_none() && !scan.specs().next().unwrap().all_canvas);
    assert_refused(&[("spec.json", br#"[{"name": "B", "width": "1"}]"#)], &["`[0].width`"]);
    assert_refused(&[("spec.json", br#"[{"name": "B", "variant_of": "Z"}]"#)], &["no base game is named Z"]);
}

#[test]
fn the_registry_embeds_each_game_and_refuses_one_without_its_page() {
    let (games, out) = (folder(&[("a/game.toml", MINIMAL.as_bytes())]), TempDir::new().unwrap());
    let message = write_registry(games.path(), out.path()).unwrap_err().to_string();
    assert!(message.contains("a/game.toml: key `entry`"), "{message}");

    fs::write(games.path().join("a/index.html"), "").unwrap();
    write_registry(games.path(), out.path()).unwrap();
    let specs: Vec<EnvSpec> = serde_json::from_slice(&fs::read(out.path().join("specs.json")).unwrap()).unwrap();
    assert_eq!(specs[0].files, Files::BuiltIn(vec!["a".into()]));
    assert!(fs::read_to_string(out.path().join("files.rs")).unwrap().contains("(\"a/index.html\", include_bytes!("));
}
