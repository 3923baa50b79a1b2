//! Reaching a Chrome that listens on a DevTools port, through the same kind of pipe as any other.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpStream, ToSocketAddrs};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::deadline::Deadline;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    web_socket_debugger_url: String,
}

pub(crate) fn open_pipe(host: &str, deadline: Deadline) -> Result<UnixStream, Box<dyn Error>> {
    let patience = deadline.time_left();
    let mut outcome = Err("it has no address".into());
    // Chrome answers only requests addressed to an IP address or `localhost`.
    for address in host.to_socket_addrs()? {
        outcome = outcome.or_else(|_| connect(address, patience));
    }
    let mut reader = outcome?;
    let mut writer = WebSocket::from_raw_socket(reader.get_ref().try_clone()?, Role::Client, None);
    let (ours, mut incoming) = UnixStream::pair()?;
    let outgoing = BufReader::new(incoming.try_clone()?);

    thread::Builder::new().name("muniverse-remote".into()).spawn(move || {
        let mut commands = outgoing.split(0).map_while(|command| String::from_utf8(command.ok()?).ok());
        let _ = commands.try_for_each(|command| writer.send(Message::text(command)).ok());
        writer.get_ref().shutdown(Shutdown::Both)
    })?;
    thread::Builder::new().name("muniverse-remote".into()).spawn(move || {
        while let Ok(Message::Text(message)) = reader.read() {
            if incoming.write_all(&[message.as_bytes(), b"\0"].concat()).is_err() {
                break;
            }
        }
        incoming.shutdown(Shutdown::Both)
    })?;
    Ok(ours)
}

fn connect(address: SocketAddr, patience: Duration) -> Result<WebSocket<TcpStream>, Box<dyn Error>> {
    let request =
        ureq::get(format!("http://{address}/json/version")).config().proxy(None).timeout_global(Some(patience));
    let version: Version = serde_json::from_slice(&request.build().call()?.body_mut().read_to_vec()?)?;
    let stream = TcpStream::connect_timeout(&address, patience)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(patience))?;
    let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
    let (socket, _) =
        tungstenite::client::client_with_config(version.web_socket_debugger_url, stream, Some(unlimited))?;
    socket.get_ref().set_read_timeout(None)?;
    Ok(socket)
}
