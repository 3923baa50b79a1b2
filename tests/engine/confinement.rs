//! A game reaches its own files and nothing else.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use muniverse::{Event, Options};
use serde_json::json;

use crate::fixture::*;

const HEARTBEAT: &str = "seen[0] = 0; setInterval(() => seen[0]++, 100);";

#[test]
fn dialogs_are_dismissed_and_logged() {
    let mut game =
        Fixture::script("setTimeout(() => seen.push(alert('a'), confirm('b'), prompt('c', 'd'), open('e.html')), 10)")
            .start();
    assert_eq!(game.after(STEP), json!([null, false, null, null]));
    let expected = [
        r#"dismissed: alert("a")"#,
        r#"dismissed: confirm("b")"#,
        r#"dismissed: prompt("c")"#,
        "blocked: a new window for e.html",
    ];
    assert_eq!(game.env.log(), expected);
}

#[test]
fn the_page_cannot_be_left() {
    for (content, logged) in [
        ("<a href=other.html>", "blocked: navigation to http://localhost/other.html"),
        ("<a href=other.html target=_blank>", "blocked: Blocked opening 'http://localhost/other.html'"),
        ("<a href=other.html download>", "blocked: a download of http://localhost/other.html"),
        ("<form method=post action=other.html><button>", "blocked: navigation to http://localhost/other.html"),
        ("<p onclick=location.reload()>", "blocked: navigation to http://localhost/index.html"),
        ("<p onclick=\"location = 'about:blank'\">", "blocked: navigation to about:blank"),
        ("<p onclick=\"history.back(); window.close()\">", "blocked: closing the window"),
    ] {
        for input in ["input = 'page'", "input = 'browser'"] {
            let page = format!(
                "<script>{HEARTBEAT}</script><style>a, p, button {{ position: fixed; inset: 0; margin: 0; padding: 50px }}</style>{content}"
            );
            let mut game = Fixture::page(&page).file("other.html", "other").manifest(input).start();
            game.send(&Event::click(20, 20));
            assert_eq!(game.after(SECOND), json!([10]), "{content}");
            game.assert_logged(logged);
        }
    }
}

#[test]
fn other_loopback_ports_are_refused_and_see_nothing() {
    assert_reaches_no_other_port(Options::default());
}

pub fn assert_reaches_no_other_port(options: Options) {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    other.set_nonblocking(true).unwrap();
    let port = other.local_addr().unwrap().port();
    let mut game = Fixture::script(&format!(
        "for (const host of ['127.0.0.1:{port}', 'localhost:{port}']) setTimeout(() => {{
            const refused = (name) => () => seen.push(name);
            fetch(`http://${{host}}/fetch`).catch(refused('fetch'));
            fetch(`https://${{host}}/secure`).catch(refused('secure'));
            Object.assign(new Image(), {{ src: `http://${{host}}/image`, onerror: refused('image') }});
            new WebSocket(`ws://${{host}}/socket`).onerror = refused('socket');
            new EventSource(`http://${{host}}/events`);
            new Worker(URL.createObjectURL(new Blob([`fetch('http://${{host}}/worker')`])));
            navigator.sendBeacon(`http://${{host}}/beacon`, 'data');
            document.body.append(Object.assign(document.createElement('iframe'), {{ src: `http://${{host}}/frame` }}));
        }}, 10);"
    ))
    .with(|given| *given = options)
    .start();
    let expected = json!(["image", "fetch", "secure", "socket", "image", "fetch", "secure", "socket"]);
    let sorted = |value: serde_json::Value| {
        serde_json::from_value::<Vec<String>>(value)
            .map(|mut names| {
                names.sort();
                names
            })
            .unwrap()
    };
    assert_eq!(sorted(game.after(STEP)), sorted(expected));
    for path in ["fetch", "secure", "image", "socket", "events", "beacon", "frame"] {
        game.assert_logged(&format!("127.0.0.1:{port}/{path}"));
    }
    game.env.close().unwrap();
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn every_storage_is_empty_after_a_reset() {
    let mut game = Fixture::script("")
        .adapter(
            "async init() {
                const count = (before) => { seen.push(Number(before || 0) + 1); return seen.at(-1); };
                localStorage.loads = count(localStorage.loads);
                sessionStorage.loads = count(sessionStorage.loads);
                document.cookie = `loads=${count(document.cookie.split('=')[1])}`;
                name = count(name);
                history.replaceState(count(history.state), '');
                const cache = await caches.open('loads');
                await cache.put('loads', new Response(count(await (await cache.match('loads'))?.text())));
                const opening = indexedDB.open('loads');
                opening.onupgradeneeded = () => opening.result.createObjectStore('loads');
                await new Promise((done) => opening.onsuccess = done);
                const adding = opening.result.transaction('loads', 'readwrite').objectStore('loads');
                const counting = adding.count();
                await new Promise((done) => counting.onsuccess = done);
                adding.add(1, count(counting.result));
                await new Promise((done) => adding.transaction.oncomplete = done);
                const folder = await navigator.storage.getDirectory();
                count(await folder.getFileHandle('loads').then(() => 1, () => 0));
                await folder.getFileHandle('loads', { create: true });
                seen.push(performance.now());
            }",
        )
        .start();
    for _ in 0..3 {
        assert_eq!(game.seen(), json!([1, 1, 1, 1, 1, 1, 1, 1, 0]), "each counter, and the time that they took");
        game.env.reset(Some(1)).unwrap();
    }
}

#[test]
fn a_callback_that_throws_is_logged_and_the_game_goes_on() {
    let mut game = Fixture::script(&format!(
        "{HEARTBEAT} onerror = (message) => {{ seen[1] = message; }};
        setInterval(() => {{ throw new RangeError('from a timer'); }}, 400);
        requestAnimationFrame(() => Promise.reject(new Error('from a promise')));
        console.warn('mixed', 1, {{ a: [2] }}, [3, 'b'], null, '\\ud800');"
    ))
    .start();
    assert_eq!(game.after(SECOND), json!([10, "Uncaught RangeError: from a timer"]));
    assert_eq!(game.env.log().iter().filter(|line| line.starts_with("uncaught: RangeError: from a timer")).count(), 2);
    game.assert_logged("uncaught in promise: Error: from a promise");
    game.assert_logged("console.warn: mixed 1 {a: [object Array]} [3,\"b\"] null \u{fffd}");
}

#[test]
fn the_log_is_bounded() {
    let mut game = Fixture::script(&format!(
        "{HEARTBEAT} setTimeout(() => {{ for (let i = 0; i < 2000; i++) console.log(i, 'x'.repeat(5000)); }}, 10);
        setTimeout(() => console.log('y'.repeat(1e7)), 1500)"
    ))
    .start();
    game.after(SECOND);
    assert_eq!(game.after(SECOND), json!([20]));
    let log = game.env.log();
    assert_eq!((log.len(), log[0].as_str()), (1001, "(1001 earlier lines dropped)"));
    assert!(log[1].starts_with("console.log: 1001 x") && log[1000].starts_with("console.log: y"));
    assert!(log.iter().all(|line| line.chars().count() <= 2001));
}

#[test]
fn paths_cannot_leave_the_game() {
    let fixture = Fixture::script(
        "for (const path of ['inside.txt', '../secret.txt', '%2e%2e/secret.txt', '..%2fsecret.txt', '..%5csecret.txt', 'a/..%2f..%2fsecret.txt',
            'link.txt', 'up/secret.txt', '%2fetc%2fpasswd', '/%00', 'inside.txt/']) fetch(path).then((response) => seen.push(response.status));",
    )
    .file("inside.txt", "")
    .file("../secret.txt", "");
    symlink("../secret.txt", fixture.path("link.txt")).unwrap();
    symlink("..", fixture.path("up")).unwrap();
    assert_eq!(fixture.start().seen(), json!([200, 404, 404, 404, 404, 404, 404, 404, 404, 404, 404]));
}

#[test]
fn a_game_gets_neither_another_game_s_files_nor_its_storage() {
    let mut neighbour = Fixture::script("localStorage.secret = 1").file("theirs.txt", "").start();
    let mut game = Fixture::script(
        "seen.push(document.cookie, localStorage.length);
        fetch('theirs.txt').then((response) => seen.push(response.status));",
    )
    .start();
    assert_eq!(game.after(STEP), json!(["", 0, 404]));
    assert_eq!(neighbour.after(STEP), json!([]));
}

#[test]
fn the_machine_and_what_would_run_outside_the_clock_are_hidden() {
    let source = "seen.push(navigator.hardwareConcurrency, navigator.deviceMemory, 'serviceWorker' in navigator, 'SharedWorker' in window,
        'RTCPeerConnection' in window, 'memory' in performance, 'startViewTransition' in document, WebSocket.OPEN)";
    assert_eq!(Fixture::script(source).start().seen(), json!([4, 8, false, false, false, false, false, 1]));
}
