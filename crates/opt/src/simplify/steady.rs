//! Finds the phis of a loop that never change, by assuming so and evaluating one trip.
//!
//! ```text
//! i = phi 0, k
//! j = add i, 1                     =>     i = 0
//! k = select (j < 1), j, 0
//! ```
//!
//! A software pipeline with one buffer counts its buffers like this, and all its LDS addresses follow from the count.

use wavec_ir::{Op, Value, low_mask};

use super::Simplifier;
use super::constant::integer;

/// The instructions looked at for one phi.
const MAX_STEPS: u32 = 24;

/// A constant, added to a value from outside the loop if there is one.
#[derive(Clone, Copy, PartialEq)]
struct Fixed(Option<Value>, u64);

struct Trial {
    phi: Value,
    assumed: Option<Fixed>,
    steps: u32,
}

impl Simplifier<'_> {
    /// For a loop's header, before its body is visited. A phi that depends on a later one takes a second round.
    pub(super) fn fold_steady_phis(&mut self) {
        for _ in 0..2 {
            let mut changed = false;
            for index in 0..self.function.blocks[self.block].phis.len() {
                let phi = self.function.blocks[self.block].phis[index];
                if let Some(first) = self.steady_value(phi) {
                    self.function.replace(phi, first);
                    self.add_uses(first, self.uses[phi.index()]);
                    changed = true;
                }
            }
            if !changed {
                break;
            }
        }
    }

    fn steady_value(&self, phi: Value) -> Option<Value> {
        let (function, ty) = (&*self.function, self.ty(phi));
        if function[phi].op != Op::Phi || ty.is_vector() || !(ty.is_int() || ty.is_pointer()) || ty.bits() > 64 {
            return None;
        }
        let mut incoming = function.incoming(phi);
        let (Some(a), Some(b), None) = (incoming.next(), incoming.next(), incoming.next()) else { return None };
        let (entry, back) = if self.shape.dominators.dominates(self.block, a.0) { (b, a) } else { (a, b) };
        if self.shape.dominators.dominates(self.block, entry.0) || !self.shape.dominators.dominates(self.block, back.0)
        {
            return None;
        }
        let mut trial = Trial { phi, assumed: None, steps: 0 };
        trial.assumed = Some(self.evaluate_trip(entry.1, &mut trial)?);
        (self.evaluate_trip(back.1, &mut trial) == trial.assumed).then_some(entry.1)
    }

    fn evaluate_trip(&self, value: Value, trial: &mut Trial) -> Option<Fixed> {
        let (function, inst) = (&*self.function, &self.function[value]);
        trial.steps += 1;
        if value == trial.phi {
            return trial.assumed;
        } else if inst.ty.is_vector() || inst.ty.bits() > 64 || trial.steps > MAX_STEPS {
            return None;
        } else if let Some(bits) = function.as_constant(value) {
            return Some(Fixed(None, bits));
        }
        let is_outside = inst.op.is_floating() || !self.shape.dominators.dominates(self.block, inst.block);
        if is_outside && (inst.op != Op::PtrAdd || self.constant_arg(value, 1).is_none()) {
            return Some(Fixed(Some(value), 0));
        }
        let mut number = |index: usize| match self.evaluate_trip(self.arg(value, index), trial)? {
            Fixed(None, bits) => Some(bits),
            _ => None,
        };
        let Fixed(base, bits) = match inst.op {
            Op::Select => {
                let side = if number(0)? != 0 { 1 } else { 2 };
                return self.evaluate_trip(self.arg(value, side), trial);
            }
            Op::PtrAdd if self.ty(self.arg(value, 1)).bits() == inst.ty.bits() => {
                let offset = number(1)?;
                let Fixed(base, bits) = self.evaluate_trip(self.arg(value, 0), trial)?;
                Fixed(base, bits.wrapping_add(offset))
            }
            op if op != Op::PtrAdd && crate::cost::is_integer_arithmetic(op) && function.arg_count(value) <= 2 => {
                let operands = [number(0)?, if function.arg_count(value) == 2 { number(1)? } else { 0 }, 0];
                Fixed(None, integer(inst, self.ty(self.arg(value, 0)).bits(), operands)?)
            }
            _ => return None,
        };
        Some(Fixed(base, bits & low_mask(inst.ty.bits())))
    }
}
