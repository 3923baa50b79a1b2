//! Loading takes no virtual time, however long it really takes.

use std::time::Duration;

use serde_json::{Value, json};

use crate::fixture::*;

const RED: [u8; 3] = [255, 0, 0];
const SLOW: Duration = Duration::from_millis(300);
const NOTE: &str = "const note = (name) => seen.push(`${name} ${performance.now()}`);";

#[test]
fn a_polling_loader_gives_the_same_episode_however_slow_the_image() {
    let play = |delay| -> Value {
        Fixture::script(
            "const image = new Image();
            setTimeout(() => image.src = 'sprite.png', 10);
            const poll = setInterval(() => {
                Math.random();
                if (image.naturalWidth) { clearInterval(poll); seen.push(performance.now(), Math.random()); }
            }, 7);",
        )
        .adapter("init: (options, tools) => tools.until(() => seen.length)")
        .slow_file("sprite.png", png(RED), delay)
        .start()
        .seen()
    };
    let quick = play(Duration::ZERO);
    assert_eq!(quick[0], 14);
    assert_eq!(play(SLOW), quick);
}

#[test]
fn requests_in_mid_episode_arrive_at_once_and_in_the_order_they_were_made() {
    let source = format!(
        "{NOTE} setTimeout(() => {{
            for (const name of ['slow.png', 'quick.png', 'missing.png']) {{
                Object.assign(new Image(), {{ src: name, onload: () => note(name), onerror: () => note(`no ${{name}}`) }});
            }}
            for (const name of ['slow.json', 'quick.json']) fetch(name).then((response) => response.json()).then(note);
            for (const name of ['slow.txt', 'quick.txt']) {{
                const request = new XMLHttpRequest();
                request.open('GET', name);
                request.timeout = 1;
                request.onreadystatechange = () => request.readyState === 4 && note(request.responseText);
                request.send();
            }}
        }}, 20);
        setTimeout(() => note('later'), 21);"
    );
    let mut game = Fixture::script(&source)
        .slow_file("slow.png", png(RED), SLOW)
        .slow_file("slow.json", "\"slow level\"", SLOW)
        .slow_file("slow.txt", "slow text", SLOW)
        .file("quick.png", png(RED))
        .file("quick.json", "\"quick level\"")
        .file("quick.txt", "quick text")
        .start();
    let expected = [
        "slow.png 20",
        "quick.png 20",
        "no missing.png 20",
        "slow level 20",
        "quick level 20",
        "slow text 20",
        "quick text 20",
        "later 21",
    ];
    assert_eq!(game.after(STEP), json!(expected));
    game.assert_logged("request failed: http://localhost/missing.png");
}

#[test]
fn added_scripts_and_style_sheets_arrive_at_once() {
    let source = format!(
        "{NOTE} setTimeout(() => {{
            const add = (tag, fields) => document.head.append(Object.assign(document.createElement(tag), fields));
            for (const src of ['slow.js', 'quick.js']) add('script', {{ src, async: true }});
            add('script', {{ src: 'missing.js', onerror: () => note('missing') }});
            add('script', {{ src: 'https://localhost:1/far.js', onerror: () => note('refused') }});
            add('link', {{ rel: 'stylesheet', href: 'slow.css', onload: () => note(getComputedStyle(document.body).color) }});
        }}, 20);"
    );
    let mut game = Fixture::script(&source)
        .slow_file("slow.js", "note('slow')", SLOW)
        .slow_file("slow.css", "body { color: red }", 2 * SLOW)
        .file("quick.js", "note('quick')")
        .start();
    assert_eq!(game.after(STEP), json!(["slow 20", "quick 20", "missing 20", "refused 20", "rgb(255, 0, 0) 20"]));
}

#[test]
fn an_imported_module_arrives_within_the_step() {
    let mut game = Fixture::script(&format!(
        "{NOTE} setTimeout(() => import('./level.js').then((level) => note(level.name)), 20)"
    ))
    .slow_file("level.js", "export { name } from './name.js';", SLOW)
    .slow_file("name.js", "export const name = 'cave';", SLOW)
    .start();
    assert_eq!(game.after(millis(50)), json!(["cave 50"]));
}

#[test]
fn a_frame_shows_the_images_that_its_step_asked_for() {
    let mut game = Fixture::script(
        "setTimeout(() => document.body.innerHTML = `<div style='height: 40px; background: url(back.png)'></div>
            <img src=front.png loading=lazy width=40 height=40>`, 20)",
    )
    .slow_file("back.png", png(RED), SLOW)
    .slow_file("front.png", png([0, 0, 255]), SLOW)
    .start();
    let (_, frame) = game.env.step_and_observe(STEP, &[]).unwrap();
    assert_eq!([pixel(&frame, 20, 20), pixel(&frame, 20, 60)], [RED, [0, 0, 255]]);
}

#[test]
fn a_font_arrives_within_the_step() {
    let mut game = Fixture::page(
        "<style>@font-face { font-family: slow; src: url(slow.ttf) }</style><p id=text>text</p>
        <script>setTimeout(() => text.style.fontFamily = 'slow', 20)</script>",
    )
    .adapter("state: () => [...document.fonts].map((face) => face.status)")
    .slow_file("slow.ttf", "not a font", SLOW)
    .start();
    assert_eq!((game.seen(), game.after(STEP)), (json!(["unloaded"]), json!(["error"])));
}

#[test]
fn the_window_loads_after_its_images() {
    let mut game = Fixture::page("<img src=slow.png onload=seen.push('slow')><img src=quick.png onload=seen.push('quick')><script>onload = () => seen.push('window')</script>")
        .slow_file("slow.png", png(RED), SLOW)
        .file("quick.png", png(RED))
        .start();
    assert_eq!(game.seen(), json!(["slow", "quick", "window"]));
}

#[test]
fn decoding_compiling_and_reading_take_no_virtual_time() {
    let source = format!(
        "{NOTE} setTimeout(async () => {{
            const blob = await (await fetch('sprite.png')).blob();
            note((await createImageBitmap(blob)).width);
            const image = Object.assign(new Image(), {{ src: URL.createObjectURL(blob) }});
            await image.decode();
            note(image.naturalWidth);
            note((await new Promise((done) => document.createElement('canvas').toBlob(done))).type);
            note(await new Blob(['blob']).text());
            const reader = new FileReader();
            reader.readAsText(new Blob(['reader']));
            await new Promise((done) => reader.onload = done);
            note(reader.result);
            note((await WebAssembly.instantiateStreaming(fetch('empty.wasm'))).instance);
            note((await crypto.subtle.digest('SHA-1', new Uint8Array(1))).byteLength);
        }}, 20);"
    );
    let mut game = Fixture::script(&source).file("sprite.png", png(RED)).file("empty.wasm", b"\0asm\x01\0\0\0").start();
    let expected =
        ["8 20", "8 20", "image/png 20", "blob 20", "reader 20", "[object WebAssembly.Instance] 20", "20 20"];
    assert_eq!(game.after(STEP), json!(expected));
}

#[test]
fn abandoned_requests_do_not_stop_the_clock() {
    let source = format!(
        "{NOTE} setTimeout(() => {{
            const request = new XMLHttpRequest();
            request.onabort = () => note('aborted');
            request.onload = () => note(request.responseText);
            request.open('GET', 'a.txt'); request.send(); request.abort();
            request.open('GET', 'a.txt'); request.send();
            request.open('GET', 'b.txt'); request.send();
            const image = Object.assign(new Image(), {{ src: 'a.png' }});
            image.removeAttribute('src');
            const controller = new AbortController();
            fetch('a.txt', controller).catch((error) => note(error.name));
            controller.abort();
            const link = Object.assign(document.createElement('link'), {{ rel: 'stylesheet', href: 'a.css' }});
            const frame = Object.assign(document.createElement('iframe'), {{ src: 'a.txt' }});
            document.body.append(link, frame);
            link.remove(); frame.remove();
        }}, 20);"
    );
    let mut game = Fixture::script(&source).file("a.txt", "a").file("b.txt", "b").start();
    assert_eq!(game.after(STEP), json!(["aborted 20", "b 20", "AbortError 20"]));
}

#[test]
fn a_click_lands_on_an_image_that_its_own_hover_asked_for() {
    for delay in [Duration::ZERO, SLOW] {
        let mut game = Fixture::page(
            "<style>span { position: absolute; content: url(plain.png) } span:hover { content: url(hover.png) }</style>
            <span onclick='seen.push(1)'></span>",
        )
        .manifest("mouse = 'general'\ninput = 'browser'")
        .file("plain.png", png(RED))
        .slow_file("hover.png", png([0, 0, 255]), delay)
        .start();
        assert_eq!(game.send(&muniverse::Event::click(1, 1)), json!([1]), "{delay:?}");
    }
}
