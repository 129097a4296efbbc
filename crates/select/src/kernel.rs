//! A kernel's description for the runtime, and the prologue that only allocation shows the need for.

use wavec_elf::{self as elf, Access, Argument, FloatMode, Kernel, SystemSgpr, UserSgpr, ValueKind};
use wavec_ir::{AddressSpace, Denormals, Function, Linkage, Module, Param, ParamFlags};
use wavec_isa::Op::*;
use wavec_isa::{Feature, Inst, Operand, Reg, Target};
use wavec_mach::code::{Code, Item};
use wavec_mach::convention::{STACK_ALIGN, STACK_POINTER};
use wavec_mach::{Block, Limits};

use crate::plan::external_usage;

/// `hwreg(HW_REG_FLAT_SCR_LO)`; the high half is the next register.
const FLAT_SCRATCH_HWREG: u64 = 20 | 31 << 11;

pub fn describe(module: &Module, function: &Function) -> Kernel {
    let attributes = &function.attributes;
    let mode = |denormals: Denormals| u8::from(!denormals.flush_inputs) | u8::from(!denormals.flush_results) << 1;
    let mut kernel = Kernel {
        float_mode: FloatMode {
            denormals_32: mode(attributes.denormals_f32),
            denormals_16_64: mode(attributes.denormals),
            ieee: attributes.string("amdgpu-ieee") != Some("false"),
            dx10_clamp: attributes.string("amdgpu-dx10-clamp") != Some("false"),
        },
        max_flat_workgroup_size: attributes
            .flat_workgroup_size
            .map_or(attributes.max_workgroup_size(), |(_, most)| most),
        required_workgroup_size: attributes.required_workgroup_size,
        uniform_workgroup_size: attributes.string("uniform-work-group-size") == Some("true"),
        short_hidden_arguments: module.has_short_hidden_arguments(),
        ..Kernel::default()
    };
    let counts = attributes.string("amdgpu-max-num-workgroups").into_iter().flat_map(|list| list.split(','));
    for (limit, count) in kernel.max_workgroups.iter_mut().zip(counts) {
        *limit = count.trim().parse().ok().filter(|&count| count != 0 && count != u32::MAX);
    }
    if let Some(kind) = ["init", "fini"].into_iter().find(|kind| attributes.string(&format!("device-{kind}")).is_some())
    {
        kernel.extra.insert(".kind".into(), kind.into());
    }
    if let Some(version) = module.opencl_version {
        kernel.extra.insert(".language".into(), "OpenCL C".into());
        kernel.extra.insert(".language_version".into(), version.into());
    }
    let mut end = 0u32;
    for param in &function.signature.params {
        let offset = end.next_multiple_of(param.align.max(1));
        kernel.arguments.push(argument(function, param, offset));
        kernel.argument_align = kernel.argument_align.max(param.align);
        end = offset + param.size;
    }
    kernel
}

fn argument(function: &Function, param: &Param, offset: u32) -> Argument {
    let ty = match &param.pieces[..] {
        [piece] if !param.by_memory => Some(function[piece.value].ty),
        _ => None,
    };
    let space = ty.filter(|ty| !ty.is_vector()).and_then(|ty| ty.space());
    let opencl = param.opencl.as_deref().cloned().unwrap_or_default();
    let qualified = |word: &str| opencl.qualifiers.split(' ').any(|qualifier| qualifier == word);
    let kind = match (opencl.base_type_name.as_str(), space) {
        _ if qualified("pipe") => ValueKind::Pipe,
        ("sampler_t", _) => ValueKind::Sampler,
        ("queue_t", _) => ValueKind::Queue,
        (name, _) if name.starts_with("image") && name.ends_with("_t") => ValueKind::Image,
        (_, Some(AddressSpace::Local)) => ValueKind::DynamicSharedPointer,
        (_, Some(_)) => ValueKind::GlobalBuffer,
        (_, None) => ValueKind::ByValue,
    };
    let is_buffer = matches!(kind, ValueKind::GlobalBuffer | ValueKind::DynamicSharedPointer);
    let accesses = [(ParamFlags::READONLY, Access::ReadOnly), (ParamFlags::WRITEONLY, Access::WriteOnly)];
    let actual_access =
        accesses.into_iter().find(|&(flag, _)| space.is_some() && param.flags.has(flag | ParamFlags::NOALIAS));
    Argument {
        name: Some(param.name.clone()).filter(|name| !name.is_empty()),
        offset,
        size: param.size,
        kind,
        address_space: space
            .filter(|_| is_buffer)
            .and_then(|space| elf::AddressSpace::ALL.get(space as usize).copied()),
        pointee_align: (kind == ValueKind::DynamicSharedPointer).then_some(param.pointee_align.max(1)),
        actual_access: actual_access.map(|(_, access)| access),
        access: Access::ALL.iter().copied().find(|access| access.name() == opencl.access),
        is_const: qualified("const"),
        is_restrict: qualified("restrict"),
        is_volatile: qualified("volatile"),
        is_pipe: qualified("pipe"),
        type_name: Some(opencl.type_name.clone()).filter(|name| !name.is_empty()),
    }
}

pub fn limits(function: &Function, lds_bytes: u32, target: &Target) -> Limits {
    let attributes = &function.attributes;
    let number = |key| attributes.string(key).and_then(|text| text.parse().ok()).filter(|&count| count > 0);
    // A kernel in another object counts on no more than this.
    let is_exported = !function.signature.is_kernel && function.symbol.linkage != Linkage::Internal;
    Limits {
        max_workgroup_size: attributes.max_workgroup_size(),
        lds_bytes,
        waves: attributes.waves_per_eu,
        max_vgprs: number("amdgpu-num-vgpr").into_iter().chain(is_exported.then(|| external_usage(target).vgprs)).min(),
        max_sgprs: number("amdgpu-num-sgpr"),
    }
}

/// Records what allocation used, and sets up scratch memory if there is any and the hardware does not.
pub fn complete_kernel(kernel: &mut Kernel, code: &mut Code, target: &Target) {
    if !code.kernel {
        return;
    }
    let (usage, uses_stack, mut prologue) = (code.usage, code.usage.uses_stack, Vec::new());
    let through_buffer = !target.has(Feature::ArchitectedFlatScratch);
    if through_buffer && (usage.frame_bytes > 0 || uses_stack) {
        kernel.inputs.system[SystemSgpr::ScratchWaveOffset as usize] = true;
        prologue = scratch_prologue(kernel, target);
    }
    if uses_stack {
        let top = usage.frame_bytes.next_multiple_of(STACK_ALIGN) * if through_buffer { target.wave_size() } else { 1 };
        prologue.push(Inst::new(S_MOV_B32, &[STACK_POINTER.into()], &[Operand::Const(top.into())]));
    }
    code.blocks[Block::ENTRY].items.splice(0..0, prologue.into_iter().map(Item::from));
    kernel.resources = elf::Resources {
        sgprs: usage.sgprs.max(kernel.inputs.sgpr_count(target)).max(if uses_stack {
            u32::from(STACK_POINTER.index) + 1
        } else {
            0
        }),
        vgprs: usage.vgprs,
        agprs: usage.agprs,
        uses_vcc: usage.vcc,
        uses_flat_scratch: kernel.inputs.user[UserSgpr::FlatScratchInit as usize],
        scratch_bytes: usage.frame_bytes,
        sgpr_spills: usage.spilled_sgprs,
        vgpr_spills: usage.spilled_vgprs,
        ..kernel.resources
    };
}

/// Moves the queue's scratch bases on to this wave's share.
fn scratch_prologue(kernel: &Kernel, target: &Target) -> Vec<Inst> {
    let sgpr = |index: u32| Operand::Reg(Reg::sgpr(index as u16, 1));
    let wave_offset = sgpr(kernel.inputs.system_sgpr(target, SystemSgpr::ScratchWaveOffset).expect("enabled"));
    let advance = |first: u32, [low, high]: [Operand; 2]| {
        [
            Inst::new(S_ADD_CO_U32, &[low], &[sgpr(first), wave_offset]),
            Inst::new(S_ADD_CO_CI_U32, &[high], &[sgpr(first + 1), Operand::Const(0)]),
        ]
    };
    let mut prologue = advance(0, [sgpr(0), sgpr(1)]).to_vec();
    let Some(init) = kernel.inputs.user_sgpr(UserSgpr::FlatScratchInit) else { return prologue };
    let [low, high] = [Reg::FLAT_SCRATCH_LO, Reg::FLAT_SCRATCH_HI].map(Operand::Reg);
    if !target.has(Feature::ScratchInsts) {
        // The pair holds a lane's size, and the wave's offset in units of 256 bytes.
        prologue.push(Inst::new(S_MOV_B32, &[low], &[sgpr(init + 1)]));
        prologue.push(Inst::new(S_ADD_CO_I32, &[sgpr(init)], &[sgpr(init), wave_offset]));
        prologue.push(Inst::new(S_LSHR_B32, &[high], &[sgpr(init), Operand::Const(8)]));
    } else if target.has(Feature::FlatScratchRegister) {
        prologue.extend(advance(init, [low, high]));
    } else {
        prologue.extend(advance(init, [sgpr(init), sgpr(init + 1)]));
        prologue.extend([0, 1].map(|half| {
            Inst::new(S_SETREG_B32, &[], &[Operand::Const(FLAT_SCRATCH_HWREG + u64::from(half)), sgpr(init + half)])
        }));
    }
    prologue
}
