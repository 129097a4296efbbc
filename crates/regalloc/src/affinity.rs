//! Groups the cells that should keep fixed distances, so that copies, phis and ties need no moves.
//!
//! A group is a row of *columns*, each a set of cells that want the same register. Every temporary starts as a group.
//! Each copied dword then merges two groups, innermost loops first, unless that would put two different live values in
//! one column or break an alignment. For example, in a loop
//!
//! ```text
//! a = phi(0, d[0])   b = phi(0, d[1])   c = collect(a, b)   d = mfma(x, y, c)
//! ```
//!
//! the columns are {a, c[0], d[0]} and {b, c[1], d[1]}. Groups are only advice: assignment is right whatever they say.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_mach::Block;

use crate::program::{Access, NONE, Program, Source, Tie};

/// The widest group. Chains of overlapping tuples would otherwise grow until they fit nowhere.
const MAX_SPAN: i32 = 40;
/// How many pairs of cells are compared before two columns are taken to be compatible.
const MAX_COMPARISONS: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Member {
    group: u32,
    offset: i32,
    /// The next cell of its column.
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Column {
    first: u32,
    last: u32,
    from: u32,
    to: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// Its columns in `Groups::columns`.
    columns: u32,
    /// The offset of its first column.
    low: i32,
    /// The number of cells; 0 once it is merged into another.
    pub size: u32,
    pub start: u32,
    /// The register that a pinned member dictates for the first column.
    pub pin: Option<u8>,
    pub span: u8,
    pub widest: u8,
    /// The first column's register must leave the remainder `phase` when divided by `align`.
    pub align: u8,
    pub phase: u8,
    pub has_phi: bool,
}

impl Group {
    /// The number of one of its columns among those of all groups.
    pub fn column(&self, offset: u32) -> u32 {
        self.columns + offset
    }

    pub fn is_merged(&self) -> bool {
        self.size > u32::from(self.widest)
    }
}

pub struct Groups {
    pub groups: Vec<Group>,
    members: Vec<Member>,
    columns: Vec<Column>,
}

impl Groups {
    /// With `chains`, a result also joins the source that it would like to overwrite.
    pub fn new(program: &Program, chains: bool) -> Groups {
        let count = program.cells.len();
        let mut groups = Groups {
            groups: Vec::with_capacity(count),
            members: vec![Member { group: NONE, offset: 0, next: NONE }; count],
            columns: Vec::with_capacity(count * 5 / 4),
        };
        // Ties before copies before phis at each depth, as a broken tie costs a move that no edge can absorb.
        let mut wishes: Vec<(u32, u32, u32)> = Vec::with_capacity(program.sources.len());
        let rank = |depth: u8, kind: u32| u32::from(!depth) * 4 + kind;
        for (block, span) in (0..).map(Block).zip(&program.spans) {
            for phi in program.phis(block) {
                groups.add(program, &phi.def, true);
                for (edge, &pred) in program.preds(block).iter().enumerate() {
                    let depth = span.loop_depth.min(program.spans[pred.index()].loop_depth);
                    wish_copies(&mut wishes, rank(depth, 2), program.incoming(phi, edge));
                }
            }
            for step in &program.steps[span.steps.range()] {
                for def in program.defs(step) {
                    groups.add(program, def, false);
                    if matches!(def.tie, Tie::Required | Tie::Allowed) {
                        wishes.push((
                            rank(span.loop_depth, 0),
                            def.cell,
                            program.uses(step)[def.partner as usize].cell,
                        ));
                    }
                    if def.tie == Tie::Preferred && chains && program.uses(step)[0].dying != 0 {
                        wishes.push((rank(0, 3), def.cell, program.uses(step)[0].cell));
                    }
                    if step.copied != NONE {
                        let dwords = def.cells().zip(program.copied(step).iter().copied());
                        wish_copies(&mut wishes, rank(span.loop_depth, 1), dwords.filter(|&(cell, _)| !def.dies(cell)));
                    }
                }
            }
        }
        wishes.sort_by_key(|wish| wish.0);
        for (kind, a, b) in wishes {
            // A shorter encoding is not worth making a group wider.
            let is_narrow = |cell: u32| groups.groups[groups.locate(cell).0].span == 1;
            if kind != rank(0, 3) || is_narrow(a) || is_narrow(b) {
                groups.merge(program, a, b);
            }
        }
        groups
    }

    fn add(&mut self, program: &Program, def: &Access, has_phi: bool) {
        let group = self.groups.len() as u32;
        self.groups.push(Group {
            columns: self.columns.len() as u32,
            low: 0,
            size: def.dwords.into(),
            start: program.start(def.cell),
            pin: def.pin,
            span: def.dwords,
            widest: def.dwords,
            align: def.align,
            phase: 0,
            has_phi,
        });
        let from = self.groups[group as usize].start;
        for cell in def.cells() {
            self.members[cell as usize] = Member { group, offset: (cell - def.cell) as i32, next: NONE };
            self.columns.push(Column { first: cell, last: cell, from, to: program.cells[cell as usize].end });
        }
    }

    /// A cell's group, and its column there.
    #[inline]
    pub fn locate(&self, cell: u32) -> (usize, u32) {
        let member = self.members[cell as usize];
        (member.group as usize, (member.offset - self.groups[member.group as usize].low) as u32)
    }

    pub fn column(&self, cell: u32) -> u32 {
        let (group, offset) = self.locate(cell);
        self.groups[group].column(offset)
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// Sets `stretches` to the ticks in which a column is live, in order.
    #[inline]
    pub fn stretches(&self, program: &Program, group: &Group, offset: u32, stretches: &mut Vec<Range<u32>>) {
        stretches.clear();
        for cell in self.cells(self.columns[group.column(offset) as usize]) {
            program.lifetime(cell).for_each(|ticks| stretches.push(ticks));
        }
        if stretches.len() > 1 {
            stretches.sort_unstable_by_key(|ticks| ticks.start);
            join_ranges(stretches);
        }
    }

    pub fn end(&self, group: &Group) -> u32 {
        self.columns[group.columns as usize..][..group.span as usize].iter().map(|column| column.to).max().unwrap_or(0)
    }

    fn cells(&self, column: Column) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(column.first), |&cell| {
            Some(self.members[cell as usize].next).filter(|&next| next != NONE)
        })
    }

    fn column_at(&self, group: &Group, index: i32) -> Option<Column> {
        (0..i32::from(group.span)).contains(&index).then(|| self.columns[group.columns as usize + index as usize])
    }

    /// Puts two cells in one column, if their groups allow it.
    fn merge(&mut self, program: &Program, a: u32, b: u32) {
        let (mut kept, mut gone) = (self.locate(a), self.locate(b));
        if kept.0 == gone.0 {
            return;
        }
        if self.groups[kept.0].size < self.groups[gone.0].size {
            std::mem::swap(&mut kept, &mut gone);
        }
        let (large, small) = (self.groups[kept.0], self.groups[gone.0]);
        // Where the small group's first column lies among the large one's.
        let shift = kept.1 as i32 - gone.1 as i32;
        let Some(mut merged) = combine(&large, &small, shift) else { return };
        let clash = (0..i32::from(small.span)).any(|index| {
            let pair = self.column_at(&large, index + shift).zip(self.column_at(&small, index));
            pair.is_some_and(|(one, other)| self.interfere(program, one, other))
        });
        if clash {
            return;
        }
        let first = shift.min(0);
        let mut columns = SmallVec::<[Column; MAX_SPAN as usize]>::new();
        for index in first..first + i32::from(merged.span) {
            let (old, new) = (self.column_at(&large, index), self.column_at(&small, index - shift));
            let mut cell = new.map_or(NONE, |column| column.first);
            while let Some(member) = self.members.get_mut(cell as usize) {
                (member.group, member.offset, cell) = (kept.0 as u32, large.low + index, member.next);
            }
            columns.push(match (old, new) {
                (Some(old), Some(new)) => {
                    self.members[new.last as usize].next = old.first;
                    Column { first: new.first, last: old.last, from: old.from.min(new.from), to: old.to.max(new.to) }
                }
                _ => old.or(new).expect("the groups overlap"),
            });
        }
        if merged.span == large.span {
            self.columns[large.columns as usize..][..columns.len()].copy_from_slice(&columns);
        } else {
            merged.columns = self.columns.len() as u32;
            self.columns.extend_from_slice(&columns);
        }
        self.groups[kept.0] = merged;
        self.groups[gone.0].size = 0;
    }

    fn interfere(&self, program: &Program, one: Column, other: Column) -> bool {
        if one.to <= other.from || other.to <= one.from {
            return false;
        }
        let pairs = self.cells(one).flat_map(|a| self.cells(other).map(move |b| (a, b)));
        pairs.take(MAX_COMPARISONS).any(|(a, b)| {
            if program.cells[a as usize].root == program.cells[b as usize].root {
                return false;
            }
            // In SSA form, of two values that are ever live together, one is live where the other is defined.
            let (a_start, b_start) = (program.start(a), program.start(b));
            let (earlier, tick) = if a_start < b_start { (a, b_start) } else { (b, a_start) };
            program.cells[earlier as usize].end > tick
                && program.lifetime(earlier).find(|ticks| ticks.end > tick).is_some_and(|ticks| ticks.start <= tick)
        })
    }
}

fn wish_copies(wishes: &mut Vec<(u32, u32, u32)>, rank: u32, dwords: impl Iterator<Item = (u32, Source)>) {
    for (def, source) in dwords {
        if let Source::Cell { cell, .. } = source {
            wishes.push((rank, def, cell));
        }
    }
}

/// The shape of two groups together, if their alignments and pins agree.
fn combine(large: &Group, small: &Group, shift: i32) -> Option<Group> {
    let first = shift.min(0);
    let span = i32::from(large.span).max(shift + i32::from(small.span)) - first;
    let align = large.align.max(small.align);
    let parts = [(large, -first), (small, shift - first)];
    let suits =
        |base: i32| parts.iter().all(|(group, at)| (base + at) % i32::from(group.align) == i32::from(group.phase));
    let phase = (0..align).find(|&phase| suits(phase.into()))?;
    let pin = match parts.map(|(group, at)| group.pin.map(|pin| i32::from(pin) - at)) {
        [None, None] => None,
        [Some(one), Some(other)] if one != other => return None,
        [Some(pin), _] | [_, Some(pin)] => Some(u8::try_from(pin).ok().filter(|_| suits(pin))?),
    };
    (span <= MAX_SPAN).then_some(Group {
        columns: large.columns,
        low: large.low + first,
        size: large.size + small.size,
        start: large.start.min(small.start),
        pin,
        span: span as u8,
        widest: large.widest.max(small.widest),
        align,
        phase,
        has_phi: large.has_phi || small.has_phi,
    })
}

/// Joins the ranges that touch. They must be ordered by their starts.
pub fn join_ranges(ranges: &mut Vec<Range<u32>>) {
    ranges.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
}
