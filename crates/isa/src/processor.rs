//! The processors: one row of features and numbers each.

use crate::Feature::{self, *};
use crate::feature::FeatureSet;

/// A column of the instruction tables: processors that share opcodes, spellings and layouts. Only code that reads or
/// writes those should look at it; everything else asks for a [`Feature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx90a,
    Gfx942,
    Gfx10,
    Gfx103,
    Gfx11,
    Gfx12,
}

/// The numbers of a processor that no mode changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    /// How many `sN` an instruction can name.
    pub sgprs: u16,
    /// SGPRs in a SIMD; 0 where they never limit occupancy.
    pub sgpr_file: u16,
    /// VGPRs in a SIMD, counted in wave64 registers.
    pub vgpr_file: u16,
    /// Wave64 VGPRs are allocated in multiples of this.
    pub vgpr_granule: u16,
    /// Waves in a SIMD.
    pub max_waves: u32,
    /// The LDS that one workgroup may use.
    pub lds_bytes: u32,
    pub lds_granule: u32,
    /// Distinct SGPRs and literals that a vector instruction may read.
    pub constant_bus: u8,
    /// The width of a global instruction's signed offset; 0 if there is none.
    pub flat_offset_bits: u8,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    /// The older names that LLVM also takes.
    pub aliases: &'static [&'static str],
    /// The architecture, for people.
    pub family: &'static str,
    /// `EF_AMDGPU_MACH`.
    pub elf_machine: u8,
    pub generation: Generation,
    pub limits: Limits,
    pub(crate) features: FeatureSet,
}

impl Processor {
    pub fn all() -> &'static [Processor] {
        PROCESSORS
    }

    pub fn named(name: &str) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|processor| processor.name == name || processor.aliases.contains(&name))
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// Whether its code runs on a whole family.
    pub fn is_generic(&self) -> bool {
        self.name.ends_with("-generic")
    }

    const fn plus(self, features: &[Feature]) -> Processor {
        Processor { features: self.features.with(features), ..self }
    }

    const fn minus(self, features: &[Feature]) -> Processor {
        Processor { features: self.features.without(features), ..self }
    }

    const fn next(self, generation: Generation, family: &'static str, limits: Limits) -> Processor {
        Processor { generation, family, limits, ..self }
    }

    const fn large_vgpr_file(self) -> Processor {
        Processor { limits: Limits { vgpr_file: 768, vgpr_granule: 12, ..self.limits }, ..self.plus(&[LargeVgprFile]) }
    }

    const fn row(self, name: &'static str, elf_machine: u8, aliases: &'static [&'static str]) -> Processor {
        Processor { name, elf_machine, aliases, ..self }
    }
}

const GCN1: Processor = Processor {
    name: "",
    aliases: &[],
    family: "GCN 1",
    elf_machine: 0,
    generation: Generation::Gfx6,
    limits: Limits {
        sgprs: 104,
        sgpr_file: 512,
        vgpr_file: 256,
        vgpr_granule: 4,
        max_waves: 10,
        lds_bytes: 32768,
        lds_granule: 256,
        constant_bus: 1,
        flat_offset_bits: 0,
    },
    features: FeatureSet::EMPTY,
}
.plus(&[Gfx6Gfx7Insts, GcnInsts, MadMacF32, IeeeMode, TrigReducedRange, Movrel, Addr64, LoadToLds, LdsBoundInM0])
.plus(&[Gds, Images, DivScaleConditionBug, StoreDataCounter, ScalarLoadHazard]);

const GCN2: Processor = GCN1
    .next(Generation::Gfx7, "GCN 2", Limits { lds_bytes: 65536, lds_granule: 512, ..GCN1.limits })
    .plus(&[CiInsts, FlatAddressSpace, FlatScratchRegister, UsableDsOffset, UnalignedBufferAccess])
    .minus(&[DivScaleConditionBug, StoreDataCounter, ScalarLoadHazard]);

const GCN3: Processor = GCN2
    .next(Generation::Gfx8, "GCN 3 and 4", Limits { sgprs: 102, sgpr_file: 800, ..GCN2.limits })
    .plus(&[Gfx8Insts, Insts16, IntClamp, Inv2PiInline, Sdwa, Dpp, DppWaveShifts, VgprIndexMode, ScalarStores])
    .plus(&[UnpackedD16, FastDenormalF32])
    .minus(&[Gfx6Gfx7Insts, Addr64]);

const GCN5: Processor = GCN3
    .next(Generation::Gfx9, "GCN 5", Limits { flat_offset_bits: 13, ..GCN3.limits })
    .plus(&[Gfx9Insts, XnackSupport, Packed16, AddNoCarry, FastFmaF32, MinMaxFlushDenormals, SdwaScalar, ApertureRegs])
    .plus(&[FlatOffsets, GlobalInsts, ScratchInsts, SmemOffsetAndSoffset, D16Memory, UnalignedDsAccess])
    .plus(&[UnalignedScratchAccess, NegativeScratchOffsetBug])
    .minus(&[TrigReducedRange, Movrel, LdsBoundInM0, UnpackedD16]);

const VEGA20: Processor = GCN5.plus(&[SrameccSupport, FmaMix, FmacXnor, Dot, HalfRateF64]);

const CDNA1: Processor = VEGA20.next(Generation::Gfx9, "CDNA 1", GCN5.limits).plus(&[
    Mai,
    DotAccumulate,
    DotAccumulateWide,
    PackedFmac,
    AtomicAddF32NoReturn,
    MfmaInlineLiteralBug,
]);

const CDNA2: Processor = CDNA1
    .next(Generation::Gfx90a, "CDNA 2", Limits { vgpr_file: 512, vgpr_granule: 8, max_waves: 8, ..GCN5.limits })
    .plus(&[Cdna2Insts, TgSplitSupport, PackedF32, FullRateF64, DppRowShare, Dpp64, UnifiedVgprFile, AlignedVgprs])
    .plus(&[PackedTid, KernargPreload, AtomicAddF32Return, BackOffBarrier, Shift64HighRegisterBug, DgemmStoreHazard])
    .minus(&[HalfRateF64, MfmaInlineLiteralBug, Gds]);

const CDNA3: Processor = CDNA2
    .next(Generation::Gfx942, "CDNA 3", CDNA2.limits)
    .plus(&[Cdna3Insts, ArchitectedFlatScratch, ScratchNoAddress, ScratchBothAddresses, CacheScBits])
    .plus(&[AtomicAddF32Denormals, FineGrainedRemoteAtomics])
    .minus(&[MadMacF32, Images, DgemmStoreHazard]);

const CDNA4: Processor = CDNA3
    .next(Generation::Gfx942, "CDNA 4", Limits { lds_bytes: 163840, lds_granule: 1280, ..CDNA3.limits })
    .plus(&[Cdna4Insts, Fp8Conversion, Fp8Matrix, OcpFp8, LateMatrixResults]);

const RDNA_LIMITS: Limits = Limits {
    sgprs: 106,
    sgpr_file: 0,
    vgpr_file: 512,
    max_waves: 20,
    constant_bus: 2,
    flat_offset_bits: 12,
    ..GCN5.limits
};

const RDNA1: Processor = GCN5
    .next(Generation::Gfx10, "RDNA 1", RDNA_LIMITS)
    .plus(&[Gfx10Insts, Wave32, Wave32Support, Wgp, FmaMix, FmacXnor, PackedFmac, Vop3Literal, NullRegister])
    .plus(&[NoSdstCmpx, DppRowShare, Dpp8, Movrel, Nsa, CacheDlc, StoreCounter, BackOffBarrier])
    .plus(&[FlatSegmentOffsetBug, NegativeUnalignedScratchOffsetBug, LdsMisalignedBug])
    .plus(&[Interlocks, OrderedFlatCounters, AtomicDenormModeHazard, VcmpxPermlaneHazard, NsaBugs, Offset3fBug])
    .plus(&[VmemToScalarWriteHazard, SmemToVectorWriteHazard, VcmpxExecWarHazard, LdsBranchVmemHazard])
    .minus(&[GcnInsts, DppWaveShifts, VgprIndexMode, FlatScratchRegister, NegativeScratchOffsetBug]);

const RDNA2: Processor = RDNA1
    .next(Generation::Gfx103, "RDNA 2", Limits { vgpr_granule: 8, max_waves: 16, ..RDNA_LIMITS })
    .plus(&[Gfx103Insts, Dot, DotAccumulate, RayTracing, ScratchNoAddress])
    .minus(&[VmemToScalarWriteHazard, SmemToVectorWriteHazard, VcmpxExecWarHazard, LdsBranchVmemHazard])
    .minus(&[VcmpxPermlaneHazard, NsaBugs, Offset3fBug])
    .minus(&[XnackSupport, MadMacF32, ScalarStores, FlatSegmentOffsetBug, LdsMisalignedBug]);

const RDNA3: Processor = RDNA2
    .next(Generation::Gfx11, "RDNA 3", Limits { flat_offset_bits: 13, ..RDNA2.limits })
    .plus(&[Gfx11Insts, True16, RealTrue16, Wmma, WmmaReplicatedInputs, Vopd, PartialNsa, ArchitectedFlatScratch])
    .plus(&[PackedTid, ScratchBothAddresses, AtomicAddF32NoReturn, AtomicAddF32Return, AtomicAddF32Denormals])
    .plus(&[DelayAlu, ScratchSwizzleBug, MadIntraForwardBug])
    .plus(&[StoreClauses, VgprDeallocation, VcmpxPermlaneHazard, TransUseHazard, PartialForwardingHazard])
    .plus(&[MaskWriteHazard, TrapIgnoredBug])
    .minus(&[AtomicDenormModeHazard, Sdwa, SdwaScalar, LoadToLds, NegativeUnalignedScratchOffsetBug]);

const RDNA35: Processor = RDNA3
    .next(Generation::Gfx11, "RDNA 3.5", RDNA3.limits)
    .plus(&[SaluFloat, DppSrc1Sgpr])
    .minus(&[TransUseHazard, TrapIgnoredBug, MadIntraForwardBug]);

const RDNA4: Processor = RDNA35
    .next(Generation::Gfx12, "RDNA 4", Limits { flat_offset_bits: 24, ..RDNA3.limits })
    .plus(&[
        Gfx12Insts,
        Fp8Conversion,
        OcpFp8,
        ArchitectedSgprs,
        GetPcZeroExtends,
        RestrictedSoffset,
        CacheScopes,
        SplitCounters,
    ])
    .plus(&[SplitBarriers, FineGrainedRemoteAtomics])
    .plus(&[SgprReadHazard, StatusReadHazard])
    .minus(&[PartialForwardingHazard, MaskWriteHazard])
    .minus(&[RealTrue16, IeeeMode, WmmaReplicatedInputs, DotAccumulate, Gds, CacheDlc, ScratchSwizzleBug]);

static PROCESSORS: &[Processor] = &[
    GCN1.plus(&[FastFmaF32, HalfRateF64]).row("gfx600", 0x20, &["tahiti"]),
    GCN1.row("gfx601", 0x21, &["pitcairn", "verde"]),
    GCN1.row("gfx602", 0x3a, &["hainan", "oland"]),
    GCN2.row("gfx700", 0x22, &["kaveri"]),
    GCN2.plus(&[FastFmaF32, HalfRateF64]).row("gfx701", 0x23, &["hawaii"]),
    GCN2.plus(&[FastFmaF32]).row("gfx702", 0x24, &[]),
    GCN2.row("gfx703", 0x25, &["kabini", "mullins"]),
    GCN2.row("gfx704", 0x26, &["bonaire"]),
    GCN2.row("gfx705", 0x3b, &[]),
    GCN3.plus(&[XnackSupport, FastFmaF32, HalfRateF64]).row("gfx801", 0x28, &["carrizo"]),
    GCN3.plus(&[SgprInitBug]).row("gfx802", 0x29, &["iceland", "tonga"]),
    GCN3.row("gfx803", 0x2a, &["fiji", "polaris10", "polaris11"]),
    GCN3.plus(&[SgprInitBug]).row("gfx805", 0x3c, &["tongapro"]),
    GCN3.plus(&[XnackSupport]).minus(&[UnpackedD16]).row("gfx810", 0x2b, &["stoney"]),
    GCN5.plus(&[MadMix]).row("gfx900", 0x2c, &[]),
    GCN5.plus(&[MadMix]).row("gfx902", 0x2d, &[]),
    GCN5.plus(&[FmaMix]).row("gfx904", 0x2e, &[]),
    VEGA20.row("gfx906", 0x2f, &[]),
    CDNA1.row("gfx908", 0x30, &[]),
    GCN5.plus(&[MadMix]).row("gfx909", 0x31, &[]),
    CDNA2.row("gfx90a", 0x3f, &[]),
    GCN5.plus(&[MadMix]).row("gfx90c", 0x32, &[]),
    CDNA3.plus(&[Fp8Conversion, Fp8Matrix, Xf32]).row("gfx942", 0x4c, &[]),
    CDNA4.row("gfx950", 0x4f, &[]),
    RDNA1.row("gfx1010", 0x33, &[]),
    RDNA1.plus(&[Dot, DotAccumulate]).row("gfx1011", 0x34, &[]),
    RDNA1.plus(&[Dot, DotAccumulate]).row("gfx1012", 0x35, &[]),
    RDNA1.plus(&[RayTracing]).row("gfx1013", 0x42, &[]),
    RDNA2.row("gfx1030", 0x36, &[]),
    RDNA2.row("gfx1031", 0x37, &[]),
    RDNA2.row("gfx1032", 0x38, &[]),
    RDNA2.row("gfx1033", 0x39, &[]),
    RDNA2.row("gfx1034", 0x3e, &[]),
    RDNA2.row("gfx1035", 0x3d, &[]),
    RDNA2.row("gfx1036", 0x45, &[]),
    RDNA3.large_vgpr_file().plus(&[UserSgprInit16Bug]).row("gfx1100", 0x41, &[]),
    RDNA3.large_vgpr_file().row("gfx1101", 0x46, &[]),
    RDNA3.plus(&[UserSgprInit16Bug]).row("gfx1102", 0x47, &[]),
    RDNA3.row("gfx1103", 0x44, &[]),
    RDNA35.row("gfx1150", 0x43, &[]),
    RDNA35.large_vgpr_file().row("gfx1151", 0x4a, &[]),
    RDNA35.row("gfx1152", 0x55, &[]),
    RDNA35.row("gfx1153", 0x58, &[]),
    RDNA4.large_vgpr_file().row("gfx1200", 0x48, &[]),
    RDNA4.large_vgpr_file().row("gfx1201", 0x4e, &[]),
    GCN5.row("gfx9-generic", 0x51, &[]),
    CDNA3.plus(&[LateMatrixResults]).row("gfx9-4-generic", 0x5f, &[]),
    RDNA1.row("gfx10-1-generic", 0x52, &[]),
    RDNA2.row("gfx10-3-generic", 0x53, &[]),
    RDNA3.plus(&[UserSgprInit16Bug]).row("gfx11-generic", 0x54, &[]),
    RDNA4.large_vgpr_file().row("gfx12-generic", 0x59, &[]),
];
