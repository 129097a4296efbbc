//! Division of wide integers and the float remainder, as loops that find one bit of the quotient each time round.

use wavec_ir::IntPredicate::*;
use wavec_ir::Op::*;
use wavec_ir::{Flags, FloatPredicate as Is, Op, Type, Value};

use super::Lowerer;
use crate::emit::Emit;

pub fn lower(out: &mut Lowerer, value: Value) -> Value {
    let (inst, [a, b]) = (out.function()[value], out.operands(value));
    let scalar =
        |out: &mut Lowerer, a, b| if inst.op == FRem { remainder(out, a, b) } else { divide(out, inst.op, a, b) };
    if !inst.ty.is_vector() {
        return scalar(out, a, b);
    }
    let lane = |lane: u32| {
        let [a, b] = [a, b].map(|vector| out.0.unmerge(inst.ty.element(), vector, lane * inst.ty.element_bits()));
        scalar(out, a, b)
    };
    let lanes: Vec<Value> = (0..inst.ty.lanes()).map(lane).collect();
    out.0.merge(inst.ty, &lanes)
}

fn divide(out: &mut Lowerer, op: Op, n: Value, d: Value) -> Value {
    if matches!(op, SDiv | SRem) {
        let [n_sign, d_sign] = [n, d].map(|operand| out.sign_mask(operand));
        let (n, d) = (out.apply_sign(n, n_sign), out.apply_sign(d, d_sign));
        let size = divide(out, if op == SDiv { UDiv } else { URem }, n, d);
        let sign = if op == SDiv { out.op(Xor, n_sign, d_sign) } else { n_sign };
        return out.apply_sign(size, sign);
    }
    // The divisor is moved up under the dividend's leading bit, and comes down a place each time round.
    let [n_zeros, d_zeros] = [n, d].map(|operand| {
        let nonzero = out.op(Or, operand, 1);
        let zeros = out.unary(Ctlz, nonzero);
        out.cast(Trunc, Type::I32, zeros)
    });
    let places = out.op(Sub, d_zeros, n_zeros);
    let places = out.op(SMax, places, 0);
    let first = [out.constant(out.ty(n), 0), n, out.op(Shl, d, places), places];
    let [quotient, remainder, ..] = out.repeat(first, |out, [quotient, remainder, d, places]| {
        let (fits, less, doubled) = (out.icmp(Uge, remainder, d), out.op(Sub, remainder, d), out.op(Shl, quotient, 1));
        let digit = out.cast(ZExt, out.ty(n), fits);
        let next =
            [out.op(Or, doubled, digit), out.select(fits, less, remainder), out.op(LShr, d, 1), out.op(Sub, places, 1)];
        (next, out.icmp(Ne, places, 0))
    });
    if op == UDiv { quotient } else { remainder }
}

/// Takes away the largest `y * 2^k` that fits until none does. By Sterbenz's lemma each subtraction is exact.
fn remainder(out: &mut Lowerer, x: Value, y: Value) -> Value {
    let ty = out.ty(x);
    if ty.bits() == 16 {
        let [x, y] = [x, y].map(|operand| out.cast(FpExt, Type::F32, operand));
        let result = remainder(out, x, y);
        return out.cast(FpTrunc, ty, result);
    }
    let [x_size, y_size] = [x, y].map(|operand| out.unary(FAbs, operand));
    let (is_finite, is_divisor) = (out.fcmp(Is::OLT, x_size, f64::INFINITY), out.fcmp(Is::OGT, y_size, 0.0));
    let is_defined = out.op(And, is_finite, is_divisor);
    let first = out.choose(ty, is_defined, x_size, f64::NAN);
    let y_exponent = exponent(out, y_size);
    let [rest] = out.repeat([first], |out, [rest]| {
        let exponent = exponent(out, rest);
        let places = out.op(Sub, exponent, y_exponent);
        let aligned = out.op(FLdexp, y_size, places);
        let (too_large, halved) = (out.fcmp(Is::OGT, aligned, rest), out.op(FMul, aligned, 0.5));
        let multiple = out.select(too_large, halved, aligned);
        let (fits, less) = (out.fcmp(Is::OGE, rest, y_size), out.op(FSub, rest, multiple));
        let rest = out.select(fits, less, rest);
        ([rest], out.fcmp(Is::OGE, rest, y_size))
    });
    out.op(FCopySign, rest, x)
}

fn exponent(out: &mut Lowerer, x: Value) -> Value {
    let fraction = out.unary(FFrexp, x);
    out.emit(Result, Type::I32, &[fraction], 1, Flags::NONE)
}
