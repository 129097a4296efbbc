//! How many registers are live at each instruction of finished code.
//!
//! A register is live where it may have been written and may yet be read. Branches that only skip code when no lane is
//! active are ignored: a value does not exist in the lanes that take them.

use wavec_isa::{File, Flags, Op, Reg};

use crate::Instruction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    pub vgprs: u32,
    pub agprs: u32,
    /// Without VCC.
    pub sgprs: u32,
}

/// Picks one kind of register.
pub type Count = fn(Pressure) -> u32;

impl Pressure {
    pub fn vectors(self) -> u32 {
        self.vgprs + self.agprs
    }

    pub fn scalars(self) -> u32 {
        self.sgprs
    }
}

/// By [`Reg::unit`], 128 to a word.
#[derive(Clone, Copy, Default, PartialEq)]
struct Registers([u128; Reg::UNITS / 128]);

impl Registers {
    fn of(regs: impl Iterator<Item = Reg>) -> Registers {
        let mut set = Registers::default();
        let units = regs.filter(|reg| !reg.is_special()).flat_map(Reg::units).filter(|&unit| unit < Reg::UNITS);
        units.for_each(|unit| set.0[unit / 128] |= 1 << (unit % 128));
        set
    }

    fn zip(self, other: Registers, combine: fn(u128, u128) -> u128) -> Registers {
        Registers(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    fn or(self, other: Registers) -> Registers {
        self.zip(other, |a, b| a | b)
    }

    fn count(self, file: File) -> u32 {
        self.0[2 * file as usize..][..2].iter().map(|word| word.count_ones()).sum()
    }
}

fn successors(instructions: &[Instruction], index: usize) -> impl Iterator<Item = usize> {
    let Instruction { inst, branch, .. } = &instructions[index];
    let next = Some(index + 1).filter(|&next| next < instructions.len() && !inst.op.info().has(Flags::NO_FALLTHROUGH));
    let is_skip = |target: usize| inst.op == Op::S_CBRANCH_EXECZ && target > index && !leaves_loop(instructions, index);
    next.into_iter().chain(branch.filter(|&target| !is_skip(target)))
}

/// A loop may end with a branch out when no lane is left, and then a jump back.
fn leaves_loop(instructions: &[Instruction], index: usize) -> bool {
    instructions.get(index + 1).is_some_and(|next| next.inst.op == Op::S_BRANCH)
}

pub fn measure(instructions: &mut [Instruction]) {
    let halves = |instruction: &Instruction| [Some(instruction.inst), instruction.second].into_iter().flatten();
    let union = |instruction: &Instruction, of: fn(&wavec_isa::Inst) -> Registers| {
        halves(instruction).fold(Registers::default(), |set, inst| set.or(of(&inst)))
    };
    let reads: Vec<_> = instructions.iter().map(|each| union(each, |inst| Registers::of(inst.src_regs()))).collect();
    let writes: Vec<_> = instructions.iter().map(|each| union(each, |inst| Registers::of(inst.def_regs()))).collect();

    // Both before each instruction. The inputs are among the first registers of each file.
    let mut written = vec![Registers::default(); instructions.len()];
    let mut needed = written.clone();
    if let Some(entry) = written.first_mut() {
        *entry = Registers::of([Reg::sgpr(0, 34), Reg::vgpr(0, 32)].into_iter());
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for index in 0..instructions.len() {
            for next in successors(instructions, index) {
                let grown = written[next].or(written[index]).or(writes[index]);
                changed |= std::mem::replace(&mut written[next], grown) != grown;
            }
        }
        for index in (0..instructions.len()).rev() {
            let after = successors(instructions, index).fold(Registers::default(), |set, next| set.or(needed[next]));
            let grown = after.zip(writes[index], |after, writes| after & !writes).or(reads[index]);
            changed |= std::mem::replace(&mut needed[index], grown) != grown;
        }
    }
    for (instruction, (needed, written)) in instructions.iter_mut().zip(needed.into_iter().zip(written)) {
        let live = needed.zip(written, |a, b| a & b);
        instruction.pressure =
            Pressure { vgprs: live.count(File::Vgpr), agprs: live.count(File::Agpr), sgprs: live.count(File::Sgpr) };
    }
}
