//! The Docker backend, on a real engine.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use muniverse::{Backend, Env, Event, Key, Obs, Options, Step, spec_for_name};
use serde_json::{Value, json};

use crate::backends::*;
use crate::fixture::*;

const PROBES: [&str; 3] = ["ProbeCanvas-v0", "ProbeGl-v0", "ProbeDom-v0"];

/// Our image, with `command` run on top.
pub fn derived_image(name: &str, command: &str) -> String {
    static BUILDING: Mutex<()> = Mutex::new(());
    let _alone = BUILDING.lock().unwrap();
    muniverse::docker::image_id().unwrap().unwrap_or_else(|| muniverse::docker::build_image(false).unwrap());
    let tag = format!("muniverse-test:{name}");
    let mut build = Command::new("docker");
    let mut build = build
        .args(["build", "--quiet", "--network=none", "--tag", &tag, "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    write!(build.stdin.take().unwrap(), "FROM {}\nUSER 0\nRUN true; {command}", muniverse::docker::image_name())
        .unwrap();
    let built = build.wait_with_output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    tag
}

fn in_docker() -> Options {
    Options { backend: Backend::Docker, ..Options::default() }
}

/// Without `socat`, a container cannot use the mounted socket.
fn over_devtools() -> Options {
    Options { custom_image: Some(derived_image("no-socat", "rm /usr/bin/socat")), ..Options::default() }
}

pub fn play(name: &str, options: Options) -> (Env, Vec<(Step, Obs)>) {
    let mut env = Env::with_options(spec_for_name(name).unwrap(), options).unwrap();
    env.reset(Some(3)).unwrap();
    let steps = (0..30).map(|_| env.step_and_observe(STEP, &[Event::key_down(Key::ArrowLeft)]).unwrap()).collect();
    (env, steps)
}

/// Fonts differ from one machine to another, and the probes draw their score.
#[track_caller]
pub fn assert_like_local(name: &str, played: &[(Step, Obs)]) {
    let (_, local) = play(name, Options::default());
    assert!(local.iter().any(|(step, _)| step.reward > 0.0));
    for ((step, frame), (local_step, local_frame)) in played.iter().zip(&local) {
        assert!(step == local_step && difference(frame, local_frame).1 < 1.0, "{name}");
    }
}

#[test]
fn games_play_as_they_do_locally_over_either_link_and_share_a_container() {
    if !has_docker() {
        return;
    }
    let direct = PROBES.map(|name| play(name, in_docker()));
    let first = direct[0].0.browser().unwrap();
    assert!(first.version.starts_with("HeadlessChrome/") && first.fast_screenshots && first.container_id.is_some());
    assert_eq!(first.image_id, muniverse::docker::image_id().unwrap());
    for (name, (env, played)) in PROBES.iter().zip(&direct) {
        assert_eq!(env.browser().unwrap().container_id, first.container_id);
        assert_like_local(name, played);
        let (env, same) = play(name, over_devtools());
        assert!(!env.browser().unwrap().direct_link && same == *played, "{name}");
    }
}

#[test]
fn a_games_folder_with_workers_and_slow_files_works_over_either_link() {
    if !has_docker() {
        return;
    }
    for options in [in_docker(), over_devtools()] {
        let mut game = Fixture::script("setTimeout(() => { new Worker('worker.js').onmessage = ({ data }) => seen.push(data); import('./level.js'); }, 10)")
            .file("worker.js", "fetch('big.bin').then((response) => response.bytes()).then((bytes) => postMessage([bytes.length, performance.now()]))")
            .file("big.bin", vec![7; 5 << 20])
            .slow_file("level.js", "seen.push('level')", millis(200))
            .with(|given| *given = options.clone())
            .start();
        let mut seen: Vec<Value> = serde_json::from_value(game.after(STEP)).unwrap();
        seen.sort_by_key(Value::to_string);
        assert_eq!(seen, [json!("level"), json!([5 << 20, 10])]);
        crate::serving::assert_serves_as_the_manifest_says(&options);
        crate::confinement::assert_reaches_no_other_port(options);
    }
}

#[test]
fn a_container_is_locked_down_and_goes_when_closed() {
    if !has_docker() {
        return;
    }
    let (mut env, _) = play("ProbeDom-v0", own_browser(Backend::Docker));
    let id = env.browser().unwrap().container_id.unwrap();
    let inspected = serde_json::from_str::<Value>(&output("docker", &["inspect", &id])).unwrap()[0].take();
    let host = &inspected["HostConfig"];
    assert_eq!(
        json!([
            host["NetworkMode"],
            host["ReadonlyRootfs"],
            host["AutoRemove"],
            host["Init"],
            host["Memory"],
            host["PidsLimit"],
            host["ShmSize"]
        ]),
        json!(["none", true, true, true, 8_u64 << 30, 8192, 512 << 20])
    );
    assert_eq!(inspected["Config"]["Labels"]["muniverse.owner"], std::process::id().to_string());
    assert_eq!(output("docker", &["port", &id]), "");
    let inside = "id -u; grep -E 'CapBnd|NoNewPrivs' /proc/1/status; touch /var/tmp/a 2>/dev/null || echo read-only; grep -c eth /proc/net/dev; true";
    assert_eq!(
        output("docker", &["exec", &id, "sh", "-c", inside]),
        "1000\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\nread-only\n0"
    );

    env.close().unwrap();
    assert_eq!(output("docker", &["ps", "--all", "--quiet", "--filter", &format!("id={id}")]), "");
}

#[test]
fn an_unusable_image_is_an_error_that_says_why() {
    if !has_docker() {
        return;
    }
    let refusal = |image: &str| {
        let options = Options { custom_image: Some(image.into()), ..Options::default() };
        Env::with_options(spec_for_name("ProbeDom-v0").unwrap(), options).unwrap_err()
    };
    assert_says(
        &refusal(&derived_image("no-browser", "rm /usr/bin/chromium-headless-shell")),
        &["no headless shell or Chrome"],
    );
    assert_says(&refusal("../containers?all"), &["is not the name of an image"]);
}
