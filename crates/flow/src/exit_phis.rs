//! Carries scalars and booleans out of divergent loops.
//!
//! A scalar register holds only the value of the wave's last trip, and a comparison clears the bits of lanes that have
//! left. So each use of such a value outside the loop is made to read a divergent phi at the exit, which every lane fills
//! as it leaves. This is loop-closed SSA, for just the values that need it. Needs dedicated exits.

use wavec_base::{Block, Loop};
use wavec_ir::{Function, Type, Value};

use crate::{Shape, Uniformity};

pub fn insert_exit_phis(function: &mut Function, shape: &Shape, uniformity: &mut Uniformity) {
    if !uniformity.has_divergent_loop() {
        return;
    }
    let mut closer = Closer { function, shape, uniformity, made: Default::default(), unfinished: Vec::new() };
    for &block in shape.loops.order() {
        closer.unfinished.extend(&closer.function.blocks[block].phis);
        for index in 0..closer.function.blocks[block].insts.len() {
            let value = closer.function.blocks[block].insts[index];
            for index in 0..closer.function.arg_count(value) {
                let arg = closer.function.arg(value, index);
                let closed = closer.close(arg, block);
                if closed != arg {
                    closer.function.set_arg(value, index, closed);
                }
            }
        }
        for index in 0..closer.function.blocks[block].terminator.args().len() {
            let arg = closer.function.resolve(closer.function.blocks[block].terminator.args()[index]);
            closer.function.blocks[block].terminator.args_mut()[index] = closer.close(arg, block);
        }
    }
    while let Some(phi) = closer.unfinished.pop() {
        for index in 0..closer.function.arg_count(phi) {
            let (pred, arg) = closer.function.incoming(phi).nth(index).expect("an entry for each operand");
            let arg = closer.close(arg, pred);
            closer.function.set_arg(phi, index, arg);
        }
    }
}

struct Closer<'a> {
    function: &'a mut Function,
    shape: &'a Shape,
    uniformity: &'a mut Uniformity,
    made: rustc_hash::FxHashMap<(Value, Block), Value>,
    /// Phis whose own operands are still to be closed.
    unfinished: Vec<Value>,
}

impl Closer<'_> {
    /// What a use of `value` in `block` must read.
    #[inline]
    fn close(&mut self, mut value: Value, block: Block) -> Value {
        loop {
            let inst = &self.function[value];
            if inst.block == block || inst.ty.element() != Type::I1 && self.uniformity.is_divergent(value) {
                return value;
            }
            match self.uniformity.divergent_loop_left(self.shape, inst.block, block) {
                Some(left) => value = self.phi_after(left, value, block),
                None => return value,
            }
        }
    }

    /// The phi for `value` in the first dominator of `block` outside the loop: an exit, or where several exits meet.
    fn phi_after(&mut self, left: Loop, value: Value, mut block: Block) -> Value {
        while let Some(parent) = self.shape.dominators.parent(block).filter(|&up| !self.shape.loops.contains(left, up))
        {
            block = parent;
        }
        *self.made.entry((value, block)).or_insert_with(|| {
            let incoming: Vec<_> = self.shape.cfg.preds(block).iter().map(|&pred| (pred, value)).collect();
            let phi = self.function.add_phi(block, self.function[value].ty, &incoming);
            self.uniformity.mark_divergent(phi);
            self.unfinished.push(phi);
            phi
        })
    }
}
