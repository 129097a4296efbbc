//! Gives every cycle one entry, without duplicating code.
//!
//! All edges into the entries of a cycle that has several go to a new header instead. A selector phi there records
//! which entry was meant, and a chain of comparisons dispatches on it:
//!
//! ```text
//! start -> a, b          start -> header       header: which = phi(0 for edges to a, 1 for edges to b)
//! a -> b                 a -> header                   which == 0 -> a, b
//! b -> a, end            b -> header, end
//! ```
//!
//! Cycles are found as in Steensgaard's "Sequentializing Program Dependence Graphs for Irreducible Programs": strongly
//! connected components, then those that remain inside each once its entries are taken out. No definition stops
//! dominating its uses, because every entry already reached every other. Costs the number of edges times the nesting.

use std::sync::Arc;

use wavec_base::{BitSet, Block, Cfg};
use wavec_ir::{Builder, Function, IntPredicate, Op, Terminator, Type};

use crate::Shape;

/// Also drops unreachable blocks. Returns the shape of the result.
pub fn make_reducible(function: &mut Function) -> Arc<Shape> {
    let shape = function.reachable_shape();
    if shape.loops.is_reducible() {
        return shape;
    }
    // Only edges into entries change, and entries are in no later region, so the old graph serves throughout.
    let cfg = &shape.cfg;
    let mut numbers = vec![0; cfg.block_count()];
    let mut regions = vec![cfg.order().to_vec()];
    while let Some(region) = regions.pop() {
        for cycle in cycles(cfg, &region, &mut numbers) {
            cycle.iter().for_each(|block| numbers[block.index()] = 1);
            let (entries, rest): (Vec<Block>, Vec<Block>) =
                cycle.iter().partition(|&&block| cfg.preds(block).iter().any(|pred| numbers[pred.index()] == 0));
            cycle.iter().for_each(|block| numbers[block.index()] = 0);
            if entries.len() > 1 {
                add_dispatch(function, cfg, &entries);
            }
            regions.push(rest);
        }
    }
    function.shape()
}

/// The strongly connected components of `region` with several blocks, by Kosaraju's algorithm. `numbers` is all zero
/// before and after.
fn cycles(cfg: &Cfg, region: &[Block], numbers: &mut [u32]) -> Vec<Vec<Block>> {
    region.iter().zip(1..).for_each(|(block, number)| numbers[block.index()] = number);
    // Block 0 of this graph is a root that leads to all others.
    let graph = Cfg::new(region.len() + 1, |node| {
        let targets = if node == Block::ENTRY { region } else { cfg.succs(region[node.index() - 1]) };
        targets.iter().map(|target| Block(numbers[target.index()])).filter(|&target| target != Block::ENTRY)
    });
    region.iter().for_each(|block| numbers[block.index()] = 0);
    let mut seen = BitSet::with_capacity(graph.block_count());
    let mut cycles = Vec::new();
    for &root in graph.order() {
        if !seen.insert(root.index()) {
            continue;
        }
        let mut component = vec![root];
        let mut next = 0;
        while let Some(&node) = component.get(next) {
            component.extend(graph.preds(node).iter().filter(|pred| seen.insert(pred.index())));
            next += 1;
        }
        if component.len() > 1 {
            cycles.push(component.iter().map(|node| region[node.index() - 1]).collect());
        }
    }
    cycles
}

fn add_dispatch(function: &mut Function, cfg: &Cfg, entries: &[Block]) {
    let header = function.add_block();
    // Each of the header's predecessors, with the index of the entry that it stands for.
    let mut edges = Vec::new();
    for (index, &entry) in entries.iter().enumerate() {
        for &pred in cfg.preds(entry) {
            let is_taken = function.blocks[pred].terminator.successors().any(|target| target == header);
            let pred = if is_taken { function.split_edge(pred, entry) } else { pred };
            function.blocks[pred].terminator.map_successors(|target| if target == entry { header } else { target });
            edges.push((pred, index));
        }
    }
    let choices: Vec<_> = edges.iter().map(|&(pred, to)| (pred, function.constant(Type::I32, to as u64))).collect();
    let selector = function.add_phi(header, Type::I32, &choices);
    for (index, &entry) in entries.iter().enumerate() {
        for phi in std::mem::take(&mut function.blocks[entry].phis) {
            if function[phi].op != Op::Phi {
                continue;
            }
            let undef = function.undef(function[phi].ty);
            let value = |pred, to| function.incoming_from(phi, pred).filter(|_| to == index).unwrap_or(undef);
            let incoming: Vec<_> = edges.iter().map(|&(pred, to)| (pred, value(pred, to))).collect();
            function.set_incoming(phi, &incoming);
            function[phi].block = header;
            function.blocks[header].phis.push(phi);
        }
    }
    let mut builder = Builder::new(function, header);
    for (index, pair) in entries.windows(2).enumerate() {
        let number = builder.function.constant(Type::I32, index as u64);
        let condition = builder.icmp(IntPredicate::Eq, selector, number);
        let if_false = if index + 2 == entries.len() { pair[1] } else { builder.function.add_block() };
        builder.terminate(Terminator::Branch { condition, if_true: pair[0], if_false });
        builder.block = if_false;
    }
}
