//! What a run executed.

use std::collections::BTreeMap;
use std::fmt;

use crate::Timing;
use crate::executor::Executor;
use crate::program::Action;
use crate::rules::Unit;

/// Counts of wave instructions. A dual-issue pair counts once, under its first half.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub workgroups: u64,
    pub waves: u64,
    pub instructions: u64,
    /// How many threads shared the work.
    pub threads: usize,
    /// The size of the instructions that ran at least once.
    pub code_bytes: u64,
    /// With [`crate::Options::model_time`], unless the first workgroups ran for over 16 million instructions.
    pub timing: Option<Timing>,
    /// By kind, such as "vector ALU".
    pub by_kind: BTreeMap<&'static str, u64>,
    /// By mnemonic, in the processor's spelling.
    pub by_mnemonic: BTreeMap<&'static str, u64>,
}

impl Statistics {
    pub(crate) fn new(executor: &Executor, workgroups: u64) -> Statistics {
        let waves = workgroups * u64::from(executor.dispatch.waves_in_workgroup());
        let mut statistics = Statistics { workgroups, waves, instructions: executor.steps, ..Statistics::default() };
        let program = &executor.program;
        for ((decoded, footprint), executed) in program.decoded.iter().zip(&program.footprints).zip(program.executed())
        {
            statistics.code_bytes += u64::from(decoded.size);
            let kind = match footprint.unit {
                _ if matches!(decoded.action, Action::Matrix(_)) => "matrix",
                Unit::Salu => "scalar ALU",
                Unit::Control => "branch, wait and other control",
                Unit::Smem => "scalar memory",
                Unit::Valu => "vector ALU",
                Unit::Lds => "LDS",
                Unit::Vmem => "vector memory",
            };
            *statistics.by_kind.entry(kind).or_default() += executed;
            *statistics.by_mnemonic.entry(decoded.mnemonic).or_default() += executed;
        }
        statistics
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>12} workgroups\n{:>12} waves", self.workgroups, self.waves)?;
        writeln!(f, "{:>12} wave instructions", self.instructions)?;
        writeln!(f, "{:>12} bytes of code reached", self.code_bytes)?;
        if let Some(timing) = &self.timing {
            write!(f, "\n{timing}")?;
        }
        for counts in [&self.by_kind, &self.by_mnemonic] {
            let mut rows: Vec<_> = counts.iter().collect();
            rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            writeln!(f)?;
            rows.into_iter().try_for_each(|(name, count)| writeln!(f, "{count:>12} {name}"))?;
        }
        Ok(())
    }
}
