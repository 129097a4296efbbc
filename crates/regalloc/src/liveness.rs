//! Which dwords are live where.
//!
//! Every dword of a temporary is a *cell* with a lifetime of its own, so the dead components of a tuple take no room.
//! Scalar cells live on the wave CFG and the others on the lane CFG. Needs the wave transform. Each cell is traced
//! back from its uses (Brandner et al., "Computing Liveness Sets for SSA-Form Programs"), so the cost is the size of
//! the answer. Reordering instructions within blocks leaves the answer valid.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_mach::{Bank, Block, BlockData, Function, Part, Terminator};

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
        let mut def_blocks = vec![u32::MAX; liveness.cell_count()];
        let mut last_seen = vec![u32::MAX; liveness.cell_count()];
        let (mut exposed, mut phi_sources) = (Vec::new(), Vec::new());
        for (block, data) in &function.blocks {
            for phi in &data.phis {
                let def = function.defs(phi)[0].part().expect("a phi defines a temporary");
                def_blocks[liveness.cells(def)].fill(block.0);
                for (source, pred) in function.sources(phi).iter().zip(preds(data, function.bank(def.temp))) {
                    let cells = source.part().map_or(0..0, |part| liveness.cells(part));
                    phi_sources.extend(cells.map(|cell| (pred.0, cell as u32)));
                }
            }
            let mut read = |part: Part, def_blocks: &[u32]| {
                for cell in liveness.cells(part) {
                    if def_blocks[cell] != block.0 && std::mem::replace(&mut last_seen[cell], block.0) != block.0 {
                        exposed.push((cell as u32, block.0));
                    }
                }
            };
            for inst in &data.insts {
                function
                    .sources(inst)
                    .iter()
                    .filter_map(|source| source.part())
                    .for_each(|part| read(part, &def_blocks));
                for part in function.defs(inst).iter().filter_map(|def| def.part()) {
                    def_blocks[liveness.cells(part)].fill(block.0);
                }
            }
            data.lane_split.into_iter().for_each(|part| read(part, &def_blocks));
        }
        exposed.extend(phi_sources.iter().map(|&(block, cell)| (cell, block)));
        liveness.phi_sources = Buckets::new(function.blocks.len(), &phi_sources);
        liveness.trace(function, &Buckets::new(liveness.cell_count(), &exposed), &def_blocks);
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

    fn trace(&mut self, function: &Function, readers: &Buckets, def_blocks: &[u32]) {
        let mut visitor = vec![u32::MAX; function.blocks.len()];
        let (mut live_in, mut work) = (Vec::new(), Vec::new());
        for bank in BANKS {
            for cell in self.bank_cells(bank).filter(|&cell| !readers.get(cell).is_empty()) {
                assert!(def_blocks[cell] != u32::MAX, "a temporary is used and never defined");
                visitor[def_blocks[cell] as usize] = cell as u32;
                let mut visit = |block: u32, work: &mut Vec<u32>| {
                    if std::mem::replace(&mut visitor[block as usize], cell as u32) != cell as u32 {
                        live_in.push((block * BANKS.len() as u32 + bank as u32, cell as u32));
                        work.push(block);
                    }
                };
                readers.get(cell).iter().for_each(|&block| visit(block, &mut work));
                while let Some(block) = work.pop() {
                    preds(&function.blocks[Block(block)], bank).iter().for_each(|pred| visit(pred.0, &mut work));
                }
            }
        }
        self.live_in = Buckets::new(function.blocks.len() * BANKS.len(), &live_in);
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
