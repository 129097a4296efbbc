//! Inline constants and literals.
//!
//! An inline integer is its value, extended with its sign to the operand's width. An inline float has the format of
//! the operand's elements, except that 16-bit integer operands get the 32-bit pattern. Neither is copied to the high
//! half of a packed 16-bit operand: that half is the integer's sign, or zero. `v_pk_fmac_f16` is the exception.

use crate::{Feature, Kind, OperandType, Target};

/// The operand code that says a literal follows.
pub(crate) const LITERAL: u16 = 255;
const FIRST_FLOAT: u16 = 240;

/// 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi).
const F16: [u64; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const BF16: [u64; 9] = [0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22];
const F32: [u64; 9] = [
    0x3f00_0000,
    0xbf00_0000,
    0x3f80_0000,
    0xbf80_0000,
    0x4000_0000,
    0xc000_0000,
    0x4080_0000,
    0xc080_0000,
    0x3e22_f983,
];
const F64: [u64; 9] = [
    0x3fe0 << 48,
    0xbfe0 << 48,
    0x3ff0 << 48,
    0xbff0 << 48,
    0x4000 << 48,
    0xc000 << 48,
    0x4010 << 48,
    0xc010 << 48,
    0x3fc4_5f30_6dc9_c882,
];

impl OperandType {
    /// How many bits of a constant the operand reads.
    #[inline]
    pub fn constant_bits(self) -> u32 {
        match (self.element_bits, self.bits) {
            (64, _) => 64,
            (_, 16) => 16,
            _ => 32,
        }
    }

    #[inline]
    fn inline_floats(self) -> &'static [u64; 9] {
        match (self.kind, self.element_bits) {
            (_, 64) => &F64,
            (Kind::Float, 16) => &F16,
            (Kind::BFloat, 16) => &BF16,
            _ => &F32,
        }
    }
}

/// The low `width` bits, if the others are zeros or copies of the sign.
#[inline]
pub(crate) fn narrow(bits: u64, width: u32) -> Option<u64> {
    let low = bits & u64::MAX >> (64 - width);
    (bits == low || bits == sign_extend(bits, width) as u64).then_some(low)
}

#[inline]
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

impl Target {
    /// Whether a source of this type can have these bits without a literal.
    #[inline]
    pub fn is_inline_constant(&self, bits: u64, ty: OperandType) -> bool {
        self.inline_code(bits, ty).is_some()
    }

    #[inline]
    pub(crate) fn repeats_inline(&self, ty: OperandType) -> bool {
        ty.repeats_inline && self.has(Feature::Gfx11Insts)
    }

    /// The operand code of an inline constant.
    #[inline]
    pub fn inline_code(&self, bits: u64, ty: OperandType) -> Option<u16> {
        if bits <= 64 && !ty.repeats_inline { Some(128 + bits as u16) } else { self.other_inline_code(bits, ty) }
    }

    fn other_inline_code(&self, bits: u64, ty: OperandType) -> Option<u16> {
        if self.repeats_inline(ty) {
            let half = narrow(bits, 32).filter(|both| both >> 16 == both & 0xffff)? >> 16;
            return self.inline_code(half, OperandType { bits: 16, repeats_inline: false, ..ty });
        }
        let width = ty.constant_bits();
        // A 16-bit value may have been extended to 32 bits only.
        let value = narrow(bits, width).or_else(|| narrow(sign_extend(narrow(bits, 32)?, 32) as u64, width));
        match value.map(|value| sign_extend(value, width)) {
            Some(small @ 0..=64) => return Some(128 + small as u16),
            Some(small @ -16..=-1) => return Some((192 - small) as u16),
            _ => {}
        }
        let value = value.unwrap_or(bits);
        let index = ty.inline_floats().iter().position(|&float| float == value)?;
        (index < 8 || self.has(Feature::Inv2PiInline)).then_some(FIRST_FLOAT + index as u16)
    }

    /// The bits that an inline constant's operand code stands for.
    #[inline]
    pub fn inline_value(&self, code: u16, ty: OperandType) -> Option<u64> {
        match code {
            _ if self.repeats_inline(ty) => self
                .inline_value(code, OperandType { bits: 16, repeats_inline: false, ..ty })
                .map(|half| half << 16 | half),
            128..=192 => Some(u64::from(code - 128)),
            193..=208 => narrow((192 - i64::from(code)) as u64, ty.constant_bits()),
            248 if !self.has(Feature::Inv2PiInline) => None,
            240..=248 => Some(ty.inline_floats()[usize::from(code - FIRST_FLOAT)]),
            _ => None,
        }
    }
}

/// The literal that gives a source these bits. A 64-bit float's literal is its high half; a 64-bit integer's is
/// extended by the operand's signedness.
#[inline]
pub fn literal_for(bits: u64, ty: OperandType) -> Option<u32> {
    let literal = match (ty.constant_bits(), ty.kind) {
        (64, Kind::Float) => (bits >> 32) as u32,
        (64, _) => bits as u32,
        (16, _) if bits >> 32 != 0 => return narrow(bits, 16).map(|low| low as u32),
        _ => return narrow(bits, 32).map(|low| low as u32),
    };
    (literal_value(literal, ty) == bits).then_some(literal)
}

/// The inverse of [`literal_for`]. A 16-bit operand ignores the high half, which is kept so that it encodes back.
#[inline]
pub fn literal_value(literal: u32, ty: OperandType) -> u64 {
    match (ty.constant_bits(), ty.kind) {
        (64, Kind::Float) => u64::from(literal) << 32,
        (64, _) if ty.signed => literal as i32 as u64,
        _ => literal.into(),
    }
}
