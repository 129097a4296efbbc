//! Joins like f32 operations on neighbouring registers into packed ones.
//!
//! ```text
//! %2:v1 = v_mul_f32 %0[0], %1            %4:v2 = Collect %1, undef
//! %3:v1 = v_mul_f32 %0[1], %1     =>     %2:v2 = v_pk_mul_f32 %0[0:1], %4 op_sel_hi:[1,0]
//! ```
//!
//! The pair takes the place of its low half, whose temporary grows, so that pairs feed further pairs. It stands in for
//! the vectorizer that unoptimized input has not seen. Needs no dead code. One hash lookup for each candidate.

use rustc_hash::FxHashMap;
use wavec_base::BitSet;
use wavec_isa::Op::{self as Hw, *};
use wavec_isa::{Flags, Form, Mods, Reg, Target};
use wavec_mach::{Bank, Block, Function, Inst, Memory, Opcode, Operand, Part};

/// A packed operation, its negated sources and its sources.
type Shape = (Hw, u8, [Operand; 3]);

struct Packer<'a> {
    function: &'a mut Function,
    target: &'a Target,
    /// Where the results of high halves now are.
    renamed: Vec<Option<Part>>,
    /// The block's instructions that could be low halves, by their positions.
    lows: FxHashMap<Shape, usize>,
    /// Their results.
    may_grow: BitSet,
    /// The pairs whose low register holds an operand for both lanes, and the copies that make them, with their positions.
    broadcasts: FxHashMap<Operand, (Part, usize)>,
    copies: Vec<(usize, Inst)>,
}

pub fn pack_floats(function: &mut Function, target: &Target) {
    if !target.supports(V_PK_MUL_F32) {
        return;
    }
    let (renamed, lows, may_grow, broadcasts, copies) = Default::default();
    let mut packer = Packer { function, target, renamed, lows, may_grow, broadcasts, copies };
    packer.function.blocks.keys().for_each(|block| packer.pack_block(block));
    if !packer.renamed.is_empty() {
        for index in 0..packer.function.operands.len() {
            packer.function.operands[index] = packer.current(packer.function.operands[index]);
        }
    }
}

impl Packer<'_> {
    #[inline]
    fn current(&self, operand: Operand) -> Operand {
        let Operand::Temp(old) = operand else { return operand };
        self.renamed.get(old.temp.index()).copied().flatten().map_or(operand, |new| Part { pin: old.pin, ..new }.into())
    }

    fn shape(&self, inst: &Inst) -> Option<Shape> {
        let (op, negated) = match inst.op()? {
            V_MUL_F32 => (V_PK_MUL_F32, 0),
            V_ADD_F32 => (V_PK_ADD_F32, 0),
            V_SUB_F32 => (V_PK_ADD_F32, 2),
            V_FMA_F32 => (V_PK_FMA_F32, 0),
            _ => return None,
        };
        let is_plain = Mods { neg: 0, ..inst.mods } == Mods::default() && matches!(inst.form, Form::Short | Form::Vop3);
        let mut sources = [Operand::None; 3];
        for (slot, &source) in sources.iter_mut().zip(self.function.sources(inst)) {
            *slot = self.current(source);
        }
        (is_plain && !inst.keeps).then_some((op, inst.mods.neg ^ negated, sources))
    }

    fn vector(&self, operand: Operand) -> Option<Part> {
        operand.part().filter(|part| self.function.bank(part.temp) == Bank::Vector)
    }

    /// Whether arithmetic must not cross it.
    fn is_boundary(&self, inst: &Inst) -> bool {
        let Opcode::Real(op) = inst.opcode else { return inst.opcode != Opcode::Collect };
        let is_exec = |def: &Operand| matches!(*def, Operand::Reg(reg) if reg.overlaps(Reg::EXEC));
        inst.memory.has(Memory::BOUNDARY)
            || op.info().has_any(Flags::WRITES_EXEC | Flags::SIDE_EFFECT)
            || self.function.defs(inst).iter().any(is_exec)
    }

    fn pack_block(&mut self, block: Block) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        let mut kept = 0;
        for index in 0..insts.len() {
            let inst = insts[index];
            if let Some((op, neg, sources)) = self.shape(&inst) {
                let lower = sources.map(|source| match self.vector(source) {
                    Some(part) if part.offset % 2 == 1 => Part { offset: part.offset - 1, ..part }.into(),
                    _ => source,
                });
                if lower != sources
                    && let Some(low) = self.lows.remove(&(op, neg, lower))
                {
                    insts[low] = self.join([&insts[low], &inst], low, (op, neg, lower), sources);
                    continue;
                }
                let has_neighbour = |part: Part| {
                    part.offset.is_multiple_of(2) && part.offset + 1 < self.function.temps[part.temp].dwords
                        || self.may_grow.contains(part.temp.index())
                };
                if sources.iter().filter_map(|&source| self.vector(source)).any(has_neighbour) {
                    self.lows.insert((op, neg, sources), kept);
                    self.may_grow.insert(self.function.defs(&inst)[0].temp().expect("a result").index());
                }
            } else if !self.lows.is_empty() && self.is_boundary(&inst) {
                self.lows = FxHashMap::default();
            }
            insts[kept] = inst;
            kept += 1;
        }
        insts.truncate(kept);
        if !self.copies.is_empty() {
            self.copies.sort_by_key(|copy| copy.0);
            let (mut copies, mut merged) = (self.copies.drain(..).peekable(), Vec::with_capacity(kept * 5 / 4));
            for (index, inst) in insts.into_iter().enumerate() {
                merged.extend(std::iter::from_fn(|| copies.next_if(|copy| copy.0 == index)).map(|copy| copy.1));
                merged.push(inst);
            }
            insts = merged;
        }
        self.function.blocks[block].insts = insts;
        if !self.lows.is_empty() || !self.broadcasts.is_empty() {
            (self.lows, self.broadcasts) = Default::default();
        }
    }

    fn join(&mut self, halves: [&Inst; 2], position: usize, (op, neg, lower): Shape, upper: [Operand; 3]) -> Inst {
        let [low, high] = halves.map(|half| self.function.defs(half)[0].temp().expect("a result"));
        (self.function.temps[low].dwords, self.function.temps[high].dwords) = (2, 0);
        let result = self.function.whole(low);
        self.renamed.resize(self.function.temps.len(), None);
        self.renamed[high.index()] = Some(result.slice(1, 1));
        let (count, mut sources) = (op.info().srcs().len(), lower);
        let mut mods = Mods { neg, neg_hi: neg, op_sel_hi: 0, ..Mods::initial(op) };
        for (index, source) in sources.iter_mut().enumerate().take(count) {
            mods.op_sel_hi |= u8::from(*source != upper[index]) << index;
            *source = match (*source, self.vector(*source)) {
                (_, Some(part)) if part.offset + 1 < self.function.temps[part.temp].dwords => {
                    Part { dwords: 2, ..part }.into()
                }
                (Operand::Const(bits), _) if self.target.is_inline_constant(bits, op.info().srcs()[index]) => *source,
                (single, _) => self.broadcast(single, position).into(),
            };
        }
        let mut inst = self.function.new_inst(Opcode::Real(op), &[result.into()], &sources[..count]);
        (inst.form, inst.mods, inst.loc) = (Form::Vop3, mods, halves[0].loc);
        inst
    }

    fn broadcast(&mut self, operand: Operand, position: usize) -> Part {
        if let Some(&(pair, _)) = self.broadcasts.get(&operand).filter(|made| made.1 <= position) {
            return pair;
        }
        let pair = self.function.new_temp(if self.vector(operand).is_some() { Bank::Vector } else { Bank::Scalar }, 2);
        let copy = self.function.new_inst(Opcode::Collect, &[pair.into()], &[operand, Operand::Undef(1)]);
        self.copies.push((position, copy));
        self.broadcasts.insert(operand, (pair, position));
        pair
    }
}
