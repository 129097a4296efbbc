//! The kernels of `tests/litmus` on weak memory. Each must leave 1 at byte 512 of its buffer under every seed, and
//! must fail to under some seed once a step of the memory model is deleted from its assembly.

use wavec::{Emit, Options};
use wavec_elf::CodeObject;
use wavec_emu::{Argument, Launch};
use wavec_isa::Target;

/// The IR, the workgroups and their size.
type Litmus = (&'static str, u32, u32);

const MESSAGE_PASSING: Litmus = (include_str!("../../../../tests/litmus/message_passing.ll"), 2, 4);
const BETWEEN_WAVES: Litmus = (include_str!("../../../../tests/litmus/message_passing_waves.ll"), 1, 68);
const STORE_BUFFERING: Litmus = (include_str!("../../../../tests/litmus/store_buffering.ll"), 2, 4);
const THREE_PARTIES: Litmus = (include_str!("../../../../tests/litmus/three_parties.ll"), 2, 68);

/// A processor of each cache design, with the modes that change it after a slash.
const DESIGNS: &str = "gfx600 gfx803 gfx900 gfx90a gfx90a/+tgsplit gfx942 gfx942/+tgsplit gfx1030 gfx1030/+cumode \
    gfx1100 gfx1100/+cumode gfx1201 gfx1201/+cumode";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Deleted {
    Nothing,
    Invalidations,
    WriteBacks,
    /// The waits for a store or a write-back.
    ReleaseWaits,
}

fn delete(assembly: &str, deleted: Deleted) -> String {
    let mut follows_store = false;
    let mut edit = |line: &str| {
        let mnemonic = line.split_whitespace().next().unwrap_or_default();
        if ["buffer_", "flat_", "global_"].iter().any(|family| mnemonic.starts_with(family)) {
            follows_store = mnemonic.contains("store") || mnemonic == "buffer_wbl2";
        }
        match deleted {
            Deleted::Invalidations if mnemonic.contains("_inv") || mnemonic.contains("wbinv") => String::new(),
            Deleted::WriteBacks if mnemonic == "buffer_wbl2" => String::new(),
            Deleted::ReleaseWaits if mnemonic.contains("vscnt") || mnemonic == "s_wait_storecnt" => String::new(),
            Deleted::ReleaseWaits if follows_store => line.replace("vmcnt(0)", "vmcnt(15)"),
            _ => line.to_owned(),
        }
    };
    assembly.lines().map(|line| edit(line) + "\n").collect()
}

/// Whether the outcome is right under the first `seeds` seeds.
fn holds((ir, workgroups, size): Litmus, design: &str, deleted: Deleted, seeds: u64) -> bool {
    let (cpu, features) = design.split_once('/').unwrap_or((design, ""));
    let options =
        Options { target: Some(cpu.into()), features: features.into(), emit: Emit::Assembly, ..Options::default() };
    let assembly = String::from_utf8(wavec::compile(ir.as_bytes(), &options).unwrap()).unwrap();
    let target = Target::parse(cpu).unwrap().with_features(features).unwrap();
    let object = wavec_asm::assemble(&delete(&assembly, deleted), &target).unwrap();
    let code_object = CodeObject::parse(&wavec_elf::link(&[object]).unwrap()).unwrap();
    let launch = Launch { step_limit: 1_000_000, ..Launch::new("k", [workgroups, 1, 1], [size, 1, 1]) };
    (0..seeds).all(|seed| {
        let mut arguments = [Argument::Buffer(vec![0; 1024])];
        let options = wavec_emu::Options { weak_memory: Some(seed), ..wavec_emu::Options::default() };
        let outcome = wavec_emu::run_with(&code_object, &launch, &mut arguments, &options, &mut std::io::sink());
        outcome.unwrap_or_else(|error| panic!("{design}, {deleted:?}, seed {seed}: {error}"));
        matches!(&arguments[0], Argument::Buffer(bytes) if bytes[512..528].chunks(4).all(|word| word == [1, 0, 0, 0]))
    })
}

#[test]
fn the_forbidden_outcomes_never_happen() {
    for design in DESIGNS.split(' ') {
        for litmus in [MESSAGE_PASSING, BETWEEN_WAVES, STORE_BUFFERING, THREE_PARTIES] {
            assert!(holds(litmus, design, Deleted::Nothing, 20), "{design}: {}", litmus.0);
        }
    }
}

#[test]
fn each_step_of_the_memory_model_is_needed() {
    let split_workgroups = "gfx90a/+tgsplit gfx942/+tgsplit gfx1030 gfx1100 gfx1201";
    for (litmus, deleted, designs) in [
        (MESSAGE_PASSING, Deleted::Invalidations, DESIGNS),
        (MESSAGE_PASSING, Deleted::ReleaseWaits, DESIGNS),
        (MESSAGE_PASSING, Deleted::WriteBacks, "gfx942 gfx950"),
        (BETWEEN_WAVES, Deleted::Invalidations, split_workgroups),
        (BETWEEN_WAVES, Deleted::ReleaseWaits, split_workgroups),
        (STORE_BUFFERING, Deleted::ReleaseWaits, DESIGNS),
        (THREE_PARTIES, Deleted::Invalidations, "gfx900 gfx942 gfx1100 gfx1201"),
        (THREE_PARTIES, Deleted::WriteBacks, "gfx942"),
        (THREE_PARTIES, Deleted::ReleaseWaits, "gfx1030/+cumode gfx1100/+cumode gfx1201/+cumode"),
    ] {
        for design in designs.split(' ') {
            assert!(!holds(litmus, design, deleted, 300), "{design} needs no {deleted:?}: {}", litmus.0);
        }
    }
}
