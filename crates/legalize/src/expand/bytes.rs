//! Vectors of bytes, four lanes to a dword, where that beats taking them apart.

use wavec_ir::Op::*;
use wavec_ir::{Function, Op, Type, Value};

use crate::capabilities::Capabilities;
use crate::emit::Emit;
use crate::legalizer::{Legalizer, Values};

const EACH_BYTE: u32 = 0x0101_0101;
const SIGNS: u32 = 0x80 * EACH_BYTE;

pub fn is_bytes(function: &Function, _: Capabilities, value: Value) -> bool {
    let ty = function[function.arg(value, 0)].ty;
    ty.element() == Type::I8 && ty.lanes() > 2
}

pub fn is_even_shift(function: &Function, has: Capabilities, value: Value) -> bool {
    let amounts = function.arg(value, 1);
    let amount = |lane| function.constant_bits(amounts, lane * 8, 8);
    is_bytes(function, has, value)
        && function[amounts].op == Const
        && function[amounts].ty == function[value].ty
        && (0..function[value].ty.lanes()).all(|lane| amount(lane) == amount(0) % 8)
}

fn each_dword(l: &mut Legalizer, value: Value, compute: impl Fn(&mut Legalizer, Op, Value, Value) -> Value) -> Value {
    let (inst, [a, b]) = (l.function()[value], l.operands(value));
    let pairs = l.dwords(a).into_iter().zip(l.dwords(b));
    let results: Values = pairs.map(|(a, b)| compute(l, inst.op, a, b)).collect();
    l.assemble(inst.ty, &results)
}

/// With the sign bits set aside, no carry leaves its byte (Warren, "Hacker's Delight", "Multibyte Add").
pub fn sum(l: &mut Legalizer, value: Value) -> Value {
    each_dword(l, value, |l, op, a, b| {
        let first = if op == Add { l.op(And, a, !SIGNS) } else { l.op(Or, a, SIGNS) };
        let (second, mut signs) = (l.op(And, b, !SIGNS), l.op(Xor, a, b));
        if op == Sub {
            signs = l.not(signs);
        }
        let (rest, signs) = (l.op(op, first, second), l.op(And, signs, SIGNS));
        l.op(Xor, rest, signs)
    })
}

/// The low byte of a 16-bit product depends on the factors' low bytes alone.
pub fn product(l: &mut Legalizer, value: Value) -> Value {
    each_dword(l, value, |l, _, a, b| {
        let [even, odd] = [0, 8].map(|shift| {
            let [a, b] = [a, b].map(|dword| {
                let moved = if shift == 0 { dword } else { l.op(LShr, dword, shift) };
                l.extract(Type::V2I16, moved, 0)
            });
            l.op(Mul, a, b)
        });
        let bytes =
            [(even, 0), (odd, 0), (even, 16), (odd, 16)].map(|(pair, offset)| l.extract(Type::I8, pair, offset));
        l.assemble(Type::I32, &bytes)
    })
}

/// A logical shift of every lane by one constant.
pub fn shift(l: &mut Legalizer, value: Value) -> Value {
    let amount = l.function().constant_bits(l.function().arg(value, 1), 0, 8) as u32;
    each_dword(l, value, |l, op, a, _| {
        let (shifted, kept) = (l.op(op, a, amount), if op == Shl { 0xffu8 << amount } else { 0xff >> amount });
        l.op(And, shifted, u32::from(kept) * EACH_BYTE)
    })
}

/// Two bytes go to the tops of 16-bit lanes, and one packed shift brings them down with their signs.
pub fn sign_extend_pair(l: &mut Legalizer, value: Value) -> Value {
    let ([bytes], spare) = (l.operands(value), l.function_mut().undef(Type::I8));
    let [low, high] = [0, 8].map(|offset| l.extract(Type::I8, bytes, offset));
    let raised = l.assemble(Type::V2I16, &[spare, low, spare, high]);
    l.op(AShr, raised, 8)
}

pub fn is_from_bytes(function: &Function, _: Capabilities, value: Value) -> bool {
    function[function.arg(value, 0)].ty.element() == Type::I8
}
