//! `muniverse-bind`: the Go μniverse's protocol on standard input and output, for its clients.

mod calls;
mod session;
mod wire;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use muniverse::{Backend, Options};

use crate::session::Session;

/// Serves the original μniverse's clients, which start it themselves.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A folder of games, whose names win over the built-in ones
    #[arg(long, value_name = "DIR", env = "MUNIVERSE_GAMES_DIR")]
    games_dir: Option<OsString>,
    /// Where the browser of a `NewEnv` runs: auto, local or docker
    #[arg(long, default_value = "auto", env = "MUNIVERSE_BACKEND")]
    backend: String,
    /// pinned, for the same text on every machine, or system
    #[arg(long, default_value = "", hide_default_value = true, env = "MUNIVERSE_FONTS")]
    fonts: String,
}

fn main() -> anyhow::Result<()> {
    let Args { games_dir, backend, fonts } = Args::parse();
    // An empty variable counts as unset.
    let games_dir = games_dir.filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let backend = if backend.is_empty() { Backend::Auto } else { backend.parse()? };
    let fonts = (!fonts.is_empty()).then(|| fonts.parse()).transpose()?;
    let session = Session::new(games_dir, Options { backend, fonts, ..Options::default() });
    let served = serve(&session);
    session.finish();
    served
}

fn serve(session: &Session) -> anyhow::Result<()> {
    let mut input = std::io::stdin().lock();
    while let Some(message) = wire::receive(&mut input)? {
        session.accept(message.id, message.call);
        // A message that is too long has had its answer by now.
        wire::skip(&mut input, message.unread)?;
    }
    Ok(())
}
