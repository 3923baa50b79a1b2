//! What the browser would answer in its own time comes at one game time.

use std::thread::sleep;

use muniverse::{Event, MouseAction};
use serde_json::json;

use crate::fixture::*;

#[test]
fn background_work_of_each_kind_takes_no_game_time() {
    for work in [
        "new Response(new Blob([new Uint8Array(2e6)]).stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer()",
        "new Response(new Response(new Uint8Array(2e6)).body.pipeThrough(new CompressionStream('gzip')).pipeThrough(new DecompressionStream('gzip'))).blob()",
        "new Response(new Blob([new Uint8Array(9e6)])).text()",
        "new Request('a', { method: 'POST', body: new Blob([new Uint8Array(9e6)]) }).text()",
        "fetch('index.html').then((response) => response.body.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream()))",
        "caches.open('a').then((cache) => cache.put('b', new Response(new Blob(['c']))).then(() => cache.match('b'))).then((response) => response.text())",
        "navigator.storage.getDirectory().then((root) => root.getFileHandle('a', { create: true })).then((file) => file.createWritable()).then((out) => out.write('a').then(() => out.close()))",
        "navigator.storage.getDirectory().then((root) => root.keys().next())",
        "new Promise((onload) => document.body.append(Object.assign(document.createElement('script'), { onload, src: URL.createObjectURL(new Blob([' '.repeat(9e6)])) })))",
        "new Promise((onload) => document.body.append(Object.assign(document.createElement('script'), { onload, src: `data:text/javascript,${'0;'.repeat(5e5)}` })))",
        "new Promise((onload) => document.body.append(Object.assign(document.createElement('link'), { onload, rel: 'stylesheet', href: URL.createObjectURL(new Blob([' '.repeat(9e6)], { type: 'text/css' })) })))",
        "navigator.permissions.query({ name: 'geolocation' })",
        "navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {})",
        "new Promise((refused) => navigator.geolocation.getCurrentPosition(null, refused))",
        "cookieStore.set('a', 'b')",
        "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0).value",
    ] {
        let script = format!("setTimeout(async () => {{ await {work}; seen.push(performance.now()) }}, 100)");
        let mut game = Fixture::script(&script).manifest("isolated = true").start();
        assert_eq!(game.after(SECOND), json!([100]), "{work}: {:?}", game.env.log());
    }
}

#[test]
fn waiting_on_shared_memory_times_out_on_the_clock() {
    let script =
        "const cells = new Int32Array(new SharedArrayBuffer(8)), note = (what) => seen.push(what, performance.now());
        Atomics.waitAsync(cells, 0, 0, 300).value.then(note);
        Atomics.waitAsync(cells, 1, 0, 300).value.then(note);
        setTimeout(() => Atomics.notify(cells, 1), 100);";
    let mut game = Fixture::script(script).manifest("isolated = true").start();
    sleep(millis(400));
    assert_eq!(game.after(SECOND), json!(["ok", 100, "timed-out", 300]));
}

#[test]
fn a_webgl_fence_or_query_is_finished_by_the_next_frame() {
    let page = "<canvas id=c width=100 height=80></canvas><script>
        const gl = c.getContext('webgl2');
        let fence, query;
        requestAnimationFrame(function frame() {
            const ask = () => [gl.clientWaitSync(fence, 0, 0) != gl.TIMEOUT_EXPIRED, gl.getSyncParameter(fence, gl.SYNC_STATUS) == gl.SIGNALED, gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)].map(Number).join('');
            const earlier = fence && ask();
            gl.beginQuery(gl.ANY_SAMPLES_PASSED, query = gl.createQuery());
            gl.clear(gl.COLOR_BUFFER_BIT);
            gl.endQuery(gl.ANY_SAMPLES_PASSED);
            fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
            if (earlier) seen.push(earlier + ask());
            requestAnimationFrame(frame);
        });</script>";
    let mut game = Fixture::page(page).manifest("all_canvas = true").start();
    game.after(STEP);
    game.observe();
    sleep(millis(50));
    assert_eq!(game.after(STEP), json!(vec!["111000"; 7]));
}

#[test]
fn small_readings_are_those_of_a_browser_on_our_clock() {
    let mut game = Fixture::script(
        "const [navigation] = performance.getEntriesByType('navigation');
        seen.push(new Date(performance.toJSON().timeOrigin).getUTCFullYear(), navigation.type, navigation.toJSON().responseEnd);
        onwheel = (event) => seen.push(event.wheelDelta);
        const audio = new AudioContext(), sound = new AudioBufferSourceNode(audio, { buffer: audio.createBuffer(1, 4 * 44100, 44100) });
        sound.start();
        sound.playbackRate.value = 8;
        sound.onended = () => seen.push(audio.currentTime);",
    )
    .start();
    game.send(&[Event::mouse(MouseAction::Wheel(0.0, 100.0), 5, 5)]);
    assert_eq!(game.after(SECOND), json!([2025, "navigate", 0, -120, 0.5]));
}

#[test]
fn a_seeded_clock_gives_each_seed_its_own_date_in_every_thread() {
    let page = "seen.push(Date.now(), performance.timeOrigin); new Worker('worker.js').onmessage = ({ data }) => seen.push(data)";
    let mut game =
        Fixture::script(page).manifest("clock = 'seeded'").file("worker.js", "postMessage(Date.now())").start();
    let [first, other, again] = [1, 2, 1].map(|seed| {
        game.env.reset(Some(seed)).unwrap();
        serde_json::from_value::<[u64; 3]>(game.seen()).unwrap()
    });
    assert!(first == again && first == [first[0]; 3] && first[0] / 1000 != other[0] / 1000, "{first:?} {other:?}");
}

#[test]
fn a_list_in_a_declared_shadow_root_opens_in_the_page() {
    let declared =
        |mode| format!("<div><template shadowRootMode={mode}><select><option>one<option>two</select></template></div>");
    let by_script = format!("<script>document.body.setHTMLUnsafe(`{}`)</script>", declared("${'closed'}"));
    for page in [declared("open"), declared("'CLOSED'"), by_script] {
        let mut game =
            Fixture::page(&page).manifest("input = 'browser'").with(|options| options.timeout = 10 * SECOND).start();
        let closed = game.observe();
        game.send(&Event::click(15, 10));
        assert_ne!(game.observe(), closed, "{page}");
    }
}
