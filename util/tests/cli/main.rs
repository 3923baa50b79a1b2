//! The `muniverse` command, run as a user runs it.

mod browser_download;
mod checking;
mod classic;
mod commands;
mod docker;
mod fetching;
mod finding;
mod machines;
mod menus;
mod own_games;
mod ownership;
mod recordings;
#[path = "../../../tests/engine/system.rs"]
mod system;

use std::process::{Command, Output};

/// Canvas, WebGL and DOM, with keys and with the mouse. `make check-games` covers the whole catalogue.
const EACH_KIND: [&str; 6] = [
    "OfflinexAsteroids-v0",
    "NewbieCards-v0",
    "LittleFlappy-v0",
    "LittleBreakout-v0",
    "Game2048-v0",
    "OcamlMinesweeper-v0",
];

fn muniverse(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_muniverse"));
    command.args(arguments.split_whitespace());
    command
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", text(stderr));
    text(stdout)
}

#[track_caller]
fn fails_saying(command: &mut Command, parts: &[&str]) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let said = text(stdout) + &text(stderr);
    assert!(
        matches!(status.code(), Some(1 | 2)) && parts.iter().all(|part| said.contains(part)),
        "{status}: {said:?} lacks one of {parts:?}"
    );
}
