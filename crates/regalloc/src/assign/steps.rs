//! Serves one instruction or copy: brings its sources into windows, frees what dies, and places its results.

use smallvec::SmallVec;

use super::{AWAY, Assigner, Lifted, Overflow, Place, Shuffle};
use crate::program::{Access, NONE, Source, Step, Tie};
use crate::set::RegSet;

/// The first register of each access, or `NONE` while it has none.
type Windows = SmallVec<[u32; 8]>;
pub(super) type Places = SmallVec<[Place; 16]>;

/// How windows are picked. Packing them from the lowest register up moves more, and leaves no gaps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    Cheapest,
    Packed,
}

#[inline]
pub(super) fn window(first: u32, access: &Access) -> RegSet {
    RegSet::window(first, access.dwords.into())
}

fn pins<'a>(accesses: impl IntoIterator<Item = &'a Access>) -> RegSet {
    let pinned = accesses.into_iter().filter_map(|access| Some(window(access.pin?.into(), access)));
    pinned.fold(RegSet::EMPTY, |all, regs| all | regs)
}

impl Assigner<'_> {
    pub(super) fn begin_step(&mut self, tick: u32) {
        self.tick = tick;
        self.plan.advance(tick);
        self.first_move = self.result.moves.len();
        (self.read, self.written, self.filled) = (RegSet::EMPTY, RegSet::EMPTY, RegSet::EMPTY);
    }

    pub(super) fn step(&mut self, step: &Step, tick: u32) -> Result<(), Overflow> {
        self.begin_step(tick);
        self.begin_gaps();
        let (uses, defs) = (self.program.uses(step), self.program.defs(step));
        let done = if step.copied != NONE {
            self.copy(&defs[0], self.program.copied(step))
        } else if !step.constrained && defs.len() <= 1 && self.read_in_place(uses) {
            self.simple_result(uses, defs.first())
        } else {
            self.instruction(uses, defs)
        };
        done.ok_or(Overflow { block: self.block, inst: step.inst })?;
        if let Some(clobbered) = self.program.clobbered(step) {
            self.clear(clobbered - self.written);
            self.written |= clobbered;
        }
        self.end_gaps(tick);
        if !self.lifted.is_empty() {
            for access in uses {
                self.read |= window(self.operand_regs[access.operand as usize].into(), access);
            }
            self.rehouse();
        }
        if self.result.moves.len() > self.first_move {
            let moves = self.first_move..self.result.moves.len();
            self.result.shuffles.push(Shuffle { block: self.block, inst: step.inst, tick, moves });
        }
        Ok(())
    }

    /// The window that a source is in already, if it can be read there.
    #[inline]
    fn resting_place(&self, access: &Access) -> Option<u32> {
        if access.dwords == 1 {
            return Some(self.regs[access.cell as usize]).filter(|&reg| reg < AWAY).map(u32::from);
        }
        let regs = &self.regs[access.cell as usize..][..access.dwords as usize];
        let first = regs[0];
        let contiguous = regs.iter().zip(first..).all(|(&reg, wanted)| reg == wanted && reg < AWAY);
        // A wide scalar tuple cannot reach into VCC.
        let reaches_vcc = self.is_scalar() && regs.len() > 2 && u32::from(first) + regs.len() as u32 > super::VCC;
        (contiguous && !reaches_vcc && first & (u16::from(access.align) - 1) == 0).then_some(first.into())
    }

    #[inline]
    fn read_in_place(&mut self, uses: &[Access]) -> bool {
        for access in uses {
            let Some(first) = self.resting_place(access) else { return false };
            self.operand_regs[access.operand as usize] = first as u8;
        }
        true
    }

    #[inline]
    fn release(&mut self, access: &Access) {
        let mut dying = access.dying;
        while dying != 0 {
            self.detach(access.cell + dying.trailing_zeros());
            dying &= dying - 1;
        }
    }

    #[inline]
    fn simple_result(&mut self, uses: &[Access], def: Option<&Access>) -> Option<()> {
        uses.iter().for_each(|access| self.release(access));
        self.tick += 1;
        if let Some(def) = def {
            let hint = self.tie_window(uses, def);
            let first = self.insist(|this, _| this.choose(def, &[], RegSet::EMPTY, hint))?;
            self.define(def, first);
        }
        Some(())
    }

    #[inline]
    fn tie_window(&self, uses: &[Access], def: &Access) -> Option<u32> {
        (def.tie != Tie::None).then(|| self.operand_regs[uses[def.partner as usize].operand as usize].into())
    }

    /// Tries the cheapest way, then packing, and then with more registers than the budget has.
    #[inline]
    fn insist<T>(&mut self, mut attempt: impl FnMut(&mut Self, Strategy) -> Option<T>) -> Option<T> {
        let mut strategy = Strategy::Cheapest;
        loop {
            if let Some(result) = attempt(self, strategy) {
                return Some(result);
            }
            if strategy == Strategy::Packed {
                self.grow(self.room.file).then_some(())?;
            }
            strategy = Strategy::Packed;
        }
    }

    /// Puts a result into its window, which is emptied first.
    #[inline(always)]
    pub(super) fn define(&mut self, def: &Access, first: u32) {
        self.clear(window(first, def));
        self.occupy(def, first);
    }

    #[inline(always)]
    fn occupy(&mut self, def: &Access, first: u32) {
        self.written |= window(first, def);
        self.result.used |= self.written;
        self.operand_regs[def.operand as usize] = first as u8;
        for (cell, reg) in def.cells().zip(first..).filter(|&(cell, _)| !def.dies(cell)) {
            self.attach(cell, reg);
            self.birthplaces[cell as usize] = reg as u16;
        }
    }

    pub(super) fn source_place(&self, source: Source) -> Place {
        match source {
            Source::Cell { cell, .. } => self.place(cell),
            Source::Foreign { operand, dword } => Place::Foreign { operand, dword },
            Source::Const(bits) => Place::Const(bits),
            Source::Undef => Place::Undef,
        }
    }

    /// A dword that is in the right register already shares it with its source.
    fn copy(&mut self, def: &Access, sources: &[Source]) -> Option<()> {
        let mut from = Places::new();
        sources.iter().for_each(|&source| from.push(self.origin(self.source_place(source))));
        for &source in sources {
            if let Source::Cell { cell, dies: true } = source {
                self.detach(cell);
            }
        }
        self.tick += 1;
        let mut def = *def;
        for (cell, &from) in def.cells().zip(&from) {
            if !def.dies(cell) && self.is_in_gap(cell) {
                def.dying |= 1 << (cell - def.cell);
                (self.sharers[cell as usize], self.birthplaces[cell as usize]) = (NONE, AWAY);
                self.spill(Lifted { first: cell, from });
            }
        }
        if def.dying.count_ones() == def.dwords.into() {
            return Some(());
        }
        let def = &def;
        let in_registers = from.iter().any(|place| matches!(place, Place::Reg(_)));
        let known = if in_registers { &from[..] } else { &[] };
        let first = match def.pin {
            Some(pin) => pin.into(),
            None => self.insist(|this, _| this.choose(def, known, RegSet::EMPTY, None))?,
        };
        let moving = def
            .cells()
            .zip(first..)
            .zip(from.iter().copied())
            .filter(|&((cell, reg), from)| !def.dies(cell) && from != Place::Reg(reg));
        for ((_, reg), from) in moving {
            if self.occupied.contains(reg) {
                self.clear(RegSet::window(reg, 1));
            }
            self.add_move(reg, from);
        }
        self.occupy(def, first);
        Some(())
    }

    #[inline(never)]
    fn instruction(&mut self, uses: &[Access], defs: &[Access]) -> Option<()> {
        let windows = self.insist(|this, strategy| this.source_windows(uses, defs, strategy))?;
        self.gather(uses, &windows);
        self.tick += 1;
        let results = self.insist(|this, strategy| this.result_windows(uses, &windows, defs, strategy))?;
        defs.iter().zip(results).for_each(|(def, first)| self.define(def, first));
        Some(())
    }

    /// Picks a window for each source such that the early results fit beside them.
    fn source_windows(&mut self, uses: &[Access], defs: &[Access], strategy: Strategy) -> Option<Windows> {
        let packed = strategy == Strategy::Packed;
        let mut windows: Windows = SmallVec::from_elem(NONE, uses.len());
        // No further source may lie in `exclusive`, even one that is there already.
        let mut exclusive = pins(defs.iter().filter(|def| def.early));
        self.read = RegSet::EMPTY;
        for (access, first) in uses.iter().zip(&mut windows) {
            if let Some(pin) = access.pin {
                *first = pin.into();
                self.read |= window(*first, access);
                if self.resting_place(access) != Some(*first) {
                    exclusive |= window(*first, access);
                }
            }
        }
        // When packing, an accumulator is overwritten rather than given a second window.
        let overwritten = |access: &Access| access.tie == Tie::Required || packed && access.tie == Tie::Allowed;
        if !packed {
            for (access, first) in uses.iter().zip(&mut windows).filter(|(access, _)| access.pin.is_none()) {
                let blocked = if overwritten(access) { exclusive | self.read | pins(defs) } else { exclusive };
                let Some(rest) = self.resting_place(access).filter(|&rest| !window(rest, access).meets(blocked)) else {
                    continue;
                };
                if overwritten(access) {
                    if !self.is_last_use(access, rest) {
                        continue;
                    } else if defs[access.partner as usize].early {
                        exclusive |= window(rest, access);
                    }
                }
                *first = rest;
                self.read |= window(rest, access);
            }
        }
        for (index, access) in uses.iter().enumerate() {
            if windows[index] != NONE {
                continue;
            }
            let is_twin = |(other, first): &(&Access, &u32)| {
                other.cells() == access.cells()
                    && **first != NONE
                    && **first % u32::from(access.align) == 0
                    && !overwritten(other)
            };
            let forbidden = self.read | exclusive | if overwritten(access) { pins(defs) } else { RegSet::EMPTY };
            windows[index] = match uses.iter().zip(&windows).find(is_twin).filter(|_| !overwritten(access)) {
                Some((_, &first)) => first,
                None if packed => self.lowest_window(access, forbidden)?,
                None if overwritten(access) => self.copy_window(access, &defs[access.partner as usize], forbidden)?,
                None => {
                    let from: Places = access.cells().map(|cell| self.place(cell)).collect();
                    self.choose(access, &from, forbidden, None)?
                }
            };
            self.read |= window(windows[index], access);
        }
        let mut taken = self.read | pins(defs);
        for def in defs.iter().filter(|def| def.early && def.pin.is_none() && def.tie != Tie::Required) {
            if !self.may_overwrite(uses, &windows, def) {
                taken |= window(self.lowest_window(def, taken)?, def);
            }
        }
        Some(windows)
    }

    fn is_last_use(&self, access: &Access, first: u32) -> bool {
        let alone = |(cell, reg): (u32, u32)| self.holders[reg as usize] == cell && self.sharers[cell as usize] == NONE;
        access.dying.count_ones() == u32::from(access.dwords) && access.cells().zip(first..).all(alone)
    }

    /// The window for a tied source that cannot be overwritten where it is: the one that suits the result.
    fn copy_window(&mut self, access: &Access, def: &Access, forbidden: RegSet) -> Option<u32> {
        let place = |cell: u32| match self.place(cell) {
            Place::Reg(_) if !access.dies(cell) => Place::Undef,
            place => place,
        };
        let from: Places = access.cells().map(place).collect();
        // An atomic's data may be wider than its result.
        self.choose(if def.dwords == access.dwords { def } else { access }, &from, forbidden, None)
    }

    /// Whether an early result may take the window of its accumulator.
    fn may_overwrite(&self, uses: &[Access], windows: &[u32], def: &Access) -> bool {
        let partner = def.partner as usize;
        def.tie == Tie::Allowed && {
            let regs = window(windows[partner], def);
            (0..uses.len()).all(|other| other == partner || !window(windows[other], &uses[other]).meets(regs))
        }
    }

    /// Moves the sources into their windows, and frees the cells that die.
    fn gather(&mut self, uses: &[Access], windows: &[u32]) {
        let mut arriving: SmallVec<[(u32, u32, Place, bool); 16]> = SmallVec::new();
        for (access, &first) in uses.iter().zip(windows) {
            self.operand_regs[access.operand as usize] = first as u8;
            for (cell, reg) in
                access.cells().zip(first..).filter(|&(cell, reg)| u32::from(self.regs[cell as usize]) != reg)
            {
                arriving.push((cell, reg, self.origin(self.place(cell)), access.tie != Tie::Required));
            }
        }
        uses.iter().for_each(|access| self.release(access));
        if arriving.is_empty() {
            return;
        }
        self.result.used |= self.read;
        // A cell follows its copy into the first window that outlasts the instruction.
        let mut targets = RegSet::EMPTY;
        for (cell, reg, _, follows) in &mut arriving {
            *follows &= self.regs[*cell as usize] != super::DEAD;
            if *follows {
                self.detach(*cell);
            }
            targets.insert(*reg);
        }
        self.clear(targets);
        for (cell, reg, from, follows) in arriving {
            if !self.filled.contains(reg) {
                self.add_move(reg, from);
            }
            if follows {
                self.attach(cell, reg);
                self.has_moved = true;
            }
        }
    }

    fn result_windows(
        &mut self,
        uses: &[Access],
        windows: &[u32],
        defs: &[Access],
        strategy: Strategy,
    ) -> Option<Windows> {
        let mut results: Windows = SmallVec::from_elem(NONE, defs.len());
        let mut taken = RegSet::EMPTY;
        for (def, first) in defs.iter().zip(&mut results) {
            let tied = self.tie_window(uses, def).filter(|_| def.tie == Tie::Required);
            if let Some(fixed) = tied.or(def.pin.map(u32::from)) {
                *first = fixed;
                taken |= window(fixed, def);
            }
        }
        for (def, first) in defs.iter().zip(&mut results).filter(|(_, first)| **first == NONE) {
            let tie = self.tie_window(uses, def);
            let in_place = tie.filter(|&tie| self.may_overwrite(uses, windows, def) && !window(tie, def).meets(taken));
            let forbidden = if def.early { taken | self.read } else { taken };
            *first = match in_place {
                Some(tie) if strategy == Strategy::Packed || !window(tie, def).meets(self.occupied) => tie,
                _ if strategy == Strategy::Packed => self.lowest_window(def, forbidden)?,
                _ => self.choose(def, &[], forbidden, tie)?,
            };
            taken |= window(*first, def);
        }
        Some(results)
    }
}
