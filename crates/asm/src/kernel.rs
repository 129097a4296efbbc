//! The directives that name the target and describe kernels.

use crate::assembler::Assembler;
use crate::cursor::{Cursor, Number, error_at, lower_case};
use crate::expr::{Expr, Node, Value};
use crate::fixup::Use;
use crate::symbols::{Definition, Spot, SymbolId};
use memchr::memmem;
use wavec_base::Result;
use wavec_elf::{Descriptor, Directive, Directives, RelocKind, SymbolKind, Version, Visibility};
use wavec_isa::{Setting, Target};

/// An `.amdhsa_kernel` block. Its values may use symbols that are defined later, so it is encoded at the end.
pub struct Kernel {
    spot: Spot,
    code: SymbolId,
    descriptor: SymbolId,
    /// Each with its position in the source.
    values: Vec<(Directive, Expr, usize)>,
    target: Target,
    position: usize,
}

/// Cursors just after each `directive` that begins a line.
fn lines_starting<'t>(source: &'t str, directive: &'static str) -> impl Iterator<Item = Cursor<'t>> {
    memmem::find_iter(source.as_bytes(), directive).filter_map(move |position| {
        let before = source[..position].trim_end_matches([' ', '\t', '\u{feff}']);
        let mut cursor = Cursor { text: source, position };
        ((before.is_empty() || before.ends_with('\n')) && cursor.run() == directive).then_some(cursor)
    })
}

/// The target that the source's `.amdgcn_target` names, if it has one.
pub fn declared_target(source: &str) -> Result<Option<Target>> {
    lines_starting(source, ".amdgcn_target").next().map(|mut cursor| target_string(&mut cursor)).transpose()
}

/// Whether each kernel is wave32, for those that say so in one plain line. A descriptor comes after its code, which
/// cannot be read without knowing the wave size.
pub fn declared_wave_sizes(source: &str) -> Vec<(String, bool)> {
    let mut kernels = lines_starting(source, ".amdhsa_kernel").peekable();
    let mut sizes = lines_starting(source, ".amdhsa_wavefront_size32").peekable();
    let mut found = Vec::new();
    while let Some(mut kernel) = kernels.next() {
        let end = kernels.peek().map_or(source.len(), |next| next.position);
        let own: Vec<_> = std::iter::from_fn(|| sizes.next_if(|size| size.position < end)).collect();
        if let (&[mut size], Ok(name)) = (&own[..], kernel.name())
            && size.at_number()
            && let Ok(Number::Int(value @ 0..2)) = size.number()
            && size.at_end()
        {
            found.push((name.into_owned(), value == 1));
        }
    }
    found
}

fn target_string(cursor: &mut Cursor) -> Result<Target> {
    let (start, id) = (cursor.here(), cursor.string()?);
    let id = String::from_utf8_lossy(&id);
    Target::parse(&id.replacen("-amdhsa-unknown-", "-amdhsa--", 1)).map_err(|error| error_at(start, error.message))
}

impl Assembler<'_> {
    /// The directive may settle xnack and sramecc, but may not contradict the target that was asked for.
    pub fn target_directive(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (start, named, current) = (cursor.here(), target_string(cursor)?, self.symbols.target);
        let clashes = |a: Setting, b: Setting| a != b && a != Setting::Any && b != Setting::Any;
        if named.processor() != current.processor()
            || clashes(named.xnack(), current.xnack())
            || clashes(named.sramecc(), current.sramecc())
        {
            return Err(error_at(start, format!("the source is written for {named}, but the target is {current}")));
        }
        for (name, setting) in [("xnack", named.xnack()), ("sramecc", named.sramecc())] {
            if matches!(setting, Setting::On | Setting::Off) {
                let sign = if setting == Setting::On { '+' } else { '-' };
                self.symbols.target = self.symbols.target.with_features(&format!("{sign}{name}"))?;
            }
        }
        self.object.flags = self.symbols.target.elf_flags();
        Ok(())
    }

    pub fn version_directive(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (start, number) = (cursor.here(), self.symbols.bounded(cursor, 0, 255, "the version")?);
        self.object.version = Version::from_number(number as u32).map_err(|error| error_at(start, error.message))?;
        if self.object.version < Version::V6 && self.symbols.target.processor().is_generic() {
            return Err(error_at(start, "a generic processor needs code object version 6"));
        }
        Ok(())
    }

    pub fn kernel_directive(&mut self, cursor: &mut Cursor, start: usize) -> Result<()> {
        let (name, position) = (cursor.name()?, self.symbols.position);
        let mut values = Vec::new();
        loop {
            cursor.end_statement()?;
            if cursor.at_end_of_text() {
                return Err(error_at(start, "this block has no `.end_amdhsa_kernel`"));
            } else if cursor.at_end() {
                continue;
            } else if cursor.eat_word(".end_amdhsa_kernel") {
                break;
            }
            let before = *cursor;
            let own_position = if self.expansion.is_foreign { position } else { cursor.here() };
            let directive = Directive::from_name(&lower_case(cursor.run()));
            let directive =
                directive.ok_or_else(|| before.expected("an `.amdhsa_` directive or `.end_amdhsa_kernel`"))?;
            values.push((directive, self.symbols.expression(cursor)?, own_position));
        }
        self.current().align_to(Descriptor::ALIGN);
        let (spot, code) = (self.spot(), self.symbols.id(&name));
        let descriptor = self.symbols.define(&format!("{name}.kd"), Definition::Label(spot), start)?;
        let field = Descriptor::ENTRY_FIELD;
        let entry = Value { constant: field as i64, plus: Some(code), minus: None, kind: Some(RelocKind::Rel64) };
        let entry = self.symbols.node(Node::Known(entry));
        self.add_fixup(entry, Use::Data(8), field);
        self.bytes(start)?.extend([0; size_of::<Descriptor>()]);
        self.kernels.push(Kernel { spot, code, descriptor, values, target: self.symbols.target, position });
        Ok(())
    }

    pub fn write_descriptors(&mut self) -> Result<()> {
        for kernel in std::mem::take(&mut self.kernels) {
            let mut directives = Directives::new(&kernel.target);
            for (directive, expr, position) in kernel.values {
                let value = self.symbols.evaluate_absolute(expr).map_err(|message| error_at(position, message))?;
                directives.set(directive, value as u64).map_err(|error| error_at(position, error.message))?;
            }
            let Descriptor(bytes) = directives.encode().map_err(|error| error_at(kernel.position, error.message))?;
            let section = &mut self.object.sections[kernel.spot.section as usize];
            section.bytes[kernel.spot.offset as usize..][..bytes.len()].copy_from_slice(&bytes);

            let code = &mut self.symbols.entries[kernel.code];
            let (binding, visibility) = (code.binding, code.visibility);
            // The descriptor's reference to the code must be resolved when linking.
            code.visibility = visibility.max(Visibility::Protected);
            if let Definition::Label(spot) = code.definition {
                if !spot.offset.is_multiple_of(256) {
                    let message = "a kernel must start at a multiple of 256 bytes; put `.p2align 8` before it";
                    return Err(error_at(code.position, message));
                }
                let section = &mut self.object.sections[spot.section as usize];
                section.align = section.align.max(256);
            }
            let entry = &mut self.symbols.entries[kernel.descriptor];
            (entry.binding, entry.visibility) = (entry.binding.or(binding), entry.visibility.max(visibility));
            (entry.kind, entry.size) = (SymbolKind::Data, Some(Expr::Const(bytes.len() as i64)));
        }
        Ok(())
    }
}
