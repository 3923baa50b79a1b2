//! The host's end of the link to a page; `page/host/link.js` is the other.

use std::io::ErrorKind;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::body::Bytes;
use muniverse_chrome::Tab;
use muniverse_chrome::waiting::{receive_by, wait_until};
use serde_json::Value;
use socket2::Socket;
use tungstenite::{Message, WebSocket};

use super::polling::Wait;

/// The function that a page without a socket sends through.
pub(crate) const BINDING: &str = "muniverseSend";

#[derive(Debug)]
pub(crate) enum LinkError {
    Timeout,
    Broken(String),
}

impl<E: Into<tungstenite::Error>> From<E> for LinkError {
    fn from(error: E) -> Self {
        match error.into() {
            tungstenite::Error::Io(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                Self::Timeout
            }
            other => Self::Broken(other.to_string()),
        }
    }
}

pub(crate) enum Link {
    /// A WebSocket that the page opened.
    Socket(Box<WebSocket<Socket>>),
    /// The same messages as scripts one way, and calls of [`BINDING`] in base64 the other.
    DevTools(Receiver<String>),
}

impl Link {
    pub(crate) fn send(&mut self, tab: &Tab, json: String, deadline: Instant) -> Result<(), LinkError> {
        match self {
            Self::Socket(socket) => {
                socket.get_ref().set_write_timeout(Some(time_left(deadline)?))?;
                socket.send(Message::text(json))?;
            }
            Self::DevTools(_) => tab.post(format!("this.muniverseReceive({})", Value::String(json))),
        }
        Ok(())
    }

    pub(crate) fn receive(&mut self, deadline: Instant) -> Result<Bytes, LinkError> {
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

/// `None` if no whole message has come yet.
fn read(socket: &mut WebSocket<Socket>, patience: Duration) -> Result<Option<Bytes>, LinkError> {
    socket.get_ref().set_read_timeout(Some(patience.max(Duration::from_micros(1))))?;
    match socket.read() {
        Ok(Message::Binary(bytes)) => Ok(Some(bytes)),
        Ok(Message::Close(_)) => Err(LinkError::Broken("the page closed it".into())),
        // A signal that the owner handles must not end the episode.
        Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::Interrupted => Ok(None),
        other => match other.map_err(LinkError::from) {
            Ok(_) | Err(LinkError::Timeout) => Ok(None),
            Err(broken) => Err(broken),
        },
    }
}

/// To a socket, a timeout that rounds to zero means none.
fn time_left(deadline: Instant) -> Result<Duration, LinkError> {
    deadline.checked_duration_since(Instant::now()).filter(|left| left.as_micros() > 0).ok_or(LinkError::Timeout)
}
