//! `muniverse image`.

use std::io::Write;

use muniverse::docker;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Build the image now, and not on the Docker backend's first use
    Build {
        /// Reuse no layer, which brings Debian's newest browser and so may change pixels
        #[arg(long)]
        no_cache: bool,
    },
}

pub(crate) fn run(Action::Build { no_cache }: &Action, out: &mut impl Write) -> anyhow::Result<()> {
    let id = docker::build_image(*no_cache)?;
    Ok(writeln!(out, "{} is {id}", docker::image_name())?)
}
