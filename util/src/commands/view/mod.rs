//! `muniverse view`.

mod drawing;
mod reel;
mod shelf;
mod store;

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;

use self::reel::Reel;
use self::shelf::Shelf;
use crate::flags::{EnvFlags, ReadFlags};
use crate::web::{WebFlags, answer};

/// Long work is done a slice a request, so the page can show its progress, and drop it for something else.
const SLICE: Duration = Duration::from_millis(200);
/// How many recordings stay in memory, each perhaps with a game that draws it.
const OPEN_REELS: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder with recordings anywhere below it, ours or the original's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    env: EnvFlags,
}

struct Library {
    args: Args,
    shelf: Mutex<Shelf>,
    /// By id, the latest used last.
    reels: Mutex<VecDeque<(String, Arc<Reel>)>>,
}

pub(crate) fn run(args: Args, out: &mut impl Write) -> Result<()> {
    let shelf = Shelf::scan(&args.folder)?.into();
    let library = Arc::new(Library { args, shelf, reels: Mutex::default() });
    let routes = Router::new()
        .route("/recordings", get(list))
        .route("/recordings/{id}", get(outline))
        .route("/recordings/{id}/{step}", get(moment))
        .with_state(Arc::clone(&library));
    library.args.web.serve(routes, "recordings.html", out)
}

async fn list(State(library): State<Arc<Library>>) -> Response {
    answer(move || library.shelf.lock().expect("no holder panics").list(&library.args.read)).await
}

async fn outline(State(library): State<Arc<Library>>, Path(id): Path<String>) -> Response {
    answer(move || Ok(library.reel(&id, true)?.outline())).await
}

async fn moment(State(library): State<Arc<Library>>, Path((id, step)): Path<(String, usize)>) -> Response {
    answer(move || library.reel(&id, false)?.moment(step, &library.args.env)).await
}

impl Library {
    /// With `afresh`, a recording that has grown is read again.
    fn reel(&self, id: &str, afresh: bool) -> Result<Arc<Reel>> {
        let mut reels = self.reels.lock().expect("no holder panics");
        let kept = reels.iter().position(|(each, _)| each == id).and_then(|index| reels.remove(index));
        let reel = match kept.filter(|(_, reel)| !(afresh && reel.has_changed())) {
            Some((_, reel)) => reel,
            None => {
                let folder = self.shelf.lock().expect("no holder panics").folder_of(id)?;
                Reel::open(&folder, &self.args.read)?.into()
            }
        };
        if reels.len() == OPEN_REELS {
            reels.pop_front();
        }
        reels.push_back((id.to_owned(), Arc::clone(&reel)));
        Ok(reel)
    }
}
