//! Puts scalar variables into SSA form on the wave CFG, as code is emitted in block order.
//!
//! Phis are made on demand, as in Braun et al., "Simple and Efficient Construction of Static Single Assignment Form".
//! Unlike there, the blocks that assign a variable are known beforehand. So a search jumps to a block's dominator when
//! no assignment lies between, a loop gets a phi only if it holds one, and constants are known in time to be folded.

use smallvec::SmallVec;
use wavec_base::{Block, PrimaryMap};
use wavec_mach::{Bank, Function, Opcode, Operand, Part};

use crate::Shape;

wavec_base::id!(Variable, "var");

struct Declared {
    dwords: u8,
    /// Sorted.
    assigned_in: SmallVec<[Block; 4]>,
    /// The result to give the phi in this block, if it gets one.
    name: Option<(Block, Part)>,
}

pub struct Variables<'a> {
    shape: &'a Shape,
    declared: PrimaryMap<Variable, Declared>,
    /// For each block, in order of variables: their values at its end, or so far in the current one.
    values: Vec<Vec<(Variable, Operand)>>,
    /// Phis of loop headers, with the index of the operand that is to come from the latch.
    open_phis: Vec<(Variable, Block, usize)>,
    work: Vec<Block>,
}

impl<'a> Variables<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        let (declared, open_phis, work) = Default::default();
        let values = vec![Vec::new(); shape.cfg.block_count()];
        Variables { shape, declared, values, open_phis, work }
    }

    /// The variable is `initial` at the start of the last block that comes before all assignments and reads, outside
    /// any loop that does not hold all reads. It is thus reset on each trip of the loops that do.
    pub fn declare(&mut self, dwords: u8, initial: Operand, assigned_in: &[Block], read_in: &[Block]) -> Variable {
        let common = assigned_in.iter().chain(read_in).copied().reduce(|a, b| self.shape.dominators.common(a, b));
        let start =
            read_in.iter().fold(common.expect("a read"), |start, &read| self.shape.before_loops_left(start, read));
        let mut assigned_in = SmallVec::from_slice(assigned_in);
        assigned_in.push(start);
        assigned_in.sort_unstable();
        let variable = self.declared.push(Declared { dwords, assigned_in, name: None });
        self.write(variable, start, initial);
        variable
    }

    pub fn name_phi(&mut self, variable: Variable, block: Block, result: Part) {
        self.declared[variable].name = Some((block, result));
    }

    pub fn write(&mut self, variable: Variable, block: Block, value: Operand) {
        let values = &mut self.values[block.index()];
        match values.binary_search_by_key(&variable, |entry| entry.0) {
            Ok(index) => values[index].1 = value,
            Err(index) => values.insert(index, (variable, value)),
        }
    }

    fn known(&self, variable: Variable, block: Block) -> Option<Operand> {
        let values = &self.values[block.index()];
        values.binary_search_by_key(&variable, |entry| entry.0).ok().map(|index| values[index].1)
    }

    /// All assignments in earlier blocks must have been made.
    pub fn read(&mut self, function: &mut Function, variable: Variable, block: Block) -> Operand {
        self.work.push(block);
        while let Some(&block) = self.work.last() {
            if self.known(variable, block).is_some() {
                self.work.pop();
                continue;
            }
            let preds = &function.blocks[block].wave_preds;
            let latch = preds.last().copied().filter(|&last| last >= block);
            let parent = self.shape.dominators.parent(block).expect("variables are set before they are read");
            let assigned = &self.declared[variable].assigned_in;
            let next = assigned.get(assigned.partition_point(|&at| at <= parent));
            let varies = next.is_some_and(|&at| at < block || Some(at) <= latch);
            let sources = if varies { &preds[..preds.len() - usize::from(latch.is_some())] } else { &[parent] };
            let mut incoming = SmallVec::<[Operand; 4]>::new();
            for &source in sources {
                match self.known(variable, source) {
                    Some(value) => incoming.push(value),
                    None => self.work.push(source),
                }
            }
            if incoming.len() == sources.len() {
                let value = self.merge(function, variable, block, incoming, latch.filter(|_| varies));
                self.write(variable, block, value);
            }
        }
        self.known(variable, block).expect("the search has ended here")
    }

    fn merge(
        &mut self,
        function: &mut Function,
        variable: Variable,
        block: Block,
        mut incoming: SmallVec<[Operand; 4]>,
        latch: Option<Block>,
    ) -> Operand {
        // A constant may stand for undefined bits, but a temporary may not: its definition need not dominate.
        let constant = incoming.iter().copied().find(|value| matches!(value, Operand::Const(_)));
        let first = constant.unwrap_or(incoming[0]);
        let agrees = |value: &Operand| *value == first || constant.is_some() && matches!(value, Operand::Undef(_));
        if latch.is_none() && incoming.iter().all(agrees) {
            return first;
        }
        let Declared { dwords, name, .. } = self.declared[variable];
        let result =
            name.filter(|name| name.0 == block).map_or_else(|| function.new_temp(Bank::Scalar, dwords), |name| name.1);
        incoming.extend(latch.map(|_| Operand::Undef(dwords)));
        let phi = function.new_inst(Opcode::WavePhi, &[result.into()], &incoming);
        self.open_phis.extend(latch.map(|latch| (variable, latch, phi.source_range().end - 1)));
        let phis = &mut function.blocks[block].phis;
        // Most blocks get just one, and later passes are quicker on code that lies close.
        phis.reserve_exact(usize::from(phis.is_empty()));
        phis.push(phi);
        result.into()
    }

    /// Completes the phis of loop headers, once all assignments have been made.
    pub fn finish(mut self, function: &mut Function) {
        while let Some((variable, latch, operand)) = self.open_phis.pop() {
            function.operands[operand] = self.read(function, variable, latch);
        }
    }
}
