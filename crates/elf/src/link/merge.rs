//! Joins several relocatable objects into one: like sections end to end, one definition for each global name.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_base::{Diagnostic, Result};

use crate::read::MAX_IMAGE_SIZE;
use crate::{Binding, Object, Place, Reloc, Section, SectionKind, Symbol, Value, Visibility};

/// Sections named one of these, or one of these and a dotted suffix, are joined under that name.
const STANDARD_SECTIONS: [&str; 7] =
    [".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".init_array", ".fini_array"];

pub(super) fn merge(objects: &[Object]) -> Result<Object> {
    let first = objects.first().ok_or_else(|| Diagnostic::new("there is nothing to link"))?;
    let mut out =
        Object { flags: first.flags, version: first.version, sections: vec![], symbols: vec![], metadata: None };
    for object in objects {
        out.flags = merge_flags(out.flags, object.flags)?;
        if object.version != out.version {
            let (a, b) = (out.version.number(), object.version.number());
            return Err(Diagnostic::new(format!("cannot link code object versions {a} and {b}")));
        }
    }
    // One object's metadata is used where it is.
    if objects.len() > 1 {
        objects.iter().flat_map(|object| &object.metadata).for_each(|new| merge_metadata(&mut out.metadata, new));
        let triple = crate::abi::target_triple(&out.target()?);
        if let Some(Value::Map(metadata)) = &mut out.metadata {
            metadata.insert("amdhsa.target".into(), triple.into());
        }
    }

    let placed = merge_sections(&mut out, objects)?;
    let mut globals = FxHashMap::default();
    for (object, placed) in objects.iter().zip(&placed) {
        let mut numbers = Vec::with_capacity(object.symbols.len());
        for symbol in &object.symbols {
            let mut moved = symbol.clone();
            if let Place::Section { section, offset } = symbol.place {
                let (section, start) = placed[section as usize];
                moved.place = Place::Section { section, offset: start.wrapping_add(offset) };
            }
            let next = out.symbols.len() as u32;
            let number =
                if symbol.binding == Binding::Local { next } else { *globals.entry(&*symbol.name).or_insert(next) };
            match out.symbols.get_mut(number as usize) {
                Some(known) => resolve(known, moved)?,
                None => out.symbols.push(moved),
            }
            numbers.push(number);
        }
        for (section, &(index, start)) in object.sections.iter().zip(placed) {
            let moved = |r: &Reloc| Reloc { offset: start + r.offset, symbol: numbers[r.symbol as usize], ..*r };
            out.sections[index as usize].relocs.extend(section.relocs.iter().map(moved));
        }
    }
    allocate_common(&mut out)?;
    define_array_bounds(&mut out);
    super::localize_hidden(&mut out.symbols)?;
    Ok(out)
}

/// The xnack and sramecc fields each hold "any", which yields to "off" and "on".
fn merge_flags(a: u32, b: u32) -> Result<u32> {
    let (mut a, mut b) = (a, b);
    for (field, any) in [(0x300, 0x100), (0xc00, 0x400)] {
        let setting = if a & field == any { b & field } else { a & field };
        for flags in [&mut a, &mut b].into_iter().filter(|flags| **flags & field == any) {
            *flags = *flags & !field | setting;
        }
    }
    if a == b {
        return Ok(a);
    }
    let name = |flags| wavec_isa::Target::from_elf_flags(flags).map(|target| crate::abi::target_triple(&target));
    Err(Diagnostic::new(format!("cannot link code for {} with code for {}", name(a)?, name(b)?)))
}

/// Returns, for each section of each object, the joined section and the offset in it.
fn merge_sections(out: &mut Object, objects: &[Object]) -> Result<Vec<Vec<(u32, u64)>>> {
    let mut inputs = Vec::new();
    for (file, object) in objects.iter().enumerate() {
        inputs.extend(object.sections.iter().enumerate().map(|(index, section)| (file, index, section)));
    }
    let in_file = inputs.iter().map(|input| input.2).filter(|section| section.kind != SectionKind::Zeroed);
    crate::file::check_size(in_file.map(|section| section.size() + section.align).sum())?;
    // Constructors and destructors with a priority, as in `.init_array.101`, come first and in its order.
    inputs.sort_by_key(|(_, _, section)| {
        let suffix = section.name.strip_prefix(".init_array.").or_else(|| section.name.strip_prefix(".fini_array."));
        suffix.and_then(|priority| priority.parse().ok()).unwrap_or(u32::MAX)
    });
    let mut placed: Vec<_> = objects.iter().map(|object| vec![(0, 0); object.sections.len()]).collect();
    let mut indices = FxHashMap::default();
    for (file, index, section) in inputs {
        let extends =
            |name: &&str| section.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let name = STANDARD_SECTIONS.into_iter().find(extends).unwrap_or(&section.name);
        let position = *indices.entry((name, section.kind as u8)).or_insert_with(|| {
            out.sections.push(Section::new(name, section.kind));
            out.sections.len() - 1
        });
        let joined = &mut out.sections[position];
        placed[file][index] = (position as u32, joined.align_to(section.align));
        joined.bytes.extend_from_slice(&section.bytes);
        joined.zeros += section.zeros;
        if joined.size() > MAX_IMAGE_SIZE {
            return Err(Diagnostic::new(format!("section {name} would occupy more than 1 TiB")));
        }
    }
    Ok(placed)
}

/// Keeps the stronger of two symbols with one name.
fn resolve(known: &mut Symbol, new: Symbol) -> Result<()> {
    const DEFINITION: u8 = 4;
    let strength = |symbol: &Symbol| match (symbol.place, symbol.binding) {
        (Place::Undefined, Binding::Weak) => 0,
        (Place::Undefined, _) => 1,
        (_, Binding::Weak) => 2,
        (Place::Common { .. }, _) => 3,
        _ => DEFINITION,
    };
    if strength(known) == DEFINITION && strength(&new) == DEFINITION {
        return Err(Diagnostic::new(format!("symbol {} is defined twice", new.name)));
    }
    let visibility = known.visibility.max(new.visibility);
    if let (Place::Common { align: a }, Place::Common { align: b }) = (known.place, new.place) {
        (known.place, known.size) = (Place::Common { align: a.max(b) }, known.size.max(new.size));
    } else if strength(&new) > strength(known) {
        *known = new;
    }
    known.visibility = visibility;
    Ok(())
}

fn allocate_common(object: &mut Object) -> Result<()> {
    for index in 0..object.symbols.len() {
        if let Place::Common { align } = object.symbols[index].place {
            let section = object.section("COMMON", SectionKind::Zeroed);
            let offset = object.sections[section as usize].align_to(align);
            object.sections[section as usize].zeros += object.symbols[index].size;
            object.symbols[index].place = Place::Section { section, offset };
            if offset > MAX_IMAGE_SIZE {
                return Err(Diagnostic::new("the common symbols would occupy more than 1 TiB"));
            }
        }
    }
    Ok(())
}

/// Defines the symbols through which the start-up and shut-down kernels find the constructors and destructors.
fn define_array_bounds(object: &mut Object) {
    for index in 0..object.symbols.len() {
        let (name, at_end) = match &*object.symbols[index].name {
            _ if object.symbols[index].place != Place::Undefined => continue,
            "__init_array_start" => (".init_array", false),
            "__init_array_end" => (".init_array", true),
            "__fini_array_start" => (".fini_array", false),
            "__fini_array_end" => (".fini_array", true),
            _ => continue,
        };
        let section = object.section(name, SectionKind::Writable);
        let offset = if at_end { object.sections[section as usize].size() } else { 0 };
        let symbol = &mut object.symbols[index];
        (symbol.place, symbol.visibility) = (Place::Section { section, offset }, Visibility::Hidden);
    }
}

/// Adds the kernels and `printf` formats of `new` to `document`. Of two kernels with one symbol the first stays, as
/// the first of two weak definitions does.
pub(crate) fn merge_metadata(document: &mut Option<Value>, new: &Value) {
    let (Some(Value::Map(known)), Value::Map(new)) = (&mut *document, new) else {
        document.get_or_insert_with(|| new.clone());
        return;
    };
    fn identity(item: &Value) -> Option<&str> {
        item.get(".symbol").unwrap_or(item).as_str()
    }
    for (key, value) in new {
        match (known.get_mut(key), value) {
            (None, _) => _ = known.insert(key.clone(), value.clone()),
            (Some(Value::Array(items)), Value::Array(more)) if key == "amdhsa.kernels" || key == "amdhsa.printf" => {
                let seen: FxHashSet<_> = items.iter().map(identity).collect();
                let fresh: Vec<_> = more.iter().filter(|item| !seen.contains(&identity(item))).cloned().collect();
                items.extend(fresh);
            }
            _ => {}
        }
    }
}
