//! The clipboard, and the controls that a browser would give a window of their own.

use muniverse::{Event, Key};
use serde_json::json;

use crate::fixture::*;

const MANIFEST: &str = "input = 'browser'
    keys = ['KeyA', 'KeyC', 'KeyV', 'KeyX', 'Space', 'Digit1', 'ArrowRight']";

fn start(body: &str, state: &str) -> Game {
    Fixture::page(body).adapter(&format!("state: () => {state}")).manifest(MANIFEST).start()
}

fn events(notation: &str) -> Vec<Event> {
    notation.split(", ").map(|event| event.parse().unwrap()).collect()
}

#[test]
fn each_episode_has_a_clipboard_of_its_own() {
    let open = || start("<input id=field value=ab autofocus>", "field.value");
    let (mut game, mut other) = (open(), open());
    let paste = events("+KeyA control, +ArrowRight, +KeyV control");
    game.send(&events("+KeyA control, +KeyC control"));
    assert_eq!(game.send(&paste), json!("abab"));
    assert_eq!(game.send(&events("+KeyA control, +KeyX control")), json!(""));
    assert_eq!(game.send(&paste), json!("abab"));
    assert_eq!(other.send(&paste), json!("ab"));
    game.env.reset(Some(1)).unwrap();
    assert_eq!(game.send(&paste), json!("ab"));
}

#[test]
fn listeners_can_fill_and_read_the_clipboard() {
    let page = "<input id=field autofocus><script>
        field.oncopy = (event) => { event.clipboardData.setData('text/plain', 'own'); return false; };
        field.onpaste = (event) => { seen.push(event.clipboardData.getData('text/plain')); return false; };
        </script>";
    let mut game = start(page, "[seen, field.value]");
    assert_eq!(game.send(&events("+KeyC control, +KeyV control")), json!([["own"], ""]));
}

#[test]
fn an_open_list_is_in_the_frame_and_takes_clicks() {
    let list = "<select style='display: block; width: 90px; height: 20px'>
        <option style='height: 20px'>a<option style='height: 20px; background: red'>b</select>";
    for root in ["box", "box.attachShadow({ mode: 'open' })", "box.attachShadow({ mode: 'closed' })"] {
        for restyling in ["", "root.getRootNode().adoptedStyleSheets = [new CSSStyleSheet()]"] {
            let page =
                format!("<div id=box></div><script>root = {root}; root.innerHTML = `{list}`; {restyling}</script>");
            let mut game = start(&page, "root.firstChild.value");
            game.send(&Event::click(40, 10));
            assert_eq!(pixel(&game.observe(), 60, 50), [255, 0, 0], "{page}");
            assert_eq!(game.send(&Event::click(60, 50)), json!("b"), "{page}");
            assert_eq!(pixel(&game.observe(), 60, 50), [255; 3], "{page}");
        }
    }
}

#[test]
fn the_manifest_s_style_outlasts_the_page_s_own_sheets() {
    let page = "<p id=text><script>const sheet = new CSSStyleSheet();
        sheet.replaceSync('p { width: 5px; height: 6px }');
        document.adoptedStyleSheets = [sheet];</script>";
    let sizes = "state: () => [text.offsetWidth, text.offsetHeight]";
    let mut game = Fixture::page(page).adapter(sizes).manifest("style = 'p { width: 7px }'").start();
    assert_eq!(game.send(&[]), json!([7, 6]));
}

#[test]
fn pickers_stay_shut_and_a_time_can_be_typed() {
    let page = "<input id=time type=time style='display: block; height: 30px'><input type=color style='height: 30px'>";
    let mut game = start(page, "[time.value, document.querySelector(':open') !== null]");
    assert_eq!(game.send(&Event::click(20, 50)), json!(["", false]));
    game.send(&Event::click(8, 15));
    assert_eq!(game.send(&[Event::key_down(Key::Space)]), json!(["", false]));
    game.observe();
    assert_eq!(game.send(&events("+Digit1, +Digit1, +Digit1, +Digit1, +KeyA")), json!(["11:11", false]));
}
