//! The `wavec` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    wavec::cli::main(std::env::args_os().collect()).into()
}
