//! The registers that an instruction reads and writes, in a form that is quick to compare.

use wavec_isa::{Extra, Flags, Form, Inst, Mods, Op, Operand, Reg, Target, Unit, Unused};
use wavec_mach::code::Item;

/// A set of scalar registers, by their numbers. Null is in no set, so SCC takes its place.
pub type Scalars = u128;

pub const VCC: Scalars = 3 << Reg::VCC.index;
pub const M0: Scalars = 1 << Reg::M0.index;
pub const SCC: Scalars = 1 << Reg::NULL.index;
pub const EXEC: Scalars = 3 << Reg::EXEC.index;
/// `sN` and VCC.
pub const SGPRS: Scalars = (1 << Reg::TTMP0.index) - 1;
/// `flat_scratch` and the other rare registers share the place of the last trap register.
const OTHER_SPECIAL: Scalars = M0 >> 1;

#[inline]
pub fn scalars(reg: Reg) -> Scalars {
    if reg.index < Reg::NULL.index || reg.index == Reg::EXEC.index || reg.index == Reg::EXEC_HI.index {
        return Scalars::from((1u64 << reg.dwords) - 1) << reg.index;
    }
    match reg {
        Reg::SCC => SCC,
        Reg::VCCZ => VCC,
        Reg::EXECZ => EXEC,
        _ if reg.index == Reg::NULL.index || reg.is_read_only() => 0,
        _ => OTHER_SPECIAL,
    }
}

pub fn scalar_operand(operand: Operand) -> Scalars {
    operand.reg().filter(|reg| !reg.is_vector()).map_or(0, scalars)
}

/// A run of vector registers. AGPRs are numbered from 256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u16,
    pub end: u16,
}

impl Span {
    pub const NONE: Span = Span { start: 0, end: 0 };
    const ALL_VGPRS: Span = Span { start: 0, end: 256 };

    #[inline]
    pub fn of(reg: Reg) -> Span {
        let start = reg.unit() as u16 - 256;
        Span { start, end: start + u16::from(reg.dwords) }
    }

    #[inline]
    pub fn overlaps(self, other: Span) -> bool {
        (self.start < other.end) & (other.start < self.end)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.end == 0
    }

    /// Its registers' numbers modulo 64, to rule out most overlaps in one step.
    #[inline]
    pub fn digest(self) -> u64 {
        let length = u32::from(self.end - self.start);
        1u64.checked_shl(length).unwrap_or(0).wrapping_sub(1).rotate_left(self.start.into())
    }

    /// The words of a [`Vectors`] that it touches, with its bits in each.
    #[inline]
    fn words(self) -> impl Iterator<Item = (usize, u64)> {
        let (start, end) = (usize::from(self.start), usize::from(self.end));
        (start / 64..end.div_ceil(64)).map(move |word| {
            let (low, high) = (start.saturating_sub(word * 64), (end - word * 64).min(64));
            (word % 8, u64::MAX << low & u64::MAX >> (64 - high))
        })
    }
}

/// A set of vector registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vectors([u64; 8]);

impl Vectors {
    #[inline]
    pub fn insert(&mut self, span: Span) {
        span.words().for_each(|(word, bits)| self.0[word] |= bits);
    }

    #[inline]
    pub fn remove(&mut self, span: Span) {
        span.words().for_each(|(word, bits)| self.0[word] &= !bits);
    }

    #[inline]
    pub fn meets(&self, span: Span) -> bool {
        span.words().any(|(word, bits)| self.0[word] & bits != 0)
    }

    pub fn digest(&self) -> u64 {
        self.0.iter().fold(0, |digest, word| digest | word)
    }

    pub fn intersects(&self, other: &Vectors) -> bool {
        self.0.iter().zip(other.0).any(|(a, b)| a & b != 0)
    }

    pub fn union(&mut self, other: &Vectors) {
        self.0.iter_mut().zip(other.0).for_each(|(a, b)| *a |= b);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Implicit registers included.
    pub scalar_reads: Scalars,
    pub scalar_writes: Scalars,
    /// The digests of `reads` and of `writes`.
    pub read_digest: u64,
    pub write_digest: u64,
    /// The four sources in their places, then further addresses or a scale, then a def that is partly kept.
    pub reads: [Span; 6],
    pub writes: [Span; 2],
    pub op: Op,
    pub unit: Unit,
    /// EXEC is a source, and not only the mask of its lanes.
    pub names_exec: bool,
}

impl Effects {
    #[inline]
    pub fn of(inst: &Inst, target: &Target) -> Effects {
        let info = inst.op.info();
        let mut effects = Effects {
            scalar_reads: 0,
            scalar_writes: 0,
            read_digest: 0,
            write_digest: 0,
            reads: [Span::NONE; 6],
            writes: [Span::NONE; 2],
            op: inst.op,
            unit: info.unit,
            names_exec: false,
        };
        for (index, source) in inst.srcs.iter().enumerate() {
            match *source {
                Operand::Reg(reg) if reg.is_vector() => effects.read(index, Span::of(reg)),
                Operand::Reg(reg) => effects.scalar_reads |= scalars(reg),
                _ => {}
            }
        }
        for (index, def) in inst.defs.iter().enumerate() {
            match *def {
                Operand::Reg(reg) if reg.is_vector() => effects.write(index, Span::of(reg)),
                Operand::Reg(reg) => effects.scalar_writes |= scalars(reg),
                _ => {}
            }
        }
        effects.names_exec = effects.scalar_reads & EXEC != 0;
        let when = |flag, regs: Scalars| if info.has(flag) { regs } else { 0 };
        effects.scalar_reads |= when(Flags::READS_EXEC, EXEC);
        if info.flags != Flags::READS_EXEC {
            effects.scalar_reads |= when(Flags::READS_SCC, SCC) | when(Flags::READS_VCC, VCC);
            effects.scalar_writes |=
                when(Flags::WRITES_EXEC, EXEC) | when(Flags::WRITES_SCC, SCC) | when(Flags::WRITES_M0, M0);
        }
        let plain = matches!(inst.form, Form::Short | Form::Vop3 | Form::DualX | Form::DualY) && inst.mods.op_sel == 0;
        let is_arithmetic = matches!(info.unit, Unit::Valu | Unit::Trans)
            || info.unit == Unit::Salu && !info.has_any(Flags::SIDE_EFFECT | Flags::WRITES_M0);
        if !(plain && is_arithmetic && !info.has(Flags::READS_M0)) {
            effects.add_hidden_operands(inst, target);
        }
        effects
    }

    /// Of the item at `index`, with its other half if it starts a dual-issue pair.
    #[inline]
    pub fn at(items: &[Item], index: usize, target: &Target) -> Effects {
        let effects = Effects::of(&items[index].inst, target);
        if items[index].inst.form == Form::DualX {
            effects.joined(&Effects::of(&items[index + 1].inst, target))
        } else {
            effects
        }
    }

    #[inline]
    fn read(&mut self, index: usize, span: Span) {
        self.reads[index] = span;
        self.read_digest |= span.digest();
    }

    #[inline]
    fn write(&mut self, index: usize, span: Span) {
        self.writes[index] = span;
        self.write_digest |= span.digest();
    }

    fn add_hidden_operands(&mut self, inst: &Inst, target: &Target) {
        use Op::*;
        if inst.reads_m0(target) {
            self.scalar_reads |= M0;
        }
        if matches!(self.unit, Unit::Flat | Unit::Scratch) {
            self.scalar_reads |= OTHER_SPECIAL;
        }
        if inst.extra != Extra::None {
            let spans = inst.extra.regs().filter(|reg| reg.is_vector()).map(Span::of);
            let hull = spans.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) });
            self.read(4, hull.unwrap_or_default());
            self.scalar_reads |= scalar_operand(inst.extra.scale());
        }
        let preserves = inst.form == Form::Sdwa && inst.mods.sdwa().dst_unused == Unused::Preserve;
        if preserves || inst.form.is_dpp() || inst.mods.op_sel & Mods::DEF_HI != 0 {
            self.read(5, self.writes[0]);
        }
        // An indexed move may touch any register.
        match inst.op {
            V_MOVRELD_B32 | V_MOVRELS_B32 | V_MOVRELSD_B32 | V_MOVRELSD_2_B32 | S_SET_GPR_IDX_ON
            | S_SET_GPR_IDX_OFF => {
                self.read(4, Span::ALL_VGPRS);
                self.write(1, Span::ALL_VGPRS);
            }
            S_MOVRELS_B32 | S_MOVRELS_B64 => self.scalar_reads |= SGPRS,
            S_MOVRELD_B32 | S_MOVRELD_B64 => self.scalar_writes |= SGPRS,
            _ => {}
        }
    }

    /// The effects of a dual-issue pair, whose halves have at most three sources and one def each.
    pub fn joined(mut self, other: &Effects) -> Effects {
        self.scalar_reads |= other.scalar_reads;
        (0..3).for_each(|index| self.read(3 + index, other.reads[index]));
        self.write(1, other.writes[0]);
        self
    }

    #[inline]
    pub fn reads_span(&self, span: Span) -> bool {
        self.reads.iter().fold(false, |found, read| found | read.overlaps(span))
    }

    #[inline]
    pub fn writes_span(&self, span: Span) -> bool {
        self.writes[0].overlaps(span) | self.writes[1].overlaps(span)
    }

    /// Whether it reads a vector register that `other` writes.
    #[inline]
    pub fn reads_result_of(&self, other: &Effects) -> bool {
        self.read_digest & other.write_digest != 0 && other.writes.iter().any(|&span| self.reads_span(span))
    }

    #[inline]
    pub fn overwrites_result_of(&self, other: &Effects) -> bool {
        self.write_digest & other.write_digest != 0 && other.writes.iter().any(|&span| self.writes_span(span))
    }

    /// Whether the two must stay in order because of a register.
    #[inline]
    pub fn conflicts_with(&self, other: &Effects) -> bool {
        self.scalar_writes & (other.scalar_reads | other.scalar_writes) | self.scalar_reads & other.scalar_writes != 0
            || self.reads_result_of(other)
            || other.reads_result_of(self)
            || self.overwrites_result_of(other)
    }

    pub fn is_memory(&self) -> bool {
        self.unit.is_vmem() || matches!(self.unit, Unit::Smem | Unit::Lds | Unit::Export)
    }

    /// A call or a return: the code on the other side is unknown.
    pub fn leaves_function(&self) -> bool {
        matches!(self.op, Op::S_SWAPPC_B64 | Op::S_SETPC_B64 | Op::S_CALL_B64)
    }
}

/// The registers that a group of instructions reads and writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    pub scalar_reads: Scalars,
    pub scalar_writes: Scalars,
    pub reads: Vectors,
    pub writes: Vectors,
}

impl Footprint {
    pub fn add(&mut self, effects: &Effects) {
        self.scalar_reads |= effects.scalar_reads;
        self.scalar_writes |= effects.scalar_writes;
        effects.reads.iter().for_each(|&span| self.reads.insert(span));
        effects.writes.iter().for_each(|&span| self.writes.insert(span));
    }

    pub fn union(&mut self, other: &Footprint) {
        self.scalar_reads |= other.scalar_reads;
        self.scalar_writes |= other.scalar_writes;
        self.reads.union(&other.reads);
        self.writes.union(&other.writes);
    }

    /// Whether some instruction of the group writes what one of them reads.
    pub fn overwrites_a_source(&self) -> bool {
        self.scalar_reads & self.scalar_writes != 0 || self.reads.intersects(&self.writes)
    }
}

/// Each instruction's position and effects. A dual-issue pair counts as one instruction, at its first half.
#[inline]
pub fn instructions<'a>(items: &'a [Item], target: &'a Target) -> impl Iterator<Item = (usize, &'a Item, Effects)> {
    let firsts = items.iter().enumerate().filter(|(_, item)| item.inst.form != Form::DualY);
    firsts.map(move |(index, item)| (index, item, Effects::at(items, index, target)))
}
