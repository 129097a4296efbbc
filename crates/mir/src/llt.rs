//! MIR's low-level types.

use std::fmt;

use wavec_ir::{AddressSpace, Type};

/// Of a vector of integers, as in LLVM IR.
const MAX_BITS: u32 = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Llt {
    pub lanes: u32,
    pub element_bits: u32,
    /// The address space of pointers.
    pub space: Option<u32>,
}

/// LLVM treats spaces that it does not know as global memory.
pub fn address_space(number: u32) -> AddressSpace {
    AddressSpace::from_number(number).unwrap_or(AddressSpace::Global)
}

impl Llt {
    pub const S1: Llt = Llt::scalar(1);
    pub const S16: Llt = Llt::scalar(16);
    pub const S32: Llt = Llt::scalar(32);
    pub const S64: Llt = Llt::scalar(64);
    pub const V2S16: Llt = Llt::S16.with_lanes(2);

    pub const fn scalar(bits: u32) -> Llt {
        Llt { lanes: 1, element_bits: bits, space: None }
    }

    pub const fn with_lanes(self, lanes: u32) -> Llt {
        Llt { lanes, ..self }
    }

    pub const fn element(self) -> Llt {
        self.with_lanes(1)
    }

    pub const fn bits(self) -> u32 {
        self.lanes * self.element_bits
    }

    /// Reads `s32`, `p1` or `<2 x s16>`, within the limits of the IR's types.
    pub fn parse(text: &str) -> Option<Llt> {
        let (lanes, element) = match text.trim().strip_prefix('<') {
            Some(vector) => vector.strip_suffix('>')?.split_once('x')?,
            None => ("1", text),
        };
        let lanes = lanes.trim().parse().ok().filter(|lanes| (1..=Type::MAX_LANES).contains(lanes))?;
        let (kind, number) = element.trim().split_at_checked(1)?;
        let number = number.parse().ok()?;
        match kind {
            "s" if (1..=Type::MAX_INT_BITS).contains(&number) && number * lanes <= MAX_BITS => {
                Some(Llt::scalar(number).with_lanes(lanes))
            }
            "p" => Some(Llt { lanes, element_bits: address_space(number).pointer_bits(), space: Some(number) }),
            _ => None,
        }
    }

    pub fn of(ty: Type) -> Llt {
        Llt { lanes: ty.lanes(), element_bits: ty.element_bits(), space: ty.space().map(|space| space as u32) }
    }

    /// The type in which LLVM holds such a value: bytes take a whole register, and vectors of them are dwords.
    pub fn holding(ty: Type) -> Llt {
        match ty.bits() {
            1 => Llt::S1,
            8 => Llt::S32,
            16 => Llt::S16,
            _ if matches!(ty.element_bits(), 16 | 32 | 64) && ty.bits().is_multiple_of(32) => Llt::of(ty),
            _ if !ty.is_vector() && ty.bits().is_multiple_of(32) => Llt::of(ty),
            _ => Llt::S32.with_lanes(ty.dwords()),
        }
    }

    pub fn to_type(self) -> Type {
        let element = self.space.map_or(Type::int(self.element_bits), |space| Type::pointer(address_space(space)));
        element.with_lanes(self.lanes)
    }
}

impl fmt::Display for Llt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lanes, self.space) {
            (1, None) => write!(f, "s{}", self.element_bits),
            (1, Some(space)) => write!(f, "p{space}"),
            (lanes, _) => write!(f, "<{lanes} x {}>", self.element()),
        }
    }
}
