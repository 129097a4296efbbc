//! Checks that operands have the sizes and banks that their instructions need, and that each temporary is defined once.
//! Whether definitions reach their uses is left to the allocation checker, which follows values through both graphs.

use wavec_base::{BitSet, Diagnostic, Result};
use wavec_isa::{File, Files, Flags, Kind, Op, Target, Unit};

use crate::{Bank, Function, Inst, Opcode, Operand, Part};

pub fn verify(function: &Function, target: &Target) -> Result<()> {
    let mut defined = BitSet::with_capacity(function.temps.len());
    let all = || {
        function
            .blocks
            .iter()
            .flat_map(|(block, data)| data.phis.iter().chain(&data.insts).map(move |inst| (block, inst)))
    };
    for part in all().flat_map(|(_, inst)| function.defs(inst)).filter_map(|def| def.part()) {
        if !defined.insert(part.temp.index()) || part.dwords != function.temps[part.temp].dwords {
            return Err(Diagnostic::new(format!("{} is defined twice, or in part", part.temp)));
        }
    }
    for (block, inst) in all() {
        let data = &function.blocks[block];
        let preds = if inst.opcode == Opcode::WavePhi { &data.wave_preds } else { &data.lane_preds };
        let mut parts = function.sources(inst).iter().filter_map(|source| source.part());
        let finding = parts.find_map(|part| check_use(function, &defined, part)).or_else(|| match inst.opcode {
            Opcode::Real(op) => check_real(function, target, inst, op),
            Opcode::Collect => check_collect(function, inst),
            Opcode::LanePhi | Opcode::WavePhi | Opcode::UniformPhi | Opcode::MaskPhi => {
                check_phi(function, inst, preds.len())
            }
            _ => None,
        });
        if let Some(finding) = finding {
            return Err(Diagnostic::at(inst.loc, format!("{finding}, in {block}:{}", function.display(inst))));
        }
    }
    Ok(())
}

fn check_use(function: &Function, defined: &BitSet, part: Part) -> Option<&'static str> {
    if !defined.contains(part.temp.index()) {
        return Some("a source is never defined");
    }
    (part.offset + part.dwords > function.temps[part.temp].dwords).then_some("a source is past its temporary's end")
}

fn check_real(function: &Function, target: &Target, inst: &Inst, op: Op) -> Option<&'static str> {
    let info = op.info();
    if !target.supports(op) {
        return Some("the target lacks the instruction");
    }
    for (index, (source, ty)) in function.sources(inst).iter().zip(info.srcs()).enumerate() {
        let Some(part) = source.part() else { continue };
        let (file, files) = match function.bank(part.temp) {
            Bank::Scalar => (File::Sgpr, Files::SGPR),
            Bank::Vector => (File::Vgpr, Files::VGPR),
            Bank::Accumulator => (File::Agpr, Files::AGPR),
        };
        if matches!(ty.kind, Kind::Field(_)) || !target.src_files(op, inst.form, index).has(files) {
            return Some("a source is in the wrong bank");
        }
        if u16::from(part.offset) % target.alignment(file, part.dwords) != 0 {
            return Some("a source is misaligned in its temporary");
        }
        // The size of an address depends on the addressing mode.
        let is_address = index == 0 && info.unit.is_vmem() || info.unit == Unit::Image;
        if !is_address && !info.has(Flags::READS_M0) && part.dwords != target.src_dwords(op, index, &inst.mods) {
            return Some("a source has the wrong size");
        }
    }
    None
}

fn size(operand: Operand) -> Option<u8> {
    match operand {
        Operand::Temp(part) => Some(part.dwords),
        Operand::Undef(dwords) => Some(dwords),
        Operand::Reg(reg) => Some(reg.dwords),
        Operand::Const(_) | Operand::None => None,
    }
}

fn check_collect(function: &Function, inst: &Inst) -> Option<&'static str> {
    let (result, sources) = (function.defs(inst)[0].part()?, function.sources(inst));
    let is_scalar = |part: Part| function.bank(part.temp) == Bank::Scalar;
    if is_scalar(result) && !sources.iter().filter_map(|source| source.part()).all(is_scalar) {
        return Some("a vector source is collected into scalars");
    }
    let total: u8 = sources.iter().map(|&source| size(source).unwrap_or(1)).sum();
    (total != result.dwords).then_some("the sources do not add up to the result")
}

fn check_phi(function: &Function, inst: &Inst, preds: usize) -> Option<&'static str> {
    let (result, sources) = (function.defs(inst)[0].part()?, function.sources(inst));
    let fits = |source: &Operand| {
        size(*source).is_none_or(|dwords| dwords == result.dwords)
            && source.temp().is_none_or(|temp| function.bank(temp) == function.bank(result.temp))
            && *source != Operand::None
    };
    (sources.len() != preds || !sources.iter().all(fits))
        .then_some("the sources do not match the result and the predecessors")
}
