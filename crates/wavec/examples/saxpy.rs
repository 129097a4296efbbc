//! Compiles `examples/saxpy.ll`, prints its instructions, and runs it on the emulator.
//!
//! `cargo run --example saxpy [CPU]`

use wavec::emulator::{self, Argument, Launch};
use wavec::{CodeObject, Emit, Options};

const SOURCE: &[u8] = include_bytes!("../../../examples/saxpy.ll");
const COUNT: u16 = 100;

fn buffer(values: impl Iterator<Item = f32>) -> Argument {
    Argument::Buffer(values.flat_map(f32::to_le_bytes).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cpu = std::env::args().nth(1).unwrap_or_else(|| "gfx942".into());
    let options = Options { target: Some(cpu.clone()), ..Options::default() };

    let assembly = String::from_utf8(wavec::compile(SOURCE, &Options { emit: Emit::Assembly, ..options.clone() })?)?;
    let code = assembly.lines().skip_while(|line| !line.starts_with("saxpy:"));
    code.take_while(|line| !line.starts_with("\t.")).for_each(|line| println!("{line}"));

    let code_object = CodeObject::parse(&wavec::compile(SOURCE, &options)?)?;
    let mut arguments = [
        buffer((0..COUNT).map(f32::from)),
        buffer((0..COUNT).map(|_| 0.5)),
        Argument::Bytes(2f32.to_le_bytes().into()),
        Argument::Bytes(u32::from(COUNT).to_le_bytes().into()),
    ];
    emulator::run(&code_object, &Launch::new("saxpy", [2, 1, 1], [64, 1, 1]), &mut arguments)?;

    let (Argument::Buffer(y) | Argument::Bytes(y)) = &arguments[1];
    let y: Vec<f32> = y.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    assert!((0..COUNT).map(|i| 2.0 * f32::from(i) + 0.5).eq(y.iter().copied()));
    println!("\nOn an emulated {cpu}, 2 * [0, 1, 2, ...] + 0.5 = {:?} ... {:?}", &y[..4], &y[y.len() - 2..]);
    Ok(())
}
