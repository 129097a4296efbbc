//! Prints instructions in LLVM's syntax. It prints illegal ones too, as well as it can, so that errors can show them.

use super::{Item, Items, has_neg_lists, names};
use crate::codec::lds_load_opcode;
use crate::{Extra, Feature, Files, Flags, Form, Inst, Kind, Mods, Op, Operand, OperandType, Reg, Slot, Target, Unit};

pub(super) struct Printer<'a> {
    pub target: &'a Target,
    pub inst: &'a Inst,
    pub form: Form,
    pub out: &'a mut String,
    /// The bits of `op_sel` that `.h` has shown.
    pub shown_halves: u8,
}

/// Appends an instruction, without a line end. A branch shows its offset in dwords. A `DualX` or `DualY` is printed as
/// its half of a pair.
#[inline]
pub fn print(target: &Target, inst: &Inst, out: &mut String) {
    print_with(target, inst, [None; 4], out);
}

/// Like [`print`], with some sources given as text: a label, or a symbol that a relocation will resolve.
pub fn print_with(target: &Target, inst: &Inst, sources: [Option<&str>; 4], out: &mut String) {
    let form = target.resolve_form(inst.op, inst.form).unwrap_or(inst.form);
    print_mnemonic(target, inst, out);
    let mut printer = Printer { target, inst, form, out, shown_halves: 0 };
    if inst.op == Op::EXP {
        printer.export_target();
    }
    let items = Items::of(target, inst.op, !inst.defs[0].is_none());
    for (position, &item) in items.as_slice().iter().enumerate() {
        match item {
            Item::Operand(Slot::Src(0)) if inst.op == Op::S_ENDPGM && inst.srcs[0].constant().unwrap_or(0) == 0 => {
                continue;
            }
            // A pair does not name VCC.
            Item::Operand(Slot::Src(2)) if form.is_dual() && inst.op == Op::V_CNDMASK_B32 => continue,
            _ if position == 0 => printer.text(" "),
            _ => printer.text(", "),
        }
        match item {
            Item::Operand(Slot::Src(index)) if let Some(text) = sources[index] => printer.text(text),
            _ => printer.item(item),
        }
    }
    printer.modifiers();
}

/// Appends a VOPD pair.
pub fn print_dual(target: &Target, x: &Inst, y: &Inst, out: &mut String) {
    print(target, &x.with_form(Form::DualX), out);
    out.push_str(" :: ");
    print(target, &y.with_form(Form::DualY), out);
}

/// Appends the mnemonic with its form's suffix.
pub fn print_mnemonic(target: &Target, inst: &Inst, out: &mut String) {
    let (op, mnemonic) = (inst.op, target.mnemonic(inst.op));
    let has_both = || target.has_form(op, Form::Short) && target.has_form(op, Form::Vop3);
    let (stem, suffix) = match inst.form {
        Form::DualX | Form::DualY => ("v_dual", &mnemonic[1..]),
        Form::Short if inst.mods.lds && lds_load_opcode(target, op).is_some() => {
            let (stem, size) = mnemonic.split_at(mnemonic.rfind('_').unwrap_or(0));
            out.push_str(stem);
            ("_lds", size)
        }
        Form::Short if !op.info().srcs().is_empty() && has_both() => (mnemonic, "_e32"),
        Form::Vop3 if has_both() => (mnemonic, "_e64"),
        Form::Short | Form::Vop3 => (mnemonic, ""),
        Form::Sdwa => (mnemonic, "_sdwa"),
        Form::Dpp16 | Form::Dpp8 => (mnemonic, "_dpp"),
        Form::Vop3Dpp16 | Form::Vop3Dpp8 => (mnemonic, "_e64_dpp"),
    };
    out.push_str(stem);
    out.push_str(suffix);
}

impl Printer<'_> {
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    // These two are several times as fast as `write!`, and numbers are most of a disassembly.
    #[inline]
    fn digits<const BASE: u64>(&mut self, value: u64) {
        if value >= BASE {
            self.digits::<BASE>(value / BASE);
        }
        self.out.push(char::from(b"0123456789abcdef"[(value % BASE) as usize] & 0x7f));
    }

    #[inline]
    pub fn decimal(&mut self, value: impl Into<i64>) {
        let value = value.into();
        if value < 0 {
            self.out.push('-');
        }
        self.digits::<10>(value.unsigned_abs());
    }

    #[inline]
    pub fn hex(&mut self, value: impl Into<i64>) {
        let value = value.into();
        self.text(if value < 0 { "-0x" } else { "0x" });
        self.digits::<16>(value.unsigned_abs());
    }

    fn item(&mut self, item: Item) {
        let inst = self.inst;
        match (item, inst.srcs[1]) {
            (Item::Operand(slot), _) => self.operand(slot),
            (Item::ScalarOffset | Item::OffsetRegister, Operand::Reg(reg)) => self.register(reg),
            (Item::OffsetRegister, _) => self.text("null"),
            (Item::ScalarOffset | Item::Offset, _) => {
                self.hex(inst.mods.offset / if self.target.has(Feature::Gfx8Insts) { 1 } else { 4 });
            }
            (Item::Attribute, _) => {
                let interp = inst.mods.interp();
                self.text("attr");
                self.decimal(interp.attr);
                self.text(".");
                self.text(names::CHANNELS[usize::from(interp.channel & 3)]);
            }
            (Item::Addresses, _) if inst.extra == Extra::None => self.operand(Slot::Src(0)),
            (Item::Addresses, _) => {
                self.text("[");
                self.operand(Slot::Src(0));
                for reg in inst.extra.regs() {
                    self.text(", ");
                    self.register(reg);
                }
                self.text("]");
            }
        }
    }

    #[inline]
    fn register(&mut self, reg: Reg) {
        if let Some(name) = reg.is_special().then(|| reg.name()).flatten() {
            return self.text(name);
        }
        let (prefix, first) = reg.prefix_and_number();
        self.text(prefix);
        if reg.dwords <= 1 {
            return self.decimal(first);
        }
        self.text("[");
        self.decimal(first);
        self.text(":");
        self.decimal(u32::from(first) + u32::from(reg.dwords) - 1);
        self.text("]");
    }

    fn operand(&mut self, slot: Slot) {
        let (info, mods) = (self.inst.op.info(), &self.inst.mods);
        let (ty, bit) = match slot {
            Slot::Def(index) => (info.defs()[index], Mods::DEF_HI),
            Slot::Src(index) => (info.srcs()[index], 1 << index),
            Slot::Scale => (OperandType::B32, 0),
        };
        let is_source = matches!(slot, Slot::Src(0..3));
        let neg = is_source && mods.neg & bit != 0 && !has_neg_lists(self.target, self.inst);
        let abs = is_source && mods.abs & bit != 0;
        let sext = self.form == Form::Sdwa && matches!(slot, Slot::Src(index @ 0..2) if mods.sdwa().sext[index]);
        let operand = self.inst.operand(slot);
        // `-1` would be another constant.
        let neg_call = neg && !abs && operand.constant().is_some();
        let is_modified = sext | neg | abs;
        if is_modified {
            self.flags([(sext, "sext("), (neg_call, "neg("), (neg && !neg_call, "-"), (abs, "|")]);
        }
        match (operand, slot) {
            (Operand::Reg(reg), _) => {
                self.register(reg);
                if ty.half && reg.is_vector() && self.names_halves(bit) {
                    self.shown_halves |= bit;
                    self.text(if mods.op_sel & bit != 0 { ".h" } else { ".l" });
                }
            }
            (Operand::Const(bits), _) if let Kind::Field(field) = ty.kind => self.field(field, bits),
            (Operand::Const(bits), Slot::Src(index)) => {
                self.constant(bits, info.src_type(index, mods), mods.literal & bit != 0)
            }
            (Operand::Const(bits), _) => self.constant(bits, ty, false),
            (Operand::None, Slot::Src(2)) if info.unit == Unit::Buffer => {
                self.text(if self.target.has(Feature::RestrictedSoffset) { "null" } else { "0" });
            }
            (Operand::None, _) => self.text("off"),
        }
        if is_modified {
            self.flags([(abs, "|"), (neg_call, ")"), (sext, ")")]);
        }
    }

    /// A short form has no other way to show a high half.
    fn names_halves(&self, bit: u8) -> bool {
        let needed = !self.form.is_vop3() && self.inst.mods.op_sel & bit != 0 && self.target.has(Feature::True16);
        self.target.has(Feature::RealTrue16) || needed
    }

    fn constant(&mut self, bits: u64, ty: OperandType, forced: bool) {
        let may_inline = ty.files.has(Files::INLINE);
        match self.target.inline_code(bits, ty).filter(|_| may_inline && !forced) {
            Some(_) if self.target.repeats_inline(ty) => self.hex(bits as u32),
            Some(248) if ty.constant_bits() == 64 => self.text("0.15915494309189532"),
            Some(code @ 240..) => self.text(names::INLINE_FLOATS[usize::from(code - 240)]),
            Some(code @ 193..) => self.decimal(192 - i32::from(code)),
            Some(code) => self.decimal(code - 128),
            None => {
                let Some(literal) = crate::literal_for(bits, ty) else {
                    self.text("0x");
                    return self.digits::<16>(bits);
                };
                // The digits alone would be read as an inline constant, or as too wide.
                let too_wide = ty.constant_bits() == 16 && literal > 0xffff && !self.inst.op.info().has(Flags::MIX);
                let explicit = too_wide || may_inline && (forced || self.target.is_inline_constant(literal.into(), ty));
                self.text(if explicit { "lit(" } else { "" });
                self.hex(literal);
                self.text(if explicit { ")" } else { "" });
            }
        }
    }

    fn export_target(&mut self) {
        let number = self.inst.mods.export().target;
        self.text(" ");
        if let Some(name) = names::EXPORT_TARGETS.name(self.target, number.into()) {
            return self.text(name);
        }
        let range = names::EXPORT_RANGES.iter().find(|(_, first, count)| (*first..first + count).contains(&number));
        let &(word, first, _) = range.unwrap_or(&("invalid_target_", 0, 0));
        self.text(word);
        self.decimal(number - first);
    }
}
