//! A kernel's resources, and how each limits the waves that a SIMD holds.

use wavec_elf::{Directive, LoadedKernel};
use wavec_isa::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// With the AGPRs, as the processor charges for them.
    Vgprs,
    /// With VCC and the other special ones.
    Sgprs,
    /// In bytes for each workgroup.
    Lds,
}

impl Resource {
    pub fn name(self) -> &'static str {
        ["VGPRs", "SGPRs", "LDS bytes"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub resource: Resource,
    pub used: u32,
    /// The waves that it alone would allow.
    pub waves: u32,
    /// How much more could be used without lowering the kernel's occupancy.
    pub spare: u32,
    /// How much less would let it allow more waves, unless nothing would.
    pub excess: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resources {
    pub wave_size: u32,
    pub workgroup_size: u32,
    /// On each SIMD.
    pub waves: u32,
    pub max_waves: u32,
    pub limits: [Limit; 3],
    pub agprs: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub dynamic_stack: bool,
    pub spilled_vgprs: u32,
    pub spilled_sgprs: u32,
}

/// The greatest amount up to `most` that allows `waves`.
fn most_for(waves: u32, most: u32, allowed: &dyn Fn(u32) -> u32) -> Option<u32> {
    let (mut low, mut high) = (0, most + 1);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if allowed(middle) >= waves { (middle + 1, high) } else { (low, middle) };
    }
    low.checked_sub(1)
}

impl Resources {
    pub(crate) fn of(kernel: &LoadedKernel, target: &Target, dynamic_lds: u32) -> Resources {
        // A damaged file's numbers are cut to where arithmetic on them is safe.
        let number = |key| kernel.number(key).unwrap_or(0).min(1 << 24) as u32;
        let workgroup_size = number(".max_flat_workgroup_size").clamp(1, 1024);
        let lds = number(".group_segment_fixed_size") + dynamic_lds.min(1 << 24);
        let extra_sgprs = target.extra_sgprs(true, false);
        let uses: [(_, _, _, &dyn Fn(u32) -> u32); 3] = [
            (Resource::Vgprs, number(".vgpr_count"), target.vgpr_budget(1), &|used| target.waves_for_vgprs(used)),
            (Resource::Sgprs, number(".sgpr_count"), target.sgpr_budget(1, extra_sgprs) + extra_sgprs, &|used| {
                target.waves_for_sgprs(used)
            }),
            (Resource::Lds, lds, target.lds_bytes(), &|used| target.waves_for_lds(used, workgroup_size)),
        ];
        let waves = uses.iter().map(|&(_, used, _, allowed)| allowed(used)).fold(target.max_waves(), u32::min);
        let limits = uses.map(|(resource, used, most, allowed)| Limit {
            resource,
            used,
            waves: allowed(used),
            spare: most_for(waves, most, allowed).unwrap_or(0).saturating_sub(used),
            excess: most_for(allowed(used) + 1, most, allowed).map(|less| used - less),
        });
        Resources {
            wave_size: target.wave_size(),
            workgroup_size,
            waves,
            max_waves: target.max_waves(),
            limits,
            agprs: number(".agpr_count"),
            scratch_bytes: number(".private_segment_fixed_size"),
            dynamic_stack: kernel.descriptor.get(Directive::UsesDynamicStack) != 0,
            spilled_vgprs: number(".vgpr_spill_count"),
            spilled_sgprs: number(".sgpr_spill_count"),
        }
    }

    /// What keeps the occupancy from being higher. It is empty at the processor's maximum.
    pub fn limited_by(&self) -> Vec<&'static str> {
        let binding = self.limits.iter().filter(|limit| limit.waves == self.waves && self.waves < self.max_waves);
        // If less LDS would not help, whole workgroups cannot fill the SIMDs any further.
        binding.map(|limit| if limit.excess.is_some() { limit.resource.name() } else { "workgroup size" }).collect()
    }
}
