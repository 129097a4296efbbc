//! The explanation as text. The phrases here also serve the HTML page.

use std::fmt;

use wavec_emu::Timing;

use crate::pressure::Count;
use crate::{Expansion, Explanation, Function, Limit, Loop, Pressure, Resources, Spill};

const EXCERPT_CHARS: usize = 72;
/// Of the spills and of the expansions. JSON and HTML have them all.
const MAX_ROWS: usize = 12;

pub const PEAKS: [(&str, Count); 2] = [("vector", Pressure::vectors), ("scalar", Pressure::scalars)];

pub fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Without the directory.
pub fn short_origin(origin: &str) -> &str {
    origin.rsplit('/').next().unwrap_or(origin)
}

pub fn live_phrase(count: u32, kind: &str) -> String {
    counted(count, &format!("{kind} register")) + " live"
}

impl Resources {
    pub(crate) fn workgroup_phrase(&self) -> String {
        format!("up to {} work-items, wave{}", self.workgroup_size, self.wave_size)
    }

    pub(crate) fn occupancy_phrase(&self) -> String {
        let cause = self.limited_by().join(" and ");
        let cause = if cause.is_empty() { cause } else { format!(", limited by {cause}") };
        format!("{} of {} waves per SIMD{cause}", self.waves, self.max_waves)
    }

    pub(crate) fn limit_phrase(&self, limit: &Limit) -> String {
        let allows = format!("{} allow {}", limit.used, counted(limit.waves, "wave"));
        match limit.excess.filter(|_| limit.waves == self.waves) {
            Some(excess) => format!("{allows}; {excess} fewer would allow more, {} more cost nothing", limit.spare),
            None => format!("{allows}; {} more cost nothing", limit.spare),
        }
    }

    pub(crate) fn scratch_phrase(&self) -> String {
        let stack = if self.dynamic_stack { " and a dynamic stack" } else { "" };
        let (vgprs, sgprs) = (counted(self.spilled_vgprs, "VGPR"), counted(self.spilled_sgprs, "SGPR"));
        format!("{} bytes per lane{stack}; {vgprs} and {sgprs} spilled", self.scratch_bytes)
    }
}

impl Loop {
    pub(crate) fn mix_phrase(&self) -> String {
        let spills =
            (self.spill_instructions > 0).then(|| format!("{} of all are spill code", self.spill_instructions));
        let classes = self.mix.iter().map(|(class, count)| format!("{count} {}", class.name()));
        classes.chain(spills).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn timing_phrase(&self) -> String {
        let Some(timing) = &self.timing else { return "not modelled".into() };
        let mut phrase = format!("{} modelled cycles per iteration for a wave alone", timing.alone);
        phrase += &format!(", {} per wave with {} on each SIMD", timing.shared, timing.waves);
        let busiest =
            timing.busy.iter().zip(Timing::PIPES).max_by_key(|&(busy, _)| busy).filter(|&(&busy, _)| busy > 0);
        phrase.extend(busiest.map(|(busy, pipe)| format!(" ({pipe} {busy}% busy)")));
        phrase
    }
}

impl Spill {
    pub(crate) fn phrase(&self) -> String {
        let kinds = [
            (self.scratch_stores, "scratch store"),
            (self.scratch_loads, "scratch load"),
            (self.lane_writes, "lane write"),
            (self.lane_reads, "lane read"),
        ];
        let parts = kinds.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun));
        let depth = (self.loop_depth > 0).then(|| format!("in a loop of depth {}", self.loop_depth));
        parts.chain(depth).collect::<Vec<_>>().join(", ")
    }
}

impl Expansion {
    pub(crate) fn phrase(&self) -> String {
        let (uses, instructions) = (counted(self.uses, "use"), counted(self.instructions, "instruction"));
        format!("{}: {}; {uses}, {instructions}", self.operation, self.action)
    }
}

impl Explanation {
    fn place(&self, line: Option<u32>, origin: &Option<String>) -> String {
        let origin = origin.iter().map(|origin| format!(" from {}", short_origin(origin)));
        origin.chain(line.map(|line| format!(" at line {line}: {}", self.excerpt(line, EXCERPT_CHARS)))).collect()
    }

    fn write_function(&self, f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
        let kind = if function.resources.is_some() { "kernel" } else { "function" };
        let (name, count) = (function.name.escape_debug(), counted(function.instructions.len() as u64, "instruction"));
        writeln!(f, "{kind} {name} for {}: {count}, {} bytes", self.target, function.code_bytes)?;
        if let Some(resources) = &function.resources {
            writeln!(f, "  workgroup   {}", resources.workgroup_phrase())?;
            writeln!(f, "  occupancy   {}", resources.occupancy_phrase())?;
            for limit in &resources.limits {
                writeln!(f, "  {:11} {}", limit.resource.name(), resources.limit_phrase(limit))?;
            }
            if resources.agprs > 0 {
                writeln!(f, "  AGPRs       {}, included above", resources.agprs)?;
            }
            writeln!(f, "  scratch     {}", resources.scratch_phrase())?;
        }
        for (kind, count) in PEAKS {
            if let Some(peak) = function.peak(count) {
                let place = self.place(peak.line, &peak.origin);
                let place = if peak.line.is_none() { format!("{place} at offset {:#x}", peak.offset) } else { place };
                writeln!(f, "  peak        {}{place}", live_phrase(count(peak.pressure), kind))?;
            }
        }
        for found in &function.loops {
            let indent = "  ".repeat(found.depth.min(8) as usize - 1);
            let (offset, count) =
                (function.instructions[found.range.start].offset, counted(found.range.len() as u64, "instruction"));
            let lines = found.lines.map_or(String::new(), |(first, last)| format!(", lines {first} to {last}"));
            writeln!(f, "  loop        {indent}at {offset:#x}{lines}: {count}")?;
            for phrase in [found.mix_phrase(), found.timing_phrase()] {
                writeln!(f, "                {indent}{phrase}")?;
            }
        }
        let mut spills: Vec<_> = function.spills.iter().collect();
        spills.sort_by_key(|spill| std::cmp::Reverse((spill.loop_depth, spill.scratch_loads + spill.scratch_stores)));
        write_rows(f, "spill", spills.iter().map(|spill| spill.phrase() + &self.place(spill.line, &spill.origin)))?;
        let first_at = |line: Option<u32>| line.map_or(String::new(), |line| format!(", first at line {line}"));
        write_rows(f, "expanded", function.expansions.iter().map(|group| group.phrase() + &first_at(group.first_line)))
    }
}

fn write_rows(f: &mut fmt::Formatter<'_>, label: &str, rows: impl ExactSizeIterator<Item = String>) -> fmt::Result {
    let more = rows.len().saturating_sub(MAX_ROWS);
    let more = (more > 0).then(|| format!("and {more} more; --json and --html list them"));
    rows.take(MAX_ROWS).chain(more).try_for_each(|row| writeln!(f, "  {label:11} {row}"))
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, function) in self.functions.iter().enumerate() {
            f.write_str(if index > 0 { "\n" } else { "" })?;
            self.write_function(f, function)?;
        }
        Ok(())
    }
}
