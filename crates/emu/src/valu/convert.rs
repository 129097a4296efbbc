//! Conversions between integers and floats of 16 bits or more, and packing.

use super::alu::{Alu, Operation};
use super::floating::{saturate_overflow, saturates};
use super::lane::Lane;
use crate::float::{Bf16, F16, Float, Format, Round, narrow_to_half, propagate, widen_half};
use crate::instruction::Type;

#[inline(always)]
fn to_float<A: Lane, F: Float + Lane>(x: &mut Alu, exact: impl Fn(A) -> f64) {
    match x.round::<F>() {
        round if saturates::<F>(x) => x.unary(|a| saturate_overflow(F::rounded(exact(a), round), [exact(a)])),
        Round::NearestEven => x.unary(|a| F::of(exact(a))),
        round => x.unary(|a| F::rounded(exact(a), round)),
    }
}

#[inline(always)]
fn widened(half: u16) -> f32 {
    let single = widen_half(half.into());
    propagate(single, [single])
}

/// Converts two sources and packs the results.
#[inline(always)]
fn pack<A: Lane>(x: &mut Alu, convert: impl Fn(A) -> u16) {
    x.binary(|a: A, b: A| u32::from(convert(a)) | u32::from(convert(b)) << 16);
}

fn pack_halves(x: &mut Alu, round: Round) {
    let flushes = x.mode.flushes_results(Format::F16);
    pack(x, |a: f32| match F16::rounded(a.into(), round) {
        half if flushes => half.flushed().0,
        half => half.0,
    });
}

fn signed_norm<F: Float>(a: F) -> u16 {
    (a.wide().clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i16 as u16
}

fn unsigned_norm<F: Float>(a: F) -> u16 {
    (a.wide().clamp(0.0, 1.0) * 65535.0).round_ties_even() as u16
}

/// `stem` is the mnemonic without `v_` or `s_`. Rust's casts saturate and turn NaN into 0, as the hardware does.
pub fn operation(stem: &str) -> Option<Operation> {
    Some(match stem {
        "cvt_f16_f32" => |x| match (x.round::<F16>(), saturates::<F16>(x)) {
            (Round::NearestEven, false) => x.unary(narrow_to_half),
            _ => to_float::<_, F16>(x, f32::wide),
        },
        "cvt_f16_i16" => |x| to_float::<i16, F16>(x, f64::from),
        "cvt_f16_u16" => |x| to_float::<u16, F16>(x, f64::from),
        "cvt_f32_f16" => |x| x.unary(|a: F16| widened(a.0)),
        "cvt_hi_f32_f16" => |x| x.unary(|a: u32| widened((a >> 16) as u16)),
        "cvt_f32_bf16" => |x| x.unary(|a: Bf16| f32::from_bits(u32::from(a.0) << 16)),
        "cvt_f32_f64" => |x| to_float::<_, f32>(x, f64::wide),
        "cvt_f32_i32" => |x| to_float::<i32, f32>(x, f64::from),
        "cvt_f32_u32" => |x| to_float::<u32, f32>(x, f64::from),
        "cvt_f64_f32" => |x| to_float::<_, f64>(x, f32::wide),
        "cvt_f64_i32" => |x| to_float::<i32, f64>(x, f64::from),
        "cvt_f64_u32" => |x| to_float::<u32, f64>(x, f64::from),
        "cvt_f32_ubyte0" => |x| x.unary(|a: u32| f32::from(a as u8)),
        "cvt_f32_ubyte1" => |x| x.unary(|a: u32| f32::from((a >> 8) as u8)),
        "cvt_f32_ubyte2" => |x| x.unary(|a: u32| f32::from((a >> 16) as u8)),
        "cvt_f32_ubyte3" => |x| x.unary(|a: u32| f32::from((a >> 24) as u8)),
        "cvt_off_f32_i4" => |x| x.unary(|a: i32| (a << 28 >> 28) as f32 / 16.0),
        "cvt_i16_f16" => |x| x.unary(|a: F16| a.wide() as i16),
        "cvt_u16_f16" => |x| x.unary(|a: F16| a.wide() as u16),
        "cvt_i32_f32" => |x| x.unary(|a: f32| a as i32),
        "cvt_u32_f32" => |x| x.unary(|a: f32| a as u32),
        "cvt_i32_f64" => |x| x.unary(|a: f64| a as i32),
        "cvt_u32_f64" => |x| x.unary(|a: f64| a as u32),
        "cvt_floor_i32_f32" => |x| x.unary(|a: f32| a.floor() as i32),
        "cvt_nearest_i32_f32" => |x| x.unary(|a: f32| (a.wide() + 0.5).floor() as i32),
        "cvt_i32_i16" => |x| x.unary(<i32 as From<i16>>::from),
        "cvt_u32_u16" => |x| x.unary(<u32 as From<u16>>::from),
        "cvt_norm_i16_f16" => |x| x.unary(signed_norm::<F16>),
        "cvt_norm_u16_f16" => |x| x.unary(unsigned_norm::<F16>),
        _ => return packing(stem),
    })
}

fn packing(stem: &str) -> Option<Operation> {
    Some(match stem {
        "pack_b32_f16" => |x| pack(x, |a: F16| a.0),
        "cvt_pk_rtz_f16_f32" => |x| pack_halves(x, Round::TowardZero),
        "cvt_pk_f16_f32" => |x| pack_halves(x, x.round::<F16>()),
        "cvt_pk_bf16_f32" => |x| {
            x.keep_denormals();
            pack(x, |a: f32| Bf16::of(a.into()).0);
        },
        "cvt_pk_i16_f32" => |x| pack(x, |a: f32| a as i16 as u16),
        "cvt_pk_u16_f32" => |x| pack(x, |a: f32| a as u16),
        "cvt_pk_i16_i32" => |x| pack(x, |a: i32| a.clamp(i16::MIN.into(), i16::MAX.into()) as u16),
        "cvt_pk_u16_u32" => |x| pack(x, |a: u32| a.min(u16::MAX.into()) as u16),
        "cvt_pk_norm_i16_f16" => |x| pack(x, signed_norm::<F16>),
        "cvt_pk_norm_i16_f32" => |x| pack(x, signed_norm::<f32>),
        "cvt_pk_norm_u16_f16" => |x| pack(x, unsigned_norm::<F16>),
        "cvt_pk_norm_u16_f32" => |x| pack(x, unsigned_norm::<f32>),
        "cvt_pk_u8_f32" | "cvt_pkaccum_u8_f32" => |x| {
            x.ternary(|a: f32, byte: u32, old: u32| {
                let shift = (byte & 3) * 8;
                old & !(0xff << shift) | u32::from(a.round_ties_even() as u8) << shift
            });
        },
        "sat_pk_u8_i16" => {
            |x| x.unary(|a: u32| u16::from_le_bytes([a as i16, (a >> 16) as i16].map(|half| half.clamp(0, 255) as u8)))
        }
        "ashr_pk_i8_i32" => |x| shift_and_pack(x, -128, 127),
        "ashr_pk_u8_i32" => |x| shift_and_pack(x, 0, 255),
        _ => return None,
    })
}

fn shift_and_pack(x: &mut Alu, least: i32, most: i32) {
    (0..3).for_each(|index| x.fetch(index, Type::Int32));
    x.each_lane(|sources, lane| {
        let byte = |index: usize| (sources[index][0][lane] as i32).wrapping_shr(sources[2][0][lane]).clamp(least, most);
        u16::from_le_bytes([byte(0) as u8, byte(1) as u8])
    });
}
