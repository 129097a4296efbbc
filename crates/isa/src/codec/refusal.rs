//! Why the encoder refuses an instruction.

use crate::{Feature, Files, Form, Inst, Operand, Processor, Target};

/// One of an instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Def(usize),
    Src(usize),
    /// A scaled MFMA's second scale.
    Scale,
}

impl Inst {
    #[inline]
    pub fn operand(&self, slot: Slot) -> Operand {
        match slot {
            Slot::Def(index) => self.defs[index],
            Slot::Src(index) => self.srcs[index],
            Slot::Scale => self.extra.scale(),
        }
    }

    #[inline]
    pub fn set_operand(&mut self, slot: Slot, operand: Operand) {
        match slot {
            Slot::Def(index) => self.defs[index] = operand,
            Slot::Src(index) => self.srcs[index] = operand,
            Slot::Scale => self.extra = crate::Extra::from_scale(operand),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Why {
    Op,
    Form,
    /// What the operand may be.
    Files(Files),
    Constant(Files),
    Size(u8),
    Alignment(u16),
    NoSuchRegister,
    Offset,
    /// A modifier or field that the instruction does not have here.
    Unsupported(&'static str),
    OutOfRange(&'static str),
    Needs(&'static str, Feature),
    Rule(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub(super) why: Why,
    /// The operand to blame, if there is one.
    pub slot: Option<Slot>,
}

fn describe(files: Files) -> String {
    let kinds = [
        (Files::VGPR, "a VGPR"),
        (Files::AGPR, "an AGPR"),
        (Files::SGPR, "an SGPR"),
        (Files::INLINE, "an inline constant"),
        (Files::LITERAL, "a literal"),
    ];
    let names: Vec<_> = kinds.iter().filter(|(file, _)| files.has(*file)).map(|(_, name)| *name).collect();
    if names.is_empty() { "no operand".to_owned() } else { names.join(" or ") }
}

impl Refusal {
    pub(super) fn rule(rule: &'static str) -> Refusal {
        Refusal { why: Why::Rule(rule), slot: None }
    }

    #[cold]
    pub fn message(&self, target: &Target, inst: &Inst) -> String {
        let (mnemonic, processor) = (target.mnemonic(inst.op), target.name());
        let operand = match self.slot.map(|slot| inst.operand(slot)) {
            Some(Operand::Reg(reg)) => format!("`{reg}`"),
            Some(Operand::Const(bits)) => format!("the constant {bits:#x}"),
            _ => "nothing".to_owned(),
        };
        match self.why {
            Why::Op => format!("`{mnemonic}` {}", target.explain_missing(inst.op)),
            Why::Form => {
                let form = match inst.form {
                    Form::Short => "32-bit",
                    Form::Vop3 => "VOP3",
                    Form::Sdwa => "SDWA",
                    Form::Dpp16 => "DPP",
                    Form::Dpp8 => "DPP8",
                    Form::Vop3Dpp16 | Form::Vop3Dpp8 => "VOP3 DPP",
                    Form::DualX => "first-half VOPD",
                    Form::DualY => "VOPD",
                };
                format!("`{mnemonic}` has no {form} form on {processor} in wave{}", target.wave_size())
            }
            Why::Files(files) => format!("expected {}, found {operand}", describe(files)),
            Why::Constant(files) if files.has(Files::LITERAL) => format!("{operand} does not fit in a literal"),
            Why::Constant(files) => format!("expected {}, found {operand}", describe(files)),
            Why::Size(dwords) => format!("expected {} bits of registers, found {operand}", 32 * u32::from(dwords)),
            Why::Alignment(multiple) => format!("{operand} must start at a multiple of {multiple}"),
            Why::NoSuchRegister => format!("{processor} has no register {operand}"),
            Why::Offset => match target.offset_field_range(inst.op).into_inner() {
                (0, 0) => format!("`{mnemonic}` takes no offset on {processor}"),
                (low, high) => format!("the offset {} is outside {low} to {high}", inst.mods.offset),
            },
            Why::Unsupported(what) => format!("this form of `{mnemonic}` does not take {what} on {processor}"),
            Why::OutOfRange(what) => format!("{what} is out of range"),
            Why::Needs(what, feature) => {
                let with: Vec<_> = Processor::all().iter().filter(|p| p.has(feature)).map(|p| p.name).collect();
                let (feature, with) = (feature.name(), with.join(", "));
                format!(
                    "{what} needs the feature `{feature}`, which {processor} lacks; these processors have it: {with}"
                )
            }
            Why::Rule(rule) if self.slot.is_some() => format!("{operand} {rule}"),
            Why::Rule(rule) => rule.to_owned(),
        }
    }
}
