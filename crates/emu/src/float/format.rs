//! Binary floating-point formats from 4 to 64 bits, and correctly rounded conversion into each.

/// The rounding modes, in the order of the MODE register's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    NearestEven,
    Up,
    Down,
    TowardZero,
}

impl Round {
    pub fn from_field(field: u32) -> Round {
        [Round::NearestEven, Round::Up, Round::Down, Round::TowardZero][field as usize & 3]
    }

    fn away_from_zero(self, negative: bool) -> bool {
        self == if negative { Round::Down } else { Round::Up }
    }
}

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    /// The highest exponent holds infinities and NaNs.
    Ieee,
    /// No infinity; all ones is NaN.
    NanOnly,
    /// No infinity and no negative zero, whose pattern is NaN.
    UnsignedZero,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    pub fraction_bits: u32,
    pub bias: i32,
    specials: Specials,
}

impl Format {
    pub const F64: Format = Format::new(11, 52, Specials::Ieee);
    pub const F32: Format = Format::new(8, 23, Specials::Ieee);
    pub const F16: Format = Format::new(5, 10, Specials::Ieee);
    pub const BF16: Format = Format::new(8, 7, Specials::Ieee);
    pub const FP8: Format = Format::new(4, 3, Specials::NanOnly);
    pub const BF8: Format = Format::new(5, 2, Specials::Ieee);
    pub const FP8_FNUZ: Format = Format::new(4, 3, Specials::UnsignedZero);
    pub const BF8_FNUZ: Format = Format::new(5, 2, Specials::UnsignedZero);
    pub const FP6: Format = Format::new(2, 3, Specials::None);
    pub const BF6: Format = Format::new(3, 2, Specials::None);
    pub const FP4: Format = Format::new(2, 1, Specials::None);

    const fn new(exponent_bits: u32, fraction_bits: u32, specials: Specials) -> Format {
        let bias = (1 << (exponent_bits - 1)) - !matches!(specials, Specials::UnsignedZero) as i32;
        Format { exponent_bits, fraction_bits, bias, specials }
    }

    /// The format that mnemonics call `name`. CDNA 3's 8-bit formats have an unsigned zero.
    pub fn named(name: &str, unsigned_zero: bool) -> Option<Format> {
        Some(match name {
            "f64" => Format::F64,
            "f32" => Format::F32,
            "f16" => Format::F16,
            "bf16" => Format::BF16,
            "fp8" if unsigned_zero => Format::FP8_FNUZ,
            "bf8" if unsigned_zero => Format::BF8_FNUZ,
            "fp8" => Format::FP8,
            "bf8" => Format::BF8,
            "fp6" => Format::FP6,
            "bf6" => Format::BF6,
            "fp4" => Format::FP4,
            _ => return None,
        })
    }

    #[inline(always)]
    pub const fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    #[inline(always)]
    pub const fn sign_mask(self) -> u64 {
        1 << (self.width() - 1)
    }

    #[inline(always)]
    pub const fn exponent_mask(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    #[inline(always)]
    pub const fn quiet_mask(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    /// The bits of the largest finite number.
    #[inline(always)]
    pub const fn largest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.exponent_mask() - 1,
            Specials::NanOnly => self.sign_mask() - 2,
            Specials::UnsignedZero | Specials::None => self.sign_mask() - 1,
        }
    }

    /// The exact value of `bits`. A NaN keeps its payload. Not for [`Format::F64`], which needs no decoding.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        let magnitude = bits & (self.sign_mask() - 1);
        let sign = (bits & self.sign_mask()) << (64 - self.width());
        let widened = magnitude << (52 - self.fraction_bits);
        let value = if magnitude > self.largest() {
            widened | Format::F64.exponent_mask()
        } else if self.specials == Specials::UnsignedZero && magnitude == 0 && sign != 0 {
            f64::NAN.to_bits()
        } else if magnitude >> self.fraction_bits == 0 {
            (magnitude as i32 as f64 * power_of_two(1 - self.bias - self.fraction_bits as i32)).to_bits()
        } else {
            widened + ((1023 - self.bias as u64) << 52)
        };
        f64::from_bits(sign | value)
    }

    /// The bits of `value`, rounded. A NaN comes out quiet.
    #[inline(always)]
    pub fn encode(self, value: f64, round: Round) -> u64 {
        let (bits, negative) = (value.to_bits(), value.is_sign_negative());
        let fraction = bits & ((1 << 52) - 1);
        match (bits >> 52 & 0x7ff) as i32 {
            0x7ff if fraction != 0 && self.specials == Specials::Ieee => {
                self.beyond_range(negative) | self.quiet_mask() | fraction >> (52 - self.fraction_bits)
            }
            0x7ff => self.beyond_range(negative),
            0 => self.round(negative, fraction, -1074, round),
            exponent => self.round(negative, fraction | 1 << 52, exponent - 1075, round),
        }
    }

    /// [`Format::encode`] to nearest, for a narrow format with infinities. It has no branches, so loops vectorize.
    #[inline(always)]
    pub fn encode_nearest(self, value: f64) -> u64 {
        // Adding a number whose last place is the result's makes the host round, and leaves the digits at the end.
        let bounded = if value.abs() < power_of_two(self.bias + 1) { value.abs() } else { power_of_two(self.bias + 1) };
        let normal = if bounded > power_of_two(1 - self.bias) { bounded } else { power_of_two(1 - self.bias) };
        let exponent = normal.to_bits() >> 52;
        let anchor = f64::from_bits((exponent + 52 - u64::from(self.fraction_bits)) << 52);
        let digits = (bounded + anchor).to_bits() - anchor.to_bits();
        let magnitude = ((exponent - (1024 - self.bias as u64)) << self.fraction_bits) + digits;
        let payload = self.quiet_mask() | value.to_bits() >> (52 - self.fraction_bits) & (self.quiet_mask() - 1);
        value.to_bits() >> (64 - self.width()) & self.sign_mask() | magnitude | if value.is_nan() { payload } else { 0 }
    }

    /// Like [`Format::encode`], but a finite value beyond the range becomes the largest number.
    pub fn encode_saturating(self, value: f64, round: Round) -> u64 {
        let largest = self.decode(self.largest());
        self.encode(if value.is_finite() { value.clamp(-largest, largest) } else { value }, round)
    }

    /// Rounds up in magnitude if adding `random`, as a 32-bit fraction of the last place, carries into that place.
    pub fn encode_stochastic(self, value: f64, random: u32, saturate: bool) -> u64 {
        let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(1 - self.bias, self.bias + 1);
        let nudge = f64::from(random) * power_of_two(exponent - self.fraction_bits as i32 - 32);
        let nudged = value + nudge.copysign(value);
        let last_place = power_of_two(self.bias + 1 - self.fraction_bits as i32 - i32::from(self.has_infinity()));
        if !saturate && nudged.abs() >= self.decode(self.largest()) + last_place {
            return self.beyond_range(value < 0.0);
        }
        self.encode(nudged, Round::TowardZero)
    }

    /// The bits of `significand * 2^exponent`, rounded.
    #[inline(always)]
    pub fn round(self, negative: bool, significand: u64, exponent: i32, round: Round) -> u64 {
        let top = exponent + 63 - significand.leading_zeros() as i32;
        let biased = (top + self.bias).clamp(1, 1 << self.exponent_bits);
        let dropped = biased - self.bias - self.fraction_bits as i32 - exponent;
        let magnitude = if significand == 0 {
            0
        } else if top + self.bias > biased {
            u64::MAX
        } else {
            let wide = u128::from(significand) << 64;
            let shifted = if dropped <= 0 { wide << -dropped } else { wide >> dropped.min(64) };
            let (kept, rest) = ((shifted >> 64) as u64, if dropped > 64 { 1 } else { shifted as u64 });
            let increment = match round {
                Round::NearestEven => rest > 1 << 63 || (rest == 1 << 63 && kept & 1 == 1),
                _ => rest != 0 && round.away_from_zero(negative),
            };
            // The leading bit of a normal number adds the last 1 to the exponent field.
            (((biased - 1) as u64) << self.fraction_bits) + kept + u64::from(increment)
        };
        if magnitude > self.largest() && (round == Round::NearestEven || round.away_from_zero(negative)) {
            return self.beyond_range(negative);
        }
        let signed = negative && (magnitude != 0 || self.specials != Specials::UnsignedZero);
        magnitude.min(self.largest()) | if signed { self.sign_mask() } else { 0 }
    }

    fn has_infinity(self) -> bool {
        self.specials == Specials::Ieee
    }

    /// Infinity, or what stands for it in a format that has none.
    #[inline(always)]
    fn beyond_range(self, negative: bool) -> u64 {
        let sign = if negative { self.sign_mask() } else { 0 };
        match self.specials {
            Specials::Ieee => sign | self.exponent_mask(),
            Specials::NanOnly | Specials::None => sign | (self.sign_mask() - 1),
            Specials::UnsignedZero => self.sign_mask(),
        }
    }
}

/// `2^exponent`, for an exponent of a normal `f64`.
#[inline(always)]
pub fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_number_survives_a_round_trip() {
        use Format as F;
        for format in [F::F16, F::BF16, F::FP8, F::BF8, F::FP8_FNUZ, F::BF8_FNUZ, F::FP6, F::BF6, F::FP4] {
            for bits in 0..1 << format.width() {
                let value = format.decode(bits);
                let back = format.encode(value, Round::NearestEven);
                assert!(back == bits || (value.is_nan() && format.decode(back).is_nan()), "{format:?} {bits:#x}");
            }
        }
        let largest = [F::F16, F::FP8, F::BF8, F::FP8_FNUZ, F::BF8_FNUZ, F::FP6, F::BF6, F::FP4];
        assert_eq!(largest.map(|f| f.decode(f.largest())), [65504.0, 448.0, 57344.0, 240.0, 57344.0, 7.5, 28.0, 6.0]);
    }

    #[test]
    fn rounding_to_f32_agrees_with_the_host() {
        let mut random = wavec_base::Random::new(1);
        for _ in 0..100_000 {
            let state = random.bits();
            let exponent = 860 + (state >> 20) % 300;
            let value = f64::from_bits(state & (1 << 63 | 0xf_ffff_f000_0001) | exponent << 52);
            let rounded = |round| f32::from_bits(Format::F32.encode(value, round) as u32);
            assert_eq!(rounded(Round::NearestEven).to_bits(), (value as f32).to_bits());
            for format in [Format::F16, Format::BF16] {
                let near = value * power_of_two((state >> 40) as i32 % 40);
                assert_eq!(format.encode_nearest(near), format.encode(near, Round::NearestEven));
            }
            let (down, up) = (rounded(Round::Down), rounded(Round::Up));
            assert!(f64::from(down) <= value && value <= f64::from(up) && up <= down.next_up());
            assert_eq!(rounded(Round::TowardZero), if value < 0.0 { up } else { down });
        }
    }

    #[test]
    fn stochastic_rounding_follows_the_random_bits() {
        let round = |value, random| Format::FP8.decode(Format::FP8.encode_stochastic(value, random, true));
        assert_eq!([round(1.03125, 0xb000_0000), round(1.03125, 0xc000_0000)], [1.0, 1.125]);
        assert_eq!(round(-1e9, 0), -448.0);
    }
}
