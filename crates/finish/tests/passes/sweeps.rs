//! Every combination of a few kinds of instruction, which random kernels seldom hit. The emulator's rules judge them.

use wavec_finish::{insert_waits, resolve_hazards};
use wavec_isa::{Form, Inst, Op, Operand, Reg, Target};
use wavec_mach::code::{Code, CodeBlock, Item, Usage};
use wavec_mach::{Memory, Terminator};

use crate::assemble;
use crate::random::checked;

fn check(items: Vec<Item>, target: &Target) {
    let agprs = if target.supports(Op::V_ACCVGPR_READ_B32) { 32 } else { 0 };
    let usage = Usage { sgprs: 16, vgprs: 32, agprs, ..Usage::default() };
    let mut code = Code { name: "sweep".into(), kernel: true, usage, ..Code::default() };
    code.blocks.push(CodeBlock { items, terminator: Terminator::End });
    checked(&code, target, &[insert_waits, resolve_hazards]);
}

/// An operation charged to the wrong counter makes the wait for an earlier load too weak.
#[test]
fn a_load_is_awaited_whatever_follows_it() {
    let loads = [
        "ds_read_b32 v0, v8",
        "buffer_load_dword v0, off, s[4:7], s2",
        "flat_load_dword v0, v[8:9]",
        "s_load_dword s8, s[0:1], 0",
    ];
    let others = "ds_read_b32 v1, v8 | ds_write_b32 v8, v9 | ds_swizzle_b32 v1, v8 | s_load_dword s9, s[0:1], 0
        | buffer_load_dword v1, off, s[4:7], s2 | buffer_store_dword v9, off, s[4:7], s2 | flat_store_dword v[8:9], v9
        | flat_atomic_add v[8:9], v9 | buffer_load_dword off, s[4:7], s2 lds | global_load_lds_dword v8, s[0:1]
        | buffer_wbl2 | buffer_inv sc1 | buffer_wbinvl1 | buffer_gl0_inv | global_wb | global_inv";
    for target in ["gfx700", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"] {
        let target = Target::parse(target).unwrap();
        let [start, user] = ["s_mov_b32 m0, -1", "v_add_f32 v2, s8, v0"].map(|line| assemble(line, &target).unwrap());
        let mut others: Vec<Item> = others.split('|').filter_map(|line| assemble(line, &target)).collect();
        assert!(others.len() >= 8, "{target:?}");
        // Otherwise a load into LDS waits for all earlier LDS accesses.
        others.iter_mut().filter(|item| item.inst.mods.lds).for_each(|item| item.memory = Memory::UNTRACKED);
        for load in loads.map(|line| assemble(line, &target).expect(line)) {
            others.iter().for_each(|&other| check(vec![start, load, other, user], &target));
        }
    }
}

/// Each MFMA, with its accumulator in the first AGPRs.
fn matrix_instructions(target: &Target) -> Vec<Item> {
    let is_plain = |op: &&Op| op.name().starts_with("v_mfma") && op.info().srcs().len() == 3 && target.supports(**op);
    let build = |&op: &Op| {
        let sum = Operand::from(Reg::agpr(0, target.def_dwords(op, 0)));
        let [a, b] = [0, 1].map(|at| Reg::vgpr(8 * at as u16, target.src_dwords(op, at, &Default::default())).into());
        Inst::new(op, &[sum], &[a, b, sum]).with_form(Form::Vop3).into()
    };
    Op::all().iter().filter(is_plain).map(build).collect()
}

fn idle(states: i64) -> impl Iterator<Item = Item> {
    (0..states).step_by(8).map(move |done| Inst::with_imm(Op::S_NOP, (states - done).min(8) - 1).into())
}

#[test]
fn matrix_results_are_safe_at_every_distance_and_for_every_pair() {
    const BEYOND_ANY_HAZARD: i64 = 22;
    for target in ["gfx908", "gfx90a", "gfx942", "gfx950"].map(|cpu| Target::parse(cpu).unwrap()) {
        let products = matrix_instructions(&target);
        assert!(products.len() >= 20, "{target:?}");
        let users = ["v_accvgpr_read_b32 v20, a0", "v_accvgpr_write_b32 a0, 0", "ds_write_b32 v21, a0"];
        let users: Vec<Item> = users.into_iter().filter_map(|line| assemble(line, &target)).collect();
        for &first in &products {
            let at_distances = users.iter().flat_map(|&user| (0..BEYOND_ANY_HAZARD).map(move |states| (user, states)));
            let pairs = at_distances.chain(products.iter().map(|&second| (second, 0)));
            let items = pairs.flat_map(|(second, states)| {
                [first].into_iter().chain(idle(states)).chain([second]).chain(idle(BEYOND_ANY_HAZARD))
            });
            check(items.collect(), &target);
        }
    }
}
