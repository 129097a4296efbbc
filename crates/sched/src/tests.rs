use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use wavec_base::Random;
use wavec_isa::{Flags, Op, Reg, Target};
use wavec_mach::{Bank, Block, BlockData, Function, Inst, Memory, Opcode, Operand, Terminator};
use wavec_regalloc::{Liveness, block_pressure};

use crate::schedule;

/// Builds a function of one block.
struct Code(Function);

impl Code {
    fn new() -> Code {
        let mut function = Function::default();
        function.limits.max_workgroup_size = 256;
        function.blocks.push(BlockData::default());
        Code(function)
    }

    fn push(&mut self, opcode: Opcode, defs: &[Operand], sources: &[Operand], memory: Memory) {
        let mut inst = self.0.new_inst(opcode, defs, sources);
        inst.memory = memory;
        self.0.blocks[Block::ENTRY].insts.push(inst);
    }

    fn define(&mut self, bank: Bank, opcode: Opcode, sources: &[Operand], memory: Memory) -> Operand {
        let result = self.0.new_temp(bank, 1).into();
        self.push(opcode, &[result], sources, memory);
        result
    }

    fn vector(&mut self, op: Op, sources: &[Operand]) -> Operand {
        self.define(Bank::Vector, Opcode::Real(op), sources, Memory::NONE)
    }

    fn start(&mut self) -> Operand {
        self.define(Bank::Vector, Opcode::Start, &[], Memory::NONE)
    }

    fn load(&mut self, address: Operand) -> Operand {
        self.define(Bank::Vector, Opcode::Real(Op::GLOBAL_LOAD_B32), &[address], Memory::READS_GLOBAL)
    }

    fn store(&mut self, address: Operand, value: Operand) {
        self.push(Opcode::Real(Op::GLOBAL_STORE_B32), &[], &[address, Operand::None, value], Memory::WRITES_GLOBAL);
    }

    fn hint(&mut self, opcode: Opcode, operands: &[u64]) {
        self.push(opcode, &[], &operands.iter().map(|&bits| Operand::Const(bits)).collect::<Vec<_>>(), Memory::NONE);
    }

    fn schedule(&mut self, cpu: &str) {
        schedule(&mut self.0, &Target::parse(cpu).unwrap());
    }

    fn insts(&self) -> &[Inst] {
        &self.0.blocks[Block::ENTRY].insts
    }

    fn vgprs(&self) -> u32 {
        block_pressure(&self.0, &Liveness::new(&self.0))[0].vgprs
    }

    /// A letter for each load, store and vector instruction.
    fn outline(&self) -> String {
        let letter = |op| match op {
            Op::GLOBAL_LOAD_B32 => 'L',
            Op::GLOBAL_STORE_B32 => 'S',
            _ => 'v',
        };
        self.insts().iter().filter_map(Inst::op).map(letter).collect()
    }

    /// Runs it symbolically: each result is a hash of all that the instruction reads.
    fn meaning(&self) -> Vec<(usize, u64)> {
        let (mut values, mut scc, mut memory) = (HashMap::from([(Operand::Reg(Reg::M0), 0)]), 0, [0u64; 3]);
        let mut results = Vec::new();
        for inst in self.insts() {
            let has = |flags| inst.op().is_some_and(|op| op.info().has(flags));
            let mut hasher = DefaultHasher::new();
            let sources = self.0.sources(inst).iter().filter(|source| source.part().is_some());
            sources.for_each(|source| values[source].hash(&mut hasher));
            let m0 = has(Flags::READS_M0).then(|| values[&Operand::Reg(Reg::M0)]);
            let spaces = [0, 1, 2].map(|space| inst.memory.has_any(Memory(0o11 << space)).then_some(memory[space]));
            (inst.def_range().start, has(Flags::READS_SCC).then_some(scc), m0, spaces).hash(&mut hasher);
            let result = hasher.finish();
            values.extend(self.0.defs(inst).iter().map(|&def| (def, result)));
            scc = if has(Flags::WRITES_SCC) { result } else { scc };
            (0..3).filter(|space| inst.memory.has(Memory(0o10 << space))).for_each(|space| memory[space] = result);
            results.extend(inst.op().map(|_| (inst.def_range().start, result)));
        }
        results.sort_unstable();
        results
    }
}

fn random_code(random: &mut Random) -> Code {
    let mut code = Code::new();
    let mut vectors = vec![code.start()];
    let mut scalars = vec![code.define(Bank::Scalar, Opcode::Real(Op::S_ADD_CO_U32), &[], Memory::NONE)];
    for _ in 0..random.below(600) {
        let (a, b, s) = (*random.pick(&vectors), *random.pick(&vectors), *random.pick(&scalars));
        let scalar = |code: &mut Code, op| code.define(Bank::Scalar, Opcode::Real(op), &[s], Memory::NONE);
        match random.below(24) {
            0..4 => vectors.push(code.load(a)),
            4 => code.store(a, b),
            5 | 6 => vectors.push(code.define(Bank::Vector, Opcode::Real(Op::DS_LOAD_B32), &[a], Memory::READS_LOCAL)),
            7 => code.push(Opcode::Real(Op::DS_STORE_B32), &[], &[a, b], Memory::WRITES_LOCAL),
            8 | 9 => scalars.push(scalar(&mut code, Op::S_ADD_CO_U32)),
            10 => scalars.push(scalar(&mut code, Op::S_CSELECT_B32)),
            11 => code.push(Opcode::Real(Op::S_MOV_B32), &[Operand::Reg(Reg::M0)], &[s], Memory::NONE),
            12 => scalars.push(scalar(&mut code, Op::S_MOVRELS_B32)),
            13 => vectors.push(code.define(Bank::Vector, Opcode::Collect, &[a], Memory::NONE)),
            14 => vectors.push(code.vector(Op::V_MFMA_F32_16X16X4_F32, &[a, b, a])),
            15 if random.one_in(4) => code.push(Opcode::Real(Op::S_BARRIER), &[], &[], Memory::ORDERED),
            16 if random.one_in(4) => code.hint(Opcode::SchedBarrier, &[random.bits() & random.bits() & 0x7ff]),
            17 if random.one_in(4) => code.hint(Opcode::SchedGroupBarrier, &[1 << random.below(10), 2, 0]),
            _ => vectors.push(code.vector(Op::V_ADD_F32, &[a, if random.one_in(4) { s } else { b }])),
        }
    }
    code
}

#[test]
fn random_blocks_keep_their_meaning() {
    let mut random = Random::new(1);
    for round in 0..150 {
        let mut code = random_code(&mut random);
        let before = code.meaning();
        code.schedule(["gfx942", "gfx1100"][round % 2]);
        assert_eq!(code.insts()[0].opcode, Opcode::Start);
        assert!(code.meaning() == before, "round {round}");
    }
}

#[test]
fn a_matrix_product_is_reordered_to_fit_the_most_waves() {
    let mut code = Code::new();
    let address = code.start();
    let [rows, columns] = [(); 2].map(|()| [(); 4].map(|()| [(); 32].map(|()| code.load(address))));
    let mut sums = Vec::new();
    for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
        let terms = row.iter().zip(column);
        sums.push(terms.fold(Operand::Const(0), |sum, (&a, &b)| code.vector(Op::V_FMA_F32, &[a, b, sum])));
    }
    sums.into_iter().for_each(|sum| code.store(address, sum));
    assert!(code.vgprs() > 256);
    code.schedule("gfx942");
    assert!((48..=64).contains(&code.vgprs()), "{} registers", code.vgprs());
}

fn three_sums(between: impl Fn(&mut Code)) -> Code {
    let mut code = Code::new();
    let address = code.start();
    let mut sum = Operand::Const(0);
    for _ in 0..3 {
        let value = code.load(address);
        sum = code.vector(Op::V_ADD_F32, &[value, sum]);
        between(&mut code);
    }
    code.store(address, sum);
    code.schedule("gfx942");
    code
}

#[test]
fn loads_go_first_unless_a_hint_says_otherwise() {
    assert_eq!(three_sums(|_| {}).outline(), "LLLvvvS");
    assert_eq!(three_sums(|code| code.hint(Opcode::SchedBarrier, &[0])).outline(), "LvLvLvS");
    assert_eq!(three_sums(|code| code.hint(Opcode::SchedBarrier, &[0x20])).outline(), "LLLvvvS");
    let in_groups = three_sums(|code| {
        code.hint(Opcode::SchedGroupBarrier, &[0x20, 2, 0]);
        code.hint(Opcode::SchedGroupBarrier, &[0x2, 2, 0]);
    });
    assert_eq!(in_groups.outline(), "LLvvLvS");
    assert_eq!(in_groups.insts().len(), 8);
}

#[test]
fn arithmetic_on_a_load_sinks_below_the_loads_of_later_blocks() {
    let mut code = Code::new();
    let address = code.start();
    let first = code.load(address);
    let doubled = code.vector(Op::V_ADD_F32, &[first, first]);
    let earlier = std::mem::take(&mut code.0.blocks[Block::ENTRY].insts);
    let second = code.load(address);
    code.store(second, doubled);
    let insts = std::mem::replace(&mut code.0.blocks[Block::ENTRY].insts, earlier);
    let (lane_preds, wave_preds) = ([Block::ENTRY][..].into(), [Block::ENTRY][..].into());
    let next = code.0.blocks.push(BlockData { insts, lane_preds, wave_preds, ..BlockData::default() });
    code.0.blocks[Block::ENTRY].lane_succs.push(next);
    code.0.blocks[Block::ENTRY].terminator = Terminator::Jump(next);
    code.schedule("gfx1100");
    assert_eq!(code.outline(), "L");
    code.0.blocks[Block::ENTRY].insts = code.0.blocks[next].insts.clone();
    assert_eq!(code.outline(), "LvS");
}
