//! Dead code removal: one walk backwards, in which most uses are seen before their definitions.

use super::{Function, Value};
use crate::{Effect, Op};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unused,
    Used,
    /// The walk found it unused. A use across a back edge may yet revive it.
    Passed,
}

impl Function {
    /// Drops replaced, removed and dead instructions from their blocks, dead cycles of phis included, and rewrites
    /// every operand past its forwarding entries.
    pub fn sweep(&mut self) {
        let mut states = vec![State::Unused; self.value_count()];
        let (mut revived, mut untidy) = (Vec::new(), Vec::new());
        let mut blocks = std::mem::take(&mut self.blocks);
        for arg in blocks.values_mut().flat_map(|data| data.terminator.args_mut()) {
            *arg = self.resolve(*arg);
            states[arg.index()] = State::Used;
        }
        for (block, data) in blocks.iter().rev() {
            let mut is_tidy = true;
            for list in [&data.insts, &data.phis] {
                for &value in list.iter().rev() {
                    if states[value.index()] == State::Used || self.must_stay(value) {
                        self.use_args(value, &mut states, &mut revived);
                    } else {
                        (states[value.index()], is_tidy) = (State::Passed, false);
                    }
                }
            }
            if !is_tidy {
                untidy.push(block);
            }
        }
        while let Some(value) = revived.pop() {
            self.use_args(value, &mut states, &mut revived);
        }
        for block in untidy {
            let data = &mut blocks[block];
            data.phis.retain(|phi| states[phi.index()] != State::Passed);
            data.insts.retain(|value| states[value.index()] != State::Passed);
        }
        self.blocks = blocks;
    }

    #[inline]
    fn must_stay(&self, value: Value) -> bool {
        match self[value].op {
            // The types of all of a call's results decide how it returns any of them.
            Op::Result => self[self.arg(value, 0)].op == Op::Call,
            op => op >= Op::Load && self.effect(value) == Effect::Writes,
        }
    }

    #[inline(always)]
    fn use_args(&mut self, value: Value, states: &mut [State], revived: &mut Vec<Value>) {
        let (mut index, mut args) = (0, self.stored_args(value));
        while let Some(&stored) = args.get(index) {
            let arg = self.resolve(stored);
            if arg != stored {
                self.set_arg(value, index, arg);
                args = self.stored_args(value);
            }
            if std::mem::replace(&mut states[arg.index()], State::Used) == State::Passed {
                revived.push(arg);
            }
            index += 1;
        }
    }
}
