//! The `muniverse` command.

fn main() -> std::process::ExitCode {
    muniverse_util::run(std::env::args_os()).into()
}
