//! ROCm's device libraries read their settings from constants that clang links in from small files of their own. Any
//! that the inputs use and do not define get the values that suit the target and are safe.

use wavec_ir::{Initializer, Linkage, Module};
use wavec_isa::Target;

use crate::Options;

/// As `1000 * major + 100 * minor + stepping`; a generic processor counts as the first of its family.
fn isa_version(target: &Target) -> u32 {
    let name = target.name().trim_start_matches("gfx");
    let number = |text: &str, radix| u32::from_str_radix(text, radix).unwrap_or(0);
    match name.strip_suffix("-generic") {
        Some(family) => family.split('-').zip([1000, 100]).map(|(part, scale)| number(part, 10) * scale).sum(),
        None => {
            let (major, rest) = name.split_at(name.len() - 2);
            1000 * number(major, 10) + 100 * number(&rest[..1], 16) + number(&rest[1..], 16)
        }
    }
}

pub fn define_controls(module: &mut Module, target: &Target, options: &Options) {
    let mut kernels = module.functions.values().filter(|function| function.signature.is_kernel);
    let flushes = kernels.all(|kernel| kernel.attributes.denormals_f32.flushed());
    let version = options.code_object_version.or(module.code_object_version.map(u32::from)).unwrap_or(6);
    for global in module.globals.values_mut().filter(|global| global.initializer.is_none() && global.size <= 4) {
        let value = match global.symbol.name.strip_prefix("__oclc_") {
            Some("ISA_version") => isa_version(target),
            Some("ABI_version") => 100 * version,
            Some("wavefrontsize64") => u32::from(!target.is_wave32()),
            Some("wavefrontsize_log2") => target.wave_size().ilog2(),
            Some("daz_opt") => u32::from(flushes),
            Some("correctly_rounded_sqrt32") => 1,
            Some("finite_only_opt" | "unsafe_math_opt") => 0,
            _ => continue,
        };
        let bytes = value.to_le_bytes()[..global.size as usize].into();
        global.initializer = Some(Initializer { bytes, addresses: Vec::new() });
        (global.symbol.linkage, global.constant) = (Linkage::Internal, true);
    }
}
