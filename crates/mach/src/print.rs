//! The text form of the machine IR, for dumps.

use std::fmt::{self, Display, Formatter};

use wavec_isa::{Form, Mods};

use crate::{Bank, Function, Inst, Memory, Opcode, Operand};

impl Function {
    pub fn display<'a>(&'a self, inst: &'a Inst) -> impl Display + 'a {
        fmt::from_fn(|f| self.write_inst(f, inst))
    }

    fn write_operands(&self, f: &mut Formatter<'_>, operands: &[Operand]) -> fmt::Result {
        for (index, operand) in operands.iter().enumerate() {
            f.write_str(if index == 0 { " " } else { ", " })?;
            match *operand {
                Operand::None => f.write_str("off")?,
                Operand::Const(bits) => write!(f, "{bits:#x}")?,
                Operand::Undef(dwords) => write!(f, "undef{dwords}")?,
                Operand::Reg(reg) => write!(f, "{reg:?}")?,
                Operand::Temp(part) => {
                    let class = self.temps[part.temp];
                    let bank = match class.bank {
                        Bank::Scalar => 's',
                        Bank::Vector => 'v',
                        Bank::Accumulator => 'a',
                    };
                    write!(f, "{}:{bank}{}", part.temp, class.dwords)?;
                    if part.dwords != class.dwords {
                        write!(f, "[{}+{}]", part.offset, part.dwords)?;
                    }
                    if let Some(pin) = part.pin {
                        write!(f, "@{pin:?}")?;
                    }
                }
            }
        }
        Ok(())
    }

    fn write_inst(&self, f: &mut Formatter<'_>, inst: &Inst) -> fmt::Result {
        f.write_str("   ")?;
        self.write_operands(f, self.defs(inst))?;
        f.write_str(if self.defs(inst).is_empty() { " " } else { " = " })?;
        match inst.opcode {
            Opcode::Real(op) => f.write_str(&format!("{op:?}").to_lowercase())?,
            Opcode::Assembly(index) => write!(f, "asm {:?}", self.assembly[index as usize].text)?,
            pseudo => write!(f, "{pseudo:?}")?,
        }
        self.write_operands(f, self.sources(inst))?;
        if !matches!(inst.form, Form::Short | Form::Vop3) {
            write!(f, " {:?}", inst.form)?;
        }
        if inst.mods != Mods::default() {
            let (all, defaults) = (format!("{:?}", inst.mods), format!("{:?}", Mods::default()));
            let defaults: Vec<&str> = defaults.split([',', '{', '}']).collect();
            all.split([',', '{', '}'])
                .filter(|field| !defaults.contains(field))
                .try_for_each(|field| f.write_str(field))?;
        }
        if inst.memory != Memory::NONE {
            write!(f, " memory:{:#o}", inst.memory.0)?;
        }
        writeln!(f)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "function {}", self.name)?;
        for (block, data) in &self.blocks {
            let kind = if data.is_flow { " flow" } else { "" };
            writeln!(f, "{block}:{kind} lane from {:?}, wave from {:?}", data.lane_preds, data.wave_preds)?;
            data.phis.iter().chain(&data.insts).try_for_each(|inst| self.write_inst(f, inst))?;
            write!(f, "    {:?}, lanes to {:?}", data.terminator, data.lane_succs)?;
            self.write_operands(f, data.lane_split.map(Operand::Temp).as_slice())?;
            writeln!(f)?;
        }
        Ok(())
    }
}
