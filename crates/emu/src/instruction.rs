//! A decoded instruction in the shape that execution and the rules want: the same on every generation.

/// Scalar registers by their index in a wave's file. SGPRs come first.
pub mod scalar {
    pub const VCC: u16 = 106;
    pub const TTMP: u16 = 108;
    pub const M0: u16 = 124;
    pub const EXEC: u16 = 126;
    pub const FLAT_SCRATCH: u16 = 128;
    pub const XNACK_MASK: u16 = 130;
    pub const COUNT: usize = 132;
}

/// The index of the first AGPR in a wave's vector file.
pub const FIRST_AGPR: u16 = 256;

/// How an instruction reads an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int16,
    F16,
    Bf16,
    Int32,
    F32,
    Int64,
    F64,
    /// A bit for each lane.
    Mask,
}

impl Type {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Type::Int16 | Type::F16 | Type::Bf16 => 16,
            Type::Int32 | Type::F32 | Type::Mask => 32,
            Type::Int64 | Type::F64 => 64,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Operand {
    /// Absent, or the null register: reads as zero, and takes no result.
    #[default]
    None,
    Scalar {
        first: u16,
        count: u8,
    },
    Vector {
        first: u16,
        count: u8,
    },
    /// The bits that the instruction sees. The apertures are constants too.
    Constant(u64),
    Scc,
    VccZero,
    ExecZero,
}

impl Operand {
    /// How many registers it names.
    #[inline(always)]
    pub fn count(self) -> usize {
        match self {
            Operand::Scalar { count, .. } | Operand::Vector { count, .. } => count.into(),
            _ => 0,
        }
    }

    /// The register `distance` places further on, if that is in the same file.
    pub fn moved(self, distance: u32) -> Option<Operand> {
        let within = |first: u16, end: u16| {
            let moved = first.checked_add(distance.try_into().ok()?)?;
            (distance == 0 || usize::from(moved) + self.count() <= end.into()).then_some(moved)
        };
        Some(match self {
            Operand::Scalar { first, count } => Operand::Scalar { first: within(first, scalar::VCC)?, count },
            Operand::Vector { first, count } => Operand::Vector { first: within(first, (first | 255) + 1)?, count },
            other => other,
        })
    }
}

/// Part of a register, as SDWA selects it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub shift: u8,
    pub bits: u8,
}

impl Field {
    pub const WHOLE: Field = Field { shift: 0, bits: 32 };

    #[inline(always)]
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits) << self.shift
    }
}

/// What SDWA does with the bits of the result's register outside its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unused {
    Zeroed,
    SignExtended,
    Kept,
}

#[derive(Clone, Copy, Debug)]
pub struct Sdwa {
    pub sources: [Field; 2],
    pub sign_extend: [bool; 2],
    pub result: Field,
    pub unused: Unused,
}

#[derive(Clone, Copy, Debug)]
pub struct Dpp {
    /// The lane that each lane reads, or [`Dpp::NO_LANE`].
    pub sources: [u8; 64],
    /// The lanes that the row and bank masks let write.
    pub writable: u64,
    /// A lane without a source reads zero, instead of being disabled.
    pub zero_fill: bool,
    pub fetch_inactive: bool,
}

impl Dpp {
    pub const NO_LANE: u8 = u8::MAX;
}

#[derive(Clone, Debug)]
pub struct ImageControls {
    /// Every VGPR of the address, in order.
    pub addresses: Vec<u16>,
    /// The dwords that the instruction spends on naming them one by one.
    pub address_dwords: u8,
    pub packed_addresses: bool,
    /// A bit for each channel that the data has.
    pub channels: u8,
    pub in_texels: bool,
    /// It has two dimensions and 32-bit data.
    pub is_plain: bool,
}

/// Masks have a bit for each source.
#[derive(Clone, Debug, Default)]
pub struct Modifiers {
    pub neg: u8,
    pub abs: u8,
    pub neg_hi: u8,
    /// Bit 3 stands for the result.
    pub op_sel: u8,
    pub op_sel_hi: u8,
    pub clamp: bool,
    pub omod: u8,
    pub sdwa: Option<Sdwa>,
    pub dpp: Option<Box<Dpp>>,
    pub image: Option<Box<ImageControls>>,
    /// The truth table of `v_bitop3`, or the outcomes for which a comparison holds.
    pub truth_table: u8,
    /// The mnemonic spells out "minimum" or "maximum".
    pub propagates_nans: bool,
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,
    /// A memory offset. LDS instructions with two addresses have one in each of its low bytes.
    pub offset: i32,
    /// The cache policy, with the bits of [`wavec_isa::Cache`].
    pub cache: u8,
    pub offen: bool,
    pub idxen: bool,
    pub addr64: bool,
    pub to_lds: bool,
}

impl Modifiers {
    pub fn high_result(&self) -> bool {
        self.op_sel & 8 != 0
    }
}

// What every step reads comes first, in few cache lines.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Instruction {
    pub results: [Operand; 2],
    pub sources: [Operand; 5],
    /// A bit for each source that a modifier changes.
    pub modified_sources: u8,
    pub has_literal: bool,
    pub modifiers: Modifiers,
    /// The mnemonic in its newest spelling.
    pub name: &'static str,
    /// The source that is the old value of the first result.
    pub tied: Option<usize>,
}

impl Instruction {
    /// The first immediate field.
    pub fn immediate(&self) -> i32 {
        let immediate = |source: &Operand| if let &Operand::Constant(bits) = source { Some(bits as i32) } else { None };
        self.sources.iter().find_map(immediate).unwrap_or(0)
    }

    /// Where a branch leads, from the address of the `next` instruction.
    pub fn branch_target(&self, next: u64) -> u64 {
        next.wrapping_add_signed(i64::from(self.immediate() as i16) * 4)
    }
}
