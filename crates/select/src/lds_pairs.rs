//! Joins two LDS accesses from one base register into an instruction with two addresses.
//!
//! ```text
//! %1 = ds_load_b32 %0 offset:16            %3 = ds_load_2addr_b32 %0 offset0:4 offset1:68
//! %2 = ds_load_b32 %0 offset:272     =>    %1 = Collect %3[0]; %2 = Collect %3[1]
//! ```
//!
//! A second load moves up to the first, and a first store moves down to the second. Where an offset needs a base that
//! is not negative, the two accesses have needed the same.

use std::ops::Range;

use wavec_isa::Op::{self as Hw, *};
use wavec_mach::{Bank, Inst, Memory, Opcode, Operand};

use crate::Selector;

/// How many later LDS accesses are tried as a partner.
const WINDOW: usize = 16;

/// The element size, and the instructions for offsets that count elements and for those that count 64.
fn paired_ops(op: Hw) -> Option<(i32, [Hw; 2])> {
    match op {
        DS_LOAD_B32 => Some((4, [DS_LOAD_2ADDR_B32, DS_LOAD_2ADDR_STRIDE64_B32])),
        DS_LOAD_B64 => Some((8, [DS_LOAD_2ADDR_B64, DS_LOAD_2ADDR_STRIDE64_B64])),
        DS_STORE_B32 => Some((4, [DS_STORE_2ADDR_B32, DS_STORE_2ADDR_STRIDE64_B32])),
        DS_STORE_B64 => Some((8, [DS_STORE_2ADDR_B64, DS_STORE_2ADDR_STRIDE64_B64])),
        _ => None,
    }
}

/// The instruction that reaches both offsets, and its two offset fields.
fn encoding(op: Hw, offsets: [i32; 2]) -> Option<(Hw, [i32; 2])> {
    let (size, ops) = paired_ops(op)?;
    let fits = |&(_, unit): &(Hw, i32)| offsets.iter().all(|offset| offset % unit == 0 && offset / unit < 256);
    let (op, unit) = [(ops[0], size), (ops[1], size * 64)].into_iter().find(fits)?;
    (offsets[0] != offsets[1]).then_some((op, offsets.map(|offset| offset / unit)))
}

impl Selector<'_> {
    pub(crate) fn pair_lds_accesses(&mut self) {
        let touches_lds = |inst: &Inst| inst.memory.has_any(Memory::READS_LOCAL | Memory::WRITES_LOCAL);
        let insts = &self.out.blocks[self.block].insts;
        if !insts.iter().any(|inst| inst.op().and_then(paired_ops).is_some()) {
            return;
        }
        let accesses: Vec<usize> = (0..insts.len()).filter(|&index| touches_lds(&insts[index])).collect();
        let mut partners = vec![None; insts.len()];
        for (position, &first) in accesses.iter().enumerate() {
            let later = &accesses[position + 1..];
            if partners[first].is_none()
                && let Some(second) = self.find_partner(first, &later[..later.len().min(WINDOW)], &partners)
            {
                (partners[first], partners[second]) = (Some(second), Some(first));
            }
        }
        let insts = std::mem::replace(&mut self.out.blocks[self.block].insts, Vec::with_capacity(partners.len()));
        for (index, inst) in insts.iter().enumerate() {
            match partners[index] {
                None => self.out.blocks[self.block].insts.push(*inst),
                Some(other) if (index < other) == inst.memory.is_passive() => {
                    self.push_pair([insts[index.min(other)], insts[index.max(other)]]);
                }
                Some(_) => {}
            }
        }
    }

    fn find_partner(&self, first: usize, later: &[usize], partners: &[Option<usize>]) -> Option<usize> {
        let insts = &self.out.blocks[self.block].insts;
        let inst = &insts[first];
        let is_plain = matches!(inst.memory.without(Memory::UNTRACKED), Memory::READS_LOCAL | Memory::WRITES_LOCAL);
        let op = inst.op().filter(|_| is_plain)?;
        let (size, _) = paired_ops(op)?;
        // The bytes from the same base that the stores on a load's way have written.
        let mut written = smallvec::SmallVec::<[Range<i32>; 4]>::new();
        for &index in later {
            let (other, offset) = (&insts[index], insts[index].mods.offset);
            let has_base = || self.out.sources(other)[0] == self.out.sources(inst)[0];
            let alike = other.opcode == inst.opcode && other.memory == inst.memory && has_base();
            let apart = alike && (offset - inst.mods.offset).abs() >= size;
            if apart
                && partners[index].is_none()
                && encoding(op, [inst.mods.offset, offset]).is_some()
                && written.iter().all(|bytes| bytes.end <= offset || offset + size <= bytes.start)
            {
                return Some(index);
            }
            // Another lane's address may be anywhere, but lanes that race on a store have no order to keep.
            if !apart && (!inst.memory.is_passive() || other.memory.has(Memory::WRITES_LOCAL)) {
                let is_passed = inst.memory.is_passive() && other.memory == Memory::WRITES_LOCAL;
                let (size, _) = other.op().and_then(paired_ops).filter(|_| is_passed && has_base())?;
                written.push(offset..offset + size);
            }
        }
        None
    }

    fn push_pair(&mut self, pair: [Inst; 2]) {
        let op = pair[0].op().expect("an LDS access");
        let (op, offsets) = encoding(op, pair.map(|inst| inst.mods.offset)).expect("chosen to fit");
        let mut sources = smallvec::SmallVec::<[Operand; 3]>::from_slice(self.out.sources(&pair[0]));
        sources.extend_from_slice(&self.out.sources(&pair[1])[1..]);
        let results = pair.map(|inst| self.out.defs(&inst).first().and_then(|def| def.part()));
        let both = results[0].map(|result| self.temp(Bank::Vector, 2 * result.dwords));
        self.loc = pair[0].loc;
        let inst = self.push(Opcode::Real(op), both.map(Operand::Temp).as_slice(), &sources);
        (inst.mods.offset, inst.mods.offset1, inst.memory) = (offsets[0], offsets[1] as u8, pair[0].memory);
        for (index, (result, both)) in results.into_iter().filter_map(|result| result.zip(both)).enumerate() {
            self.push(
                Opcode::Collect,
                &[result.into()],
                &[both.slice(index as u8 * result.dwords, result.dwords).into()],
            );
        }
    }
}
