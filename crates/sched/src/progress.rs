//! A schedule being built from the top: which nodes are ready, and what each would do to the live registers.

use crate::graph::{Graph, Registers, Slot};

#[derive(Clone, Copy)]
struct State {
    /// Edges from nodes not yet placed, or `PLACED`.
    missing: u32,
    /// The registers that it takes, less those of which it is the only reader left.
    change: Registers,
}

const PLACED: u32 = u32::MAX;

#[derive(Default)]
pub struct Progress {
    pub order: Vec<u32>,
    pub live: Registers,
    states: Vec<State>,
    slots: Vec<Slot>,
}

impl Progress {
    pub fn start(&mut self, graph: &Graph) {
        self.order.clear();
        self.live = graph.entry;
        self.states.clear();
        let state = |node| State { missing: graph.preds(node).len() as u32, change: graph.node(node).takes };
        self.states.extend((0..graph.len()).map(state));
        self.slots.clone_from(&graph.slots);
        for slot in graph.slots.iter().filter(|slot| slot.readers == 1) {
            self.states[slot.reader_sum as usize].change[usize::from(slot.bank)] -= 1;
        }
    }

    #[inline]
    pub fn is_placed(&self, node: u32) -> bool {
        self.states[node as usize].missing == PLACED
    }

    #[inline]
    pub fn is_ready(&self, node: u32) -> bool {
        self.states[node as usize].missing == 0
    }

    #[inline]
    pub fn slot(&self, slot: u32) -> &Slot {
        &self.slots[slot as usize]
    }

    /// How the live registers change if a ready node comes next.
    #[inline]
    pub fn change(&self, node: u32) -> Registers {
        self.states[node as usize].change
    }

    /// Places a ready node. Reports each node that is ready now and was not, or that now frees more than before.
    #[inline]
    pub fn place(&mut self, graph: &Graph, node: u32, mut on_better: impl FnMut(u32)) {
        debug_assert!(self.is_ready(node));
        self.order.push(node);
        let state = &mut self.states[node as usize];
        state.missing = PLACED;
        self.live = std::array::from_fn(|bank| self.live[bank] + state.change[bank]);
        for &slot in graph.uses(node) {
            let slot = &mut self.slots[slot as usize];
            (slot.readers, slot.reader_sum) = (slot.readers - 1, slot.reader_sum ^ node);
            if slot.readers == 1 {
                let last = &mut self.states[slot.reader_sum as usize];
                last.change[usize::from(slot.bank)] -= 1;
                if last.missing == 0 {
                    on_better(slot.reader_sum);
                }
            }
        }
        for succ in graph.succs(node) {
            let missing = &mut self.states[succ.node as usize].missing;
            *missing -= 1;
            if *missing == 0 {
                on_better(succ.node);
            }
        }
    }
}
