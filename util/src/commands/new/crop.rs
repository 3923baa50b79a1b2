//! Fits the viewport to a game's play area.

use std::time::Duration;

use anyhow::Result;
use muniverse::limits::MAX_SIDE;
use serde::Deserialize;
use serde_json::Value;

use super::action::Action;
use super::draft::Draft;
use super::workshop::Workshop;
use crate::support::inspector::ask;

/// Hides all but canvases, and takes from their ancestors whatever would move, cut or paint over one. A fixed box
/// follows an ancestor that has a transform or the like. They get the canvas's size, since engines measure them.
const PLAIN_ANCESTORS: &str = ":has(canvas) { all: unset !important; display: block !important; SIZE } \
    body { visibility: hidden !important } html { overflow: hidden !important; background: BACKDROP !important } \
    body :not(canvas, :has(canvas)) { clip-path: inset(100%) !important }";
const IN_THE_CORNER: &str = "all: initial !important; position: fixed !important; inset: 0 !important";
/// Keys would scroll the page, and links would leave it.
const STILL_PAGE: &str =
    "html { overflow: hidden } a[href]:not([href^='#']) { pointer-events: none } * { user-select: none }";
/// Some engines make their canvas only once they have loaded.
const LOADING_TIME: Duration = Duration::from_secs(3);
const SLOW_LOADING_TIME: Duration = Duration::from_secs(6);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PlayArea {
    renderer: String,
    width: u32,
    height: u32,
    /// The canvas's own width, before any CSS scales it.
    drawn_width: u32,
    /// Selects the largest canvas, and those that lie over it.
    canvases: Option<String>,
    /// The CSS background that shows through them.
    backdrop: String,
    has_backdrop_image: bool,
    is_pixelated: bool,
    /// Selects a canvas that hears keys only once a click has given it the focus.
    unfocused: Option<String>,
}

fn play_area(shop: &Workshop, draft: &Draft) -> Result<PlayArea> {
    let mut env = shop.open(draft)?;
    let mut after = |time: Duration| {
        (0..time.as_secs()).try_for_each(|_| env.step(Duration::from_secs(1), &[]).map(drop))?;
        ask::<PlayArea>(&mut env, "playArea", Value::Null)
    };
    let area = after(LOADING_TIME)?;
    let later = area.canvases.is_none().then(|| after(SLOW_LOADING_TIME)).transpose()?;
    Ok(later.filter(|later| later.canvases.is_some()).unwrap_or(area))
}

/// Returns false if the page shows nothing.
pub(super) fn fit(shop: &mut Workshop, draft: &mut Draft) -> Result<bool> {
    let mut area = play_area(shop, draft)?;
    // WebGL in software costs by the pixel, so a scene that follows the window gets a smaller one.
    if area.renderer.starts_with("webgl") && (area.width, area.height) == draft.size {
        let size = (area.width / 2, area.height / 2);
        let smaller = play_area(shop, &Draft { size, ..draft.clone() })?;
        if (smaller.drawn_width, smaller.height) == size {
            area = smaller;
        }
    }
    // Things that wait below the window lie below a taller one too.
    if area.canvases.is_none() && area.height > draft.size.1 {
        let taller = play_area(shop, &Draft { size: (draft.size.0, area.height.min(MAX_SIDE)), ..draft.clone() })?;
        if taller.height > area.height + (area.height - draft.size.1) / 2 {
            area.height = draft.size.1;
        }
    }
    let PlayArea { renderer, width, height, canvases, backdrop, has_backdrop_image, is_pixelated, unfocused, .. } =
        area;
    shop.note(format!("Renderer: {renderer}"));
    draft.start.extend(unfocused.map(Action::Focus));
    draft.size = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
    (draft.all_canvas, draft.page_input) = (canvases.is_some() && !has_backdrop_image, canvases.is_some());
    draft.style += &match canvases {
        None => STILL_PAGE.to_owned(),
        Some(canvases) => {
            let (width, height) = draft.size;
            let others = if canvases == "canvas" {
                String::new()
            } else {
                format!(" canvas:not({canvases}) {{ display: none !important }}")
            };
            let sharp = if is_pixelated { "; image-rendering: pixelated !important" } else { "" };
            let size = format!("width: {width}px !important; height: {height}px !important");
            let page = PLAIN_ANCESTORS.replace("SIZE", &size).replace("BACKDROP", &backdrop);
            format!("{page} {canvases} {{ {IN_THE_CORNER}; {size}{sharp} }}{others}")
        }
    };
    Ok(width > 0 && height > 0)
}
