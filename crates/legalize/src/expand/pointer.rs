//! Casts between address spaces, and buffer fat pointers.

use wavec_ir::AddressSpace::*;
use wavec_ir::IntPredicate::Ne;
use wavec_ir::{AddressSpace, Flags, Intrinsic, Op, Type, Value};

use crate::capabilities::Capabilities;
use crate::class::{FAT_POINTER, RESOURCE};
use crate::emit::Emit;
use crate::legalizer::Legalizer;

/// The high half of flat pointers into LDS or private memory.
pub fn aperture(l: &mut Legalizer, space: AddressSpace) -> Value {
    l.intrinsic(if space == Local { Intrinsic::SharedAperture } else { Intrinsic::PrivateAperture }, Type::I32, &[])
}

pub fn widen_constant_pointer(l: &mut Legalizer, ty: Type, pointer: Value) -> Value {
    let high = l.function().attributes.string("amdgpu-32bit-address-high-bits").and_then(|text| {
        text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| u32::from_str_radix(digits, 16).ok())
    });
    let high = l.constant(Type::I32, high.unwrap_or(0));
    l.assemble(ty, &[pointer, high])
}

/// Null is zero in the flat space, but all ones in LDS and private memory.
pub fn cast_space(l: &mut Legalizer, value: Value) -> Value {
    let (ty, [pointer]) = (l.ty(value), l.operands(value));
    let (from, to) = (l.ty(pointer).space().unwrap_or_default(), ty.space().unwrap_or_default());
    let (cast, old_null, new_null) = match (from, to) {
        (Flat | Global | Constant, Flat | Global | Constant | Constant32) => return l.extract(ty, pointer, 0),
        (Constant32, Flat | Global | Constant) => return widen_constant_pointer(l, ty, pointer),
        (Flat, Local | Private) => (l.extract(ty, pointer, 0), 0, -1),
        (Local | Private, Flat) if l.has.has(Capabilities::FLAT) => {
            let high = aperture(l, from);
            (l.assemble(ty, &[pointer, high]), -1, 0)
        }
        (Local | Private, Flat) => return l.refuse(value, super::memory::NO_FLAT.into()),
        (BufferResource, BufferFat) => {
            let start = l.constant(Type::I32, 0);
            return l.assemble(ty, &[start, pointer]);
        }
        (BufferFat | BufferResource | BufferStrided, _) | (_, BufferFat | BufferResource | BufferStrided) => {
            return l.unsupported(value);
        }
        // No byte has an address in both spaces, so the result is poison.
        _ => return l.function_mut().undef(ty),
    };
    let known = l.known(pointer);
    if (if old_null == 0 { known.ones } else { known.zeros }) != 0 {
        return cast;
    }
    let is_valid = l.icmp(Ne, pointer, old_null);
    l.choose(ty, is_valid, cast, new_null)
}

pub fn add_to_fat(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [pointer, bytes]) = (l.function()[value], l.operands(value));
    if inst.ty != FAT_POINTER {
        return l.unsupported(value);
    }
    let (offset, resource) = (l.extract(Type::I32, pointer, 0), l.extract(RESOURCE, pointer, 32));
    let offset = l.emit(Op::Add, Type::I32, &[offset, bytes], 0, inst.flags & Flags::NUW);
    l.assemble(FAT_POINTER, &[offset, resource])
}

pub fn dynamic_alloca(l: &mut Legalizer, value: Value) -> Value {
    let [size] = l.operands(value);
    let size = l.resize(Op::ZExt, Type::I32, size);
    l.rebuild(value, l.ty(value), &[size])
}
