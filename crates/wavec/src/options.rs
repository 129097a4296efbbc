//! What a caller can ask of a compilation.

use wavec_base::{Diagnostic, Result};
use wavec_ir::Module;
use wavec_isa::Target;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    /// A linked code object, ready to load.
    #[default]
    CodeObject,
    /// A relocatable object.
    Object,
    /// Assembly in LLVM's syntax.
    Assembly,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// A target id such as `gfx90a:xnack-`, or an old name. By default, the module's own processor.
    pub target: Option<String>,
    /// Modes such as `+wavefrontsize64,+cumode`. They override the module's.
    pub features: String,
    pub emit: Emit,
    /// Whether to run the passes that only improve the code.
    pub optimize: bool,
    /// Fuse every multiply and add, and not only those marked `contract`.
    pub contract_floats: bool,
    /// Turn the input's debug locations into a DWARF line table. The code stays the same.
    pub line_table: bool,
    /// 5 or 6. By default, the module's, or else 6.
    pub code_object_version: Option<u32>,
    /// The most threads to use; 0 means one for each core. The output does not depend on it.
    pub threads: usize,
    /// Check the IR after each pass, and the register allocation.
    pub verify: bool,
    /// The passes after which the IR goes into [`Report::dumps`](crate::Report); `all` names every pass.
    pub dump_after: Vec<String>,
    /// Optional passes to leave out.
    pub skip: Vec<String>,
    /// Fill [`Report::provenance`](crate::Report), as [`explain`](crate::explain) does.
    pub provenance: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            target: None,
            features: String::new(),
            emit: Emit::default(),
            optimize: true,
            contract_floats: false,
            line_table: false,
            code_object_version: None,
            threads: 0,
            verify: false,
            dump_after: Vec::new(),
            skip: Vec::new(),
            provenance: false,
        }
    }
}

impl Options {
    /// The processor and modes that these options give for a module.
    pub fn target_for(&self, module: &Module) -> Result<Target> {
        let definitions = || module.functions.values().filter(|function| !function.is_declaration());
        let own = definitions().find_map(|function| function.attributes.string("target-cpu"));
        let Some(id) = self.target.as_deref().or(own) else {
            return Err(Diagnostic::new("the module names no processor, so a target such as gfx942 must be given"));
        };
        let plain = Target::parse(id)?;
        let (mut chosen, mut last_features) = (None, None);
        for function in definitions().filter(|function| function.signature.is_kernel) {
            let features = function.attributes.string("target-features").unwrap_or_default();
            if last_features.replace(features) == Some(features) {
                continue;
            }
            let target = plain.with_ir_features(features).with_features(&self.features)?;
            if *chosen.get_or_insert(target) != target {
                let message = format!(
                    "the modes in `target-features` of `{}` differ from those of the first kernel",
                    function.symbol.name
                );
                return Err(Diagnostic::at(function.symbol.loc, message));
            }
        }
        chosen.map_or_else(|| plain.with_features(&self.features), Ok)
    }
}
