//! The types that an operation sees in one lane.

use crate::float::{Bf16, F16, Float};
use crate::instruction::Type;

pub trait Lane: Copy {
    const TYPE: Type;
    fn of_words(low: u32, high: u32) -> Self;
    fn words(self) -> u64;

    /// A carry or a similar second result.
    #[inline(always)]
    fn flag(self) -> Option<bool> {
        None
    }
}

impl<L: Lane> Lane for (L, bool) {
    const TYPE: Type = L::TYPE;

    #[inline(always)]
    fn of_words(low: u32, high: u32) -> Self {
        (L::of_words(low, high), false)
    }

    #[inline(always)]
    fn words(self) -> u64 {
        self.0.words()
    }

    #[inline(always)]
    fn flag(self) -> Option<bool> {
        Some(self.1)
    }
}

macro_rules! lanes {
    ($($type:ty: $kind:ident, $from:expr, $into:expr;)*) => {$(
        impl Lane for $type {
            const TYPE: Type = Type::$kind;

            #[inline(always)]
            fn of_words(low: u32, high: u32) -> Self {
                $from(u64::from(low) | u64::from(high) << 32)
            }

            #[inline(always)]
            fn words(self) -> u64 {
                $into(self)
            }
        }
    )*};
}

lanes! {
    bool: Mask, |bits| bits as u32 != 0, u64::from;
    u16: Int16, |bits| bits as u16, u64::from;
    i16: Int16, |bits| bits as i16, |value| u64::from(value as u16);
    u32: Int32, |bits| bits as u32, u64::from;
    i32: Int32, |bits| bits as i32, |value| u64::from(value as u32);
    u64: Int64, u64::from, u64::from;
    i64: Int64, |bits| bits as i64, |value| value as u64;
    F16: F16, F16::of_bits, F16::bits;
    Bf16: Bf16, Bf16::of_bits, Bf16::bits;
    f32: F32, f32::of_bits, f32::bits;
    f64: F64, f64::of_bits, f64::bits;
}
