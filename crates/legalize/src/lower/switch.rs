//! Switches, as a binary search over ranges of cases that ends in short chains of tests.

use rustc_hash::FxHashMap;
use wavec_ir::IntPredicate::*;
use wavec_ir::{Block, Function, Op, Terminator, Value};

use super::Lowerer;
use crate::emit::Emit;

/// Up to this many ranges are tested in turn: a search would make as many tests.
const MAX_CHAIN: usize = 4;

/// The cases from the constant `first` to `span` above it.
#[derive(Clone, Copy)]
struct Range {
    first: Value,
    span: u64,
    target: Block,
}

struct Search<'f> {
    out: Lowerer<'f>,
    value: Value,
    /// `None` if no value may miss every case.
    default: Option<Block>,
}

pub fn lower(function: &mut Function, block: Block) {
    let switch = std::mem::take(&mut function.blocks[block].terminator);
    let Terminator::Switch { value, default, cases } = &switch else { unreachable!("the block ends in a switch") };
    let (value, ranges) = (function.resolve(*value), ranges(function, cases, *default));
    let fallback = &function.blocks[*default];
    let is_exhaustive =
        fallback.insts.is_empty() && fallback.terminator == Terminator::Unreachable && *default != block;
    let first_new = function.blocks.len();
    let mut out = Lowerer::new(function, block);
    out.0.loc = out.0.function.blocks[block].loc;
    let mut search = Search { out, value, default: (!is_exhaustive || ranges.is_empty()).then_some(*default) };
    search.test(&ranges);

    let mut preds: FxHashMap<Block, Vec<Block>> = switch.successors().map(|target| (target, Vec::new())).collect();
    for pred in std::iter::once(block).chain(function.blocks.keys().skip(first_new)) {
        for target in function.blocks[pred].terminator.successors() {
            preds.entry(target).and_modify(|preds| preds.push(pred));
        }
    }
    for target in switch.successors() {
        if let Some(preds) = preds.remove(&target) {
            reconnect(function, target, block, &preds);
        }
    }
}

/// Sorted and joined where the cases fit 64 bits.
fn ranges(function: &Function, cases: &[(Value, Block)], default: Block) -> Vec<Range> {
    let cases = cases.iter().filter(|case| case.1 != default);
    let mut ranges: Vec<Range> = cases.map(|&(first, target)| Range { first, span: 0, target }).collect();
    ranges.sort_by_key(|range| function.as_constant(range.first));
    ranges.dedup_by(|next, range| {
        let follower = function.as_constant(range.first).map(|first| first + range.span + 1);
        let joins = next.target == range.target && follower.is_some() && follower == function.as_constant(next.first);
        range.span += u64::from(joins);
        joins
    });
    ranges
}

/// Makes the phis of `target` take from each of `preds` what they took from `old`.
fn reconnect(function: &mut Function, target: Block, old: Block, preds: &[Block]) {
    for index in 0..function.blocks[target].phis.len() {
        let phi = function.blocks[target].phis[index];
        if function[phi].op != Op::Phi {
            continue;
        }
        let (taken, mut incoming): (Vec<_>, Vec<_>) = function.incoming(phi).partition(|entry| entry.0 == old);
        incoming.extend(preds.iter().map(|&pred| (pred, taken[0].1)));
        function.set_incoming(phi, &incoming);
    }
}

impl Search<'_> {
    fn test(&mut self, ranges: &[Range]) {
        if ranges.len() <= MAX_CHAIN || self.out.ty(self.value).bits() > 64 {
            return self.chain(ranges);
        }
        let (lower, upper) = ranges.split_at(ranges.len() / 2);
        let condition = self.out.icmp(Ult, self.value, upper[0].first);
        let [if_true, if_false] = [(); 2].map(|()| self.out.0.function.add_block());
        self.out.0.terminate(Terminator::Branch { condition, if_true, if_false });
        for (block, ranges) in [(if_true, lower), (if_false, upper)] {
            self.out.0.block = block;
            self.test(ranges);
        }
    }

    /// Ranges with one target share a branch.
    fn chain(&mut self, ranges: &[Range]) {
        let last = self.default.unwrap_or_else(|| ranges[ranges.len() - 1].target);
        let mut ranges: Vec<Range> = ranges.iter().copied().filter(|range| range.target != last).collect();
        ranges.sort_by_key(|range| range.target);
        self.out.0.terminate(Terminator::Jump(last));
        let mut groups = ranges.chunk_by(|a, b| a.target == b.target).peekable();
        while let Some(group) = groups.next() {
            let condition = group[1..].iter().fold(self.contains(group[0]), |any, &range| {
                let this = self.contains(range);
                self.out.op(Op::Or, any, this)
            });
            let if_false = if groups.peek().is_some() { self.out.0.function.add_block() } else { last };
            self.out.0.terminate(Terminator::Branch { condition, if_true: group[0].target, if_false });
            self.out.0.block = if_false;
        }
    }

    fn contains(&mut self, range: Range) -> Value {
        if range.span == 0 {
            return self.out.icmp(Eq, self.value, range.first);
        }
        let distance = self.out.op(Op::Sub, self.value, range.first);
        self.out.icmp(Ule, distance, range.span)
    }
}
