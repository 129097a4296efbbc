//! The hazards that pass with time: a producer, a consumer, what links them, and the wait states needed in between.
//!
//! Any instruction is one wait state. Sources: "Manually Inserted Wait States" and "Dependency Resolution" in AMD's GCN
//! and CDNA manuals, Mesa's `README-ISA.md`, and the padding that `llc` 22 inserts. Where they differ the longest counts.

use wavec_isa::{Encoding, Extra, Feature, Flags, Form, Inst, Mods, Op, Sel, Target, Unit};

use super::matrix;
use crate::effects::{EXEC, Effects, M0, SCC, Scalars, Span, VCC, scalar_operand};

wavec_base::flags! {
    /// What an instruction is, as far as the rules care.
    Is: u64 {
        ANYTHING = 1 << 0,
        SALU = 1 << 1,
        SMEM = 1 << 2,
        SMEM_BUFFER = 1 << 3,
        VMEM = 1 << 4,
        LDS = 1 << 5,
        /// Vector arithmetic other than transcendental and matrix instructions.
        PLAIN = 1 << 6,
        TRANS = 1 << 7,
        MATRIX = 1 << 8,
        DOT = 1 << 9,
        DPP = 1 << 10,
        /// Any vector arithmetic that writes a scalar register.
        MASK_WRITER = 1 << 11,
        /// Its result does not start at bit 0 of the register.
        SHIFTED_RESULT = 1 << 12,
        LANE_READ = 1 << 13,
        LANE_WRITE = 1 << 14,
        LANE_SWAP = 1 << 15,
        DIV_FMAS = 1 << 16,
        ACC_READ = 1 << 17,
        ACC_WRITE = 1 << 18,
        DGEMM = 1 << 19,
        FMA_F64 = 1 << 20,
        /// Stores more than 64 bits for each lane.
        WIDE_STORE = 1 << 21,
        SETREG = 1 << 22,
        GETREG = 1 << 23,
        SETS_VSKIP = 1 << 24,
        /// Reads M0 without an interlock.
        EARLY_M0 = 1 << 25,
        /// Reads `vccz` or `execz` as data.
        ZERO_FLAG = 1 << 26,
        /// An image instruction with separate addresses.
        NSA = 1 << 27,
        /// A buffer instruction with bit 1 or 2 of its offset set.
        ODD_OFFSET = 1 << 28,
        FLOAT_ATOMIC = 1 << 29,
        DENORM_MODE = 1 << 30,

        VGPR_WRITER = 1 << 31,
    }
}

const fn any<const N: usize>(kinds: [Is; N]) -> Is {
    let (mut bits, mut index) = (0, 0);
    while index < N {
        bits |= kinds[index].0;
        index += 1;
    }
    Is(bits)
}

const NON_MATRIX: Is = any([Is::PLAIN, Is::TRANS]);
const VALU: Is = any([NON_MATRIX, Is::MATRIX]);
const MEMORY: Is = any([Is::VMEM, Is::LDS]);
const LANE_ACCESS: Is = any([Is::LANE_READ, Is::LANE_WRITE]);

#[derive(Clone, Copy)]
enum Link {
    Always,
    /// The consumer reads one of these scalar registers, and the producer writes it.
    Scalar(Scalars),
    /// The producer writes one of these scalar registers.
    Writes(Scalars),
    /// The producer writes the consumer's lane number.
    LaneSelect,
    /// The consumer reads the producer's vector result.
    Reads,
    ReadsOrOverwrites,
    /// The consumer overwrites the data that the producer stores.
    OverwritesData,
    /// Both name one hardware register.
    SameField,
    /// A function gives the wait states, up to the rule's number.
    Computed(fn(&Actor, &Actor, &Target) -> u32),
}

struct Rule {
    applies: fn(&Target) -> bool,
    producer: Is,
    consumer: Is,
    link: Link,
    states: u32,
}

macro_rules! rules {
    ($($name:ident: $applies:expr, $producer:expr => $consumer:expr, $link:expr, $states:expr;)*) => {{
        use Link::*;
        &[$({
            const $name: Rule =
                Rule { applies: $applies, producer: $producer, consumer: $consumer, link: $link, states: $states };
            $name
        }),*]
    }};
}

fn gcn(target: &Target) -> bool {
    !target.has(Feature::Interlocks)
}

fn mai(target: &Target) -> bool {
    target.has(Feature::Mai)
}

fn cdna1(target: &Target) -> bool {
    mai(target) && !cdna2(target)
}

fn cdna2(target: &Target) -> bool {
    target.has(Feature::Cdna2Insts)
}

fn cdna3(target: &Target) -> bool {
    target.has(Feature::Cdna3Insts)
}

const RULES: &[Rule] = rules! {
    VALU_SGPR_TO_VMEM: gcn, Is::MASK_WRITER => Is::VMEM, Scalar(!0), 5;
    VALU_SGPR_TO_LANE_SELECT: gcn, Is::MASK_WRITER => LANE_ACCESS, LaneSelect, 4;
    VALU_VCC_TO_DIV_FMAS: gcn, Is::MASK_WRITER => Is::DIV_FMAS, Writes(VCC), 4;
    VALU_MASK_TO_ZERO_FLAG: gcn, Is::MASK_WRITER => Is::ZERO_FLAG, Writes(VCC | EXEC), 5;
    VALU_EXEC_TO_DPP: gcn, Is::MASK_WRITER => Is::DPP, Writes(EXEC), 5;
    VGPR_TO_DPP: gcn, Is::VGPR_WRITER => Is::DPP, Reads, 2;
    WIDE_STORE_DATA: gcn, Is::WIDE_STORE => Is::ANYTHING, OverwritesData, 1;
    SETREG_TO_REG_ACCESS: gcn, Is::SETREG => any([Is::SETREG, Is::GETREG]), SameField, 2;
    VSKIP_TO_VECTOR: gcn, Is::SETS_VSKIP => any([VALU, MEMORY]), Always, 2;
    SALU_M0_TO_EARLY_READ: gcn, Is::SALU => Is::EARLY_M0, Writes(M0), 1;

    VALU_SGPR_TO_SMEM: |t| t.has(Feature::ScalarLoadHazard), Is::MASK_WRITER => Is::SMEM, Scalar(!0), 4;
    SALU_TO_SMEM_DESCRIPTOR: |t| t.has(Feature::ScalarLoadHazard), Is::SALU => Is::SMEM_BUFFER, Scalar(!SCC), 4;

    VALU_EXEC_TO_MATRIX: mai, Is::MASK_WRITER => Is::MATRIX, Writes(EXEC), 4;
    VGPR_TO_MATRIX: mai, NON_MATRIX => Is::MATRIX, Reads, 2;
    VALU_EXEC_TO_ACC_WRITE: cdna1, Is::MASK_WRITER => Is::ACC_WRITE, Writes(EXEC), 4;
    VGPR_TO_ACC_WRITE: cdna1, NON_MATRIX => Is::ACC_WRITE, Reads, 2;
    ACC_WRITE_TO_READ: cdna1, Is::ACC_WRITE => VALU, Computed(matrix::after_acc_write), 3;
    ACC_READ_TO_MEMORY: cdna1, Is::ACC_READ => MEMORY, Reads, 2;
    MATRIX_TO_AGPR_ACCESS: cdna1, Is::MATRIX => VALU, Computed(matrix::separate_files), 18;
    MATRIX_TO_MATRIX: cdna2, Is::MATRIX => Is::MATRIX, Computed(matrix::to_matrix), 20;
    MATRIX_TO_OTHER: cdna2, Is::MATRIX => any([NON_MATRIX, MEMORY]), Computed(matrix::to_other), 20;
    DGEMM_TO_FMA_F64: cdna2, Is::DGEMM => Is::FMA_F64, Always, 2;
    DOT_RESULT: cdna2, Is::DOT => any([VALU, MEMORY]), Computed(matrix::after_dot), 3;

    VALU_SGPR_TO_VALU: cdna3, Is::MASK_WRITER => VALU, Computed(scalar_as_data), 2;
    VALU_EXEC_TO_LANE_ACCESS: cdna3, Is::MASK_WRITER => any([LANE_ACCESS, Is::LANE_SWAP]), Writes(EXEC), 4;
    VGPR_TO_LANE_READ: cdna3, Is::VGPR_WRITER => Is::LANE_READ, Reads, 1;
    VGPR_TO_LANE_SWAP: cdna3, Is::VGPR_WRITER => Is::LANE_SWAP, Reads, 2;
    TRANS_RESULT: cdna3, Is::TRANS => any([Is::PLAIN, Is::MATRIX]), Reads, 1;
    SHIFTED_RESULT: cdna3, Is::SHIFTED_RESULT => VALU, ReadsOrOverwrites, 1;
    WIDE_STORE_DATA_TO_VALU: cdna3, Is::WIDE_STORE => VALU, OverwritesData, 2;

    NSA_TO_BUFFER: |t| t.has(Feature::NsaBugs), Is::NSA => Is::ODD_OFFSET, Always, 1;
    LANE_WRITE_TO_NSA: |t| t.has(Feature::NsaBugs), Is::LANE_WRITE => Is::NSA, Always, 1;
    ATOMIC_TO_DENORM_MODE: |t| t.has(Feature::AtomicDenormModeHazard), Is::FLOAT_ATOMIC => Is::DENORM_MODE, Always, 3;
};

/// EXEC counts only as an operand, not as the mask of the instruction's lanes.
fn scalar_as_data(producer: &Actor, consumer: &Actor, _: &Target) -> u32 {
    if producer.effects.scalar_writes & consumer.named_scalars() != 0 { 2 } else { 0 }
}

/// An instruction with its parts in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    pub effects: Effects,
    pub(super) is: Is,
    /// The rules in which it is the producer and the consumer, as bit sets.
    pub(super) produces: u64,
    pub(super) consumes: u64,
    /// For how many wait states it may hold up a consumer.
    pub(super) reach: u8,
    /// The wait states that it takes itself.
    pub(super) states: u8,
    /// A matrix instruction's passes, the hardware register that it names, or the SGPR that selects its lane.
    pub(super) detail: u8,
}

impl Actor {
    fn named_scalars(&self) -> Scalars {
        self.effects.scalar_reads & if self.effects.names_exec { !0 } else { !EXEC }
    }

    fn stored_data(&self) -> Span {
        self.effects.reads[if self.effects.unit.is_flat_family() { 2 } else { 3 }]
    }
}

/// The rules of one target, indexed by the kinds of instruction.
pub struct Rules<'a> {
    pub(super) target: &'a Target,
    /// For each bit of [`Is`]: the rules that it produces and consumes, and its reach.
    parts: [(u64, u64, u8); 32],
}

const NO_LANE_SELECT: u8 = u8::MAX;

impl<'a> Rules<'a> {
    pub fn new(target: &'a Target) -> Self {
        let mut parts = [(0, 0, 0); 32];
        for (number, rule) in RULES.iter().enumerate().filter(|(_, rule)| (rule.applies)(target)) {
            for bit in bits(rule.producer.0) {
                parts[bit].0 |= 1 << number;
                parts[bit].2 = parts[bit].2.max(rule.states as u8);
            }
            bits(rule.consumer.0).for_each(|bit| parts[bit].1 |= 1 << number);
        }
        Rules { target, parts }
    }

    pub fn any(&self) -> bool {
        self.parts.iter().any(|part| part.0 != 0)
    }

    #[inline]
    pub fn actor(&self, inst: &Inst, effects: &Effects) -> Actor {
        let is = classify(inst, effects, self.target);
        let (mut produces, mut consumes, mut reach) = (0, 0, 0);
        for part in bits(is.0).map(|bit| self.parts[bit % 32]) {
            (produces, consumes, reach) = (produces | part.0, consumes | part.1, part.2.max(reach));
        }
        let field = || inst.srcs[0].constant().unwrap_or(0) as u8;
        let states = if inst.op == Op::S_NOP { field() % super::longest_nop(self.target) as u8 + 1 } else { 1 };
        let mut detail = 0;
        if is.has_any(Is::MATRIX) {
            detail = self.target.matrix_passes(inst.op, &inst.mods) as u8;
            reach = reach.min(matrix::reach(is, detail));
        } else if is.has_any(Is::SETREG | Is::GETREG) {
            detail = field() & 63;
        } else if is.has_any(LANE_ACCESS) {
            detail = inst.srcs[1].reg().map_or(NO_LANE_SELECT, |reg| reg.index as u8);
        }
        Actor { effects: *effects, is, produces, consumes, reach, states, detail }
    }

    /// The wait states that must lie between the two.
    #[inline]
    pub(super) fn distance(&self, producer: &Actor, consumer: &Actor) -> u32 {
        let (first, second) = (&producer.effects, &consumer.effects);
        let states = |rule: &Rule| {
            let linked = match rule.link {
                Link::Always => true,
                Link::Scalar(set) => first.scalar_writes & second.scalar_reads & set != 0,
                Link::Writes(set) => first.scalar_writes & set != 0,
                Link::LaneSelect => first.scalar_writes.checked_shr(consumer.detail.into()).unwrap_or(0) & 1 != 0,
                Link::Reads => second.reads_result_of(first),
                Link::ReadsOrOverwrites => second.reads_result_of(first) || second.overwrites_result_of(first),
                Link::OverwritesData => second.writes_span(producer.stored_data()),
                Link::SameField => producer.detail == consumer.detail,
                Link::Computed(states) => return states(producer, consumer, self.target),
            };
            if linked { rule.states } else { 0 }
        };
        bits(producer.produces & consumer.consumes).map(|number| states(&RULES[number])).max().unwrap_or(0)
    }
}

#[inline]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}

fn when(condition: bool, kind: Is) -> Is {
    if condition { kind } else { Is::NONE }
}

#[inline]
fn classify(inst: &Inst, effects: &Effects, target: &Target) -> Is {
    use Op::*;
    let by_unit = match effects.unit {
        Unit::Valu | Unit::Trans | Unit::Matrix => classify_valu(inst, effects, target),
        Unit::Salu => Is::SALU,
        Unit::Smem => Is::SMEM | when(inst.srcs[0].reg().is_some_and(|base| base.dwords == 4), Is::SMEM_BUFFER),
        Unit::Lds | Unit::Export => Is::LDS | when(inst.mods.gds || inst.op.info().has(Flags::READS_M0), Is::EARLY_M0),
        Unit::Branch | Unit::Wait | Unit::Other => Is::NONE,
        _ => classify_vmem(inst, effects, target),
    };
    let by_op = match inst.op {
        V_READLANE_B32 | V_READFIRSTLANE_B32 => Is::LANE_READ,
        V_WRITELANE_B32 => Is::LANE_WRITE,
        V_PERMLANE16_SWAP_B32 | V_PERMLANE32_SWAP_B32 => Is::LANE_SWAP,
        V_DIV_FMAS_F32 | V_DIV_FMAS_F64 => Is::DIV_FMAS,
        V_ACCVGPR_READ_B32 => Is::ACC_READ,
        V_ACCVGPR_WRITE_B32 => Is::ACC_WRITE,
        V_FMA_F64 | V_FMAC_F64 => Is::FMA_F64,
        S_SETREG_B32 | S_SETREG_IMM32_B32 => Is::SETREG | when(covers_vskip(inst), Is::SETS_VSKIP),
        S_GETREG_B32 => Is::GETREG,
        S_DENORM_MODE => Is::DENORM_MODE,
        S_SENDMSG | S_SENDMSGHALT | S_TTRACEDATA => Is::EARLY_M0,
        S_MOVRELS_B32 | S_MOVRELS_B64 | S_MOVRELD_B32 | S_MOVRELD_B64 => Is::EARLY_M0,
        // These stand for the indexed moves between them.
        S_SET_GPR_IDX_ON | S_SET_GPR_IDX_OFF => Is::PLAIN,
        _ => Is::NONE,
    };
    Is::ANYTHING | by_unit | by_op | when(effects.write_digest != 0, Is::VGPR_WRITER)
}

/// Whether the field that `s_setreg` names holds the bit of MODE that makes a wave skip vector instructions.
fn covers_vskip(inst: &Inst) -> bool {
    const MODE: u64 = 1;
    const VSKIP: u64 = 28;
    let field = inst.srcs[0].constant().unwrap_or(0);
    field & 63 == MODE && VSKIP.wrapping_sub(field >> 6 & 31) <= field >> 11 & 31
}

#[inline]
fn classify_valu(inst: &Inst, effects: &Effects, target: &Target) -> Is {
    let info = inst.op.info();
    let unit = match effects.unit {
        Unit::Matrix => Is::MATRIX | when(info.has(Flags::DOUBLE), Is::DGEMM),
        Unit::Trans => Is::TRANS,
        _ => Is::PLAIN | when(info.has(Flags::DOT), Is::DOT),
    };
    let is_zero_flag = |reg| reg == wavec_isa::Reg::VCCZ || reg == wavec_isa::Reg::EXECZ;
    unit | when(effects.scalar_writes != 0, Is::MASK_WRITER)
        | when(inst.form.is_dpp(), Is::DPP)
        | when(shifts_result(inst, target), Is::SHIFTED_RESULT)
        | when(inst.srcs[0].reg().is_some_and(is_zero_flag), Is::ZERO_FLAG)
}

fn shifts_result(inst: &Inst, target: &Target) -> bool {
    let Mods { op_sel, op_sel_hi, .. } = inst.mods;
    match inst.form {
        Form::Sdwa => inst.mods.sdwa().dst_sel != Sel::Dword,
        _ if inst.op == Op::V_FMA_MIXHI_F16 => true,
        _ if op_sel | op_sel_hi == 0 || inst.op.info().unit == Unit::Matrix => false,
        // The manual does not list packed arithmetic, but `llc` pads after it when this bit is set.
        _ if target.encoding(inst.op) == Some(Encoding::Vop3p) => op_sel_hi & 1 != 0,
        // Conversions to small floats choose a byte of the result with both upper bits.
        _ => op_sel & Mods::DEF_HI != 0 || op_sel & 4 != 0 && inst.op.name().starts_with("v_cvt"),
    }
}

fn classify_vmem(inst: &Inst, effects: &Effects, target: &Target) -> Is {
    let info = inst.op.info();
    let data = effects.reads[if effects.unit.is_flat_family() { 2 } else { 3 }];
    // An offset in an SGPR delays a buffer store by one cycle, which is enough where one wait state is needed.
    let delayed = effects.unit == Unit::Buffer && scalar_operand(inst.srcs[2]) != 0 && !cdna3(target);
    let is_float =
        || inst.op.name().ends_with("_f32") || inst.op.name().ends_with("_f64") || effects.unit == Unit::Image;
    Is::VMEM
        | when(info.has(Flags::STORE) && data.end - data.start > 2 && !delayed, Is::WIDE_STORE)
        | when(inst.mods.lds, Is::EARLY_M0)
        | when(effects.unit == Unit::Image && inst.extra != Extra::None, Is::NSA)
        | when(effects.unit == Unit::Buffer && inst.mods.offset & 6 != 0, Is::ODD_OFFSET)
        | when(info.has(Flags::ATOMIC) && is_float(), Is::FLOAT_ATOMIC)
}
