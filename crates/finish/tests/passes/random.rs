//! Random kernels, judged by the emulator, whose wait and hazard rules are written apart from the compiler's.

use wavec_base::Random;
use wavec_elf::{Binding, CodeObject, Definition, Global, Kernel, Program, Resources, UserSgpr, ValueKind, Version};
use wavec_emu::{Argument, Launch};
use wavec_finish::*;
use wavec_isa::{Inst, Op, Target};
use wavec_mach::code::{Code, Item};
use wavec_mach::{Block, Condition, Terminator};

use crate::Pass;
use crate::generator::{BUFFER_BYTES, Generator};

const REQUIRED: &[Pass] = &[avoid_errata, insert_waits, resolve_hazards];
const ALL: &[Pass] = &[
    lay_out,
    shrink,
    avoid_errata,
    delay_half_loads,
    pair,
    fill_hazard_slots,
    insert_waits,
    resolve_hazards,
    add_hints,
];

fn targets() -> impl Iterator<Item = Target> {
    let cpus = "gfx600 gfx700 gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1151 gfx1201";
    let targets = cpus.split(' ').map(|cpu| Target::parse(cpu).unwrap());
    targets.clone().chain(targets.filter(Target::is_wave32).map(|target| target.with_wave32(false)))
}

/// The code object, and its assembly text.
fn build(code: &Code, target: &Target, passes: &[Pass]) -> (CodeObject, String) {
    let mut code = code.clone();
    passes.iter().for_each(|pass| pass(&mut code, target));
    let (usage, lds_bytes) = (code.usage, BUFFER_BYTES);
    let (sgprs, vgprs, agprs) = (usage.sgprs, usage.vgprs, usage.agprs);
    let resources = Resources { sgprs, vgprs, agprs, uses_vcc: true, lds_bytes, ..Resources::default() };
    let mut kernel = Kernel { resources, max_flat_workgroup_size: 64, argument_align: 8, ..Kernel::default() };
    kernel.arguments.push(wavec_elf::Argument { size: 8, kind: ValueKind::GlobalBuffer, ..Default::default() });
    kernel.inputs.user[UserSgpr::KernargSegmentPtr as usize] = true;

    let function = emit(&mut code, target, Some(kernel), &[], true).unwrap();
    let text = function.text.clone();
    let mut program = Program::new(*target, Version::V6);
    let (binding, definition) = (Binding::Global, Definition::Function(function));
    program.globals.push(Global { name: code.name, binding, visibility: Default::default(), definition });
    (CodeObject::parse(&program.to_code_object(wavec_base::Threads::ONE).unwrap()).unwrap(), text)
}

/// Like [`build`], and checks every path.
pub fn checked(code: &Code, target: &Target, passes: &[Pass]) -> (CodeObject, String) {
    let (object, text) = build(code, target, passes);
    if let Some(finding) = wavec_emu::check_strictly(&object).unwrap().first() {
        panic!("{target:?}: {finding}\n{text}");
    }
    (object, text)
}

/// Checks the kernel, runs it and returns its buffer.
fn run(code: &Code, target: &Target, passes: &[Pass]) -> Vec<Argument> {
    let (object, text) = checked(code, target, passes);
    let mut random = Random::new(7);
    let mut arguments = vec![Argument::Buffer((0..BUFFER_BYTES).map(|_| random.bits() as u8).collect())];
    let launch = Launch::new("random", [1; 3], [target.wave_size(), 1, 1]);
    wavec_emu::run(&object, &launch, &mut arguments).unwrap_or_else(|error| panic!("{target:?}: {error}\n{text}"));
    arguments
}

fn small_kernel(target: Target, seed: u64) -> Code {
    let mut generator = Generator { random: Random::new(seed), target };
    let lengths = [(); 8].map(|()| *generator.random.pick(&[0, 0, 1, 2, 5, 12, 30]));
    generator.kernel(&lengths)
}

#[test]
fn finished_code_is_safe_on_every_path_and_optional_passes_keep_its_result() {
    for target in targets() {
        for seed in 0..16 {
            let code = small_kernel(target, seed);
            assert!(run(&code, &target, REQUIRED) == run(&code, &target, ALL), "{target:?}, seed {seed}");
        }
    }
}

#[test]
fn the_same_kernels_fail_without_waits_or_without_padding() {
    for target in targets() {
        let fails = |passes: &[Pass]| {
            (0..30).any(|seed| {
                !wavec_emu::check(&build(&small_kernel(target, seed), &target, passes).0).unwrap().is_empty()
            })
        };
        assert!(fails(&[resolve_hazards]), "{target:?}");
        let is_immune = target.name() == "gfx1030";
        assert_eq!(fails(&[insert_waits]), !is_immune, "{target:?}");
    }
}

#[test]
fn far_branches_reach_their_targets() {
    for cpu in ["gfx900", "gfx1010"] {
        let target = Target::parse(cpu).unwrap();
        let near = small_kernel(target, 3);
        // Wedge 160 KiB of code that changes nothing into two blocks, so that branches cross it both ways.
        let mut far = near.clone();
        let filler =
            Inst::new(Op::S_MOV_B32, &[wavec_isa::Reg::sgpr(15, 1).into()], &[wavec_isa::Operand::Const(1 << 20 | 1)]);
        for block in [Block(3), Block(6)] {
            far.blocks[block].items.splice(..0, std::iter::repeat_n(Item::from(filler), 20 << 10));
        }
        let jumps = |code| build(code, &target, REQUIRED).1.matches("s_branch").count();
        assert!(jumps(&far) > jumps(&near) + 8, "{cpu} needed no relays");
        assert!(run(&far, &target, ALL) == run(&near, &target, ALL), "{cpu}");
    }
}

#[test]
fn more_far_targets_than_relays_can_serve_get_long_jumps() {
    const DEPTH: u32 = 4200;
    let target = Target::parse("gfx1201").unwrap();
    let counter = wavec_isa::Reg::sgpr(16, 1).into();
    let with_constant =
        |op, defs: &[_], value| Item::from(Inst::new(op, defs, &[counter, wavec_isa::Operand::Const(value)]));
    // Nested conditionals, of which the thousandth is not entered. `padding` fills the innermost.
    let nest = |padding: usize| {
        let mut code = Generator { random: Random::new(0), target }.kernel(&[0; 2 * DEPTH as usize + 1]);
        for number in 1..=2 * DEPTH + 1 {
            let (block, next) = (&mut code.blocks[Block(number)], Block(number + 1));
            block.items = vec![with_constant(Op::S_ADD_CO_U32, &[counter], number.into())];
            block.terminator = Terminator::Jump(next);
            if number <= DEPTH {
                block.items.push(with_constant(
                    if number == 1000 { Op::S_CMP_GE_U32 } else { Op::S_CMP_LT_U32 },
                    &[],
                    0,
                ));
                block.terminator = Terminator::Branch {
                    condition: Condition::SccSet,
                    taken: Block(2 * DEPTH + 2 - number),
                    otherwise: next,
                };
            } else if number == DEPTH + 1 {
                block.items.resize(padding + 1, with_constant(Op::S_XOR_B32, &[counter], 1 << 20));
            }
        }
        code
    };
    let long_jumps = |code| build(code, &target, REQUIRED).1.matches("s_setpc").count();
    let (near, far) = (nest(0), nest(16 << 10));
    assert_eq!([long_jumps(&near), long_jumps(&far)], [0, DEPTH as usize]);
    assert!(run(&far, &target, REQUIRED) == run(&near, &target, REQUIRED));
}

#[test]
fn no_branch_has_the_offset_that_gfx1010_gets_wrong() {
    let offset = |cpu| {
        let target = Target::parse(cpu).unwrap();
        let mut code = Code { kernel: true, ..Code::default() };
        let skip = Terminator::Branch { condition: Condition::ExecEmpty, taken: Block(2), otherwise: Block(1) };
        for (length, terminator) in [(0, skip), (0x3f, Terminator::Jump(Block(2))), (0, Terminator::End)] {
            let items = vec![Inst::with_imm(Op::S_SLEEP, 1).into(); length];
            code.blocks.push(wavec_mach::code::CodeBlock { items, terminator });
        }
        emit(&mut code, &target, None, &[], false).unwrap().code.bytes[0]
    };
    assert_eq!(["gfx1010", "gfx1030"].map(offset), [0x40, 0x3f]);
}
