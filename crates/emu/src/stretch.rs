//! Arithmetic instructions in a row, with no wait among them. The rules can be checked for all at once.

use std::ops::Range;

use crate::program::{Action, Decoded};
use crate::rules::{Footprint, RegisterSet};
use crate::valu::Shortcut;

#[derive(Default)]
pub struct Stretch {
    pub indices: Range<u32>,
    pub bytes: u64,
    pub touched: RegisterSet,
    /// The index of each instruction that has an effect.
    pub work: Vec<(u32, Option<Shortcut>)>,
    pub executed: u64,
}

impl Stretch {
    pub const MAX_LENGTH: usize = 64;

    /// The one that starts at `first`.
    #[cold]
    pub fn new(code: &[Decoded], footprints: &[Footprint], first: u32) -> Stretch {
        let (mut stretch, following) =
            (Stretch { indices: first..first, ..Stretch::default() }, &code[first as usize..]);
        for (decoded, index) in following.iter().take(Stretch::MAX_LENGTH).zip(first..) {
            if !decoded.fits_stretch || decoded.address != following[0].address + stretch.bytes {
                break;
            }
            stretch.touched.add(&footprints[index as usize].touched);
            (stretch.indices.end, stretch.bytes) = (index + 1, stretch.bytes + u64::from(decoded.size));
            if !matches!(decoded.action, Action::Nothing) {
                stretch.work.push((index, shortcut(decoded)));
            }
        }
        stretch
    }
}

fn shortcut(Decoded { action, instruction, .. }: &Decoded) -> Option<Shortcut> {
    match action {
        Action::Valu(valu) => Shortcut::of(valu, instruction),
        Action::Dual(first, partner) => {
            Some(Shortcut::of(first, instruction)?.joined(Shortcut::of(&partner.0, &partner.1)?))
        }
        _ => None,
    }
}
