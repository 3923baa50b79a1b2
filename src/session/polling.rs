//! Looks for a page's reply for a moment before going to sleep on it. A step passes through five threads, and waking
//! an idle core for each costs more than they do, above all in a virtual machine.

use std::io::ErrorKind;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use socket2::Socket;

/// How long to poll. In a step that takes longer, waking a core is a small part of the cost.
const LONGEST: Duration = Duration::from_millis(4);

/// How many threads are waiting. With several, their pages keep the cores awake, and polling would only take a core.
static WAITS: AtomicUsize = AtomicUsize::new(0);

/// A wait for a page, counted while it lasts.
pub(crate) struct Wait(());

impl Wait {
    /// Returns once the socket has something to read, or once looking is no longer worth a core.
    pub(crate) fn poll(socket: &Socket) -> Self {
        WAITS.fetch_add(1, Ordering::Relaxed);
        let until = Instant::now() + LONGEST;
        while WAITS.load(Ordering::Relaxed) == 1 && is_silent(socket) && Instant::now() < until {
            std::thread::yield_now();
        }
        Self(())
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        WAITS.fetch_sub(1, Ordering::Relaxed);
    }
}

fn is_silent(socket: &Socket) -> bool {
    let peeked = socket.recv_with_flags(&mut [MaybeUninit::uninit()], libc::MSG_PEEK | libc::MSG_DONTWAIT);
    peeked.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}
