//! Float operations. Narrow formats are computed in `f64`, where one more rounding changes no sum, product, quotient or
//! root (Figueroa, "When is double rounding innocuous?", 1995). Fused sums are first rounded to odd.

use wavec_ir::{Attributes, Denormals, Kind, Op, Type, low_mask};

use crate::integer::{Exact, Number};

/// A float type, and what a function does with its denormals.
#[derive(Clone, Copy)]
pub struct Format {
    pub bits: u32,
    pub mantissa: u32,
    pub denormals: Denormals,
}

/// 2^`exponent`, for exponents of normal numbers.
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A finite magnitude as `significand * 2^exponent`.
fn split(value: f64) -> (u64, i32) {
    let (exponent, fraction) = ((value.to_bits() >> 52 & 0x7ff) as i32, value.to_bits() & low_mask(52));
    if exponent == 0 { (fraction, -1074) } else { (fraction | 1 << 52, exponent - 1075) }
}

/// The sum, with an odd last bit if it is inexact, so that rounding it to a narrower format rounds only once.
fn add_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    match error {
        _ if !sum.is_finite() || sum.to_bits() & 1 == 1 => sum,
        error if error > 0.0 => sum.next_up(),
        error if error < 0.0 => sum.next_down(),
        _ => sum,
    }
}

pub fn minimum(a: f64, b: f64) -> f64 {
    if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_le() { a } else { b }
}

pub fn maximum(a: f64, b: f64) -> f64 {
    -minimum(-a, -b)
}

/// The fraction in [0.5, 1) and the exponent. Zeros, infinities and NaNs give themselves and 0.
pub fn frexp(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (significand, exponent) = split(value);
    let length = 64 - significand.leading_zeros() as i32;
    ((significand as f64 * power_of_two(-length)).copysign(value), exponent + length)
}

impl Format {
    /// One that keeps denormals.
    pub fn ieee(ty: Type) -> Format {
        let mantissa = match (ty.kind(), ty.element_bits()) {
            (Kind::BFloat, _) => 7,
            (_, 16) => 10,
            (_, 32) => 23,
            _ => 52,
        };
        Format { bits: ty.element_bits(), mantissa, denormals: Denormals::default() }
    }

    pub fn of(ty: Type, attributes: &Attributes) -> Format {
        Format { denormals: attributes.denormals_of(ty), ..Format::ieee(ty) }
    }

    pub fn keeping_denormals(self) -> Format {
        Format { denormals: Denormals::default(), ..self }
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    pub fn infinity(self) -> u64 {
        low_mask(self.bits - 1) & !low_mask(self.mantissa)
    }

    pub fn bias(self) -> i32 {
        (1 << (self.bits - self.mantissa - 2)) - 1
    }

    /// The biased exponent.
    pub fn exponent(self, bits: u64) -> i32 {
        ((bits & !self.sign()) >> self.mantissa) as i32
    }

    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        let (exponent, fraction) = (self.exponent(bits), bits & low_mask(self.mantissa));
        let unit = |exponent: i32| power_of_two(exponent - self.bias() - self.mantissa as i32);
        let magnitude = match exponent {
            0 if self.denormals.flush_inputs => 0.0,
            _ if self.bits == 64 => f64::from_bits(bits).abs(),
            0 => fraction as f64 * unit(1),
            _ if exponent <= 2 * self.bias() => (fraction | 1 << self.mantissa) as f64 * unit(exponent),
            _ if fraction == 0 => f64::INFINITY,
            _ => f64::NAN,
        };
        if bits & self.sign() != 0 { -magnitude } else { magnitude }
    }

    /// Rounds to nearest, ties to even.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        self.scaled(value, 0)
    }

    /// Rounds `value * 2^scale`.
    #[inline]
    pub fn scaled(self, value: f64, scale: i32) -> u64 {
        if value.is_nan() {
            return self.infinity() | 1 << (self.mantissa - 1);
        }
        let (significand, exponent) = if value.is_finite() { split(value) } else { (1, 1 << 20) };
        self.round(value.is_sign_negative(), significand, exponent + scale)
    }

    /// Rounds `significand * 2^exponent`.
    #[inline]
    fn round(self, negative: bool, significand: u64, exponent: i32) -> u64 {
        let sign = if negative { self.sign() } else { 0 };
        if significand == 0 {
            return sign;
        }
        let biased = (exponent + 63 - significand.leading_zeros() as i32 + self.bias()).max(1);
        if biased > 2 * self.bias() {
            return sign | self.infinity();
        }
        let dropped = biased - self.bias() - self.mantissa as i32 - exponent;
        let kept = if dropped <= 0 {
            significand << -dropped
        } else {
            let (wide, dropped) = (u128::from(significand), dropped.min(100));
            ((wide + (1 << (dropped - 1)) - 1 + (wide >> dropped & 1)) >> dropped) as u64
        };
        // The leading bit adds one to the exponent, and so does a carry out of the mantissa.
        let magnitude = ((biased as u64 - 1) << self.mantissa) + kept;
        if magnitude >> self.mantissa == 0 && self.denormals.flush_results { sign } else { sign | magnitude }
    }

    /// The nearest neighbour of a value whose magnitude is not smaller (`outward`), or not larger.
    pub fn directed(self, value: f64, outward: bool) -> u64 {
        let exact = self.keeping_denormals();
        let nearest = exact.encode(value);
        let bits = match exact.decode(nearest).abs() {
            rounded if outward && rounded < value.abs() => nearest + 1,
            rounded if !outward && rounded > value.abs() => nearest - 1,
            _ => nearest,
        };
        self.encode(exact.decode(bits))
    }

    /// `a * b + c`, as a value that `encode` rounds correctly.
    pub fn fused(self, a: f64, b: f64, c: f64) -> f64 {
        if self.bits == 64 { a.mul_add(b, c) } else { add_to_odd(a * b, c) }
    }

    /// The bit of `llvm.is.fpclass` that describes a value.
    pub fn class(self, bits: u64) -> u32 {
        let magnitude = bits & !self.sign();
        if magnitude > self.infinity() {
            return 1 << (magnitude >> (self.mantissa - 1) & 1);
        }
        let rank = [1, 1 << self.mantissa, self.infinity()].into_iter().filter(|&least| magnitude >= least).count();
        if bits & self.sign() == 0 { 1 << (6 + rank) } else { 1 << (5 - rank) }
    }

    pub fn encode_integer<N: Number>(self, integer: Exact<N>) -> u64 {
        let dropped = integer.magnitude.length().saturating_sub(64);
        let sticky = integer.magnitude.clone() & N::ones(dropped) != N::from(0);
        self.round(integer.negative, (integer.magnitude >> dropped).low() | u64::from(sticky), dropped as i32)
    }

    /// An operation whose operands and result all have this format.
    #[inline]
    pub fn apply(self, op: Op, bits: [u64; 3]) -> u64 {
        match op {
            Op::FNeg => return bits[0] ^ self.sign(),
            Op::FAbs => return bits[0] & !self.sign(),
            Op::FCopySign => return bits[0] & !self.sign() | bits[1] & self.sign(),
            _ => {}
        }
        let [a, b, c] = bits.map(|bits| self.decode(bits));
        self.encode(match op {
            Op::FAdd => a + b,
            Op::FSub => a - b,
            Op::FMul => a * b,
            Op::FDiv => a / b,
            Op::FRem => a % b,
            Op::FMa | Op::FMulAdd => self.fused(a, b, c),
            Op::FMad => self.decode(self.encode(a * b)) + c,
            Op::FCanonicalize => a,
            Op::FMinimum | Op::FMaximum if a.is_nan() || b.is_nan() => f64::NAN,
            Op::FMinNum | Op::FMinimum | Op::FMinimumNum => minimum(a, b),
            Op::FMaxNum | Op::FMaximum | Op::FMaximumNum => maximum(a, b),
            Op::FCeil => a.ceil(),
            Op::FFloor => a.floor(),
            Op::FTrunc => a.trunc(),
            Op::FRint => a.round_ties_even(),
            Op::FRound => a.round(),
            Op::FSqrt => a.sqrt(),
            Op::FExp => a.exp(),
            Op::FExp2 => a.exp2(),
            Op::FExp10 => 10f64.powf(a),
            Op::FLog => a.ln(),
            Op::FLog2 => a.log2(),
            Op::FLog10 => a.log10(),
            Op::FSin => a.sin(),
            Op::FCos => a.cos(),
            Op::FPow => a.powf(b),
            _ => unreachable!("{op:?} is not a float operation"),
        })
    }
}

/// The integer part of a value that is not a NaN. Magnitudes of 2^`width` or more come out as 2^`width`.
pub fn truncate<N: Number>(value: f64, width: u32) -> Exact<N> {
    let (significand, exponent) = split(value);
    let magnitude = match exponent {
        _ if value.is_infinite() || frexp(value).1 > width as i32 => N::power(width),
        0.. => N::from(significand) << exponent as u32,
        _ => N::from(significand.checked_shr(exponent.unsigned_abs()).unwrap_or(0)),
    };
    Exact { negative: value < 0.0, magnitude }
}
