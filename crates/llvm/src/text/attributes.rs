//! Attributes of functions, parameters and calls.

use wavec_ir::ParamFlags;

use super::Parser;
use crate::build::{Attrs, alignment, denormal_mode};
use crate::{Result, lossy};

/// Whether a word is an attribute that changes nothing here. Some take operands in parentheses.
#[rustfmt::skip]
fn is_ignored(word: &[u8]) -> bool {
    matches!(
        word,
        b"alignstack" | b"allocalign" | b"allockind" | b"allocptr" | b"allocsize" | b"argmemonly" | b"builtin"
            | b"captures" | b"cold" | b"convergent" | b"dead_on_return" | b"dead_on_unwind" | b"dereferenceable"
            | b"dereferenceable_or_null" | b"disable_sanitizer_instrumentation" | b"elementtype" | b"flatten" | b"hot"
            | b"immarg" | b"inaccessiblemem_or_argmemonly" | b"inaccessiblememonly" | b"initializes" | b"inlinehint"
            | b"jumptable" | b"memory" | b"minsize" | b"mustprogress" | b"nest" | b"nobuiltin" | b"nocallback"
            | b"nocapture" | b"nocf_check" | b"nocreateundeforpoison" | b"nodivergencesource" | b"noduplicate"
            | b"noext" | b"nofpclass" | b"nofree" | b"noimplicitfloat" | b"noipa" | b"nomerge" | b"nonlazybind"
            | b"nooutline" | b"noprofile" | b"norecurse" | b"noredzone" | b"noreturn" | b"nosanitize_bounds"
            | b"nosanitize_coverage" | b"nosync" | b"noundef" | b"nounwind" | b"null_pointer_is_valid" | b"optdebug"
            | b"optforfuzzing" | b"optsize" | b"range" | b"readnone" | b"returned" | b"returns_twice"
            | b"safestack" | b"sanitize_address" | b"sanitize_hwaddress" | b"sanitize_memory" | b"sanitize_thread"
            | b"skipprofile" | b"speculatable" | b"speculative_load_hardening" | b"sret" | b"ssp" | b"sspreq"
            | b"sspstrong" | b"strictfp" | b"uwtable" | b"vscale_range" | b"willreturn" | b"writable"
    )
}

impl Parser<'_> {
    pub fn alignment(&mut self) -> Result<u32> {
        let parenthesized = self.cursor.eat(b'(');
        self.cursor.eat(b'=');
        let bytes = self.cursor.number()?;
        if parenthesized {
            self.cursor.expect(b')')?;
        }
        alignment(bytes)
    }

    /// Reads attributes up to the first word that is none.
    pub fn attributes(&mut self, attrs: &mut Attrs) -> Result<()> {
        loop {
            if self.cursor.peek() == b'"' {
                let start = self.cursor;
                let key = self.cursor.text_string()?;
                if self.cursor.peek() == b':' {
                    self.cursor = start;
                    return Ok(());
                }
                let value = if self.cursor.eat(b'=') { self.cursor.text_string()? } else { String::new() };
                attrs.strings.push((key, value));
                continue;
            }
            let word = self.cursor.peek_word();
            match word {
                _ if self.cursor.peek_at(word.len()) == b':' => return Ok(()),
                b"inreg" => attrs.flags |= ParamFlags::INREG,
                b"noalias" => attrs.flags |= ParamFlags::NOALIAS,
                b"readonly" => attrs.flags |= ParamFlags::READONLY,
                b"writeonly" => attrs.flags |= ParamFlags::WRITEONLY,
                b"signext" => attrs.flags |= ParamFlags::SIGNEXT,
                b"zeroext" => attrs.flags |= ParamFlags::ZEROEXT,
                b"nonnull" => attrs.flags |= ParamFlags::NONNULL,
                b"byval" => attrs.flags |= ParamFlags::BYVAL,
                b"alwaysinline" => attrs.always_inline = true,
                b"noinline" => attrs.no_inline = true,
                b"optnone" => attrs.unoptimized = true,
                b"align" | b"byref" | b"denormal_fpenv" => {}
                b"naked" | b"inalloca" | b"preallocated" => refuse!("the attribute `{}` is not supported", lossy(word)),
                _ if is_ignored(word) => {}
                _ => return Ok(()),
            }
            self.cursor.advance(word.len());
            match (word, self.cursor.peek()) {
                (b"align", _) => attrs.align = self.alignment()?,
                (b"byval" | b"byref", _) => {
                    self.cursor.expect(b'(')?;
                    attrs.pointee = Some(self.ty()?);
                    self.cursor.expect(b')')?;
                }
                (b"denormal_fpenv", _) => self.denormal_environment(attrs)?,
                (_, b'(') => self.cursor.skip_brackets(b'(', b')')?,
                (b"alignstack", b'=') => drop(self.alignment()?),
                _ => {}
            }
        }
    }

    /// As in `(ieee, float: preservesign|preservesign)`.
    fn denormal_environment(&mut self, attrs: &mut Attrs) -> Result<()> {
        self.cursor.expect(b'(')?;
        self.cursor.list(b')', |cursor| {
            let is_single = cursor.eat_word(b"float") && cursor.eat(b':');
            let results = cursor.word();
            let inputs = if cursor.eat(b'|') { cursor.word() } else { results };
            let mode = Some(denormal_mode(&format!("{}|{}", lossy(results), lossy(inputs)))?);
            *if is_single { &mut attrs.denormals_f32 } else { &mut attrs.denormals } = mode;
            Ok(())
        })
    }

    /// Reads attributes and references to groups of them, in any order.
    #[inline]
    pub fn function_attributes(&mut self, attrs: &mut Attrs, mut group: impl FnMut(u64)) -> Result<()> {
        loop {
            match self.cursor.peek() {
                b'#' if self.cursor.peek_at(1).is_ascii_digit() => {
                    self.cursor.at += 1;
                    group(self.cursor.number()?);
                }
                b',' | b'%' => return Ok(()),
                _ => {
                    let start = self.cursor.at;
                    self.attributes(attrs)?;
                    if self.cursor.at == start {
                        return Ok(());
                    }
                }
            }
        }
    }
}
