//! Building our image, and pulling the user's. Progress goes to standard error.

use std::collections::HashMap;
use std::time::Duration;

use bollard::Docker;
use bollard::errors::Error::DockerResponseServerError;
use bollard::query_parameters::{BuildImageOptions, CreateImageOptions};
use futures_util::TryStreamExt;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sha2::{Digest, Sha256};

use crate::{Engine, Error};

const DOCKERFILE: &str = include_str!("../Dockerfile");
const TRANSFER_PATIENCE: Duration = Duration::from_secs(3600);
const LOOKUP_PATIENCE: Duration = Duration::from_secs(60);
const QUOTED_LINES: usize = 10;

/// The name of our image. Its tag changes only when the Dockerfile does.
pub fn image_name() -> String {
    format!("muniverse-chrome:{}", hex::encode(&Sha256::digest(DOCKERFILE)[..6]))
}

impl Engine {
    /// An image's id, or `None` if the engine does not have it.
    pub fn image_id(&self, name: &str) -> Result<Option<String>, Error> {
        let (docker, name) = (self.docker.clone(), name.to_owned());
        self.run("look up an image", LOOKUP_PATIENCE, async move {
            match docker.inspect_image(&name).await {
                Ok(image) => Ok(image.id),
                Err(DockerResponseServerError { status_code: 404, .. }) => Ok(None),
                Err(error) => Err(Error::while_trying(&format!("look up the image {name}"))(error)),
            }
        })
    }

    /// The id of `custom`, pulled if it is absent, or else of our own image, built if it is absent.
    pub fn ensure_image(&self, custom: Option<&str>) -> Result<String, Error> {
        let name = custom.map_or_else(image_name, str::to_owned);
        if !name.chars().all(|each| each.is_ascii_alphanumeric() || "._-:/@".contains(each))
            || name.contains("..")
            || name.is_empty()
        {
            return Err(Error::Failed(format!("{name:?} is not the name of an image")));
        }
        match (self.image_id(&name)?, custom) {
            (Some(id), _) => Ok(id),
            (None, None) => self.build_image(false),
            (None, Some(_)) => {
                self.run("pull an image", TRANSFER_PATIENCE, pull(self.docker.clone(), name.clone()))?;
                self.existing_id(&name)
            }
        }
    }

    /// Builds our image and returns its id. With `afresh` no layer is reused, which brings Debian's newest browser.
    pub fn build_image(&self, afresh: bool) -> Result<String, Error> {
        self.run("build the image", TRANSFER_PATIENCE, build(self.docker.clone(), afresh))?;
        self.existing_id(&image_name())
    }

    fn existing_id(&self, name: &str) -> Result<String, Error> {
        self.image_id(name)?.ok_or_else(|| Error::Failed(format!("the image {name} vanished as soon as it was made")))
    }
}

async fn build(docker: Docker, afresh: bool) -> Result<(), Error> {
    let progress = announce(&format!("Building the Docker image {}, which takes a few minutes", image_name()));
    let proxies = proxy_variables();
    let is_on_this_machine =
        |url: &String| ["//localhost", "@localhost", "//127.", "@127.", "[::1]"].iter().any(|host| url.contains(host));
    // A build reaches a proxy on this machine, or anything at all without a bridge, only through the host's network.
    let needs_host = proxies.values().any(is_on_this_machine) || docker.inspect_network("bridge", None).await.is_err();
    let options = BuildImageOptions {
        t: Some(image_name()),
        nocache: afresh,
        forcerm: true,
        networkmode: needs_host.then(|| "host".into()),
        buildargs: Some(proxies),
        ..Default::default()
    };
    let mut messages = docker.build_image(options, None, Some(bollard::body_full(build_context().into())));
    let mut lines: Vec<String> = Vec::new();
    loop {
        let message = messages.try_next().await.map_err(|error| {
            let last_lines = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
            Error::Failed(format!("Docker could not build the image: {}\n{last_lines}", explain(error)))
        })?;
        let Some(message) = message else { return Ok(()) };
        for line in
            message.stream.or(message.status).unwrap_or_default().lines().map(str::trim).filter(|line| !line.is_empty())
        {
            if line.starts_with("Step ") {
                progress.suspend(|| eprintln!("{}", line.chars().take(80).collect::<String>()));
            }
            progress.set_message(line.to_owned());
            lines.push(line.to_owned());
        }
    }
}

/// The caller's proxy settings, under the lower-case names that apt reads. Docker keeps them out of the image.
fn proxy_variables() -> HashMap<String, String> {
    let value = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let setting = |name: &str| Some((name.to_owned(), value(name).or_else(|| value(&name.to_uppercase()))?));
    ["http_proxy", "https_proxy", "no_proxy"].into_iter().filter_map(setting).collect()
}

fn build_context() -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_size(DOCKERFILE.len() as u64);
    header.set_mode(0o644);
    let mut archive = tar::Builder::new(Vec::new());
    archive
        .append_data(&mut header, "Dockerfile", DOCKERFILE.as_bytes())
        .and_then(|()| archive.into_inner())
        .expect("it is in memory")
}

async fn pull(docker: Docker, name: String) -> Result<(), Error> {
    let progress = announce(&format!("Pulling the Docker image {name}"));
    // Without a tag, the engine would pull every one.
    let has_tag = name.rsplit('/').next().is_some_and(|last| last.contains(':'));
    let options = CreateImageOptions {
        from_image: Some(name.clone()),
        tag: (!has_tag).then(|| "latest".into()),
        ..Default::default()
    };
    let failed = |error| {
        Error::Failed(format!(
            "Docker could not pull {name}: {}; if it needs a login, run `docker pull {name}` first",
            explain(error)
        ))
    };
    let mut messages = docker.create_image(Some(options), None, None);
    while let Some(message) = messages.try_next().await.map_err(failed)? {
        let megabytes = message
            .progress_detail
            .and_then(|detail| Some(format!("{}/{} MB", detail.current? >> 20, detail.total? >> 20)));
        progress
            .set_message([message.id, message.status, megabytes].into_iter().flatten().collect::<Vec<_>>().join(" "));
    }
    Ok(())
}

/// bollard prints none of the engine's words for an error in a stream.
fn explain(error: bollard::errors::Error) -> String {
    match error {
        bollard::errors::Error::DockerStreamError { error } => error,
        other => other.to_string(),
    }
}

fn announce(headline: &str) -> ProgressBar {
    eprintln!("{headline}");
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("the template is valid");
    let progress = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    progress.enable_steady_tick(Duration::from_millis(100));
    progress
}
