//! The physical instruction.

use crate::{Feature, Flags, Mods, Op, Reg, Target, Unit};

/// Which of an op's encodings to use.
///
/// An op with a single plain encoding may be given as `Short` or as `Vop3`; [`Target::resolve_form`] says which it
/// really is, and the decoder gives that one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// VOP1, VOP2 or VOPC (`_e32`), and every scalar and memory instruction.
    #[default]
    Short,
    /// VOP3 (`_e64`) and VOP3P.
    Vop3,
    Sdwa,
    Dpp16,
    Dpp8,
    Vop3Dpp16,
    Vop3Dpp8,
    /// The first half of a VOPD pair. The next instruction is its `DualY`, and both read before either writes.
    DualX,
    DualY,
}

impl Form {
    #[inline]
    pub fn is_dpp(self) -> bool {
        matches!(self, Form::Dpp16 | Form::Dpp8 | Form::Vop3Dpp16 | Form::Vop3Dpp8)
    }

    #[inline]
    pub fn is_vop3(self) -> bool {
        matches!(self, Form::Vop3 | Form::Vop3Dpp16 | Form::Vop3Dpp8)
    }

    #[inline]
    pub fn is_dual(self) -> bool {
        matches!(self, Form::DualX | Form::DualY)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    #[default]
    None,
    Reg(Reg),
    /// The bits that the instruction sees, before `op_sel`, `neg` and `abs`: all 64 for a 64-bit operand, both halves
    /// for packed 16-bit values, one element for packed 32-bit values and matrix accumulators. A narrower value may be
    /// extended with zeros or with its sign. The decoder uses zeros, except for branch offsets.
    Const(u64),
}

impl Operand {
    /// A signed constant.
    #[inline]
    pub const fn int(value: i64) -> Operand {
        Operand::Const(value as u64)
    }

    #[inline]
    pub const fn reg(self) -> Option<Reg> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }

    #[inline]
    pub const fn constant(self) -> Option<u64> {
        if let Operand::Const(bits) = self { Some(bits) } else { None }
    }

    #[inline]
    pub const fn is_none(self) -> bool {
        matches!(self, Operand::None)
    }
}

impl From<Reg> for Operand {
    #[inline]
    fn from(reg: Reg) -> Operand {
        Operand::Reg(reg)
    }
}

/// The rare sources that do not fit in [`Inst::srcs`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extra {
    #[default]
    None,
    /// A scaled MFMA's scale for B, as a register or as an inline constant's 32 bits.
    ScaleReg(Reg),
    ScaleConst(u32),
    /// An image instruction's addresses after `srcs[0]`, when they are not one run. Address `i` is `dwords[i]` VGPRs
    /// from `first[i]`. Only the first four may be wider than a dword.
    Addresses {
        count: u8,
        first: [u8; 12],
        dwords: [u8; 4],
    },
}

impl Extra {
    /// `None` if there are more than 12, or one is no VGPR or is too wide for its place.
    pub fn addresses(regs: &[Reg]) -> Option<Extra> {
        let (mut first, mut dwords) = ([0; 12], [1; 4]);
        for (index, reg) in regs.iter().enumerate() {
            *first.get_mut(index)? = u8::try_from(reg.index).ok().filter(|_| reg.file == crate::File::Vgpr)?;
            if reg.dwords != 1 {
                *dwords.get_mut(index)? = reg.dwords;
            }
        }
        Some(if regs.is_empty() { Extra::None } else { Extra::Addresses { count: regs.len() as u8, first, dwords } })
    }

    pub fn from_scale(scale: Operand) -> Extra {
        match scale {
            Operand::None => Extra::None,
            Operand::Reg(reg) => Extra::ScaleReg(reg),
            Operand::Const(bits) => Extra::ScaleConst(bits as u32),
        }
    }

    pub fn scale(&self) -> Operand {
        match *self {
            Extra::ScaleReg(reg) => Operand::Reg(reg),
            Extra::ScaleConst(bits) => Operand::Const(bits.into()),
            _ => Operand::None,
        }
    }

    /// The registers that it reads.
    #[inline]
    pub fn regs(&self) -> impl Iterator<Item = Reg> + '_ {
        (0..12).map_while(move |index| match self {
            Extra::ScaleReg(reg) if index == 0 => Some(*reg),
            Extra::Addresses { count, first, dwords } if index < usize::from(*count) => {
                Some(Reg::vgpr(first[index].into(), dwords.get(index).copied().unwrap_or(1)))
            }
            _ => None,
        })
    }
}

/// One instruction. Its operand list is the same in every form and on every generation.
///
/// - VCC is an operand like any other, also where the short form implies it. SCC, EXEC and M0 are [`Flags`].
/// - An accumulator is a source equal to the def ([`OpInfo::tied`](crate::OpInfo::tied)). So is the register whose
///   other half a D16 load keeps; it takes the place of the data.
/// - The constant of `v_fmaak` and `v_fmamk` is a source, in the order `a * b + c`.
/// - A field of the instruction word, such as a branch's signed dword offset, is a constant source.
/// - `v_cmpx` has no def on targets with [`Feature::NoSdstCmpx`].
/// - An atomic returns a result if and only if it has a def. A load into LDS has none.
///
/// | Family | Sources, each `None` if absent |
/// |---|---|
/// | scalar memory | base, soffset, data |
/// | flat, global, scratch | vaddr, saddr, data |
/// | buffer | vaddr, rsrc, soffset (absent means 0), data |
/// | DS | addr, data0, data1 |
/// | image | vaddr, rsrc, sampler, data |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub form: Form,
    pub defs: [Operand; 2],
    pub srcs: [Operand; 4],
    pub mods: Mods,
    pub extra: Extra,
}

impl Inst {
    /// In the `Short` form, with [`Mods::initial`].
    #[inline]
    pub fn new(op: Op, defs: &[Operand], srcs: &[Operand]) -> Inst {
        let (form, mods, extra) = (Form::Short, Mods::initial(op), Extra::None);
        let mut inst = Inst { op, form, defs: [Operand::None; 2], srcs: [Operand::None; 4], mods, extra };
        inst.defs[..defs.len()].copy_from_slice(defs);
        inst.srcs[..srcs.len()].copy_from_slice(srcs);
        inst
    }

    /// An instruction with one constant source and no def, such as `s_nop` or a branch.
    #[inline]
    pub fn with_imm(op: Op, value: i64) -> Inst {
        Inst::new(op, &[], &[Operand::int(value)])
    }

    #[inline]
    pub fn with_form(self, form: Form) -> Inst {
        Inst { form, ..self }
    }

    #[inline]
    pub fn with_mods(self, mods: Mods) -> Inst {
        Inst { mods, ..self }
    }

    /// The registers that it names as defs.
    #[inline]
    pub fn def_regs(&self) -> impl Iterator<Item = Reg> + '_ {
        self.defs.iter().filter_map(|def| def.reg())
    }

    /// The registers that it names as sources, [`Extra`] included.
    #[inline]
    pub fn src_regs(&self) -> impl Iterator<Item = Reg> + '_ {
        self.srcs.iter().filter_map(|src| src.reg()).chain(self.extra.regs())
    }

    /// Whether it reads M0 without naming it.
    #[inline]
    pub fn reads_m0(&self, target: &Target) -> bool {
        let info = self.op.info();
        let bounded = info.unit == Unit::Lds && info.has_any(Flags::LOAD | Flags::STORE) || info.unit == Unit::Flat;
        info.has(Flags::READS_M0) || self.mods.lds || self.mods.gds || bounded && target.has(Feature::LdsBoundInM0)
    }

    /// The same computation with sources 0 and 1 exchanged, if the target has an op for it. The result may be illegal
    /// in this form.
    pub fn commuted(&self, target: &Target) -> Option<Inst> {
        let op = self.op.info().swapped.filter(|&op| target.supports(op) && !self.form.is_dpp())?;
        let mut inst = Inst { op, ..*self };
        inst.srcs.swap(0, 1);
        inst.mods.swap_sources(self.form);
        Some(inst)
    }

    /// Fills in the operands that repeat others and that assembly does not show: the tied source, and the second def
    /// of an exchange.
    #[inline]
    pub fn fill_tied(&mut self) {
        let info = self.op.info();
        if let Some(tied) = info.tied.filter(|_| !info.has(Flags::ATOMIC)) {
            self.srcs[usize::from(tied)] = self.defs[0];
        }
        if info.has(Flags::EXCHANGES) {
            self.defs[1] = self.srcs[0];
        }
    }
}
