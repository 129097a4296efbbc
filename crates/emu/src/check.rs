//! Applies the wait, hazard and register rules along every path of a code object, without running it.
//!
//! Forward dataflow over the decoded instructions, with a state at each branch target. Where paths meet, an
//! operation is pending, or a hazard open, if it is so on either. Each function is checked apart, starting with
//! nothing pending: the calling convention makes the callee wait for everything.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use wavec_base::Result;
use wavec_elf::{CodeObject, Directive, Symbol, SymbolKind};
use wavec_isa::Target;

use crate::fault::{FaultKind, Step};
use crate::hardware::Hardware;
use crate::instruction::Operand;
use crate::loader::PRELOAD_HEADER_BYTES;
use crate::program::{Allocation, Program};
use crate::rules::{Counters, HazardState, Hazards, Reach};

/// A rule that some path through the code breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FaultKind,
    pub message: String,
    pub function: String,
    pub address: u64,
    pub instruction: Option<String>,
    /// Its file, line and column, if the code object has a line table.
    pub source: Option<String>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  in {} at {:#x}", self.message, self.function, self.address)?;
        self.instruction.as_ref().map_or(Ok(()), |instruction| write!(f, ": {instruction}"))?;
        self.source.iter().try_for_each(|source| write!(f, "\n  from {source}"))
    }
}

/// Checks every kernel and every other function.
pub fn check(code_object: &CodeObject) -> Result<Vec<Finding>> {
    check_on(code_object, Hardware::of)
}

/// Like [`check`], with the hazards too that a source states and `llc` 22 does not guard.
pub fn check_strictly(code_object: &CodeObject) -> Result<Vec<Finding>> {
    check_on(code_object, Hardware::strictly)
}

fn check_on(code_object: &CodeObject, hardware_of: fn(&Target) -> Hardware) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let mut target = code_object.object.target()?;
    let symbols = code_object.object.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Function);
    let functions: BTreeMap<u64, &Symbol> =
        symbols.filter_map(|symbol| Some((code_object.object.address(symbol)?, symbol))).collect();
    let end_of = |entry: u64| {
        functions.get(&entry).filter(|symbol| symbol.size > 0).map(|symbol| entry.wrapping_add(symbol.size))
    };
    for kernel in &code_object.kernels {
        target = code_object.target_of(kernel)?;
        let hardware = hardware_of(&target);
        let preloads = hardware.preloads_arguments && kernel.descriptor.get(Directive::KernargPreloadLength) > 0;
        let entries = [kernel.entry, kernel.entry.wrapping_add(if preloads { PRELOAD_HEADER_BYTES } else { 0 })];
        let allocation = Allocation::of(&kernel.descriptor, &hardware);
        let program = Program::new(code_object, target, &hardware, allocation, kernel.entry);
        findings.extend(check_function(program, &kernel.name, State::default(), &entries, end_of(kernel.entry)));
    }
    let kernels: BTreeSet<u64> = code_object.kernels.iter().map(|kernel| kernel.entry).collect();
    let hardware = hardware_of(&target);
    for (&entry, symbol) in functions.iter().filter(|(entry, _)| !kernels.contains(entry)) {
        let program = Program::new(code_object, target, &hardware, Allocation::EVERYTHING, entry);
        let state = State::after_unknown_code(&hardware);
        findings.extend(check_function(program, &symbol.name, state, &[entry], end_of(entry)));
    }
    if !findings.is_empty() {
        let lines = wavec_elf::LineTable::of(&code_object.object);
        findings.iter_mut().for_each(|finding| finding.source = lines.describe(finding.address));
    }
    Ok(findings)
}

#[derive(Clone, Default)]
struct State {
    counters: Counters,
    hazards: HazardState,
}

impl State {
    fn after_unknown_code(hardware: &Hardware) -> State {
        State { counters: Counters::default(), hazards: HazardState::after_unknown_code(hardware) }
    }
}

struct Checker<'a> {
    program: Program<'a>,
    hazards: Hazards,
    /// Where the function ends. Compilers let code that cannot be reached run into that place.
    end: Option<u64>,
    states: BTreeMap<u64, State>,
    work: BTreeSet<u64>,
    /// The first fault at each address.
    faults: BTreeMap<u64, (FaultKind, String)>,
}

/// `state` is that at each of the `entries`.
fn check_function(program: Program, name: &str, state: State, entries: &[u64], end: Option<u64>) -> Vec<Finding> {
    let (hazards, (states, work, faults)) = (Hazards::new(program.hardware), Default::default());
    let mut checker = Checker { program, hazards, end, states, work, faults };
    entries.iter().for_each(|&entry| checker.flow_to(entry, &state));
    while let Some(start) = checker.work.pop_first() {
        checker.walk(start);
    }
    let finding = |(address, (kind, message))| Finding {
        source: None,
        kind,
        message,
        function: name.to_owned(),
        address,
        instruction: checker.program.text(address),
    };
    checker.faults.into_iter().map(finding).collect()
}

impl Checker<'_> {
    /// Follows the code from a branch target until it ends or reaches another.
    fn walk(&mut self, start: u64) {
        let (mut address, mut state) = (start, self.states[&start].clone());
        // An SGPR pair, and the address that `s_getpc_b64` and additions have put into it.
        let mut computed = None;
        while Some(address) != self.end
            && let Some(index) = self.record(address, |checker| checker.program.index_at(address))
        {
            if self.record(address, |checker| checker.apply(&mut state, index)).is_none() {
                state = State::default();
            }
            let decoded = &self.program.decoded[index as usize];
            let (instruction, next) = (&decoded.instruction, address + u64::from(decoded.size));
            let relative = instruction.branch_target(next);
            let (jump, falls_through) = match instruction.name {
                "s_branch" => (Some(relative), false),
                name if name.starts_with("s_cbranch") => (Some(relative), true),
                "s_setpc_b64" => {
                    (computed.filter(|&(pair, _)| pair == instruction.sources[0]).map(|(_, to)| to), false)
                }
                "s_code_end" => (None, false),
                "s_trap" => (None, instruction.immediate() != 2),
                name => (None, !name.starts_with("s_endpgm")),
            };
            computed = match (instruction.name, computed) {
                ("s_getpc_b64", _) => Some((instruction.results[0], next)),
                ("s_add_co_u32", Some((pair @ Operand::Scalar { first, .. }, to)))
                    if instruction.results[0] == (Operand::Scalar { first, count: 1 }) =>
                {
                    Some((pair, to.wrapping_add_signed(instruction.immediate().into())))
                }
                ("s_add_co_ci_u32" | "s_sext_i32_i16" | "s_wait_alu" | "s_delay_alu" | "s_nop", _) => computed,
                _ => None,
            };
            if matches!(instruction.name, "s_swappc_b64" | "s_call_b64") {
                state = State::after_unknown_code(self.program.hardware);
            }
            if let Some(to) = jump {
                self.flow_to(to, &state);
            }
            if !falls_through {
                return;
            }
            if self.states.contains_key(&next) {
                return self.flow_to(next, &state);
            }
            address = next;
        }
    }

    fn record<T>(&mut self, address: u64, action: impl FnOnce(&mut Self) -> Step<T>) -> Option<T> {
        action(self).map_err(|trap| _ = self.faults.entry(address).or_insert((trap.kind, trap.message))).ok()
    }

    fn apply(&self, state: &mut State, index: u32) -> Step {
        let (program, hardware) = (&self.program, self.program.hardware);
        let footprint = &program.footprints[index as usize];
        state.counters.check(hardware, footprint).map_err(|wait| program.missing_wait(wait))?;
        state.hazards =
            self.hazards.step(&state.hazards, &program.footprints, index).map_err(|rule| program.broken_rule(rule))?;
        if footprint.is_counted {
            state.counters.issue(hardware, footprint, index, Reach { memory: true, lds: !hardware.flat_is_global });
        }
        Ok(())
    }

    fn flow_to(&mut self, address: u64, state: &State) {
        let is_new = !self.states.contains_key(&address);
        let known = self.states.entry(address).or_default();
        if known.counters.join(&state.counters) | known.hazards.join(&state.hazards) | is_new {
            self.work.insert(address);
        }
    }
}
