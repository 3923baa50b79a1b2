//! Reading the time and waiting for it.

use std::thread::sleep;

use serde_json::json;

use crate::fixture::*;

#[test]
fn every_way_of_reading_the_time_gives_one_clock() {
    let mut game = Fixture::script(
        "setTimeout(() => requestAnimationFrame((frame) => seen.push({
            frame, performance: performance.now(), origin: performance.timeOrigin,
            navigation: performance.timing.navigationStart, timeline: document.timeline.currentTime,
            now: Date.now(), date: new Date().toISOString(), called: Date(),
            temporal: Temporal.Now.instant().toString(), plain: Temporal.Now.plainDateTimeISO().toString(),
            format: new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', dateStyle: 'short', hourCycle: 'h23' }).format(),
            parts: new Intl.DateTimeFormat().formatToParts().at(-1).value,
            zone: Intl.DateTimeFormat().resolvedOptions().timeZone, number: (1234.5).toLocaleString(), language: navigator.language,
            event: new Event('x').timeStamp, file: new File([], 'a').lastModified,
            mark: performance.mark('a').startTime, measure: performance.measure('b').duration,
            entries: performance.getEntries().map((entry) => entry.name).sort(),
        })), 1490)",
    )
    .start();
    let expected = json!([{
        "frame": 1500, "performance": 1500, "origin": 1_735_689_600_000_u64,
        "navigation": 1_735_689_600_000_u64, "timeline": 1500,
        "now": 1_735_689_601_500_u64, "date": "2025-01-01T00:00:01.500Z",
        "called": "Wed Jan 01 2025 00:00:01 GMT+0000 (Coordinated Universal Time)",
        "temporal": "2025-01-01T00:00:01.5Z", "plain": "2025-01-01T00:00:01.5",
        "format": "1/1/25, 00:00:01", "parts": "2025", "zone": "UTC", "number": "1,234.5", "language": "en-US",
        "event": 1500, "file": 1_735_689_601_500_u64, "mark": 1500, "measure": 1500, "entries": ["a", "b", "http://localhost/index.html"],
    }]);
    assert_eq!(game.after(2 * SECOND), expected);
}

#[test]
fn replaced_built_ins_behave_as_the_standard_says() {
    let mut game = Fixture::script(
        "class Later extends Date {}
        const throws = (code) => { try { code(); } catch (error) { return error.name; } };
        seen.push(Date.parse('1970-01-02'), Date.UTC(1970, 0, 2), new Date(5).getTime(), new Date(2000, 1, 2).getDate(),
            isNaN(new Date(undefined)), new Date() instanceof Date, new Date().constructor === Date, new Later() instanceof Later,
            Object.prototype.toString.call(new Date()), Date.length, Date.name, setTimeout.name, Date.now.length,
            throws(() => requestAnimationFrame(1)), throws(() => crypto.getRandomValues(new Float32Array(1))),
            throws(() => AbortSignal.timeout(-1)));
        setTimeout(function (a, b) { seen.push([a, b, this === window]); }, '2', 'x', 'y');
        setTimeout('seen.push(\"text\")', 3);
        clearInterval(String(setTimeout(() => seen.push('cleared'), 1)));
        cancelAnimationFrame(requestAnimationFrame(() => seen.push('cancelled')));",
    )
    .start();
    let expected = json!([
        86_400_000,
        86_400_000,
        5,
        2,
        true,
        true,
        true,
        true,
        "[object Date]",
        7,
        "Date",
        "setTimeout",
        0,
        "TypeError",
        "TypeMismatchError",
        "TypeError",
        ["x", "y", true],
        "text"
    ]);
    assert_eq!(game.after(STEP), expected);
}

#[test]
fn every_way_of_waiting_fires_in_deadline_order_and_only_in_a_step() {
    let mut game = Fixture::script(
        "const note = (name) => () => seen.push(`${name} ${Math.round(performance.now())}`);
        setTimeout(note('timeout'), 30);
        const interval = setInterval(() => { note('interval')(); if (performance.now() > 20) clearInterval(interval); }, 12);
        requestIdleCallback(note('idle'));
        requestAnimationFrame(note('frame'));
        AbortSignal.timeout(20).onabort = note('abort');
        scheduler.postTask(note('task'), { delay: 5 }).then(() => scheduler.yield()).then(note('yield'));",
    )
    .start();
    sleep(millis(100));
    assert_eq!(game.seen(), json!([]));
    let expected = ["task 5", "yield 5", "interval 12", "frame 17", "idle 17", "abort 20", "interval 24", "timeout 30"];
    assert_eq!(game.after(STEP), json!(expected));
}

#[test]
fn promises_settle_between_callbacks() {
    // More callbacks than the microtask pump runs at once.
    let mut game = Fixture::script(
        "let settled = 0;
        const check = (index) => async () => {
            if (settled !== index) seen.push(`callback ${index} came early`);
            for (let depth = 0; depth < 50; depth++) await null;
            settled++;
        };
        for (let index = 0; index < 600; index++) setTimeout(check(index), 1);
        for (let index = 600; index < 1200; index++) requestAnimationFrame(check(index));
        setTimeout(() => seen.push(settled), 20);",
    )
    .start();
    assert_eq!(game.after(STEP), json!([1200]));
}

#[test]
fn timers_without_delay_are_clamped_so_the_step_ends() {
    let mut game = Fixture::script(
        "let [ticks, chain, awaited] = [0, 0, 0];
        setInterval(() => ticks++, 0);
        (function again() { chain++; setTimeout(again, 0); })();
        (async () => { for (;;) { await new Promise((wake) => setTimeout(wake)); awaited++; } })();
        setTimeout(() => seen.push(ticks, chain, awaited), 5);",
    )
    .start();
    // Six at once, then one every 4 ms.
    assert_eq!(game.after(millis(10)), json!([7, 8, 7]));
}

#[test]
fn message_loops_neither_stop_time_nor_run_between_steps() {
    let mut game = Fixture::script(
        "seen.push(0, 0);
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => { seen[0]++; port2.postMessage(0); };
        onmessage = ({ source }) => { seen[1] += source === window; postMessage(0); };
        port2.postMessage(0);
        postMessage(0);",
    )
    .start();
    let first = game.after(millis(10));
    sleep(millis(100));
    assert_eq!(game.seen(), first);
    assert_eq!((first, game.after(millis(10))), (json!([1010, 1010]), json!([1020, 1020])));
}

#[test]
fn fifteen_steps_are_exactly_sixty_frames() {
    let mut game = Fixture::script(
        "seen.push(0, true);
        requestAnimationFrame(function frame() {
            seen[0]++;
            seen[1] &&= Number.isInteger(Date.now());
            seen[2] = performance.now();
            requestAnimationFrame(frame);
        });",
    )
    .start();
    for step in 1..=150 {
        assert_eq!(game.after(SECOND / 15)[0], 4 * step);
    }
    assert_eq!(game.seen(), json!([600, true, 10_000]));
}

#[test]
fn the_manifest_sets_the_frame_rate() {
    let source = "requestAnimationFrame(function frame(time) { seen.push(time); requestAnimationFrame(frame); })";
    assert_eq!(Fixture::script(source).manifest("frame_rate = 25").start().after(millis(130)), json!([40, 80, 120]));
}

#[test]
fn a_busy_wait_ends() {
    let source = "setTimeout(() => { const end = Date.now() + 50; while (Date.now() < end); seen.push(performance.now() | 0); }, 10)";
    assert_eq!(Fixture::script(source).start().after(STEP), json!([60]));
}

#[test]
fn cookies_expire_by_the_page_s_date() {
    let mut game = Fixture::script(
        "const inDays = (days) => new Date(Date.now() + days * 864e5).toUTCString();
        document.cookie = `kept=1; expires=${inDays(1)}`;
        document.cookie = 'gone=1';
        document.cookie = `gone=; Expires=${inDays(-1)}`;
        seen.push(document.cookie);",
    )
    .start();
    assert_eq!(game.seen(), json!(["kept=1"]));
}

#[test]
fn frames_share_the_clock() {
    let mut game = Fixture::page(
        "<iframe src=inner.html></iframe><script>
        onmessage = ({ data, source }) => seen.push([data, source === frames[0], performance.now()]);
        setTimeout(() => {
            const late = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: 'inner.html' }));
            late.onload = () => seen.push(['loaded', performance.now()]);
            setTimeout(() => late.remove(), 15);
        }, 25);
        </script>",
    )
    .file("inner.html", "<script>setInterval(() => parent.postMessage(Date.now() % 1000), 10)</script>")
    .start();
    let expected = json!([
        [10, true, 10],
        [20, true, 20],
        ["loaded", 25],
        [30, true, 30],
        [35, false, 35],
        [40, true, 40],
        [50, true, 50]
    ]);
    assert_eq!(game.after(millis(55)), expected);
}

#[test]
fn callbacks_see_no_event_of_ours() {
    let mut game = Fixture::script(
        "const look = () => seen.push(window.event?.type ?? null);
        setTimeout(look, 1); requestAnimationFrame(look);
        setTimeout(() => { addEventListener('own', look); dispatchEvent(new Event('own')) }, 20)",
    )
    .start();
    assert_eq!(game.after(STEP), json!([null, null, "own"]));
}

#[test]
fn a_game_may_have_globals_of_its_own_with_the_names_of_built_ins() {
    let mut game = Fixture::page(
        "<canvas id=c width=100 height=80></canvas><script>
        const pen = c.getContext('2d'), gradient = pen.createLinearGradient(0, 0, 100, 0);
        gradient.addColorStop(0, 'lime'); pen.fillStyle = gradient; onmessage = ({ data }) => seen.push(data);
        setTimeout(() => { pen.fillRect(0, 0, 100, 80); postMessage('heard'); c.animate({}, 1).onfinish = () => seen.push('finished') }, 1);
        for (const name of ['Map', 'Set', 'Node', 'Event', 'Image', 'Promise', 'Symbol', 'Animation', 'MessageEvent',
            'OffscreenCanvas', 'TextEncoder', 'WeakMap', 'WeakRef', 'Proxy', 'Reflect', 'getComputedStyle']) window[name] = null;
        </script>",
    )
    .manifest("all_canvas = true")
    .start();
    assert_eq!(game.after(STEP), json!(["heard", "finished"]));
    assert_eq!(pixel(&game.observe(), 5, 5), [0, 255, 0]);
}
