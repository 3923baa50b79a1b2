//! `doctor --fetch-browser`, from a mirror whose headless shell is a script that starts the installed one.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;

use serde_json::json;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::{fails_saying, muniverse, succeeds};

fn archive_of(script: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let executable = SimpleFileOptions::default().unix_permissions(0o755);
    zip.start_file("chrome-headless-shell-linux64/chrome-headless-shell", executable).unwrap();
    write!(zip, "#!/bin/sh\n{script}\n").unwrap();
    zip.finish().unwrap().into_inner()
}

fn archive() -> Vec<u8> {
    let (path, installed) = (std::env::var("PATH").unwrap(), muniverse::find_browser().unwrap());
    archive_of(&format!("PATH='{path}' exec {installed:?} \"$@\""))
}

fn mirror(archive: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let stable = json!({ "channel": "Stable", "version": "156.0.1.2", "revision": "1700000" });
    let versions = json!({ "timestamp": "", "channels": { "Stable": stable } }).to_string().into_bytes();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let body = if request[0].contains("/156.0.1.2/linux64/chrome-headless-shell-linux64.zip") {
                &archive
            } else {
                &versions
            };
            write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(body).unwrap();
        }
    });
    url
}

#[test]
fn a_fetched_browser_plays_and_outlasts_a_failed_download() {
    let cache = TempDir::new().unwrap();
    let command = |arguments: &str| {
        let mut command = muniverse(arguments);
        command.env_clear().env("MUNIVERSE_CACHE", cache.path()).env("PATH", "/absent");
        command
    };
    let fetch = |archive| command(&format!("doctor --browser-path --fetch-browser --mirror {}", mirror(archive)));
    let program = cache.path().join("browser/chrome-headless-shell");
    for _ in 0..2 {
        assert_eq!(succeeds(&mut fetch(archive())).trim(), program.to_str().unwrap());
    }
    fails_saying(&mut fetch(archive()[..100].to_vec()), &["cannot download a headless shell"]);
    fails_saying(&mut fetch(archive_of("echo No usable sandbox >&2")), &["was not kept", "No usable sandbox"]);
    assert!(succeeds(&mut command("run ProbeDom-v0 --steps 2 --backend local")).contains("in 2 steps"));
    assert_eq!(cache.path().read_dir().unwrap().count(), 1);
}
