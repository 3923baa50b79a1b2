//! Machines that are not set up like ours: other fonts, locales, limits and browsers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use crate::system::{announce_skip, eventually, has_docker, output};
use crate::{fails_saying, muniverse, succeeds};

const RUN: &str = "run ProbeCanvas-v0 --json --seed 1 --steps 5";

/// Our command with these arguments, as `"$@"` in a shell script.
fn in_shell(script: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, "sh", env!("CARGO_BIN_EXE_muniverse")]).args(arguments.split_whitespace());
    command
}

/// Written by another process, since a file that any of our forks holds open for writing cannot be run.
pub(crate) fn write_script(path: &Path, script: &str) {
    output("sh", &["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0"; chmod +x "$0""#, path.to_str().unwrap(), script]);
}

fn path_with(first: &Path) -> String {
    format!("{}:{}", first.display(), std::env::var("PATH").unwrap())
}

#[test]
fn the_locale_and_the_user_s_font_settings_change_only_the_system_s_fonts() {
    let settings = TempDir::new().unwrap();
    let config =
        "<fontconfig><match><edit name='family' mode='assign' binding='strong'><string>DejaVu Serif</string></edit>
        </match><match target='font'><edit name='antialias'><bool>false</bool></edit></match></fontconfig>";
    fs::create_dir(settings.path().join("fontconfig")).unwrap();
    fs::write(settings.path().join("fontconfig/fonts.conf"), config).unwrap();
    let is_the_same = |arguments: &str| {
        let mut elsewhere = muniverse(arguments);
        elsewhere
            .env("XDG_CONFIG_HOME", settings.path())
            .envs(["LANG", "LC_ALL", "FC_LANG"].map(|name| (name, "ja_JP.UTF-8")));
        succeeds(&mut elsewhere) == succeeds(&mut muniverse(arguments))
    };
    for game in ["OfflinexAsteroids-v0", "ProbeDom-v0", "TerminalTetris-v0"] {
        assert!(is_the_same(&format!("run {game} --json --seed 1 --steps 5")), "{game}");
    }
    assert!(!is_the_same(&format!("{RUN} --fonts system")));
}

#[test]
fn a_built_in_game_needs_no_cache_and_docker_gives_its_digest() {
    let local = succeeds(muniverse(RUN).env("MUNIVERSE_CACHE", "/dev/null/absent"));
    if has_docker() {
        assert_eq!(succeeds(&mut muniverse(&format!("{RUN} --backend docker"))), local);
    }
}

#[test]
fn play_goes_on_after_a_stop_that_is_longer_than_the_timeout() {
    let folder = TempDir::new().unwrap();
    let arguments = "run ProbeDom-v0 --json --seed 1 --steps 60 --timeout 10 --inputs-only --record";
    let expected = succeeds(muniverse(arguments).arg(folder.path().join("alone")));
    let recordings = folder.path().join("stopped");
    let run = muniverse(arguments).arg(&recordings).args(["--sleep", "0.1"]).stdout(Stdio::piped()).spawn().unwrap();
    eventually("it plays", || recordings.exists());
    // A scheduler stops the browser too, so no reply is waiting when play goes on.
    let children = output("pgrep", &["-P", &run.id().to_string()]);
    let groups: Vec<_> = children.lines().map(|id| format!("-{id}")).collect();
    let signal_browser = |signal: &str| {
        for group in &groups {
            Command::new("kill").args(["-s", signal, "--", group]).stderr(Stdio::null()).status().unwrap();
        }
    };
    signal_browser("STOP");
    // By now a step is waiting for the browser.
    std::thread::sleep(Duration::from_millis(500));
    kill_process(Pid::from_child(&run), Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_secs(11));
    kill_process(Pid::from_child(&run), Signal::CONT).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    signal_browser("CONT");
    assert_eq!(String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap(), expected);
}

#[test]
fn a_limit_that_is_too_low_for_the_browser_is_named() {
    for (limit, named) in [("-n 40", "40 open files"), ("-f 100", "`ulimit -f`"), ("-v 2000000", "`ulimit -v`")] {
        fails_saying(
            &mut in_shell(&format!(r#"ulimit {limit}; exec "$@""#), &format!("{RUN} --timeout 10 --backend local")),
            &[named],
        );
    }
}

#[test]
fn where_the_sandbox_cannot_start_the_error_names_each_way_to_go_without() {
    // A user who may make no user namespace of their own, as on Ubuntu.
    let script = r#"exec unshare --map-user=1000 --map-group=1000 --keep-caps sh -c \
        'echo 0 >/proc/sys/user/max_user_namespaces && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"' sh "$@""#;
    if !in_shell(script, "--version").output().unwrap().status.success() {
        return announce_skip("without user namespaces");
    }
    let run = |flags: &str| {
        let mut command = in_shell(script, &format!("{RUN} {flags}"));
        command.env("DOCKER_HOST", "unix:///absent.sock").env_remove("MUNIVERSE_SANDBOX");
        command
    };
    fails_saying(&mut run(""), &["sandbox=False", "--no-sandbox", "MUNIVERSE_SANDBOX=0", "Docker would do instead"]);
    let expected = succeeds(&mut muniverse(RUN));
    assert_eq!(succeeds(&mut run("--no-sandbox")), expected);
    assert_eq!(succeeds(run("").env("MUNIVERSE_SANDBOX", "0")), expected);
    fails_saying(run("").env("MUNIVERSE_SANDBOX", "maybe"), &["use 0 or 1"]);
}

#[test]
fn a_browser_that_cannot_start_is_passed_over_for_the_next_or_for_docker() {
    let stubs = TempDir::new().unwrap();
    write_script(&stubs.path().join("chromium-headless-shell"), "echo 'requires the chromium snap' >&2; exit 1");
    let run = |path: &str| {
        let mut command = muniverse(RUN);
        command.env("PATH", path).env_remove("MUNIVERSE_CHROME");
        command
    };
    let expected = succeeds(&mut muniverse(RUN));
    assert_eq!(succeeds(run(&path_with(stubs.path())).env("DOCKER_HOST", "unix:///absent.sock")), expected);
    let stubs_alone = stubs.path().to_str().unwrap();
    fails_saying(
        run(stubs_alone).env("DOCKER_HOST", "unix:///absent.sock"),
        &["requires the chromium snap", "DOCKER_HOST"],
    );
    if has_docker() {
        assert_eq!(succeeds(&mut run(stubs_alone)), expected);
    }
}

#[test]
fn a_long_temporary_folder_does_for_full_chrome_and_for_docker() {
    let root = TempDir::new().unwrap();
    let long: PathBuf = root.path().join("a".repeat(120));
    fs::create_dir(&long).unwrap();
    let full = ["chromium", "google-chrome-stable"]
        .into_iter()
        .find(|name| Command::new(name).arg("--version").output().is_ok());
    let Some(full) = full else { return announce_skip("without full Chrome") };
    succeeds(muniverse(RUN).env("TMPDIR", &long).env("MUNIVERSE_CHROME", full));
    if has_docker() {
        succeeds(muniverse(&format!("{RUN} --backend docker")).env("TMPDIR", &long));
    }
    assert_eq!(fs::read_dir(&long).unwrap().count(), 0);
}

#[test]
fn list_and_doctor_say_which_games_cannot_be_fetched_and_the_cure() {
    let cache = TempDir::new().unwrap();
    let bare = |arguments: &str| {
        let mut command = muniverse(arguments);
        command.env("MUNIVERSE_CACHE", cache.path()).env("PATH", "/absent").env("DOCKER_HOST", "unix:///absent.sock");
        command.output().unwrap()
    };
    for said in [bare("list").stderr, bare("doctor").stdout].map(crate::text) {
        assert!(
            said.contains("OcamlBoulders-v0") && said.contains("cannot be fetched here: `npm` was not found; install"),
            "{said}"
        );
    }
    let games: Vec<Value> = serde_json::from_slice(&bare("list --json").stdout).unwrap();
    let problem = |name: &str| games.iter().find(|game| game["name"] == name).unwrap()["fetch_problem"].clone();
    assert!(
        problem("ProbeDom-v0").is_null() && problem("OfflinexAsteroids-v0").as_str().unwrap().contains("install pip")
    );
}

#[test]
fn an_unknown_key_or_a_broken_neighbour_is_a_warning_but_fails_a_check_of_all() {
    let games = TempDir::new().unwrap();
    for (file, text) in
        [("Old-v0/info.json", r#"{"width": 9, "height": 9, "comment": ""}"#), ("bad/game.toml", "name =")]
    {
        let path = games.path().join(file);
        fs::create_dir(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let said = muniverse("list --games-dir").arg(games.path()).output().unwrap();
    let (listed, warned) = (crate::text(said.stdout), crate::text(said.stderr));
    assert!(said.status.success() && listed.contains("Old-v0"));
    assert!(warned.contains("`comment`: is unknown, and ignored") && warned.contains("bad/game.toml"), "{warned}");
    fails_saying(muniverse("check --all --games-dir").arg(games.path()), &["bad/game.toml"]);
}
