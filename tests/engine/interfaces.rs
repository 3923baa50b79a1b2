//! Every member of the browser's interfaces that can answer later, or read real progress, is classed in
//! `interfaces.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::sync_channel;

use muniverse_chrome::{Browser, Deadline, Response, Route, Tab, TabConfig};
use serde_json::json;

use crate::fixture::*;

const LIST: &str = include_str!("interfaces.txt");
const WALK: &str = include_str!("interfaces.js");

struct Group {
    class: &'static str,
    /// A file of the runtime, what was removed, or words of the manual.
    evidence: &'static str,
    members: Vec<String>,
}

/// The browser version that the list is for, and its groups.
fn list() -> (u32, Vec<Group>) {
    let mut lines = LIST.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let version = lines.next().unwrap().strip_prefix("Chrome ").unwrap().parse().unwrap();
    let mut groups = Vec::<Group>::new();
    for line in lines {
        let (first, rest) = line.trim().split_once(' ').unwrap();
        match first.strip_suffix(':') {
            Some(interface) => {
                groups.last_mut().unwrap().members.extend(rest.split(' ').map(|member| format!("{interface}.{member}")))
            }
            None => groups.push(Group { class: first, evidence: rest, members: Vec::new() }),
        }
    }
    (version, groups)
}

/// The browser's version, and what the walk finds in a window and a worker that lack our runtime.
fn walk() -> (u32, BTreeSet<String>) {
    let deadline = Deadline::after(60 * SECOND);
    let browser = Browser::launch(&muniverse::find_browser().unwrap(), false, deadline).unwrap();
    let respond = |url: &str| {
        let (kind, body) = match url.ends_with("worker.js") {
            true => ("text/javascript", format!("{WALK} postMessage(walkInterfaces())")),
            false => {
                let report = "new Worker('worker.js').onmessage = ({ data }) => tell(JSON.stringify([...data, ...walkInterfaces()]))";
                ("text/html", format!("<script>{WALK} {report}</script>"))
            }
        };
        // Some interfaces exist only in an isolated page.
        let headers = [
            ("content-type", kind),
            ("cross-origin-opener-policy", "same-origin"),
            ("cross-origin-embedder-policy", "require-corp"),
        ];
        Response { status: 200, headers: headers.map(|(name, value)| (name, value.into())).into(), body: body.into() }
    };
    let (sender, report) = sync_channel(1);
    let config = TabConfig {
        width: 8,
        height: 8,
        route: Route::Function(Arc::new(respond)),
        script: String::new(),
        worker_script: "",
        binding: Some(("tell", sender)),
        url: "http://localhost/".into(),
        logger: Arc::new(drop),
    };
    let _tab = Tab::open(&browser, config, deadline).unwrap();
    let version = browser.product().split(['/', '.']).nth(1).unwrap().parse().unwrap();
    (version, serde_json::from_str(&report.recv_timeout(60 * SECOND).unwrap()).unwrap())
}

#[test]
fn every_member_that_can_answer_later_is_classed() {
    let ((listed_version, groups), (version, mut found)) = (list(), walk());
    assert!(["self.fetch", "Blob.text", "Worker.on*", "Performance.now"].iter().all(|known| found.contains(*known)));
    found.retain(|member| !groups.iter().any(|group| group.members.contains(member)));
    let mut by_interface = BTreeMap::<_, String>::new();
    for (interface, member) in found.iter().filter_map(|member| member.split_once('.')) {
        by_interface.entry(interface).or_default().extend([" ", member]);
    }
    let lines: String = by_interface.iter().map(|(interface, members)| format!("  {interface}:{members}\n")).collect();
    let message = format!("Chrome {version} has members that tests/engine/interfaces.txt does not class:\n{lines}");
    assert!(found.is_empty() || version > listed_version, "{message}");
    if !found.is_empty() {
        // The harness would hide `eprintln!` in a test that passes.
        std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes()).unwrap();
    }
}

#[test]
fn each_class_has_its_evidence() {
    let read = |path: &str| std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let (manual, mut removed) = (read("docs/exactness.md"), Vec::new());
    for Group { class, evidence, members } in list().1 {
        match class {
            "held" => {
                let source = read(&format!("src/page/{}", evidence.split(' ').next().unwrap()));
                // Words after the file's name say how it holds members that it does not name.
                let is_named = |member: &&String| member.split('.').any(|name| source.contains(name));
                let unnamed: Vec<_> =
                    members.iter().filter(|member| !is_named(member) && !evidence.contains(' ')).collect();
                assert!(unnamed.is_empty(), "{evidence} does not name {unnamed:?}");
            }
            "removed" if evidence == "themselves" => removed.extend(members),
            "removed" => removed.extend(evidence.split(' ').map(str::to_owned)),
            "documented" => assert!(manual.contains(evidence), "docs/exactness.md does not say {evidence:?}"),
            other => panic!("{other} is not a class"),
        }
    }
    let present = "const isPresent = (path) => {
        const [name, member] = path.split('.');
        return [self[name], self[name]?.prototype].some((owner) => owner && (!member || member == 'on*' || member in owner));
    };";
    let script = format!("{present} const left = {}.filter(isPresent);", json!(removed));
    let mut game = Fixture::script(&format!(
        "{script} seen.push(...left); new Worker('worker.js').onmessage = ({{ data }}) => seen.push(data)"
    ))
    .manifest("isolated = true")
    .file("worker.js", format!("{script} postMessage(left)"))
    .start();
    assert_eq!(game.seen(), json!([[]]));
}
