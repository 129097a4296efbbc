//! Writes the physical instructions: the function's own, and those of moves and spills, as wide as the target allows.

mod frame;

use wavec_base::Loc;
use wavec_isa::{self as isa, Extra, Feature, File, Flags, Form, Op, OperandType, Reg, Target};
use wavec_mach::assembly::{PlacedStatement, Placeholder};
use wavec_mach::code::{Code, CodeBlock, Fixup, Item, Usage};
use wavec_mach::convention::{FRAME_POINTER, RETURN_ADDRESS, STACK_POINTER};
use wavec_mach::{Block, Condition, Function, Inst, Opcode, Operand, Terminator};

use crate::assign::VCC;
use crate::layout::{Layout, Spot};
use crate::sequence::{Action, Actions};
use crate::set::RegSet;

pub fn emit(function: &Function, target: &Target, layout: &mut Layout, actions: &Actions) -> Code {
    let named = layout.assignments[0].used;
    let frame = (!function.kernel).then_some(if function.uses_stack { FRAME_POINTER } else { STACK_POINTER });
    let mut emitter =
        Emitter { function, target, layout, items: Vec::new(), loc: Loc::UNKNOWN, named, frame, assembly: Vec::new() };
    let blocks = function.blocks.keys().map(|block| emitter.block(block, actions.of(block))).collect();
    let assembly = emitter.assembly;
    let (named, ends, slots) = (emitter.named, layout.ends(), layout.scratch_slots(function));
    let [scalar, vector, accumulator] = &layout.assignments;
    let usage = Usage {
        uses_stack: function.uses_stack,
        sgprs: ends.sgprs.max((named & RegSet::below(VCC)).end()),
        vgprs: ends.vgprs,
        agprs: ends.agprs,
        vcc: named.meets(RegSet::window(VCC, 2)),
        spilled_sgprs: scalar.spilled_cells,
        spilled_vgprs: vector.spilled_cells + accumulator.spilled_cells,
        frame_bytes: if slots == 0 { function.frame_bytes } else { slot_offset(function, slots) },
    };
    Code {
        name: function.name.clone(),
        kernel: function.kernel,
        blocks,
        usage,
        symbols: function.symbols.clone(),
        assembly,
    }
}

fn slot_offset(function: &Function, slot: u32) -> u32 {
    function.frame_bytes.next_multiple_of(4) + 4 * slot
}

fn constant(bits: u32) -> isa::Operand {
    isa::Operand::Const(bits.into())
}

/// The spot of the next dword.
fn next(spot: Spot) -> Option<Spot> {
    match spot {
        Spot::Scratch(slot) => Some(Spot::Scratch(slot + 1)),
        Spot::Reg(reg) => Some(Spot::Reg(reg.part(1, 1))),
        Spot::Lane(_) | Spot::Const(_) => None,
    }
}

struct Emitter<'a> {
    function: &'a Function,
    target: &'a Target,
    layout: &'a mut Layout,
    items: Vec<Item>,
    loc: Loc,
    /// The scalar registers that the code names.
    named: RegSet,
    assembly: Vec<PlacedStatement>,
    /// What a callee's slots are relative to.
    frame: Option<Reg>,
}

impl Emitter<'_> {
    fn block(&mut self, block: Block, mut actions: &[Action]) -> CodeBlock {
        let data = &self.function.blocks[block];
        // Waits and hints will be inserted.
        let copies = data.insts.iter().filter(|inst| inst.opcode == Opcode::Collect).count();
        self.items.reserve_exact((actions.len() - copies) * 11 / 8);
        self.loc = data.insts.first().map_or(Loc::UNKNOWN, |inst| inst.loc);
        while let Some(&action) = actions.first() {
            let taken = match action {
                Action::Inst(index) => {
                    self.instruction(block, &data.insts[index as usize]);
                    self.loc = data.insts.get(index as usize + 1).map_or(self.loc, |next| next.loc);
                    1
                }
                Action::Masked { mask, side, count } => {
                    let on_scc = matches!(
                        data.terminator,
                        Terminator::Branch { condition: Condition::SccSet | Condition::SccClear, .. }
                    );
                    assert!(!on_scc, "{block} has both a lane_split and a uniform branch");
                    self.masked(mask, side, &actions[1..][..count as usize]);
                    1 + count as usize
                }
                Action::Enter => {
                    self.enter();
                    1
                }
                Action::Leave => {
                    self.leave();
                    1
                }
                Action::Move { to: Spot::Scratch(_) | Spot::Lane(_), .. }
                | Action::Move { from: Spot::Scratch(_) | Spot::Lane(_), .. } => {
                    let (first, taken) = (self.items.len(), self.transfer(actions));
                    self.items[first..].iter_mut().for_each(|item| item.is_spill = true);
                    taken
                }
                Action::Move { .. } | Action::Swap(..) => self.transfer(actions),
            };
            actions = &actions[taken..];
        }
        CodeBlock { items: std::mem::take(&mut self.items), terminator: data.terminator }
    }

    #[inline]
    fn push(&mut self, op: Op, defs: &[isa::Operand], sources: &[isa::Operand]) -> &mut Item {
        self.items.push_mut(Item { loc: self.loc, ..isa::Inst::new(op, defs, sources).into() })
    }

    fn note(&mut self, reg: Reg) {
        if reg.file == File::Sgpr {
            self.named |= RegSet::window(reg.index.into(), reg.dwords.into());
        }
    }

    #[inline(always)]
    fn operand(&mut self, index: usize) -> isa::Operand {
        match self.function.operands[index] {
            Operand::Temp(part) => self.layout.reg_of(self.function, part, index).into(),
            Operand::Const(bits) => isa::Operand::Const(bits),
            Operand::Reg(reg) => {
                self.note(reg);
                reg.into()
            }
            Operand::None | Operand::Undef(_) => isa::Operand::None,
        }
    }

    fn assembly(&mut self, block: Block, inst: &Inst, number: u32) {
        let statement = &self.function.assembly[number as usize];
        let placed = |operand| Placeholder::Fixed(self.layout.reg(self.function, operand).expect("a register"));
        let placeholders = statement.placeholders.iter().map(|&placeholder| match placeholder {
            Placeholder::Def(index) => placed(inst.def_range().start + usize::from(index)),
            Placeholder::Source(index) => placed(inst.source_range().start + usize::from(index)),
            known => known,
        });
        let (position, text, placeholders) = (self.items.len(), statement.text.clone(), placeholders.collect());
        self.assembly.push(PlacedStatement { block, position, text, placeholders, memory: inst.memory, loc: inst.loc });
    }

    fn instruction(&mut self, block: Block, inst: &Inst) {
        let op = match inst.opcode {
            Opcode::Real(op) => op,
            Opcode::Address(symbol) => return self.address(inst, symbol),
            Opcode::Assembly(number) => return self.assembly(block, inst, number),
            Opcode::Call => {
                self.note(RETURN_ADDRESS);
                self.transfer_exposed_vgprs(true);
                let callee = self.operand(inst.source_range().start);
                self.push(Op::S_SWAPPC_B64, &[RETURN_ADDRESS.into()], &[callee]).memory = inst.memory;
                return self.transfer_exposed_vgprs(false);
            }
            Opcode::Return => {
                self.note(RETURN_ADDRESS);
                self.push(Op::S_SETPC_B64, &[], &[RETURN_ADDRESS.into()]).memory = inst.memory;
                return;
            }
            _ => return,
        };
        let (info, position) = (op.info(), self.items.len());
        // An item is large, so it is filled where it stays.
        let item = self.push(op, &[], &[]);
        (item.inst.form, item.inst.mods, item.memory, item.loc) = (inst.form, inst.mods, inst.memory, inst.loc);
        for (def, index) in inst.def_range().enumerate() {
            self.items[position].inst.defs[def] = self.operand(index);
        }
        // Sources beyond the table's are implicit, such as the VCC of `v_div_fmas`.
        let sources = inst.source_range().start..inst.source_range().end - usize::from(inst.keeps);
        for (source, index) in sources.clone().enumerate().take(info.srcs().len().min(4)) {
            self.items[position].inst.srcs[source] = self.operand(index);
        }
        if info.has(Flags::SCALED) && sources.len() > 4 {
            self.items[position].inst.extra = Extra::from_scale(self.operand(sources.start + 4));
        }
        if info.unit == isa::Unit::Image && sources.len() > info.srcs().len() {
            let more = sources.clone().skip(info.srcs().len()).filter_map(|index| self.operand(index).reg());
            self.items[position].inst.extra =
                Extra::addresses(&more.collect::<Vec<_>>()).expect("further addresses are VGPRs");
        }
        let physical = &mut self.items[position].inst;
        // Selection leaves out a tied source whose value does not matter.
        if let (Some(tied), isa::Operand::Reg(_)) = (info.tied.map(usize::from), physical.defs[0])
            && physical.srcs[tied].is_none()
        {
            physical.srcs[tied] = physical.defs[0];
        }
    }

    fn address(&mut self, inst: &Inst, symbol: u32) {
        let pair = self.layout.reg(self.function, inst.def_range().start).expect("an address has a result");
        let [low, high] = [0, 1].map(|dword| isa::Operand::Reg(pair.part(dword, 1)));
        self.push(Op::S_GETPC_B64, &[pair.into()], &[]);
        if self.target.has(Feature::GetPcZeroExtends) {
            self.push(Op::S_SEXT_I32_I16, &[high], &[high]);
        }
        for (op, half, fixup) in
            [(Op::S_ADD_CO_U32, low, Fixup::Low(symbol)), (Op::S_ADD_CO_CI_U32, high, Fixup::High(symbol))]
        {
            let item = self.push(op, &[half], &[half, constant(0)]);
            (item.fixup, item.inst.mods.literal) = (Some(fixup), 1 << 1);
        }
    }

    /// Runs moves in the lanes of one side of a divergent branch.
    fn masked(&mut self, mask: Reg, side: u8, mut actions: &[Action]) {
        let (exec, mask) = (isa::Operand::Reg(self.target.exec()), isa::Operand::Reg(mask));
        let switches: &[_] = if side == 0 { &[(mask, exec), (exec, mask)] } else { &[(exec, mask)] };
        let selects: Option<Vec<_>> = actions.iter().map(|&action| self.as_select(action)).collect();
        if let Some(selects) = selects.filter(|selects| selects.len() <= 4 * switches.len()) {
            for (to, from) in selects {
                let sources = if side == 0 { [to, from, mask] } else { [from, to, mask] };
                self.push(Op::V_CNDMASK_B32, &[to], &sources).inst.form = Form::Vop3;
            }
            return;
        }
        // The mask lies within EXEC, so their difference is the other side. Each switch undoes itself.
        let xor = if self.target.is_wave32() { Op::S_XOR_B32 } else { Op::S_XOR_B64 };
        for &(to, other) in switches {
            self.push(xor, &[to], &[to, other]);
        }
        while !actions.is_empty() {
            actions = &actions[self.transfer(actions)..];
        }
        for &(to, other) in switches.iter().rev() {
            self.push(xor, &[to], &[to, other]);
        }
    }

    fn as_select(&self, action: Action) -> Option<(isa::Operand, isa::Operand)> {
        match action {
            Action::Move { to: Spot::Reg(to), from } if to.file == File::Vgpr => match from {
                Spot::Reg(from) if from.file == File::Vgpr => Some((to.into(), from.into())),
                Spot::Const(bits) if self.target.is_inline_constant(bits.into(), OperandType::B32) => {
                    Some((to.into(), constant(bits)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Emits the first of some moves, with as many of the next as one instruction covers. Returns how many that is.
    fn transfer(&mut self, actions: &[Action]) -> usize {
        let (to, from) = match actions[0] {
            Action::Move { to, from } => (to, from),
            Action::Swap(one, other) => {
                self.swap(one.into(), other.into());
                return 1;
            }
            _ => unreachable!("not a move"),
        };
        let following = std::iter::successors(Some((to, from)), |&(to, from)| next(to).zip(next(from)));
        let run = actions
            .iter()
            .zip(following)
            .take(4)
            .take_while(|&(&action, (to, from))| action == Action::Move { to, from })
            .count();
        match (to, from) {
            (Spot::Scratch(slot), Spot::Reg(reg)) => return self.scratch(slot, reg, run, true),
            (Spot::Reg(reg), Spot::Scratch(slot)) => return self.scratch(slot, reg, run, false),
            (Spot::Lane(slot), _) => {
                let (vgpr, lane) = self.lane(slot);
                self.push(Op::V_WRITELANE_B32, &[vgpr], &[source(from), lane, vgpr]);
            }
            (Spot::Reg(reg), Spot::Lane(slot)) => {
                let (vgpr, lane) = self.lane(slot);
                self.push(Op::V_READLANE_B32, &[reg.into()], &[vgpr, lane]);
            }
            (Spot::Reg(reg), _) => {
                if self.move_pair(reg, from, actions.get(1)).is_some() {
                    return 2;
                }
                let op = match (reg.file, from.file()) {
                    (File::Sgpr, _) => Op::S_MOV_B32,
                    (File::Vgpr, Some(File::Agpr)) => Op::V_ACCVGPR_READ_B32,
                    (File::Vgpr, _) => Op::V_MOV_B32,
                    (File::Agpr, Some(File::Agpr)) => Op::V_ACCVGPR_MOV_B32,
                    (File::Agpr, _) => Op::V_ACCVGPR_WRITE_B32,
                };
                self.push(op, &[reg.into()], &[source(from)]);
            }
            _ => unreachable!("no instruction moves {from:?} to {to:?}"),
        }
        1
    }

    fn swap(&mut self, one: isa::Operand, other: isa::Operand) {
        if self.target.supports(Op::V_SWAP_B32) {
            self.push(Op::V_SWAP_B32, &[one, other], &[other, one]);
        } else {
            for to in [one, other, one] {
                self.push(Op::V_XOR_B32, &[to], &[one, other]);
            }
        }
    }

    fn move_pair(&mut self, to: Reg, from: Spot, second: Option<&Action>) -> Option<()> {
        let Some(&Action::Move { to: second_to, from: second_from }) = second else { return None };
        if !to.index.is_multiple_of(2) || Some(second_to) != next(Spot::Reg(to)) {
            return None;
        }
        let source = match (from, second_from) {
            (Spot::Reg(low), _)
                if low.index % 2 == 0
                    && low.file != File::Agpr
                    && low != Reg::M0
                    && Some(second_from) == next(from) =>
            {
                isa::Operand::Reg(Reg { dwords: 2, ..low })
            }
            (Spot::Const(low), Spot::Const(high)) => {
                let bits = u64::from(high) << 32 | u64::from(low);
                let fits =
                    self.target.is_inline_constant(bits, OperandType::B64) || to.file == File::Sgpr && bits >> 31 == 0;
                fits.then_some(isa::Operand::Const(bits))?
            }
            _ => return None,
        };
        let def = [Reg { dwords: 2, ..to }.into()];
        match to.file {
            File::Sgpr => self.push(Op::S_MOV_B64, &def, &[source]),
            File::Vgpr if self.target.supports(Op::V_MOV_B64) => self.push(Op::V_MOV_B64, &def, &[source]),
            File::Vgpr if self.target.supports(Op::V_PK_MOV_B32) && source.constant().is_none_or(|bits| bits == 0) => {
                let item = self.push(Op::V_PK_MOV_B32, &def, &[source, source]);
                item.inst.mods.op_sel = if source.reg().is_some() { 0b10 } else { 0 };
                item
            }
            _ => return None,
        };
        Some(())
    }

    fn lane(&self, slot: u32) -> (isa::Operand, isa::Operand) {
        let lanes = self.target.wave_size();
        (self.layout.lane_vgprs[(slot / lanes) as usize].into(), constant(slot % lanes))
    }
}

fn source(spot: Spot) -> isa::Operand {
    match spot {
        Spot::Reg(reg) => reg.into(),
        Spot::Const(bits) => constant(bits),
        Spot::Scratch(_) | Spot::Lane(_) => unreachable!("{spot:?} is not an operand"),
    }
}
