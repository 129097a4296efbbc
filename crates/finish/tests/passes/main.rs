//! Tests of the passes after allocation. `conformance/hazards.py` compares hazard padding with LLVM's.

mod examples;
mod generator;
mod random;

type Pass = fn(&mut wavec_mach::code::Code, &wavec_isa::Target);
