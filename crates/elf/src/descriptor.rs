//! The 64-byte kernel descriptor and the `.amdhsa_*` directives that describe it.
//!
//! One table gives each directive's name, bits, default and targets. The compiler and the assembler both fill in
//! [`Directives`] and encode them, so assembly and object files cannot disagree.

use std::fmt::Write;

use wavec_base::{Diagnostic, Result};
use wavec_isa::{Feature, Target};

use crate::abi::max_prefetch;
use crate::{SymbolName, UserSgpr};

const RSRC3: u16 = 352;
const RSRC1: u16 = 384;
const RSRC2: u16 = 416;
const PROPERTIES: u16 = 448;

#[derive(Clone, Copy)]
struct Bits {
    start: u16,
    width: u16,
}

const fn bits(start: u16, width: u16) -> Bits {
    Bits { start, width }
}

/// For directives that only enter into other fields.
const fn derived(width: u16) -> Bits {
    bits(u16::MAX, width)
}

const VGPR_BLOCKS: Bits = bits(RSRC1, 6);
const SGPR_BLOCKS: Bits = bits(RSRC1 + 6, 4);
const ACCUM_BLOCKS: Bits = bits(RSRC3, 6);

macro_rules! directives {
    ($target:ident $has:ident; $($variant:ident $name:literal $bits:expr, $default:expr, $supported:expr;)*) => {
        /// A directive between `.amdhsa_kernel` and `.end_amdhsa_kernel`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Directive { $($variant),* }

        impl Directive {
            /// In the order in which they are printed.
            pub const ALL: &[Directive] = &[$(Directive::$variant),*];

            /// The name after `.amdhsa_`.
            pub fn name(self) -> &'static str {
                match self { $(Directive::$variant => $name),* }
            }

            fn bits(self) -> Bits {
                match self { $(Directive::$variant => $bits),* }
            }

            fn default(self, $target: &Target) -> u32 {
                match self { $(Directive::$variant => $default as u32),* }
            }

            pub fn exists_on(self, $target: &Target) -> bool {
                use Feature::{ArchitectedFlatScratch as AutoScratch, *};
                let $has = |feature| $target.has(feature);
                match self { $(Directive::$variant => $supported),* }
            }
        }
    };
}

directives! { target has;
    GroupSegmentFixedSize "group_segment_fixed_size" bits(0, 32), 0, true;
    PrivateSegmentFixedSize "private_segment_fixed_size" bits(32, 32), 0, true;
    KernargSize "kernarg_size" bits(64, 32), 0, true;
    UserSgprCount "user_sgpr_count" bits(RSRC2 + 1, 5), 0, true;
    PrivateSegmentBuffer "user_sgpr_private_segment_buffer" bits(PROPERTIES, 1), 0, !has(AutoScratch);
    DispatchPtr "user_sgpr_dispatch_ptr" bits(PROPERTIES + 1, 1), 0, true;
    QueuePtr "user_sgpr_queue_ptr" bits(PROPERTIES + 2, 1), 0, true;
    KernargSegmentPtr "user_sgpr_kernarg_segment_ptr" bits(PROPERTIES + 3, 1), 0, true;
    DispatchId "user_sgpr_dispatch_id" bits(PROPERTIES + 4, 1), 0, true;
    FlatScratchInit "user_sgpr_flat_scratch_init" bits(PROPERTIES + 5, 1), 0, !has(AutoScratch);
    KernargPreloadLength "user_sgpr_kernarg_preload_length" bits(464, 7), 0, has(KernargPreload);
    KernargPreloadOffset "user_sgpr_kernarg_preload_offset" bits(471, 9), 0, has(KernargPreload);
    PrivateSegmentSize "user_sgpr_private_segment_size" bits(PROPERTIES + 6, 1), 0, true;
    WavefrontSize32 "wavefront_size32" bits(PROPERTIES + 10, 1), target.is_wave32(), has(Wgp);
    UsesDynamicStack "uses_dynamic_stack" bits(PROPERTIES + 11, 1), 0, true;
    PrivateSegmentWavefrontOffset "system_sgpr_private_segment_wavefront_offset" bits(RSRC2, 1), 0, !has(AutoScratch);
    EnablePrivateSegment "enable_private_segment" bits(RSRC2, 1), 0, has(AutoScratch);
    WorkgroupIdX "system_sgpr_workgroup_id_x" bits(RSRC2 + 7, 1), 1, true;
    WorkgroupIdY "system_sgpr_workgroup_id_y" bits(RSRC2 + 8, 1), 0, true;
    WorkgroupIdZ "system_sgpr_workgroup_id_z" bits(RSRC2 + 9, 1), 0, true;
    WorkgroupInfo "system_sgpr_workgroup_info" bits(RSRC2 + 10, 1), 0, true;
    WorkitemId "system_vgpr_workitem_id" bits(RSRC2 + 11, 2), 0, true;
    NextFreeVgpr "next_free_vgpr" derived(10), 0, true;
    NextFreeSgpr "next_free_sgpr" derived(10), 0, true;
    AccumOffset "accum_offset" derived(9), 0, has(UnifiedVgprFile);
    ReserveVcc "reserve_vcc" derived(1), 1, true;
    ReserveFlatScratch "reserve_flat_scratch" derived(1), 1, has(FlatAddressSpace) && !has(AutoScratch);
    ReserveXnackMask "reserve_xnack_mask" derived(1), target.xnack().may_be_on(), has(Gfx8Insts);
    FloatRoundMode32 "float_round_mode_32" bits(RSRC1 + 12, 2), 0, true;
    FloatRoundMode16And64 "float_round_mode_16_64" bits(RSRC1 + 14, 2), 0, true;
    FloatDenormMode32 "float_denorm_mode_32" bits(RSRC1 + 16, 2), 0, true;
    FloatDenormMode16And64 "float_denorm_mode_16_64" bits(RSRC1 + 18, 2), 3, true;
    Dx10Clamp "dx10_clamp" bits(RSRC1 + 21, 1), 1, has(IeeeMode);
    IeeeMode "ieee_mode" bits(RSRC1 + 23, 1), 1, has(IeeeMode);
    Fp16Overflow "fp16_overflow" bits(RSRC1 + 26, 1), 0, has(Gfx9Insts);
    TgSplit "tg_split" bits(RSRC3 + 16, 1), target.tgsplit(), has(UnifiedVgprFile);
    WorkgroupProcessorMode "workgroup_processor_mode" bits(RSRC1 + 29, 1), !target.cumode(), has(Wgp);
    MemoryOrdered "memory_ordered" bits(RSRC1 + 30, 1), 1, has(Wgp);
    ForwardProgress "forward_progress" bits(RSRC1 + 31, 1), 1, has(Wgp);
    SharedVgprCount "shared_vgpr_count" bits(RSRC3, 4), 0, has(Wgp) && has(IeeeMode);
    InstPrefSize "inst_pref_size" bits(RSRC3 + 4, 8), 0, max_prefetch(target) > 0;
    RoundRobinScheduling "round_robin_scheduling" bits(RSRC1 + 21, 1), 0, !has(IeeeMode);
    ExceptionInvalidOp "exception_fp_ieee_invalid_op" bits(RSRC2 + 24, 1), 0, true;
    ExceptionDenormSrc "exception_fp_denorm_src" bits(RSRC2 + 25, 1), 0, true;
    ExceptionDivZero "exception_fp_ieee_div_zero" bits(RSRC2 + 26, 1), 0, true;
    ExceptionOverflow "exception_fp_ieee_overflow" bits(RSRC2 + 27, 1), 0, true;
    ExceptionUnderflow "exception_fp_ieee_underflow" bits(RSRC2 + 28, 1), 0, true;
    ExceptionInexact "exception_fp_ieee_inexact" bits(RSRC2 + 29, 1), 0, true;
    ExceptionIntDivZero "exception_int_div_zero" bits(RSRC2 + 30, 1), 0, true;
}

impl Directive {
    /// Looks up a whole name, such as `.amdhsa_kernarg_size`.
    pub fn from_name(name: &str) -> Option<Directive> {
        let name = name.strip_prefix(".amdhsa_")?;
        Directive::ALL.iter().copied().find(|directive| directive.name() == name)
    }

    fn is_stored(self) -> bool {
        self.bits().start != u16::MAX
    }

    fn error(self, complaint: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(format!(".amdhsa_{} {complaint}", self.name()))
    }
}

/// The values of one kernel's directives.
#[derive(Clone, Debug)]
pub struct Directives {
    target: Target,
    values: [Option<u32>; Directive::ALL.len()],
}

impl Directives {
    pub fn new(target: &Target) -> Directives {
        Directives { target: *target, values: [None; Directive::ALL.len()] }
    }

    /// Refuses a directive that the target lacks, that is out of range, or that is already set.
    pub fn set(&mut self, directive: Directive, value: u64) -> Result<()> {
        let most = match directive {
            Directive::InstPrefSize => max_prefetch(&self.target).into(),
            _ => (1 << directive.bits().width) - 1,
        };
        if !directive.exists_on(&self.target) {
            Err(directive.error("does not exist on this processor"))
        } else if value > most {
            Err(directive.error(format_args!("is {value}, but can be at most {most}")))
        } else if self.values[directive as usize].replace(value as u32).is_some() {
            Err(directive.error("is given twice"))
        } else {
            Ok(())
        }
    }

    /// Like [`Directives::set`], whether or not it is set already.
    pub(crate) fn change(&mut self, directive: Directive, value: u64) -> Result<()> {
        self.values[directive as usize] = None;
        self.set(directive, value)
    }

    /// The value that was set, or the default. A directive that the target lacks is zero.
    pub fn get(&self, directive: Directive) -> u32 {
        let default = || if directive.exists_on(&self.target) { directive.default(&self.target) } else { 0 };
        self.values[directive as usize].unwrap_or_else(default)
    }

    fn required(&self, directive: Directive) -> Result<u32> {
        self.values[directive as usize].ok_or_else(|| directive.error("is required"))
    }

    /// What is added to `.amdhsa_next_free_sgpr`.
    pub(crate) fn special_sgprs(&self) -> u32 {
        // LLVM's assembler reserves `flat_scratch` even where it does not exist and no directive can say otherwise.
        if !self.target.has(Feature::FlatAddressSpace) {
            return 4;
        }
        self.target.extra_sgprs(self.get(Directive::ReserveVcc) != 0, self.get(Directive::ReserveFlatScratch) != 0)
    }

    /// The SGPRs that a wave occupies, with VCC, the flat scratch base and the replay mask.
    pub(crate) fn total_sgprs(&self) -> Result<u32> {
        let target = &self.target;
        let named = self.required(Directive::NextFreeSgpr)?;
        let special = self.special_sgprs();
        let most = target.sgpr_budget(1, special);
        if named > most {
            return Err(Directive::NextFreeSgpr.error(format_args!("is {named}, but can be at most {most}")));
        }
        Ok(if target.has(Feature::SgprInitBug) { wavec_isa::SGPRS_WITH_INIT_BUG } else { named + special })
    }

    /// The descriptor, with an entry offset of zero for a [`crate::RelocKind::Rel64`] relocation to fill in.
    pub fn encode(&self) -> Result<Descriptor> {
        let target = &self.target;
        let mut descriptor = Descriptor([0; 64]);
        for &directive in Directive::ALL.iter().filter(|directive| directive.is_stored() && directive.exists_on(target))
        {
            descriptor.write(directive.bits(), self.get(directive));
        }

        let vgprs = self.required(Directive::NextFreeVgpr)?.max(1);
        let most = target.vgpr_budget(1);
        if vgprs > most {
            return Err(Directive::NextFreeVgpr.error(format_args!("is {vgprs}, but can be at most {most}")));
        }
        let wave32 = self.get(Directive::WavefrontSize32) != 0;
        descriptor.write(VGPR_BLOCKS, (vgprs - 1) / target.with_wave32(wave32).vgpr_encoding_granule());
        let sgprs = self.total_sgprs()?.max(1);
        if let Some(granule) = target.sgpr_encoding_granule() {
            descriptor.write(SGPR_BLOCKS, (sgprs - 1) / granule);
        }
        if target.has(Feature::UnifiedVgprFile) {
            let offset = self.required(Directive::AccumOffset)?;
            if offset % 4 != 0 || !(4..=vgprs.next_multiple_of(4).min(256)).contains(&offset) {
                return Err(Directive::AccumOffset.error("must be a multiple of 4 from 4 to 256, within the VGPRs"));
            }
            descriptor.write(ACCUM_BLOCKS, offset / 4 - 1);
        }
        if self.get(Directive::ReserveXnackMask) != u32::from(target.xnack().may_be_on()) {
            return Err(Directive::ReserveXnackMask.error("must agree with the target's xnack setting"));
        }
        if self.get(Directive::SharedVgprCount) > 0 && wave32 {
            return Err(Directive::SharedVgprCount.error("needs 64 lanes per wave"));
        }

        let preload = self.get(Directive::KernargPreloadLength);
        let kernarg_size = self.get(Directive::KernargSize);
        if preload > 0 && kernarg_size > 0 && (preload + self.get(Directive::KernargPreloadOffset)) * 4 > kernarg_size {
            return Err(Directive::KernargPreloadLength.error("reaches past the kernel's arguments"));
        }
        let implied = preload + UserSgpr::ALL.iter().map(|sgpr| self.get(sgpr.directive()) * sgpr.size()).sum::<u32>();
        let user_sgprs = self.values[Directive::UserSgprCount as usize].unwrap_or(implied);
        if user_sgprs < implied || user_sgprs > 31 {
            return Err(Directive::UserSgprCount.error(format_args!("does not suit the {implied} enabled user SGPRs")));
        }
        descriptor.write(Directive::UserSgprCount.bits(), user_sgprs);
        Ok(descriptor)
    }

    /// Appends the whole `.amdhsa_kernel` block, with the directives that are set.
    pub fn write(&self, kernel: &str, out: &mut String) {
        _ = writeln!(out, "\t.amdhsa_kernel {}", SymbolName(kernel));
        for (directive, value) in Directive::ALL.iter().zip(self.values) {
            if let Some(value) = value {
                _ = writeln!(out, "\t\t.amdhsa_{} {value}", directive.name());
            }
        }
        out.push_str("\t.end_amdhsa_kernel\n");
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor(pub [u8; 64]);

impl Descriptor {
    pub const ALIGN: u64 = 64;
    /// Where the descriptor holds the distance from its own start to the code.
    pub const ENTRY_FIELD: u64 = 16;

    /// The aligned word that holds a field. No field crosses words.
    fn word(&self, field: Bits) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[usize::from(field.start / 32)])
    }

    fn read(&self, field: Bits) -> u32 {
        self.word(field) >> (field.start % 32) & u32::MAX >> (32 - field.width)
    }

    fn write(&mut self, field: Bits, value: u32) {
        let word = self.word(field) ^ (self.read(field) ^ value) << (field.start % 32);
        self.0.as_chunks_mut().0[usize::from(field.start / 32)] = word.to_le_bytes();
    }

    /// The field that a directive sets. The register counts are not fields: ask their own methods.
    pub fn get(&self, directive: Directive) -> u32 {
        assert!(directive.is_stored(), "{directive:?} is not a field of the descriptor");
        self.read(directive.bits())
    }

    pub fn entry_offset(&self) -> i64 {
        i64::from_le_bytes(self.0.as_chunks().0[Self::ENTRY_FIELD as usize / 8])
    }

    /// The vector registers that each lane gets. It includes the AGPRs where they share the VGPRs' file.
    pub fn vgpr_count(&self, target: &Target) -> u32 {
        (self.read(VGPR_BLOCKS) + 1)
            * target.with_wave32(self.get(Directive::WavefrontSize32) != 0).vgpr_encoding_granule()
    }

    /// The SGPRs that each wave gets, special ones included. `None` where every wave gets them all.
    pub fn sgpr_count(&self, target: &Target) -> Option<u32> {
        target.sgpr_encoding_granule().map(|granule| (self.read(SGPR_BLOCKS) + 1) * granule)
    }

    /// Where the AGPRs start, if they share the VGPRs' file.
    pub fn accum_offset(&self, target: &Target) -> Option<u32> {
        target.has(Feature::UnifiedVgprFile).then(|| (self.read(ACCUM_BLOCKS) + 1) * 4)
    }

    /// Directives that encode to this descriptor. It is refused if there are none, as when a reserved bit is set.
    pub fn directives(&self, target: &Target) -> Result<Directives> {
        let mut directives = Directives::new(target);
        for &directive in Directive::ALL.iter().filter(|directive| directive.is_stored() && directive.exists_on(target))
        {
            directives.set(directive, self.get(directive).into())?;
        }
        let special = directives.special_sgprs();
        let most = target.sgpr_budget(1, special);
        let sgprs = self.sgpr_count(target).map_or(most, |count| most.min(count - special));
        directives.set(Directive::NextFreeSgpr, sgprs.into())?;
        directives.set(Directive::NextFreeVgpr, self.vgpr_count(target).into())?;
        if let Some(offset) = self.accum_offset(target) {
            directives.set(Directive::AccumOffset, offset.into())?;
        }
        let mut expected = *self;
        expected.0[Self::ENTRY_FIELD as usize..][..8].fill(0);
        if target.has(Feature::Wgp) {
            // The hardware ignores this field here, and older versions of LLVM filled it in.
            expected.write(SGPR_BLOCKS, 0);
        }
        if directives.encode()? != expected {
            return Err(Diagnostic::new("a kernel descriptor sets reserved bits"));
        }
        Ok(directives)
    }
}
