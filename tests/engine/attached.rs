//! A Chrome and a web server that the user runs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use muniverse::{Backend, Env, Options, spec_for_name};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::backends::output;
use crate::docker::{assert_like_local, play};
use crate::fixture::*;

/// A process group of ours, ended on drop.
struct Running {
    child: Child,
    address: String,
}

impl Running {
    /// Reads the address from the first line that has `127.0.0.1:PORT` in it.
    fn start(command: &mut Command) -> Self {
        let (output, input) = std::io::pipe().unwrap();
        let child = command
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(input.try_clone().unwrap())
            .stderr(input)
            .spawn()
            .unwrap();
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let port = lines.find_map(|line| Some(line.split_once("127.0.0.1:")?.1.split('/').next()?.to_owned())).unwrap();
        std::thread::spawn(move || lines.count());
        Self { child, address: format!("localhost:{port}") }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        output("sh", &["-c", &format!("kill -s KILL -- -{}", self.child.id())]);
        self.child.wait().unwrap();
    }
}

fn open_pages(chrome: &Running) -> usize {
    let script =
        "import sys, urllib.request as r; print(r.build_opener(r.ProxyHandler({})).open(sys.argv[1]).read().decode())";
    let listing = output("python3", &["-c", script, &format!("http://{}/json/list", chrome.address)]);
    serde_json::from_str::<Vec<Value>>(&listing).unwrap().iter().filter(|target| target["type"] == "page").count()
}

#[test]
fn games_play_in_the_user_s_chrome_which_is_left_running() {
    let folder = TempDir::new().unwrap();
    let games = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("games/probe");
    for (name, source) in [("ProbeCanvas-v0", "probe-canvas"), ("ProbeDom-v0", "probe-dom")] {
        fs::create_dir(folder.path().join(name)).unwrap();
        fs::copy(games.join(source).join("index.html"), folder.path().join(name).join("index.html")).unwrap();
        fs::copy(games.join("shared/game.js"), folder.path().join(name).join("game.js")).unwrap();
    }
    let other_port = TcpListener::bind("127.0.0.1:0").unwrap();
    other_port.set_nonblocking(true).unwrap();
    let page = format!(
        "<script>seen = [navigator.language, ...navigator.languages]; muniverse = {{ init() {{}}, score: () => 0, done: () => false, state: () => seen }};
        fetch('http://{}/').catch(() => seen.push('refused')); setTimeout(() => import('./level.js'), 10)</script>",
        other_port.local_addr().unwrap()
    );
    fs::create_dir(folder.path().join("Own-v0")).unwrap();
    fs::write(folder.path().join("Own-v0/index.html"), page).unwrap();
    fs::write(folder.path().join("Own-v0/level.js"), "seen.push('level')").unwrap();

    let server = Running::start(
        Command::new("python3").args(["-u", "-m", "http.server", "--bind", "127.0.0.1", "0"]).current_dir(&folder),
    );
    let mut chrome = Command::new(muniverse::find_browser().unwrap());
    chrome.args([
        "--headless",
        "--remote-debugging-port=0",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-first-run",
        "--accept-lang=de",
    ]);
    chrome
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .args((output("id", &["-u"]) == "0").then_some("--no-sandbox"));
    let chrome = Running::start(chrome.arg("about:blank").env("TMPDIR", folder.path()));
    let options = Options {
        devtools_host: Some(chrome.address.clone()),
        game_host: Some(server.address.clone()),
        ..Options::default()
    };
    eventually("its first page is open", || open_pages(&chrome) == 1);

    for name in ["ProbeCanvas-v0", "ProbeDom-v0"] {
        let (env, played) = play(name, options.clone());
        assert_like_local(name, &played);
        assert_eq!((open_pages(&chrome), env.browser().unwrap().process_group), (2, None));
    }
    let mut variant = Env::with_options(spec_for_name("ProbeCanvasShort-v0").unwrap(), options.clone()).unwrap();
    variant.reset(None).unwrap();
    assert!(variant.step(3 * SECOND, &[]).unwrap().done);
    let mut own = Env::with_options(muniverse::EnvSpec::new("Own-v0", 50, 50), options.clone()).unwrap();
    own.reset(None).and_then(|()| own.step(STEP, &[])).unwrap();
    assert_eq!(own.state().unwrap(), json!(["en-US", "en-US", "refused", "level"]));
    assert!(other_port.accept().is_err());
    let mut tiny = Env::with_options(muniverse::EnvSpec::new("Own-v0", 20, 10), options.clone()).unwrap();
    assert_eq!(tiny.reset(None).and_then(|()| tiny.observe()).unwrap().rgb(), [255; 600]);
    let mut absent = Env::with_options(muniverse::EnvSpec::new("Absent-v0", 50, 50), options).unwrap();
    assert_says(&absent.reset(None).unwrap_err(), &["Absent-v0"]);
    assert!(absent.log().iter().any(|line| line.contains("404")), "{:?}", absent.log());

    drop((variant, own, tiny, absent));
    eventually("only the user's page is left", || open_pages(&chrome) == 1);
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = || Some(silent.local_addr().unwrap().to_string());
    let both = || Options { devtools_host: host(), game_host: host(), timeout: millis(300), ..Options::default() };
    for (options, said) in [
        (Options { game_host: None, ..both() }, "go together"),
        (Options { games_dir: Some("games".into()), ..both() }, "unset `backend`"),
        (Options { custom_image: Some("image".into()), ..both() }, "unset `backend`"),
        (Options { game_host: Some("http://localhost:80".into()), ..both() }, "not of the form host:port"),
        (Options { game_host: Some("localhost:80;*".into()), ..both() }, "not of the form host:port"),
        (
            Options { custom_image: Some("image".into()), backend: Backend::Local, ..Options::default() },
            "choose one side",
        ),
        (both(), "no Chrome answers"),
    ] {
        assert_says(&Env::with_options(spec_for_name("ProbeDom-v0").unwrap(), options).unwrap_err(), &[said]);
    }
}
