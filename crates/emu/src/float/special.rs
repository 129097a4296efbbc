//! The helper operations of division, range reduction and the approximate functions.

use super::{Float, Format, Round, ldexp, power_of_two, propagate, scaled_fma};

/// The power of two by which the division steps rescale.
fn division_scale<F: Float>() -> i32 {
    if F::FORMAT == Format::F64 { 128 } else { 64 }
}

/// Whether they are so far from the ends of the range that [`div_scale`] and [`div_fixup`] have nothing to mend.
#[inline(always)]
pub fn are_moderate<F: Float, const N: usize>(values: [F; N]) -> bool {
    let is_moderate = |value: &F| (value.exponent_field() - F::FORMAT.bias).abs() < F::FORMAT.bias / 3;
    values.iter().fold(true, |all, value| all & is_moderate(value))
}

/// Scales `value`, which is the numerator or the denominator, so that no step of the division is denormal.
/// The flag tells [`div_fmas`] that the quotient came out scaled.
pub fn div_scale<F: Float>(value: F, denominator: F, numerator: F) -> (F, bool) {
    let (n, d, scale) = (numerator.wide(), denominator.wide(), division_scale::<F>());
    let scaled = |by: i32| ldexp(value, by, Round::NearestEven);
    let scaled_if = |which: f64, by: i32| (if value.wide() == which { scaled(by) } else { value }, true);
    let smallest_normal = power_of_two(1 - F::FORMAT.bias);
    let tiny_reciprocal = (1.0 / d).abs() < smallest_normal;
    let tiny_quotient = (n / d).abs() < smallest_normal;
    let (huge_gap, tiny_exponent) = if F::FORMAT == Format::F64 { (768, 53) } else { (96, 23) };
    match () {
        _ if n == 0.0 || d == 0.0 => (F::invalid(), false),
        _ if numerator.exponent_field() - denominator.exponent_field() >= huge_gap => scaled_if(d, scale),
        _ if denominator.exponent_field() == 0 => (scaled(scale), false),
        // The manuals print an upward scaling here, which would overflow.
        _ if tiny_reciprocal && tiny_quotient => scaled_if(d, -scale),
        _ if tiny_reciprocal => (scaled(-scale), false),
        _ if tiny_quotient => scaled_if(n, scale),
        _ if numerator.exponent_field() <= tiny_exponent => (scaled(scale), false),
        _ => (value, false),
    }
}

/// The last step of a division. It undoes [`div_scale`], whose direction shows in the size of the quotient `c`.
#[inline(always)]
pub fn div_fmas<F: Float>(a: F, b: F, c: F, scaled: bool, round: Round) -> F {
    if !scaled {
        return super::fma(a, b, c, round);
    }
    let direction = if c.exponent_field() >= F::FORMAT.bias { 1 } else { -1 };
    propagate(scaled_fma(a, b, c, direction * division_scale::<F>(), round), [a, b, c])
}

/// [`div_fixup`] of operands that [`are_moderate`].
#[inline(always)]
pub fn signed_quotient<F: Float>([quotient, denominator, numerator]: [F; 3]) -> F {
    let sign = (numerator.bits() ^ denominator.bits()) & F::FORMAT.sign_mask();
    F::of_bits(quotient.bits() & !F::FORMAT.sign_mask() | sign)
}

pub fn div_fixup<F: Float>(quotient: F, denominator: F, numerator: F, round: Round) -> F {
    let (n, d) = (numerator.wide().abs(), denominator.wide().abs());
    let sign = if numerator.negative() != denominator.negative() { -1.0 } else { 1.0 };
    let gap = numerator.exponent_field() - denominator.exponent_field();
    match () {
        _ if (n / d).is_nan() && (n.is_nan() || d.is_nan() || n == d) => {
            propagate(F::invalid(), [numerator, denominator])
        }
        _ if d == 0.0 || n.is_infinite() => F::of(sign * f64::INFINITY),
        _ if n == 0.0 || d.is_infinite() => F::of(sign * 0.0),
        _ if gap < -(F::FORMAT.bias + F::FORMAT.fraction_bits as i32) => ldexp(F::of(sign), -4096, round),
        _ if !quotient.wide().is_finite() => ldexp(F::of(sign), 4096, round),
        _ => F::of(quotient.wide().copysign(sign)),
    }
}

/// The fraction in `[0.5, 1)` and its exponent. Zeros, infinities and NaNs keep their value, with exponent 0.
pub fn frexp<F: Float>(a: F) -> (F, i32) {
    let value = a.wide();
    if value == 0.0 || !value.is_finite() {
        return (propagate(a, [a]), 0);
    }
    let (normal, offset) = if value.is_normal() { (value, 0) } else { (value * power_of_two(64), -64) };
    let fraction = f64::from_bits(normal.to_bits() & !Format::F64.exponent_mask() | 0.5f64.to_bits());
    (F::of(fraction), normal.exponent_field() - 1022 + offset)
}

/// `a - floor(a)`, kept below 1.
pub fn fract<F: Float>(a: F, round: Round) -> F {
    let difference = super::sub(a, F::of(a.wide().floor()), round);
    if difference.wide() >= 1.0 { F::of_bits(F::of(1.0).bits() - 1) } else { difference }
}

/// Evaluates one of the functions that hardware only approximates.
///
/// The 32-bit forms never keep denormals. The 64-bit forms are good to about 23 bits and no more are given here,
/// so that code which fails to refine them is caught.
#[inline(always)]
pub fn approximate<F: Float>(a: F, function: impl Fn(f64) -> f64) -> F {
    let result = match F::FORMAT {
        Format::F32 => F::of_bits((function(a.flushed().wide()) as f32).bits()).flushed(),
        // No Newton step reaches the reciprocal of a significand of all ones from a rougher start. Division is
        // documented as correctly rounded, so hardware must give that one in full.
        Format::F64 if a.bits().trailing_ones() >= 52 => F::of(function(a.wide())),
        Format::F64 => F::of_bits((function(a.wide()).to_bits().wrapping_add(1 << 27)) & !((1 << 28) - 1)),
        _ => F::of(function(a.wide())),
    };
    propagate(result, [a])
}

/// `2^x` for a result of 32 bits or fewer, to about 46 bits. Unlike the host's function, it vectorizes.
#[inline(always)]
pub fn exp2(x: f64) -> f64 {
    // Adding this rounds to an integer, and leaves it in the last bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    const TAYLOR: [f64; 12] = {
        let (mut terms, mut n) = ([1.0; 12], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] * std::f64::consts::LN_2 / n as f64;
            n += 1;
        }
        terms
    };
    let bounded = x.clamp(-200.0, 200.0);
    let whole = bounded + ROUNDER;
    // The terms go in threes, so that the steps need not all wait for each other.
    let fraction = bounded - (whole - ROUNDER);
    let three = |at: usize| fraction.mul_add(fraction.mul_add(TAYLOR[at + 2], TAYLOR[at + 1]), TAYLOR[at]);
    let cube = fraction * fraction * fraction;
    let sum = cube.mul_add(cube.mul_add(cube.mul_add(three(9), three(6)), three(3)), three(0));
    sum * f64::from_bits(whole.to_bits().wrapping_add(1023) << 52)
}

/// The sine of `turns` whole turns.
pub fn sin_turns(turns: f64) -> f64 {
    let reduced = turns - turns.round_ties_even();
    let folded = if reduced.abs() > 0.25 { 0.5f64.copysign(reduced) - reduced } else { reduced };
    if turns == 0.0 { turns } else { (folded * std::f64::consts::TAU).sin() }
}

pub fn cos_turns(turns: f64) -> f64 {
    sin_turns(0.25 - (turns - turns.round_ties_even()).abs())
}

/// The first 1,201 bits of the fraction of 2/π.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
];

/// The `segment`th run of 53 bits of 2/π that matters for reducing `a`.
pub fn trig_preop(a: f64, segment: u32) -> f64 {
    let shift = (segment & 31) as i32 * 53 + (a.exponent_field() - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let bits = ((word(shift / 64) << 64 | word(shift / 64 + 1)) << (shift % 64) >> (128 - 53)) as u64;
    let scale = -53 - shift + if a.exponent_field() >= 1968 { 128 } else { 0 };
    f64::from_bits(Format::F64.round(false, bits, scale, Round::TowardZero))
}

/// Where a direction meets the unit cube: the face, the two coordinates on it, and twice the major axis.
pub fn cube(x: f32, y: f32, z: f32) -> [f32; 4] {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { [5.0, -x, -y, 2.0 * z] } else { [4.0, x, -y, 2.0 * z] }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { [3.0, x, -z, 2.0 * y] } else { [2.0, x, z, 2.0 * y] }
    } else if x < 0.0 {
        [1.0, z, -y, 2.0 * x]
    } else {
        [0.0, -z, -y, 2.0 * x]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::float::{fma, mul};

    /// The sequence that the division helpers are made for.
    fn divide<F: Float>(n: F, d: F) -> F {
        let (round, one) = (Round::NearestEven, F::of(1.0));
        let (denominator, _) = div_scale(d, d, n);
        let (numerator, scaled) = div_scale(n, d, n);
        let minus = denominator.negated();
        let mut reciprocal = approximate(denominator, f64::recip);
        for _ in 0..2 {
            reciprocal = fma(fma(minus, reciprocal, one, round), reciprocal, reciprocal, round);
        }
        let mut quotient = mul(numerator, reciprocal, round);
        quotient = fma(fma(minus, quotient, numerator, round), reciprocal, quotient, round);
        let remainder = fma(minus, quotient, numerator, round);
        div_fixup(div_fmas(remainder, reciprocal, quotient, scaled, round), d, n, round)
    }

    #[test]
    fn division_is_correctly_rounded_over_the_whole_range() {
        for d in [f64::MAX, 1f64.next_down()] {
            assert_eq!([divide(1.0, d), divide(4.0, d)], [1.0 / d, 4.0 / d]);
        }
        let mut random = wavec_base::Random::new(3);
        for _ in 0..30_000 {
            let (a, b) = (random.bits(), random.bits());
            let (n, d) = (f32::from_bits((a >> 32) as u32), f32::from_bits((b >> 32) as u32));
            assert!(divide(n, d).to_bits() == (n / d).to_bits() || (n / d).is_nan(), "{n:e} / {d:e}");
            let (n, d) = (f64::from_bits(a), f64::from_bits(b));
            assert!(divide(n, d).to_bits() == (n / d).to_bits() || (n / d).is_nan(), "{n:e} / {d:e}");
        }
    }

    #[test]
    fn the_segments_add_up_to_two_over_pi() {
        assert_eq!(trig_preop(1.0, 0) + trig_preop(1.0, 1), std::f64::consts::FRAC_2_PI);
        assert_eq!([sin_turns(0.5), sin_turns(-0.25), cos_turns(0.25), cos_turns(3.0)], [0.0, -1.0, 0.0, 1.0]);
        assert_eq!(frexp(f64::from_bits(1)), (0.5, -1073));
    }
}
