//! How many registers a function may have.

use wavec_isa::{Feature, Target};
use wavec_mach::Limits;

use crate::Pressure;

/// The registers that a function's target, workgroup size, LDS and attributes leave it. Occupancy is in waves per SIMD.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Beyond this, values are spilled. Where VGPRs and AGPRs are one file, `agprs` is what 256 VGPRs leave of it.
    pub most: Pressure,
    /// What instructions can name.
    pub(crate) file: Pressure,
    target: Target,
    limits: Limits,
    /// The occupancy that must be reached, and the one beyond which nothing is gained.
    fewest_waves: u32,
    most_waves: u32,
}

impl Budget {
    pub fn new(target: &Target, limits: &Limits) -> Budget {
        let needed = target.min_waves(limits.max_workgroup_size);
        let possible = target.waves_for_lds(limits.lds_bytes, limits.max_workgroup_size);
        let useful = if limits.waves.1 == 0 { possible } else { possible.min(limits.waves.1) };
        let fewest_waves = limits.waves.0.min(possible).max(needed);
        let sgprs = target.sgpr_budget(1, target.extra_sgprs(true, true));
        let mut budget = Budget {
            most: Pressure::default(),
            file: Pressure { sgprs, vgprs: target.addressable_vgprs(), agprs: target.addressable_agprs() },
            target: *target,
            limits: *limits,
            fewest_waves,
            most_waves: useful.max(fewest_waves),
        };
        budget.most = budget.room_for_waves(fewest_waves);
        budget
    }

    /// The occupancy with so many registers, as far as it is of use.
    pub fn waves(&self, registers: Pressure) -> u32 {
        let target = &self.target;
        let vector = target.waves_for_vgprs(target.total_vgprs(registers.vgprs, registers.agprs));
        let scalar = target.waves_for_sgprs(registers.sgprs + target.extra_sgprs(true, false));
        vector.min(scalar).clamp(self.fewest_waves, self.most_waves)
    }

    /// The most registers that give the same occupancy as `registers`.
    pub fn room(&self, registers: Pressure) -> Pressure {
        self.room_for_waves(self.waves(registers))
    }

    pub fn room_for_waves(&self, waves: u32) -> Pressure {
        let (target, total) = (&self.target, self.vector_total(waves));
        // Few kernels need `flat_scratch`, so only the limit that must hold leaves room for it.
        let required = target.sgpr_budget(self.fewest_waves, target.extra_sgprs(true, true));
        let sgprs = target.sgpr_budget(waves.min(self.most_waves), target.extra_sgprs(true, false)).min(required);
        let vgprs = total.min(self.file.vgprs);
        let agprs = if target.has(Feature::UnifiedVgprFile) { total - vgprs } else { total };
        Pressure { sgprs: sgprs.min(self.limits.max_sgprs.unwrap_or(sgprs)), vgprs, agprs: agprs.min(self.file.agprs) }
    }

    /// The most [`Target::total_vgprs`] for `waves`.
    pub(crate) fn vector_total(&self, waves: u32) -> u32 {
        let total = self.target.vgpr_budget(waves.clamp(self.fewest_waves, self.most_waves));
        total.min(self.limits.max_vgprs.unwrap_or(total))
    }

    pub(crate) fn allows(&self, used: Pressure) -> bool {
        used.sgprs <= self.most.sgprs
            && used.vgprs <= self.file.vgprs
            && self.target.total_vgprs(used.vgprs, used.agprs) <= self.vector_total(0)
    }

    /// Attributes are wishes, but a workgroup has to fit.
    pub(crate) fn can_launch(&self, used: Pressure) -> bool {
        let target = &self.target;
        let total = target.vgpr_budget(target.min_waves(self.limits.max_workgroup_size));
        used.max(self.file) == self.file && target.total_vgprs(used.vgprs, used.agprs) <= total
    }
}
