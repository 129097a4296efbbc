//! What LLVM's constructs mean in the generic IR, whichever form they were read from.
//!
//! [`Context`] collects a module's types, constants and symbols. Once all symbols are known, [`Body`] builds each
//! function. It checks only what it relies on itself, and leaves the typing of operations to the verifier.

mod assembly;
mod attributes;
mod body;
mod budget;
mod buffer;
mod call;
mod callee;
mod constant;
mod float_state;
mod intrinsics;
mod memory;
mod metadata;
mod texel;
mod types;

pub use assembly::AssemblySource;
pub use attributes::{Attrs, denormal_mode};
pub use body::{Body, Operand, comparison};
pub use budget::Budget;
pub use call::{Call, Passing, Target};
pub use callee::Callee;
pub use constant::{Constant, ConstantId, Lane};
pub use memory::{alignment, sync_scope};
pub use metadata::{Attachment, Item, Metadata, Node};
pub use types::{Shape, Ty, Types, address_space};

use rustc_hash::FxHashSet;
use wavec_ir::{Function, FunctionId, Global, GlobalId, Linkage, Module, Op, Param, ParamFlags, Piece, Symbol};
use wavec_ir::{Initializer, StoredAddress, SymbolId, Type};

use crate::{Result, locate};

wavec_base::id!(
    /// A global name, which may be used before it is defined.
    Name,
    "name"
);

#[derive(Clone, Copy)]
enum Definition {
    Missing,
    Symbol(SymbolId),
    Alias(ConstantId),
    Intrinsic(Callee),
}

#[derive(Clone)]
struct NameData {
    text: String,
    definition: Definition,
}

/// A function's declaration.
pub struct Header {
    pub symbol: Symbol,
    pub is_kernel: bool,
    pub result: Ty,
    pub result_flags: ParamFlags,
    pub params: Vec<ParamHeader>,
    pub variadic: bool,
    pub has_body: bool,
}

pub struct ParamHeader {
    pub name: String,
    pub ty: Ty,
    pub attrs: Attrs,
}

#[derive(Clone, Default)]
pub struct Context {
    pub module: Module,
    pub types: Types,
    pub constants: Vec<(Ty, Constant)>,
    /// A [`Body`] has it while it builds a function.
    pub budget: Budget,
    names: Vec<NameData>,
    /// Two spellings, or two records of bitcode, may give one name.
    defined: FxHashSet<String>,
    initializers: Vec<(GlobalId, Ty, ConstantId)>,
    /// The lists of `llvm.used` and `llvm.compiler.used`.
    retained: Vec<ConstantId>,
    /// Those that other modules can name.
    aliases: Vec<(Symbol, ConstantId)>,
    /// `llvm.global_ctors` and `llvm.global_dtors`, each with the section that its functions go to.
    structors: Vec<(&'static str, ConstantId)>,
    /// If it is only declared, in which case the back end is meant to provide it.
    printf: Option<FunctionId>,
    constant_steps: std::cell::Cell<u32>,
}

pub fn check_triple(triple: &str) -> Result<()> {
    if !(triple.is_empty() || triple.starts_with("amdgcn") || triple.starts_with("amdgpu")) {
        refuse!("this module is for `{triple}`, not for an AMD GPU (`amdgcn-amd-amdhsa`)");
    }
    Ok(())
}

/// The name that a symbol without one gets in the output.
pub fn unnamed_symbol(number: u32) -> String {
    format!("__unnamed_{}", number + 1)
}

impl Context {
    pub fn add_name(&mut self, text: String) -> Name {
        let intrinsic = text.strip_prefix("llvm.").map(Callee::from_name);
        self.names.push(NameData { text, definition: intrinsic.map_or(Definition::Missing, Definition::Intrinsic) });
        Name(self.names.len() as u32 - 1)
    }

    pub fn text(&self, name: Name) -> &str {
        &self.names[name.index()].text
    }

    #[inline]
    pub fn intrinsic(&self, name: Name) -> Option<Callee> {
        match self.names[name.index()].definition {
            Definition::Intrinsic(callee) => Some(callee),
            _ => None,
        }
    }

    fn define(&mut self, name: Name, definition: Definition) -> Result<()> {
        let data = &mut self.names[name.index()];
        if data.text.is_empty() || data.text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            refuse!("a symbol's name must be UTF-8 text without a zero byte, not {:?}", data.text);
        }
        if !matches!(data.definition, Definition::Missing) || !self.defined.insert(data.text.clone()) {
            refuse!("`@{}` is defined twice", data.text);
        }
        data.definition = definition;
        Ok(())
    }

    pub fn add_alias(&mut self, name: Name, symbol: &Symbol, target: ConstantId) -> Result<()> {
        if symbol.linkage != Linkage::Internal {
            self.aliases.push((symbol.clone(), target));
        }
        self.define(name, Definition::Alias(target))
    }

    /// Fills in the variable's size, and its alignment if that is 0.
    pub fn add_global(&mut self, name: Name, mut global: Global, ty: Ty, value: Option<ConstantId>) -> Result<()> {
        match global.symbol.name.as_str() {
            "llvm.used" | "llvm.compiler.used" => self.retained.extend(value),
            "llvm.global_ctors" => self.structors.extend(value.map(|list| (".init_array", list))),
            "llvm.global_dtors" => self.structors.extend(value.map(|list| (".fini_array", list))),
            other if other.starts_with("llvm.") => {}
            _ if global.space.pointer_bits() > 64 => refuse!("a variable cannot lie in a buffer's address space"),
            _ => {
                let (size, align) = match (ty, value) {
                    (Ty::Unsized, None) => (0, 1),
                    _ => self.types.layout(ty).map(|layout| (layout.size, layout.align))?,
                };
                global.size = size;
                if global.align == 0 {
                    // LLVM's optimizer counts on the preferred alignment of a definition that states none.
                    let preferred = match (value, self.types.shape(ty)) {
                        (Some(_), _) if size > 16 => 16,
                        (Some(_), Some(Shape::Struct { .. })) => 8,
                        _ => 1,
                    };
                    global.align = align.max(preferred);
                }
                let id = self.module.globals.push(global);
                self.initializers.extend(value.map(|value| (id, ty, value)));
                self.define(name, Definition::Symbol(SymbolId::Global(id)))?;
            }
        }
        Ok(())
    }

    pub fn add_function(&mut self, name: Name, header: &Header) -> Result<FunctionId> {
        let mut function = Function::default();
        function.symbol = header.symbol.clone();
        function.signature.is_kernel = header.is_kernel;
        function.signature.signed_result = header.result_flags.has(ParamFlags::SIGNEXT);
        function.signature.results = self.types.leaves(header.result)?.iter().map(|leaf| leaf.0).collect();
        self.budget.spend(self.types.leaf_count(header.result))?;
        let (mut piece_count, mut copied_bytes) = (0, 0u64);
        let list = ParamHeader { name: String::new(), ty: Ty::Simple(call::ARGUMENT_LIST), attrs: Attrs::default() };
        for ParamHeader { name, ty, attrs } in header.params.iter().chain(header.variadic.then_some(&list)) {
            let pieces = self.types.leaves(*ty)?.into_iter().map(|(ty, offset)| {
                piece_count += 1;
                Piece { value: function.floating(Op::Param, ty, piece_count - 1), offset }
            });
            let pieces = pieces.collect();
            self.budget.spend(2 * budget::VALUE_COST * self.types.leaf_count(*ty))?;
            let by_memory = attrs.pointee.is_some();
            if by_memory && !ty.simple().is_ok_and(|ty| ty.is_pointer() && !ty.is_vector()) {
                refuse!("`byval` and `byref` apply to pointers only");
            }
            if attrs.strings.iter().any(|(key, _)| key == "amdgpu-hidden-argument") {
                refuse!("preloaded hidden arguments (`amdgpu-hidden-argument`) are not supported");
            }
            let layout = self.types.layout(attrs.pointee.unwrap_or(*ty))?;
            let size = layout.size.min(u32::MAX.into()) as u32;
            let align = if by_memory && attrs.align != 0 { attrs.align } else { layout.align };
            if header.is_kernel || attrs.flags.has(ParamFlags::BYVAL) {
                copied_bytes = copied_bytes.next_multiple_of(align.into()) + layout.size;
                if copied_bytes > call::MAX_COPIED_BYTES {
                    refuse!("a kernel's arguments, or a function's `byval` ones, may have at most 1 MiB");
                }
            }
            let (name, pointee_align, flags) = (name.clone(), attrs.align, attrs.flags);
            let param = Param { name, pieces, size, align, by_memory, pointee_align, flags, opencl: None };
            function.signature.params.push(param);
        }
        if header.is_kernel && (header.variadic || header.result != Ty::Void) {
            refuse!("a kernel must return void and cannot be variadic");
        }
        if header.is_kernel && header.params.iter().any(|param| param.attrs.flags.has(ParamFlags::BYVAL)) {
            refuse!("a kernel takes a record with `byref`, not `byval`");
        }
        let id = self.module.functions.push(function);
        if header.symbol.name == "printf" && !header.has_body {
            self.printf = Some(id);
        }
        self.define(name, Definition::Symbol(SymbolId::Function(id)))?;
        Ok(id)
    }

    fn symbol_type(&self, symbol: SymbolId) -> Type {
        Type::pointer(match symbol {
            SymbolId::Function(_) => Default::default(),
            SymbolId::Global(global) => self.module.globals[global].space,
        })
    }

    /// Evaluates initializers, once every symbol is defined.
    pub fn finish_globals(&mut self) -> Result<()> {
        for (global, ty, value) in std::mem::take(&mut self.initializers) {
            let loc = self.module.globals[global].symbol.loc;
            let initializer = self.initializer(value, ty).map_err(|error| locate(error, loc))?;
            let bytes = initializer.bytes.len() + 16 * initializer.addresses.len();
            self.budget.spend_on_bytes(bytes).map_err(|error| locate(error, loc))?;
            self.module.globals[global].initializer = Some(initializer);
        }
        for list in std::mem::take(&mut self.retained) {
            for symbol in self.listed_symbols(list) {
                self.module.symbol_mut(symbol).retained = true;
            }
        }
        for (alias, target) in std::mem::take(&mut self.aliases) {
            let Some(target) = self.named_symbol(target, false) else {
                let error = crate::error(format_args!("`@{}` must be an alias of a whole symbol", alias.name));
                return Err(locate(error, alias.loc));
            };
            let symbol = self.module.symbol_mut(target);
            symbol.retained |= alias.linkage != Linkage::LinkOnce;
            symbol.aliases.push(alias);
        }
        let structors = std::mem::take(&mut self.structors);
        structors.into_iter().try_for_each(|(section, list)| self.add_structors(section, list))
    }

    /// Each entry becomes a pointer in the section that the linker sorts by priority.
    fn add_structors(&mut self, section: &str, list: ConstantId) -> Result<()> {
        for entry in self.members(list).to_vec() {
            let &[priority, function, ..] = self.members(entry) else { continue };
            let Some(target @ SymbolId::Function(_)) = self.named_symbol(function, false) else {
                refuse!("a global constructor or destructor must be a function");
            };
            let priority = if let Constant::Bits(words) = &self.constant(priority)?.1 { words[0] } else { 0 };
            let name = format!("_{}.{}", section.replace('.', "_"), self.module.globals.len());
            self.module.globals.push(Global {
                symbol: Symbol { name, linkage: Linkage::Internal, retained: true, ..Symbol::default() },
                space: wavec_ir::AddressSpace::Global,
                size: 8,
                align: 8,
                section: Some(format!("{section}.{priority}")),
                initializer: Some(Initializer {
                    bytes: Vec::new(),
                    addresses: vec![StoredAddress { offset: 0, target, addend: 0 }],
                }),
                ..Global::default()
            });
        }
        Ok(())
    }
}
