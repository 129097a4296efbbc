//! Tests of the passes after allocation. `conformance/hazards.py` compares hazard padding with LLVM's.

mod generator;
mod random;
