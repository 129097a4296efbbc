//! One wave's control flow: branches, reconvergence, calls and barriers.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use wavec_base::{Diagnostic, Loc, Result};
use wavec_ir::{AddressSpace, Block, Function, FunctionId, Intrinsic, Op, ParamFlags, Terminator, Value};
use wavec_launch::{Launch, Memory};

use crate::memory::{Pointer, Spaces, Stacks};
use crate::program::{Plan, Program, Turn};
use crate::registers::{Bytes, Cell, Registers};
use crate::step::{Step, further_results};
use crate::{Fallible, Options, lanes_of};

const MAX_CALL_DEPTH: usize = 4096;
/// How long a wave runs before the next has its turn, so that one may wait for another in a loop.
const STEPS_PER_TURN: u32 = 4096;

/// What the waves of a workgroup share.
pub struct Group<'a> {
    pub launch: &'a Launch,
    pub memory: &'a mut Memory,
    pub id: [u32; 3],
    pub lds: Vec<u8>,
    pub static_lds: u32,
    pub dispatch_packet: u64,
    pub queue: u64,
    pub kernarg: u64,
    pub implicitarg: u64,
    pub steps: u64,
    /// How many barriers every live wave has reached.
    pub barriers: u64,
}

struct Frame<'a> {
    id: FunctionId,
    function: &'a Function,
    plan: &'a Plan,
    registers: Registers,
    block: Block,
    next: usize,
    active: u64,
    waiting: BTreeMap<Turn, u64>,
    /// The lanes that have made the call at `next`, which is repeated for each distinct callee.
    called: u64,
    stack_top: usize,
}

impl Frame<'_> {
    fn cell(&self, value: Value) -> Cell {
        self.plan.cells[self.function.resolve(value).index()]
    }

    fn lanes_where(&self, mask: u64, test: impl Fn(u32) -> bool) -> u64 {
        lanes_of(mask).filter(|&lane| test(lane)).fold(0, |mask, lane| mask | 1 << lane)
    }

    /// Sends lanes along an edge. All phis read before any is written.
    fn branch(&mut self, target: Block, mask: u64) {
        if mask == 0 {
            return;
        }
        let function = self.function;
        let phis = function.blocks[target].phis.iter().filter(|&&phi| function[phi].op == Op::Phi);
        let source = |phi| function.incoming_from(phi, self.block).expect("a verified phi");
        let copies: Vec<(Cell, Cell)> = phis.map(|&phi| (self.cell(phi), self.cell(source(phi)))).collect();
        let mut saved = Vec::new();
        for lane in lanes_of(mask) {
            saved.clear();
            copies.iter().for_each(|&(_, from)| saved.extend_from_slice(self.registers.bytes(from, lane)));
            let mut rest = &saved[..];
            for &(to, _) in &copies {
                let bytes;
                (bytes, rest) = rest.split_at(to.ty.bytes() as usize);
                self.registers.set_bytes(to, lane, bytes);
            }
        }
        *self.waiting.entry(self.plan.turn(self.block, target)).or_default() |= mask;
    }

    /// Takes a result of the call that is being made.
    fn receive(&mut self, index: u32, lane: u32, bytes: &[u8]) {
        let call = self.function.blocks[self.block].insts[self.next];
        let first = Some(self.cell(call)).filter(|cell| index == 0 && cell.ty.bits() != 0);
        for cell in first.into_iter().chain(further_results(self.function, self.plan, call, index)) {
            self.registers.set_bytes(cell, lane, bytes);
        }
    }

    fn check_uniform(&self, options: &Options, value: Value) -> Fallible {
        if options.is_uniform.is_some_and(|is_uniform| is_uniform(self.id, value)) {
            let (cell, first) = (self.cell(value), self.active.trailing_zeros());
            let differs = |&lane: &u32| self.registers.bytes(cell, lane) != self.registers.bytes(cell, first);
            if let Some(lane) = lanes_of(self.active).find(differs) {
                return Err(format!("{value} is claimed to be uniform, but differs between lanes {first} and {lane}"));
            }
        }
        Ok(())
    }
}

pub struct Wave<'a> {
    program: &'a Program<'a>,
    index: u32,
    frames: Vec<Frame<'a>>,
    stacks: Stacks,
    /// How many barriers it has reached.
    pub signals: u64,
    /// It is stopped until the other waves have as many signals.
    pub is_waiting: bool,
    /// What each lane's outermost function returned.
    pub returned: Vec<Vec<Vec<u8>>>,
}

impl<'a> Wave<'a> {
    /// `piece` gives the bytes of a lane's parameter piece, by its number.
    pub fn new(
        program: &'a Program<'a>,
        function: FunctionId,
        index: u32,
        active: u64,
        piece: impl Fn(u32, usize) -> Bytes,
    ) -> Result<Self> {
        let lanes = program.options.wave_size;
        let (stacks, returned) = (Stacks::new(lanes), vec![Vec::new(); lanes as usize]);
        let mut wave = Wave { program, index, frames: Vec::new(), stacks, signals: 0, is_waiting: false, returned };
        wave.enter(function, active, piece).map_err(Diagnostic::new)?;
        Ok(wave)
    }

    pub fn is_done(&self) -> bool {
        self.frames.is_empty()
    }

    fn enter(&mut self, id: FunctionId, active: u64, piece: impl Fn(u32, usize) -> Bytes) -> Fallible {
        let function = &self.program.module.functions[id];
        if function.is_declaration() {
            return Err(format!("`@{}` is not defined in this module", function.symbol.name));
        }
        if self.frames.len() == MAX_CALL_DEPTH {
            return Err(format!("calls nest more than {MAX_CALL_DEPTH} deep"));
        }
        let (plan, stack_top) = (self.program.plan(id), self.stacks.top());
        let mut registers = Registers(vec![0; plan.register_bytes]);
        registers.0[..plan.shared.len()].copy_from_slice(&plan.shared);
        let base = self.stacks.allocate(plan.frame_bytes, plan.frame_align)?;
        plan.slots.iter().for_each(|&(cell, offset)| registers.set(cell, 0, base + offset));
        for (number, param) in function.signature.params.iter().flat_map(|param| &param.pieces).enumerate() {
            let cell = plan.cells[param.value.index()];
            for lane in lanes_of(active) {
                let mut bytes = piece(lane, number);
                bytes.resize(cell.ty.bytes() as usize, 0);
                registers.set_bytes(cell, lane, &bytes);
            }
        }
        let (block, waiting) = (Block::ENTRY, BTreeMap::new());
        let frame = Frame { id, function, plan, registers, block, next: 0, active, waiting, called: 0, stack_top };
        self.frames.push(frame);
        Ok(())
    }

    /// Runs until the wave ends, waits at a barrier, or has had its turn.
    pub fn run(&mut self, group: &mut Group) -> Result<()> {
        self.is_waiting &= self.signals > group.barriers;
        for _ in 0..STEPS_PER_TURN {
            let Some(frame) = self.frames.last().filter(|_| !self.is_waiting) else { break };
            let (function, data) = (frame.function, &frame.function.blocks[frame.block]);
            let value = data.insts.get(frame.next).copied();
            group.steps += 1;
            let outcome = match value {
                _ if group.steps > group.launch.step_limit => {
                    Err(format!("the limit of {} steps is reached", group.launch.step_limit))
                }
                Some(value) => self.instruction(group, value),
                None => self.terminator(&data.terminator),
            };
            outcome.map_err(|problem| {
                let loc: Loc = value.map_or(data.loc, |value| function[value].loc);
                let inst = value.map_or(String::new(), |value| format!(" at `{}`", function.display(value)));
                let (name, wave, [x, y, z]) = (&function.symbol.name, self.index, group.id);
                Diagnostic::at(loc, format!("{problem} (in `@{name}`{inst}, wave {wave} of workgroup {x},{y},{z})"))
            })?;
        }
        Ok(())
    }

    fn instruction(&mut self, group: &mut Group, value: Value) -> Fallible {
        let options = &self.program.options;
        let frame = self.frames.last_mut().expect("a running wave");
        let (function, plan) = (frame.function, frame.plan);
        let op = function[value].op;
        if op == Op::Call && frame.called != frame.active {
            return self.call(group, value);
        }
        (frame.next, frame.called) = (frame.next + 1, 0);
        let args: SmallVec<[Cell; 12]> = function.args(value).map(|arg| plan.cells[arg.index()]).collect();
        let (registers, out) = (&mut frame.registers, plan.cells[value.index()]);
        let mut step = Step { function, plan, options, registers, value, args: &args, out, active: frame.active };
        let mut spaces = Spaces { global: group.memory, lds: &mut group.lds, stacks: &mut self.stacks };
        match (op, function.intrinsic(value)) {
            (Op::Forward | Op::Removed, _) => return Ok(()),
            (Op::Result | Op::Call, _) => {}
            (Op::Assembly, _) => return Err("the interpreter cannot run inline assembly; run the compiled code".into()),
            (Op::DynamicAlloca, _) => {
                let size = lanes_of(step.active).map(|lane| step.get(0, lane)).max().unwrap_or(0);
                let address = spaces.stacks.allocate(size, function[value].imm.into())?;
                step.each_lane(|_, _| address);
            }
            (_, Some(Intrinsic::StackSave)) => step.each_lane(|_, _| spaces.stacks.top() as u64),
            (_, Some(Intrinsic::StackRestore)) => spaces.stacks.release(step.scalar(0))?,
            (Op::Matrix, _) => step.matrix()?,
            (_, Some(Intrinsic::EndProgram)) => {
                let ended = frame.active;
                return self.retire(ended);
            }
            (_, Some(barrier @ (Intrinsic::Barrier | Intrinsic::BarrierSignal | Intrinsic::BarrierWait))) => {
                self.signals += u64::from(barrier != Intrinsic::BarrierWait);
                self.is_waiting = barrier != Intrinsic::BarrierSignal;
            }
            (_, Some(intrinsic)) if intrinsic.name().starts_with("amdgcn.ds.read.tr") => {
                step.transposed_read(intrinsic, &mut spaces)?
            }
            (_, Some(counter @ (Intrinsic::DsAppend | Intrinsic::DsConsume))) => {
                step.count_lanes(counter, &mut spaces)?
            }
            (_, Some(intrinsic)) => step.intrinsic(intrinsic, group, self.index)?,
            (Op::TexelLoad | Op::TexelStore | Op::TexelAtomic, _) => {
                return Err("the interpreter has no images or formatted buffers".into());
            }
            _ if op.is_access() => step.access(&mut spaces)?,
            _ => step.arithmetic(),
        }
        frame.check_uniform(options, value)
    }

    /// Ends lanes wherever they are.
    fn retire(&mut self, lanes: u64) -> Fallible {
        for frame in &mut self.frames {
            frame.active &= !lanes;
            frame.called &= !lanes;
        }
        while self.frames.last().is_some_and(|frame| frame.active == 0) {
            self.next_block()?;
        }
        Ok(())
    }

    fn call(&mut self, group: &mut Group, call: Value) -> Fallible {
        let frame = self.frames.last_mut().expect("a running wave");
        let args: Vec<Cell> = frame.function.args(call).map(|arg| frame.cell(arg)).collect();
        let left = frame.active & !frame.called;
        let address = frame.registers.get(args[0], left.trailing_zeros());
        let lanes = frame.lanes_where(left, |lane| frame.registers.get(args[0], lane) == address);
        frame.called |= lanes;
        let id = self.program.function_at(address).ok_or_else(|| format!("no function is at {address:#x}"))?;
        let callee = &self.program.module.functions[id];
        let pieces = callee.signature.params.iter().flat_map(|param| &param.pieces);
        let takes_args =
            pieces.enumerate().all(|(at, it)| args.get(at + 1).is_some_and(|arg| arg.ty == callee[it.value].ty));
        let gives = |index: usize, cell: Cell| callee.signature.results.get(index) == Some(&cell.ty);
        let mut further = frame.plan.results.get(&call).into_iter().flatten();
        let gives_results = (frame.cell(call).ty.bits() == 0 || gives(0, frame.cell(call)))
            && further.all(|&result| gives(frame.function[result].imm as usize, frame.cell(result)));
        if !takes_args || !gives_results {
            return Err(format!("the call does not match the signature of `@{}`", callee.symbol.name));
        }
        let registers = std::mem::take(&mut frame.registers.0);
        let (caller, registers) = (self.frames.len() - 1, Registers(registers));
        let entered = self.enter(id, lanes, |lane, piece| registers.bytes(args[piece + 1], lane).into());
        self.frames[caller].registers = registers;
        entered?;
        self.copy_byval(group)
    }

    /// Gives the function just entered its own copy of each `byval` argument.
    fn copy_byval(&mut self, group: &mut Group) -> Fallible {
        let frame = self.frames.last_mut().expect("a running wave");
        let mut spaces = Spaces { global: group.memory, lds: &mut group.lds, stacks: &mut self.stacks };
        for param in frame.function.signature.params.iter().filter(|param| param.flags.has(ParamFlags::BYVAL)) {
            let cell = frame.plan.cells[param.pieces[0].value.index()];
            let address = spaces.stacks.allocate(param.size.into(), param.align.into())?;
            let (copy, space) =
                (Pointer { space: AddressSpace::Private, address }, cell.ty.space().unwrap_or_default());
            let mut bytes = vec![0; param.size as usize];
            for lane in lanes_of(frame.active) {
                spaces.read(Pointer { space, address: frame.registers.get(cell, lane) }, lane, &mut bytes)?;
                spaces.write(copy, lane, &bytes)?;
                frame.registers.set(cell, lane, copy.cast(space));
            }
        }
        Ok(())
    }

    fn terminator(&mut self, terminator: &Terminator) -> Fallible {
        let (frame, callers) = self.frames.split_last_mut().expect("a running wave");
        match terminator {
            Terminator::Jump(target) => frame.branch(*target, frame.active),
            Terminator::Branch { condition, if_true, if_false } => {
                let taken =
                    frame.lanes_where(frame.active, |lane| frame.registers.get(frame.cell(*condition), lane) != 0);
                frame.branch(*if_true, taken);
                frame.branch(*if_false, frame.active & !taken);
            }
            Terminator::Switch { value, default, cases } => {
                let mut left = frame.active;
                for &(case, target) in cases {
                    let bytes = |value, lane| frame.registers.bytes(frame.cell(value), lane);
                    let taken = frame.lanes_where(left, |lane| bytes(*value, lane) == bytes(case, lane));
                    frame.branch(target, taken);
                    left &= !taken;
                }
                frame.branch(*default, left);
            }
            Terminator::Return(values) => {
                for (index, &value) in values.iter().enumerate() {
                    for lane in lanes_of(frame.active) {
                        let bytes = frame.registers.bytes(frame.cell(value), lane);
                        match callers.last_mut() {
                            Some(caller) => caller.receive(index as u32, lane, bytes),
                            None => self.returned[lane as usize].push(bytes.to_vec()),
                        }
                    }
                }
            }
            Terminator::Unreachable => return Err("`unreachable` is reached".into()),
        }
        self.next_block()
    }

    /// Goes on with the lanes whose turn is next, or leaves the function.
    fn next_block(&mut self) -> Fallible {
        let frame = self.frames.last_mut().expect("a running wave");
        let Some(((.., block), active)) = frame.waiting.pop_first() else {
            self.stacks.set_top(frame.stack_top);
            self.frames.pop();
            return Ok(());
        };
        (frame.block, frame.next, frame.active) = (block, 0, active);
        let mut phis = frame.function.blocks[block].phis.iter().filter(|&&phi| frame.function[phi].op == Op::Phi);
        phis.try_for_each(|&phi| frame.check_uniform(&self.program.options, phi))
    }
}
