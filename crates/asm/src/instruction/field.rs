//! Operands and modifiers that are written with names: `vmcnt(0)`, `hwreg(...)`, `swizzle(...)` and the like.

use super::Parser;
use super::operand::Written;
use crate::cursor::{Cursor, error_at, without_prefix};
use wavec_base::Result;
use wavec_isa::syntax::names::{self, Names};
use wavec_isa::{Counter, Export, Field, Waitcnt};

/// Whether `name(` comes next.
fn at_call(cursor: &Cursor) -> bool {
    let mut ahead = *cursor;
    ahead.word().is_some() && ahead.peek() == b'('
}

impl Parser<'_, '_> {
    pub(super) fn field(&mut self, field: Field) -> Result<Written> {
        let value = match field {
            Field::Hwreg if self.cursor.eat_call("hwreg") => self.hardware_register()?,
            Field::Hwreg if self.cursor.eat(b'{') => self.hardware_register_record()?,
            Field::Sendmsg if self.cursor.eat_call("sendmsg") => self.message()?,
            Field::Gpridx if self.cursor.eat_call("gpr_idx") => self.indexed_operands()?,
            Field::Waitcnt if at_call(self.cursor) => self.wait_counts()?,
            Field::Depctr if at_call(self.cursor) => self.dependency_counts()?,
            Field::Delay if at_call(self.cursor) => self.delay()?,
            Field::Param if !self.cursor.at_number() => {
                self.cursor.one_of("", &names::INTERPOLATION_PARAMETERS, "`p10`, `p20` or `p0`")? as i64
            }
            _ => {
                let expr = self.symbols.expression(self.cursor)?;
                return Ok(self.number_or_later(expr));
            }
        };
        Ok(Written::Int(value))
    }

    pub(super) fn bounded(&mut self, high: i64, what: &str) -> Result<i64> {
        self.symbols.bounded(self.cursor, 0, high, what)
    }

    /// One of a table's names, which start with one of `prefixes`, or else a number.
    fn named_value(&mut self, table: &Names, prefixes: &[&str], high: i64, what: &str) -> Result<i64> {
        let mut ahead = *self.cursor;
        let (start, word) = (ahead.here(), ahead.run());
        let mut stems = prefixes.iter().filter_map(|prefix| without_prefix(word, prefix)).peekable();
        if stems.peek().is_none() || self.symbols.is_defined(word) {
            return self.bounded(high, what);
        }
        *self.cursor = ahead;
        let value = stems.chain([word]).find_map(|stem| table.value(&self.target, stem));
        value.map(i64::from).ok_or_else(|| error_at(start, format!("{} has no {what} `{word}`", self.target.name())))
    }

    fn hardware_register_id(&mut self) -> Result<i64> {
        self.named_value(&names::HARDWARE_REGISTERS, &["HW_REG_", "HW_REG_WAVE_"], 63, "hardware register")
    }

    /// `hwreg(id[, first bit, width])`
    fn hardware_register(&mut self) -> Result<i64> {
        let (id, mut first, mut width) = (self.hardware_register_id()?, 0, 32);
        if self.cursor.eat(b',') {
            first = self.bounded(31, "the first bit")?;
            self.cursor.expect(b',')?;
            width = self.symbols.bounded(self.cursor, 1, 32, "the width")?;
        }
        self.cursor.expect(b')').map(|()| id | first << 6 | (width - 1) << 11)
    }

    /// `{id: 1, offset: 0, size: 32}`
    fn hardware_register_record(&mut self) -> Result<i64> {
        let mut parts = [0, 0, 32];
        loop {
            let index = self.cursor.one_of("", &["id", "offset", "size"], "`id`, `offset` or `size`")?;
            self.cursor.expect(b':')?;
            parts[index] = match index {
                0 => self.hardware_register_id()?,
                1 => self.bounded(31, "the first bit")?,
                _ => self.symbols.bounded(self.cursor, 1, 32, "the width")?,
            };
            if !self.cursor.eat(b',') {
                return self.cursor.expect(b'}').map(|()| parts[0] | parts[1] << 6 | (parts[2] - 1) << 11);
            }
        }
    }

    /// `sendmsg(message[, operation[, stream]])`
    fn message(&mut self) -> Result<i64> {
        let mut value = self.named_value(&names::MESSAGES, &["MSG_"], 255, "message")?;
        if self.cursor.eat(b',') {
            value |= self.named_value(&names::MESSAGE_OPERATIONS, &["GS_OP_", "SYSMSG_OP_"], 7, "operation")? << 4;
            if self.cursor.eat(b',') {
                value |= self.bounded(3, "the stream")? << 8;
            }
        }
        self.cursor.expect(b')').map(|()| value)
    }

    fn indexed_operands(&mut self) -> Result<i64> {
        let mut value = 0;
        while !self.cursor.eat(b')') {
            value |= 1 << self.cursor.one_of("", &names::INDEXED_OPERANDS, "`SRC0`, `SRC1`, `SRC2` or `DST`")?;
            self.cursor.eat(b',');
        }
        Ok(value)
    }

    /// Reads `name(value)` to the end of the line, with `&`, `|`, `,` or nothing between.
    fn calls(
        &mut self,
        names: &[&str],
        what: &str,
        mut each: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        loop {
            let index = self.cursor.one_of("", names, what)?;
            self.cursor.expect(b'(')?;
            each(self, index)?;
            self.cursor.expect(b')')?;
            if !(self.cursor.eat(b'&') || self.cursor.eat(b'|') || self.cursor.eat(b',')) && self.cursor.at_end() {
                return Ok(());
            }
        }
    }

    fn wait_counts(&mut self) -> Result<i64> {
        const NAMES: [&str; 6] = ["vmcnt", "expcnt", "lgkmcnt", "vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"];
        let mut counts = [u8::MAX; 3];
        self.calls(&NAMES, "`vmcnt`, `expcnt` or `lgkmcnt`", |this, index| {
            let most = this.target.counter_max([Counter::Load, Counter::Export, Counter::Ds][index % 3]);
            let count = this.bounded(if index < 3 { most.into() } else { i64::MAX }, NAMES[index])?;
            counts[index % 3] = count.min(most.into()) as u8;
            Ok(())
        })?;
        Ok(Waitcnt { vm: counts[0], exp: counts[1], lgkm: counts[2] }.pack(&self.target).into())
    }

    fn dependency_counts(&mut self) -> Result<i64> {
        let counters = names::dependency_counters(&self.target);
        let mut value: u16 = counters.iter().map(|(_, first, most)| most << first).sum();
        let names: smallvec::SmallVec<[&str; 8]> = counters.iter().map(|(name, ..)| *name).collect();
        self.calls(&names, "a counter such as `depctr_va_vdst`", |this, index| {
            let (name, first, most) = counters[index];
            value = value & !(most << first) | (this.bounded(most.into(), name)? as u16) << first;
            Ok(())
        })?;
        Ok(value.into())
    }

    fn delay(&mut self) -> Result<i64> {
        let mut value = 0;
        let fields = names::DELAY_FIELDS.map(|(name, ..)| name);
        self.calls(&fields, "`instid0`, `instskip` or `instid1`", |this, index| {
            let (_, first, _, values) = names::DELAY_FIELDS[index];
            value |= (this.cursor.one_of("", values, "a value of this field")? as i64) << first;
            Ok(())
        })?;
        Ok(value)
    }

    pub(super) fn export_target(&mut self) -> Result<()> {
        let before = *self.cursor;
        let word = self.cursor.run();
        let numbered = |&(stem, first, count): &(&str, u8, u8)| {
            without_prefix(word, stem)?.parse().ok().filter(|number| *number < count).map(|number: u8| first + number)
        };
        let named = names::EXPORT_TARGETS.value(&self.target, word).map(|value| value as u8);
        let unnamed = ("invalid_target_", 0, 64);
        let target = named.or_else(|| names::EXPORT_RANGES.iter().chain([&unnamed]).find_map(numbered));
        self.inst.mods.set_export(Export {
            target: target.ok_or_else(|| before.expected("an export target"))?,
            ..Export::default()
        });
        self.cursor.eat(b',');
        Ok(())
    }

    /// A power of two from `low` to `high`, after a comma.
    fn group_size(&mut self, low: i64, high: i64) -> Result<i64> {
        self.cursor.expect(b',')?;
        let (start, size) = (self.cursor.here(), self.symbols.bounded(self.cursor, low, high, "the group size")?);
        if size.count_ones() == 1 { Ok(size) } else { Err(error_at(start, "the group size must be a power of two")) }
    }

    fn next_bounded(&mut self, high: i64, what: &str) -> Result<i64> {
        self.cursor.expect(b',')?;
        self.bounded(high, what)
    }

    /// The pattern of `ds_swizzle_b32`, after `swizzle(`.
    pub(super) fn swizzle(&mut self) -> Result<i64> {
        const MODES: [&str; 7] = ["QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE", "FFT", "ROTATE"];
        // A lane reads from `(lane & and | or) ^ xor`.
        let masks = |and: i64, or: i64, xor: i64| and | or << 5 | xor << 10;
        let pattern = match MODES[self.cursor.one_of("", &MODES, "a swizzle mode")?] {
            "QUAD_PERM" => (0..4)
                .try_fold(0x8000, |bits, lane| Result::Ok(bits | self.next_bounded(3, "the lane")? << (2 * lane)))?,
            "BITMASK_PERM" => {
                self.cursor.expect(b',')?;
                let (start, text) = (self.cursor.here(), self.cursor.string()?);
                if text.len() != 5 || text.iter().any(|letter| !b"01pi".contains(letter)) {
                    return Err(error_at(start, "the mask must be five of `0`, `1`, `p` and `i`"));
                }
                let bits = |letters: &[u8]| {
                    text.iter().fold(0, |bits, letter| bits << 1 | i64::from(letters.contains(letter)))
                };
                masks(bits(b"pi"), bits(b"1"), bits(b"i"))
            }
            "BROADCAST" => {
                let size = self.group_size(2, 32)?;
                masks(32 - size, self.next_bounded(size - 1, "the lane")?, 0)
            }
            "SWAP" => masks(31, 0, self.group_size(1, 16)?),
            "REVERSE" => masks(31, 0, self.group_size(2, 32)? - 1),
            "FFT" => 0xe000 | self.next_bounded(31, "the mask")?,
            _ => 0xc000 | self.next_bounded(1, "the direction")? << 10 | self.next_bounded(31, "the distance")? << 5,
        };
        self.cursor.expect(b')').map(|()| pattern)
    }

    /// A typed buffer's format, after `format:[`.
    pub(super) fn format_list(&mut self) -> Result<u32> {
        let find = |names: &[&str], word: &str| {
            names.iter().position(|name| name.eq_ignore_ascii_case(word)).map(|index| index as u8)
        };
        let number_format = |word: &str| find(&names::NUMBER_FORMATS, word).or(find(&["SNORM_OGL"], word).map(|_| 6));
        let (start, mut data, mut number) = (self.cursor.here(), Some(1), Some(0));
        loop {
            let word = self.cursor.run();
            if let Some(name) = without_prefix(word, "BUF_DATA_FORMAT_") {
                data = find(&names::DATA_FORMATS, name);
            } else if let Some(name) = without_prefix(word, "BUF_NUM_FORMAT_") {
                number = number_format(name);
            } else {
                let both = without_prefix(word, "BUF_FMT_").unwrap_or_default();
                let (first, second) = both.rsplit_once('_').unwrap_or((both, "UNORM"));
                (data, number) = (find(&names::DATA_FORMATS, first), number_format(second));
            }
            if data.is_none() || number.is_none() || !self.cursor.eat(b',') {
                break;
            }
        }
        let format = data.zip(number).and_then(|(data, number)| names::buffer_format(&self.target, data, number));
        let format = format.ok_or_else(|| error_at(start, format!("{} has no such format", self.target.name())))?;
        self.cursor.expect(b']').map(|()| format)
    }
}
