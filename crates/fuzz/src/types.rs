//! Types and values of generated kernels, and the numbers that are most likely to show a fault.

use std::fmt::{self, Display, Formatter};

use wavec_base::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    Half,
    /// `bfloat`.
    Brain,
    Single,
    Double,
}

impl Float {
    pub const ALL: [Float; 4] = [Float::Half, Float::Brain, Float::Single, Float::Double];

    pub fn bits(self) -> u32 {
        [16, 16, 32, 64][self as usize]
    }

    fn fraction_bits(self) -> u32 {
        [10, 7, 23, 52][self as usize]
    }

    fn infinity(self) -> u64 {
        (1 << (self.bits() - 1)) - (1 << self.fraction_bits())
    }

    pub fn is_nan(self, bits: u64) -> bool {
        bits & (u64::MAX >> (65 - self.bits())) > self.infinity()
    }

    /// Never a signalling NaN.
    pub fn random_bits(self, random: &mut Random) -> u64 {
        let (fraction_bits, infinity) = (self.fraction_bits(), self.infinity());
        let (unit, fraction) = (1u64 << fraction_bits, random.bits() >> (64 - fraction_bits));
        let one = (infinity / 2) & infinity;
        let near_one = one + random.below(12) as u64 * unit - 4 * unit;
        let magnitude = match random.below(16) {
            0 => *random.pick(&[0, 0, infinity, infinity + unit / 2, 1, unit, infinity - 1]),
            1 => fraction,
            2 | 3 => random.bits() % infinity,
            4..7 => one + random.below(4) as u64 * unit - unit,
            7..10 => near_one + (fraction >> (fraction_bits - 3) << (fraction_bits - 3)),
            _ => near_one + fraction,
        };
        magnitude | u64::from(random.one_in(3)) << (self.bits() - 1)
    }

    fn literal(self, bits: u64) -> String {
        match self {
            Float::Half => format!("0xH{bits:04X}"),
            Float::Brain => format!("0xR{bits:04X}"),
            Float::Single => format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits()),
            Float::Double => format!("0x{bits:016X}"),
        }
    }
}

pub fn random_integer(random: &mut Random, bits: u32) -> u128 {
    let wide = u128::from(random.bits()) << 64 | u128::from(random.bits());
    let power = 1u128 << random.below(bits as usize);
    let value = match random.below(12) {
        0 | 1 => random.below(9) as u128,
        2 => (random.below(90) as i128 - 20) as u128,
        3 => power,
        4 => power - 1,
        5 => power.wrapping_neg(),
        6 => (1 << (bits - 1)) - random.below(2) as u128,
        7 => (0..16).fold(0, |mask, byte| mask | (0xff * (wide >> byte & 1)) << (8 * byte)),
        8 => wide & (power - 1),
        _ => wide,
    };
    value & (u128::MAX >> (128 - bits))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int(u32),
    Float(Float),
    /// In this address space.
    Pointer(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    pub lanes: u32,
}

pub const I1: Type = Type::int(1);
pub const I32: Type = Type::int(32);
pub const I64: Type = Type::int(64);

impl Type {
    pub const fn int(bits: u32) -> Type {
        Type { element: Element::Int(bits), lanes: 1 }
    }

    pub const fn float(float: Float) -> Type {
        Type { element: Element::Float(float), lanes: 1 }
    }

    pub const fn pointer(space: u32) -> Type {
        Type { element: Element::Pointer(space), lanes: 1 }
    }

    pub fn with_lanes(self, lanes: u32) -> Type {
        Type { lanes, ..self }
    }

    pub fn scalar(self) -> Type {
        self.with_lanes(1)
    }

    /// As many lanes of integers.
    pub fn with_bits(self, bits: u32) -> Type {
        Type { element: Element::Int(bits), ..self }
    }

    /// Of one lane.
    pub fn bits(self) -> u32 {
        match self.element {
            Element::Int(bits) => bits,
            Element::Float(float) => float.bits(),
            Element::Pointer(3 | 5) => 32,
            Element::Pointer(_) => 64,
        }
    }

    pub fn bytes(self) -> u32 {
        (self.bits() * self.lanes).div_ceil(8)
    }

    pub fn is_int(self) -> bool {
        matches!(self.element, Element::Int(_))
    }

    pub fn as_float(self) -> Option<Float> {
        if let Element::Float(float) = self.element { Some(float) } else { None }
    }

    pub fn is_pointer(self) -> bool {
        matches!(self.element, Element::Pointer(_))
    }

    /// The type that stands for it in memory, where padding bits would be undefined.
    pub fn stored(self) -> Type {
        if self.bits().is_multiple_of(8) { self } else { self.with_bits(self.bits().next_multiple_of(8)) }
    }

    /// As in the names of intrinsics.
    pub fn mangled(self) -> String {
        let element = match self.element {
            Element::Int(bits) => format!("i{bits}"),
            Element::Float(float) => ["f16", "bf16", "f32", "f64"][float as usize].to_string(),
            Element::Pointer(space) => format!("p{space}"),
        };
        if self.lanes == 1 { element } else { format!("v{}{element}", self.lanes) }
    }

    /// The constant whose lanes have these bits.
    pub fn constant(self, mut lane: impl FnMut() -> u128) -> Value {
        let mut literal = || match self.element {
            Element::Int(bits) => (((lane() << (128 - bits)) as i128) >> (128 - bits)).to_string(),
            Element::Float(float) => float.literal(lane() as u64),
            Element::Pointer(_) => unreachable!("pointers are never constants"),
        };
        if self.lanes == 1 {
            return Value { name: literal(), ty: self };
        }
        let lanes: Vec<String> = (0..self.lanes).map(|_| format!("{} {}", self.scalar(), literal())).collect();
        Value { name: format!("<{}>", lanes.join(", ")), ty: self }
    }

    pub fn splat(self, bits: u128) -> Value {
        self.constant(|| bits)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.element {
            _ if self.lanes > 1 => write!(f, "<{} x {}>", self.lanes, self.scalar()),
            Element::Int(bits) => write!(f, "i{bits}"),
            Element::Float(float) => f.write_str(["half", "bfloat", "float", "double"][float as usize]),
            Element::Pointer(0) => f.write_str("ptr"),
            Element::Pointer(space) => write!(f, "ptr addrspace({space})"),
        }
    }
}

/// A name or a constant. `{:#}` prints its type first.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub name: String,
    pub ty: Type,
}

impl Value {
    pub fn named(name: &str, ty: Type) -> Value {
        Value { name: name.to_string(), ty }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if f.alternate() { write!(f, "{} {}", self.ty, self.name) } else { f.write_str(&self.name) }
    }
}
