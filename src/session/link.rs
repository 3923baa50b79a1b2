//! The host's end of the link to a page; `page/host/link.js` is the other.

use std::io::ErrorKind;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::body::Bytes;
use muniverse_chrome::waiting::{receive_by, wait_until};
use muniverse_chrome::{Deadline, Tab};
use serde_json::Value;
use socket2::Socket;
use tungstenite::{Message, WebSocket};

use super::polling::Wait;

/// The function that a page without a socket sends through.
pub(crate) const BINDING: &str = "muniverseSend";
/// To a socket, a timeout of zero means none.
const SHORTEST_TIMEOUT: Duration = Duration::from_micros(1);

#[derive(Debug)]
pub(crate) enum LinkError {
    Timeout,
    Broken(String),
}

impl<E: Into<tungstenite::Error>> From<E> for LinkError {
    fn from(error: E) -> Self {
        Self::Broken(error.into().to_string())
    }
}

pub(crate) enum Link {
    /// A WebSocket that the page opened.
    Socket(Box<WebSocket<Socket>>),
    /// The same messages as scripts one way, and calls of [`BINDING`] in base64 the other.
    DevTools(Receiver<String>),
}

impl Link {
    pub(crate) fn send(&mut self, tab: &Tab, json: String, deadline: Deadline) -> Result<(), LinkError> {
        match self {
            Self::Socket(socket) => {
                let mut message = Some(Message::text(json));
                wait_until(deadline, |patience| write(socket, message.take(), patience).transpose())
                    .unwrap_or(Err(LinkError::Timeout))?;
            }
            Self::DevTools(_) => tab.post(format!("this.muniverseReceive({})", Value::String(json))),
        }
        Ok(())
    }

    pub(crate) fn receive(&mut self, deadline: Deadline) -> Result<Bytes, LinkError> {
        match self {
            Self::Socket(socket) => {
                let _wait = Wait::poll(socket.get_ref());
                wait_until(deadline, |patience| read(socket, patience).transpose()).unwrap_or(Err(LinkError::Timeout))
            }
            Self::DevTools(calls) => match receive_by(calls, deadline) {
                Ok(text) => {
                    BASE64_STANDARD.decode(text).map(Bytes::from).map_err(|error| LinkError::Broken(error.to_string()))
                }
                Err(RecvTimeoutError::Timeout) => Err(LinkError::Timeout),
                Err(RecvTimeoutError::Disconnected) => Err(LinkError::Broken("the tab failed".into())),
            },
        }
    }
}

/// `None` if some of the message is still in the socket's buffer, for the next call to write.
fn write(
    socket: &mut WebSocket<Socket>,
    message: Option<Message>,
    patience: Duration,
) -> Result<Option<()>, LinkError> {
    socket.get_ref().set_write_timeout(Some(patience.max(SHORTEST_TIMEOUT)))?;
    unless_unfinished(message.map_or(Ok(()), |message| socket.write(message)).and_then(|()| socket.flush()))
}

/// `None` if no whole message has come yet.
fn read(socket: &mut WebSocket<Socket>, patience: Duration) -> Result<Option<Bytes>, LinkError> {
    socket.get_ref().set_read_timeout(Some(patience.max(SHORTEST_TIMEOUT)))?;
    match unless_unfinished(socket.read())? {
        Some(Message::Binary(bytes)) => Ok(Some(bytes)),
        Some(Message::Close(_)) => Err(LinkError::Broken("the page closed it".into())),
        _ => Ok(None),
    }
}

/// Neither a short wait nor a signal that the owner handles may end the episode.
fn unless_unfinished<T>(outcome: tungstenite::Result<T>) -> Result<Option<T>, LinkError> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    match outcome {
        Err(tungstenite::Error::Io(error)) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => Ok(None),
        other => Ok(Some(other?)),
    }
}
