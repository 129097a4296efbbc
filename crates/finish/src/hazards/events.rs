//! The hazards of gfx10 and later, which last until a particular kind of instruction ends them.
//!
//! Sources: the RDNA 3 and RDNA 4 manuals, Mesa's `README-ISA.md`, and what `llc` 22 inserts. Each is a named
//! [`Feature`].

use smallvec::SmallVec;
use wavec_isa::{Counter, Feature, Flags, Inst, Kind, Op, Operand, Reg, Target, Unit};

use crate::dataflow::State;
use crate::effects::{EXEC, Effects, SCC, SGPRS, Scalars, Span, VCC, scalar_operand};
use crate::waits::Wait;

// The fields of `s_wait_alu`. A field of zeros waits until nothing of its kind is outstanding.
const VALU_VGPR_WRITES: u16 = 0xf000;
const VALU_SGPR_WRITES: u16 = 0x0e00;
const VMEM_SOURCE_READS: u16 = 0x001c;
const VALU_VCC_WRITES: u16 = 0x0002;
const SALU_WRITES: u16 = 0x0001;

/// A transcendental result is safe after this many other VALU instructions, or after this many transcendental ones.
const TRANS_USE_VALUS: u8 = 6;
const TRANS_USE_TRANS: u8 = 2;
/// Forwarding mixes up a result of at most the first age with one of at most the second, if EXEC changed in between.
const FORWARDING_AGES: (u8, u8) = (8, 4);

wavec_base::flags! {
    Open: u8 {
        /// A unit other than the VALU has read EXEC.
        EXEC_READ = 1,
        /// The last VALU instruction wrote EXEC.
        VCMPX = 1 << 1,
        LDS = 1 << 2,
        VMEM = 1 << 3,
        LDS_THEN_BRANCH = 1 << 4,
        VMEM_THEN_BRANCH = 1 << 5,
        /// The last instruction changed the wave's status.
        STATUS_SET = 1 << 6,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct VectorResult {
    span: Span,
    unit: Unit,
    /// The VALU and the transcendental instructions since.
    valus: u8,
    trans: u8,
    exec_changed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct ScalarState {
    open: Open,
    read_by_vmem: Scalars,
    read_by_smem: Scalars,
    /// Registers whose next write may be missed, and those that have had such a write.
    watched: Scalars,
    written_by_salu: Scalars,
    written_by_valu: Scalars,
}

#[derive(Clone, Debug, Default)]
pub struct Events {
    scalar: ScalarState,
    results: SmallVec<[VectorResult; 4]>,
}

fn wait_alu(fields: u16, target: &Target) -> Inst {
    // Bits that belong to no field stay clear, so that the others print by name.
    let defined: u16 = if target.has(Feature::Gfx103Insts) { 0xff9f } else { 0xff1f };
    Inst::with_imm(Op::S_WAIT_ALU, i64::from(defined & !fields))
}

fn field_if(condition: bool, field: u16) -> u16 {
    if condition { field } else { 0 }
}

impl Events {
    pub fn exist_on(target: &Target) -> bool {
        target.has(Feature::VcmpxPermlaneHazard)
    }

    /// Other code ends its own hazards, but may have read any SGPR and accessed any memory.
    pub fn after_unknown_code() -> Events {
        let open = Open::EXEC_READ | Open::LDS_THEN_BRANCH | Open::VMEM_THEN_BRANCH;
        Events { scalar: ScalarState { open, watched: SGPRS, ..Default::default() }, results: SmallVec::new() }
    }

    /// Passes to `cure` the instructions that must come before `inst`, and advances past it.
    #[inline]
    pub fn step(&mut self, inst: &Inst, effects: &Effects, target: &Target, mut cure: impl FnMut(Inst)) {
        let mut fields = 0;
        if target.has(Feature::VmemToScalarWriteHazard) {
            fields |= self.overtaken_reads(inst, effects, target, &mut cure);
            self.lds_branch_vmem(inst, effects, target, &mut cure);
        }
        if self.scalar.open.has(Open::STATUS_SET) {
            self.scalar.open = self.scalar.open.without(Open::STATUS_SET);
            if inst.op == Op::S_GETREG_B32 {
                cure(Inst::with_imm(Op::S_NOP, 0));
            }
        }
        if matches!(inst.op, Op::S_SETPRIO | Op::S_SETHALT) && target.has(Feature::StatusReadHazard) {
            self.scalar.open |= Open::STATUS_SET;
        }
        if let Some(spacer) = self.needed_valu(inst, effects) {
            self.record_results(&Effects::of(&spacer, target), target);
            cure(spacer);
        }
        if !self.results.is_empty() && self.reads_too_early(effects, target) {
            fields |= VALU_VGPR_WRITES;
        }
        fields |= self.missed_scalar_writes(effects, target);
        if fields != 0 {
            cure(wait_alu(fields, target));
        }
        if inst.op == Op::S_WAIT_ALU {
            let given = inst.srcs[0].constant().unwrap_or(!0) as u16;
            let all = [VALU_VGPR_WRITES, VALU_SGPR_WRITES, VMEM_SOURCE_READS, VALU_VCC_WRITES, SALU_WRITES];
            fields |= all.into_iter().filter(|field| given & field == 0).sum::<u16>();
        }
        // Vector memory instructions wait for all VALU results.
        self.settle(fields | field_if(effects.is_memory() && effects.unit != Unit::Smem, VALU_VGPR_WRITES));

        self.record_scalars(inst, effects, target);
        self.record_results(effects, target);
        if effects.leaves_function() {
            *self = Events::after_unknown_code();
        }
    }

    #[inline]
    fn settle(&mut self, fields: u16) {
        if fields == 0 {
            return;
        }
        let has = |field| fields & field != 0;
        if has(VALU_VGPR_WRITES) {
            self.results.retain(|result| result.unit == Unit::Matrix);
        }
        let state = &mut self.scalar;
        if has(SALU_WRITES) {
            state.written_by_salu = 0;
        }
        state.written_by_valu &=
            if has(VALU_VCC_WRITES) { 0 } else { VCC } | if has(VALU_SGPR_WRITES) { 0 } else { !VCC };
    }

    /// gfx10.1 lets a write of a scalar register overtake another unit's read of it.
    fn overtaken_reads(&mut self, inst: &Inst, effects: &Effects, target: &Target, cure: &mut impl FnMut(Inst)) -> u16 {
        let (state, unit) = (&mut self.scalar, effects.unit);
        let writes = if effects.leaves_function() { !0 } else { effects.scalar_writes };
        let mut fields = 0;
        if (unit.is_valu() || effects.leaves_function()) && writes & state.read_by_smem != 0 {
            cure(Inst::new(Op::S_MOV_B32, &[Reg::NULL.into()], &[Operand::int(0)]));
            state.read_by_smem = 0;
        }
        if unit.is_valu() {
            fields = field_if(writes & EXEC != 0 && state.open.has(Open::EXEC_READ), SALU_WRITES);
            state.open = state.open.without(if writes != 0 { Open::EXEC_READ } else { Open::NONE });
            state.read_by_vmem = 0;
        } else if writes & state.read_by_vmem != 0 {
            fields = VMEM_SOURCE_READS;
            state.read_by_vmem = 0;
        }
        match unit {
            Unit::Smem => state.read_by_smem |= effects.scalar_reads,
            Unit::Salu => state.read_by_smem = 0,
            Unit::Wait if Wait::decode(inst, target).is_some_and(|wait| wait.get(Counter::Ds) == Some(0)) => {
                state.read_by_smem = 0;
            }
            _ if effects.is_memory() => state.read_by_vmem |= effects.scalar_reads,
            _ => {}
        }
        if !unit.is_valu() && effects.scalar_reads & EXEC != 0 {
            state.open |= Open::EXEC_READ;
        }
        fields
    }

    /// On gfx10.1 an LDS access and a vector memory access may not follow each other across a branch.
    fn lds_branch_vmem(&mut self, inst: &Inst, effects: &Effects, target: &Target, cure: &mut impl FnMut(Inst)) {
        const ALL: Open = Open(Open::LDS.0 | Open::VMEM.0 | Open::LDS_THEN_BRANCH.0 | Open::VMEM_THEN_BRANCH.0);
        let open = &mut self.scalar.open;
        let (own, conflicting) = match effects.unit {
            Unit::Lds => (Open::LDS, Open::VMEM_THEN_BRANCH),
            unit if unit.is_vmem() && unit != Unit::Flat => (Open::VMEM, Open::LDS_THEN_BRANCH),
            Unit::Branch => return *open |= Open((*open & (Open::LDS | Open::VMEM)).0 << 2),
            Unit::Wait if Wait::decode(inst, target).is_some_and(|wait| wait.get(Counter::Store) == Some(0)) => {
                return *open = open.without(ALL);
            }
            _ => return,
        };
        if open.has(conflicting) {
            cure(super::wait_for_stores());
            *open = open.without(ALL);
        }
        *open |= own;
    }

    /// The VALU instruction that must separate `inst` from the last one, if any.
    #[inline]
    fn needed_valu(&self, inst: &Inst, effects: &Effects) -> Option<Inst> {
        if self.scalar.open.has(Open::VCMPX) && inst.op.name().starts_with("v_permlane") {
            // `v_nop` would not do, as it never reaches the VALU.
            return Some(Inst::new(Op::V_MOV_B32, &[inst.srcs[0]], &[inst.srcs[0]]));
        }
        if effects.unit != Unit::Matrix {
            return None;
        }
        // A WMMA's result is forwarded to the next one only as the accumulator.
        let inputs = &effects.reads[..if inst.op.info().has(Flags::SPARSE) { 3 } else { 2 }];
        let feeds = |result: &VectorResult| {
            result.unit == Unit::Matrix && inputs.iter().any(|input| input.overlaps(result.span))
        };
        self.results.iter().any(feeds).then(|| Inst::new(Op::V_NOP, &[], &[]))
    }

    fn reads_too_early(&self, effects: &Effects, target: &Target) -> bool {
        let unsettled = || self.results.iter().filter(|result| result.unit != Unit::Matrix);
        if !effects.unit.is_valu() {
            return effects.leaves_function() && unsettled().next().is_some();
        }
        let read = || unsettled().filter(|result| effects.reads_span(result.span));
        let too_fresh = |result: &VectorResult| {
            result.unit == Unit::Trans && result.valus < TRANS_USE_VALUS && result.trans < TRANS_USE_TRANS
        };
        let mixed_up = |old: &VectorResult| {
            old.exec_changed && read().any(|new| new.valus <= FORWARDING_AGES.1 && new.valus < old.valus)
        };
        target.has(Feature::TransUseHazard) && read().any(too_fresh) || read().any(mixed_up)
    }

    #[inline]
    fn record_results(&mut self, effects: &Effects, target: &Target) {
        let forwarding = target.has(Feature::PartialForwardingHazard) && !target.is_wave32();
        if !effects.unit.is_valu() {
            if forwarding && effects.scalar_writes & EXEC != 0 {
                self.results.iter_mut().for_each(|result| result.exec_changed = true);
            }
            return;
        }
        if effects.op != Op::V_NOP {
            let wrote_exec = if effects.scalar_writes & EXEC != 0 { Open::VCMPX } else { Open::NONE };
            self.scalar.open = self.scalar.open.without(Open::VCMPX) | wrote_exec;
        }
        if !self.results.is_empty() {
            self.results.retain(|result| {
                result.valus += 1;
                result.trans += u8::from(effects.unit == Unit::Trans);
                match result.unit {
                    Unit::Matrix => false,
                    _ if forwarding => result.valus <= FORWARDING_AGES.0,
                    _ => result.valus < TRANS_USE_VALUS && result.trans < TRANS_USE_TRANS,
                }
            });
        }
        let fresh = |span, unit| VectorResult { span, unit, valus: 0, trans: 0, exec_changed: false };
        if effects.unit == Unit::Matrix || effects.unit == Unit::Trans && target.has(Feature::TransUseHazard) {
            self.results.push(fresh(effects.writes[0], effects.unit));
        }
        if forwarding {
            self.results
                .extend(effects.writes.iter().filter(|span| !span.is_empty()).map(|&span| fresh(span, Unit::Valu)));
        }
    }

    #[inline]
    fn missed_scalar_writes(&self, effects: &Effects, target: &Target) -> u16 {
        let state = &self.scalar;
        let reads = if effects.leaves_function() { !0 } else { effects.scalar_reads };
        if reads & (state.written_by_salu | state.written_by_valu) == 0 {
            return 0;
        }
        // Only gfx12's manual says which readers are safe.
        let (is_memory, is_salu) = (effects.is_memory(), effects.unit == Unit::Salu);
        if is_memory && target.has(Feature::SgprReadHazard) {
            return 0;
        }
        let from_valu = if is_salu && target.has(Feature::SgprReadHazard) { 0 } else { reads & state.written_by_valu };
        field_if(reads & state.written_by_salu != 0, SALU_WRITES)
            | field_if(from_valu & VCC != 0, VALU_VCC_WRITES)
            | field_if(from_valu & !VCC != 0, VALU_SGPR_WRITES)
    }

    #[inline]
    fn record_scalars(&mut self, inst: &Inst, effects: &Effects, target: &Target) {
        const EVEN: Scalars = Scalars::MAX / 3;
        let pairs = |set: Scalars| set | (set & SGPRS & EVEN) << 1 | ((set & SGPRS) >> 1) & EVEN;
        let state = &mut self.scalar;
        // No source says that half of a lane mask may be read safely once the other half has been written.
        let is_of_masks = target.has(Feature::MaskWriteHazard);
        let writes = if is_of_masks { pairs(effects.scalar_writes) } else { effects.scalar_writes };
        if !effects.unit.is_valu() {
            if effects.unit == Unit::Salu {
                state.written_by_salu |= writes & state.watched & !SCC;
            }
            return;
        }
        if target.has(Feature::SgprReadHazard) {
            state.watched |= pairs(effects.scalar_reads & SGPRS);
        } else if is_of_masks && !target.is_wave32() {
            let info = inst.op.info();
            let masks = info.srcs().iter().zip(inst.srcs).filter(|(ty, _)| ty.kind == Kind::LaneMask);
            state.watched |= masks.fold(0, |set, (_, mask)| set | scalar_operand(mask)) & SGPRS;
            state.watched |= if info.has(Flags::READS_VCC) { VCC } else { 0 };
        } else {
            state.watched = 0;
        }
        state.written_by_valu |= writes & state.watched;
    }
}

impl State for Events {
    fn join(&mut self, other: &Events) -> bool {
        let before = (self.scalar, self.results.len());
        let (ours, theirs) = (&mut self.scalar, &other.scalar);
        ours.open |= theirs.open;
        ours.read_by_vmem |= theirs.read_by_vmem;
        ours.read_by_smem |= theirs.read_by_smem;
        ours.watched |= theirs.watched;
        ours.written_by_salu |= theirs.written_by_salu;
        ours.written_by_valu |= theirs.written_by_valu;
        for result in &other.results {
            if !self.results.contains(result) {
                self.results.push(*result);
            }
        }
        before != (self.scalar, self.results.len())
    }
}
