//! Integer and floating-point literals, as LLVM 14 to 24 write them.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use smallvec::SmallVec;
use wavec_ir::{Kind, Type, low_mask};

use super::cursor::Cursor;
use crate::Result;

/// Enough for any double written out in full.
const MAX_LITERAL_BYTES: usize = 1200;

impl Cursor<'_> {
    /// Consumes a plain decimal integer, if one is next and fits a word.
    #[inline(always)]
    pub fn small_integer(&mut self) -> Option<u64> {
        let sign = usize::from(self.peek() == b'-');
        let (number, length) = self.digits(sign);
        ((1..=19).contains(&length) && !self.is_word_byte(sign + length)).then(|| {
            self.advance(sign + length);
            if sign == 1 { number.wrapping_neg() } else { number }
        })
    }

    /// Any integer literal, in two's complement, wrapped to the words of `bits`.
    pub fn integer(&mut self, bits: u32) -> Result<SmallVec<[u64; 2]>> {
        let mut words = SmallVec::from_elem(0u64, bits.div_ceil(64) as usize);
        let negative = self.peek() == b'-';
        let word = Cursor { at: self.at + usize::from(negative), ..*self }.peek_word();
        let (digits, radix) = match word {
            b"true" if bits == 1 => (&b"1"[..], 10),
            b"false" if bits == 1 => (&b"0"[..], 10),
            [b'u', b'0', b'x', digits @ ..] => (digits, 16),
            _ => (word, 10),
        };
        let values = digits.iter().map(|&digit| char::from(digit).to_digit(radix));
        if !(1..MAX_LITERAL_BYTES).contains(&digits.len()) || values.clone().any(|value| value.is_none()) {
            return Err(self.expected(&format!("a value of type i{bits}")));
        }
        for digit in values.flatten() {
            let mut carry = i128::from(digit) * if negative { -1 } else { 1 };
            for word in &mut words {
                carry += i128::from(*word) * i128::from(radix);
                (*word, carry) = (carry as u64, carry >> 64);
            }
        }
        self.advance(usize::from(negative) + word.len());
        Ok(words)
    }

    /// The length and the bits of a literal in one of the two spellings that LLVM prints most: a double's sixteen
    /// hexadecimal digits, or a whole number as in `-3.000000e+00`.
    fn usual_float(&self, ty: Type) -> Option<(usize, u64)> {
        let sign = usize::from(self.peek() == b'-');
        let (length, double) = match self.rest()[sign..] {
            [digit @ b'0'..=b'9', b'.', ref rest @ ..] if rest.starts_with(b"000000e+00") => {
                (sign + 12, (sign as u64) << 63 | f64::from(digit - b'0').to_bits())
            }
            [b'0', b'x', ref rest @ ..] if sign == 0 => {
                let add = |bits: u64, &digit: &u8| Some(bits << 4 | u64::from(char::from(digit).to_digit(16)?));
                (18, rest.get(..16)?.iter().try_fold(0, add)?)
            }
            _ => return None,
        };
        Some((length, narrow(double, ty)?))
    }

    /// The bits of a float literal of the scalar type `ty`.
    pub fn float(&mut self, ty: Type) -> Result<u64> {
        if let Some((length, bits)) = self.usual_float(ty).filter(|&(length, _)| !self.is_word_byte(length)) {
            self.advance(length);
            return Ok(bits);
        }
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let mut length = self.rest().iter().take(MAX_LITERAL_BYTES).take_while(is_part).count();
        if self.rest()[..length].ends_with(b"nan") && self.peek_at(length) == b'(' {
            length += self.rest()[length..].iter().take(24).position(|&byte| byte == b')').map_or(0, |at| at + 1);
        }
        let text = std::str::from_utf8(&self.rest()[..length]).ok().filter(|_| length < MAX_LITERAL_BYTES);
        let Some(bits) = text.and_then(|text| float_bits(text, ty)) else {
            return Err(self.expected(&format!("a value of type {ty}")));
        };
        self.advance(length);
        Ok(bits)
    }
}

fn mantissa_bits(ty: Type) -> u32 {
    match (ty.kind(), ty.bits()) {
        (Kind::BFloat, _) => 7,
        (_, 16) => 10,
        (_, 32) => 23,
        _ => 52,
    }
}

fn float_bits(text: &str, ty: Type) -> Option<u64> {
    let hex = |digits: &str| u64::from_str_radix(digits, 16).ok();
    let own_bits = match ty {
        Type::F16 => text.strip_prefix("0xH"),
        Type::BF16 => text.strip_prefix("0xR"),
        _ => None,
    };
    if let Some(digits) = own_bits.or(text.strip_prefix("f0x")) {
        return hex(digits).filter(|bits| bits & !low_mask(ty.bits()) == 0);
    }
    if let Some(double) = text.strip_prefix("0x").and_then(hex) {
        return narrow(double, ty);
    }
    let sign = u64::from(text.starts_with('-')) << (ty.bits() - 1);
    let infinity = low_mask(ty.bits() - 1) & !low_mask(mantissa_bits(ty));
    let quiet = 1 << (mantissa_bits(ty) - 1);
    let payload = |text: &str| hex(text.strip_prefix("(0x")?.strip_suffix(')')?).filter(|&payload| payload < quiet);
    let magnitude = match text.strip_prefix(['+', '-']).unwrap_or(text) {
        "inf" => infinity,
        "qnan" => infinity | quiet,
        nan if nan.starts_with("nan") => infinity | quiet | payload(&nan[3..])?,
        nan if nan.starts_with("snan") => infinity | payload(&nan[4..]).filter(|&payload| payload != 0)?,
        number if number.starts_with(|first: char| first.is_ascii_digit()) && number.contains('.') => {
            round(number, ty).filter(|&bits| bits != infinity)?
        }
        _ => return None,
    };
    Some(sign | magnitude)
}

fn round(number: &str, ty: Type) -> Option<u64> {
    fn exactly<F: Float>(number: &str) -> Option<u64> {
        number.parse::<F>().ok().map(|value| value.to_bits() as u64)
    }
    match ty {
        Type::F32 => number.parse::<f32>().map(|it| it.to_bits().into()).ok().or_else(|| exactly::<Single>(number)),
        Type::F64 => number.parse::<f64>().map(f64::to_bits).ok().or_else(|| exactly::<Double>(number)),
        Type::F16 => exactly::<Half>(number),
        _ => exactly::<BFloat>(number),
    }
}

/// The value of a double in a narrower type, which must hold it exactly. A NaN keeps its payload.
fn narrow(double: u64, ty: Type) -> Option<u64> {
    if ty == Type::F64 {
        return Some(double);
    }
    let mantissa = mantissa_bits(ty);
    let top = (1i64 << (ty.bits() - 1 - mantissa)) - 1;
    let (exponent, fraction) = ((double >> 52 & 0x7ff) as i64, double & low_mask(52));
    let (exponent, significand, dropped) = match exponent - 1023 + top / 2 {
        _ if exponent == 0x7ff => (top, fraction, 52 - mantissa),
        _ if exponent == 0 => (0, fraction, 63),
        biased @ ..=0 => (0, fraction | 1 << 52, (i64::from(53 - mantissa) - biased).min(63) as u32),
        biased if biased < top => (biased, fraction, 52 - mantissa),
        _ => return None,
    };
    (significand & low_mask(dropped) == 0)
        .then(|| double >> 63 << (ty.bits() - 1) | (exponent as u64) << mantissa | significand >> dropped)
}
