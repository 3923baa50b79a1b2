//! Threads that talk over ports and channels, draw off screen, share memory, or process audio.

use std::thread::sleep;

use serde_json::{Value, json};

use crate::fixture::*;

const NOTE: &str = "const note = (what) => seen.push(`${what}@${Math.round(performance.now())}`);";

/// What the page has seen after 200 ms, which must not depend on sleeps or on the steps' lengths.
fn seen_in_every_run(fixture: Fixture) -> Value {
    let mut game = fixture.start();
    let seen = game.after(millis(200));
    game.env.reset(Some(1)).unwrap();
    for _ in 0..4 {
        sleep(millis(30));
        game.after(millis(50));
    }
    assert_eq!(game.seen(), seen, "{:#?}", game.env.log());
    seen
}

#[test]
fn a_worker_that_loads_by_asking_over_a_port_takes_no_game_time() {
    let fixture = Fixture::script(&format!(
        "{NOTE} const {{ port1, port2 }} = new MessageChannel();
        port1.onmessage = ({{ data }}) => typeof data == 'number' ? port1.postMessage(0) : note(data);
        port1.postMessage('sent before the transfer');
        new Worker('worker.js').postMessage({{ port: port2 }}, [port2]);"
    ))
    .file(
        "worker.js",
        "onmessage = async ({ data: { port } }) => {
            const next = () => new Promise((answer) => port.onmessage = answer);
            port.postMessage((await next()).data);
            for (let i = 0; i < 50; i++) { port.postMessage(i); await next(); await fetch('worker.js'); }
            port.postMessage('ready');
            setTimeout(() => port.postMessage('timer'), 70);
        }",
    );
    assert_eq!(seen_in_every_run(fixture), json!(["sent before the transfer@0", "ready@0", "timer@70"]));
}

#[test]
fn workers_talk_to_each_other_and_pass_ports_on() {
    let fixture = Fixture::script(&format!(
        "{NOTE} const {{ port1, port2 }} = new MessageChannel();
        for (const [name, port] of [['a', port1], ['b', port2]]) {{
            const worker = new Worker('worker.js', {{ name }});
            worker.onmessage = ({{ data, ports }}) => ports[0] ? ports[0].onmessage = ({{ data }}) => note(data) : note(data);
            worker.postMessage(null, [port]);
        }}"
    ))
    .file(
        "worker.js",
        "onmessage = ({ ports: [peer] }) => {
            peer.onmessage = ({ data, ports }) => {
                if (ports.length) return postMessage(null, ports);
                postMessage(name + data);
                if (data < 3) return setTimeout(() => peer.postMessage(data + 1), 20);
                const { port1, port2 } = new MessageChannel();
                peer.postMessage(null, [port2]);
                setTimeout(() => port1.postMessage('relayed'), 30);
            };
            if (name == 'a') peer.postMessage(1);
        }",
    );
    assert_eq!(seen_in_every_run(fixture), json!(["b1@0", "a2@20", "b3@40", "relayed@70"]));
}

#[test]
fn broadcasts_reach_the_page_and_workers_in_no_game_time() {
    let fixture = Fixture::script(&format!(
        "{NOTE} const [ours, twin, other] = ['news', 'news', 'other'].map((name) => new BroadcastChannel(name));
        ours.onmessage = twin.onmessage = other.onmessage = ({{ data }}) => note(data);
        new Worker('worker.js');
        setTimeout(() => {{ ours.postMessage('hello'); }}, 30);
        setTimeout(() => twin.close(), 35);"
    ))
    .file("worker.js", "const news = new BroadcastChannel('news'); news.onmessage = ({ data }) => setTimeout(() => news.postMessage(data + ' back'), 10)");
    assert_eq!(seen_in_every_run(fixture), json!(["hello@30", "hello back@40"]));
}

#[test]
fn each_frame_shows_what_a_worker_has_drawn_by_then() {
    let two_d = "const pen = canvas.getContext('2d'), fill = (red) => { pen.fillStyle = `rgb(${red} 0 0)`; pen.fillRect(0, 0, 100, 80) }";
    let webgl = "const gl = canvas.getContext('webgl2'), fill = (red) => { gl.clearColor(red / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT) }";
    for (drawing, all_canvas) in [(two_d, true), (webgl, true), (webgl, false)] {
        let mut game = Fixture::page(
            "<canvas id=c width=100 height=80></canvas>
            <script>const canvas = c.transferControlToOffscreen(); new Worker('worker.js').postMessage({ canvas }, [canvas])</script>",
        )
        .manifest(&format!("all_canvas = {all_canvas}"))
        .file("worker.js", format!("onmessage = ({{ data: {{ canvas }} }}) => {{ {drawing}; let count = 0;
            requestAnimationFrame(function draw() {{ fill(++count); requestAnimationFrame(draw) }}) }}"))
        .start();
        for step in 1..4 {
            game.after(STEP);
            assert_eq!(pixel(&game.observe(), 50, 40), [4 * step, 0, 0], "{drawing} {all_canvas}");
        }
    }
}

#[test]
fn threads_that_wait_on_shared_memory_run_and_the_log_says_they_may_not_repeat() {
    let mut game = Fixture::script(
        "const cells = new Int32Array(new SharedArrayBuffer(8));
        new Worker('worker.js').postMessage(cells);
        setInterval(() => {
            const asked = Atomics.add(cells, 0, 1) + 1;
            Atomics.notify(cells, 0);
            while (Atomics.load(cells, 1) != asked);
            seen.push(asked);
        }, 30);",
    )
    .manifest("isolated = true")
    .file("worker.js", "onmessage = ({ data: cells }) => { for (let done = 0; ; Atomics.store(cells, 1, ++done)) Atomics.wait(cells, 0, done) }")
    .start();
    assert_eq!(game.after(millis(100)), json!([1, 2, 3]));
    game.assert_logged("may not repeat");
}

#[test]
fn an_audio_worklet_loads_answers_over_its_port_and_processes_on_the_clock() {
    let fixture = Fixture::script(&format!(
        "{NOTE} const context = new AudioContext();
        context.audioWorklet.addModule('absent.js').catch(({{ name }}) => note(name)).then(() => context.audioWorklet.addModule('worklet.js')).then(() => {{
            const node = new AudioWorkletNode(context, 'counter', {{ processorOptions: {{ every: 24 }}, parameterData: {{ level: 3 }} }});
            node.port.onmessage = ({{ data }}) => note(data);
            node.port.postMessage('ping');
            node.connect(context.destination);
        }});"
    ))
    .file(
        "worklet.js",
        "registerProcessor('counter', class extends AudioWorkletProcessor {
            static parameterDescriptors = [{ name: 'level' }];
            count = 0;
            constructor({ processorOptions: { every } }) { super(); this.every = every; this.port.onmessage = ({ data }) => this.port.postMessage(`${data} ${sampleRate}`); }
            process(inputs, outputs, { level }) {
                if (++this.count % this.every == 0) this.port.postMessage(`${currentFrame} ${outputs[0][0].length} ${level[0]}`);
                return true;
            }
        })",
    );
    assert_eq!(seen_in_every_run(fixture), json!(["AbortError@0", "ping 44100@0", "2944 128 3@70", "6016 128 3@139"]));
}

#[test]
fn a_script_processor_runs_on_the_clock_while_it_is_connected() {
    let fixture = Fixture::script(&format!(
        "{NOTE} const context = new AudioContext(), node = context.createScriptProcessor(2048, 0, 1);
        node.onaudioprocess = ({{ outputBuffer }}) => note(outputBuffer.getChannelData(0).length);
        node.connect(context.destination);
        setTimeout(() => node.disconnect(), 150);"
    ));
    assert_eq!(seen_in_every_run(fixture), json!(["2048@46", "2048@93", "2048@139"]));
}

#[test]
fn the_browser_s_own_worklets_load() {
    let fixture = Fixture::script(&format!(
        "{NOTE} CSS.paintWorklet.addModule('empty.js').then(() => note('paint'));
        new OfflineAudioContext(1, 128, 44100).audioWorklet.addModule('empty.js').then(() => note('offline'));"
    ));
    assert_eq!(seen_in_every_run(fixture.file("empty.js", "0")), json!(["paint@0", "offline@0"]));
}
