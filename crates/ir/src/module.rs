//! Modules, global variables, signatures and function attributes.

use smallvec::SmallVec;
use wavec_base::{Loc, PrimaryMap};

use crate::{AddressSpace, Function, Type, Value};

wavec_base::id!(FunctionId, "f");
wavec_base::id!(GlobalId, "g");

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Definitions and declarations; intrinsics are operations and have no entry.
    pub functions: PrimaryMap<FunctionId, Function>,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// From the module flag `amdhsa_code_object_version`: 5 for 500.
    pub code_object_version: Option<u8>,
    pub opencl_version: Option<[u32; 2]>,
    /// From `!llvm.printf.fmts`: the formats of OpenCL's buffered `printf`, each with its number and argument sizes.
    pub printf_formats: Vec<String>,
    /// Of bitcode. Text keeps its debug locations where they are, until `wavec_llvm::source_map` is asked for them.
    pub source_map: wavec_base::SourceMap,
}

impl Module {
    pub fn has_only_leaf_kernels(&self) -> bool {
        self.functions.values().all(Function::is_leaf_kernel)
    }

    /// Whether the code expects the hidden arguments of code object version 4, which lack the grid and the apertures.
    pub fn has_short_hidden_arguments(&self) -> bool {
        self.code_object_version == Some(4)
    }
}

impl Module {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        match id {
            SymbolId::Function(id) => &self.functions[id].symbol,
            SymbolId::Global(id) => &self.globals[id].symbol,
        }
    }

    pub fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        match id {
            SymbolId::Function(id) => &mut self.functions[id].symbol,
            SymbolId::Global(id) => &mut self.globals[id].symbol,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    /// `internal` and `private`.
    Internal,
    /// `weak`, `weak_odr`, `common` and `extern_weak`.
    Weak,
    /// Weak, and dropped when unused: `linkonce`, `linkonce_odr` and `available_externally`.
    LinkOnce,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

/// What functions and variables have in common.
#[derive(Clone, Debug, Default)]
pub struct Symbol {
    pub name: String,
    pub linkage: Linkage,
    pub visibility: Visibility,
    /// Listed in `llvm.used` or `llvm.compiler.used`.
    pub retained: bool,
    /// Other names that the output exports for it.
    pub aliases: Vec<Symbol>,
    pub loc: Loc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolId {
    Function(FunctionId),
    Global(GlobalId),
}

#[derive(Clone, Debug, Default)]
pub struct Global {
    pub symbol: Symbol,
    pub space: AddressSpace,
    /// Zero for an external LDS array, which is dynamic LDS.
    pub size: u64,
    pub align: u32,
    /// The program never writes it.
    pub constant: bool,
    /// The host may write it before a launch, so its initializer must not be folded.
    pub externally_initialized: bool,
    /// Only the arrays of constructors and destructors have one.
    pub section: Option<String>,
    /// `None` for a declaration.
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Debug, Default)]
pub struct Initializer {
    /// The bytes past the end of these are zero or undefined.
    pub bytes: Vec<u8>,
    pub addresses: Vec<StoredAddress>,
}

/// A 64-bit address inside an initializer.
#[derive(Clone, Copy, Debug)]
pub struct StoredAddress {
    pub offset: u64,
    pub target: SymbolId,
    pub addend: i64,
}

/// A parameter as the source declares it. An aggregate has a piece for each leaf.
#[derive(Clone, Debug, Default)]
pub struct Param {
    /// Empty if the parameter is numbered.
    pub name: String,
    pub pieces: SmallVec<[Piece; 1]>,
    /// The allocation size and ABI alignment of its type; for `by_memory`, those of the pointee.
    pub size: u32,
    pub align: u32,
    /// `byref` or `byval`: the one piece points to the argument's bytes.
    pub by_memory: bool,
    /// The `align` attribute of a pointer, or 0.
    pub pointee_align: u32,
    pub flags: ParamFlags,
    pub opencl: Option<Box<OpenClParam>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub value: Value,
    /// In bytes from the start of the parameter.
    pub offset: u32,
}

wavec_base::flags! {
    ParamFlags: u16 {
        INREG = 1,
        NOALIAS = 1 << 1,
        READONLY = 1 << 2,
        WRITEONLY = 1 << 3,
        /// The callee owns a copy of the pointee.
        BYVAL = 1 << 4,
        SIGNEXT = 1 << 5,
        ZEROEXT = 1 << 6,
        NONNULL = 1 << 7,
        /// Once calls are lowered to words: it travels on the stack even if a register is free.
        STACK = 1 << 15,
    }
}

/// The `!kernel_arg_*` metadata of a parameter.
#[derive(Clone, Debug, Default)]
pub struct OpenClParam {
    pub type_name: String,
    pub base_type_name: String,
    pub access: String,
    pub qualifiers: String,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub is_kernel: bool,
    pub params: Vec<Param>,
    /// The leaves of the return type.
    pub results: SmallVec<[Type; 1]>,
    /// `signext` on the result. Other narrow results are extended with zeros.
    pub signed_result: bool,
}

/// Whether denormal inputs and results are kept or flushed to a zero of the same sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Denormals {
    pub flush_inputs: bool,
    pub flush_results: bool,
}

impl Denormals {
    pub fn flushed(self) -> bool {
        self.flush_inputs && self.flush_results
    }
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub always_inline: bool,
    pub no_inline: bool,
    /// `optnone`, which clang puts on every function at `-O0`, together with `noinline`.
    pub unoptimized: bool,
    pub denormals_f32: Denormals,
    /// Of half and double.
    pub denormals: Denormals,
    /// `amdgpu-flat-work-group-size`: least and most.
    pub flat_workgroup_size: Option<(u32, u32)>,
    /// `!reqd_work_group_size`.
    pub required_workgroup_size: Option<[u32; 3]>,
    /// `amdgpu-waves-per-eu`: least and most, where 0 sets no limit.
    pub waves_per_eu: (u32, u32),
    /// Every attribute written as a string, the above included. A bare one has an empty value.
    pub strings: Vec<(String, String)>,
}

impl Attributes {
    pub fn string(&self, key: &str) -> Option<&str> {
        self.strings.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn denormals_of(&self, ty: Type) -> Denormals {
        if matches!(ty.element(), Type::F32 | Type::BF16) { self.denormals_f32 } else { self.denormals }
    }

    /// The most work-items that a workgroup can have.
    pub fn max_workgroup_size(&self) -> u32 {
        let required = self.required_workgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
        required.or(self.flat_workgroup_size.map(|(_, most)| most)).unwrap_or(1024).clamp(1, 1024)
    }

    /// The highest work-item id along an axis.
    pub fn max_workitem_id(&self, axis: usize) -> u32 {
        self.required_workgroup_size.map_or(self.max_workgroup_size(), |size| size[axis].clamp(1, 1024)) - 1
    }
}
