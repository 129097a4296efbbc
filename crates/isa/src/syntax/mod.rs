//! LLVM's assembly syntax: what the printer and the assembler's parser must agree on.

pub mod names;
mod print;
mod print_fields;
mod print_mods;

pub use print::{print, print_dual, print_mnemonic, print_with};

use crate::{Flags, Inst, Kind, Op, Slot, Target, Unit};

/// One of the comma-separated items after a mnemonic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Written `off` if absent.
    Operand(Slot),
    /// Source 1 or else the offset. With both, the offset follows as `offset:N`.
    ScalarOffset,
    /// The offset alone, as a number.
    Offset,
    /// Source 1, written `null` if absent.
    OffsetRegister,
    /// `attr3.x`
    Attribute,
    /// An image's address: a run, or a list in brackets.
    Addresses,
}

/// The items of an instruction, in order.
#[derive(Clone, Copy)]
pub struct Items {
    items: [Item; 6],
    count: usize,
}

impl Items {
    #[inline]
    fn push(&mut self, item: Item) {
        self.items[self.count] = item;
        self.count += 1;
    }

    #[inline]
    pub fn as_slice(&self) -> &[Item] {
        &self.items[..self.count]
    }

    /// `has_result` is false for a load into LDS, and for an atomic that returns nothing.
    #[inline]
    pub fn of(target: &Target, op: Op, has_result: bool) -> Items {
        let info = op.info();
        let mut list = Items { items: [Item::Offset; 6], count: 0 };
        let is_shown = |index: usize| {
            let repeats_def = info.tied == Some(index as u8) && !info.has(Flags::ATOMIC);
            !repeats_def && info.srcs().get(index).is_some_and(|ty| ty.kind != Kind::Absent)
        };
        let sources = |list: &mut Items, indices: &[usize]| {
            indices
                .iter()
                .filter(|&&index| is_shown(index))
                .for_each(|&index| list.push(Item::Operand(Slot::Src(index))));
        };
        // These families write their result and their data as one operand.
        let shares_data = info.has(Flags::STORE) && matches!(info.unit, Unit::Smem | Unit::Buffer | Unit::Image);
        let defs = if shares_data || !has_result { 0 } else { 2 - usize::from(info.has(Flags::EXCHANGES)) };
        (0..defs)
            .filter(|&index| target.has_def(op, index))
            .for_each(|index| list.push(Item::Operand(Slot::Def(index))));
        match info.unit {
            Unit::Smem if info.srcs().is_empty() => {}
            Unit::Smem if op.name().contains("prefetch") => {
                sources(&mut list, &[0]);
                list.push(Item::Offset);
                list.push(Item::OffsetRegister);
                sources(&mut list, &[2]);
            }
            Unit::Smem => {
                sources(&mut list, &[2, 0]);
                list.push(Item::ScalarOffset);
            }
            Unit::Flat | Unit::Global | Unit::Scratch => sources(&mut list, &[0, 2, 1]),
            Unit::Buffer => sources(&mut list, &[3, 0, 1, 2]),
            Unit::Image => {
                sources(&mut list, &[3]);
                list.push(Item::Addresses);
                sources(&mut list, &[1, 2]);
            }
            _ if info.has(Flags::ATTRIBUTE) => {
                sources(&mut list, &[0]);
                list.push(Item::Attribute);
                sources(&mut list, &[1]);
            }
            _ => sources(&mut list, &[0, 1, 2, 3]),
        }
        if info.has(Flags::SCALED) {
            list.push(Item::Operand(Slot::Scale));
        }
        list
    }
}

/// How many sources an `op_sel:[...]` list has before the def.
pub fn op_sel_sources(op: Op) -> usize {
    let info = op.info();
    let shown = (0..info.srcs().len())
        .filter(|&index| info.tied != Some(index as u8) && info.srcs()[index].kind != Kind::LaneMask);
    if info.has(Flags::BYTE_SELECT) { 3 } else { shown.count() }
}

/// What an instruction uses its `op_sel` field for, which decides how that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpSelUse {
    /// `op_sel:[...]` with the def last, or `.h`.
    Halves,
    /// `op_sel:[...]` with sources only.
    Sources(usize),
    /// `byte_sel:N` of source 0, in bits 1 and 0.
    SourceByte,
    /// `byte_sel:N` of the def, in bits 2 and 3.
    DefByte,
    IndexKey,
    /// `fi` and `bound_ctrl`, in bits 0 and 1.
    LaneControls,
}

impl OpSelUse {
    pub fn of(target: &Target, op: Op) -> OpSelUse {
        let info = op.info();
        let named_bytes = target.has(crate::Feature::Gfx12Insts);
        match op {
            Op::V_CVT_F32_FP8 | Op::V_CVT_F32_BF8 if named_bytes => OpSelUse::SourceByte,
            Op::V_CVT_SR_FP8_F32 | Op::V_CVT_SR_BF8_F32 if named_bytes => OpSelUse::DefByte,
            Op::V_PERMLANE16_SWAP_B32 | Op::V_PERMLANE32_SWAP_B32 => OpSelUse::LaneControls,
            Op::V_PERMLANE16_B32 | Op::V_PERMLANEX16_B32 | Op::V_PERMLANE16_VAR_B32 | Op::V_PERMLANEX16_VAR_B32 => {
                OpSelUse::Sources(2)
            }
            _ if info.has(Flags::SPARSE) => OpSelUse::IndexKey,
            _ if target.encoding(op) == Some(crate::Encoding::Vop3p) => OpSelUse::Sources(op_sel_sources(op).min(3)),
            _ => OpSelUse::Halves,
        }
    }
}

/// Whether negation is written as `neg_lo:[...]` instead of on the operands.
pub fn has_neg_lists(target: &Target, inst: &Inst) -> bool {
    target.encoding(inst.op) == Some(crate::Encoding::Vop3p) && !inst.op.info().has(Flags::MIX)
}
