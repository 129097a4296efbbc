//! Turns inline assembly into instructions, so that waits and hazards are handled for them as for any others.
//!
//! Needs the statements that allocation placed in [`Code::assembly`]. Leaves none, and counts the registers that their
//! text names. Costs one run of the assembler for each statement.
//!
//! ```text
//! "v_perm_b32 $0, $1, 0, $2"  with v4, v1, s0    =>    v_perm_b32 v4, v1, 0, s0
//! ```

use std::fmt::Write;

use wavec_asm::InlineAssembler;
use wavec_base::{Diagnostic, Result};
use wavec_isa::{File, Flags, Form, Inst, Op, Reg, Target, Unit};
use wavec_mach::Memory;
use wavec_mach::assembly::{PlacedStatement, Placeholder};
use wavec_mach::code::{Code, Item, Usage};

/// `function` is what `code` was allocated from.
pub fn expand_assembly(code: &mut Code, function: &wavec_mach::Function, target: &Target) -> Result<()> {
    if code.assembly.is_empty() {
        return Ok(());
    }
    let (mut assembler, mut text, mut insts) = (InlineAssembler::new(target), String::new(), Vec::new());
    let (reserved, mut serial) = (function.reserved_registers(code.usage.frame_bytes), 0);
    for statements in std::mem::take(&mut code.assembly).chunk_by(|a, b| a.block == b.block) {
        let items = &mut code.blocks[statements[0].block].items;
        let old = std::mem::replace(items, Vec::with_capacity(items.len() + statements.len()));
        let mut copied = 0;
        for statement in statements {
            let refuse = |why: String| Diagnostic::at(statement.loc, format!("inline assembly: {why}"));
            items.extend_from_slice(&old[std::mem::replace(&mut copied, statement.position)..statement.position]);
            text.clear();
            insts.clear();
            serial += 1;
            substitute(statement, serial, &mut text).map_err(refuse)?;
            assembler.assemble(&text, &mut insts).map_err(|error| refuse(quote(&error, &text)))?;
            make_plain(&mut insts, &reserved, target).map_err(refuse)?;
            // One arithmetic instruction is free to move like the compiler's own.
            let is_lone =
                matches!(insts[..], [inst] if inst.op.info().unit.is_valu() && !inst.op.info().has(Flags::SIDE_EFFECT));
            let memory = if is_lone { Memory::NONE } else { statement.memory };
            insts.iter().for_each(|inst| count_registers(&mut code.usage, inst));
            items.extend(insts.iter().map(|&inst| Item { memory, loc: statement.loc, ..inst.into() }));
        }
        items.extend_from_slice(&old[copied..]);
    }
    let waves = target.waves_for_vgprs(target.total_vgprs(code.usage.vgprs, code.usage.agprs));
    if waves < target.min_waves(function.limits.max_workgroup_size) {
        return Err(Diagnostic::new(format!(
            "the inline assembly of `{}` names more registers than its workgroup size leaves",
            code.name
        )));
    }
    Ok(())
}

/// The message, with the line that it is about as it was after substitution.
fn quote(error: &Diagnostic, text: &str) -> String {
    let Some((before, _)) = error.loc.offset().and_then(|offset| text.split_at_checked(offset)) else {
        return error.message.clone();
    };
    let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    format!("{} (in `{}`)", error.message, line.trim())
}

/// Replaces `$N`, `${N}`, `${N:modifier}`, `${:uid}` and `$$`.
fn substitute(statement: &PlacedStatement, serial: u32, out: &mut String) -> Result<(), String> {
    let mut rest = &*statement.text;
    while let Some((before, after)) = rest.split_once('$') {
        out.push_str(before);
        let braced = after.strip_prefix('{').and_then(|inside| inside.split_once('}'));
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (name, later) = braced.unwrap_or(after.split_at(digits.max(usize::from(after.starts_with('$')))));
        let (number, modifier) = name.split_once(':').unwrap_or((name, ""));
        let placeholder = number.parse().ok().and_then(|index: usize| statement.placeholders.get(index));
        _ = match (placeholder, modifier) {
            (Some(Placeholder::Fixed(reg)), "" | "r") => write!(out, "{reg}"),
            (Some(Placeholder::Number(value)), "" | "c") => write!(out, "{value}"),
            (Some(Placeholder::Number(value)), "n") => write!(out, "{}", value.wrapping_neg()),
            (None, "uid") => write!(out, "{serial}"),
            (None, "comment") => write!(out, ";"),
            (None, "private") => write!(out, ".L"),
            (None, "") if number == "$" => write!(out, "$"),
            _ if out.rsplit('\n').next().is_some_and(|line| line.contains(';')) => write!(out, "${name}"),
            _ => return Err(format!("`${name}` stands for no operand")),
        };
        rest = later;
    }
    out.push_str(rest);
    Ok(())
}

/// Refuses what later passes could not keep right, and undoes what they decide for themselves: hints and pairs.
fn make_plain(insts: &mut Vec<Inst>, reserved: &[Reg], target: &Target) -> Result<(), String> {
    insts.retain(|inst| !matches!(inst.op, Op::S_CLAUSE | Op::S_DELAY_ALU));
    for index in 0..insts.len() {
        let inst = insts[index];
        if inst.op.info().unit == Unit::Branch && inst.op != Op::S_ENDPGM {
            return Err(format!("`{}` is not supported: it cannot branch", target.mnemonic(inst.op)));
        }
        if let Some(reg) = reserved.iter().find(|reg| inst.def_regs().any(|def| def.overlaps(**reg))) {
            return Err(format!("it writes `{reg}`, which this function needs for its stack "));
        }
        if inst.form == Form::DualX {
            let feeds = |from: &Inst, to: &Inst| to.src_regs().any(|src| from.def_regs().any(|def| def.overlaps(src)));
            let (x, y) = (inst.with_form(Form::Short), insts[index + 1].with_form(Form::Short));
            let order = [[x, y], [y, x]].into_iter().find(|[first, second]| !feeds(first, second));
            let order = order.filter(|_| target.supports(x.op) && target.supports(y.op));
            insts[index..index + 2].copy_from_slice(&order.ok_or("this VOPD pair is not supported")?);
        }
    }
    Ok(())
}

fn count_registers(usage: &mut Usage, inst: &Inst) {
    usage.vcc |= inst.op.info().has(Flags::READS_VCC);
    for reg in inst.def_regs().chain(inst.src_regs()) {
        usage.vcc |= reg.overlaps(Reg::VCC);
        let count = match reg.file {
            File::Sgpr if reg.is_special() => continue,
            File::Sgpr => &mut usage.sgprs,
            File::Vgpr => &mut usage.vgprs,
            File::Agpr => &mut usage.agprs,
        };
        *count = (*count).max(u32::from(reg.index) + u32::from(reg.dwords));
    }
}
