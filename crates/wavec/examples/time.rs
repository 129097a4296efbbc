//! Prints the least seconds that `wavec::compile` takes on one thread: `time INPUT CPU RUNS`.

use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, cpu, runs] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time INPUT CPU RUNS".into());
    };
    let source = std::fs::read(input)?;
    let options = wavec::Options { target: Some(cpu.clone()), threads: 1, ..Default::default() };
    let mut least = Duration::MAX;
    for _ in 0..runs.parse()? {
        let start = Instant::now();
        wavec::compile(&source, &options)?;
        least = least.min(start.elapsed());
    }
    println!("{}", least.as_secs_f64());
    Ok(())
}
