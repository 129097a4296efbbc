//! Comparisons.

use super::alu::{Alu, Operation};
use super::lane::Lane;
use crate::float::{self, F16, Float};

/// The outcomes for which a relation holds: less, equal, greater and unordered, from bit 0.
pub fn relation(name: &str) -> Option<u8> {
    const NAMES: [&str; 16] =
        ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"];
    NAMES.iter().position(|&known| known == if name == "ne" { "lg" } else { name }).map(|outcomes| outcomes as u8)
}

/// `stem` is a relation and a type, such as `lt_f32`.
pub fn operation(stem: &str) -> Option<Operation> {
    Some(match stem.split_once('_')? {
        ("class", "f16") => class::<F16>,
        ("class", "f32") => class::<f32>,
        ("class", "f64") => class::<f64>,
        (_, "f16") => |x| compare(x, F16::host),
        (_, "f32") => |x| compare(x, f32::host),
        (_, "f64") => |x| compare(x, f64::host),
        (_, "i16") => |x| compare(x, |a: i16| a),
        (_, "u16") => |x| compare(x, |a: u16| a),
        (_, "i32") => |x| compare(x, |a: i32| a),
        (_, "u32") => |x| compare(x, |a: u32| a),
        (_, "i64") => |x| compare(x, |a: i64| a),
        (_, "u64") => |x| compare(x, |a: u64| a),
        _ => return None,
    })
}

#[inline(always)]
fn compare<L: Lane, K: PartialOrd>(x: &mut Alu, key: impl Fn(L) -> K) {
    let [less, equal, greater, unordered] = [1, 2, 4, 8].map(|bit| x.instruction.modifiers.truth_table & bit != 0);
    x.binary(|a: L, b: L| {
        let (lt, eq, gt) = (key(a) < key(b), key(a) == key(b), key(a) > key(b));
        (lt & less) | (eq & equal) | (gt & greater) | (!(lt | eq | gt) & unordered)
    });
}

fn class<F: Float + Lane>(x: &mut Alu) {
    x.keep_denormals();
    if F::TYPE.bits() == 16 {
        x.binary(|a: F, classes: u16| float::class(a) & u32::from(classes) != 0);
    } else {
        x.binary(|a: F, classes: u32| float::class(a) & classes != 0);
    }
}
