//! The operations of atomic instructions.

use crate::float::{self, Bf16, F16, Float, NanRule, Round};

/// The old value and the instruction's one or two operands, zero-extended.
#[derive(Clone, Copy)]
pub struct Operands {
    pub old: u64,
    pub data: u64,
    pub second: u64,
    /// Whether 32-bit floats lose their denormals.
    pub flush: bool,
}

/// Gives the new value, which is then cut to the access's size.
pub type Atomic = fn(Operands) -> u64;

fn floats<F: Float>(x: Operands, operation: impl Fn(F, F) -> F) -> u64 {
    let flushed = |value: F| if x.flush && F::FORMAT.width() == 32 { value.flushed() } else { value };
    flushed(operation(flushed(F::of_bits(x.old)), flushed(F::of_bits(x.data)))).bits()
}

fn sum<F: Float>(x: Operands) -> u64 {
    floats(x, |a: F, b| float::add(a, b, Round::NearestEven))
}

fn packed_sum<F: Float>(x: Operands) -> u64 {
    sum::<F>(x) | sum::<F>(Operands { old: x.old >> 16, data: x.data >> 16, ..x }) << 16
}

fn typed<F: Float>(name: &str) -> Option<Atomic> {
    Some(match name {
        "add" => sum::<F>,
        "pk_add" => packed_sum::<F>,
        "min" => |x| floats(x, |a: F, b| float::min(a, b, NanRule::Ignore)),
        "max" => |x| floats(x, |a: F, b| float::max(a, b, NanRule::Ignore)),
        "cmpswap" | "cmpstore" => {
            |x| if F::of_bits(x.old).host() == F::of_bits(x.second).host() { x.data } else { x.old }
        }
        "cmpst" => |x| if F::of_bits(x.old).host() == F::of_bits(x.data).host() { x.second } else { x.old },
        _ => return None,
    })
}

pub fn of(name: &str, ty: &str) -> Option<Atomic> {
    Some(match (name, ty) {
        (_, "f16") => return typed::<F16>(name),
        (_, "bf16") => return typed::<Bf16>(name),
        (_, "f32") => return typed::<f32>(name),
        (_, "f64") => return typed::<f64>(name),
        ("swap" | "storexchg", _) => |x| x.data,
        ("cmpswap" | "cmpstore", _) => |x| if x.old == x.second { x.data } else { x.old },
        ("cmpst", _) => |x| if x.old == x.data { x.second } else { x.old },
        ("add", _) => |x| x.old.wrapping_add(x.data),
        ("sub", _) => |x| x.old.wrapping_sub(x.data),
        ("rsub", _) => |x| x.data.wrapping_sub(x.old),
        ("sub_clamp", _) => |x| x.old.saturating_sub(x.data),
        ("cond_sub", _) => |x| x.old.checked_sub(x.data).unwrap_or(x.old),
        ("wrap", _) => |x| x.old.checked_sub(x.data).unwrap_or(x.old + x.second),
        ("inc", _) => |x| if x.old >= x.data { 0 } else { x.old + 1 },
        ("dec", _) => |x| if x.old == 0 || x.old > x.data { x.data } else { x.old - 1 },
        ("and", _) => |x| x.old & x.data,
        ("or", _) => |x| x.old | x.data,
        ("xor", _) => |x| x.old ^ x.data,
        ("mskor", _) => |x| x.old & !x.data | x.second,
        ("min", "i32") => |x| (x.old as i32).min(x.data as i32) as u64,
        ("max", "i32") => |x| (x.old as i32).max(x.data as i32) as u64,
        ("min", "i64") => |x| (x.old as i64).min(x.data as i64) as u64,
        ("max", "i64") => |x| (x.old as i64).max(x.data as i64) as u64,
        ("min", _) => |x| x.old.min(x.data),
        ("max", _) => |x| x.old.max(x.data),
        _ => return None,
    })
}
