//! Intrinsics that are no instruction, or not on their type.

use wavec_ir::Intrinsic::*;
use wavec_ir::{AddressSpace, Function, IntPredicate, Intrinsic, Op, Type, Value};

use super::{memory, pointer};
use crate::capabilities::Capabilities;
use crate::class::RESOURCE;
use crate::emit::Emit;
use crate::legalizer::{Legalizer, Values};

/// For an intrinsic that moves data between lanes, a bit for each operand that is such data.
fn data_operands(intrinsic: Intrinsic) -> u32 {
    match intrinsic {
        ReadFirstLane | ReadLane | MovDpp8 | Permlane64 => 0b1,
        UpdateDpp | Permlane16 | PermlaneX16 => 0b11,
        WriteLane => 0b101,
        _ => 0,
    }
}

pub fn is_native(function: &Function, _: Capabilities, value: Value) -> bool {
    let ty = function[value].ty;
    match Intrinsic::ALL[function[value].imm as usize] {
        WavefrontSize | IsShared | IsPrivate | MakeBufferRsrc => false,
        MulU24 | MulI24 => ty.bits() == 32,
        intrinsic => data_operands(intrinsic) == 0 || ty.bits() == 32 && ty.element_bits() > 1,
    }
}

pub fn expand(l: &mut Legalizer, value: Value) -> Value {
    let (ty, args) = (l.ty(value), l.args(value));
    match Intrinsic::ALL[l.function()[value].imm as usize] {
        WavefrontSize => l.constant(ty, if l.has.has(Capabilities::WAVE_32) { 32 } else { 64 }),
        IsShared | IsPrivate if !l.has.has(Capabilities::FLAT) => l.refuse(value, memory::NO_FLAT.into()),
        test @ (IsShared | IsPrivate) => {
            let aperture =
                pointer::aperture(l, if test == IsShared { AddressSpace::Local } else { AddressSpace::Private });
            let high = l.extract(Type::I32, args[0], 32);
            l.icmp(IntPredicate::Eq, high, aperture)
        }
        MakeBufferRsrc if ty != RESOURCE => {
            let resource = l.rebuild(value, RESOURCE, &args);
            l.cast(Op::AddrSpaceCast, ty, resource)
        }
        MakeBufferRsrc => {
            let (low, high) = (l.extract(Type::I32, args[0], 0), l.extract(Type::I16, args[0], 32));
            let (high, records) = (l.assemble(Type::I32, &[high, args[1]]), l.resize(Op::ZExt, Type::I32, args[2]));
            l.assemble(ty, &[low, high, records, args[3]])
        }
        low @ (MulU24 | MulI24) => {
            let high = if low == MulU24 { MulHiU24 } else { MulHiI24 };
            let halves = [low, high].map(|half| l.intrinsic(half, Type::I32, &args));
            l.assemble(ty, &halves)
        }
        intrinsic => {
            let dword = |index: u32| {
                let mut parts = args.clone();
                for (_, part) in parts.iter_mut().enumerate().filter(|(at, _)| data_operands(intrinsic) >> at & 1 != 0)
                {
                    *part = l.extract(Type::I32, *part, index * 32);
                }
                l.intrinsic(intrinsic, Type::I32, &parts)
            };
            let dwords: Values = (0..ty.dwords()).map(dword).collect();
            l.assemble(ty, &dwords)
        }
    }
}
