//! The host's end of the socket that the page opens; `page/link.js` is the other.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::time::Instant;

use hyper::body::Bytes;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use crate::limits::MAX_SIDE;

/// A whole frame of the largest viewport, with room to spare for a state or a log.
const MAX_MESSAGE_BYTES: usize = 8 * (MAX_SIDE * MAX_SIDE) as usize;

pub(crate) fn socket_config() -> WebSocketConfig {
    WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE_BYTES)).max_frame_size(Some(MAX_MESSAGE_BYTES))
}

#[derive(Debug)]
pub(crate) enum LinkError {
    Timeout,
    Broken(String),
}

impl From<tungstenite::Error> for LinkError {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            tungstenite::Error::Io(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                Self::Timeout
            }
            other => Self::Broken(other.to_string()),
        }
    }
}

pub(crate) struct Link(pub(crate) WebSocket<TcpStream>);

impl Link {
    pub(crate) fn send(&mut self, json: String, deadline: Instant) -> Result<(), LinkError> {
        self.limit_wait(deadline, TcpStream::set_write_timeout)?;
        Ok(self.0.send(Message::text(json))?)
    }

    pub(crate) fn receive(&mut self, deadline: Instant) -> Result<Bytes, LinkError> {
        loop {
            self.limit_wait(deadline, TcpStream::set_read_timeout)?;
            match self.0.read() {
                Ok(Message::Binary(bytes)) => return Ok(bytes),
                Ok(Message::Close(_)) => return Err(LinkError::Broken("the page closed it".into())),
                // A signal that the owner handles must not end the episode.
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
                other => drop(other?),
            }
        }
    }

    fn limit_wait(
        &self,
        deadline: Instant,
        set: fn(&TcpStream, Option<std::time::Duration>) -> std::io::Result<()>,
    ) -> Result<(), LinkError> {
        let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        set(self.0.get_ref(), Some(left.ok_or(LinkError::Timeout)?))
            .map_err(|error| LinkError::Broken(error.to_string()))
    }
}
