//! Joins several inputs into one module.
//!
//! The first input is kept whole. The others are libraries: beyond their exported kernels and their constructors, only
//! what is used is taken, and the bodies of the rest are never parsed. What is taken becomes internal, so that it can
//! be inlined or folded and then dropped, except that the host may still name kernels and writable variables.

use rustc_hash::FxHashMap;
use wavec_base::{Diagnostic, Loc, Threads};
use wavec_ir::{FunctionId, GlobalId, Linkage, Module, Symbol, SymbolId};

use crate::{Input, InputError};

/// A symbol of one input.
type Key = (usize, SymbolId);

/// The kernel that the runtime launches to run an array of functions. `STEP` goes from `FROM` until `TO`.
const ARRAY_RUNNER: &str = r#"
@__KIND_array_start = external protected addrspace(1) global [0 x ptr]
@__KIND_array_end = external protected addrspace(1) global [0 x ptr]
define weak_odr protected amdgpu_kernel void @amdgcn.device.KIND() "amdgpu-flat-work-group-size"="1,1" "device-KIND" {
entry:
  br label %test
test:
  %at = phi ptr addrspace(1) [ @__KIND_array_FROM, %entry ], [ %next, %body ]
  %done = icmp eq ptr addrspace(1) %at, @__KIND_array_TO
  br i1 %done, label %exit, label %body
body:
  %next = getelementptr ptr, ptr addrspace(1) %at, i64 STEP
  %function = load ptr, ptr addrspace(1) SLOT
  call void %function()
  br label %test
exit:
  ret void
}"#;

/// Destructors run backward.
fn array_runner(kind: &str) -> String {
    let words = if kind == "init" { ["start", "end", "1", "%at"] } else { ["end", "start", "-1", "%next"] };
    let fill = |text: String, (hole, word)| text.replace(hole, word);
    ["FROM", "TO", "STEP", "SLOT"].into_iter().zip(words).fold(ARRAY_RUNNER.replace("KIND", kind), fill)
}

struct Linker<'a> {
    inputs: Vec<Input<'a>>,
    /// The strongest claim to each name that is not internal.
    names: FxHashMap<String, (Key, u8)>,
    /// How many of each input's functions and variables have made their claims.
    claimed: Vec<[usize; 2]>,
    /// What is taken, in order, and its number in the result.
    taken: Vec<Key>,
    numbers: FxHashMap<Key, SymbolId>,
    counts: [u32; 2],
}

/// Tags an error with its input.
fn of_input(input: usize) -> impl Fn(Box<Diagnostic>) -> InputError {
    move |diagnostic| InputError { input, diagnostic: *diagnostic }
}

/// Also returns the functions that have yet to be verified.
pub fn link(sources: &[&[u8]], threads: Threads) -> Result<(Module, Vec<FunctionId>), InputError> {
    let opened =
        sources.iter().enumerate().map(|(index, source)| Input::open(source, index > 0).map_err(of_input(index)));
    let mut inputs = opened.collect::<Result<Vec<_>, _>>()?;
    let has_array = |kind: &&str| {
        let mut sections = inputs.iter().flat_map(|input| input.module().globals.values()).flat_map(|it| &it.section);
        sections.any(|section| section.starts_with(&format!(".{kind}_array")))
    };
    let runners: Vec<String> = ["init", "fini"].into_iter().filter(has_array).map(array_runner).collect();
    if let ([only], []) = (&mut inputs[..], &runners[..]) {
        let unverified = crate::bodies::load_all(only, sources[0], threads).map_err(of_input(0))?;
        return Ok((std::mem::take(only.module_mut()), unverified));
    }
    let mut linker = Linker {
        inputs,
        names: FxHashMap::default(),
        claimed: Vec::new(),
        taken: Vec::new(),
        numbers: FxHashMap::default(),
        counts: [0; 2],
    };
    linker.inputs.extend(runners.iter().map(|text| Input::open(text.as_bytes(), true).expect("the runner is valid")));
    // A clash with a runner is the fault of the module that asked for one.
    linker.claim_names().and_then(|()| linker.take_what_is_used()).map_err(|error| {
        match error.input < sources.len() {
            true => error,
            false => InputError { input: 0, diagnostic: Diagnostic::new(error.diagnostic.message) },
        }
    })?;
    // Formats are numbered within their module, and the code holds those numbers.
    let prints = |&(input, _): &Key| input > 0 && !linker.inputs[input].module().printf_formats.is_empty();
    if let Some(&(input, _)) = linker.taken.iter().find(|key| prints(key)) {
        return Err(InputError {
            input,
            diagnostic: Diagnostic::new("only the first input may use OpenCL's `printf`"),
        });
    }
    let starts: Vec<u32> =
        sources.iter().scan(0, |end, source| Some(std::mem::replace(end, *end + source.len() as u32 + 1))).collect();
    let module = linker.join(&starts);
    let unverified = module.functions.keys().collect();
    Ok((module, unverified))
}

fn symbols_of(module: &Module) -> impl Iterator<Item = SymbolId> + use<> {
    module.functions.keys().map(SymbolId::Function).chain(module.globals.keys().map(SymbolId::Global))
}

impl Linker<'_> {
    fn symbol(&self, (input, id): Key) -> &Symbol {
        self.inputs[input].module().symbol(id)
    }

    fn is_defined(&self, (input, id): Key) -> bool {
        match id {
            SymbolId::Function(id) => self.inputs[input].has_body(id),
            SymbolId::Global(id) => self.inputs[input].module().globals[id].initializer.is_some(),
        }
    }

    fn keys(&self) -> Vec<Key> {
        let of = |(index, input): (usize, &Input)| symbols_of(input.module()).map(move |id| (index, id));
        self.inputs.iter().enumerate().flat_map(of).collect()
    }

    /// Makes the claims of the symbols that have appeared since the last call, and of those that libraries then offer.
    fn claim_names(&mut self) -> Result<(), InputError> {
        self.claimed.resize(self.inputs.len(), [0; 2]);
        loop {
            let mut new = Vec::new();
            for (index, (input, claimed)) in self.inputs.iter().zip(&mut self.claimed).enumerate() {
                let counts = [input.module().functions.len(), input.module().globals.len()];
                let [functions, globals] = [0, 1].map(|kind| claimed[kind] as u32..counts[kind] as u32);
                new.extend(functions.map(|id| (index, SymbolId::Function(FunctionId(id)))));
                new.extend(globals.map(|id| (index, SymbolId::Global(GlobalId(id)))));
                *claimed = counts;
            }
            if new.is_empty() {
                return Ok(());
            }
            new.into_iter().try_for_each(|key| self.claim(key))?;
        }
    }

    /// A definition beats a weak one, which beats a declaration. Of equals the one in the earliest input wins.
    fn claim(&mut self, key: Key) -> Result<(), InputError> {
        const STRONG: u8 = 2;
        let symbol = self.symbol(key).clone();
        for named in std::iter::once(&symbol).chain(&symbol.aliases).filter(|it| it.linkage != Linkage::Internal) {
            let strength = u8::from(self.is_defined(key)) << u8::from(named.linkage == Linkage::External);
            let claim = self.names.entry(named.name.clone()).or_insert((key, 0));
            if strength == STRONG && claim.1 == STRONG {
                let message = format!("`@{}` is defined here and in input {}", named.name, claim.0.0 + 1);
                return Err(InputError { input: key.0, diagnostic: Diagnostic::at(named.loc, message) });
            } else if strength > claim.1 || strength == claim.1 && key.0 < claim.0.0 {
                *claim = (key, strength);
            }
            for (index, input) in self.inputs.iter_mut().enumerate() {
                input.reveal(&named.name).map_err(of_input(index))?;
            }
        }
        Ok(())
    }

    fn resolve(&self, key: Key) -> Key {
        let symbol = self.symbol(key);
        if symbol.linkage == Linkage::Internal { key } else { self.names[&symbol.name].0 }
    }

    fn take(&mut self, used: Key) -> Result<(), InputError> {
        let key = self.resolve(used);
        let space = |(input, id): Key| match id {
            SymbolId::Global(id) => Some(self.inputs[input].module().globals[id].space),
            SymbolId::Function(_) => None,
        };
        if space(key) != space(used) {
            let Symbol { name, loc, .. } = self.symbol(used);
            let message = format!("`@{name}` is of another kind or address space in input {}", key.0 + 1);
            return Err(InputError { input: used.0, diagnostic: Diagnostic::at(*loc, message) });
        }
        if !self.numbers.contains_key(&key) {
            let [functions, globals] = &mut self.counts;
            let number = match key.1 {
                SymbolId::Function(_) => SymbolId::Function(FunctionId(std::mem::replace(functions, *functions + 1))),
                SymbolId::Global(_) => SymbolId::Global(GlobalId(std::mem::replace(globals, *globals + 1))),
            };
            self.numbers.insert(key, number);
            self.taken.push(key);
        }
        Ok(())
    }

    fn is_root(&self, key @ (input, id): Key) -> bool {
        let module = self.inputs[input].module();
        self.is_defined(key)
            && match id {
                _ if input == 0 => true,
                SymbolId::Function(id) => {
                    let function = &module.functions[id];
                    let is_runner = function.symbol.name.starts_with("amdgcn.device.");
                    function.signature.is_kernel && (function.symbol.linkage == Linkage::External || is_runner)
                }
                SymbolId::Global(id) => module.globals[id].section.is_some(),
            }
    }

    fn take_what_is_used(&mut self) -> Result<(), InputError> {
        let roots: Vec<Key> = self.keys().into_iter().filter(|&key| self.is_root(key)).collect();
        roots.into_iter().try_for_each(|key| self.take(key))?;
        let mut next = 0;
        while let Some(&(input, id)) = self.taken.get(next) {
            next += 1;
            let used: Vec<SymbolId> = match id {
                SymbolId::Function(id) => {
                    self.inputs[input].load(id).map_err(of_input(input))?;
                    self.claim_names()?;
                    let function = &self.inputs[input].module().functions[id];
                    function.values().filter_map(|value| function[value].symbol()).collect()
                }
                SymbolId::Global(id) => {
                    let initializer = self.inputs[input].module().globals[id].initializer.iter();
                    initializer.flat_map(|it| &it.addresses).map(|stored| stored.target).collect()
                }
            };
            used.into_iter().try_for_each(|id| self.take((input, id)))?;
        }
        Ok(())
    }

    /// `starts` has the place at which each source begins. The inputs past those are our own, and have no places.
    fn join(mut self, starts: &[u32]) -> Module {
        let renamed: FxHashMap<Key, SymbolId> =
            self.keys().into_iter().filter_map(|key| Some((key, *self.numbers.get(&self.resolve(key))?))).collect();
        // The result keeps all that the first input says about itself.
        let first = self.inputs[0].module_mut();
        let (functions, globals) = (std::mem::take(&mut first.functions), std::mem::take(&mut first.globals));
        let mut out = std::mem::replace(first, Module { functions, globals, ..Module::default() });
        let mut internal_names = FxHashMap::<String, u32>::default();
        for key @ (input, id) in std::mem::take(&mut self.taken) {
            let (is_defined, module) = (self.is_defined(key), self.inputs[input].module_mut());
            let moved = |loc: Loc| {
                // A place past any text is in a source map, and only the first input's map is kept.
                let offset = loc.offset().filter(|_| input == 0 || loc.is_in_text());
                offset.zip(starts.get(input)).map_or(Loc::UNKNOWN, |(at, start)| Loc(start + at as u32))
            };
            let (symbol, is_for_host) = match id {
                SymbolId::Function(id) => {
                    let mut function = std::mem::take(&mut module.functions[id]);
                    function.rename_symbols(|id| renamed.get(&(input, id)).copied());
                    function.map_locs(moved);
                    let id = out.functions.push(function);
                    let function = &mut out.functions[id];
                    (&mut function.symbol, function.signature.is_kernel)
                }
                SymbolId::Global(id) => {
                    let mut global = std::mem::take(&mut module.globals[id]);
                    global
                        .initializer
                        .iter_mut()
                        .flat_map(|it| &mut it.addresses)
                        .for_each(|it| it.target = renamed[&(input, it.target)]);
                    let id = out.globals.push(global);
                    let global = &mut out.globals[id];
                    (&mut global.symbol, !global.constant || global.externally_initialized || global.section.is_some())
                }
            };
            symbol.loc = moved(symbol.loc);
            symbol.aliases.retain(|alias| input == 0 && self.names[&alias.name].0 == key);
            if input > 0 && is_defined && !is_for_host {
                (symbol.linkage, symbol.retained) = (Linkage::Internal, false);
            }
            // An internal name gives way to any other use of it.
            while symbol.linkage == Linkage::Internal && {
                let uses = internal_names.entry(symbol.name.clone()).or_default();
                *uses += 1;
                *uses > 1 || self.names.get(&symbol.name).is_some_and(|claim| claim.0 != key)
            } {
                symbol.name = format!("{}.{input}", symbol.name);
            }
        }
        out
    }
}
