//! CSS animations, transitions and Web Animations.

use std::thread::sleep;

use serde_json::json;

use crate::fixture::*;

const STYLE: &str = "<style>
    div { position: absolute; width: 10px; height: 10px; background: red }
    @keyframes slide { to { transform: translateX(80px) } }
</style>";

#[test]
fn animations_are_half_way_after_half_their_time_with_or_without_a_sleep() {
    let page = format!(
        "{STYLE}<div style='animation: slide 2s linear'></div><div id=b style='top: 20px; left: 0; transition: left 2s linear'></div>
        <div id=c style='top: 40px'></div><span id=d></span><script>
        b.offsetLeft; b.style.left = '80px';
        c.animate({{ transform: 'translateX(80px)' }}, 2000);
        d.attachShadow({{ mode: 'closed' }}).innerHTML = `{STYLE}<div style='top: 60px; animation: slide 2s linear'></div>`;
        </script>"
    );
    let play = |pause| {
        let mut game = Fixture::page(&page).start();
        for _ in 0..5 {
            game.env.step(SECOND / 5, &[]).unwrap();
            if pause {
                game.observe();
                sleep(millis(60));
            }
        }
        game.observe()
    };
    let frame = play(false);
    for y in [5, 25, 45, 65] {
        let red: Vec<u32> = (0..100).filter(|&x| pixel(&frame, x, y) != [255; 3]).collect();
        assert_eq!(red, (40..50).collect::<Vec<_>>(), "row {y}");
    }
    assert_eq!(play(true), frame);
}

#[test]
fn events_come_once_and_on_virtual_time() {
    let page = format!(
        "{STYLE}<div id=a style='animation: slide 500ms 100ms 2'></div><div id=b style='left: 0; transition: left 300ms'></div>
        <div id=c style='animation: slide 9s'></div><script>
        const note = (event) => seen.push(`${{event.target.id}} ${{event.type ?? ''}} ${{performance.now()}}`);
        for (const type of ['animationstart', 'animationiteration', 'webkitAnimationEnd']) a.addEventListener(type, note);
        b.ontransitionend = c.onanimationcancel = note;
        b.offsetLeft; b.style.left = '80px';
        setTimeout(() => c.style.animation = 'none', 390);
        const web = b.animate({{ opacity: 0 }}, {{ duration: 700, id: 'web' }});
        web.onfinish = note;
        web.finished.then(() => seen.push(`promise ${{performance.now()}}`));
        </script>"
    );
    let expected = json!([
        "a animationstart 100",
        "b transitionend 300",
        "c animationcancel 400",
        "a animationiteration 600",
        "promise 700",
        "web finish 700",
        "a animationend 1100"
    ]);
    for observed in [false, true] {
        let mut game = Fixture::page(&page).start();
        for _ in 0..20 {
            game.env.step(STEP, &[]).unwrap();
            if observed {
                game.observe();
            }
        }
        assert_eq!(game.seen(), expected, "observed: {observed}");
    }
}

#[test]
fn the_page_can_still_pause_seek_and_reverse() {
    let page = format!(
        "{STYLE}<div id=a style='animation: slide 9s'></div><script>
        const [css] = a.getAnimations();
        const web = a.animate({{ opacity: 0 }}, 9000);
        const at = (time, act) => setTimeout(() => {{ seen.push([css, web].map((each) => Math.round(each.currentTime))); act(); }}, time + 1);
        at(100, () => {{ a.style.animationPlayState = 'paused'; web.currentTime = 1000; }});
        at(200, () => {{ a.style.animationPlayState = 'running'; web.reverse(); }});
        at(300, () => web.pause());
        at(400, () => {{}});
        </script>"
    );
    assert_eq!(Fixture::page(&page).start().after(SECOND), json!([[100, 100], [100, 1100], [200, 1000], [300, 1000]]));
}

#[test]
fn a_text_cursor_does_not_blink() {
    let mut game =
        Fixture::page("<input autofocus style='outline: none'><script>onload = () => seen.push(1)</script>").start();
    let first = game.env.screenshot().unwrap();
    for _ in 0..3 {
        sleep(millis(300));
        assert_eq!(game.env.screenshot().unwrap(), first);
    }
}

#[test]
fn a_canvas_page_that_has_long_been_still_notices_whatever_starts_an_animation() {
    let style = "<style>@keyframes a { to { opacity: 0 } } .on, :checked, :focus, :target { animation: a 1s }</style>";
    for (element, change) in [
        ("<div id=e></div>", "e.className = 'on'"),
        ("<div id=e tabindex=0></div>", "e.focus()"),
        ("<input id=e type=checkbox>", "e.checked = true"),
        ("<div id=e></div>", "location.hash = 'e'"),
        ("<div id=e></div>", "document.styleSheets[0].insertRule('div { animation: a 1s }')"),
    ] {
        let script = format!(
            "setTimeout(() => {change}, 510); e.onanimationstart = () => seen.push(Math.round(performance.now()))"
        );
        let page = Fixture::page(&format!("{style}<canvas></canvas>{element}<script>{script}</script>"));
        assert_eq!(page.manifest("all_canvas = true").start().after(SECOND), json!([517]), "{change}");
    }
}
