//! Inline assembly: reads the constraints, and cuts the operands into words.

use std::sync::Arc;

use wavec_ir::{Assembly, AssemblyOperand, Builder, Constraint, Flags, Op, Type, Value};

use super::{Body, Operand, Ty, Types};
use crate::Result;

/// The most operands of one statement, and the most bits of each: those of the widest run of registers.
const MAX_OPERANDS: usize = 64;
const MAX_OPERAND_BITS: u32 = 1024;

/// A statement that names one of these may access memory, whatever its constraints say. Directives could hide anything.
const MEMORY_WORDS: [&str; 12] =
    ["load", "store", "atomic", "ds_", "image_", "buffer_", "global_", "cache", "s_wait", "barrier", ".long", ".byte"];

/// `asm "text", "constraints"`, as the callee of a call.
#[derive(Clone, Debug, PartialEq)]
pub struct AssemblySource {
    pub text: String,
    pub constraints: String,
    pub has_effects: bool,
}

fn constraint(code: &str, is_output: bool) -> Result<Constraint> {
    // Of several alternatives, any may be chosen.
    let code = code.split('|').next().unwrap_or_default().trim_start_matches(['%', '^']);
    if let Some(name) = code.split_once('{').and_then(|(_, rest)| rest.strip_suffix('}')) {
        return Ok(Constraint::Named(name.to_ascii_lowercase()));
    }
    Ok(match code.parse() {
        Ok(output) if !is_output => Constraint::Tied(output),
        _ if code.contains('*') => refuse!("inline assembly with a memory operand (`{code}`) is not supported"),
        _ if code == "VA" || code.contains('v') => Constraint::Vector,
        _ if code.contains('s') || code.contains('r') && is_output => Constraint::Scalar,
        _ if code.contains('r') => Constraint::Register,
        _ if code.contains('a') => Constraint::Accumulator,
        _ if !is_output && !code.is_empty() && code.chars().all(|letter| "inIJABCD".contains(letter)) => {
            Constraint::Immediate
        }
        _ => refuse!("the constraint `{code}` of inline assembly is not supported"),
    })
}

fn describe(source: &AssemblySource, results: &[Type], args: &[Type]) -> Result<Assembly> {
    let lower = source.text.to_ascii_lowercase();
    let touches_memory = MEMORY_WORDS.iter().any(|word| lower.contains(word));
    let mut assembly = Assembly { text: source.text.clone(), touches_memory, ..Assembly::default() };
    for code in source.constraints.split(',').map(str::trim).filter(|code| !code.is_empty()) {
        if let Some(clobber) = code.strip_prefix('~') {
            match clobber.trim_matches(['{', '}']) {
                "memory" => assembly.touches_memory = true,
                // Front ends add these for every target.
                "" | "cc" | "dirflag" | "fpsr" | "flags" => {}
                name => assembly.clobbers.push(name.to_ascii_lowercase()),
            }
            continue;
        }
        let is_output = code.starts_with('=');
        let (operands, types) = if is_output { (&mut assembly.outputs, results) } else { (&mut assembly.inputs, args) };
        let constraint = constraint(code.trim_start_matches(['=', '&']), is_output)?;
        let Some(&ty) = types.get(operands.len()) else {
            refuse!("inline assembly has more constraints than operands")
        };
        if ty.bits() > MAX_OPERAND_BITS {
            let bits = ty.bits();
            refuse!("an operand of inline assembly has {bits} bits, and at most {MAX_OPERAND_BITS} fit in registers");
        }
        operands.push(AssemblyOperand { constraint, ty, is_early: code.starts_with("=&") });
    }
    if (assembly.outputs.len(), assembly.inputs.len()) != (results.len(), args.len()) {
        refuse!("inline assembly has more operands than constraints");
    } else if results.len() + args.len() > MAX_OPERANDS {
        refuse!("inline assembly has more than {MAX_OPERANDS} operands");
    }
    let mut is_tied = vec![false; results.len()];
    for input in &assembly.inputs {
        let Constraint::Tied(index) = input.constraint else { continue };
        let fits = |output: &AssemblyOperand| {
            output.word_count() == input.word_count() && output.is_mask() <= (input.ty == Type::I1)
        };
        if !assembly.outputs.get(index).is_some_and(fits) || std::mem::replace(&mut is_tied[index], true) {
            refuse!("the constraint `{index}` of inline assembly needs an output of its own, of the same size");
        }
    }
    assembly.has_effects = source.has_effects || assembly.touches_memory || results.is_empty();
    Ok(assembly)
}

fn cut(at: &mut Builder, value: Value, words: &mut Vec<Value>) {
    let bits = at.ty(value).bits();
    let plain = at.cast(Op::Bitcast, Type::int(bits), value);
    let whole = at.resize(Op::ZExt, Type::int(bits.next_multiple_of(32)), plain);
    words.extend(
        (0..bits).step_by(32).map(|offset| if bits <= 32 { whole } else { at.unmerge(Type::I32, whole, offset) }),
    );
}

fn join(at: &mut Builder, ty: Type, words: &[Value]) -> Value {
    let whole = if let &[word] = words { word } else { at.merge(Type::int(32 * words.len() as u32), words) };
    let plain = at.resize(Op::ZExt, Type::int(ty.bits()), whole);
    at.cast(Op::Bitcast, ty, plain)
}

impl Body {
    pub fn assembly(
        &mut self,
        types: &Types,
        source: &AssemblySource,
        result: Ty,
        args: &[Operand],
    ) -> Result<Operand> {
        self.budget.spend_on_bytes(source.text.len() + source.constraints.len())?;
        let args = args.iter().map(|arg| arg.value()).collect::<Result<Vec<_>>>()?;
        let arg_types: Vec<_> = args.iter().map(|&arg| self.function[arg].ty).collect();
        let leaves = if result == Ty::Void { Default::default() } else { types.leaves(result)? };
        let assembly = describe(source, &leaves.iter().map(|(ty, _)| *ty).collect::<Vec<_>>(), &arg_types)?;
        let index = self.function.add_assembly(Arc::new(assembly));
        let assembly = self.function.assembly[index as usize].clone();
        let (mut at, mut words) = (self.at(), Vec::new());
        for (input, &arg) in assembly.inputs.iter().zip(&args) {
            let place = if let Constraint::Tied(output) = input.constraint { &assembly.outputs[output] } else { input };
            if place.is_mask() { words.push(arg) } else { cut(&mut at, arg, &mut words) }
        }
        let word_types = |output: &AssemblyOperand| {
            vec![if output.is_mask() { Type::I1 } else { Type::I32 }; output.word_count() as usize]
        };
        let word_types: Vec<_> = assembly.outputs.iter().flat_map(word_types).collect();
        let first =
            at.build(Op::Assembly, word_types.first().copied().unwrap_or(Type::VOID), &words, index, Flags::NONE);
        let result_at = |(ty, index)| if index == 0 { first } else { at.result(ty, first, index) };
        let results: Vec<_> = word_types.into_iter().zip(0..).map(result_at).collect();
        let mut rest = &results[..];
        self.for_leaves(types, result, |body, (ty, _), index| {
            let own = rest.split_off(..assembly.outputs[index].word_count() as usize).unwrap_or_default();
            Ok(join(&mut body.at(), ty, own))
        })
    }
}
