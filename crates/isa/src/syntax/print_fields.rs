//! Prints the operands that are fields of the instruction word. A value that names would not give back exactly is
//! printed as a number.

use super::names;
use super::print::Printer;
use crate::{Counter, Field, Waitcnt};

impl Printer<'_> {
    pub fn field(&mut self, field: Field, bits: u64) {
        let value = bits as u16;
        let start = self.out.len();
        match field {
            Field::Label => self.decimal(value as i16),
            Field::Imm16 | Field::Optional16 if value <= 64 => self.decimal(value),
            Field::Hwreg => self.hardware_register(value),
            Field::Sendmsg => self.message(value),
            Field::Waitcnt => self.wait_counts(value),
            Field::Depctr => self.dependency_counts(value),
            Field::Delay => self.delay(value),
            Field::Gpridx if value < 16 => self.indexed_operands(value),
            Field::Param if value < 3 => self.text(names::INTERPOLATION_PARAMETERS[usize::from(value)]),
            _ => {}
        }
        if self.out.len() == start {
            self.hex(value);
        }
    }

    fn hardware_register(&mut self, value: u16) {
        self.text("hwreg(");
        match names::HARDWARE_REGISTERS.name(self.target, value & 63) {
            Some(name) => self.out.extend(["HW_REG_", name]),
            None => self.decimal(value & 63),
        }
        let (first, width) = (value >> 6 & 31, (value >> 11) + 1);
        if (first, width) != (0, 32) {
            for number in [first, width] {
                self.text(", ");
                self.decimal(number);
            }
        }
        self.text(")");
    }

    fn message(&mut self, value: u16) {
        // The messages that need an operation stay numbers.
        let has_operation = |name: &&str| matches!(*name, "GS" | "GS_DONE" | "SYSMSG");
        if let Some(name) = names::MESSAGES.name(self.target, value).filter(|name| !has_operation(name)) {
            self.out.extend(["sendmsg(MSG_", name, ")"]);
        }
    }

    /// `name(count)` for each count that is below its maximum, or for all if none is.
    fn counts(&mut self, counts: impl Iterator<Item = (&'static str, u16, u16)> + Clone) {
        let all = counts.clone().all(|(_, count, max)| count == max);
        for (index, (name, count, _)) in counts.filter(|(_, count, max)| all || count != max).enumerate() {
            self.out.extend([if index == 0 { "" } else { " " }, name, "("]);
            self.decimal(count);
            self.text(")");
        }
    }

    fn wait_counts(&mut self, value: u16) {
        let (target, wait) = (self.target, Waitcnt::unpack(self.target, value));
        if wait.pack(target) == value {
            let counts = [
                ("vmcnt", wait.vm, Counter::Load),
                ("expcnt", wait.exp, Counter::Export),
                ("lgkmcnt", wait.lgkm, Counter::Ds),
            ];
            self.counts(
                counts
                    .map(|(name, count, counter)| (name, count.into(), target.counter_max(counter).into()))
                    .into_iter(),
            );
        }
    }

    fn dependency_counts(&mut self, value: u16) {
        let counters = names::dependency_counters(self.target).iter();
        if value & !counters.clone().map(|(_, first, max)| max << first).sum::<u16>() == 0 {
            self.counts(counters.map(|&(name, first, max)| (name, value >> first & max, max)));
        }
    }

    fn delay(&mut self, value: u16) {
        let fields =
            names::DELAY_FIELDS.map(|(name, first, mask, values)| (name, usize::from(value >> first & mask), values));
        if value >> 11 == 0 && fields.iter().all(|(_, index, values)| *index < values.len()) {
            for (position, (name, index, values)) in fields.into_iter().filter(|(_, index, _)| *index != 0).enumerate()
            {
                self.out.extend([if position == 0 { "" } else { " | " }, name, "(", values[index], ")"]);
            }
        }
    }

    fn indexed_operands(&mut self, value: u16) {
        self.text("gpr_idx(");
        let operands = names::INDEXED_OPERANDS.iter().enumerate().filter(|(bit, _)| value >> bit & 1 != 0);
        for (position, (_, name)) in operands.enumerate() {
            self.out.extend([if position == 0 { "" } else { "," }, name]);
        }
        self.text(")");
    }
}
