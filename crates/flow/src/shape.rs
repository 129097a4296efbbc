//! The analyses of a control-flow graph that are needed together.

use wavec_base::{Block, Cfg, Dominators, Loop, Loops};
use wavec_ir::Function;

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Shape {
    pub fn new(cfg: Cfg) -> Shape {
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        Shape { cfg, dominators, loops }
    }

    pub fn of(function: &Function) -> Shape {
        Shape::new(function.cfg())
    }

    /// The block before a loop that [`canonicalize_loops`](crate::canonicalize_loops) has shaped.
    pub fn preheader(&self, of: Loop) -> Block {
        self.cfg.preds(self.loops.header(of))[0]
    }

    /// The source of the back edge of a loop that [`canonicalize_loops`](crate::canonicalize_loops) has shaped.
    pub fn latch(&self, of: Loop) -> Block {
        self.cfg.preds(self.loops.header(of))[1]
    }

    /// The loops that hold `from` but not `to`, innermost first.
    #[inline]
    pub fn loops_left(&self, from: Block, to: Block) -> impl Iterator<Item = Loop> + '_ {
        std::iter::successors(self.loops.innermost(from), |&inner| self.loops.parent(inner))
            .take_while(move |&around| !self.loops.contains(around, to))
    }

    /// `from`, or the preheader of the outermost loop that holds `from` but not `to`.
    pub fn before_loops_left(&self, from: Block, to: Block) -> Block {
        self.loops_left(from, to).last().map_or(from, |left| self.preheader(left))
    }

    /// The edges that leave a loop.
    pub fn exits(&self, of: Loop) -> impl Iterator<Item = (Block, Block)> + '_ {
        let edges = |&from: &Block| self.cfg.succs(from).iter().map(move |&to| (from, to));
        self.loops.blocks(of).iter().flat_map(edges).filter(move |&(_, to)| !self.loops.contains(of, to))
    }
}
