//! The operand rules of arithmetic instructions: what may stand where, the constant bus and literals.
//!
//! They are stated on [`Source`]s, so that they serve before registers are assigned as well as in the encoder.

use crate::constant::literal_for;
use crate::op::Site;
use crate::{
    Encoding, Feature, File, Files, Flags, Form, Kind, Mods, Op, OpInfo, Operand, OperandType, Reg, Target, Unit,
};

/// What the rules need to know about a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Source {
    #[default]
    None,
    Vgpr,
    Agpr,
    /// Equal numbers mean the same register, which uses the constant bus once.
    Sgpr(u32),
    Const(u64),
}

impl Source {
    /// M0 and VCC are sometimes read anyway, or read for free.
    pub const M0: Source = Source::Sgpr(u32::MAX);
    pub const VCC: Source = Source::Sgpr(u32::MAX - 1);
    /// These two do not use the constant bus.
    pub const NULL: Source = Source::Sgpr(u32::MAX - 2);
    const LDS_DIRECT: Source = Source::Sgpr(u32::MAX - 3);

    #[inline(always)]
    pub fn of(target: &Target, operand: Operand) -> Source {
        match operand {
            Operand::None => Source::None,
            Operand::Const(bits) => Source::Const(bits),
            Operand::Reg(Reg { file: File::Vgpr, .. }) => Source::Vgpr,
            Operand::Reg(Reg { file: File::Agpr, .. }) => Source::Agpr,
            Operand::Reg(Reg::M0) => Source::M0,
            Operand::Reg(Reg::NULL) => Source::NULL,
            Operand::Reg(Reg::LDS_DIRECT) => Source::LDS_DIRECT,
            Operand::Reg(reg) if reg == target.vcc() => Source::VCC,
            Operand::Reg(reg) => Source::Sgpr(u32::from(reg.index) << 8 | u32::from(reg.dwords)),
        }
    }
}

/// Why sources are illegal. Each but the first two names the source to blame, which moving to a register cures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// The target lacks the op.
    Op,
    Form,
    /// The source is missing, is one too many, or is of a kind that its place does not take.
    File(usize),
    /// The constant cannot be encoded in its place.
    Constant(usize),
    /// A second, different literal.
    Literals(usize),
    ConstantBus(usize),
}

impl Illegal {
    pub fn source(self) -> Option<usize> {
        match self {
            Illegal::Op | Illegal::Form => None,
            Illegal::File(index)
            | Illegal::Constant(index)
            | Illegal::Literals(index)
            | Illegal::ConstantBus(index) => Some(index),
        }
    }
}

/// The distinct scalar values that a vector instruction reads.
#[derive(Default)]
pub(crate) struct ScalarReads {
    sgprs: [u32; 8],
    sgpr_count: usize,
    pub literal: Option<u32>,
}

impl ScalarReads {
    #[inline]
    fn read(&mut self, source: Source) {
        if let Source::Sgpr(id) = source
            && source != Source::NULL
            && source != Source::LDS_DIRECT
            && !self.sgprs[..self.sgpr_count].contains(&id)
        {
            self.sgprs[self.sgpr_count] = id;
            self.sgpr_count += 1;
        }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.sgpr_count + usize::from(self.literal.is_some())
    }
}

impl Target {
    /// Checks the sources of a scalar or vector arithmetic instruction, or the register files of any other.
    ///
    /// It also refuses the few constants on whose value LLVM and the manuals disagree, though they can be encoded. A
    /// tied source may be left out. It does not check that the lane masks of a short form are VCC.
    #[inline]
    pub fn check_sources(&self, op: Op, form: Form, mods: &Mods, sources: &[Source]) -> Result<(), Illegal> {
        let site = self.site(op).ok_or(Illegal::Op)?;
        let form = self.resolve_site_form(op, site, form).ok_or(Illegal::Form)?;
        if self.are_ordinary(op, form, mods, sources.iter().copied(), &mut None) {
            return Ok(());
        }
        self.read_sources(op, site, form, mods, sources, &mut ScalarReads::default())?;
        let doubtful = |(index, source): (usize, &Source)| match *source {
            Source::Const(bits) => self.is_doubtful(op, index, bits, mods).then_some(Illegal::Constant(index)),
            _ => None,
        };
        sources.iter().enumerate().find_map(doubtful).map_or(Ok(()), Err)
    }

    /// A quick proof that the sources are legal, which holds for most instructions: they are registers, fields and
    /// constants of whole dwords, and fit the constant bus even if all differ. If so, it sets `literal`. `form` is resolved.
    #[inline(always)]
    pub(crate) fn are_ordinary(
        &self,
        op: Op,
        form: Form,
        mods: &Mods,
        mut sources: impl Iterator<Item = Source> + Clone,
        literal: &mut Option<u32>,
    ) -> bool {
        let (info, all) = (op.info(), sources.clone());
        let (is_vector, is_short) = (info.unit.is_valu(), form == Form::Short);
        if info.unit == Unit::Matrix
            || !(is_short || form == Form::Vop3)
            || is_vector && info.has_any(Flags::READS_VCC | Flags::READS_M0 | Flags::MIX)
            || op == Op::V_ACCVGPR_WRITE_B32
            || mods.literal != 0
        {
            return false;
        }
        let (mut bus, mut only_vgprs) = (if is_vector { self.constant_bus_limit(op) as i32 } else { i32::MAX }, false);
        let mut found = None;
        for (index, &ty) in info.srcs().iter().enumerate() {
            let fits = match sources.next().unwrap_or_default() {
                Source::Vgpr => ty.files.has(Files::VGPR),
                source @ Source::Sgpr(_) => {
                    bus -= 1;
                    ty.files.has(Files::SGPR)
                        && source != Source::LDS_DIRECT
                        && (!only_vgprs || ty.kind == Kind::LaneMask)
                }
                Source::Const(_) if matches!(ty.kind, Kind::Field(_)) => true,
                Source::Const(_) if only_vgprs || ty.is_packed() || ty.bits < 32 || info.unit.is_vmem() => false,
                Source::Const(bits) if self.is_inline_constant(bits, ty) => ty.files.has(Files::INLINE),
                Source::Const(bits) if ty.bits == 32 && found.is_none() => {
                    (bus, found) = (bus - 1, literal_for(bits, ty));
                    found.is_some() && ty.files.has(Files::LITERAL) && (is_short || self.has(Feature::Vop3Literal))
                }
                Source::None => may_be_absent(info, index, ty),
                _ => false,
            };
            if !fits {
                return false;
            }
            only_vgprs = is_vector && is_short;
        }
        if bus < 0 || !sources.all(|extra| matches!(extra, Source::None)) {
            return false;
        }
        debug_assert!(self.site(op).is_some_and(|site| {
            let (sources, mut reads) = (all.collect::<Vec<_>>(), ScalarReads::default());
            self.read_sources(op, site, form, mods, &sources, &mut reads).is_ok() && reads.literal == found
        }));
        *literal = found;
        true
    }

    fn is_doubtful(&self, op: Op, index: usize, bits: u64, mods: &Mods) -> bool {
        let ty = op.info().src_type(index, mods);
        if bits == 0 || matches!(ty.kind, Kind::Field(_)) {
            return false;
        }
        let inline = self.is_inline_constant(bits, ty);
        match (ty.element_bits, ty.bits) {
            // Whether the literal is extended with its sign.
            (64, _) => ty.signed && !inline && bits >> 31 != 0,
            // What the high element is.
            (32, 64) => (mods.op_sel | mods.op_sel_hi) >> index & 1 != 0 || !op.info().has(Flags::PACKED),
            // Whether an inline constant is copied to both halves, which is settled only for `v_pk_*`.
            (16, 32) => inline && (op.info().has(Flags::DOT) || !op.info().has(Flags::PACKED)),
            // LLVM reads the scalar comparisons' operands as integers.
            (16, 16) if op.info().has(Flags::WRITES_SCC) => inline && bits > 64,
            // Which half of its 32 bits a bf16 takes.
            (16, 16) if ty.kind == Kind::BFloat => inline,
            (16, 16) => mods.op_sel >> index & 1 != 0 || inline && !ty.is_float() && bits > 0xffff && bits >> 32 == 0,
            _ => false,
        }
    }

    /// `form` is resolved.
    pub(crate) fn read_sources(
        &self,
        op: Op,
        site: &Site,
        form: Form,
        mods: &Mods,
        sources: &[Source],
        reads: &mut ScalarReads,
    ) -> Result<(), Illegal> {
        let info = op.info();
        let count = info.srcs().len();
        if let Some(extra) =
            sources.get(count..).unwrap_or_default().iter().position(|source| !matches!(source, Source::None))
        {
            return Err(Illegal::File(count + extra));
        }
        let vector = info.unit.is_valu();
        let limit = if vector { self.constant_bus_limit(op) } else { usize::MAX };
        if vector && info.has_any(Flags::READS_VCC | Flags::READS_M0) {
            reads.read(if info.has(Flags::READS_VCC) { Source::VCC } else { Source::M0 });
        }
        // What cannot move to a VGPR claims the bus first, so that the blame falls on a source that can.
        for (ty, &source) in info.srcs().iter().zip(sources) {
            if ty.kind == Kind::LaneMask {
                reads.read(source);
            }
        }
        for (index, listed) in info.srcs().iter().enumerate() {
            let source = sources.get(index).copied().unwrap_or_default();
            if matches!(source, Source::Vgpr) && listed.files.has(Files::VGPR) && info.unit != Unit::Matrix {
                continue;
            }
            let ty = info.src_type(index, mods);
            let files = self.files_in_form(op, site, form, index, ty);
            let fits = match source {
                Source::None => may_be_absent(info, index, ty),
                Source::Vgpr => files.has(Files::VGPR),
                Source::Agpr => files.has(Files::AGPR),
                Source::LDS_DIRECT => vector && index == 0 && ty.files.has(Files::VGPR) && !form.is_dpp(),
                // A lane select in M0 is free.
                Source::M0 if op == Op::V_WRITELANE_B32 && index == 1 => true,
                Source::Sgpr(_) => {
                    reads.read(source);
                    files.has(Files::SGPR)
                }
                Source::Const(_) if matches!(ty.kind, Kind::Field(_)) => true,
                Source::Const(bits) => {
                    let forced = mods.literal >> index & 1 != 0;
                    if forced || !files.has(Files::INLINE) || !self.is_inline_constant(bits, ty) {
                        let literal = literal_for(bits, ty).filter(|_| files.has(Files::LITERAL));
                        let literal = literal.ok_or(Illegal::Constant(index))?;
                        if *reads.literal.get_or_insert(literal) != literal {
                            return Err(Illegal::Literals(index));
                        }
                    }
                    true
                }
            };
            if !fits {
                return Err(Illegal::File(index));
            }
            if reads.count() > limit {
                return Err(Illegal::ConstantBus(index));
            }
        }
        Ok(())
    }

    /// How many distinct SGPRs and literals a vector instruction may read.
    #[inline]
    pub fn constant_bus_limit(&self, op: Op) -> usize {
        match op {
            Op::V_LSHLREV_B64 | Op::V_LSHRREV_B64 | Op::V_ASHRREV_I64 => 1,
            _ => self.limits().constant_bus.into(),
        }
    }

    /// What may stand as source `index` in this form, the constant bus apart.
    #[inline]
    pub fn src_files(&self, op: Op, form: Form, index: usize) -> Files {
        let (Some(site), Some(&ty)) = (self.site(op), op.info().srcs().get(index)) else { return Files::NONE };
        self.resolve_site_form(op, site, form).map_or(Files::NONE, |form| self.files_in_form(op, site, form, index, ty))
    }

    /// Where def `index` may live. A matrix instruction's def and accumulator, and a memory instruction's def and
    /// data, must also be in the same file as each other.
    #[inline]
    pub fn def_files(&self, op: Op, index: usize) -> Files {
        let info = op.info();
        let files = info.defs().get(index).map_or(Files::NONE, |ty| ty.files);
        match info.unit {
            _ if self.has(Feature::UnifiedVgprFile) => files,
            Unit::Matrix if self.has(Feature::Mai) => Files::AGPR,
            Unit::Valu => files,
            _ => files.without(Files::AGPR),
        }
    }

    #[inline(always)]
    pub(crate) fn files_in_form(&self, op: Op, site: &Site, form: Form, index: usize, ty: OperandType) -> Files {
        let (files, unit) = (ty.files, op.info().unit);
        if !unit.is_valu() {
            return match unit {
                Unit::Buffer if index == 2 && self.has(Feature::RestrictedSoffset) => Files::SGPR,
                _ if self.has(Feature::UnifiedVgprFile) => files,
                _ => files.without(Files::AGPR),
            };
        }
        // A source that is never a VGPR is the same in every form that has room for it.
        let vgpr_only = if files.has(Files::VGPR) { Files::VGPR } else { files };
        match form {
            Form::Short | Form::DualX | Form::DualY if index == 0 || site.encoding == Encoding::Vintrp => files,
            Form::Short | Form::DualX | Form::DualY | Form::Dpp16 | Form::Dpp8 => vgpr_only,
            Form::Vop3 if self.has(Feature::Vop3Literal) => files,
            Form::Vop3 if self.has(Feature::MfmaInlineLiteralBug) && unit == Unit::Matrix && index == 2 => Files::AGPR,
            Form::Vop3 if op == Op::V_ACCVGPR_WRITE_B32 && !self.has(Feature::UnifiedVgprFile) => {
                Files::VGPR | Files::INLINE
            }
            Form::Vop3 => files.without(Files::LITERAL),
            Form::Sdwa if self.has(Feature::SdwaScalar) => files.without(Files::LITERAL),
            Form::Sdwa => vgpr_only,
            Form::Vop3Dpp16 | Form::Vop3Dpp8
                if index == 0
                    || index == 1 && (!self.has(Feature::DppSrc1Sgpr) || site.encoding == Encoding::Vop3p) =>
            {
                vgpr_only
            }
            Form::Vop3Dpp16 | Form::Vop3Dpp8 => files.without(Files::LITERAL),
        }
    }
}

/// Which addresses a memory instruction needs depends on its mode, which the encoder checks.
#[inline]
fn may_be_absent(info: &OpInfo, index: usize, ty: OperandType) -> bool {
    let optional = match info.unit {
        Unit::Smem => index == 1,
        Unit::Global => index == 1,
        Unit::Scratch => index < 2,
        Unit::Buffer => index == 0 || index == 2,
        Unit::Export => true,
        _ => ty.kind == Kind::Field(crate::Field::Optional16),
    };
    optional || ty.kind == Kind::Absent || info.tied == Some(index as u8) && !info.has(Flags::ATOMIC)
}
