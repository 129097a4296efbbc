//! Reads an operand as it is written: a register or a number, with `-`, `|...|`, `sext()` or `lit()`.

use super::Parser;
use super::modifier::is_flag;
use crate::cursor::{Cursor, Number, continues_word, error_at, lower_case, starts_word};
use crate::expr::Expr;
use wavec_base::Result;
use wavec_isa::syntax::names;
use wavec_isa::{Field, File, Reg};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Reg(Reg),
    /// `v0.l`, or with `true`, `v0.h`.
    Half(Reg, bool),
    /// Registers in brackets, which the parser holds.
    List,
    Int(i64),
    Float(f64),
    /// An expression that is not yet a number.
    Later(Expr),
    Off,
    Attribute(u8, u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub written: Written,
    pub position: usize,
    pub neg: bool,
    pub abs: bool,
    pub sext: bool,
    pub lit: bool,
}

/// The run that consecutive registers form.
pub fn join(list: &[Reg]) -> Option<Reg> {
    let follows = |run: Reg, next: &Reg| {
        (next.unit() == run.units().end).then_some(run.part(0, run.dwords.checked_add(next.dwords)?))
    };
    list[1..].iter().try_fold(list[0], follows)
}

fn named_register(name: &str) -> Option<Reg> {
    // The values that can only be read may be written without `src_`.
    let matches = |(known, reg): &&(&str, Reg)| *known == name || reg.is_read_only() && &known[4..] == name;
    Reg::NAMED.iter().find(matches).map(|(_, reg)| *reg)
}

/// The file that a prefix names, its first index, and how many registers it may have.
#[inline]
fn register_file(prefix: &[u8]) -> Option<(File, u16, u16)> {
    match prefix {
        b"v" | b"V" => Some((File::Vgpr, 0, 256)),
        b"s" | b"S" => Some((File::Sgpr, 0, Reg::VCC.index)),
        b"a" | b"A" | b"acc" | b"ACC" => Some((File::Agpr, 0, 256)),
        b"ttmp" | b"TTMP" => Some((File::Sgpr, Reg::TTMP0.index, 16)),
        _ => None,
    }
}

/// Takes `.l` or `.h`.
#[inline]
fn half_suffix(cursor: &mut Cursor) -> Option<bool> {
    let letter = cursor.byte(1).to_ascii_lowercase();
    let found = cursor.byte(0) == b'.' && matches!(letter, b'l' | b'h') && !continues_word(cursor.byte(2));
    cursor.position += if found { 2 } else { 0 };
    found.then_some(letter == b'h')
}

impl Parser<'_, '_> {
    /// `None`, with nothing read, if a modifier comes next.
    #[inline]
    pub(super) fn argument(&mut self, field: Option<Field>) -> Result<Option<Argument>> {
        let position = self.cursor.here();
        let mut argument =
            Argument { written: Written::Off, position, neg: false, abs: false, sext: false, lit: false };
        argument.written = if let Some(field) = field {
            self.field(field)?
        } else if let Some(register) = self.register()? {
            register
        } else if self.at_modifier() {
            return Ok(None);
        } else {
            self.modified(&mut argument)?
        };
        Ok(Some(argument))
    }

    #[inline]
    fn at_modifier(&self) -> bool {
        let mut ahead = *self.cursor;
        ahead.word().is_some_and(|word| match (ahead.peek(), ahead.byte(1)) {
            (b':', next) => next != b':',
            (b'@', _) => false,
            _ => is_flag(&lower_case(word)),
        })
    }

    fn modified(&mut self, argument: &mut Argument) -> Result<Written> {
        let mut closers = Vec::new();
        let mut call = |cursor: &mut Cursor, name| {
            let found = starts_word(cursor.peek()) && cursor.eat_call(name);
            closers.extend(found.then_some(b')'));
            found
        };
        argument.sext = call(self.cursor, "sext");
        argument.neg = call(self.cursor, "neg") || self.eat_negation()?;
        let bars = self.cursor.eat(b'|');
        argument.abs = bars || call(self.cursor, "abs");
        argument.lit = call(self.cursor, "lit");
        let written = self.bare(bars && !argument.lit)?;
        if bars {
            closers.insert(closers.len() - usize::from(argument.lit), b'|');
        }
        closers.into_iter().rev().try_for_each(|closer| self.cursor.expect(closer))?;
        Ok(written)
    }

    /// A minus is a modifier before a register or an absolute value. Before anything else it is part of the number.
    fn eat_negation(&mut self) -> Result<bool> {
        let before = *self.cursor;
        if !self.cursor.eat(b'-') {
            return Ok(false);
        }
        let mut after = *self.cursor;
        let is_modifier = after.peek() == b'|' || { after }.eat_call("abs") || self.register()?.is_some();
        *self.cursor = if is_modifier { after } else { before };
        Ok(is_modifier)
    }

    /// Between bars, only a primary expression is read, since `|` is an operator too.
    fn bare(&mut self, in_bars: bool) -> Result<Written> {
        if starts_word(self.cursor.peek()) || self.cursor.byte(0) == b'[' {
            if let Some(register) = self.register()? {
                return Ok(register);
            } else if let Some(word) = self.special_word()? {
                return Ok(word);
            }
        }
        let mut ahead = *self.cursor;
        let negative = ahead.eat(b'-');
        if ahead.at_number() {
            let written = match ahead.number()? {
                Number::Float(size) => Some(Written::Float(if negative { -size } else { size })),
                Number::Int(size) if matches!(ahead.peek(), b',' | b'\n') => {
                    Some(Written::Int(if negative { size.wrapping_neg() } else { size }))
                }
                _ => None,
            };
            if let Some(written) = written {
                *self.cursor = ahead;
                return Ok(written);
            }
        }
        let expr = if in_bars { self.symbols.primary(self.cursor, 0) } else { self.symbols.expression(self.cursor) }?;
        Ok(self.number_or_later(expr))
    }

    #[inline]
    pub(super) fn number_or_later(&mut self, expr: Expr) -> Written {
        self.symbols.evaluate_absolute(expr).map_or(Written::Later(expr), Written::Int)
    }

    /// `off` or `attr3.x`.
    fn special_word(&mut self) -> Result<Option<Written>> {
        let (mut ahead, start) = (*self.cursor, self.cursor.position);
        let word = lower_case(ahead.run());
        let written = match word.strip_prefix("attr").and_then(|rest| rest.split_once('.')) {
            _ if ahead.byte(0) == b'@' => return Ok(None),
            Some((number, channel)) if self.inst.op.info().has(wavec_isa::Flags::ATTRIBUTE) => {
                let channel = names::CHANNELS.iter().position(|name| *name == channel);
                let parts = number.parse().ok().zip(channel).ok_or_else(|| error_at(start, "bad attribute"))?;
                Written::Attribute(parts.0, parts.1 as u8)
            }
            _ if word == "off" => Written::Off,
            _ => return Ok(None),
        };
        *self.cursor = ahead;
        Ok(Some(written))
    }

    /// `None`, with nothing read, if no register comes next.
    #[inline]
    fn register(&mut self) -> Result<Option<Written>> {
        let start = self.cursor.here();
        let rest = &self.cursor.text.as_bytes()[start..];
        let letters = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let Some((file, base, limit)) = register_file(&rest[..letters]) else {
            return if rest.starts_with(b"[") {
                self.register_list().map(Some)
            } else {
                Ok(self.named_register(letters))
            };
        };
        let mut ahead = Cursor { position: start + letters, ..*self.cursor };
        let (first, last) = if ahead.byte(0).is_ascii_digit() {
            let mut number = 0i64;
            while ahead.byte(0).is_ascii_digit() {
                number = (number * 10 + i64::from(ahead.byte(0) - b'0')).min(1 << 32);
                ahead.position += 1;
            }
            (number, number)
        } else if ahead.eat(b'[') {
            let first = self.symbols.absolute(&mut ahead)?;
            let last = if ahead.eat(b':') { self.symbols.absolute(&mut ahead)? } else { first };
            ahead.expect(b']')?;
            (first, last)
        } else {
            return Ok(None);
        };
        let half = half_suffix(&mut ahead);
        if continues_word(ahead.byte(0)) || ahead.byte(0) == b'@' || rest.starts_with(b"a16") && self.takes_a16(&ahead)
        {
            return Ok(None);
        }
        if first < 0 || last < first || last >= limit.into() || last - first >= 32 {
            return Err(error_at(start, format!("there is no register `{}`", &ahead.text[start..ahead.position])));
        }
        *self.cursor = ahead;
        let reg = Reg::new(file, base + first as u16, (last - first + 1) as u8);
        self.symbols.note_register(reg);
        Ok(Some(half.map_or(Written::Reg(reg), |high| Written::Half(reg, high))))
    }

    /// `a16` is an image modifier, unless it is the data.
    fn takes_a16(&self, after: &Cursor) -> bool {
        self.inst.op.info().unit == wavec_isa::Unit::Image && { *after }.peek() != b','
    }

    fn named_register(&mut self, letters: usize) -> Option<Written> {
        let mut ahead = *self.cursor;
        let reg = (letters > 0).then(|| named_register(&lower_case(ahead.run())))??;
        // On a memory instruction, `scc` is a cache bit unless a comma makes it an operand.
        let (before, word) = ahead.text[..ahead.position].split_at(self.cursor.position);
        let is_modifier =
            word.eq_ignore_ascii_case("scc") && self.inst.op.info().unit.is_vmem() && !before.trim_end().ends_with(',');
        (ahead.byte(0) != b'@' && !is_modifier).then(|| {
            *self.cursor = ahead;
            Written::Reg(reg)
        })
    }

    /// A list of single registers is a run, unless it is an image's address, which only its slot can tell.
    fn register_list(&mut self) -> Result<Written> {
        let mut list = smallvec::SmallVec::<[Reg; 4]>::new();
        let start = self.cursor.here();
        self.cursor.expect(b'[')?;
        loop {
            let before = *self.cursor;
            let nested = self.cursor.eat(b'[');
            let element = if self.cursor.peek() == b'[' { None } else { self.register()? };
            let Some(Written::Reg(reg)) = element else { return Err(before.expected("a register")) };
            list.push(reg);
            if nested {
                self.cursor.expect(b']')?;
            }
            if !self.cursor.eat(b',') {
                break;
            }
        }
        self.cursor.expect(b']')?;
        let may_be_address = self.inst.op.info().unit == wavec_isa::Unit::Image && self.modifiers.operands_read == 1;
        if may_be_address {
            self.list = list;
            return Ok(Written::List);
        }
        join(&list).map(Written::Reg).ok_or_else(|| error_at(start, "the registers are not consecutive"))
    }
}
