//! Assembling, disassembling, linking and loading.

use wavec_elf::{CodeObject, Object};
use wavec_isa::Target;

use crate::{Emit, Error, Options};

/// Assembles text in LLVM's syntax. Of the options, `target`, `features` and `emit` count; the target defaults to the
/// text's `.amdgcn_target`. The text cannot include files.
pub fn assemble(source: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    let source = wavec_asm::source_text(source);
    let work = || {
        let target = match &options.target {
            Some(id) => Some(Target::parse(id)?),
            None => wavec_asm::declared_target(&source)?,
        };
        let missing = || wavec_base::Diagnostic::new("the text has no .amdgcn_target, so a target must be given");
        let object = wavec_asm::assemble(&source, &target.ok_or_else(missing)?.with_features(&options.features)?)?;
        match options.emit {
            Emit::CodeObject => wavec_elf::link(&[object]),
            Emit::Object => object.to_bytes(),
            Emit::Assembly => wavec_asm::disassemble(&object.to_bytes()?).map(String::into_bytes),
        }
    };
    Error::catching(|| "the assembler".into(), || work().map_err(|error| Error::in_source(error, source.as_bytes())))
}

/// Lists a code object or a relocatable object as text that assembles back to it.
pub fn disassemble(file: &[u8]) -> Result<String, Error> {
    Error::catching(|| "the disassembler".into(), || Ok(wavec_asm::disassemble(file)?))
}

/// Joins relocatable objects, wavec's or LLVM's, into a code object.
pub fn link(objects: &[&[u8]]) -> Result<Vec<u8>, Error> {
    let work = || Ok(wavec_elf::link(&objects.iter().map(|file| Object::parse(file)).collect::<Result<Vec<_>, _>>()?)?);
    Error::catching(|| "the linker".into(), work)
}

/// Reads a code object for inspection or for the emulator. A relocatable object is linked first.
pub fn load(file: &[u8]) -> Result<CodeObject, Error> {
    Ok(if Object::is_linked(file) { CodeObject::parse(file) } else { CodeObject::parse(&link(&[file])?) }?)
}
