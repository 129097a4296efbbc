//! Gives 64-bit divisions a short way for operands that turn out to fit 32 bits, as indices mostly do.
//!
//! ```text
//! q = sdiv i64 a, b    =>    if (a | b) >> 32 == 0 { zext (udiv (trunc a), (trunc b)) } else { sdiv a, b }
//! ```
//!
//! The short way takes about a quarter of the instructions. A quotient and a remainder in one block share one test.

use rustc_hash::FxHashMap;
use wavec_ir::Op::*;
use wavec_ir::{Function, IntPredicate, KnownBits, Type, Value};

use super::{Lowerer, rebuild_block};
use crate::emit::Emit;

pub fn run(function: &mut Function) {
    let mut known = KnownBits::default();
    for block in function.blocks.keys() {
        if !function.blocks[block].insts.iter().any(|&value| gains(function, &mut known, value)) {
            continue;
        }
        let mut done = FxHashMap::default();
        let bypassed = rebuild_block(function, block, |out, value| {
            if !gains(out.function(), &mut known, value) {
                out.0.keep(value);
                return Ok(());
            }
            let (op, operands) = (out.function()[value].op, out.operands(value));
            let signed = matches!(op, SDiv | SRem);
            let [quotient, remainder] =
                *done.entry((signed, operands)).or_insert_with(|| bypass(out, signed, operands));
            out.0.function.replace(value, if matches!(op, UDiv | SDiv) { quotient } else { remainder });
            Ok(())
        });
        bypassed.expect("nothing is refused");
    }
}

/// The legalizer does better with a constant divisor, and with operands that are known to be short.
fn gains(function: &Function, known: &mut KnownBits, value: Value) -> bool {
    let inst = &function[value];
    if !matches!(inst.op, UDiv | SDiv | URem | SRem) || inst.ty != Type::I64 {
        return false;
    }
    let [n, d] = function.operands(value).map(|operand| known.of(function, operand));
    let is_short = n.unsigned_bits() <= 32 || matches!(inst.op, SDiv | SRem) && n.signed_bits() <= 32;
    !is_short && d.as_constant().is_none() && (n.ones | d.ones) >> 32 == 0
}

/// The quotient and the remainder. The one that nobody uses is swept away.
fn bypass(out: &mut Lowerer, signed: bool, [n, d]: [Value; 2]) -> [Value; 2] {
    let either = out.op(Or, n, d);
    let high = out.0.unmerge(Type::I32, either, 32);
    let is_short = out.icmp(IntPredicate::Eq, high, 0);
    out.branch(is_short, |out, is_short| {
        let [n, d] = [n, d].map(|operand| if is_short { out.cast(Trunc, Type::I32, operand) } else { operand });
        (if signed && !is_short { [SDiv, SRem] } else { [UDiv, URem] }).map(|op| {
            let result = out.op(op, n, d);
            out.cast(ZExt, Type::I64, result)
        })
    })
}
