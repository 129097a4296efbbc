//! Pads the dependencies that the hardware does not check, along every path.
//!
//! ```text
//! v_cmp_lt_f32 vcc, v0, v1         v_cmp_lt_f32 vcc, v0, v1
//! v_cndmask v2, v3, v4, vcc   =>   s_nop 1
//!                                  v_cndmask v2, v3, v4, vcc
//! ```
//!
//! [`rules`] and [`matrix`] hold the hazards that pass with time, which `s_nop` cures. [`events`] holds those of gfx10
//! and later, which last until a particular instruction ends them.
//!
//! Needs: waits already inserted, since they count as time. Guarantees: later passes may add scalar instructions, but
//! may not remove or reorder any. No hazard is open at a call or a return. Cost: linear, times the sweeps of
//! [`crate::dataflow`].

mod events;
mod matrix;
mod rules;
mod timeline;

use wavec_isa::{Feature, Inst, Op, Target};
use wavec_mach::Block;
use wavec_mach::code::Code;

use crate::branches::branches;
use crate::dataflow::{self, Edits, State};
use crate::effects::{Effects, instructions};
use events::Events;
pub use rules::{Actor, Rules};
pub use timeline::Timeline;

pub fn resolve_hazards(code: &mut Code, target: &Target) {
    let rules = Rules::new(target);
    let (timed, evented) = (rules.any() || target.xnack().may_be_on(), Events::exist_on(target));
    let entry = (Timeline::default(), if code.kernel { Events::default() } else { Events::after_unknown_code() });
    let step =
        |position, inst: &Inst, effects: &Effects, (timeline, events): &mut (Timeline, Events), edits: &mut Edits| {
            if evented {
                events.step(inst, effects, target, |cure| {
                    edits.insert_before(position, cure);
                    timeline.pass(1);
                });
            }
            if timed {
                let actor = rules.actor(inst, effects);
                let stall = timeline.stall(&actor, &rules);
                pad(stall, target, |nop| edits.insert_before(position, nop));
                timeline.pass(stall);
                timeline.issue(&actor, &rules);
            }
        };
    let simulate = |code: &Code, block: Block, state: &mut (Timeline, Events), edits: &mut Edits| {
        let contents = &code.blocks[block];
        for (position, item, effects) in instructions(&contents.items, target) {
            step(position, &item.inst, &effects, state, edits);
        }
        // The first branch is executed on both edges.
        if let Some((op, _)) = branches(block, contents.terminator).next() {
            let branch = Inst::with_imm(op, 0);
            step(contents.items.len(), &branch, &Effects::of(&branch, target), state, edits);
        }
        state.0.leave_block();
    };
    if timed || evented {
        dataflow::solve(code, entry, simulate);
    }
}

impl State for (Timeline, Events) {
    fn join(&mut self, other: &Self) -> bool {
        self.0.join(&other.0) | self.1.join(&other.1)
    }
}

/// The most wait states that one `s_nop` is documented to give.
fn longest_nop(target: &Target) -> u32 {
    if target.has(Feature::Cdna2Insts) || target.has(Feature::Interlocks) { 16 } else { 8 }
}

fn pad(mut states: u32, target: &Target, mut push: impl FnMut(Inst)) {
    while states > 0 {
        let count = states.min(longest_nop(target));
        push(Inst::with_imm(Op::S_NOP, i64::from(count) - 1));
        states -= count;
    }
}

/// Also what must separate an LDS access from a vector memory access across a branch on some processors.
pub fn wait_for_stores() -> Inst {
    Inst::new(Op::S_WAITCNT_VSCNT, &[], &[wavec_isa::Reg::NULL.into(), wavec_isa::Operand::int(0)])
}
