//! Turns a `ds.bpermute` whose lanes are known into DPP or a swizzle, which need no address and, for DPP, no wait.
//!
//! ```text
//! y = ds.bpermute (lane ^ 1) << 2, x      =>      y = update.dpp x, quad_perm:[1,0,3,2]
//! ```
//!
//! The address is worked out for every lane, so the way in which a library spells it does not matter. All of these
//! operations read zero from an inactive lane.

use wavec_ir::{Flags, Intrinsic, Op, Type, Value, low_mask};
use wavec_isa::{Dpp, Feature};

use super::{Simplifier, evaluate};

/// How many operations an address may take.
const MAX_STEPS: u32 = 24;

type Lanes = [u64; 64];

impl Simplifier<'_> {
    pub(super) fn fold_permute(&mut self, permute: Value) -> Option<Value> {
        let (target, [address, data]) = (self.context.target, self.function.operands(permute));
        let count = target.wave_size() as usize;
        let addresses = self.in_each_lane(address, &mut { MAX_STEPS })?;
        let source = |lane: usize| (addresses[lane] / 4) as usize % count;
        let follows = |pattern: &dyn Fn(usize) -> usize| (0..count).all(|lane| source(lane) == pattern(lane));
        let flipped = source(0);
        let flips = follows(&|lane| lane ^ flipped);
        let control = match flipped {
            _ if (0..4).all(|lane| source(lane) < 4) && follows(&|lane| lane & !3 | source(lane & 3)) => {
                Some((0..4).map(|lane| (source(lane) as u16) << (2 * lane)).sum())
            }
            ..16 if flips && target.has(Feature::Dpp8) => Some(Dpp::ROW_XMASK + flipped as u16),
            8 if flips => Some(Dpp::ROW_ROR + 8),
            _ => None,
        };
        let (old, no, yes) =
            (self.function.undef(Type::I32), self.function.constant(Type::I1, 0), self.function.constant(Type::I1, 1));
        let mut word = |bits: u64| self.function.constant(Type::I32, bits);
        let (intrinsic, args): (_, &[Value]) = match control.filter(|_| target.has(Feature::Dpp)) {
            Some(control) => (Intrinsic::UpdateDpp, &[old, data, word(control.into()), word(15), word(15), yes]),
            None if flips && flipped == 16 && target.supports(wavec_isa::Op::V_PERMLANEX16_B32) => {
                (Intrinsic::PermlaneX16, &[data, data, word(0x7654_3210), word(0xfedc_ba98), no, yes])
            }
            // The fields are the bits of the lane's number to keep, to set and to flip.
            None if flips && flipped < 32 => (Intrinsic::DsSwizzle, &[data, word(0x1f | (flipped as u64) << 10)]),
            None => return None,
        };
        let moved = self.make(Op::Intrinsic, Type::I32, args, intrinsic as u32, Flags::NONE);
        self.uniformity.iter_mut().for_each(|uniformity| uniformity.mark_divergent(moved));
        Some(moved)
    }

    /// An integer that depends on the lane's number alone.
    fn in_each_lane(&self, value: Value, steps: &mut u32) -> Option<Lanes> {
        if let Some(bits) = self.function.as_constant(value) {
            return Some([bits; 64]);
        }
        let (inst, intrinsic) = (&self.function[value], self.function.intrinsic(value));
        let is_known = crate::cost::is_integer_arithmetic(inst.op)
            || matches!(intrinsic, Some(Intrinsic::MbcntLo | Intrinsic::MbcntHi));
        *steps = steps.checked_sub(1).filter(|_| is_known && matches!(inst.ty, Type::I1 | Type::I32))?;
        let mut operands = [[0; 64]; 3];
        for (lanes, arg) in operands.iter_mut().zip(self.function.args(value)) {
            *lanes = self.in_each_lane(arg, steps)?;
        }
        let (bits, mut results) = (self.ty(self.arg(value, 0)).bits(), [0; 64]);
        for (lane, result) in results.iter_mut().enumerate().take(self.context.wave_size() as usize) {
            let [a, b, c] = [0, 1, 2].map(|index| operands[index][lane]);
            let below = if intrinsic == Some(Intrinsic::MbcntHi) { lane.saturating_sub(32) } else { lane };
            let number = match inst.op {
                Op::Intrinsic => u64::from((a & low_mask(below as u32)).count_ones()) + b,
                Op::Select => [c, b][a as usize & 1],
                _ => evaluate(inst, bits, [a, b, c])?,
            };
            *result = number & low_mask(inst.ty.bits());
        }
        Some(results)
    }
}
