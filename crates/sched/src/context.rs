//! What a block's graph needs to know of the rest of the function.

use wavec_base::BitSet;
use wavec_isa::Target;
use wavec_mach::{Function, Inst, Opcode, Part};
use wavec_regalloc::Liveness;

pub struct Context<'a> {
    pub target: &'a Target,
    pub liveness: Liveness,
    /// The members of scheduling groups, by the place of their first operand.
    pub grouped: BitSet,
    /// The results of the vector loads in the blocks so far that nothing has read.
    pub under_way: BitSet,
    loads_under_way: u32,
    /// For a temporary that goes round a loop, the part of the phi that it becomes.
    pub replaced: Vec<Option<Part>>,
}

impl<'a> Context<'a> {
    pub fn new(function: &Function, target: &'a Target) -> Self {
        let mut replaced = Vec::new();
        for (block, data) in function.blocks.iter().filter(|(_, data)| data.loop_depth > 0) {
            for phi in data.phis.iter().filter(|_| data.wave_preds.last() >= Some(&block)) {
                if let Some(next) = function.sources(phi).last().and_then(|source| source.temp()) {
                    replaced.resize(function.temps.len(), None);
                    replaced[next.index()] = function.defs(phi)[0].part();
                }
            }
        }
        let in_loops = function.blocks.values().filter(|data| data.loop_depth > 0 && !replaced.is_empty());
        let collects: Vec<&Inst> =
            in_loops.flat_map(|data| &data.insts).filter(|inst| inst.opcode == Opcode::Collect).collect();
        for collect in collects {
            let Some(whole) = function.defs(collect)[0].part() else { continue };
            let Some(old) = replaced[whole.temp.index()].filter(|old| old.dwords == whole.dwords) else { continue };
            let mut offset = 0;
            for part in function.sources(collect).iter().map_while(|source| source.part()) {
                replaced[part.temp.index()] = Some(old.slice(offset, part.dwords));
                offset += part.dwords;
            }
        }
        let (grouped, under_way) = Default::default();
        Context { target, liveness: Liveness::new(function), grouped, under_way, loads_under_way: 0, replaced }
    }

    /// Notes which loads the phis or the instructions of the next block start, pass on and wait for.
    pub fn follow_loads(&mut self, function: &Function, insts: &[Inst], may_load: bool) {
        if !may_load && self.loads_under_way == 0 {
            return;
        }
        for inst in insts {
            let mut is_under_way = inst.op().is_some_and(|op| op.info().unit.is_vmem());
            if self.loads_under_way > 0 {
                for temp in function.sources(inst).iter().filter_map(|source| source.temp()) {
                    if self.under_way.remove(temp.index()) {
                        self.loads_under_way -= 1;
                        is_under_way |= inst.op().is_none();
                    }
                }
            }
            if is_under_way && let Some(result) = function.defs(inst).first().and_then(|def| def.temp()) {
                self.loads_under_way += u32::from(self.under_way.insert(result.index()));
            }
        }
    }
}
