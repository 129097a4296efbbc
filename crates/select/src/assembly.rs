//! Inline assembly: puts each operand where its constraint asks.
//!
//! Registers that are allocated are pins. The others (M0, SCC, EXEC...) are written just before the statement and read
//! just after it.

use smallvec::SmallVec;
use wavec_ir::{Assembly, AssemblyOperand, Constraint, Value, sign_extend};
use wavec_isa::{Feature, File, Op as Hw, Reg};
use wavec_mach::assembly::{Placeholder, Statement};
use wavec_mach::{Bank, Memory, Opcode, Operand, Part};

use crate::Selector;
use crate::emit::{ZERO, imm, word_of};

/// Where an operand goes.
#[derive(Clone, Copy)]
enum Place {
    Bank(Bank),
    Pinned(Reg),
    Special(Reg),
}

fn bank_of(reg: Reg) -> Bank {
    match reg.file {
        File::Sgpr => Bank::Scalar,
        File::Vgpr => Bank::Vector,
        File::Agpr => Bank::Accumulator,
    }
}

/// `v1`, `s[2:3]` or `vcc`.
fn parse_register(name: &str) -> Option<Reg> {
    let special = Reg::NAMED.iter().find(|(known, _)| *known == name || known.strip_prefix("src_") == Some(name));
    special.map(|(_, reg)| *reg).or_else(|| {
        let (file, limit) = match name.as_bytes().first()? {
            b's' => (File::Sgpr, Reg::VCC.index),
            b'v' => (File::Vgpr, 256),
            b'a' => (File::Agpr, 256),
            _ => return None,
        };
        let range = name[1..].strip_prefix('[').map_or(Some(&name[1..]), |rest| rest.strip_suffix(']'))?;
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
        (first <= last && last < limit && last - first < 32).then(|| Reg::new(file, first, (last - first + 1) as u8))
    })
}

fn is_allocated(reg: Reg) -> bool {
    !reg.is_special() || reg.overlaps(Reg::VCC)
}

/// The registers that are marked, as the fewest aligned runs.
fn runs(marked: &[bool; Reg::UNITS]) -> Vec<Reg> {
    let (mut runs, mut unit) = (Vec::new(), 0);
    while unit < Reg::UNITS {
        let fits = |&size: &usize| unit % size == 0 && marked[unit..unit + size].iter().all(|&is_marked| is_marked);
        let size = [32, 16, 8, 4, 2, 1].into_iter().find(fits);
        runs.extend(size.map(|size| Reg::from_unit(unit).part(0, size as u8)));
        unit += size.unwrap_or(1);
    }
    runs
}

impl Selector<'_> {
    fn has_register(&self, reg: Reg) -> bool {
        match reg.file {
            File::Agpr => self.target.has(Feature::Mai),
            File::Sgpr => reg.is_special() || reg.units().end <= self.target.addressable_sgprs() as usize,
            File::Vgpr => true,
        }
    }

    fn operand_dwords(&self, operand: &AssemblyOperand) -> u8 {
        if operand.is_mask() { self.target.mask_dwords() } else { operand.word_count() as u8 }
    }

    fn assembly_place(&self, operand: &AssemblyOperand) -> Result<Place, String> {
        let name = match &operand.constraint {
            Constraint::Named(name) => name,
            Constraint::Scalar => return Ok(Place::Bank(Bank::Scalar)),
            Constraint::Accumulator if self.target.has(Feature::Mai) => return Ok(Place::Bank(Bank::Accumulator)),
            Constraint::Accumulator => {
                return Err(format!("{} has no AGPRs for the constraint `a`", self.target.name()));
            }
            _ => return Ok(Place::Bank(Bank::Vector)),
        };
        let missing = || format!("inline assembly cannot use the register `{name}` on {}", self.target.name());
        let (named, dwords) = (parse_register(name).ok_or_else(missing)?, self.operand_dwords(operand));
        // A single register stands for the run that starts with it.
        let reg = if named == Reg::SCC { named } else { named.part(0, dwords) };
        let fits = match is_allocated(named) {
            true => {
                parse_register(&reg.to_string()).is_some() && reg.index % self.target.alignment(reg.file, dwords) == 0
            }
            false => reg.name().is_some() && (named != Reg::SCC || operand.word_count() == 1),
        };
        if !fits || named.dwords > dwords && !named.is_special() {
            return Err(format!("`{name}` cannot hold a value of type {}", operand.ty));
        }
        if !self.has_register(reg) {
            return Err(missing());
        }
        Ok(if is_allocated(reg) { Place::Pinned(reg) } else { Place::Special(reg) })
    }

    pub(crate) fn assembly(&mut self, value: Value) {
        if let Err(message) = self.try_assembly(value) {
            self.refuse(message);
        }
    }

    fn try_assembly(&mut self, value: Value) -> Result<(), String> {
        let assembly = self.ir.assembly_of(value);
        let (outputs, inputs) = (&assembly.outputs, &assembly.inputs);
        let places = outputs.iter().map(|output| self.assembly_place(output)).collect::<Result<Vec<_>, _>>()?;
        // The tied operands come first, and in the same order among results and sources.
        let is_tied = |input: &AssemblyOperand| match input.constraint {
            Constraint::Tied(output) if !matches!(places[output], Place::Special(_)) => Some(output),
            _ => None,
        };
        let mut order: Vec<usize> = inputs.iter().filter_map(is_tied).collect();
        let tied = order.len();
        order.extend((0..outputs.len()).filter(|&output| !inputs.iter().any(|input| is_tied(input) == Some(output))));

        let mut placeholders = vec![Placeholder::Number(0); outputs.len()];
        let (mut defs, mut early, mut homes) = (Vec::new(), Vec::new(), vec![Operand::None; outputs.len()]);
        for index in order {
            let (bank, pin) = match places[index] {
                Place::Special(reg) => {
                    placeholders[index] = Placeholder::Fixed(reg);
                    continue;
                }
                Place::Bank(bank) => (bank, None),
                Place::Pinned(reg) => (bank_of(reg), Some(reg)),
            };
            let part = self.temp(bank, self.operand_dwords(&outputs[index]));
            (placeholders[index], homes[index]) = (Placeholder::Def(defs.len() as u8), part.into());
            defs.push(Part { pin, ..part });
            early.push(outputs[index].is_early);
        }

        let (mut sources, mut loose, mut special) = (Vec::new(), Vec::new(), Vec::new());
        let mut args = self.ir.args(value);
        for input in inputs {
            let args: SmallVec<[Value; 4]> = args.by_ref().take(input.word_count() as usize).collect();
            let (like, place) = match input.constraint {
                Constraint::Immediate => {
                    placeholders.push(Placeholder::Number(self.immediate_operand(input, &args)?));
                    continue;
                }
                Constraint::Tied(output) => (&outputs[output], places[output]),
                _ => (input, self.assembly_place(input)?),
            };
            placeholders.push(match place {
                Place::Special(reg) => {
                    special.push((reg, like.is_mask(), args));
                    Placeholder::Fixed(reg)
                }
                _ if is_tied(input).is_some() => {
                    sources.push(self.assembly_input(like, place, &args));
                    Placeholder::Source(sources.len() as u8 - 1)
                }
                _ => {
                    loose.push(self.assembly_input(like, place, &args));
                    Placeholder::Source((tied + loose.len() - 1) as u8)
                }
            });
        }
        sources.append(&mut loose);
        for reg in self.clobbered_runs(assembly, &defs, &early, &sources)? {
            defs.push(Part { pin: Some(reg), ..self.temp(bank_of(reg), reg.dwords) });
            early.push(true);
        }
        if defs.len() > 200 {
            return Err("inline assembly destroys too many separate registers".into());
        }

        let banks = sources.iter().map(|source| self.out.bank(source.temp)).collect();
        let mut sources: Vec<Operand> = sources.into_iter().map(Operand::from).collect();
        // Everything else may destroy SCC, so it is set last.
        special.sort_by_key(|(reg, ..)| *reg == Reg::SCC);
        sources.extend(special.iter().map(|(reg, is_mask, args)| self.set_special(*reg, *is_mask, args)));
        let mut defs: Vec<Operand> = defs.into_iter().map(Operand::from).collect();
        let writes_special = |place: &Place| matches!(place, Place::Special(_));
        let writes_special =
            places.iter().any(writes_special) || assembly.clobbers.iter().any(|name| name.starts_with("exec"));
        if writes_special
            || assembly.clobbers.iter().any(|name| name == "m0")
            || assembly.text.to_ascii_lowercase().contains("m0")
        {
            defs.push(Operand::Reg(Reg::M0));
            self.m0 = None;
        }
        let statement = Statement { text: assembly.text.as_str().into(), placeholders, tied: tied as u8, early, banks };
        self.out.assembly.push(statement);
        self.push(Opcode::Assembly(self.out.assembly.len() as u32 - 1), &defs, &sources).memory = match () {
            _ if writes_special || !special.is_empty() => Memory::ORDERED | Memory::BOUNDARY,
            _ if assembly.has_effects => Memory::ORDERED,
            _ => Memory::NONE,
        };

        let mut words = Vec::new();
        for ((output, place), home) in outputs.iter().zip(places).zip(homes) {
            let home = if let Place::Special(reg) = place { self.read_special(reg, output.is_mask()) } else { home };
            let home = match home.part() {
                Some(part) if self.out.bank(part.temp) == Bank::Accumulator => self.in_vector(home, part.dwords),
                _ => home,
            };
            match output.word_count() {
                1 => words.push(home),
                count => words.extend((0..count as u8).map(|index| word_of(home, index))),
            }
        }
        self.define_words(value, &words);
        Ok(())
    }

    fn immediate_operand(&mut self, input: &AssemblyOperand, args: &[Value]) -> Result<i64, String> {
        let words: Vec<_> = args.iter().map(|&arg| self.word(arg)).collect();
        let bits = match words[..] {
            [Operand::Const(low)] => u64::from(low as u32),
            [Operand::Const(low), Operand::Const(high)] => u64::from(low as u32) | high << 32,
            _ => return Err("an immediate operand of inline assembly is not a constant".into()),
        };
        Ok(if input.ty.bits() == 1 { bits as i64 } else { sign_extend(bits, input.ty.bits()) as i64 })
    }

    fn assembly_input(&mut self, input: &AssemblyOperand, place: Place, args: &[Value]) -> Part {
        let words: SmallVec<[Operand; 16]> = match input.is_mask() {
            true => {
                let mask = self.active_mask(args[0], true);
                (0..self.target.mask_dwords()).map(|index| word_of(mask, index)).collect()
            }
            false => args.iter().map(|&arg| self.word(arg)).collect(),
        };
        let (bank, pin) = match place {
            _ if input.constraint == Constraint::Register && !self.any_vector(&words) => (Bank::Scalar, None),
            Place::Bank(bank) => (bank, None),
            Place::Pinned(reg) | Place::Special(reg) => (bank_of(reg), Some(reg)),
        };
        let operand = match (&words[..], self.as_range(&words)) {
            (_, Some(range)) => self.in_bank(bank, range.into(), range.dwords),
            (&[word @ Operand::Const(_)], None) => self.in_bank(bank, word, 1),
            (&[low @ Operand::Const(_), high @ Operand::Const(_)], None) => self.pair_in(bank, [low, high]),
            _ => self.collect(bank, &words),
        };
        Part { pin, ..operand.part().expect("a temporary") }
    }

    /// The registers that are destroyed and hold no operand. It also checks that no two operands are pinned together.
    fn clobbered_runs(
        &self,
        assembly: &Assembly,
        defs: &[Part],
        early: &[bool],
        sources: &[Part],
    ) -> Result<Vec<Reg>, String> {
        let clash = |a: &Part, b: &Part| a.pin.zip(b.pin).is_some_and(|(a, b)| a.overlaps(b));
        let among = |parts: &[Part]| {
            parts.iter().enumerate().any(|(index, a)| parts[..index].iter().any(|b| clash(a, b) && a != b))
        };
        let early_clash = defs.iter().zip(early).enumerate().any(|(index, (def, &early))| {
            early && sources.iter().enumerate().any(|(other, source)| clash(def, source) && other != index)
        });
        if among(defs) || among(sources) || early_clash {
            return Err("two operands of inline assembly ask for the same register".into());
        } else if assembly.clobbers.is_empty() {
            return Ok(Vec::new());
        }
        let mut marked = [false; Reg::UNITS];
        // A register beyond what the workgroup size leaves holds no value. Text that is all comments destroys nothing,
        // so its list is also cut to where VGPRs and AGPRs fit side by side.
        let budget = self.target.vgpr_budget(self.target.min_waves(self.ir.attributes.max_workgroup_size())) as usize;
        let is_blank = assembly
            .text
            .lines()
            .map(str::trim)
            .all(|line| line.is_empty() || line.starts_with(';') || line.starts_with("//"));
        let vector_limit = if is_blank && self.target.has(Feature::UnifiedVgprFile) { budget / 2 } else { budget };
        for name in &assembly.clobbers {
            let reg = parse_register(name)
                .ok_or_else(|| format!("inline assembly destroys `{name}`, which is no register"))?;
            if is_allocated(reg) && self.has_register(reg) {
                let usable = reg.units().filter(|&unit| !reg.is_vector() || unit % 256 < vector_limit);
                usable.for_each(|unit| marked[unit] = true);
            }
        }
        if sources.iter().filter_map(|source| source.pin).any(|pin| marked[pin.units()].contains(&true)) {
            return Err("inline assembly destroys a register that holds one of its inputs".into());
        }
        defs.iter().filter_map(|def| def.pin).for_each(|pin| marked[pin.units()].fill(false));
        Ok(runs(&marked))
    }

    fn set_special(&mut self, reg: Reg, is_mask: bool, args: &[Value]) -> Operand {
        if reg == Reg::SCC && is_mask {
            self.set_scc(args[0]);
        } else if reg == Reg::SCC {
            let word = self.word(args[0]);
            let word = self.in_scalar(word, 1);
            self.push(Opcode::Real(Hw::S_CMP_LG_U32), &[], &[word, ZERO]);
        } else if reg == Reg::M0 && !is_mask {
            let word = self.word(args[0]);
            self.set_m0(word);
        } else {
            self.refuse(format!("an input of inline assembly cannot be in `{reg}`"));
        }
        Operand::Reg(reg)
    }

    fn read_special(&mut self, reg: Reg, is_mask: bool) -> Operand {
        match (reg, is_mask) {
            (Reg::SCC, true) => self.mask_from_scc(),
            (Reg::SCC, false) => self.op(Hw::S_CSELECT_B32, &[imm(1), ZERO]),
            _ => {
                let copy = self.temp(Bank::Scalar, reg.dwords).into();
                let op = if reg.dwords == 1 { Hw::S_MOV_B32 } else { Hw::S_MOV_B64 };
                self.push(Opcode::Real(op), &[copy], &[Operand::Reg(reg)]).memory = Memory::ORDERED;
                copy
            }
        }
    }
}
