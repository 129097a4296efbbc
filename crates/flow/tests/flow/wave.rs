use wavec_flow::transform_to_wave;
use wavec_isa::{Op, Target};
use wavec_mach::{Bank, Block, BlockData, Condition, Function, Opcode, Terminator};

enum Exit {
    Jump(u32),
    Uniform(u32, u32),
    Divergent(u32, u32),
    End,
}
use Exit::*;

/// The instructions and conditional branches for blocks that each hold one `s_nop`, shown as the block's number.
fn outline(exits: &[Exit]) -> String {
    let mut function = Function::default();
    function.blocks.extend(exits.iter().map(|_| BlockData::default()));
    for (block, exit) in (0..).map(Block).zip(exits) {
        let (terminator, succs) = match *exit {
            Jump(to) => (Terminator::Jump(Block(to)), vec![to]),
            Uniform(a, b) => {
                (Terminator::Branch { condition: Condition::SccSet, taken: Block(a), otherwise: Block(b) }, vec![a, b])
            }
            Divergent(a, b) => (Terminator::Diverge, vec![a, b]),
            End => (Terminator::End, vec![]),
        };
        succs.iter().for_each(|&succ| function.blocks[Block(succ)].lane_preds.push(block));
        let mask = (terminator == Terminator::Diverge).then(|| function.new_temp(Bank::Scalar, 1));
        let nop = function.new_inst(Opcode::Real(Op::S_NOP), mask.map(Into::into).as_slice(), &[]);
        let data = &mut function.blocks[block];
        (data.terminator, data.lane_split, data.insts) = (terminator, mask, vec![nop]);
        data.lane_succs.extend(succs.into_iter().map(Block));
    }
    transform_to_wave(&mut function, &Target::parse("gfx1100").unwrap());
    let (mut words, mut numbers) = (Vec::new(), 0..);
    for data in function.blocks.values() {
        for op in data.insts.iter().filter_map(|inst| inst.op()) {
            let name = || op.name().trim_start_matches("s_").trim_end_matches("_b32").to_string();
            words.push(if op == Op::S_NOP { numbers.next().unwrap().to_string() } else { name() });
        }
        if let Terminator::Branch { condition, taken, otherwise } = data.terminator {
            assert!([taken, otherwise].iter().all(|&succ| function.blocks[succ].wave_preds.len() == 1));
            words.push(format!("{condition:?}"));
        }
    }
    words.join(" ")
}

#[test]
fn a_conditional_saves_and_restores_exec() {
    assert_eq!(outline(&[Divergent(1, 2), Jump(2), End]), "0 and_saveexec ExecEmpty 1 mov 2");
    assert_eq!(outline(&[Divergent(2, 1), Jump(2), End]), "0 xor_saveexec ExecEmpty 1 mov 2");
    assert_eq!(
        outline(&[Divergent(1, 2), Jump(3), Jump(3), End]),
        "0 and_not1 and_saveexec ExecEmpty 1 mov ExecEmpty 2 mov 3"
    );
}

#[test]
fn a_divergent_loop_changes_exec_once_a_trip() {
    assert_eq!(outline(&[Jump(1), Divergent(2, 1), End]), "0 mov 1 and_not1 ExecNotEmpty mov 2");
}

#[test]
fn a_uniform_loop_in_divergent_code_keeps_its_scalar_branch() {
    let exits = [Divergent(1, 5), Jump(2), Uniform(3, 4), Jump(2), Jump(5), End];
    assert_eq!(outline(&exits), "0 and_saveexec ExecEmpty 1 2 SccSet 3 4 mov 5");
}
