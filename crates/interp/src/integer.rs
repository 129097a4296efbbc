//! Integer operations of any width, written once over unsigned numbers that never overflow.

use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Rem, Shl, Shr, Sub};

use num_bigint::BigUint;
use wavec_ir::{Flags, IntPredicate, Op};

/// Holds twice the width at hand: `u128` up to 64 bits, and `BigUint` beyond.
pub trait Number:
    Clone
    + Ord
    + From<u64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn low(&self) -> u64;
    /// The position after the highest set bit.
    fn length(&self) -> u32;

    fn power(exponent: u32) -> Self {
        Self::from(1) << exponent
    }

    fn ones(width: u32) -> Self {
        Self::power(width) - Self::from(1)
    }

    fn flag(set: bool) -> Self {
        Self::from(u64::from(set))
    }

    fn has_bit(&self, index: u32) -> bool {
        (self.clone() >> index).low() & 1 != 0
    }

    /// The number itself if it is below `limit`.
    fn below(&self, limit: u32) -> Option<u32> {
        (self.length() <= 32 && self.low() < limit.into()).then(|| self.low() as u32)
    }
}

impl Number for u128 {
    fn low(&self) -> u64 {
        *self as u64
    }

    fn length(&self) -> u32 {
        128 - self.leading_zeros()
    }
}

impl Number for BigUint {
    fn low(&self) -> u64 {
        self.iter_u64_digits().next().unwrap_or(0)
    }

    fn length(&self) -> u32 {
        self.bits() as u32
    }
}

/// An exact integer, as a sign and a magnitude.
#[derive(Clone)]
pub struct Exact<N> {
    pub negative: bool,
    pub magnitude: N,
}

impl<N: Number> Exact<N> {
    pub fn read(bits: N, width: u32, signed: bool) -> Self {
        let negative = signed && bits.has_bit(width - 1);
        Exact { negative, magnitude: if negative { N::power(width) - bits } else { bits } }
    }

    /// In two's complement, modulo 2^`width`.
    pub fn wrapped(self, width: u32) -> N {
        let low = self.magnitude & N::ones(width);
        if self.negative { (N::power(width) - low) & N::ones(width) } else { low }
    }

    /// The largest magnitude of this sign that the type holds.
    fn limit(&self, width: u32, signed: bool) -> N {
        match (signed, self.negative) {
            (true, true) => N::power(width - 1),
            (true, false) => N::ones(width - 1),
            (false, true) => N::from(0),
            (false, false) => N::ones(width),
        }
    }

    pub fn fits(&self, width: u32, signed: bool) -> bool {
        self.magnitude <= self.limit(width, signed)
    }

    pub fn saturated(self, width: u32, signed: bool) -> N {
        let limit = self.limit(width, signed);
        Exact { magnitude: self.magnitude.min(limit), ..self }.wrapped(width)
    }

    fn plus(self, other: Self) -> Self {
        let (large, small) = if self.magnitude >= other.magnitude { (self, other) } else { (other, self) };
        let same_sign = large.negative == small.negative;
        let magnitude = if same_sign { large.magnitude + small.magnitude } else { large.magnitude - small.magnitude };
        Exact { negative: large.negative, magnitude }
    }

    fn minus(self, other: Self) -> Self {
        self.plus(Exact { negative: !other.negative, ..other })
    }

    fn times(self, other: Self) -> Self {
        Exact { negative: self.negative != other.negative, magnitude: self.magnitude * other.magnitude }
    }
}

pub fn compare<N: Number>(a: &N, b: &N, width: u32, signed: bool) -> Ordering {
    let is_negative = |number: &N| signed && number.has_bit(width - 1);
    is_negative(b).cmp(&is_negative(a)).then_with(|| a.cmp(b))
}

fn holds(predicate: IntPredicate, ordering: Ordering) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => ordering.is_eq(),
        Ne => ordering.is_ne(),
        Ugt | Sgt => ordering.is_gt(),
        Uge | Sge => ordering.is_ge(),
        Ult | Slt => ordering.is_lt(),
        Ule | Sle => ordering.is_le(),
    }
}

/// For the operations of atomics and reductions.
pub fn combine_integers<N: Number>(op: Op, width: u32, a: N, b: N) -> N {
    let integer = IntOp { op, imm: 0, flags: Flags::NONE, width, result_width: width };
    integer.apply([a, b, N::from(0)]).expect("none of them gives poison").0
}

/// An operation on integers.
#[derive(Clone, Copy)]
pub struct IntOp {
    pub op: Op,
    pub imm: u32,
    pub flags: Flags,
    /// Of the first operand.
    pub width: u32,
    pub result_width: u32,
}

impl IntOp {
    /// The result, whose bits above its width mean nothing, and the overflow bit. `None` is poison.
    #[inline]
    pub fn apply<N: Number>(self, [a, b, c]: [N; 3]) -> Option<(N, bool)> {
        use Op::*;
        let IntOp { op, imm, width, result_width, .. } = self;
        let signed = matches!(op, SMulH | SDiv | SRem | SMin | SMax | Abs | SCmp | SExt)
            || matches!(op, SAddSat | SSubSat | SShlSat | SAddO | SSubO | SMulO);
        let read = |bits: N| Exact::read(bits, width, signed);
        let checked = |exact: Exact<N>| Some((exact.clone().wrapped(width), !exact.fits(width, signed)));
        let result = match op {
            Add => a + b,
            Sub => a + N::power(width) - b,
            Mul => a * b,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            UMulH | SMulH => high_half(read(a).times(read(b)), width),
            UDiv | SDiv | URem | SRem if b == N::from(0) => return None,
            UDiv | SDiv => {
                let (a, b) = (read(a), read(b));
                Exact { negative: a.negative != b.negative, magnitude: a.magnitude / b.magnitude }.wrapped(width)
            }
            URem | SRem => {
                let a = read(a);
                Exact { negative: a.negative, magnitude: a.magnitude % read(b).magnitude }.wrapped(width)
            }
            Shl => a << b.below(width)?,
            LShr => a >> b.below(width)?,
            AShr => sign_fill(a, width, width) >> b.below(width)?,
            FShl => ((a << width) | b) >> (width - (c % N::from(width.into())).low() as u32),
            FShr => ((a << width) | b) >> (c % N::from(width.into())).low() as u32,
            SMin | UMin | SMax | UMax => {
                if compare(&a, &b, width, signed).is_lt() == matches!(op, SMin | UMin) {
                    a
                } else {
                    b
                }
            }
            Abs => read(a).magnitude,
            UAddSat | SAddSat => read(a).plus(read(b)).saturated(width, signed),
            USubSat | SSubSat => read(a).minus(read(b)).saturated(width, signed),
            UShlSat | SShlSat => {
                read(a).times(Exact::read(N::power(b.below(width)?), width, false)).saturated(width, signed)
            }
            UAddO | SAddO => return checked(read(a).plus(read(b))),
            USubO | SSubO => return checked(read(a).minus(read(b))),
            UMulO | SMulO => return checked(read(a).times(read(b))),
            UAddE => return checked(read(a).plus(read(b)).plus(read(c))),
            USubE => return checked(read(a).minus(read(b)).minus(read(c))),
            Ctlz | Cttz if a == N::from(0) && self.flags.has(Flags::ZERO_POISON) => return None,
            Ctlz => N::from((width - a.length()).into()),
            Cttz => N::from((0..width).take_while(|&bit| !a.has_bit(bit)).count() as u64),
            Ctpop => N::from((0..width).filter(|&bit| a.has_bit(bit)).count() as u64),
            BSwap => reverse(a, width, 8),
            BitReverse => reverse(a, width, 1),
            SExtInReg => sign_fill(a & N::ones(imm), imm, width - imm),
            ICmp => {
                let predicate = IntPredicate::ALL[imm as usize];
                N::flag(holds(predicate, compare(&a, &b, width, predicate.is_signed())))
            }
            UCmp | SCmp => match compare(&a, &b, width, signed) {
                Ordering::Less => N::ones(result_width),
                ordering => N::flag(ordering.is_gt()),
            },
            Trunc | ZExt | PtrToInt | IntToPtr => a,
            SExt => sign_fill(a, width, result_width - width),
            AnyExt => a | ((garbage::<N>(result_width) >> width) << width),
            // The offset of a buffer's fat pointer is its low word.
            PtrAdd if width > 64 => ((a.clone() >> 32) << 32) | ((a + b) & N::ones(32)),
            PtrAdd => a + b,
            _ => unreachable!("{op:?} is not an integer operation"),
        };
        Some((result, false))
    }
}

fn high_half<N: Number>(product: Exact<N>, width: u32) -> N {
    let has_low_bits = product.magnitude.clone() & N::ones(width) != N::from(0);
    let magnitude = (product.magnitude >> width) + N::flag(product.negative && has_low_bits);
    Exact { negative: product.negative, magnitude }.wrapped(width)
}

/// Puts `count` copies of the sign above a number of `width` bits.
fn sign_fill<N: Number>(bits: N, width: u32, count: u32) -> N {
    if bits.has_bit(width - 1) { bits | (N::ones(count) << width) } else { bits }
}

fn reverse<N: Number>(bits: N, width: u32, unit: u32) -> N {
    let part = |index: u32| (bits.clone() >> (index * unit)) & N::ones(unit);
    (0..width / unit).fold(N::from(0), |reversed, index| (reversed << unit) | part(index))
}

pub fn garbage<N: Number>(width: u32) -> N {
    let word = u64::from_le_bytes([crate::GARBAGE; 8]);
    (1..width.div_ceil(64)).fold(N::from(word), |bits, _| (bits << 64) | N::from(word)) & N::ones(width)
}
