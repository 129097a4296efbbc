//! What selection needs to know about a value's users before it reaches them.

use rustc_hash::FxHashMap;
use wavec_base::{BitSet, Block};
use wavec_flow::{Shape, Uniformity};
use wavec_ir::{AddressSpace, Function, Op, Value};

const LONG_LOOP: usize = 1000;

/// A 16-bit value whose only use is to be merged with `partner` into one dword.
#[derive(Clone, Copy)]
pub struct Half {
    pub partner: Value,
    pub high: bool,
}

pub struct Usage {
    counts: Vec<u32>,
    /// One instruction that uses the value, or the value itself if only terminators do.
    users: Vec<Value>,
    escaping: BitSet,
    halves: FxHashMap<Value, Half>,
    /// The nearest block that dominates a parameter's uses.
    parameters: FxHashMap<Value, Block>,
    /// The headers of the loops with more than [`LONG_LOOP`] instructions.
    long_loops: BitSet,
    /// It has loads into LDS that fences wait for.
    pub loads_to_lds: bool,
    /// It has any loads into LDS, or calls, which may.
    pub may_fill_lds: bool,
    /// The loads from constant memory.
    pub constant_loads: Vec<Value>,
    /// The number of each call's last result that is read, if past the first.
    last_results: FxHashMap<Value, u32>,
    /// For a short load, the mask of the words that unmerges and truncations take from it, and how many of those there are.
    pieces: Vec<(u8, u8)>,
}

impl Usage {
    pub fn new(function: &Function, shape: &Shape, uniformity: &Uniformity) -> Usage {
        let count = function.value_count();
        let (counts, users) = (vec![0; count], (0..count as u32).map(Value).collect());
        let mut usage = Usage {
            counts,
            users,
            escaping: BitSet::default(),
            halves: FxHashMap::default(),
            parameters: FxHashMap::default(),
            long_loops: BitSet::default(),
            loads_to_lds: false,
            may_fill_lds: false,
            constant_loads: Vec::new(),
            last_results: FxHashMap::default(),
            pieces: vec![(0, 0); count],
        };
        for each in shape.loops.iter() {
            let mut sizes = shape.loops.blocks(each).iter().map(|&block| function.blocks[block].insts.len() + 1);
            if sizes.try_fold(LONG_LOOP, usize::checked_sub).is_none() {
                usage.long_loops.insert(shape.loops.header(each).index());
            }
        }
        let mut merges = Vec::new();
        let any_divergent_loop = shape.loops.iter().any(|it| uniformity.loop_is_divergent(shape.loops.header(it)));
        for (block, data) in &function.blocks {
            let mut note = |arg: Value, user: Value, at| {
                usage.counts[arg.index()] += 1;
                usage.users[arg.index()] = user;
                if function[arg].op == Op::Param {
                    let common = usage.parameters.entry(arg).or_insert(at);
                    *common = shape.dominators.common(*common, at);
                }
                let is_divergent = |it| uniformity.loop_is_divergent(shape.loops.header(it));
                if any_divergent_loop
                    && function[arg].block != at
                    && shape.loops_left(function[arg].block, at).any(is_divergent)
                {
                    usage.escaping.insert(arg.index());
                }
            };
            data.terminator.args().iter().for_each(|&arg| note(arg, arg, block));
            for &phi in &data.phis {
                function.incoming(phi).for_each(|(pred, arg)| note(arg, phi, pred));
            }
            for &value in &data.insts {
                for arg in function.args(value) {
                    note(arg, value, block);
                }
                match function[value].op {
                    Op::Merge => merges.push(value),
                    op @ (Op::Unmerge | Op::Trunc) => {
                        let (load, first) =
                            (function.arg(value, 0), if op == Op::Trunc { 0 } else { function[value].imm });
                        let ty = function[load].ty;
                        if matches!(function[load].op, Op::Load | Op::TexelLoad)
                            && ty.bits() <= 128
                            && !(op == Op::Trunc && ty.is_vector())
                        {
                            let (words, count) = &mut usage.pieces[load.index()];
                            (first / 32..(first + function[value].ty.bits()).div_ceil(32))
                                .for_each(|word| *words |= 1 << word);
                            *count = count.saturating_add(1);
                        }
                    }
                    Op::LoadToLds | Op::BufferLoadToLds => {
                        usage.loads_to_lds |= !function[value].flags.has(wavec_ir::Flags::UNTRACKED);
                        usage.may_fill_lds = true;
                    }
                    Op::Call | Op::Assembly => usage.may_fill_lds = true,
                    Op::Load if function.space_of(value) == AddressSpace::Constant => usage.constant_loads.push(value),
                    Op::Result if function[function.arg(value, 0)].op == Op::Call => {
                        let last = usage.last_results.entry(function.arg(value, 0)).or_default();
                        *last = function[value].imm.max(*last);
                    }
                    _ => {}
                }
            }
        }
        merges.into_iter().for_each(|merge| usage.find_halves(function, merge));
        usage
    }

    fn find_halves(&mut self, function: &Function, merge: Value) {
        let (mut offset, mut low) = (0, None);
        for piece in function.args(merge) {
            let source = self.sole_source(function, piece);
            match (offset % 32, low.take(), source) {
                (0, ..) => low = source,
                (16, Some(low), Some(high)) if function[low].block == function[high].block => {
                    self.halves.insert(low, Half { partner: high, high: false });
                    self.halves.insert(high, Half { partner: low, high: true });
                }
                _ => {}
            }
            offset += function[piece].ty.bits();
        }
    }

    /// The instruction behind a 16-bit piece, if nothing else can see its result.
    fn sole_source(&self, function: &Function, mut piece: Value) -> Option<Value> {
        while function[piece].ty.bits() == 16 && self.is_single(piece) && !self.escapes(piece) {
            if function[piece].op != Op::Bitcast {
                return (function[piece].op > Op::Result).then_some(piece);
            }
            piece = function.arg(piece, 0);
        }
        None
    }

    #[inline]
    pub fn count(&self, value: Value) -> u32 {
        self.counts[value.index()]
    }

    #[inline]
    pub fn is_single(&self, value: Value) -> bool {
        self.count(value) == 1
    }

    /// The mask of a short load's words that are read, unless something reads it whole.
    pub fn words_read(&self, load: Value) -> Option<u8> {
        let (words, count) = self.pieces[load.index()];
        (count > 0 && u32::from(count) == self.count(load)).then_some(words)
    }

    /// The value itself if only terminators use it, or nothing.
    pub fn last_user(&self, value: Value) -> Value {
        self.users[value.index()]
    }

    pub fn is_long_loop(&self, header: Block) -> bool {
        self.long_loops.contains(header.index())
    }

    pub fn sole_user(&self, value: Value) -> Option<Value> {
        Some(self.users[value.index()]).filter(|&user| user != value && self.is_single(value))
    }

    /// Whether it is used after lanes have left its loop at different times. Its operands may then have moved on, so
    /// nothing may read through it.
    #[inline]
    pub fn escapes(&self, value: Value) -> bool {
        self.escaping.contains(value.index())
    }

    pub fn result_count(&self, function: &Function, call: Value) -> u32 {
        self.last_results.get(&call).map_or(function[call].ty.dwords(), |last| last + 1)
    }

    pub fn first_needed(&self, parameter: Value) -> Block {
        self.parameters[&parameter]
    }

    pub fn half(&self, value: Value) -> Option<Half> {
        self.halves.get(&value).copied()
    }
}
