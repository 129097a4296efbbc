//! The target's own operations, one row each.

/// What constrains an instruction's removal and movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Depends on its operands alone, and never faults: not even a division by zero does.
    Pure,
    /// Also depends on which lanes are active: it may be dropped or merged within its block, but never leaves it.
    Convergent,
    /// Reads memory.
    Reads,
    /// Writes memory or has another effect; never dropped, and never reordered with others of its kind.
    Writes,
}

/// How a result varies over the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    Uniform,
    /// Uniform if every operand is.
    AsOperands,
    Divergent,
}

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $id:ident $name:literal $signature:literal $effect:ident $spread:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($(#[$doc])* $id,)*
        }

        impl Intrinsic {
            pub const ALL: &[Intrinsic] = &[$(Intrinsic::$id),*];

            /// LLVM's name without `llvm.` and type suffixes. Those that LLVM lacks start with `wavec.`.
            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name),*];
                NAMES[self as usize]
            }

            pub fn from_name(name: &str) -> Option<Intrinsic> {
                match name {
                    $($name => Some(Intrinsic::$id),)*
                    _ => None,
                }
            }

            /// `results:operands`, each a list of words. A word is a type (`i32`, `f16`, `v2f16`, `p4`), `T` for any one
            /// type, `F` for one scalar float type, `I` or `J` for one integer type each, `P` for a pointer, or `W` for
            /// a lane mask of `i32` or `i64`. `#` marks a constant, and `!` an operand that the hardware reads as a scalar.
            pub fn signature(self) -> &'static str {
                const SIGNATURES: &[&str] = &[$($signature),*];
                SIGNATURES[self as usize]
            }

            #[inline]
            pub fn effect(self) -> Effect {
                const EFFECTS: &[Effect] = &[$(Effect::$effect),*];
                EFFECTS[self as usize]
            }

            #[inline]
            pub fn spread(self) -> Spread {
                const SPREADS: &[Spread] = &[$(Spread::$spread),*];
                SPREADS[self as usize]
            }
        }
    };
}

intrinsics! {
    WorkitemIdX "amdgcn.workitem.id.x" "i32:" Pure Divergent,
    WorkitemIdY "amdgcn.workitem.id.y" "i32:" Pure Divergent,
    WorkitemIdZ "amdgcn.workitem.id.z" "i32:" Pure Divergent,
    WorkgroupIdX "amdgcn.workgroup.id.x" "i32:" Pure Uniform,
    WorkgroupIdY "amdgcn.workgroup.id.y" "i32:" Pure Uniform,
    WorkgroupIdZ "amdgcn.workgroup.id.z" "i32:" Pure Uniform,
    WaveId "amdgcn.wave.id" "i32:" Pure Uniform,
    WavefrontSize "amdgcn.wavefrontsize" "i32:" Pure Uniform,
    DispatchPtr "amdgcn.dispatch.ptr" "p4:" Pure Uniform,
    DispatchId "amdgcn.dispatch.id" "i64:" Pure Uniform,
    QueuePtr "amdgcn.queue.ptr" "p4:" Pure Uniform,
    KernargSegmentPtr "amdgcn.kernarg.segment.ptr" "p4:" Pure Uniform,
    ImplicitargPtr "amdgcn.implicitarg.ptr" "p4:" Pure Uniform,
    GroupStaticSize "amdgcn.groupstaticsize" "i32:" Pure Uniform,
    /// The high half of a flat pointer into LDS.
    SharedAperture "wavec.shared.aperture" "i32:" Pure Uniform,
    /// The high half of a flat pointer into private memory.
    PrivateAperture "wavec.private.aperture" "i32:" Pure Uniform,
    IsShared "amdgcn.is.shared" "i1:p0" Pure AsOperands,
    IsPrivate "amdgcn.is.private" "i1:p0" Pure AsOperands,
    MakeBufferRsrc "amdgcn.make.buffer.rsrc" "p8:P i16 I i32" Pure AsOperands,

    MbcntLo "amdgcn.mbcnt.lo" "i32:i32 i32" Pure Divergent,
    MbcntHi "amdgcn.mbcnt.hi" "i32:i32 i32" Pure Divergent,
    Ballot "amdgcn.ballot" "W:i1" Convergent Uniform,
    InverseBallot "amdgcn.inverse.ballot" "i1:!W" Pure Divergent,
    ReadFirstLane "amdgcn.readfirstlane" "T:T" Convergent Uniform,
    ReadLane "amdgcn.readlane" "T:T !i32" Convergent Uniform,
    WriteLane "amdgcn.writelane" "T:!T !i32 T" Convergent Divergent,
    UpdateDpp "amdgcn.update.dpp" "T:T T #i32 #i32 #i32 #i1" Convergent Divergent,
    MovDpp8 "amdgcn.mov.dpp8" "T:T #i32" Convergent Divergent,
    Permlane16 "amdgcn.permlane16" "T:T T !i32 !i32 #i1 #i1" Convergent Divergent,
    PermlaneX16 "amdgcn.permlanex16" "T:T T !i32 !i32 #i1 #i1" Convergent Divergent,
    Permlane64 "amdgcn.permlane64" "T:T" Convergent Divergent,
    Permlane16Swap "amdgcn.permlane16.swap" "i32 i32:i32 i32 #i1 #i1" Convergent Divergent,
    Permlane32Swap "amdgcn.permlane32.swap" "i32 i32:i32 i32 #i1 #i1" Convergent Divergent,
    DsSwizzle "amdgcn.ds.swizzle" "i32:i32 #i32" Convergent Divergent,
    DsPermute "amdgcn.ds.permute" "i32:i32 i32" Convergent Divergent,
    DsBpermute "amdgcn.ds.bpermute" "i32:i32 i32" Convergent Divergent,
    DsReadTr4B64 "amdgcn.ds.read.tr4.b64" "T:p3" Writes Divergent,
    DsReadTr6B96 "amdgcn.ds.read.tr6.b96" "T:p3" Writes Divergent,
    DsReadTr8B64 "amdgcn.ds.read.tr8.b64" "T:p3" Writes Divergent,
    DsReadTr16B64 "amdgcn.ds.read.tr16.b64" "T:p3" Writes Divergent,

    Barrier "amdgcn.s.barrier" ":" Writes Uniform,
    BarrierSignal "amdgcn.s.barrier.signal" ":#i32" Writes Uniform,
    BarrierWait "amdgcn.s.barrier.wait" ":#i16" Writes Uniform,
    WaveBarrier "amdgcn.wave.barrier" ":" Writes Uniform,
    Waitcnt "amdgcn.s.waitcnt" ":#i32" Writes Uniform,
    SetPrio "amdgcn.s.setprio" ":#i16" Writes Uniform,
    Sleep "amdgcn.s.sleep" ":#i32" Writes Uniform,
    Nop "amdgcn.s.nop" ":#i16" Writes Uniform,
    SendMsg "amdgcn.s.sendmsg" ":#i32 !i32" Writes Uniform,
    SendMsgRtn "amdgcn.s.sendmsg.rtn" "I:#i32" Writes Uniform,
    GetReg "amdgcn.s.getreg" "i32:#i32" Writes Uniform,
    SetReg "amdgcn.s.setreg" ":#i32 !i32" Writes Uniform,
    MemTime "amdgcn.s.memtime" "i64:" Writes Uniform,
    MemRealTime "amdgcn.s.memrealtime" "i64:" Writes Uniform,
    SchedBarrier "amdgcn.sched.barrier" ":#i32" Writes Uniform,
    SchedGroupBarrier "amdgcn.sched.group.barrier" ":#i32 #i32 #i32" Writes Uniform,
    IglpOpt "amdgcn.iglp.opt" ":#i32" Writes Uniform,
    AsyncMark "amdgcn.asyncmark" ":" Writes Uniform,
    WaitAsyncMark "amdgcn.wait.asyncmark" ":#i16" Writes Uniform,
    EndProgram "amdgcn.endpgm" ":" Writes Uniform,
    StackSave "stacksave" "p5:" Writes Uniform,
    StackRestore "stackrestore" ":!p5" Writes Uniform,
    Trap "trap" ":" Writes Uniform,
    DebugTrap "debugtrap" ":" Writes Uniform,

    Perm "amdgcn.perm" "i32:i32 i32 i32" Pure AsOperands,
    AlignByte "amdgcn.alignbyte" "i32:i32 i32 i32" Pure AsOperands,
    UBfe "amdgcn.ubfe" "I:I i32 i32" Pure AsOperands,
    SBfe "amdgcn.sbfe" "I:I i32 i32" Pure AsOperands,
    MulU24 "amdgcn.mul.u24" "I:i32 i32" Pure AsOperands,
    MulI24 "amdgcn.mul.i24" "I:i32 i32" Pure AsOperands,
    MulHiU24 "amdgcn.mulhi.u24" "i32:i32 i32" Pure AsOperands,
    MulHiI24 "amdgcn.mulhi.i24" "i32:i32 i32" Pure AsOperands,
    /// The number of leading zeros, or -1 for zero.
    Ffbh "wavec.ffbh" "i32:i32" Pure AsOperands,
    /// The number of trailing zeros, or -1 for zero.
    Ffbl "wavec.ffbl" "i32:i32" Pure AsOperands,
    SignedFfbh "amdgcn.sffbh" "i32:i32" Pure AsOperands,

    Rcp "amdgcn.rcp" "F:F" Pure AsOperands,
    Rsq "amdgcn.rsq" "F:F" Pure AsOperands,
    Sqrt "amdgcn.sqrt" "F:F" Pure AsOperands,
    Exp2 "amdgcn.exp2" "F:F" Pure AsOperands,
    Log2 "amdgcn.log" "F:F" Pure AsOperands,
    Sin "amdgcn.sin" "F:F" Pure AsOperands,
    Cos "amdgcn.cos" "F:F" Pure AsOperands,
    Fract "amdgcn.fract" "F:F" Pure AsOperands,
    FrexpMant "amdgcn.frexp.mant" "F:F" Pure AsOperands,
    FrexpExp "amdgcn.frexp.exp" "I:F" Pure AsOperands,
    TrigPreop "amdgcn.trig.preop" "f64:f64 i32" Pure AsOperands,
    FMed3 "amdgcn.fmed3" "F:F F F" Pure AsOperands,
    FMulLegacy "amdgcn.fmul.legacy" "f32:f32 f32" Pure AsOperands,
    Class "amdgcn.class" "i1:F i32" Pure AsOperands,
    DivScale "amdgcn.div.scale" "F i1:F F #i1" Pure AsOperands,
    DivFmas "amdgcn.div.fmas" "F:F F F i1" Pure AsOperands,
    DivFixup "amdgcn.div.fixup" "F:F F F" Pure AsOperands,
    /// The Newton steps of an f32 division, which need denormals whatever the function's mode: from the scaled
    /// denominator `d`, the scaled numerator `n` and `r = rcp(d)`, the residual, the refined reciprocal and the quotient
    /// that `DivFmas` takes. With `e = fma(-d, r, 1)`, `r1 = fma(e, r, r)`, `q = n * r1`, `q1 = fma(fma(-d, q, n), r1, q)`,
    /// they are `fma(-d, q1, n)`, `r1` and `q1`.
    DivSteps "wavec.div.steps" "f32 f32 f32:f32 f32 f32" Pure AsOperands,
    CvtPkRtz "amdgcn.cvt.pkrtz" "v2f16:f32 f32" Pure AsOperands,

    Cubeid "amdgcn.cubeid" "f32:f32 f32 f32" Pure AsOperands,
    Cubema "amdgcn.cubema" "f32:f32 f32 f32" Pure AsOperands,
    Cubesc "amdgcn.cubesc" "f32:f32 f32 f32" Pure AsOperands,
    Cubetc "amdgcn.cubetc" "f32:f32 f32 f32" Pure AsOperands,
    FmaLegacy "amdgcn.fma.legacy" "f32:f32 f32 f32" Pure AsOperands,
    RcpLegacy "amdgcn.rcp.legacy" "f32:f32" Pure AsOperands,
    RsqLegacy "amdgcn.rsq.legacy" "f32:f32" Pure AsOperands,
    Lerp "amdgcn.lerp" "i32:i32 i32 i32" Pure AsOperands,
    SadU8 "amdgcn.sad.u8" "i32:i32 i32 i32" Pure AsOperands,
    SadHiU8 "amdgcn.sad.hi.u8" "i32:i32 i32 i32" Pure AsOperands,
    SadU16 "amdgcn.sad.u16" "i32:i32 i32 i32" Pure AsOperands,
    MsadU8 "amdgcn.msad.u8" "i32:i32 i32 i32" Pure AsOperands,
    QsadPkU16U8 "amdgcn.qsad.pk.u16.u8" "i64:i64 i32 i64" Pure AsOperands,
    MqsadPkU16U8 "amdgcn.mqsad.pk.u16.u8" "i64:i64 i32 i64" Pure AsOperands,
    MqsadU32U8 "amdgcn.mqsad.u32.u8" "v4i32:i64 i32 v4i32" Pure AsOperands,
    AshrPkI8I32 "amdgcn.ashr.pk.i8.i32" "i16:i32 i32 i32" Pure AsOperands,
    AshrPkU8I32 "amdgcn.ashr.pk.u8.i32" "i16:i32 i32 i32" Pure AsOperands,
    CvtPkU8F32 "amdgcn.cvt.pk.u8.f32" "i32:f32 i32 i32" Pure AsOperands,
    PrngB32 "amdgcn.prng.b32" "i32:i32" Pure AsOperands,
    CvtOffF32I4 "amdgcn.cvt.off.f32.i4" "f32:i32" Pure AsOperands,
    CvtPkI16 "amdgcn.cvt.pk.i16" "v2i16:i32 i32" Pure AsOperands,
    CvtPkU16 "amdgcn.cvt.pk.u16" "v2i16:i32 i32" Pure AsOperands,
    CvtPknormI16 "amdgcn.cvt.pknorm.i16" "v2i16:f32 f32" Pure AsOperands,
    CvtPknormU16 "amdgcn.cvt.pknorm.u16" "v2i16:f32 f32" Pure AsOperands,
    Fdot2 "amdgcn.fdot2" "f32:v2f16 v2f16 f32 #i1" Pure AsOperands,
    Fdot2F32Bf16 "amdgcn.fdot2.f32.bf16" "f32:v2bf16 v2bf16 f32 #i1" Pure AsOperands,
    Sdot2 "amdgcn.sdot2" "i32:v2i16 v2i16 i32 #i1" Pure AsOperands,
    Udot2 "amdgcn.udot2" "i32:v2i16 v2i16 i32 #i1" Pure AsOperands,
    Fdot2cF32Bf16 "amdgcn.fdot2c.f32.bf16" "f32:v2bf16 v2bf16 f32 #i1" Pure AsOperands,
    Fdot2F16F16 "amdgcn.fdot2.f16.f16" "f16:v2f16 v2f16 f16" Pure AsOperands,
    Fdot2Bf16Bf16 "amdgcn.fdot2.bf16.bf16" "bf16:v2bf16 v2bf16 bf16" Pure AsOperands,
    Sdot4 "amdgcn.sdot4" "i32:i32 i32 i32 #i1" Pure AsOperands,
    Udot4 "amdgcn.udot4" "i32:i32 i32 i32 #i1" Pure AsOperands,
    Sudot4 "amdgcn.sudot4" "i32:#i1 i32 #i1 i32 i32 #i1" Pure AsOperands,
    Sdot8 "amdgcn.sdot8" "i32:i32 i32 i32 #i1" Pure AsOperands,
    Udot8 "amdgcn.udot8" "i32:i32 i32 i32 #i1" Pure AsOperands,
    Sudot8 "amdgcn.sudot8" "i32:#i1 i32 #i1 i32 i32 #i1" Pure AsOperands,
    Dot4F32Fp8Fp8 "amdgcn.dot4.f32.fp8.fp8" "f32:i32 i32 f32" Pure AsOperands,
    Dot4F32Fp8Bf8 "amdgcn.dot4.f32.fp8.bf8" "f32:i32 i32 f32" Pure AsOperands,
    Dot4F32Bf8Fp8 "amdgcn.dot4.f32.bf8.fp8" "f32:i32 i32 f32" Pure AsOperands,
    Dot4F32Bf8Bf8 "amdgcn.dot4.f32.bf8.bf8" "f32:i32 i32 f32" Pure AsOperands,
    CvtF32Fp8 "amdgcn.cvt.f32.fp8" "f32:i32 #i32" Pure AsOperands,
    CvtF32Bf8 "amdgcn.cvt.f32.bf8" "f32:i32 #i32" Pure AsOperands,
    CvtPkF32Fp8 "amdgcn.cvt.pk.f32.fp8" "v2f32:i32 #i1" Pure AsOperands,
    CvtPkF32Bf8 "amdgcn.cvt.pk.f32.bf8" "v2f32:i32 #i1" Pure AsOperands,
    CvtPkFp8F32 "amdgcn.cvt.pk.fp8.f32" "i32:f32 f32 i32 #i1" Pure AsOperands,
    CvtPkBf8F32 "amdgcn.cvt.pk.bf8.f32" "i32:f32 f32 i32 #i1" Pure AsOperands,
    CvtSrFp8F32 "amdgcn.cvt.sr.fp8.f32" "i32:f32 i32 i32 #i32" Pure AsOperands,
    CvtSrBf8F32 "amdgcn.cvt.sr.bf8.f32" "i32:f32 i32 i32 #i32" Pure AsOperands,
    CvtSrF16F32 "amdgcn.cvt.sr.f16.f32" "v2f16:v2f16 f32 i32 #i1" Pure AsOperands,
    CvtSrBf16F32 "amdgcn.cvt.sr.bf16.f32" "v2bf16:v2bf16 f32 i32 #i1" Pure AsOperands,
    ScaledF16Fp8 "amdgcn.cvt.scalef32.f16.fp8" "v2f16:v2f16 i32 f32 #i32 #i1" Pure AsOperands,
    ScaledF16Bf8 "amdgcn.cvt.scalef32.f16.bf8" "v2f16:v2f16 i32 f32 #i32 #i1" Pure AsOperands,
    ScaledF32Fp8 "amdgcn.cvt.scalef32.f32.fp8" "f32:i32 f32 #i32" Pure AsOperands,
    ScaledF32Bf8 "amdgcn.cvt.scalef32.f32.bf8" "f32:i32 f32 #i32" Pure AsOperands,
    ScaledPkF32Fp8 "amdgcn.cvt.scalef32.pk.f32.fp8" "v2f32:i32 f32 #i1" Pure AsOperands,
    ScaledPkF32Bf8 "amdgcn.cvt.scalef32.pk.f32.bf8" "v2f32:i32 f32 #i1" Pure AsOperands,
    ScaledPkF16Fp8 "amdgcn.cvt.scalef32.pk.f16.fp8" "v2f16:i32 f32 #i1" Pure AsOperands,
    ScaledPkF16Bf8 "amdgcn.cvt.scalef32.pk.f16.bf8" "v2f16:i32 f32 #i1" Pure AsOperands,
    ScaledPkBf16Fp8 "amdgcn.cvt.scalef32.pk.bf16.fp8" "v2bf16:i32 f32 #i1" Pure AsOperands,
    ScaledPkBf16Bf8 "amdgcn.cvt.scalef32.pk.bf16.bf8" "v2bf16:i32 f32 #i1" Pure AsOperands,
    ScaledPkF32Fp4 "amdgcn.cvt.scalef32.pk.f32.fp4" "v2f32:i32 f32 #i32" Pure AsOperands,
    ScaledPkF16Fp4 "amdgcn.cvt.scalef32.pk.f16.fp4" "v2f16:i32 f32 #i32" Pure AsOperands,
    ScaledPkBf16Fp4 "amdgcn.cvt.scalef32.pk.bf16.fp4" "v2bf16:i32 f32 #i32" Pure AsOperands,
    ScaledPkFp8F16 "amdgcn.cvt.scalef32.pk.fp8.f16" "v2i16:v2i16 v2f16 f32 #i1" Pure AsOperands,
    ScaledPkBf8F16 "amdgcn.cvt.scalef32.pk.bf8.f16" "v2i16:v2i16 v2f16 f32 #i1" Pure AsOperands,
    ScaledPkFp8Bf16 "amdgcn.cvt.scalef32.pk.fp8.bf16" "v2i16:v2i16 v2bf16 f32 #i1" Pure AsOperands,
    ScaledPkBf8Bf16 "amdgcn.cvt.scalef32.pk.bf8.bf16" "v2i16:v2i16 v2bf16 f32 #i1" Pure AsOperands,
    ScaledPkFp8F32 "amdgcn.cvt.scalef32.pk.fp8.f32" "v2i16:v2i16 f32 f32 f32 #i1" Pure AsOperands,
    ScaledPkBf8F32 "amdgcn.cvt.scalef32.pk.bf8.f32" "v2i16:v2i16 f32 f32 f32 #i1" Pure AsOperands,
    ScaledPkFp4F16 "amdgcn.cvt.scalef32.pk.fp4.f16" "i32:i32 v2f16 f32 #i32" Pure AsOperands,
    ScaledPkFp4Bf16 "amdgcn.cvt.scalef32.pk.fp4.bf16" "i32:i32 v2bf16 f32 #i32" Pure AsOperands,
    ScaledPkFp4F32 "amdgcn.cvt.scalef32.pk.fp4.f32" "i32:i32 f32 f32 f32 #i32" Pure AsOperands,
    ScaledSrPkFp4F32 "amdgcn.cvt.scalef32.sr.pk.fp4.f32" "i32:i32 v2f32 i32 f32 #i32" Pure AsOperands,
    ScaledSrPkFp4F16 "amdgcn.cvt.scalef32.sr.pk.fp4.f16" "i32:i32 v2f16 i32 f32 #i32" Pure AsOperands,
    ScaledSrPkFp4Bf16 "amdgcn.cvt.scalef32.sr.pk.fp4.bf16" "i32:i32 v2bf16 i32 f32 #i32" Pure AsOperands,
    ScaledSrFp8F32 "amdgcn.cvt.scalef32.sr.fp8.f32" "i32:i32 f32 i32 f32 #i32" Pure AsOperands,
    ScaledSrBf8F32 "amdgcn.cvt.scalef32.sr.bf8.f32" "i32:i32 f32 i32 f32 #i32" Pure AsOperands,
    ScaledSrFp8F16 "amdgcn.cvt.scalef32.sr.fp8.f16" "i32:i32 f16 i32 f32 #i32" Pure AsOperands,
    ScaledSrBf8F16 "amdgcn.cvt.scalef32.sr.bf8.f16" "i32:i32 f16 i32 f32 #i32" Pure AsOperands,
    ScaledSrFp8Bf16 "amdgcn.cvt.scalef32.sr.fp8.bf16" "i32:i32 bf16 i32 f32 #i32" Pure AsOperands,
    ScaledSrBf8Bf16 "amdgcn.cvt.scalef32.sr.bf8.bf16" "i32:i32 bf16 i32 f32 #i32" Pure AsOperands,
    ScaledPk32F32Fp6 "amdgcn.cvt.scalef32.pk32.f32.fp6" "v32f32:v6i32 f32" Pure AsOperands,
    ScaledPk32F32Bf6 "amdgcn.cvt.scalef32.pk32.f32.bf6" "v32f32:v6i32 f32" Pure AsOperands,
    ScaledPk32F16Fp6 "amdgcn.cvt.scalef32.pk32.f16.fp6" "v32f16:v6i32 f32" Pure AsOperands,
    ScaledPk32F16Bf6 "amdgcn.cvt.scalef32.pk32.f16.bf6" "v32f16:v6i32 f32" Pure AsOperands,
    ScaledPk32Bf16Fp6 "amdgcn.cvt.scalef32.pk32.bf16.fp6" "v32bf16:v6i32 f32" Pure AsOperands,
    ScaledPk32Bf16Bf6 "amdgcn.cvt.scalef32.pk32.bf16.bf6" "v32bf16:v6i32 f32" Pure AsOperands,
    ScaledPk32Fp6F16 "amdgcn.cvt.scalef32.pk32.fp6.f16" "v6i32:v32f16 f32" Pure AsOperands,
    ScaledPk32Bf6F16 "amdgcn.cvt.scalef32.pk32.bf6.f16" "v6i32:v32f16 f32" Pure AsOperands,
    ScaledPk32Fp6Bf16 "amdgcn.cvt.scalef32.pk32.fp6.bf16" "v6i32:v32bf16 f32" Pure AsOperands,
    ScaledPk32Bf6Bf16 "amdgcn.cvt.scalef32.pk32.bf6.bf16" "v6i32:v32bf16 f32" Pure AsOperands,
    Scaled2xpk16Fp6F32 "amdgcn.cvt.scalef32.2xpk16.fp6.f32" "v6i32:v16f32 v16f32 f32" Pure AsOperands,
    Scaled2xpk16Bf6F32 "amdgcn.cvt.scalef32.2xpk16.bf6.f32" "v6i32:v16f32 v16f32 f32" Pure AsOperands,
    ScaledSrPk32Fp6F32 "amdgcn.cvt.scalef32.sr.pk32.fp6.f32" "v6i32:v32f32 i32 f32" Pure AsOperands,
    ScaledSrPk32Bf6F32 "amdgcn.cvt.scalef32.sr.pk32.bf6.f32" "v6i32:v32f32 i32 f32" Pure AsOperands,
    ScaledSrPk32Fp6F16 "amdgcn.cvt.scalef32.sr.pk32.fp6.f16" "v6i32:v32f16 i32 f32" Pure AsOperands,
    ScaledSrPk32Bf6F16 "amdgcn.cvt.scalef32.sr.pk32.bf6.f16" "v6i32:v32f16 i32 f32" Pure AsOperands,
    ScaledSrPk32Fp6Bf16 "amdgcn.cvt.scalef32.sr.pk32.fp6.bf16" "v6i32:v32bf16 i32 f32" Pure AsOperands,
    ScaledSrPk32Bf6Bf16 "amdgcn.cvt.scalef32.sr.pk32.bf6.bf16" "v6i32:v32bf16 i32 f32" Pure AsOperands,
    /// A multiply and an add that both flush denormals.
    FMadFtz "amdgcn.fmad.ftz" "F:F F F" Pure AsOperands,
    Bitop3 "amdgcn.bitop3" "I:I I I #i32" Pure AsOperands,

    Permlane16Var "amdgcn.permlane16.var" "i32:i32 i32 i32 #i1 #i1" Convergent Divergent,
    PermlaneX16Var "amdgcn.permlanex16.var" "i32:i32 i32 i32 #i1 #i1" Convergent Divergent,
    DsBpermuteFi "amdgcn.ds.bpermute.fi.b32" "i32:i32 i32" Convergent Divergent,
    BitReplicate "amdgcn.s.bitreplicate" "i64:!i32" Convergent Uniform,
    QuadMask "amdgcn.s.quadmask" "W:!W" Convergent Uniform,
    WholeQuads "amdgcn.s.wqm" "W:!W" Convergent Uniform,
    /// Combines the values of the active lanes, lowest first, by the [`Op`](crate::Op) whose number is given.
    WaveReduce "wavec.wave.reduce" "T:T #i32" Convergent Uniform,
    GlobalLoadTr64 "amdgcn.global.load.tr.b64" "T:p1" Writes Divergent,
    GlobalLoadTr128 "amdgcn.global.load.tr.b128" "T:p1" Writes Divergent,
    DsAppend "amdgcn.ds.append" "i32:!P #i1" Writes Divergent,
    DsConsume "amdgcn.ds.consume" "i32:!P #i1" Writes Divergent,
    GwsInit "amdgcn.ds.gws.init" ":i32 !i32" Writes Uniform,
    GwsBarrier "amdgcn.ds.gws.barrier" ":i32 !i32" Writes Uniform,
    GwsSemaBr "amdgcn.ds.gws.sema.br" ":i32 !i32" Writes Uniform,
    GwsSemaP "amdgcn.ds.gws.sema.p" ":!i32" Writes Uniform,
    GwsSemaV "amdgcn.ds.gws.sema.v" ":!i32" Writes Uniform,
    GwsSemaReleaseAll "amdgcn.ds.gws.sema.release.all" ":!i32" Writes Uniform,
    BarrierSignalIsFirst "amdgcn.s.barrier.signal.isfirst" "i1:#i32" Writes Uniform,
    SendMsgHalt "amdgcn.s.sendmsghalt" ":#i32 !i32" Writes Uniform,
    TraceData "amdgcn.s.ttracedata" ":!i32" Writes Uniform,
    /// The shader clock, by whatever means the processor has; likewise the constant-rate clock.
    CycleCounter "readcyclecounter" "i64:" Writes Uniform,
    SteadyCounter "readsteadycounter" "i64:" Writes Uniform,
    DcacheInv "amdgcn.s.dcache.inv" ":" Writes Uniform,
    DcacheInvVol "amdgcn.s.dcache.inv.vol" ":" Writes Uniform,
    DcacheWb "amdgcn.s.dcache.wb" ":" Writes Uniform,
    DcacheWbVol "amdgcn.s.dcache.wb.vol" ":" Writes Uniform,
    BufferWbinvl1 "amdgcn.buffer.wbinvl1" ":" Writes Uniform,
    BufferWbinvl1Vol "amdgcn.buffer.wbinvl1.vol" ":" Writes Uniform,
    Incperflevel "amdgcn.s.incperflevel" ":#i32" Writes Uniform,
    Decperflevel "amdgcn.s.decperflevel" ":#i32" Writes Uniform,
    Sethalt "amdgcn.s.sethalt" ":#i32" Writes Uniform,
    SleepVar "amdgcn.s.sleep.var" ":!i32" Writes Uniform,
    TtracedataImm "amdgcn.s.ttracedata.imm" ":#i16" Writes Uniform,
    Getpc "amdgcn.s.getpc" "i64:" Writes Uniform,
    WaitLoadcnt "amdgcn.s.wait.loadcnt" ":#i16" Writes Uniform,
    WaitStorecnt "amdgcn.s.wait.storecnt" ":#i16" Writes Uniform,
    WaitSamplecnt "amdgcn.s.wait.samplecnt" ":#i16" Writes Uniform,
    WaitBvhcnt "amdgcn.s.wait.bvhcnt" ":#i16" Writes Uniform,
    WaitExpcnt "amdgcn.s.wait.expcnt" ":#i16" Writes Uniform,
    WaitDscnt "amdgcn.s.wait.dscnt" ":#i16" Writes Uniform,
    WaitKmcnt "amdgcn.s.wait.kmcnt" ":#i16" Writes Uniform,
}
