//! One instruction's operands and results, as the operations see them.

use smallvec::SmallVec;
use wavec_ir::{Function, Value};

use crate::memory::Pointer;
use crate::program::Plan;
use crate::registers::{Cell, Registers};
use crate::{Options, lanes_of};

/// One instruction, ready to be executed by the active lanes.
pub struct Step<'a> {
    pub function: &'a Function,
    pub plan: &'a Plan,
    pub options: &'a Options<'a>,
    pub registers: &'a mut Registers,
    pub value: Value,
    pub args: &'a [Cell],
    pub out: Cell,
    pub active: u64,
}

impl Step<'_> {
    /// Where a further result goes: nowhere if it is unused.
    pub fn further(&self, index: u32) -> SmallVec<[Cell; 1]> {
        further_results(self.function, self.plan, self.value, index).collect()
    }

    #[inline]
    pub fn get(&self, arg: usize, lane: u32) -> u64 {
        self.registers.get(self.args[arg], lane)
    }

    /// The low 64 bits of the first operands, and zeros for those that it lacks.
    pub fn operands<const N: usize>(&self, lane: u32) -> [u64; N] {
        std::array::from_fn(|arg| if arg < self.args.len() { self.get(arg, lane) } else { 0 })
    }

    /// An operand as the first active lane has it.
    pub fn scalar(&self, arg: usize) -> u64 {
        self.get(arg, self.active.trailing_zeros())
    }

    pub fn pointer(&self, arg: usize, lane: u32) -> Pointer {
        Pointer { space: self.args[arg].ty.space().unwrap_or_default(), address: self.get(arg, lane) }
    }

    /// Sets the result in each active lane.
    pub fn each_lane(&mut self, compute: impl Fn(&Self, u32) -> u64) {
        for lane in lanes_of(self.active) {
            self.registers.set(self.out, lane, compute(self, lane));
        }
    }
}

pub fn further_results<'a>(
    function: &'a Function,
    plan: &'a Plan,
    of: Value,
    index: u32,
) -> impl Iterator<Item = Cell> {
    let results = plan.results.get(&of).into_iter().flatten();
    results.filter(move |&&result| function[result].imm == index).map(|result| plan.cells[result.index()])
}
