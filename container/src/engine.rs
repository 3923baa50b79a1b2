use std::future::Future;
use std::pin::pin;
use std::process::{Command, Stdio};
use std::sync::mpsc::sync_channel;
use std::time::Duration;

use bollard::Docker;
use futures_util::future::{FutureExt, select};
use tokio::runtime::Runtime;

use crate::Error;

const CONNECT_PATIENCE: Duration = Duration::from_secs(15);
const TICK: Duration = Duration::from_millis(100);

/// A connection to the engine that the `docker` command would use.
pub struct Engine {
    pub(crate) docker: Docker,
    pub(crate) background: Background,
    version: String,
    is_local: bool,
}

/// A runtime of our own, which callers wait on without entering it.
pub(crate) struct Background(Option<Runtime>);

impl Background {
    pub(crate) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.0.as_ref().expect("it is taken only on drop").spawn(work);
    }

    /// Returns `None` if `work` takes longer than `patience`.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = sync_channel(1);
        // Ticks are counted, and not time, so that time for which the process is stopped counts as one tick.
        let timeout = async move {
            for _ in 0..patience.div_duration_f64(TICK) as u64 {
                tokio::time::sleep(TICK).await;
            }
            None
        };
        self.spawn(async move {
            let work = pin!(work.map(Some));
            drop(sender.send(select(work, pin!(timeout)).await.factor_first().0));
        });
        receiver.recv().ok().flatten()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // A plain drop would block, and so panic inside the caller's own runtime.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Engine {
    /// Connects, and agrees on the newest API version that both sides speak.
    pub fn connect() -> Result<Self, Error> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).thread_name("muniverse-docker").enable_all().build();
        let background = Background(Some(runtime.map_err(Error::while_trying("start its client"))?));
        let address = engine_address();
        let is_local = address.starts_with("unix://");
        let connected = background.run(CONNECT_PATIENCE, async move {
            let docker = Docker::connect_with_host(&address)?.negotiate_version().await?;
            Ok::<_, bollard::errors::Error>((docker.version().await?.version.unwrap_or_default(), docker))
        });
        let connected = connected.ok_or_else(|| Error::Unreachable(format!("nothing in {CONNECT_PATIENCE:?}")))?;
        let (version, docker) = connected.map_err(|error| Error::Unreachable(with_causes(&error)))?;
        Ok(Self { docker, background, version, is_local })
    }

    /// The engine's release, such as `20.10.24`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Whether it could share a file with us. It may still run in a virtual machine that cannot.
    pub fn is_local(&self) -> bool {
        self.is_local
    }

    pub(crate) fn is_snap(&self) -> bool {
        let docker = self.docker.clone();
        let root = self.background.run(CONNECT_PATIENCE, async move { docker.info().await.ok()?.docker_root_dir });
        root.flatten().is_some_and(|root| root.starts_with("/var/snap/"))
    }

    pub(crate) fn run<T: Send + 'static>(
        &self,
        action: &str,
        patience: Duration,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        self.background
            .run(patience, work)
            .ok_or_else(|| Error::Failed(format!("Docker did not {action} within {patience:?}")))?
    }
}

/// Docker Desktop, Colima and rootless Docker name their sockets only in a context, which bollard does not read.
fn engine_address() -> String {
    let of_context = || {
        let arguments = ["context", "inspect", "--format", "{{.Endpoints.docker.Host}}"];
        let mut docker = Command::new("docker");
        let mut child =
            docker.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let printed = std::io::read_to_string(child.stdout.take()?);
        // Its status says nothing: Podman's is 0 with no address, and an owner that ignores `SIGCHLD` gets none.
        let _ = child.wait();
        Some(printed.ok()?.trim().to_owned()).filter(|address| !address.is_empty())
    };
    let chosen = std::env::var("DOCKER_HOST").ok().filter(|address| !address.is_empty());
    chosen.or_else(of_context).unwrap_or_else(|| "unix:///var/run/docker.sock".into())
}

/// The outer error says only "client error"; "permission denied" is further down.
fn with_causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
