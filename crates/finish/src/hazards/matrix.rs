//! Wait states around MFMA and dot-product instructions, which depend on the producer's passes and the operand's role.
//!
//! Source: "Dependency Resolution" in the matrix chapter of each CDNA manual.

use wavec_isa::{Feature, Flags, Kind, Target};

use super::rules::{Actor, Is};
use crate::effects::Span;

/// The hardware that runs a matrix instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipe {
    /// Narrow inputs, and before CDNA 3 also f32.
    Xdl,
    Sgemm,
    Dgemm,
}

fn pipe(actor: &Actor, target: &Target) -> Pipe {
    let input = actor.effects.op.info().srcs()[0];
    match () {
        _ if actor.is.has(Is::DGEMM) => Pipe::Dgemm,
        _ if target.has(Feature::Cdna3Insts)
            && input.kind == Kind::Float
            && (input.bits, input.element_bits) == (32, 32) =>
        {
            Pipe::Sgemm
        }
        _ => Pipe::Xdl,
    }
}

/// At least the longest of the distances below.
pub fn reach(is: Is, passes: u8) -> u8 {
    match is.has(Is::DGEMM) {
        true if passes == 4 => 9,
        true => 19,
        false => passes + 4,
    }
}

fn accumulator(actor: &Actor) -> Span {
    actor.effects.reads[if actor.effects.op.info().has(Flags::SPARSE) { 3 } else { 2 }]
}

/// Whether a source other than the accumulator overlaps `span`.
fn multiplies(actor: &Actor, span: Span) -> bool {
    let accumulator = if actor.effects.op.info().has(Flags::SPARSE) { 3 } else { 2 };
    actor.effects.reads.iter().enumerate().any(|(index, read)| index != accumulator && read.overlaps(span))
}

fn only_if(condition: bool, states: u32) -> u32 {
    if condition { states } else { 0 }
}

/// Until the result is in the register file, where arithmetic can read it.
fn until_written(producer: &Actor, target: &Target) -> u32 {
    let passes = u32::from(producer.detail);
    match pipe(producer, target) {
        Pipe::Xdl => passes + 3 + u32::from(passes > 2 && target.has(Feature::LateMatrixResults)),
        Pipe::Sgemm => passes + 2,
        Pipe::Dgemm if passes == 4 => 6,
        Pipe::Dgemm => passes + 3,
    }
}

pub fn to_matrix(producer: &Actor, consumer: &Actor, target: &Target) -> u32 {
    let (result, passes) = (producer.effects.writes[0], u32::from(producer.detail));
    if multiplies(consumer, result) {
        return until_written(producer, target);
    }
    if !accumulator(consumer).overlaps(result) {
        return 0;
    }
    let (from, to) = (pipe(producer, target), pipe(consumer, target));
    // Only a chain of one opcode on one accumulator is trusted to forward its results.
    let chained = accumulator(consumer) == result
        && (producer.effects.op, producer.detail) == (consumer.effects.op, consumer.detail);
    match from {
        Pipe::Dgemm if passes == 4 => 4,
        _ if chained => only_if(passes == 2 && target.has(Feature::Cdna3Insts), 2),
        Pipe::Dgemm => passes + 1,
        Pipe::Sgemm => passes,
        Pipe::Xdl if target.has(Feature::Cdna3Insts) => passes + 1 + u32::from(target.has(Feature::LateMatrixResults)),
        Pipe::Xdl => passes + u32::from(to == Pipe::Dgemm),
    }
}

pub fn to_other(producer: &Actor, consumer: &Actor, target: &Target) -> u32 {
    let (first, second, passes) = (&producer.effects, &consumer.effects, u32::from(producer.detail));
    let reads = second.reads_result_of(first);
    if reads || second.overwrites_result_of(first) {
        let stores_doubles = reads && second.is_memory() && producer.is.has(Is::DGEMM);
        return if stores_doubles { if passes == 4 { 9 } else { 18 } } else { until_written(producer, target) };
    }
    // The accumulator is read a little on each pass.
    only_if(second.writes_span(accumulator(producer)) && pipe(producer, target) == Pipe::Xdl, passes - 1)
}

pub fn after_dot(producer: &Actor, consumer: &Actor, _: &Target) -> u32 {
    let (first, second) = (&producer.effects, &consumer.effects);
    if first.op == second.op {
        return only_if(second.reads[..2].iter().any(|read| read.overlaps(first.writes[0])), 3);
    }
    only_if(second.reads_result_of(first) || second.overwrites_result_of(first), 3)
}

/// CDNA 1, whose matrix instructions write only AGPRs.
pub fn separate_files(producer: &Actor, consumer: &Actor, _: &Target) -> u32 {
    let (result, passes, second) = (producer.effects.writes[0], u32::from(producer.detail), &consumer.effects);
    match () {
        _ if consumer.is.has(Is::MATRIX) && multiplies(consumer, result) => 4,
        _ if consumer.is.has(Is::MATRIX) => {
            let chained = accumulator(consumer) == result && producer.detail == consumer.detail;
            only_if(accumulator(consumer).overlaps(result) && !chained, 2)
        }
        _ if second.reads_span(result) => passes + 2,
        _ if second.writes_span(result) => passes - 1,
        _ => only_if(second.writes_span(accumulator(producer)), passes.saturating_sub(3)),
    }
}

/// CDNA 1.
pub fn after_acc_write(producer: &Actor, consumer: &Actor, _: &Target) -> u32 {
    let written = producer.effects.writes[0];
    match consumer.is.has(Is::MATRIX) && !multiplies(consumer, written) {
        true => only_if(accumulator(consumer).overlaps(written), 1),
        false => only_if(consumer.effects.reads_span(written) || consumer.effects.writes_span(written), 3),
    }
}
