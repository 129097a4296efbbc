//! How many registers a function needs.

use std::ops::{Index, IndexMut};

use wavec_mach::{Bank, Function, Inst, Operand};

use crate::Liveness;
use crate::liveness::BANKS;

/// A number of dwords for each bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
}

impl Pressure {
    /// The greater number for each bank.
    #[inline]
    pub fn max(self, other: Pressure) -> Pressure {
        Pressure {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
        }
    }
}

impl Index<Bank> for Pressure {
    type Output = u32;

    #[inline]
    fn index(&self, bank: Bank) -> &u32 {
        match bank {
            Bank::Scalar => &self.sgprs,
            Bank::Vector => &self.vgprs,
            Bank::Accumulator => &self.agprs,
        }
    }
}

impl IndexMut<Bank> for Pressure {
    #[inline]
    fn index_mut(&mut self, bank: Bank) -> &mut u32 {
        match bank {
            Bank::Scalar => &mut self.sgprs,
            Bank::Vector => &mut self.vgprs,
            Bank::Accumulator => &mut self.agprs,
        }
    }
}

/// The most dwords of each bank that are live at once in each block.
pub fn block_pressure(function: &Function, liveness: &Liveness) -> Vec<Pressure> {
    let mut live = vec![false; liveness.cell_count()];
    // Returns the bank and how many of the operand's cells have changed.
    let set = |live: &mut [bool], operand: &Operand, to: bool| {
        let Operand::Temp(part) = *operand else { return None };
        let mut changed = 0;
        for cell in liveness.cells(part) {
            changed += u32::from(std::mem::replace(&mut live[cell], to) != to);
        }
        Some((function.bank(part.temp) as usize, changed, u32::from(part.dwords)))
    };
    let mut peaks = vec![Pressure::default(); function.blocks.len()];
    for (block, data) in function.blocks.iter().rev() {
        BANKS.iter().flat_map(|&bank| liveness.parting(block, bank)).for_each(|&cell| live[cell as usize] = true);
        data.lane_split.iter().for_each(|&mask| _ = set(&mut live, &mask.into(), true));
        let mut now = BANKS.map(|bank| liveness.live_out(block)[bank]);
        let mut most = now;
        for inst in data.insts.iter().rev() {
            let mut written = now;
            for def in function.defs(inst) {
                if let Some((bank, read, dwords)) = set(&mut live, def, false) {
                    now[bank] -= read;
                    written[bank] += dwords - read;
                }
            }
            for source in function.sources(inst) {
                if let Some((bank, revived, _)) = set(&mut live, source, true) {
                    now[bank] += revived;
                }
            }
            most = [0, 1, 2].map(|bank| most[bank].max(written[bank]).max(now[bank]));
        }
        data.phis.iter().for_each(|phi: &Inst| _ = set(&mut live, &function.defs(phi)[0], false));
        BANKS.iter().flat_map(|&bank| liveness.arriving(block, bank)).for_each(|&cell| live[cell as usize] = false);
        peaks[block.index()] = Pressure { sgprs: most[0], vgprs: most[1], agprs: most[2] };
    }
    peaks
}
