//! What the compiler knows about a kernel. Its descriptor and its metadata are both derived from this.

use wavec_base::{Diagnostic, Result};
use wavec_isa::{Feature, Target};

use crate::abi::max_prefetch;
use crate::{Directive, Directives, Map, Value};

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// The explicit arguments, by rising offset.
    pub arguments: Vec<Argument>,
    /// The largest alignment of an explicit argument.
    pub argument_align: u32,
    /// The hidden arguments for the runtime to fill in. If there are any, their block follows the explicit ones.
    pub hidden: HiddenSet,
    /// They are laid out as in code object version 4.
    pub short_hidden_arguments: bool,
    pub inputs: Inputs,
    pub float_mode: FloatMode,
    pub resources: Resources,
    pub max_flat_workgroup_size: u32,
    pub required_workgroup_size: Option<[u32; 3]>,
    pub max_workgroups: [Option<u32>; 3],
    pub uniform_workgroup_size: bool,
    /// Further entries for the metadata, such as `.language`, `.workgroup_size_hint` or `.kind`.
    pub extra: Map,
}

#[derive(Clone, Debug, Default)]
pub struct Argument {
    pub name: Option<String>,
    pub offset: u32,
    pub size: u32,
    pub kind: ValueKind,
    pub address_space: Option<AddressSpace>,
    /// For [`ValueKind::DynamicSharedPointer`].
    pub pointee_align: Option<u32>,
    /// What the kernel really does with the memory.
    pub actual_access: Option<Access>,
    /// What an OpenCL source declares, from here on.
    pub access: Option<Access>,
    pub type_name: Option<String>,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
    pub is_pipe: bool,
}

/// Defines an enum whose variants each have a name in the metadata.
macro_rules! named {
    ($(#[$attribute:meta])* $name:ident { $($(#[$mark:meta])* $variant:ident $text:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $(#[$attribute])*
        pub enum $name { $($(#[$mark])* $variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $($name::$variant => $text),* }
            }
        }
    };
}

named! {
    #[derive(Default)]
    ValueKind {
        #[default]
        ByValue "by_value",
        GlobalBuffer "global_buffer",
        DynamicSharedPointer "dynamic_shared_pointer",
        Sampler "sampler",
        Image "image",
        Pipe "pipe",
        Queue "queue",
    }
}

named! {
    AddressSpace {
        Generic "generic", Global "global", Region "region", Local "local", Constant "constant", Private "private",
    }
}

named! { Access { ReadOnly "read_only", WriteOnly "write_only", ReadWrite "read_write", } }

named! {
    /// An argument that the runtime supplies. Offsets and sizes are those of code object versions 5 and 6.
    Hidden {
        BlockCountX "hidden_block_count_x",
        BlockCountY "hidden_block_count_y",
        BlockCountZ "hidden_block_count_z",
        GroupSizeX "hidden_group_size_x",
        GroupSizeY "hidden_group_size_y",
        GroupSizeZ "hidden_group_size_z",
        RemainderX "hidden_remainder_x",
        RemainderY "hidden_remainder_y",
        RemainderZ "hidden_remainder_z",
        GlobalOffsetX "hidden_global_offset_x",
        GlobalOffsetY "hidden_global_offset_y",
        GlobalOffsetZ "hidden_global_offset_z",
        GridDims "hidden_grid_dims",
        PrintfBuffer "hidden_printf_buffer",
        HostcallBuffer "hidden_hostcall_buffer",
        MultigridSyncArg "hidden_multigrid_sync_arg",
        HeapV1 "hidden_heap_v1",
        DefaultQueue "hidden_default_queue",
        CompletionAction "hidden_completion_action",
        DynamicLdsSize "hidden_dynamic_lds_size",
        PrivateBase "hidden_private_base",
        SharedBase "hidden_shared_base",
        QueuePtr "hidden_queue_ptr",
    }
}

pub const HIDDEN_ARGUMENTS_SIZE: u32 = 256;

/// The eight-byte slots of code object version 4. Each holds the first of its arguments that the kernel wants.
const SHORT_HIDDEN_ARGUMENTS: [&[Hidden]; 7] = [
    &[Hidden::GlobalOffsetX],
    &[Hidden::GlobalOffsetY],
    &[Hidden::GlobalOffsetZ],
    &[Hidden::PrintfBuffer, Hidden::HostcallBuffer],
    &[Hidden::DefaultQueue],
    &[Hidden::CompletionAction],
    &[Hidden::MultigridSyncArg],
];

impl Hidden {
    /// The offset from the start of the hidden arguments.
    pub fn offset(self) -> u32 {
        const OFFSETS: [u8; Hidden::ALL.len()] =
            [0, 4, 8, 12, 14, 16, 18, 20, 22, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 192, 196, 200];
        OFFSETS[self as usize].into()
    }

    pub fn size(self) -> u32 {
        use Hidden::*;
        match self {
            GroupSizeX | GroupSizeY | GroupSizeZ | RemainderX | RemainderY | RemainderZ | GridDims => 2,
            BlockCountX | BlockCountY | BlockCountZ | DynamicLdsSize | PrivateBase | SharedBase => 4,
            _ => 8,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HiddenSet(u32);

impl HiddenSet {
    /// The sizes and offsets of the grid, which cost the runtime nothing to supply.
    pub const GRID: HiddenSet = HiddenSet((2 << Hidden::GridDims as u32) - 1);

    pub fn insert(&mut self, argument: Hidden) {
        self.0 |= 1 << argument as u32;
    }

    pub fn contains(self, argument: Hidden) -> bool {
        self.0 >> argument as u32 & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// A value that the command processor can put in the first SGPRs, in the order in which it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserSgpr {
    PrivateSegmentBuffer,
    DispatchPtr,
    QueuePtr,
    KernargSegmentPtr,
    DispatchId,
    FlatScratchInit,
    PrivateSegmentSize,
}

impl UserSgpr {
    pub const ALL: [UserSgpr; 7] = {
        use UserSgpr::*;
        [
            PrivateSegmentBuffer,
            DispatchPtr,
            QueuePtr,
            KernargSegmentPtr,
            DispatchId,
            FlatScratchInit,
            PrivateSegmentSize,
        ]
    };

    /// In registers.
    pub fn size(self) -> u32 {
        match self {
            UserSgpr::PrivateSegmentBuffer => 4,
            UserSgpr::PrivateSegmentSize => 1,
            _ => 2,
        }
    }

    pub fn directive(self) -> Directive {
        use Directive::*;
        [
            PrivateSegmentBuffer,
            DispatchPtr,
            QueuePtr,
            KernargSegmentPtr,
            DispatchId,
            FlatScratchInit,
            PrivateSegmentSize,
        ][self as usize]
    }
}

/// A value that the hardware can put in one SGPR after the user SGPRs, in the order in which it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemSgpr {
    WorkgroupIdX,
    WorkgroupIdY,
    WorkgroupIdZ,
    WorkgroupInfo,
    /// Enable it wherever a kernel without architected flat scratch may use scratch memory.
    ScratchWaveOffset,
}

/// The registers that are set up when a wave starts. Enable them all before asking where one is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    /// Indexed by [`UserSgpr`].
    pub user: [bool; 7],
    /// Indexed by [`SystemSgpr`].
    pub system: [bool; 5],
    /// How many words from the start of the arguments are preloaded, after the other user SGPRs.
    pub preloaded_words: u32,
    /// The last work-item id that is needed: 0 for x, 1 for y, 2 for z.
    pub last_workitem_id: u32,
}

impl Inputs {
    /// The first register of an enabled user input.
    pub fn user_sgpr(&self, which: UserSgpr) -> Option<u32> {
        self.user[which as usize].then(|| self.size_of_user_sgprs(which as usize))
    }

    fn size_of_user_sgprs(&self, count: usize) -> u32 {
        UserSgpr::ALL[..count].iter().filter(|&&sgpr| self.user[sgpr as usize]).map(|sgpr| sgpr.size()).sum()
    }

    pub fn first_preloaded_sgpr(&self) -> u32 {
        self.size_of_user_sgprs(UserSgpr::ALL.len())
    }

    /// Includes the padding for processors that must initialize at least 16 SGPRs.
    pub fn user_sgpr_count(&self, target: &Target) -> u32 {
        let least: u32 = if target.has(Feature::UserSgprInit16Bug) && target.is_wave32() { 16 } else { 0 };
        let padded = least.saturating_sub(self.count_system(target, 4));
        padded.max(self.first_preloaded_sgpr() + self.preloaded_words)
    }

    fn is_in_sgpr(&self, target: &Target, index: usize) -> bool {
        let elsewhere = index <= SystemSgpr::WorkgroupIdZ as usize && target.has(Feature::ArchitectedSgprs)
            || index == SystemSgpr::ScratchWaveOffset as usize && target.has(Feature::ArchitectedFlatScratch);
        self.system[index] && !elsewhere
    }

    fn count_system(&self, target: &Target, end: usize) -> u32 {
        (0..end).filter(|&index| self.is_in_sgpr(target, index)).count() as u32
    }

    /// The register of an enabled system input, unless the target delivers it in a special register.
    pub fn system_sgpr(&self, target: &Target, which: SystemSgpr) -> Option<u32> {
        let index = which as usize;
        self.is_in_sgpr(target, index).then(|| self.user_sgpr_count(target) + self.count_system(target, index))
    }

    /// All the SGPRs that are written at the start.
    pub fn sgpr_count(&self, target: &Target) -> u32 {
        self.user_sgpr_count(target) + self.count_system(target, self.system.len())
    }
}

/// The mode register at the start. Rounding is to nearest even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode {
    /// Bit 0 keeps denormal inputs and bit 1 keeps denormal results.
    pub denormals_32: u8,
    pub denormals_16_64: u8,
    pub ieee: bool,
    pub dx10_clamp: bool,
}

impl Default for FloatMode {
    fn default() -> Self {
        FloatMode { denormals_32: 3, denormals_16_64: 3, ieee: true, dx10_clamp: true }
    }
}

/// What a kernel and its callees use. A register count is the highest number plus one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    pub uses_vcc: bool,
    pub uses_flat_scratch: bool,
    pub lds_bytes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub dynamic_stack: bool,
    pub sgpr_spills: u32,
    pub vgpr_spills: u32,
}

impl Kernel {
    /// Where the hidden arguments start, which is what `llvm.amdgcn.implicitarg.ptr` points to.
    pub fn hidden_offset(&self) -> u32 {
        self.explicit_size().next_multiple_of(8)
    }

    fn explicit_size(&self) -> u32 {
        self.arguments.last().map_or(0, |argument| argument.offset + argument.size)
    }

    pub fn kernarg_size(&self) -> u32 {
        match self.hidden.is_empty() {
            true => self.explicit_size().next_multiple_of(4),
            false if self.short_hidden_arguments => self.hidden_offset() + 8 * SHORT_HIDDEN_ARGUMENTS.len() as u32,
            false => self.hidden_offset() + HIDDEN_ARGUMENTS_SIZE,
        }
    }

    /// The VGPRs that the code or the hardware writes.
    fn arch_vgprs(&self, target: &Target) -> u32 {
        let ids = if target.has(Feature::PackedTid) { 1 } else { self.inputs.last_workitem_id + 1 };
        self.resources.vgprs.max(ids)
    }

    /// The vector registers of both kinds that a lane needs.
    pub fn vgpr_count(&self, target: &Target) -> u32 {
        target.total_vgprs(self.arch_vgprs(target), self.resources.agprs)
    }

    /// The descriptor's directives, for code that is `code_size` bytes long.
    pub fn directives(&self, target: &Target, code_size: usize) -> Result<Directives> {
        use Directive::*;
        let (inputs, used, mode) = (&self.inputs, &self.resources, &self.float_mode);
        let system = |which: SystemSgpr| inputs.system[which as usize];
        let scratch = used.scratch_bytes > 0 || used.dynamic_stack;
        if scratch && !target.has(Feature::ArchitectedFlatScratch) && !system(SystemSgpr::ScratchWaveOffset) {
            return Err(Diagnostic::new("a kernel uses scratch memory without its wave's offset"));
        }
        let mut directives = Directives::new(target);
        let user = UserSgpr::ALL.map(|sgpr| (sgpr.directive(), inputs.user[sgpr as usize].into()));
        let essential = [
            (GroupSegmentFixedSize, used.lds_bytes),
            (PrivateSegmentFixedSize, used.scratch_bytes),
            (KernargSize, self.kernarg_size()),
            (UserSgprCount, inputs.user_sgpr_count(target)),
            (KernargPreloadLength, inputs.preloaded_words),
            (UsesDynamicStack, used.dynamic_stack.into()),
            (WorkgroupIdX, system(SystemSgpr::WorkgroupIdX).into()),
            (WorkgroupIdY, system(SystemSgpr::WorkgroupIdY).into()),
            (WorkgroupIdZ, system(SystemSgpr::WorkgroupIdZ).into()),
            (WorkgroupInfo, system(SystemSgpr::WorkgroupInfo).into()),
            (WorkitemId, inputs.last_workitem_id),
            (NextFreeVgpr, self.vgpr_count(target)),
            (ReserveVcc, used.uses_vcc.into()),
            (FloatRoundMode32, 0),
            (FloatRoundMode16And64, 0),
            (FloatDenormMode32, mode.denormals_32.into()),
            (FloatDenormMode16And64, mode.denormals_16_64.into()),
        ];
        for (directive, value) in essential.into_iter().chain(user) {
            if value != 0 || directive.exists_on(target) {
                directives.set(directive, value.into())?;
            }
        }
        let where_present = [
            (WavefrontSize32, target.is_wave32().into()),
            (PrivateSegmentWavefrontOffset, system(SystemSgpr::ScratchWaveOffset).into()),
            (EnablePrivateSegment, scratch.into()),
            (AccumOffset, self.arch_vgprs(target).next_multiple_of(4)),
            (ReserveFlatScratch, used.uses_flat_scratch.into()),
            (Dx10Clamp, mode.dx10_clamp.into()),
            (IeeeMode, mode.ieee.into()),
            (TgSplit, target.tgsplit().into()),
            (WorkgroupProcessorMode, (!target.cumode()).into()),
            (MemoryOrdered, 1),
            (ForwardProgress, 1),
            (InstPrefSize, (code_size.div_ceil(128) as u32).min(max_prefetch(target))),
        ];
        for (directive, value) in where_present.into_iter().filter(|(directive, _)| directive.exists_on(target)) {
            directives.set(directive, value.into())?;
        }
        let sgprs =
            used.sgprs.max(inputs.sgpr_count(target)) + target.extra_sgprs(used.uses_vcc, used.uses_flat_scratch);
        directives.set(NextFreeSgpr, sgprs.saturating_sub(directives.special_sgprs()).into())?;
        Ok(directives)
    }

    /// The offset, size and kind of each hidden argument.
    fn hidden_layout(&self) -> Vec<(u32, u32, &'static str)> {
        let is_wanted = |argument: &&Hidden| self.hidden.contains(**argument);
        if !self.short_hidden_arguments || self.hidden.is_empty() {
            return Hidden::ALL
                .iter()
                .filter(is_wanted)
                .map(|argument| (argument.offset(), argument.size(), argument.name()))
                .collect();
        }
        let kinds = SHORT_HIDDEN_ARGUMENTS
            .map(|slot| slot.iter().find(is_wanted).map_or("hidden_none", |argument| argument.name()));
        (0..).step_by(8).zip(kinds).map(|(offset, kind)| (offset, 8, kind)).collect()
    }

    /// The kernel's element of `amdhsa.kernels`.
    pub(crate) fn metadata(&self, name: &str, target: &Target, directives: &Directives) -> Result<Value> {
        let used = &self.resources;
        let hidden = self.hidden_layout().into_iter().map(|(offset, size, kind)| {
            map([(".offset", some(self.hidden_offset() + offset)), (".size", some(size)), (".value_kind", some(kind))])
        });
        let arguments: Vec<_> = self.arguments.iter().map(Argument::metadata).chain(hidden).map(Value::Map).collect();
        let align = self.argument_align.max(if self.hidden.is_empty() { 4 } else { 8 });
        let mut entries = map([
            (".agpr_count", target.has(Feature::Mai).then(|| used.agprs.into())),
            (".args", (!arguments.is_empty()).then_some(Value::Array(arguments))),
            (".group_segment_fixed_size", some(used.lds_bytes)),
            (".kernarg_segment_align", some(align)),
            (".kernarg_segment_size", some(self.kernarg_size())),
            (".max_flat_workgroup_size", some(self.max_flat_workgroup_size)),
            (".max_num_workgroups_x", self.max_workgroups[0].map(Value::from)),
            (".max_num_workgroups_y", self.max_workgroups[1].map(Value::from)),
            (".max_num_workgroups_z", self.max_workgroups[2].map(Value::from)),
            (".name", some(name.to_owned())),
            (".private_segment_fixed_size", some(used.scratch_bytes)),
            (".reqd_workgroup_size", self.required_workgroup_size.map(Value::from)),
            (".sgpr_count", some(directives.total_sgprs()?)),
            (".sgpr_spill_count", some(used.sgpr_spills)),
            (".symbol", some(format!("{name}.kd"))),
            (
                ".uniform_work_group_size",
                (self.uniform_workgroup_size && !self.short_hidden_arguments).then(|| 1.into()),
            ),
            (".uses_dynamic_stack", (!self.short_hidden_arguments).then(|| used.dynamic_stack.into())),
            (".vgpr_count", some(self.vgpr_count(target))),
            (".vgpr_spill_count", some(used.vgpr_spills)),
            (".wavefront_size", some(target.wave_size())),
            (".workgroup_processor_mode", target.has(Feature::Wgp).then(|| u32::from(!target.cumode()).into())),
        ]);
        entries.extend(self.extra.clone());
        Ok(Value::Map(entries))
    }
}

impl Argument {
    fn metadata(&self) -> Map {
        let flag = |set: bool| set.then_some(Value::Bool(true));
        map([
            (".access", self.access.map(|access| access.name().into())),
            (".actual_access", self.actual_access.map(|access| access.name().into())),
            (".address_space", self.address_space.map(|space| space.name().into())),
            (".is_const", flag(self.is_const)),
            (".is_pipe", flag(self.is_pipe)),
            (".is_restrict", flag(self.is_restrict)),
            (".is_volatile", flag(self.is_volatile)),
            (".name", self.name.clone().map(Value::from)),
            (".offset", some(self.offset)),
            (".pointee_align", self.pointee_align.map(Value::from)),
            (".size", some(self.size)),
            (".type_name", self.type_name.clone().map(Value::from)),
            (".value_kind", some(self.kind.name())),
        ])
    }
}

fn some(value: impl Into<Value>) -> Option<Value> {
    Some(value.into())
}

/// The keys must be in order.
pub(crate) fn map<const N: usize>(entries: [(&'static str, Option<Value>); N]) -> Map {
    let mut sorted = Vec::with_capacity(entries.iter().filter(|entry| entry.1.is_some()).count());
    sorted.extend(entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
    debug_assert!(sorted.is_sorted_by_key(|entry| &entry.0));
    Map::from_sorted_store_unchecked(sorted)
}
