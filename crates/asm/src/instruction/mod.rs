//! Reads one instruction and encodes it.
//!
//! Operands are read first and given to their slots afterwards, because their number and the modifiers decide which
//! slots there are. Without a suffix, the forms are tried from the shortest, and the encoder judges each.

mod constant;
mod field;
mod mnemonic;
mod modifier;
mod operand;

use crate::cursor::{Cursor, error_at};
use crate::expr::Expr;
use crate::fixup::Use;
use crate::symbols::Symbols;
use mnemonic::{Mnemonic, Suffix};
use modifier::Modifiers;
use operand::{Argument, Written};
use smallvec::SmallVec;
use wavec_base::{Diagnostic, Result};
use wavec_isa::syntax::{Item, Items};
use wavec_isa::{
    Extra, Feature, Field, Flags, Form, Inst, Kind, Mods, Op, Operand, OperandType, Reg, Slot, Target, Unit, Words,
    try_encode, try_encode_dual,
};

/// A value that is not yet known, and how the instruction holds it.
pub type Pending = Option<(Expr, Use)>;

struct Parser<'p, 't> {
    cursor: &'p mut Cursor<'t>,
    symbols: &'p mut Symbols,
    target: Target,
    start: usize,
    inst: Inst,
    modifiers: Modifiers,
    /// The registers of a list in brackets.
    list: SmallVec<[Reg; 4]>,
    /// Where each def and each source was written.
    positions: [usize; 7],
    /// The constants that `neg` or `abs` could be folded into.
    signed_constants: u8,
    pending: Pending,
    /// The encoder would let such a literal share its dword with a pending one.
    has_zero_literal: bool,
}

/// Assembles the rest of the statement whose mnemonic, at `start`, has been read.
#[inline]
pub fn assemble(cursor: &mut Cursor, symbols: &mut Symbols, text: &str, start: usize) -> Result<(Words, Pending)> {
    let mnemonic = Mnemonic::find(&symbols.target, text, start)?;
    let mut parser = Parser::new(cursor, symbols, &mnemonic, start);
    parser.read(&mnemonic)?;
    if mnemonic.suffix == Suffix::Dual {
        return parser.pair();
    }
    Ok((parser.encode(mnemonic.suffix)?, parser.pending))
}

fn slot_number(slot: Slot) -> usize {
    match slot {
        Slot::Def(index) => index,
        Slot::Src(index) => 2 + index,
        Slot::Scale => 6,
    }
}

fn slot_type(op: Op, slot: Slot) -> OperandType {
    match slot {
        Slot::Def(index) => op.info().defs()[index],
        Slot::Src(index) => op.info().srcs()[index],
        Slot::Scale => OperandType::B32,
    }
}

impl<'p, 't> Parser<'p, 't> {
    #[inline]
    fn new(cursor: &'p mut Cursor<'t>, symbols: &'p mut Symbols, mnemonic: &Mnemonic, start: usize) -> Self {
        let mut inst = Inst::new(mnemonic.op, &[], &[]);
        inst.mods.lds = mnemonic.writes_lds;
        let (target, (modifiers, list, signed_constants, pending, has_zero_literal)) =
            (symbols.target, Default::default());
        Parser {
            cursor,
            symbols,
            target,
            start,
            inst,
            modifiers,
            list,
            positions: [start; 7],
            signed_constants,
            pending,
            has_zero_literal,
        }
    }

    #[inline]
    fn read(&mut self, mnemonic: &Mnemonic) -> Result<()> {
        let (op, info) = (self.inst.op, self.inst.op.info());
        self.set_usual_modifiers();
        if op == Op::EXP {
            self.export_target()?;
        }
        let mut items = Items::of(&self.target, op, true);
        let mut arguments = SmallVec::<[Argument; 8]>::new();
        while !self.cursor.at_end() && self.cursor.byte(0) != b':' {
            self.modifiers.operands_read = arguments.len();
            let field = match items.as_slice().get(arguments.len()) {
                Some(&Item::Operand(slot)) if let Kind::Field(field) = slot_type(op, slot).kind => Some(field),
                _ => None,
            };
            match self.argument(field)? {
                Some(argument) => arguments.push(argument),
                None => self.modifier()?,
            }
            self.cursor.eat(b',');
        }
        self.check_required_modifiers()?;
        let is_flat_atomic = info.unit.is_flat_family() && info.has(Flags::ATOMIC);
        if self.inst.mods.lds || is_flat_atomic && !self.inst.mods.cache.has(wavec_isa::Cache::GLC) {
            items = Items::of(&self.target, op, false);
        }
        self.place_all(items.as_slice(), &arguments, mnemonic)?;
        if info.has(Flags::ATOMIC) && self.inst.mods.cache.has(wavec_isa::Cache::GLC) && !is_flat_atomic {
            // The result replaces the data, or its first half in a compare-and-swap.
            let data = self.inst.srcs[info.srcs().len() - 1].reg();
            let dwords = |data: Reg| if info.unit == Unit::Image { data.dwords } else { self.target.def_dwords(op, 0) };
            self.inst.defs[0] = data.map_or(Operand::None, |data| data.part(0, dwords(data)).into());
        }
        if self.has_zero_literal && self.pending.is_some() {
            return Err(error_at(self.start, "an instruction has room for one literal, and the symbol needs it"));
        }
        self.inst.fill_tied();
        Ok(())
    }

    #[inline]
    fn place_all(&mut self, items: &[Item], arguments: &[Argument], mnemonic: &Mnemonic) -> Result<()> {
        if items.len() == arguments.len() {
            return items.iter().zip(arguments).try_for_each(|(&item, argument)| self.place(item, argument));
        }
        // The short forms need not name VCC, and a few operands are zero if left out.
        let op = self.inst.op;
        let implied = |item: Item| match item {
            Item::Operand(slot) => match slot_type(op, slot).kind {
                Kind::LaneMask if mnemonic.suffix != Suffix::Vop3 => Some(Some((slot, self.target.vcc().into()))),
                Kind::Field(Field::Optional16) => Some(None),
                _ => None,
            },
            Item::ScalarOffset => Some(None),
            _ => None,
        };
        let (left_out, written): (Vec<Item>, Vec<Item>) = items.iter().partition(|&&item| implied(item).is_some());
        if written.len() != arguments.len() {
            return Err(self.wrong_count(items.len(), arguments));
        }
        let defaults: Vec<_> = left_out.into_iter().filter_map(implied).flatten().collect();
        defaults.into_iter().for_each(|(slot, operand)| self.inst.set_operand(slot, operand));
        written.into_iter().zip(arguments).try_for_each(|(item, argument)| self.place(item, argument))
    }

    #[cold]
    fn wrong_count(&mut self, expected: usize, arguments: &[Argument]) -> Diagnostic {
        let (info, surplus) = (self.inst.op.info(), arguments.get(expected));
        if let Some(&Argument { written: Written::Later(_), position, .. }) = surplus {
            return Cursor { position, ..*self.cursor }.expected("a modifier or the end of the line");
        }
        let hint = match self.target.has(Feature::CacheScopes) {
            _ if !info.has(Flags::ATOMIC) || !info.unit.is_flat_family() => "",
            true => "; an atomic has a destination only with `th:TH_ATOMIC_RETURN`",
            false if self.target.has(Feature::CacheScBits) => "; an atomic has a destination only with `sc0`",
            false => "; an atomic has a destination only with `glc`",
        };
        let (mnemonic, found) = (self.target.mnemonic(self.inst.op), arguments.len());
        let position = surplus.map_or(self.start, |argument| argument.position);
        error_at(position, format!("`{mnemonic}` takes {expected} operands here, but has {found}{hint}"))
    }

    #[inline]
    fn place(&mut self, item: Item, argument: &Argument) -> Result<()> {
        let wrong = |what: &str| Err(Cursor { position: argument.position, ..*self.cursor }.expected(what));
        let slot = match (item, argument.written) {
            (Item::Operand(slot), _) => slot,
            (Item::Attribute, Written::Attribute(attr, channel)) => {
                self.inst.mods.set_interp(wavec_isa::Interp { attr, channel, ..self.inst.mods.interp() });
                return Ok(());
            }
            (Item::Attribute, _) => return wrong("an attribute such as `attr0.x`"),
            (Item::ScalarOffset | Item::Offset, Written::Int(offset)) if !self.modifiers.has_offset => {
                let scale = if self.target.has(Feature::Gfx8Insts) { 1 } else { 4 };
                let Ok(offset) = i32::try_from(offset.saturating_mul(scale)) else {
                    return wrong("an offset below 2 GiB");
                };
                self.inst.mods.offset = offset;
                return Ok(());
            }
            (Item::ScalarOffset | Item::OffsetRegister, Written::Reg(_)) => {
                // gfx9 has a separate encoding for a register with `offset:0`.
                self.inst.mods.literal |= u8::from(self.modifiers.has_offset) << 1;
                Slot::Src(1)
            }
            (Item::ScalarOffset | Item::Offset | Item::OffsetRegister, _) => return wrong("an offset"),
            (Item::Addresses, Written::List) if self.target.has(Feature::Nsa) => {
                let Some(extra) = Extra::addresses(&self.list[1..]) else { return wrong("at most 13 VGPRs") };
                (self.inst.srcs[0], self.inst.extra) = (self.list[0].into(), extra);
                self.positions[slot_number(Slot::Src(0))] = argument.position;
                return Ok(());
            }
            (Item::Addresses, _) => Slot::Src(0),
        };
        self.positions[slot_number(slot)] = argument.position;
        let operand = self.operand(slot, argument)?;
        self.inst.set_operand(slot, operand);
        Ok(())
    }

    /// The operand that an argument gives in a slot. Its modifiers go to the instruction's.
    #[inline]
    fn operand(&mut self, slot: Slot, argument: &Argument) -> Result<Operand> {
        let position = argument.position;
        let (ty, bit) = match slot {
            Slot::Src(index) => (self.inst.op.info().src_type(index, &self.inst.mods), 1 << index),
            Slot::Def(_) => (slot_type(self.inst.op, slot), Mods::DEF_HI),
            Slot::Scale => (OperandType::B32, 0),
        };
        if argument.neg | argument.abs | argument.sext {
            let Slot::Src(index @ 0..3) = slot else {
                return Err(error_at(position, "this operand takes no modifier"));
            };
            self.source_modifiers(index, argument)?;
        }
        Ok(match argument.written {
            Written::Reg(Reg::NULL)
                if self.inst.op.info().unit.is_flat_family() && self.target.has(Feature::NullRegister) =>
            {
                Operand::None
            }
            Written::Reg(reg) => reg.into(),
            Written::Half(reg, high) if ty.half && self.target.has(Feature::True16) => {
                self.inst.mods.op_sel |= if high { bit } else { 0 };
                reg.into()
            }
            Written::Half(..) => return Err(error_at(position, "this operand is not half of a register")),
            Written::List => {
                operand::join(&self.list).ok_or_else(|| error_at(position, "the registers are not consecutive"))?.into()
            }
            Written::Off => Operand::None,
            Written::Attribute(..) => return Err(error_at(position, "an attribute cannot stand here")),
            Written::Later(expr) => {
                self.postpone(expr, ty, argument)?;
                self.inst.mods.literal |= bit;
                Operand::Const(0)
            }
            Written::Int(_) | Written::Float(_) => {
                let (bits, forced) =
                    constant::bits(&self.target, argument, ty).map_err(|why| error_at(position, why))?;
                self.inst.mods.literal |= if forced { bit } else { 0 };
                self.has_zero_literal |= bits == 0 && (forced || ty.files == wavec_isa::Files::LITERAL);
                self.signed_constants |= if ty.neg_abs && !ty.is_packed() { bit } else { 0 };
                Operand::Const(bits)
            }
        })
    }

    /// Notes the one value of an instruction that may be filled in later.
    fn postpone(&mut self, expr: Expr, ty: OperandType, argument: &Argument) -> Result<()> {
        let has_short_field = self.inst.op.info().unit == Unit::Salu && self.inst.op != Op::S_SETREG_IMM32_B32;
        let refuse = |message: &str| Err(error_at(argument.position, message));
        let used_as = match ty.kind {
            Kind::Field(Field::Label) => Use::Branch,
            Kind::Field(_) if has_short_field => Use::Field,
            _ if ty.files.has(wavec_isa::Files::LITERAL) => Use::Literal,
            _ => return refuse(&self.symbols.evaluate_absolute(expr).err().unwrap_or_default()),
        };
        match self.pending.replace((expr, used_as)) {
            _ if argument.neg | argument.abs => refuse("a symbol that is not yet a number takes no modifier"),
            Some(_) => refuse("only one operand may use a symbol that is not yet a number"),
            None => Ok(()),
        }
    }

    fn source_modifiers(&mut self, index: usize, argument: &Argument) -> Result<()> {
        if (argument.neg || argument.abs) && wavec_isa::syntax::has_neg_lists(&self.target, &self.inst) {
            return Err(error_at(argument.position, "a packed operand is negated with `neg_lo` and `neg_hi`"));
        }
        self.inst.mods.neg |= u8::from(argument.neg) << index;
        self.inst.mods.abs |= u8::from(argument.abs) << index;
        if argument.sext {
            let sext = self.modifiers.sdwa().sext.get_mut(index);
            *sext.ok_or_else(|| error_at(argument.position, "this operand does not take `sext`"))? = true;
        }
        Ok(())
    }

    /// The instruction in one form.
    #[inline]
    fn in_form(&self, form: Form) -> Inst {
        let mut inst = self.inst.with_form(form);
        self.modifiers.apply(&self.target, &mut inst);
        let folded = self.signed_constants & (inst.mods.neg | inst.mods.abs);
        if folded != 0 && matches!(form, Form::Short | Form::DualX | Form::DualY) {
            constant::fold_signs(&mut inst, folded);
        }
        inst
    }

    #[inline]
    fn encode(&mut self, suffix: Suffix) -> Result<Words> {
        let forms = self.modifiers.forms(suffix).map_err(|message| error_at(self.start, message))?;
        let mut refused = None;
        for &form in forms.iter().filter(|&&form| self.target.has_form(self.inst.op, form)) {
            let inst = self.in_form(form);
            match try_encode(&self.target, &inst) {
                Ok(words) => return Ok(words),
                Err(refusal) => refused = Some((form, refusal)),
            }
        }
        let (form, refusal) = match refused {
            Some(refused) => refused,
            // A suffix means nothing to an op with one form.
            None => match try_encode(&self.target, &self.in_form(forms[0])) {
                Ok(words) => return Ok(words),
                Err(refusal) => (forms[0], refusal),
            },
        };
        let position = refusal.slot.map_or(self.start, |slot| self.positions[slot_number(slot)]);
        Err(error_at(position, refusal.message(&self.target, &self.in_form(form))))
    }

    /// Reads `:: v_dual_...`, and encodes both halves.
    fn pair(self) -> Result<(Words, Pending)> {
        let (x, x_place, pending) = (self.in_form(Form::DualX), (self.start, self.positions), self.pending);
        let Parser { cursor, symbols, target, has_zero_literal, .. } = self;
        if !(cursor.eat(b':') && cursor.eat(b':')) {
            return Err(cursor.expected("`::` and the second half of the pair"));
        }
        let (before, start) = (*cursor, cursor.here());
        let mnemonic = Mnemonic::find(&target, cursor.run(), start).ok().filter(|found| found.suffix == Suffix::Dual);
        let mnemonic = mnemonic.ok_or_else(|| before.expected("a `v_dual_` instruction"))?;
        let mut second = Parser { pending, has_zero_literal, ..Parser::new(cursor, symbols, &mnemonic, start) };
        second.read(&mnemonic)?;
        let y = second.in_form(Form::DualY);
        let words = try_encode_dual(&target, &x, &y).map_err(|(half, refusal)| {
            let (inst, (start, positions)) = [(x, x_place), (y, (start, second.positions))][half];
            error_at(refusal.slot.map_or(start, |slot| positions[slot_number(slot)]), refusal.message(&target, &inst))
        })?;
        Ok((words, second.pending))
    }
}
