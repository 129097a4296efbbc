//! What a run executed.

use std::collections::BTreeMap;
use std::fmt;

/// Counts of wave instructions. A dual-issue pair counts once, under its first half.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub workgroups: u64,
    pub waves: u64,
    pub instructions: u64,
    /// By kind, such as "vector ALU".
    pub by_kind: BTreeMap<&'static str, u64>,
    /// By mnemonic, in the processor's spelling.
    pub by_mnemonic: BTreeMap<&'static str, u64>,
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>12} workgroups\n{:>12} waves", self.workgroups, self.waves)?;
        writeln!(f, "{:>12} wave instructions", self.instructions)?;
        for counts in [&self.by_kind, &self.by_mnemonic] {
            let mut rows: Vec<_> = counts.iter().collect();
            rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            writeln!(f)?;
            rows.into_iter().try_for_each(|(name, count)| writeln!(f, "{count:>12} {name}"))?;
        }
        Ok(())
    }
}
