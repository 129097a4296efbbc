//! Tests of each pass alone. The `wavec` package runs random control flow through the whole compiler.

mod generic;
mod wave;
