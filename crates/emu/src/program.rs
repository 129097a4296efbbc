//! A kernel's code, decoded as execution reaches it.

use std::ops::Range;

use wavec_elf::{CodeObject, Descriptor};
use wavec_isa::{Form, Inst, Target};

use crate::control::{self, Control};
use crate::fault::{FaultKind, Step, Trap};
use crate::hardware::{Hardware, MatrixCore};
use crate::instruction::{FIRST_AGPR, Instruction, Operand, scalar};
use crate::lower::{lower, unit};
use crate::matrix::Matrix;
use crate::memory::Access;
use crate::rules::{BrokenRule, Footprint, MissingWait, Span, Unit};
use crate::salu::Salu;
use crate::stretch::Stretch;
use crate::valu::Valu;

#[repr(u8)]
pub enum Action {
    Nothing,
    Salu(Salu),
    Control(Control),
    Valu(Valu),
    /// Both halves of a dual-issue instruction.
    Dual(Valu, Box<(Valu, Instruction)>),
    Matrix(Box<Matrix>),
    Memory(Access),
    Unsupported,
}

impl Action {
    fn of(inst: &Inst, instruction: &Instruction, hardware: &Hardware, lanes: usize) -> Action {
        let name = instruction.name;
        let action = match inst.op.info().matrix_shape() {
            Some(shape) => Matrix::of(instruction, shape, hardware, lanes).map(|matrix| Action::Matrix(matrix.into())),
            None if control::has_no_effect(name) => Some(Action::Nothing),
            None => None
                .or_else(|| control::of(name).map(Action::Control))
                .or_else(|| Access::of(name).map(Action::Memory))
                .or_else(|| Salu::of(name, hardware).map(Action::Salu))
                .or_else(|| Valu::of(name, hardware).map(Action::Valu)),
        };
        action.unwrap_or(Action::Unsupported)
    }

    /// It only computes in registers, and cannot trap.
    pub fn is_arithmetic(&self) -> bool {
        !matches!(self, Action::Control(_) | Action::Memory(_) | Action::Unsupported)
    }
}

// What every step reads comes first, in few cache lines.
#[repr(C, align(64))]
pub struct Decoded {
    /// Not counting the times within a stretch.
    pub executed: u64,
    /// M0 says which registers it uses.
    pub is_relative: bool,
    pub size: u8,
    pub fits_stretch: bool,
    /// The one that starts here, once it is needed.
    stretch: Option<u32>,
    pub action: Action,
    pub instruction: Instruction,
    /// In the code object's own addresses.
    pub address: u64,
    pub mnemonic: &'static str,
}

/// The registers that the descriptor gives a wave.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    /// With those that VCC and the other special registers take.
    pub sgprs: u16,
    pub vgprs: u16,
    pub agprs: u16,
}

impl Allocation {
    /// For a function, whose callers decide.
    pub const EVERYTHING: Allocation = Allocation { sgprs: u16::MAX, vgprs: 256, agprs: 256 };

    pub fn of(descriptor: &Descriptor, hardware: &Hardware) -> Allocation {
        let word = |offset: usize| u16::from_le_bytes([descriptor.0[offset], descriptor.0[offset + 1]]);
        let (resources_1, resources_3) = (word(48), word(44));
        let vectors = ((resources_1 & 63) + 1) * hardware.vgpr_granule;
        let first_agpr = (((resources_3 & 63) + 1) * 4).min(vectors);
        let (vgprs, agprs) = match hardware.matrix_core {
            MatrixCore::None => (vectors, 0),
            MatrixCore::Cdna1 => (vectors, vectors),
            _ => (first_agpr, vectors - first_agpr),
        };
        let sgprs = (((resources_1 >> 6 & 15) + 1) * 8).next_multiple_of(hardware.sgpr_granule);
        Allocation {
            sgprs: if hardware.counted_sgprs { sgprs } else { u16::MAX },
            vgprs: vgprs.min(256),
            agprs: agprs.min(256),
        }
    }

    /// Where the VGPRs and the AGPRs lie in a wave's vector file.
    pub fn ranges(&self) -> [Range<usize>; 2] {
        [0..self.vgprs.into(), FIRST_AGPR.into()..(FIRST_AGPR + self.agprs).into()]
    }

    /// The size of a wave's vector file.
    pub fn vectors(&self) -> usize {
        usize::from(if self.agprs == 0 { self.vgprs } else { FIRST_AGPR + self.agprs })
    }
}

/// Checks registers against an allocation.
pub struct RegisterUse {
    allocation: Allocation,
    /// The most SGPRs that instructions so far have named, and that their special registers have taken.
    named_sgprs: u16,
    special_sgprs: u16,
}

impl RegisterUse {
    pub fn add(&mut self, instruction: &Instruction, hardware: &Hardware) -> Step {
        let Allocation { sgprs, vgprs, agprs } = self.allocation;
        let beyond = |operand: Operand, limit: String| {
            let register = Span::of(operand).unwrap_or_default();
            Err(Trap::new(FaultKind::Register, format!("{register} is beyond the descriptor's {limit}")))
        };
        for &operand in instruction.results.iter().chain(&instruction.sources) {
            let end = |first: u16| first + operand.count() as u16;
            match operand {
                Operand::Vector { first, .. } if first < FIRST_AGPR && end(first) > vgprs => {
                    return beyond(operand, format!("{vgprs} VGPRs"));
                }
                Operand::Vector { first, .. } if first >= FIRST_AGPR && end(first) > FIRST_AGPR + agprs => {
                    return beyond(operand, format!("{agprs} AGPRs"));
                }
                Operand::Scalar { first, .. } => {
                    let special = match first & !1 {
                        scalar::VCC => 2,
                        scalar::XNACK_MASK => 4,
                        scalar::FLAT_SCRATCH => hardware.flat_scratch_sgprs,
                        _ => 0,
                    };
                    self.special_sgprs = self.special_sgprs.max(special);
                    self.named_sgprs = self.named_sgprs.max(if first < scalar::VCC { end(first) } else { 0 });
                    if self.named_sgprs + self.special_sgprs > sgprs {
                        let (named, special) = (self.named_sgprs, self.special_sgprs);
                        return beyond(
                            operand,
                            format!("{sgprs} SGPRs: {named} are named, and special registers take {special}"),
                        );
                    }
                }
                _ => {}
            }
        }
        self.check_shift(instruction, hardware)
    }

    /// A 64-bit shift reads its amount as a pair, and gets it wrong if the second register is not allocated.
    fn check_shift(&self, instruction: &Instruction, hardware: &Hardware) -> Step {
        let is_shift = matches!(instruction.name, "v_lshlrev_b64" | "v_lshrrev_b64" | "v_ashrrev_i64");
        let Allocation { vgprs, agprs, .. } = self.allocation;
        let last = Operand::Vector { first: vgprs + agprs - 1, count: 1 };
        if hardware.shift64_last_register_bug && is_shift && instruction.sources[0] == last {
            return Err(Trap::new(FaultKind::Hazard, "a 64-bit shift takes its amount from the last allocated VGPR"));
        }
        Ok(())
    }
}

pub struct Program<'a> {
    code_object: &'a CodeObject,
    target: Target,
    pub hardware: &'a Hardware,
    /// The addresses of the segment.
    code: Range<u64>,
    /// For each word from `start` on, its instruction's index, or `u32::MAX`. It grows as far as execution goes.
    start: u64,
    indices: Vec<u32>,
    pub decoded: Vec<Decoded>,
    pub footprints: Vec<Footprint>,
    pub stretches: Vec<Stretch>,
    pub registers: RegisterUse,
}

impl<'a> Program<'a> {
    pub fn new(
        code_object: &'a CodeObject,
        target: Target,
        hardware: &'a Hardware,
        allocation: Allocation,
        entry: u64,
    ) -> Self {
        let segments = code_object.segments.iter().filter(|segment| segment.executable);
        let mut ranges = segments.map(|segment| segment.address..segment.address + segment.bytes.len() as u64);
        let code = ranges.find(|range| range.contains(&entry)).unwrap_or_default();
        let registers = RegisterUse { allocation, named_sgprs: 0, special_sgprs: 0 };
        let (start, (indices, decoded, footprints, stretches)) = (entry & !3, Default::default());
        Program { code_object, target, hardware, code, start, indices, decoded, footprints, stretches, registers }
    }

    /// The index of the instruction at `address`.
    #[inline(always)]
    pub fn index_at(&mut self, address: u64) -> Step<u32> {
        // Rotating sends a misaligned address out of range.
        match self.indices.get(address.wrapping_sub(self.start).rotate_right(2) as usize) {
            Some(&index) if index != u32::MAX => Ok(index),
            _ => self.index_of_new(address),
        }
    }

    #[cold]
    fn index_of_new(&mut self, address: u64) -> Step<u32> {
        if !self.code.contains(&address) || !address.is_multiple_of(4) {
            return Err(Trap::new(FaultKind::Decoding, "the program counter is outside the code"));
        }
        if address < self.start {
            // Doubling, so that many steps back do not each move the table.
            let words = ((self.start - address) / 4).max(self.indices.len() as u64).min(self.start / 4);
            self.indices.splice(..0, std::iter::repeat_n(u32::MAX, words as usize));
            self.start -= 4 * words;
        }
        let (word, index) = (((address - self.start) / 4) as usize, self.decoded.len() as u32);
        self.add(address)?;
        self.indices.resize(self.indices.len().max(word + 1), u32::MAX);
        self.indices[word] = index;
        Ok(index)
    }

    /// The number of the stretch that starts at `index`. There is none before that has run once, when what follows is
    /// not yet decoded.
    #[inline(always)]
    pub fn stretch(&mut self, index: u32) -> Option<u32> {
        let first = &mut self.decoded[index as usize];
        if first.fits_stretch && first.stretch.is_none() && first.executed > 0 {
            first.stretch = Some(self.stretches.len() as u32);
            self.stretches.push(Stretch::new(&self.decoded, &self.footprints, index));
        }
        self.decoded[index as usize].stretch
    }

    /// How often each instruction has run.
    pub fn executed(&self) -> Vec<u64> {
        let mut counts: Vec<u64> = self.decoded.iter().map(|decoded| decoded.executed).collect();
        for stretch in &self.stretches {
            stretch.indices.clone().for_each(|index| counts[index as usize] += stretch.executed);
        }
        counts
    }

    fn decode(&self, address: u64) -> Step<(Inst, Option<Inst>, usize)> {
        let bytes = self.code_object.bytes_at(address).unwrap_or_default();
        let decoded = wavec_isa::decode(&self.target, bytes);
        let decoded = decoded.ok_or_else(|| {
            Trap::new(FaultKind::Decoding, format!("this is no instruction of {}", self.target.name()))
        })?;
        Ok((decoded.inst, decoded.second, decoded.size as usize))
    }

    /// The text of the instruction at `address`.
    pub fn text(&self, address: u64) -> Option<String> {
        let (first, second, _) = self.decode(address).ok()?;
        let mut text = String::new();
        match second {
            Some(second) => wavec_isa::print_dual(&self.target, &first, &second, &mut text),
            None => wavec_isa::print(&self.target, &first, &mut text),
        }
        Some(text)
    }

    pub fn describe(&self, index: u32) -> String {
        let address = self.decoded[index as usize].address;
        format!("`{}` at {address:#x}", self.text(address).unwrap_or_default())
    }

    #[cold]
    pub fn missing_wait(&self, MissingWait { register, overwritten, issuer, cure }: MissingWait) -> Box<Trap> {
        let (verb, issuer) = (if overwritten { "overwritten" } else { "read" }, self.describe(issuer));
        Trap::new(
            FaultKind::MissingWait,
            format!("missing wait: {register} is {verb} before {issuer} has completed; it needs {cure}"),
        )
    }

    #[cold]
    pub fn broken_rule(&self, BrokenRule { name, opener, cure }: BrokenRule) -> Box<Trap> {
        Trap::new(FaultKind::Hazard, format!("hazard: {name}. The first is {}; it needs {cure}", self.describe(opener)))
    }

    fn add(&mut self, address: u64) -> Step {
        let (inst, second, size) = self.decode(address)?;
        let (hardware, lanes) = (self.hardware, self.target.wave_size() as usize);
        let instruction = lower(&inst, &self.target)?;
        self.registers.add(&instruction, hardware)?;
        let mut action = Action::of(&inst, &instruction, hardware, lanes);
        let timing = if let Action::Matrix(matrix) = &action { matrix.timing(hardware) } else { None };
        let mut footprint = Footprint::new(&instruction, unit(&inst), timing, hardware);
        if let (Some(second), Form::DualX) = (second, inst.form) {
            let partner = lower(&second, &self.target)?;
            self.registers.add(&partner, hardware)?;
            footprint.merge(&Footprint::new(&partner, Unit::Valu, None, hardware));
            action = match (action, Valu::of(partner.name, hardware)) {
                (Action::Valu(first), Some(second)) => Action::Dual(first, Box::new((second, partner))),
                _ => Action::Unsupported,
            };
        }
        if hardware.rdna1_errata && instruction.name.contains("branch") && instruction.immediate() == 0x3f {
            return Err(Trap::new(FaultKind::Hazard, "this processor mistakes a branch offset of 0x3f (Offset3fBug)"));
        }
        let is_relative = instruction.name.contains("movrel") || instruction.name.contains("swaprel");
        let (mnemonic, size) = (self.target.mnemonic(inst.op), size as u8);
        let fits_stretch = action.is_arithmetic() && !is_relative && !footprint.is_counted;
        let (executed, stretch) = (0, None);
        self.decoded.push(Decoded {
            executed,
            is_relative,
            size,
            fits_stretch,
            stretch,
            action,
            instruction,
            address,
            mnemonic,
        });
        self.footprints.push(footprint);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wavec_isa::{Op, Processor};

    use super::*;

    /// Parts of the mnemonics that the manual lists as not modelled.
    const NOT_MODELLED: &str = "image_ format v_interp _gs_reg bvh ds_direct ds_param screen_partition s_setkill gws ordered_count \
        ordered_add src2 condxchg buffer_store_lds _block s_scratch s_alloc_vgpr s_barrier_init s_barrier_join \
        s_barrier_leave s_get_barrier _fork s_cbranch_join s_rfe s_setvskip subvector ld_scale";

    #[test]
    fn every_compute_instruction_has_semantics() {
        let mut missing = std::collections::BTreeSet::new();
        for target in ["gfx600", "gfx803", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201"] {
            let target = Target::new(Processor::named(target).unwrap());
            let hardware = Hardware::of(&target);
            for &op in Op::all().iter().filter(|&&op| target.supports(op)) {
                let inst = Inst::new(op, &[], &[]);
                let action = Action::of(&inst, &lower(&inst, &target).unwrap(), &hardware, 64);
                let is_listed = op.name() == "exp" || NOT_MODELLED.split(' ').any(|part| op.name().contains(part));
                if matches!(action, Action::Unsupported) && !is_listed {
                    missing.insert(op.name());
                }
            }
        }
        assert!(missing.is_empty(), "{missing:?}");
    }
}
