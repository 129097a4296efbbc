//! Sorts types into the few classes that rules tell apart.

use wavec_ir::{AddressSpace, Kind, Type};

/// The most bits that one register tuple holds.
pub const MAX_REGISTER_BITS: u32 = 1024;

/// An offset in the low dword, and a buffer resource above it.
pub const FAT_POINTER: Type = Type::pointer(AddressSpace::BufferFat);
pub const RESOURCE: Type = Type::pointer(AddressSpace::BufferResource);

/// A set of classes. A type is in exactly one of those up to `VOID`, and perhaps in the two after it.
pub type Classes = u32;

pub const I1: Classes = 1;
pub const I8: Classes = 1 << 1;
pub const I16: Classes = 1 << 2;
pub const I32: Classes = 1 << 3;
pub const I64: Classes = 1 << 4;
/// Integers of any other width that is no multiple of 32.
pub const ODD: Classes = 1 << 5;
/// Integers of three or more whole dwords.
pub const WIDE: Classes = 1 << 6;
pub const F16: Classes = 1 << 7;
pub const BF16: Classes = 1 << 8;
pub const F32: Classes = 1 << 9;
pub const F64: Classes = 1 << 10;
/// Pointers of 32 or 64 bits.
pub const POINTER: Classes = 1 << 11;
pub const BUFFER_POINTER: Classes = 1 << 12;
pub const V2I16: Classes = 1 << 13;
pub const V2F16: Classes = 1 << 14;
pub const V2BF16: Classes = 1 << 15;
pub const V2F32: Classes = 1 << 16;
/// Three or more lanes, here and in the next three.
pub const VNI16: Classes = 1 << 17;
pub const VNF16: Classes = 1 << 18;
pub const VNBF16: Classes = 1 << 19;
pub const VNF32: Classes = 1 << 20;
pub const OTHER_VECTOR: Classes = 1 << 21;
pub const VOID: Classes = 1 << 22;
/// Types that a register, a tuple or a lane mask holds.
pub const REGISTER: Classes = 1 << 23;
/// Vectors that fill one or two dwords with lanes of under 32 bits.
pub const PACKED_BITS: Classes = 1 << 24;

pub const ANY: Classes = !0;
pub const NARROW: Classes = I1 | I8 | I16 | ODD;
pub const INTEGER: Classes = NARROW | I32 | I64 | WIDE;
pub const HALF: Classes = F16 | BF16;
pub const VECTOR: Classes = V2I16 | V2F16 | V2BF16 | V2F32 | VNI16 | VNF16 | VNBF16 | VNF32 | OTHER_VECTOR;

#[inline]
pub fn is_register(ty: Type) -> bool {
    let bits = ty.bits();
    if ty.element_bits() == 1 {
        return bits == 1;
    }
    // Held together, a varying offset would make the resource seem to vary too.
    if ty.element() == FAT_POINTER {
        return false;
    }
    if bits < 32 { bits == 8 || bits == 16 } else { bits.is_multiple_of(32) && bits <= MAX_REGISTER_BITS }
}

/// The narrowest register that holds this many bits, lane masks apart.
pub fn register_bits(bits: u32) -> u32 {
    if bits <= 16 { bits.next_multiple_of(8) } else { bits.next_multiple_of(32) }
}

#[inline]
pub fn classes_of(ty: Type) -> Classes {
    match ty {
        Type::I32 => I32 | REGISTER,
        Type::F32 => F32 | REGISTER,
        _ => rarer_classes_of(ty),
    }
}

fn rarer_classes_of(ty: Type) -> Classes {
    let register = if is_register(ty) { REGISTER } else { 0 };
    if ty.is_vector() {
        let (pair, longer) = match ty.element() {
            Type::I16 => (V2I16, VNI16),
            Type::F16 => (V2F16, VNF16),
            Type::BF16 => (V2BF16, VNBF16),
            Type::F32 => (V2F32, VNF32),
            _ => (OTHER_VECTOR, OTHER_VECTOR),
        };
        let packed = register != 0 && ty.element_bits() < 32 && matches!(ty.bits(), 32 | 64);
        return register | if packed { PACKED_BITS } else { 0 } | if ty.lanes() == 2 { pair } else { longer };
    }
    register
        | match (ty.kind(), ty.bits()) {
            (Kind::Int, 1) => I1,
            (Kind::Int, 8) => I8,
            (Kind::Int, 16) => I16,
            (Kind::Int, 64) => I64,
            (Kind::Int, bits) if bits.is_multiple_of(32) => WIDE,
            (Kind::Int, _) => ODD,
            (Kind::Float, 16) => F16,
            (Kind::Float, _) => F64,
            (Kind::BFloat, _) => BF16,
            (Kind::Pointer, 32 | 64) => POINTER,
            (Kind::Pointer, _) => BUFFER_POINTER,
            (Kind::Void, _) => VOID,
        }
}
