//! Floats of 8, 6 and 4 bits, and the intrinsics that convert them.

use smallvec::SmallVec;
use wavec_ir::Intrinsic;

use crate::float::{Format, power_of_two};
use crate::lanes_of;
use crate::registers::Cell;
use crate::step::Step;

/// OCP's formats, or the 8-bit FNUZ ones, which have a larger bias and a NaN in place of negative zero.
#[derive(Clone, Copy)]
pub struct Minifloat {
    exponent: u32,
    mantissa: u32,
    is_ocp: bool,
}

impl Minifloat {
    /// In the order of a scaled MFMA's format numbers.
    pub const NAMES: [&str; 5] = ["fp8", "bf8", "fp6", "bf6", "fp4"];

    pub fn named(name: &str, is_ocp: bool) -> Option<Minifloat> {
        let (exponent, mantissa) =
            [(4, 3), (5, 2), (2, 3), (3, 2), (2, 1)][Self::NAMES.iter().position(|it| *it == name)?];
        Some(Minifloat { exponent, mantissa, is_ocp })
    }

    pub fn bits(self) -> u32 {
        1 + self.exponent + self.mantissa
    }

    fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The value that a code would have if none were set aside for infinities and NaNs.
    fn magnitude(self, code: u64) -> f64 {
        let (field, fraction) = (code >> self.mantissa, code % (1 << self.mantissa));
        let bias = (1 << (self.exponent - 1)) - i32::from(self.is_ocp);
        let unit = power_of_two(field.max(1) as i32 - bias - self.mantissa as i32);
        (fraction | u64::from(field != 0) << self.mantissa) as f64 * unit
    }

    pub fn decode(self, bits: u64) -> f64 {
        let magnitude = match (self.exponent, self.is_ocp, bits % self.sign()) {
            (_, false, 0) if bits != 0 => f64::NAN,
            (4, true, 0x7f) | (5, true, 0x7d..) => f64::NAN,
            (5, true, 0x7c) => f64::INFINITY,
            (.., code) => self.magnitude(code),
        };
        if bits >= self.sign() { -magnitude } else { magnitude }
    }

    /// Rounds to nearest even. Too large a value gives an infinity, failing that a NaN, failing that the largest.
    pub fn encode(self, value: f64) -> u64 {
        let rounds_up = |&code: &u64| {
            let midpoint = (self.magnitude(code) + self.magnitude(code + 1)) / 2.0;
            value.is_nan() || value.abs() > midpoint || value.abs() == midpoint && code % 2 == 1
        };
        let code = (0..self.sign()).take_while(rounds_up).count() as u64;
        let sign = if value.is_sign_negative() { self.sign() } else { 0 };
        match (self.exponent, self.is_ocp) {
            (_, false) if code.is_multiple_of(self.sign()) => code,
            (5, true) if !value.is_nan() => sign | code.min(0x7c),
            _ => sign | code.min(self.sign() - 1),
        }
    }
}

impl Step<'_> {
    /// Runs an intrinsic named `amdgcn.cvt[.scalef32][.pk...].TO.FROM` where one side is a minifloat, and returns
    /// whether it was one. Those that round stochastically are not.
    pub fn convert_minifloats(&mut self, intrinsic: Intrinsic) -> bool {
        let words: SmallVec<[&str; 8]> = intrinsic.name().split('.').collect();
        let ["amdgcn", "cvt", ref form @ .., to, from] = words[..] else { return false };
        let (mut floats, integers): (Vec<Cell>, Vec<Cell>) = self.args.iter().partition(|cell| cell.ty.is_float());
        let scale = if form.contains(&"scalef32") { floats.pop() } else { None };
        let formats = [to, from].map(|name| Minifloat::named(name, self.options.ocp_fp8 || scale.is_some()));
        for lane in lanes_of(self.active) {
            let factor = match scale.map_or(127, |scale| self.registers.get(scale, lane) >> 23 & 0xff) {
                0xff => f64::NAN,
                exponent => power_of_two(exponent as i32 - 127),
            };
            match formats {
                _ if form.contains(&"sr") => return false,
                [Some(to), _] => self.narrow(to, &floats, &integers, factor, lane),
                [_, Some(from)] => self.widen(from, &floats, &integers, factor, lane),
                _ => return false,
            }
        }
        true
    }

    /// `sources` are interleaved. `rest` is empty, or an old value and the number of the part of it to replace.
    fn narrow(&mut self, to: Minifloat, sources: &[Cell], rest: &[Cell], factor: f64, lane: u32) {
        let (count, mut first) = (sources.len() as u32 * sources[0].ty.lanes(), 0);
        if let [old, part] = *rest {
            self.registers.copy(self.out, old, lane);
            first = (self.registers.get(part, lane) % 4) as u32 * count * to.bits() % 32;
        }
        for index in 0..count {
            let source = sources[index as usize % sources.len()];
            let bits: u128 = self.element(source, lane, index / sources.len() as u32);
            let code = to.encode(Format::ieee(source.ty).decode(bits as u64) / factor);
            self.registers.set_bits(self.out, lane, first + index * to.bits(), to.bits(), code);
        }
    }

    /// `packed` is the source and perhaps the number of its part. With an `old` value, a third picks the half to set.
    fn widen(&mut self, from: Minifloat, old: &[Cell], packed: &[Cell], factor: f64, lane: u32) {
        let choice = |at: usize| packed.get(at).map_or(0, |&cell| (self.registers.get(cell, lane) % 4) as u32);
        let count = if old.is_empty() { self.out.ty.lanes() } else { 1 };
        let (first, half) = (choice(1) * count * from.bits() % 32, choice(2));
        old.iter().for_each(|&old| self.registers.copy(self.out, old, lane));
        for index in 0..count {
            let value = from.decode(self.registers.bits(packed[0], lane, first + index * from.bits(), from.bits()));
            self.set_element(
                self.out,
                lane,
                half + index,
                &u128::from(Format::ieee(self.out.ty).encode(value * factor)),
            );
        }
    }
}
