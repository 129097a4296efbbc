//! Lowering: the rewrites that need new blocks.
//!
//! Needs nothing. Leaves no switch, no memory intrinsic or conditional access, no float remainder, no division wider
//! than 64 bits, no reduction over a wave, and only atomics that one instruction does rightly. What it emits is
//! generic, for the legalizer to finish. It costs one look at each instruction.

mod arithmetic;
mod atomic;
pub mod bypass;
mod copy;
mod switch;
mod wave;

use wavec_base::Result;
use wavec_ir::{Block, Builder, Flags, Function, Intrinsic, Op, Terminator, Type, Value};

use wavec_isa::Target;

use crate::capabilities::Atomics;
use crate::emit::Emit;

pub fn run(function: &mut Function, target: &Target) -> Result<()> {
    let mut uses = Vec::new();
    for block in function.blocks.keys() {
        let mut last = block;
        if function.blocks[block].insts.iter().any(|&value| is_candidate(function, value)) {
            last = lower_block(function, target, block, &mut uses)?;
        }
        if matches!(function.blocks[last].terminator, Terminator::Switch { .. }) {
            switch::lower(function, last);
        }
    }
    Ok(())
}

#[inline]
fn is_candidate(function: &Function, value: Value) -> bool {
    match function[value].op {
        Op::UDiv | Op::SDiv | Op::URem | Op::SRem => function[value].ty.element_bits() > 64,
        Op::FRem | Op::AtomicRmw | Op::CmpXchg | Op::MemCpy | Op::MemMove | Op::MemSet | Op::LoadIf | Op::StoreIf => {
            true
        }
        Op::Intrinsic => function[value].imm == Intrinsic::WaveReduce as u32,
        _ => false,
    }
}

/// `uses` are the use counts, taken when first needed.
fn lower_block(function: &mut Function, target: &Target, block: Block, uses: &mut Vec<u32>) -> Result<Block> {
    let has = Atomics::of(target);
    if uses.is_empty() && has.has(Atomics::GLOBAL_ADD_F32) && !has.has(Atomics::GLOBAL_ADD_RESULT) {
        *uses = function.use_counts();
    }
    rebuild_block(function, block, |out, value| {
        let result = match out.function()[value].op {
            _ if !is_candidate(out.function(), value) => {
                out.0.keep(value);
                return Ok(());
            }
            Op::MemCpy | Op::MemMove | Op::MemSet => {
                copy::lower(out, value);
                None
            }
            Op::StoreIf => {
                guarded_store(out, value);
                None
            }
            Op::LoadIf => Some(guarded_load(out, value)),
            Op::AtomicRmw | Op::CmpXchg => Some(atomic::lower(out, has, value, uses.get(value.index()) != Some(&0))?),
            Op::Intrinsic => Some(wave::reduce(out, value, Type::int(target.wave_size()))?),
            _ => Some(arithmetic::lower(out, value)),
        };
        match result {
            Some(result) => out.0.function.replace(value, result),
            None => out.0.function.remove(value),
        }
        Ok(())
    })
}

/// Has `rewrite` keep or replace each instruction, and returns the block that then holds the terminator.
fn rebuild_block(
    function: &mut Function,
    block: Block,
    mut rewrite: impl FnMut(&mut Lowerer, Value) -> Result<()>,
) -> Result<Block> {
    let data = &mut function.blocks[block];
    let (insts, terminator, loc) = (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator), data.loc);
    let mut out = Lowerer::new(function, block);
    for value in insts {
        out.0.loc = out.function()[value].loc;
        rewrite(&mut out, value)?;
    }
    if out.0.block != block {
        terminator.successors().for_each(|succ| out.0.function.rename_predecessor(succ, block, out.0.block));
    }
    out.0.loc = loc;
    out.0.terminate(terminator);
    Ok(out.0.block)
}

fn guarded_load(out: &mut Lowerer, value: Value) -> Value {
    let (ty, access, [pointer, condition, other]) = (out.ty(value), *out.function().access(value), out.operands(value));
    out.branch(condition, |out, holds| [if holds { out.access(Op::Load, ty, &[pointer], access) } else { other }])[0]
}

fn guarded_store(out: &mut Lowerer, value: Value) {
    let (access, [pointer, condition, data]) = (*out.function().access(value), out.operands(value));
    out.branch(condition, |out, holds| {
        if holds {
            out.access(Op::Store, Type::VOID, &[pointer, data], access);
        }
        []
    });
}

/// Builds generic instructions, loops and conditionals.
struct Lowerer<'f>(Builder<'f>);

impl Emit for Lowerer<'_> {
    fn function(&self) -> &Function {
        self.0.function
    }

    fn function_mut(&mut self) -> &mut Function {
        self.0.function
    }

    fn emit(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, flags: Flags) -> Value {
        self.0.build(op, ty, args, imm, flags)
    }
}

impl<'f> Lowerer<'f> {
    fn new(function: &'f mut Function, block: Block) -> Self {
        Lowerer(Builder::new(function, block))
    }

    /// Builds `do { state = body(state) } while (again)`, and returns the last state.
    fn repeat<const N: usize>(
        &mut self,
        first: [Value; N],
        body: impl FnOnce(&mut Self, [Value; N]) -> ([Value; N], Value),
    ) -> [Value; N] {
        let (before, header) = (self.0.block, self.0.function.add_block());
        self.0.terminate(Terminator::Jump(header));
        self.0.block = header;
        let phis = first.map(|value| self.0.function.add_phi(header, self.0.ty(value), &[]));
        let (next, again) = body(self, phis);
        for index in 0..N {
            self.0.function.set_incoming(phis[index], &[(before, first[index]), (self.0.block, next[index])]);
        }
        let after = self.0.function.add_block();
        self.0.terminate(Terminator::Branch { condition: again, if_true: header, if_false: after });
        self.0.block = after;
        next
    }

    /// Builds `if condition { arm(true) } else { arm(false) }`.
    fn branch<const N: usize>(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> [Value; N],
    ) -> [Value; N] {
        let [if_true, if_false, after] = [(); 3].map(|()| self.0.function.add_block());
        self.0.terminate(Terminator::Branch { condition, if_true, if_false });
        let ends = [(if_true, true), (if_false, false)].map(|(block, taken)| {
            self.0.block = block;
            let results = arm(self, taken);
            self.0.terminate(Terminator::Jump(after));
            (self.0.block, results)
        });
        self.0.block = after;
        std::array::from_fn(|index| {
            let incoming = ends.map(|(block, results)| (block, results[index]));
            self.0.function.add_phi(after, self.0.ty(incoming[0].1), &incoming)
        })
    }
}
