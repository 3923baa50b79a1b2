//! Docker from the command line, where each run can have an engine address of its own.

use std::io::{BufRead, BufReader, Write, copy};
use std::net::{Shutdown, TcpListener};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::thread::spawn;

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::machines::write_script;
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

/// Answers each HTTP request by its first line, on a loopback port. Returns that port's address.
fn serve(answer: impl Fn(&str) -> (&'static str, String) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(stream.try_clone().unwrap());
            let head: Vec<_> =
                (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let (status, body) = answer(head.first().map_or("", |line| line));
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
                body.len()
            );
            let _ = stream.shutdown(Shutdown::Write).and_then(|()| copy(&mut reader, &mut std::io::sink()));
        }
    });
    address
}

#[test]
fn an_image_build_goes_through_the_caller_s_proxy() {
    if !has_docker() {
        return;
    }
    let proxy = serve(|_| ("403 Refused by the proxy of this test", String::new()));
    let mut build = muniverse("image build --no-cache");
    build
        .env_remove("http_proxy")
        .env_remove("no_proxy")
        .env_remove("NO_PROXY")
        .env("HTTP_PROXY", format!("http://{proxy}"));
    fails_saying(&mut build, &["could not build the image", "Refused by the proxy of this test"]);
}

/// No snap can be installed in a test, so this engine only answers as one does.
#[test]
fn docker_s_snap_fails_with_the_cure() {
    let engine = serve(|request| match request {
        _ if request.contains("/version") => {
            ("200 OK", json!({ "Version": "28.1.1", "ApiVersion": "1.49" }).to_string())
        }
        _ if request.contains("/info") => {
            ("200 OK", json!({ "DockerRootDir": "/var/snap/docker/common/var-lib-docker" }).to_string())
        }
        _ if request.contains("/images/") => ("200 OK", json!({ "Id": "sha256:1" }).to_string()),
        _ => ("500 Failed", json!({ "message": "operation not permitted" }).to_string()),
    });
    let mut run = muniverse(&format!("{RUN} --backend docker"));
    fails_saying(
        run.env("DOCKER_HOST", format!("tcp://{engine}")),
        &["operation not permitted", "Docker's snap", "docker.io"],
    );
}

#[test]
fn an_empty_context_as_podman_s_counts_as_none() {
    let folder = TempDir::new().unwrap();
    write_script(&folder.path().join("docker"), "exit 0");
    let doctor = |path: &std::path::Path| {
        let said = crate::text(muniverse("doctor").env("PATH", path).env("DOCKER_HOST", "").output().unwrap().stdout);
        said.lines().find(|line| line[5..].starts_with("docker")).unwrap().to_owned()
    };
    assert_eq!(doctor(folder.path()), doctor("/absent".as_ref()));
}
