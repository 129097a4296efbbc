//! A wait on every counter at once, and the instructions that express it.

use wavec_isa::{Counter, Feature, Inst, Op, Operand, Reg, Target, Waitcnt};

pub const COUNTERS: [Counter; 7] =
    [Counter::Load, Counter::Ds, Counter::Export, Counter::Store, Counter::Sample, Counter::Bvh, Counter::Km];

/// The instruction that waits on each of [`COUNTERS`] where they are split.
const SPLIT_WAITS: [Op; 7] = {
    use Op::*;
    [S_WAIT_LOADCNT, S_WAIT_DSCNT, S_WAIT_EXPCNT, S_WAIT_STORECNT, S_WAIT_SAMPLECNT, S_WAIT_BVHCNT, S_WAIT_KMCNT]
};

const NO_WAIT: u8 = u8::MAX;

/// For each counter, how many operations may still be outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wait([u8; 8]);

impl Wait {
    pub const NONE: Wait = Wait([NO_WAIT; 8]);

    pub fn get(self, counter: Counter) -> Option<u8> {
        Some(self.0[counter as usize]).filter(|&count| count != NO_WAIT)
    }

    pub fn require(&mut self, counter: Counter, count: u8) {
        self.0[counter as usize] = self.0[counter as usize].min(count);
    }

    /// What a wait instruction waits for, or `None` for any other instruction.
    pub fn decode(inst: &Inst, target: &Target) -> Option<Wait> {
        use Counter::*;
        let mut wait = Wait::NONE;
        let mut set = |counter, count: u64| {
            if count < target.counter_max(counter).into() {
                wait.require(counter, count as u8);
            }
        };
        let first = inst.srcs[0].constant().map(|bits| bits & 0xffff);
        let second = inst.srcs[1].constant().filter(|_| inst.srcs[0] == Reg::NULL.into());
        match inst.op {
            Op::S_WAITCNT if !target.has(Feature::SplitCounters) => {
                let Waitcnt { vm, exp, lgkm } = Waitcnt::unpack(target, first? as u16);
                [(Load, vm), (Export, exp), (Ds, lgkm)]
                    .into_iter()
                    .for_each(|(counter, count)| set(counter, count.into()));
            }
            Op::S_WAITCNT_VSCNT => set(Store, second?),
            Op::S_WAIT_LOADCNT_DSCNT | Op::S_WAIT_STORECNT_DSCNT => {
                set(if inst.op == Op::S_WAIT_LOADCNT_DSCNT { Load } else { Store }, first? >> 8 & 63);
                set(Ds, first? & 63);
            }
            op => set(COUNTERS[SPLIT_WAITS.iter().position(|&known| known == op)?], first?),
        }
        Some(wait)
    }

    pub fn encode(mut self, target: &Target, mut push: impl FnMut(Inst)) {
        use Counter::*;
        if !target.has(Feature::SplitCounters) {
            let [vm, lgkm, exp] = [Load, Ds, Export].map(|counter| self.0[counter as usize]);
            if (Waitcnt { vm, exp, lgkm }) != Waitcnt::NONE {
                push(Inst::with_imm(Op::S_WAITCNT, Waitcnt { vm, exp, lgkm }.pack(target).into()));
            }
            if let Some(count) = self.get(Store) {
                push(Inst::new(Op::S_WAITCNT_VSCNT, &[], &[Reg::NULL.into(), Operand::int(count.into())]));
            }
            return;
        }
        for (counter, op) in [(Load, Op::S_WAIT_LOADCNT_DSCNT), (Store, Op::S_WAIT_STORECNT_DSCNT)] {
            if let (Some(count), Some(ds)) = (self.get(counter), self.get(Ds)) {
                push(Inst::with_imm(op, i64::from(count) << 8 | i64::from(ds)));
                (self.0[counter as usize], self.0[Ds as usize]) = (NO_WAIT, NO_WAIT);
            }
        }
        for (counter, op) in COUNTERS.into_iter().zip(SPLIT_WAITS) {
            self.get(counter).into_iter().for_each(|count| push(Inst::with_imm(op, count.into())));
        }
    }
}
