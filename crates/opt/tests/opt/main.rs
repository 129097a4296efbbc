//! Tests of the optimizer: files with expected output, and random kernels run before and after.

mod atomics;
mod files;
mod programs;
mod random;

use wavec_ir::{Function, Module};
use wavec_isa::Target;
use wavec_opt::{self as opt, Context};

type Pass = fn(&mut Function, &Context);

/// The compiler's function passes up to selection.
const PIPELINE: &[(&str, Pass)] = &[
    ("promote-slots", |function, _| opt::promote_slots(function)),
    ("infer-spaces", |function, _| opt::infer_address_spaces(function)),
    ("rotate", |function, _| opt::rotate_loops(function)),
    ("unchanged", opt::mark_unchanged_loads),
    ("simplify", opt::simplify),
    ("branches", |function, _| opt::simplify_branches(function)),
    ("updates", opt::promote_updates),
    ("unroll", opt::unroll_loops),
    ("promote-arrays", opt::promote_arrays),
    ("atomics", opt::combine_atomics),
    ("phis", |function, _| opt::reshape_phis(function)),
    ("vectorize", opt::vectorize),
    ("late-reads", opt::delay_lds_reads),
    ("legalize", legalize),
    ("clean-up", opt::clean_up),
    ("late-branches", |function, _| opt::simplify_branches(function)),
    ("slow-paths", |function, _| opt::branch_around_slow_paths(function)),
    ("move", opt::move_code),
];

fn legalize(function: &mut Function, context: &Context) {
    wavec_legalize::lower(function, context.target).unwrap();
    wavec_legalize::legalize(function, context.target).unwrap();
}

fn read(text: &str) -> Module {
    wavec_llvm::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error} at {:?} of\n{text}", error.loc))
}

fn run_module_passes(module: &mut Module) {
    opt::inline_calls(module);
    opt::drop_unused_symbols(module);
}

fn run_pass(module: &mut Module, target: &Target, pass: Pass) {
    let context = Context { target, globals: &module.globals };
    module.functions.values_mut().filter(|function| !function.is_declaration()).for_each(|each| pass(each, &context));
}
