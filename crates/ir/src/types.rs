//! One-word types.

use std::fmt;

/// LLVM's address space numbers for AMDGPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    #[default]
    Flat,
    Global,
    Region,
    Local,
    Constant,
    Private,
    Constant32,
    BufferFat,
    BufferResource,
    BufferStrided,
}

impl AddressSpace {
    #[inline]
    pub const fn from_number(number: u32) -> Option<AddressSpace> {
        use AddressSpace::*;
        const ALL: [AddressSpace; 10] =
            [Flat, Global, Region, Local, Constant, Private, Constant32, BufferFat, BufferResource, BufferStrided];
        if number < 10 { Some(ALL[number as usize]) } else { None }
    }

    pub const fn pointer_bits(self) -> u32 {
        match self {
            Self::Flat | Self::Global | Self::Constant => 64,
            Self::Region | Self::Local | Self::Private | Self::Constant32 => 32,
            Self::BufferResource => 128,
            Self::BufferFat => 160,
            Self::BufferStrided => 192,
        }
    }

    /// The type of the offset that `PtrAdd` takes.
    pub const fn offset_type(self) -> Type {
        if self.pointer_bits() == 64 { Type::I64 } else { Type::I32 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Int,
    /// IEEE half, single or double.
    Float,
    BFloat,
    Pointer,
}

/// A scalar, or a vector of two or more scalars. A vector's lanes are packed from bit 0 upward with no padding.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

const LANES_SHIFT: u32 = 19;
const SPACE_SHIFT: u32 = 15;
const KIND_SHIFT: u32 = 12;

impl Type {
    pub const MAX_INT_BITS: u32 = 2048;
    pub const MAX_LANES: u32 = 4096;

    pub const VOID: Type = Type::scalar(Kind::Void, 0);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const F16: Type = Type::scalar(Kind::Float, 16);
    pub const BF16: Type = Type::scalar(Kind::BFloat, 16);
    pub const F32: Type = Type::scalar(Kind::Float, 32);
    pub const F64: Type = Type::scalar(Kind::Float, 64);
    pub const V2I16: Type = Type::I16.with_lanes(2);
    pub const V2F16: Type = Type::F16.with_lanes(2);
    pub const V2BF16: Type = Type::BF16.with_lanes(2);
    pub const V2F32: Type = Type::F32.with_lanes(2);

    const fn scalar(kind: Kind, bits: u32) -> Type {
        Type(bits | (kind as u32) << KIND_SHIFT)
    }

    #[inline]
    pub const fn int(bits: u32) -> Type {
        debug_assert!(bits >= 1 && bits <= Self::MAX_INT_BITS);
        Type::scalar(Kind::Int, bits)
    }

    #[inline]
    pub const fn pointer(space: AddressSpace) -> Type {
        Type(Type::scalar(Kind::Pointer, space.pointer_bits()).0 | (space as u32) << SPACE_SHIFT)
    }

    /// This type's element, `lanes` times. One lane gives the scalar.
    #[inline]
    pub const fn with_lanes(self, lanes: u32) -> Type {
        debug_assert!(lanes >= 1 && lanes <= Self::MAX_LANES);
        Type(self.element().0 | (lanes - 1) << LANES_SHIFT)
    }

    /// As many lanes of another element.
    #[inline]
    pub const fn with_element(self, element: Type) -> Type {
        element.with_lanes(self.lanes())
    }

    #[inline]
    pub const fn element(self) -> Type {
        Type(self.0 & ((1 << LANES_SHIFT) - 1))
    }

    #[inline]
    pub const fn lanes(self) -> u32 {
        (self.0 >> LANES_SHIFT) + 1
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 >> LANES_SHIFT != 0
    }

    /// The kind of the element.
    #[inline]
    pub const fn kind(self) -> Kind {
        match self.0 >> KIND_SHIFT & 7 {
            1 => Kind::Int,
            2 => Kind::Float,
            3 => Kind::BFloat,
            4 => Kind::Pointer,
            _ => Kind::Void,
        }
    }

    #[inline]
    pub const fn is_int(self) -> bool {
        matches!(self.kind(), Kind::Int)
    }

    /// IEEE or bfloat elements.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Float | Kind::BFloat)
    }

    #[inline]
    pub const fn is_pointer(self) -> bool {
        matches!(self.kind(), Kind::Pointer)
    }

    /// The address space of pointer elements.
    #[inline]
    pub const fn space(self) -> Option<AddressSpace> {
        if self.is_pointer() { AddressSpace::from_number(self.0 >> SPACE_SHIFT & 15) } else { None }
    }

    #[inline]
    pub const fn element_bits(self) -> u32 {
        self.0 & ((1 << KIND_SHIFT) - 1)
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    /// The bytes that a store writes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    #[inline]
    pub const fn dwords(self) -> u32 {
        self.bits().div_ceil(32)
    }

    /// Integers of the same width and lane count.
    #[inline]
    pub const fn as_int(self) -> Type {
        self.with_element(Type::int(self.element_bits()))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            return write!(f, "<{} x {}>", self.lanes(), self.element());
        }
        match (self.kind(), self.bits(), self.space()) {
            (Kind::Void, ..) => f.write_str("void"),
            (Kind::Int, bits, _) => write!(f, "i{bits}"),
            (Kind::Float, 16, _) => f.write_str("half"),
            (Kind::Float, 32, _) => f.write_str("float"),
            (Kind::Float, ..) => f.write_str("double"),
            (Kind::BFloat, ..) => f.write_str("bfloat"),
            (Kind::Pointer, _, None | Some(AddressSpace::Flat)) => f.write_str("ptr"),
            (Kind::Pointer, _, Some(space)) => write!(f, "ptr addrspace({})", space as u32),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
