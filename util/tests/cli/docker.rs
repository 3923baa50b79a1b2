//! Docker from the command line, where each run can have an engine address of its own.

use std::io::{BufRead, BufReader, Write, copy};
use std::net::{Shutdown, TcpListener};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::thread::spawn;

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::system::{announce_skip, has_docker, output};
use crate::{fails_saying, muniverse, succeeds};

const RUN: &str = "run ProbeCanvas-v0 --json --seed 1 --steps 30";

/// The engine's Unix socket as a TCP port, which is how a remote engine looks.
fn engine_over_tcp() -> String {
    let host = std::env::var("DOCKER_HOST").unwrap_or("unix:///var/run/docker.sock".into());
    let Some(path) = host.strip_prefix("unix://").map(str::to_owned) else { return host };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut engine = UnixStream::connect(&path).unwrap();
            let (mut from_client, mut to_engine) = (client.try_clone().unwrap(), engine.try_clone().unwrap());
            client.set_nodelay(true).unwrap();
            spawn(move || (copy(&mut from_client, &mut to_engine), to_engine.shutdown(Shutdown::Write)));
            spawn(move || (copy(&mut engine, &mut client), client.shutdown(Shutdown::Both)));
        }
    });
    format!("tcp://{address}")
}

#[test]
fn the_image_builds_and_a_remote_engine_gives_the_same_digest() {
    if !has_docker() {
        return;
    }
    assert!(succeeds(&mut muniverse("image build")).contains(&muniverse::docker::image_id().unwrap().unwrap()));
    let in_docker = || muniverse(&format!("{RUN} --backend docker"));
    // As Docker Desktop does, a context names the engine.
    let settings = TempDir::new().unwrap();
    let docker = |arguments: &str| {
        succeeds(Command::new("docker").args(arguments.split(' ')).env("DOCKER_CONFIG", settings.path()));
    };
    docker(&format!("context create remote --docker host={}", engine_over_tcp()));
    docker("context create absent --docker host=unix:///absent.sock");
    let in_context = |name: &str| {
        let mut command = in_docker();
        command.env("DOCKER_CONFIG", settings.path()).env("DOCKER_CONTEXT", name).env("DOCKER_HOST", "");
        command
    };
    assert_eq!(succeeds(&mut in_context("remote")), succeeds(&mut in_docker()));
    fails_saying(&mut in_context("absent"), &["no Docker engine answers", "/absent.sock"]);
}

#[test]
fn without_a_browser_auto_takes_docker_and_without_either_it_says_how_to_get_both() {
    let without_browser = |arguments: &str| {
        let mut command = muniverse(arguments);
        command.env("PATH", "/absent").env_remove("MUNIVERSE_CHROME").env_remove("CHROME");
        command
    };
    if without_browser("doctor --browser-path").output().unwrap().status.success() {
        return announce_skip("with a browser outside PATH, which cannot be hidden");
    }
    let advice = ["no browser found", "apt-get install chromium-headless-shell", "MUNIVERSE_CHROME"];
    fails_saying(&mut without_browser(&format!("{RUN} --backend local")), &advice);
    fails_saying(
        without_browser(RUN).env("DOCKER_HOST", "unix:///absent.sock"),
        &[&advice[..], &["DOCKER_HOST"]].concat(),
    );
    if has_docker() {
        assert_eq!(succeeds(&mut without_browser(RUN)), succeeds(&mut muniverse(&format!("{RUN} --backend docker"))));
    }
}

/// A registry whose only image, `empty`, holds one file. Returns its address.
fn image_registry() -> String {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("file"), "").unwrap();
    let layer = Command::new("tar").args(["c", "file"]).current_dir(&folder).output().unwrap().stdout;
    let digest = |bytes: &[u8]| format!("sha256:{}", hex::encode(Sha256::digest(bytes)));
    let architecture = output("docker", &["version", "--format", "{{.Server.Arch}}"]);
    let config = json!({ "architecture": architecture, "os": "linux", "rootfs": { "type": "layers", "diff_ids": [digest(&layer)] } });
    let config = config.to_string().into_bytes();
    let blob = |kind: &str, bytes: &[u8]| json!({ "mediaType": format!("application/vnd.oci.image.{kind}"), "size": bytes.len(), "digest": digest(bytes) });
    let kind = "application/vnd.oci.image.manifest.v1+json";
    let manifest = json!({ "schemaVersion": 2, "mediaType": kind, "config": blob("config.v1+json", &config), "layers": [blob("layer.v1.tar", &layer)] });
    let manifest = manifest.to_string().into_bytes();
    let routes = [
        ("/v2/ ".into(), Vec::new()),
        ("empty/manifests/".into(), manifest),
        (digest(&config), config),
        (digest(&layer), layer),
    ];

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    spawn(move || {
        for mut stream in listener.incoming().flatten() {
            // The engine tries TLS first, and falls back when it is answered in plain text.
            let mut reader = BufReader::new(stream.try_clone().unwrap());
            let is_plain = reader.fill_buf().is_ok_and(|start| start.first().is_some_and(u8::is_ascii_uppercase));
            let request: Vec<_> = if is_plain {
                reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
            } else {
                Vec::new()
            };
            let found = routes.iter().find(|(path, _)| request.first().is_some_and(|line| line.contains(path)));
            let (status, body) = found.map_or(("404 Not Found", &[][..]), |(_, body)| ("200 OK", body));
            let head = format!(
                "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
    address
}

#[test]
fn a_custom_image_is_pulled_if_absent() {
    if !has_docker() {
        return;
    }
    let registry = image_registry();
    fails_saying(&mut muniverse(&format!("{RUN} --image {registry}/absent")), &["could not pull", "docker pull"]);
    // It arrives, though a shell and a browser are more than it has.
    fails_saying(&mut muniverse(&format!("{RUN} --image {registry}/empty")), &["Pulling the Docker image", "/bin/sh"]);
    output("docker", &["rmi", &format!("{registry}/empty:latest")]);
}
