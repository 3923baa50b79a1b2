//! Fingers, the gamepad and pointer lock.

use muniverse::{Environment, Event, RecordEnv, Recording, Replay};
use serde_json::{Value, json};

use crate::fixture::*;

const INPUTS: [&str; 2] = ["input = 'page'", "input = 'browser'"];
const CANVAS: &str = "<canvas id=c width=50 height=80></canvas>";

fn events(text: &str) -> Vec<Event> {
    text.split(", ").map(|event| event.parse().unwrap()).collect()
}

fn send(game: &mut Game, text: &str) -> Value {
    game.send(&events(text))
}

#[test]
fn several_fingers_land_move_and_lift_on_what_they_landed_on() {
    for input in INPUTS {
        let mut game = Fixture::page(&format!(
            "{CANVAS}<script>seen.push('ontouchstart' in window, navigator.maxTouchPoints);
            for (const type of ['touchstart', 'touchmove', 'touchend']) c.addEventListener(type, ({{ touches, changedTouches: [touch] }}) =>
                seen.push([type, touch.identifier, touch.clientX, touch.pageY, touches.length].join(' ')));
            c.onpointerdown = ({{ pointerType, isPrimary }}) => seen.push(`${{pointerType}} ${{isPrimary}}`);
            c.onclick = () => seen.push('click');</script>"
        ))
        .manifest(&format!("touch = true\n{input}"))
        .start();
        send(&mut game, "+touch 0 10 20, +touch 3 30 40, touch 5 1 1");
        let seen = send(
            &mut game,
            "touch 0 90 25, -touch 3 30 40, -touch 0 90 25, -touch 0 90 25, +touch 0 5 5, -touch 0 5 5",
        );
        let expected = json!([
            true,
            10,
            "touch true",
            "touchstart 0 10 20 1",
            "touch false",
            "touchstart 3 30 40 2",
            "touchmove 0 90 25 2",
            "touchend 3 30 40 1",
            "touchend 0 90 25 0",
            "touch true",
            "touchstart 0 5 5 1",
            "touchend 0 5 5 0",
            "click"
        ]);
        assert_eq!(seen, expected, "{input}");
    }
}

#[test]
fn the_gamepad_connects_and_keeps_its_state_between_steps() {
    for input in INPUTS {
        let mut game = Fixture::script(
            "addEventListener('gamepadconnected', ({ gamepad }) => seen.push(gamepad.mapping, gamepad.buttons.length, gamepad instanceof Gamepad));
            setInterval(() => {
                const [{ buttons, axes }, second] = navigator.getGamepads();
                seen.push(`${buttons.flatMap(({ pressed }, index) => pressed ? [index] : [])} ${axes} ${second}`);
            }, 60);",
        )
        .manifest(&format!("gamepad = true\n{input}"))
        .start();
        send(&mut game, "+pad 0, +pad 16, axis 1 -0.5");
        game.send(&[]);
        let expected = json!(["standard", 17, true, "0,16 0,-0.5,0,0 null", "0,16 0,-0.5,0,0 null", "16 0,0,0,1 null"]);
        assert_eq!(send(&mut game, "-pad 0, axis 1 0, axis 3 1"), expected, "{input}");
    }
}

const LOCKING: &str = "<script>
    c.onclick = () => c.requestPointerLock();
    c.requestPointerLock().catch(({ name }) => seen.push(name));
    document.onpointerlockchange = () => seen.push(document.pointerLockElement?.id ?? 'free');
    c.onmousemove = ({ movementX, movementY, clientX }) => document.pointerLockElement && movementY && seen.push([movementX, movementY, clientX]);
    c.onmousedown = ({ button }) => button && document.exitPointerLock();
    </script>";

#[test]
fn a_click_locks_the_pointer_and_turns_reach_the_element() {
    for input in INPUTS {
        let mut game =
            Fixture::page(&format!("{CANVAS}{LOCKING}")).manifest(&format!("mouse = 'relative'\n{input}")).start();
        game.send(&Event::click(10, 10));
        send(&mut game, "turn 30 -2, turn -500 4");
        // The canvas gets this press although it is beside it.
        let seen = send(&mut game, "+right 90 10, -right 90 10");
        assert_eq!(seen, json!(["NotAllowedError", "c", [30, -2, 10], [-500, 4, 10], "free"]), "{input}");
    }
}

#[test]
fn each_tool_counts_as_a_gesture_for_five_seconds() {
    for tool in ["click(9, 9)", "press('Space')", "tap(9, 9)", "pad(0)"] {
        for input in INPUTS {
            let mut game = Fixture::page(CANVAS)
                .manifest(&format!("touch = true\ngamepad = true\n{input}"))
                .adapter(&format!(
                    "async init(options, tools) {{
                        const note = () => seen.push(navigator.userActivation.isActive);
                        note();
                        await tools.{tool};
                        note();
                        await Promise.all([c.requestPointerLock(), c.requestFullscreen()]);
                        seen.push(document.pointerLockElement.id, document.fullscreenElement.id, c.clientWidth);
                        await tools.wait(5000);
                        note();
                    }}"
                ))
                .start();
            assert_eq!(game.seen(), json!([false, true, "c", "c", 100, false]), "{tool} {input}");
        }
    }
}

#[test]
fn an_event_that_the_game_has_no_device_or_room_for_is_refused() {
    let mut bare =
        Fixture::script("seen.push('ontouchstart' in window, navigator.getGamepads().some(Boolean))").start();
    assert_eq!(bare.seen(), json!([false, false]));
    for (event, problem) in [("+touch 0 1 1", "`touch = true`"), ("+pad 0", "`gamepad = true`")] {
        assert_says(&bare.env.step(STEP, &events(event)).unwrap_err(), &[problem]);
    }
    let mut game = Fixture::page("").manifest("touch = true\ngamepad = true").start();
    for (event, problem) in [
        ("+touch 10 1 1", "no finger 10"),
        ("touch 0 100 1", "is outside"),
        ("+pad 17", "no button 17"),
        ("axis 4 0", "no axis 4"),
        ("axis 0 1.5", "-1 to 1"),
        ("axis 0 NaN", "-1 to 1"),
        ("turn inf 0", "cannot turn"),
    ] {
        assert_says(&game.env.step(STEP, &events(event)).unwrap_err(), &[problem]);
    }
    for text in ["+pad", "+pad -1", "+pad 0 1", "axis 0", "touch 1 2", "turn 1", "+touch 0 1 2 shift"] {
        assert_says(&text.parse::<Event>().unwrap_err(), &["is not an event"]);
    }
}

#[test]
fn recordings_and_snapshots_keep_every_device() {
    let fixture = Fixture::page(&format!(
        "{CANVAS}<script>const pen = c.getContext('2d');
        c.ontouchmove = c.onmousemove = (event) => {{ window.points = (window.points ?? 0) + (event.touches?.length ?? event.movementX); pen.fillRect(points, 0, 1, 9) }};
        setInterval(() => {{ const [pad] = navigator.getGamepads(); seen.push(pad.axes[0] + pad.buttons[2].value) }}, 60);</script>"
    ))
    .manifest("touch = true\ngamepad = true\nmouse = 'relative'\nclock = 'seeded'");
    let folder = tempfile::TempDir::new().unwrap();
    let mut env = RecordEnv::new(fixture.try_open().unwrap(), folder.path());
    let (held, later) =
        (events("+touch 0 5 5, +touch 1 9.5 9, +pad 2, axis 0 0.125"), events("touch 1 20 20, turn 7 0"));
    env.reset(Some(3)).unwrap();
    env.step_and_observe(STEP, &held).unwrap();
    let snapshot = muniverse::Snapshot::from_bytes(&env.save().unwrap().to_bytes()).unwrap();
    let (step, frame) = env.step_and_observe(STEP, &later).unwrap();
    assert_eq!((step.reward, env.state().unwrap()), (9.0, json!([1.125, 1.125])));
    let recording = Recording::open(env.finish().unwrap().unwrap().path()).unwrap();
    assert_eq!([&recording.steps()[0].events, &recording.steps()[1].events], [&held, &later]);

    let mut other = fixture.try_open().unwrap();
    other.restore(&snapshot).unwrap();
    assert_eq!(other.step_and_observe(STEP, &later).unwrap(), (step, frame));
    let options = muniverse::Options { games_dir: Some(fixture.path("..")), ..Default::default() };
    Replay::open(recording, options).unwrap().verify().unwrap();
}
