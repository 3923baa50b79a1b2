//! The end of what another program prints. A file would grow for as long as the program runs.

use std::io::{self, ErrorKind, PipeWriter, Read};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const KEPT_BYTES: usize = 8192;
/// A program's children may hold its output open after it has ended.
const DRAIN_PATIENCE: Duration = Duration::from_millis(500);

/// The last few kilobytes that were written to a pipe.
pub struct OutputTail {
    kept: Arc<Mutex<Vec<u8>>>,
    closed: Mutex<Receiver<()>>,
}

impl OutputTail {
    /// Returns the pipe's end for the program too. A thread reads it until every copy of that end is closed.
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let ((mut reader, writer), (is_open, closed)) = (io::pipe()?, channel());
        let kept = Arc::<Mutex<Vec<u8>>>::default();
        let tail = Self { kept: Arc::clone(&kept), closed: closed.into() };
        std::thread::Builder::new().name("muniverse-output".into()).spawn(move || {
            let (_is_open, mut chunk) = (is_open, [0; KEPT_BYTES]);
            loop {
                match reader.read(&mut chunk) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => return,
                    Ok(count) => {
                        let mut kept = kept.lock().unwrap();
                        kept.extend_from_slice(&chunk[..count]);
                        let excess = kept.len().saturating_sub(KEPT_BYTES);
                        kept.drain(..excess);
                    }
                }
            }
        })?;
        Ok((tail, writer))
    }

    /// The kept lines, once the program has ended.
    pub fn lines(&self) -> Vec<String> {
        let _ = self.closed.lock().unwrap().recv_timeout(DRAIN_PATIENCE);
        String::from_utf8_lossy(&self.kept.lock().unwrap()).lines().map(str::to_owned).collect()
    }
}
