//! Explains a code object to the person tuning it.
//!
//! Everything is read from the finished code, so it works on any compiler's. With the [`Provenance`] that wavec's own
//! compiler supplies, it also names source lines, spills and expanded operations.

mod code;
mod html;
mod json;
mod loops;
mod occupancy;
mod pressure;
mod text;

use std::collections::BTreeMap;

use wavec_base::{Loc, Result};
use wavec_elf::{CodeObject, Origin, SymbolKind};

pub use code::{Class, Instruction};
pub use loops::Loop;
pub use occupancy::{Limit, Resource, Resources};
pub use pressure::Pressure;

/// What the compiler knows about one function beyond its code.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    pub origins: Vec<Origin>,
    /// Each operation that the target lacks: its place, its name and type, and what was done about it.
    pub expansions: Vec<(Loc, String, &'static str)>,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    /// The target id.
    pub target: String,
    pub functions: Vec<Function>,
    /// The source's lines. Line numbers everywhere count from 1.
    pub source: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub code_bytes: u64,
    /// Only a kernel has them.
    pub resources: Option<Resources>,
    pub instructions: Vec<Instruction>,
    /// In order of their first instructions.
    pub loops: Vec<Loop>,
    /// By line.
    pub spills: Vec<Spill>,
    /// The costliest first.
    pub expansions: Vec<Expansion>,
}

/// The spill code that stands at one source line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spill {
    pub line: Option<u32>,
    /// As in [`Instruction::origin`].
    pub origin: Option<String>,
    pub loop_depth: u32,
    /// Instructions that go through scratch memory, and that go through the lanes of a VGPR.
    pub scratch_stores: u32,
    pub scratch_loads: u32,
    pub lane_writes: u32,
    pub lane_reads: u32,
}

/// All the uses of one operation on one type that the legalizer had to rewrite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub operation: String,
    pub action: &'static str,
    pub uses: u32,
    pub first_line: Option<u32>,
    /// The machine instructions that come from those uses.
    pub instructions: u32,
}

/// The source's line ends and its length.
struct Lines(Vec<usize>, usize);

impl Lines {
    fn new(source: &[u8]) -> Lines {
        let ends_line = |&at: &usize| source[at] == b'\n' || source[at] == b'\r' && source.get(at + 1) != Some(&b'\n');
        Lines((0..source.len()).filter(ends_line).collect(), source.len())
    }

    fn of(&self, loc: Loc) -> Option<u32> {
        loc.offset()
            .filter(|&offset| offset < self.1)
            .map(|offset| self.0.partition_point(|&end| end < offset) as u32 + 1)
    }
}

impl Explanation {
    /// `source` is the text that `provenance` refers to, and `dynamic_lds` the bytes that a launch adds.
    pub fn new(
        object: &CodeObject,
        source: &[u8],
        provenance: &BTreeMap<String, Provenance>,
        dynamic_lds: u32,
    ) -> Result<Explanation> {
        let (lines, nothing) = (Lines::new(source), Provenance::default());
        let symbols =
            object.object.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Function && symbol.size > 0);
        let by_address: BTreeMap<_, _> =
            symbols.rev().filter_map(|symbol| Some((object.object.address(symbol)?, symbol))).collect();
        let kernels: BTreeMap<_, _> = object.kernels.iter().map(|kernel| (kernel.entry, kernel)).collect();
        // Other functions run in the modes of the kernels that call them.
        let common =
            object.kernels.first().map_or_else(|| object.object.target(), |kernel| object.target_of(kernel))?;

        let (mut functions, line_table) = (Vec::new(), wavec_elf::LineTable::of(&object.object));
        for (address, symbol) in by_address {
            let kernel = kernels.get(&address).copied();
            let target = kernel.map_or(Ok(common), |kernel| object.target_of(kernel))?;
            let provenance = provenance.get(&symbol.name).unwrap_or(&nothing);
            let mut instructions = code::decode(object, symbol, kernel, &target)?;
            for instruction in &mut instructions {
                instruction.origin = line_table.describe(address + u64::from(instruction.offset));
                let found = provenance.origins.binary_search_by_key(&instruction.offset, |origin| origin.offset);
                if let Ok(origin) = found.map(|index| provenance.origins[index]) {
                    (instruction.loc, instruction.line, instruction.is_spill) =
                        (origin.loc, lines.of(origin.loc), origin.is_spill);
                }
            }
            pressure::measure(&mut instructions);
            let resources = kernel.map(|kernel| Resources::of(kernel, &target, dynamic_lds));
            let waves = resources.as_ref().map_or(1, |resources| resources.waves);
            let loops = loops::find(&mut instructions, object, address, &target, waves);
            let (spills, expansions) = (spills(&instructions), expansions(provenance, &instructions, &lines));
            let (name, code_bytes) = (symbol.name.clone(), symbol.size);
            functions.push(Function { name, code_bytes, resources, instructions, loops, spills, expansions });
        }
        let source = String::from_utf8_lossy(source).replace("\r\n", "\n");
        let source = source.trim_start_matches('\u{feff}').split_terminator(['\n', '\r']).map(String::from).collect();
        Ok(Explanation { target: object.object.target()?.id(), functions, source })
    }

    /// The text of a source line, without its indentation and cut short if it is long.
    fn excerpt(&self, line: u32, most: usize) -> String {
        let text = self.source.get(line as usize - 1).map_or("", |text| text.trim());
        let shown = text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c });
        shown.chain(text.chars().nth(most).map(|_| '…')).collect()
    }
}

impl Function {
    /// The first instruction at which the most of these registers are live, unless none ever is.
    pub fn peak(&self, count: fn(Pressure) -> u32) -> Option<&Instruction> {
        let peak = self.instructions.iter().rev().max_by_key(|instruction| count(instruction.pressure));
        peak.filter(|instruction| count(instruction.pressure) > 0)
    }
}

fn spills(instructions: &[Instruction]) -> Vec<Spill> {
    let mut by_line = BTreeMap::new();
    for instruction in instructions.iter().filter(|instruction| instruction.is_spill) {
        let (line, loop_depth) = (instruction.line, instruction.loop_depth);
        let spill = by_line.entry((line, &instruction.origin, loop_depth)).or_insert_with(|| Spill {
            line,
            origin: instruction.origin.clone(),
            loop_depth,
            ..Spill::default()
        });
        match (instruction.class, instruction.inst.def_regs().next()) {
            (Class::VectorMemory, None) => spill.scratch_stores += 1,
            (Class::VectorMemory, Some(_)) => spill.scratch_loads += 1,
            (Class::Vector, Some(def)) if def.is_vector() => spill.lane_writes += 1,
            (Class::Vector, Some(_)) => spill.lane_reads += 1,
            // The arithmetic for a far slot's address.
            _ => {}
        }
    }
    by_line.into_values().collect()
}

fn expansions(provenance: &Provenance, instructions: &[Instruction], lines: &Lines) -> Vec<Expansion> {
    let mut costs = BTreeMap::new();
    for instruction in
        instructions.iter().filter(|instruction| instruction.class != Class::Wait && !instruction.is_spill)
    {
        *costs.entry(instruction.loc.0).or_insert(0) += 1;
    }
    let mut groups = BTreeMap::new();
    for &(loc, ref operation, action) in &provenance.expansions {
        let new = || Expansion { operation: operation.clone(), action, uses: 0, first_line: None, instructions: 0 };
        let group = groups.entry((operation, action)).or_insert_with(new);
        group.uses += 1;
        group.first_line = [group.first_line, lines.of(loc)].into_iter().flatten().min();
        // The copies that unrolling makes share one place, whose instructions count once.
        group.instructions += loc.offset().and_then(|_| costs.remove(&loc.0)).unwrap_or(0);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.instructions));
    groups
}
