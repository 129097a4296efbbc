//! Reads LLVM IR files. With one, prints its generic IR; with several, reports refusals and the reading speed.

use std::time::{Duration, Instant};

/// Each file counts with its fastest run, which a busy machine disturbs least.
const RUNS: usize = 20;

fn time_to_read(input: &[u8]) -> Duration {
    let start = Instant::now();
    let _module = std::hint::black_box(wavec_llvm::read(input));
    start.elapsed()
}

fn main() -> std::io::Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let (mut bytes, mut time) = (0, Duration::ZERO);
    for path in &paths {
        let input = std::fs::read(path)?;
        match wavec_llvm::read(&input) {
            Ok(module) if paths.len() == 1 => print!("{module:#}"),
            Ok(_) => {
                bytes += input.len();
                time += (0..RUNS).map(|_| time_to_read(&input)).min().unwrap_or_default();
            }
            Err(error) => {
                let line = input[..error.loc.offset().unwrap_or(0)].split(|&byte| byte == b'\n').count();
                println!("{path}:{line}: {error}");
            }
        }
    }
    if bytes > 0 {
        println!("{bytes} bytes in {time:.1?}: {:.0} MB/s", bytes as f64 / time.as_secs_f64() / 1e6);
    }
    Ok(())
}
