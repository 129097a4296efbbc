//! Tests of the whole compiler.

mod builder;
mod cases;
mod command;
mod compile;
mod inline_assembly;
mod intrinsics;
mod litmus;
mod llc;
