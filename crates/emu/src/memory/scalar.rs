//! Scalar memory instructions.

use super::buffer::Resource;
use super::spaces::{Place, Spaces, memory_fault};
use super::transfer::{Direction, Transfer};
use crate::instruction::{Instruction, Operand};
use crate::wave::{Step, Wave};

fn words(operand: Operand) -> std::ops::Range<usize> {
    match operand {
        Operand::Scalar { first, count } => first.into()..usize::from(first) + usize::from(count),
        _ => 0..0,
    }
}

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
    bytes.iter_mut().zip(&wave.scalars[words(data)]).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
    match transfer.direction {
        Direction::Load | Direction::Store if valid == 0 => {}
        Direction::Load => spaces.read(place, &mut bytes.as_flattened_mut()[..valid])?,
        Direction::Store => spaces.write(place, &bytes.as_flattened()[..valid])?,
        Direction::Atomic(operation) => {
            let operand = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
            let operands =
                [0, 1].map(|index| operand(&bytes.as_flattened()[index * transfer.bytes..][..transfer.bytes]));
            let old = transfer.update(operation, spaces, (place, valid), operands, false)?;
            bytes.as_flattened_mut()[..8].copy_from_slice(&old.to_le_bytes());
        }
    }
    for (word, bytes) in wave.scalars[words(instruction.results[0])].iter_mut().zip(bytes) {
        *word = transfer.placement(false)(u32::from_le_bytes(bytes), 0);
    }
    Ok(())
}
