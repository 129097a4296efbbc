//! The counters of outstanding memory operations, and the operand of `s_waitcnt`.

use crate::{Feature, Generation, Target};

/// Named as on gfx12. Before that, `Load` is `vmcnt`, `Ds` is `lgkmcnt` and `Store` is `vscnt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    Load,
    Ds,
    Export,
    Store,
    Sample,
    Bvh,
    /// Scalar memory and messages.
    Km,
}

/// The three counts of `s_waitcnt`. A count at or above the counter's maximum waits for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waitcnt {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

impl Waitcnt {
    pub const NONE: Waitcnt = Waitcnt { vm: u8::MAX, exp: u8::MAX, lgkm: u8::MAX };

    pub fn pack(self, target: &Target) -> u16 {
        let [vm, exp, lgkm] = [(self.vm, Counter::Load), (self.exp, Counter::Export), (self.lgkm, Counter::Ds)]
            .map(|(count, counter)| u16::from(count.min(target.counter_max(counter))));
        if target.generation() >= Generation::Gfx11 {
            exp | lgkm << 4 | vm << 10
        } else {
            vm & 15 | exp << 4 | lgkm << 8 | (vm >> 4) << 14
        }
    }

    pub fn unpack(target: &Target, bits: u16) -> Waitcnt {
        let (vm, exp, lgkm) = if target.generation() >= Generation::Gfx11 {
            (bits >> 10, bits, bits >> 4)
        } else {
            (bits & 15 | (bits >> 14) << 4, bits >> 4, bits >> 8)
        };
        let field = |bits: u16, counter| bits as u8 & target.counter_max(counter);
        Waitcnt { vm: field(vm, Counter::Load), exp: field(exp, Counter::Export), lgkm: field(lgkm, Counter::Ds) }
    }
}

impl Target {
    /// The greatest count that a wait can name; 0 if the target lacks the counter.
    pub fn counter_max(&self, counter: Counter) -> u8 {
        let (feature, with, without) = match counter {
            Counter::Export => return 7,
            Counter::Load => (Feature::Gfx9Insts, 63, 15),
            Counter::Ds => (Feature::Gfx10Insts, 63, 15),
            Counter::Store => (Feature::StoreCounter, 63, 0),
            Counter::Sample => (Feature::SplitCounters, 63, 0),
            Counter::Bvh => (Feature::SplitCounters, 7, 0),
            Counter::Km => (Feature::SplitCounters, 31, 0),
        };
        if self.has(feature) { with } else { without }
    }
}
