//! The walk over a function, and the actions that work alike for every operation.
//!
//! Each instruction that an action emits is itself legalized on the spot, so one pass in reverse postorder suffices and
//! the depth of recursion depends on types alone.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_base::{Diagnostic, Result};
use wavec_ir::{Block, Builder, Flags, Function, Known, KnownBits, Op, Terminator, Type, Value};

use crate::capabilities::Capabilities;
use crate::class::is_register;
use crate::emit::Emit;
use crate::pieces::registers_of;
use crate::rules::{self, Action};

pub type Values = SmallVec<[Value; 8]>;

pub struct Legalizer<'f> {
    /// Builds instructions that are known to be legal.
    pub out: Builder<'f>,
    pub has: Capabilities,
    known: KnownBits,
    /// Where an expansion leaves the second result of its operation.
    second: Option<Value>,
    /// The `Result` instructions of the current block by their source, found when first needed.
    projections: Option<FxHashMap<Value, SmallVec<[Value; 1]>>>,
    /// For each value of the input, how many float divisions it is the denominator of. Counted when first needed.
    divisions: Option<Vec<u8>>,
    input_values: usize,
    refusal: Option<Diagnostic>,
}

/// A phi whose type no register holds: its entries, and the phis that stand for it with their bit offsets.
struct SplitPhi {
    incoming: Vec<(Block, Value)>,
    parts: Vec<(u32, Value)>,
}

pub fn run(function: &mut Function, has: Capabilities) -> Result<()> {
    let mut cfg = function.cfg();
    if cfg.order().len() < function.blocks.len() {
        let reachable: Vec<Block> = function.blocks.keys().filter(|&block| cfg.is_reachable(block)).collect();
        function.reorder_blocks(&reachable);
        cfg = function.cfg();
    }
    let (out, known) = (Builder::new(function, Block::ENTRY), KnownBits::default());
    let input_values = out.function.value_count();
    let mut legalizer =
        Legalizer { out, has, known, second: None, projections: None, divisions: None, input_values, refusal: None };
    let mut split_phis = Vec::new();
    cfg.order().iter().for_each(|&block| legalizer.split_phis(block, &mut split_phis));
    let first_new = legalizer.out.function.value_count();
    cfg.order().iter().for_each(|&block| legalizer.block(block));
    split_phis.iter().for_each(|phi| legalizer.connect_phi(phi));
    if let Some(refusal) = legalizer.refusal {
        return Err(refusal);
    }
    if function.value_count() > first_new {
        function.sweep();
    }
    Ok(())
}

impl Emit for Legalizer<'_> {
    #[inline]
    fn function(&self) -> &Function {
        self.out.function
    }

    #[inline]
    fn function_mut(&mut self) -> &mut Function {
        self.out.function
    }

    fn emit(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, flags: Flags) -> Value {
        let value = self.out.function.create(op, ty, args, imm);
        (self.out.function[value].flags, self.out.function[value].loc) = (flags, self.out.loc);
        self.legalize(value)
    }
}

/// The walk.
impl Legalizer<'_> {
    fn block(&mut self, block: Block) {
        let list = &mut self.out.function.blocks[block].insts;
        let insts = std::mem::replace(list, Vec::with_capacity(list.len() + list.len() / 4));
        (self.out.block, self.projections) = (block, None);
        for &value in &insts {
            let inst = &self.out.function[value];
            if inst.op <= Op::Removed {
                continue;
            }
            (self.out.loc, self.second) = (inst.loc, None);
            let new = self.legalize(value);
            if new != value {
                self.replace(value, new, &insts);
            }
        }
        if let Terminator::Return(values) = &self.out.function.blocks[block].terminator {
            let values = values.clone().iter().map(|&value| self.placed(self.function().resolve(value))).collect();
            self.out.function.blocks[block].terminator = Terminator::Return(values);
        }
    }

    /// Appends an instruction that no block lists, or legal code with the same meaning.
    #[inline]
    fn legalize(&mut self, value: Value) -> Value {
        match rules::action(self.out.function, self.has, value) {
            Some(Action::Legal) => {
                self.out.keep(value);
                value
            }
            Some(Action::Widen(extend)) => self.widen(value, extend),
            Some(Action::Promote) => self.promote(value),
            Some(Action::Split(lanes)) => self.split(value, lanes),
            Some(Action::Expand(expansion)) => expansion(self, value),
            None => self.unsupported(value),
        }
    }

    fn replace(&mut self, old: Value, new: Value, insts: &[Value]) {
        if has_second_result(self.function()[old].op) {
            let second = self.second_result(new, Type::I1);
            let function = &*self.out.function;
            let projections = self.projections.get_or_insert_with(|| {
                let mut projections = FxHashMap::<_, SmallVec<_>>::default();
                for &value in insts.iter().filter(|&&value| function[value].op == Op::Result) {
                    projections.entry(function.arg(value, 0)).or_default().push(value);
                }
                projections
            });
            for projection in projections.remove(&old).unwrap_or_default() {
                let second = self.resize(Op::SExt, self.ty(projection), second);
                self.out.function.replace(projection, second);
            }
        }
        if self.ty(old) == Type::VOID { self.out.function.remove(old) } else { self.out.function.replace(old, new) }
    }

    fn split_phis(&mut self, block: Block, split: &mut Vec<SplitPhi>) {
        let count = self.out.function.blocks[block].phis.len();
        for index in 0..count {
            let function = &mut *self.out.function;
            let phi = function.blocks[block].phis[index];
            let ty = function[phi].ty;
            if function[phi].op != Op::Phi || is_register(ty) {
                continue;
            }
            let incoming = function.incoming(phi).collect();
            let parts: Vec<_> = registers_of(ty).map(|(at, part)| (at, function.add_phi(block, part, &[]))).collect();
            let whole = self.assemble(ty, &parts.iter().map(|part| part.1).collect::<Values>());
            self.out.function.replace(phi, whole);
            split.push(SplitPhi { incoming, parts });
        }
    }

    fn connect_phi(&mut self, phi: &SplitPhi) {
        for &(offset, part) in &phi.parts {
            let mut incoming = phi.incoming.clone();
            for (pred, value) in &mut incoming {
                self.out.block = *pred;
                *value = self.extract(self.ty(part), self.function().resolve(*value), offset);
            }
            self.out.function.set_incoming(part, &incoming);
        }
    }
}

fn has_second_result(op: Op) -> bool {
    (Op::UAddO..=Op::USubE).contains(&op) || op == Op::FFrexp
}

/// The actions.
impl Legalizer<'_> {
    fn widen(&mut self, value: Value, extend: Op) -> Value {
        let inst = self.function()[value];
        let wide = Type::int(inst.ty.bits().next_multiple_of(32));
        let args: Values = self.args(value).into_iter().map(|arg| self.resize(extend, wide, arg)).collect();
        let result = self.emit(inst.op, wide, &args, inst.imm, inst.flags & Flags::EXACT);
        self.extract(inst.ty, result, 0)
    }

    fn promote(&mut self, value: Value) -> Value {
        let inst = self.function()[value];
        let mut args = self.args(value);
        for arg in &mut args {
            if self.ty(*arg).is_float() {
                *arg = self.cast(Op::FpExt, Type::F32, *arg);
            }
        }
        if !inst.ty.is_float() {
            return self.emit(inst.op, inst.ty, &args, inst.imm, inst.flags);
        }
        let result = self.emit(inst.op, Type::F32, &args, inst.imm, inst.flags);
        if inst.ty == Type::BF16 && (Op::FCanonicalize..=Op::FRound).contains(&inst.op) {
            // These results fit a bfloat exactly.
            return self.extract(inst.ty, result, 16);
        }
        self.emit(Op::FpTrunc, inst.ty, &[result], 0, inst.flags & Flags::NNAN)
    }

    pub fn split(&mut self, value: Value, lanes: u32) -> Value {
        let (inst, args) = (self.function()[value], self.args(value));
        let (mut results, mut seconds) = (Values::new(), Values::new());
        for first in (0..inst.ty.lanes()).step_by(lanes as usize) {
            let count = lanes.min(inst.ty.lanes() - first);
            let mut parts = Values::from_slice(&args);
            for part in &mut parts {
                let ty = self.ty(*part);
                if ty.is_vector() {
                    *part = self.extract(ty.with_lanes(count), *part, first * ty.element_bits());
                }
            }
            self.second = None;
            let result = self.emit(inst.op, inst.ty.with_lanes(count), &parts, inst.imm, inst.flags);
            results.push(result);
            if has_second_result(inst.op) {
                seconds.push(self.second_result(result, Type::I1));
            }
        }
        if let Some(&second) = seconds.first() {
            self.second = Some(self.assemble(inst.ty.with_element(self.ty(second)), &seconds));
        }
        self.assemble(inst.ty, &results)
    }
}

/// Services for expansions.
impl Legalizer<'_> {
    pub fn args(&self, value: Value) -> Values {
        let mut args = Values::new();
        for arg in self.function().args(value) {
            args.push(arg);
        }
        args
    }

    /// How many float divisions have this denominator. One in a loop that the denominator is outside of counts as many.
    pub fn divisions_by(&mut self, denominator: Value) -> u8 {
        let (function, inputs) = (&*self.out.function, self.input_values);
        let counts = self.divisions.get_or_insert_with(|| {
            let (mut counts, shape) = (vec![0u8; inputs], function.shape());
            let divisions = function.values().take(inputs).filter(|&value| function[value].op == Op::FDiv);
            for division in divisions.filter(|&value| function[value].block.index() < function.blocks.len()) {
                let whole = function.arg(division, 1);
                let parts = if function[whole].op == Op::Merge { function.args(whole).collect() } else { vec![whole] };
                for part in parts.into_iter().filter(|part| part.index() < inputs) {
                    let repeats = shape.loops_left(function[division].block, function[part].block).next().is_some();
                    counts[part.index()] = if repeats { u8::MAX } else { counts[part.index()].saturating_add(1) };
                }
            }
            counts
        });
        counts.get(denominator.index()).copied().unwrap_or(0)
    }

    pub fn known(&mut self, value: Value) -> Known {
        self.known.of(self.out.function, value)
    }

    /// The instruction again, on other operands.
    pub fn rebuild(&mut self, value: Value, ty: Type, args: &[Value]) -> Value {
        let inst = self.function()[value];
        self.emit(inst.op, ty, args, inst.imm, inst.flags)
    }

    /// Emits an operation that also gives a carry or an overflow bit.
    pub fn with_carry(&mut self, op: Op, args: &[Value]) -> (Value, Value) {
        self.second = None;
        let result = self.emit(op, self.ty(args[0]), args, 0, Flags::NONE);
        (result, self.second_result(result, Type::I1))
    }

    /// Ends the expansion of an operation that has two results.
    pub fn both(&mut self, first: Value, second: Value) -> Value {
        self.second = Some(second);
        first
    }

    /// Of what was emitted last: what its expansion left, or else a projection of type `ty`.
    fn second_result(&mut self, first: Value, ty: Type) -> Value {
        self.second.take().unwrap_or_else(|| self.out.result(ty, first, 1))
    }

    /// Records the first refusal, and returns a stand-in so that the walk can go on.
    #[cold]
    pub fn refuse(&mut self, value: Value, message: String) -> Value {
        self.refusal.get_or_insert(Diagnostic::at(self.out.loc, message));
        self.out.function.undef(self.ty(value))
    }

    #[cold]
    pub fn unsupported(&mut self, value: Value) -> Value {
        let inst = self.function()[value];
        self.refuse(value, format!("`{}` is not supported on {}", inst.op.name(), inst.ty))
    }
}
