//! Small examples in assembly. Each line of `examples.txt` that starts with `+` is added by the passes, and each that
//! starts with `-` is removed.

use wavec_finish::*;
use wavec_isa::{Op, Target};
use wavec_mach::code::{Code, CodeBlock};
use wavec_mach::{Block, Condition, Memory, Terminator};

use crate::Pass;

fn pass(name: &str) -> Pass {
    match name {
        "layout" => lay_out,
        "errata" => avoid_errata,
        "half-loads" => delay_half_loads,
        "reloads" => hoist_reloads,
        "pair" => pair,
        "fill" => fill_hazard_slots,
        "waits" => insert_waits,
        "hazards" => resolve_hazards,
        "hints" => add_hints,
        _ => panic!("no pass is called {name}"),
    }
}

/// Blocks are numbered from 0, and a label or branch starts a new one. `; soft`, `; lds` and `; spill` are marks on instructions.
fn parse<'a>(lines: impl Iterator<Item = &'a str>, target: &Target) -> Code {
    let mut code = Code { name: "f".into(), kernel: true, ..Code::default() };
    (code.usage.vgprs, code.usage.spilled_vgprs) = (8, 1);
    let mut items = Vec::new();
    for line in lines {
        let next = Block(code.blocks.len() as u32 + 1);
        let named = || Block(line.rsplit('.').next().unwrap().parse().unwrap());
        let branch = |condition| Terminator::Branch { condition, taken: named(), otherwise: next };
        let terminator = match line.split(' ').next().unwrap() {
            label if label.ends_with(':') && label != format!(".Lf.{}:", code.blocks.len()) => Terminator::Jump(next),
            label if label.ends_with(':') => continue,
            "s_branch" => Terminator::Jump(named()),
            "s_cbranch_scc1" => branch(Condition::SccSet),
            "s_cbranch_execz" => branch(Condition::ExecEmpty),
            "s_endpgm" => Terminator::End,
            _ => {
                let mut item = crate::assemble(line, target).expect(line);
                item.memory = match line.split_once("; ") {
                    Some((_, "soft")) => Memory::SOFT_WAIT,
                    Some((_, "lds")) => Memory::READS_LOCAL,
                    _ => Memory::NONE,
                };
                item.is_spill = line.ends_with("; spill");
                code.kernel &= item.inst.op != Op::S_SETPC_B64;
                items.push(item);
                if code.kernel {
                    continue;
                }
                Terminator::End
            }
        };
        code.blocks.push(CodeBlock { items: std::mem::take(&mut items), terminator });
    }
    code
}

#[test]
fn examples_come_out_as_written() {
    let mut failures = Vec::new();
    for example in include_str!("examples.txt").split("\n# ").skip(1) {
        let (title, body) = example.split_once('\n').unwrap();
        let (setup, body) = body.split_once('\n').unwrap();
        let mut setup = setup.split(' ');
        let target = Target::parse(setup.next().unwrap()).unwrap();
        let side = |other| {
            body.lines().filter(move |line| !line.is_empty() && !line.starts_with(other)).map(|line| line[1..].trim())
        };

        let mut code = parse(side('+'), &target);
        setup.for_each(|name| pass(name)(&mut code, &target));
        let text = emit(&mut code, &target, None, &[], true).unwrap().text;
        if !text.lines().map(str::trim).eq(side('-').map(|line| line.split(" ;").next().unwrap())) {
            failures.push(format!("{title}, but it gave:\n{text}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
