//! How a game's files are served: in parts, packed, isolated, and in place of outside URLs.

use std::io::Read;

use muniverse::Options;
use serde_json::json;

use crate::fixture::*;

const GET: &str = "const get = async (url, options) => {
    const response = await fetch(url, options).catch(() => null);
    seen.push(response ? [response.status, await response.text()].join(' ').trim() : 'refused');
};";
/// "level two" in Brotli, stored without compression.
const BROTLI: &[u8] = b"\x0b\x04\x80level two\x03";

fn gzip(text: &str) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(text.as_bytes(), flate2::Compression::default()).read_to_end(&mut packed).unwrap();
    packed
}

pub fn assert_serves_as_the_manifest_says(options: &Options) {
    let mut game = Fixture::page(&format!(
        "<script src=https://cdn.invalid/engine.js?v=2 crossorigin></script><script src=//CDN.invalid/lib/a/b.js></script>
        <script>{GET} (async () => {{
            seen.push(crossOriginIsolated, typeof SharedArrayBuffer);
            for (const range of ['bytes=2-4', 'bytes=7-', 'bytes=-2', 'bytes=0-1,4-5', 'nonsense']) await get('digits.txt', {{ headers: {{ range }}, cache: 'no-store' }});
            for (const url of ['https://cdn.invalid/lib/absent.js', 'https://cdn.invalid/other.js', 'https://cdn.invalid/lib/..%2fdigits.txt']) await get(url);
            seen.push((await import('https://cdn.invalid/lib/module.js')).default);
            new Worker('worker.js').onmessage = ({{ data }}) => seen.push(data);
        }})()</script>"
    ))
    .manifest("isolated = true\n[urls]\n'https://cdn.invalid/engine.js' = 'engine.js'\n'https://cdn.invalid/lib/' = 'vendor/'")
    .file("digits.txt", "0123456789")
    .file("engine.js", "seen.push('engine')")
    .file("vendor/a/b.js", "(self.seen ?? []).push('b'); var b = 'in a worker'")
    .file("vendor/module.js", "export default 'module'")
    .file("worker.js", "importScripts('https://cdn.invalid/lib/a/b.js'); postMessage(b)")
    .with(|given| *given = options.clone())
    .start();
    let expected = json!([
        "engine",
        "b",
        true,
        "function",
        "206 234",
        "206 789",
        "206 89",
        "200 0123456789",
        "200 0123456789",
        "refused",
        "refused",
        "refused",
        "module",
        "in a worker"
    ]);
    assert_eq!(game.after(STEP), expected, "{:#?}", game.env.log());

    let mut game = Fixture::page(&format!(
        "<script src=code.js.gz></script><script>{GET} get('one.txt.gz').then(() => get('two.txt.br'))</script>"
    ))
    .manifest("precompressed = true")
    .file("code.js.gz", gzip("seen.push('ran')"))
    .file("one.txt.gz", gzip("level one"))
    .file("two.txt.br", BROTLI)
    .with(|given| *given = options.clone())
    .start();
    assert_eq!(game.after(STEP), json!(["ran", "200 level one", "200 level two"]));
}

#[test]
fn files_are_served_as_the_manifest_says() {
    assert_serves_as_the_manifest_says(&Options::default());
}

#[test]
fn without_those_keys_nothing_is_unpacked_or_isolated() {
    let script = "seen.push(crossOriginIsolated); fetch('one.gz').then((each) => each.bytes()).then((bytes) => seen.push(bytes[0]))";
    assert_eq!(Fixture::script(script).file("one.gz", gzip("a")).start().seen(), json!([false, 0x1f]));
}

#[test]
fn a_name_s_accents_may_be_composed_either_way() {
    let fixture = Fixture::script(&format!("{GET} get('caf\u{e9}.txt').then(() => get('the\u{301}.txt'))"));
    assert_eq!(
        fixture.file("cafe\u{301}.txt", "a").file("th\u{e9}.txt", "b").start().seen(),
        json!(["200 a", "200 b"])
    );
}

#[test]
fn a_wrong_entry_of_urls_is_named() {
    for (entry, problem) in [
        ("'engine.js' = 'engine.js'", "must be a URL"),
        ("'https://*/a.js' = 'index.html'", "must be a URL"),
        ("'http://localhost/a.js' = 'index.html'", "own host"),
        ("'https://cdn.invalid/a.js' = '../a.js'", "inside the game"),
        ("'https://cdn.invalid/a.js' = 'absent.js'", "absent.js, which does not exist"),
    ] {
        assert_says(
            &Fixture::page("").manifest(&format!("[urls]\n{entry}")).try_open().unwrap_err(),
            &["urls", problem],
        );
    }
}

#[test]
fn an_ogg_s_duration_is_its_length_in_every_episode() {
    let fixture = Fixture::script(
        "const sound = new Audio('noise.ogg'); sound.oncanplaythrough = () => seen.push(Math.round(sound.duration * 100))",
    );
    let noise = ["-loglevel", "error", "-f", "lavfi", "-i", "anoisesrc=duration=20:seed=1", "-c:a", "libvorbis"];
    crate::system::output("ffmpeg", &[&noise[..], &[fixture.path("noise.ogg").to_str().unwrap()]].concat());
    let mut game = fixture.start();
    for _ in 0..5 {
        assert_eq!(game.seen(), json!([2000]));
        game.env.reset(Some(1)).unwrap();
    }
}
