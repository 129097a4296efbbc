//! Adds the instructions that only make code faster.
//!
//! - `s_clause` keeps other waves from interrupting a run of like memory instructions, which likely share cache lines.
//! - `s_delay_alu` tells the sequencer that an instruction needs a recent result, so that it runs another wave instead
//!   of stalling the pipeline.
//!
//! ```text
//! v_mul_f32 v0, v1, v2   =>   v_mul_f32 v0, v1, v2
//! v_add_f32 v3, v0, v0        s_delay_alu instid0(VALU_DEP_1)
//!                             v_add_f32 v3, v0, v0
//! ```
//!
//! Needs: waits and hazard padding in place, since neither may lie inside a clause. Linear time.
//! Source: "Instruction Clauses" and "ALU Instruction Software Scheduling" in the RDNA 3 manual.

use wavec_isa::{Extra, Feature, Flags, Form, Inst, Op, Target, Unit};
use wavec_mach::code::{Code, Item};

use crate::dataflow::Edits;
use crate::effects::{EXEC, Effects, Scalars, Span};

/// Longer clauses starve other waves, and gfx11 and gfx12 mishandle them.
const MAX_CLAUSE: usize = 32;

/// How many later instructions cover the latency of an ordinary, a transcendental and a scalar result in wave32.
const VALU_LATENCY: u32 = 4;
const TRANS_LATENCY: u32 = 9;
const SALU_LATENCY: u32 = 1;

// The codes of `s_delay_alu`: each base plus a distance from 1.
const VALU_DEP: i64 = 0;
const TRANS_DEP: i64 = 4;
const SALU_CYCLE: i64 = 8;
const MAX_SKIP: u32 = 5;

pub fn add_hints(code: &mut Code, target: &Target) {
    if !target.supports(Op::S_CLAUSE) {
        return;
    }
    let mut edits = Edits::default();
    let mut delays = Delays::default();
    for items in code.blocks.values_mut().map(|block| &mut block.items) {
        let mut clause_end = 0;
        delays.open = None;
        for (position, item) in items.iter().enumerate().filter(|(_, item)| item.inst.form != Form::DualY) {
            if position >= clause_end
                && let Some(kind) = clause_kind(item, target)
            {
                let run = items[position..].iter().take(MAX_CLAUSE);
                let length = run.take_while(|next| clause_kind(next, target) == Some(kind)).count();
                clause_end = position + length;
                if length > 1 {
                    edits.insert_before(position, Inst::with_imm(Op::S_CLAUSE, length as i64 - 1));
                    delays.open = None;
                }
            }
            if target.has(Feature::DelayAlu) {
                delays.step(position, &Effects::at(items, position, target), target, &mut edits);
            }
        }
        edits.apply(items);
    }
}

/// Instructions with equal kinds may share a clause.
fn clause_kind(item: &Item, target: &Target) -> Option<(Unit, Flags, bool)> {
    let (inst, info) = (&item.inst, item.inst.op.info());
    let access = info.flags & (Flags::LOAD | Flags::STORE | Flags::ATOMIC);
    let unit = match info.unit {
        _ if access == Flags::NONE || access != Flags::LOAD && !target.has(Feature::StoreClauses) => return None,
        Unit::Buffer | Unit::Global | Unit::Scratch => Unit::Global,
        Unit::Image if inst.extra != Extra::None && target.has(Feature::NsaBugs) => return None,
        Unit::Image if inst.op.name().starts_with("image_bvh") || inst.op == Op::IMAGE_MSAA_LOAD => return None,
        Unit::Smem | Unit::Flat | Unit::Image => info.unit,
        _ => return None,
    };
    let variant = if unit == Unit::Image && access == Flags::LOAD { inst.srcs[2] } else { inst.defs[0] };
    Some((unit, access, variant.is_none()))
}

#[derive(Clone, Copy, Default)]
struct InFlight {
    vectors: [Span; 2],
    digest: u64,
    scalars: Scalars,
    /// The time from which it can be read without a stall.
    ready: u32,
}

#[derive(Default)]
struct Delays {
    /// Counts instructions.
    now: u32,
    /// The latest results of each unit, the newest first.
    valu: [InFlight; 4],
    trans: [InFlight; 3],
    salu: [InFlight; 1],
    /// The last `s_delay_alu`, if it has room for a second dependency: its edit, its code and its consumer's time.
    open: Option<(usize, i64, u32)>,
}

/// How far back the newest unfinished result that `effects` reads is. It and all older ones then count as finished.
#[inline]
fn await_result(results: &mut [InFlight], effects: &Effects, now: u32) -> Option<i64> {
    if results[0].ready <= now {
        return None;
    }
    let needed = |result: &InFlight| {
        result.scalars & effects.scalar_reads & !EXEC != 0
            || result.digest & effects.read_digest != 0 && result.vectors.iter().any(|&span| effects.reads_span(span))
    };
    let position = results.iter().take_while(|result| result.ready > now).position(needed)?;
    results[position].ready = 0;
    Some(position as i64 + 1)
}

#[inline]
fn record<const N: usize>(results: &mut [InFlight; N], effects: &Effects, ready: u32) {
    results.copy_within(..N - 1, 1);
    results[0] =
        InFlight { vectors: effects.writes, digest: effects.write_digest, scalars: effects.scalar_writes, ready };
}

impl Delays {
    #[inline]
    fn step(&mut self, position: usize, effects: &Effects, target: &Target, edits: &mut Edits) {
        if effects.unit.is_valu() {
            let trans = await_result(&mut self.trans, effects, self.now).map(|back| TRANS_DEP + back);
            let valu = await_result(&mut self.valu, effects, self.now).map(|back| VALU_DEP + back);
            let salu = await_result(&mut self.salu, effects, self.now).map(|back| SALU_CYCLE + back);
            let mut codes = [trans, valu, salu].into_iter().flatten();
            if let Some(first) = codes.next() {
                self.delay(position, first, codes.next(), edits);
            }
        }
        self.now += 1;
        // A wave64 instruction issues twice, so half as many cover the same time.
        let ready = |latency: u32| self.now + if target.is_wave32() { latency } else { latency / 2 };
        match effects.unit {
            Unit::Valu | Unit::Matrix => record(&mut self.valu, effects, ready(VALU_LATENCY)),
            Unit::Trans => record(&mut self.trans, effects, ready(TRANS_LATENCY)),
            Unit::Salu => record(&mut self.salu, effects, self.now + SALU_LATENCY),
            // These wait for all vector results anyway.
            unit if unit.is_vmem()
                || unit == Unit::Lds
                || effects.op == Op::S_WAIT_ALU && self.trans[0].ready > self.now =>
            {
                (self.valu[0].ready, self.trans[0].ready) = (0, 0);
            }
            _ => {}
        }
    }

    fn delay(&mut self, position: usize, first: i64, second: Option<i64>, edits: &mut Edits) {
        let encode =
            |first, skip: u32, second: i64| Inst::with_imm(Op::S_DELAY_ALU, first | i64::from(skip) << 4 | second << 7);
        match (self.open.take(), second) {
            (Some((edit, code, time)), None) if self.now - time <= MAX_SKIP => {
                edits.amend(edit, encode(code, self.now - time, first))
            }
            _ => {
                self.open = second.is_none().then_some((edits.count(), first, self.now));
                edits.insert_before(position, encode(first, 0, second.unwrap_or(0)));
            }
        }
    }
}
