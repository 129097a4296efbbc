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
                [$($name),*][self as usize]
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
                [$($signature),*][self as usize]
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
    EndProgram "amdgcn.endpgm" ":" Writes Uniform,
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
}
