//! Proves that every operand holds the value that the function names there.
//!
//! Each use makes a claim, such as "v3 holds %7", which is traced backwards. A move passes the claim to its source, a
//! phi to the value of each edge, and the defining instruction settles it; any other write to that place refutes it.
//! Claims about scalar places follow the wave CFG and the others the lane CFG. A block handles each claim once, so
//! loops converge. Only the cells' numbering is shared with allocation. Operand constraints are checked on the way.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavec_isa::{Flags, Reg, Target, Unit};
use wavec_mach::{Bank, Block, Function, Inst, Opcode, Operand};

use crate::Liveness;
use crate::layout::{Layout, Spot};
use crate::liveness::preds;
use crate::sequence::{Action, Actions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Cell(usize),
    Const(u32),
    /// Whatever a register that is not allocated holds when it is copied.
    Fixed(Reg),
    Undef,
}

/// A claim at a block's end. Those about vector places are made for the lanes that go to one successor.
type Claim = (Spot, Value, Option<Block>);

struct Checker<'a> {
    function: &'a Function,
    target: &'a Target,
    liveness: &'a Liveness,
    layout: &'a Layout,
    /// What each cell is, once copies are seen through.
    values: Vec<Value>,
    claims: FxHashMap<Spot, SmallVec<[Value; 2]>>,
    seen: FxHashSet<(Block, Claim)>,
    waiting: Vec<Vec<Claim>>,
    block: Block,
}

pub fn check(function: &Function, target: &Target, liveness: &Liveness, layout: &Layout, actions: &Actions) {
    let mut checker = Checker {
        function,
        target,
        liveness,
        layout,
        values: (0..liveness.cell_count()).map(Value::Cell).collect(),
        claims: FxHashMap::default(),
        seen: FxHashSet::default(),
        waiting: vec![Vec::new(); function.blocks.len()],
        block: Block::ENTRY,
    };
    checker.resolve_copies();
    let mut first_round = true;
    while first_round || checker.waiting.iter().any(|claims| !claims.is_empty()) {
        for block in function.blocks.keys().rev() {
            if first_round || !checker.waiting[block.index()].is_empty() {
                checker.trace_block(block, actions.of(block), first_round);
            }
        }
        first_round = false;
    }
}

impl Checker<'_> {
    fn fail(&self, what: std::fmt::Arguments<'_>) -> ! {
        panic!("wrong register allocation in {} of `{}`: {what}", self.block, self.function.name)
    }

    fn dwords(&self, operand: Operand, constant_dwords: u8) -> Vec<Value> {
        match operand {
            Operand::Temp(part) => self.values[self.liveness.cells(part)].to_vec(),
            Operand::Const(bits) => (0..constant_dwords)
                .map(|dword| Value::Const(bits.checked_shr(32 * u32::from(dword)).unwrap_or(0) as u32))
                .collect(),
            Operand::Reg(Reg::NULL) => vec![Value::Const(0)],
            Operand::Reg(reg) => (0..reg.dwords).map(|dword| Value::Fixed(reg.part(dword, 1))).collect(),
            Operand::Undef(dwords) => vec![Value::Undef; dwords.into()],
            Operand::None => Vec::new(),
        }
    }

    fn resolve_copies(&mut self) {
        use wavec_isa::{Form, Op};
        let function = self.function;
        for data in function.blocks.values() {
            let lone_phis = data.phis.iter().filter(|phi| function.sources(phi).len() == 1);
            for inst in lone_phis.chain(&data.insts) {
                let Some(def) = function.defs(inst).first().and_then(|def| def.part()) else { continue };
                let constant_dwords = match (inst.opcode, function.sources(inst)) {
                    (Opcode::Collect, _) => 1,
                    (Opcode::LanePhi | Opcode::WavePhi, _) => def.dwords,
                    (
                        Opcode::Real(Op::V_MOV_B32 | Op::S_MOV_B32 | Op::S_MOV_B64 | Op::V_MOV_B64),
                        [Operand::Const(_)],
                    ) if matches!(inst.form, Form::Short | Form::Vop3) => def.dwords,
                    _ => continue,
                };
                let dwords: Vec<_> =
                    function.sources(inst).iter().flat_map(|&source| self.dwords(source, constant_dwords)).collect();
                self.values[self.liveness.cells(def)].copy_from_slice(&dwords);
            }
        }
    }

    fn claim(&mut self, spot: Spot, value: Value) {
        match (spot, value) {
            (_, Value::Undef) => {}
            (Spot::Const(bits), _) if value == Value::Const(bits) => {}
            (Spot::Const(bits), _) => self.fail(format_args!("{bits:#x} is taken for {value:?}")),
            (Spot::Reg(reg), Value::Fixed(fixed)) if reg == fixed => {}
            _ => {
                let values = self.claims.entry(spot).or_default();
                if !values.contains(&value) {
                    values.push(value);
                }
            }
        }
    }

    fn claim_operand(&mut self, operand: Operand, reg: Reg) {
        for (dword, value) in self.dwords(operand, 0).into_iter().enumerate() {
            self.claim(Spot::Reg(reg.part(dword as u8, 1)), value);
        }
    }

    fn trace_block(&mut self, block: Block, actions: &[Action], with_uses: bool) {
        self.block = block;
        let data = &self.function.blocks[block];
        // Edge copies follow the last instruction, and each side of a divergent branch sees its own.
        let (body, tail) = actions.split_at(
            actions.iter().position(|action| matches!(action, Action::Masked { .. })).unwrap_or(actions.len()),
        );
        let waiting = std::mem::take(&mut self.waiting[block.index()]);
        let mut before_tail = Vec::new();
        for succ in data.lane_succs.iter().copied().map(Some).chain([None]) {
            waiting.iter().filter(|claim| claim.2 == succ).for_each(|claim| self.claim(claim.0, claim.1));
            let mut skipped = 0;
            let applies = |action: &&Action| {
                if let Action::Masked { side, count, .. } = **action {
                    skipped = if succ == Some(data.lane_succs[usize::from(side)]) { 0 } else { count };
                    return false;
                }
                std::mem::replace(&mut skipped, 0).checked_sub(1).inspect(|&left| skipped = left).is_none()
            };
            let applied: Vec<&Action> = tail.iter().filter(applies).collect();
            applied.into_iter().rev().for_each(|&action| self.trace(action, false));
            before_tail.extend(self.claims.drain());
        }
        for (spot, values) in before_tail {
            values.into_iter().for_each(|value| self.claim(spot, value));
        }
        for action in tail.iter().filter(|_| with_uses) {
            if let (&Action::Masked { mask, .. }, Some(split)) = (action, data.lane_split) {
                self.claim_operand(split.into(), mask);
            }
        }
        body.iter().rev().for_each(|&action| self.trace(action, with_uses));
        self.pass_to_predecessors();
    }

    fn trace(&mut self, action: Action, with_uses: bool) {
        let mut take = |spot: Spot| self.claims.remove(&spot).unwrap_or_default();
        let passed = match action {
            Action::Inst(index) => {
                return self.trace_instruction(&self.function.blocks[self.block].insts[index as usize], with_uses);
            }
            Action::Move { to, from } => [(from, take(to)), (to, SmallVec::new())],
            Action::Swap(one, other) => {
                [(Spot::Reg(other), take(Spot::Reg(one))), (Spot::Reg(one), take(Spot::Reg(other)))]
            }
            Action::Masked { .. } | Action::Enter | Action::Leave => return,
        };
        for (spot, values) in passed {
            values.into_iter().for_each(|value| self.claim(spot, value));
        }
    }

    fn trace_instruction(&mut self, inst: &Inst, with_uses: bool) {
        if inst.opcode == Opcode::Collect {
            return;
        }
        let (function, layout) = (self.function, self.layout);
        let temps = |range: std::ops::Range<usize>| {
            range.filter_map(move |index| Some((function.operands[index].part()?, layout.reg(function, index)?)))
        };
        for (def, reg) in temps(inst.def_range()) {
            for (cell, dword) in self.liveness.cells(def).zip(0..) {
                let claimed = self.claims.remove(&Spot::Reg(reg.part(dword, 1))).unwrap_or_default();
                if let Some(wrong) = claimed.iter().find(|&&value| value != self.values[cell]) {
                    self.fail(format_args!("{} overwrites {wrong:?} in {reg}", def.temp));
                }
            }
        }
        let is_lost = |spot: &Spot| match *spot {
            Spot::Reg(reg) => !self.function.survives_calls(reg, self.target),
            Spot::Lane(lane) => {
                let holder = layout.lane_vgprs[(lane / self.target.wave_size()) as usize];
                !self.function.survives_calls(holder, self.target) && !layout.exposed_vgprs.contains(&holder)
            }
            Spot::Scratch(_) | Spot::Const(_) => false,
        };
        if let Some(spot) =
            (inst.opcode == Opcode::Call).then(|| self.claims.keys().find(|spot| is_lost(spot))).flatten()
        {
            self.fail(format_args!("a call destroys {spot:?}"));
        }
        if !with_uses {
            return;
        }
        temps(inst.source_range()).for_each(|(part, reg)| self.claim_operand(part.into(), reg));
        for (part, reg) in temps(inst.def_range().start..inst.source_range().end) {
            if part.pin.is_some_and(|pin| pin != reg) || reg.index % self.target.alignment(reg.file, reg.dwords) != 0 {
                self.fail(format_args!("{} may not be in {reg}", part.temp));
            }
        }
        let (Some(op), Some((def, result))) = (inst.op(), temps(inst.def_range()).next()) else { return };
        let (info, sources) = (op.info(), inst.source_range());
        let tied = if inst.keeps { Some(sources.len() - 1) } else { info.tied.map(usize::from) };
        for (index, reg) in
            sources.enumerate().filter_map(|(index, operand)| Some((index, layout.reg(function, operand)?)))
        {
            let exchanges = info.has(Flags::EXCHANGES) && index == 0;
            let accumulates = info.unit == Unit::Matrix && index == 2 && reg == result;
            let right = match tied {
                _ if exchanges => layout.reg(function, inst.def_range().start + 1) == Some(reg),
                Some(tied) if tied == index => reg.unit() == result.unit(),
                _ => !info.has(Flags::EARLY_CLOBBER) || accumulates || !reg.overlaps(result),
            };
            if !right {
                self.fail(format_args!("{} is in {result} and source {index} of its {op} is in {reg}", def.temp));
            }
        }
    }

    fn pass_to_predecessors(&mut self) {
        let (function, block) = (self.function, self.block);
        let data = &function.blocks[block];
        let mut phis = FxHashMap::default();
        for (phi, def) in data.phis.iter().filter_map(|phi| Some((phi, function.defs(phi)[0].part()?))) {
            phis.extend(
                self.liveness.cells(def).enumerate().map(|(dword, cell)| (Value::Cell(cell), (phi, def, dword))),
            );
        }
        for (spot, values) in std::mem::take(&mut self.claims) {
            let preds = preds(data, if spot.is_scalar() { Bank::Scalar } else { Bank::Vector });
            if preds.is_empty() {
                self.fail(format_args!("nothing puts {values:?} in {spot:?}"));
            }
            for (&value, (edge, &pred)) in
                values.iter().flat_map(|value| preds.iter().enumerate().map(move |edge| (value, edge)))
            {
                let incoming = phis
                    .get(&value)
                    .map(|&(phi, def, dword)| self.dwords(function.sources(phi)[edge], def.dwords)[dword]);
                let claim = (spot, incoming.unwrap_or(value), (!spot.is_scalar()).then_some(block));
                if self.seen.insert((pred, claim)) {
                    self.waiting[pred.index()].push(claim);
                }
            }
        }
    }
}
