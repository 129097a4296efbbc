//! Scalar memory instructions.

use super::buffer::Resource;
use super::little_endian;
use super::spaces::{Place, Spaces};
use super::transfer::{Direction, Transfer};
use crate::fault::{Step, memory_fault};
use crate::instruction::{Instruction, Operand};
use crate::wave::Wave;

pub fn execute(
    transfer: Transfer,
    buffer: bool,
    wave: &mut Wave,
    instruction: &Instruction,
    spaces: &mut Spaces,
) -> Step {
    let [base, register_offset, data, ..] = instruction.sources;
    let offset = i64::from(wave.word(register_offset)) + i64::from(instruction.modifiers.offset);
    let (base, valid) = if buffer {
        let resource = Resource::read(wave, base, spaces.hardware);
        let size = u64::from(resource.records) * u64::from(resource.stride.max(1));
        let unit = transfer.bytes.min(4);
        (resource.base, (size.saturating_sub(offset as u64) as usize).min(transfer.bytes) / unit * unit)
    } else {
        (wave.uniform(base), transfer.bytes)
    };
    let address = base.wrapping_add_signed(offset);
    let place = Place::Global(address);
    if !place.is_aligned(transfer.bytes.min(4)) {
        return Err(memory_fault(format!("scalar memory would ignore the low bits of the address {address:#x}")));
    }
    let mut bytes = [[0; 4]; 16];
    bytes.iter_mut().zip(wave.words(data)).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    match transfer.direction {
        Direction::Load | Direction::Store if valid == 0 => {}
        Direction::Load => spaces.read(place, &mut bytes.as_flattened_mut()[..valid])?,
        Direction::Store => spaces.write(place, &bytes.as_flattened()[..valid])?,
        Direction::Atomic(operation) => {
            let operand =
                |index: usize| little_endian(&bytes.as_flattened()[index * transfer.bytes..][..transfer.bytes]);
            let operands = [operand(0), operand(1)];
            let old = transfer.update(operation, spaces, (place, valid), operands, false)?;
            bytes.as_flattened_mut()[..8].copy_from_slice(&old.to_le_bytes());
        }
    }
    let Operand::Scalar { first, count } = instruction.results[0] else { return Ok(()) };
    for (word, bytes) in wave.scalars[first.into()..][..count.into()].iter_mut().zip(bytes) {
        *word = transfer.placement(false)(u32::from_le_bytes(bytes), 0);
    }
    Ok(())
}
