//! Bounds what a module may expand to. A few bytes can name an aggregate of thousands of members, again and again.

use wavec_base::size_limit;

use super::{Item, Metadata, Node};
use crate::Result;

/// In members of aggregates, lanes of vectors and items of metadata.
const BASE: u64 = size_limit(1 << 24);
/// In bitcode, some ten bytes insert one member into a struct, and Triton's have hundreds.
const PER_INPUT_BYTE: u64 = 64;
/// An instruction takes this many times the memory of a member.
pub const VALUE_COST: u64 = 8;
/// Of an initializer or a string. The largest initializer that is allowed fits the base.
const BYTES_PER_PIECE: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Budget(u64);

impl Budget {
    pub fn for_input(bytes: usize) -> Budget {
        Budget(BASE + PER_INPUT_BYTE * bytes as u64)
    }

    pub fn spent_until(self, later: Budget) -> u64 {
        self.0 - later.0
    }

    pub fn spend_on_bytes(&mut self, bytes: usize) -> Result<()> {
        self.spend((bytes / BYTES_PER_PIECE) as u64)
    }

    /// The items of a node, which many others may share.
    pub fn items(&mut self, metadata: &dyn Metadata, node: Node) -> Result<Vec<Item>> {
        let items = metadata.items(node)?;
        let bytes = |item: &Item| BYTES_PER_PIECE + if let Item::String(text) = item { text.len() } else { 0 };
        self.spend_on_bytes(VALUE_COST as usize * items.iter().map(bytes).sum::<usize>()).map(|()| items)
    }

    #[inline]
    pub fn spend(&mut self, pieces: u64) -> Result<()> {
        let Some(left) = self.0.checked_sub(pieces) else {
            refuse!(
                "the module's aggregates, vectors, constants and metadata expand to more pieces than its size allows"
            );
        };
        self.0 = left;
        Ok(())
    }
}
