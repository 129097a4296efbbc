//! Merges the banks' assignments with the instructions, and turns parallel copies into moves that hardware has.
//!
//! A move is made once nothing reads its destination any more. What remains are cycles, which are swapped in VGPRs
//! and otherwise cut with a spare register. No move touches SCC or M0.

use std::ops::Range;

use wavec_isa::{Feature, File, OperandType, Reg, Target};
use wavec_mach::{Bank, Block, Function, Opcode};

use crate::assign::EdgeCopy;
use crate::layout::{Layout, Spot};
use crate::liveness::{BANKS, succs};
use crate::program::{Indices, NONE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The block's instruction of this index.
    Inst(u32),
    Move {
        to: Spot,
        from: Spot,
    },
    Swap(Reg, Reg),
    /// A callee saves its scalars and sets up its frame.
    Enter,
    /// The reverse.
    Leave,
    /// The next `count` actions apply only to the lanes that go to `lane_succs[side]`.
    Masked {
        mask: Reg,
        side: u8,
        count: u32,
    },
}

pub struct Actions {
    list: Vec<Action>,
    blocks: Vec<Indices>,
}

impl Actions {
    pub fn of(&self, block: Block) -> &[Action] {
        &self.list[self.blocks[block.index()].range()]
    }
}

pub fn sequence(function: &Function, target: &Target, layout: &mut Layout) -> Actions {
    let moves: usize = layout.assignments.iter().map(|assignment| assignment.moves.len()).sum();
    let insts: usize = function.blocks.values().map(|data| data.insts.len()).sum();
    let mut sequencer = Sequencer {
        function,
        target,
        layout,
        list: Vec::with_capacity(insts + moves),
        next_shuffles: [0; 3],
        pending: Vec::new(),
        readers: Vec::new(),
        ready: Vec::new(),
    };
    let blocks = function.blocks.keys().map(|block| sequencer.add_block(block).into()).collect();
    Actions { list: sequencer.list, blocks }
}

struct Sequencer<'a> {
    function: &'a Function,
    target: &'a Target,
    layout: &'a mut Layout,
    list: Vec<Action>,
    next_shuffles: [usize; 3],
    /// The current parallel copy, as (to, from).
    pending: Vec<(Spot, Spot)>,
    /// For each pending move, how many others still read its destination.
    readers: Vec<u32>,
    ready: Vec<usize>,
}

impl Sequencer<'_> {
    fn add_block(&mut self, block: Block) -> Range<usize> {
        let (first, data) = (self.list.len(), &self.function.blocks[block]);
        if block == Block::ENTRY && !self.function.kernel {
            self.list.push(Action::Enter);
            self.add_saves(false);
        }
        for (banks, preds) in [(&BANKS[..1], &data.wave_preds), (&BANKS[1..], &data.lane_preds)] {
            if let [pred] = preds[..] {
                self.add_edge(banks, pred, block);
            }
        }
        for (index, inst) in data.insts.iter().enumerate() {
            // A copy into one vector file reads the other after that has made way.
            let is_copy = inst.opcode == Opcode::Collect;
            let into_vgprs = is_copy
                && self.function.defs(inst)[0].temp().map(|temp| self.function.bank(temp)) == Some(Bank::Vector);
            let order = if into_vgprs { [Bank::Scalar, Bank::Accumulator, Bank::Vector] } else { BANKS };
            order.into_iter().for_each(|bank| self.add_shuffle(bank, block, index));
            if inst.opcode == Opcode::Return {
                self.add_saves(true);
                self.list.push(Action::Leave);
            }
            self.list.push(Action::Inst(index as u32));
        }
        self.add_shuffle(Bank::Scalar, block, data.insts.len());
        for &succ in data.lane_succs.iter().filter(|&&succ| self.function.blocks[succ].lane_preds.len() > 1) {
            self.add_lane_edge(block, succ);
        }
        for succ in
            succs(data, Bank::Scalar).into_iter().filter(|&succ| self.function.blocks[succ].wave_preds.len() > 1)
        {
            let before = self.list.len();
            self.add_edge(&[Bank::Scalar], block, succ);
            assert!(
                self.list.len() == before || data.terminator.successors().count() == 1,
                "{block} has a critical wave edge"
            );
        }
        first..self.list.len()
    }

    /// Saves or restores the preserved vector registers that a callee uses.
    fn add_saves(&mut self, restore: bool) {
        let slots = (self.layout.first_save_slot()..).map(Spot::Scratch);
        let saves = slots.zip(self.layout.saved_vectors.iter().copied().map(Spot::Reg));
        self.pending.extend(saves.map(|(slot, reg)| if restore { (reg, slot) } else { (slot, reg) }));
        self.flush();
    }

    #[inline]
    fn add_shuffle(&mut self, bank: Bank, block: Block, inst: usize) {
        let next = self.layout.assignments[bank as usize].shuffles.get(self.next_shuffles[bank as usize]);
        if let Some(shuffle) = next.filter(|shuffle| shuffle.inst == inst as u32 && shuffle.block == block) {
            self.next_shuffles[bank as usize] += 1;
            self.add_moves(bank, shuffle.moves.clone());
            self.flush();
        }
    }

    #[inline]
    fn edge(&self, bank: Bank, pred: Block, succ: Block) -> Option<&EdgeCopy> {
        self.layout.assignments[bank as usize].edge(pred, succ)
    }

    fn add_edge(&mut self, banks: &[Bank], pred: Block, succ: Block) {
        for &bank in banks {
            if let Some(edge) = self.edge(bank, pred, succ) {
                self.add_moves(bank, edge.moves.clone());
                self.flush();
            }
        }
    }

    fn add_lane_edge(&mut self, pred: Block, succ: Block) {
        let (banks, first) = (&BANKS[1..], self.list.len());
        self.add_edge(banks, pred, succ);
        let data = &self.function.blocks[pred];
        if self.list.len() > first && data.lane_succs.len() > 1 {
            let mask = self.layout.split_mask(self.function, pred);
            let mask = mask.unwrap_or_else(|| panic!("{pred} has a critical lane edge and no lane_split"));
            if banks.iter().any(|&bank| self.edge(bank, pred, succ).is_some_and(|edge| edge.needs_mask)) {
                let (side, count) = (u8::from(data.lane_succs[0] != succ), (self.list.len() - first) as u32);
                self.list.insert(first, Action::Masked { mask, side, count });
            }
        }
    }

    fn add_moves(&mut self, bank: Bank, moves: Range<usize>) {
        let (layout, function) = (&*self.layout, self.function);
        let moves = layout.assignments[bank as usize].moves[moves].iter();
        let spots =
            moves.filter_map(|step| layout.spot(function, bank, step.to).zip(layout.spot(function, bank, step.from)));
        self.pending.extend(spots.filter(|(to, from)| to != from));
    }

    /// The pending move that overwrites a spot.
    fn writer(&self, spot: Spot) -> Option<usize> {
        self.pending.binary_search_by_key(&spot, |step| step.0).ok()
    }

    fn flush(&mut self) {
        self.pending.sort_unstable();
        if self.pending.len() == 1 || self.pending.iter().all(|step| matches!(step.1, Spot::Const(_))) {
            (0..self.pending.len()).for_each(|index| self.add_move(self.pending[index].0, self.pending[index].1));
            return self.pending.clear();
        }
        self.readers.clear();
        self.readers.resize(self.pending.len(), 0);
        for index in 0..self.pending.len() {
            if let Some(writer) = self.writer(self.pending[index].1) {
                self.readers[writer] += 1;
            }
        }
        // First in, first out keeps the dwords of a tuple together, for wide moves.
        self.ready.clear();
        self.ready.extend((0..self.pending.len()).filter(|&index| self.readers[index] == 0));
        let mut next = 0;
        while let Some(&index) = self.ready.get(next) {
            next += 1;
            let (to, from) = self.pending[index];
            self.add_move(to, from);
            self.readers[index] = NONE;
            if let Some(writer) = self.writer(from) {
                self.readers[writer] -= 1;
                if self.readers[writer] == 0 {
                    self.ready.push(writer);
                }
            }
        }
        for index in 0..self.pending.len() {
            if self.readers[index] != NONE {
                self.rotate(index);
            }
        }
        self.pending.clear();
    }

    /// Makes the moves of the cycle that `start` is in.
    fn rotate(&mut self, start: usize) {
        let mut cycle = Vec::new();
        let mut index = start;
        while std::mem::replace(&mut self.readers[index], NONE) != NONE {
            cycle.push(self.pending[index].0);
            index = self.writer(self.pending[index].1).expect("only cycles are left");
        }
        if cycle.iter().all(|spot| spot.file() == Some(File::Vgpr)) {
            for pair in cycle.windows(2) {
                if let [Spot::Reg(one), Spot::Reg(other)] = *pair {
                    self.list.push(Action::Swap(one, other));
                }
            }
            return;
        }
        let file = if cycle[0].is_scalar() { File::Sgpr } else { File::Vgpr };
        let in_transit = cycle.windows(2).any(|pair| !self.is_direct(pair[0], pair[1]));
        let spare = Spot::Reg(self.layout.spare(file, in_transit.into()));
        let chain: Vec<Spot> = [spare].into_iter().chain(cycle).chain([spare]).collect();
        chain.windows(2).for_each(|pair| self.add_move(pair[0], pair[1]));
    }

    /// Whether one instruction can do it.
    fn is_direct(&self, to: Spot, from: Spot) -> bool {
        let unified = self.target.has(Feature::UnifiedVgprFile);
        let inline = |bits: u32| self.target.is_inline_constant(bits.into(), OperandType::B32);
        match (to, from) {
            (Spot::Lane(_), Spot::Const(bits)) => inline(bits),
            (Spot::Lane(_), _) => from.file().is_some(),
            (Spot::Scratch(_), _) => from.file() == Some(File::Vgpr) || unified && from.file() == Some(File::Agpr),
            _ if to.file() != Some(File::Agpr) => true,
            (_, Spot::Const(bits)) => inline(bits),
            _ => unified || from.file() == Some(File::Vgpr),
        }
    }

    fn add_move(&mut self, to: Spot, mut from: Spot) {
        if !self.is_direct(to, from) {
            let spare = Spot::Reg(self.layout.spare(if to.is_scalar() { File::Sgpr } else { File::Vgpr }, 0));
            self.list.push(Action::Move { to: spare, from });
            from = spare;
        }
        self.list.push(Action::Move { to, from });
    }
}
