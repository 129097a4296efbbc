//! What functions must agree on before each is compiled alone: the inputs that they pass down, where shared LDS is,
//! and afterwards the registers and stack that a kernel must claim for its callees.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_elf::Resources;
use wavec_ir::{AddressSpace, Function, FunctionId, GlobalId, Intrinsic, Linkage, Module, Op, Value};
use wavec_isa::{Feature, Target};
use wavec_mach::code::Usage;

/// A function that does not say otherwise may be called from a workgroup of this size.
const LARGEST_WORKGROUP: u32 = 1024;

wavec_base::flags! {
    /// What a function, or anything that it calls, takes from the kernel.
    Needs: u16 {
        DISPATCH_PTR = 1,
        QUEUE_PTR = 1 << 1,
        HIDDEN_ARGUMENTS = 1 << 2,
        DISPATCH_ID = 1 << 3,
        WORKGROUP_X = 1 << 4,
        WORKGROUP_Y = 1 << 5,
        WORKGROUP_Z = 1 << 6,
        WORKITEM_X = 1 << 7,
        WORKITEM_Y = 1 << 8,
        WORKITEM_Z = 1 << 9,
        /// The LDS variables of functions other than kernels.
        SHARED_LDS = 1 << 10,
    }
}

/// Each input in the order of [`Needs`], and the attribute that says that a function does without it.
pub const INPUTS: [(Intrinsic, &str); 10] = [
    (Intrinsic::DispatchPtr, "amdgpu-no-dispatch-ptr"),
    (Intrinsic::QueuePtr, "amdgpu-no-queue-ptr"),
    (Intrinsic::ImplicitargPtr, "amdgpu-no-implicitarg-ptr"),
    (Intrinsic::DispatchId, "amdgpu-no-dispatch-id"),
    (Intrinsic::WorkgroupIdX, "amdgpu-no-workgroup-id-x"),
    (Intrinsic::WorkgroupIdY, "amdgpu-no-workgroup-id-y"),
    (Intrinsic::WorkgroupIdZ, "amdgpu-no-workgroup-id-z"),
    (Intrinsic::WorkitemIdX, "amdgpu-no-workitem-id-x"),
    (Intrinsic::WorkitemIdY, "amdgpu-no-workitem-id-y"),
    (Intrinsic::WorkitemIdZ, "amdgpu-no-workitem-id-z"),
];

impl Needs {
    pub const WORKITEM_IDS: Needs = Needs(0b111 << 7);
    pub const ALL: Needs = Needs(0x7ff);

    /// Of one instruction, before or after legalization. The code decides: a definition's attributes can be wrong.
    pub fn of(module: &Module, function: &Function, value: Value, target: &Target) -> Needs {
        use Intrinsic::*;
        let apertures = if module.has_short_hidden_arguments() { Needs::QUEUE_PTR } else { Needs::HIDDEN_ARGUMENTS };
        let without_apertures = |needs| if target.has(Feature::ApertureRegs) { Needs::NONE } else { needs };
        match function.intrinsic(value) {
            Some(Trap) => without_apertures(Needs::QUEUE_PTR),
            Some(SharedAperture | PrivateAperture | IsShared | IsPrivate) => without_apertures(apertures),
            Some(used) => INPUTS.iter().position(|input| input.0 == used).map_or(Needs::NONE, |bit| Needs(1 << bit)),
            None if function[value].op == Op::AddrSpaceCast => without_apertures(apertures),
            // Lowering asks whether such an atomic's pointer is private.
            None if matches!(function[value].op, Op::AtomicRmw | Op::CmpXchg)
                && function[value].ty.bits() == 64
                && function.space_of(value) == AddressSpace::Flat =>
            {
                without_apertures(apertures)
            }
            None => Needs::NONE,
        }
    }
}

#[derive(Clone, Default)]
struct Node {
    needs: Needs,
    /// `None` stands for a call through a pointer.
    callees: Vec<Option<FunctionId>>,
    is_external: bool,
    is_kernel: bool,
    has_dynamic_stack: bool,
}

#[derive(Default)]
pub struct Plan {
    nodes: Vec<Node>,
    /// The address of each LDS variable that a callee names. Kernels that may reach one leave room for all.
    pub(crate) shared_lds: FxHashMap<GlobalId, u64>,
    pub(crate) shared_lds_bytes: u64,
    /// Where dynamic LDS starts in those kernels, if a callee names it.
    pub(crate) dynamic_lds: Option<u64>,
}

fn lds_variables(function: &Function) -> impl Iterator<Item = GlobalId> + '_ {
    let is_lds = |&value: &Value| {
        function[value].op == Op::GlobalAddress && function[value].ty.space() == Some(AddressSpace::Local)
    };
    function.values().filter(is_lds).map(|value| GlobalId(function[value].imm))
}

/// All that LLVM lets a function use by default: where VGPRs and AGPRs share a file, each gets half.
pub fn external_usage(target: &Target) -> Usage {
    let budget = target.vgpr_budget(target.min_waves(LARGEST_WORKGROUP));
    let vgprs = (budget >> u32::from(target.has(Feature::UnifiedVgprFile))).min(target.addressable_vgprs());
    let sgprs = target.sgpr_budget(1, target.extra_sgprs(true, true));
    Usage { sgprs, vgprs, agprs: vgprs.min(target.addressable_agprs()), vcc: true, ..Usage::default() }
}

impl Plan {
    pub fn new(module: &Module, target: &Target) -> Plan {
        let mut plan = Plan::default();
        if module.has_only_leaf_kernels() {
            return plan;
        }
        plan.nodes = module.functions.values().map(|function| Plan::node(module, function, target)).collect();
        let mut callers = vec![Vec::new(); plan.nodes.len()];
        for (caller, node) in plan.nodes.iter().enumerate() {
            node.callees.iter().flatten().for_each(|callee| callers[callee.index()].push(caller));
        }
        let mut work: Vec<usize> = (0..plan.nodes.len()).collect();
        while let Some(callee) = work.pop() {
            let needs = plan.nodes[callee].needs;
            for &caller in &callers[callee] {
                if !plan.nodes[caller].needs.has(needs) {
                    plan.nodes[caller].needs |= needs;
                    work.push(caller);
                }
            }
        }
        plan.place_shared_lds(module);
        plan
    }

    fn node(module: &Module, function: &Function, target: &Target) -> Node {
        let mut node =
            Node { is_external: function.is_declaration(), is_kernel: function.signature.is_kernel, ..Node::default() };
        // Selection finds what such a kernel needs, and nothing else asks.
        if !node.is_external && function.is_leaf_kernel() {
            return node;
        }
        for (bit, (_, attribute)) in INPUTS.iter().enumerate().filter(|_| node.is_external) {
            node.needs.0 |= u16::from(function.attributes.string(attribute).is_none()) << bit;
        }
        if !node.is_kernel && lds_variables(function).next().is_some() {
            node.needs |= Needs::SHARED_LDS;
        }
        for value in function.listed() {
            node.needs |= Needs::of(module, function, value, target);
            node.has_dynamic_stack |= function[value].op == Op::DynamicAlloca;
            if function[value].op == Op::Call {
                node.callees.push(function.direct_callee(value));
            }
        }
        if node.callees.contains(&None) {
            node.needs = Needs::ALL;
        }
        node
    }

    fn place_shared_lds(&mut self, module: &Module) {
        let callees = module.functions.values().filter(|function| !function.signature.is_kernel);
        let mut variables: Vec<GlobalId> = callees.flat_map(lds_variables).collect();
        variables.sort_by_key(|&id| (Reverse(module.globals[id].align), id));
        variables.dedup();
        let (dynamic, sized): (Vec<_>, Vec<_>) = variables.into_iter().partition(|&id| module.globals[id].size == 0);
        let after = |end: u64, id: GlobalId| end.next_multiple_of(module.globals[id].align.max(1).into());
        for id in sized {
            let address = after(self.shared_lds_bytes, id);
            self.shared_lds.insert(id, address);
            self.shared_lds_bytes = address + module.globals[id].size.min(u32::MAX.into());
        }
        // Room for any order of a kernel's own variables, and for any alignment of the dynamic ones.
        let end_of = |kernel: &Function| {
            let own = lds_variables(kernel).filter(|id| !self.shared_lds.contains_key(id));
            own.map(|id| module.globals[id].size.min(u32::MAX.into()) + u64::from(module.globals[id].align))
                .sum::<u64>()
        };
        let sharers = module
            .functions
            .iter()
            .filter(|&(id, function)| function.signature.is_kernel && self.needs(Some(id)).has(Needs::SHARED_LDS));
        let end = self.shared_lds_bytes + sharers.map(|(_, kernel)| end_of(kernel)).max().unwrap_or(0);
        let every_dynamic = module.globals.iter().filter(|(_, global)| global.size == 0).map(|(id, _)| id);
        self.dynamic_lds = (!dynamic.is_empty()).then(|| every_dynamic.fold(end, after));
    }

    /// Of a function, or of whatever a pointer may lead to.
    pub(crate) fn needs(&self, function: Option<FunctionId>) -> Needs {
        function.map_or(Needs::ALL, |id| self.nodes.get(id.index()).map_or(Needs::NONE, |node| node.needs))
    }

    /// The most VGPRs that anything uses which a kernel may call, unless some of that is unknown or may be replaced.
    pub fn callee_vgprs(&self, kernel: FunctionId, module: &Module, usages: &[Usage]) -> Option<u32> {
        let mut work = self.nodes.get(kernel.index())?.callees.clone();
        let (mut seen, mut most) = (FxHashSet::default(), 0);
        while let Some(callee) = work.pop() {
            let (callee, node) = (callee?, &self.nodes[callee?.index()]);
            let is_final = matches!(module.functions[callee].symbol.linkage, Linkage::External | Linkage::Internal);
            if node.is_external || node.is_kernel || !is_final {
                return None;
            } else if seen.insert(callee) {
                most = usages[callee.index()].vgprs.max(most);
                work.extend(&node.callees);
            }
        }
        Some(most)
    }

    /// Adds to a kernel's resources those of everything that it may call. `usages` is indexed by function.
    pub fn add_callees(&self, kernel: FunctionId, resources: &mut Resources, usages: &[Usage], target: &Target) {
        // The graph is from before the optimizer, which may have removed all of the kernel's calls.
        if self.nodes.is_empty() || !usages[kernel.index()].uses_stack {
            return;
        }
        // The deepest stack from each function on; `Some(0)` while its own callees are being visited.
        let mut depths: Vec<Option<u32>> = vec![None; self.nodes.len()];
        let mut open = vec![false; self.nodes.len()];
        let mut work = vec![(kernel.index(), false)];
        let mut everything_is_queued = false;
        while let Some((index, callees_done)) = work.pop() {
            let (node, usage) = (&self.nodes[index], usages[index]);
            if callees_done {
                let below = node.callees.iter().map(|callee| match callee {
                    Some(callee) => depths[callee.index()].unwrap_or(0),
                    None => depths.iter().flatten().copied().max().unwrap_or(0),
                });
                depths[index] = Some(usage.frame_bytes.next_multiple_of(16) + below.max().unwrap_or(0));
                open[index] = false;
                continue;
            }
            resources.dynamic_stack |=
                open[index] || node.has_dynamic_stack || node.is_external || node.callees.contains(&None);
            if depths[index].is_some() {
                continue;
            }
            (depths[index], open[index]) = (Some(0), true);
            work.push((index, true));
            work.extend(node.callees.iter().flatten().map(|callee| (callee.index(), false)));
            if node.callees.contains(&None) && !std::mem::replace(&mut everything_is_queued, true) {
                work.extend(
                    (0..self.nodes.len()).filter(|&other| !self.nodes[other].is_kernel).map(|other| (other, false)),
                );
            }
            let usage = if node.is_external { external_usage(target) } else { usage };
            resources.sgprs = resources.sgprs.max(usage.sgprs);
            resources.vgprs = resources.vgprs.max(usage.vgprs);
            resources.agprs = resources.agprs.max(usage.agprs);
            resources.uses_vcc |= usage.vcc;
        }
        if !self.nodes[kernel.index()].callees.is_empty() {
            resources.scratch_bytes = depths[kernel.index()].unwrap_or(0);
        }
    }
}
