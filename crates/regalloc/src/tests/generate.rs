//! Random functions in the form that the wave transform leaves: nested uniform and divergent branches and loops around
//! instructions with tuples, pins, ties and early results.

use wavec_base::Random;
use wavec_isa::{Feature, Form, Mods, Op, Reg, Target};
use wavec_mach::{Bank, Block, BlockData, Condition, Function, Opcode, Operand, Part, Scratch, Terminator};

use crate::describe::file;

/// Appends to the last block of a function.
pub struct Builder {
    pub function: Function,
    pub target: Target,
    depth: u32,
}

impl Builder {
    pub fn new(target: &str) -> Builder {
        let target = Target::parse(target).unwrap();
        let mut function = Function { name: "test".into(), kernel: true, ..Function::default() };
        function.limits.max_workgroup_size = 64;
        if !target.has(Feature::ArchitectedFlatScratch) {
            function.scratch = Scratch::Buffer(Reg::sgpr(0, 4));
        }
        function.blocks.push(BlockData::default());
        Builder { function, target, depth: 0 }
    }

    pub fn block(&self) -> Block {
        Block(self.function.blocks.len() as u32 - 1)
    }

    pub fn open(&mut self, is_flow: bool) -> Block {
        self.function.blocks.push(BlockData { is_flow, loop_depth: self.depth, ..BlockData::default() })
    }

    pub fn emit(&mut self, opcode: Opcode, defs: &[Operand], sources: &[Operand]) {
        let (block, mut inst) = (self.block(), self.function.new_inst(opcode, defs, sources));
        if let Opcode::Real(op) = opcode {
            inst.mods = Mods::initial(op);
            inst.form =
                if op.info().unit.is_valu() && self.target.has_form(op, Form::Vop3) { Form::Vop3 } else { Form::Short };
        }
        let data = &mut self.function.blocks[block];
        if matches!(opcode, Opcode::LanePhi | Opcode::WavePhi) { data.phis.push(inst) } else { data.insts.push(inst) }
    }

    pub fn value(&mut self, opcode: Opcode, bank: Bank, dwords: u8, sources: &[Operand]) -> Part {
        let def = self.function.new_temp(bank, dwords);
        self.emit(opcode, &[def.into()], sources);
        def
    }

    pub fn op(&mut self, op: Op, bank: Bank, dwords: u8, sources: &[Operand]) -> Part {
        self.value(Opcode::Real(op), bank, dwords, sources)
    }

    pub fn jump(&mut self, from: Block, to: Block) {
        self.function.blocks[from].terminator = Terminator::Jump(to);
        self.function.blocks[to].wave_preds.push(from);
    }

    pub fn branch(&mut self, from: Block, condition: Condition, taken: Block, otherwise: Block) {
        self.function.blocks[from].terminator = Terminator::Branch { condition, taken, otherwise };
        [taken, otherwise].into_iter().for_each(|to| self.function.blocks[to].wave_preds.push(from));
    }

    pub fn lane_edge(&mut self, from: Block, to: Block) {
        self.function.blocks[from].lane_succs.push(to);
        self.function.blocks[to].lane_preds.push(from);
    }

    /// Opens a loop's header.
    pub fn begin_loop(&mut self) -> Block {
        self.depth += 1;
        let (before, header) = (self.block(), self.open(false));
        self.jump(before, header);
        self.lane_edge(before, header);
        header
    }

    /// Closes a loop and opens its exit. Lanes leave it one by one if there is a mask.
    pub fn end_loop(&mut self, header: Block, mask: Option<Part>) {
        let latch = self.block();
        self.function.blocks[latch].lane_split = mask;
        let test = if mask.is_some() { self.open(true) } else { latch };
        let back = self.open(mask.is_some());
        self.depth -= 1;
        let exit = self.open(false);
        if mask.is_some() {
            self.jump(latch, test);
            self.branch(test, Condition::ExecNotEmpty, back, exit);
            self.lane_edge(latch, header);
        } else {
            self.branch(latch, Condition::SccSet, back, exit);
            self.lane_edge(latch, back);
            self.lane_edge(back, header);
        }
        self.jump(back, header);
        self.lane_edge(latch, exit);
    }
}

pub struct Generator {
    builder: Builder,
    random: Random,
    /// The values whose definitions dominate the current point.
    values: Vec<Part>,
}

pub fn random_function(target: &str, seed: u64) -> (Function, Target) {
    let mut generator = Generator { builder: Builder::new(target), random: Random::new(seed), values: Vec::new() };
    let inputs = [(Bank::Scalar, Reg::sgpr(4, 2)), (Bank::Scalar, Reg::sgpr(6, 1)), (Bank::Vector, Reg::vgpr(0, 1))];
    let inputs =
        inputs.map(|(bank, reg)| Part { pin: Some(reg), ..generator.builder.function.new_temp(bank, reg.dwords) });
    generator.builder.emit(Opcode::Start, &inputs.map(Operand::Temp), &[]);
    generator.values.extend(inputs.map(|input| Part { pin: None, ..input }));
    generator.builder.function.uses_stack = seed % 7 == 1 || seed % 7 == 2;
    generator.region(3);
    generator.region(0);
    if seed % 7 < 2 {
        generator.builder.function.kernel = false;
        let results = generator.arguments();
        generator.builder.emit(Opcode::Return, &[], &results);
    }
    (generator.builder.function, generator.builder.target)
}

impl Generator {
    fn bank(&self, part: Part) -> Bank {
        self.builder.function.bank(part.temp)
    }

    fn existing(&mut self, bank: Bank, dwords: u8) -> Option<Part> {
        let reach = if self.random.one_in(2) { 6 } else { usize::MAX };
        let suits = |part: &&Part| self.bank(**part) == bank && part.dwords >= dwords;
        let fitting: Vec<Part> = self.values.iter().rev().filter(suits).take(reach).copied().collect();
        let part = *(!fitting.is_empty()).then(|| self.random.pick(&fitting))?;
        let offset = self.random.below(usize::from(part.dwords - dwords) + 1) as u8;
        Some(part.slice(offset - offset % self.builder.target.alignment(file(bank), dwords) as u8, dwords))
    }

    fn source(&mut self, bank: Bank, dwords: u8) -> Part {
        let existing = self.existing(bank, dwords).filter(|_| !self.random.one_in(if dwords == 1 { 12 } else { 3 }));
        existing.unwrap_or_else(|| self.collect(bank, dwords))
    }

    fn collect(&mut self, bank: Bank, dwords: u8) -> Part {
        let (mut sources, mut left) = (Vec::new(), dwords);
        while left > 0 {
            let size = if self.random.one_in(3) { 1 + self.random.below(left.into()) as u8 } else { 1 };
            let foreign = bank != Bank::Scalar && self.random.one_in(5);
            let from = if foreign { *self.random.pick(&crate::liveness::BANKS) } else { bank };
            let (source, size) = match self.existing(from, size) {
                Some(part) if !self.random.one_in(8) => (part.into(), size),
                _ if self.random.one_in(4) => (Operand::Undef(size), size),
                _ => (Operand::Const(*self.random.pick(&[0, 0, 1, 0x12345])), 1),
            };
            sources.push(source);
            left -= size;
        }
        let def = self.builder.value(Opcode::Collect, bank, dwords, &sources);
        *self.values.push_mut(def)
    }

    fn op(&mut self, op: Op, (bank, dwords): (Bank, u8), sources: &[(Bank, u8)]) -> Part {
        let source =
            |&(bank, dwords): &(Bank, u8)| if dwords == 0 { Operand::None } else { self.source(bank, dwords).into() };
        let sources: Vec<Operand> = sources.iter().map(source).collect();
        if dwords == 0 {
            self.builder.emit(Opcode::Real(op), &[], &sources);
            return self.values[0];
        }
        let def = self.builder.op(op, bank, dwords, &sources);
        *self.values.push_mut(def)
    }

    fn compare(&mut self) -> Part {
        self.op(Op::V_CMP_LT_F32, (Bank::Scalar, self.builder.target.mask_dwords()), &[(Bank::Vector, 1); 2])
    }

    fn arguments(&mut self) -> Vec<Operand> {
        (0..self.random.below(5) as u16)
            .map(|index| Part { pin: Some(Reg::vgpr(index, 1)), ..self.source(Bank::Vector, 1) }.into())
            .collect()
    }

    fn call(&mut self) {
        let inputs = Part { pin: Some(Reg::sgpr(4, 2)), ..self.source(Bank::Scalar, 2) };
        let sources = [vec![self.source(Bank::Scalar, 2).into(), inputs.into()], self.arguments()].concat();
        let result = *self.values.push_mut(self.builder.function.new_temp(Bank::Vector, 1));
        self.builder.emit(Opcode::Call, &[Part { pin: Some(Reg::vgpr(0, 1)), ..result }.into()], &sources);
    }

    fn instruction(&mut self) {
        if self.builder.function.uses_stack && self.random.one_in(12) {
            return self.call();
        }
        let (target, v, s) = (self.builder.target, |dwords| (Bank::Vector, dwords), |dwords| (Bank::Scalar, dwords));
        let accumulator =
            if target.has(Feature::UnifiedVgprFile) && self.random.one_in(2) { v(16) } else { (Bank::Accumulator, 16) };
        match self.random.below(16) {
            0 => self.op(Op::S_ADD_CO_U32, s(1), &[s(1), s(1)]),
            1 => self.op(Op::S_LOAD_B256, s(8), &[s(2)]),
            2 => self.op(Op::S_AND_B64, s(2), &[s(2), s(2)]),
            3 => self.op(Op::BUFFER_LOAD_B128, v(4), &[v(0), s(4), s(1)]),
            4 => self.op(Op::BUFFER_STORE_B128, v(0), &[v(0), s(4), s(1), v(4)]),
            5 => self.op(Op::V_FMA_F64, v(2), &[v(2), v(2), v(2)]),
            6 => self.op(Op::BUFFER_ATOMIC_CMPSWAP_B32, v(1), &[v(0), s(4), s(1), v(2)]),
            7 => self.op(Op::S_CMOV_B32, s(1), &[s(1), s(1)]),
            8 => self.op(Op::V_CNDMASK_B32, v(1), &[v(1), v(1), s(target.mask_dwords())]),
            9 => self.compare(),
            10 => {
                let mask = Part { pin: Some(target.vcc()), ..self.source(Bank::Scalar, target.mask_dwords()) };
                let x = self.source(Bank::Vector, 1).into();
                let def = self.builder.op(Op::V_DIV_FMAS_F32, Bank::Vector, 1, &[x, x, x, mask.into()]);
                *self.values.push_mut(def)
            }
            11 if target.has(Feature::Mai) => {
                self.op(Op::V_MFMA_F32_32X32X8_F16, accumulator, &[v(2), v(2), accumulator])
            }
            11 if target.has(Feature::WmmaReplicatedInputs) => self.op(Op::V_WMMA_F32_16X16X16_F16, v(8), &[v(8); 3]),
            12 if target.supports(Op::V_FMAC_F32) => self.op(Op::V_FMAC_F32, v(1), &[v(1); 3]),
            14 if target.supports(Op::V_SWAP_B32) => {
                let sources = [0; 2].map(|_| self.source(Bank::Vector, 1).into());
                let defs = [0; 2].map(|_| self.builder.function.new_temp(Bank::Vector, 1));
                self.builder.emit(Opcode::Real(Op::V_SWAP_B32), &defs.map(Operand::Temp), &sources);
                self.values.extend(defs);
                defs[0]
            }
            13 if target.supports(Op::BUFFER_LOAD_B96) => self.op(Op::BUFFER_LOAD_B96, v(3), &[v(0), s(4), s(1)]),
            _ => self.op(Op::V_FMA_F32, v(1), &[v(1), s(1), v(1)]),
        };
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..1 + self.random.below(3) {
            (0..self.random.below(10)).for_each(|_| self.instruction());
            match self.random.below(4) {
                _ if depth == 0 => {}
                0 => self.uniform_branch(depth - 1),
                1 | 2 => self.divergent_branch(depth - 1),
                _ => self.repeat(depth - 1),
            }
        }
    }

    fn phi_classes(&mut self, banks: &[Bank]) -> Vec<(Bank, u8)> {
        (0..self.random.below(7)).map(|_| (*self.random.pick(banks), *self.random.pick(&[1, 1, 1, 2, 4]))).collect()
    }

    fn phi_sources(&mut self, classes: &[(Bank, u8)]) -> Vec<Operand> {
        let source = |&(bank, dwords): &(Bank, u8)| match self.existing(bank, dwords) {
            Some(part) if !self.random.one_in(6) => part.into(),
            _ => *self.random.pick(&[Operand::Const(0), Operand::Const(0x777), Operand::Undef(dwords)]),
        };
        classes.iter().map(source).collect()
    }

    fn phis(&mut self, classes: &[(Bank, u8)], sources: [&[Operand]; 2]) {
        for (index, &(bank, dwords)) in classes.iter().enumerate() {
            let opcode = if bank == Bank::Scalar { Opcode::WavePhi } else { Opcode::LanePhi };
            let def = self.builder.value(opcode, bank, dwords, &sources.map(|sources| sources[index]));
            self.values.push(def);
        }
    }

    /// Fills a new lane block, and returns its first and last blocks with what it gives to phis.
    fn arm(&mut self, depth: u32, classes: &[(Bank, u8)]) -> (Block, Block, Vec<Operand>) {
        let (known, first) = (self.values.len(), self.builder.open(false));
        self.region(depth);
        let sources = self.phi_sources(classes);
        self.values.truncate(known);
        (first, self.builder.block(), sources)
    }

    fn uniform_branch(&mut self, depth: u32) {
        let (head, classes) = (self.builder.block(), self.phi_classes(&[Bank::Scalar, Bank::Vector]));
        let arms = [self.arm(depth, &classes), self.arm(depth, &classes)];
        let join = self.builder.open(false);
        self.builder.branch(head, Condition::SccSet, arms[0].0, arms[1].0);
        for &(first, last, _) in &arms {
            self.builder.lane_edge(head, first);
            self.builder.lane_edge(last, join);
            self.builder.jump(last, join);
        }
        self.phis(&classes, [&arms[0].2, &arms[1].2]);
    }

    fn divergent_branch(&mut self, depth: u32) {
        let mask = self.compare();
        let (head, classes) = (self.builder.block(), self.phi_classes(&[Bank::Vector]));
        self.builder.function.blocks[head].lane_split = Some(mask);
        let mut flow = self.builder.open(true);
        self.builder.jump(head, flow);
        let empty_side = self.random.below(3);
        let sides = [0, 1].map(|side| {
            if side == empty_side {
                return (None, head, self.phi_sources(&classes));
            }
            let scalars = self.phi_classes(&[Bank::Scalar]);
            let (first, last, mut sources) = self.arm(depth, &[&classes[..], &scalars].concat());
            let (skip, next) = (self.builder.open(true), self.builder.open(true));
            self.builder.branch(flow, Condition::ExecEmpty, skip, first);
            self.builder.jump(last, next);
            self.builder.jump(skip, next);
            let skipped = self.phi_sources(&scalars);
            self.phis(&scalars, [&sources.split_off(classes.len()), &skipped]);
            flow = next;
            (Some(first), last, sources)
        });
        let join = self.builder.open(false);
        self.builder.jump(flow, join);
        for &(first, last, _) in &sides {
            first.into_iter().for_each(|first| self.builder.lane_edge(head, first));
            self.builder.lane_edge(last, join);
        }
        self.phis(&classes, [&sides[0].2, &sides[1].2]);
    }

    fn repeat(&mut self, depth: u32) {
        let banks = if self.builder.target.has(Feature::Mai) { 3 } else { 2 };
        let classes = self.phi_classes(&crate::liveness::BANKS[..banks]);
        let initial = self.phi_sources(&classes);
        let header = self.builder.begin_loop();
        self.phis(&classes, [&initial, &initial]);
        self.region(depth);
        let mask = self.random.one_in(2).then(|| self.compare());
        for (index, source) in self.phi_sources(&classes).into_iter().enumerate() {
            let phi = self.builder.function.blocks[header].phis[index];
            self.builder.function.sources_mut(&phi)[1] = source;
        }
        self.builder.end_loop(header, mask);
    }
}
