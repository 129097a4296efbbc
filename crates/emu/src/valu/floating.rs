//! Floating-point arithmetic.

use super::alu::{Alu, Operation};
use super::lane::Lane;
use crate::float::{self, F16, Float, Format, Round, max, min, propagate, special};
use crate::instruction::Type;
use crate::wave::Mode;

/// `stem` is the mnemonic without `v_`, `v_pk_` or `s_`.
pub fn operation(stem: &str) -> Option<Operation> {
    fn typed<F: Float + Lane>(name: &str) -> Option<Operation> {
        arithmetic::<F>(name).or_else(|| extremes::<F>(name)).or_else(|| functions::<F>(name))
    }
    single_type(stem).or_else(|| match stem.rsplit_once('_')? {
        (name, "f16") => typed::<F16>(name),
        (name, "f32") => typed::<f32>(name),
        (name, "f64") => typed::<f64>(name),
        _ => None,
    })
}

/// Runs a rounding operation. The usual mode has a loop of its own, and the others share one with all operations.
macro_rules! rounded {
    ($type:ty, $arity:ident, |$($operand:ident),*; $round:ident| $result:expr) => {
        |x| match (x.round::<$type>(), saturates::<$type>(x)) {
            (Round::NearestEven, false) => x.$arity(#[inline(always)] |$($operand: $type),*| {
                let $round = Round::NearestEven;
                $result
            }),
            ($round, saturates) => x.$arity((&|$($operand: $type),*| match $result {
                result if saturates => saturate_overflow(result, [$($operand.wide()),*]),
                result => result,
            }) as &dyn Fn($(rounded!(@type $operand $type)),*) -> $type),
        }
    };
    (@type $operand:ident $type:ty) => { $type };
}

#[inline(always)]
pub fn saturates<F: Float>(x: &Alu) -> bool {
    F::FORMAT == Format::F16 && x.mode.has(Mode::FP16_OVERFLOW)
}

/// The largest number in place of an infinity that came from finite operands.
pub fn saturate_overflow<F: Float, const N: usize>(result: F, operands: [f64; N]) -> F {
    let overflowed = result.wide().is_infinite() && operands.iter().all(|operand| operand.is_finite());
    F::of_bits(result.bits() - u64::from(overflowed))
}

fn arithmetic<F: Float + Lane>(name: &str) -> Option<Operation> {
    Some(match name {
        "add" => rounded!(F, binary, |a, b; round| float::add(a, b, round)),
        "sub" => rounded!(F, binary, |a, b; round| float::sub(a, b, round)),
        "subrev" => rounded!(F, binary, |a, b; round| float::sub(b, a, round)),
        "mul" => rounded!(F, binary, |a, b; round| float::mul(a, b, round)),
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" => {
            rounded!(F, ternary, |a, b, c; round| float::fma(a, b, c, round))
        }
        "mad" | "mac" | "madak" | "madmk" | "mad_legacy" => {
            rounded!(F, ternary, |a, b, c; round| float::mad(a, b, c, round))
        }
        "ldexp" => |x| match (x.round::<F>(), F::TYPE) {
            (round, Type::F16) => x.binary(|a: F, exponent: i16| float::ldexp(a, exponent.into(), round)),
            // No larger exponent changes the result, and with these the loop vectorizes.
            (Round::NearestEven, Type::F32) => x.binary(
                #[inline(always)]
                |a: F, exponent: i32| float::ldexp(a, exponent.clamp(-300, 300), Round::NearestEven),
            ),
            (round, _) => x.binary(|a: F, exponent: i32| float::ldexp(a, exponent, round)),
        },
        "div_scale" => |x| {
            x.keep_denormals();
            // Where the flag is broken it is inverted here, so that code which relies on it is caught.
            let broken = x.hardware.broken_div_scale_flag && F::TYPE == Type::F64;
            x.mostly(
                |[value, denominator, numerator]: [F; 3]| {
                    ((value, broken), special::are_moderate([denominator, numerator]))
                },
                |[value, denominator, numerator]| {
                    let (scaled, flag) = special::div_scale(value, denominator, numerator);
                    (scaled, flag != broken)
                },
            );
        },
        "div_fmas" => |x| {
            let (round, scaled) = (x.round::<F>(), x.wave.vcc());
            // Denormal inputs are never flushed.
            x.mode.0 |= 0x50;
            if scaled & x.wave.exec() == 0 && round == Round::NearestEven {
                return x.ternary(
                    #[inline(always)]
                    |a: F, b, c| float::fma(a, b, c, Round::NearestEven),
                );
            }
            (0..3).for_each(|index| x.fetch(index, F::TYPE));
            x.each_lane(|sources, lane| {
                let [a, b, c] = [0, 1, 2].map(|index| F::of_words(sources[index][0][lane], sources[index][1][lane]));
                special::div_fmas(a, b, c, scaled >> lane & 1 != 0, round)
            });
        },
        "div_fixup" | "div_fixup_legacy" => |x| {
            let round = x.round::<F>();
            x.mostly(
                |operands: [F; 3]| (special::signed_quotient(operands), special::are_moderate(operands)),
                |[quotient, denominator, numerator]| special::div_fixup(quotient, denominator, numerator, round),
            );
        },
        _ => return None,
    })
}

fn extremes<F: Float + Lane>(name: &str) -> Option<Operation> {
    macro_rules! with_rule {
        ($arity:ident, |$($operand:ident),*; $rule:ident| $result:expr) => {
            |x| {
                let $rule = x.min_max_rule();
                x.$arity(#[inline(always)] move |$($operand: F),*| $result)
            }
        };
    }
    Some(match name {
        "min" | "minimum" => with_rule!(binary, |a, b; rule| min(a, b, rule)),
        "max" | "maximum" => with_rule!(binary, |a, b; rule| max(a, b, rule)),
        "min3" | "minimum3" => with_rule!(ternary, |a, b, c; rule| min(min(a, b, rule), c, rule)),
        "max3" | "maximum3" => with_rule!(ternary, |a, b, c; rule| max(max(a, b, rule), c, rule)),
        "minmax" | "minimummaximum" => with_rule!(ternary, |a, b, c; rule| max(min(a, b, rule), c, rule)),
        "maxmin" | "maximumminimum" => with_rule!(ternary, |a, b, c; rule| min(max(a, b, rule), c, rule)),
        "med3" => with_rule!(ternary, |a, b, c; rule| float::median(a, b, c, rule)),
        "min_legacy" => with_rule!(binary, |a, b; _rule| if a.host() < b.host() { a } else { b }),
        "max_legacy" => with_rule!(binary, |a, b; _rule| if a.host() > b.host() { a } else { b }),
        _ => return None,
    })
}

fn integral<F: Float + Lane>(x: &mut Alu, function: impl Fn(f64) -> f64) {
    x.unary(
        #[inline(always)]
        |a: F| propagate(F::of(function(a.wide())), [a]),
    );
}

fn approximate<F: Float + Lane>(x: &mut Alu, function: impl Fn(f64) -> f64 + Copy) {
    x.unary(
        #[inline(always)]
        |a: F| special::approximate(a, function),
    );
}

/// An old form of an approximate function, which gives `substitute` for an infinity.
fn finite<F: Float + Lane>(x: &mut Alu, function: fn(f64) -> f64, substitute: u64) {
    x.unary(|a: F| match special::approximate(a, function) {
        result if result.wide().is_infinite() => F::of_bits(result.bits() & F::FORMAT.sign_mask() | substitute),
        result => result,
    });
}

fn trigonometric<F: Float + Lane>(x: &mut Alu, function: fn(f64) -> f64) {
    let range = if x.hardware.narrow_trig_range { 256.0 } else { f64::INFINITY };
    x.unary(|a: F| {
        let turns = if a.wide().abs() > range && a.wide().is_finite() { 0.0 } else { a.wide() };
        propagate(F::of(function(turns)), [a])
    });
}

fn functions<F: Float + Lane>(name: &str) -> Option<Operation> {
    Some(match name {
        "trunc" => |x| integral::<F>(x, f64::trunc),
        "ceil" => |x| integral::<F>(x, f64::ceil),
        "floor" => |x| integral::<F>(x, f64::floor),
        "rndne" => |x| integral::<F>(x, f64::round_ties_even),
        "fract" => |x| {
            let round = x.round::<F>();
            x.unary(|a: F| special::fract(a, round));
        },
        "frexp_mant" => |x| x.unary(|a: F| special::frexp(a).0),
        "frexp_exp_i32" => |x| x.unary(|a: F| special::frexp(a).1),
        "frexp_exp_i16" => |x| x.unary(|a: F| special::frexp(a).1 as i16),
        "rcp" | "rcp_iflag" => |x| approximate::<F>(x, f64::recip),
        "sqrt" => |x| approximate::<F>(x, f64::sqrt),
        "rsq" => |x| approximate::<F>(x, |a| a.sqrt().recip()),
        "exp" | "exp_legacy" => |x| approximate::<F>(x, special::exp2),
        "log" | "log_legacy" => |x| approximate::<F>(x, f64::log2),
        "sin" => |x| trigonometric::<F>(x, special::sin_turns),
        "cos" => |x| trigonometric::<F>(x, special::cos_turns),
        "rcp_clamp" => |x| finite::<F>(x, f64::recip, F::FORMAT.largest()),
        "rsq_clamp" => |x| finite::<F>(x, |a| a.sqrt().recip(), F::FORMAT.largest()),
        "log_clamp" => |x| finite::<F>(x, f64::log2, F::FORMAT.largest()),
        "rcp_legacy" => |x| finite::<F>(x, f64::recip, 0),
        "rsq_legacy" => |x| finite::<F>(x, |a| a.sqrt().recip(), 0),
        _ => return None,
    })
}

/// Runs a multiply-add by DirectX 9's rule: zero times anything is +0.
fn zero_wins(x: &mut Alu, function: fn(f32, f32, f32, Round) -> f32) {
    let round = x.round::<f32>();
    x.ternary(
        |a: f32, b: f32, c| if a == 0.0 || b == 0.0 { function(0.0, 0.0, c, round) } else { function(a, b, c, round) },
    );
}

fn single_type(stem: &str) -> Option<Operation> {
    Some(match stem {
        "mul_dx9_zero_f32" => |x| zero_wins(x, |a, b, _, round| float::mul(a, b, round)),
        "fma_dx9_zero_f32" | "fmac_dx9_zero_f32" => |x| zero_wins(x, float::fma),
        "mad_legacy_f32" | "mac_legacy_f32" => |x| zero_wins(x, float::mad),
        "mullit_f32" => |x| {
            x.ternary(|a: f32, b: f32, c: f32| match () {
                _ if b.is_nan() || b <= f32::MIN || c.is_nan() || c <= 0.0 => f32::MIN,
                _ if a == 0.0 || b == 0.0 => 0.0,
                _ => a * b,
            });
        },
        "cubeid_f32" => |x| x.ternary(|a, b, c| special::cube(a, b, c)[0]),
        "cubesc_f32" => |x| x.ternary(|a, b, c| special::cube(a, b, c)[1]),
        "cubetc_f32" => |x| x.ternary(|a, b, c| special::cube(a, b, c)[2]),
        "cubema_f32" => |x| x.ternary(|a, b, c| special::cube(a, b, c)[3]),
        "trig_preop_f64" => |x| x.binary(special::trig_preop),
        "fma_mix_f32" | "mad_mix_f32" => |x| {
            let result = mixed(x);
            x.each_lane(|_, lane| result[lane]);
        },
        "fma_mixlo_f16" | "mad_mixlo_f16" => |x| mixed_half(x, 0),
        "fma_mixhi_f16" | "mad_mixhi_f16" => |x| mixed_half(x, 16),
        _ => return None,
    })
}

/// A 32-bit multiply-add whose sources are halves where `op_sel_hi` says so. `neg_hi` takes the absolute value.
fn mixed(x: &mut Alu) -> [f32; 64] {
    let (modifiers, round) = (&x.instruction.modifiers, x.round::<f32>());
    let [a, b, c] = [0, 1, 2].map(|index| {
        let half = modifiers.op_sel_hi >> index & 1 != 0;
        x.fetch(index, if half { Type::F16 } else { Type::F32 });
        let (absolute, negated) = (modifiers.neg_hi >> index & 1 != 0, modifiers.neg >> index & 1 != 0);
        x.buffers.sources[index][0].map(|word| {
            let value = if half { F16(word as u16).wide() as f32 } else { f32::from_bits(word) };
            if absolute { value.copysign(if negated { -1.0 } else { 1.0 }) } else { value }
        })
    });
    let function = if x.instruction.name.starts_with("v_fma") { float::fma } else { float::mad };
    std::array::from_fn(|lane| function(a[lane], b[lane], c[lane], round))
}

fn mixed_half(x: &mut Alu, shift: u32) {
    let (result, round) = (mixed(x), x.round::<F16>());
    x.each_lane(|_, lane| F16::rounded(result[lane].into(), round));
    let (old, output) = (x.wave.register(x.instruction.results[0], 0), &mut x.buffers.output);
    output.words[0].iter_mut().zip(*old).for_each(|(new, old)| *new = *new << shift | old & !(0xffff << shift));
    output.ty = Type::Int32;
}
