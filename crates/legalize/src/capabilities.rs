//! What the rules ask of a processor and of a function's float mode, gathered into one word.

use wavec_ir::Attributes;
use wavec_isa::{Feature, Op, Target};

wavec_base::flags! {
    Capabilities: u32 {
        WAVE_32 = 1,
        INSTS_16 = 1 << 1,
        PACKED_16 = 1 << 2,
        PACKED_F32 = 1 << 3,
        PERMUTE = 1 << 4,
        UNSIGNED_CLAMP = 1 << 5,
        SIGNED_CLAMP = 1 << 6,
        /// The instruction exists, and the function flushes denormals as it does.
        MAD_F32 = 1 << 7,
        MAD_F16 = 1 << 8,
        FAST_FMA_F32 = 1 << 9,
        MINIMUM = 1 << 10,
        ROUND_F64 = 1 << 11,
        CONVERT_BF16 = 1 << 12,
        FULL_RANGE_TRIG = 1 << 13,
        /// `v_frexp_mant` passes infinities on.
        FREXP_OF_INFINITY = 1 << 14,
        DIV_SCALE_FLAG = 1 << 15,
        FLAT = 1 << 16,
        ACCESS_96 = 1 << 17,
        /// Private memory can be accessed more than a dword at a time.
        WIDE_PRIVATE = 1 << 18,
        UNALIGNED_GLOBAL = 1 << 19,
        UNALIGNED_LOCAL = 1 << 20,
        UNALIGNED_PRIVATE = 1 << 21,
        /// LDS accesses of several dwords need no natural alignment.
        MISALIGNED_WIDE_LOCAL = 1 << 22,
    }
}

impl Capabilities {
    pub fn of(target: &Target, attributes: &Attributes) -> Self {
        let unaligned = |feature| target.has(Feature::UnalignedAccessMode) && target.has(feature);
        let rows = [
            (Self::WAVE_32, target.is_wave32()),
            (Self::INSTS_16, target.has(Feature::Insts16)),
            (Self::PACKED_16, target.has(Feature::Packed16)),
            (Self::PACKED_F32, target.has(Feature::PackedF32)),
            (Self::PERMUTE, target.supports(Op::V_PERM_B32)),
            (Self::UNSIGNED_CLAMP, target.has(Feature::IntClamp)),
            (Self::SIGNED_CLAMP, target.supports(Op::V_ADD_NC_I32)),
            (Self::MAD_F32, target.has(Feature::MadMacF32) && attributes.denormals_f32.flushed()),
            (Self::MAD_F16, target.supports(Op::V_MAD_F16) && attributes.denormals.flushed()),
            (Self::FAST_FMA_F32, target.has(Feature::FastFmaF32)),
            (Self::MINIMUM, target.supports(Op::V_MINIMUM_F32)),
            (Self::ROUND_F64, target.supports(Op::V_CEIL_F64)),
            (Self::CONVERT_BF16, target.supports(Op::V_CVT_PK_BF16_F32)),
            (Self::FULL_RANGE_TRIG, !target.has(Feature::TrigReducedRange)),
            (Self::FREXP_OF_INFINITY, target.has(Feature::CiInsts)),
            (Self::DIV_SCALE_FLAG, !target.has(Feature::DivScaleConditionBug)),
            (Self::FLAT, target.has(Feature::FlatAddressSpace)),
            (Self::ACCESS_96, target.supports(Op::BUFFER_LOAD_B96)),
            (Self::WIDE_PRIVATE, target.has(Feature::ScratchInsts)),
            (Self::UNALIGNED_GLOBAL, unaligned(Feature::UnalignedBufferAccess)),
            (Self::UNALIGNED_LOCAL, unaligned(Feature::UnalignedDsAccess)),
            (Self::UNALIGNED_PRIVATE, unaligned(Feature::UnalignedScratchAccess)),
            (Self::MISALIGNED_WIDE_LOCAL, target.cumode() || !target.has(Feature::LdsMisalignedBug)),
        ];
        rows.into_iter().filter(|row| row.1).fold(Self::NONE, |set, row| set | row.0)
    }
}

wavec_base::flags! {
    /// The rarer atomics that a processor has, and where its atomics work.
    Atomics: u16 {
        LDS_ADD_F32 = 1,
        GLOBAL_ADD_F32 = 1 << 1,
        FLAT_ADD_F32 = 1 << 2,
        ADD_F32_DENORMALS = 1 << 3,
        ADD_F64 = 1 << 4,
        GLOBAL_ADD_V2F16 = 1 << 5,
        /// Of halves and of bfloats, in every space.
        ADD_PACKED = 1 << 6,
        /// Global additions can also give the old value.
        GLOBAL_ADD_RESULT = 1 << 7,
        MIN_MAX_F32 = 1 << 8,
        MIN_MAX_F64 = 1 << 9,
        /// Atomics work on fine-grained memory, if it is the agent's own or the scope is the agent.
        FINE_GRAINED = 1 << 10,
        /// Conditional and saturating subtraction, in every space.
        LIMITED_SUB = 1 << 11,
        BUFFER_ADD_V2BF16 = 1 << 12,
    }
}

impl Atomics {
    pub fn of(target: &Target) -> Self {
        let rows = [
            (Self::LDS_ADD_F32, target.supports(Op::DS_ADD_F32)),
            (Self::GLOBAL_ADD_F32, target.supports(Op::GLOBAL_ATOMIC_ADD_F32)),
            (Self::FLAT_ADD_F32, target.supports(Op::FLAT_ATOMIC_ADD_F32)),
            (Self::ADD_F32_DENORMALS, target.has(Feature::AtomicAddF32Denormals)),
            (Self::ADD_F64, target.supports(Op::GLOBAL_ATOMIC_ADD_F64)),
            (Self::GLOBAL_ADD_V2F16, target.supports(Op::GLOBAL_ATOMIC_PK_ADD_F16)),
            (Self::ADD_PACKED, target.supports(Op::FLAT_ATOMIC_PK_ADD_BF16)),
            (Self::GLOBAL_ADD_RESULT, target.has(Feature::AtomicAddF32Return)),
            (Self::MIN_MAX_F32, target.supports(Op::BUFFER_ATOMIC_MAX_F32)),
            (Self::MIN_MAX_F64, target.supports(Op::BUFFER_ATOMIC_MAX_F64)),
            (Self::BUFFER_ADD_V2BF16, target.supports(Op::BUFFER_ATOMIC_PK_ADD_BF16)),
            (Self::LIMITED_SUB, target.supports(Op::DS_COND_SUB_U32)),
            (Self::FINE_GRAINED, target.has(Feature::FineGrainedRemoteAtomics)),
        ];
        rows.into_iter().filter(|row| row.1).fold(Self::NONE, |set, row| set | row.0)
    }
}
