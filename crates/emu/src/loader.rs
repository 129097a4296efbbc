//! What the runtime and the dispatcher do before a wave's first instruction.
//!
//! Source: "Kernel Dispatch" and "Initial Kernel Execution State" in LLVM's "User Guide for AMDGPU Backend". The
//! order of the registers is written out here, apart from the compiler's.

use wavec_base::{Diagnostic, Result};
use wavec_elf::{CodeObject, Directive, LoadedKernel};
use wavec_isa::Target;
use wavec_launch::{Access, Argument, Launch, Memory};

use crate::executor::Device;
use crate::hardware::{FlatScratch, Hardware};
use crate::instruction::scalar;
use crate::lanes::Aligned;
use crate::memory::{
    PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE, image_object, little_endian, scratch_resource, wave_scratch_offset,
};
use crate::program::Allocation;
use crate::wave::{Junk, Mode, Wave};

/// The stack of each work-item, beyond the fixed part, in a kernel whose need is not known.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;
const MAX_PRIVATE_BYTES: u32 = 256 << 10;
const MAX_KERNARG_BYTES: u64 = 1 << 20;
const MAX_IMAGE_BYTES: u64 = 1 << 30;
/// Hardware that preloads arguments skips the code that loads them for older firmware.
pub const PRELOAD_HEADER_BYTES: u64 = 256;

pub struct Dispatch<'a> {
    pub code_object: &'a CodeObject,
    pub kernel: &'a LoadedKernel,
    pub launch: &'a Launch,
    pub target: Target,
    pub hardware: Hardware,
    pub allocation: Allocation,
    /// The device address of the code object's address 0.
    pub load_address: u64,
    pub lds_bytes: u32,
    /// The scratch of one wave.
    pub scratch_bytes: u32,
    /// What all waves have in common, but for the vector registers.
    template: Wave,
    blank_vectors: Aligned<u32>,
    /// The position of each work-item in its workgroup.
    work_items: Vec<[u32; 3]>,
    /// How many SGPRs of the template are set.
    user_sgprs: usize,
}

fn refuse<T>(message: String) -> Result<T> {
    Err(Diagnostic::new(message))
}

impl<'a> Dispatch<'a> {
    pub fn new(
        code_object: &'a CodeObject,
        launch: &'a Launch,
        arguments: &mut [Argument],
        device: &mut Device,
    ) -> Result<Self> {
        let memory = &mut device.memory;
        launch.validate()?;
        let Some(kernel) = code_object.kernel(&launch.kernel) else {
            let names: Vec<&str> = code_object.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
            return refuse(format!("there is no kernel {}; the kernels are: {}", launch.kernel, names.join(", ")));
        };
        check_block(kernel, launch)?;
        let target = code_object.target_of(kernel)?;
        let (hardware, lanes) = (Hardware::of(&target), target.wave_size() as usize);
        let allocation = Allocation::of(&kernel.descriptor, &hardware);
        let get = |directive| kernel.descriptor.get(directive);

        let stack = if get(Directive::UsesDynamicStack) != 0 { DYNAMIC_STACK_BYTES } else { 0 };
        let private_bytes = get(Directive::PrivateSegmentFixedSize);
        if private_bytes > MAX_PRIVATE_BYTES {
            return refuse(format!("{private_bytes} bytes of scratch for each work-item exceed {MAX_PRIVATE_BYTES}"));
        }
        let private_bytes = (private_bytes + stack).next_multiple_of(4);
        let scratch_bytes = if get(Directive::EnablePrivateSegment) != 0 { private_bytes * lanes as u32 } else { 0 };
        let load_address = device.image.map_or_else(|| load_image(code_object, memory), Ok)?;
        device.image = Some(load_address);
        let queue = memory.allocate("the queue", queue(), Access::ReadOnly)?;
        let (segment, lds_bytes) = argument_segment(code_object, &hardware, kernel, launch, arguments, queue, device)?;
        if lds_bytes > hardware.lds_size.into() {
            return refuse(format!("{lds_bytes} bytes of LDS exceed the {} of {}", hardware.lds_size, target.name()));
        }

        let mut template = Wave::new(lanes, allocation.vectors(), Junk::Usual);
        let lds_bytes = lds_bytes as u32;
        let mut dispatch = Dispatch {
            code_object,
            kernel,
            launch,
            target,
            hardware,
            allocation,
            load_address,
            lds_bytes,
            scratch_bytes,
            blank_vectors: std::mem::take(&mut template.vectors),
            template,
            work_items: (0..launch.workgroup_size()).map(|index| launch.work_item(index)).collect(),
            user_sgprs: 0,
        };
        dispatch.fill_template(segment, queue, private_bytes, &mut device.memory)?;
        Ok(dispatch)
    }

    fn get(&self, directive: Directive) -> u32 {
        self.kernel.descriptor.get(directive)
    }

    /// Sets the user SGPRs, the mode and the program counter.
    fn fill_template(&mut self, segment: Vec<u8>, queue: u64, private_bytes: u32, memory: &mut Memory) -> Result<()> {
        let preloaded =
            if self.hardware.preloads_arguments { self.get(Directive::KernargPreloadLength) as usize } else { 0 };
        let words = segment.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let preload: Vec<u32> =
            words.skip(self.get(Directive::KernargPreloadOffset) as usize).take(preloaded).collect();
        let kernarg = memory.allocate("the kernel's arguments", segment, Access::ReadOnly)?;
        let descriptor = self.load_address + self.kernel.descriptor_address;
        let packet = self.launch.dispatch_packet(private_bytes, self.lds_bytes, descriptor, kernarg);
        let packet = memory.allocate("the dispatch packet", packet, Access::ReadOnly)?;
        let pair = |value: u64| [value as u32, (value >> 32) as u32];
        let flat_scratch =
            if self.hardware.flat_scratch == FlatScratch::Offset { [0, private_bytes] } else { pair(SCRATCH_BASE) };
        let inputs: [(Directive, &[u32]); 7] = [
            (Directive::PrivateSegmentBuffer, &scratch_resource(&self.hardware, self.template.lanes)),
            (Directive::DispatchPtr, &pair(packet)),
            (Directive::QueuePtr, &pair(queue)),
            (Directive::KernargSegmentPtr, &pair(kernarg)),
            (Directive::DispatchId, &pair(0)),
            (Directive::FlatScratchInit, &flat_scratch),
            (Directive::PrivateSegmentSize, &[private_bytes]),
        ];
        let enabled = inputs.into_iter().filter(|&(directive, _)| self.get(directive) != 0);
        let user: Vec<u32> = enabled.flat_map(|(_, words)| words).copied().chain(preload).collect();
        let count = self.get(Directive::UserSgprCount);
        if user.len() > count as usize {
            return refuse(format!("the descriptor enables {} user SGPRs, but counts {count}", user.len()));
        }
        self.user_sgprs = user.len();
        self.template.scalars[..user.len()].copy_from_slice(&user);

        let fields = [
            (Directive::FloatRoundMode32, 1),
            (Directive::FloatRoundMode16And64, 1 << 2),
            (Directive::FloatDenormMode32, 1 << 4),
            (Directive::FloatDenormMode16And64, 1 << 6),
            (Directive::Dx10Clamp, if self.hardware.ieee_mode_bit { Mode::DX10_CLAMP } else { 0 }),
            (Directive::IeeeMode, if self.hardware.ieee_mode_bit { Mode::IEEE } else { 0 }),
            (Directive::Fp16Overflow, Mode::FP16_OVERFLOW),
        ];
        self.template.mode = Mode(fields.into_iter().map(|(directive, unit)| self.get(directive) * unit).sum());
        if !self.kernel.entry.is_multiple_of(256) {
            return refuse(format!("the code of kernel {} is not aligned to 256 bytes", self.kernel.name));
        }
        let skipped = if preloaded > 0 { PRELOAD_HEADER_BYTES } else { 0 };
        self.template.pc = self.load_address.wrapping_add(self.kernel.entry).wrapping_add(skipped);
        Ok(())
    }

    pub fn waves_in_workgroup(&self) -> u32 {
        self.launch.workgroup_size().div_ceil(self.template.lanes as u32)
    }

    /// Whether the waves of a workgroup may have different first-level caches.
    pub fn splits_workgroups(&self) -> bool {
        self.target.tgsplit() || (self.hardware.pairs_compute_units && !self.target.cumode())
    }

    /// A wave as it starts. It takes the room of one that has `ended`.
    pub fn wave(&self, workgroup: [u32; 3], id: u32, junk: Junk, ended: Option<Wave>) -> Wave {
        let Wave { lanes, pc, mode, .. } = self.template;
        let blank = match (junk, ended) {
            (Junk::Usual, Some(Wave { mut vectors, .. })) => {
                for used in self.allocation.ranges().into_iter().filter(|range| !range.is_empty()) {
                    vectors[used.clone()].copy_from_slice(&self.blank_vectors[used]);
                }
                Wave { vectors, ..self.template.clone() }
            }
            (Junk::Usual, None) => Wave { vectors: self.blank_vectors.clone(), ..self.template.clone() },
            _ => Wave::new(lanes, self.allocation.vectors(), junk),
        };
        let mut wave = Wave { id, pc, mode, ..blank };
        wave.scalars[..self.user_sgprs].copy_from_slice(&self.template.scalars[..self.user_sgprs]);
        let first_item = id * wave.lanes as u32;
        let active = (self.launch.workgroup_size() - first_item).min(wave.lanes as u32);
        wave.set_pair(scalar::EXEC, u64::MAX >> (64 - active));
        self.set_system_sgprs(&mut wave, workgroup);
        let dimensions = (self.get(Directive::WorkitemId) as usize + 1).min(3);
        for (lane, ids) in self.work_items[first_item as usize..][..active as usize].iter().enumerate() {
            let ids = ids[..dimensions].iter();
            if self.hardware.packed_work_item_ids {
                wave.vectors[0][lane] = ids.rev().fold(0, |packed, id| packed << 10 | id);
            } else {
                wave.vectors.iter_mut().zip(ids).for_each(|(register, &id)| register[lane] = id);
            }
        }
        wave
    }

    fn set_system_sgprs(&self, wave: &mut Wave, [x, y, z]: [u32; 3]) {
        let scratch_offset = wave_scratch_offset(wave.id, self.scratch_bytes);
        let architected_scratch = self.hardware.flat_scratch == FlatScratch::Architected;
        if architected_scratch {
            wave.set_pair(scalar::FLAT_SCRATCH, SCRATCH_BASE + u64::from(scratch_offset));
        }
        let enabled = |directive| self.get(directive) != 0;
        let ids = [(Directive::WorkgroupIdX, x), (Directive::WorkgroupIdY, y), (Directive::WorkgroupIdZ, z)];
        if self.hardware.architected_ids {
            let trap_registers = &mut wave.scalars[usize::from(scalar::TTMP)..];
            (trap_registers[7], trap_registers[8], trap_registers[9]) = (z << 16 | y & 0xffff, wave.id << 25, x);
        }
        let info = u32::from(wave.id == 0) << 31 | wave.id << 20 | self.waves_in_workgroup();
        let system = ids
            .into_iter()
            .filter(|&(directive, _)| enabled(directive) && !self.hardware.architected_ids)
            .map(|(_, id)| id)
            .chain(enabled(Directive::WorkgroupInfo).then_some(info))
            .chain((enabled(Directive::EnablePrivateSegment) && !architected_scratch).then_some(scratch_offset));
        let first = self.get(Directive::UserSgprCount) as usize;
        wave.scalars[first..].iter_mut().zip(system).for_each(|(register, value)| *register = value);
    }
}

fn check_block(kernel: &LoadedKernel, launch: &Launch) -> Result<()> {
    let size = launch.workgroup_size();
    if let Some(most) = kernel.number(".max_flat_workgroup_size").filter(|&most| most < size.into()) {
        return refuse(format!("kernel {} takes at most {most} work-items in a block, not {size}", kernel.name));
    }
    let required: Vec<u64> = kernel.metadata.items(".reqd_workgroup_size").iter().filter_map(|n| n.as_u64()).collect();
    if !required.is_empty() && required != launch.block.map(u64::from) {
        return refuse(format!("kernel {} needs a block of {required:?}", kernel.name));
    }
    Ok(())
}

/// Loads and relocates the segments, and returns the load address.
fn load_image(code_object: &CodeObject, memory: &mut Memory) -> Result<u64> {
    let size = code_object.segments.iter().map(|segment| segment.address + segment.size).max().unwrap_or(0);
    if size > MAX_IMAGE_BYTES {
        return refuse(format!("the code object takes {size} bytes when loaded; the limit is {MAX_IMAGE_BYTES}"));
    }
    let base = memory.allocate("the code object", vec![0; size as usize], Access::ReadWrite)?;
    for segment in code_object.load(base)?.into_iter().filter(|segment| !segment.bytes.is_empty()) {
        let bytes = memory.write(segment.address, segment.bytes.len());
        bytes.map_err(|fault| Diagnostic::new(fault.to_string()))?.copy_from_slice(&segment.bytes);
    }
    let writable = code_object.segments.iter().filter(|segment| segment.writable).map(|segment| segment.address).min();
    memory.protect(base, writable.unwrap_or(size) as usize);
    Ok(base)
}

/// The part of the runtime's queue that kernels read: the upper halves of the two apertures.
fn queue() -> Vec<u8> {
    let mut queue = vec![0; 256];
    queue[64..72].copy_from_slice(&(SHARED_APERTURE >> 32 | PRIVATE_APERTURE).to_le_bytes());
    queue
}

fn hidden_argument(kind: &str, launch: &Launch, queue: u64) -> u64 {
    let axis = ["_x", "_y", "_z"].iter().position(|suffix| kind.ends_with(suffix));
    match (kind, axis) {
        (_, Some(axis)) if kind.starts_with("hidden_block_count") => launch.grid[axis].into(),
        (_, Some(axis)) if kind.starts_with("hidden_group_size") => launch.block[axis].into(),
        ("hidden_grid_dims", _) => launch.dimensions().into(),
        ("hidden_dynamic_lds_size", _) => launch.dynamic_lds.into(),
        ("hidden_private_base", _) => PRIVATE_APERTURE >> 32,
        ("hidden_shared_base", _) => SHARED_APERTURE >> 32,
        ("hidden_queue_ptr", _) => queue,
        // Remainders and offsets are zero. Device-side queues and grid barriers are absent, so their pointers are null.
        _ => 0,
    }
}

/// Binds the arguments. Returns the kernel's argument segment and the workgroup's LDS size.
fn argument_segment(
    code_object: &CodeObject,
    hardware: &Hardware,
    kernel: &LoadedKernel,
    launch: &Launch,
    arguments: &mut [Argument],
    queue: u64,
    Device { memory, host, .. }: &mut Device,
) -> Result<(Vec<u8>, u64)> {
    let slots = kernel.arguments()?;
    let explicit = slots.iter().filter(|(_, _, kind)| !kind.starts_with("hidden_")).count();
    if explicit != arguments.len() {
        return refuse(format!("kernel {} takes {explicit} arguments, not {}", kernel.name, arguments.len()));
    }
    let size = kernel.number(".kernarg_segment_size").unwrap_or(0);
    if size > MAX_KERNARG_BYTES || slots.iter().any(|&(offset, length, _)| offset.saturating_add(length) > size) {
        return refuse(format!("the arguments of kernel {} do not fit its segment of {size} bytes", kernel.name));
    }
    let mut segment = Vec::new();
    Junk::Usual.extend(&mut segment, (size as usize).next_multiple_of(16));
    let mut lds_bytes =
        u64::from(kernel.descriptor.get(Directive::GroupSegmentFixedSize)) + u64::from(launch.dynamic_lds);
    let mut values = memory.bind(arguments)?.into_iter().enumerate();
    for (offset, length, kind) in slots {
        let slot = &mut segment[offset as usize..][..length as usize];
        let number = match if kind.starts_with("hidden_") { None } else { values.next() } {
            None => host.provide(kind, code_object, memory)?.unwrap_or_else(|| hidden_argument(kind, launch, queue)),
            Some((index, value)) if value.len() != slot.len() => {
                let given = value.len();
                return refuse(format!("argument {index} of kernel {} takes {length} bytes, not {given}", kernel.name));
            }
            Some((index, value)) if kind == "image" => {
                let shape = launch.images.iter().find(|(argument, shape)| *argument == index && shape.is_valid());
                let (Some(&(_, shape)), 8) = (shape, value.len()) else {
                    let advice = "give an array of rows, columns and up to 4 channels";
                    return refuse(format!("argument {index} of kernel {} is an image: {advice}", kernel.name));
                };
                let image = image_object(hardware, little_endian(&value), shape);
                memory.allocate(format!("the image of argument {index}"), image, Access::ReadOnly)?
            }
            // As in OpenCL, the value of an LDS argument is its size.
            Some((_, value)) if kind == "dynamic_shared_pointer" => {
                let start = lds_bytes.next_multiple_of(128);
                lds_bytes = start + u64::from(little_endian(&value) as u32);
                start
            }
            Some((_, value)) => {
                slot.copy_from_slice(&value);
                continue;
            }
        };
        slot.iter_mut().zip(number.to_le_bytes()).for_each(|(byte, value)| *byte = value);
    }
    Ok((segment, lds_bytes))
}
