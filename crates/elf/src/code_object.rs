//! A linked code object, read the way the HSA runtime reads it.

use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader};
use object::{LittleEndian as LE, elf};
use rustc_hash::FxHashMap;
use wavec_base::{Diagnostic, Result};
use wavec_isa::Target;

use crate::read::{MAX_IMAGE_SIZE, Reader, malformed, reloc_kind};
use crate::{Binding, Descriptor, Directive, Object, Place, RelocKind, Symbol, Value};

#[derive(Clone, Debug)]
pub struct CodeObject {
    /// The header, the metadata, the sections with their addresses, and all symbols.
    pub object: Object,
    pub segments: Vec<Segment>,
    /// The symbols that the runtime sees.
    pub dynamic_symbols: Vec<Symbol>,
    pub relocations: Vec<DynamicReloc>,
    pub kernels: Vec<LoadedKernel>,
}

/// A range that the runtime loads. Memory between the end of `bytes` and `size` is zero.
#[derive(Clone, Debug)]
pub struct Segment {
    pub address: u64,
    pub size: u64,
    pub bytes: Vec<u8>,
    pub writable: bool,
    pub executable: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct DynamicReloc {
    pub address: u64,
    pub kind: RelocKind,
    /// Indexes [`CodeObject::dynamic_symbols`]. Without a symbol, the addend is relative to the load address.
    pub symbol: Option<u32>,
    pub addend: i64,
}

#[derive(Clone, Debug)]
pub struct LoadedKernel {
    pub name: String,
    pub descriptor: Descriptor,
    pub descriptor_address: u64,
    /// The address of the first instruction. Hardware that preloads arguments starts 256 bytes later.
    pub entry: u64,
    /// This kernel's element of `amdhsa.kernels`.
    pub metadata: Value,
}

impl LoadedKernel {
    /// A number in the metadata, such as `".max_flat_workgroup_size"`.
    pub fn number(&self, key: &str) -> Option<u64> {
        self.metadata.get(key)?.as_u64()
    }

    /// The offset, size and value kind of every argument, hidden ones included.
    pub fn arguments(&self) -> Result<Vec<(u64, u64, &str)>> {
        let arguments = self.metadata.items(".args").iter().map(|argument| {
            let number = |key| argument.get(key)?.as_u64();
            Some((number(".offset")?, number(".size")?, argument.get(".value_kind")?.as_str()?))
        });
        arguments.collect::<Option<_>>().ok_or_else(|| {
            Diagnostic::new(format!("an argument of kernel {} lacks its offset, size or value kind", self.name))
        })
    }
}

impl CodeObject {
    pub fn parse(data: &[u8]) -> Result<CodeObject> {
        let reader = Reader::new(data)?;
        if reader.header.e_type(LE) != elf::ET_DYN {
            return Err(Diagnostic::new("not a loadable code object: link it first"));
        }
        let segments = read_segments(&reader, data)?;
        let dynamic_symbols = reader.symbols(elf::SHT_DYNSYM)?;
        let mut relocations = Vec::new();
        for header in reader.table.iter().filter(|header| header.sh_flags(LE) & u64::from(elf::SHF_ALLOC) != 0) {
            for entry in header.rela(LE, data).map_err(malformed)?.map_or(&[][..], |(entries, _)| entries) {
                let Some(kind) = reloc_kind(entry.r_type(LE, false))? else { continue };
                let symbol = entry.r_sym(LE, false).checked_sub(1);
                if !kind.is_absolute() || symbol.is_some_and(|symbol| symbol as usize >= dynamic_symbols.len()) {
                    return Err(malformed("a dynamic relocation has a wrong type or symbol"));
                }
                relocations.push(DynamicReloc {
                    address: entry.r_offset(LE),
                    kind,
                    symbol,
                    addend: entry.r_addend(LE),
                });
            }
        }
        let symbols = Some(reader.symbols(elf::SHT_SYMTAB)?).filter(|symbols| !symbols.is_empty());
        let object = Object { symbols: symbols.unwrap_or_else(|| dynamic_symbols.clone()), ..reader.object };
        let mut code_object = CodeObject { object, segments, dynamic_symbols, relocations, kernels: Vec::new() };
        code_object.kernels = code_object.read_kernels()?;
        Ok(code_object)
    }

    fn read_kernels(&self) -> Result<Vec<LoadedKernel>> {
        let exported: FxHashMap<_, _> = self.dynamic_symbols.iter().map(|symbol| (&*symbol.name, symbol)).collect();
        let read = |metadata: &Value| {
            let text = |key| {
                let text = metadata.get(key).and_then(Value::as_str);
                text.ok_or_else(|| Diagnostic::new(format!("a kernel's metadata lacks {key}")))
            };
            let (name, symbol) = (text(".name")?, text(".symbol")?);
            // The runtime finds no kernel whose descriptor is not exported.
            let Some(address) = exported.get(symbol).and_then(|symbol| self.object.address(symbol)) else {
                return Ok(None);
            };
            let bytes = self.bytes_at(address).and_then(|bytes| bytes.first_chunk());
            let descriptor = Descriptor(*bytes.ok_or_else(|| malformed(format!("{symbol} lies in no segment")))?);
            let entry = address.wrapping_add_signed(descriptor.entry_offset());
            let (name, metadata) = (name.to_owned(), metadata.clone());
            Ok(Some(LoadedKernel { name, descriptor, descriptor_address: address, entry, metadata }))
        };
        let kernels = self.object.metadata.iter().flat_map(|metadata| metadata.items("amdhsa.kernels"));
        kernels.filter_map(|kernel| read(kernel).transpose()).collect()
    }

    pub fn kernel(&self, name: &str) -> Option<&LoadedKernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The processor, in the modes that the kernel's descriptor selects.
    pub fn target_of(&self, kernel: &LoadedKernel) -> Result<Target> {
        let set = |directive| kernel.descriptor.get(directive) != 0;
        let (wave32, wgp, tgsplit) =
            (set(Directive::WavefrontSize32), set(Directive::WorkgroupProcessorMode), set(Directive::TgSplit));
        let modes = self.object.target()?.with_wave32(wave32).with_ir_features(if wgp { "" } else { "+cumode" });
        Ok(modes.with_ir_features(if tgsplit { "+tgsplit" } else { "" }))
    }

    /// The file's bytes from `address` to the end of its segment.
    pub fn bytes_at(&self, address: u64) -> Option<&[u8]> {
        self.segments.iter().find_map(|segment| {
            segment.bytes.get(address.checked_sub(segment.address)? as usize..).filter(|rest| !rest.is_empty())
        })
    }

    /// The segments as they are after loading at `base`: moved there, with dynamic relocations applied.
    pub fn load(&self, base: u64) -> Result<Vec<Segment>> {
        let mut segments = self.segments.clone();
        for reloc in &self.relocations {
            let symbol = match reloc.symbol.map(|symbol| &self.dynamic_symbols[symbol as usize]) {
                None => base,
                Some(&Symbol { place: Place::Absolute(value), .. }) => value,
                Some(symbol) => match self.object.address(symbol) {
                    Some(address) => base.wrapping_add(address),
                    None if symbol.binding == Binding::Weak => 0,
                    None => return Err(Diagnostic::new(format!("symbol {} is undefined", symbol.name))),
                },
            };
            let segment =
                segments.iter_mut().find(|segment| reloc.address.wrapping_sub(segment.address) < segment.size);
            let segment = segment.ok_or_else(|| malformed("a dynamic relocation lies in no segment"))?;
            let value = symbol.wrapping_add_signed(reloc.addend);
            reloc.kind.apply(&mut segment.bytes, reloc.address - segment.address, 0, value)?;
        }
        segments.iter_mut().for_each(|segment| segment.address += base);
        Ok(segments)
    }
}

fn read_segments(reader: &Reader, data: &[u8]) -> Result<Vec<Segment>> {
    let headers = reader.header.program_headers(LE, data).map_err(malformed)?;
    let mut copied = 0;
    let read = |header: &elf::ProgramHeader64<LE>| {
        let bytes = header.data(LE, data).map_err(|()| malformed("a segment lies outside the file"))?;
        let (address, size, flags) = (header.p_vaddr(LE), header.p_memsz(LE), header.p_flags(LE));
        copied += bytes.len();
        if size < bytes.len() as u64 || address.saturating_add(size) > MAX_IMAGE_SIZE || copied > data.len() {
            return Err(malformed("a segment has a wrong address or size"));
        }
        let (writable, executable) = (flags & elf::PF_W != 0, flags & elf::PF_X != 0);
        Ok(Segment { address, size, bytes: bytes.to_vec(), writable, executable })
    };
    headers.iter().filter(|header| header.p_type(LE) == elf::PT_LOAD).map(read).collect()
}
