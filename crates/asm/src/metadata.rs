//! `.amdgpu_metadata`: the YAML that tells the runtime about kernels and their arguments.

use crate::assembler::Assembler;
use crate::cursor::{Cursor, error_at};
use wavec_base::{Diagnostic, Result};
use wavec_elf::{Map, Value};
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::Marker;

const MAX_DEPTH: usize = 32;

/// Their values are text, even if they look like numbers.
const TEXT_KEYS: [&str; 5] = [".name", ".symbol", ".type_name", ".vec_type_hint", ".device_enqueue_symbol"];

/// What the runtime needs of each kernel, and of each of its arguments.
const KERNEL_KEYS: [&str; 10] = [
    ".name",
    ".symbol",
    ".kernarg_segment_size",
    ".group_segment_fixed_size",
    ".private_segment_fixed_size",
    ".kernarg_segment_align",
    ".wavefront_size",
    ".sgpr_count",
    ".vgpr_count",
    ".max_flat_workgroup_size",
];
const ARGUMENT_KEYS: [&str; 3] = [".size", ".offset", ".value_kind"];

/// A line without its assembly comment, which starts at a `;` or `//` that follows a space outside quotes.
fn without_comment(line: &str) -> &str {
    let (mut quote, mut previous) = (None, b' ');
    for (index, byte) in line.bytes().enumerate() {
        let starts_token = previous.is_ascii_whitespace() || matches!(previous, b'[' | b'{' | b',' | b'\'');
        match (quote, byte) {
            (None, b'"' | b'\'') if starts_token => quote = Some(byte),
            (None, b';' | b'/')
                if previous.is_ascii_whitespace() && (byte == b';' || line[index..].starts_with("//")) =>
            {
                return line[..index].trim_end();
            }
            (Some(open), _) if open == byte && (open == b'\'' || previous != b'\\') => quote = None,
            _ => {}
        }
        previous = if previous == b'\\' { b'_' } else { byte };
    }
    line.trim_end()
}

struct Reader<'t> {
    parser: Parser<std::str::Chars<'t>>,
    /// Where each line stands in the text being assembled.
    line_starts: &'t [usize],
}

impl Reader<'_> {
    fn error(&self, marker: &Marker, message: impl Into<String>) -> Diagnostic {
        let line = marker.line().clamp(1, self.line_starts.len()) - 1;
        let last = self.line_starts.get(line + 1).map_or(self.line_starts[line], |next| next - 1);
        error_at(last.min(self.line_starts[line] + marker.col()), message)
    }

    fn next(&mut self) -> Result<(Event, Marker)> {
        self.parser.next_token().map_err(|error| self.error(error.marker(), format!("bad YAML: {}", error.info())))
    }

    /// `None` at the end of a list or map.
    fn value(&mut self, key: &str, depth: usize) -> Result<Option<Value>> {
        let (event, marker) = self.next()?;
        Ok(Some(match event {
            _ if depth > MAX_DEPTH => {
                return Err(self.error(&marker, format!("the metadata nests more than {MAX_DEPTH} deep")));
            }
            Event::StreamStart | Event::DocumentStart => return self.value(key, depth),
            Event::Scalar(text, _, _, tag) => {
                scalar(text, tag, key).ok_or_else(|| self.error(&marker, "the value does not suit its tag"))?
            }
            Event::SequenceStart(..) => {
                Value::Array(std::iter::from_fn(|| self.value(key, depth + 1).transpose()).collect::<Result<_>>()?)
            }
            Event::MappingStart(..) => self.map(depth + 1, &marker, key)?,
            Event::Alias(_) => return Err(self.error(&marker, "YAML aliases are not supported")),
            _ => return Ok(None),
        }))
    }

    fn map(&mut self, depth: usize, start: &Marker, parent: &str) -> Result<Value> {
        let mut map = Map::new();
        loop {
            let (key, marker) = match self.next()? {
                (Event::Scalar(key, ..), marker) => (key, marker),
                (Event::MappingEnd, _) => break,
                (_, marker) => return Err(self.error(&marker, "a key must be text")),
            };
            let value = self.value(&key, depth)?.unwrap_or(Value::Nil);
            if map.insert(key.clone().into(), value).is_some() {
                return Err(self.error(&marker, format!("`{key}` is given twice")));
            }
        }
        let required: &[&str] = match parent {
            "amdhsa.kernels" => &KERNEL_KEYS,
            ".args" => &ARGUMENT_KEYS,
            _ if depth == 1 => &["amdhsa.version", "amdhsa.kernels"],
            _ => &[],
        };
        match required.iter().find(|key| !map.contains_key(**key)) {
            Some(key) => Err(self.error(start, format!("this map lacks `{key}`"))),
            None => Ok(Value::Map(map)),
        }
    }
}

fn scalar(text: String, tag: Option<Tag>, key: &str) -> Option<Value> {
    let unsigned = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    let integer = unsigned.map(Value::UInt).or_else(|_| text.parse().map(Value::Int)).ok();
    let boolean = text.to_ascii_lowercase().parse().map(Value::Bool).ok();
    match tag.as_ref().map(|tag| &*tag.suffix) {
        Some("nil") => Some(Value::Nil),
        Some("int") => integer,
        Some("bool") => boolean,
        Some("float") => text.parse().map(Value::Float).ok(),
        None if !TEXT_KEYS.contains(&key) => integer.or(boolean).or(Some(text.into())),
        _ => Some(text.into()),
    }
}

impl Assembler<'_> {
    pub fn metadata_directive(&mut self, cursor: &mut Cursor, start: usize) -> Result<()> {
        cursor.end_statement()?;
        let (mut yaml, mut line_starts) = (String::new(), Vec::new());
        loop {
            line_starts.push(cursor.position);
            let (line, end) = (&cursor.text[cursor.position..cursor.line_end()], cursor.line_end());
            let mut within = Cursor::new(line);
            if within.eat_word(".end_amdgpu_metadata") {
                cursor.position += within.position;
                break;
            } else if end == cursor.text.len() {
                return Err(error_at(start, "this block has no `.end_amdgpu_metadata`"));
            }
            // The document's markers are often indented along with the directives.
            let line = without_comment(line);
            yaml.extend([if matches!(line.trim(), "---" | "...") { "" } else { line }, "\n"]);
            cursor.position = end + 1;
        }
        let mut reader = Reader { parser: Parser::new_from_str(&yaml), line_starts: &line_starts };
        let Some(document @ Value::Map(_)) = reader.value("", 0)? else {
            return Err(error_at(start, "the metadata must be a YAML map"));
        };
        while reader.next()?.0 != Event::StreamEnd {}
        match self.object.metadata.replace(document) {
            Some(_) => Err(error_at(start, "a source may have only one `.amdgpu_metadata`")),
            None => Ok(()),
        }
    }
}
