//! The pinned fonts, and what recordings and snapshots say of theirs.

use std::collections::HashSet;

use muniverse::{Backend, Environment, Error, Fonts, Options, RecordEnv, Recording, Replay, Snapshot};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::backends::*;
use crate::fixture::*;

/// A line for each kind of font, script and emoji. Its score is the width of one that systems rarely have a font for.
fn specimen() -> Fixture {
    Fixture::page(
        "<p style='margin: 0; font: 14px serif'>Serif <b>bold</b> <i>ΑЖ</i> <tt>mono ┼█</tt> <span style='font-family: Arial'>
        Sans ♞ שלום مرحبا</span> <span lang=ja>アイ漢字</span> 한글 💀🩷 <button>OK</button><input value=text size=3>
        <script>points = 0; const pen = new OffscreenCanvas(1, 1).getContext('2d');
        onkeydown = () => { pen.font = '50px Droid Sans Fallback'; points = pen.measureText('Wi').width }</script>",
    )
    .manifest("width = 240\nheight = 90")
}

#[test]
fn every_script_and_emoji_of_our_games_has_glyphs_of_its_own() {
    let characters = "AЖΩ┼█▲♞⏸アイ漢字한💀💎🩷🥊\u{10fffd}";
    let script = format!(
        "const pen = new OffscreenCanvas(40, 40).getContext('2d'); pen.font = '24px sans-serif';
        for (const each of {}) {{
          pen.clearRect(0, 0, 40, 40); pen.fillText(each, 4, 30);
          seen.push(pen.getImageData(0, 0, 40, 40).data.reduce((hash, byte) => hash * 31 + byte | 0));
        }}",
        json!(characters)
    );
    let shapes = Fixture::script(&script).start().seen();
    // The last character has no glyph, and any other that lacked one would look the same.
    let different: HashSet<_> = shapes.as_array().unwrap().iter().map(Value::to_string).collect();
    assert_eq!(different.len(), characters.chars().count(), "{shapes}");
}

#[test]
fn a_local_browser_and_the_docker_image_of_its_version_draw_the_same_text() {
    if !has_docker() {
        return;
    }
    let [mut local, mut docker] =
        [Backend::Local, Backend::Docker].map(|backend| specimen().with(|options| options.backend = backend).start());
    let [here, there] = [&local, &docker].map(|game| game.env.browser().unwrap());
    assert_eq!((here.fonts, there.fonts), (Fonts::Pinned, Fonts::Pinned));
    assert_eq!(local.observe(), docker.observe(), "{} and {}", here.version, there.version);
}

#[test]
fn a_recording_replays_with_the_fonts_that_it_had_and_a_divergence_names_others() {
    for (fonts, other) in [(Fonts::Pinned, Fonts::System), (Fonts::System, Fonts::Pinned)] {
        let (fixture, folder) = (specimen().with(|options| options.fonts = Some(fonts)), TempDir::new().unwrap());
        let mut env = RecordEnv::new(fixture.try_open().unwrap(), folder.path());
        env.reset(Some(1)).and_then(|()| env.observe()).unwrap();
        let recording = Recording::open(env.finish().unwrap().unwrap().path()).unwrap();
        assert_eq!(recording.setup().unwrap().fonts, fonts);
        let games_dir = Some(fixture.path("..").canonicalize().unwrap());
        let replay =
            |fonts| Replay::open(&recording, Options { fonts, games_dir: games_dir.clone(), ..Options::default() });
        replay(None).unwrap().verify().unwrap();
        assert_says(
            &replay(Some(other)).unwrap().verify().unwrap_err(),
            &["step 0 differs", "the fonts are the", "as before"],
        );
    }
}

#[test]
fn a_snapshot_is_restored_with_its_own_fonts_and_the_next_episode_has_the_usual_ones() {
    let fixture = specimen();
    let open =
        |fonts| muniverse::Env::with_options(fixture.spec().unwrap(), Options { fonts, ..Options::default() }).unwrap();
    let mut system = open(Some(Fonts::System));
    system.reset(Some(1)).and_then(|()| system.step(STEP, &["+Space".parse().unwrap()])).unwrap();
    let snapshot = Snapshot::from_bytes(&system.save().unwrap().to_bytes()).unwrap();
    assert_eq!(snapshot.fonts(), Fonts::System);

    let mut usual = open(None);
    usual.reset(Some(1)).and_then(|()| usual.restore(&snapshot)).unwrap();
    assert_eq!((usual.observe().unwrap(), usual.save().unwrap()), (system.observe().unwrap(), snapshot.clone()));
    usual.reset(Some(1)).unwrap();
    assert_eq!(usual.save().unwrap().fonts(), Fonts::Pinned);
    let refusal = open(Some(Fonts::Pinned)).restore(&snapshot).unwrap_err();
    assert!(matches!(refusal, Error::Diverged { step: 1, .. }));
    assert_says(&refusal, &["the fonts are the pinned ones, not the system's"]);
}
