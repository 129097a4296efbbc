//! Intrinsics on small numbers packed into words: dot products, sums of differences and saturating packs.

use wavec_ir::{Intrinsic, Type, low_mask, sign_extend};

use crate::float::Format;
use crate::lanes_of;
use crate::minifloat::Minifloat;
use crate::step::Step;

/// The fields of a word, lowest first.
fn fields(word: u64, width: u32, signed: bool) -> impl Iterator<Item = i64> {
    let field = move |index| word >> (index * width) & low_mask(width);
    (0..32 / width).map(move |index| if signed { sign_extend(field(index), width) } else { field(index) as i64 })
}

fn join(width: u32, fields: impl IntoIterator<Item = i64>) -> u64 {
    fields
        .into_iter()
        .zip(0..)
        .fold(0, |word, (field, index)| word | (field as u64 & low_mask(width)) << (index * width))
}

fn saturate(number: i64, width: u32, signed: bool) -> i64 {
    if signed { number.clamp(-1 << (width - 1), (1 << (width - 1)) - 1) } else { number.clamp(0, (1 << width) - 1) }
}

/// With `masked`, the fields where `b` is zero do not count.
fn differences(a: u64, b: u64, width: u32, masked: bool) -> u64 {
    fields(a, width, false)
        .zip(fields(b, width, false))
        .filter(|&(_, b)| b != 0 || !masked)
        .map(|(a, b)| a.abs_diff(b))
        .sum()
}

/// Each factor comes with whether it is signed.
fn integer_dot(width: u32, [a, b]: [(u64, bool); 2], addend: u64, signed: bool, clamp: u64) -> u64 {
    let products = fields(a.0, width, a.1).zip(fields(b.0, width, b.1)).map(|(a, b)| a * b);
    let sum = products.chain(fields(addend, 32, signed)).sum();
    (if clamp != 0 { saturate(sum, 32, signed) } else { sum }) as u64
}

impl Step<'_> {
    /// Returns whether the intrinsic is one of these.
    pub fn packed(&mut self, intrinsic: Intrinsic) -> bool {
        use Intrinsic::*;
        for lane in lanes_of(self.active) {
            if let QsadPkU16U8 | MqsadPkU16U8 | MqsadU32U8 = intrinsic {
                let width = self.out.ty.bits() / 4;
                for at in 0..4 {
                    let sum =
                        differences(self.get(0, lane) >> (8 * at), self.get(1, lane), 8, intrinsic != QsadPkU16U8);
                    let addend = self.registers.bits(self.args[2], lane, at * width, width);
                    self.registers.set_bits(self.out, lane, at * width, width, sum + addend);
                }
                continue;
            }
            let Some(result) = self.packed_word(intrinsic, self.operands(lane)) else { return false };
            self.registers.set(self.out, lane, result);
        }
        true
    }

    fn packed_word(&self, intrinsic: Intrinsic, args: [u64; 6]) -> Option<u64> {
        use Intrinsic::*;
        let [a, b, c, d, ..] = args;
        let single = |bits| Format::ieee(Type::F32).decode(bits);
        let signed = matches!(intrinsic, Sdot2 | Sdot4 | Sdot8 | CvtPkI16 | CvtPknormI16 | AshrPkI8I32);
        Some(match intrinsic {
            Sdot2 | Udot2 => integer_dot(16, [(a, signed), (b, signed)], c, signed, d),
            Sdot4 | Udot4 => integer_dot(8, [(a, signed), (b, signed)], c, signed, d),
            Sdot8 | Udot8 => integer_dot(4, [(a, signed), (b, signed)], c, signed, d),
            Sudot4 => integer_dot(8, [(b, a != 0), (d, c != 0)], args[4], true, args[5]),
            Sudot8 => integer_dot(4, [(b, a != 0), (d, c != 0)], args[4], true, args[5]),
            Fdot2 | Fdot2F32Bf16 | Fdot2cF32Bf16 | Fdot2F16F16 | Fdot2Bf16Bf16 => {
                let [from, to] = [self.args[0].ty, self.out.ty].map(Format::ieee);
                let product = |at: u32| from.decode(a >> at & 0xffff) * from.decode(b >> at & 0xffff);
                let sum = to.decode(c) + product(0) + product(16);
                to.encode(if d == 0 {
                    sum
                } else if sum > 0.0 {
                    sum.min(1.0)
                } else {
                    0.0
                })
            }
            Dot4F32Fp8Fp8 | Dot4F32Fp8Bf8 | Dot4F32Bf8Fp8 | Dot4F32Bf8Bf8 => {
                let mut formats = intrinsic.name().split('.').filter_map(|word| Minifloat::named(word, true));
                let (first, second) = (formats.next()?, formats.next()?);
                let product = |at: u32| first.decode(a >> (8 * at) & 0xff) * second.decode(b >> (8 * at) & 0xff);
                Format::ieee(Type::F32).encode((0..4).map(product).fold(single(c), |sum, term| sum + term))
            }
            SadU8 | MsadU8 => differences(a, b, 8, intrinsic == MsadU8) + c,
            SadHiU8 => (differences(a, b, 8, false) << 16) + c,
            SadU16 => differences(a, b, 16, false) + c,
            Lerp => {
                let pairs = fields(a, 8, false).zip(fields(b, 8, false));
                join(8, pairs.zip(fields(c, 8, false)).map(|((a, b), rounding)| (a + b + rounding % 2) / 2))
            }
            AshrPkI8I32 | AshrPkU8I32 => join(8, [a, b].map(|it| saturate(sign_extend(it, 32) >> (c % 32), 8, signed))),
            CvtPkI16 | CvtPkU16 => {
                join(16, fields(a, 32, signed).chain(fields(b, 32, signed)).map(|it| saturate(it, 16, signed)))
            }
            CvtPknormI16 | CvtPknormU16 => {
                let (least, one) = if signed { (-1.0, 32767.0) } else { (0.0, 65535.0) };
                join(16, [a, b].map(|it| (single(it).clamp(least, 1.0) * one).round_ties_even() as i64))
            }
            CvtPkU8F32 => c & !(0xff << (b % 4 * 8)) | u64::from(single(a).round_ties_even() as u8) << (b % 4 * 8),
            CvtOffF32I4 => Format::ieee(Type::F32).encode(sign_extend(a, 4) as f64 / 16.0),
            _ => return None,
        })
    }
}
