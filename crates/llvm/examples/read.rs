//! Reads LLVM IR files. With one, prints its generic IR; with several, reports refusals and the reading speed.

use std::time::{Duration, Instant};

fn main() -> std::io::Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let (mut bytes, mut time) = (0, Duration::ZERO);
    for path in &paths {
        let input = std::fs::read(path)?;
        let start = Instant::now();
        match wavec_llvm::read(&input) {
            Ok(module) if paths.len() == 1 => print!("{module:#}"),
            Ok(_) => (bytes, time) = (bytes + input.len(), time + start.elapsed()),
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
