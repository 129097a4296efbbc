//! Vector arithmetic, and the scalar float instructions, which are the same operations on one lane.

mod alu;
mod compare;
mod convert;
mod cross_lane;
mod dot;
mod floating;
mod integer;
mod lane;
mod shortcut;
mod small_float;

pub use alu::Buffers;
use alu::{Alu, Operation, Part};
pub use compare::relation;
pub use cross_lane::dpp_sources;
pub use shortcut::{Room, Shortcut};

use crate::hardware::{Hardware, HighHalf};
use crate::instruction::{Instruction, Operand, Type, scalar};
use crate::lanes::mask_where;
use crate::simd::vectorized;
use crate::wave::Wave;

/// An instruction that does not fit the mould of [`Alu`].
type Direct = fn(&mut Wave, &Instruction, &Hardware);

/// What a vector instruction does.
#[derive(Clone, Copy)]
pub enum Valu {
    Lanewise {
        operation: Operation,
        keeps_high: bool,
    },
    /// The operation on each of two elements.
    Packed(Operation),
    Compare {
        operation: Operation,
        writes_exec: bool,
    },
    /// The operation on one lane, into an SGPR or, for a comparison, SCC.
    Scalar(Operation),
    Direct(Direct),
}

impl Valu {
    pub fn of(name: &str, hardware: &Hardware) -> Option<Valu> {
        if let Some(stem) = name.strip_prefix("s_").or(name.strip_prefix("v_s_")) {
            let operation = stem.strip_prefix("cmp_").map_or_else(|| lanewise(stem), compare::operation);
            return operation.map(Valu::Scalar);
        }
        let stem = name.strip_prefix("v_")?;
        if let Some(direct) = cross_lane::instruction(stem).or_else(|| small_float::instruction(stem)) {
            return Some(Valu::Direct(direct));
        }
        match stem.split_once('_') {
            Some((kind @ ("cmp" | "cmps" | "cmpx" | "cmpsx"), rest)) => {
                Some(Valu::Compare { operation: compare::operation(rest)?, writes_exec: kind.ends_with('x') })
            }
            Some(("pk", "mov_b32")) => Some(Valu::Direct(cross_lane::packed_move)),
            Some(("pk", rest)) => lanewise(rest).map(Valu::Packed),
            _ => Some(Valu::Lanewise { operation: lanewise(stem)?, keeps_high: keeps_high(stem, hardware) }),
        }
    }

    #[inline(always)]
    pub fn execute(&self, wave: &mut Wave, instruction: &Instruction, hardware: &Hardware, buffers: &mut Buffers) {
        self.compute(wave, instruction, hardware, buffers);
        self.commit(wave, instruction, hardware, buffers);
    }

    /// Reads the sources. The two halves of a dual-issue instruction both do so before either writes.
    #[inline(always)]
    pub fn compute(&self, wave: &Wave, instruction: &Instruction, hardware: &Hardware, buffers: &mut Buffers) {
        buffers.output.enabled = wave.exec();
        let mut alu =
            Alu { wave, hardware, instruction, buffers, lanes: wave.lanes, part: Part::Whole, mode: wave.mode };
        match *self {
            Valu::Lanewise { operation, .. } | Valu::Compare { operation, .. } => operation(&mut alu),
            Valu::Packed(operation) => vectorized!(hardware.simd, packed(operation, &mut alu)),
            Valu::Scalar(operation) => operation(&mut Alu { lanes: 1, ..alu }),
            Valu::Direct(_) => {}
        }
    }

    #[inline(always)]
    pub fn commit(&self, wave: &mut Wave, instruction: &Instruction, hardware: &Hardware, buffers: &mut Buffers) {
        let output = &buffers.output;
        let is_one_word = output.ty.bits() == 32 && instruction.results[1] == Operand::None;
        if matches!(self, Valu::Lanewise { .. }) && is_one_word && instruction.modifiers.sdwa.is_none() {
            return wave.write_lanes(instruction.results[0], 0, &output.words[0], output.enabled);
        }
        vectorized!(hardware.simd, self.write(wave, instruction, hardware, buffers));
    }

    #[inline(always)]
    fn write(&self, wave: &mut Wave, instruction: &Instruction, hardware: &Hardware, buffers: &mut Buffers) {
        let output = &mut buffers.output;
        match *self {
            Valu::Lanewise { keeps_high, .. } => {
                output.write(wave, instruction, keeps_high);
                if instruction.results[1] != Operand::None {
                    let mask = mask_where(|lane| output.flags[lane] != 0) & output.enabled;
                    wave.write_scalar(instruction.results[1], mask);
                }
            }
            Valu::Packed(_) => output.write(wave, instruction, false),
            Valu::Compare { writes_exec, .. } => {
                let mask = mask_where(|lane| output.words[0][lane] != 0) & output.enabled;
                if !writes_exec || hardware.cmpx_writes_mask {
                    wave.write_scalar(instruction.results[0], mask);
                }
                if writes_exec {
                    wave.set_mask(scalar::EXEC, mask);
                }
            }
            Valu::Scalar(_) if output.ty == Type::Mask => wave.scc = output.words[0][0] != 0,
            Valu::Scalar(_) => wave.write_scalar(instruction.results[0], output.words[0][0].into()),
            Valu::Direct(direct) => direct(wave, instruction, hardware),
        }
    }
}

fn lanewise(stem: &str) -> Option<Operation> {
    [integer::operation, floating::operation, convert::operation, dot::operation].iter().find_map(|family| family(stem))
}

fn keeps_high(stem: &str, hardware: &Hardware) -> bool {
    const WITH_OP_SEL: [&str; 11] =
        ["mad", "mac", "fma", "div_fixup", "min3", "max3", "med3", "add_nc_i16", "sub_nc_i16", "ashr_pk", "bitop3"];
    match hardware.high_half {
        HighHalf::Zeroed => false,
        HighHalf::KeptByOpSel => !stem.contains("legacy") && WITH_OP_SEL.iter().any(|start| stem.starts_with(start)),
        HighHalf::Kept => true,
    }
}

#[inline(always)]
fn packed(operation: Operation, alu: &mut Alu) {
    alu.part = Part::Low;
    operation(alu);
    let low = alu.buffers.output.words[0];
    alu.part = Part::High;
    operation(alu);
    let output = &mut alu.buffers.output;
    if output.ty.bits() == 16 {
        output.words[0].iter_mut().zip(low).for_each(|(high, low)| *high = *high << 16 | low);
        output.ty = Type::Int32;
    } else {
        output.words[1] = output.words[0];
        output.words[0] = low;
        output.ty = Type::Int64;
    }
}
