//! Inserts the waits for memory results, each as late and as weak as it can be.
//!
//! ```text
//! global_load v0, ...        global_load v0, ...
//! global_load v1, ...   =>   global_load v1, ...
//! v_add v2, v0, v0           s_waitcnt vmcnt(1)
//!                            v_add v2, v0, v0
//! ```
//!
//! The state lists each claim that an outstanding operation has on registers or on LDS, with the least number of later
//! operations on its counter over all paths. Waiting until only that many are outstanding ends the claim. Waits already
//! in the code are merged in; a soft one, which the memory model asked for, goes if its counter is known to be low enough.
//!
//! An asynchronous load into LDS is waited for only through the marks that follow it.
//!
//! Needs: the final order of instructions. Guarantees: no instruction touches a claimed register. A callee waits for
//! all but stores on entry and before it returns. Cost: linear, times the sweeps of [`crate::dataflow`].
//! Source: "Data Dependency Resolution" in AMD's instruction set manuals.

mod counts;
mod pending;

use std::cell::OnceCell;

use wavec_isa::{Counter, Feature, Flags, Form, Inst, Op, Target, Unit};
use wavec_mach::code::{Code, Item};
use wavec_mach::{Block, Memory, Terminator};

use crate::dataflow::{self, Edits};
use crate::effects::{EXEC, Effects, Footprint, Span};
use crate::layout::is_pure;
use counts::COUNTERS;
pub use counts::Wait;
use pending::{Claim, Pending};

const LOCAL: Memory = Memory(Memory::READS_LOCAL.0 | Memory::WRITES_LOCAL.0);
const MESSAGE_DEALLOCATE_VGPRS: i64 = 3;

pub fn insert_waits(code: &mut Code, target: &Target) {
    let items = || code.blocks.values().flat_map(|block| &block.items);
    let pass = Waits {
        target,
        kernel: code.kernel,
        scalar: if target.has(Feature::SplitCounters) { Counter::Km } else { Counter::Ds },
        store: if target.has(Feature::StoreCounter) { Counter::Store } else { Counter::Load },
        fills_lds: target.has(Feature::LoadToLds)
            && items().any(|item| item.inst.mods.lds && !item.memory.has(Memory::UNTRACKED)),
        deallocates: code.kernel
            && target.has(Feature::VgprDeallocation)
            && target.waves_for_vgprs(code.usage.vgprs) < target.max_waves(),
        loops: inner_loops(code),
    };
    let mut entry = Pending::default();
    if !code.kernel {
        COUNTERS
            .into_iter()
            .filter(|&counter| target.counter_max(counter) > 0)
            .for_each(|counter| entry.saturate(counter));
    }
    dataflow::solve(code, entry, |code, block, pending, edits| pass.simulate(code, block, pending, edits));
}

struct Waits<'a> {
    target: &'a Target,
    kernel: bool,
    /// The counters of scalar memory and of stores.
    scalar: Counter,
    store: Counter,
    fills_lds: bool,
    /// VGPRs limit occupancy, so giving them up early lets another wave start.
    deallocates: bool,
    /// By rising header.
    loops: Vec<InnerLoop>,
}

/// A wait inside a loop for something loaded before it would, on later iterations, stall for the loop's own loads.
/// Such waits go in front of the loop.
struct InnerLoop {
    header: Block,
    latch: Block,
    /// Of its memory instructions, and of the others.
    footprints: OnceCell<[Footprint; 2]>,
}

impl InnerLoop {
    fn footprints(&self, code: &Code, target: &Target) -> &[Footprint; 2] {
        self.footprints.get_or_init(|| {
            let mut footprints = [Footprint::default(); 2];
            for item in (self.header.0..=self.latch.0).flat_map(|block| &code.blocks[Block(block)].items) {
                let effects = Effects::of(&item.inst, target);
                footprints[usize::from(!effects.is_memory())].add(&effects);
            }
            footprints
        })
    }
}

fn inner_loops(code: &Code) -> Vec<InnerLoop> {
    let mut loops = Vec::new();
    let mut free_from = Block(0);
    for (latch, contents) in code.blocks.iter() {
        if let Some(header) = contents.terminator.successors().find(|next| (free_from..=latch).contains(next)) {
            loops.push(InnerLoop { header, latch, footprints: OnceCell::new() });
            free_from = Block(latch.0 + 1);
        }
    }
    loops
}

/// A quick test that settles most arithmetic.
#[inline]
fn needs_no_wait(item: &Item, pending: &Pending) -> bool {
    use Op::*;
    let is_plain = match item.inst.op.info().unit {
        Unit::Salu => {
            is_pure(item)
                && !matches!(item.inst.op, S_SETPC_B64 | S_SWAPPC_B64 | S_CALL_B64)
                && !is_message(item.inst.op)
        }
        unit => unit.is_valu(),
    };
    is_plain && !pending.claims_registers() && !pending.is_disordered(Counter::Export)
}

/// Instructions other than scalar loads that the scalar memory counter tracks.
fn is_message(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        S_SENDMSG
            | S_SENDMSGHALT
            | S_SENDMSG_RTN_B32
            | S_SENDMSG_RTN_B64
            | S_BARRIER_SIGNAL_ISFIRST
            | S_GET_BARRIER_STATE
    )
}

fn all_but_stores() -> impl Iterator<Item = Counter> {
    COUNTERS.into_iter().filter(|&counter| counter != Counter::Store)
}

impl Waits<'_> {
    fn simulate(&self, code: &Code, block: Block, pending: &mut Pending, edits: &mut Edits) {
        let (contents, mut wait) = (&code.blocks[block], Wait::NONE);
        if block == Block(0) && !self.kernel {
            pending.await_counters(&mut wait, all_but_stores());
        }
        for (position, item) in contents.items.iter().enumerate() {
            if item.inst.form == Form::DualY || wait == Wait::NONE && needs_no_wait(item, pending) {
                continue;
            }
            let effects = Effects::at(&contents.items, position, self.target);
            if item.memory.has(Memory::MARK) {
                match item.inst.srcs[0].constant().unwrap_or(0) & 0xffff {
                    count if count == Memory::NEW_MARK.into() => pending.mark(),
                    open => pending.await_marks(&mut wait, self.target, open),
                }
                edits.remove(position);
                continue;
            }
            if effects.unit == Unit::Wait
                && let Some(given) = Wait::decode(&item.inst, self.target)
            {
                for (counter, count) in COUNTERS.into_iter().filter_map(|counter| Some((counter, given.get(counter)?)))
                {
                    if !item.memory.has(Memory::SOFT_WAIT) || pending.needs_ordering(counter, count) {
                        wait.require(counter, count);
                    }
                }
                edits.remove(position);
                continue;
            }
            self.await_registers(&effects, pending, &mut wait);
            let is_arithmetic = effects.unit.is_valu();
            if !is_arithmetic {
                self.await_order(item, &effects, pending, &mut wait);
            }
            self.flush(&mut wait, position, pending, edits);
            if !is_arithmetic {
                self.issue(item, &effects, pending);
                if effects.is_memory() && self.target.has(Feature::PreciseMemory) {
                    pending.await_counters(&mut wait, COUNTERS);
                }
            }
        }

        let end = contents.items.len();
        for next in contents.terminator.successors().filter(|&next| next > block) {
            if pending.claims_registers()
                && let Ok(index) = self.loops.binary_search_by_key(&next, |found| found.header)
            {
                self.await_loop_inputs(self.loops[index].footprints(code, self.target), pending, &mut wait);
            }
        }
        self.flush(&mut wait, end, pending, edits);
        let only_stores_remain =
            pending.outstanding(Counter::Store) > 0 && pending.digest == 0 && !pending.scratch_store;
        if contents.terminator == Terminator::End && self.deallocates && only_stores_remain {
            // The message must not directly follow the last use of a VGPR.
            edits.insert_before(end, Inst::with_imm(Op::S_NOP, 0));
            edits.insert_before(end, Inst::with_imm(Op::S_SENDMSG, MESSAGE_DEALLOCATE_VGPRS));
        }
        pending.leave_block();
    }

    #[inline]
    fn flush(&self, wait: &mut Wait, position: usize, pending: &mut Pending, edits: &mut Edits) {
        if *wait != Wait::NONE {
            wait.encode(self.target, |inst| edits.insert_before(position, inst));
            pending.retire(std::mem::replace(wait, Wait::NONE), self.scalar);
        }
    }

    #[inline]
    fn await_registers(&self, effects: &Effects, pending: &Pending, wait: &mut Wait) {
        if (effects.scalar_reads | effects.scalar_writes) & pending.scalars != 0 {
            wait.require(self.scalar, 0);
        }
        if (effects.read_digest | effects.write_digest) & pending.digest != 0 {
            pending.await_claims(wait, self.target, |claim| match claim {
                Claim::Write(span) => effects.reads_span(span) | effects.writes_span(span),
                Claim::Read(span) => effects.writes_span(span),
                Claim::FillLds | Claim::UseLds | Claim::Marked(_) => false,
            });
        }
        // Exports and GDS instructions, which alone disorder this counter, read EXEC late.
        if effects.scalar_writes & EXEC != 0 && pending.is_disordered(Counter::Export) {
            wait.require(Counter::Export, 0);
        }
    }

    /// The waits that do not come from registers.
    fn await_order(&self, item: &Item, effects: &Effects, pending: &Pending, wait: &mut Wait) {
        match effects.op {
            Op::S_BARRIER if !self.target.has(Feature::BackOffBarrier) => pending.await_counters(wait, COUNTERS),
            // A load still under way could bring a stale line back in.
            Op::BUFFER_WBINVL1 | Op::BUFFER_WBINVL1_VOL | Op::BUFFER_GL0_INV | Op::BUFFER_GL1_INV
                if pending.loads_memory() =>
            {
                wait.require(Counter::Load, 0);
            }
            Op::S_SETPC_B64 => pending.await_counters(wait, all_but_stores()),
            _ if !self.fills_lds || item.memory.has(Memory::UNTRACKED) => {}
            _ if item.inst.mods.lds => pending.await_claims(wait, self.target, |claim| claim == Claim::UseLds),
            _ if uses_lds(effects) && item.memory.has_any(LOCAL) => {
                pending.await_claims(wait, self.target, |claim| claim == Claim::FillLds);
            }
            _ => {}
        }
    }

    fn await_loop_inputs(&self, [loads, others]: &[Footprint; 2], pending: &Pending, wait: &mut Wait) {
        if (loads.scalar_reads | others.scalar_reads | others.scalar_writes) & !loads.scalar_writes & pending.scalars
            != 0
        {
            wait.require(self.scalar, 0);
        }
        let is_input = |span: Span| {
            (loads.reads.meets(span) || others.reads.meets(span) || others.writes.meets(span))
                && !loads.writes.meets(span)
        };
        pending.await_claims(wait, self.target, |claim| matches!(claim, Claim::Write(span) if is_input(span)));
    }

    fn issue(&self, item: &Item, effects: &Effects, pending: &mut Pending) {
        match effects.unit {
            Unit::Lds => self.issue_lds(item, effects, pending),
            Unit::Export => issue_export(effects, pending),
            unit if unit.is_vmem() => self.issue_vector_memory(item, effects, pending),
            unit if unit == Unit::Smem || is_message(effects.op) => {
                pending.issue_uncounted(self.scalar);
                pending.disorder(self.scalar);
                pending.scalars |= effects.scalar_writes;
            }
            _ if effects.leaves_function() => {
                *pending = Pending::default();
                pending.scratch_store = true;
                if self.store == Counter::Store {
                    pending.saturate(Counter::Store);
                }
            }
            _ => {}
        }
    }

    fn issue_lds(&self, item: &Item, effects: &Effects, pending: &mut Pending) {
        let inst = &item.inst;
        pending.issue(Counter::Ds);
        claim_results(effects, Counter::Ds, pending);
        if inst.mods.gds || inst.op.info().has(Flags::GDS_ONLY) {
            pending.disorder(Counter::Ds);
            issue_export(effects, pending);
        } else if self.fills_lds && uses_lds(effects) && !item.memory.has(Memory::UNTRACKED) {
            pending.claim(Counter::Ds, Claim::UseLds);
        }
    }

    fn issue_vector_memory(&self, item: &Item, effects: &Effects, pending: &mut Pending) {
        let (inst, info) = (&item.inst, item.inst.op.info());
        if !info.has_any(Flags::LOAD | Flags::STORE) {
            let writes_back = matches!(inst.op, Op::GLOBAL_WB | Op::GLOBAL_WBINV);
            return pending.issue_uncounted(if writes_back { Counter::Store } else { Counter::Load });
        }
        let counter = match effects.unit {
            _ if effects.writes[0].is_empty() && info.has(Flags::STORE) => self.store,
            Unit::Image if self.target.has(Feature::SplitCounters) => image_counter(inst),
            _ => Counter::Load,
        };
        if item.is_spill {
            pending.issue_private(counter);
        } else {
            pending.issue(counter);
        }
        claim_results(effects, counter, pending);
        if inst.mods.lds {
            pending.claim(counter, if item.memory.has(Memory::UNTRACKED) { Claim::Marked(0) } else { Claim::FillLds });
        }
        // Where flat instructions stand in for global ones, those that cannot reach LDS keep their order.
        if effects.unit == Unit::Flat && !self.target.has(Feature::GlobalInsts) && !item.memory.has_any(LOCAL) {
            pending.issue_uncounted(Counter::Ds);
        } else if effects.unit == Unit::Flat {
            pending.issue(Counter::Ds);
            claim_results(effects, Counter::Ds, pending);
            if self.fills_lds {
                pending.claim(Counter::Ds, Claim::UseLds);
            }
            if !self.target.has(Feature::OrderedFlatCounters) {
                pending.disorder(counter);
                pending.disorder(Counter::Ds);
            }
        }
        if info.has(Flags::STORE) {
            pending.scratch_store |= matches!(effects.unit, Unit::Flat | Unit::Scratch);
            if self.target.has(Feature::StoreDataCounter) {
                pending.issue(Counter::Export);
                pending.claim(Counter::Export, Claim::Read(effects.reads[3]));
            }
        }
    }
}

fn uses_lds(effects: &Effects) -> bool {
    matches!(effects.unit, Unit::Lds | Unit::Flat) && effects.op.info().has_any(Flags::LOAD | Flags::STORE)
}

fn image_counter(inst: &Inst) -> Counter {
    match () {
        _ if inst.op.name().starts_with("image_bvh") => Counter::Bvh,
        _ if !inst.srcs[2].is_none() || inst.op == Op::IMAGE_MSAA_LOAD => Counter::Sample,
        _ => Counter::Load,
    }
}

fn claim_results(effects: &Effects, counter: Counter, pending: &mut Pending) {
    effects.writes.iter().filter(|span| !span.is_empty()).for_each(|&span| pending.claim(counter, Claim::Write(span)));
}

fn issue_export(effects: &Effects, pending: &mut Pending) {
    pending.issue(Counter::Export);
    pending.disorder(Counter::Export);
    for &span in effects.reads.iter().filter(|span| !span.is_empty()) {
        pending.claim(Counter::Export, Claim::Read(span));
    }
}
