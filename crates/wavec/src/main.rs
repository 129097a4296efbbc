//! The `wavec` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

// With the unwinder linked in, the command needs the C library alone, and starts sooner.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "it declares nothing")]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

fn main() -> std::process::ExitCode {
    allocator::keep_freed_pages();
    wavec::cli::main(std::env::args_os().collect()).into()
}
