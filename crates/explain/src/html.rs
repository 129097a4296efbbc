//! The explanation as one page that needs no other file: figures, a pressure chart, and source beside assembly.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use crate::pressure::Count;
use crate::text::{PEAKS, counted, live_phrase, short_origin};
use crate::{Explanation, Function, Instruction, Pressure};

const SOURCE_CHARS: usize = 240;
const CHART_WIDTH: usize = 1000;
const CHART_HEIGHT: u32 = 200;

/// Displays text so that it stays text, between tags or in an attribute.
struct Escaped<T>(T);

impl<T: AsRef<str>> fmt::Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().chars().try_for_each(|c| match c {
            '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", c as u32),
            _ => f.write_char(c),
        })
    }
}

impl Explanation {
    pub fn to_html(&self) -> String {
        std::fmt::from_fn(|f| self.write_page(f)).to_string()
    }

    fn write_page(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, style) = (Escaped(&self.target), include_str!("page.css"));
        writeln!(f, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>wavec explain: {target}</title>\n<style>\n{style}</style>")?;
        writeln!(f, "<h1>wavec explain <small>{target}</small></h1>")?;
        for (index, function) in self.functions.iter().enumerate() {
            let (name, open) = (Escaped(&function.name), if index == 0 { " open" } else { "" });
            let size = counted(function.instructions.len() as u64, "instruction");
            let occupancy =
                function.resources.as_ref().map_or("not a kernel".into(), |kernel| kernel.occupancy_phrase());
            writeln!(f, "<details{open}><summary><b>{name}</b> <small>{size}; {occupancy}</small></summary>")?;
            write_figures(f, function)?;
            write_chart(f, function)?;
            self.write_panes(f, function)?;
            writeln!(f, "</details>")?;
        }
        writeln!(f, "<p><small>Cycles are modelled, not measured.</small></p>")?;
        writeln!(f, "<script>\n{}</script>", include_str!("page.js"))
    }

    fn write_panes(&self, f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
        let used: BTreeSet<u32> = function.instructions.iter().filter_map(|instruction| instruction.line).collect();
        writeln!(f, "<div class=\"panes\">")?;
        if !used.is_empty() {
            writeln!(f, "<div class=\"pane source\">")?;
            // Inlined code may come from far away, so only lines near used ones are shown.
            let near = |&line: &u32| line.saturating_sub(4).max(1)..=(line + 4).min(self.source.len() as u32);
            for line in used.iter().flat_map(near).collect::<BTreeSet<_>>() {
                let (class, text) =
                    (if used.contains(&line) { "" } else { " class=\"idle\"" }, self.excerpt(line, SOURCE_CHARS));
                writeln!(f, "<div data-line=\"{line}\"{class}><i>{line:6}</i> {}</div>", Escaped(text))?;
            }
            writeln!(f, "</div>")?;
        }
        writeln!(f, "<div class=\"pane assembly\"><header><i>offset vec  sc</i></header>")?;
        let mut last_origin = None;
        for Instruction { offset, text, line, origin, is_spill, loop_depth, pressure, .. } in &function.instructions {
            let line = line.map_or(String::new(), |line| format!(" data-line=\"{line}\""));
            let (class, bars) =
                (if *is_spill { " class=\"spill\"" } else { "" }, "│".repeat((*loop_depth).min(8) as usize));
            let changed = origin.as_ref().filter(|&origin| last_origin.replace(origin) != Some(origin));
            let comment =
                changed.map_or(String::new(), |origin| format!(" <i>; {}</i>", Escaped(short_origin(origin))));
            let (vectors, scalars) = (pressure.vectors(), pressure.scalars());
            write!(f, "<div{line}{class}><i>{offset:#6x} {vectors:3} {scalars:3}</i> ")?;
            writeln!(f, "<u>{bars}</u>{}{comment}</div>", Escaped(text))?;
        }
        writeln!(f, "</div></div>")
    }
}

fn write_figures(f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
    writeln!(f, "<div class=\"figures\"><table>")?;
    // A click on a row shows the instruction, or else the line.
    let mut row = |label: &str, text: String, instruction: Option<usize>, line: Option<u32>| {
        let link = match (instruction, line) {
            (Some(index), _) => format!(" data-instruction=\"{index}\""),
            (None, Some(line)) => format!(" data-line=\"{line}\""),
            (None, None) => String::new(),
        };
        let line = line.map_or(String::new(), |line| format!("line {line}"));
        writeln!(f, "<tr{link}><th>{label}<td>{}<td>{line}", Escaped(text))
    };
    if let Some(kernel) = &function.resources {
        row("workgroup", kernel.workgroup_phrase(), None, None)?;
        kernel
            .limits
            .iter()
            .try_for_each(|limit| row(limit.resource.name(), kernel.limit_phrase(limit), None, None))?;
        row("scratch", kernel.scratch_phrase(), None, None)?;
    }
    for (kind, count) in PEAKS {
        if let Some(peak) = function.peak(count) {
            let index = function.instructions.partition_point(|earlier| earlier.offset < peak.offset);
            row("peak", live_phrase(count(peak.pressure), kind), Some(index), peak.line)?;
        }
    }
    for found in &function.loops {
        let text = format!("{}\n{}", found.mix_phrase(), found.timing_phrase());
        row(&format!("loop, depth {}", found.depth), text, Some(found.range.start), found.lines.map(|lines| lines.0))?;
    }
    function.expansions.iter().try_for_each(|group| row("expanded", group.phrase(), None, group.first_line))?;
    function.spills.iter().try_for_each(|spill| row("spill", spill.phrase(), None, spill.line))?;
    writeln!(f, "</table></div>")
}

fn write_chart(f: &mut fmt::Formatter<'_>, function: &Function) -> fmt::Result {
    let (instructions, count) = (&function.instructions, function.instructions.len().max(1));
    let series: [(_, Count); 3] =
        [("vectors", Pressure::vectors), ("agprs", |live| live.agprs), ("scalars", Pressure::scalars)];
    let highest =
        instructions.iter().map(|each| each.pressure.vectors().max(each.pressure.scalars())).max().unwrap_or(0);
    let step = (highest / 6).next_power_of_two().max(4);
    let top = (highest + 1).next_multiple_of(step);
    let x = |index: usize| (index * CHART_WIDTH) as f32 / count as f32;
    let y = |value: u32| ((top - value) * CHART_HEIGHT) as f32 / top as f32;

    writeln!(f, "<p class=\"legend\">Live registers at each instruction: <b class=\"vectors\">VGPRs and AGPRs</b>")?;
    if instructions.iter().any(|each| each.pressure.agprs > 0) {
        writeln!(f, "<b class=\"agprs\">AGPRs</b>")?;
    }
    writeln!(f, "<b class=\"scalars\">SGPRs</b> <b class=\"loop\">loops</b> <b class=\"spill\">spill code</b></p>")?;
    let (width, height) = (CHART_WIDTH + 34, CHART_HEIGHT + 20);
    writeln!(f, "<svg viewBox=\"-30 -8 {width} {height}\" role=\"img\" aria-label=\"Register pressure\">")?;
    for found in &function.loops {
        let (left, width) = (x(found.range.start), x(found.range.len()));
        writeln!(f, "<rect class=\"loop\" x=\"{left}\" width=\"{width}\" height=\"{CHART_HEIGHT}\"/>")?;
    }
    for value in (0..=top).step_by(step as usize) {
        let y = y(value);
        writeln!(f, "<path class=\"grid\" d=\"M0 {y}h{CHART_WIDTH}\"/><text x=\"-5\" y=\"{y}\">{value}</text>")?;
    }
    // Each column shows the highest pressure among its instructions.
    let columns = || instructions.chunks(count.div_ceil(CHART_WIDTH)).zip((0..).step_by(count.div_ceil(CHART_WIDTH)));
    for (class, measure) in
        series.into_iter().filter(|(_, measure)| instructions.iter().any(|each| measure(each.pressure) > 0))
    {
        write!(f, "<path class=\"{class}\" d=\"M0 {CHART_HEIGHT}")?;
        for (column, first) in columns() {
            let most = column.iter().map(|each| measure(each.pressure)).max().unwrap_or(0);
            write!(f, "V{:.1}H{:.1}", y(most), x(first + column.len()))?;
        }
        writeln!(f, "\"/>")?;
    }
    for (_, first) in columns().filter(|(column, _)| column.iter().any(|each| each.is_spill)) {
        writeln!(f, "<path class=\"spill\" d=\"M{:.1} {}v8\"/>", x(first), CHART_HEIGHT + 2)?;
    }
    writeln!(
        f,
        "<path class=\"cursor\"/><rect class=\"area\" width=\"{CHART_WIDTH}\" height=\"{CHART_HEIGHT}\"/></svg>"
    )
}
