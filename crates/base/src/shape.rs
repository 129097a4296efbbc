//! The analyses of a control-flow graph that are needed together.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Block, Cfg, Dominators, Loop, Loops};

#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub cfg: Arc<Cfg>,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Shape {
    pub fn new(cfg: impl Into<Arc<Cfg>>) -> Shape {
        let cfg = cfg.into();
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        Shape { cfg, dominators, loops }
    }

    /// The block before a loop in canonical form.
    pub fn preheader(&self, of: Loop) -> Block {
        self.cfg.preds(self.loops.header(of))[0]
    }

    /// The source of the back edge of a loop in canonical form.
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

/// The last analyses of a graph. Most passes leave the edges alone, and comparing them costs far less than analysing.
#[derive(Debug, Default)]
pub struct ShapeCache(Mutex<Analyses>);

type Analyses = (Option<Arc<Cfg>>, Option<Arc<Shape>>);

/// A copy is made to be changed.
impl Clone for ShapeCache {
    fn clone(&self) -> Self {
        ShapeCache::default()
    }
}

impl ShapeCache {
    /// Takes what [`Cfg::new`] does.
    pub fn cfg<I: IntoIterator<Item = Block>>(&self, count: usize, successors: impl Fn(Block) -> I) -> Arc<Cfg> {
        let (cfg, shape) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let has_edges = |cfg: &mut Arc<Cfg>| {
            let mut blocks = (0..count as u32).map(Block);
            cfg.block_count() == count
                && blocks.all(|block| successors(block).into_iter().eq(cfg.succs(block).iter().copied()))
        };
        if !cfg.as_mut().is_some_and(has_edges) {
            (*cfg, *shape) = (None, None);
        }
        cfg.get_or_insert_with(|| Cfg::new(count, successors).into()).clone()
    }

    /// Of the graph that [`ShapeCache::cfg`] has just given.
    pub fn shape(&self, cfg: Arc<Cfg>) -> Arc<Shape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).1.get_or_insert_with(|| Shape::new(cfg).into()).clone()
    }
}
