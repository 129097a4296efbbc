//! Intrinsics that are arithmetic instructions of the hardware, after AMD's instruction set manuals.

use num_bigint::BigUint;
use wavec_ir::{Denormals, Intrinsic, Op, Type, low_mask, sign_extend};

use crate::float::{Format, frexp, maximum, minimum, power_of_two};
use crate::integer::Number;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::step::Step;
use crate::{Approximation, Fallible, lanes_of};

const FLUSH: Denormals = Denormals { flush_inputs: true, flush_results: true };

impl Step<'_> {
    pub fn hardware(&mut self, intrinsic: Intrinsic) -> Fallible {
        if self.packed(intrinsic) || self.convert_minifloats(intrinsic) {
            return Ok(());
        }
        let further = [self.further(1), self.further(2)];
        let two_over_pi = (intrinsic == Intrinsic::TrigPreop).then(two_over_pi);
        for lane in lanes_of(self.active) {
            let args = self.operands(lane);
            if intrinsic == Intrinsic::MakeBufferRsrc {
                self.registers.set_bits(self.out, lane, 0, 64, args[0] & low_mask(48) | args[1] << 48);
                self.registers.set_bits(self.out, lane, 64, 64, args[2] & low_mask(32) | args[3] << 32);
                continue;
            }
            let results = match (self.args.first(), &two_over_pi) {
                (_, Some(digits)) => Some([trig_segment(digits, args[0], args[1]), 0, 0]),
                (Some(first), _) if first.ty.is_float() => {
                    float(intrinsic, Format::of(first.ty, &self.function.attributes), self.options.approximation, args)
                }
                _ => integer(intrinsic, self.out.ty.bits().clamp(1, 64), args).map(|result| [result, 0, 0]),
            };
            let [first, rest @ ..] = results.ok_or("the interpreter does not know this intrinsic")?;
            self.registers.set(self.out, lane, first);
            for (cells, result) in further.iter().zip(rest) {
                cells.iter().for_each(|&cell| self.registers.set(cell, lane, result));
            }
        }
        Ok(())
    }
}

fn integer(intrinsic: Intrinsic, width: u32, [a, b, c, table]: [u64; 4]) -> Option<u64> {
    use Intrinsic::*;
    let position = |count: u32| if count == 32 { u64::MAX } else { count.into() };
    let (offset, size) = (b as u32 % width, c as u32 % width);
    Some(match intrinsic {
        IsShared => (a >> 32 == SHARED_APERTURE).into(),
        IsPrivate => (a >> 32 == PRIVATE_APERTURE).into(),
        Perm => (0..4).fold(0, |word, byte| word | permuted_byte(a << 32 | b, c >> (8 * byte) & 0xff) << (8 * byte)),
        AlignByte => (a << 32 | b) >> (c % 4 * 8),
        UBfe => a >> offset & low_mask(size),
        SBfe if size == 0 => 0,
        SBfe => sign_extend((sign_extend(a, width) >> offset) as u64, size) as u64,
        MulU24 | MulHiU24 => ((a & low_mask(24)) * (b & low_mask(24))) >> if intrinsic == MulU24 { 0 } else { 32 },
        MulI24 | MulHiI24 => {
            ((sign_extend(a, 24) * sign_extend(b, 24)) >> if intrinsic == MulI24 { 0 } else { 32 }) as u64
        }
        PrngB32 => (a << 1) ^ ((a >> 31) * 197),
        Bitop3 => join_bits(width, |bit| table >> ((a >> bit & 1) << 2 | (b >> bit & 1) << 1 | c >> bit & 1) & 1 != 0),
        BitReplicate => join_bits(width, |bit| a >> (bit / 2) & 1 != 0),
        QuadMask => join_bits(width / 4, |quad| a >> (4 * quad) & 15 != 0),
        WholeQuads => join_bits(width, |bit| a >> (bit & !3) & 15 != 0),
        Ffbh => position((a as u32).leading_zeros()),
        Ffbl => position((a as u32).trailing_zeros()),
        SignedFfbh => position((a as u32).leading_zeros().max((a as u32).leading_ones())),
        _ => return None,
    })
}

fn join_bits(count: u32, is_set: impl Fn(u32) -> bool) -> u64 {
    (0..count).fold(0, |bits, bit| bits | u64::from(is_set(bit)) << bit)
}

/// The face that a direction points at, the coordinates on it, and twice the major axis.
fn cube_map(x: f64, y: f64, z: f64) -> [f64; 4] {
    let side = |axis: f64| if axis < 0.0 { -1.0 } else { 1.0 };
    let (face, major, s, t) = match () {
        _ if z.abs() >= x.abs() && z.abs() >= y.abs() => (4.0, z, side(z) * x, -y),
        _ if y.abs() >= x.abs() => (2.0, y, x, side(y) * z),
        _ => (0.0, x, -side(x) * z, -y),
    };
    [face + f64::from(major < 0.0), s, t, 2.0 * major]
}

fn permuted_byte(bytes: u64, selector: u64) -> u64 {
    match selector {
        0..=7 => bytes >> (8 * selector) & 0xff,
        8..=11 => (bytes >> (16 * (selector - 8) + 15) & 1) * 0xff,
        12 => 0,
        _ => 0xff,
    }
}

fn float(intrinsic: Intrinsic, format: Format, error: Approximation, bits: [u64; 4]) -> Option<[u64; 3]> {
    use Intrinsic::*;
    let [a, b, c, _] = bits.map(|bits| format.decode(bits));
    let result = match intrinsic {
        Rcp | Rsq | Sqrt | Exp2 | Log2 | Sin | Cos => approximate(intrinsic, format, error, bits[0]),
        Fract if a.is_finite() => format.encode(a - a.floor()).min(format.encode(1.0) - 1),
        Fract => format.encode(f64::NAN),
        FrexpMant => format.encode(frexp(a).0),
        FrexpExp => frexp(a).1 as u64,
        FMed3 if a.is_nan() || b.is_nan() || c.is_nan() => format.encode(minimum(minimum(a, b), c)),
        FMed3 => format.encode(maximum(minimum(a, b), minimum(maximum(a, b), c))),
        FMulLegacy => format.encode(if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        FmaLegacy => format.encode(if a == 0.0 || b == 0.0 { 0.0 + c } else { format.fused(a, b, c) }),
        RcpLegacy | RsqLegacy => {
            match approximate(if intrinsic == RcpLegacy { Rcp } else { Rsq }, format, error, bits[0]) {
                infinite if infinite & !format.sign() == format.infinity() => infinite & format.sign(),
                other => other,
            }
        }
        FMadFtz => Format { denormals: FLUSH, ..format }.apply(Op::FMad, [bits[0], bits[1], bits[2]]),
        Cubeid => format.encode(cube_map(a, b, c)[0]),
        Cubesc => format.encode(cube_map(a, b, c)[1]),
        Cubetc => format.encode(cube_map(a, b, c)[2]),
        Cubema => format.encode(cube_map(a, b, c)[3]),
        Class => (u64::from(format.class(bits[0])) & bits[1] != 0).into(),
        CvtPkRtz => [b, a].iter().fold(0, |pair, &half| pair << 16 | Format::ieee(Type::F16).directed(half, false)),
        DivScale => return Some(divide_scale(format.keeping_denormals(), bits[0], bits[1], bits[2] != 0)),
        DivSteps => return Some(divide_steps(format.keeping_denormals(), bits)),
        DivFmas => divide_fused(format, bits),
        DivFixup => format.encode(divide_fixup(a, b, c)),
        _ => return None,
    };
    Some([result, 0, 0])
}

fn approximate(intrinsic: Intrinsic, mut format: Format, error: Approximation, bits: u64) -> u64 {
    if format.bits == 32 && !matches!(intrinsic, Intrinsic::Sin | Intrinsic::Cos) {
        format.denormals = FLUSH;
    }
    let x = format.decode(bits);
    // Sines are of whole turns. Folding into a quarter turn keeps their zeros exact.
    let sine = |turns: f64| {
        let turns = turns - turns.round();
        (std::f64::consts::TAU * turns.abs().min(0.5 - turns.abs())).sin().copysign(turns)
    };
    let exact = match intrinsic {
        Intrinsic::Rcp => x.recip(),
        Intrinsic::Rsq => x.sqrt().recip(),
        Intrinsic::Sqrt => x.sqrt(),
        Intrinsic::Exp2 => x.exp2(),
        Intrinsic::Log2 => x.log2(),
        Intrinsic::Sin if x == 0.0 => x,
        Intrinsic::Sin => sine(x) + 0.0,
        _ => sine(0.25 - (x - x.round()).abs()) + 0.0,
    };
    let nearest = format.encode(exact);
    let outward = match error {
        _ if format.bits == 16 || !format.decode(nearest).is_normal() => return nearest,
        Approximation::Nearest => return nearest,
        Approximation::AwayFromZero => true,
        Approximation::TowardZero => false,
        Approximation::Mixed => bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63 != 0,
    };
    match (format.bits, outward) {
        (64, true) => (nearest + (1 << 29)).min(nearest & format.sign() | (format.infinity() - 1)),
        (64, false) => nearest - (1 << 29),
        _ => format.directed(exact, outward),
    }
}

/// The power of two by which a division's operands are moved away from the ends of the range.
fn division_scale(format: Format) -> i32 {
    if format.bits == 64 { 128 } else { 64 }
}

/// The manuals give the conditions. Their scale factors disagree between this instruction and `DivFmas`, so these are
/// the ones with which the documented sequence divides.
fn divide_scale(format: Format, numerator: u64, denominator: u64, wants_numerator: bool) -> [u64; 3] {
    let (n, d) = (format.decode(numerator), format.decode(denominator));
    let (wide_gap, tiny) = if format.bits == 64 { (768, 53) } else { (96, 23) };
    let is_denormal = |value: f64| value.abs() < power_of_two(1 - format.bias());
    let (numerator_steps, denominator_steps) = match () {
        _ if n == 0.0 || d == 0.0 => return [format.encode(f64::NAN), 0, 0],
        _ if format.exponent(numerator) - format.exponent(denominator) >= wide_gap => (0, 1),
        _ if is_denormal(d) => (1, 1),
        _ if is_denormal(d.recip()) && is_denormal(n / d) => (0, -1),
        _ if is_denormal(d.recip()) => (-1, -1),
        _ if is_denormal(n / d) => (1, 0),
        _ if format.exponent(numerator) <= tiny => (1, 1),
        _ => (0, 0),
    };
    let (value, steps) = if wants_numerator { (n, numerator_steps) } else { (d, denominator_steps) };
    [format.scaled(value, steps * division_scale(format)), (numerator_steps != denominator_steps).into(), 0]
}

fn divide_steps(format: Format, bits: [u64; 4]) -> [u64; 3] {
    let [d, n, r, _] = bits.map(|bits| format.decode(bits));
    let fma = |a, b, c| format.decode(format.encode(format.fused(a, b, c)));
    let refined = fma(fma(-d, r, 1.0), r, r);
    let estimate = format.decode(format.encode(n * refined));
    let quotient = fma(fma(-d, estimate, n), refined, estimate);
    [fma(-d, quotient, n), refined, quotient].map(|value| format.encode(value))
}

/// A fused multiply-add that undoes `DivScale` before its one rounding: a large quotient grows, a small one shrinks.
fn divide_fused(format: Format, bits: [u64; 4]) -> u64 {
    let [a, b, c, _] = bits.map(|bits| format.keeping_denormals().decode(bits));
    let sum = format.fused(a, b, c);
    let scale = match bits[3] {
        0 => 0,
        _ if format.exponent(bits[2]) > format.bias() => division_scale(format),
        _ => -division_scale(format),
    };
    if format.bits == 64 && scale < 0 {
        // `sum` is rounded already. If that put it halfway between two denormals, the lost part breaks the tie.
        let lost = (a * power_of_two(128)).mul_add(b, (c - sum) * power_of_two(128));
        let is_tie = (sum * power_of_two(1074 + scale)).fract().abs() == 0.5;
        if is_tie && lost != 0.0 {
            return format.scaled(if lost > 0.0 { sum.next_up() } else { sum.next_down() }, scale);
        }
    }
    format.scaled(sum, scale)
}

/// Special operands decide by themselves. Otherwise a NaN quotient means that a step overflowed.
fn divide_fixup(quotient: f64, denominator: f64, numerator: f64) -> f64 {
    let exact = numerator / denominator;
    let is_ordinary = |value: f64| value.is_finite() && value != 0.0;
    match () {
        _ if !is_ordinary(numerator) || !is_ordinary(denominator) => exact,
        _ if quotient.is_nan() => if exact.abs() < 1.0 { 0.0 } else { f64::INFINITY }.copysign(exact),
        _ => quotient.copysign(exact),
    }
}

/// How many bits of 2/pi the hardware holds.
const TRIG_BITS: u32 = 1201;

/// The first `TRIG_BITS` bits of 2/pi, by Machin's formula.
fn two_over_pi() -> BigUint {
    let precision = TRIG_BITS + 64;
    let arctangent_of_inverse = |x: u32| {
        let (mut sums, mut power, mut index) = ([BigUint::ZERO, BigUint::ZERO], BigUint::power(precision) / x, 0u32);
        while power != BigUint::ZERO {
            sums[index as usize % 2] += &power / (2 * index + 1);
            (power, index) = (power / (x * x), index + 1);
        }
        &sums[0] - &sums[1]
    };
    let pi = arctangent_of_inverse(5) * 16u32 - arctangent_of_inverse(239) * 4u32;
    BigUint::power(precision + TRIG_BITS + 1) / pi
}

fn trig_segment(two_over_pi: &BigUint, input: u64, segment: u64) -> u64 {
    let format = Format::ieee(Type::F64);
    let exponent = format.exponent(input);
    let skipped = (segment % 32) as i32 * 53 + (exponent - 1077).max(0);
    let digits = ((two_over_pi << (skipped as u32 + 53)) >> TRIG_BITS).low() & low_mask(53);
    format.scaled(digits as f64, -53 - skipped + if exponent >= 1968 { 128 } else { 0 })
}
