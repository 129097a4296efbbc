//! The lines of `--trace`.

use std::fmt::Write;

use crate::program::Program;
use crate::rules::Span;
use crate::wave::Wave;

/// The instruction that has just run, and what it wrote. A run of equal lanes is shown once, with its length.
pub fn line(program: &Program, workgroup: [u32; 3], wave: &Wave, index: u32) -> String {
    let (address, [x, y, z]) = (program.decoded[index as usize].address, workgroup);
    let text = program.text(address).unwrap_or_default();
    let mut line =
        format!("{x},{y},{z}:{} {address:#x} {text:<56} ; exec={:x} scc={}", wave.id, wave.exec(), u8::from(wave.scc));
    for first in program.footprints[index as usize].writes.iter().flat_map(|span| span.registers()) {
        _ = write!(line, " {}=", Span { first, count: 1 });
        let values = match first.checked_sub(Span::FIRST_VGPR) {
            Some(vector) => &wave.vectors[usize::from(vector)][..wave.lanes],
            None => &wave.scalars[first.into()..=first.into()],
        };
        let show = |run: &[u32]| {
            if run.len() > 1 { format!("{:x}*{}", run[0], run.len()) } else { format!("{:x}", run[0]) }
        };
        line += &values.chunk_by(|a, b| a == b).map(show).collect::<Vec<_>>().join(",");
    }
    line
}
