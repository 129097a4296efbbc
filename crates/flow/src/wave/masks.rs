//! Turns the planned actions into scalar instructions, and scalar phis into variables.
//!
//! A uniform phi is assigned at the end of each lane predecessor. A mask phi is merged there instead, so that lanes which
//! came earlier keep their bits: `phi = phi & ~exec | value & exec`, of which constants leave little.

use smallvec::SmallVec;
use wavec_base::Block;
use wavec_isa::{Form, Kind, Op, Reg, Target};
use wavec_mach::convention::is_preserved_vgpr;
use wavec_mach::{Bank, Function, Inst, Opcode, Operand, Part};

use super::rejoin::Rejoin;
use super::route::{Action, Lanes, Plan};
use super::variables::{Variable, Variables};

const NO_LANES: Operand = Operand::Const(0);

/// For wave32 and for wave64.
type Ops = [Op; 2];
const MOV: Ops = [Op::S_MOV_B32, Op::S_MOV_B64];
const AND: Ops = [Op::S_AND_B32, Op::S_AND_B64];
const OR: Ops = [Op::S_OR_B32, Op::S_OR_B64];
const AND_NOT: Ops = [Op::S_AND_NOT1_B32, Op::S_AND_NOT1_B64];
const OR_NOT: Ops = [Op::S_OR_NOT1_B32, Op::S_OR_NOT1_B64];
const AND_SAVE: Ops = [Op::S_AND_SAVEEXEC_B32, Op::S_AND_SAVEEXEC_B64];
const XOR_SAVE: Ops = [Op::S_XOR_SAVEEXEC_B32, Op::S_XOR_SAVEEXEC_B64];

/// What is kept for a lane block.
#[derive(Default)]
struct State {
    phis: Vec<(Inst, Variable)>,
    /// The lanes that wait for it.
    pending: Option<Variable>,
    saved: Operand,
    is_scanned: bool,
}

struct Emitter<'a, 'shape> {
    function: &'a mut Function,
    plan: &'a Plan,
    variables: &'a mut Variables<'shape>,
    states: Vec<State>,
    /// Masks that are clear in the inactive lanes of the block that defines them, with that block.
    clean: Vec<Option<Block>>,
    block: Block,
    dwords: u8,
    exec: Operand,
    all_lanes: Operand,
    /// The lanes that entered the function, if there are tickets.
    entered: Operand,
}

pub fn emit(function: &mut Function, target: &Target, plan: &Plan, variables: &mut Variables) {
    let wave_size = target.wave_size();
    let mut emitter = Emitter {
        function,
        plan,
        variables,
        states: plan.places.iter().map(|_| State::default()).collect(),
        clean: Vec::new(),
        block: Block::ENTRY,
        dwords: target.mask_dwords(),
        exec: Operand::Reg(target.exec()),
        all_lanes: Operand::Const(u64::MAX >> (64 - wave_size)),
        entered: Operand::None,
    };
    emitter.declare_variables();
    for (block, node) in &plan.nodes {
        emitter.block = block;
        if let Some(lane) = node.lane {
            emitter.read_phis(lane);
            if plan.saves[lane.index()] && emitter.function.blocks[block].lane_split.is_none() {
                emitter.states[lane.index()].saved = emitter.compute(MOV, &[emitter.exec]);
            }
        }
        node.actions.iter().for_each(|&action| emitter.perform(action));
    }
}

/// One that no operand is bound to, and that neither a kernel's ids nor a call destroy.
fn unpinned_vgpr(function: &Function) -> Reg {
    let pins: Vec<Reg> = function.operands.iter().filter_map(|operand| operand.part()?.pin).collect();
    let is_alone = function.kernel && !function.uses_stack;
    let suits = |&reg: &Reg| (is_alone || is_preserved_vgpr(reg.index)) && !pins.iter().any(|pin| pin.overlaps(reg));
    (3..)
        .map(|index| Reg::vgpr(index, 1))
        .find(suits)
        .expect("numbers past the file are free, and the encoder refuses them")
}

impl Emitter<'_, '_> {
    fn declare_variables(&mut self) {
        let mut parked_in = vec![SmallVec::<[Block; 4]>::new(); self.states.len()];
        let mut fed_in = parked_in.clone();
        for (block, node) in &self.plan.nodes {
            for action in &node.actions {
                match action {
                    Action::Feed { to, .. } => fed_in[to.index()].push(block),
                    Action::Park { target, .. } => parked_in[target.index()].push(block),
                    _ => {}
                }
            }
        }
        self.declare_waiting_lanes(&parked_in);
        for (block, node) in &self.plan.nodes {
            let Some(lane) = node.lane.map(Block::index).filter(|&lane| !fed_in[lane].is_empty()) else { continue };
            let is_scalar = |phi: &mut Inst| matches!(phi.opcode, Opcode::UniformPhi | Opcode::MaskPhi);
            let phis: Vec<Inst> = self.function.blocks[block].phis.extract_if(.., is_scalar).collect();
            for phi in phis {
                let result = self.result_of(&phi);
                let variable =
                    self.variables.declare(result.dwords, Operand::Undef(result.dwords), &fed_in[lane], &[block]);
                self.variables.name_phi(variable, self.plan.entries[lane], result);
                self.states[lane].phis.push((phi, variable));
            }
        }
    }

    fn declare_waiting_lanes(&mut self, parked_in: &[SmallVec<[Block; 4]>]) {
        for (block, node) in self.plan.nodes.iter().rev() {
            for &action in &node.actions {
                let (Action::Restore(lane) | Action::Add(lane)) = action else { continue };
                if self.plan.rejoins[lane.index()] == Rejoin::Pending {
                    let variable = self.variables.declare(self.dwords, NO_LANES, &parked_in[lane.index()], &[block]);
                    self.states[lane.index()].pending = Some(variable);
                } else if self.plan.rejoins[lane.index()] == Rejoin::Numbered && self.function.tickets.is_none() {
                    self.function.tickets = Some(unpinned_vgpr(self.function));
                    self.entered = self.compute(MOV, &[self.exec]);
                    self.hand_out_tickets(Block::ENTRY);
                }
            }
        }
    }

    /// Makes the active lanes wait for a lane block. No lane waits for the entry.
    fn hand_out_tickets(&mut self, lane: Block) {
        let tickets = Operand::Reg(self.function.tickets.expect("some block is numbered"));
        self.push(Op::V_MOV_B32, tickets, &[Operand::Const(lane.0.into())]);
    }

    /// Activates the lanes that hold a block's number, and no others.
    fn call_tickets(&mut self, lane: Block) {
        let tickets = Operand::Reg(self.function.tickets.expect("some block is numbered"));
        let [number, holders] = [1, self.dwords].map(|dwords| self.function.new_temp(Bank::Scalar, dwords).into());
        self.assign(MOV, self.exec, &[self.entered]);
        self.push(Op::S_MOV_B32, number, &[Operand::Const(lane.0.into())]);
        self.push(Op::V_CMP_EQ_U32, holders, &[number, tickets]).form = Form::Vop3;
        self.assign(MOV, self.exec, &[holders]);
        self.hand_out_tickets(Block::ENTRY);
    }

    fn result_of(&self, phi: &Inst) -> Part {
        self.function.defs(phi)[0].part().expect("a phi defines a temporary")
    }

    /// Defines the results of scalar phis: by a wave phi where the edges meet, or else by a copy.
    fn read_phis(&mut self, lane: Block) {
        let mut copies = Vec::new();
        for &(phi, variable) in &self.states[lane.index()].phis {
            let result = self.result_of(&phi);
            let value = self.variables.read(self.function, variable, self.block);
            let sources: SmallVec<[Operand; 4]> = match value {
                _ if value == result.into() => continue,
                Operand::Const(bits) => {
                    let dword = |index: u8| Operand::Const(bits.unbounded_shr(32 * u32::from(index)) & 0xffff_ffff);
                    (0..result.dwords).map(dword).collect()
                }
                _ => SmallVec::from_slice(&[value]),
            };
            copies.push(self.function.new_inst(Opcode::Collect, &[result.into()], &sources));
        }
        self.function.blocks[self.block].insts.splice(..0, copies);
    }

    fn assign(&mut self, ops: Ops, result: Operand, sources: &[Operand]) {
        self.push(ops[usize::from(self.dwords) - 1], result, sources);
    }

    fn push(&mut self, op: Op, result: Operand, sources: &[Operand]) -> &mut Inst {
        let inst = self.function.new_inst(Opcode::Real(op), &[result], sources);
        self.function.blocks[self.block].insts.push_mut(inst)
    }

    fn compute(&mut self, ops: Ops, sources: &[Operand]) -> Operand {
        let result = self.function.new_temp(Bank::Scalar, self.dwords).into();
        self.assign(ops, result, sources);
        result
    }

    fn split_of(&self, lane: Block) -> Operand {
        self.function.blocks[self.plan.places[lane.index()]].lane_split.expect("a divergent branch has a mask").into()
    }

    fn waiting(&mut self, lane: Block) -> Operand {
        match (self.plan.rejoins[lane.index()], self.states[lane.index()].pending) {
            (Rejoin::Saved(dominator), _) => self.states[dominator.index()].saved,
            (_, pending) => self.variables.read(self.function, pending.expect("lanes were parked"), self.block),
        }
    }

    fn is_numbered(&self, lane: Block) -> bool {
        self.plan.rejoins[lane.index()] == Rejoin::Numbered
    }

    fn perform(&mut self, action: Action) {
        let exec = self.exec;
        match action {
            Action::Feed { from, to } => self.feed(from, to),
            Action::Park { lanes, target } => self.park(lanes, target),
            Action::Narrow(lane, side) => {
                let mask = self.split_of(lane);
                if self.plan.saves[lane.index()] {
                    self.states[lane.index()].saved = self.compute([AND_SAVE, XOR_SAVE][side], &[mask]);
                } else if side == 0 {
                    self.assign(MOV, exec, &[mask]);
                } else {
                    self.assign(AND_NOT, exec, &[exec, mask]);
                }
            }
            Action::Clear => self.assign(MOV, exec, &[NO_LANES]),
            Action::Restore(lane) if self.is_numbered(lane) => self.call_tickets(lane),
            Action::Add(lane) if self.is_numbered(lane) => {
                let active = self.compute(MOV, &[exec]);
                self.call_tickets(lane);
                self.assign(OR, exec, &[exec, active]);
            }
            Action::Restore(lane) => {
                let waiting = self.waiting(lane);
                self.assign(MOV, exec, &[waiting]);
            }
            Action::Add(lane) => {
                let waiting = self.waiting(lane);
                self.assign(OR, exec, &[exec, waiting]);
            }
        }
    }

    fn park(&mut self, lanes: Lanes, target: Block) {
        let new = match lanes {
            Lanes::All => self.exec,
            Lanes::Side(lane, 0) => self.split_of(lane),
            Lanes::Side(lane, _) => self.compute(AND_NOT, &[self.exec, self.split_of(lane)]),
        };
        if !self.is_numbered(target) {
            let variable = self.states[target.index()].pending.expect("lanes are fetched where they are parked");
            let both = match self.variables.read(self.function, variable, self.block) {
                NO_LANES if new == self.exec => self.compute(MOV, &[new]),
                NO_LANES => new,
                waiting => self.compute(OR, &[waiting, new]),
            };
            self.variables.write(variable, self.block, both);
        } else if new == self.exec {
            self.hand_out_tickets(target);
        } else {
            let active = self.compute(AND_SAVE, &[new]);
            self.hand_out_tickets(target);
            self.assign(MOV, self.exec, &[active]);
        }
    }

    fn feed(&mut self, from: Block, to: Block) {
        let preds = &self.function.blocks[self.plan.places[to.index()]].lane_preds;
        let entry = preds.iter().position(|&pred| pred == self.plan.places[from.index()]).expect("a lane edge");
        for index in 0..self.states[to.index()].phis.len() {
            let (phi, variable) = self.states[to.index()].phis[index];
            let mut value = self.function.sources(&phi)[entry];
            if phi.opcode == Opcode::MaskPhi {
                if matches!(value, Operand::Const(1..)) {
                    value = self.all_lanes;
                }
                // All lanes that take a back edge are active at the latch, so there are no earlier ones.
                if to > from {
                    value = self.merge_mask(variable, value, from);
                }
            }
            self.variables.write(variable, self.block, value);
        }
    }

    fn merge_mask(&mut self, variable: Variable, value: Operand, from: Block) -> Operand {
        let (old, exec) = (self.variables.read(self.function, variable, self.block), self.exec);
        match (old, value) {
            (Operand::Undef(_), _) => value,
            (_, Operand::Undef(_)) => old,
            _ if old == value => old,
            (NO_LANES, Operand::Const(_)) => self.compute(MOV, &[exec]),
            (_, NO_LANES) => self.compute(AND_NOT, &[old, exec]),
            (_, Operand::Const(_)) => self.compute(OR, &[old, exec]),
            _ if old == self.all_lanes => self.compute(OR_NOT, &[value, exec]),
            _ => {
                let active = if self.is_clean(value, from) { value } else { self.compute(AND, &[value, exec]) };
                if old == NO_LANES {
                    return active;
                }
                let inactive = self.compute(AND_NOT, &[old, exec]);
                self.compute(OR, &[inactive, active])
            }
        }
    }

    /// Whether a mask is known to be clear in the inactive lanes of a lane block.
    fn is_clean(&mut self, mask: Operand, lane: Block) -> bool {
        let function = &*self.function;
        self.clean.resize(function.temps.len(), None);
        let holds = |clean: &[Option<Block>], mask: Operand| {
            mask == self.exec || mask.temp().is_some_and(|temp| clean[temp.index()] == Some(lane))
        };
        if !std::mem::replace(&mut self.states[lane.index()].is_scanned, true) {
            for inst in &function.blocks[self.plan.places[lane.index()]].insts {
                let (Some(op), Some(result)) = (inst.op(), function.defs(inst).first().and_then(|def| def.temp()))
                else {
                    continue;
                };
                let mut sources = function.sources(inst).iter().map(|&source| holds(&self.clean, source));
                let wide = usize::from(self.dwords) - 1;
                let is_clean = match op {
                    _ if op == AND[wide] => sources.any(|clean| clean),
                    _ if op == OR[wide] => sources.all(|clean| clean),
                    _ if op == AND_NOT[wide] => sources.next() == Some(true),
                    _ => op.info().defs().first().is_some_and(|def| def.kind == Kind::LaneMask),
                };
                if is_clean {
                    self.clean[result.index()] = Some(lane);
                }
            }
        }
        holds(&self.clean, mask)
    }
}
