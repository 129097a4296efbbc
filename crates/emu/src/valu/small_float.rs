//! Conversions to and from floats of 8 bits or fewer, with scales and stochastic rounding.
//!
//! The mnemonic says everything: `v_cvt_[scalef32_][sr_][pk_|pk32_|2xpk16_]TO_FROM`. Where the elements fill only
//! part of a register, `op_sel` picks the part.

use super::Direct;
use super::integer::next_random;
use crate::float::{Float, Format, Round, power_of_two};
use crate::hardware::Hardware;
use crate::instruction::Instruction;
use crate::lanes::lanes_of;
use crate::wave::{Mode, Wave};

struct Conversion<'a> {
    scaled: bool,
    stochastic: bool,
    /// Elements alternate between the first two sources.
    two_sources: bool,
    count: u32,
    to: &'a str,
    from: &'a str,
}

impl Conversion<'_> {
    fn parse(stem: &str) -> Option<Conversion<'_>> {
        let mut words = stem.strip_prefix("cvt_")?.rsplit('_');
        let (from, to) = (words.next()?, words.next()?);
        let mut conversion = Conversion { scaled: false, stochastic: false, two_sources: false, count: 1, to, from };
        for word in words {
            match word {
                "scalef32" => conversion.scaled = true,
                "sr" => conversion.stochastic = true,
                "pk" => conversion.count = 2,
                "pk32" => conversion.count = 32,
                "2xpk16" => (conversion.count, conversion.two_sources) = (32, true),
                _ => return None,
            }
        }
        conversion.two_sources |= conversion.count == 2 && from == "f32" && !conversion.stochastic;
        let narrowest = Format::named(to, false)?.width().min(Format::named(from, false)?.width());
        (narrowest <= 8 || conversion.stochastic).then_some(conversion)
    }
}

pub fn instruction(stem: &str) -> Option<Direct> {
    Conversion::parse(stem).map(|_| convert as Direct)
}

fn convert(wave: &mut Wave, instruction: &Instruction, hardware: &Hardware) {
    let Some(conversion) = Conversion::parse(&instruction.name[2..]) else { return };
    let formats = [conversion.from, conversion.to].map(|name| Format::named(name, hardware.unsigned_zero_fp8));
    let [Some(from), Some(to)] = formats else { return };
    let (modifiers, sources) = (&instruction.modifiers, &instruction.sources);
    // A group of 16 bits has one selector bit, and a group of 8 bits has two.
    let start = |bits: u32, byte: u8, half: u8| match bits {
        8 => u32::from(byte & 3) * 8,
        16 => u32::from(half & 1) * 16,
        _ => 0,
    };
    let first_in = match &modifiers.sdwa {
        Some(sdwa) => sdwa.sources[0].shift.into(),
        // Without a scale, the two bits that select a byte are in reverse.
        None if !conversion.scaled && conversion.count == 1 => {
            start(from.width(), modifiers.op_sel.reverse_bits() >> 6, 0)
        }
        None => start(from.width() * conversion.count, modifiers.op_sel, modifiers.op_sel),
    };
    let first_out = start(to.width() * conversion.count, modifiers.op_sel >> 2, modifiers.op_sel >> 3);
    let saturate = wave.mode.has(Mode::FP16_OVERFLOW) && to.width() <= 16;
    let scale_index = 1 + usize::from(conversion.two_sources || conversion.stochastic);
    for lane in lanes_of(wave.exec()) {
        let word = |index: usize| wave.lane_bits(sources[index], lane, 0, 32) as u32;
        let scale = match f32::from_bits(word(scale_index)).exponent_field() {
            _ if !conversion.scaled => 1.0,
            255 => f64::NAN,
            exponent if to.width() > from.width() => power_of_two(exponent - 127),
            exponent => power_of_two(127 - exponent),
        };
        let (mut random, mut results) = (word(1), [0; 32]);
        for element in 0..conversion.count {
            let (index, at) = if conversion.two_sources { (element % 2, element / 2) } else { (0, element) };
            let value =
                from.decode(wave.lane_bits(sources[index as usize], lane, first_in + at * from.width(), from.width()));
            let value = if modifiers.abs >> index & 1 != 0 { value.abs() } else { value };
            let value = if modifiers.neg >> index & 1 != 0 { -value } else { value } * scale;
            results[element as usize] = match () {
                _ if conversion.stochastic => to.encode_stochastic(value, random, saturate),
                _ if saturate => to.encode_saturating(value, Round::NearestEven),
                _ => to.encode(value, Round::NearestEven),
            };
            random = next_random(random);
        }
        let registers = wave.registers_mut(instruction.results[0]);
        for element in 0..conversion.count {
            let at = first_out + element * to.width();
            let (bits, mask) = (results[element as usize] << (at % 32), ((1u64 << to.width()) - 1) << (at % 32));
            for (register, shift) in registers[at as usize / 32..].iter_mut().zip([0, 32]) {
                register[lane] = register[lane] & !(mask >> shift) as u32 | (bits >> shift) as u32;
            }
        }
    }
}
