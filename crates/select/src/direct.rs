//! Intrinsics that are one arithmetic instruction, whose constant operands become its modifiers.

use smallvec::SmallVec;
use wavec_ir::{Intrinsic, Value};
use wavec_isa::{Form, Mods, Op as Hw, Sdwa, Sel};
use wavec_mach::Bank;

use crate::Selector;
use crate::modifiers::Source;

/// What an operand of the intrinsic is to the instruction.
#[derive(Clone, Copy)]
enum Role {
    /// The next source.
    In,
    /// The next source, which takes sign modifiers.
    Float,
    /// The source that shares the result's register.
    Old,
    Clamp,
    /// Whether the next source holds signed numbers.
    Signed,
    /// The low bits of `op_sel`, whatever they mean to this instruction.
    Select,
    BoundControl,
    /// The part of the first source that is read.
    SourceByte,
    SourceHalf,
    /// The part of the result that is written.
    ResultByte,
    ResultHalf,
    TruthTable,
}

macro_rules! rows {
    ($($intrinsic:ident $op:ident: $($role:ident)*,)*) => {
        fn row(intrinsic: Intrinsic) -> Option<(Hw, &'static [Role])> {
            match intrinsic {
                $(Intrinsic::$intrinsic => Some((Hw::$op, &[$(Role::$role),*])),)*
                _ => None,
            }
        }
    };
}

rows! {
    Cubeid V_CUBEID_F32: Float Float Float,
    Cubema V_CUBEMA_F32: Float Float Float,
    Cubesc V_CUBESC_F32: Float Float Float,
    Cubetc V_CUBETC_F32: Float Float Float,
    FmaLegacy V_FMA_DX9_ZERO_F32: Float Float Float,
    RcpLegacy V_RCP_LEGACY_F32: Float,
    RsqLegacy V_RSQ_LEGACY_F32: Float,
    Lerp V_LERP_U8: In In In,
    SadU8 V_SAD_U8: In In In,
    SadHiU8 V_SAD_HI_U8: In In In,
    SadU16 V_SAD_U16: In In In,
    MsadU8 V_MSAD_U8: In In In,
    QsadPkU16U8 V_QSAD_PK_U16_U8: In In In,
    MqsadPkU16U8 V_MQSAD_PK_U16_U8: In In In,
    MqsadU32U8 V_MQSAD_U32_U8: In In In,
    AshrPkI8I32 V_ASHR_PK_I8_I32: In In In,
    AshrPkU8I32 V_ASHR_PK_U8_I32: In In In,
    CvtPkU8F32 V_CVT_PK_U8_F32: In In In,
    PrngB32 V_PRNG_B32: In,
    CvtOffF32I4 V_CVT_OFF_F32_I4: In,
    CvtPkI16 V_CVT_PK_I16_I32: In In,
    CvtPkU16 V_CVT_PK_U16_U32: In In,
    CvtPknormI16 V_CVT_PK_NORM_I16_F32: Float Float,
    CvtPknormU16 V_CVT_PK_NORM_U16_F32: Float Float,
    Fdot2 V_DOT2_F32_F16: In In In Clamp,
    Fdot2F32Bf16 V_DOT2_F32_BF16: In In In Clamp,
    Sdot2 V_DOT2_I32_I16: In In In Clamp,
    Udot2 V_DOT2_U32_U16: In In In Clamp,
    Fdot2cF32Bf16 V_DOT2C_F32_BF16: In In Old Clamp,
    Fdot2F16F16 V_DOT2_F16_F16: In In In,
    Fdot2Bf16Bf16 V_DOT2_BF16_BF16: In In In,
    Sdot4 V_DOT4_I32_I8: In In In Clamp,
    Udot4 V_DOT4_U32_U8: In In In Clamp,
    Sudot4 V_DOT4_I32_IU8: Signed In Signed In In Clamp,
    Sdot8 V_DOT8_I32_I4: In In In Clamp,
    Udot8 V_DOT8_U32_U4: In In In Clamp,
    Sudot8 V_DOT8_I32_IU4: Signed In Signed In In Clamp,
    Dot4F32Fp8Fp8 V_DOT4_F32_FP8_FP8: In In In,
    Dot4F32Fp8Bf8 V_DOT4_F32_FP8_BF8: In In In,
    Dot4F32Bf8Fp8 V_DOT4_F32_BF8_FP8: In In In,
    Dot4F32Bf8Bf8 V_DOT4_F32_BF8_BF8: In In In,
    CvtF32Fp8 V_CVT_F32_FP8: In SourceByte,
    CvtF32Bf8 V_CVT_F32_BF8: In SourceByte,
    CvtPkF32Fp8 V_CVT_PK_F32_FP8: In SourceHalf,
    CvtPkF32Bf8 V_CVT_PK_F32_BF8: In SourceHalf,
    CvtPkFp8F32 V_CVT_PK_FP8_F32: Float Float Old ResultHalf,
    CvtPkBf8F32 V_CVT_PK_BF8_F32: Float Float Old ResultHalf,
    CvtSrFp8F32 V_CVT_SR_FP8_F32: In In Old ResultByte,
    CvtSrBf8F32 V_CVT_SR_BF8_F32: In In Old ResultByte,
    CvtSrF16F32 V_CVT_SR_F16_F32: Old In In ResultHalf,
    CvtSrBf16F32 V_CVT_SR_BF16_F32: Old In In ResultHalf,
    ScaledF16Fp8 V_CVT_SCALEF32_F16_FP8: Old In In Select ResultHalf,
    ScaledF16Bf8 V_CVT_SCALEF32_F16_BF8: Old In In Select ResultHalf,
    ScaledF32Fp8 V_CVT_SCALEF32_F32_FP8: In In Select,
    ScaledF32Bf8 V_CVT_SCALEF32_F32_BF8: In In Select,
    ScaledPkF32Fp8 V_CVT_SCALEF32_PK_F32_FP8: In In Select,
    ScaledPkF32Bf8 V_CVT_SCALEF32_PK_F32_BF8: In In Select,
    ScaledPkF16Fp8 V_CVT_SCALEF32_PK_F16_FP8: In In Select,
    ScaledPkF16Bf8 V_CVT_SCALEF32_PK_F16_BF8: In In Select,
    ScaledPkBf16Fp8 V_CVT_SCALEF32_PK_BF16_FP8: In In Select,
    ScaledPkBf16Bf8 V_CVT_SCALEF32_PK_BF16_BF8: In In Select,
    ScaledPkF32Fp4 V_CVT_SCALEF32_PK_F32_FP4: In In Select,
    ScaledPkF16Fp4 V_CVT_SCALEF32_PK_F16_FP4: In In Select,
    ScaledPkBf16Fp4 V_CVT_SCALEF32_PK_BF16_FP4: In In Select,
    ScaledPkFp8F16 V_CVT_SCALEF32_PK_FP8_F16: Old In In ResultHalf,
    ScaledPkBf8F16 V_CVT_SCALEF32_PK_BF8_F16: Old In In ResultHalf,
    ScaledPkFp8Bf16 V_CVT_SCALEF32_PK_FP8_BF16: Old In In ResultHalf,
    ScaledPkBf8Bf16 V_CVT_SCALEF32_PK_BF8_BF16: Old In In ResultHalf,
    ScaledPkFp8F32 V_CVT_SCALEF32_PK_FP8_F32: Old In In In ResultHalf,
    ScaledPkBf8F32 V_CVT_SCALEF32_PK_BF8_F32: Old In In In ResultHalf,
    ScaledPkFp4F16 V_CVT_SCALEF32_PK_FP4_F16: Old In In ResultByte,
    ScaledPkFp4Bf16 V_CVT_SCALEF32_PK_FP4_BF16: Old In In ResultByte,
    ScaledPkFp4F32 V_CVT_SCALEF32_PK_FP4_F32: Old In In In ResultByte,
    ScaledSrPkFp4F32 V_CVT_SCALEF32_SR_PK_FP4_F32: Old In In In ResultByte,
    ScaledSrPkFp4F16 V_CVT_SCALEF32_SR_PK_FP4_F16: Old In In In ResultByte,
    ScaledSrPkFp4Bf16 V_CVT_SCALEF32_SR_PK_FP4_BF16: Old In In In ResultByte,
    ScaledSrFp8F32 V_CVT_SCALEF32_SR_FP8_F32: Old In In In ResultByte,
    ScaledSrBf8F32 V_CVT_SCALEF32_SR_BF8_F32: Old In In In ResultByte,
    ScaledSrFp8F16 V_CVT_SCALEF32_SR_FP8_F16: Old In In In ResultByte,
    ScaledSrBf8F16 V_CVT_SCALEF32_SR_BF8_F16: Old In In In ResultByte,
    ScaledSrFp8Bf16 V_CVT_SCALEF32_SR_FP8_BF16: Old In In In ResultByte,
    ScaledSrBf8Bf16 V_CVT_SCALEF32_SR_BF8_BF16: Old In In In ResultByte,
    ScaledPk32F32Fp6 V_CVT_SCALEF32_PK32_F32_FP6: In In,
    ScaledPk32F32Bf6 V_CVT_SCALEF32_PK32_F32_BF6: In In,
    ScaledPk32F16Fp6 V_CVT_SCALEF32_PK32_F16_FP6: In In,
    ScaledPk32F16Bf6 V_CVT_SCALEF32_PK32_F16_BF6: In In,
    ScaledPk32Bf16Fp6 V_CVT_SCALEF32_PK32_BF16_FP6: In In,
    ScaledPk32Bf16Bf6 V_CVT_SCALEF32_PK32_BF16_BF6: In In,
    ScaledPk32Fp6F16 V_CVT_SCALEF32_PK32_FP6_F16: In In,
    ScaledPk32Bf6F16 V_CVT_SCALEF32_PK32_BF6_F16: In In,
    ScaledPk32Fp6Bf16 V_CVT_SCALEF32_PK32_FP6_BF16: In In,
    ScaledPk32Bf6Bf16 V_CVT_SCALEF32_PK32_BF6_BF16: In In,
    Scaled2xpk16Fp6F32 V_CVT_SCALEF32_2XPK16_FP6_F32: In In In,
    Scaled2xpk16Bf6F32 V_CVT_SCALEF32_2XPK16_BF6_F32: In In In,
    ScaledSrPk32Fp6F32 V_CVT_SCALEF32_SR_PK32_FP6_F32: In In In,
    ScaledSrPk32Bf6F32 V_CVT_SCALEF32_SR_PK32_BF6_F32: In In In,
    ScaledSrPk32Fp6F16 V_CVT_SCALEF32_SR_PK32_FP6_F16: In In In,
    ScaledSrPk32Bf6F16 V_CVT_SCALEF32_SR_PK32_BF6_F16: In In In,
    ScaledSrPk32Fp6Bf16 V_CVT_SCALEF32_SR_PK32_FP6_BF16: In In In,
    ScaledSrPk32Bf6Bf16 V_CVT_SCALEF32_SR_PK32_BF6_BF16: In In In,
    Permlane16Var V_PERMLANE16_VAR_B32: Old In In Select BoundControl,
    PermlaneX16Var V_PERMLANEX16_VAR_B32: Old In In Select BoundControl,
    BitReplicate S_BITREPLICATE_B64_B32: In,
    FMadFtz V_MAD_F32: Float Float Float,
    Bitop3 V_BITOP3_B32: In In In TruthTable,
    QuadMask S_QUADMASK_B32: In,
    WholeQuads S_WQM_B32: In,
}

impl Selector<'_> {
    /// Returns whether the intrinsic is one of these.
    pub(crate) fn direct(&mut self, value: Value, intrinsic: Intrinsic) -> bool {
        let Some((op, roles)) = row(intrinsic) else { return false };
        let (op, signs) = self.variant(op, self.ty(value).bits());
        if self.ty(value).dwords() != self.target.def_dwords(op, 0).into()
            || op == Hw::V_MAD_F32 && self.ty(value).bits() != 32
        {
            self.refuse(format!("llvm.{} is not supported on {}", intrinsic.name(), self.ty(value)));
            return true;
        }
        let (mut sources, mut old) = (SmallVec::<[Source; 4]>::new(), None);
        let (mut mods, mut part) = (Mods { neg: signs, ..Mods::initial(op) }, None);
        for (arg, role) in self.ir.args(value).zip(roles) {
            let number = self.ir.as_constant(arg).unwrap_or(0) as u8;
            match role {
                Role::In if self.ty(arg).dwords() > 2 => sources.push(self.tuple(arg, Bank::Vector).into()),
                Role::In => sources.push(self.operand(arg).into()),
                Role::Float => sources.push(self.float_source(arg, 0)),
                Role::Old => old = Some(self.word(arg)),
                Role::Clamp => mods.clamp = number != 0,
                Role::Signed => mods.neg |= number << sources.len(),
                Role::Select => mods.op_sel |= number & 3,
                Role::BoundControl => mods.op_sel |= number << 1,
                Role::ResultByte => mods.op_sel |= (number & 3) << 2,
                Role::ResultHalf => mods.op_sel |= number << 3,
                Role::TruthTable => mods.family = number.into(),
                // Where `op_sel` names the byte, it has its two bits in reverse.
                Role::SourceByte if number & 3 != 0 => {
                    part = Some((Sel::ALL[usize::from(number & 3)], number.reverse_bits() >> 6))
                }
                Role::SourceHalf if number != 0 => part = Some((Sel::Word1, 1)),
                Role::SourceByte | Role::SourceHalf => {}
            }
        }
        let plain = |source: &Source| Source { neg: source.neg, abs: source.abs, ..self.lowered(source.field).into() };
        let sources: SmallVec<[Source; 4]> = sources.iter().map(plain).collect();
        let mut alu = self.fold(op, &sources, &mut None);
        alu.mods = Mods { neg: mods.neg | alu.mods.neg, abs: alu.mods.abs, ..mods };
        alu.sources.extend(old);
        match part {
            Some((part, _)) if self.target.has_form(op, Form::Sdwa) => {
                alu.form = Form::Sdwa;
                alu.mods.set_sdwa(Sdwa { src_sel: [part, Sel::Dword], ..Sdwa::default() });
            }
            Some((_, op_sel)) => alu.mods.op_sel = op_sel,
            None => {}
        }
        let [result, _] = self.emit(alu);
        self.define(value, result);
        true
    }

    /// The instruction for this width and processor, and the sources that it must be told are signed.
    fn variant(&self, op: Hw, bits: u32) -> (Hw, u8) {
        use Hw::*;
        match (op, bits) {
            (V_MAD_F32, 16) => (self.first_supported(&[V_MAD_LEGACY_F16, V_MAD_F16]), 0),
            (V_BITOP3_B32, 16) => (V_BITOP3_B16, 0),
            (S_QUADMASK_B32, 64) => (S_QUADMASK_B64, 0),
            (S_WQM_B32, 64) => (S_WQM_B64, 0),
            (V_DOT4_I32_I8, _) if self.target.supports(V_DOT4_I32_IU8) => (V_DOT4_I32_IU8, 3),
            (V_DOT8_I32_I4, _) if self.target.supports(V_DOT8_I32_IU4) => (V_DOT8_I32_IU4, 3),
            _ => (op, 0),
        }
    }
}
