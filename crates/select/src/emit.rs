//! Emitting instructions with legal operands, and moving operands between banks.

use smallvec::SmallVec;
use wavec_base::Block;
use wavec_ir::{Value, low_mask};
use wavec_isa::{Feature, Files, Flags, Form, Illegal, Kind, Mods, Op as Hw, Reg, Source};
use wavec_mach::{Bank, Inst, Memory, Opcode, Operand, Part};

use crate::Selector;
use crate::bytes::Byte;

pub const ZERO: Operand = Operand::Const(0);

/// A 32-bit constant.
pub const fn imm(value: u32) -> Operand {
    Operand::Const(value as u64)
}

#[derive(Clone, Copy)]
pub struct TempFacts {
    pub block: Block,
    /// How many instructions the block had when the temporary was made.
    pub position: u32,
    /// Above this many low bytes it is zeros; 4 says nothing.
    pub unsigned_bytes: u8,
    /// Above this many low bytes it is copies of their sign.
    pub signed_bytes: u8,
    /// A lane mask that is clear in the lanes that are inactive in its block.
    pub clean: bool,
}

/// Names something that is built on demand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// Good only in the block that makes it: a longer life would cost more than another copy.
    Copy(Operand, Bank, u8),
    Pair([Operand; 2], Bank),
    /// A value's words from this one on.
    Tuple(Value, u8, Bank),
    Bytes([Byte; 4]),
    /// A value plus a constant.
    Rebased(Value, i64),
    /// An LDS address plus what two short offsets cannot hold.
    Window(Operand, i32),
    /// A lane mask as words of all ones, in the lanes where it is set or where it is clear, for one block.
    Spread(Operand, Block, bool),
    Symbol(Value),
    Descriptor([Operand; 2]),
}

/// An arithmetic instruction whose sources may still break the hardware's rules.
pub struct Alu {
    pub op: Hw,
    pub form: Form,
    pub mods: Mods,
    pub sources: SmallVec<[Operand; 5]>,
    /// What the lanes or the half that it does not write are to hold.
    pub keep: Option<Operand>,
    /// Whether anything reads its second result.
    pub carry_out: bool,
}

impl Alu {
    #[inline]
    pub fn new(op: Hw, sources: &[Operand]) -> Alu {
        let form = if op.info().unit.is_valu() { Form::Vop3 } else { Form::Short };
        Alu { op, form, mods: Mods::initial(op), sources: SmallVec::from_slice(sources), keep: None, carry_out: false }
    }
}

impl Selector<'_> {
    #[inline]
    pub(crate) fn temp(&mut self, bank: Bank, dwords: u8) -> Part {
        let position = self.out.blocks[self.block].insts.len() as u32;
        self.temps.push(TempFacts { block: self.block, position, unsigned_bytes: 4, signed_bytes: 4, clean: false });
        self.out.new_temp(bank, dwords)
    }

    #[inline]
    pub(crate) fn facts(&self, operand: Operand) -> Option<&TempFacts> {
        operand.temp().map(|temp| &self.temps[temp.index()])
    }

    #[inline]
    pub(crate) fn is_vector(&self, operand: Operand) -> bool {
        operand.temp().is_some_and(|temp| self.out.bank(temp) != Bank::Scalar)
    }

    #[inline]
    pub(crate) fn any_vector(&self, operands: &[Operand]) -> bool {
        operands.iter().any(|&operand| self.is_vector(operand))
    }

    /// Appends an instruction as it is given.
    #[inline]
    pub(crate) fn push(&mut self, opcode: Opcode, defs: &[Operand], sources: &[Operand]) -> &mut Inst {
        let mut inst = self.out.new_inst(opcode, defs, sources);
        inst.loc = self.loc;
        match opcode {
            Opcode::Real(op) if !self.target.supports(op) => self.refuse_missing(op),
            Opcode::Real(op) if !op.info().has(Flags::WRITES_SCC) => {}
            Opcode::Collect => {}
            _ => self.scc = None,
        }
        let insts = &mut self.out.blocks[self.block].insts;
        insts.push(inst);
        insts.last_mut().expect("just pushed")
    }

    #[cold]
    pub(crate) fn refuse_missing(&mut self, op: Hw) {
        self.refuse(format!("this needs `{op}`, which {}", self.target.explain_missing(op)));
    }

    /// Appends an instruction with no result that stays in order with all memory accesses.
    pub(crate) fn push_ordered(&mut self, op: Hw, sources: &[Operand]) -> &mut Inst {
        let inst = self.push(Opcode::Real(op), &[], sources);
        inst.memory = Memory::ORDERED;
        inst
    }

    /// Emits arithmetic with no modifiers, and gives its first result.
    #[inline]
    pub(crate) fn op(&mut self, op: Hw, sources: &[Operand]) -> Operand {
        self.emit(Alu::new(op, sources))[0]
    }

    /// Gives the result and the carry.
    pub(crate) fn op_with_carry(&mut self, op: Hw, sources: &[Operand]) -> [Operand; 2] {
        self.emit(Alu { carry_out: true, ..Alu::new(op, sources) })
    }

    pub(crate) fn emit(&mut self, mut alu: Alu) -> [Operand; 2] {
        self.legalize_sources(&mut alu);
        let info = alu.op.info();
        let mut defs = [Operand::None; 2];
        for (index, ty) in info.defs().iter().enumerate() {
            defs[index] = if index == 1 && !alu.carry_out && self.target.has(Feature::NullRegister) {
                Operand::Reg(Reg::NULL)
            } else {
                let bank = if ty.files.has(Files::VGPR) { Bank::Vector } else { Bank::Scalar };
                let part = self.temp(bank, self.target.def_dwords(alu.op, index));
                self.temps[part.temp.index()].clean = ty.kind == Kind::LaneMask;
                part.into()
            };
        }
        if let Some(keep) = alu.keep {
            alu.sources.push(self.in_vector(keep, 1));
        }
        let inst = self.push(Opcode::Real(alu.op), &defs[..info.defs().len()], &alu.sources);
        (inst.form, inst.mods, inst.keeps) = (alu.form, alu.mods, alu.keep.is_some());
        defs
    }

    #[inline]
    pub(crate) fn check(&self, alu: &Alu) -> Result<(), Illegal> {
        let mut sources = [Source::None; 4];
        let count = alu.op.info().srcs().len().min(alu.sources.len());
        for (source, &operand) in sources.iter_mut().zip(&alu.sources[..count]) {
            *source = match operand {
                Operand::Temp(_) if self.is_vector(operand) => Source::Vgpr,
                Operand::Temp(part) => {
                    Source::Sgpr(part.temp.0 << 6 | u32::from(part.offset) << 1 | u32::from(part.dwords & 1))
                }
                Operand::Const(bits) => Source::Const(bits),
                Operand::Reg(Reg::M0) => Source::M0,
                Operand::Reg(reg) => Source::Sgpr(!1024 - u32::from(reg.index)),
                Operand::Undef(_) => Source::Const(0),
                Operand::None => Source::None,
            };
        }
        self.target.check_sources(alu.op, alu.form, &alu.mods, &sources[..count])
    }

    fn legalize_sources(&mut self, alu: &mut Alu) {
        let info = alu.op.info();
        let sources = &mut alu.sources[..];
        for (index, slot) in sources.iter_mut().enumerate().take(info.srcs().len()) {
            *slot = match *slot {
                source if info.tied == Some(index as u8) && info.unit.is_valu() => self.in_vector(source, 1),
                source if info.tied == Some(index as u8) => self.in_scalar(source, 1),
                Operand::Undef(_) => ZERO,
                Operand::Const(bits) if info.srcs()[index].kind == Kind::LaneMask => {
                    self.in_scalar(Operand::Const(bits), self.target.mask_dwords())
                }
                Operand::Const(bits) => {
                    Operand::Const(bits & low_mask(info.src_type(index, &alu.mods).constant_bits()))
                }
                _ => continue,
            };
        }
        let Err(mut why) = self.check(alu) else { return };
        if matches!(why, Illegal::Constant(_)) && self.take_short_form(alu) {
            return;
        }
        let originals = alu.sources.clone();
        for _ in 0..=2 * originals.len() {
            let Some(index) = why.source() else { return self.refuse_missing(alu.op) };
            let files = self.target.src_files(alu.op, alu.form, index);
            let dwords = self.target.src_dwords(alu.op, index, &alu.mods);
            let source = alu.sources[index];
            let constant = matches!(source, Operand::Const(_));
            let scalar_helps = constant && !matches!(why, Illegal::ConstantBus(_)) && files.has(Files::SGPR);
            alu.sources[index] = if scalar_helps || self.is_vector(source) {
                self.in_scalar(source, dwords)
            } else if files.has(Files::VGPR) {
                self.in_vector(originals[index], dwords)
            } else {
                // `v_writelane_b32`, whose lane select is free in M0.
                self.set_m0(source)
            };
            match self.check(alu) {
                Ok(()) => return,
                Err(next) => why = next,
            }
        }
        panic!("no legal operands for {} {:?}: {why:?}", alu.op, alu.sources);
    }

    /// Where the long form has no room for a literal, a short one may.
    fn take_short_form(&self, alu: &mut Alu) -> bool {
        let info = alu.op.info();
        let names_mask = info.defs().iter().chain(info.srcs()).any(|ty| ty.kind == Kind::LaneMask);
        if alu.form != Form::Vop3 || alu.mods != Mods::default() || names_mask {
            return false;
        }
        let (same, swapped) = match alu.op {
            Hw::V_FMA_F32 => {
                ([Some(Hw::V_FMAAK_F32), Some(Hw::V_FMAMK_F32)], [Some(Hw::V_FMAAK_F32), Some(Hw::V_FMAMK_F32)])
            }
            Hw::V_MAD_F32 => {
                ([Some(Hw::V_MADAK_F32), Some(Hw::V_MADMK_F32)], [Some(Hw::V_MADAK_F32), Some(Hw::V_MADMK_F32)])
            }
            op => ([Some(op), None], [info.swapped, None]),
        };
        for (ops, swap) in [(same, false), (swapped, true)] {
            for op in ops.into_iter().flatten().filter(|&op| self.target.has_form(op, Form::Short)) {
                let mut short = Alu { op, form: Form::Short, sources: alu.sources.clone(), ..*alu };
                if swap {
                    short.sources.swap(0, 1);
                }
                if self.check(&short).is_ok() {
                    *alu = short;
                    return true;
                }
            }
        }
        false
    }

    pub(crate) fn set_m0(&mut self, value: Operand) -> Operand {
        if self.m0 != Some(value) {
            let source = if self.is_vector(value) { self.in_scalar(value, 1) } else { value };
            let source = if matches!(source, Operand::Undef(_)) { ZERO } else { source };
            self.push(Opcode::Real(Hw::S_MOV_B32), &[Operand::Reg(Reg::M0)], &[source]);
            self.m0 = Some(value);
        }
        Operand::Reg(Reg::M0)
    }

    /// Builds something from `inputs` once, outside the loops that define none of them. A mere copy stays in a
    /// long loop, where it saves too little to be worth a VGPR throughout.
    pub(crate) fn share(&mut self, key: Key, inputs: &[Operand], build: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let loops = &self.shape.loops;
        let mut place = self.block;
        while let Some(around) = loops.innermost(place)
            && inputs.iter().all(|&input| self.facts(input).is_none_or(|facts| !loops.contains(around, facts.block)))
            && !(matches!(key, Key::Copy(_, Bank::Vector, _)) && self.usage.is_long_loop(loops.header(around)))
        {
            place = self.shape.preheader(around);
        }
        if let Some(&(built, at)) = self.shared.get(&key)
            && (at == place || !matches!(key, Key::Copy(..)) && self.is_available(at))
        {
            return built;
        }
        let saved = (place != self.block).then_some((self.block, self.scc, self.m0));
        if saved.is_some() {
            self.enter(place);
        }
        let built = build(self);
        if let Some(saved) = saved {
            (self.block, self.scc, self.m0) = saved;
        }
        self.shared.insert(key, (built, place));
        built
    }

    /// Whether what `block` defines holds here. A scalar does not once its loop has been left.
    fn is_available(&self, block: Block) -> bool {
        self.shape.dominators.dominates(block, self.block) && self.shape.loops_left(block, self.block).next().is_none()
    }

    /// Joins words in a new temporary.
    pub(crate) fn collect(&mut self, bank: Bank, words: &[Operand]) -> Operand {
        let mut sources = SmallVec::<[Operand; 16]>::new();
        for &word in words {
            sources.push(match word {
                _ if bank == Bank::Scalar && self.is_vector(word) => self.in_scalar(word, 1),
                _ => word,
            });
        }
        let result = self.temp(bank, words.len() as u8).into();
        self.push(Opcode::Collect, &[result], &sources);
        result
    }

    /// The operand in registers of this bank. A vector one must be uniform to become scalar.
    pub(crate) fn in_bank(&mut self, bank: Bank, operand: Operand, dwords: u8) -> Operand {
        match operand {
            Operand::Temp(part) if self.out.bank(part.temp) == bank => operand,
            Operand::Reg(_) if bank == Bank::Scalar => operand,
            Operand::Undef(_) => self.collect(bank, &[Operand::Undef(1); 32][..dwords as usize]),
            _ => self.share(Key::Copy(operand, bank, dwords), &[operand], |this| {
                if bank == Bank::Scalar && dwords == 1 && this.is_vector(operand) {
                    return this.op(Hw::V_READFIRSTLANE_B32, &[operand]);
                }
                let words: SmallVec<[Operand; 4]> = (0..dwords).map(|index| word_of(operand, index)).collect();
                this.collect(bank, &words)
            }),
        }
    }

    #[inline]
    pub(crate) fn in_vector(&mut self, operand: Operand, dwords: u8) -> Operand {
        self.in_bank(Bank::Vector, operand, dwords)
    }

    #[inline]
    pub(crate) fn in_scalar(&mut self, operand: Operand, dwords: u8) -> Operand {
        self.in_bank(Bank::Scalar, operand, dwords)
    }

    /// The words as one range of a temporary, if that is what they are and it is aligned.
    pub(crate) fn as_range(&self, words: &[Operand]) -> Option<Part> {
        let first = words[0].part()?;
        let file = if self.is_vector(words[0]) { wavec_isa::File::Vgpr } else { wavec_isa::File::Sgpr };
        let follows = |(index, word): (usize, &Operand)| {
            word.part().is_some_and(|part| part.temp == first.temp && part.offset == first.offset + index as u8)
        };
        let aligned = u16::from(first.offset) % self.target.alignment(file, words.len() as u8) == 0;
        (aligned && words.iter().enumerate().all(follows)).then_some(Part { dwords: words.len() as u8, ..first })
    }

    /// Whether two words are a pair of VGPRs, or the allocator is free to make them one.
    pub(crate) fn can_pair(&self, words: [Operand; 2]) -> bool {
        let is_free =
            |&word: &Operand| self.is_vector(word) && word.temp().is_some_and(|temp| self.out.whole(temp).dwords == 1);
        self.as_range(&words).is_some() || words.iter().all(is_free)
    }

    /// Two words as one 64-bit operand: a constant, or a pair of registers in the bank that costs least.
    pub(crate) fn pair(&mut self, words: [Operand; 2]) -> Operand {
        match words {
            [Operand::Const(low), Operand::Const(high)] => Operand::Const(low | high << 32),
            _ => self.pair_in(if self.any_vector(&words) { Bank::Vector } else { Bank::Scalar }, words),
        }
    }

    pub(crate) fn pair_in(&mut self, bank: Bank, words: [Operand; 2]) -> Operand {
        match self.as_range(&words) {
            Some(range) => self.in_bank(bank, range.into(), 2),
            None => self.share(Key::Pair(words, bank), &words, |this| this.collect(bank, &words)),
        }
    }
}

/// One dword of an operand.
#[inline]
pub fn word_of(operand: Operand, index: u8) -> Operand {
    match operand {
        Operand::Temp(part) => part.slice(index, 1).into(),
        Operand::Const(bits) => imm(bits.checked_shr(32 * u32::from(index)).unwrap_or(0) as u32),
        Operand::Reg(reg) => Operand::Reg(reg.part(index, 1)),
        Operand::Undef(_) | Operand::None => Operand::Undef(1),
    }
}

pub fn halves_of(operand: Operand) -> [Operand; 2] {
    [word_of(operand, 0), word_of(operand, 1)]
}
