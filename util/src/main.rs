//! The `muniverse` command.

fn main() -> std::process::ExitCode {
    // The process is ours, so its signals are too. With `SIGCHLD` ignored, as a parent may have left it, we would not
    // learn how `ffmpeg` ended. `SIGXFSZ` would end us without a word where a write can fail and name the limit.
    // SAFETY: no handler is installed, and no other thread runs yet.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    muniverse_util::run(std::env::args_os()).into()
}
