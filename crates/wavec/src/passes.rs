//! The pipeline. A pass is one row; the driver times, dumps and verifies each.

use std::fmt::Write;
use std::mem::take;

use wavec_base::Result;
use wavec_ir::{self as ir, Flags, Op};
use wavec_isa::Target;
use wavec_mach::{self as mach, code::Code};
use wavec_regalloc::Liveness;
use {wavec_finish as finish, wavec_flow as flow, wavec_legalize as legalize, wavec_opt as opt};

use crate::Options;

/// One function on its way through the pipeline. The last pass to read a form frees it.
#[derive(Default)]
pub struct Unit {
    pub id: ir::FunctionId,
    pub generic: ir::Function,
    pub uniformity: flow::Uniformity,
    pub machine: mach::Function,
    /// What scheduling leaves for allocation.
    pub liveness: Option<Liveness>,
    pub kernel: wavec_elf::Kernel,
    pub code: Code,
    pub provenance: wavec_explain::Provenance,
}

/// What all functions share. The module's functions have no bodies here.
pub struct Context<'a> {
    pub module: &'a ir::Module,
    pub plan: &'a wavec_select::Plan,
    /// By function: what those use that are compiled. All callees are, before any kernel that calls.
    pub usages: &'a [mach::code::Usage],
    pub target: &'a Target,
    pub options: &'a Options,
}

/// Which of a unit's forms holds a pass's result.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Generic,
    Legal,
    Machine,
    Physical,
}

pub struct Pass<Run> {
    pub name: &'static str,
    pub required: bool,
    pub stage: Stage,
    pub run: Run,
}

pub type ModulePass = Pass<fn(&mut ir::Module, &Target, &Options)>;
pub type FunctionPass = Pass<fn(&mut Unit, &Context) -> Result<()>>;

const REQUIRED: bool = true;
const OPTIONAL: bool = false;

const fn required(name: &'static str, run: fn(&mut ir::Module, &Target, &Options)) -> ModulePass {
    Pass { name, required: REQUIRED, stage: Stage::Generic, run }
}

pub const MODULE_PASSES: &[ModulePass] = &[
    required("controls", crate::controls::define_controls),
    required("inline", |module, _, _| opt::inline_calls(module)),
    required("unused", |module, _, _| opt::drop_unused_symbols(module)),
    required("align-lds", |module, _, _| opt::align_lds(module)),
    required("calls", |module, target, _| legalize::lower_calls(module, target)),
    required("contract", |module, _, options| allow_contraction(module, options)),
];

macro_rules! passes {
    (|$unit:ident, $context:ident| $($name:literal $required:ident $stage:ident $run:expr;)*) => {
        &[$(Pass {
            name: $name,
            required: $required,
            stage: Stage::$stage,
            #[allow(unused_variables, reason = "most passes need no context")]
            run: |$unit, $context| {
                $run;
                Ok(())
            },
        }),*]
    };
}

pub const FUNCTION_PASSES: &[FunctionPass] = passes! { |u, cx|
    "promote-slots"  OPTIONAL Generic  opt::promote_slots(&mut u.generic);
    "infer-spaces"   REQUIRED Generic  opt::infer_address_spaces(&mut u.generic);
    "rotate"         OPTIONAL Generic  opt::rotate_loops(&mut u.generic);
    "unchanged"      OPTIONAL Generic  opt::mark_unchanged_loads(&mut u.generic, &cx.for_opt());
    "simplify"       OPTIONAL Generic  opt::simplify(&mut u.generic, &cx.for_opt());
    "branches"       OPTIONAL Generic  opt::simplify_branches(&mut u.generic);
    "updates"        OPTIONAL Generic  opt::promote_updates(&mut u.generic, &cx.for_opt());
    "unroll"         OPTIONAL Generic  opt::unroll_loops(&mut u.generic, &cx.for_opt());
    "promote-arrays" OPTIONAL Generic  opt::promote_arrays(&mut u.generic, &cx.for_opt());
    "atomics"        OPTIONAL Generic  opt::combine_atomics(&mut u.generic, &cx.for_opt());
    "phis"           OPTIONAL Generic  opt::reshape_phis(&mut u.generic);
    "vectorize"      OPTIONAL Generic  opt::vectorize(&mut u.generic, &cx.for_opt());
    "late-reads"     OPTIONAL Generic  opt::delay_lds_reads(&mut u.generic, &cx.for_opt());
    "note-expansions" REQUIRED Generic if cx.options.provenance { u.provenance.expansions = legalize::expansions(&u.generic, cx.target)? };
    "bypass"         OPTIONAL Generic  legalize::bypass_divisions(&mut u.generic);
    "lower"          REQUIRED Generic  legalize::lower(&mut u.generic, cx.target)?;
    "legalize"       REQUIRED Legal    legalize::legalize(&mut u.generic, cx.target)?;
    "clean-up"       OPTIONAL Legal    opt::clean_up(&mut u.generic, &cx.for_opt());
    "late-branches"  OPTIONAL Legal    opt::simplify_branches(&mut u.generic);
    "slow-paths"     OPTIONAL Legal    opt::branch_around_slow_paths(&mut u.generic);
    "move-code"      OPTIONAL Legal    opt::move_code(&mut u.generic, &cx.for_opt());
    "prepare"        REQUIRED Legal    u.uniformity = flow::prepare(&mut u.generic, cx.target.wave_size());
    "select"         REQUIRED Machine  (u.machine, u.kernel) = wavec_select::select(cx.module, cx.plan, u.id, &take(&mut u.generic), &u.uniformity, cx.target)?;
    "callees"        OPTIONAL Machine  if u.machine.kernel { u.machine.callee_vgprs = cx.plan.callee_vgprs(u.id, cx.module, cx.usages) };
    "wave"           REQUIRED Machine  flow::transform_to_wave(&mut u.machine, cx.target);
    "dead-code"      REQUIRED Machine  wavec_regalloc::remove_dead_code(&mut u.machine);
    "pack"           OPTIONAL Machine  wavec_select::pack_floats(&mut u.machine, cx.target);
    "schedule"       OPTIONAL Machine  u.liveness = Some(wavec_sched::schedule(&mut u.machine, cx.target));
    "allocate"       REQUIRED Physical u.code = wavec_regalloc::allocate(&u.machine, u.liveness.take().unwrap_or_else(|| Liveness::new(&u.machine)), cx.target, cx.options.verify)?;
    "inline-asm"     REQUIRED Physical finish::expand_assembly(&mut u.code, &take(&mut u.machine), cx.target)?;
    "prologue"       REQUIRED Physical wavec_select::complete_kernel(&mut u.kernel, &mut u.code, cx.target);
    "lay-out"        OPTIONAL Physical finish::lay_out(&mut u.code, cx.target);
    "shrink"         OPTIONAL Physical finish::shrink(&mut u.code, cx.target);
    "errata"         REQUIRED Physical finish::avoid_errata(&mut u.code, cx.target);
    "half-loads"     OPTIONAL Physical finish::delay_half_loads(&mut u.code, cx.target);
    "early-reloads"  OPTIONAL Physical finish::hoist_reloads(&mut u.code, cx.target);
    "pair"           OPTIONAL Physical finish::pair(&mut u.code, cx.target);
    "fill-slots"     OPTIONAL Physical finish::fill_hazard_slots(&mut u.code, cx.target);
    "waits"          REQUIRED Physical finish::insert_waits(&mut u.code, cx.target);
    "hazards"        REQUIRED Physical finish::resolve_hazards(&mut u.code, cx.target);
    "hints"          OPTIONAL Physical finish::add_hints(&mut u.code, cx.target);
};

/// The passes in order, each with whether it is required.
pub fn pass_names() -> impl Iterator<Item = (&'static str, bool)> {
    let module = MODULE_PASSES.iter().map(|pass| (pass.name, pass.required));
    module.chain(FUNCTION_PASSES.iter().map(|pass| (pass.name, pass.required)))
}

fn allow_contraction(module: &mut ir::Module, options: &Options) {
    for function in module.functions.values_mut().filter(|_| options.contract_floats) {
        for value in (0..function.value_count() as u32).map(ir::Value) {
            if matches!(function[value].op, Op::FAdd | Op::FSub | Op::FMul) {
                function[value].flags |= Flags::CONTRACT;
            }
        }
    }
}

impl Context<'_> {
    fn for_opt(&self) -> opt::Context<'_> {
        opt::Context { target: self.target, globals: &self.module.globals }
    }
}

impl Unit {
    pub fn verify(&self, stage: Stage, target: &Target) -> Result<()> {
        match stage {
            Stage::Generic => ir::verify_function(&self.generic),
            Stage::Legal => ir::verify_function(&self.generic).and_then(|()| legalize::verify(&self.generic, target)),
            Stage::Machine => mach::verify(&self.machine, target),
            Stage::Physical => self.code.verify(target),
        }
    }

    pub fn dump(&self, stage: Stage, target: &Target, out: &mut String) {
        match stage {
            Stage::Generic | Stage::Legal => _ = write!(out, "{}", self.generic),
            Stage::Machine => _ = write!(out, "{}", self.machine),
            Stage::Physical => self.code.print(target, out),
        }
    }
}
