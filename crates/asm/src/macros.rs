//! Conditionals, macros, repeats and included files.
//!
//! A macro's body is text: its parameters are replaced, and the result is assembled. An error in it is located at the
//! outermost call, and quotes the line as it was expanded.

use crate::assembler::{Assembler, Flow};
use crate::cursor::{Cursor, END, continues_word, error_at, lower_case};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use wavec_base::{Diagnostic, Result, size_limit};

const MAX_DEPTH: usize = 100;
/// The most text that macros, repeats and included files may add.
const MAX_EXPANDED_BYTES: u64 = size_limit(64 << 20);
/// What even an empty expansion counts as, so that their number is bounded too. So does a symbol or an open expression.
const LEAST_EXPANSION_BYTES: u64 = 32;

#[derive(Default)]
pub struct Expansion {
    /// How many macros, repeats and included files are under way.
    depth: usize,
    /// Whether the text being read is not the source's own, so that its positions mean nothing to the user.
    pub is_foreign: bool,
    bytes: u64,
    /// The symbols and expressions that `bytes` has been charged for.
    records: usize,
    macro_calls: u64,
}

pub struct Macro {
    parameters: Vec<Parameter>,
    /// The index of each parameter.
    by_name: FxHashMap<String, usize>,
    body: String,
}

#[derive(Default)]
struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    takes_rest: bool,
}

/// Moves past the rest of this statement and of its block, to just after the directive that closes the block or is
/// among `stops`. Gives that directive and its position, unless the text ends first.
fn skip_block(
    cursor: &mut Cursor,
    opens: impl Fn(&str) -> bool,
    closes: &[&str],
    stops: &[&str],
) -> Result<Option<(String, usize)>> {
    let mut depth = 0;
    loop {
        cursor.skip_statement()?;
        if cursor.at_end_of_text() {
            return Ok(None);
        }
        cursor.position += 1;
        if cursor.peek() == b'#' {
            cursor.position = cursor.line_end();
        }
        let (mut start, mut word) = (cursor.here(), cursor.run());
        while cursor.eat(b':') {
            (start, word) = (cursor.here(), cursor.run());
        }
        let word = &*lower_case(word);
        if depth == 0 && (closes.contains(&word) || stops.contains(&word)) {
            return Ok(Some((word.to_owned(), start)));
        }
        depth += i32::from(opens(word)) - i32::from(closes.contains(&word));
    }
}

/// The text from the end of this statement to the directive that closes its block.
fn body<'t>(cursor: &mut Cursor<'t>, opens: &[&str], closes: &[&str], start: usize) -> Result<Cursor<'t>> {
    if !cursor.at_end() {
        return Err(cursor.expected("the end of the line"));
    }
    let position = cursor.position;
    let end = skip_block(cursor, |word| opens.contains(&word), closes, &[])?;
    let (_, end) = end.ok_or_else(|| error_at(start, format!("this block has no `{}`", closes[0])))?;
    Ok(Cursor { text: &cursor.text[..end], position })
}

fn repeat_body<'t>(cursor: &mut Cursor<'t>, start: usize) -> Result<Cursor<'t>> {
    body(cursor, &[".rept", ".rep", ".irp", ".irpc"], &[".endr"], start)
}

/// One argument. It ends at a comma, or at a space with no operator beside it, outside any brackets.
fn argument(cursor: &mut Cursor) -> Result<String> {
    let is_operator = |byte: u8| b"+-*/%&|^<>=!~".contains(&byte);
    let (mut text, mut depth) = (Vec::new(), 0);
    loop {
        let before = cursor.position;
        let (byte, start) = (cursor.peek(), cursor.position);
        let is_apart = start > before && text.last().is_some_and(|&last| !is_operator(last) && !is_operator(byte));
        if byte == END || depth == 0 && (byte == b',' || is_apart) {
            return Ok(String::from_utf8_lossy(&text).into_owned());
        }
        text.extend(is_apart.then_some(b' '));
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        if byte == b'"' {
            cursor.string()?;
            text.extend(&cursor.text.as_bytes()[start + 1..cursor.position - 1]);
        } else {
            cursor.step()?;
            text.push(byte);
        }
    }
}

/// Replaces `\name` by its value, `\@` by `serial`, and `\()` by nothing. `None` if that makes too much text.
fn substitute<'v>(body: &str, value_of: impl Fn(&str) -> Option<&'v str>, serial: u64) -> Option<String> {
    let mut text = String::with_capacity(body.len());
    let mut rest = body;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let name = &after[..after.bytes().take_while(|&byte| continues_word(byte)).count()];
        let used = match value_of(name) {
            Some(value) => {
                text.push_str(value);
                name.len()
            }
            None if after.starts_with("()") => 2,
            None if after.starts_with('@') => write!(text, "{serial}").map_or(0, |()| 1),
            None => {
                text.push('\\');
                0
            }
        };
        rest = after.get(used..).filter(|_| text.len() as u64 <= MAX_EXPANDED_BYTES)?;
    }
    Some(text + rest)
}

fn too_much_text(start: usize) -> Diagnostic {
    error_at(start, "macros, repeats and included files expand to more than 64 MiB")
}

impl Assembler<'_> {
    pub fn control_directive(&mut self, cursor: &mut Cursor, name: &str, start: usize) -> Result<Flow> {
        match name {
            ".macro" => self.define_macro(cursor, start)?,
            ".purgem" => {
                let (position, name) = (cursor.here(), cursor.name()?);
                self.macros.remove(&*name).ok_or_else(|| error_at(position, format!("there is no macro `{name}`")))?;
            }
            ".exitm" if self.expansion.depth > 0 => return Ok(Flow::ExitMacro),
            ".rept" | ".rep" => return self.repeat(cursor, start),
            ".irp" | ".irpc" => return self.repeat_for_each(cursor, name == ".irpc", start),
            ".include" => {
                let (name, bytes) = self.read_named_file(cursor)?;
                return self.expand(&crate::source_text(&bytes), &format!("`{name}`"), start);
            }
            ".else" | ".elseif" | ".endif" => {
                let open = self.conditions.pop().ok_or_else(|| error_at(start, format!("`{name}` has no `.if`")))?;
                if name != ".endif" {
                    skip_conditional(cursor, &[], open)?;
                }
            }
            _ if name.starts_with(".if") => self.conditional(cursor, name, start)?,
            ".endm" | ".endmacro" | ".exitm" | ".endr" | ".end_amdhsa_kernel" | ".end_amdgpu_metadata" => {
                return Err(error_at(start, format!("`{name}` is outside any block that it could end")));
            }
            _ if name.starts_with(".amdhsa_") => {
                return Err(error_at(start, format!("`{name}` is outside `.amdhsa_kernel`")));
            }
            _ => return Err(error_at(start, format!("unknown directive `{name}`"))),
        }
        Ok(Flow::Next)
    }

    fn conditional(&mut self, cursor: &mut Cursor, name: &str, start: usize) -> Result<()> {
        let mut holds = self.condition(cursor, name, start)?;
        while !holds {
            holds = match &*skip_conditional(cursor, &[".else", ".elseif"], start)? {
                ".endif" => return Ok(()),
                ".else" => true,
                _ => self.symbols.absolute(cursor)? != 0,
            };
        }
        self.conditions.push(start);
        Ok(())
    }

    fn condition(&mut self, cursor: &mut Cursor, name: &str, start: usize) -> Result<bool> {
        Ok(match name {
            ".if" | ".ifne" => self.symbols.absolute(cursor)? != 0,
            ".ifeq" => self.symbols.absolute(cursor)? == 0,
            ".iflt" => self.symbols.absolute(cursor)? < 0,
            ".ifle" => self.symbols.absolute(cursor)? <= 0,
            ".ifgt" => self.symbols.absolute(cursor)? > 0,
            ".ifge" => self.symbols.absolute(cursor)? >= 0,
            ".ifdef" => self.symbols.is_defined(&cursor.name()?),
            ".ifndef" | ".ifnotdef" => !self.symbols.is_defined(&cursor.name()?),
            ".ifb" | ".ifnb" => {
                let is_blank = cursor.at_end();
                cursor.skip_statement()?;
                is_blank == (name == ".ifb")
            }
            ".ifc" | ".ifnc" | ".ifeqs" | ".ifnes" => {
                let first = argument(cursor)?;
                cursor.expect(b',')?;
                (first == argument(cursor)?) == matches!(name, ".ifc" | ".ifeqs")
            }
            _ => return Err(error_at(start, format!("unknown directive `{name}`"))),
        })
    }

    /// `.macro name a, b=1, c:req, d:vararg`
    fn define_macro(&mut self, cursor: &mut Cursor, start: usize) -> Result<()> {
        let name = cursor.name()?.into_owned();
        let mut parameters = Vec::new();
        while cursor.eat(b',') | !cursor.at_end() {
            let mut parameter = Parameter { name: cursor.name()?.into_owned(), ..Parameter::default() };
            if cursor.eat(b':') {
                parameter.takes_rest = cursor.one_of("", &["req", "vararg"], "`req` or `vararg`")? == 1;
                parameter.is_required = !parameter.takes_rest;
            }
            if cursor.eat(b'=') {
                parameter.default = argument(cursor)?;
            }
            parameters.push(parameter);
        }
        let body = body(cursor, &[".macro"], &[".endm", ".endmacro"], start)?;
        let by_name =
            parameters.iter().map(|parameter| parameter.name.clone()).enumerate().map(|(index, name)| (name, index));
        let (by_name, body) = (by_name.rev().collect(), body.text[body.position..].into());
        match self.macros.insert(name.clone(), Macro { parameters, by_name, body }.into()) {
            Some(_) => Err(error_at(start, format!("the macro `{name}` is already defined"))),
            None => Ok(()),
        }
    }

    pub fn call_macro(&mut self, cursor: &mut Cursor, name: &str, called: &Macro, start: usize) -> Result<Flow> {
        let parameters = &called.parameters;
        let mut given = vec![String::new(); parameters.len()];
        let mut index = 0;
        while !cursor.at_end() {
            let mut ahead = *cursor;
            let word = ahead.run();
            if ahead.eat(b'=')
                && let Some(&named) = called.by_name.get(word)
            {
                (*cursor, index) = (ahead, named);
            }
            let position = cursor.here();
            let too_many = || error_at(position, format!("`{name}` takes {} arguments", parameters.len()));
            given[index] = match parameters.get(index).ok_or_else(too_many)?.takes_rest {
                true => cursor.text[position..cursor.skip_statement()?].into(),
                false => argument(cursor)?,
            };
            cursor.eat(b',');
            index += 1;
        }
        let mut values = Vec::new();
        for (parameter, value) in parameters.iter().zip(&given) {
            if parameter.is_required && value.is_empty() {
                return Err(error_at(start, format!("`{name}` needs a value for `{}`", parameter.name)));
            }
            values.push(if value.is_empty() { &*parameter.default } else { value });
        }
        self.charge_expansion(parameters.len() as u64, start)?;
        let text = self.substitute(&called.body, |name| called.by_name.get(name).map(|&index| values[index]), start)?;
        self.expansion.macro_calls += 1;
        let flow = self.expand(&text, &format!("the macro `{name}`"), start)?;
        Ok(if flow == Flow::ExitMacro { Flow::Next } else { flow })
    }

    fn repeat(&mut self, cursor: &mut Cursor, start: usize) -> Result<Flow> {
        let count = self.symbols.bounded(cursor, 0, i64::MAX, "the count")? as u64;
        let body = repeat_body(cursor, start)?;
        let bytes = LEAST_EXPANSION_BYTES.max((body.text.len() - body.position) as u64);
        let round = |this: &mut Self| this.run(body).and_then(|flow| this.charge_expansion(0, start).map(|()| flow));
        self.nested(count.saturating_mul(bytes), start, |this| until_exit((0..count).map(|_| round(this))))
    }

    /// `.irp name, a, b` or `.irpc name, ab`
    fn repeat_for_each(&mut self, cursor: &mut Cursor, by_character: bool, start: usize) -> Result<Flow> {
        let name = cursor.name()?;
        let mut values = Vec::new();
        while cursor.eat(b',') | !cursor.at_end() {
            values.push(argument(cursor)?);
        }
        let (body, characters) = (repeat_body(cursor, start)?, values.concat());
        let round = |value: &str| {
            let text = self.substitute(&body.text[body.position..], |used| (used == name).then_some(value), start)?;
            self.expand(&text, "this block", start)
        };
        match by_character {
            true => until_exit(characters.split_inclusive(|_| true).map(round)),
            false => until_exit(values.iter().map(String::as_str).map(round)),
        }
    }

    /// [`substitute`], where a body that shrinks counts in full: it takes as long to read.
    fn substitute<'v>(
        &mut self,
        body: &str,
        value_of: impl Fn(&str) -> Option<&'v str>,
        start: usize,
    ) -> Result<String> {
        let text = substitute(body, value_of, self.expansion.macro_calls).ok_or_else(|| too_much_text(start))?;
        self.charge_expansion(body.len().saturating_sub(text.len()) as u64, start).map(|()| text)
    }

    /// Accounts for `bytes` of text, and for the records that expanded text has made since the last call.
    fn charge_expansion(&mut self, bytes: u64, start: usize) -> Result<()> {
        let records = self.symbols.entries.len() + self.symbols.nodes.len();
        let made = records - std::mem::replace(&mut self.expansion.records, records);
        let held = if self.expansion.depth == 0 { 0 } else { made as u64 * LEAST_EXPANSION_BYTES };
        self.expansion.bytes = self.expansion.bytes.saturating_add(bytes).saturating_add(held);
        if self.expansion.bytes > MAX_EXPANDED_BYTES { Err(too_much_text(start)) } else { Ok(()) }
    }

    fn nested(&mut self, bytes: u64, start: usize, work: impl FnOnce(&mut Self) -> Result<Flow>) -> Result<Flow> {
        self.charge_expansion(bytes.max(LEAST_EXPANSION_BYTES), start)?;
        if self.expansion.depth == MAX_DEPTH {
            return Err(error_at(start, format!("macros, repeats and included files nest more than {MAX_DEPTH} deep")));
        }
        self.expansion.depth += 1;
        let flow = work(self)?;
        self.charge_expansion(0, start)?;
        self.expansion.depth -= 1;
        Ok(flow)
    }

    /// Assembles text that stands for the statement at `start`.
    fn expand(&mut self, text: &str, origin: &str, start: usize) -> Result<Flow> {
        const QUOTE: &str = "\n  in ";
        let was_foreign = std::mem::replace(&mut self.expansion.is_foreign, true);
        let relocate = |mut error: Diagnostic| {
            // Only the innermost line is quoted.
            if let Some(offset) = error.loc.offset().filter(|_| !error.message.contains(QUOTE)) {
                let before = &text.as_bytes()[..offset.min(text.len())];
                let number = memchr::memchr_iter(b'\n', before).count();
                let line = text.split('\n').nth(number).unwrap_or_default().trim();
                // A body starts with the end of the line that opens it, and a file does not.
                let number = number + usize::from(origin.starts_with('`'));
                error.message +=
                    &format!("{QUOTE}line {number} of {origin}: {}", &line[..line.floor_char_boundary(200)]);
            }
            error_at(start, error.message)
        };
        let flow = self.nested(text.len() as u64, start, |this| this.run(Cursor::new(text)).map_err(relocate))?;
        self.expansion.is_foreign = was_foreign;
        Ok(flow)
    }

    pub fn read_named_file(&mut self, cursor: &mut Cursor) -> Result<(String, Vec<u8>)> {
        let (start, name) = (cursor.here(), String::from_utf8_lossy(&cursor.string()?).into_owned());
        let bytes =
            (self.read_file)(&name).map_err(|error| error_at(start, format!("cannot read `{name}`: {error}")))?;
        Ok((name, bytes))
    }
}

fn skip_conditional(cursor: &mut Cursor, stops: &[&str], start: usize) -> Result<String> {
    let found = skip_block(cursor, |word| word.starts_with(".if"), &[".endif"], stops)?;
    found.map(|(word, _)| word).ok_or_else(|| error_at(start, "this `.if` has no `.endif`"))
}

/// Runs the rounds of a repeat. `.exitm` ends the repeat.
fn until_exit(rounds: impl Iterator<Item = Result<Flow>>) -> Result<Flow> {
    for flow in rounds {
        match flow? {
            Flow::Next => {}
            Flow::ExitMacro => break,
            Flow::End => return Ok(Flow::End),
        }
    }
    Ok(Flow::Next)
}
