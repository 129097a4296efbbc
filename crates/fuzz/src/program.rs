//! A generated module, in pieces that can be dropped or replaced without making it ill defined.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{self, Display, Formatter, Write};

use wavec_base::{Block, Cfg};

use crate::types::{Type, Value};

/// The input buffer has a table of this many bytes for integers, and then one for each of the float types.
pub const TABLE_BYTES: u32 = 1024;
/// The output buffer starts with words that all lanes update atomically. A record for each lane follows.
pub const SHARED_BYTES: u32 = 128;
/// A lane's own memory in each address space. In global memory it starts the lane's record.
pub const OWN_BYTES: u32 = 96;

/// Where the input buffer has values of a type.
pub fn table_offset(ty: Type) -> u32 {
    ty.as_float().map_or(0, |float| (float as u32 + 1) * TABLE_BYTES)
}

/// Lines that are well defined whatever values their inputs have.
#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub text: String,
    pub inputs: Vec<Value>,
    pub result: Option<Value>,
    pub has_effect: bool,
    /// It bounds a loop.
    pub is_vital: bool,
}

#[derive(Clone, Debug)]
pub struct Phi {
    pub result: Value,
    pub incoming: HashMap<Block, Value>,
}

#[derive(Clone, Debug, Default)]
pub struct BlockText {
    pub phis: Vec<Phi>,
    pub statements: Vec<Statement>,
    /// With `#0`, `#1` and so on for the targets.
    pub terminator: String,
    pub targets: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    /// The `define` line.
    pub header: String,
    pub blocks: Vec<BlockText>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Globals and declarations, by name.
    pub(crate) symbols: BTreeMap<String, String>,
    /// The kernel first. Each calls only later ones.
    pub(crate) routines: Vec<Routine>,
    pub(crate) attributes: Vec<String>,
}

/// The names in `text` that start with `sigil`.
fn names(text: &str, sigil: char) -> impl Iterator<Item = &str> {
    text.match_indices(sigil).map(move |(at, _)| {
        let length = text[at + 1..].find(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_');
        &text[at..length.map_or(text.len(), |length| at + 1 + length)]
    })
}

impl Routine {
    /// The names that anything with an effect depends on.
    fn live_names(&self, cfg: &Cfg) -> HashSet<&str> {
        let (mut reads, mut work): (HashMap<&str, Vec<&str>>, Vec<&str>) = Default::default();
        for &block in cfg.order() {
            let data = &self.blocks[block.index()];
            for phi in &data.phis {
                reads.insert(&phi.result.name, cfg.preds(block).iter().map(|pred| &*phi.incoming[pred].name).collect());
            }
            for statement in &data.statements {
                match &statement.result {
                    Some(result) if !statement.has_effect => {
                        reads.insert(&result.name, names(&statement.text, '%').collect());
                    }
                    _ => work.extend(names(&statement.text, '%')),
                }
            }
            work.extend(names(&data.terminator, '%'));
        }
        let mut live = HashSet::new();
        while let Some(name) = work.pop() {
            if live.insert(name) {
                work.extend(reads.get(name).into_iter().flatten());
            }
        }
        live
    }

    /// Leaves out what is dead or unreachable.
    fn write(&self, out: &mut String) -> fmt::Result {
        let cfg = Cfg::new(self.blocks.len(), |block| self.blocks[block.index()].targets.iter().copied());
        let live = self.live_names(&cfg);
        writeln!(out, "\n{} {{", self.header)?;
        for &block in cfg.order() {
            let data = &self.blocks[block.index()];
            writeln!(out, "{block}:")?;
            let edges = |&pred: &Block| {
                self.blocks[pred.index()].targets.iter().filter(|&&target| target == block).map(move |_| pred)
            };
            for phi in data.phis.iter().filter(|phi| live.contains(&*phi.result.name)) {
                let entries = cfg.preds(block).iter().flat_map(edges);
                let entries: Vec<_> = entries.map(|pred| format!("[{}, %{pred}]", phi.incoming[&pred])).collect();
                writeln!(out, "  {} = phi {} {}", phi.result, phi.result.ty, entries.join(", "))?;
            }
            let is_live = |statement: &&Statement| statement.result.as_ref().is_none_or(|it| live.contains(&*it.name));
            data.statements.iter().filter(is_live).for_each(|statement| out.push_str(&statement.text));
            let label = |text: String, (index, target)| text.replace(&format!("#{index}"), &format!("label %{target}"));
            writeln!(out, "  {}", data.targets.iter().enumerate().fold(data.terminator.clone(), label))?;
        }
        writeln!(out, "}}")
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut code = String::new();
        for routine in &self.routines {
            if code.is_empty() || names(&code, '@').any(|name| name == routine.name) {
                routine.write(&mut code)?;
            }
        }
        writeln!(f, "target triple = \"amdgcn-amd-amdhsa\"\n{code}")?;
        let used: HashSet<&str> = names(&code, '@').collect();
        for (_, line) in self.symbols.iter().filter(|(name, _)| used.contains(name.as_str())) {
            writeln!(f, "{line}")?;
        }
        writeln!(f, "attributes #0 = {{ convergent {} }}", self.attributes.join(" "))
    }
}
