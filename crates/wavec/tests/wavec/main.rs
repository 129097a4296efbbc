//! Tests of the whole compiler.

mod bad_input;
mod builder;
mod cases;
mod command;
mod compile;
mod explain;
mod inline_assembly;
mod intrinsics;
mod joining;
mod late_reads;
mod latency;
mod lines;
mod linking;
mod litmus;
mod llc;
mod narrow;
mod quality;
mod threads;
