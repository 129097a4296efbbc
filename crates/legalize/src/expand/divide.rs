//! Division of 32- and 64-bit integers.
//!
//! Constant divisors follow Granlund and Montgomery, "Division by Invariant Integers using Multiplication". Short
//! dividends take one float product. The others start from a float reciprocal that is too small even when the
//! hardware's is one ulp too large, so estimates of the quotient never overshoot and the remainder stays unsigned.
//! Below, `u` is 2^-24, the relative error of one rounding.

use wavec_ir::IntPredicate::*;
use wavec_ir::Op::*;
use wavec_ir::{Flags, Intrinsic, Type, Value, low_mask};

use super::convert;
use crate::emit::{Emit, power_of_two};
use crate::legalizer::Legalizer;

/// Two conversions of two roundings each, a reciprocal good to `2u` and two products can overshoot by `8u`.
const UNDERESTIMATE: f64 = 1.0 - 10.0 * power_of_two(-24);
/// An estimate then falls short by at most `18u`, which is under 2^-19.
const BITS_PER_ESTIMATE: u32 = 19;
/// With exact operands the error is at most `4u`, so this leaves a quotient between `2u` and `10u` too large.
const OVERESTIMATE: f64 = 1.0 + 6.0 * power_of_two(-24);
/// Up to this dividend, `10u` of the quotient is less than `1 / d`, the least distance to the next whole number.
const MAX_SHORT: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Division {
    quotient: Value,
    remainder: Value,
}

impl Division {
    fn with_quotient(l: &mut Legalizer, n: Value, d: Value, quotient: Value) -> Division {
        let product = l.op(Mul, quotient, d);
        Division { quotient, remainder: l.op(Sub, n, product) }
    }

    /// Adds one to a quotient that may be that much too small.
    fn corrected(self, l: &mut Legalizer, d: Value) -> Division {
        let ty = l.ty(d);
        let short = l.icmp(Uge, self.remainder, d);
        let (one, less) = (l.cast(ZExt, ty, short), l.op(Sub, self.remainder, d));
        let remainder = match ty {
            Type::I32 => l.op(UMin, self.remainder, less),
            _ => l.select(short, less, self.remainder),
        };
        Division { quotient: l.op(Add, self.quotient, one), remainder }
    }
}

pub fn unsigned(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [n, d]) = (l.function()[value], l.operands(value));
    if let (Some(divisor @ 1..), UDiv, true) = (l.function().as_constant(d), inst.op, inst.flags.has(Flags::EXACT)) {
        return exact(l, LShr, n, divisor as i64);
    }
    let most = l.known(n).max();
    let division = divide(l, n, d, most);
    if inst.op == UDiv { division.quotient } else { division.remainder }
}

pub fn signed(l: &mut Legalizer, value: Value) -> Value {
    let (inst, [n, d]) = (l.function()[value], l.operands(value));
    let (known_n, known_d) = (l.known(n), l.known(d));
    if known_n.is_non_negative() && known_d.is_non_negative() {
        return l.emit(if inst.op == SDiv { UDiv } else { URem }, inst.ty, &[n, d], 0, inst.flags);
    }
    // One spare bit keeps the least number divided by -1 in range.
    if inst.ty == Type::I64 && known_n.signed_bits() < 32 && known_d.signed_bits() <= 32 {
        let narrow = [n, d].map(|operand| l.resize(SExt, Type::I32, operand));
        let result = l.rebuild(value, Type::I32, &narrow);
        return l.cast(SExt, inst.ty, result);
    }
    if let Some(divisor) = l.function().as_signed_constant(d).filter(|&divisor| divisor != 0) {
        if inst.op == SDiv && inst.flags.has(Flags::EXACT) {
            return exact(l, AShr, n, divisor);
        }
        return signed_by_constant(l, inst.op == SDiv, n, divisor);
    }
    if inst.ty == Type::I32 && 1 << (known_n.signed_bits() - 1) <= MAX_SHORT {
        let division = by_float(l, n, d, true);
        return if inst.op == SDiv { division.quotient } else { division.remainder };
    }
    let [(n, n_sign), (d, d_sign)] =
        [(n, known_n), (d, known_d)].map(|(operand, known)| match known.is_non_negative() {
            true => (operand, None),
            false => (l.unary(Abs, operand), Some(l.sign_mask(operand))),
        });
    let fits_dword = known_n.signed_bits() <= 32 && known_d.signed_bits() <= 32;
    let [n, d] = [n, d].map(|operand| if fits_dword { l.resize(ZExt, Type::I32, operand) } else { operand });
    let division = divide(l, n, d, 1 << (known_n.signed_bits() - 1));
    let (magnitude, sign) = match (inst.op, n_sign, d_sign) {
        (SDiv, Some(a), Some(b)) => (division.quotient, Some(l.op(Xor, a, b))),
        (SDiv, ..) => (division.quotient, n_sign.or(d_sign)),
        _ => (division.remainder, n_sign),
    };
    let magnitude = l.resize(ZExt, inst.ty, magnitude);
    sign.map_or(magnitude, |sign| l.apply_sign(magnitude, sign))
}

/// Divides unsigned numbers, of which the first is at most `most`. The result that nobody uses is swept away.
fn divide(l: &mut Legalizer, n: Value, d: Value, most: u64) -> Division {
    let (ty, known_d) = (l.ty(n), l.known(d));
    if ty == Type::I64 && (most | known_d.max()) <= u32::MAX.into() {
        let [n, d] = [n, d].map(|operand| l.resize(ZExt, Type::I32, operand));
        let narrow = divide(l, n, d, most);
        return Division { quotient: l.cast(ZExt, ty, narrow.quotient), remainder: l.cast(ZExt, ty, narrow.remainder) };
    }
    if ty == Type::I64 && most <= u32::MAX.into() && known_d.as_constant().is_none() {
        // A divisor with a high half exceeds the dividend.
        let ([low, _], [d, high]) = (l.halves(n), l.halves(d));
        let (narrow, exceeds) = (divide(l, low, d, most), l.icmp(Ne, high, 0));
        let (quotient, remainder) = (l.select(exceeds, 0, narrow.quotient), l.select(exceeds, low, narrow.remainder));
        return Division { quotient: l.cast(ZExt, ty, quotient), remainder: l.cast(ZExt, ty, remainder) };
    }
    match known_d.as_constant() {
        Some(divisor) if divisor.is_power_of_two() => {
            Division { quotient: shift(l, LShr, n, divisor.ilog2()), remainder: l.op(And, n, divisor - 1) }
        }
        Some(divisor @ 1..) => {
            let quotient = by_constant(l, n, divisor, most);
            Division::with_quotient(l, n, d, quotient)
        }
        _ if ty == Type::I32 && most <= MAX_SHORT => by_float(l, n, d, false),
        _ if ty == Type::I32 => by_integer_reciprocal(l, n, d, most),
        _ => by_estimates(l, n, d, most / known_d.ones.max(1)),
    }
}

fn shift(l: &mut Legalizer, op: wavec_ir::Op, a: Value, amount: u32) -> Value {
    if amount == 0 { a } else { l.op(op, a, amount) }
}

/// A multiple of the divisor: shifts its twos out, and multiplies by the inverse of the rest modulo 2^64.
fn exact(l: &mut Legalizer, op: wavec_ir::Op, n: Value, divisor: i64) -> Value {
    let twos = divisor.trailing_zeros();
    let odd = if op == AShr { (divisor >> twos) as u64 } else { divisor as u64 >> twos };
    let inverse = (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))));
    let shifted = shift(l, op, n, twos);
    if inverse == 1 { shifted } else { l.op(Mul, shifted, inverse) }
}

/// The least `s` from `first` on, with `m = ceil(2^s / divisor)`, for which `n * m >> s` is right up to `most`.
fn multiplier(divisor: u64, most: u64, first: u32) -> Option<(u128, u32)> {
    (first..128).find_map(|s| {
        let m = (1u128 << s).div_ceil(divisor.into());
        let excess = m * u128::from(divisor) - (1 << s);
        (excess * u128::from(most) < 1 << s).then_some((m, s))
    })
}

fn by_constant(l: &mut Legalizer, n: Value, divisor: u64, most: u64) -> Value {
    let (ty, bits) = (l.ty(n), l.ty(n).bits());
    if most / 2 < divisor {
        let reaches = l.icmp(Uge, n, divisor);
        return l.cast(ZExt, ty, reaches);
    }
    let (m, s) = multiplier(divisor, most, 0).expect("the divisor is under 2^63");
    if m.saturating_mul(most.into()) <= low_mask(bits).into() {
        let product = l.op(Mul, n, m as u64);
        return l.op(LShr, product, s);
    }
    let (m, s) = multiplier(divisor, most, bits).expect("the divisor is under 2^63");
    if m >> bits == 0 {
        let high = l.op(UMulH, n, m as u64);
        return shift(l, LShr, high, s - bits);
    }
    let twos = divisor.trailing_zeros();
    if twos > 0 {
        let halved = l.op(LShr, n, twos);
        return by_constant(l, halved, divisor >> twos, most >> twos);
    }
    // The multiplier has one bit too many: add `n` to the high product, halving first so that the sum fits.
    let high = l.op(UMulH, n, m as u64);
    let difference = l.op(Sub, n, high);
    let half = l.op(LShr, difference, 1);
    let mean = l.op(Add, half, high);
    shift(l, LShr, mean, s - bits - 1)
}

fn signed_by_constant(l: &mut Legalizer, wants_quotient: bool, n: Value, divisor: i64) -> Value {
    let (bits, magnitude, known) = (l.ty(n).bits(), divisor.unsigned_abs(), l.known(n));
    let quotient = if magnitude == 1 {
        n
    } else if magnitude.is_power_of_two() {
        // A negative number is raised by `magnitude - 1`, so that the shift rounds towards zero.
        let twos = magnitude.ilog2();
        let sign = if u32::from(known.sign_bits) >= twos { n } else { l.sign_mask(n) };
        let bias = l.op(LShr, sign, bits - twos);
        let raised = l.op(Add, n, bias);
        if !wants_quotient {
            let multiple = l.op(And, raised, magnitude.wrapping_neg());
            return l.op(Sub, n, multiple);
        }
        l.op(AShr, raised, twos)
    } else {
        let (m, s) = multiplier(magnitude, 1 << (known.signed_bits() - 1), bits).expect("the divisor is under 2^63");
        let mut high = l.op(SMulH, n, m as u64);
        if m >> (bits - 1) != 0 {
            high = l.op(Add, high, n);
        }
        let (floor, negative) = (shift(l, AShr, high, s - bits), l.op(LShr, high, bits - 1));
        l.op(Add, floor, negative)
    };
    if !wants_quotient {
        let magnitude = l.constant(l.ty(n), magnitude);
        return Division::with_quotient(l, n, magnitude, quotient).remainder;
    }
    if divisor < 0 { l.subtract_from(0, quotient) } else { quotient }
}

/// For a short dividend. A divisor too long to convert exactly gives zero anyway.
fn by_float(l: &mut Legalizer, n: Value, d: Value, signed: bool) -> Division {
    let [dividend, divisor] = [n, d].map(|operand| l.cast(if signed { SiToFp } else { UiToFp }, Type::F32, operand));
    let reciprocal = l.apply(Intrinsic::Rcp, divisor);
    let reciprocal = l.op(FMul, reciprocal, OVERESTIMATE);
    let estimate = l.op(FMul, dividend, reciprocal);
    let quotient = l.cast(if signed { FpToSiSat } else { FpToUiSat }, Type::I32, estimate);
    Division::with_quotient(l, n, d, quotient)
}

/// After Rodeheffer, "Software Integer Division". One Newton step leaves the reciprocal `z` short of `2^32 / d` by
/// under 2, so the quotient is short by at most 2, and by at most 1 when `n` is no more than 2^31.
fn by_integer_reciprocal(l: &mut Legalizer, n: Value, d: Value, most: u64) -> Division {
    let scaled = reciprocal(l, d, power_of_two(32));
    let rough = l.cast(FpToUiSat, Type::I32, scaled);
    let negated = l.subtract_from(0, d);
    let error = l.op(Mul, negated, rough);
    let step = l.op(UMulH, rough, error);
    let z = l.op(Add, rough, step);
    let quotient = l.op(UMulH, n, z);
    let division = Division::with_quotient(l, n, d, quotient).corrected(l, d);
    if most > 1 << 31 { division.corrected(l, d) } else { division }
}

/// Long division with float estimates for digits. `most` bounds the quotient that is still to be found.
fn by_estimates(l: &mut Legalizer, n: Value, d: Value, mut most: u64) -> Division {
    let (ty, reciprocal) = (l.ty(n), reciprocal(l, d, 1.0));
    let (mut quotient, mut remainder) = (None, n);
    loop {
        let approximate = approximate(l, remainder);
        let estimate = l.op(FMul, approximate, reciprocal);
        let digit = match u32::try_from(most) {
            Ok(_) => l.cast(FpToUiSat, Type::I32, estimate),
            Err(_) => convert::to_two_dwords(l, estimate, false),
        };
        let digit = l.cast(ZExt, ty, digit);
        remainder = Division::with_quotient(l, remainder, d, digit).remainder;
        let sum = quotient.map_or(digit, |quotient| l.op(Add, quotient, digit));
        (quotient, most) = (Some(sum), (most >> BITS_PER_ESTIMATE) + 1);
        if most == 1 {
            return Division { quotient: sum, remainder }.corrected(l, d);
        }
    }
}

/// An unsigned integer as a float, within `2u`.
fn approximate(l: &mut Legalizer, a: Value) -> Value {
    let [low, high] = l.halves(a);
    let low = l.cast(UiToFp, Type::F32, low);
    if l.known(a).unsigned_bits() <= 32 {
        return low;
    }
    let high = l.cast(UiToFp, Type::F32, high);
    l.ternary(FMulAdd, high, power_of_two(32), low)
}

/// A little less than `scale / d`.
fn reciprocal(l: &mut Legalizer, d: Value, scale: f64) -> Value {
    let d = approximate(l, d);
    let reciprocal = l.apply(Intrinsic::Rcp, d);
    l.op(FMul, reciprocal, scale * UNDERESTIMATE)
}
