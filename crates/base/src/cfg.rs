//! A snapshot of a control-flow graph: edges both ways and a reverse postorder.

crate::id!(
    /// A basic block of either IR. Block 0 is the entry.
    Block,
    "b"
);

impl Block {
    pub const ENTRY: Block = Block(0);
}

const UNREACHED: u32 = u32::MAX;

/// Edges are distinct, and those from unreachable blocks are left out of the predecessors.
#[derive(Clone, Debug, Default)]
pub struct Cfg {
    succ_starts: Vec<u32>,
    succs: Vec<Block>,
    pred_starts: Vec<u32>,
    preds: Vec<Block>,
    order: Vec<Block>,
    positions: Vec<u32>,
}

impl Cfg {
    pub fn new<I: IntoIterator<Item = Block>>(count: usize, mut successors: impl FnMut(Block) -> I) -> Cfg {
        let mut cfg = Cfg { succ_starts: Vec::with_capacity(count + 1), ..Cfg::default() };
        cfg.succs.reserve(count * 2);
        let mut last_source = vec![u32::MAX; count];
        for index in 0..count as u32 {
            cfg.succ_starts.push(cfg.succs.len() as u32);
            for succ in successors(Block(index)) {
                if std::mem::replace(&mut last_source[succ.index()], index) != index {
                    cfg.succs.push(succ);
                }
            }
        }
        cfg.succ_starts.push(cfg.succs.len() as u32);
        cfg.number_blocks(count);
        cfg.invert_edges(count);
        cfg
    }

    /// Visits the last successor first, so that the order puts first successors first.
    fn number_blocks(&mut self, count: usize) {
        self.positions = vec![UNREACHED; count];
        self.order.reserve(count);
        let mut stack = Vec::with_capacity(count);
        if count > 0 {
            self.positions[0] = 0;
            stack.push((Block::ENTRY, self.succs(Block::ENTRY).len()));
        }
        while let Some((block, left)) = stack.last_mut() {
            if *left == 0 {
                self.order.push(*block);
                stack.pop();
                continue;
            }
            *left -= 1;
            let succ = self.succs(*block)[*left];
            if std::mem::replace(&mut self.positions[succ.index()], 0) == UNREACHED {
                stack.push((succ, self.succs(succ).len()));
            }
        }
        self.order.reverse();
        for (position, block) in self.order.iter().enumerate() {
            self.positions[block.index()] = position as u32;
        }
    }

    fn invert_edges(&mut self, count: usize) {
        let mut starts = vec![0u32; count + 1];
        for &block in &self.order {
            for succ in self.succs(block) {
                starts[succ.index()] += 1;
            }
        }
        for index in 1..=count {
            starts[index] += starts[index - 1];
        }
        let mut preds = vec![Block::ENTRY; starts[count] as usize];
        for &block in self.order.iter().rev() {
            for succ in self.succs(block) {
                starts[succ.index()] -= 1;
                preds[starts[succ.index()] as usize] = block;
            }
        }
        (self.pred_starts, self.preds) = (starts, preds);
    }

    /// The number of blocks, reachable or not.
    pub fn block_count(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn succs(&self, block: Block) -> &[Block] {
        &self.succs[self.succ_starts[block.index()] as usize..self.succ_starts[block.index() + 1] as usize]
    }

    /// In reverse postorder.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Block] {
        &self.preds[self.pred_starts[block.index()] as usize..self.pred_starts[block.index() + 1] as usize]
    }

    /// The reachable blocks in reverse postorder.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The index of a reachable block in [`Cfg::order`].
    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.positions[block.index()]
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.position(block) != UNREACHED
    }
}
