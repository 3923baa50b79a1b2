//! Frames that nobody sees are not drawn, and nothing may tell.

use std::time::Duration;

use serde_json::json;

use crate::fixture::*;

const FRAME: Duration = Duration::from_nanos(16_666_667);

/// `dots` draws through a buffer and a uniform, and spoils both arrays afterwards, as engines that reuse them do.
const WEBGL: &str = "
    const gl = c.getContext(KIND, { antialias: false }), program = gl.createProgram();
    for (const [type, source] of [[gl.VERTEX_SHADER, 'attribute vec2 at; void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 6.; }'],
        [gl.FRAGMENT_SHADER, 'uniform lowp vec4 ink; void main() { gl_FragColor = ink; }']]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
    }
    gl.linkProgram(program); gl.useProgram(program); gl.enableVertexAttribArray(0);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer()); gl.bufferData(gl.ARRAY_BUFFER, 64, gl.DYNAMIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    let place = new Float32Array(4), ink = [0, 0, 0, 1], instanced = gl.getExtension('ANGLE_instanced_arrays');
    function dots(n) {
        for (const row of [0, 1, 2]) {
            place.set([9, 9, n / 8 - 0.8, row / 2 - 0.5]); ink[row] = 1;
            if (KIND == 'webgl2') gl.bufferSubData(gl.ARRAY_BUFFER, 0, place, 2, 2);
            else gl.bufferSubData(gl.ARRAY_BUFFER, 0, place.subarray(2));
            gl.uniform4fv(gl.getUniformLocation(program, 'ink'), ink);
            if (instanced && row == 1) instanced.drawArraysInstancedANGLE(gl.POINTS, 0, 1, 1);
            else gl.drawArrays(gl.POINTS, 0, 1);
            place.fill(9); ink[row] = 0;
        }
    }
    const lit = (bytes) => seen.push(bytes.filter((byte) => byte > 0).length);
    const pen = new OffscreenCanvas(100, 80).getContext('2d');
    const copy = (source) => { pen.drawImage(source, 0, 0); lit(pen.getImageData(0, 0, 100, 80).data); };";

/// Each is the body of frame `n`, counted from 1.
const FRAMES: [&str; 16] = [
    "gl.clear(gl.COLOR_BUFFER_BIT); dots(n)",
    "dots(n)",
    "if (n == 2 || n == 5) dots(n)",
    "place = new class extends Float32Array { slice(from, to) { return this.subarray(from, to) } }(4); dots(n)",
    "ink = new class extends Float32Array { constructor(...parts) { super(parts) } }(0, 0, 0, 1); dots(n)",
    "gl.colorMask(n % 2, true, true, true); gl.clear(gl.COLOR_BUFFER_BIT); dots(n)",
    "dots(n); const bytes = new Uint8Array(32000); gl.readPixels(0, 0, 100, 80, gl.RGBA, gl.UNSIGNED_BYTE, bytes); lit(bytes)",
    "dots(n); copy(c)",
    "copy(c); dots(n)",
    "dots(n); seen.push(c.toDataURL())",
    "dots(n); const frame = new VideoFrame(c, { timestamp: 0 }); copy(frame); frame.close()",
    "dots(n); createImageBitmap(c).then(copy)",
    "dots(n); if (n % 4 == 0) { c.width = 50; c.width = 100; dots(n + 1) }",
    "c.width = 100; dots(n); gl.bindFramebuffer(gl.FRAMEBUFFER, null); seen.push(gl.getError(), gl.isEnabled(gl.BLEND)); gl.enable(gl.BLEND)",
    "dots(n); gl.bindFramebuffer(gl.FRAMEBUFFER, window.target ??= gl.createFramebuffer()); gl.bindFramebuffer(gl.FRAMEBUFFER, null)",
    "dots(n); const other = window.other ??= document.createElement('canvas').getContext('webgl'), texture = other.createTexture();
     other.bindTexture(gl.TEXTURE_2D, texture); other.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, c);
     other.bindFramebuffer(gl.FRAMEBUFFER, other.createFramebuffer());
     other.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
     const bytes = new Uint8Array(32000); other.readPixels(0, 0, 100, 80, gl.RGBA, gl.UNSIGNED_BYTE, bytes); lit(bytes)",
];

fn animated(script: &str, frame: &str) -> Fixture {
    let animate = format!("let n = 0; const tick = () => {{ n++; {frame}; requestAnimationFrame(tick) }};");
    Fixture::page(&format!("<canvas id=c width=100 height=80></canvas><script>{script}{animate}</script>"))
        .manifest("all_canvas = true")
}

#[test]
fn webgl_that_waits_shows_and_reads_what_webgl_that_does_not_would() {
    for (index, frame) in FRAMES.into_iter().enumerate() {
        let script = format!("const KIND = '{}';{WEBGL}", ["webgl", "webgl2"][index % 2]);
        // Asking for an error after each draw leaves nothing waiting.
        let eager = script.replace("place.fill(9);", "gl.getError(); place.fill(9);");
        let [mut waiting, mut eager] = [script, eager]
            .map(|script| animated(&script, frame).adapter("init() { requestAnimationFrame(tick) }").start());
        for _ in 0..2 {
            assert_eq!(waiting.after(STEP), eager.after(STEP), "{frame}");
            let obs = waiting.observe();
            assert_eq!(obs, eager.observe(), "{frame}");
            assert!(obs.rgb().chunks(3).any(|pixel| pixel == [0, 255, 0]), "{frame}");
        }
        assert_eq!(waiting.env.log(), [""; 0], "{frame}");
    }
}

#[test]
fn only_the_last_frame_of_a_step_is_drawn() {
    // An impossible draw leaves an error, if it is ever made.
    let frame = "if (n == 1 || n == 8) gl.drawArrays(gl.POINTS, 0, -1); else dots(n)";
    let mut game = animated(&format!("const KIND = 'webgl';{WEBGL}"), frame)
        .adapter("init() { requestAnimationFrame(tick) }, state: () => gl.getError()")
        .start();
    assert_eq!([game.after(STEP), game.after(STEP)], [json!(0), json!(0x501)]);
}

#[test]
fn only_the_last_frame_of_init_is_drawn() {
    let frame = "if (n == 1) gl.drawArrays(gl.POINTS, 0, -1); else dots(n)";
    let mut game = animated(&format!("const KIND = 'webgl';{WEBGL}"), frame)
        .adapter("init(_, tools) { requestAnimationFrame(tick); return tools.wait(100) }, state: () => gl.getError()")
        .start();
    assert!(game.observe().rgb().chunks(3).any(|pixel| pixel == [0, 255, 0]));
    assert_eq!(game.after(STEP), json!(0));
}

#[test]
fn a_late_type_error_and_a_lost_context_do_not_reach_the_game() {
    for frame in [
        "dots(n); try { gl.uniform4fv(gl.getUniformLocation(program, 'ink'), undefined) } catch {}",
        "gl.enable(gl.DEPTH_TEST); gl.depthMask(false); dots(n); if (n == 2) gl.getExtension('WEBGL_lose_context').loseContext()",
    ] {
        let mut game = animated(&format!("const KIND = 'webgl'; onerror = (text) => seen.push(text);{WEBGL}"), frame)
            .adapter("init() { requestAnimationFrame(tick) }, state: () => [n, ...seen]")
            .start();
        assert_eq!(game.after(2 * STEP), json!([8]), "{frame}");
    }
}

#[test]
fn a_wide_gamut_canvas_looks_as_it_does_in_a_screenshot() {
    for frame in [
        "const gl = c.getContext('webgl'); gl.drawingBufferColorSpace = 'display-p3';
        gl.clearColor(0.8, 0.3, 0.2, 1); gl.clear(gl.COLOR_BUFFER_BIT)",
        "const pen = c.getContext('2d', { colorSpace: 'display-p3' }); pen.fillStyle = 'peru'; pen.fillRect(0, 0, 100, 80)",
    ] {
        let mut game = animated("", frame).adapter("init() { requestAnimationFrame(tick) }").start();
        game.after(FRAME);
        assert_eq!(game.observe(), game.env.screenshot().unwrap(), "{frame}");
        game.assert_logged("display-p3");
    }
}

#[test]
fn a_gradient_hides_earlier_drawing_only_where_it_really_does() {
    for (gradient, colors, hides) in [
        ("createLinearGradient(0, 0, 100, 0)", "['lime', '#0f0']", true),
        ("createRadialGradient(50, 40, 5, 50, 40, 30)", "['lime', 'rgb(0 255 0)']", true),
        ("createLinearGradient(0, 0, 100, 0)", "['#0f00', 'lime']", false),
        ("createLinearGradient(0, 0, 100, 0)", "['color(srgb 0 1 0 / 0)', 'lime']", false),
        ("createLinearGradient(0, 0, 100, 0)", "[]", false),
        ("createLinearGradient(5, 5, 5, 5)", "['lime', 'lime']", false),
        ("createRadialGradient(50, 40, 2, 90, 40, 4)", "['lime', 'lime']", false),
    ] {
        let frame = format!(
            "const pen = c.getContext('2d'); pen.fillStyle = 'red';
            if (n > 1) {{ pen.fillStyle = pen.{gradient}; {colors}.forEach((color, at) => pen.fillStyle.addColorStop(at, color)) }}
            pen.fillRect(0, 0, 100, 80)"
        );
        let mut game = animated("", &frame).adapter("init() { requestAnimationFrame(tick) }").start();
        game.after(2 * FRAME);
        let [red, _, blue] = pixel(&game.observe(), 0, 0);
        assert_eq!((red > 250, blue), (!hides, 0), "{gradient} {colors}");
    }
}

#[test]
fn a_canvas_that_turns_opaque_and_back_is_followed() {
    let frame = "const pen = c.getContext('2d'); pen.clearRect(0, 0, 100, 80); pen.fillStyle = 'blue';
        pen.fillRect(n > 2 && n < 20 ? 0 : n, 0, 100, 80)";
    let mut game = animated("", frame).adapter("init() { requestAnimationFrame(tick) }").start();
    for step in 0..24 {
        game.after(FRAME);
        assert_eq!(game.observe(), game.env.screenshot().unwrap(), "step {step}");
    }
}
