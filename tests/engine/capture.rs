//! Frames read from canvases, against the browser's own screenshots.

use muniverse::{Env, Event, Key, Options, spec_for_name};

use crate::fixture::*;

const FILL: &str = "<script>
    function fill(canvas, color, ...box) { const pen = canvas.getContext('2d'); pen.fillStyle = color; pen.fillRect(...box); }
</script>";
const GL: &str = "<script>
    function glOf(canvas, kind = 'webgl', options = {}) {
        const gl = canvas.getContext(kind, options), program = gl.createProgram();
        for (const [type, source] of [[gl.VERTEX_SHADER, 'uniform vec2 at; void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 10.; }'],
            [gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }']]) {
            const shader = gl.createShader(type);
            gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
        }
        gl.linkProgram(program); gl.useProgram(program);
        gl.dot = (x, y) => { gl.uniform2f(gl.getUniformLocation(program, 'at'), x, y); gl.drawArrays(gl.POINTS, 0, 1); };
        return gl;
    }
</script>";
const RED: [u8; 3] = [255, 0, 0];

fn canvas_page(body: &str) -> Fixture {
    Fixture::page(&format!("{FILL}{GL}{body}")).manifest("all_canvas = true")
}

/// Over several steps, and without falling back to screenshots.
#[track_caller]
fn assert_like_screenshots(body: &str, largest: u8, mean: f64) {
    let mut game = canvas_page(body).start();
    for step in 0..4 {
        let found = difference(&game.observe(), &game.env.screenshot().unwrap());
        assert!(found.0 <= largest && found.1 <= mean, "step {step}: {found:?}");
        game.env.step(STEP, &[]).unwrap();
    }
    assert_eq!(game.env.log(), [""; 0]);
}

#[test]
fn the_probes_frames_are_exactly_their_screenshots() {
    for name in ["ProbeCanvas-v0", "ProbeGl-v0"] {
        let mut env = Env::new(spec_for_name(name).unwrap()).unwrap();
        env.reset(Some(3)).unwrap();
        let mut last = env.observe().unwrap();
        for _ in 0..20 {
            let (_, frame) = env.step_and_observe(STEP, &[Event::key_down(Key::ArrowLeft)]).unwrap();
            assert_eq!(difference(&frame, &env.screenshot().unwrap()).0, 0, "{name}");
            assert_ne!(frame, last);
            last = frame;
        }
        assert_eq!(env.log(), [""; 0]);
    }
}

#[test]
fn webgl_drawn_once_stays_and_is_upright() {
    for kind in ["webgl", "webgl2"] {
        let mut game = canvas_page(&format!(
            "<canvas id=c width=100 height=80></canvas><script>
            const gl = glOf(c, '{kind}'); gl.clearColor(0, 0, 1, 1); gl.clear(gl.COLOR_BUFFER_BIT); gl.dot(-0.5, 0.5);
            gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());</script>"
        ))
        .start();
        for _ in 0..2 {
            (0..5).for_each(|_| drop(game.after(STEP)));
            let frame = game.observe();
            assert_eq!([pixel(&frame, 25, 20), pixel(&frame, 25, 60)], [RED, [0, 0, 255]], "{kind}");
            assert_eq!(frame, game.env.screenshot().unwrap());
        }
    }
}

#[test]
fn webgl_starts_each_frame_blank_unless_the_page_asked_to_preserve_it() {
    for (preserve, first_dot) in [(false, [255; 3]), (true, RED)] {
        let mut game = canvas_page(&format!(
            "<canvas id=c width=100 height=80></canvas><script>
            const gl = glOf(c, 'webgl', {{ preserveDrawingBuffer: {preserve} }}); gl.clearColor(0, 1, 0, 1);
            requestAnimationFrame(() => {{ gl.dot(-0.5, 0); requestAnimationFrame(() => {{
                gl.dot(0, 0); gl.dot(0.5, 0); seen.push(...gl.getParameter(gl.COLOR_CLEAR_VALUE));
            }}); }});</script>"
        ))
        .start();
        assert_eq!(game.after(STEP), serde_json::json!([0, 1, 0, 1]));
        let frame = game.observe();
        assert_eq!([25, 50, 75].map(|x| pixel(&frame, x, 40)), [first_dot, RED, RED]);
    }
}

#[test]
fn a_transparent_canvas_shows_what_is_behind_it() {
    assert_like_screenshots(
        "<body style='background: #246'><canvas id=c width=100 height=80></canvas><script>
        fill(c, 'black', 0, 0, 100, 80);
        setTimeout(() => { c.getContext('2d').clearRect(0, 0, 60, 60); fill(c, '#f808', 10.5, 10.5, 70, 30); }, 100);</script>",
        0,
        0.0,
    );
}

#[test]
fn an_opaque_canvas_whose_pixels_are_not_is_read_by_screenshot() {
    let mut game = canvas_page(
        "<canvas id=c width=100 height=80></canvas><script>
        const pen = c.getContext('2d', { alpha: false }); fill(c, 'white', 0, 0, 100, 80);
        pen.putImageData(new ImageData(new Uint8ClampedArray(4 * 400).fill(99), 20), 10, 10);</script>",
    )
    .start();
    for _ in 0..2 {
        assert_eq!(difference(&game.observe(), &game.env.screenshot().unwrap()), (0, 0.0));
        game.env.step(STEP, &[]).unwrap();
    }
    assert!(game.env.log().concat().contains("not opaque"), "{:?}", game.env.log());
}

#[test]
fn a_canvas_that_is_resized_moved_or_replaced_is_followed() {
    assert_like_screenshots(
        "<canvas id=c width=100 height=80></canvas><script>
        fill(c, 'red', 0, 0, 100, 80);
        setTimeout(() => { c.width = 50; c.style.margin = '7px auto'; fill(c, 'green', 0, 0, 40, 80); }, 50);
        setTimeout(() => { c.outerHTML = '<canvas id=d width=150 height=30></canvas>'; fill(d, 'blue', 5, 5, 150, 20); }, 100);
        setTimeout(() => d.style.transform = 'translate(-20px, 9px)', 150);</script>",
        0,
        0.0,
    );
}

#[test]
fn every_way_of_restyling_a_page_shows_in_its_next_frame() {
    for change in [
        "document.body.style.background = 'blue'",
        "document.styleSheets[0].cssRules[0].style.background = 'blue'",
        "document.head.insertAdjacentHTML('beforeend', '<link rel=stylesheet href=\"data:text/css,body{background:blue}\">')",
        "document.body.animate({ background: ['blue', 'blue'] }, 9000)",
        "location.hash = 'c'",
        "c.focus()",
    ] {
        let mut game = canvas_page(&format!(
            "<style>:target, :focus {{ background: blue; outline: none }}</style><canvas id=c tabindex=0 width=100 height=80></canvas>
            <script>fill(c, 'red', 0, 0, 9, 9); setTimeout(() => {{ {change} }}, 100)</script>"
        ))
        .start();
        let colors = [(); 2].map(|()| pixel(&game.env.step_and_observe(STEP, &[]).unwrap().1, 50, 50));
        assert_eq!(colors, [[255; 3], [0, 0, 255]], "{change}");
    }
}

#[test]
fn a_canvas_scaled_by_css_is_close_to_its_screenshot() {
    let draw = "<script>fill(c, 'navy', 0, 0, 999, 999); for (let i = 0; i < 9; i++) fill(c, 'gold', i * 13, i * 9, 7, 11);</script>";
    assert_like_screenshots(
        &format!("<canvas id=c width=50 height=40 style='width: 100px; image-rendering: pixelated'></canvas>{draw}"),
        0,
        0.0,
    );
    for size in ["width=40 height=32", "width=200 height=160", "width=370 height=296"] {
        assert_like_screenshots(&format!("<canvas id=c {size} style='width: 100px'></canvas>{draw}"), 255, 2.0);
    }
}

#[test]
fn stacked_canvases_are_painted_in_the_browser_s_order() {
    assert_like_screenshots(
        "<style>canvas { position: absolute }</style><div style='position: relative; background: gray; width: 90px; height: 70px'>
        <canvas id=a width=60 height=60 style='z-index: 2'></canvas><canvas id=g width=100 height=80></canvas>
        <canvas id=b width=60 height=60 style='left: 20px; z-index: 1; background: #0f04'></canvas>
        <canvas id=h style='visibility: hidden'></canvas></div><script>
        fill(a, '#00f', 10, 10, 30, 40); fill(b, '#ff08', 0, 20, 50, 30); fill(h, 'black', 0, 0, 99, 99); glOf(g).dot(0, 0);
        setTimeout(() => a.style.zIndex = 'auto', 100);</script>",
        1,
        0.1,
    );
}

#[test]
fn styles_that_we_cannot_reproduce_fall_back_to_screenshots() {
    for style in
        ["transform: rotate(9deg)", "filter: blur(2px)", "border: 5px solid", "opacity: .5", "border-radius: 30px"]
    {
        let mut game = canvas_page(&format!(
            "<canvas id=c width=100 height=80 style='{style}'></canvas><script>fill(c, 'red', 0, 0, 70, 80)</script>"
        ))
        .start();
        assert_eq!(game.observe(), game.env.screenshot().unwrap(), "{style}");
        game.assert_logged("slow: frames need screenshots, because <canvas> has");
    }
}

#[test]
fn the_reason_for_screenshots_quotes_only_the_start_of_a_long_style() {
    let image = format!("background-image: url(data:,{})", "x".repeat(5000));
    let mut game = canvas_page(&format!("<canvas width=100 height=80 style='{image}'></canvas>")).start();
    game.observe();
    let log = game.env.log();
    let reason = log.iter().map(ToString::to_string).find(|line| line.contains("has background-image")).unwrap();
    assert!(reason.len() < 200, "{reason}");
}

#[test]
fn a_full_fill_hides_earlier_drawing_only_where_it_really_does() {
    for (setup, expected) in [
        ("", [0, 0, 255]),
        ("pen.globalAlpha = 0", RED),
        ("pen.fillStyle = '#00f0'", RED),
        ("pen.globalCompositeOperation = 'lighter'", [255, 0, 255]),
        ("pen.filter = 'opacity(0)'", RED),
        ("pen.translate(50, 0)", RED),
        ("pen.rect(50, 0, 50, 80); pen.clip()", RED),
    ] {
        let mut game = canvas_page(&format!(
            "<canvas id=c width=100 height=80></canvas><script>fill(c, 'red', 0, 0, 100, 80);
            const pen = c.getContext('2d'); pen.fillStyle = 'blue'; {setup}; pen.fillRect(0, 0, 100, 80);</script>"
        ))
        .start();
        assert_eq!(pixel(&game.observe(), 10, 10), expected, "{setup}");
    }
}

#[test]
fn a_thin_line_survives_scaling_at_every_position() {
    let page = "<canvas id=c width=320 height=480></canvas><script>
        let at = 0;
        requestAnimationFrame(function frame() {
            fill(c, 'black', 0, 0, 320, 480); fill(c, 'red', at % 319, 0, 2, 480); fill(c, 'blue', 0, at++, 320, 2);
            requestAnimationFrame(frame);
        });</script>";
    for all_canvas in [true, false] {
        let fixture = canvas_page(page).manifest(&format!("width = 320\nheight = 480\nall_canvas = {all_canvas}"));
        let mut game = fixture.with(|options| options.size = Some((84, 84))).start();
        for position in 0..479 {
            let image = game.env.step_and_observe(SECOND / 60, &[]).unwrap().1.image();
            let [red, blue] = [0, 2].map(|channel| image.pixels().filter(|pixel| pixel[channel] > 30).count());
            assert!(red >= 84 && blue >= 84, "all_canvas {all_canvas}, position {position}: {red}, {blue}");
        }
    }
}

#[test]
fn observations_come_scaled_gray_and_as_files() {
    let page = "<canvas id=c width=100 height=80></canvas><script>fill(c, 'red', 0, 0, 100, 80); fill(c, 'lime', 51, 0, 49, 80)</script>";
    let color = canvas_page(page).with(|options| options.size = Some((50, 8))).start().observe();
    assert_eq!([24, 25, 26].map(|x| pixel(&color, x, 7)), [RED, [128, 128, 0], [0, 255, 0]]);
    assert_eq!(image::load_from_memory(&color.png()).unwrap().into_rgb8(), color.image());

    let gray = canvas_page(page).with(|options| options.grayscale = true).start().observe();
    assert_eq!((gray.channels(), gray.pixels().len(), gray.pixels()[0], gray.pixels()[99]), (1, 8000, 76, 150));
    assert_eq!(pixel(&gray, 0, 0), [76; 3]);
    assert_eq!(image::load_from_memory(&gray.png()).unwrap().as_luma8().unwrap().as_raw(), gray.pixels());
}

#[test]
fn compression_loses_more_at_a_lower_quality() {
    for name in ["ProbeCanvas-v0", "ProbeDom-v0"] {
        let [coarse, fine] = [5, 95].map(|compression_quality| {
            let options = Options { compression: true, compression_quality, ..Options::default() };
            let mut env = Env::with_options(spec_for_name(name).unwrap(), options).unwrap();
            env.reset(Some(1)).unwrap();
            difference(&env.observe().unwrap(), &env.screenshot().unwrap()).1
        });
        assert!(0.0 < fine && fine < 2.0 && 2.0 * fine < coarse, "{name}: {coarse}, {fine}");
    }
}

#[test]
fn frames_of_any_size_are_exact() {
    for (width, height) in [(1, 1), (3, 5), (101, 7), (2500, 1500)] {
        let mut game = canvas_page(&format!(
            "<canvas id=c width={width} height={height}></canvas><script>fill(c, 'navy', 0, 0, 9999, 9999);
            setTimeout(() => fill(c, 'red', c.width - 1, c.height - 1, 1, 1), 10)</script>"
        ))
        .manifest(&format!("width = {width}\nheight = {height}"))
        .start();
        let before = game.observe();
        let (_, after) = game.env.step_and_observe(STEP, &[]).unwrap();
        assert_eq!([&before, &after].map(|frame| pixel(frame, width - 1, height - 1)), [[0, 0, 128], RED]);
        assert_eq!(after, game.env.screenshot().unwrap());
    }
}
