//! Sets of places where lanes may be waiting, as sorted lists that share their tails.
//!
//! Sets change near their first element, so copying is free, and the rest costs little however deep the nesting.

use wavec_base::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Block(Block),
    /// Just after this latch.
    EndOfLoop(Block),
}

impl Stop {
    fn rank(self) -> u32 {
        match self {
            Stop::Block(block) => 2 * block.0,
            Stop::EndOfLoop(latch) => 2 * latch.0 + 1,
        }
    }
}

/// One more than the index of the first link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stops(u32);

impl Stops {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[derive(Default)]
pub struct StopSets {
    links: Vec<(Stop, Stops)>,
    prefix: Vec<Stop>,
}

impl StopSets {
    pub fn split_first(&self, stops: Stops) -> Option<(Stop, Stops)> {
        Some(self.links[stops.0.checked_sub(1)? as usize])
    }

    pub fn any_before(&self, stops: Stops, block: Block) -> bool {
        self.split_first(stops).is_some_and(|(first, _)| first.rank() < Stop::Block(block).rank())
    }

    fn link(&mut self, first: Stop, rest: Stops) -> Stops {
        self.links.push((first, rest));
        Stops(self.links.len() as u32)
    }

    pub fn insert(&mut self, stops: &mut Stops, stop: Stop) {
        let single = self.link(stop, Stops::default());
        *stops = self.union(*stops, single);
    }

    pub fn union(&mut self, mut a: Stops, mut b: Stops) -> Stops {
        while let Some(((x, after_x), (y, after_y))) = self.split_first(a).zip(self.split_first(b)).filter(|_| a != b) {
            if x == y && after_y.is_empty() {
                break;
            }
            self.prefix.push(if x.rank() <= y.rank() { x } else { y });
            a = if x.rank() <= y.rank() { after_x } else { a };
            b = if y.rank() <= x.rank() { after_y } else { b };
        }
        let mut union = if a.is_empty() { b } else { a };
        while let Some(stop) = self.prefix.pop() {
            union = self.link(stop, union);
        }
        union
    }
}
