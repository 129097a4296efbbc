//! What a block holds, so that each step can pass over the blocks that have nothing for it.

use wavec_isa::{Flags, Op, Unit};
use wavec_mach::{Function, Inst, Opcode};

use crate::hoist;

#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub loads: bool,
    /// Of [`hoist::is_unbound_load`] and [`hoist::holds_loads_back`].
    pub unbound_loads: bool,
    pub holds_loads_back: bool,
    pub barrier: bool,
    pub matrix: bool,
    pub hints: bool,
    pub groups: bool,
}

impl Contents {
    pub fn of_blocks(function: &Function) -> Vec<Contents> {
        function.blocks.values().map(|data| Contents::of(&data.insts)).collect()
    }

    fn of(insts: &[Inst]) -> Contents {
        let mut contents = Contents::default();
        for inst in insts {
            contents.holds_loads_back |= hoist::holds_loads_back(inst);
            match inst.opcode {
                Opcode::Real(op) => {
                    contents.loads |= op.info().has(Flags::LOAD) || op.info().unit == Unit::Lds;
                    contents.unbound_loads |= !contents.holds_loads_back && hoist::is_unbound_load(inst, op);
                    contents.barrier |= matches!(op, Op::S_BARRIER | Op::S_BARRIER_WAIT);
                    contents.matrix |= op.info().unit == Unit::Matrix;
                }
                Opcode::SchedBarrier => contents.hints = true,
                Opcode::SchedGroupBarrier | Opcode::IglpOpt => (contents.hints, contents.groups) = (true, true),
                _ => {}
            }
        }
        contents
    }
}
