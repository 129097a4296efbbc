mod generate;
mod liveness;

use wavec_isa::{Op, Target};
use wavec_mach::code::Code;
use wavec_mach::{Bank, Function, Opcode, Operand, Part};

use crate::assign::Place;
use crate::check::check;
use crate::describe::describe;
use crate::layout::Layout;
use crate::sequence::sequence;
use crate::{Budget, Liveness, allocate, remove_dead_code};
use generate::{Builder, random_function};

/// Allocates with the checker on, and encodes the result.
fn compile(function: &Function, target: &Target) -> Code {
    let code = allocate(function, Liveness::new(function), target, true).unwrap();
    for item in code.blocks.values().flat_map(|block| &block.items) {
        let encoded = wavec_isa::encode(target, &item.inst, &mut Vec::new());
        assert_eq!(encoded, Ok(()), "{target}: {:?}", item.inst);
        for reg in item.inst.def_regs().chain(item.inst.src_regs()).filter(|reg| !reg.is_special()) {
            let count = [code.usage.sgprs, code.usage.vgprs, code.usage.agprs][reg.file as usize];
            assert!(u32::from(reg.index) + u32::from(reg.dwords) <= count, "{reg} is not counted");
        }
    }
    code
}

fn ops(code: &Code) -> Vec<Op> {
    code.blocks.values().flat_map(|block| &block.items).map(|item| item.inst.op).collect()
}

#[test]
fn random_functions_fit_any_budget() {
    let seeds: u64 = std::env::var("WAVEC_SEEDS").map_or(48, |seeds| seeds.parse().unwrap());
    let mut spilled = [0; 2];
    for seed in 0..seeds {
        let name =
            ["gfx600", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"][seed as usize % 8];
        let (mut function, target) = random_function(name, seed);
        function.name = format!("seed {seed}");
        if seed % 3 == 0 {
            remove_dead_code(&mut function);
        }
        function.frame_bytes = if seed % 5 == 0 { 4070 } else { 0 };
        // A callee's spare registers and preserved ones lie high in the files.
        let least = if function.kernel && !function.uses_stack { 32 } else { 48 };
        for limits in [None, Some((48, 64)), Some((32, 64)), Some((24, 32)), Some((8, 6))] {
            (function.limits.max_sgprs, function.limits.max_vgprs) = limits.unzip();
            let usage = compile(&function, &target).usage;
            if let Some((sgprs, vgprs)) = limits.filter(|&(sgprs, _)| sgprs >= least) {
                let fits = usage.sgprs <= sgprs && target.total_vgprs(usage.vgprs, usage.agprs) <= vgprs;
                assert!(fits, "seed {seed}: {usage:?}");
            }
            spilled = [spilled[0] + usage.spilled_sgprs, spilled[1] + usage.spilled_vgprs];
        }
    }
    assert!(spilled[0] > 0 && spilled[1] > 0);
}

/// A loop that scales `tiles` accumulators element by element, held in scalar phis, and adds a product to each.
fn matrix_loop(tiles: usize) -> Builder {
    let mut builder = Builder::new("gfx942");
    let address = builder.value(Opcode::Collect, Bank::Vector, 1, &[Operand::Const(0)]);
    let header = builder.begin_loop();
    let zero = Operand::Const(0);
    let phis: Vec<Part> =
        (0..16 * tiles).map(|_| builder.value(Opcode::LanePhi, Bank::Vector, 1, &[zero, zero])).collect();
    let inputs = builder.op(Op::DS_LOAD_B128, Bank::Vector, 4, &[address.into()]);
    let mut results = Vec::new();
    for (tile, elements) in phis.chunks(16).enumerate() {
        let scale = |&element: &Part| match tile {
            0 => builder.op(Op::V_MUL_F32, Bank::Vector, 1, &[element.into(), inputs.slice(0, 1).into()]).into(),
            _ => element.into(),
        };
        let elements: Vec<Operand> = elements.iter().map(scale).collect();
        let sum = builder.value(Opcode::Collect, Bank::Vector, 16, &elements);
        let sources = [inputs.slice(0, 2), inputs.slice(2, 2), sum].map(Operand::Temp);
        results.push(builder.op(Op::V_MFMA_F32_32X32X8_F16, Bank::Vector, 16, &sources));
    }
    for index in 0..phis.len() {
        let phi = builder.function.blocks[header].phis[index];
        builder.function.sources_mut(&phi)[1] = results[index / 16].slice(index as u8 % 16, 1).into();
    }
    builder.end_loop(header, None);
    for data in results.iter().flat_map(|result| [0, 4, 8, 12].map(|offset| result.slice(offset, 4))) {
        builder.emit(Opcode::Real(Op::DS_STORE_B128), &[], &[address.into(), data.into()]);
    }
    builder
}

fn loop_length(function: &Function, code: &Code) -> usize {
    code.blocks.iter().filter(|(block, _)| function.blocks[*block].loop_depth > 0).map(|(_, it)| it.items.len()).sum()
}

#[test]
fn accumulators_stay_in_place_round_a_loop() {
    let builder = matrix_loop(4);
    let code = compile(&builder.function, &builder.target);
    assert_eq!(loop_length(&builder.function, &code), 1 + 16 + 4);
    assert!(code.usage.vgprs <= 72, "{:?}", code.usage);
}

#[test]
fn accumulators_that_are_not_rescaled_move_to_agprs() {
    let builder = matrix_loop(20);
    let code = compile(&builder.function, &builder.target);
    assert_eq!(loop_length(&builder.function, &code), 1 + 16 + 20);
    assert!(code.usage.agprs >= 80 && code.usage.spilled_vgprs == 0, "{:?}", code.usage);
}

#[test]
fn any_web_can_move_to_agprs() {
    for seed in 0..6 {
        let (function, target) = random_function(["gfx90a", "gfx942"][seed as usize % 2], seed);
        let liveness = Liveness::new(&function);
        let mut budget = Budget::new(&target, &function.limits);
        budget.most.vgprs = 20;
        let vector = &describe(&function, &target, &liveness)[Bank::Vector as usize];
        let moved = crate::accumulators::use_accumulators(&function, &target, &liveness, vector, &budget);
        assert!(function.temps.iter().any(|(temp, class)| class.bank != moved.bank(temp)));
        compile(&moved, &target);
    }
}

#[test]
fn the_checker_finds_wrong_spills() {
    let mut lost = 0;
    for seed in 0..4 {
        let (mut function, target) = random_function("gfx1100", seed);
        (function.limits.max_sgprs, function.limits.max_vgprs) = (Some(24), Some(32));
        let liveness = Liveness::new(&function);
        let programs = describe(&function, &target, &liveness);

        let mut layout = Layout::new(&function, &target, &liveness, programs, Default::default()).ok().unwrap();
        let moves = &mut layout.assignments[seed as usize % 2].moves;
        for step in moves.iter_mut().filter(|step| matches!(step.to, Place::Slot(_))) {
            step.from = Place::Const(7);
            lost += 1;
        }
        let actions = sequence(&function, &target, &mut layout);
        let check = std::panic::AssertUnwindSafe(|| check(&function, &target, &liveness, &layout, &actions));
        assert!(std::panic::catch_unwind(check).is_err(), "seed {seed}");
    }
    assert!(lost > 0);
}

#[test]
fn values_that_a_loop_does_not_use_are_spilled_around_it() {
    let mut builder = Builder::new("gfx1100");
    builder.function.limits.max_vgprs = Some(20);
    let address: Operand = builder.value(Opcode::Collect, Bank::Vector, 1, &[Operand::Const(0)]).into();
    let load_and_store = |builder: &mut Builder, between: &dyn Fn(&mut Builder)| {
        let values = [0; 4].map(|_| builder.op(Op::DS_LOAD_B128, Bank::Vector, 4, &[address]));
        between(builder);
        values
            .into_iter()
            .for_each(|value| builder.emit(Opcode::Real(Op::DS_STORE_B128), &[], &[address, value.into()]));
    };
    load_and_store(&mut builder, &|builder| {
        let header = builder.begin_loop();
        load_and_store(builder, &|_| {});
        builder.end_loop(header, None);
    });
    let code = compile(&builder.function, &builder.target);
    assert_eq!(loop_length(&builder.function, &code), 8);
    assert!(ops(&code).contains(&Op::SCRATCH_STORE_B128) && code.usage.frame_bytes <= 64);
}

#[test]
fn addresses_are_computed_again_rather_than_spilled() {
    let mut builder = Builder::new("gfx1100");
    builder.function.limits.max_vgprs = Some(16);
    let base = builder.op(Op::DS_APPEND, Bank::Vector, 1, &[]).into();
    let store_all = |builder: &mut Builder, addresses: &[Operand]| {
        addresses.iter().for_each(|&address| builder.emit(Opcode::Real(Op::DS_STORE_B32), &[], &[address, address]));
    };
    let mut addresses = Vec::new();
    for offset in 0..24 {
        addresses.push(builder.op(Op::V_OR_B32, Bank::Vector, 1, &[Operand::Const(offset), base]).into());
        store_all(&mut builder, &addresses[offset as usize..]);
    }
    let header = builder.begin_loop();
    builder.end_loop(header, None);
    store_all(&mut builder, &addresses);
    let code = compile(&builder.function, &builder.target);
    assert_eq!(code.usage.frame_bytes, 0);
    assert!(code.usage.vgprs <= 16 && ops(&code).iter().filter(|&&op| op == Op::V_OR_B32).count() > 24);
}

#[test]
fn reloads_start_as_soon_as_there_is_room() {
    let mut builder = Builder::new("gfx1100");
    builder.function.limits.max_vgprs = Some(32);
    let address: Operand = builder.value(Opcode::Collect, Bank::Vector, 1, &[Operand::Const(0)]).into();
    let values = [0; 12].map(|_| builder.op(Op::DS_LOAD_B128, Bank::Vector, 4, &[address]));
    for value in values.into_iter().rev() {
        builder.emit(Opcode::Real(Op::DS_STORE_B128), &[], &[address, value.into()]);
    }
    let ops = ops(&compile(&builder.function, &builder.target));
    let last_reload = ops.iter().rposition(|&op| op == Op::SCRATCH_LOAD_B128).unwrap();
    assert!(ops.len() - last_reload > 4, "{ops:?}");
}

#[test]
fn dead_cycles_go_and_writers_of_a_live_scc_stay() {
    let mut builder = Builder::new("gfx900");
    let one = Operand::Const(1);
    let header = builder.begin_loop();
    let counter = builder.value(Opcode::WavePhi, Bank::Scalar, 1, &[one, one]);
    let next = builder.op(Op::S_ADD_CO_U32, Bank::Scalar, 1, &[counter.into(), one]);
    let phi = builder.function.blocks[header].phis[0];
    builder.function.sources_mut(&phi)[1] = next.into();
    builder.op(Op::S_AND_B32, Bank::Scalar, 1, &[one, one]);
    builder.end_loop(header, None);
    remove_dead_code(&mut builder.function);
    assert_eq!(ops(&compile(&builder.function, &builder.target)), [Op::S_AND_B32]);
}
