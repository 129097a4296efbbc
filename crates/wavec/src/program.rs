//! Puts compiled functions and the module's variables into the output.

use std::collections::HashMap;

use wavec_base::{Diagnostic, Result, Threads};
use wavec_elf::{self as elf, Binding, Blob, Data, Definition, Program, Reloc, RelocKind, Version};
use wavec_ir::{self as ir, AddressSpace, FunctionId, Linkage, Module, Symbol, SymbolId};
use wavec_mach::code::Reference;

use crate::Emit;
use crate::passes::Context;

/// Numbers the module's symbols as the program will: functions, then variables.
pub struct SymbolTable<'a>(HashMap<&'a str, u32>);

impl<'a> SymbolTable<'a> {
    pub fn new(module: &'a Module) -> Self {
        let functions = module.functions.values().map(|function| &function.symbol);
        let symbols = functions.chain(module.globals.values().map(|global| &global.symbol));
        SymbolTable(symbols.map(|symbol| symbol.name.as_str()).zip(0..).collect())
    }

    pub fn indices(&self, references: &[Reference]) -> Vec<u32> {
        references.iter().map(|reference| self.0[reference.name.as_str()]).collect()
    }
}

pub fn write(context: &Context, functions: Vec<(FunctionId, elf::Function)>, source: &[u8]) -> Result<Vec<u8>> {
    let module = context.module;
    let version = context.options.code_object_version.or(module.code_object_version.map(u32::from));
    let mut program = Program::new(*context.target, version.map_or(Ok(Version::default()), Version::from_number)?);
    program.printf_formats.clone_from(&module.printf_formats);
    if context.options.line_table {
        program.source_map = wavec_llvm::source_map(source, module);
    }
    program.globals.extend(module.functions.values().map(|function| global(&function.symbol, Definition::External)));
    for (id, function) in functions {
        let global = &mut program.globals[id.index()];
        // The runtime must find a kernel's own code from its descriptor.
        if function.kernel.is_some()
            && global.visibility == elf::Visibility::Default
            && global.binding != Binding::Local
        {
            global.visibility = elf::Visibility::Protected;
        }
        global.definition = Definition::Function(function);
    }
    for variable in module.globals.values() {
        program.globals.push(global(&variable.symbol, definition(module, variable)?));
    }
    let symbols = module.functions.values().map(|it| &it.symbol).chain(module.globals.values().map(|it| &it.symbol));
    for (symbol, index) in symbols.zip(0..) {
        let aliases = symbol.aliases.iter().filter(|alias| alias.linkage != Linkage::LinkOnce);
        program.globals.extend(aliases.map(|alias| global(alias, Definition::Alias { global: index, offset: 0 })));
    }
    let threads = Threads(context.options.threads);
    match context.options.emit {
        Emit::CodeObject => program.to_code_object(threads),
        Emit::Object => program.to_relocatable(threads),
        Emit::Assembly => {
            let mut text = String::new();
            program.write_listing(&mut text)?;
            Ok(text.into_bytes())
        }
    }
}

fn global(symbol: &Symbol, definition: Definition) -> elf::Global {
    let binding = match symbol.linkage {
        Linkage::External => Binding::Global,
        Linkage::Internal => Binding::Local,
        Linkage::Weak | Linkage::LinkOnce => Binding::Weak,
    };
    let visibility = match symbol.visibility {
        ir::Visibility::Default => elf::Visibility::Default,
        ir::Visibility::Hidden => elf::Visibility::Hidden,
        ir::Visibility::Protected => elf::Visibility::Protected,
    };
    elf::Global { name: symbol.name.clone(), binding, visibility, definition }
}

fn definition(module: &Module, variable: &ir::Global) -> Result<Definition> {
    let Some(initializer) = &variable.initializer else { return Ok(Definition::External) };
    if matches!(variable.space, AddressSpace::Local | AddressSpace::Region | AddressSpace::Private) {
        if initializer.addresses.is_empty() && initializer.bytes.iter().all(|&byte| byte == 0) {
            return Ok(Definition::External);
        }
        let message = format!("`{}` is not in global memory, so it cannot have an initial value", variable.symbol.name);
        return Err(Diagnostic::at(variable.symbol.loc, message));
    }
    let reloc = |address: &ir::StoredAddress| {
        let symbol = match address.target {
            SymbolId::Function(id) => id.0,
            SymbolId::Global(id) => module.functions.len() as u32 + id.0,
        };
        Reloc { offset: address.offset, kind: RelocKind::Abs64, symbol, addend: address.addend }
    };
    let contents = Blob { bytes: initializer.bytes.clone(), relocs: initializer.addresses.iter().map(reloc).collect() };
    let (size, align) = (variable.size, variable.align.max(1).into());
    Ok(Definition::Data(Data { contents, size, align, constant: variable.constant, section: variable.section.clone() }))
}
