//! Strips the hazard padding from the straight-line functions of a relocatable object and pads them again.
//!
//! `repad FILE FEATURES` prints two lines for each function: its instructions as they were, and as they are now.
//! `conformance/hazards.py` compares them.

use std::error::Error;

use wavec_elf::{Object, Place, SymbolKind};
use wavec_isa::{Inst, Op, Reg, Target};
use wavec_mach::code::{Code, CodeBlock};

fn is_padding(inst: &Inst) -> bool {
    matches!(inst.op, Op::S_NOP | Op::V_NOP | Op::S_WAIT_ALU | Op::S_WAITCNT_VSCNT)
        || inst.op == Op::S_MOV_B32 && inst.defs[0] == Reg::NULL.into()
        || inst.op == Op::V_MOV_B32 && *inst == Inst::new(inst.op, &inst.srcs[..1], &inst.srcs[..1])
}

fn print(insts: impl Iterator<Item = Inst>, target: &Target) {
    let mut line = String::new();
    for inst in insts {
        line.push_str(if is_padding(&inst) { "+" } else { "" });
        wavec_isa::print(target, &inst, &mut line);
        line.push(';');
    }
    println!("{line}");
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, file, features] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: repad FILE FEATURES".into());
    };
    let object = Object::parse(&std::fs::read(file)?)?;
    let target = object.target()?.with_features(features)?;
    for symbol in object.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Function) {
        let Place::Section { section, offset } = symbol.place else { continue };
        let mut bytes = &object.sections[section as usize].bytes[offset as usize..][..symbol.size as usize];
        let mut insts = Vec::new();
        while !bytes.is_empty() {
            let decoded = wavec_isa::decode(&target, bytes).ok_or_else(|| format!("cannot decode {}", symbol.name))?;
            insts.extend(Some(decoded.inst).filter(|inst| inst.op != Op::S_DELAY_ALU));
            bytes = &bytes[decoded.size..];
        }
        let mut code = Code { kernel: true, ..Code::default() };
        let items = insts.iter().filter(|inst| !is_padding(inst)).map(|&inst| inst.into()).collect();
        let block = code.blocks.push(CodeBlock { items, ..CodeBlock::default() });
        wavec_finish::resolve_hazards(&mut code, &target);
        print(insts.into_iter(), &target);
        print(code.blocks[block].items.iter().map(|item| item.inst), &target);
    }
    Ok(())
}
