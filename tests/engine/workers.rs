//! Dedicated workers run on the virtual clock.

use std::thread::sleep;

use serde_json::json;

use crate::fixture::*;

fn with_worker(options: &str, worker: &str, page: &str) -> Fixture {
    Fixture::script(&format!(
        "const worker = new Worker('worker.js', {options});
        worker.onmessage = ({{ data }}) => seen.push([data, performance.now()]);
        {page}"
    ))
    .file("worker.js", worker)
}

#[test]
fn a_game_paced_by_a_worker_s_timer_follows_the_clock() {
    let source = "setInterval(() => postMessage(Date.now() % 1000), 25)";
    let from_blob = format!(
        "new Worker(URL.createObjectURL(new Blob([`{source}`]))).onmessage = ({{ data }}) => seen.push([data, performance.now()])"
    );
    for fixture in
        [with_worker("{}", source, ""), with_worker("{ type: 'module' }", source, ""), Fixture::script(&from_blob)]
    {
        let mut game = fixture.start();
        sleep(millis(100));
        assert_eq!(game.seen(), json!([]));
        assert_eq!(game.after(millis(80)), json!([[25, 25], [50, 50], [75, 75]]));
    }
}

#[test]
fn a_slow_answer_takes_no_virtual_time() {
    let worker = "importScripts('slow.js');
        onmessage = async ({ data }) => {
            let sum = 0;
            for (let i = 0; i < 2e8; i++) sum += i & 1;
            postMessage([name, data, sum, performance.now(), await (await fetch('book.txt')).text(), engine]);
        };";
    let mut game = with_worker(
        "{ name: 'thinker' }",
        worker,
        "setTimeout(() => { worker.postMessage('a'); worker.postMessage('b'); }, 30)",
    )
    .slow_file("slow.js", "var engine = 'loaded'", millis(200))
    .file("book.txt", "book")
    .start();
    let answer = |question| json!([["thinker", question, 100_000_000, 30, "book", "loaded"], 30]);
    assert_eq!(game.after(STEP), json!([answer("a"), answer("b")]));
}

#[test]
fn a_worker_s_randomness_follows_the_seed() {
    let mut game = with_worker("{}", "postMessage([Math.random(), crypto.randomUUID()])", "").start();
    let [first, other, again] = [1, 2, 1].map(|seed| {
        game.env.reset(Some(seed)).unwrap();
        game.seen()[0][0].take()
    });
    assert!(first == again && first[0] != other[0] && first[1] != other[1], "{first} {other} {again}");
}

#[test]
fn nested_workers_and_animation_frames_follow_the_clock() {
    let mut game = with_worker("{}", "new Worker('inner.js').onmessage = ({ data }) => postMessage(data)", "")
        .file("inner.js", "setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(postMessage.bind(self, 'frame', [])))), 10)")
        .start();
    assert_eq!(game.after(STEP), json!([["frame", 60]]));
}

#[test]
fn workers_that_end_or_fail_do_not_stop_the_clock() {
    let note_error = "worker.onerror = (event) => seen.push([event.message ?? 'no script', performance.now()]);";
    for (worker, page, expected) in [
        ("setInterval(() => postMessage(0), 20)", "setTimeout(() => worker.terminate(), 30)", json!([[0, 20]])),
        (
            "setInterval(() => { postMessage(0); close(); }, 20)",
            "setTimeout(() => worker.postMessage(0), 30)",
            json!([[0, 20]]),
        ),
        ("postMessage(0); close()", "", json!([[0, 0]])),
        ("setTimeout(() => { throw new Error('lost'); }, 20)", note_error, json!([["Uncaught Error: lost", 20]])),
        ("syntax error", note_error, json!([["Uncaught SyntaxError: Unexpected identifier 'error'", 0]])),
        ("", "new Worker('absent.js').onerror = () => seen.push('absent')", json!(["absent"])),
    ] {
        assert_eq!(with_worker("{}", worker, page).start().after(STEP), expected, "{worker}");
    }
    let game = with_worker("{}", "console.log('hello')", "").start();
    game.assert_logged("worker console.log: hello");
}
