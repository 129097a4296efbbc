//! Tests of the passes after allocation. `conformance/hazards.py` compares hazard padding with LLVM's.

mod examples;
mod generator;
mod random;
mod sweeps;

type Pass = fn(&mut wavec_mach::code::Code, &wavec_isa::Target);

/// `None` if the target has no such instruction.
fn assemble(line: &str, target: &wavec_isa::Target) -> Option<wavec_mach::code::Item> {
    let object = wavec_asm::assemble(line, target).ok()?;
    Some(wavec_isa::decode(target, &object.sections[0].bytes).unwrap().inst.into())
}
