//! Tests of the whole compiler.

mod control_flow;
