//! `muniverse view`.

mod frame_cache;
mod index;
mod open_recording;
mod redraw;

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;

use self::index::Index;
use self::open_recording::OpenRecording;
use crate::support::flags::{EnvFlags, ReadFlags};
use crate::web::{WebFlags, answer};

/// How many recordings stay in memory, each perhaps with a game that draws it.
const MAX_OPEN_RECORDINGS: usize = 4;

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

struct Viewer {
    args: Args,
    index: Mutex<Index>,
    /// By id, the latest used last.
    open: Mutex<VecDeque<(String, Arc<OpenRecording>)>>,
}

pub(crate) fn run(args: Args, out: &mut impl Write) -> Result<()> {
    args.env.check()?;
    let index = Index::scan(&args.folder)?.into();
    let viewer = Arc::new(Viewer { args, index, open: Mutex::default() });
    let routes = Router::new()
        .route("/recordings", get(list))
        .route("/recordings/{id}", get(outline))
        .route("/recordings/{id}/{step}", get(moment))
        .with_state(Arc::clone(&viewer));
    viewer.args.web.serve(routes, "recordings.html", out)
}

async fn list(State(viewer): State<Arc<Viewer>>) -> Response {
    answer(move || viewer.index.lock().expect("no holder panics").list(&viewer.args.read)).await
}

async fn outline(State(viewer): State<Arc<Viewer>>, Path(id): Path<String>) -> Response {
    answer(move || Ok(viewer.recording(&id, true)?.outline())).await
}

async fn moment(State(viewer): State<Arc<Viewer>>, Path((id, step)): Path<(String, usize)>) -> Response {
    answer(move || viewer.recording(&id, false)?.moment(step, &viewer.args.env)).await
}

impl Viewer {
    /// With `afresh`, a recording that has grown is read again.
    fn recording(&self, id: &str, afresh: bool) -> Result<Arc<OpenRecording>> {
        let mut open = self.open.lock().expect("no holder panics");
        let kept = open.iter().position(|(each, _)| each == id).and_then(|index| open.remove(index));
        let recording = match kept.filter(|(_, recording)| !(afresh && recording.has_changed())) {
            Some((_, recording)) => recording,
            None => {
                let folder = self.index.lock().expect("no holder panics").folder_of(id)?;
                OpenRecording::open(&folder, &self.args.read)?.into()
            }
        };
        if open.len() == MAX_OPEN_RECORDINGS {
            open.pop_front();
        }
        open.push_back((id.to_owned(), Arc::clone(&recording)));
        Ok(recording)
    }
}
