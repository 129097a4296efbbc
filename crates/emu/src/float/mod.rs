//! Floating-point arithmetic as the GPU does it, in every rounding mode.
//!
//! Round-to-nearest uses the host's own arithmetic. The other modes go through one software fused multiply-add.
//! Flushing denormals, clamping and output modifiers belong to the operands, and are done in `valu`.

mod format;
pub mod special;

pub use format::{Format, Round, power_of_two};
use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float as _, FloatConvert, Status};

/// A 16-bit IEEE float.
#[derive(Clone, Copy, Debug)]
pub struct F16(pub u16);

/// A bfloat16.
#[derive(Clone, Copy, Debug)]
pub struct Bf16(pub u16);

pub trait Float: Copy {
    const FORMAT: Format;
    /// The host type that holds every value exactly, for comparisons.
    type Host: PartialOrd + Copy;

    fn of_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    fn host(self) -> Self::Host;
    fn wide(self) -> f64;
    fn rounded(value: f64, round: Round) -> Self;
    fn add_nearest(self, other: Self) -> Self;
    fn mul_nearest(self, other: Self) -> Self;
    fn fma_nearest(self, other: Self, addend: Self) -> Self;
    fn nan(self) -> bool;

    #[inline(always)]
    fn of(value: f64) -> Self {
        Self::rounded(value, Round::NearestEven)
    }

    #[inline(always)]
    fn signalling(self) -> bool {
        self.nan() & (self.bits() & Self::FORMAT.quiet_mask() == 0)
    }

    #[inline(always)]
    fn quieted(self) -> Self {
        Self::of_bits(self.bits() | Self::FORMAT.quiet_mask())
    }

    /// The NaN that an invalid operation makes.
    #[inline(always)]
    fn invalid() -> Self {
        Self::of_bits(Self::FORMAT.sign_mask() | Self::FORMAT.exponent_mask() | Self::FORMAT.quiet_mask())
    }

    #[inline(always)]
    fn negative(self) -> bool {
        self.bits() & Self::FORMAT.sign_mask() != 0
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self::of_bits(self.bits() ^ Self::FORMAT.sign_mask())
    }

    #[inline(always)]
    fn exponent_field(self) -> i32 {
        ((self.bits() & Self::FORMAT.exponent_mask()) >> Self::FORMAT.fraction_bits) as i32
    }

    /// Zero of the same sign in place of a denormal.
    #[inline(always)]
    fn flushed(self) -> Self {
        if self.exponent_field() == 0 { Self::of_bits(self.bits() & Self::FORMAT.sign_mask()) } else { self }
    }
}

macro_rules! host_float {
    ($type:ty, $bits:ty, $format:expr) => {
        impl Float for $type {
            const FORMAT: Format = $format;
            type Host = $type;

            #[inline(always)]
            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }
            #[inline(always)]
            fn host(self) -> Self {
                self
            }
            #[inline(always)]
            fn wide(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn rounded(value: f64, round: Round) -> Self {
                let nan = value.to_bits() >> (64 - Self::FORMAT.width()) & Self::FORMAT.sign_mask()
                    | (value.to_bits() & !Format::F64.sign_mask()) >> (52 - Self::FORMAT.fraction_bits)
                        & Self::FORMAT.largest();
                match round {
                    Round::NearestEven if value.is_nan() => Self::of_bits(nan | Self::FORMAT.exponent_mask()).quieted(),
                    Round::NearestEven => value as Self,
                    _ => Self::of_bits(encode(Self::FORMAT, value, round)),
                }
            }
            #[inline(always)]
            fn add_nearest(self, other: Self) -> Self {
                self + other
            }
            #[inline(always)]
            fn mul_nearest(self, other: Self) -> Self {
                self * other
            }
            #[inline(always)]
            fn fma_nearest(self, other: Self, addend: Self) -> Self {
                self.mul_add(other, addend)
            }
            #[inline(always)]
            fn nan(self) -> bool {
                self.is_nan()
            }
        }
    };
}

host_float!(f32, u32, Format::F32);
host_float!(f64, u64, Format::F64);

macro_rules! narrow_float {
    ($type:ident, $format:expr, $widen:expr) => {
        impl Float for $type {
            const FORMAT: Format = $format;
            type Host = f64;

            #[inline(always)]
            fn of_bits(bits: u64) -> Self {
                $type(bits as u16)
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                self.0.into()
            }
            #[inline]
            fn host(self) -> f64 {
                self.wide()
            }
            #[inline(always)]
            fn wide(self) -> f64 {
                $widen(u32::from(self.0)).into()
            }
            #[inline(always)]
            fn rounded(value: f64, round: Round) -> Self {
                Self::of_bits(match round {
                    Round::NearestEven => Self::FORMAT.encode_nearest(value),
                    _ => encode(Self::FORMAT, value, round),
                })
            }
            // With more than twice the digits in between, rounding twice gives the same as rounding once.
            fn add_nearest(self, other: Self) -> Self {
                Self::of(self.wide() + other.wide())
            }
            fn mul_nearest(self, other: Self) -> Self {
                Self::of(self.wide() * other.wide())
            }
            fn fma_nearest(self, other: Self, addend: Self) -> Self {
                Self::of(sum_to_odd(self.wide() * other.wide(), addend.wide()))
            }
            #[inline(always)]
            fn nan(self) -> bool {
                self.bits() & 0x7fff > Self::FORMAT.exponent_mask()
            }
        }
    };
}

narrow_float!(F16, Format::F16, widen_half);
narrow_float!(Bf16, Format::BF16, |bits| f32::from_bits(bits << 16));

/// [`Format::decode`] for a half, without branches.
#[inline(always)]
pub fn widen_half(bits: u32) -> f32 {
    let magnitude = bits & 0x7fff;
    let widened = match magnitude {
        ..0x400 => (magnitude as i32 as f32 / (1 << 24) as f32).to_bits(),
        0x7c00.. => magnitude << 13 | 0xff << 23,
        _ => (magnitude << 13) + ((127 - 15) << 23),
    };
    f32::from_bits(widened | (bits & 0x8000) << 16)
}

/// [`Format::encode_nearest`] from single precision, in which the host's vectors hold twice the lanes.
#[inline(always)]
pub fn narrow_to_half(value: f32) -> F16 {
    let bounded = (value.to_bits() & !(1 << 31)).min(65536f32.to_bits());
    let exponent = (bounded >> 23).max(127 - 14);
    let anchor = f32::from_bits((exponent + 13) << 23);
    let magnitude = ((exponent - (127 - 14)) << 10) + (f32::from_bits(bounded) + anchor).to_bits() - anchor.to_bits();
    let payload = if value.is_nan() { 0x200 | value.to_bits() >> 13 & 0x1ff } else { 0 };
    F16((value.to_bits() >> 16 & 0x8000 | magnitude | payload) as u16)
}

#[inline(never)]
fn encode(format: Format, value: f64, round: Round) -> u64 {
    format.encode(value, round)
}

/// `a + b`, with an odd last bit if it is inexact, so that rounding it again to fewer digits is still correct.
#[inline]
pub fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    match () {
        _ if !sum.is_finite() || error == 0.0 || sum.to_bits() & 1 == 1 => sum,
        _ if error > 0.0 => sum.next_up(),
        _ => sum.next_down(),
    }
}

/// `result`, unless it is a NaN: then the first NaN operand, made quiet. Hosts differ in which NaN they give.
#[inline(always)]
pub fn propagate<F: Float, const N: usize>(result: F, operands: [F; N]) -> F {
    let mut nan = F::invalid();
    for index in (0..N).rev() {
        nan = if operands[index].nan() { operands[index].quieted() } else { nan };
    }
    if result.nan() { nan } else { result }
}

#[inline(always)]
pub fn add<F: Float>(a: F, b: F, round: Round) -> F {
    let sum = if round == Round::NearestEven { a.add_nearest(b) } else { scaled_fma(a, F::of(1.0), b, 0, round) };
    propagate(sum, [a, b])
}

#[inline(always)]
pub fn sub<F: Float>(a: F, b: F, round: Round) -> F {
    add(a, if b.nan() { b } else { b.negated() }, round)
}

#[inline(always)]
pub fn mul<F: Float>(a: F, b: F, round: Round) -> F {
    let product = if round == Round::NearestEven { a.mul_nearest(b) } else { scaled_fma(a, b, zero(round), 0, round) };
    propagate(product, [a, b])
}

#[inline(always)]
pub fn fma<F: Float>(a: F, b: F, c: F, round: Round) -> F {
    let result = if round == Round::NearestEven { a.fma_nearest(b, c) } else { scaled_fma(a, b, c, 0, round) };
    propagate(result, [a, b, c])
}

/// The unfused multiply-add, which never keeps denormals.
#[inline(always)]
pub fn mad<F: Float>(a: F, b: F, c: F, round: Round) -> F {
    add(mul(a.flushed(), b.flushed(), round).flushed(), c.flushed(), round).flushed()
}

#[inline(always)]
pub fn ldexp<F: Float>(a: F, exponent: i32, round: Round) -> F {
    if round == Round::NearestEven && exponent.unsigned_abs() < 512 {
        return propagate(F::of(a.wide() * power_of_two(exponent)), [a]);
    }
    propagate(scaled_fma(a, F::of(1.0), zero(round), exponent.clamp(-4096, 4096), round), [a])
}

/// The zero whose addition changes no sign.
fn zero<F: Float>(round: Round) -> F {
    F::of(if round == Round::Down { 0.0 } else { -0.0 })
}

/// `(a * b + c) * 2^scale`, rounded once.
pub fn scaled_fma<F: Float>(a: F, b: F, c: F, scale: i32, round: Round) -> F {
    F::of_bits(software_fma(F::FORMAT, [a.wide(), b.wide(), c.wide()], scale, round))
}

#[inline(never)]
fn software_fma(format: Format, operands: [f64; 3], scale: i32, round: Round) -> u64 {
    use rustc_apfloat::Round::{TowardNegative, TowardZero};
    if operands.iter().any(|operand| !operand.is_finite()) {
        return format.encode(operands[0].mul_add(operands[1], operands[2]), round);
    }
    let [a, b, c]: [Quad; 3] = operands.map(|x| Double::from_bits(x.to_bits().into()).convert(&mut false).value);
    let truncated = a.mul_add_r(b, c, TowardZero);
    if truncated.value.is_zero() {
        let zero = if round == Round::Down { a.mul_add_r(b, c, TowardNegative) } else { truncated };
        return format.round(zero.value.is_negative(), 0, 0, round);
    }
    // No product of doubles is denormal in quadruple precision. Keep 63 of its 113 bits, and a sticky bit.
    let bits = truncated.value.to_bits();
    let significand = bits & ((1 << 112) - 1) | 1 << 112;
    let sticky = truncated.status.contains(Status::INEXACT) || significand & ((1 << 50) - 1) != 0;
    let exponent = (bits >> 112 & 0x7fff) as i32 - 16383 - 62 + scale;
    format.round(truncated.value.is_negative(), (significand >> 50) as u64 | u64::from(sticky), exponent, round)
}

/// What a minimum or maximum does with a NaN operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NanRule {
    /// The other operand wins.
    Ignore,
    /// The other operand wins over a quiet NaN, but not over a signalling one: IEEE mode.
    IgnoreQuiet,
    Propagate,
}

#[inline(always)]
pub fn min<F: Float>(a: F, b: F, rule: NanRule) -> F {
    let ordered = if (a.host() < b.host()) | (a.host() == b.host()) & a.negative() { a } else { b };
    resolve_nans(ordered, a, b, rule)
}

#[inline(always)]
pub fn max<F: Float>(a: F, b: F, rule: NanRule) -> F {
    let ordered = if (a.host() > b.host()) | (a.host() == b.host()) & b.negative() { a } else { b };
    resolve_nans(ordered, a, b, rule)
}

#[inline(always)]
fn resolve_nans<F: Float>(ordered: F, a: F, b: F, rule: NanRule) -> F {
    // Written without early exits, so that it vectorizes.
    let (heeds_signals, propagates) = (rule != NanRule::Ignore, rule == NanRule::Propagate);
    let mut result = if b.nan() { if propagates { b } else { a } } else { ordered };
    result = if a.nan() { if b.nan() | propagates { a.quieted() } else { b } } else { result };
    result = if heeds_signals & b.signalling() { b.quieted() } else { result };
    if heeds_signals & a.signalling() { a.quieted() } else { result }
}

pub fn median<F: Float>(a: F, b: F, c: F, rule: NanRule) -> F {
    if a.nan() || b.nan() || c.nan() {
        return min(min(a, b, rule), c, rule);
    }
    let highest = max(max(a, b, rule), c, rule).host();
    match () {
        _ if highest == a.host() => max(b, c, rule),
        _ if highest == b.host() => max(a, c, rule),
        _ => max(a, b, rule),
    }
}

/// Clamps to `[0, 1]`.
pub fn saturate<F: Float>(a: F, nan_to_zero: bool) -> F {
    match () {
        _ if a.nan() && !nan_to_zero => a,
        _ if a.nan() || a.negative() => F::of_bits(0),
        _ => F::of(a.wide().min(1.0)),
    }
}

/// The bit of `v_cmp_class`'s mask that stands for `a`.
pub fn class<F: Float>(a: F) -> u32 {
    if a.nan() {
        return if a.signalling() { 1 } else { 2 };
    }
    let rank = match a.wide().abs() {
        0.0 => 0,
        f64::INFINITY => 3,
        _ if a.exponent_field() == 0 => 1,
        _ => 2,
    };
    if a.negative() { 0x20 >> rank } else { 0x40 << rank }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_software_path_agrees_with_the_host() {
        let mut random = wavec_base::Random::new(7);
        let mut next = || random.bits();
        for _ in 0..5000 {
            let [a, b] = [next(), next()].map(f64::from_bits);
            let c = if next() >> 63 == 0 { -(a * b) } else { f64::from_bits(next()) };
            let (got, want) = (scaled_fma(a, b, c, 0, Round::NearestEven), a.mul_add(b, c));
            assert!(got.to_bits() == want.to_bits() || want.is_nan(), "{a} {b} {c}");
            let [a, b, c] = [next(), next(), next()].map(|bits| F16((bits >> 40) as u16));
            let (got, want) = (scaled_fma(a, b, c, 0, Round::NearestEven), a.fma_nearest(b, c));
            assert!(got.0 == want.0 || want.nan(), "{a:?} {b:?} {c:?}");
        }
    }

    #[test]
    fn halves_widen_exactly_and_narrow_to_the_nearest() {
        for half in (0..=u16::MAX).map(F16) {
            let exact = Format::F16.decode(half.bits());
            assert!(half.wide().to_bits() == exact.to_bits() || (exact.is_nan() && half.wide().is_nan()));
            assert_eq!(F16::of(exact).0, if half.nan() { half.quieted().0 } else { half.0 });
            for low in [0, 1, 0x0fff, 0x1000, 0x1001, 0x3000, 0x8000, 0xffff] {
                let single = f32::from_bits(u32::from(half.0) << 16 | low);
                assert_eq!(narrow_to_half(single).0, F16::of(single.into()).0, "{single:e}");
            }
        }
    }

    #[test]
    fn the_vectorized_exponential_rounds_like_the_hosts() {
        let edges = [0.0, -149.0, -150.0, 127.0, 128.0, 1e30, f64::INFINITY, f64::NEG_INFINITY];
        for x in (-20_000..20_000).map(|step| f64::from(step as f32 * 0.007_93)).chain(edges) {
            assert_eq!(special::exp2(x) as f32, x.exp2() as f32, "{x}");
        }
        assert!(special::exp2(f64::NAN).is_nan());
    }

    #[test]
    fn directed_rounding() {
        assert_eq!(add(1.0f32, 1e-30, Round::Up), 1.0f32.next_up());
        assert_eq!(add(1.0f64, -1e-300, Round::TowardZero), 1.0f64.next_down());
        assert!(sub(1.0f32, 1.0, Round::Down).negative() && !mul(0.0f32, 1.0, Round::Down).negative());
        assert_eq!(mul(f32::MAX, 2.0, Round::TowardZero), f32::MAX);
        assert_eq!(ldexp(1.5f64, -1074, Round::NearestEven).to_bits(), 2);
    }

    #[test]
    fn nans_in_minimum_and_maximum() {
        let signalling = f32::from_bits(0x7f80_0001);
        assert_eq!(min(signalling, 1.0, NanRule::IgnoreQuiet).to_bits(), 0x7fc0_0001);
        assert_eq!([min(signalling, 1.0, NanRule::Ignore), max(2.0, f32::NAN, NanRule::IgnoreQuiet)], [1.0, 2.0]);
        assert!(max(1.0, f32::NAN, NanRule::Propagate).is_nan() && min(0.0f32, -0.0, NanRule::Ignore).negative());
    }
}
