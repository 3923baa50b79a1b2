//! Audio clocks follow the virtual one.

use std::thread::sleep;

use serde_json::json;

use crate::fixture::*;

const NOTE: &str = "const note = (...what) => seen.push([Math.round(performance.now()), ...what].join(' '));";

/// Half a second of silence, at 8,000 one-byte samples a second.
fn wav() -> Vec<u8> {
    let words = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let format = words(&[16, 0x0001_0001, 8000, 8000, 0x0008_0001]);
    [b"RIFF", &words(&[4036])[..], b"WAVEfmt ", &format, b"data", &words(&[4000]), &[128; 4000]].concat()
}

#[test]
fn web_audio_keeps_virtual_time_and_its_sources_end_on_it() {
    let mut game = Fixture::script(&format!(
        "{NOTE} const context = new AudioContext();
        fetch('beep.wav').then((response) => response.arrayBuffer()).then((bytes) => context.decodeAudioData(bytes, (buffer) => {{
            const play = (name, source) => {{
                source.onended = () => note(name, context.currentTime.toFixed(2));
                source.connect(context.createGain()).connect(context.destination);
                return source;
            }};
            play('whole', new AudioBufferSourceNode(context, {{ buffer }})).start();
            play('quick', new AudioBufferSourceNode(context, {{ buffer, playbackRate: 2 }})).start(0.1, 0.1);
            play('looped', new AudioBufferSourceNode(context, {{ buffer, loop: true }})).start();
            const tone = play('tone', context.createOscillator());
            tone.start(); tone.stop(0.2);
        }}));
        setTimeout(() => context.suspend().then(() => note(context.state)), 400);
        setTimeout(() => context.resume(), 700);"
    ))
    .slow_file("beep.wav", wav(), millis(100))
    .start();
    sleep(millis(600));
    assert_eq!(game.after(2 * SECOND), json!(["200 tone 0.20", "300 quick 0.30", "400 suspended", "800 whole 0.50"]));
    assert_eq!(game.env.log(), [""; 0]);
}

#[test]
fn an_audio_element_loads_at_once_and_plays_on_virtual_time() {
    let mut game = Fixture::script(&format!(
        "{NOTE} setTimeout(() => {{
            const sound = window.sound = new Audio('beep.wav');
            for (const type of ['canplaythrough', 'playing', 'ended']) sound.addEventListener(type, () => note(type, sound.currentTime, sound.paused));
            sound.play();
            new Audio('absent.wav').onerror = () => note('absent');
        }}, 100);
        setTimeout(() => {{ note(sound.currentTime, sound.ended); sound.pause(); }}, 300);
        setTimeout(() => {{ sound.currentTime = 0.4; sound.play(); }}, 1000);"
    ))
    .slow_file("beep.wav", wav(), millis(200))
    .start();
    game.after(millis(200));
    sleep(millis(600));
    let expected = [
        "100 canplaythrough 0 false",
        "100 playing 0 false",
        "100 absent",
        "300 0.2 false",
        "1000 playing 0.4 false",
        "1100 ended 0.5 true",
    ];
    assert_eq!(game.after(2 * SECOND), json!(expected));
}

#[test]
fn audio_elements_in_the_page_follow_it_too() {
    let mut game = Fixture::page(&format!(
        "<script>{NOTE}</script><audio autoplay onended=note('first')><source src=absent.ogg><source src=beep.wav></audio>
        <audio id=looped src=beep.wav preload=none loop onended=note('never')></audio>
        <script>looped.play(); setTimeout(() => note(looped.currentTime.toFixed(2)), 1200)</script>"
    ))
    .file("beep.wav", wav())
    .start();
    assert_eq!(game.after(2 * SECOND), json!(["500 first", "1200 0.20"]));
}
