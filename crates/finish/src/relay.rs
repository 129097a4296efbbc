//! Brings far branches within reach. A branch spans at most 128 KiB either way.
//!
//! The code is cut into stretches, with an island of relays between each two. A branch that leaves its own and the
//! neighbouring stretches hops from island to island. Unlike a jump through `s_setpc_b64`, that needs no registers and
//! leaves SCC alone, so it always works after allocation.
//!
//! ```text
//! s_cbranch_execz far        s_cbranch_execz relay
//! ...                   =>   ...; s_branch on; relay: s_branch far; on: ...
//! far:                       far:
//! ```
//!
//! It only adds branches, so waits and hazard padding stay valid. Cost: linear, plus one relay for each island that each
//! far target is reached through.

use std::collections::BTreeMap;

use wavec_base::{Diagnostic, PrimaryMap, Result};
use wavec_isa::{Feature, Form, Op, Target};
use wavec_mach::code::{Code, CodeBlock, Item, MOST_RELAYS};
use wavec_mach::{Block, Terminator};

/// Two stretches and two islands are within reach, with room to spare.
const STRETCH_BYTES: u32 = 40 << 10;
/// The most that a terminator and its padding can take.
const TERMINATOR_BYTES: u32 = 16;

/// The pieces of blocks that make up one stretch, with their numbers.
type Stretch = Vec<(Block, CodeBlock)>;

/// Refuses code in which some island might need too many relays. `starts` are the blocks' places in bytes.
pub fn check_relays(code: &Code, starts: &[usize]) -> Result<()> {
    // For each far target, the first and the last block between which relays may lead to it.
    let mut spans: Vec<_> = (0..code.blocks.len()).map(|block| (block, block)).collect();
    for (block, contents) in &code.blocks {
        let end = starts.get(block.index() + 1).unwrap_or(&starts[block.index()]);
        // A branch over less than half a stretch needs no relay, however the stretches are cut.
        let is_far = |next: &Block| starts[next.index()].abs_diff(*end) > STRETCH_BYTES as usize / 2;
        for next in contents.terminator.successors().filter(is_far) {
            let span = &mut spans[next.index()];
            *span = (span.0.min(block.index()), span.1.max(block.index()));
        }
    }
    let mut changes = vec![0isize; spans.len() + 1];
    for (first, last) in spans.into_iter().filter(|span| span.0 != span.1) {
        changes[first] += 1;
        changes[last + 1] -= 1;
    }
    let mut passing = 0;
    for change in changes {
        passing += change;
        if passing > MOST_RELAYS as isize {
            let message = format!("function {} has more than {MOST_RELAYS} far branch targets at one place", code.name);
            return Err(Diagnostic::new(message));
        }
    }
    Ok(())
}

/// Needs code that [`check_relays`] accepts.
pub fn relay_far_branches(code: &mut Code, target: &Target) {
    let mut count = code.blocks.len() as u32;
    let mut stretches = cut(std::mem::take(&mut code.blocks), &mut count, target);
    let mut homes = vec![0; count as usize];
    for (home, stretch) in stretches.iter().enumerate() {
        stretch.iter().for_each(|(block, _)| homes[block.index()] = home);
    }

    // Island `n` follows stretch `n`, and maps a final target to its relay and where that jumps.
    let mut islands = vec![BTreeMap::<Block, (Block, Block)>::new(); stretches.len()];
    for (home, stretch) in stretches.iter_mut().enumerate() {
        for (_, contents) in stretch {
            contents.terminator.map_successors(|far| {
                let there = homes[far.index()];
                // From the target's end back to the branch's, leaving out the island next to the target.
                let hops = there.abs_diff(home).saturating_sub(1);
                let island = |hop| if there > home { there - 2 - hop } else { there + 1 + hop };
                (0..hops).map(island).fold(far, |next, island| {
                    let relay = islands[island].entry(far).or_insert_with(|| {
                        count += 1;
                        (Block(count - 1), next)
                    });
                    relay.0
                })
            });
        }
    }

    let mut numbers = vec![Block(0); count as usize];
    for (stretch, island) in stretches.into_iter().zip(islands) {
        let jump = |next| CodeBlock { terminator: Terminator::Jump(next), ..CodeBlock::default() };
        let relays = island.into_values().map(|(relay, next)| (relay, jump(next)));
        for (block, contents) in stretch.into_iter().chain(relays) {
            numbers[block.index()] = code.blocks.push(contents);
        }
    }
    code.blocks.values_mut().for_each(|block| block.terminator.map_successors(|next| numbers[next.index()]));
}

/// Cuts the code into stretches. Further pieces of a block get numbers from `count` on.
fn cut(blocks: PrimaryMap<Block, CodeBlock>, count: &mut u32, target: &Target) -> Vec<Stretch> {
    let (mut stretches, mut stretch, mut bytes) = (Vec::new(), Stretch::new(), 0);
    for (mut block, mut contents) in blocks {
        let (mut start, mut clause_left) = (0, 0u64);
        for position in 0..=contents.items.len() {
            let item = contents.items.get(position);
            let splits_something = clause_left > 0 || item.is_some_and(|item| item.inst.form == Form::DualY);
            if bytes > STRETCH_BYTES && !splits_something {
                let mut items = contents.items[start..position].to_vec();
                if target.has(Feature::LdsBranchVmemHazard) {
                    items.push(Item::from(crate::hazards::wait_for_stores()));
                }
                let rest = Block(*count);
                stretch.push((block, CodeBlock { items, terminator: Terminator::Jump(rest) }));
                stretches.push(std::mem::take(&mut stretch));
                (block, start, bytes, *count) = (rest, position, 0, *count + 1);
            }
            bytes += item.map_or(TERMINATOR_BYTES, |item| most_bytes(item, target));
            clause_left = match item.filter(|item| item.inst.op == Op::S_CLAUSE) {
                Some(clause) => (clause.inst.srcs[0].constant().unwrap_or(0) & 63) + 1,
                None => clause_left.saturating_sub(1),
            };
        }
        contents.items.drain(..start);
        stretch.push((block, contents));
    }
    stretches.push(stretch);
    stretches
}

fn most_bytes(item: &Item, target: &Target) -> u32 {
    // A pair takes at most 12 bytes.
    if item.inst.form.is_dual() { 6 } else { wavec_isa::size(target, &item.inst) }
}
