//! Scalar integer arithmetic.

use crate::hardware::Hardware;
use crate::instruction::{Instruction, Operand, scalar};
use crate::wave::Wave;

/// An operation's inputs, zero-extended.
#[derive(Clone, Copy)]
pub struct Inputs {
    a: u64,
    b: u64,
    scc: bool,
    /// The width that the mnemonic ends in.
    bits: u32,
}

impl Inputs {
    fn truncate(self, value: u64) -> u64 {
        value & u64::MAX >> (64 - self.bits)
    }

    fn signed(self, value: u64) -> i64 {
        (value << (64 - self.bits)) as i64 >> (64 - self.bits)
    }

    /// A bit position.
    fn position(self, value: u64) -> u32 {
        value as u32 & (self.bits - 1)
    }

    /// A result that leaves SCC alone.
    fn plain(self, value: u64) -> (u64, bool) {
        (value, self.scc)
    }

    /// A result that sets SCC if it is not zero.
    fn tested(self, value: u64) -> (u64, bool) {
        (value, self.truncate(value) != 0)
    }

    fn found(self, position: u32, none: bool) -> (u64, bool) {
        self.plain(if none { u64::MAX } else { position.into() })
    }
}

/// Gives the result and the new SCC.
type Operation = fn(Inputs) -> (u64, bool);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exec {
    Untouched,
    /// The second input is EXEC, which takes the result. The destination takes the old mask.
    Saved,
    /// The same, but the destination takes the new mask.
    Written,
}

#[derive(Clone, Copy)]
pub struct Salu {
    operation: Operation,
    bits: u32,
    exec: Exec,
}

impl Salu {
    pub fn of(name: &str, hardware: &Hardware) -> Option<Salu> {
        let (stem, ty) = name.strip_prefix("s_")?.rsplit_once('_')?;
        let bits = if ty.ends_with("64") { 64 } else { 32 };
        let (stem, exec) = match stem.rsplit_once('_') {
            Some((stem, "saveexec")) => (stem, Exec::Saved),
            Some((stem, "wrexec")) => (stem, Exec::Written),
            _ => (stem, Exec::Untouched),
        };
        let operation = match (stem.split_once('_'), ty) {
            (_, "f16" | "f32") | (Some(("cvt", _)), _) => None,
            (Some(("cmp" | "cmpk", relation)), _) => comparison(relation, ty.starts_with('i')),
            _ => logic(stem).or_else(|| arithmetic(stem, ty, hardware)).or_else(|| bit_fields(stem, ty)),
        };
        Some(Salu { operation: operation?, bits, exec })
    }

    #[inline]
    pub fn execute(self, wave: &mut Wave, instruction: &Instruction) {
        let [a, b] = [0, 1].map(|index| wave.uniform(instruction.sources[index]));
        let exec = Operand::Scalar { first: scalar::EXEC, count: (self.bits / 32) as u8 };
        let b = if self.exec == Exec::Untouched { b } else { wave.uniform(exec) };
        let mut inputs = Inputs { a, b, scc: wave.scc, bits: self.bits };
        (inputs.a, inputs.b) = (inputs.truncate(a), inputs.truncate(b));
        let (result, scc) = (self.operation)(inputs);
        wave.scc = scc;
        wave.write_scalar(instruction.results[0], if self.exec == Exec::Saved { b } else { result });
        if self.exec != Exec::Untouched {
            wave.write_scalar(exec, result);
        }
    }
}

fn comparison(relation: &str, signed: bool) -> Option<Operation> {
    Some(match (relation, signed) {
        ("eq", _) => |x| (0, x.a == x.b),
        ("lg", _) => |x| (0, x.a != x.b),
        ("lt", false) => |x| (0, x.a < x.b),
        ("le", false) => |x| (0, x.a <= x.b),
        ("gt", false) => |x| (0, x.a > x.b),
        ("ge", false) => |x| (0, x.a >= x.b),
        ("lt", true) => |x| (0, x.signed(x.a) < x.signed(x.b)),
        ("le", true) => |x| (0, x.signed(x.a) <= x.signed(x.b)),
        ("gt", true) => |x| (0, x.signed(x.a) > x.signed(x.b)),
        ("ge", true) => |x| (0, x.signed(x.a) >= x.signed(x.b)),
        _ => return None,
    })
}

fn logic(stem: &str) -> Option<Operation> {
    Some(match stem {
        // The registers of the relative moves have been moved by M0 before this runs.
        "mov" | "movk" | "movrels" | "movreld" | "movrelsd_2" => |x| x.plain(x.a),
        "cselect" | "cmov" | "cmovk" => |x| x.plain(if x.scc { x.a } else { x.b }),
        "not" => |x| x.tested(!x.a),
        "and" => |x| x.tested(x.a & x.b),
        "or" => |x| x.tested(x.a | x.b),
        "xor" => |x| x.tested(x.a ^ x.b),
        "nand" => |x| x.tested(!(x.a & x.b)),
        "nor" => |x| x.tested(!(x.a | x.b)),
        "xnor" => |x| x.tested(!(x.a ^ x.b)),
        "and_not0" => |x| x.tested(!x.a & x.b),
        "and_not1" => |x| x.tested(x.a & !x.b),
        "or_not0" => |x| x.tested(!x.a | x.b),
        "or_not1" => |x| x.tested(x.a | !x.b),
        "lshl" => |x| x.tested(x.a << x.position(x.b)),
        "lshr" => |x| x.tested(x.a >> x.position(x.b)),
        "ashr" => |x| x.tested((x.signed(x.a) >> x.position(x.b)) as u64),
        _ => return None,
    })
}

fn carried(exact: u64) -> (u64, bool) {
    (exact, exact >> 32 != 0)
}

fn overflowed(exact: i64) -> (u64, bool) {
    (exact as u64, i32::try_from(exact).is_err())
}

fn chosen(x: Inputs, first: bool) -> (u64, bool) {
    (if first { x.a } else { x.b }, first)
}

fn arithmetic(stem: &str, ty: &str, hardware: &Hardware) -> Option<Operation> {
    Some(match (stem, ty) {
        ("add_co", "u32") => |x| carried(x.a + x.b),
        ("sub_co", "u32") => |x| carried(x.a.wrapping_sub(x.b)),
        ("add_co_ci", _) => |x| carried(x.a + x.b + u64::from(x.scc)),
        ("sub_co_ci", _) => |x| carried(x.a.wrapping_sub(x.b + u64::from(x.scc))),
        ("add_co" | "addk_co", "i32") => |x| overflowed(x.signed(x.a) + x.signed(x.b)),
        ("sub_co", "i32") => |x| overflowed(x.signed(x.a) - x.signed(x.b)),
        ("add_nc", _) => |x| x.plain(x.a.wrapping_add(x.b)),
        ("sub_nc", _) => |x| x.plain(x.a.wrapping_sub(x.b)),
        ("lshl1_add", _) => |x| carried((x.a << 1) + x.b),
        ("lshl2_add", _) => |x| carried((x.a << 2) + x.b),
        ("lshl3_add", _) => |x| carried((x.a << 3) + x.b),
        ("lshl4_add", _) => |x| carried((x.a << 4) + x.b),
        ("mul" | "mulk", _) => |x| x.plain(x.a.wrapping_mul(x.b)),
        ("mul_hi", "u32") => |x| x.plain((x.a * x.b) >> 32),
        ("mul_hi", "i32") => |x| x.plain(((x.signed(x.a) * x.signed(x.b)) >> 32) as u64),
        ("max", "u32") if hardware.max_tie_sets_scc => |x| chosen(x, x.a >= x.b),
        ("max", "i32") if hardware.max_tie_sets_scc => |x| chosen(x, x.signed(x.a) >= x.signed(x.b)),
        ("min", "u32") => |x| chosen(x, x.a < x.b),
        ("max", "u32") => |x| chosen(x, x.a > x.b),
        ("min", "i32") => |x| chosen(x, x.signed(x.a) < x.signed(x.b)),
        ("max", "i32") => |x| chosen(x, x.signed(x.a) > x.signed(x.b)),
        ("abs", _) => |x| x.tested(x.signed(x.a).unsigned_abs()),
        ("absdiff", _) => |x| x.tested(x.signed(x.a.wrapping_sub(x.b)).unsigned_abs()),
        ("sext_i32", "i8") => |x| x.plain(x.a as i8 as u64),
        ("sext_i32", "i16") => |x| x.plain(x.a as i16 as u64),
        _ => return None,
    })
}

fn extract(x: Inputs, signed: bool) -> (u64, bool) {
    let (at, width) = (x.position(x.b), (x.b >> 16 & 0x7f).min(64) as u32);
    x.tested(match width {
        0 => 0,
        _ if signed => ((x.signed(x.a) >> at) << (64 - width) >> (64 - width)) as u64,
        _ => (x.a >> at) << (64 - width) >> (64 - width),
    })
}

/// For each group of four bits that is not zero, `mark` of the group's number.
fn quads(x: Inputs, mark: fn(u32) -> u64) -> (u64, bool) {
    x.tested((0..16).filter(|quad| x.a >> (quad * 4) & 15 != 0).map(mark).sum())
}

fn bit_fields(stem: &str, ty: &str) -> Option<Operation> {
    Some(match stem {
        "bfe" if ty.starts_with('i') => |x| extract(x, true),
        "bfe" => |x| extract(x, false),
        "bfm" => |x| x.plain(((1 << x.position(x.a)) - 1) << x.position(x.b)),
        "brev" => |x| x.plain(x.a.reverse_bits() >> (64 - x.bits)),
        "bitcmp0" => |x| (0, x.a >> x.position(x.b) & 1 == 0),
        "bitcmp1" => |x| (0, x.a >> x.position(x.b) & 1 == 1),
        "bitset0" => |x| x.plain(x.b & !(1 << x.position(x.a))),
        "bitset1" => |x| x.plain(x.b | 1 << x.position(x.a)),
        "bcnt0_i32" => |x| x.tested((x.bits - x.a.count_ones()).into()),
        "bcnt1_i32" => |x| x.tested(x.a.count_ones().into()),
        "ctz_i32" => |x| x.found(x.a.trailing_zeros(), x.a == 0),
        "ff0_i32" => |x| x.found(x.a.trailing_ones(), x.a.trailing_ones() == x.bits),
        "clz_i32" => |x| x.found(x.a.leading_zeros() - (64 - x.bits), x.a == 0),
        "cls" | "cls_i32" => |x| {
            let differing = x.signed(x.a) ^ x.signed(x.a) >> 63;
            x.found(differing.leading_zeros() - (64 - x.bits), differing == 0)
        },
        "wqm" => |x| quads(x, |quad| 15 << (quad * 4)),
        "quadmask" => |x| quads(x, |quad| 1 << quad),
        "bitreplicate_b64" => |x| x.plain((0..32).map(|bit| ((x.a >> bit & 1) * 3) << (bit * 2)).sum()),
        "pack_ll_b32" => |x| x.plain(x.a & 0xffff | x.b << 16),
        "pack_lh_b32" => |x| x.plain(x.a & 0xffff | x.b & !0xffff),
        "pack_hl_b32" => |x| x.plain(x.a >> 16 | x.b << 16),
        "pack_hh_b32" => |x| x.plain(x.a >> 16 | x.b & !0xffff),
        _ => return None,
    })
}
