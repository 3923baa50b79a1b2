//! Whatever a page declares or replaces, the runtime goes on with its own copies.

use muniverse::{Event, Key, Obs};
use serde_json::{Value, json};

use crate::fixture::*;

/// Uses much of the runtime. It takes all that it needs before `damage` runs, so only the runtime can break.
fn page(damage: &str) -> String {
    format!(
        "<canvas id=c width=100 height=80></canvas><script>{{
        const {{ setTimeout, requestAnimationFrame, fetch, Worker, Image, AudioContext, MessageChannel, Date, Math: {{ random }}, console: {{ log }}, seen, c, muniverse }} = window;
        const {{ now }} = Date, pen = c.getContext('2d'), fill = pen.fillRect.bind(pen), pads = navigator.getGamepads.bind(navigator);
        const call = Function.prototype.call.bind(Function.prototype.call), [post, send] = [Worker.prototype.postMessage, MessagePort.prototype.postMessage];
        const note = (what) => seen[seen.length] = what;
        let frames = 0;
        muniverse.state = () => seen; muniverse.score = () => frames; muniverse.done = () => false;
        window.onkeydown = window.onclick = window.ontouchstart = window.onwheel = null;
        for (const type of ['keydown', 'click', 'touchstart', 'wheel']) document.addEventListener(type, () => note(type));
        requestAnimationFrame(function frame() {{ fill(++frames, 0, 1, 80); requestAnimationFrame(frame); }});
        setTimeout(async () => {{
            log('hello', {{ a: [1] }});
            note(now() % 1000 + ' ' + random() + ' ' + pads()[0].buttons[0].pressed);
            const worker = new Worker('worker.js'), {{ port1, port2 }} = new MessageChannel(), image = new Image();
            port1.onmessage = ({{ data }}) => note(data);
            call(post, worker, port2, [port2]);
            call(send, port1, 'echo');
            image.onload = () => note('image');
            image.src = 'dot.png';
            note(new AudioContext().state);
            note((await fetch('dot.png')).status);
        }}, 20);
        }}</script><script>{damage}</script>"
    )
}

fn play(damage: &str) -> (Value, f64, Obs) {
    let mut game = Fixture::page(&page(damage))
        .manifest("all_canvas = true\ntouch = true\ngamepad = true")
        .file("worker.js", "onmessage = ({ data: port }) => port.onmessage = ({ data }) => port.postMessage(data)")
        .file("dot.png", png([1, 2, 3]))
        .with(|options| options.timeout = 10 * SECOND)
        .start();
    let mut events = vec![Event::key_down(Key::Space), Event::pad_down(0)];
    events.extend(
        ["+left 5 5", "-left 5 5", "+touch 0 5 5", "wheel 5 5 0 9", "turn 1 1"].map(|text| text.parse().unwrap()),
    );
    let (step, frame) = game.env.step_and_observe(STEP, &events).unwrap_or_else(|error| panic!("{damage}: {error}"));
    assert_eq!(game.env.log(), ["console.log: hello {a: [object Array]}"], "{damage}");
    (game.seen(), step.reward, frame)
}

/// Every global that a script can replace. The adapter's own are left out.
fn global_names() -> Vec<String> {
    let script = "for (const [name, { configurable }] of Object.entries(Object.getOwnPropertyDescriptors(window)))
        if (configurable && !['muniverse', 'seen'].includes(name)) seen.push(name)";
    serde_json::from_value(Fixture::script(script).start().seen()).unwrap()
}

#[test]
fn the_undamaged_page_uses_what_it_is_meant_to() {
    let (seen, reward, frame) = play("");
    let mut seen: Vec<Value> = serde_json::from_value(seen).unwrap();
    assert!(seen.remove(4).as_str().is_some_and(|text| text.starts_with("20 0.") && text.ends_with(" true")));
    assert_eq!(json!(seen), json!(["keydown", "click", "touchstart", "wheel", "running", "image", "echo", 200]));
    assert_eq!((reward, pixel(&frame, 4, 9)), (4.0, [0, 0, 0]));
}

/// All names are taken in one page, which covers each in turn, since a runtime that used any one would fail. Each way
/// of taking a name differs in what it leaves of the original.
#[test]
fn every_global_name_may_be_declared_assigned_or_deleted() {
    let (names, expected) = (global_names(), play(""));
    assert!(
        names.len() > 1000 && ["Request", "closed", "Promise"].iter().all(|name| names.contains(&name.to_string()))
    );
    for form in ["function NAME() {}", "let NAME = 1;", "this.NAME = undefined;", "delete this.NAME;"] {
        let damage: String = names.iter().map(|name| form.replace("NAME", name)).collect();
        let damaged = std::panic::catch_unwind(|| play(&damage));
        assert!(damaged.as_ref().ok() == Some(&expected), "{form}: {damaged:?}");
    }
}

#[test]
fn every_method_of_every_built_in_may_be_replaced() {
    let damage = "{
        const { defineProperty, getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf } = Object, methods = [];
        const classes = [...getOwnPropertyNames(window).map((name) => getOwnPropertyDescriptor(window, name).value), getPrototypeOf(Int8Array)];
        for (const owner of classes.filter((each) => Object(each) === each && ![window, muniverse, seen].includes(each)).flatMap((each) => [each, each.prototype ?? {}]))
            for (const name of getOwnPropertyNames(owner)) {
                const { value, configurable } = getOwnPropertyDescriptor(owner, name);
                // The language itself calls these, as in `await` and in making text.
                if (configurable && typeof value == 'function' && !['constructor', 'then', 'toString', 'valueOf'].includes(name)) methods.push({ owner, name });
            }
        for (const { owner, name } of methods) defineProperty(owner, name, { value() { throw `the page's ${name} was called`; } });
    }";
    assert_eq!(play(damage), play(""));
}

#[test]
fn members_that_are_added_to_every_object_and_array_change_nothing() {
    let damage = "Object.prototype.extend = function () {}; Array.prototype.each = function () {};
        Array.prototype.toJSON = function () { return 'spoilt'; };";
    assert_eq!(play(damage), play(""));
}
