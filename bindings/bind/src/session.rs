//! A client's environments. Each has a thread, so its calls keep their order and hold up no other's.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender, TrySendError, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use bson::{Document, doc};
use muniverse::original::Spec;
use muniverse::{Backend, Env, Options};
use serde_json::{Map, Value};

use crate::calls::{self, Call};
use crate::wire::reply;

const MAX_ENVS: usize = 1024;
const MAX_WAITING_CALLS: usize = 1024;
/// How long calls that are under way may take once the input has closed.
const FINISHING_PATIENCE: Duration = Duration::from_secs(10);

type Work = Box<dyn FnOnce(&mut Env) -> Result<Document> + Send>;
type Queues = Arc<Mutex<HashMap<String, SyncSender<(String, Work)>>>>;

pub(crate) struct Session {
    games_dir: Option<PathBuf>,
    options: Options,
    queues: Queues,
    opened: AtomicU64,
    /// Each thread holds a sender, so the receiver hears when all have ended.
    running: (Sender<()>, Receiver<()>),
}

impl Session {
    pub(crate) fn new(games_dir: Option<PathBuf>, options: Options) -> Self {
        Self { games_dir, options, queues: Queues::default(), opened: AtomicU64::default(), running: channel() }
    }

    /// Every call gets one reply, now or from its environment's thread.
    pub(crate) fn accept(&self, id: String, fields: Result<Map<String, Value>>) {
        if let Err(error) = fields.and_then(Call::parse).and_then(|call| self.start(&id, call)) {
            reply(&id, Err(error));
        }
    }

    pub(crate) fn finish(self) {
        self.queues.lock().unwrap().clear();
        let (ours, all_ended) = self.running;
        drop(ours);
        let _ = all_ended.recv_timeout(FINISHING_PATIENCE);
    }

    fn start(&self, id: &str, call: Call) -> Result<()> {
        let elsewhere = Options { backend: Backend::Auto, ..self.options.clone() };
        match call {
            Call::SpecForName { name } => reply(id, calls::spec_reply(&name, self.games_dir.as_deref())),
            Call::KeyForCode { code } => reply(id, calls::key_reply(&code)),
            Call::NewEnv { spec } => self.open(id, &spec, self.options.clone())?,
            Call::NewEnvContainer { container, spec } => {
                self.open(id, &spec, Options { custom_image: Some(container), ..elsewhere })?;
            }
            Call::NewEnvChrome { host, game_host, spec } => {
                self.open(id, &spec, Options { devtools_host: Some(host), game_host: Some(game_host), ..elsewhere })?;
            }
            Call::Reset(target) => self.queue(id, &target.uid, |env| Ok(env.reset(None).map(|()| doc! {})?))?,
            Call::Observe(target) => self.queue(id, &target.uid, calls::observe)?,
            Call::Step { uid, seconds, events } => {
                self.queue(id, &uid, move |env| calls::step(env, seconds, &events.unwrap_or_default()))?;
            }
            Call::CloseEnv(target) => {
                self.queue(id, &target.uid, |env| Ok(env.close().map(|()| doc! {})?))?;
                self.queues.lock().unwrap().remove(&target.uid);
            }
        }
        Ok(())
    }

    fn open(&self, id: &str, spec: &Spec, options: Options) -> Result<()> {
        let spec = spec.resolve(self.games_dir.as_deref(), options.game_host.is_some())?;
        let mut open = self.queues.lock().unwrap();
        ensure!(open.len() < MAX_ENVS, "{MAX_ENVS} environments are open, which is the limit; close some");
        let uid = format!("env-{}", self.opened.fetch_add(1, Ordering::Relaxed));
        let (sender, calls) = sync_channel::<(String, Work)>(MAX_WAITING_CALLS);
        let (id, own_uid, queues, running) = (id.to_owned(), uid.clone(), self.queues.clone(), self.running.0.clone());
        std::thread::Builder::new().spawn(move || {
            let _running = running;
            match Env::with_options(spec, options) {
                Ok(mut env) => {
                    reply(&id, Ok(doc! { "UID": own_uid }));
                    calls.iter().for_each(|(id, work)| reply(&id, work(&mut env)));
                }
                Err(error) => {
                    queues.lock().unwrap().remove(&own_uid);
                    reply(&id, Err(error.into()));
                    calls.iter().for_each(|(id, _)| reply(&id, Err(no_such_env(&own_uid))));
                }
            }
        })?;
        open.insert(uid, sender);
        Ok(())
    }

    fn queue(
        &self,
        id: &str,
        uid: &str,
        work: impl FnOnce(&mut Env) -> Result<Document> + Send + 'static,
    ) -> Result<()> {
        match self.queues.lock().unwrap().get(uid).map(|queue| queue.try_send((id.to_owned(), Box::new(work)))) {
            Some(Ok(())) => Ok(()),
            Some(Err(TrySendError::Full(_))) => {
                bail!("{MAX_WAITING_CALLS} calls are waiting for {uid}, which is the limit; read some replies first")
            }
            _ => Err(no_such_env(uid)),
        }
    }
}

fn no_such_env(uid: &str) -> anyhow::Error {
    anyhow!("no open environment has the UID {uid:?}")
}
