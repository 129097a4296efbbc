//! What a kernel launch is made of: its shape, its arguments and the device's memory.

mod memory;

pub use memory::{Access, Memory, MemoryFault};
use wavec_base::{Diagnostic, Result};

/// The most work-items that a workgroup holds on any processor.
pub const MAX_WORKGROUP_SIZE: u32 = 1024;

/// Which kernel to run, and over how many work-items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    pub kernel: String,
    /// Workgroups in each dimension.
    pub grid: [u32; 3],
    /// Work-items of a workgroup in each dimension.
    pub block: [u32; 3],
    /// Bytes of LDS beyond those that the kernel declares.
    pub dynamic_lds: u32,
    /// The run stops with an error after this many wave instructions, so that an endless loop ends.
    pub step_limit: u64,
    /// For the buffers that can be images, the argument's index and the shape. The kernel decides which are.
    pub images: Vec<(usize, ImageShape)>,
}

impl Launch {
    pub const DEFAULT_STEP_LIMIT: u64 = 2_000_000_000;

    pub fn new(kernel: impl Into<String>, grid: [u32; 3], block: [u32; 3]) -> Self {
        Launch {
            kernel: kernel.into(),
            grid,
            block,
            dynamic_lds: 0,
            step_limit: Self::DEFAULT_STEP_LIMIT,
            images: Vec::new(),
        }
    }

    /// Refuses a shape that a dispatch packet cannot hold. The other methods assume that this passed.
    pub fn validate(&self) -> Result<()> {
        if self.grid.contains(&0) || self.block.contains(&0) {
            return Err(Diagnostic::new("the grid and the block need at least 1 in each dimension"));
        }
        let size = self.block.iter().fold(1u64, |size, &n| size.saturating_mul(n.into()));
        if size > MAX_WORKGROUP_SIZE.into() {
            return Err(Diagnostic::new(format!("a block of {size} work-items exceeds {MAX_WORKGROUP_SIZE}")));
        }
        if self.grid.iter().zip(self.block).any(|(groups, block)| groups.checked_mul(block).is_none()) {
            return Err(Diagnostic::new("the grid has 2^32 or more work-items in one dimension"));
        }
        Ok(())
    }

    pub fn workgroup_size(&self) -> u32 {
        self.block.iter().product()
    }

    /// The number of dimensions in use, from 1 to 3.
    pub fn dimensions(&self) -> u16 {
        (1..3).rev().find(|&d| self.grid[d] > 1 || self.block[d] > 1).map_or(1, |d| d as u16 + 1)
    }

    /// It saturates, far beyond what any step limit lets run.
    pub fn workgroup_count(&self) -> u64 {
        self.grid.iter().fold(1, |count, &groups| count.saturating_mul(groups.into()))
    }

    /// The id of the workgroup that is dispatched as `number`, with x changing fastest.
    pub fn workgroup(&self, number: u64) -> [u32; 3] {
        let [nx, ny, _] = self.grid.map(u64::from);
        [number % nx, number / nx % ny, number / (nx * ny)].map(|id| id as u32)
    }

    pub fn workgroups(&self) -> impl Iterator<Item = [u32; 3]> {
        (0..self.workgroup_count()).map(|number| self.workgroup(number))
    }

    /// The id of the work-item at `index` in its workgroup. Waves take consecutive indices.
    pub fn work_item(&self, index: u32) -> [u32; 3] {
        let [nx, ny, _] = self.block;
        [index % nx, index / nx % ny, index / (nx * ny)]
    }

    /// The HSA kernel dispatch packet. The segment sizes are the totals for a work-item and a workgroup.
    pub fn dispatch_packet(&self, private_size: u32, group_size: u32, descriptor: u64, kernarg: u64) -> Vec<u8> {
        const KERNEL_DISPATCH: u16 = 2;
        let [x, y, z] = self.block;
        let halves = [KERNEL_DISPATCH, self.dimensions(), x as u16, y as u16, z as u16, 0];
        let words = [self.grid[0] * x, self.grid[1] * y, self.grid[2] * z, private_size, group_size];
        let mut packet: Vec<u8> = halves.into_iter().flat_map(u16::to_le_bytes).collect();
        packet.extend(words.into_iter().flat_map(u32::to_le_bytes));
        packet.extend([descriptor, kernarg, 0, 0].into_iter().flat_map(u64::to_le_bytes));
        packet
    }
}

/// How an image stores each channel of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A byte that stands for 0 to 1.
    Unorm8,
    Unsigned16,
    Integer32,
    F16,
    F32,
}

impl Channel {
    pub fn bytes(self) -> usize {
        match self {
            Channel::Unorm8 => 1,
            Channel::Unsigned16 | Channel::F16 => 2,
            Channel::Integer32 | Channel::F32 => 4,
        }
    }
}

/// A two-dimensional image whose rows follow each other without a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageShape {
    pub width: u32,
    pub height: u32,
    pub channels: u8,
    pub channel: Channel,
}

impl ImageShape {
    /// Whether a resource can describe it.
    pub fn is_valid(&self) -> bool {
        [self.width, self.height].iter().all(|size| (1..=1 << 14).contains(size)) && (1..=4).contains(&self.channels)
    }
}

/// One explicit kernel argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// Device memory, passed by its address. A run leaves the final contents here.
    Buffer(Vec<u8>),
    /// A value, as its little-endian bytes.
    Bytes(Vec<u8>),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_shapes_are_refused() {
        assert!(Launch::new("k", [7, 1, 1], [16, 8, 8]).validate().is_ok());
        for (grid, block) in [([0, 1, 1], [1; 3]), ([1; 3], [u32::MAX; 3]), ([1 << 26, 1, 1], [64, 1, 1])] {
            assert!(Launch::new("k", grid, block).validate().is_err());
        }
    }

    #[test]
    fn the_packet_counts_work_items() {
        let launch = Launch::new("k", [3, 2, 1], [4, 5, 1]);
        let packet = launch.dispatch_packet(0, 0, 0, 0);
        assert_eq!((packet.len(), packet[2], packet[12], packet[16]), (64, 2, 12, 10));
        assert_eq!(launch.work_item(13), [1, 3, 0]);
    }
}
