//! Dot products within a lane.
//!
//! The manuals do not say how the float forms round in between. Here the sum is rounded once.

use super::alu::{Alu, Operation, Part};
use super::lane::Lane;
use crate::float::{Bf16, F16, Float, Format, sum_to_odd};
use crate::instruction::Type;

pub fn operation(stem: &str) -> Option<Operation> {
    Some(match stem {
        "dot2_f32_f16" | "dot2acc_f32_f16" => pairs::<F16, f32>,
        "dot2_f32_bf16" | "dot2c_f32_bf16" => pairs::<Bf16, f32>,
        "dot2_f16_f16" => pairs::<F16, F16>,
        "dot2_bf16_bf16" => pairs::<Bf16, Bf16>,
        "dot2_i32_i16" | "dot2c_i32_i16" => |x| integers(x, 16, Some(true)),
        "dot2_u32_u16" => |x| integers(x, 16, Some(false)),
        "dot4_i32_i8" | "dot4c_i32_i8" => |x| integers(x, 8, Some(true)),
        "dot4_u32_u8" => |x| integers(x, 8, Some(false)),
        "dot4_i32_iu8" => |x| integers(x, 8, None),
        "dot8_i32_i4" | "dot8c_i32_i4" => |x| integers(x, 4, Some(true)),
        "dot8_u32_u4" => |x| integers(x, 4, Some(false)),
        "dot8_i32_iu4" => |x| integers(x, 4, None),
        "dot4_f32_fp8_fp8" => |x| bytes(x, Format::FP8, Format::FP8),
        "dot4_f32_fp8_bf8" => |x| bytes(x, Format::FP8, Format::BF8),
        "dot4_f32_bf8_fp8" => |x| bytes(x, Format::BF8, Format::FP8),
        "dot4_f32_bf8_bf8" => |x| bytes(x, Format::BF8, Format::BF8),
        _ => return None,
    })
}

fn pairs<F: Float + Lane, R: Float + Lane>(x: &mut Alu) {
    x.keep_denormals();
    let [low, high] = [Part::Low, Part::High].map(|part| {
        x.part = part;
        x.fetch(0, F::TYPE);
        x.fetch(1, F::TYPE);
        let factor = |index: usize, lane: usize| F::of_words(x.buffers.sources[index][0][lane], 0).wide();
        std::array::from_fn::<f64, 64, _>(|lane| factor(0, lane) * factor(1, lane))
    });
    x.part = Part::Whole;
    x.fetch(2, R::TYPE);
    x.each_lane(|sources, lane| R::of(sum_to_odd(low[lane] + high[lane], R::of_words(sources[2][0][lane], 0).wide())));
}

/// Without `signed`, each source's `neg` bit says whether its elements are signed.
fn integers(x: &mut Alu, bits: u32, signed: Option<bool>) {
    (0..3).for_each(|index| x.fetch_raw(index, Type::Int32, false));
    let modifiers = &x.instruction.modifiers;
    let element = |word: u32, index: usize, at: u32| {
        let selectors = [modifiers.op_sel, modifiers.op_sel_hi];
        let at = if bits == 16 { u32::from(selectors[at as usize] >> index & 1) } else { at };
        let top = word << (32 - bits - at * bits);
        match signed.unwrap_or(modifiers.neg >> index & 1 != 0) {
            true => i64::from(top as i32 >> (32 - bits)),
            false => i64::from(top >> (32 - bits)),
        }
    };
    x.each_lane(|sources, lane| {
        let [a, b, c] = [0, 1, 2].map(|index| sources[index][0][lane]);
        let sum: i64 = (0..32 / bits).map(|at| element(a, 0, at) * element(b, 1, at)).sum();
        match (modifiers.clamp, signed) {
            (false, _) => c.wrapping_add(sum as u32),
            (true, Some(false)) => (sum + i64::from(c)).min(u32::MAX.into()) as u32,
            (true, _) => (sum + i64::from(c as i32)).clamp(i32::MIN.into(), i32::MAX.into()) as u32,
        }
    });
}

fn bytes(x: &mut Alu, left: Format, right: Format) {
    x.keep_denormals();
    x.ternary(|a: u32, b: u32, c: f32| {
        let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        f32::of(sum_to_odd(pairs.map(|(a, b)| left.decode(a.into()) * right.decode(b.into())).sum(), c.into()))
    });
}
