//! Picks registers: a window for an operand, a new place for what was in its way, and what to spill.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Assigner, Lifted, Place, VCC};
use crate::gaps::SPILL_WIDTH;
use crate::program::Access;
use crate::set::{FILE_SIZE, RegSet};

// Prices of a window, for each dword. A displaced value may have to move back; a value away from its home only
// may have to move later, unless a phi waits for it there.
const MOVE: u32 = 4;
const DISPLACEMENT: u32 = 6;
const AWAY_FROM_PHI: u32 = 5;
const AWAY_FROM_GROUP: u32 = 2;

impl Assigner<'_> {
    #[inline]
    fn free(&self, forbidden: RegSet) -> RegSet {
        self.allowed - self.occupied - forbidden
    }

    #[inline]
    fn windows(regs: RegSet, access: &Access) -> RegSet {
        regs.runs(access.dwords.into()) & RegSet::aligned(access.align.into(), 0)
    }

    #[inline]
    fn is_usable(&self, first: u32, access: &Access, forbidden: RegSet) -> bool {
        let dwords = u32::from(access.dwords);
        let window = RegSet::window(first, dwords);
        let in_vcc = self.is_scalar() && first >= VCC && first + dwords <= VCC + 2;
        first & (u32::from(access.align) - 1) == 0
            && first + dwords <= FILE_SIZE
            && (in_vcc || (window - self.allowed).is_empty())
            && !window.meets(forbidden)
    }

    #[inline]
    pub(super) fn home(&self, cell: u32) -> Option<u32> {
        let (group, column) = self.groups.locate(cell);
        u32::try_from(i32::from(self.plan.home(group)?) + column as i32).ok().filter(|&reg| reg < FILE_SIZE)
    }

    /// The registers that planned groups start to need while some cells stay in registers, from now on.
    #[inline]
    fn promised(&self, cells: Range<u32>) -> RegSet {
        let mut regs = RegSet::EMPTY;
        for cell in cells {
            let mut end = self.program.cells[cell as usize].end;
            if !self.gaps.is_empty() {
                end = self
                    .gaps
                    .of(self.groups.column(cell))
                    .find(|gap| gap.start > self.tick)
                    .map_or(end, |gap| gap.start);
            }
            for ticks in self.program.lifetime(cell).take_while(|ticks| ticks.start < end) {
                if ticks.end > self.tick {
                    regs |= self.plan.promised_in(ticks.start.max(self.tick)..ticks.end.min(end));
                }
            }
        }
        regs
    }

    /// The lowest window, whatever it holds.
    pub(super) fn lowest_window(&self, access: &Access, forbidden: RegSet) -> Option<u32> {
        Self::windows(self.allowed - forbidden, access).first()
    }

    /// The best window outside `forbidden`. `from` tells where its contents are, unless an instruction computes them.
    #[inline]
    pub(super) fn choose(
        &mut self,
        access: &Access,
        from: &[Place],
        forbidden: RegSet,
        hint: Option<u32>,
    ) -> Option<u32> {
        let (group, _) = self.groups.locate(access.cell);
        // Most copies find their sources at home, and the rest of it free.
        let is_home = |home: u32| {
            from.iter().zip(home..).all(|(&place, reg)| {
                place == Place::Reg(reg) || !self.occupied.contains(reg) && !matches!(place, Place::Reg(_))
            })
        };
        if !from.is_empty()
            && let Some(home) = self.home(access.cell)
            && is_home(home)
            && self.is_usable(home, access, forbidden)
        {
            return Some(home);
        }
        if from.is_empty() {
            if let Some(home) = self.home(access.cell) {
                if self.is_usable(home, access, forbidden | self.occupied) {
                    return Some(home);
                }
            } else if !self.plan.is_planned(group)
                && let Some(first) = self.choose_lone(access, forbidden, hint)
            {
                return Some(first);
            }
        }
        self.choose_by_price(access, from, forbidden)
    }

    /// Takes registers in turn rather than the lowest, as far as they cost nothing. Neighbouring results then lie in
    /// different banks, which dual issue needs, and few false dependences stand in the way of later reordering.
    #[inline]
    fn choose_lone(&mut self, access: &Access, forbidden: RegSet, hint: Option<u32>) -> Option<u32> {
        let promised = self.promised(access.cells());
        if self.vcc_masks.contains(access.cell as usize)
            && self.is_usable(VCC, access, forbidden | self.occupied | promised)
        {
            return Some(VCC);
        }
        let wish = self.program.cells[access.cell as usize].wish.map(u32::from);
        let free = self.free(forbidden);
        let safe = Self::windows(free - promised, access);
        if let Some(hint) = wish.into_iter().chain(hint).find(|&hint| safe.contains(hint)) {
            return Some(hint);
        }
        let cheap = safe & self.cheap;
        let ahead = cheap - RegSet::below(self.turn);
        let other_parity = RegSet::aligned(2, self.turn % 2);
        let in_turn =
            (ahead & other_parity).first().or_else(|| (cheap & other_parity).first()).or_else(|| ahead.first());
        let first = in_turn
            .or_else(|| (safe - self.room.costly).first())
            .or_else(|| safe.first())
            .or_else(|| Self::windows(free, access).first())?;
        self.turn = first + u32::from(access.dwords);
        Some(first)
    }

    #[inline(never)]
    fn choose_by_price(&mut self, access: &Access, from: &[Place], forbidden: RegSet) -> Option<u32> {
        let dwords = u32::from(access.dwords);
        let (index, column) = self.groups.locate(access.cell);
        let group = self.groups.groups[index];
        let home = self.home(access.cell).filter(|&home| self.is_usable(home, access, forbidden));
        let away = match home {
            Some(_) if group.has_phi => AWAY_FROM_PHI * dwords,
            Some(_) if group.is_merged() => AWAY_FROM_GROUP * dwords,
            _ => 0,
        };
        let price = |this: &Self, first: u32| {
            let dword_price = |(dword, reg): (usize, u32)| match from.get(dword) {
                Some(&Place::Reg(source)) if source == reg => 0,
                source => u32::from(source.is_some()) * MOVE + u32::from(this.occupied.contains(reg)) * DISPLACEMENT,
            };
            (first..first + dwords).enumerate().map(dword_price).sum::<u32>()
                + if home == Some(first) { 0 } else { away }
        };
        if let Some(home) = home.filter(|&home| price(self, home) == 0) {
            return Some(home);
        }
        let mut candidates: SmallVec<[u32; 8]> = home.into_iter().collect();
        for (dword, source) in from.iter().enumerate() {
            if let Place::Reg(reg) = *source
                && let Some(first) = reg.checked_sub(dword as u32)
                && !candidates.contains(&first)
                && self.is_usable(first, access, forbidden)
            {
                candidates.push(first);
            }
        }
        let homeless = self.plan.is_planned(index) && self.plan.home(index).is_none();
        // A group's first member looks for room for the rest too.
        let wanted = if homeless && !self.entering() { dwords.max(group.widest.into()) } else { dwords };
        if !candidates.iter().any(|&first| price(self, first) <= away) {
            let staying =
                |place: &&Place| matches!(place, Place::Reg(reg) if (self.occupied - forbidden).contains(*reg));
            self.make_room(wanted - from.iter().filter(staying).count() as u32 + self.lifted.len() as u32, forbidden);
        }
        let free = self.free(forbidden);
        let safe = free - self.promised(access.cells());
        let whole =
            |regs: RegSet| regs.runs(group.span.into()) & RegSet::aligned(group.align.into(), group.phase.into());
        let for_group = || whole(safe).first().or_else(|| whole(free).first()).map(|first| first + column);
        let vacant = homeless.then(for_group).flatten().filter(|&first| self.is_usable(first, access, forbidden));
        let vacant =
            vacant.or_else(|| Self::windows(safe, access).first()).or_else(|| Self::windows(free, access).first());
        match vacant {
            Some(first) => candidates.push(first),
            None => candidates.extend(Self::windows(self.allowed - forbidden, access).iter()),
        }
        let best = candidates.into_iter().min_by_key(|&first| price(self, first))?;
        let leads = access.dwords == group.widest && (!group.has_phi || self.entering());
        if homeless || leads && self.plan.is_planned(index) {
            self.plan.set_home(index, best as i16 - column as i16);
        }
        Some(best)
    }

    /// Frees `count` registers outside `forbidden`, or as many as there are.
    pub(super) fn make_room(&mut self, count: u32, forbidden: RegSet) {
        while self.free(forbidden).len() < count && self.grow(self.room.most) {}
        if self.free(forbidden).len() >= count {
            return;
        }
        let victims = self.rank_victims(forbidden);
        for (index, &(score, reg)) in victims.iter().enumerate() {
            // The rest of a tuple would follow soon, and one instruction can store it all.
            let follows = index > 0 && victims[index - 1] == (score, reg.wrapping_sub(1)) && self.continues_tuple(reg);
            if !follows && self.free(forbidden).len() >= count {
                break;
            }
            let lifted = self.lift(reg);
            self.spill(lifted);
        }
    }

    fn continues_tuple(&self, reg: u32) -> bool {
        let [(group, column), before] = [reg, reg - 1].map(|reg| self.groups.locate(self.holders[reg as usize]));
        !self.is_scalar() && column % SPILL_WIDTH != 0 && before == (group, column - 1)
    }

    /// The occupied registers outside `forbidden`, the best to spill first.
    pub(super) fn rank_victims(&mut self, forbidden: RegSet) -> Vec<(Reverse<u32>, u32)> {
        let regs = (self.occupied & self.allowed) - forbidden;
        let mut victims: Vec<_> =
            regs.iter().map(|reg| (Reverse(self.dispensability(self.holders[reg as usize])), reg)).collect();
        victims.sort_unstable();
        victims
    }

    /// Finds places for the lifted cells, keeping neighbours of one group together.
    pub(super) fn rehouse(&mut self) {
        let mut lifted = std::mem::take(&mut self.lifted);
        lifted.retain(|&one| match one.from {
            Place::Reg(reg) if !(self.occupied | self.written | self.filled).contains(reg) => {
                self.put_down(one, reg);
                false
            }
            _ => true,
        });
        let groups = self.groups;
        let adjacent = |a: &Lifted, b: &Lifted| {
            let (group, column) = groups.locate(a.first);
            groups.locate(b.first) == (group, column + 1)
        };
        for run in lifted.chunk_by(adjacent).flat_map(|run| run.chunks(32)) {
            match self.vacancy(run) {
                Some(first) => run.iter().zip(first..).for_each(|(&one, reg)| self.put_down(one, reg)),
                None => run.iter().for_each(|&one| self.rehouse_one(one)),
            }
        }
        lifted.clear();
        self.lifted = lifted;
    }

    fn vacancy(&self, run: &[Lifted]) -> Option<u32> {
        let free = self.free(self.read | self.written);
        let (index, column) = self.groups.locate(run[0].first);
        let group = &self.groups.groups[index];
        let aligned = RegSet::aligned(group.align.into(), (u32::from(group.phase) + column) % u32::from(group.align));
        let aligned = if run.len() == 1 { self.allowed } else { aligned };
        let windows = |regs: RegSet| regs.runs(run.len() as u32) & aligned;
        let home = self.home(run[0].first).filter(|&home| windows(free).contains(home));
        let safe = || windows(free - self.promised(run[0].first..run[0].first + 1)).first();
        home.or_else(safe).or_else(|| windows(free).first())
    }

    fn rehouse_one(&mut self, one: Lifted) {
        let forbidden = self.read | self.written;
        while self.free(forbidden).is_empty() && self.grow(self.room.most) {}
        if let Some(reg) = self.vacancy(&[one]) {
            return self.put_down(one, reg);
        }
        // A store is cheaper than a store and a move, so another victim has to be clearly better.
        let own = self.dispensability(one.first);
        match self.rank_victims(forbidden).first() {
            Some(&(Reverse(score), reg)) if score / 2 > own => {
                let victim = self.lift(reg);
                self.spill(victim);
                self.put_down(one, reg);
            }
            _ => self.spill(one),
        }
    }
}
