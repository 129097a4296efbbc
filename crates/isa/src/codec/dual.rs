//! VOPD: two vector instructions in one.

use super::decoder::Decoder;
use super::encoder::Encoder;
use super::layout::{F, VOPD};
use super::operand::FIRST_VGPR;
use super::{Refusal, Words};
use crate::support::{DUAL_OPS, dual_opcode};
use crate::{Feature, Form, Inst, Op, Target};
use std::mem::take;

/// The halves share the register file's read ports: four banks for sources 0 and 1, two for source 2.
fn check_banks(target: &Target, x: &Inst, y: &Inst) -> Result<(), Refusal> {
    let vgprs = |inst: &Inst| {
        let source =
            |index: u8| if inst.op.info().tied == Some(index) { inst.defs[0] } else { inst.srcs[usize::from(index)] };
        [0, 1, 2].map(|index| source(index).reg().filter(|reg| reg.is_vector()).map(|reg| reg.index))
    };
    let parity = |inst: &Inst| inst.defs[0].reg().map(|reg| reg.index & 1);
    if parity(x) == parity(y) {
        return Err(Refusal::rule("one result of a VOPD pair must be an even VGPR and the other an odd one"));
    }
    // gfx12 reads the second of two moves through source 2's port.
    let two_moves = x.op == Op::V_MOV_B32 && y.op == Op::V_MOV_B32 && target.has(Feature::Gfx12Insts);
    let clashes =
        |((a, b), banks): ((Option<u16>, Option<u16>), u16)| a.zip(b).is_some_and(|(a, b)| a % banks == b % banks);
    if !two_moves && vgprs(x).into_iter().zip(vgprs(y)).zip([4, 4, 2]).any(clashes) {
        return Err(Refusal::rule("the matching sources of a VOPD pair must be in different VGPR banks"));
    }
    Ok(())
}

/// Encodes a pair, whatever its halves' forms say. A refusal comes with the half to blame, 0 or 1.
pub fn try_encode_dual(target: &Target, x: &Inst, y: &Inst) -> Result<Words, (usize, Refusal)> {
    let (x, y) = (x.with_form(Form::DualX), y.with_form(Form::DualY));
    let mut first = Encoder::new(target, &x, Default::default()).map_err(|refusal| (0, refusal))?;
    first.check_operands().map_err(|refusal| (0, refusal))?;
    let (x_dst, x_sources) = first.short_operands();
    first.verdict().map_err(|refusal| (0, refusal))?;
    let mut encoder = Encoder::new(target, &y, take(&mut first.reads)).map_err(|refusal| (1, refusal))?;
    encoder.check_operands().map_err(|refusal| (1, refusal))?;
    let (y_dst, y_sources) = encoder.short_operands();
    // A selection's VCC takes a place on the constant bus even if VCC is a source as well.
    let reads_vcc_twice = [&x, &y].iter().any(|inst| inst.op == Op::V_CNDMASK_B32)
        && [&x, &y].iter().any(|inst| inst.srcs[0] == target.vcc().into());
    encoder.require(!reads_vcc_twice || encoder.reads.count() < 2, "a VOPD pair can read only two scalar values");
    encoder.switch_to(&VOPD);
    encoder.set(F::Op, dual_opcode(x.op).unwrap_or_default());
    encoder.set(F::OpHi, dual_opcode(y.op).unwrap_or_default());
    encoder.set(F::Dst, x_dst);
    encoder.set(F::Sdst, y_dst >> 1);
    encoder.set(F::Src0, x_sources[0]);
    encoder.set(F::Src1, x_sources[1] & 255);
    encoder.set(F::Src2, y_sources[0]);
    encoder.set(F::Src3, y_sources[1] & 255);
    encoder.flush();
    encoder.finish().and_then(|words| check_banks(target, &x, &y).map(|()| words)).map_err(|refusal| (1, refusal))
}

/// Whether the two can be encoded as one VOPD pair. Whether one needs the other's result is for the caller to know.
#[inline]
pub fn can_pair(target: &Target, x: &Inst, y: &Inst) -> bool {
    let is_plain = |inst: &Inst| !inst.form.is_dpp() && inst.form != Form::Sdwa;
    target.has_form(x.op, Form::DualX)
        && target.has_form(y.op, Form::DualY)
        && is_plain(x)
        && is_plain(y)
        && check_banks(target, x, y).is_ok()
        && try_encode_dual(target, x, y).is_ok()
}

/// The bytes of a legal pair.
#[inline]
pub fn dual_size(target: &Target, x: &Inst, y: &Inst) -> u32 {
    8 + 4 * u32::from(x.has_literal(target) || y.has_literal(target))
}

impl Decoder<'_> {
    /// Leaves the first half in `self.inst`, and returns the second.
    pub fn dual(&mut self) -> Option<Inst> {
        let dst = self.get(F::Dst);
        let y = self.half(Form::DualY, self.get(F::Sdst) << 1 | !dst & 1, [F::OpHi, F::Src2, F::Src3])?;
        self.half(Form::DualX, dst, [F::Op, F::Src0, F::Src1])?;
        Some(y)
    }

    fn half(&mut self, form: Form, dst: u32, [op, src0, src1]: [F; 3]) -> Option<Inst> {
        self.inst = Inst::new((*DUAL_OPS.get(self.get(op) as usize)?)?, &[], &[]).with_form(form);
        self.set_short_operands(dst, [self.get(src0), FIRST_VGPR + self.get(src1)])?;
        self.inst.fill_tied();
        Some(self.inst)
    }
}
