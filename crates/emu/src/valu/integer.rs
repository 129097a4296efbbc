//! Integer and bit operations.

use super::alu::{Alu, Operation};
use super::lane::Lane;
use crate::instruction::{Operand, Type};

/// `stem` is the mnemonic without `v_` or `v_pk_`.
pub fn operation(stem: &str) -> Option<Operation> {
    let typed = || match stem.rsplit_once('_')? {
        (name, "i16") => arithmetic::<i16>(name),
        (name, "u16") => arithmetic::<u16>(name),
        (name, "i32") => arithmetic::<i32>(name),
        (name, "u32") => arithmetic::<u32>(name),
        (name, "b16") => logic::<u16>(name),
        (name, "b32") => logic::<u32>(name),
        _ => None,
    };
    bits(stem).or_else(|| carries_and_products(stem)).or_else(|| differences(stem)).or_else(typed)
}

trait Integer: Lane + Ord + Into<i64> {
    const RANGE: (i64, i64);

    #[inline(always)]
    fn wrapped(value: i64) -> Self {
        Self::of_words(value as u32, 0)
    }

    #[inline(always)]
    fn saturated(value: i64) -> Self {
        Self::wrapped(value.clamp(Self::RANGE.0, Self::RANGE.1))
    }

    /// The part of a shift amount that counts.
    #[inline(always)]
    fn amount(self) -> u32 {
        self.words() as u32 & (Self::TYPE.bits() - 1)
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {
            const RANGE: (i64, i64) = (<$type>::MIN as i64, <$type>::MAX as i64);
        }
    )*};
}

integers!(i16, u16, i32, u32);

/// Runs an exact operation, whose result wraps or, with the clamp bit, saturates. That is rare, and shares one loop.
#[inline(always)]
fn exact<A: Integer, R: Integer>(x: &mut Alu, f: impl Fn(i64, i64) -> i64) {
    match x.clamps() {
        true => x.binary(&(|a: A, b: A| R::saturated(f(a.into(), b.into()))) as &dyn Fn(A, A) -> R),
        false => x.binary(|a: A, b: A| R::wrapped(f(a.into(), b.into()))),
    }
}

/// Like [`exact`], with a third source to add.
#[inline(always)]
fn accumulate<A: Integer, R: Integer>(x: &mut Alu, f: impl Fn(i64, i64) -> i64) {
    match x.clamps() {
        true => {
            x.ternary(&(|a: A, b: A, c: R| R::saturated(f(a.into(), b.into()) + c.into())) as &dyn Fn(A, A, R) -> R)
        }
        false => x.ternary(|a: A, b: A, c: R| R::wrapped(f(a.into(), b.into()) + c.into())),
    }
}

fn arithmetic<I: Integer>(name: &str) -> Option<Operation> {
    Some(match name {
        "add" | "add_nc" => |x| exact::<I, I>(x, |a, b| a + b),
        "sub" | "sub_nc" => |x| exact::<I, I>(x, |a, b| a - b),
        "subrev_nc" => |x| exact::<I, I>(x, |a, b| b - a),
        "mul_lo" => |x| x.binary(|a: I, b: I| I::wrapped(a.into().wrapping_mul(b.into()))),
        "mul_hi" => |x| x.binary(|a: I, b: I| I::wrapped(a.into().wrapping_mul(b.into()) >> 32)),
        "mad" | "mad_legacy" => |x| accumulate::<I, I>(x, i64::wrapping_mul),
        "ashr" => |x| x.binary(|a: I, b: I| I::wrapped(a.into() >> b.amount())),
        "ashrrev" => |x| x.binary(|a: I, b: I| I::wrapped(b.into() >> a.amount())),
        "min" => |x| x.binary(I::min),
        "max" => |x| x.binary(I::max),
        "min3" => |x| x.ternary(|a: I, b, c| a.min(b).min(c)),
        "max3" => |x| x.ternary(|a: I, b, c| a.max(b).max(c)),
        "med3" => |x| x.ternary(|a: I, b, c| a.min(b).max(a.max(b).min(c))),
        "minmax" => |x| x.ternary(|a: I, b, c| a.min(b).max(c)),
        "maxmin" => |x| x.ternary(|a: I, b, c| a.max(b).min(c)),
        _ => return None,
    })
}

fn logic<I: Integer>(name: &str) -> Option<Operation> {
    Some(match name {
        "mov" | "accvgpr_mov" | "accvgpr_read" | "accvgpr_write" => |x| x.unary(|a: I| a),
        // The registers have been moved by M0 before this runs.
        "movreld" | "movrels" | "movrelsd" | "movrelsd_2" => |x| x.unary(|a: I| a),
        "cndmask" => |x| x.ternary(|a: I, b: I, pick: bool| if pick { b } else { a }),
        "not" => |x| x.unary(|a: I| I::wrapped(!a.into())),
        "and" => |x| x.binary(|a: I, b: I| I::wrapped(a.into() & b.into())),
        "or" => |x| x.binary(|a: I, b: I| I::wrapped(a.into() | b.into())),
        "xor" => |x| x.binary(|a: I, b: I| I::wrapped(a.into() ^ b.into())),
        "lshl" => |x| x.binary(|a: I, b: I| I::of_words((a.words() as u32) << b.amount(), 0)),
        "lshr" => |x| x.binary(|a: I, b: I| I::of_words(a.words() as u32 >> b.amount(), 0)),
        "lshlrev" => |x| x.binary(|a: I, b: I| I::of_words((b.words() as u32) << a.amount(), 0)),
        "lshrrev" => |x| x.binary(|a: I, b: I| I::of_words(b.words() as u32 >> a.amount(), 0)),
        "bitop3" => |x| {
            let table = x.instruction.modifiers.truth_table;
            x.ternary(|a: I, b: I, c: I| I::wrapped(truth_table(table, [a.into(), b.into(), c.into()])));
        },
        _ => return None,
    })
}

fn truth_table(table: u8, [a, b, c]: [i64; 3]) -> i64 {
    let term = |value: i64, wanted: u8| if wanted != 0 { value } else { !value };
    let rows = (0..8).filter(|row| table >> row & 1 != 0);
    rows.fold(0, |result, row: u8| result | term(a, row & 4) & term(b, row & 2) & term(c, row & 1))
}

fn low_bits(count: u32) -> u32 {
    (1 << (count & 31)) - 1
}

fn concatenate(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn bits(stem: &str) -> Option<Operation> {
    Some(match stem {
        "mov_b64" => |x| x.unary(|a: u64| a),
        "xnor_b32" => |x| x.binary(|a: u32, b: u32| !(a ^ b)),
        "or3_b32" => |x| x.ternary(|a: u32, b: u32, c: u32| a | b | c),
        "xor3_b32" => |x| x.ternary(|a: u32, b: u32, c: u32| a ^ b ^ c),
        "and_or_b32" => |x| x.ternary(|a: u32, b: u32, c: u32| a & b | c),
        "bfi_b32" => |x| x.ternary(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        "lshl_or_b32" => |x| x.ternary(|a: u32, b: u32, c: u32| a.wrapping_shl(b) | c),
        "lshl_add_u32" => |x| x.ternary(|a: u32, b: u32, c: u32| a.wrapping_shl(b).wrapping_add(c)),
        // Hardware supports shifts of 0 to 4, and treats larger ones as 0.
        "lshl_add_u64" => {
            |x| x.ternary(|a: u64, b: u32, c: u64| (if b & 7 > 4 { a } else { a << (b & 7) }).wrapping_add(c))
        }
        "add_lshl_u32" => |x| x.ternary(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_shl(c)),
        "add3_u32" => |x| x.ternary(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "xad_u32" => |x| x.ternary(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        "lshl_b64" => |x| x.binary(u64::wrapping_shl),
        "lshr_b64" => |x| x.binary(u64::wrapping_shr),
        "ashr_i64" => |x| x.binary(i64::wrapping_shr),
        "lshlrev_b64" => |x| x.binary(|by: u32, a: u64| a.wrapping_shl(by)),
        "lshrrev_b64" => |x| x.binary(|by: u32, a: u64| a.wrapping_shr(by)),
        "ashrrev_i64" => |x| x.binary(|by: u32, a: i64| a.wrapping_shr(by)),
        "bfm_b32" => |x| x.binary(|width: u32, at: u32| low_bits(width).wrapping_shl(at)),
        "bfe_u32" => |x| x.ternary(|a: u32, at: u32, width: u32| a.wrapping_shr(at) & low_bits(width)),
        "bfe_i32" => |x| {
            x.ternary(|a: i32, at: u32, width: u32| match width & 31 {
                0 => 0,
                width => a.wrapping_shr(at) << (32 - width) >> (32 - width),
            });
        },
        "alignbit_b32" => |x| align(x, |by| by & 31),
        "alignbyte_b32" => |x| align(x, |by| (by & 3) * 8),
        "perm_b32" => |x| match x.instruction.sources[2] {
            Operand::Vector { .. } => x.ternary(permute_bytes),
            uniform => {
                let selectors = x.wave.word(uniform);
                x.binary(
                    #[inline(always)]
                    move |high, low| permute_bytes(high, low, selectors),
                );
            }
        },
        "bfrev_b32" => |x| x.unary(u32::reverse_bits),
        "bcnt_u32_b32" => |x| x.binary(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        "mbcnt_lo_u32_b32" => |x| count_below(x, 0),
        "mbcnt_hi_u32_b32" => |x| count_below(x, 32),
        "clz_i32_u32" => |x| x.unary(|a: u32| if a == 0 { u32::MAX } else { a.leading_zeros() }),
        "ctz_i32_b32" => |x| x.unary(|a: u32| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        "cls_i32" => |x| x.unary(|a: i32| if a == a >> 31 { u32::MAX } else { (a ^ a >> 31).leading_zeros() }),
        "prng_b32" => |x| x.unary(next_random),
        _ => return None,
    })
}

pub fn next_random(state: u32) -> u32 {
    state << 1 ^ if state >> 31 != 0 { 197 } else { 0 }
}

fn align(x: &mut Alu, amount: impl Fn(u32) -> u32) {
    x.ternary(|high: u32, low: u32, by: u16| (concatenate(high, low) >> amount(by.into())) as u32);
}

fn count_below(x: &mut Alu, first_lane: u32) {
    x.fetch(0, Type::Int32);
    x.fetch(1, Type::Int32);
    x.each_lane(|sources, lane| {
        let below = (((1u64 << lane) - 1) >> first_lane) as u32;
        (sources[0][0][lane] & below).count_ones().wrapping_add(sources[1][0][lane])
    });
}

#[inline(always)]
fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let byte = |at: u32| {
        let selector = selectors >> at & 0xff;
        let plain = (if selector & 4 == 0 { low } else { high }) >> (selector % 4 * 8);
        let sign = (if selector & 2 == 0 { low } else { high }) >> (selector % 2 * 16 + 15) & 1;
        let fill = if selector < 12 { sign } else { u32::from(selector > 12) };
        ((if selector < 8 { plain } else { fill.wrapping_neg() }) & 0xff) << at
    };
    byte(0) | byte(8) | byte(16) | byte(24)
}

fn signed24(value: i64) -> i64 {
    i64::from((value as i32) << 8 >> 8)
}

fn unsigned24(value: i64) -> i64 {
    value & 0xff_ffff
}

#[inline(always)]
fn with_carry(x: &mut Alu, f: impl Fn(i64, i64, i64) -> i64) {
    let clamps = x.clamps();
    x.ternary(|a: u32, b: u32, carry: bool| {
        let exact = f(a.into(), b.into(), carry.into());
        (if clamps { u32::saturated(exact) } else { exact as u32 }, (exact >> 32) as u32 != 0)
    });
}

fn carries_and_products(stem: &str) -> Option<Operation> {
    Some(match stem {
        "add_co_u32" | "add_co_ci_u32" => |x| with_carry(x, |a, b, carry| a + b + carry),
        "sub_co_u32" | "sub_co_ci_u32" => |x| with_carry(x, |a, b, borrow| a - b - borrow),
        "subrev_co_u32" | "subrev_co_ci_u32" => |x| with_carry(x, |a, b, borrow| b - a - borrow),
        "mul_i32_i24" => |x| exact::<i32, i32>(x, |a, b| signed24(a) * signed24(b)),
        "mul_u32_u24" => |x| exact::<u32, u32>(x, |a, b| unsigned24(a) * unsigned24(b)),
        "mul_hi_i32_i24" => |x| exact::<i32, i32>(x, |a, b| (signed24(a) * signed24(b)) >> 32),
        "mul_hi_u32_u24" => |x| exact::<u32, u32>(x, |a, b| (unsigned24(a) * unsigned24(b)) >> 32),
        "mad_i32_i24" => |x| accumulate::<i32, i32>(x, |a, b| signed24(a) * signed24(b)),
        "mad_u32_u24" => |x| accumulate::<u32, u32>(x, |a, b| unsigned24(a) * unsigned24(b)),
        "mad_i32_i16" => |x| accumulate::<i16, i32>(x, |a, b| a * b),
        "mad_u32_u16" => |x| accumulate::<u16, u32>(x, |a, b| a * b),
        "mad_co_u64_u32" => |x| {
            let clamps = x.clamps();
            x.ternary(|a: u32, b: u32, c: u64| match (u64::from(a) * u64::from(b)).overflowing_add(c) {
                (_, true) if clamps => (u64::MAX, true),
                wrapped => wrapped,
            });
        },
        "mad_co_i64_i32" => |x| {
            let clamps = x.clamps();
            x.ternary(|a: i32, b: i32, c: i64| {
                let product = i64::from(a) * i64::from(b);
                let negative = i128::from(product) + i128::from(c) < 0;
                (if clamps { product.saturating_add(c) } else { product.wrapping_add(c) }, negative)
            });
        },
        _ => return None,
    })
}

/// The sum of the absolute differences of the bytes. With `masked`, zero bytes of `reference` do not count.
pub fn byte_differences(a: u32, reference: u32, masked: bool) -> u32 {
    let pairs = a.to_le_bytes().into_iter().zip(reference.to_le_bytes());
    pairs.filter(|&(_, reference)| !masked || reference != 0).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// The differences at four byte offsets, each added to 16 bits of the third source.
fn quad_differences(x: &mut Alu, masked: bool) {
    x.ternary(|a: u64, reference: u32, sums: u64| {
        (0..4).fold(0u64, |result, at| {
            let sum =
                byte_differences((a >> (at * 8)) as u32, reference, masked) + u32::from((sums >> (at * 16)) as u16);
            result | u64::from(sum as u16) << (at * 16)
        })
    });
}

fn differences(stem: &str) -> Option<Operation> {
    Some(match stem {
        "sad_u8" => |x| accumulate::<u32, u32>(x, |a, b| byte_differences(a as u32, b as u32, false).into()),
        "msad_u8" => |x| accumulate::<u32, u32>(x, |a, b| byte_differences(a as u32, b as u32, true).into()),
        "sad_hi_u8" => {
            |x| accumulate::<u32, u32>(x, |a, b| i64::from(byte_differences(a as u32, b as u32, false)) << 16)
        }
        "sad_u16" => {
            |x| accumulate::<u32, u32>(x, |a, b| ((a & 0xffff) - (b & 0xffff)).abs() + ((a >> 16) - (b >> 16)).abs())
        }
        "sad_u32" => |x| accumulate::<u32, u32>(x, |a, b| (a - b).abs()),
        "qsad_pk_u16_u8" => |x| quad_differences(x, false),
        "mqsad_pk_u16_u8" => |x| quad_differences(x, true),
        "lerp_u8" => |x| {
            x.ternary(|a: u32, b: u32, round: u32| {
                let byte = |word: u32, at: usize| word >> (at * 8) & 0xff;
                u32::from_le_bytes(std::array::from_fn(|at| {
                    ((byte(a, at) + byte(b, at) + (byte(round, at) & 1)) / 2) as u8
                }))
            });
        },
        _ => return None,
    })
}
