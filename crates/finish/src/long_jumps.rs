//! Jumps through the program counter, for kernels with more far targets than [`crate::relay`] has room for.
//!
//! ```text
//! s_cbranch_execz far   =>   s_cbranch_execnz 5
//!                            s_getpc_b64 s[n:n+1]
//!                            s_add_u32 s[n], s[n], distance;  s_addc_u32 s[n+1], s[n+1], 0
//!                            s_setpc_b64 s[n:n+1]
//! ```
//!
//! The pair lies above all that the kernel uses, so it takes part in no hazard. SCC is dead where a block starts.

use wavec_elf::Kernel;
use wavec_isa::{Feature, Inst, Op, Operand, Reg, Target};
use wavec_mach::Block;
use wavec_mach::code::Code;

/// A long jump is at most seven dwords, so a branch over no more than this stays in range whatever grows beneath it.
const SAFE_DWORDS: i64 = 4096;

pub struct LongJumps {
    pair: Reg,
    /// Each one's block and target, sorted.
    edges: Vec<(Block, Block)>,
}

impl LongJumps {
    /// Takes two more SGPRs for the kernel. `offsets` are the branches as they stand.
    pub fn plan(
        code: &Code,
        kernel: &mut Kernel,
        offsets: &[(Block, Block, i64)],
        target: &Target,
    ) -> Option<LongJumps> {
        let used = &mut kernel.resources;
        let first = used.sgprs.max(kernel.inputs.sgpr_count(target)).next_multiple_of(2);
        let most = target.sgpr_budget(1, target.extra_sgprs(used.uses_vcc, used.uses_flat_scratch));
        let calls = code.blocks.values().flat_map(|block| &block.items).any(|item| item.inst.op == Op::S_SWAPPC_B64);
        if calls || first + 2 > most {
            return None;
        }
        used.sgprs = first + 2;
        let far = offsets.iter().filter(|(.., offset)| offset.abs() > SAFE_DWORDS);
        let mut edges: Vec<_> = far.map(|&(block, next, _)| (block, next)).collect();
        edges.sort_unstable();
        Some(LongJumps { pair: Reg::sgpr(first as u16, 2), edges })
    }

    pub fn covers(&self, block: Block, next: Block) -> bool {
        self.edges.binary_search(&(block, next)).is_ok()
    }

    /// What replaces `branch`, whose target is `distance` bytes from it. Its size does not depend on the distance.
    pub fn sequence(&self, branch: Op, distance: i64, backwards: bool, target: &Target) -> impl Iterator<Item = Inst> {
        let opposite = match branch {
            Op::S_CBRANCH_SCC0 => Some(Op::S_CBRANCH_SCC1),
            Op::S_CBRANCH_SCC1 => Some(Op::S_CBRANCH_SCC0),
            Op::S_CBRANCH_EXECZ => Some(Op::S_CBRANCH_EXECNZ),
            Op::S_CBRANCH_EXECNZ => Some(Op::S_CBRANCH_EXECZ),
            _ => None,
        };
        let [pair, low, high] = [self.pair, self.pair.part(0, 1), self.pair.part(1, 1)].map(Operand::Reg);
        // gfx12 extends the 48-bit counter with zeros.
        let extend = target.has(Feature::Gfx12Insts).then(|| Inst::new(Op::S_SEXT_I32_I16, &[high], &[high]));
        let from_counter = distance - 4 - if opposite.is_some() { 4 } else { 0 };
        let mut add = Inst::new(Op::S_ADD_CO_U32, &[low], &[low, Operand::Const((from_counter as u32).into())]);
        add.mods.literal = 1 << 1;
        let sequence = [
            opposite.map(|skip| Inst::with_imm(skip, 5 + i64::from(extend.is_some()))),
            Some(Inst::new(Op::S_GETPC_B64, &[pair], &[])),
            extend,
            Some(add),
            Some(Inst::new(Op::S_ADD_CO_CI_U32, &[high], &[high, Operand::int(-i64::from(backwards))])),
            Some(Inst::new(Op::S_SETPC_B64, &[], &[pair])),
        ];
        sequence.into_iter().flatten()
    }
}
