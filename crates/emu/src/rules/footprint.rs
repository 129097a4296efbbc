//! What the rules know of an instruction: its kind, and the registers that it reads and writes, named or not.

use smallvec::SmallVec;

use super::MatrixTiming;
use super::span::{RegisterSet, Span};
use crate::hardware::{FlatScratch, Hardware, Layout};
use crate::instruction::{Field, Instruction, Operand, Unused};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Salu,
    /// Branches, waits and the other instructions of the SOPP encoding.
    Control,
    Smem,
    Valu,
    Lds,
    Vmem,
}

/// Why an instruction reads a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source(u8),
    /// What a store or an atomic sends to memory.
    Data,
    /// The addend of a matrix or dot-product instruction.
    Accumulator,
    /// A carry-in or a select's condition.
    Mask,
    /// Through VCCZ or EXECZ.
    ZeroFlag,
    /// The result's register, of which part stays as it was.
    Kept,
    Implicit,
}

#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub span: Span,
    pub role: Role,
}

wavec_base::flags! {
    Kind: u32 {
        BRANCH = 1,
        SET_REGISTER = 1 << 1,
        GET_REGISTER = 1 << 2,
        /// `v_readlane`, `v_readfirstlane` and `v_writelane`.
        LANE_ACCESS = 1 << 3,
        PERMLANE = 1 << 4,
        DPP = 1 << 5,
        /// SDWA or `op_sel` puts the result into a field of its register.
        SHIFTED_RESULT = 1 << 6,
        TRANSCENDENTAL = 1 << 7,
        DOT = 1 << 8,
        WMMA = 1 << 9,
        AGPR_READ = 1 << 10,
        AGPR_WRITE = 1 << 11,
        LITERAL = 1 << 12,
        /// A flat access proper, which may reach LDS or memory.
        FLAT = 1 << 13,
        /// A flat, global or scratch access.
        FLAT_FAMILY = 1 << 14,
        TO_LDS = 1 << 15,
        /// A buffer access with an offset in an SGPR.
        SGPR_OFFSET = 1 << 16,
        FLOAT_ATOMIC = 1 << 17,
        SAMPLE = 1 << 18,
        /// An image instruction with separate addresses, and one that they make longer than three dwords.
        NSA = 1 << 19,
        LONG_NSA = 1 << 20,
    }
}

impl Kind {
    fn of(instruction: &Instruction, unit: Unit) -> Kind {
        let (name, modifiers) = (instruction.name, &instruction.modifiers);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let function = name.strip_prefix("v_s_").or(name.strip_prefix("v_")).and_then(|stem| stem.split('_').next());
        let narrow_result = modifiers.sdwa.is_some_and(|sdwa| sdwa.result != Field::WHOLE);
        let vector_result = matches!(instruction.results[0], Operand::Vector { .. });
        let high_result = modifiers.high_result() || name.contains("mixhi");
        let address_dwords = modifiers.image.as_ref().map_or(0, |image| image.address_dwords);
        let kinds = [
            (Kind::BRANCH, starts(&["s_branch", "s_cbranch"])),
            (Kind::SET_REGISTER, starts(&["s_setreg"])),
            (Kind::GET_REGISTER, starts(&["s_getreg"])),
            (Kind::LANE_ACCESS, starts(&["v_readlane", "v_readfirstlane", "v_writelane"])),
            (Kind::PERMLANE, starts(&["v_permlane"])),
            (Kind::DPP, modifiers.dpp.is_some()),
            (Kind::SHIFTED_RESULT, vector_result && (narrow_result || high_result)),
            (Kind::TRANSCENDENTAL, matches!(function, Some("exp" | "log" | "rcp" | "rsq" | "sqrt" | "sin" | "cos"))),
            (Kind::DOT, starts(&["v_dot"])),
            (Kind::WMMA, starts(&["v_wmma", "v_swmmac"])),
            (Kind::AGPR_READ, starts(&["v_accvgpr_read"])),
            (Kind::AGPR_WRITE, starts(&["v_accvgpr_write"])),
            (Kind::LITERAL, instruction.has_literal),
            (Kind::FLAT, starts(&["flat_"])),
            (Kind::FLAT_FAMILY, starts(&["flat_", "global_", "scratch_"])),
            (Kind::SAMPLE, starts(&["image_sample", "image_gather", "image_get_lod", "image_msaa_load"])),
            (Kind::NSA, address_dwords > 0),
            (Kind::LONG_NSA, address_dwords > 1),
            (Kind::TO_LDS, modifiers.to_lds),
            (Kind::SGPR_OFFSET, starts(&["buffer_"]) && instruction.sources[2].count() > 0),
            (Kind::FLOAT_ATOMIC, unit == Unit::Vmem && (name.ends_with("_f32") || name.ends_with("_f64"))),
        ];
        Kind(kinds.iter().filter(|(_, holds)| *holds).fold(0, |bits, (kind, _)| bits | kind.0))
    }
}

/// The counts that an instruction waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CounterWait {
    pub load: Option<u8>,
    pub store: Option<u8>,
    pub lds: Option<u8>,
    pub scalar: Option<u8>,
    pub export: Option<u8>,
    pub sample: Option<u8>,
}

impl CounterWait {
    const IDLE: CounterWait =
        CounterWait { load: Some(0), store: Some(0), lds: Some(0), scalar: Some(0), export: Some(0), sample: Some(0) };

    fn of(instruction: &Instruction, hardware: &Hardware) -> CounterWait {
        let (bits, none) = (instruction.immediate() as u16, CounterWait::default());
        let field = |at: u32, width: u32| Some((bits >> at & ((1 << width) - 1)) as u8);
        let with_lgkm = |count, wait| CounterWait { lds: count, scalar: count, ..wait };
        match instruction.name {
            // With a register, the count is not known until run time.
            _ if instruction.sources[0].count() > 0 => none,
            "s_wait_idle" => CounterWait::IDLE,
            "s_waitcnt" if hardware.split_counters => CounterWait::IDLE,
            "s_waitcnt" => {
                let split_load = Some((bits & 15 | bits >> 14 << 4) as u8);
                let (load, export, lgkm) = match hardware.wait_layout {
                    Layout::Gfx6 => (field(0, 4), field(4, 3), field(8, 4)),
                    Layout::Gfx9 => (split_load, field(4, 3), field(8, 4)),
                    Layout::Gfx10 => (split_load, field(4, 3), field(8, 6)),
                    Layout::Gfx11 => (field(10, 6), field(0, 3), field(4, 6)),
                };
                with_lgkm(lgkm, CounterWait { load, export, ..none })
            }
            "s_waitcnt_vmcnt" | "s_wait_loadcnt" => CounterWait { load: field(0, 6), ..none },
            "s_waitcnt_vscnt" | "s_wait_storecnt" => CounterWait { store: field(0, 6), ..none },
            "s_waitcnt_lgkmcnt" => with_lgkm(field(0, 6), none),
            "s_wait_samplecnt" => CounterWait { sample: field(0, 6), ..none },
            "s_wait_dscnt" => CounterWait { lds: field(0, 6), ..none },
            "s_wait_kmcnt" => CounterWait { scalar: field(0, 5), ..none },
            "s_wait_loadcnt_dscnt" => CounterWait { load: field(8, 6), lds: field(0, 6), ..none },
            "s_wait_storecnt_dscnt" => CounterWait { store: field(8, 6), lds: field(0, 6), ..none },
            _ => none,
        }
    }
}

/// A field of the operand of `s_wait_alu`, also called `s_waitcnt_depctr`.
#[derive(Clone, Copy)]
pub struct AluWait(u16);

impl AluWait {
    pub const SALU_SGPRS: AluWait = AluWait(0x0001);
    pub const VALU_VCC: AluWait = AluWait(0x0002);
    pub const MEMORY_SOURCES: AluWait = AluWait(0x001c);
    pub const VALU_SGPRS: AluWait = AluWait(0x0e00);
    pub const VALU_VGPRS: AluWait = AluWait(0xf000);
}

// What every step reads comes first, in few cache lines.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Footprint {
    pub touched: RegisterSet,
    /// Whether it changes a wait counter or waits for one.
    pub is_counted: bool,
    pub name: &'static str,
    pub unit: Unit,
    kind: Kind,
    pub reads: SmallVec<[Read; 6]>,
    pub writes: SmallVec<[Span; 3]>,
    pub immediate: u16,
    /// How many wait states it puts between its neighbours.
    pub wait_states: u8,
    pub wait: CounterWait,
    pub matrix: Option<MatrixTiming>,
}

impl Footprint {
    pub fn new(instruction: &Instruction, unit: Unit, matrix: Option<MatrixTiming>, hardware: &Hardware) -> Footprint {
        let (name, immediate) = (instruction.name, instruction.immediate() as u16);
        let mut footprint = Footprint {
            name,
            unit,
            kind: Kind::of(instruction, unit),
            reads: SmallVec::new(),
            writes: instruction.results.iter().copied().filter_map(Span::of).collect(),
            touched: RegisterSet::default(),
            immediate,
            wait_states: if name == "s_nop" { (immediate & hardware.nop_mask) as u8 + 1 } else { 1 },
            wait: CounterWait::of(instruction, hardware),
            is_counted: matches!(unit, Unit::Smem | Unit::Lds | Unit::Vmem)
                || name.starts_with("s_wait") && name != "s_wait_alu"
                || name.starts_with("s_sendmsg"),
            matrix,
        };
        for (index, &source) in instruction.sources.iter().enumerate() {
            footprint.reads.extend(match source {
                Operand::VccZero => Some(Read { span: Span::VCC, role: Role::ZeroFlag }),
                Operand::ExecZero => Some(Read { span: Span::EXEC, role: Role::ZeroFlag }),
                _ => Span::of(source).map(|span| Read { span, role: footprint.role(instruction, index) }),
            });
        }
        let addresses = instruction.modifiers.image.iter().flat_map(|image| &image.addresses);
        footprint.reads.extend(
            addresses.map(|&at| Read { span: Span { first: Span::FIRST_VGPR + at, count: 1 }, role: Role::Source(0) }),
        );
        footprint.add_implicit_operands(instruction, hardware);
        let spans: SmallVec<[Span; 9]> = footprint.read_spans().chain(footprint.writes.iter().copied()).collect();
        spans.into_iter().for_each(|span| _ = footprint.touched.insert(span));
        footprint
    }

    fn role(&self, instruction: &Instruction, index: usize) -> Role {
        let name = self.name;
        let is_sparse = name.starts_with("v_smfmac") || name.starts_with("v_swmmac");
        let accumulates = self.matrix.is_some() || self.is(Kind::WMMA) || self.is(Kind::DOT);
        match self.unit {
            Unit::Vmem | Unit::Lds if name.contains("load") && instruction.tied == Some(index) => Role::Kept,
            Unit::Vmem if index == if self.is(Kind::FLAT_FAMILY) { 2 } else { 3 } => Role::Data,
            Unit::Valu if accumulates && index == if is_sparse { 3 } else { 2 } => Role::Accumulator,
            Unit::Valu if index == 2 && (name.contains("_co_ci_") || name.starts_with("v_cndmask")) => Role::Mask,
            Unit::Valu if instruction.tied == Some(index) && !name.contains("mac") && !name.contains("swap") => {
                Role::Kept
            }
            _ => Role::Source(index as u8),
        }
    }

    fn add_implicit_operands(&mut self, instruction: &Instruction, hardware: &Hardware) {
        let (name, unit) = (self.name, self.unit);
        let mentions = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_vector =
            matches!(unit, Unit::Valu | Unit::Lds | Unit::Vmem) && !mentions(&["v_readlane", "v_writelane"]);
        let changes_exec = mentions(&["saveexec", "wrexec", "v_cmpx", "v_cmpsx"]);
        let bounded_by_m0 = hardware.m0_limits_lds && unit == Unit::Lds && !mentions(&["permute", "swizzle"]);
        let uses_m0 = self.is(Kind::TO_LDS) || mentions(&["movrel", "addtid", "ds_append", "ds_consume"]);
        let reaches_scratch = self.is(Kind::FLAT) || name.starts_with("scratch_");
        let keeps_part = instruction.modifiers.sdwa.is_some_and(|sdwa| sdwa.unused == Unused::Kept)
            || (unit == Unit::Valu && instruction.modifiers.high_result());
        let reads = [
            (is_vector || changes_exec, Span::EXEC, Role::Implicit),
            (name.starts_with("s_cbranch_exec"), Span::EXEC, Role::ZeroFlag),
            (name.starts_with("s_cbranch_vcc"), Span::VCC, Role::ZeroFlag),
            (name.starts_with("v_div_fmas"), Span::VCC, Role::Mask),
            (bounded_by_m0 || uses_m0, Span::M0, Role::Implicit),
            (reaches_scratch && hardware.flat_scratch != FlatScratch::Architected, Span::FLAT_SCRATCH, Role::Implicit),
            (keeps_part, self.writes.first().copied().unwrap_or_default(), Role::Kept),
        ];
        self.reads.extend(reads.into_iter().filter(|read| read.0).map(|(_, span, role)| Read { span, role }));
        if changes_exec {
            self.writes.push(Span::EXEC);
        }
        if name.starts_with("s_set_gpr_idx") && name != "s_set_gpr_idx_off" {
            self.writes.push(Span::M0);
        }
    }

    /// Joins the second half of a dual-issue instruction.
    pub fn merge(&mut self, other: &Footprint) {
        self.kind.0 |= other.kind.0;
        self.reads.extend_from_slice(&other.reads);
        self.writes.extend_from_slice(&other.writes);
        self.touched.add(&other.touched);
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.kind.has_any(kind)
    }

    /// The registers read in a role; an empty span if there are none.
    pub fn operand(&self, role: Role) -> Span {
        self.reads.iter().find(|read| read.role == role).map_or(Span::default(), |read| read.span)
    }

    pub fn read_spans(&self) -> impl Iterator<Item = Span> {
        self.reads.iter().map(|read| read.span)
    }

    pub fn writes_to(&self, span: Span) -> bool {
        self.writes.iter().any(|written| written.overlaps(span))
    }

    /// Whether one of the reads that pass `filter` takes something that `first` writes.
    pub fn reads_result(&self, first: &Footprint, filter: impl Fn(&Read) -> bool) -> bool {
        self.reads.iter().any(|read| filter(read) && first.writes_to(read.span))
    }

    pub fn signals_barrier(&self) -> bool {
        self.name == "s_barrier" || self.name.starts_with("s_barrier_signal")
    }

    pub fn waits_for(&self, field: AluWait) -> bool {
        self.name == "s_wait_alu" && self.immediate & field.0 == 0
    }
}
