//! Reads and prints LLVM's generic MIR, so that LLVM's tools and tests can judge a pass over the generic IR.
//!
//! MIR's types have only sizes. The reader gives each register an integer type and casts where an operation needs
//! floats; the printer drops those casts again. Instructions that are not generic, such as copies of physical
//! registers, become calls, which passes leave in order, and are printed as they were written.

mod llt;
mod names;
mod print;
mod read;

use std::fmt::Write;

use wavec_base::{Loc, Result};
use wavec_ir::Function;
use wavec_isa::Target;

use llt::Llt;

/// A function's body, and what the IR has no place for.
struct Body {
    function: Function,
    /// A `Call`'s `imm` is an index in here.
    verbatim: Vec<Verbatim>,
    /// Where each `G_CONSTANT` stood, with its type and bits.
    constants: Vec<(Loc, Llt, u64)>,
}

/// An instruction that is passed through.
struct Verbatim {
    result: Option<Llt>,
    operands: Vec<Llt>,
    /// The text around the operands: one piece more than there are of them.
    text: Vec<String>,
    /// It does nothing but define its result.
    is_pure: bool,
}

/// Runs `pass` on each function of a MIR file, and returns the file with the new bodies. The pass must leave legal IR.
pub fn transform(text: &str, target: &Target, mut pass: impl FnMut(&mut Function) -> Result<()>) -> Result<String> {
    let mut out = String::new();
    for document in documents(text) {
        let mut lines = document.lines().skip(1).take_while(|line| line.trim_end() != "...");
        if document.lines().next().is_some_and(|line| line.contains('|')) {
            out.push_str("--- |\n");
            lines.for_each(|line| push_line(&mut out, line));
        } else {
            let header: Vec<&str> = lines.by_ref().take_while(|line| !line.starts_with("body:")).collect();
            if header.iter().all(|line| is_blank(line)) {
                continue;
            }
            let mut body = read::body(text, &header, lines)?;
            pass(&mut body.function)?;
            print_header(&mut out, &header, &body.function);
            print::body(&mut out, &body, target)?;
        }
        out.push_str("...\n");
    }
    Ok(out)
}

/// The YAML documents, each from its `---` on.
fn documents(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_start_matches('\u{feff}');
    let markers = text.match_indices("---").map(|(at, _)| at);
    let mut starts: Vec<usize> = markers.filter(|&at| at == 0 || text[..at].ends_with('\n')).collect();
    starts.push(text.len());
    (1..starts.len()).map(move |index| &text[starts[index - 1]..starts[index]])
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn push_line(out: &mut String, line: &str) {
    out.push_str(line);
    out.push('\n');
}

/// Keeps every key but those that name virtual registers, which are numbered afresh.
fn print_header(out: &mut String, header: &[&str], function: &Function) {
    out.push_str("---\n");
    let mut keeps = true;
    for line in header.iter().filter(|line| !is_blank(line)) {
        if !line.starts_with([' ', '-']) {
            keeps = !["registers:", "liveins:", "legalized:"].iter().any(|key| line.starts_with(key));
        }
        match line.strip_prefix("name:") {
            Some(name) => writeln!(out, "name:            {}", name.trim()).expect("writing to a string"),
            None if keeps => push_line(out, line),
            None => {}
        }
    }
    // LLVM verifies phis by liveness, so a function that has gained some must track it.
    let is_tracked = header.iter().any(|line| line.starts_with("tracksRegLiveness:"));
    if !is_tracked && function.blocks.values().any(|block| !block.phis.is_empty()) {
        out.push_str("tracksRegLiveness: true\n");
    }
    out.push_str("legalized:       true\nbody:             |\n");
}
