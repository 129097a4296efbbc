//! Tests of the optimizer: files with expected output, and random kernels run before and after.

mod files;
mod programs;
mod random;

use wavec_ir::{Function, Module};
use wavec_isa::Target;
use wavec_opt::{Context, Pass};

/// Every pass of the compiler up to selection, by name.
fn pipeline() -> impl Iterator<Item = (&'static str, Pass)> {
    let later: [(&str, Pass); 4] = [
        ("legalize", legalize),
        ("clean-up", wavec_opt::clean_up),
        ("late-branches", |function, _| wavec_opt::simplify_branches(function)),
        ("move", wavec_opt::move_code),
    ];
    wavec_opt::PASSES.iter().copied().chain(later)
}

fn legalize(function: &mut Function, context: &Context) {
    wavec_legalize::lower(function, context.target).unwrap();
    wavec_legalize::legalize(function, context.target).unwrap();
}

fn read(text: &str) -> Module {
    wavec_llvm::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error} at {:?} of\n{text}", error.loc))
}

fn run_module_passes(module: &mut Module) {
    wavec_opt::inline_calls(module);
    wavec_opt::drop_unused_symbols(module);
}

fn run_pass(module: &mut Module, target: &Target, pass: Pass) {
    let context = Context { target, globals: &module.globals };
    module.functions.values_mut().filter(|function| !function.is_declaration()).for_each(|each| pass(each, &context));
}
