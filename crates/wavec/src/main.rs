//! The `wavec` command.

fn main() -> std::process::ExitCode {
    wavec::cli::main(std::env::args_os().collect()).into()
}
