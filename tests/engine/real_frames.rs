//! Pages that depend on the browser's real frames play the same whether or not they are observed.

use muniverse::{Event, MouseAction};
use serde_json::{Value, json};

use crate::fixture::*;

#[track_caller]
fn same_observed_or_not(page: &str, input: &str, first_events: &[Event]) -> Vec<Value> {
    let [unobserved, observed] = [false, true].map(|observe| {
        let mut game = Fixture::page(page).manifest(input).start();
        game.send(first_events);
        for _ in 0..8 {
            if observe {
                game.observe();
                game.env.screenshot().unwrap();
            }
            game.after(STEP);
        }
        (game.seen(), game.observe())
    });
    assert_eq!(unobserved, observed);
    serde_json::from_value(observed.0).unwrap()
}

#[test]
fn resize_observers() {
    let page = "<div id=box style='width: 1px; height: 9px; background: red'></div><script>
        new ResizeObserver(([entry]) => seen.push([entry.contentRect.width, performance.now()])).observe(box);
        setInterval(() => box.style.width = `${box.offsetWidth + 1}px`, 50);</script>";
    assert_eq!(same_observed_or_not(page, "", &[]).len(), 10);
}

#[test]
fn an_observer_that_always_sets_itself_off() {
    let page = "<div id=box style='width: 1px; height: 9px; background: red'></div><script>
        new ResizeObserver(() => { seen.push(performance.now()); box.style.width = `${box.offsetWidth + 1}px`; }).observe(box);</script>";
    assert!(same_observed_or_not(page, "", &[]).len() > 10);
}

#[test]
fn intersection_observers() {
    let page = "<div id=box style='position: fixed; top: 0; width: 9px; height: 9px'></div><script>
        new IntersectionObserver((entries) => seen.push(...entries.map((entry) => [entry.isIntersecting, entry.time]))).observe(box);
        setInterval(() => box.style.top = `${box.offsetTop ? 0 : 500}px`, 100);</script>";
    assert_eq!(same_observed_or_not(page, "", &[]).len(), 7);
}

#[test]
fn scroll_events() {
    let page = "<div style='height: 9000px; background: linear-gradient(red, blue)'></div><script>
        onscroll = () => seen.push([scrollY, performance.now()]);
        setInterval(() => scrollBy({ top: 30, behavior: 'smooth' }), 100);</script>";
    assert_eq!(same_observed_or_not(page, "", &[]).len(), 6);
}

#[test]
fn elements_that_move_under_a_still_pointer() {
    let page = "<div id=box style='position: fixed; top: 0; width: 90px; height: 20px'></div><script>
        box.onmouseover = box.onmouseout = (event) => seen.push([event.type, performance.now()]);
        setInterval(() => box.style.top = `${box.offsetTop ? 0 : 50}px`, 100);</script>";
    assert_eq!(same_observed_or_not(page, "input = 'browser'", &[Event::mouse_move(5, 5)]).len(), 7);
}

#[test]
fn scrolling_by_the_wheel() {
    let page = "<div style='height: 9000px; background: linear-gradient(red, blue)'></div>
        <script>onscroll = () => seen.push([scrollY, performance.now() | 0])</script>";
    let turn = Event::mouse(MouseAction::Wheel(0.0, 120.0), 5, 5);
    assert_eq!(same_observed_or_not(page, "input = 'browser'", &[turn.clone(), turn]), [json!([240, 66])]);
}
