//! The end of assembly: values that had to wait, relocations and the symbol table.

use crate::assembler::Assembler;
use crate::cursor::error_at;
use crate::expr::{Expr, Value};
use crate::symbols::{Definition, Spot, SymbolId};
use wavec_base::Result;
use wavec_elf::{Binding, Object, Place, Reloc, RelocKind, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// The offset field of a branch.
    Branch,
    Literal,
    /// A 16-bit field at the start of an instruction.
    Field,
    /// This many bytes of data.
    Data(u8),
}

pub struct Fixup {
    spot: Spot,
    expr: Expr,
    used_as: Use,
    position: usize,
}

/// Whether `value` fits in this many bytes, as a signed or as an unsigned number.
pub fn fits(value: i64, bytes: u8) -> bool {
    bytes >= 8 || (-1 << (8 * bytes - 1)..1 << (8 * bytes)).contains(&value)
}

impl Assembler<'_> {
    /// Notes that `expr` belongs `ahead` bytes from the end of the current section.
    pub fn add_fixup(&mut self, expr: Expr, used_as: Use, ahead: u64) {
        let spot = Spot { offset: self.spot().offset + ahead, ..self.spot() };
        self.fixups.push(Fixup { spot, expr, used_as, position: self.symbols.position });
    }

    pub fn finish(mut self) -> Result<Object> {
        self.symbols.is_complete = true;
        self.write_descriptors()?;
        for id in 0..self.symbols.entries.len() {
            let entry = &self.symbols.entries[id];
            if entry.binding.is_some() || !entry.is_temporary && !matches!(entry.definition, Definition::None) {
                let position = entry.position;
                self.output_symbol(id).map_err(|message| error_at(position, message))?;
            }
        }
        self.settle_fixups()?;
        self.lines.add_table(&mut self.object);
        Ok(self.object)
    }

    pub fn settle_fixups(&mut self) -> Result<()> {
        for fixup in std::mem::take(&mut self.fixups) {
            self.settle(&fixup).map_err(|message| error_at(fixup.position, message))?;
        }
        Ok(())
    }

    fn label_of(&self, id: Option<SymbolId>) -> Option<Spot> {
        match self.symbols.entries[id?].definition {
            Definition::Label(spot) => Some(spot),
            _ => None,
        }
    }

    /// The symbol's index in the object, to which it is added if need be. A variable that stands for something
    /// undefined has none.
    fn output_symbol(&mut self, id: SymbolId) -> Result<Option<u32>, String> {
        let entry = &self.symbols.entries[id];
        if entry.number.is_some() {
            return Ok(entry.number);
        }
        let (place, usual_binding) = match entry.definition {
            Definition::None if entry.name.is_empty() => return Err("no numbered label comes after this".into()),
            Definition::None if entry.is_temporary => return Err(format!("`{}` is not defined", entry.name)),
            Definition::None => (Place::Undefined, Binding::Global),
            Definition::Common { align } => (Place::Common { align }, Binding::Global),
            Definition::Label(Spot { section, offset }) => (Place::Section { section, offset }, Binding::Local),
            Definition::Variable(expr) => match (entry.binding.is_some(), self.place_of(expr)) {
                (_, Ok(Some(place))) => (place, Binding::Local),
                (false, _) => return Ok(None),
                (true, Err(message)) => return Err(message),
                (true, Ok(None)) => return Err("an exported symbol must be a number or an address in this file".into()),
            },
        };
        let size = self.symbols.entries[id].size.map_or(Ok(0), |size| self.symbols.evaluate_absolute(size))? as u64;
        let entry = &mut self.symbols.entries[id];
        let name = if entry.name.is_empty() { format!(".Ltemp{id}") } else { entry.name.clone() };
        let (binding, kind, visibility) = (entry.binding.unwrap_or(usual_binding), entry.kind, entry.visibility);
        entry.number = Some(self.object.add_symbol(Symbol { name, place, size, kind, binding, visibility }));
        Ok(entry.number)
    }

    /// A variable's, if it is a number or an address in this file.
    fn place_of(&mut self, expr: Expr) -> Result<Option<Place>, String> {
        let value = self.symbols.evaluate(expr)?;
        Ok(match self.label_of(value.plus).filter(|_| value.minus.is_none() && value.kind.is_none()) {
            Some(Spot { section, offset }) => {
                Some(Place::Section { section, offset: offset.wrapping_add_signed(value.constant) })
            }
            None => value.absolute().map(|number| Place::Absolute(number as u64)),
        })
    }

    fn settle(&mut self, fixup: &Fixup) -> Result<(), String> {
        let (value, spot) = (self.symbols.evaluate(fixup.expr)?, fixup.spot);
        let nearby = self.label_of(value.plus).filter(|label| label.section == spot.section && value.minus.is_none());
        let distance = nearby.map(|label| (label.offset.wrapping_sub(spot.offset) as i64).wrapping_add(value.constant));
        let (number, size) = match (fixup.used_as, value.absolute(), distance) {
            (Use::Branch, None, Some(distance)) if distance % 4 != 0 => {
                return Err("the branch's target is not a whole number of dwords away".into());
            }
            (Use::Branch, None, Some(distance)) => {
                let far = |_| format!("the target is {distance} bytes away, and a branch reaches 128 KiB");
                (i16::try_from(distance / 4 - 1).map_err(far)?.into(), 2)
            }
            (Use::Branch | Use::Field, Some(number), _) => (number, 2),
            (Use::Literal, Some(number), _) => (number, 4),
            (Use::Data(size), Some(number), _) => (number, size),
            _ => return self.relocate(fixup, value),
        };
        if !fits(number, size) {
            return Err(format!("{number} does not fit in {} bits", 8 * size));
        }
        let bytes = &mut self.object.sections[spot.section as usize].bytes[spot.offset as usize..];
        bytes[..size.into()].copy_from_slice(&number.to_le_bytes()[..size.into()]);
        Ok(())
    }

    fn relocate(&mut self, fixup: &Fixup, value: Value) -> Result<(), String> {
        let (spot, mut addend) = (fixup.spot, value.constant);
        if value.minus.is_some() {
            let origin =
                self.label_of(value.minus).filter(|label| label.section == spot.section && value.kind.is_none());
            let origin = origin.ok_or("only an address in the current section can be subtracted here")?;
            addend = addend.wrapping_add(spot.offset.wrapping_sub(origin.offset) as i64);
        }
        let (usual, size) = match (fixup.used_as, value.minus.is_some()) {
            (Use::Branch, false) => (RelocKind::Rel16, 2),
            // LLVM reads a bare symbol in an instruction as relative.
            (Use::Literal, _) | (Use::Data(4), true) => (RelocKind::Rel32, 4),
            (Use::Data(4), false) => (RelocKind::Abs32, 4),
            (Use::Data(8), true) => (RelocKind::Rel64, 8),
            (Use::Data(8), false) => (RelocKind::Abs64, 8),
            _ => return self.symbols.evaluate_absolute(fixup.expr).map(drop),
        };
        let kind = value.kind.unwrap_or(usual);
        if kind.size() != size {
            return Err(format!("this relocation has {} bytes, but its place has {size}", kind.size()));
        }
        let id = value.plus.ok_or("an address cannot be negated")?;
        let symbol = self.output_symbol(id)?;
        let symbol = symbol.ok_or_else(|| {
            format!("`{}` is neither a number nor an address in this file", self.symbols.entries[id].name)
        })?;
        self.object.sections[spot.section as usize].relocs.push(Reloc { offset: spot.offset, kind, symbol, addend });
        Ok(())
    }
}
