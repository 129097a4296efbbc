//! Computes cheap values again where they are used, if that avoids spills or gains a wave.
//!
//! Candidates are constants and single integer instructions, such as the many `base | constant` that address a tile:
//! keeping `base` instead of them frees all their registers but one. They are taken in order of the instructions that
//! they add for the crowded time that they relieve. For occupancy, nothing changes unless the next step is reached at
//! a small cost. Only values that are read in other blocks count, as scheduling has seen to the rest.

use std::ops::Range;

use wavec_isa::{Flags, Form, Kind, Unit};
use wavec_mach::{Bank, Block, Function, Inst, Opcode, Operand, Part, Temp};

use crate::program::{NONE, Program, crowded_before, weight};
use crate::{Budget, Liveness, Pressure};

/// A value serves the readers within so many instructions of where it was computed.
const REUSE_DISTANCE: u32 = 48;
/// A wave may cost one instruction in so many, weighted by loops.
const WAVE_PRICE: u64 = 24;
/// Instead of a spill, a value may be computed so many times as often as its most frequent use runs.
const SPILL_PRICE: u64 = 3;
/// A source that would not be live anyway has to serve so many values.
const MIN_SHARERS: u32 = 3;

struct Candidate {
    temp: Temp,
    def: Inst,
    /// Where it was last computed: the block and the index there.
    site: (Block, u32),
    /// The weight of its copies, and of the heaviest one.
    price: u64,
    heaviest: u64,
    crosses_blocks: bool,
    is_barred: bool,
}

struct Chooser<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    programs: &'a [Program; 3],
    candidates: Vec<Candidate>,
    /// For each temporary, its index in `candidates`, and how many of those read it.
    numbers: Vec<u32>,
    sharers: Vec<u32>,
}

pub fn rematerialize(
    function: &Function,
    liveness: &Liveness,
    programs: &[Program; 3],
    budget: &Budget,
) -> Option<Function> {
    let [sgprs, vgprs, agprs] = programs.each_ref().map(Program::pressure);
    let pressure = Pressure { sgprs, vgprs, agprs };
    let (waves, best) = (budget.waves(pressure), budget.waves(Pressure::default()));
    let spills = sgprs > budget.most.sgprs || vgprs > budget.most.vgprs;
    if !spills && (waves == best || !function.kernel || programs[0].calls) || function.blocks.len() == 1 {
        return None;
    }
    let count = function.temps.len();
    let mut chooser = Chooser {
        function,
        liveness,
        programs,
        candidates: Vec::new(),
        numbers: vec![NONE; count],
        sharers: vec![0; count],
    };
    let weight = chooser.find_candidates();
    let chosen = if spills {
        chooser.choose(budget.most, true).0
    } else {
        let mut removable = Pressure::default();
        for candidate in &chooser.candidates {
            removable[function.bank(candidate.temp)] += u32::from(function.temps[candidate.temp].dwords);
        }
        let least = Pressure {
            sgprs: sgprs.saturating_sub(removable.sgprs),
            vgprs: vgprs.saturating_sub(removable.vgprs),
            agprs,
        };
        (waves + 1..=budget.waves(least)).rev().find_map(|goal| {
            let (chosen, reached) = chooser.choose(budget.room_for_waves(goal), false);
            let price: u64 = chosen.iter().map(|&index| chooser.candidates[index].price).sum();
            (reached && price * WAVE_PRICE <= weight * u64::from(goal - waves)).then_some(chosen)
        })?
    };
    (!chosen.is_empty()).then(|| chooser.rewrite(&chosen))
}

impl Chooser<'_> {
    /// Returns the weight of all instructions.
    fn find_candidates(&mut self) -> u64 {
        let (function, mut total) = (self.function, 0);
        for (block, data) in &function.blocks {
            let weight = weight(function, block);
            total += weight * data.insts.len() as u64;
            for (inst, index) in data.insts.iter().zip(0..) {
                // Another lane may be inactive where the value would be computed again.
                let is_cross_lane = inst.form.is_dpp() || inst.op().is_some_and(|op| op.info().has(Flags::CROSS_LANE));
                for temp in function.sources(inst).iter().filter_map(|source| source.temp()) {
                    let Some(candidate) = self.candidates.get_mut(self.numbers[temp.index()] as usize) else {
                        continue;
                    };
                    candidate.is_barred |= is_cross_lane && function.bank(temp) != Bank::Scalar;
                    if !is_near(candidate.site, block, index) {
                        candidate.crosses_blocks |= candidate.site.0 != block;
                        candidate.price += weight * u64::from(function.temps[temp].dwords);
                        (candidate.site, candidate.heaviest) = ((block, index), candidate.heaviest.max(weight));
                    }
                }
                if let Some(temp) = self.cheap_result(inst) {
                    self.numbers[temp.index()] = self.candidates.len() as u32;
                    let site = (block, index);
                    self.candidates.push(Candidate {
                        temp,
                        def: *inst,
                        site,
                        price: 0,
                        heaviest: 0,
                        crosses_blocks: false,
                        is_barred: false,
                    });
                }
            }
        }
        for data in function.blocks.values() {
            let sources = data.phis.iter().flat_map(|phi| function.sources(phi)).filter_map(|source| source.part());
            for part in sources.chain(data.lane_split) {
                self.candidates
                    .get_mut(self.numbers[part.temp.index()] as usize)
                    .into_iter()
                    .for_each(|candidate| candidate.is_barred = true);
            }
        }
        self.candidates.retain(|candidate| candidate.crosses_blocks && !candidate.is_barred);
        for source in self.candidates.iter().flat_map(|candidate| function.sources(&candidate.def)) {
            source.temp().into_iter().for_each(|temp| self.sharers[temp.index()] += 1);
        }
        total
    }

    /// Scalar sources must come from the entry block: it dominates on the wave CFG too, and is in no divergent loop.
    fn cheap_result(&self, inst: &Inst) -> Option<Temp> {
        let function = self.function;
        let &[Operand::Temp(def)] = function.defs(inst) else { return None };
        let is_vector = function.bank(def.temp) == Bank::Vector;
        let is_cheap = match inst.opcode {
            Opcode::Collect => def.dwords <= 2 && function.bank(def.temp) != Bank::Accumulator,
            Opcode::Real(op) if is_vector && def.dwords == 1 => {
                let info = op.info();
                info.unit == Unit::Valu
                    && info.flags == Flags::READS_EXEC
                    && matches!(inst.form, Form::Short | Form::Vop3)
                    && !inst.keeps
                    && info.defs().iter().chain(info.srcs()).all(|ty| ty.kind == Kind::Int)
            }
            _ => false,
        };
        let is_available = |source: &Operand| match *source {
            Operand::Const(_) => true,
            Operand::Temp(part) if function.bank(part.temp) == Bank::Scalar => {
                is_vector && self.programs[0].cells[self.liveness.cells(part).start].def_block == Block::ENTRY
            }
            Operand::Temp(part) => inst.opcode != Opcode::Collect && function.bank(part.temp) == Bank::Vector,
            _ => false,
        };
        (is_cheap && def.pin.is_none() && function.sources(inst).iter().all(is_available)).then_some(def.temp)
    }

    /// The program of a temporary's bank, and its first cell there.
    fn cell(&self, part: Part) -> (&Program, u32) {
        let program = &self.programs[self.function.bank(part.temp) as usize];
        (program, self.liveness.cells(part).start as u32 - program.first_cell)
    }

    fn lifetime(&self, candidate: &Candidate) -> impl Iterator<Item = Range<usize>> {
        let (program, first) = self.cell(self.function.whole(candidate.temp));
        let cells = first..first + u32::from(self.function.temps[candidate.temp].dwords);
        cells.flat_map(|cell| program.lifetime(cell)).map(|ticks| ticks.start as usize..ticks.end as usize)
    }

    /// The candidates that bring the pressure towards `limit`, and whether they reach it.
    fn choose(&self, limit: Pressure, spills: bool) -> (Vec<usize>, bool) {
        let function = self.function;
        // A value that is computed again needs a register for a moment, wherever that is.
        let mut excess =
            [Bank::Scalar, Bank::Vector].map(|bank| self.programs[bank as usize].excess(limit[bank].saturating_sub(1)));
        let crowded_before = excess.each_ref().map(|excess| crowded_before(excess));
        let relief = |candidate: &Candidate| {
            let crowded = &crowded_before[function.bank(candidate.temp) as usize];
            self.lifetime(candidate).map(|ticks| (crowded[ticks.end] - crowded[ticks.start]) as u64).sum::<u64>()
        };
        // Spilling drops constants by itself, and knows better when.
        let is_computed =
            |candidate: &Candidate| function.sources(&candidate.def).iter().any(|source| source.part().is_some());
        let beats_spill =
            |candidate: &Candidate| is_computed(candidate) && candidate.price <= SPILL_PRICE * candidate.heaviest;
        let is_worthwhile = |candidate: &Candidate| relief(candidate) > 0 && (!spills || beats_spill(candidate));
        let mut order: Vec<usize> =
            (0..self.candidates.len()).filter(|&index| is_worthwhile(&self.candidates[index])).collect();
        order.sort_by_cached_key(|&index| {
            let candidate = &self.candidates[index];
            // A source of many others comes last, since none of them could be chosen after it.
            (self.sharers[candidate.temp.index()] >= MIN_SHARERS, (candidate.price << 20) / relief(candidate))
        });

        // How far each source of a chosen value has to live now; `NONE` for the chosen values themselves.
        let mut ends = vec![0; function.temps.len()];
        let mut scalar_room = limit.sgprs.saturating_sub(self.programs[0].pressure() + 2);
        order.retain(|&index| {
            let candidate = &self.candidates[index];
            let bank = function.bank(candidate.temp) as usize;
            let end = self.lifetime(candidate).map(|ticks| ticks.end).max().unwrap_or(0) as u32;
            let sources = function.sources(&candidate.def).iter().filter_map(|source| source.part());
            let source_end = |ends: &[u32], part: Part| {
                let (program, cell) = self.cell(part);
                ends[part.temp.index()].max(program.cells[cell as usize].end)
            };
            let is_kept = |part: Part| match function.bank(part.temp) {
                Bank::Scalar => ends[part.temp.index()] != 0 || scalar_room > 0,
                _ => {
                    ends[part.temp.index()] != NONE
                        && (source_end(&ends, part) >= end || self.sharers[part.temp.index()] >= MIN_SHARERS)
                }
            };
            let helps = self.lifetime(candidate).any(|ticks| excess[bank][ticks].iter().any(|&excess| excess > 0));
            if !helps
                || ends[candidate.temp.index()] != 0
                || !sources.clone().all(|part| ends[part.temp.index()] != NONE && is_kept(part))
            {
                return false;
            }
            self.lifetime(candidate).for_each(|ticks| excess[bank][ticks].iter_mut().for_each(|excess| *excess -= 1));
            for part in sources {
                let (own, from) = (function.bank(part.temp) as usize, source_end(&ends, part));
                let to = if own == bank { end } else { self.programs[own].ticks }.max(from);
                excess[own][from as usize..to as usize].iter_mut().for_each(|excess| *excess += i32::from(part.dwords));
                scalar_room = scalar_room.saturating_sub(if own != bank && from < to { part.dwords.into() } else { 0 });
                ends[part.temp.index()] = to;
            }
            ends[candidate.temp.index()] = NONE;
            true
        });
        let is_within = |bank: Bank| {
            self.programs[bank as usize].pressure() <= limit[bank]
                || excess[bank as usize].iter().all(|&excess| excess <= 0)
        };
        (order, is_within(Bank::Scalar) && is_within(Bank::Vector))
    }

    fn rewrite(&self, chosen: &[usize]) -> Function {
        let mut function = self.function.clone();
        // Each chosen value's definition, its latest copy and where that is.
        let mut copies = vec![None; function.temps.len()];
        for candidate in chosen.iter().map(|&index| &self.candidates[index]) {
            copies[candidate.temp.index()] = Some((candidate.def, candidate.temp, (Block(NONE), 0)));
        }
        for (block, data) in &self.function.blocks {
            let mut insts = Vec::with_capacity(data.insts.len());
            for (inst, index) in data.insts.iter().zip(0..) {
                for operand in inst.source_range() {
                    let Some(part) = function.operands[operand].part() else { continue };
                    let Some((def, copy, site)) = &mut copies[part.temp.index()] else { continue };
                    if !is_near(*site, block, index) {
                        let class = function.temps[part.temp];
                        let result = function.new_temp(class.bank, class.dwords);
                        let mut again = function.new_inst(def.opcode, &[result.into()], self.function.sources(def));
                        (again.form, again.mods, again.loc) = (def.form, def.mods, def.loc);
                        insts.push(again);
                        (*copy, *site) = (result.temp, (block, index));
                    }
                    function.operands[operand] = Part { temp: *copy, ..part }.into();
                }
                if let Some((_, _, site)) =
                    function.defs(inst).first().and_then(|def| copies[def.temp()?.index()].as_mut())
                {
                    *site = (block, index);
                }
                insts.push(*inst);
            }
            function.blocks[block].insts = insts;
        }
        crate::remove_dead_code(&mut function);
        function
    }
}

fn is_near(site: (Block, u32), block: Block, index: u32) -> bool {
    site.0 == block && index - site.1 <= REUSE_DISTANCE
}
