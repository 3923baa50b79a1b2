//! Fetching with the real clients, from registries that these tests make.

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::system::{announce_skip, output};
use crate::{fails_saying, muniverse, succeeds};

const PAGE: &str =
    "<script>muniverse = { init() {}, score: () => performance.now() > 0 ? 42 : 0, done: () => true }</script>";

/// A games folder whose one game is in the package `tiny`, and an empty cache.
struct Setup {
    root: TempDir,
}

impl Setup {
    fn new(registry: &str, hashed: &[u8]) -> Self {
        let root = TempDir::new().unwrap();
        let hash = hex::encode(Sha256::digest(hashed));
        let manifest = format!(
            "name = 'Tiny-v0'\nwidth = 9\nheight = 9\nlicense = 'MIT'\nentry = 'game/index.html'
            source = {{ registry = '{registry}', package = 'tiny', version = '1.0.0', hash = 'sha256:{hash}' }}"
        );
        fs::create_dir_all(root.path().join("games/tiny")).unwrap();
        fs::write(root.path().join("games/tiny/game.toml"), manifest).unwrap();
        Self { root }
    }

    fn with_wheel(hashed: &[u8], served: &[u8]) -> Self {
        let setup = Self::new("pypi", hashed);
        fs::write(setup.root.path().join("tiny-1.0.0-py3-none-any.whl"), served).unwrap();
        setup
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = muniverse(&format!("{arguments} Tiny-v0 --games-dir games"));
        command.current_dir(&self.root).env("MUNIVERSE_CACHE", "cache");
        command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", self.root.path());
        command.env("npm_config_cache", self.root.path().join("npm")).env("npm_config_update_notifier", "false");
        // Settings that users keep for their own packages.
        command.env("PIP_REQUIRE_VIRTUALENV", "1").env("npm_config_dry_run", "true");
        command.env("npm_config_pack_destination", self.root.path());
        command.env("PIP_DEST", self.root.path().join("elsewhere")).env("PIP_REQUIRE_HASHES", "1");
        let project = json!({ "devEngines": { "runtime": { "name": "another", "onFail": "error" } } });
        fs::write(self.root.path().join("package.json"), project.to_string()).unwrap();
        command.env("GIT_DEFAULT_HASH", "sha256");
        command
    }

    fn cached_folders(&self) -> usize {
        fs::read_dir(self.root.path().join("cache"))
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count()
    }
}

fn wheel(extra_path: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in [
        ("game/index.html", PAGE),
        (extra_path, ""),
        ("tiny-1.0.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0.0\n"),
        ("tiny-1.0.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
    ] {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Its scripts would fail the fetch if they ran, and it has a link that leads outside.
fn tarball() -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let package = folder.path().join("package");
    fs::create_dir_all(package.join("game")).unwrap();
    fs::write(package.join("game/index.html"), PAGE).unwrap();
    let scripts = json!({ "prepack": "false", "prepare": "false", "install": "false" });
    fs::write(
        package.join("package.json"),
        json!({ "name": "tiny", "version": "1.0.0", "scripts": scripts }).to_string(),
    )
    .unwrap();
    std::os::unix::fs::symlink(folder.path(), package.join("outside")).unwrap();
    Command::new("tar").args(["cz", "package"]).current_dir(&folder).output().unwrap().stdout
}

/// Serves the first `sent` bytes of the tarball. Returns its URL and a count of downloads.
fn npm_registry(tarball: Vec<u8>, sent: usize) -> (String, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let release = json!({ "name": "tiny", "version": "1.0.0", "dist": { "tarball": format!("{url}tiny.tgz") } });
    let listing = json!({ "name": "tiny", "versions": { "1.0.0": release } }).to_string().into_bytes();
    let downloads = Arc::new(AtomicUsize::new(0));
    let counter = downloads.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let is_download = request.first().is_some_and(|line| line.contains(".tgz"));
            counter.fetch_add(is_download.into(), Ordering::SeqCst);
            let (body, length) =
                if is_download { (&tarball[..sent], tarball.len()) } else { (&listing[..], listing.len()) };
            let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        }
    });
    (url, downloads)
}

#[test]
fn a_game_is_fetched_on_first_use_and_then_needs_no_client() {
    let setup = Setup::with_wheel(&wheel("a"), &wheel("a"));
    assert!(succeeds(&mut setup.command("run")).contains("reward 42"));
    assert!(succeeds(setup.command("fetch").env("PATH", "")).contains("Tiny-v0: ready"));
}

#[test]
fn a_first_download_says_its_size_and_takes_the_wheel_of_the_named_platform() {
    let setup = Setup::with_wheel(&wheel("a"), &wheel("b"));
    fs::write(setup.root.path().join("tiny-1.0.0-cp311-abi3-win_amd64.whl"), wheel("a")).unwrap();
    let manifest = setup.root.path().join("games/tiny/game.toml");
    let keys = "wheel = 'cp311-abi3-win_amd64', size = 2_500_000, registry";
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace("registry", keys)).unwrap();
    for is_first in [true, false] {
        let output = setup.command("fetch").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.contains("(2.50 MB)") == is_first, "{said}");
    }
}

#[test]
fn a_wrong_hash_is_an_error_and_caches_nothing() {
    let (expected, served) = (wheel("a"), wheel("b"));
    let setup = Setup::with_wheel(&expected, &served);
    let [expected, served] = [expected, served].map(|bytes| hex::encode(Sha256::digest(bytes)));
    fails_saying(&mut setup.command("run"), &["pypi tiny 1.0.0", &expected, &served, "Try again", "only if you trust"]);
    assert_eq!(setup.cached_folders(), 0);
}

#[test]
fn an_archive_whose_paths_lead_outside_is_refused() {
    let outside = TempDir::new().unwrap();
    for path in ["../../../escaped".into(), outside.path().join("escaped").display().to_string()] {
        let setup = Setup::with_wheel(&wheel(&path), &wheel(&path));
        fails_saying(&mut setup.command("fetch"), &["leads out of the package"]);
        assert_eq!(setup.cached_folders(), 0);
        assert!(!setup.root.path().join("escaped").exists() && !outside.path().join("escaped").exists());
    }
}

#[test]
fn a_missing_client_is_named() {
    for (registry, client) in [("npm", "`npm`"), ("pypi", "`python3 -m pip`"), ("debian", "`apt-get`")] {
        fails_saying(Setup::new(registry, b"").command("fetch").env("PATH", "/absent"), &[client, "was not found"]);
    }
    let setup = Setup::new("pypi", b"");
    succeeds(Command::new("python3").args(["-m", "venv", "--without-pip", "venv"]).current_dir(&setup.root));
    fails_saying(setup.command("fetch").env("PATH", setup.root.path().join("venv/bin")), &["uv pip install pip"]);
}

#[test]
fn eight_processes_download_one_good_copy() {
    let tarball = tarball();
    let setup = Setup::new("npm", &tarball);
    let (url, downloads) = npm_registry(tarball.clone(), tarball.len());
    let start = |index| {
        // With a cache each, npm itself cannot be what saves the downloads.
        let mut command = setup.command("fetch");
        command.env("npm_config_registry", &url).env("npm_config_cache", setup.root.path().join(format!("npm{index}")));
        command.stdout(Stdio::null()).spawn().unwrap()
    };
    let children: Vec<_> = (0..8).map(start).collect();
    assert_eq!(children.into_iter().map(|mut child| child.wait().unwrap().code()).collect::<Vec<_>>(), [Some(0); 8]);
    assert_eq!((downloads.load(Ordering::SeqCst), setup.cached_folders()), (1, 1));
    assert!(succeeds(&mut setup.command("run")).contains("reward 42"));
    let mut cached = fs::read_dir(setup.root.path().join("cache")).unwrap();
    assert!(!cached.any(|entry| entry.unwrap().path().join("outside").is_symlink()));
}

#[test]
fn a_download_cut_short_is_an_error_and_caches_nothing() {
    let tarball = tarball();
    let setup = Setup::new("npm", &tarball);
    let (url, _) = npm_registry(tarball, 100);
    let mut command = setup.command("fetch");
    fails_saying(
        command.env("npm_config_registry", url).env("npm_config_fetch_retries", "0"),
        &["cannot fetch npm tiny 1.0.0", "`npm` failed"],
    );
    assert_eq!(setup.cached_folders(), 0);
}

#[test]
fn a_commit_is_fetched_whatever_hash_git_defaults_to() {
    let setup = Setup::new("git", b"");
    let repository = setup.root.path().join("repository");
    fs::create_dir_all(repository.join("game"))
        .and_then(|()| fs::write(repository.join("game/index.html"), PAGE))
        .unwrap();
    let script = "cd \"$0\" && git init -q --object-format=sha1 && git add . && git -c user.name=a -c user.email=a@b commit -qm a && git rev-parse HEAD";
    let commit = output("sh", &["-c", script, repository.to_str().unwrap()]);
    let manifest = format!(
        "name = 'Tiny-v0'\nwidth = 9\nheight = 9\nlicense = 'MIT'\nentry = 'game/index.html'
        source = {{ git = 'file://{}', commit = '{commit}' }}",
        repository.display()
    );
    fs::write(setup.root.path().join("games/tiny/game.toml"), manifest).unwrap();
    assert!(succeeds(&mut setup.command("run")).contains("reward 42"));
}

#[test]
fn a_debian_package_that_the_system_s_list_lacks_comes_through_a_private_list() {
    let mirror = TempDir::new().unwrap();
    let script = r#"cd "$0" && mkdir -p tiny/DEBIAN tiny/game && printf %s "$1" >tiny/game/index.html
        printf 'Package: tiny\nVersion: 1.0.0\nArchitecture: all\nMaintainer: a <a@b>\nDescription: a\n' >tiny/DEBIAN/control
        dpkg-deb --build tiny tiny.deb >/dev/null && list=dists/bookworm/main/binary-$(dpkg --print-architecture) && mkdir -p $list
        { cat tiny/DEBIAN/control; echo "Filename: tiny.deb"; echo "Size: $(wc -c <tiny.deb)"
          echo "SHA256: $(sha256sum <tiny.deb | cut -c-64)"; } >$list/Packages"#;
    output("sh", &["-c", script, mirror.path().to_str().unwrap(), PAGE]);
    let setup = Setup::new("debian", &fs::read(mirror.path().join("tiny.deb")).unwrap());
    let with_mirror = |path: &str| {
        let mut command = setup.command("run");
        command.env("MUNIVERSE_DEBIAN_MIRROR", format!("copy://{}{path}", mirror.path().display()));
        command
    };
    fails_saying(&mut with_mirror("/absent"), &["`apt-get` failed", "MUNIVERSE_DEBIAN_MIRROR"]);
    assert!(succeeds(&mut with_mirror("")).contains("reward 42"));
}

#[test]
fn a_full_cache_disk_is_named() {
    let page = wheel(&"a".repeat(40_000));
    let setup = Setup::with_wheel(&page, &page);
    let fetch = setup.command("fetch");
    let mut small = Command::new("unshare");
    small.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        r#"mkdir -p cache && mount -t tmpfs -o size=16k none cache && exec "$@""#,
        "sh",
    ]);
    if !small.current_dir(&setup.root).output().unwrap().status.success() {
        return announce_skip("without user namespaces");
    }
    small
        .arg(fetch.get_program())
        .args(fetch.get_args())
        .envs(fetch.get_envs().map(|(name, value)| (name, value.unwrap())));
    fails_saying(&mut small, &["No space left in", "/cache", "MUNIVERSE_CACHE"]);
}
