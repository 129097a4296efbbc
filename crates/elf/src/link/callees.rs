//! Raises the register counts of kernels that may call into another object.
//!
//! A compiler can only guess what an external function uses, and LLVM's guess can be too low. Objects do not record
//! it, so it is read from the instructions. Such a kernel already asks the runtime for a dynamic stack.

use rustc_hash::FxHashSet;
use wavec_base::{Diagnostic, Result};
use wavec_isa::{Feature, Target};

use crate::{Descriptor, Directive, Map, Object, Place, SymbolKind, Value};

/// One more than the highest SGPR, VGPR and AGPR.
type Counts = [u32; 3];

fn place_of(object: &Object, name: &str) -> Option<(usize, usize)> {
    match object.symbols.iter().find(|symbol| symbol.name == name)?.place {
        Place::Section { section, offset } => Some((section as usize, offset as usize)),
        _ => None,
    }
}

/// By one kernel and by all the functions that are not kernels.
fn used(object: &Object, kernel: &str, target: &Target) -> Counts {
    let kernels: FxHashSet<&str> = object.symbols.iter().filter_map(|symbol| symbol.name.strip_suffix(".kd")).collect();
    let may_run = |name: &str| name == kernel || !kernels.contains(name);
    let mut counts = [0; 3];
    for symbol in object.symbols.iter().filter(|it| it.kind == SymbolKind::Function && may_run(&it.name)) {
        let Place::Section { section, offset } = symbol.place else { continue };
        let code = object.sections[section as usize].bytes.get(offset as usize..).unwrap_or_default();
        let mut code = code.get(..symbol.size as usize).unwrap_or(code);
        while !code.is_empty() {
            let decoded = wavec_isa::decode(target, code);
            for inst in decoded.iter().flat_map(|decoded| [Some(&decoded.inst), decoded.second.as_ref()]).flatten() {
                for reg in inst.def_regs().chain(inst.src_regs()).filter(|reg| !reg.is_special()) {
                    let count = &mut counts[reg.file as usize];
                    *count = (u32::from(reg.index) + u32::from(reg.dwords)).max(*count);
                }
            }
            code = code.get(decoded.map_or(4, |decoded| decoded.size)..).unwrap_or_default();
        }
    }
    counts
}

pub(super) fn claim_registers(object: &mut Object) -> Result<()> {
    let target = object.target()?;
    let Some(Value::Map(mut metadata)) = object.metadata.clone() else { return Ok(()) };
    let Some(Value::Array(kernels)) = metadata.get_mut("amdhsa.kernels") else { return Ok(()) };
    for kernel in kernels {
        let symbol = kernel.get(".symbol").and_then(Value::as_str).unwrap_or_default().to_owned();
        let place = place_of(object, &symbol);
        let (Some((section, offset)), Value::Map(kernel)) = (place, kernel) else { continue };
        let Some(&bytes) = object.sections[section].bytes.get(offset..).and_then(<[u8]>::first_chunk) else { continue };
        let descriptor = Descriptor(bytes);
        if descriptor.get(Directive::UsesDynamicStack) != 0 {
            let target = target.with_wave32(descriptor.get(Directive::WavefrontSize32) != 0);
            let raised = raise(descriptor, kernel, used(object, symbol.trim_end_matches(".kd"), &target), &target)?;
            object.sections[section].bytes[offset..][..64].copy_from_slice(&raised.0);
        }
    }
    object.metadata = Some(Value::Map(metadata));
    Ok(())
}

fn raise(
    descriptor: Descriptor,
    kernel: &mut Map,
    [sgprs, vgprs, agprs]: Counts,
    target: &Target,
) -> Result<Descriptor> {
    let number = |key: &str| kernel.get(key).and_then(Value::as_u64).unwrap_or(0) as u32;
    let budget = target.vgpr_budget(target.min_waves(number(".max_flat_workgroup_size").max(1)));
    let declared = descriptor.accum_offset(target).unwrap_or(number(".vgpr_count"));
    let both = (vgprs.max(declared), agprs.max(number(".agpr_count")));
    // The compiler's guess gives way only if it leaves no room for what is really used.
    let (vgprs, agprs) = if target.total_vgprs(both.0, both.1) <= budget { both } else { (vgprs, agprs) };
    let total = target.total_vgprs(vgprs, agprs);
    let sgprs = (sgprs + target.extra_sgprs(true, true)).max(number(".sgpr_count"));
    if total > budget {
        let name = kernel.get(".name").and_then(Value::as_str).unwrap_or_default();
        return Err(Diagnostic::new(format!(
            "with its callees, kernel {name} needs {total} VGPRs, too many for its workgroup size"
        )));
    }
    let mut directives = descriptor.directives(target)?;
    directives.change(Directive::NextFreeVgpr, total.into())?;
    if target.has(Feature::UnifiedVgprFile) {
        directives.change(Directive::AccumOffset, vgprs.next_multiple_of(4).into())?;
    }
    if descriptor.sgpr_count(target).is_some_and(|granted| granted < sgprs) {
        directives.change(Directive::ReserveVcc, 1)?;
        directives.change(Directive::NextFreeSgpr, (sgprs - target.extra_sgprs(true, true)).into())?;
        if Directive::ReserveFlatScratch.exists_on(target) {
            directives.change(Directive::ReserveFlatScratch, 1)?;
        }
    }
    let counts = [(".vgpr_count", total), (".agpr_count", agprs), (".sgpr_count", sgprs)];
    for (key, count) in counts {
        kernel.get_mut(key).into_iter().for_each(|value| *value = count.into());
    }
    directives.encode()
}
