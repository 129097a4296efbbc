//! Runs each expansion in the interpreter, before and after legalization, and compares the results.

mod floats;
mod harness;
mod integers;
mod memory;
mod vectors;
