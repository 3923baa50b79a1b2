//! DevTools messages over a byte stream, each ended by a NUL as on `--remote-debugging-pipe`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, BufRead, BufReader, Write};
use std::marker::PhantomData;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chromiumoxide::Command;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Error;
use crate::deadline::Deadline;
use crate::semaphore::Permit;
use crate::waiting::receive_by;

/// A browser that reads nothing for this long is stalled.
const WRITE_TIMEOUT: Duration = Duration::from_secs(5);

/// Receives one session's events, on the connection's reader thread, so it must never wait for a reply.
pub(crate) trait Listener: Send + Sync {
    fn event(&self, connection: &Arc<Connection>, session: &str, method: &str, params: &str);
    /// The session of the page that this one is, or belongs to.
    fn page(&self) -> &str;
    fn disconnected(&self) {}
}

type Answer = Result<Box<RawValue>, Error>;

struct Waiter {
    session: Option<String>,
    method: String,
    answer: SyncSender<Answer>,
    /// Released with the waiter, which then outlasts its `Pending`.
    permit: Option<Permit>,
}

#[derive(Default)]
struct Routes {
    last_id: u64,
    closed: bool,
    waiters: HashMap<u64, Waiter>,
    listeners: HashMap<String, Arc<dyn Listener>>,
}

pub(crate) struct Connection {
    stream: UnixStream,
    writing: Mutex<()>,
    routes: Mutex<Routes>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a, C> {
    id: u64,
    method: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
    params: C,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    result: Option<Box<RawValue>>,
    error: Option<chromiumoxide::types::Error>,
}

impl Connection {
    pub(crate) fn open(stream: UnixStream) -> io::Result<Arc<Self>> {
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let connection = Arc::new(Self { stream, writing: Mutex::default(), routes: Mutex::default() });
        let reader = Arc::clone(&connection);
        std::thread::Builder::new().name("muniverse-devtools".into()).spawn(move || reader.read_all())?;
        Ok(connection)
    }

    /// Sends a command without waiting, so that several can be in flight.
    pub(crate) fn send<C: Command>(self: &Arc<Self>, session: Option<&str>, command: C) -> Pending<C::Response> {
        let method = command.identifier().into_owned();
        let (answer, receiver) = sync_channel(1);
        let id = {
            let mut routes = self.routes.lock().unwrap();
            routes.last_id += 1;
            let id = routes.last_id;
            if !routes.closed {
                routes.waiters.insert(
                    id,
                    Waiter { session: session.map(str::to_owned), method: method.clone(), answer, permit: None },
                );
            }
            id
        };
        let outgoing = Outgoing { id, method: &method, session_id: session, params: command };
        let mut message = serde_json::to_vec(&outgoing).expect("commands are plain data");
        message.push(0);
        let _turn = self.writing.lock().unwrap();
        if (&self.stream).write_all(&message).is_err() {
            self.close();
        }
        Pending { connection: Arc::clone(self), id, method, receiver, response: PhantomData }
    }

    pub(crate) fn listen(&self, session: &str, listener: Arc<dyn Listener>) {
        self.routes.lock().unwrap().listeners.insert(session.to_owned(), listener);
    }

    /// Stops listening to a session and its workers, and fails the commands that wait on it.
    pub(crate) fn end_session(&self, session: &str, error: &Error) {
        let mut routes = self.routes.lock().unwrap();
        routes.listeners.retain(|key, listener| key != session && listener.page() != session);
        for (_, waiter) in routes.waiters.extract_if(|_, waiter| waiter.session.as_deref() == Some(session)) {
            let _ = waiter.answer.send(Err(error.clone()));
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.routes.lock().unwrap().closed
    }

    pub(crate) fn close(&self) {
        // Shutting down fails only if the browser closed it first.
        let _ = self.stream.shutdown(Shutdown::Both);
        let mut routes = self.routes.lock().unwrap();
        routes.closed = true;
        routes.waiters.clear();
        let listeners = std::mem::take(&mut routes.listeners);
        drop(routes);
        listeners.values().for_each(|listener| listener.disconnected());
    }

    fn read_all(self: Arc<Self>) {
        let mut reader = BufReader::with_capacity(1 << 16, &self.stream);
        let mut message = Vec::new();
        while reader.read_until(0, &mut message).is_ok() && message.pop() == Some(0) {
            // Newer browsers send things that we have never heard of.
            if let Ok(incoming) = serde_json::from_slice(&message) {
                self.route(incoming);
            }
            message.clear();
        }
        self.close();
    }

    fn route(self: &Arc<Self>, incoming: Incoming) {
        if let Some(id) = incoming.id {
            let Some(waiter) = self.routes.lock().unwrap().waiters.remove(&id) else { return };
            let refusal =
                || Error::protocol(&waiter.method, incoming.error.map(|error| error.message).unwrap_or_default());
            let _ = waiter.answer.send(incoming.result.ok_or_else(refusal));
        } else if let (Some(session), Some(method)) = (incoming.session_id, incoming.method) {
            let listener = self.routes.lock().unwrap().listeners.get(session).cloned();
            if let Some(listener) = listener {
                listener.event(self, session, method, incoming.params.map_or("{}", RawValue::get));
            }
        }
    }
}

/// A command's future reply. Dropping it discards the reply.
pub(crate) struct Pending<R> {
    connection: Arc<Connection>,
    id: u64,
    method: String,
    receiver: Receiver<Answer>,
    response: PhantomData<fn() -> R>,
}

impl<R: DeserializeOwned> Pending<R> {
    pub(crate) fn wait(&self, deadline: Deadline) -> Result<R, Error> {
        match receive_by(&self.receiver, deadline) {
            Ok(answer) => serde_json::from_str(answer?.get()).map_err(|error| Error::protocol(&self.method, error)),
            Err(RecvTimeoutError::Timeout) => Err(Error::Timeout(self.method.clone())),
            Err(RecvTimeoutError::Disconnected) => Err(Error::Disconnected),
        }
    }
}

impl<R> Pending<R> {
    /// Holds `permit` until the browser has answered or has gone, without waiting for that.
    pub(crate) fn release_when_answered(self, permit: Permit) {
        if let Some(waiter) = self.connection.routes.lock().unwrap().waiters.get_mut(&self.id) {
            waiter.permit = Some(permit);
        }
    }
}

impl<R> Drop for Pending<R> {
    fn drop(&mut self) {
        if let Entry::Occupied(waiter) = self.connection.routes.lock().unwrap().waiters.entry(self.id)
            && waiter.get().permit.is_none()
        {
            waiter.remove();
        }
    }
}
