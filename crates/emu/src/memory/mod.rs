//! Memory instructions. Each family works out where every lane points, and [`Transfer`] moves the data.
//!
//! Accesses take effect at once. That results arrive late is the business of the wait counters.

mod atomic;
mod buffer;
mod flat;
mod image;
mod layout;
mod lds;
mod local;
mod scalar;
mod spaces;
mod targets;
mod transfer;
mod watch;
mod weak;

pub use buffer::scratch_resource;
pub use image::image_object;
pub use local::Lds;
pub use spaces::{PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE, Scratch, Spaces, wave_scratch_offset};
use transfer::Transfer;
pub use watch::{Event, Space, Watch};
pub use weak::{Client, UNITS, WeakMemory};

use crate::fault::Step;
use crate::instruction::Instruction;
use crate::rules::Reach;
use crate::simd::vectorized;
use crate::wave::Wave;

/// The number in the first eight bytes.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// What a memory instruction does.
#[derive(Clone, Copy)]
pub enum Access {
    Scalar { transfer: Transfer, buffer: bool },
    Buffer(Transfer),
    Flat(Transfer, flat::Segment),
    Lds(lds::Operation),
    Image(image::Operation),
}

impl Access {
    pub fn of(name: &str) -> Option<Access> {
        let (family, stem) = name.split_once('_')?;
        Some(match family {
            "s" => {
                let inner = stem.strip_prefix("buffer_");
                Access::Scalar { transfer: Transfer::parse(inner.unwrap_or(stem))?, buffer: inner.is_some() }
            }
            "buffer" => Access::Buffer(Transfer::parse(stem)?),
            "flat" => Access::Flat(Transfer::parse(stem)?, flat::Segment::Flat),
            "global" => Access::Flat(Transfer::parse(stem)?, flat::Segment::Global),
            "scratch" => Access::Flat(Transfer::parse(stem)?, flat::Segment::Scratch),
            "image" => Access::Image(image::Operation::parse(stem)?),
            "ds" => Access::Lds(lds::Operation::parse(stem)?),
            _ => return None,
        })
    }

    pub fn execute(&self, wave: &mut Wave, instruction: &Instruction, spaces: &mut Spaces) -> Step<Reach> {
        let simd = spaces.hardware.simd;
        match *self {
            Access::Scalar { transfer, buffer } => scalar::execute(transfer, buffer, wave, instruction, spaces)?,
            Access::Buffer(transfer) => vectorized!(simd, buffer::execute(transfer, wave, instruction, spaces))?,
            Access::Flat(transfer, segment) => {
                return vectorized!(simd, flat::execute(transfer, segment, wave, instruction, spaces));
            }
            Access::Image(operation) => operation.execute(wave, instruction, spaces)?,
            Access::Lds(ref operation) => vectorized!(simd, operation.execute(wave, instruction, spaces))?,
        }
        Ok(Reach::default())
    }
}
