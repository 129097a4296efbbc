//! The compiler's result: finished functions and data, before they are placed in sections.

use wavec_base::{Diagnostic, Result, SourceMap, Threads};
use wavec_isa::Target;

use crate::abi::{code_padding, target_triple};
use crate::kernel::map;
use crate::lines::{self, LineRow};
use crate::read::MAX_IMAGE_SIZE;
use crate::{Binding, Descriptor, Directives, Kernel, Object, Place, Reloc, RelocKind, SectionKind};
use crate::{Symbol, SymbolKind, Value, Version, Visibility};

/// Describing so many takes several times as long as starting a thread.
const KERNELS_PER_THREAD: usize = 100;
/// About the most that follows the last function.
const PADDING_BYTES: usize = 1024;

#[derive(Clone, Debug)]
pub struct Program {
    pub target: Target,
    pub version: Version,
    /// Relocations name their symbol by its index here.
    pub globals: Vec<Global>,
    /// The entries of `amdhsa.printf`.
    pub printf_formats: Vec<String>,
    /// If it names a file, the functions' origins become a line table.
    pub source_map: SourceMap,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub binding: Binding,
    pub visibility: Visibility,
    pub definition: Definition,
}

#[derive(Clone, Debug)]
pub enum Definition {
    /// Defined elsewhere, or dropped. It gets a symbol only if something refers to it.
    External,
    Function(Function),
    Data(Data),
    /// Another name for a place inside a function or variable.
    Alias {
        global: u32,
        offset: u64,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Blob {
    pub bytes: Vec<u8>,
    /// By rising offset from the start of `bytes`.
    pub relocs: Vec<Reloc>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub code: Blob,
    /// The instructions in assembly, which only [`Program::write_listing`] needs.
    pub text: String,
    /// Where the instructions come from, by rising offset. Only reports and line tables need them.
    pub origins: Vec<Origin>,
    pub kernel: Option<Box<Kernel>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// In bytes from the function's start.
    pub offset: u32,
    /// Where its line starts in [`Function::text`].
    pub text_offset: u32,
    pub loc: wavec_base::Loc,
    pub is_spill: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Data {
    /// The initial value. Whatever it leaves of `size` is zero.
    pub contents: Blob,
    pub size: u64,
    pub align: u64,
    pub constant: bool,
    pub section: Option<String>,
}

pub(crate) struct Described {
    /// The kernel's index in [`Program::globals`].
    pub global: usize,
    pub directives: Directives,
    pub descriptor: Descriptor,
}

impl Function {
    pub(crate) fn align(&self) -> u64 {
        if self.kernel.is_some() { 256 } else { 4 }
    }
}

impl Data {
    pub(crate) fn section(&self) -> (&str, SectionKind) {
        let Blob { bytes, relocs } = &self.contents;
        let (name, kind) = match (self.constant, relocs.is_empty()) {
            (true, true) => (".rodata", SectionKind::ReadOnly),
            (true, false) => (".data.rel.ro", SectionKind::Writable),
            (false, true) if self.section.is_none() && bytes.iter().all(|&byte| byte == 0) => {
                (".bss", SectionKind::Zeroed)
            }
            (false, _) => (".data", SectionKind::Writable),
        };
        (self.section.as_deref().unwrap_or(name), kind)
    }
}

impl Global {
    pub(crate) fn blob(&self) -> Option<&Blob> {
        match &self.definition {
            Definition::Function(function) => Some(&function.code),
            Definition::Data(data) => Some(&data.contents),
            Definition::External | Definition::Alias { .. } => None,
        }
    }
}

impl Program {
    pub fn new(target: Target, version: Version) -> Program {
        Program { target, version, globals: Vec::new(), printf_formats: Vec::new(), source_map: SourceMap::default() }
    }

    /// The kernels' descriptors, and the metadata, in which each kernel's entry has passed through `keep`.
    pub(crate) fn describe_kernels(
        &self,
        threads: Threads,
        keep: fn(Value) -> Value,
    ) -> Result<(Vec<Described>, Value)> {
        if self.version < Version::V6 && self.target.processor().is_generic() {
            return Err(Diagnostic::new("a generic processor needs code object version 6"));
        }
        let kernels = self.globals.iter().enumerate().filter_map(|(index, global)| match &global.definition {
            Definition::Function(Function { kernel: Some(kernel), code, .. }) => Some((index, &**kernel, code)),
            _ => None,
        });
        let describe = |(global, kernel, code): (usize, &Kernel, &Blob)| {
            let name = &self.globals[global].name;
            let described = self.check_version(kernel).and_then(|()| {
                let directives = kernel.directives(&self.target, code.bytes.len())?;
                let metadata = keep(kernel.metadata(name, &self.target, &directives)?);
                Ok((Described { global, descriptor: directives.encode()?, directives }, metadata))
            });
            described.map_err(|error| Diagnostic::new(format!("kernel {name}: {error}")))
        };
        let (descriptors, kernels) =
            threads.map(kernels, |_| 1, KERNELS_PER_THREAD, describe).into_iter().collect::<Result<_>>()?;
        let formats: Vec<_> = self.printf_formats.iter().cloned().map(Value::from).collect();
        let metadata = map([
            ("amdhsa.kernels", Some(Value::Array(kernels))),
            ("amdhsa.printf", (!formats.is_empty()).then_some(Value::Array(formats))),
            ("amdhsa.target", Some(target_triple(&self.target).into())),
            ("amdhsa.version", Some([1, if self.version == Version::V4 { 1 } else { 2 }].into())),
        ]);
        Ok((descriptors, Value::Map(metadata)))
    }

    fn check_version(&self, kernel: &Kernel) -> Result<()> {
        if kernel.short_hidden_arguments != (self.version == Version::V4) {
            Err(Diagnostic::new("version 4 has other hidden arguments, so a module cannot be moved to or from it"))
        } else if kernel.short_hidden_arguments && kernel.resources.dynamic_stack {
            // Nothing in this version tells the runtime to set a larger stack aside.
            Err(Diagnostic::new("a stack of unknown size needs code object version 5"))
        } else {
            Ok(())
        }
    }

    /// Which globals get a symbol.
    pub(crate) fn needed(&self) -> Vec<bool> {
        let mut needed: Vec<_> = self.globals.iter().map(|g| !matches!(g.definition, Definition::External)).collect();
        for reloc in self.globals.iter().filter_map(Global::blob).flat_map(|blob| &blob.relocs) {
            needed[reloc.symbol as usize] = true;
        }
        needed
    }

    pub(crate) fn has_code(&self) -> bool {
        self.globals.iter().any(|global| matches!(global.definition, Definition::Function(_)))
    }

    fn check_variables_fit(&self) -> Result<()> {
        let (mut in_file, mut in_memory) = (0, 0);
        for global in &self.globals {
            let Definition::Data(data) = &global.definition else { continue };
            let refusal = |reason| Diagnostic::new(format!("with variable {}, {reason}", global.name));
            in_memory += data.size + data.align;
            if in_memory > MAX_IMAGE_SIZE {
                return Err(refusal("the code object would occupy more than 1 TiB".into()));
            } else if data.section().1 != SectionKind::Zeroed {
                in_file += data.size + data.align;
                crate::file::check_size(in_file).map_err(|error| refusal(error.message))?;
            }
        }
        Ok(())
    }

    pub fn to_code_object(&self, threads: Threads) -> Result<Vec<u8>> {
        crate::link(&[self.to_object(threads)?])
    }

    pub fn to_relocatable(&self, threads: Threads) -> Result<Vec<u8>> {
        self.to_object(threads)?.to_bytes()
    }

    /// Its kernels' metadata is packed, so it cannot be linked with others.
    fn to_object(&self, threads: Threads) -> Result<Object> {
        self.check_variables_fit()?;
        let (descriptors, metadata) = self.describe_kernels(threads, |entry| Value::Packed(entry.to_msgpack()))?;
        let mut object = Object { metadata: Some(metadata), ..Object::new(&self.target, self.version) };
        let text = object.section(".text", SectionKind::Code);
        let room = |global: &Global| match &global.definition {
            Definition::Function(function) => function.code.bytes.len() + function.align() as usize,
            _ => 0,
        };
        object.sections[text as usize].bytes.reserve(self.globals.iter().map(room).sum::<usize>() + PADDING_BYTES);
        let needed = self.needed();
        let numbers: Vec<u32> =
            needed.iter().scan(0, |next, &n| Some(std::mem::replace(next, *next + n as u32))).collect();

        // Descriptors lead `.rodata`, since they have the larger alignment.
        let mut descriptor_symbols = Vec::new();
        for Described { global: index, descriptor, .. } in descriptors {
            let global = &self.globals[index];
            let addend = Descriptor::ENTRY_FIELD as i64;
            let entry = Reloc { offset: Descriptor::ENTRY_FIELD, kind: RelocKind::Rel64, symbol: index as u32, addend };
            let blob = Blob { bytes: descriptor.0.into(), relocs: vec![entry] };
            let section = object.section(".rodata", SectionKind::ReadOnly);
            let place = append(&mut object, section, &blob, 64, Descriptor::ALIGN, &numbers);
            let (name, binding, visibility) = (format!("{}.kd", global.name), global.binding, global.visibility);
            descriptor_symbols.push(Symbol { name, place, size: 64, kind: SymbolKind::Data, binding, visibility });
        }

        let mut rows = Vec::new();
        for global in self.globals.iter().zip(needed).filter_map(|(global, needed)| needed.then_some(global)) {
            let (binding, visibility) = (global.binding, global.visibility);
            let mut symbol = Symbol { binding, visibility, ..Symbol::new(&*global.name, Place::Undefined) };
            match &global.definition {
                Definition::Function(function) => {
                    (symbol.kind, symbol.size) = (SymbolKind::Function, function.code.bytes.len() as u64);
                    symbol.place = append(&mut object, text, &function.code, symbol.size, function.align(), &numbers);
                    let start = object.sections[text as usize].size() - symbol.size;
                    rows.extend(lines::rows(function, &self.source_map).map(|(index, position)| LineRow {
                        section: text,
                        offset: start + u64::from(function.origins[index].offset),
                        position,
                    }));
                    // The descriptor's reference to the code must be resolved when linking.
                    if function.kernel.is_some() {
                        symbol.visibility = visibility.max(Visibility::Protected);
                    }
                }
                Definition::Data(data) => {
                    let (name, kind) = data.section();
                    let section = object.section(name, kind);
                    (symbol.kind, symbol.size) = (SymbolKind::Data, data.size);
                    symbol.place = append(&mut object, section, &data.contents, data.size, data.align.max(1), &numbers);
                }
                Definition::External | Definition::Alias { .. } => {}
            }
            object.symbols.push(symbol);
        }
        for (global, &number) in self.globals.iter().zip(&numbers) {
            let Definition::Alias { global: original, offset: more } = global.definition else { continue };
            let original = self.globals[original as usize].blob().map(|_| numbers[original as usize]);
            let Some(&Symbol { place: Place::Section { section, offset }, kind, size, .. }) =
                original.map(|original| &object.symbols[original as usize])
            else {
                return Err(Diagnostic::new(format!("alias {} must name a function or variable", global.name)));
            };
            let alias = &mut object.symbols[number as usize];
            (alias.place, alias.kind, alias.size) = (Place::Section { section, offset: offset + more }, kind, size);
        }
        object.symbols.extend(descriptor_symbols);

        if let Some(padding) = code_padding(&self.target).filter(|_| self.has_code()) {
            let text = &mut object.sections[text as usize];
            text.align = text.align.max(padding.align);
            text.fill_words(padding.word, text.size().next_multiple_of(padding.align) + padding.words * 4);
        }
        object.add_line_table(&self.source_map.files, &rows);
        Ok(object)
    }
}

/// Adds `blob`, extended with zeros to `size`, to a section. `numbers` maps globals to symbols.
fn append(object: &mut Object, index: u32, blob: &Blob, size: u64, align: u64, numbers: &[u32]) -> Place {
    let section = &mut object.sections[index as usize];
    let offset = section.align_to(align);
    if section.kind == SectionKind::Zeroed {
        section.zeros += size;
    } else {
        section.bytes.extend_from_slice(&blob.bytes);
        section.bytes.resize((offset + size) as usize, 0);
    }
    let moved =
        |reloc: &Reloc| Reloc { offset: offset + reloc.offset, symbol: numbers[reloc.symbol as usize], ..*reloc };
    section.relocs.extend(blob.relocs.iter().map(moved));
    Place::Section { section: index, offset }
}
