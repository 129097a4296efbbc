//! Drops the functions and variables that nothing visible from outside the module refers to, and renumbers the rest.

use wavec_base::BitSet;
use wavec_ir::{FunctionId, GlobalId, Linkage, Module, Symbol, SymbolId, Value};

fn is_root(symbol: &Symbol, is_defined: bool) -> bool {
    symbol.retained || is_defined && matches!(symbol.linkage, Linkage::External | Linkage::Weak)
}

pub fn drop_unused_symbols(module: &mut Module) {
    let functions = module.functions.iter().filter(|(_, function)| {
        is_root(&function.symbol, !function.is_declaration())
            || function.signature.is_kernel && !function.is_declaration()
    });
    let globals = module.globals.iter().filter(|(_, global)| is_root(&global.symbol, global.initializer.is_some()));
    let mut work: Vec<SymbolId> =
        functions.map(|(id, _)| SymbolId::Function(id)).chain(globals.map(|(id, _)| SymbolId::Global(id))).collect();
    let function_count = module.functions.len();
    let index_of = |symbol| match symbol {
        SymbolId::Function(id) => id.index(),
        SymbolId::Global(id) => function_count + id.index(),
    };
    let mut used = vec![false; function_count + module.globals.len()];
    let mut unused_count = used.len() - work.len();
    work.iter().for_each(|&symbol| used[index_of(symbol)] = true);
    while unused_count > 0 {
        let Some(symbol) = work.pop() else {
            return renumber(module, &used[..function_count], &used[function_count..]);
        };
        for_each_reference(module, symbol, |target| {
            if !std::mem::replace(&mut used[index_of(target)], true) {
                unused_count -= 1;
                work.push(target);
            }
        });
    }
}

fn for_each_reference(module: &Module, symbol: SymbolId, mut visit: impl FnMut(SymbolId)) {
    match symbol {
        SymbolId::Global(id) => {
            let initializer = module.globals[id].initializer.iter();
            initializer.flat_map(|initializer| &initializer.addresses).for_each(|stored| visit(stored.target));
        }
        SymbolId::Function(id) => {
            let function = &module.functions[id];
            let is_address = |value: &Value| function[*value].symbol().is_some();
            let (mut left, mut seen) = (function.values().filter(is_address).count(), BitSet::default());
            let mut uses = function.uses().filter(is_address);
            while left > 0
                && let Some(address) = uses.find(|address| seen.insert(address.index()))
            {
                left -= 1;
                visit(function[address].symbol().expect("an address"));
            }
        }
    }
}

fn new_numbers(used: &[bool]) -> Vec<Option<u32>> {
    let mut numbers = 0..;
    used.iter().map(|&used| if used { numbers.next() } else { None }).collect()
}

fn renumber(module: &mut Module, used_functions: &[bool], used_globals: &[bool]) {
    let (functions, globals) = (new_numbers(used_functions), new_numbers(used_globals));
    let renamed = |symbol| match symbol {
        SymbolId::Function(id) => functions[id.index()].map(|new| SymbolId::Function(FunctionId(new))),
        SymbolId::Global(id) => globals[id.index()].map(|new| SymbolId::Global(GlobalId(new))),
    };
    let old = std::mem::take(&mut module.functions).into_iter();
    module.functions = old.filter(|(id, _)| used_functions[id.index()]).map(|(_, function)| function).collect();
    let old = std::mem::take(&mut module.globals).into_iter();
    module.globals = old.filter(|(id, _)| used_globals[id.index()]).map(|(_, global)| global).collect();
    module.functions.values_mut().for_each(|function| function.rename_symbols(renamed));
    for initializer in module.globals.values_mut().filter_map(|global| global.initializer.as_mut()) {
        for stored in &mut initializer.addresses {
            stored.target = renamed(stored.target).expect("a used variable's targets are used");
        }
    }
}
