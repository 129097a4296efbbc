//! Named hardware features. To add one, add its line here and name it in `processor.rs`.

macro_rules! features {
    ($($variant:ident $name:literal $doc:literal)*) => {
        /// Something that a processor has, does or gets wrong. Whether an instruction exists is asked with
        /// [`Target::supports`](crate::Target::supports).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Feature { $(#[doc = $doc] $variant,)* }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$variant,)*];

            /// Its name in feature strings: LLVM's, where LLVM has the same feature.
            pub const fn name(self) -> &'static str {
                match self { $(Feature::$variant => $name,)* }
            }

            pub const fn description(self) -> &'static str {
                match self { $(Feature::$variant => $doc,)* }
            }
        }
    };
}

features! {
    // Modes, which users choose.
    Wave32 "wavefrontsize32" "Waves have 32 lanes."
    CuMode "cumode" "A workgroup stays on one CU of a workgroup processor."
    TgSplit "tgsplit" "A workgroup's waves may run on different CUs."
    RealTrue16 "real-true16" "Assembly names register halves, as in `v0.l`."
    EnableFlatScratch "enable-flat-scratch" "Private memory uses scratch instructions although buffer ones would do."
    UnalignedAccessMode "unaligned-access-mode" "The driver has turned on unaligned memory access."
    PreciseMemory "precise-memory" "Every memory instruction is to be waited for at once."

    // Which modes there are.
    Wave32Support "wave32-support" "Runs waves of 32 lanes as well as 64."
    Wgp "wgp" "CUs come in pairs, the workgroup processors."
    XnackSupport "xnack-support" "Can replay a memory access after a page fault."
    SrameccSupport "sramecc-support" "Can protect its registers and caches with ECC."
    TgSplitSupport "tgsplit-support" "Can split a workgroup across CUs."

    // Groups of instructions. They mostly serve to explain a refusal.
    Gfx6Gfx7Insts "gfx6-gfx7-insts" "The instructions that gfx8 dropped."
    GcnInsts "gcn-insts" "The instructions that gfx10 dropped."
    CiInsts "ci-insts" "The instructions that gfx7 added."
    Gfx8Insts "gfx8-insts" "The instructions that gfx8 added."
    Gfx9Insts "gfx9-insts" "The instructions that gfx9 added."
    Cdna2Insts "gfx90a-insts" "The instructions that gfx90a added."
    Cdna3Insts "gfx940-insts" "The instructions that gfx942 added."
    Cdna4Insts "gfx950-insts" "The instructions that gfx950 added."
    Gfx10Insts "gfx10-insts" "The instructions that gfx10 added."
    Gfx103Insts "gfx10-3-insts" "The instructions that gfx10.3 added."
    Gfx11Insts "gfx11-insts" "The instructions that gfx11 added."
    Gfx12Insts "gfx12-insts" "The instructions that gfx12 added."

    // Arithmetic.
    Insts16 "16-bit-insts" "16-bit vector arithmetic."
    Packed16 "vop3p" "Packed 16-bit arithmetic."
    PackedF32 "packed-fp32-ops" "Packed 32-bit float arithmetic."
    PackedFmac "pk-fmac-f16-inst" "`v_pk_fmac_f16`."
    True16 "true16" "16-bit instructions address halves of VGPRs; in short forms, only of the first 128."
    AddNoCarry "add-no-carry-insts" "Vector addition that writes no carry."
    IntClamp "int-clamp-insts" "`clamp` saturates integer results."
    FastFmaF32 "fast-fmaf" "A 32-bit FMA is as fast as a multiplication."
    FastDenormalF32 "fast-denormal-f32" "32-bit denormals cost nothing."
    HalfRateF64 "half-rate-64-ops" "64-bit floats run at half rate."
    FullRateF64 "full-rate-64-ops" "64-bit floats run at full rate."
    MadMacF32 "mad-mac-f32-insts" "The unfused `v_mad_f32` and `v_mac_f32`."
    MadMix "mad-mix-insts" "`v_mad_mix*`."
    FmaMix "fma-mix-insts" "`v_fma_mix*`."
    FmacXnor "dl-insts" "`v_fmac_f32` and `v_xnor_b32`."
    Dot "dot-insts" "Dot products."
    DotAccumulate "dot-accumulate-insts" "Two-operand dot products of f16 and i8."
    DotAccumulateWide "dot-accumulate-wide-insts" "Two-operand dot products of i16 and i4."
    SaluFloat "salu-float" "Scalar float arithmetic."
    Fp8Conversion "fp8-conversion-insts" "Conversions to and from 8-bit floats."
    OcpFp8 "ocp-fp8" "8-bit floats are OCP's formats, not the FNUZ ones."
    IeeeMode "ieee-mode" "Has the IEEE and DX10_CLAMP mode bits. Without them, min and max treat all NaNs as quiet."
    MinMaxFlushDenormals "min-max-denormal-modes" "Float min and max obey the denormal mode."
    TrigReducedRange "trig-reduced-range" "`v_sin` and `v_cos` need their argument reduced first."
    Mai "mai-insts" "MFMA instructions and AGPRs."
    Fp8Matrix "fp8-insts" "MFMA on 8-bit floats."
    Xf32 "xf32-insts" "MFMA on reduced-precision f32."
    LateMatrixResults "late-matrix-results" "MFMA results may take as long as on CDNA 4."
    Wmma "wmma-insts" "WMMA instructions."
    WmmaReplicatedInputs "wmma-replicated-inputs" "Each group of 16 lanes holds all of a WMMA's A and B."
    RayTracing "gfx10_a-encoding" "BVH intersection and MSAA loads."

    // Operands and encodings.
    Inv2PiInline "inv-2pi-inline-imm" "1/(2 pi) is an inline constant."
    Vop3Literal "vop3-literal" "VOP3 takes a literal."
    NullRegister "null-register" "Has the `null` operand."
    NoSdstCmpx "no-sdst-cmpx" "`v_cmpx` writes EXEC alone."
    Sdwa "sdwa" "Sub-dword addressing."
    SdwaScalar "sdwa-scalar" "SDWA takes SGPRs, inline constants, `omod` and any def for a comparison."
    Dpp "dpp" "Data-parallel lane selection."
    DppWaveShifts "dpp-wave-shifts" "DPP shifts and rotates whole waves, and broadcasts between rows."
    DppRowShare "dpp-row-share" "DPP broadcasts any lane within a row."
    Dpp8 "dpp8" "DPP8, `row_xmask` and fetching from inactive lanes."
    Dpp64 "dpp-64bit" "64-bit instructions take DPP's row broadcast."
    DppSrc1Sgpr "dpp-src1-sgpr" "Source 1 of VOP3 with DPP may be scalar."
    Vopd "vopd" "Two vector instructions issue as one in wave32."
    Movrel "movrel" "VGPRs are indexed through M0."
    VgprIndexMode "vgpr-index-mode" "VGPRs are indexed with `s_set_gpr_idx_on`."
    Nsa "nsa-encoding" "Image addresses need not be consecutive."
    PartialNsa "partial-nsa-encoding" "The last of an image's separate addresses may be a run."

    // Registers.
    UnifiedVgprFile "unified-vgpr-file" "VGPRs and AGPRs share one file; memory instructions and MFMA take either."
    AlignedVgprs "vgpr-align2" "Runs of VGPRs and AGPRs start at even numbers."
    LargeVgprFile "allocate1_5xvgprs" "Half as many VGPRs again."
    ApertureRegs "aperture-regs" "The LDS and private apertures can be read as operands."
    FlatScratchRegister "flat-scratch-register" "`flat_scratch` is a pair of SGPRs."
    ArchitectedFlatScratch "architected-flat-scratch" "The hardware sets up the scratch base."
    ArchitectedSgprs "architected-sgprs" "Workgroup ids arrive in trap registers."
    PackedTid "packed-tid" "The three work-item ids arrive packed in v0."
    GetPcZeroExtends "getpc-zero-extends" "`s_getpc_b64` does not extend the sign of the 48-bit address."
    KernargPreload "kernarg-preload" "Kernel arguments can arrive in SGPRs."

    // Memory.
    FlatAddressSpace "flat-address-space" "Flat instructions."
    FlatOffsets "flat-inst-offsets" "Flat instructions have an offset."
    GlobalInsts "flat-global-insts" "Global instructions."
    ScratchInsts "flat-scratch-insts" "Scratch instructions."
    ScratchNoAddress "flat-scratch-st-mode" "A scratch instruction may have neither address register."
    ScratchBothAddresses "flat-scratch-svs-mode" "A scratch instruction may have both address registers."
    Addr64 "addr64" "Buffer instructions take 64-bit addresses."
    RestrictedSoffset "restricted-soffset" "A buffer's scalar offset cannot be a constant."
    SmemOffsetAndSoffset "smem-offset-and-soffset" "Scalar memory adds both a register and a constant offset."
    ScalarStores "scalar-stores" "Scalar stores."
    D16Memory "d16-load-store" "Loads and stores of either half of a VGPR."
    UnpackedD16 "unpacked-d16-vmem" "Each 16-bit component of a formatted access takes a whole VGPR."
    LoadToLds "vmem-to-lds-load-insts" "Buffer loads, and global and scratch loads if any, can write LDS."
    LdsBoundInM0 "lds-bound-in-m0" "LDS accesses are checked against M0, which must be set."
    UsableDsOffset "usable-ds-offset" "A DS offset works with a negative base."
    UnalignedBufferAccess "unaligned-buffer-access" "Global accesses may be unaligned, in unaligned access mode."
    UnalignedDsAccess "unaligned-ds-access" "LDS accesses may be unaligned, in unaligned access mode."
    UnalignedScratchAccess "unaligned-scratch-access" "Scratch accesses may be unaligned, in unaligned access mode."
    AtomicAddF32NoReturn "atomic-fadd-no-rtn-insts" "Global and buffer float additions without a result."
    AtomicAddF32Return "atomic-fadd-rtn-insts" "Global and buffer float additions with a result."
    AtomicAddF32Denormals "memory-atomic-fadd-f32-denormal-support" "Global f32 atomic addition keeps denormals."
    FineGrainedRemoteAtomics "agent-scope-fine-grained-remote-memory-atomics" "Agent-scope atomics work on any memory."
    Gds "gds" "Global data share."
    Images "image-insts" "Image instructions."
    CacheDlc "cache-dlc" "Memory instructions have the `dlc` bit."
    CacheScBits "cache-sc-bits" "Cache policy is `sc0`, `sc1` and `nt`."
    CacheScopes "cache-scopes" "Cache policy is a temporal hint and a scope."

    // Waits and barriers.
    StoreCounter "vscnt" "Stores have a counter of their own."
    SplitCounters "split-wait-counters" "Each counter has its own `s_wait_*cnt`."
    SplitBarriers "split-barriers" "A barrier is a signal and a wait."
    BackOffBarrier "back-off-barrier" "A barrier does not need memory accesses to have finished."
    Interlocks "no-data-dep-hazard" "The hardware itself waits for most register dependencies."
    StoreDataCounter "store-data-counter" "A store's data registers stay in use until `expcnt` releases them."
    OrderedFlatCounters "ordered-flat-counters" "Flat accesses complete in order on both of their counters."
    StoreClauses "store-clauses" "`s_clause` groups stores and atomics as well as loads."
    VgprDeallocation "vgpr-deallocation" "A wave can give up its VGPRs while its last stores complete."
    DelayAlu "delay-alu" "`s_delay_alu`."

    // Errata.
    SgprInitBug "sgpr-init-bug" "A kernel must declare exactly 96 SGPRs."
    UserSgprInit16Bug "user-sgpr-init16-bug" "A wave32 kernel must have at least 16 preloaded SGPRs."
    FlatSegmentOffsetBug "flat-segment-offset-bug" "A flat instruction's offset is ignored for global memory."
    NegativeScratchOffsetBug "negative-scratch-offset-bug" "A negative scratch offset with an SGPR address faults."
    NegativeUnalignedScratchOffsetBug "negative-unaligned-scratch-offset-bug" "Negative scratch offsets must be aligned."
    ScratchSwizzleBug "flat-scratch-svs-swizzle-bug" "With both scratch addresses, a carry out of bit 1 goes wrong."
    LdsMisalignedBug "lds-misaligned-bug" "In WGP mode, multi-dword LDS accesses must be aligned."
    MfmaInlineLiteralBug "mfma-inline-literal-bug" "An MFMA's accumulator cannot be an inline constant."
    MadIntraForwardBug "mad-intra-fwd-bug" "The def of a 64-bit multiply-add may not overlap its sources."
    ScalarLoadHazard "scalar-load-hazard" "Scalar memory instructions may read an SGPR before it is written."
    Shift64HighRegisterBug "shift64-high-register-bug" "A 64-bit shift misreads a count in the last allocated VGPR."
    DgemmStoreHazard "dgemm-store-hazard" "After a 64-bit MFMA, memory instructions miss the latest VALU results."
    VmemToScalarWriteHazard "vmem-to-scalar-write-hazard" "A scalar write may overtake vector memory's read."
    SmemToVectorWriteHazard "smem-to-vector-write-hazard" "A VALU's SGPR write may overtake scalar memory's read."
    VcmpxExecWarHazard "vcmpx-exec-war-hazard" "`v_cmpx` may overtake another unit's read of EXEC."
    VcmpxPermlaneHazard "vcmpx-permlane-hazard" "`v_permlane*` may miss the EXEC that `v_cmpx` just wrote."
    LdsBranchVmemHazard "lds-branch-vmem-war-hazard" "LDS and vector memory accesses conflict across a branch."
    NsaBugs "nsa-to-vmem-bug" "Images with separate addresses fail in clauses and next to some instructions."
    Offset3fBug "offset-3f-bug" "A branch by exactly 0x3f dwords goes wrong."
    AtomicDenormModeHazard "atomic-denorm-mode-hazard" "`s_denorm_mode` may affect a float atomic just before it."
    TransUseHazard "valu-trans-use-hazard" "A VALU may read a transcendental result too early."
    PartialForwardingHazard "partial-forwarding-hazard" "In wave64, forwarding goes wrong across a write of EXEC."
    MaskWriteHazard "mask-write-hazard" "In wave64, a write to an SGPR that was a lane mask may be missed."
    TrapIgnoredBug "priv-enabled-trap2-nop-bug" "`s_trap 2` does nothing in a privileged wave."
    SgprReadHazard "sgpr-read-hazard" "A write to an SGPR pair that a VALU has read may be missed."
    StatusReadHazard "status-read-hazard" "`s_getreg` may miss the priority that was just set."
    DivScaleConditionBug "div-scale-condition-bug" "The lane mask that `v_div_scale` writes is unusable."
}

impl Feature {
    pub fn from_name(name: &str) -> Option<Feature> {
        Feature::ALL.iter().copied().find(|feature| feature.name() == name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FeatureSet([u64; 4]);

impl FeatureSet {
    pub const EMPTY: FeatureSet = FeatureSet([0; 4]);

    #[inline]
    pub const fn has(&self, feature: Feature) -> bool {
        self.0[feature as usize / 64] >> (feature as usize % 64) & 1 != 0
    }

    pub const fn set(&mut self, feature: Feature, on: bool) {
        let (word, bit) = (&mut self.0[feature as usize / 64], 1 << (feature as usize % 64));
        *word = if on { *word | bit } else { *word & !bit };
    }

    pub const fn with(self, features: &[Feature]) -> FeatureSet {
        self.changed(features, true)
    }

    pub const fn without(self, features: &[Feature]) -> FeatureSet {
        self.changed(features, false)
    }

    const fn changed(mut self, mut features: &[Feature], on: bool) -> FeatureSet {
        while let [feature, rest @ ..] = features {
            self.set(*feature, on);
            features = rest;
        }
        self
    }
}
