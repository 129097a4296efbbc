//! Instructions by meaning, and what the tables say about each.

use crate::{Feature, Generation, Mods, name_hash};
use std::fmt;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// What executes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Salu,
    Valu,
    /// Transcendental functions.
    Trans,
    Matrix,
    Smem,
    Lds,
    Buffer,
    Flat,
    Global,
    Scratch,
    Image,
    Export,
    /// Anything that may change or end the flow of control.
    Branch,
    /// The `s_wait*` family.
    Wait,
    /// The rest of SOPP: `s_nop`, `s_barrier`, `s_clause`, `s_sendmsg`...
    Other,
}

impl Unit {
    /// Vector arithmetic of any kind: `Valu`, `Trans` or `Matrix`.
    #[inline]
    pub fn is_valu(self) -> bool {
        matches!(self, Unit::Valu | Unit::Trans | Unit::Matrix)
    }

    /// Flat, global or scratch.
    #[inline]
    pub fn is_flat_family(self) -> bool {
        matches!(self, Unit::Flat | Unit::Global | Unit::Scratch)
    }

    /// Vector memory: buffer, image, flat, global or scratch.
    #[inline]
    pub fn is_vmem(self) -> bool {
        self.is_flat_family() || matches!(self, Unit::Buffer | Unit::Image)
    }
}

wavec_base::flags! {
    /// What an instruction does besides reading its sources and writing its defs.
    Flags: u64 {
        READS_SCC = 1 << 0,
        WRITES_SCC = 1 << 1,
        /// Without naming it: `v_div_fmas` and `s_cbranch_vcc*`.
        READS_VCC = 1 << 2,
        /// On every target. [`Inst::reads_m0`](crate::Inst::reads_m0) adds the cases that depend on target or modifiers.
        READS_M0 = 1 << 3,
        WRITES_M0 = 1 << 4,
        /// Set on every vector instruction but those with `IGNORES_EXEC`.
        READS_EXEC = 1 << 5,
        WRITES_EXEC = 1 << 6,
        /// `v_readlane_b32` and `v_writelane_b32`.
        IGNORES_EXEC = 1 << 7,
        LOAD = 1 << 8,
        STORE = 1 << 9,
        /// Comes with `LOAD` and `STORE`.
        ATOMIC = 1 << 10,
        SIDE_EFFECT = 1 << 11,
        /// The def may not overlap a source. A matrix instruction's def may still equal its accumulator.
        EARLY_CLOBBER = 1 << 12,
        /// Def 0 and source [`OpInfo::tied`] are the same register.
        ACCUMULATES = 1 << 13,
        /// Def 0 is source 1's register, and def 1 is source 0's: `v_swap_b32`.
        EXCHANGES = 1 << 14,
        /// Reads or writes other lanes' registers.
        CROSS_LANE = 1 << 15,
        NO_FALLTHROUGH = 1 << 16,
        DOT = 1 << 17,
        /// Has a 64-bit float operand.
        DOUBLE = 1 << 18,
        /// `v_fma_mix*`: a source is an f16 if its `op_sel_hi` bit is set, else an f32.
        MIX = 1 << 19,
        /// A load of under four bytes that extends the sign.
        SIGNED = 1 << 20,
        /// Accesses the low half of its data register, or packs 16-bit components.
        D16 = 1 << 21,
        /// Accesses the high half of its data register.
        D16_HI = 1 << 22,
        /// A DS instruction with `offset` and `offset1`, each counted in elements.
        TWO_ADDRESSES = 1 << 23,
        /// Its two offsets count 64 elements each.
        STRIDE64 = 1 << 24,
        GDS_ONLY = 1 << 25,
        /// A matrix instruction whose sources are A, B, the sparsity index and the accumulator.
        SPARSE = 1 << 26,
        /// A matrix instruction with scales: source 3 for A and [`Extra::scale`](crate::Extra::scale) for B.
        SCALED = 1 << 27,
        /// A matrix instruction whose `cbsz` and `blgp` give the formats, and so the sizes, of A and B.
        MIXED_FORMATS = 1 << 28,
        /// VOP3P arithmetic whose sources take `op_sel` and `op_sel_hi` to pick their halves.
        PACKED = 1 << 29,
        /// Bits 2 and 3 of `op_sel` say which byte of the def is written.
        BYTE_SELECT = 1 << 30,
        /// [`Mods::family`] is the function's truth table.
        TRUTH_TABLE = 1 << 31,
        /// Names an interpolation attribute in [`Mods::interp`].
        ATTRIBUTE = 1 << 32,
        /// An image instruction whose address includes gradients.
        GRADIENTS = 1 << 33,
        /// Its gradients have 16 bits.
        G16 = 1 << 34,
        /// An image instruction whose address ends in a level of detail, a clamp or a mip level.
        LOD = 1 << 35,
        /// An image instruction that returns four values whatever its `dmask`.
        GATHER = 1 << 36,
        /// Ray intersection.
        BVH = 1 << 37,
    }
}

wavec_base::flags! {
    /// What may stand in an operand's place.
    Files: u8 {
        VGPR = 1,
        AGPR = 2,
        SGPR = 4,
        INLINE = 8,
        LITERAL = 16,
    }
}

impl From<crate::File> for Files {
    #[inline]
    fn from(file: crate::File) -> Files {
        [Files::SGPR, Files::VGPR, Files::AGPR][file as usize]
    }
}

/// The meaning of a constant that is a field of the instruction word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// Sign-extended to 32 bits.
    Simm16,
    Imm16,
    /// Like `Imm16`, but printed in hexadecimal.
    Hex16,
    /// Like `Imm16`, but may be left out.
    Optional16,
    /// A signed count of dwords from the end of the instruction.
    Label,
    Hwreg,
    Sendmsg,
    Waitcnt,
    Depctr,
    Delay,
    Gpridx,
    Version,
    /// Which interpolation parameter `v_interp_mov_f32` reads.
    Param,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A slot that this instruction does not use.
    Absent,
    /// Integers and untyped bits.
    Int,
    Float,
    BFloat,
    /// One bit for each lane of the wave.
    LaneMask,
    Field(Field),
}

/// The type of a def or source. [`Target::def_dwords`](crate::Target::def_dwords) and
/// [`Target::src_dwords`](crate::Target::src_dwords) give the sizes that depend on the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandType {
    pub kind: Kind,
    pub bits: u16,
    pub element_bits: u8,
    /// What the most generous form allows. [`Target::src_files`](crate::Target::src_files) narrows it.
    pub files: Files,
    pub signed: bool,
    /// Whether the source takes `neg` and `abs`, or `neg` and `neg_hi` if it is packed.
    pub neg_abs: bool,
    /// Whether it names half of a VGPR on targets with [`Feature::True16`].
    pub half: bool,
    /// Whether, from gfx11, an inline constant fills both of its halves.
    pub repeats_inline: bool,
}

impl OperandType {
    pub const ABSENT: OperandType = OperandType::new(Kind::Absent, 0, Files::NONE);
    pub const LANE_MASK: OperandType = OperandType::new(Kind::LaneMask, 64, Files::SGPR);
    pub const B32: OperandType = OperandType::new(Kind::Int, 32, Files(0b11101));
    pub const B64: OperandType = OperandType::new(Kind::Int, 64, Files(0b11101));
    pub const F32: OperandType = OperandType { kind: Kind::Float, neg_abs: true, ..OperandType::B32 };

    const fn new(kind: Kind, bits: u8, files: Files) -> Self {
        OperandType {
            kind,
            bits: bits as u16,
            element_bits: bits,
            files,
            signed: false,
            neg_abs: false,
            half: false,
            repeats_inline: false,
        }
    }

    const fn field(field: Field) -> Self {
        OperandType::new(Kind::Field(field), 16, Files::NONE)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::BFloat)
    }

    /// Whether it holds more than one element.
    #[inline]
    pub fn is_packed(self) -> bool {
        self.bits > u16::from(self.element_bits)
    }

    #[inline]
    pub fn dwords(self) -> u8 {
        self.bits.div_ceil(32) as u8
    }
}

/// A matrix instruction multiplies `blocks` pairs of an `m` by `k` and a `k` by `n` matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatrixShape {
    pub m: u8,
    pub n: u8,
    pub k: u8,
    pub blocks: u8,
}

/// The layout of an instruction's shortest form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Vintrp,
    Vinterp,
    Ldsdir,
    Ds,
    Flat,
    Global,
    Scratch,
    Mubuf,
    Mtbuf,
    Mimg,
    /// gfx12's image instructions with a sampler.
    Sample,
    Exp,
    /// An op that exists only as half of a VOPD pair.
    Vopd,
}

wavec_base::flags! {
    /// The optional forms and modifiers that an instruction has on a target.
    Caps: u8 {
        CLAMP = 1,
        OMOD = 2,
        OP_SEL = 4,
        SDWA = 8,
        DPP = 16,
        VOP3_DPP = 32,
        /// A VOP1, VOP2 or VINTRP instruction with no VOP3 form.
        NO_VOP3 = 64,
    }
}

/// An op's place in one generation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub encoding: Encoding,
    pub opcode: u16,
    pub needs: Option<Feature>,
    pub caps: Caps,
    name: u16,
}

impl Site {
    #[inline]
    pub fn name(&self) -> &'static str {
        name(self.name.into())
    }
}

/// What holds for an op on every target.
#[derive(Debug)]
pub struct OpInfo {
    pub unit: Unit,
    pub flags: Flags,
    /// The source that is the same register as def 0. For a buffer or scalar atomic it is the data, which may be
    /// twice as wide as the result, and the tie holds only if there is a def.
    pub tied: Option<u8>,
    /// The op that gives the same result with sources 0 and 1 exchanged. The target may lack it.
    pub swapped: Option<Op>,
    /// Bytes accessed for each lane and address; 0 if unknown or none.
    pub bytes: u8,
    /// How many components a formatted buffer access has, or how many dwords (offset, bias, reference value) come
    /// first in an image address.
    pub components: u8,
    shape: [u8; 4],
    first_type: u16,
    def_count: u8,
    src_count: u8,
    sites: [u16; 10],
}

impl OpInfo {
    #[inline]
    pub fn has(&self, flags: Flags) -> bool {
        self.flags.has(flags)
    }

    #[inline]
    pub fn has_any(&self, flags: Flags) -> bool {
        self.flags.has_any(flags)
    }

    #[inline]
    pub fn defs(&self) -> &'static [OperandType] {
        &TYPES[usize::from(self.first_type)..][..usize::from(self.def_count)]
    }

    #[inline]
    pub fn srcs(&self) -> &'static [OperandType] {
        &TYPES[usize::from(self.first_type) + usize::from(self.def_count)..][..usize::from(self.src_count)]
    }

    /// The type of a source, which for `v_fma_mix*` depends on the modifiers.
    #[inline]
    pub fn src_type(&self, index: usize, mods: &Mods) -> OperandType {
        if self.has(Flags::MIX) && index < 3 && mods.op_sel_hi >> index & 1 == 0 {
            return OperandType::F32;
        }
        self.srcs().get(index).copied().unwrap_or(OperandType::ABSENT)
    }

    pub fn matrix_shape(&self) -> Option<MatrixShape> {
        let [m, n, k, blocks] = self.shape;
        (m != 0).then_some(MatrixShape { m, n, k, blocks })
    }

    #[inline]
    pub(crate) fn site(&self, generation: Generation) -> Option<&'static Site> {
        SITES.get(usize::from(self.sites[generation as usize]))
    }
}

#[inline]
fn name(number: usize) -> &'static str {
    &NAME_TEXT[usize::from(NAME_STARTS[number].0)..usize::from(NAME_STARTS[number + 1].0)]
}

fn name_number(text: &str) -> Option<usize> {
    let mut slot = name_hash::first_slot(text.as_bytes());
    while NAME_SLOTS[slot] != u16::MAX {
        let number = usize::from(NAME_SLOTS[slot]);
        if name(number) == text {
            return Some(number);
        }
        slot = (slot + 1) % name_hash::SLOTS;
    }
    None
}

impl Op {
    /// The op that a target runs for an opcode.
    #[inline]
    pub(crate) fn with_opcode(target: &crate::Target, encoding: Encoding, opcode: u32) -> Option<Op> {
        let (start, count) = DECODE_RANGES[target.generation() as usize][encoding as usize];
        let number = *DECODE[usize::from(start)..][..usize::from(count)].get(opcode as usize)?;
        let is_here = |op: &Op| {
            target.site(*op).is_some_and(|site| site.encoding == encoding && u32::from(site.opcode) == opcode)
        };
        ALL.get(usize::from(number)).into_iter().chain(&SHARED_OPCODES).copied().find(is_here)
    }

    pub const COUNT: usize = OP_COUNT;

    /// Every op, in the order of `op as usize`.
    pub fn all() -> &'static [Op] {
        &ALL
    }

    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &INFO[self as usize]
    }

    /// The variant's name in lower case. [`Target::mnemonic`](crate::Target::mnemonic) gives a target's spelling.
    #[inline]
    pub fn name(self) -> &'static str {
        name(self as usize)
    }

    /// The inverse of [`Op::name`].
    pub fn from_name(name: &str) -> Option<Op> {
        ALL.get(name_number(name)?).copied()
    }

    /// Every op that some generation spells this way, the newest first.
    pub fn spelled(mnemonic: &str) -> &'static [Op] {
        let Some(number) = name_number(mnemonic) else { return &[] };
        &NAME_OPS[usize::from(NAME_STARTS[number].1)..usize::from(NAME_STARTS[number + 1].1)]
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
