//! Picks the lane masks that go in VCC, where instructions are shorter and some can issue in pairs.
//!
//! There is one VCC, so this is weighted interval scheduling: the set of disjoint lifetimes that saves most.

use wavec_base::BitSet;

use crate::affinity::Groups;
use crate::program::Program;

/// The first cell of each chosen mask.
pub fn choose_masks(program: &Program, groups: &Groups) -> BitSet {
    let is_lone = |cell: u32| !groups.groups[groups.locate(cell).0].is_merged();
    let cells = program.cells.iter().zip(0..).filter(|&(info, cell)| info.vcc_gain > 0 && is_lone(cell));
    let mut masks: Vec<(u32, u32)> = cells.map(|(info, cell)| (info.end, cell)).collect();
    masks.sort_unstable();
    // For each prefix of `masks`: the best gain, and the prefix that the last mask can follow.
    let mut best: Vec<(u64, usize)> = Vec::with_capacity(masks.len() + 1);
    best.push((0, 0));
    for (index, &(_, cell)) in masks.iter().enumerate() {
        let start = program.start(cell);
        let before = masks[..index].partition_point(|mask| mask.0 <= start);
        let gain = best[before].0 + u64::from(program.cells[cell as usize].vcc_gain);
        best.push((gain.max(best[index].0), before));
    }
    let (mut chosen, mut count) = (BitSet::default(), masks.len());
    while count > 0 {
        if best[count].0 == best[count - 1].0 {
            count -= 1;
        } else {
            chosen.insert(masks[count - 1].1 as usize);
            count = best[count].1;
        }
    }
    chosen
}
