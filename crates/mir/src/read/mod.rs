//! Builds a function from a MIR body: blocks, registers and whatever is passed through.

mod generic;
mod syntax;

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_base::{Diagnostic, Loc, Result};
use wavec_ir::{Attributes, Block, Builder, Flags, Function, Op, Terminator, Type, Value};

use crate::llt::Llt;
use crate::{Body, Verbatim};
use syntax::{Line, Parsed};

struct Reader<'t, 'f> {
    out: Builder<'f>,
    registers: FxHashMap<&'t str, (Value, Llt)>,
    blocks: FxHashMap<&'t str, Block>,
    verbatim: Vec<Verbatim>,
    constants: Vec<(Loc, Llt, u64)>,
    /// Each phi with its operands, which may name later registers.
    phis: Vec<(Value, Vec<&'t str>)>,
    /// The block that the current one falls into.
    next: Option<Block>,
}

/// `header` and `lines` are slices of `file`, which places errors.
pub fn body<'t>(file: &'t str, header: &[&str], lines: impl Iterator<Item = &'t str>) -> Result<Body> {
    let lines = lines.map(|line| line.split(';').next().unwrap_or_default().trim());
    let lines: Vec<&str> = lines.filter(|line| !crate::is_blank(line)).collect();
    let mut function = Function::default();
    let name = header.iter().find_map(|line| line.strip_prefix("name:"));
    function.symbol.name = name.unwrap_or_default().trim().into();
    read_mode(&mut function.attributes, header);
    // The IR's entry has no predecessors, whereas MIR's may: so it comes before MIR's blocks.
    function.add_block();
    let loc_of = |line: &str| Loc((line.as_ptr().addr() - file.as_ptr().addr()) as u32);
    if let Some(first) = lines.first().filter(|line| label(line).is_none()) {
        return Err(Diagnostic::at(loc_of(first), "a body must start with a label, such as `bb.0:`"));
    }
    let mut blocks = FxHashMap::default();
    for number in lines.iter().filter_map(|line| label(line)) {
        if blocks.insert(number, function.add_block()).is_some() {
            return Err(Diagnostic::at(loc_of(number), format!("`bb.{number}` is defined twice")));
        }
    }
    let (out, registers) = (Builder::new(&mut function, Block::ENTRY), FxHashMap::default());
    let (verbatim, constants, phis) = Default::default();
    let mut reader = Reader { out, registers, blocks, verbatim, constants, phis, next: None };
    reader.enter(Block::ENTRY);
    for line in lines {
        reader.out.loc = loc_of(line);
        reader.line(line).map_err(|message| Diagnostic::at(reader.out.loc, message))?;
    }
    let cfg = reader.out.function.cfg();
    for (phi, operands) in std::mem::take(&mut reader.phis) {
        let loc = reader.out.function[phi].loc;
        reader.connect(phi, &operands, &cfg).map_err(|message| Diagnostic::at(loc, message))?;
    }
    let (verbatim, constants) = (reader.verbatim, reader.constants);
    check_dominance(&function, &cfg)?;
    let reachable: Vec<Block> = function.blocks.keys().filter(|&block| cfg.is_reachable(block)).collect();
    function.reorder_blocks(&reachable);
    Ok(Body { function, verbatim, constants })
}

fn read_mode(attributes: &mut Attributes, header: &[&str]) {
    let is_off = |key: &str| {
        let mut entries = header.iter().flat_map(|line| line.split([',', '{', '}']));
        entries.any(|entry| entry.split_once(':').is_some_and(|(name, on)| name.trim() == key && on.trim() == "false"))
    };
    for (mode, prefix) in [(&mut attributes.denormals_f32, "fp32"), (&mut attributes.denormals, "fp64-fp16")] {
        mode.flush_inputs = is_off(&format!("{prefix}-input-denormals"));
        mode.flush_results = is_off(&format!("{prefix}-output-denormals"));
    }
}

fn check_dominance(function: &Function, cfg: &wavec_base::Cfg) -> Result<()> {
    let dominators = wavec_base::Dominators::new(cfg);
    let reaches = |value: Value, block| !cfg.is_reachable(block) || dominators.dominates(function[value].block, block);
    let refusal = |loc| Err(Diagnostic::at(loc, "a register is used where it may not have been defined"));
    for (block, data) in function.blocks.iter() {
        let phi = data.phis.iter().find(|&&phi| function.incoming(phi).any(|(pred, value)| !reaches(value, pred)));
        if let Some(&user) =
            phi.or(data.insts.iter().find(|&&user| function.args(user).any(|arg| !reaches(arg, block))))
        {
            return refusal(function[user].loc);
        }
        if data.terminator.args().iter().any(|&arg| !reaches(arg, block)) {
            return refusal(data.loc);
        }
    }
    Ok(())
}

/// The number of `bb.1.name (align 4):`.
fn label(line: &str) -> Option<&str> {
    line.strip_suffix(':')?.strip_prefix("bb.")?.split(['.', ' ']).next()
}

impl<'t> Reader<'t, '_> {
    fn enter(&mut self, block: Block) {
        self.out.block = block;
        self.next = (block.index() + 1 < self.out.function.blocks.len()).then_some(Block(block.0 + 1));
        self.out.terminate(self.next.map_or(Terminator::Unreachable, Terminator::Jump));
    }

    fn line(&mut self, text: &'t str) -> Parsed<()> {
        if let Some(label) = label(text) {
            self.enter(self.blocks[label]);
            return Ok(());
        }
        if text.starts_with("successors:") {
            return Ok(());
        }
        let line = Line::parse(text);
        let is_virtual = |registers: &[&str]| registers.len() == 1 && registers[0].starts_with('%');
        match line.opcode {
            "G_BR" | "G_BRCOND" => self.branch(&line),
            "G_PHI" => {
                let phi = self.out.function.add_phi(self.out.block, self.result_type(&line, 0)?, &[]);
                self.out.function[phi].loc = self.out.loc;
                self.phis.push((phi, line.operands.clone()));
                self.define(&line, &[phi])
            }
            "COPY" if is_virtual(&line.results) && is_virtual(&line.operands) => {
                let source = self.operand(&line, 0)?;
                self.define(&line, &[source])
            }
            // LLVM takes an undefined register apart like any other, where a pass here would see through it.
            "G_IMPLICIT_DEF" if self.result_llt(&line, 0).is_ok_and(|llt| Llt::holding(llt.to_type()) == llt) => {
                self.pass_through(&line, text)
            }
            "G_FRAME_INDEX" => self.pass_through(&line, text),
            opcode if opcode.starts_with("G_") => {
                let results = self.generic(&line)?;
                self.define(&line, &results)
            }
            _ => self.pass_through(&line, text),
        }
    }

    /// LLVM lets an instruction read its own result, which is then undefined.
    fn own_result(&mut self, line: &Line, text: &str) -> Option<Value> {
        let name = syntax::register(text).ok()?.0;
        let mut results = line.results.iter().filter_map(|result| syntax::register(result).ok());
        Some(self.out.function.undef(results.find(|result| result.0 == name)?.1?.to_type()))
    }

    fn block(&self, operand: Option<&&str>) -> Parsed<Block> {
        let text = operand.copied().unwrap_or_default();
        let number = text.strip_prefix("%bb.").and_then(|rest| rest.split('.').next());
        number
            .and_then(|number| self.blocks.get(number).copied())
            .ok_or_else(|| format!("expected a block, found `{text}`"))
    }

    fn branch(&mut self, line: &Line) -> Parsed<()> {
        require(line.results.is_empty())?;
        let target = self.block(line.operands.last())?;
        let terminator = match (line.opcode, &self.out.function.blocks[self.out.block].terminator) {
            ("G_BR", &Terminator::Branch { condition, if_true, .. }) => {
                Terminator::Branch { condition, if_true, if_false: target }
            }
            ("G_BR", _) => Terminator::Jump(target),
            _ => {
                let condition = self.operand(line, 0)?;
                require(!self.out.ty(condition).is_vector())?;
                let condition = self.condition(condition)?;
                Terminator::Branch { condition, if_true: target, if_false: self.next.unwrap_or(target) }
            }
        };
        self.out.terminate(terminator);
        Ok(())
    }

    /// A wider condition counts by its lowest bit.
    fn condition(&mut self, value: Value) -> Parsed<Value> {
        let ty = self.out.ty(value);
        require(ty.is_int())?;
        Ok(self.out.cast(Op::Trunc, ty.with_element(Type::I1), value))
    }

    fn connect(&mut self, phi: Value, operands: &[&str], cfg: &wavec_base::Cfg) -> Parsed<()> {
        let (block, mut incoming) = (self.out.function[phi].block, Vec::new());
        let mut missing: FxHashSet<Block> = cfg.preds(block).iter().copied().collect();
        for pair in operands.chunks(2) {
            let (value, pred) = (self.register(pair[0])?.0, self.block(pair.get(1))?);
            require(self.out.ty(value) == self.out.ty(phi))?;
            if missing.remove(&pred) {
                incoming.push((pred, value));
            }
        }
        if !missing.is_empty() {
            return Err("the phi lacks an operand for one of its block's predecessors".into());
        }
        self.out.function.set_incoming(phi, &incoming);
        Ok(())
    }

    fn pass_through(&mut self, line: &Line<'t>, text: &str) -> Parsed<()> {
        let defines = line.results.iter().any(|result| result.contains('%'));
        require(!defines || !line.opcode.starts_with("liveins:"))?;
        if defines && line.results.len() > 1 {
            return Err(format!("`{}` with several results is not supported", line.opcode));
        }
        let result = if defines { Some(self.result_llt(line, 0)?) } else { None };
        let mut rest = if defines { text.split_once('=').unwrap_or_default().1.trim() } else { text };
        let (mut pieces, mut args, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        for operand in &line.operands {
            let Some(register) = operand.find('%').map(|at| &operand[at..]) else { continue };
            if register.starts_with("%stack.") {
                continue;
            }
            let (value, llt) = self.register(register)?;
            let (before, after) = rest.split_once(register).expect("an operand is part of its line");
            pieces.push(before.to_string());
            args.push(value);
            operands.push(llt);
            rest = after;
        }
        pieces.push(rest.into());
        let ty = result.map_or(Type::VOID, Llt::to_type);
        let call = self.out.build(Op::Call, ty, &args, self.verbatim.len() as u32, Flags::NONE);
        let is_pure = defines && matches!(line.opcode, "COPY" | "G_IMPLICIT_DEF" | "G_FRAME_INDEX");
        self.verbatim.push(Verbatim { result, operands, text: pieces, is_pure });
        if ["S_ENDPGM", "S_SETPC_B64", "SI_RETURN"].iter().any(|name| line.opcode.starts_with(name)) {
            self.out.terminate(Terminator::Unreachable);
        }
        if defines { self.define(line, &[call]) } else { Ok(()) }
    }

    fn register(&self, text: &str) -> Parsed<(Value, Llt)> {
        let name = syntax::register(text)?.0;
        self.registers.get(name).copied().ok_or_else(|| format!("`%{name}` is not defined before this use"))
    }

    fn text<'l>(&self, line: &Line<'l>, index: usize) -> Parsed<&'l str> {
        line.operands.get(index).copied().ok_or_else(|| format!("`{}` has too few operands", line.opcode))
    }

    fn operand(&mut self, line: &Line, index: usize) -> Parsed<Value> {
        let text = self.text(line, index)?;
        self.register(text).map(|register| register.0).or_else(|error| self.own_result(line, text).ok_or(error))
    }

    fn result_llt(&self, line: &Line, index: usize) -> Parsed<Llt> {
        let text = line.results.get(index).ok_or_else(|| format!("`{}` has too few results", line.opcode))?;
        syntax::register(text)?.1.ok_or_else(|| format!("`{text}` needs a type"))
    }

    fn result_type(&self, line: &Line, index: usize) -> Parsed<Type> {
        self.result_llt(line, index).map(Llt::to_type)
    }

    fn define(&mut self, line: &Line<'t>, values: &[Value]) -> Parsed<()> {
        require(values.len() == line.results.len())?;
        for (index, &value) in values.iter().enumerate() {
            let (name, llt) = (syntax::register(line.results[index])?.0, self.result_llt(line, index)?);
            require(self.out.ty(value).bits() == llt.bits())?;
            let value = self.out.cast(Op::Bitcast, llt.to_type(), value);
            if self.registers.insert(name, (value, llt)).is_some() {
                return Err(format!("`%{name}` is defined twice"));
            }
        }
        Ok(())
    }
}

fn require(holds: bool) -> Parsed<()> {
    if holds { Ok(()) } else { Err("the operands and results do not fit this instruction".into()) }
}
