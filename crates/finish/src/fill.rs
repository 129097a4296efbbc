//! Moves independent arithmetic into the places where hazards would need `s_nop`.
//!
//! ```text
//! v_rcp_f32 v0, v1          v_rcp_f32 v0, v1
//! v_mul_f32 v2, v0, v3  =>  v_add_f32 v4, v5, v6
//! v_add_f32 v4, v5, v6      v_mul_f32 v2, v0, v3
//! ```
//!
//! Each block is taken alone and in order. An instruction that would stall gives way to the nearest later one that can
//! issue. This pass only saves padding: [`crate::resolve_hazards`] decides what is needed. Cost: linear, times [`WINDOW`].

use wavec_isa::{Feature, Target};
use wavec_mach::code::{Code, Item};

use crate::effects::{Effects, Scalars, Vectors};
use crate::hazards::{Actor, Rules, Timeline};
use crate::window::{WINDOW, can_move, is_fence, reorder};

pub fn fill_hazard_slots(code: &mut Code, target: &Target) {
    if target.has(Feature::Interlocks) {
        return;
    }
    let rules = Rules::new(target);
    let longest = code.blocks.values().map(|block| block.items.len()).max().unwrap_or(0);
    let (mut actors, mut order) = (Vec::with_capacity(longest), Vec::with_capacity(longest));
    let (mut timeline, mut loading) = (Timeline::default(), Loading::default());
    for items in code.blocks.values_mut().map(|block| &mut block.items) {
        actors.clear();
        actors.extend(items.iter().map(|item| rules.actor(&item.inst, &Effects::of(&item.inst, target))));
        order.clear();
        order.extend(0..items.len() as u32);

        for head in 0..order.len() {
            let stall = timeline.stall(&actors[order[head] as usize], &rules);
            if stall > 0 {
                let window = &mut order[head..items.len().min(head + WINDOW)];
                let ready = |actor: &Actor| !loading.holds_up(&actor.effects) && timeline.stall(actor, &rules) == 0;
                match find_filler(window, items, &actors, ready) {
                    Some(position) => window[..=position].rotate_right(1),
                    None => timeline.pass(stall),
                }
            }
            let actor = &actors[order[head] as usize];
            timeline.issue(actor, &rules);
            loading.issue(&actor.effects);
        }
        timeline.pass(1);
        reorder(items, &mut order);
    }
}

fn find_filler(window: &[u32], items: &[Item], actors: &[Actor], ready: impl Fn(&Actor) -> bool) -> Option<usize> {
    let reachable = window.iter().take_while(|&&index| !is_fence(&items[index as usize])).count();
    (1..reachable).find(|&position| {
        let (item, actor) = (&items[window[position] as usize], &actors[window[position] as usize]);
        let crosses = |&index: &u32| actors[index as usize].effects.conflicts_with(&actor.effects);
        can_move(item) && !window[..position].iter().rev().any(crosses) && ready(actor)
    })
}

/// The results of loads that nothing has used yet. A filler that used one would wait far longer than the `s_nop`.
#[derive(Default)]
struct Loading {
    scalars: Scalars,
    vectors: Vectors,
    digest: u64,
}

impl Loading {
    fn holds_up(&self, effects: &Effects) -> bool {
        effects.scalar_reads & self.scalars != 0
            || effects.read_digest & self.digest != 0 && effects.reads.iter().any(|&span| self.vectors.meets(span))
    }

    #[inline]
    fn issue(&mut self, effects: &Effects) {
        if effects.scalar_reads & self.scalars != 0 {
            self.scalars = 0;
        }
        if effects.read_digest & self.digest != 0 {
            effects.reads.iter().for_each(|&span| self.vectors.remove(span));
            self.digest = self.vectors.digest();
        }
        if effects.is_memory() {
            self.scalars |= effects.scalar_writes;
            self.vectors.insert(effects.writes[0]);
            self.digest |= effects.write_digest;
        }
    }
}
