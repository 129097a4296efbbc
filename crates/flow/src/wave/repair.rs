//! Repairs SSA form for scalars whose definitions dominate a use on the lane CFG, but no longer on the wave CFG.
//!
//! The wave can reach such a use without passing the definition only when no lane needs the value, so phis that are
//! undefined on those paths are enough.

use smallvec::SmallVec;
use wavec_base::Block;
use wavec_mach::{Bank, Function, Operand, Part, Temp};

use super::variables::Variables;
use crate::Shape;

#[derive(Clone, Copy)]
enum Place {
    Operand(usize),
    LaneSplit,
}

pub fn restore_dominance(function: &mut Function, shape: &Shape, variables: &mut Variables) {
    let mut homes = vec![Block::ENTRY; function.temps.len()];
    for (block, data) in &function.blocks {
        for def in data.phis.iter().chain(&data.insts).flat_map(|inst| function.defs(inst)) {
            def.temp().into_iter().for_each(|temp| homes[temp.index()] = block);
        }
    }
    let mut broken: Vec<(Temp, Block, Place)> = Vec::new();
    let mut check = |temp: Option<Temp>, block, place| {
        let is_broken = |&temp: &Temp| {
            function.bank(temp) == Bank::Scalar && !shape.dominators.dominates(homes[temp.index()], block)
        };
        broken.extend(temp.filter(is_broken).map(|temp| (temp, block, place)));
    };
    for (block, data) in &function.blocks {
        let in_phis = data.phis.iter().flat_map(|phi| phi.source_range().zip(data.lane_preds.iter().copied()));
        let in_insts = data.insts.iter().flat_map(|inst| inst.source_range()).map(|at| (at, block));
        in_phis.chain(in_insts).for_each(|(at, user)| check(function.operands[at].temp(), user, Place::Operand(at)));
        check(data.lane_split.map(|mask| mask.temp), block, Place::LaneSplit);
    }
    broken.sort_by_key(|entry| entry.0);
    for uses in broken.chunk_by(|a, b| a.0 == b.0) {
        let whole = function.whole(uses[0].0);
        let home = homes[whole.temp.index()];
        let blocks: SmallVec<[Block; 4]> = uses.iter().map(|entry| entry.1).collect();
        let variable = variables.declare(whole.dwords, Operand::Undef(whole.dwords), &[home], &blocks);
        variables.write(variable, home, whole.into());
        for &(_, block, place) in uses {
            let temp = variables.read(function, variable, block).temp().expect("the definition reaches its use");
            let part: &mut Part = match place {
                Place::LaneSplit => function.blocks[block].lane_split.as_mut().expect("it was checked"),
                Place::Operand(at) => match &mut function.operands[at] {
                    Operand::Temp(part) => part,
                    _ => unreachable!("only temporaries are checked"),
                },
            };
            part.temp = temp;
        }
    }
}
