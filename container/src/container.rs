//! One container's life.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bollard::Docker;
use bollard::container::{AttachContainerResults, LogOutput};
use bollard::models::ContainerCreateBody;
use bollard::query_parameters::{AttachContainerOptions, ListContainersOptions, RemoveContainerOptions};
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;

use crate::settings::{Extras, settings};
use crate::{Engine, Error, LABEL};

const PATIENCE: Duration = Duration::from_secs(60);
/// An owner starts its container at once, so one that is still unstarted by now has lost it.
const STALE_AFTER: Duration = Duration::from_secs(600);
const KEPT_OUTPUT_BYTES: usize = 4096;
/// What `start.sh` prints if the browser ends first.
const BROWSER_EXITED: &str = "muniverse: the browser exited";

const SNAP_ADVICE: &str = "This engine is Docker's snap, which starts no container that has an init process and no new \
    privileges. Install Docker from your system's packages (`apt-get install docker.io`), or use a local browser";

type ErrorOutput = Arc<Mutex<Vec<u8>>>;

/// A running container with a browser in it. Dropping it removes it.
pub struct Container {
    engine: Arc<Engine>,
    id: String,
    error_output: ErrorOutput,
    is_bridged: bool,
}

impl Container {
    /// Starts the browser, and returns its DevTools pipe too. If the container can reach `socket`, a
    /// Unix socket, [`BRIDGE_PORT`](crate::BRIDGE_PORT) leads there.
    pub fn start(
        engine: &Arc<Engine>,
        image: &str,
        socket: Option<&Path>,
        browser_flags: &[String],
    ) -> Result<(Self, UnixStream), Error> {
        Self::start_with(engine, image, socket, browser_flags, &Extras::default())
    }

    /// As [`start`](Self::start), with variables and files for the browser.
    pub fn start_with(
        engine: &Arc<Engine>,
        image: &str,
        socket: Option<&Path>,
        browser_flags: &[String],
        extras: &Extras,
    ) -> Result<(Self, UnixStream), Error> {
        Self::create_and_start(engine, settings(image, socket, browser_flags, extras), &extras.files)
            .map_err(|error| if engine.is_snap() { Error::Failed(format!("{error}\n{SNAP_ADVICE}")) } else { error })
    }

    fn create_and_start(
        engine: &Arc<Engine>,
        settings: ContainerCreateBody,
        files: &[u8],
    ) -> Result<(Self, UnixStream), Error> {
        let docker = engine.docker.clone();
        let created = engine.run("create a container", PATIENCE, async move {
            remove_stale(&docker).await;
            docker.create_container(None, settings).await.map_err(Error::while_trying("create a container"))
        })?;
        let mut container =
            Self { engine: Arc::clone(engine), id: created.id, error_output: Arc::default(), is_bridged: false };

        let (mut ours, theirs) = UnixStream::pair().map_err(Error::while_trying("be attached to"))?;
        let start =
            attach_and_start(engine.docker.clone(), container.id.clone(), theirs, container.error_output.clone());
        engine.run("start a container", PATIENCE, start)?;
        let greeting = send_files(&mut ours, files).and_then(|()| read_greeting(&mut ours));
        let greeting =
            greeting.map_err(|_| Error::Failed(format!("the container did not start: {}", container.last_words())))?;
        container.is_bridged = greeting == b"bridged";
        Ok((container, ours))
    }

    /// Docker's id for it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether it can reach the socket.
    pub fn is_bridged(&self) -> bool {
        self.is_bridged
    }

    /// The end of what it printed to standard error.
    pub fn last_words(&self) -> String {
        String::from_utf8_lossy(&self.error_output.lock().unwrap()).trim().to_owned()
    }

    /// Once its pipe has closed: whether the browser ended first, and not the container around it.
    pub fn browser_exited(&self) -> bool {
        self.last_words().contains(BROWSER_EXITED)
    }

    /// Kills and removes it.
    pub fn remove(&self) {
        let (docker, id) = (self.engine.docker.clone(), self.id.clone());
        self.engine.background.run(PATIENCE, async move {
            remove(&docker, &id).await;
            // The engine may be removing it by itself.
            while docker.inspect_container(&id, None).await.is_ok() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        });
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        self.remove();
    }
}

/// Removing fails only if the container or the engine is gone.
async fn remove(docker: &Docker, id: &str) {
    let _ = docker.remove_container(id, Some(RemoveContainerOptions { force: true, ..Default::default() })).await;
}

/// A container removes itself only once it has run, so one whose owner was killed before starting it stays.
async fn remove_stale(docker: &Docker) {
    let filters = [("label".into(), vec![LABEL.into()]), ("status".into(), vec!["created".into()])].into();
    let unstarted =
        docker.list_containers(Some(ListContainersOptions { all: true, filters: Some(filters), ..Default::default() }));
    for container in unstarted.await.unwrap_or_default() {
        let created = SystemTime::UNIX_EPOCH + Duration::from_secs(container.created.unwrap_or(0).unsigned_abs());
        if let Some(id) = container.id.filter(|_| created.elapsed().is_ok_and(|age| age > STALE_AFTER)) {
            remove(docker, &id).await;
        }
    }
}

async fn attach_and_start(
    docker: Docker,
    id: String,
    pipe: UnixStream,
    error_output: ErrorOutput,
) -> Result<(), Error> {
    let streams =
        AttachContainerOptions { stream: true, stdin: true, stdout: true, stderr: true, ..Default::default() };
    let attached =
        docker.attach_container(&id, Some(streams)).await.map_err(Error::while_trying("attach to a container"))?;
    let AttachContainerResults { mut input, mut output } = attached;
    let pipe = pipe.set_nonblocking(true).and_then(|()| tokio::net::UnixStream::from_std(pipe));
    let (mut from_owner, mut to_owner) = pipe.map_err(Error::while_trying("attach to a container"))?.into_split();
    tokio::spawn(async move {
        let _ = tokio::io::copy(&mut from_owner, &mut input).await;
        input.shutdown().await
    });
    tokio::spawn(async move {
        while let Some(Ok(chunk)) = output.next().await {
            if let LogOutput::StdErr { message } = chunk {
                let mut kept = error_output.lock().unwrap();
                kept.extend_from_slice(&message);
                let excess = kept.len().saturating_sub(KEPT_OUTPUT_BYTES);
                kept.drain(..excess);
            } else if to_owner.write_all(chunk.as_ref()).await.is_err() {
                break;
            }
        }
    });
    docker.start_container(&id, None).await.map_err(Error::while_trying("start a container"))
}

fn send_files(pipe: &mut UnixStream, files: &[u8]) -> io::Result<()> {
    pipe.set_write_timeout(Some(PATIENCE))?;
    pipe.write_all(files)
}

/// A byte at a time, because what follows the NUL is not ours.
fn read_greeting(pipe: &mut UnixStream) -> io::Result<Vec<u8>> {
    pipe.set_read_timeout(Some(PATIENCE))?;
    let (mut greeting, mut byte) = (Vec::new(), [0]);
    while pipe.read_exact(&mut byte).map(|()| byte != [0])? {
        greeting.push(byte[0]);
    }
    pipe.set_read_timeout(None)?;
    Ok(greeting)
}
