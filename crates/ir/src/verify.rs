//! Checks the rules that every pass may rely on: structure and dominance here, types in `typing`.
//!
//! It runs on every input, so it is one walk over the instructions. Unreachable blocks are not checked, and blocks may
//! list replaced and removed instructions.

use wavec_base::{Block, Cfg, Diagnostic, Dominators, Loc, Result};

use crate::{Function, FunctionId, GlobalId, Module, Op, Terminator, Type, Value, typing};

/// Checks every function, and that each direct call and each address agrees with its target.
pub fn verify(module: &Module) -> Result<()> {
    module.functions.values().try_for_each(|function| verify_within(function, module))
}

/// One function's share of [`verify`].
pub fn verify_within(function: &Function, module: &Module) -> Result<()> {
    named(function, check(function, Some(module)))
}

/// Checks what a function shows by itself.
pub fn verify_function(function: &Function) -> Result<()> {
    named(function, check(function, None))
}

/// A finding that has no place names its function.
fn named(function: &Function, outcome: Result<()>) -> Result<()> {
    outcome.map_err(|finding| match finding.loc.is_in_text() {
        true => finding,
        false => Diagnostic::new(format!("in `@{}`: {finding}", function.symbol.name)),
    })
}

/// The position of a value that no reachable block lists. Floating values have 0, and listed ones count from 1.
const UNLISTED: u32 = u32::MAX;

struct Verifier<'a> {
    function: &'a Function,
    module: Option<&'a Module>,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    positions: Vec<u32>,
    /// For each block, the last phi that it had to give a value to and has not yet.
    awaited_by: Vec<Option<Value>>,
}

fn check(function: &Function, module: Option<&Module>) -> Result<()> {
    if function.is_declaration() {
        return Ok(());
    }
    for data in function.blocks.values() {
        if data.terminator.successors().any(|target| target == Block::ENTRY || target.index() >= function.blocks.len())
        {
            return Err(Diagnostic::at(data.loc, "a branch must go to a block other than the entry"));
        }
    }
    let shape = function.shape();
    let (cfg, dominators) = (&*shape.cfg, &shape.dominators);
    let (positions, awaited_by) = (vec![UNLISTED; function.value_count()], vec![None; function.blocks.len()]);
    let mut verifier = Verifier { function, module, cfg, dominators, positions, awaited_by };
    // In this order a definition is seen before every use that it dominates, except by phis.
    for index in 0..verifier.cfg.order().len() {
        verifier.block(verifier.cfg.order()[index])?;
    }
    for index in 0..verifier.cfg.order().len() {
        let block = verifier.cfg.order()[index];
        for &phi in function.blocks[block].phis.iter().filter(|&&phi| function[phi].op == Op::Phi) {
            verifier.phi(block, phi).map_err(|problem| verifier.fault(phi, &problem))?;
        }
    }
    Ok(())
}

impl Verifier<'_> {
    #[cold]
    fn fault(&self, value: Value, problem: &str) -> Diagnostic {
        let function = self.function;
        let loc = if function[value].loc == Loc::UNKNOWN { function.symbol.loc } else { function[value].loc };
        let types: Vec<String> = function.args(value).take(12).map(|arg| function[arg].ty.to_string()).collect();
        let inst = function.display(value);
        Diagnostic::at(loc, format!("{problem}, in `{inst}` with operand types ({})", types.join(", ")))
    }

    fn block(&mut self, block: Block) -> Result<()> {
        let function = self.function;
        let data = &function.blocks[block];
        for (position, &value) in data.phis.iter().chain(&data.insts).enumerate() {
            let inst = &function[value];
            if matches!(inst.op, Op::Forward | Op::Removed) {
                continue;
            }
            if inst.block != block || self.positions[value.index()] != UNLISTED {
                return Err(self.fault(value, &format!("{block} lists an instruction twice or one of {}", inst.block)));
            }
            if inst.op.is_floating() || (inst.op == Op::Phi) != (position < data.phis.len()) {
                return Err(self.fault(value, "this kind of value does not belong in this list"));
            }
            if inst.op != Op::Phi {
                self.inst(block, value).map_err(|problem| self.fault(value, &problem))?;
            }
            self.positions[value.index()] = position as u32 + 1;
        }
        let loc = if data.loc == Loc::UNKNOWN { function.symbol.loc } else { data.loc };
        self.terminator(block, &data.terminator).map_err(|problem| Diagnostic::at(loc, problem))
    }

    /// Checks that a value is defined on every path to the current position in `block`.
    #[inline(always)]
    fn available(&mut self, value: Value, block: Block) -> Result<(), String> {
        let inst = &self.function[value];
        match self.positions[value.index()] {
            0 => Ok(()),
            UNLISTED if inst.op.is_floating() => self.floating(value),
            UNLISTED => Err(format!("the definition of {value} does not dominate this use")),
            _ if inst.block == block || self.dominators.dominates(inst.block, block) => Ok(()),
            _ => Err(format!("the definition of {value} does not dominate this use")),
        }
    }

    fn floating(&mut self, value: Value) -> Result<(), String> {
        let inst = &self.function[value];
        let valid = match (inst.op, self.module) {
            (Op::SlotAddress, _) => (inst.imm as usize) < self.function.slots.len(),
            (Op::FunctionAddress, Some(module)) => module.functions.is_valid(FunctionId(inst.imm)),
            (Op::GlobalAddress, Some(module)) => {
                module.globals.get(GlobalId(inst.imm)).is_some_and(|global| inst.ty == Type::pointer(global.space))
            }
            _ => inst.ty != Type::VOID,
        };
        self.positions[value.index()] = 0;
        if valid { Ok(()) } else { Err(format!("`{}` does not exist", self.function.display(value))) }
    }

    #[inline]
    fn inst(&mut self, block: Block, value: Value) -> Result<(), String> {
        let function = self.function;
        let mut types = [Type::VOID; typing::MAX_OPERANDS];
        for (index, arg) in function.args(value).enumerate() {
            self.available(arg, block)?;
            if let Some(ty) = types.get_mut(index) {
                *ty = function[arg].ty;
            }
        }
        let count = function.arg_count(value).min(types.len());
        if !typing::is_well_typed(function, value, &types[..count]) {
            return Err(typing::expectation(function, value));
        }
        match (function[value].op, self.module) {
            (Op::Call, Some(module)) => self.call(module, value),
            (Op::Result, Some(module)) => match self.callee(module, function.arg(value, 0)) {
                Some(callee)
                    if callee.signature.results.get(function[value].imm as usize) != Some(&function[value].ty) =>
                {
                    Err(format!("the call does not match the results of `@{}`", callee.symbol.name))
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    fn callee<'m>(&self, module: &'m Module, call: Value) -> Option<&'m Function> {
        self.function.direct_callee(call).map(|id| &module.functions[id])
    }

    fn call(&self, module: &Module, call: Value) -> Result<(), String> {
        let Some(callee) = self.callee(module, call) else { return Ok(()) };
        let signature = &callee.signature;
        let args = self.function.args(call).skip(1).map(|arg| self.function[arg].ty);
        if signature.is_kernel {
            Err(format!("`@{}` is a kernel, and cannot be called", callee.symbol.name))
        } else if !callee.accepts(args, self.function[call].ty) {
            Err(format!("the call does not match the signature of `@{}`", callee.symbol.name))
        } else {
            Ok(())
        }
    }

    fn phi(&mut self, block: Block, phi: Value) -> Result<(), String> {
        let function = self.function;
        self.cfg.preds(block).iter().for_each(|pred| self.awaited_by[pred.index()] = Some(phi));
        let mut missing = self.cfg.preds(block).len();
        for (pred, value) in function.incoming(phi) {
            if pred.index() < function.blocks.len() && !self.cfg.is_reachable(pred) {
                continue;
            }
            if self.awaited_by.get_mut(pred.index()).and_then(Option::take) != Some(phi) {
                return Err(format!("{pred} is listed twice or does not branch to this phi"));
            }
            if function[value].ty != function[phi].ty {
                return Err("a phi's values must have its type".into());
            }
            self.available(value, pred)?;
            missing -= 1;
        }
        if missing == 0 && block != Block::ENTRY {
            return Ok(());
        }
        Err("a phi needs a value from each block that branches to it".into())
    }

    fn terminator(&mut self, block: Block, terminator: &Terminator) -> Result<(), String> {
        let function = self.function;
        terminator.args().iter().try_for_each(|&arg| self.available(function.resolve(arg), block))?;
        let ty = |value: &Value| function[*value].ty;
        let problem = match terminator {
            Terminator::Branch { condition, .. } if ty(condition) != Type::I1 => "a branch's condition must be an i1",
            Terminator::Return(values) if !values.iter().map(ty).eq(function.signature.results.iter().copied()) => {
                "the returned value does not have the function's result type"
            }
            Terminator::Switch { value, cases, .. } => {
                let mut constants: Vec<Value> = cases.iter().map(|case| case.0).collect();
                constants.sort_unstable();
                let is_case = |case: &Value| function[*case].op == Op::Const && ty(case) == ty(value);
                let is_integer = ty(value).is_int() && !ty(value).is_vector();
                if is_integer && constants.iter().all(is_case) && constants.windows(2).all(|pair| pair[0] != pair[1]) {
                    return Ok(());
                }
                "a switch takes an integer, and distinct constants of its type"
            }
            _ => return Ok(()),
        };
        Err(problem.into())
    }
}
