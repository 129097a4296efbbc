//! The names that assembly gives to the values of fields.

use crate::Generation::{self, *};
use crate::{Dpp, Flags, Op, Target};

/// A name, its value, and the first and last generation that has it.
pub struct Named(pub &'static str, pub u16, Generation, Generation);

/// A table of names. Where a value has two, the first is the one printed.
pub struct Names(&'static [Named]);

impl Names {
    fn on(&self, target: &Target) -> impl Iterator<Item = &'static Named> {
        let generation = target.generation();
        self.0.iter().filter(move |named| (named.2..=named.3).contains(&generation))
    }

    pub fn name(&self, target: &Target, value: u16) -> Option<&'static str> {
        self.on(target).find(|named| named.1 == value).map(|named| named.0)
    }

    /// In any letter case.
    pub fn value(&self, target: &Target, name: &str) -> Option<u16> {
        self.on(target).find(|named| named.0.eq_ignore_ascii_case(name)).map(|named| named.1)
    }
}

macro_rules! names {
    ($($first:ident ..= $last:ident: $($name:literal $value:literal)*;)*) => {
        Names(&[$($(Named($name, $value, $first, $last),)*)*])
    };
}

/// After `HW_REG_`. gfx12 also takes `WAVE_` in front.
pub static HARDWARE_REGISTERS: Names = names! {
    Gfx6..=Gfx12: "MODE" 1 "STATUS" 2 "GPR_ALLOC" 5 "LDS_ALLOC" 6 "IB_STS" 7;
    Gfx6..=Gfx11: "TRAPSTS" 3;
    Gfx6..=Gfx942: "HW_ID" 4;
    Gfx9..=Gfx11: "SH_MEM_BASES" 15;
    Gfx9..=Gfx103: "TBA_LO" 16 "TBA_HI" 17 "TMA_LO" 18 "TMA_HI" 19;
    Gfx942..=Gfx942: "XCC_ID" 20 "SQ_PERF_SNAPSHOT_DATA" 21 "SQ_PERF_SNAPSHOT_DATA1" 22
        "SQ_PERF_SNAPSHOT_PC_LO" 23 "SQ_PERF_SNAPSHOT_PC_HI" 24;
    Gfx10..=Gfx11: "FLAT_SCR_LO" 20 "FLAT_SCR_HI" 21;
    Gfx10..=Gfx10: "XNACK_MASK" 22;
    Gfx10..=Gfx12: "HW_ID1" 23 "HW_ID2" 24;
    Gfx10..=Gfx103: "POPS_PACKER" 25 "HW_ID" 23;
    Gfx103..=Gfx11: "SHADER_CYCLES" 29;
    Gfx11..=Gfx11: "PERF_SNAPSHOT_PC_LO" 18 "PERF_SNAPSHOT_PC_HI" 19 "PERF_SNAPSHOT_DATA" 27;
    Gfx12..=Gfx12: "STATE_PRIV" 4 "PERF_SNAPSHOT_DATA" 10 "PERF_SNAPSHOT_PC_LO" 11 "PERF_SNAPSHOT_PC_HI" 12
        "PERF_SNAPSHOT_DATA1" 15 "PERF_SNAPSHOT_DATA2" 16 "EXCP_FLAG_PRIV" 17 "EXCP_FLAG_USER" 18 "TRAP_CTRL" 19
        "SCRATCH_BASE_LO" 20 "SCRATCH_BASE_HI" 21 "WAVE_SCHED_MODE" 26 "SCHED_MODE" 26 "SHADER_CYCLES_LO" 29
        "SHADER_CYCLES_HI" 30 "DVGPR_ALLOC_LO" 31 "DVGPR_ALLOC_HI" 32;
};

/// After `MSG_`.
pub static MESSAGES: Names = names! {
    Gfx6..=Gfx12: "INTERRUPT" 1;
    Gfx6..=Gfx103: "GS" 2 "GS_DONE" 3 "SYSMSG" 15;
    Gfx8..=Gfx103: "SAVEWAVE" 4;
    Gfx9..=Gfx11: "STALL_WAVE_GEN" 5 "HALT_WAVES" 6;
    Gfx9..=Gfx103: "ORDERED_PS_DONE" 7 "EARLY_PRIM_DEALLOC" 8 "GET_DOORBELL" 10;
    Gfx9..=Gfx12: "GS_ALLOC_REQ" 9;
    Gfx10..=Gfx103: "GET_DDID" 11;
    Gfx11..=Gfx12: "HS_TESSFACTOR" 2 "DEALLOC_VGPRS" 3 "RTN_GET_DOORBELL" 128 "RTN_GET_DDID" 129 "RTN_GET_TMA" 130
        "RTN_GET_REALTIME" 131 "RTN_SAVE_WAVE" 132 "RTN_GET_TBA" 133 "RTN_GET_TBA_TO_PC" 134;
    Gfx12..=Gfx12: "RTN_GET_SE_AID_ID" 135;
};

pub static MESSAGE_OPERATIONS: Names = names! {
    Gfx6..=Gfx103: "GS_OP_NOP" 0 "GS_OP_CUT" 1 "GS_OP_EMIT" 2 "GS_OP_EMIT_CUT" 3
        "SYSMSG_OP_ECC_ERR_INTERRUPT" 1 "SYSMSG_OP_REG_RD" 2 "SYSMSG_OP_HOST_TRAP_ACK" 3 "SYSMSG_OP_TTRACE_PC" 4;
};

/// The export targets that are not a word and a number.
pub static EXPORT_TARGETS: Names = names! {
    Gfx6..=Gfx12: "mrtz" 8;
    Gfx6..=Gfx103: "null" 9;
    Gfx10..=Gfx12: "prim" 20;
};

/// The numbered export targets: word, first value and count.
pub const EXPORT_RANGES: [(&str, u8, u8); 4] =
    [("mrt", 0, 8), ("pos", 12, 5), ("dual_src_blend", 21, 2), ("param", 32, 32)];

/// The symbols for the operand of `s_version`.
pub const VERSIONS: [(&str, u16); 8] = [
    ("UC_VERSION_GFX7", 0),
    ("UC_VERSION_GFX10", 4),
    ("UC_VERSION_GFX11", 6),
    ("UC_VERSION_GFX12", 9),
    ("UC_VERSION_GFX9", 2),
    ("UC_VERSION_W64_BIT", 0x2000),
    ("UC_VERSION_W32_BIT", 0x4000),
    ("UC_VERSION_MDP_BIT", 0x8000),
];

/// The fields of `s_wait_alu`: name, first bit and greatest value, which waits for nothing.
pub fn dependency_counters(target: &Target) -> &'static [(&'static str, u16, u16)] {
    const COUNTERS: [(&str, u16, u16); 7] = [
        ("depctr_hold_cnt", 7, 1),
        ("depctr_sa_sdst", 0, 1),
        ("depctr_va_vdst", 12, 15),
        ("depctr_va_sdst", 9, 7),
        ("depctr_va_ssrc", 8, 1),
        ("depctr_va_vcc", 1, 1),
        ("depctr_vm_vsrc", 2, 7),
    ];
    &COUNTERS[usize::from(target.generation() == Gfx10)..]
}

const DELAY_CAUSES: &[&str] = &[
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];

/// The fields of `s_delay_alu`: name, first bit, mask and values.
pub const DELAY_FIELDS: [(&str, u16, u16, &[&str]); 3] = [
    ("instid0", 0, 15, DELAY_CAUSES),
    ("instskip", 4, 7, &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]),
    ("instid1", 7, 15, DELAY_CAUSES),
];

pub const INDEXED_OPERANDS: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];
pub const INTERPOLATION_PARAMETERS: [&str; 3] = ["p10", "p20", "p0"];
pub const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
pub const SELECTS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
pub const UNUSED_BITS: [&str; 3] = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];
pub const SCOPES: [&str; 4] = ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"];
/// After `SQ_RSRC_IMG_`.
pub const DIMENSIONS: [&str; 8] = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
pub const INLINE_FLOATS: [&str; 9] = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];

/// The prefix of an op's temporal hints, and the name of each value; empty where a value has none. At system scope a
/// load's or store's 3 is called `BYPASS`.
pub fn temporal_hints(op: Op) -> (&'static str, [&'static str; 8]) {
    if op.info().has(Flags::ATOMIC) {
        ("TH_ATOMIC_", ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT", ""])
    } else if op.info().has(Flags::STORE) {
        ("TH_STORE_", ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
    } else {
        ("TH_LOAD_", ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", ""])
    }
}

/// The DPP controls that are written `name:N`: the name, the control for `N` = `low`, `low` and `high`.
pub const DPP_CONTROLS: [(&str, u16, u16, u16); 12] = [
    ("row_shl", Dpp::ROW_SHL + 1, 1, 15),
    ("row_shr", Dpp::ROW_SHR + 1, 1, 15),
    ("row_ror", Dpp::ROW_ROR + 1, 1, 15),
    ("wave_shl", Dpp::WAVE_SHL, 1, 1),
    ("wave_rol", Dpp::WAVE_ROL, 1, 1),
    ("wave_shr", Dpp::WAVE_SHR, 1, 1),
    ("wave_ror", Dpp::WAVE_ROR, 1, 1),
    ("row_bcast", Dpp::ROW_BCAST15, 15, 15),
    ("row_bcast", Dpp::ROW_BCAST31, 31, 31),
    ("row_share", Dpp::ROW_SHARE, 0, 15),
    ("row_newbcast", Dpp::ROW_SHARE, 0, 15),
    ("row_xmask", Dpp::ROW_XMASK, 0, 15),
];

/// After `BUF_DATA_FORMAT_`.
pub const DATA_FORMATS: [&str; 16] = [
    "INVALID",
    "8",
    "16",
    "8_8",
    "32",
    "16_16",
    "10_11_11",
    "11_11_10",
    "10_10_10_2",
    "2_10_10_10",
    "8_8_8_8",
    "32_32",
    "16_16_16_16",
    "32_32_32",
    "32_32_32_32",
    "RESERVED_15",
];

/// After `BUF_NUM_FORMAT_`.
pub const NUMBER_FORMATS: [&str; 8] = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT"];

/// The format field for a data format and a number format. From gfx10 the field counts the pairs that exist.
pub fn buffer_format(target: &Target, data: u8, number: u8) -> Option<u32> {
    // For each data format, the number formats that go with it.
    const GFX10: [u8; 15] = [0x01, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0xbf, 0xbf, 0x3f, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0];
    const GFX11: [u8; 15] = [0x01, 0x3f, 0xbf, 0x3f, 0xb0, 0xbf, 0x80, 0x80, 0x33, 0x3f, 0x3f, 0xb0, 0xbf, 0xb0, 0xb0];
    let pairs = match target.generation() {
        Gfx10 | Gfx103 => GFX10,
        Gfx11 | Gfx12 => GFX11,
        _ => return (data < 16 && number < 8).then(|| u32::from(data | number << 4)),
    };
    let numbers = *pairs.get(usize::from(data)).filter(|&&numbers| number < 8 && numbers >> number & 1 != 0)?;
    let before: u32 = pairs[..data.into()].iter().map(|numbers| numbers.count_ones()).sum();
    Some(before + (numbers & ((1 << number) - 1)).count_ones())
}
