//! Reductions over a wave, as a scalar loop that takes one active lane each time round.

use wavec_base::{Diagnostic, Result};
use wavec_ir::{Flags, IntPredicate, Intrinsic, Op, Type, Value};

use super::Lowerer;
use crate::emit::Emit;

pub fn reduce(out: &mut Lowerer, value: Value, mask_type: Type) -> Result<Value> {
    let (ty, [data, op]) = (out.ty(value), out.operands(value));
    let op = out.function().as_constant(op).and_then(|number| Op::ALL.get(number as usize).copied());
    let is_number = !ty.is_vector() && ty.bits() <= 64;
    let identity = match op.filter(|_| is_number) {
        Some(Op::Add | Op::Sub | Op::Or | Op::Xor | Op::UMax) if ty.is_int() => out.constant(ty, 0),
        Some(Op::And | Op::UMin) if ty.is_int() => out.constant(ty, -1),
        Some(Op::SMax) if ty.is_int() => out.bit(ty, ty.bits() - 1),
        Some(Op::SMin) if ty.is_int() => out.constant(ty, wavec_ir::low_mask(ty.bits() - 1)),
        Some(Op::FAdd) if ty.is_float() => out.constant(ty, -0.0),
        Some(Op::FSub) if ty.is_float() => out.constant(ty, 0.0),
        Some(Op::FMinNum | Op::FMaxNum) if ty.is_float() => out.constant(ty, f64::NAN),
        _ => return Err(Diagnostic::at(out.0.loc, format!("this reduction over a wave is not supported on {ty}"))),
    };
    let all = out.constant(Type::I1, 1);
    let active = out.intrinsic(Intrinsic::Ballot, mask_type, &[all]);
    let [total, _] = out.repeat([identity, active], |out, [total, left]| {
        let lane = out.emit(Op::Cttz, mask_type, &[left], 0, Flags::ZERO_POISON);
        let (lane, below) = (out.resize(Op::ZExt, Type::I32, lane), out.op(Op::Sub, left, 1));
        let (term, left) = (out.intrinsic(Intrinsic::ReadLane, ty, &[data, lane]), out.op(Op::And, left, below));
        ([out.op(op.expect("it has an identity"), total, term), left], out.icmp(IntPredicate::Ne, left, 0))
    });
    Ok(total)
}
