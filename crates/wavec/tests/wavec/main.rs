//! Tests of the whole compiler.

mod cases;
mod command;
mod compile;
mod litmus;
