//! Which dwords are live where.
//!
//! Every dword of a temporary is a *cell* with a lifetime of its own, so the dead components of a tuple take no room.
//! Scalar cells live on the wave CFG and the others on the lane CFG. Needs the wave transform. Each cell is traced
//! back from its uses (Brandner et al., "Computing Liveness Sets for SSA-Form Programs"), so the cost is the size of
//! the answer. Reordering instructions within blocks leaves the answer valid.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_mach::{Bank, Block, BlockData, Function, Operand, Part, Temp, Terminator};

pub(crate) const BANKS: [Bank; 3] = [Bank::Scalar, Bank::Vector, Bank::Accumulator];

/// The predecessors in the graph on which a bank lives, in the order of its phis' sources.
pub(crate) fn preds(data: &BlockData, bank: Bank) -> &[Block] {
    if bank == Bank::Scalar { &data.wave_preds } else { &data.lane_preds }
}

#[inline]
pub(crate) fn succs(data: &BlockData, bank: Bank) -> SmallVec<[Block; 2]> {
    match data.terminator {
        _ if bank != Bank::Scalar => SmallVec::from_slice(&data.lane_succs),
        Terminator::Jump(target) => SmallVec::from_buf_and_len([target; 2], 1),
        Terminator::Branch { taken, otherwise, .. } => SmallVec::from_buf([taken, otherwise]),
        Terminator::Diverge | Terminator::End => SmallVec::new(),
    }
}

/// Lists of numbers, one for each key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Buckets {
    /// Groups (key, item) pairs, keeping their order.
    pub fn new(keys: usize, pairs: &[(u32, u32)]) -> Buckets {
        let mut starts = vec![0u32; keys + 1];
        for &(key, _) in pairs {
            starts[key as usize] += 1;
        }
        for key in 1..=keys {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![0; pairs.len()];
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Buckets { starts, items }
    }

    #[inline]
    pub fn get(&self, key: usize) -> &[u32] {
        self.get_all(key..key + 1)
    }

    #[inline]
    fn get_all(&self, keys: Range<usize>) -> &[u32] {
        &self.items[self.starts[keys.start] as usize..self.starts[keys.end] as usize]
    }
}

/// A cell that a block needs and does not define.
#[derive(Clone, Copy)]
struct Read {
    cell: u32,
    block: Block,
    temp: Temp,
}

#[derive(Clone, Debug, Default)]
pub struct Liveness {
    first_cells: Vec<u32>,
    /// Cells are numbered bank after bank.
    bank_starts: [u32; 4],
    /// For each block and bank.
    live_in: Buckets,
    phi_sources: Buckets,
}

impl Liveness {
    pub fn new(function: &Function) -> Liveness {
        let mut liveness = Liveness::number_cells(function);
        let mut def_blocks = vec![u32::MAX; function.temps.len()];
        // The last block that was found to read each cell.
        let mut last_seen = vec![u32::MAX; liveness.cell_count()];
        let (mut exposed, mut phi_sources) = (Vec::with_capacity(function.temps.len()), Vec::new());
        let mut read = |part: &Part, block: Block| {
            for cell in liveness.cells(*part) {
                if std::mem::replace(&mut last_seen[cell], block.0) != block.0 {
                    exposed.push(Read { cell: cell as u32, block, temp: part.temp });
                }
            }
        };
        for (block, data) in &function.blocks {
            for phi in &data.phis {
                let def = function.defs(phi)[0].part().expect("a phi defines a temporary");
                def_blocks[def.temp.index()] = block.0;
                for (source, &pred) in function.sources(phi).iter().zip(preds(data, function.bank(def.temp))) {
                    if let Operand::Temp(part) = source {
                        read(part, pred);
                        phi_sources.extend(liveness.cells(*part).map(|cell| (pred.0, cell as u32)));
                    }
                }
            }
            for inst in &data.insts {
                for source in function.sources(inst) {
                    if let Operand::Temp(part) = source
                        && def_blocks[part.temp.index()] != block.0
                    {
                        read(part, block);
                    }
                }
                for def in function.defs(inst) {
                    if let Operand::Temp(part) = def {
                        def_blocks[part.temp.index()] = block.0;
                    }
                }
            }
            data.lane_split.iter().for_each(|part| read(part, block));
        }
        exposed.retain(|read| def_blocks[read.temp.index()] != read.block.0);
        exposed.sort_unstable_by_key(|read| u64::from(read.cell) << 32 | u64::from(read.block.0));
        liveness.phi_sources = Buckets::new(function.blocks.len(), &phi_sources);
        liveness.trace(function, &exposed, &def_blocks);
        liveness
    }

    fn number_cells(function: &Function) -> Liveness {
        let mut bank_starts = [0; 4];
        for class in function.temps.values() {
            bank_starts[class.bank as usize + 1] += u32::from(class.dwords);
        }
        for bank in 1..4 {
            bank_starts[bank] += bank_starts[bank - 1];
        }
        let mut next = bank_starts;
        let first_cells = function.temps.values().map(|class| {
            next[class.bank as usize] += u32::from(class.dwords);
            next[class.bank as usize] - u32::from(class.dwords)
        });
        Liveness { first_cells: first_cells.collect(), bank_starts, ..Liveness::default() }
    }

    /// `exposed` is in order of cells.
    fn trace(&mut self, function: &Function, exposed: &[Read], def_blocks: &[u32]) {
        let graphs = [Bank::Scalar, Bank::Vector].map(|bank| {
            let mut graph = Buckets { starts: Vec::with_capacity(function.blocks.len() + 1), items: Vec::new() };
            for data in function.blocks.values() {
                graph.starts.push(graph.items.len() as u32);
                preds(data, bank).iter().for_each(|pred| graph.items.push(pred.0));
            }
            graph.starts.push(graph.items.len() as u32);
            graph
        });
        let mut visitor = vec![u32::MAX; function.blocks.len()];
        // Runs of cells that are live in the same blocks, each with where those end in `reached`.
        let (mut runs, mut reached) = (Vec::<(Range<u32>, usize)>::new(), Vec::with_capacity(8 * exposed.len()));
        let mut starts = vec![0; function.blocks.len() * BANKS.len() + 1];
        let mut cells = exposed.chunk_by(|a, b| a.cell == b.cell).peekable();
        while let Some(reads) = cells.next() {
            let Read { cell, temp, .. } = reads[0];
            // The dwords of a temporary are mostly read together.
            let is_alike = |other: &[Read], cell: u32| {
                (other[0].cell, other[0].temp) == (cell, temp)
                    && other.iter().map(|read| read.block).eq(reads.iter().map(|read| read.block))
            };
            let mut end = cell + 1;
            while cells.next_if(|other| is_alike(other, end)).is_some() {
                end += 1;
            }
            let def_block = visitor.get_mut(def_blocks[temp.index()] as usize);
            *def_block.expect("a temporary is used and never defined") = cell;
            let (bank, mut next) = (function.bank(temp), reached.len());
            let mut visit = |block: u32, reached: &mut Vec<u32>| {
                if std::mem::replace(&mut visitor[block as usize], cell) != cell {
                    reached.push(block);
                }
            };
            reads.iter().for_each(|read| visit(read.block.0, &mut reached));
            let graph = &graphs[usize::from(bank != Bank::Scalar)];
            while let Some(&block) = reached.get(next) {
                graph.get(block as usize).iter().for_each(|&pred| visit(pred, &mut reached));
                reached[next] = block * BANKS.len() as u32 + bank as u32;
                starts[reached[next] as usize] += end - cell;
                next += 1;
            }
            runs.push((cell..end, next));
        }
        for key in 1..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![0; starts[starts.len() - 1] as usize];
        for (index, (cells, end)) in runs.iter().enumerate().rev() {
            let keys = &reached[index.checked_sub(1).map_or(0, |before| runs[before].1)..*end];
            for cell in cells.clone().rev() {
                for &key in keys {
                    starts[key as usize] -= 1;
                    items[starts[key as usize] as usize] = cell;
                }
            }
        }
        self.live_in = Buckets { starts, items };
    }

    pub fn cell_count(&self) -> usize {
        self.bank_starts[3] as usize
    }

    #[inline]
    pub fn cells(&self, part: Part) -> Range<usize> {
        let first = self.first_cells[part.temp.index()] as usize + part.offset as usize;
        first..first + part.dwords as usize
    }

    #[inline]
    pub fn bank(&self, cell: usize) -> Bank {
        BANKS[usize::from(cell >= self.bank_starts[1] as usize) + usize::from(cell >= self.bank_starts[2] as usize)]
    }

    pub(crate) fn bank_cells(&self, bank: Bank) -> Range<usize> {
        self.bank_starts[bank as usize] as usize..self.bank_starts[bank as usize + 1] as usize
    }

    /// The cells that are live at a block's start, without the results of its phis, in ascending order.
    #[inline]
    pub fn live_in(&self, block: Block) -> &[u32] {
        self.live_in.get_all(block.index() * BANKS.len()..(block.index() + 1) * BANKS.len())
    }

    pub(crate) fn bank_live_in(&self, block: Block, bank: Bank) -> &[u32] {
        self.live_in.get(block.index() * BANKS.len() + bank as usize)
    }

    /// Visits the cells that are live at a block's end, `lane_split` included. A cell may be visited more than once.
    pub fn for_each_live_out(&self, function: &Function, block: Block, mut visit: impl FnMut(usize)) {
        for bank in BANKS {
            self.for_each_bank_live_out(function, block, bank, &mut visit);
        }
        function.blocks[block].lane_split.into_iter().flat_map(|part| self.cells(part)).for_each(visit);
    }

    /// Without `lane_split`.
    pub(crate) fn for_each_bank_live_out(
        &self,
        function: &Function,
        block: Block,
        bank: Bank,
        mut visit: impl FnMut(usize),
    ) {
        let range = self.bank_cells(bank);
        if range.is_empty() {
            return;
        }
        for succ in succs(&function.blocks[block], bank) {
            self.bank_live_in(succ, bank).iter().for_each(|&cell| visit(cell as usize));
        }
        let sources = self.phi_sources.get(block.index()).iter().map(|&cell| cell as usize);
        sources.filter(|cell| range.contains(cell)).for_each(visit);
    }
}
