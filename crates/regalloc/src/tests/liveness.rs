//! The leaping trace against the textbook's equations, on random graphs.

use std::collections::BTreeSet;

use wavec_base::Random;
use wavec_mach::{Bank, Block, BlockData, Function, Opcode, Operand, Temp};

use crate::Liveness;

/// Forward edges with early exits, and nested loops whose latches may lead nowhere else.
fn random_graph(random: &mut Random) -> Vec<BTreeSet<usize>> {
    let count = 3 + random.below(30);
    let (mut succs, mut loops) = (vec![BTreeSet::new(); count], Vec::<(usize, usize)>::new());
    for header in 1..count - 2 {
        let room = loops.iter().filter(|it| it.1 >= header).map(|it| it.1).min().unwrap_or(count - 1);
        if room > header + 1 && random.below(4) == 0 {
            loops.push((header, header + 1 + random.below(room - header - 1)));
        }
    }
    for block in 0..count - 1 {
        let closed = loops.iter().find(|it| it.1 == block);
        succs[block].insert(closed.map_or(block + 1, |it| it.0));
        succs[closed.map_or(block, |it| it.0)].insert(block + 1);
        let far = block + 1 + random.below((count - block - 1).min(6));
        if random.below(2) == 0 && !loops.iter().any(|it| block < it.0 && (it.0 + 1..=it.1).contains(&far)) {
            succs[block].insert(far);
            // An arm that jumps over its neighbour, as `then` does over `else`.
            let is_outside_loops = loops.iter().all(|it| !(it.0..=it.1).contains(&block));
            if is_outside_loops && far > block + 1 && block > 0 && succs[block - 1].contains(&(block + 1)) {
                succs[block].remove(&(block + 1));
            }
        }
    }
    succs
}

#[test]
fn spans_are_the_least_solution() {
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let succs = random_graph(&mut random);
        let mut function = Function::default();
        succs.iter().for_each(|_| _ = function.blocks.push(BlockData::default()));
        for (from, to) in succs.iter().enumerate().flat_map(|(from, to)| to.iter().map(move |&to| (from, to))) {
            let [from, to] = [from, to].map(|block| Block(block as u32));
            function.blocks[from].lane_succs.push(to);
            function.blocks[to].lane_preds.push(from);
        }
        let dominators = wavec_base::Dominators::new(&function.lane_cfg());
        // Each block defines one value, which two blocks below it read.
        let mut readers = Vec::new();
        for block in function.blocks.keys() {
            let value = Operand::from(function.new_temp(Bank::Vector, 1));
            let def = function.new_inst(Opcode::Collect, &[value], &[Operand::Const(0)]);
            function.blocks[block].insts.push(def);
            let below: Vec<_> =
                dominators.preorder().iter().copied().filter(|&it| dominators.dominates(block, it)).collect();
            readers.push([0; 2].map(|_| below[random.below(below.len())]));
            for &reader in &readers[block.index()] {
                let read = function.new_inst(Opcode::Return, &[], &[value]);
                function.blocks[reader].insts.push(read);
            }
        }
        let liveness = Liveness::new(&function);
        for (def, readers) in function.blocks.keys().zip(readers) {
            let (mut live_in, mut work) = (BTreeSet::new(), readers.to_vec());
            while let Some(block) = work.pop() {
                if block != def && live_in.insert(block) {
                    work.extend(&function.blocks[block].lane_preds);
                }
            }
            let cell = liveness.cells(function.whole(Temp(def.0))).start;
            for (block, data) in &function.blocks {
                let expected = (live_in.contains(&block), data.lane_succs.iter().any(|succ| live_in.contains(succ)));
                let found = (liveness.is_live_in(block, cell), liveness.is_live_out(block, cell));
                assert_eq!(found, expected, "the value of {def} in {block} of {succs:?}");
            }
        }
    }
}
