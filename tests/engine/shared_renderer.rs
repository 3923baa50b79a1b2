//! Slots that share a renderer.

use std::time::Duration;

use muniverse::{Batch, Event, Key, LogKind, VecEnv, VecOptions};
use serde_json::{Value, json};

use crate::backends::backends;
use crate::fixture::*;

fn open(fixture: &Fixture) -> VecEnv {
    let env = fixture.options.clone();
    let options = VecOptions { env, state: true, browsers: Some(1), renderers: Some(1), ..VecOptions::default() };
    let mut envs = VecEnv::with_options(fixture.spec().unwrap(), 3, options).unwrap();
    envs.reset(Some(1)).unwrap();
    envs
}

fn sharing(script: &str) -> Fixture {
    Fixture::script(script).manifest("share_renderer = true")
}

/// A step with this key in slot 0.
fn press(envs: &mut VecEnv, key: Key) -> muniverse::Result<Batch> {
    envs.step(STEP, &[vec![Event::key_down(key)], Vec::new(), Vec::new()])
}

fn states(batch: Batch) -> Vec<Value> {
    batch.outcomes.into_iter().map(|outcome| outcome.moment.state.unwrap()).collect()
}

fn have_moved(envs: &VecEnv) -> [bool; 3] {
    [0, 1, 2].map(|slot| envs.log_entries(slot).unwrap().iter().any(|entry| entry.kind == LogKind::OwnRenderer))
}

#[test]
fn storage_the_name_focus_and_channels_are_each_slot_s_own_and_last_one_episode() {
    let page = "<input id=field><script>
        const look = () => [localStorage.a, sessionStorage.a, window.name, document.activeElement.id, document.hasFocus(), top == self, history.length].join();
        new BroadcastChannel('all').onmessage = () => seen.push('heard');
        onstorage = () => seen.push('storage');
        onkeydown = ({ code }) => {
            if (code == 'Space') { localStorage.a = sessionStorage.a = window.name = 1; field.focus(); new BroadcastChannel('all').postMessage(1) }
        };
        muniverse.state = () => [look(), ...seen]</script>";
    for backend in backends() {
        let fixture = Fixture::page(page).manifest("share_renderer = true").with(|options| options.backend = backend);
        let mut envs = open(&fixture);
        let untouched = json!([",,,,true,true,1"]);
        press(&mut envs, Key::Space).unwrap();
        let after = states(press(&mut envs, Key::KeyA).unwrap());
        assert_eq!(after, [json!(["1,1,1,field,true,true,1", "heard"]), untouched.clone(), untouched.clone()]);
        assert_eq!(states(envs.reset(Some(1)).unwrap()), vec![untouched; 3]);
        assert_eq!(have_moved(&envs), [false; 3]);
    }
}

#[test]
fn slots_have_one_process_that_resets_keep_unless_they_are_isolated_or_unproved() {
    let renderers = |envs: &VecEnv| {
        let group = envs.browser(0).unwrap().process_group.unwrap().to_string();
        let found = crate::system::output("pgrep", &["-g", &group, "-f", "type=renderer"]);
        found.lines().map(String::from).collect::<Vec<_>>()
    };
    // Under another name, the browser is not shared with other tests.
    let folder = tempfile::tempdir().unwrap();
    let browser = folder.path().join("browser");
    std::os::unix::fs::symlink(muniverse::find_browser().unwrap(), &browser).unwrap();
    let local = |fixture: Fixture| fixture.with(|options| options.browser = Some(browser.clone()));
    let fixture = local(sharing(""));
    let mut envs = open(&fixture);
    eventually("the slots have one renderer", || renderers(&envs).len() < 3);
    let before = renderers(&envs);
    envs.reset(None).unwrap();
    assert!(renderers(&envs).iter().all(|id| before.contains(id)));
    drop(envs);
    for fixture in [sharing("").with(|options| options.isolate = true), Fixture::script("")] {
        assert!(renderers(&open(&local(fixture))).len() >= 3);
    }
}

#[test]
fn an_episode_that_uses_what_would_be_shared_goes_on_in_its_own_renderer() {
    for (using, result) in [
        ("document.cookie = 'a=1'; seen.push(document.cookie)", json!("a=1")),
        ("indexedDB.open('a').onupgradeneeded = () => seen.push('new')", json!("new")),
        (
            "new Worker(URL.createObjectURL(new Blob(['postMessage(5)']))).onmessage = ({ data }) => seen.push(data)",
            json!(5),
        ),
    ] {
        let fixture = sharing(&format!(
            "onkeydown = ({{ code }}) => {{ if (code == 'KeyA') seen.push(code); else {{ {using} }} }}"
        ));
        let mut envs = open(&fixture);
        press(&mut envs, Key::KeyA).unwrap();
        assert_eq!(states(press(&mut envs, Key::Space).unwrap()), [json!(["KeyA", result]), json!([]), json!([])]);
        assert_eq!(have_moved(&envs), [true, false, false], "{using}");
    }
}

#[test]
fn a_slot_that_hangs_costs_its_neighbours_only_time() {
    let page =
        "setInterval(() => seen.push(Math.random()), 60); onkeydown = ({ code }) => { while (code == 'ShiftLeft'); }";
    let fixture = sharing(page).with(|options| options.timeout = Duration::from_secs(8));
    let (mut calm, mut troubled) = (open(&fixture), open(&fixture));
    [&mut calm, &mut troubled].into_iter().for_each(|envs| drop(press(envs, Key::KeyA).unwrap()));
    assert_says(&press(&mut troubled, Key::ShiftLeft).unwrap_err(), &["slot 0", "did not finish a step"]);
    troubled.recv_all().unwrap();
    troubled.reset_slots(&[(0, Some(1))]).unwrap();
    press(&mut calm, Key::KeyA).unwrap();
    assert_eq!(
        states(press(&mut troubled, Key::KeyA).unwrap())[1..],
        states(press(&mut calm, Key::KeyA).unwrap())[1..]
    );
    assert_eq!(have_moved(&troubled)[1..], [true; 2]);
}

#[test]
fn what_the_renderer_has_loaded_before_arrives_no_sooner() {
    let page = "const dot = Object.assign(document.createElement('canvas'), { width: 3, height: 3 }).toDataURL();
        for (const src of ['a.png', dot]) {
            const image = Object.assign(new Image(), { src, onload: () => seen.push(Object.assign(new Image(), { src }).width) });
            seen.push(image.complete, image.width, image.src.endsWith(src), image.getAttribute('src') == src);
        }
        const font = new FontFace('a', 'url(absent.woff)'); font.load().catch(() => seen.push('no font')); seen.push(font.status)";
    let fixture = sharing(page).file("a.png", png([1, 2, 3]));
    let (mut envs, mut lone) = (open(&fixture), fixture.try_open().unwrap());
    lone.reset(Some(1)).unwrap();
    for _ in 0..2 {
        assert_eq!(states(envs.reset(Some(1)).unwrap()), vec![lone.state().unwrap(); 3]);
    }
}
