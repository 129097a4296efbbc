//! Register and LDS budgets, occupancy, and the ranges of memory offsets.
//!
//! Occupancy is counted in waves for each SIMD.

use crate::{Feature, File, Generation, Op, Target, Unit};
use std::ops::RangeInclusive;

/// The most SGPRs, special ones included, with which 10, 9, 8... waves fit.
const SGPR_STEPS_512: &[u32] = &[48, 56, 64, 72, 80];
const SGPR_STEPS_800: &[u32] = &[80, 88, 100];

/// What a kernel must declare on a processor with [`Feature::SgprInitBug`].
pub const SGPRS_WITH_INIT_BUG: u32 = 96;

impl Target {
    /// How many `sN` a kernel may use, whatever the occupancy.
    pub fn addressable_sgprs(&self) -> u32 {
        if self.has(Feature::SgprInitBug) { SGPRS_WITH_INIT_BUG } else { self.limits().sgprs.into() }
    }

    pub fn addressable_vgprs(&self) -> u32 {
        256
    }

    pub fn addressable_agprs(&self) -> u32 {
        if self.has(Feature::Mai) { 256 } else { 0 }
    }

    /// VGPRs in a SIMD, for this wave size.
    pub fn vgpr_file(&self) -> u32 {
        u32::from(self.limits().vgpr_file) * 64 / self.wave_size()
    }

    /// VGPRs are allocated in multiples of this.
    pub fn vgpr_granule(&self) -> u32 {
        u32::from(self.limits().vgpr_granule) * 64 / self.wave_size()
    }

    /// A kernel descriptor counts VGPRs in multiples of this.
    pub fn vgpr_encoding_granule(&self) -> u32 {
        if self.is_wave32() || self.has(Feature::UnifiedVgprFile) { 8 } else { 4 }
    }

    /// A kernel descriptor counts SGPRs in multiples of this; `None` where it does not count them.
    pub fn sgpr_encoding_granule(&self) -> Option<u32> {
        (self.limits().sgpr_file != 0).then_some(8)
    }

    pub fn max_waves(&self) -> u32 {
        self.limits().max_waves
    }

    /// The first register of a run must be a multiple of this.
    #[inline]
    pub fn alignment(&self, file: File, dwords: u8) -> u16 {
        match (file, dwords) {
            (_, 0 | 1) => 1,
            (File::Sgpr, 2) => 2,
            (File::Sgpr, _) => 4,
            _ => 1 + u16::from(self.has(Feature::AlignedVgprs)),
        }
    }

    /// The SGPRs that a kernel is charged for VCC, `flat_scratch` and `xnack_mask`, beyond its `sN`.
    pub fn extra_sgprs(&self, uses_vcc: bool, uses_flat_scratch: bool) -> u32 {
        let flat_scratch = uses_flat_scratch || self.has(Feature::ArchitectedFlatScratch);
        if flat_scratch && self.has(Feature::FlatScratchRegister) {
            if self.has(Feature::Gfx8Insts) { 6 } else { 4 }
        } else if self.xnack().may_be_on() && self.has(Feature::FlatScratchRegister) {
            4
        } else {
            2 * u32::from(uses_vcc)
        }
    }

    /// The one number that VGPRs and AGPRs are charged as.
    pub fn total_vgprs(&self, vgprs: u32, agprs: u32) -> u32 {
        if self.has(Feature::UnifiedVgprFile) && agprs > 0 {
            vgprs.next_multiple_of(4) + agprs
        } else {
            vgprs.max(agprs)
        }
    }

    /// Occupancy with this many [`Target::total_vgprs`].
    pub fn waves_for_vgprs(&self, vgprs: u32) -> u32 {
        (self.vgpr_file() / vgprs.max(1).next_multiple_of(self.vgpr_granule())).clamp(1, self.max_waves())
    }

    /// The most [`Target::total_vgprs`] that allow `waves`.
    pub fn vgpr_budget(&self, waves: u32) -> u32 {
        let share = self.vgpr_file() / waves.clamp(1, self.max_waves());
        (share - share % self.vgpr_granule()).min(self.total_vgprs(self.addressable_vgprs(), self.addressable_agprs()))
    }

    fn sgpr_steps(&self) -> &'static [u32] {
        match self.limits().sgpr_file {
            512 => SGPR_STEPS_512,
            800 => SGPR_STEPS_800,
            _ => &[],
        }
    }

    /// Occupancy with this many SGPRs, [`Target::extra_sgprs`] included.
    pub fn waves_for_sgprs(&self, sgprs: u32) -> u32 {
        match self.sgpr_steps() {
            [] => self.max_waves(),
            steps => (10 - steps.iter().filter(|&&step| sgprs > step).count() as u32).min(self.max_waves()),
        }
    }

    /// The most `sN` that allow `waves`, given the kernel's [`Target::extra_sgprs`].
    pub fn sgpr_budget(&self, waves: u32, extra: u32) -> u32 {
        let step = self.sgpr_steps().get(10usize.saturating_sub(waves.min(self.max_waves()) as usize));
        // Before gfx8, and with the initialization bug, the extra registers come out of the addressable ones.
        let shared = self.has(Feature::SgprInitBug) || !self.has(Feature::Gfx8Insts);
        let addressable = self.addressable_sgprs() - if shared { extra } else { 0 };
        step.map_or(addressable, |step| addressable.min(step - extra))
    }

    /// The LDS that one workgroup may use.
    pub fn lds_bytes(&self) -> u32 {
        self.limits().lds_bytes
    }

    /// The SIMDs over which a workgroup spreads, and the LDS and barriers that they share.
    fn workgroup_home(&self) -> (u32, u32, u32) {
        match (self.has(Feature::Wgp), self.cumode()) {
            (true, false) => (4, 2 * self.lds_bytes(), 32),
            (true, true) => (2, self.lds_bytes(), 16),
            (false, _) => (4, self.lds_bytes(), 16),
        }
    }

    /// The occupancy that a workgroup of this many work-items needs in order to run at all.
    pub fn min_waves(&self, workgroup_size: u32) -> u32 {
        workgroup_size.max(1).div_ceil(self.wave_size()).div_ceil(self.workgroup_home().0)
    }

    /// Occupancy when each workgroup has this much LDS and this many work-items.
    pub fn waves_for_lds(&self, lds_bytes: u32, workgroup_size: u32) -> u32 {
        let (simds, lds, barriers) = self.workgroup_home();
        let group_waves = workgroup_size.max(1).div_ceil(self.wave_size());
        let mut groups = simds * self.max_waves() / group_waves;
        if group_waves > 1 {
            groups = groups.min(barriers);
        }
        if lds_bytes > 0 {
            groups = groups.min(lds / self.limits().lds_granule / lds_bytes.div_ceil(self.limits().lds_granule));
        }
        (groups * group_waves).div_ceil(simds).clamp(1, self.max_waves())
    }

    /// The values of [`Mods::offset`](crate::Mods::offset) that a compiler may use with `op`: what the field holds,
    /// less what the errata forbid. Scalar offsets must also be multiples of 4 before gfx8, and may be negative only
    /// if the sum with the offset register is not.
    pub fn offset_range(&self, op: Op) -> RangeInclusive<i32> {
        let range = self.offset_field_range(op);
        let negative_bug =
            self.has(Feature::NegativeScratchOffsetBug) || self.has(Feature::NegativeUnalignedScratchOffsetBug);
        match op.info().unit {
            Unit::Flat if self.has(Feature::FlatSegmentOffsetBug) => 0..=0,
            Unit::Scratch if negative_bug => 0..=*range.end(),
            _ => range,
        }
    }

    /// The offsets that can be encoded.
    pub fn offset_field_range(&self, op: Op) -> RangeInclusive<i32> {
        let signed = |bits: u8| if bits == 0 { 0..=0 } else { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 };
        let info = op.info();
        let wide = self.generation() == Generation::Gfx12;
        let (range, negative) = match info.unit {
            Unit::Smem => {
                let buffer = info.srcs().first().is_some_and(|base| base.bits == 128);
                match self.generation() {
                    Generation::Gfx6 => (0..=1020, false),
                    Generation::Gfx7 => (0..=i32::MAX, false),
                    Generation::Gfx8 => (signed(21), false),
                    _ => (signed(if wide { 24 } else { 21 }), !buffer),
                }
            }
            Unit::Flat => (signed(self.limits().flat_offset_bits), wide),
            Unit::Global | Unit::Scratch => (signed(self.limits().flat_offset_bits), true),
            Unit::Buffer => (signed(if wide { 24 } else { 13 }), false),
            Unit::Lds if info.has(crate::Flags::TWO_ADDRESSES) => (0..=255, false),
            Unit::Lds => (0..=65535, false),
            _ => (0..=0, false),
        };
        if negative { range } else { 0..=*range.end() }
    }
}
