//! Drawing at the observation's size.

use muniverse::{Env, Environment, Event, Key, Options, RecordEnv, Recording, Replay};
use serde_json::json;

use crate::fixture::*;

const CANVAS: &str = "<canvas id=c width=400 height=320></canvas>";
const PEN: &str =
    "const pen = c.getContext('2d'); pen.fillRect(0, 0, 400, 320); pen.fillStyle = pen.strokeStyle = 'white';";
/// `box` fills a rectangle of the canvas with triangles.
const GL: &str = "const gl = c.getContext('webgl', { antialias: false }), program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, 'attribute vec2 p; void main() { gl_Position = vec4(p / vec2(200, -160) - vec2(1, -1), 0, 1); }'],
        [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(1); }']]) {
        const shader = gl.createShader(kind); gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
    }
    gl.linkProgram(program); gl.useProgram(program); gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0); gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.clearColor(0, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);
    function box(x, y, w, h) {
        gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(x, y, x + w, y, x, y + h, x + w, y + h), gl.STATIC_DRAW);
        gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }";

fn fixture(script: &str, draw_at_size: bool) -> Fixture {
    Fixture::page(&format!("{CANVAS}<script>{script}</script>"))
        .manifest("width = 400\nheight = 320\nall_canvas = true")
        .with(|options| (options.size, options.draw_at_size) = (Some((50, 64)), draw_at_size))
}

fn is_left_alone(env: &Env) -> bool {
    env.log().iter().any(|line| line.contains("drawn at its full size"))
}

#[test]
fn frames_are_like_scaled_ones_and_the_game_sees_its_usual_size() {
    let layered = "const back = Object.assign(document.createElement('canvas'), { width: 400, height: 320 }), under = back.getContext('2d');
        under.fillStyle = 'red'; under.fillRect(200, 0, 100, 160); pen.drawImage(back, 200, 0, 200, 160, 0, 160, 200, 160)";
    for script in [
        format!("{PEN} pen.setTransform(2, 0, 0, 2, 30, 0); pen.fillRect(0, 0, 50, 50); pen.resetTransform(); pen.arc(300, 200, 60, 0, 7); pen.fill()"),
        format!("{PEN} Object.assign(pen, {{ shadowColor: 'red', shadowOffsetX: 80, shadowOffsetY: 40 }}); pen.fillRect(40, 40, 99, 99); seen.push(pen.shadowOffsetX)"),
        format!("{PEN} c.width = 200; c.setAttribute('width', 400); pen.fillRect(200, 0, 200, 99); seen.push(pen.canvas == c, c.width)"),
        format!("{PEN} {layered}"),
        format!("{PEN} c.style.borderRadius = '1px'; pen.fillRect(200, 0, 200, 160)"),
        format!("{GL} gl.viewport(0, 0, 200, 160); box(0, 0, 400, 160); gl.enable(gl.SCISSOR_TEST); gl.scissor(320, 0, 80, 320);
            gl.clearColor(0, 1, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT); seen.push(gl.drawingBufferWidth, ...gl.getParameter(gl.VIEWPORT), gl.canvas == c)"),
    ] {
        let [mut full, mut small] = [false, true].map(|is_on| fixture(&script, is_on).start());
        assert!(!is_left_alone(&small.env), "{script}");
        assert_eq!(small.seen(), full.seen());
        for frame in [small.observe(), small.env.screenshot().unwrap()] {
            let (_, mean) = difference(&frame, &full.observe());
            assert!(mean < 3.0, "{mean} in {script}");
        }
    }
}

#[test]
fn a_line_of_one_pixel_shows_wherever_it_lies() {
    let sprite = "const art = new OffscreenCanvas(400, 320), ink = art.getContext('2d'); ink.fillStyle = 'white'; pen.imageSmoothingEnabled = false;";
    let lines = |draw: &str| format!("for (let line = 0; line < 8; line++) {{ const x = 16 + 41 * line; {draw} }}");
    for script in [
        format!("{PEN} {}", lines("pen.fillRect(x, 0, 1, 320)")),
        format!("{PEN} {}", lines("pen.strokeRect(x + 0.5, -9, 999, 999)")),
        format!("{PEN} {sprite} {} pen.drawImage(art, 0, 0)", lines("ink.fillRect(x, 0, 1, 320)")),
        format!("{GL} {}", lines("box(x, 0, 1, 320)")),
    ] {
        let frame = fixture(&script, true).start().observe();
        for column in (0..8).map(|line| (16 + 41 * line) / 8) {
            let light: u32 = (column - 1..=column + 1).map(|x| u32::from(pixel(&frame, x, 30)[0])).sum();
            // An eighth of a pixel is 32.
            assert!((12..64).contains(&light), "{light} in column {column} of {script}");
        }
    }
}

#[test]
fn a_game_that_reads_its_pixels_gets_all_of_them_whenever_it_first_does() {
    let drawn = format!("{PEN} pen.arc(9, 9, 90, 0, 7); pen.stroke();");
    for (start, reading) in [
        (&drawn, "pen.getImageData(98, 9, 1, 1).data[0]"),
        (&drawn, "c.toDataURL()"),
        (&drawn, "pen.isPointInPath(90, 9)"),
        (
            &drawn,
            "(ink => (ink.drawImage(c, 0, 0), ink.getImageData(98, 9, 1, 1).data[0]))(new OffscreenCanvas(99, 99).getContext('2d'))",
        ),
        (
            &GL.into(),
            "(bytes => (box(300, 0, 1, 320), gl.readPixels(300, 9, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes), bytes[0]))(new Uint8Array(4))",
        ),
    ] {
        let script = format!("{start} onkeydown = () => seen.push({reading})");
        let [mut full, mut small] = [false, true].map(|is_on| fixture(&script, is_on).start());
        let first = small.observe();
        for events in [&[][..], &[Event::key_down(Key::Space)]] {
            assert_eq!(small.send(events), full.send(events), "{reading}");
        }
        assert!(is_left_alone(&small.env) && small.observe() == full.observe(), "{reading}");
        small.env.reset(Some(1)).unwrap();
        assert!(!is_left_alone(&small.env) && small.observe() == first, "{reading}");
    }
    let script = format!("{drawn} seen.push(pen.getImageData(399, 0, 1, 1).data[3])");
    let mut small = fixture(&script, true).start();
    assert_eq!((small.seen(), small.observe()), (json!([255]), fixture(&script, false).start().observe()));
}

#[test]
fn a_recording_says_that_it_was_on_and_replays_with_it() {
    let (folder, spec) = (tempfile::tempdir().unwrap(), muniverse::spec_for_name("ProbeCanvas-v0").unwrap());
    let options = Options { size: Some((84, 84)), draw_at_size: true, ..Options::default() };
    let mut env = RecordEnv::new(Env::with_options(spec.clone(), options.clone()).unwrap(), folder.path());
    env.reset(Some(3)).unwrap();
    let frame = env.step_and_observe(STEP, &[Event::key_down(Key::ArrowLeft)]).unwrap().1;
    env.close().unwrap();
    let recording = Recording::open(folder.path().read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
    assert!(recording.setup().unwrap().draw_at_size);
    let mut replay = Replay::open(&recording, Options::default()).unwrap();
    replay.verify().unwrap();
    assert!(replay.compares_frames() && replay.env().observe().unwrap() == frame);
    let mut usual = Env::with_options(spec, Options { draw_at_size: false, ..options }).unwrap();
    usual.restore(&replay.env().save().unwrap()).unwrap();
    assert_ne!(usual.observe().unwrap(), frame);
}

#[test]
fn it_needs_a_size_and_lossless_frames() {
    let options = Options { draw_at_size: true, ..Options::default() };
    assert_says(&options.check().unwrap_err(), &["needs a `size`"]);
    assert_says(&Options { size: Some((9, 9)), compression: true, ..options }.check().unwrap_err(), &["JPEG"]);
}
