//! Seeded property tests, on the real page code.

use std::cell::RefCell;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::fixture::*;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    })
}

/// The seed writes the program: each callback notes the time, and schedules or cancels others at random.
const RANDOM_PROGRAM: &str = "
    const pick = (...choices) => choices[Math.floor(Math.random() * choices.length)];
    const delay = () => pick(0, 0, 1, 4, 16, 17, 50, 100);
    const { port1, port2 } = new MessageChannel(), waiting = [], timers = [];
    port1.onmessage = () => waiting.shift()();
    let made = 0;
    function spawn() {
        if (made >= 400) return;
        const id = made++;
        const fire = () => { seen.push([id, performance.now()]); for (let more = pick(1, 1, 2); more > 0; more--) spawn(); };
        pick(() => timers.push(setTimeout(fire, delay())), () => timers.push(setInterval(fire, delay())),
            () => requestAnimationFrame(fire), () => requestIdleCallback(fire), () => Promise.resolve().then(fire),
            () => scheduler.postTask(fire, { delay: delay() }), () => { waiting.push(fire); port2.postMessage(0); },
            () => document.body.animate([], delay() + 1).onfinish = fire, () => { clearTimeout(pick(...timers)); spawn(); })();
    }
    for (let i = 0; i < 8; i++) setTimeout(spawn, 1 + delay());";

#[test]
fn splitting_a_step_at_any_tick_never_changes_what_fires() {
    const TOTAL_TICKS: u64 = 600_000;
    let game = RefCell::new(Fixture::script(RANDOM_PROGRAM).start());
    let play = |seed, cuts: &[u64]| {
        let game = &mut *game.borrow_mut();
        game.env.reset(Some(seed)).unwrap();
        let edges = [&[0], cuts, &[TOTAL_TICKS]].concat();
        for ticks in edges.windows(2).map(|pair| pair[1] - pair[0]) {
            game.env.step(Duration::from_nanos(ticks * 1000 / 3), &[]).unwrap();
        }
        game.seen()
    };
    // Anywhere, and just around the ticks on which timers and frames fall.
    let near =
        |period: u64| (1..TOTAL_TICKS / period, 0..3_u64).prop_map(move |(count, offset)| count * period + offset - 1);
    let cases = (any::<u64>(), vec(prop_oneof![0..=TOTAL_TICKS, near(3000), near(50_000)], 1..40));
    let outcome = runner(40).run(&cases, |(seed, mut cuts)| {
        cuts.sort_unstable();
        let whole = play(seed, &[]);
        let times: Vec<f64> = whole.as_array().unwrap().iter().map(|entry| entry[1].as_f64().unwrap()).collect();
        prop_assert!(times.len() > 20 && times.is_sorted());
        prop_assert_eq!(play(seed, &cuts), whole);
        Ok(())
    });
    outcome.unwrap();
}

/// Shows the frames in its options, one a step. If `mixed`, two in three go on a WebGL canvas.
const SLIDE_SHOW: &str = "init({ frames, mixed }) {
    const make = (kind) => Object.assign(document.createElement('canvas'), { width: innerWidth, height: innerHeight }).getContext(kind);
    const pen = make('2d'), gl = make('webgl');
    gl.enable(gl.SCISSOR_TEST);
    setInterval(() => {
        const useGl = mixed && seen.push(0) % 3 > 0;
        frames.shift().forEach(([r, g, b], at) => {
            const [x, y] = [at % innerWidth, Math.floor(at / innerWidth)];
            pen.fillStyle = `rgb(${r} ${g} ${b})`;
            pen.fillRect(x, y, 1, 1);
            gl.scissor(x, innerHeight - 1 - y, 1, 1);
            gl.clearColor(r / 255, g / 255, b / 255, 1);
            gl.clear(gl.COLOR_BUFFER_BIT);
        });
        document.body.replaceChildren((useGl ? gl : pen).canvas);
    }, 1000);
}";

#[test]
fn any_frames_survive_the_link() {
    let cases = (1..14_usize, 1..9_usize, any::<bool>()).prop_flat_map(|(width, height, mixed)| {
        // Mostly black, so that frames have both unchanged stretches and changed ones.
        let pixel = prop_oneof![6 => Just([0_u8; 3]), 1 => any::<[u8; 3]>()];
        (Just((width, height, mixed)), vec(vec(pixel, width * height), 1..8))
    });
    let outcome = runner(30).run(&cases, |((width, height, mixed), frames)| {
        let mut game = Fixture::script("")
            .adapter(SLIDE_SHOW)
            .manifest(&format!("width = {width}\nheight = {height}\nall_canvas = true"))
            .with(|options| options.options = json!({ "frames": frames, "mixed": mixed }).as_object().unwrap().clone())
            .start();
        // All are kept until the end, so a later frame that wrote into an earlier one would show.
        let seen: Vec<_> = frames.iter().map(|_| game.env.step_and_observe(SECOND, &[]).unwrap().1).collect();
        prop_assert_eq!(
            seen.iter().map(|obs| obs.rgb()).collect::<Vec<_>>(),
            frames.iter().map(|frame| frame.as_flattened()).collect::<Vec<_>>()
        );
        prop_assert_eq!(game.env.log(), [""; 0]);
        Ok(())
    });
    outcome.unwrap();
}
