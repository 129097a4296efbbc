//! Moves values from VGPRs to AGPRs when there are too many for the VGPRs alone.
//!
//! Where the two are one file, matrix and memory instructions take either, so selection uses only VGPRs. A *web* is a
//! set of temporaries that has to change files together: those joined by phis and copies, or by an instruction whose
//! operands share a file. Its price is the copies that other instructions would then need, weighted by loops. Webs
//! move, cheapest first, for as long as they relieve a point with too much pressure. So a plain accumulator chain moves
//! before one that is rescaled in its loop, and so do operands that go straight from LDS to a matrix instruction.

use std::ops::Range;

use wavec_isa::{File, Files, Target, Unit};
use wavec_mach::{Bank, Block, Function, Inst, Opcode, Operand, Part, Temp};

use crate::program::{Program, crowded_before, weight};
use crate::{Budget, Liveness};

/// Registers left free in each file, so that tuples fit without moves.
const SLACK: u32 = 12;

struct Webs<'a> {
    function: &'a Function,
    target: &'a Target,
    parents: Vec<u32>,
    /// Whether each temporary's definition could write an AGPR.
    movable: Vec<bool>,
    prices: Vec<u64>,
}

/// `program` is the function's vector bank.
pub fn use_accumulators(
    function: &Function,
    target: &Target,
    liveness: &Liveness,
    program: &Program,
    budget: &Budget,
) -> Function {
    let count = function.temps.len();
    let mut webs = Webs {
        function,
        target,
        parents: (0..count as u32).collect(),
        movable: vec![false; count],
        prices: vec![0; count],
    };
    webs.find();
    let moved = webs.select(liveness, program, budget);
    let mut function = function.clone();
    for (class, _) in function.temps.values_mut().zip(moved).filter(|&(_, moved)| moved) {
        class.bank = Bank::Accumulator;
    }
    for block in function.blocks.keys() {
        copy_for_phis(&mut function, block);
    }
    let mut copies = vec![Vec::new(); count];
    for block in function.blocks.keys() {
        copy_for_instructions(&mut function, target, block, &mut copies);
    }
    function
}

/// Whether an operand may be an AGPR as well as a VGPR. `source` is `None` for the result.
fn takes_either(target: &Target, inst: &Inst, source: Option<usize>) -> bool {
    match (inst.opcode, source) {
        (Opcode::Collect | Opcode::LanePhi, _) => true,
        (Opcode::Real(op), None) => target.def_files(op, 0).has(Files::AGPR) && !inst.keeps,
        (Opcode::Real(op), Some(index)) => target.src_files(op, inst.form, index).has(Files::AGPR),
        _ => false,
    }
}

impl Webs<'_> {
    fn root(&mut self, temp: Temp) -> usize {
        let mut at = temp.index();
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }

    fn vector(&self, operand: &Operand) -> Option<Part> {
        operand.part().filter(|part| self.function.bank(part.temp) == Bank::Vector)
    }

    fn find(&mut self) {
        let function = self.function;
        let insts = || {
            function
                .blocks
                .iter()
                .flat_map(|(block, data)| data.phis.iter().chain(&data.insts).map(move |inst| (block, inst)))
        };
        for (_, inst) in insts() {
            if let Some(def) = function.defs(inst).first().and_then(|def| self.vector(def)) {
                self.movable[def.temp.index()] = def.pin.is_none() && takes_either(self.target, inst, None);
            }
        }
        for (block, inst) in insts() {
            let def = function.defs(inst).first().and_then(|def| self.vector(def));
            let mut anchor = def.filter(|def| self.movable[def.temp.index()]);
            let mut unmovable = 0;
            for (index, source) in function.sources(inst).iter().enumerate() {
                let Some(part) = self.vector(source) else { continue };
                let at = if inst.opcode == Opcode::LanePhi { function.blocks[block].lane_preds[index] } else { block };
                let price = weight(function, at) * u64::from(part.dwords);
                if !takes_either(self.target, inst, Some(index)) {
                    self.prices[part.temp.index()] += price;
                } else if shares_file(inst, index) && !self.movable[part.temp.index()] {
                    unmovable += price;
                } else if shares_file(inst, index) {
                    let (one, other) = (self.root(anchor.get_or_insert(part).temp), self.root(part.temp));
                    self.parents[other] = one as u32;
                }
            }
            anchor.into_iter().for_each(|anchor| self.prices[anchor.temp.index()] += unmovable);
        }
    }

    /// Which temporaries move.
    fn select(&mut self, liveness: &Liveness, program: &Program, budget: &Budget) -> Vec<bool> {
        let mut excess = program.excess(budget.most.vgprs.saturating_sub(SLACK));
        let crowded_before = crowded_before(&excess);
        let mut agprs_left = vec![budget.most.agprs as i32; excess.len()];

        // Each web's lifetime, as (web, ticks, dwords).
        let mut lives: Vec<(usize, Range<usize>, i32)> = Vec::new();
        for temp in self.function.temps.keys() {
            if !self.movable[temp.index()] {
                continue;
            }
            let web = self.root(temp);
            if web != temp.index() {
                self.prices[web] += self.prices[temp.index()];
            }
            let cells = liveness.cells(self.function.whole(temp)).map(|cell| cell as u32 - program.first_cell);
            for ticks in
                cells.flat_map(|cell| program.lifetime(cell)).map(|ticks| ticks.start as usize..ticks.end as usize)
            {
                match lives.last_mut() {
                    Some(last) if last.0 == web && last.1 == ticks => last.2 += 1,
                    _ => lives.push((web, ticks, 1)),
                }
            }
        }
        lives.sort_by_key(|life| life.0);
        let relief = |lives: &[(usize, Range<usize>, i32)]| {
            let crowded = |ticks: &Range<usize>| (crowded_before[ticks.end] - crowded_before[ticks.start]) as u64;
            lives.iter().map(|(_, ticks, dwords)| crowded(ticks) * *dwords as u64).sum::<u64>()
        };
        let mut order: Vec<_> = lives.chunk_by(|a, b| a.0 == b.0).filter(|lives| relief(lives) > 0).collect();
        order.sort_by_cached_key(|lives| {
            ((self.prices[lives[0].0] << 20) / relief(lives), std::cmp::Reverse(relief(lives)))
        });

        let mut moved = vec![false; self.parents.len()];
        // A tick at which no AGPR is left, which turns most further webs down at once.
        let mut full = None;
        for lives in order {
            if full.is_some_and(|tick| lives.iter().any(|life| life.1.contains(&tick))) {
                continue;
            }
            if let Some(tick) = lives.iter().flat_map(|life| life.1.clone()).find(|&tick| agprs_left[tick] == 0) {
                full = Some(tick);
                continue;
            }
            let add = |counts: &mut [i32], sign: i32| {
                lives.iter().for_each(|(_, ticks, dwords)| {
                    counts[ticks.clone()].iter_mut().for_each(|count| *count += sign * dwords)
                });
            };
            let anywhere = |counts: &[i32], test: fn(&i32) -> bool| {
                lives.iter().any(|life| counts[life.1.clone()].iter().any(test))
            };
            if anywhere(&excess, |&excess| excess > 0) {
                add(&mut agprs_left, -1);
                moved[lives[0].0] = !anywhere(&agprs_left, |&left| left < 0);
                if moved[lives[0].0] { add(&mut excess, -1) } else { add(&mut agprs_left, 1) }
            }
        }
        self.function.temps.keys().map(|temp| moved[self.root(temp)]).collect()
    }
}

/// Whether a source that takes either file goes with the result and the other such sources. Only a matrix
/// instruction's A and B are free to differ.
fn shares_file(inst: &Inst, index: usize) -> bool {
    inst.op().is_none_or(|op| op.info().unit != Unit::Matrix || index >= 2)
}

fn copy(function: &mut Function, part: Part, bank: Bank, loc: wavec_base::Loc) -> (Part, Inst) {
    let def = function.new_temp(bank, part.dwords);
    let mut inst = function.new_inst(Opcode::Collect, &[def.into()], &[Part { pin: None, ..part }.into()]);
    inst.loc = loc;
    (Part { pin: part.pin, ..def }, inst)
}

fn copy_for_phis(function: &mut Function, block: Block) {
    for index in 0..function.blocks[block].phis.len() {
        let phi = function.blocks[block].phis[index];
        let Some(bank) = function.defs(&phi)[0].temp().map(|temp| function.bank(temp)) else { continue };
        for (edge, operand) in phi.source_range().enumerate() {
            if let Some(part) = function.operands[operand].part().filter(|part| function.bank(part.temp) != bank) {
                let (part, inst) = copy(function, part, bank, phi.loc);
                function.operands[operand] = part.into();
                let pred = function.blocks[block].lane_preds[edge];
                function.blocks[pred].insts.push(inst);
            }
        }
    }
}

/// How many instructions a copy out of an AGPR is kept for further readers.
const REUSE_DISTANCE: usize = 48;

/// `copies` has the latest VGPR copies of each temporary's parts, with the block and the position they were made at.
fn copy_for_instructions(
    function: &mut Function,
    target: &Target,
    block: Block,
    copies: &mut [Vec<(Block, usize, Part, Part)>],
) {
    let old = std::mem::take(&mut function.blocks[block].insts);
    let mut insts = Vec::with_capacity(old.len());
    for inst in old {
        if inst.opcode == Opcode::Collect {
            insts.push(inst);
            continue;
        }
        let bank_of = |function: &Function, operand: &Operand| operand.temp().map(|temp| function.bank(temp));
        let mut shared =
            function.defs(&inst).first().and_then(|def| bank_of(function, def)).filter(|&bank| bank != Bank::Scalar);
        for (index, operand) in inst.source_range().enumerate() {
            let Some(part) = function.operands[operand].part().filter(|part| function.bank(part.temp) != Bank::Scalar)
            else {
                continue;
            };
            let own = function.bank(part.temp);
            let files = match inst.opcode {
                Opcode::Real(op) => target.src_files(op, inst.form, index),
                Opcode::Assembly(number) if function.assembly[number as usize].banks[index] == Bank::Accumulator => {
                    Files::AGPR
                }
                _ => Files::VGPR,
            };
            let bank = match (files.has(Files::VGPR), files.has(Files::AGPR)) {
                (true, true) if shares_file(&inst, index) => *shared.get_or_insert(own),
                (true, true) | (false, true) => own,
                (_, false) if part.pin.is_some_and(|pin| pin.file == File::Agpr) => own,
                (_, false) => Bank::Vector,
            };
            if bank == own {
                continue;
            }
            let made = &mut copies[part.temp.index()];
            made.retain(|&(at, position, ..)| at == block && position + REUSE_DISTANCE > insts.len());
            let part = made.iter().find(|made| made.2 == part).map(|made| made.3).unwrap_or_else(|| {
                let (new, inst) = copy(function, part, bank, inst.loc);
                made.push((block, insts.len(), part, new));
                insts.push(inst);
                new
            });
            function.operands[operand] = part.into();
        }
        insts.push(inst);
    }
    function.blocks[block].insts = insts;
}
