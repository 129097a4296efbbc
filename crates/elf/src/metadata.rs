//! The metadata document, which is MessagePack in a code object and YAML in assembly.

use std::borrow::Cow;
use std::fmt::Write;

use litemap::LiteMap;
use rmp::{Marker, decode, encode};
use wavec_base::{Diagnostic, Result};

/// Real documents nest five deep.
const MAX_DEPTH: usize = 64;

/// Keys are sorted, as they are in LLVM's output.
pub type Map = LiteMap<Cow<'static, str>, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    UInt(u64),
    /// A negative number.
    Int(i64),
    Float(f64),
    Str(Cow<'static, str>),
    Array(Vec<Value>),
    Map(Map),
    /// The MessagePack of a value that nothing will look into again. It takes a tenth of the memory.
    Packed(Vec<u8>),
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Value::Bool(value)
    }
}

impl From<u32> for Value {
    fn from(value: u32) -> Self {
        Value::UInt(value.into())
    }
}

impl From<&'static str> for Value {
    fn from(value: &'static str) -> Self {
        Value::Str(value.into())
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Value::Str(value.into())
    }
}

impl<const N: usize> From<[u32; N]> for Value {
    fn from(values: [u32; N]) -> Self {
        Value::Array(values.map(Value::from).into())
    }
}

impl Value {
    /// The entry of a map. Most keys start with a dot: `".name"`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        if let Value::Map(map) = self { map.get(key) } else { None }
    }

    pub fn as_u64(&self) -> Option<u64> {
        if let Value::UInt(value) = *self { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Str(value) = self { Some(value) } else { None }
    }

    /// The elements of the array under `key`, or none if there is no such array.
    pub fn items(&self, key: &str) -> &[Value] {
        if let Some(Value::Array(items)) = self.get(key) { items } else { &[] }
    }

    pub fn to_msgpack(&self) -> Vec<u8> {
        self.append_msgpack(Vec::with_capacity(2048))
    }

    pub(crate) fn append_msgpack(&self, before: Vec<u8>) -> Vec<u8> {
        let mut out = encode::ByteBuf::from_vec(before);
        self.encode(&mut out);
        out.into_vec()
    }

    fn encode(&self, out: &mut encode::ByteBuf) {
        // Writing to memory cannot fail.
        match self {
            Value::Nil => _ = encode::write_nil(out),
            Value::Bool(value) => _ = encode::write_bool(out, *value),
            Value::UInt(value) => _ = encode::write_uint(out, *value),
            Value::Int(value) => _ = encode::write_sint(out, *value),
            Value::Float(value) => _ = encode::write_f64(out, *value),
            Value::Str(value) => _ = encode::write_str(out, value),
            Value::Array(items) => {
                _ = encode::write_array_len(out, items.len() as u32);
                items.iter().for_each(|item| item.encode(out));
            }
            Value::Map(map) => {
                _ = encode::write_map_len(out, map.len() as u32);
                for (key, value) in map.iter() {
                    _ = encode::write_str(out, key);
                    value.encode(out);
                }
            }
            Value::Packed(bytes) => out.as_mut_vec().extend_from_slice(bytes),
        }
    }

    pub fn from_msgpack(mut bytes: &[u8]) -> Result<Value> {
        Self::decode(&mut bytes, 0).ok_or_else(|| Diagnostic::new("the metadata note is not valid MessagePack"))
    }

    fn decode(input: &mut &[u8], depth: usize) -> Option<Value> {
        use Marker::*;
        if depth > MAX_DEPTH {
            return None;
        }
        Some(match Marker::from_u8(*input.first()?) {
            Null => decode::read_nil(input).map(|()| Value::Nil).ok()?,
            True | False => Value::Bool(decode::read_bool(input).ok()?),
            FixPos(_) | FixNeg(_) | U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64 => {
                let number: i128 = decode::read_int(input).ok()?;
                u64::try_from(number).map_or(Value::Int(number as i64), Value::UInt)
            }
            F32 => Value::Float(decode::read_f32(input).ok()?.into()),
            F64 => Value::Float(decode::read_f64(input).ok()?),
            FixStr(_) | Str8 | Str16 | Str32 => Value::Str(Self::decode_string(input)?),
            FixArray(_) | Array16 | Array32 => {
                let length = decode::read_array_len(input).ok()?;
                Value::Array((0..length).map(|_| Self::decode(input, depth + 1)).collect::<Option<_>>()?)
            }
            FixMap(_) | Map16 | Map32 => {
                let length = decode::read_map_len(input).ok()?;
                let entry = |_| Some((Self::decode_string(input)?, Self::decode(input, depth + 1)?));
                Value::Map((0..length).map(entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn decode_string(input: &mut &[u8]) -> Option<Cow<'static, str>> {
        let length = decode::read_str_len(input).ok()?;
        let text = input.split_off(..length as usize)?;
        Some(String::from_utf8_lossy(text).into_owned().into())
    }

    /// Appends the `.amdgpu_metadata` directive that assembles to this document.
    pub fn write_directive(&self, out: &mut String) {
        out.push_str("\t.amdgpu_metadata\n---\n");
        self.write_yaml(out, 0);
        out.push_str("...\n\t.end_amdgpu_metadata\n");
    }

    fn is_block(&self) -> bool {
        matches!(self, Value::Array(items) if !items.is_empty()) || matches!(self, Value::Map(map) if !map.is_empty())
    }

    /// Writes block-style YAML. The caller has already indented the first line.
    fn write_yaml(&self, out: &mut String, indent: usize) {
        let pad = |out: &mut String, width| out.extend(std::iter::repeat_n(' ', width));
        match self {
            Value::Packed(_) => unreachable!("listings are made of open values"),
            Value::Nil => out.push_str("!nil ''\n"),
            Value::Bool(value) => _ = writeln!(out, "{value}"),
            Value::UInt(value) => _ = writeln!(out, "{value}"),
            Value::Int(value) => _ = writeln!(out, "{value}"),
            Value::Float(value) => _ = writeln!(out, "!float {value:?}"),
            Value::Str(text) => {
                // LLVM guesses a type even for quoted text, unless it is tagged.
                out.push_str(if is_plain(text) { "" } else { "!str " });
                write_string(out, text);
                out.push('\n');
            }
            Value::Array(items) if items.is_empty() => out.push_str("[]\n"),
            Value::Map(map) if map.is_empty() => out.push_str("{}\n"),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    pad(out, if index == 0 { 0 } else { indent });
                    out.push_str("- ");
                    item.write_yaml(out, indent + 2);
                }
            }
            Value::Map(map) => {
                for (index, (key, value)) in map.iter().enumerate() {
                    pad(out, if index == 0 { 0 } else { indent });
                    write_string(out, key);
                    out.push_str(if value.is_block() { ":\n" } else { ":" });
                    pad(out, if value.is_block() { indent + 2 } else { 1 });
                    value.write_yaml(out, indent + 2);
                }
            }
        }
    }
}

/// Whether every YAML reader takes `text`, unquoted, for a string.
fn is_plain(text: &str) -> bool {
    const TYPED: [&str; 12] = ["true", "false", "yes", "no", "y", "n", "on", "off", "null", "inf", "infinity", "nan"];
    let word = text.strip_prefix('.').unwrap_or(text);
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && word.bytes().all(|c| c.is_ascii_alphanumeric() || matches!(c, b'_' | b'.' | b'-'))
        && !TYPED.iter().any(|typed| word.eq_ignore_ascii_case(typed))
}

fn write_string(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            _ => _ = write!(out, "\\U{:08x}", c as u32),
        }
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Value {
        let kernel = |name: &'static str| {
            Value::Map([(".name".into(), name.into()), (".size".into(), [1, 300].into())].into_iter().collect())
        };
        let kernels = Value::Array(vec![kernel("add"), kernel("true"), kernel("a: \"b\"\n")]);
        Value::Map([("kernels".into(), kernels), ("offset".into(), Value::Int(-70000))].into_iter().collect())
    }

    #[test]
    fn msgpack_round_trips_and_truncation_is_refused() {
        let bytes = sample().to_msgpack();
        assert_eq!(Value::from_msgpack(&bytes), Ok(sample()));
        assert!((0..bytes.len()).all(|end| Value::from_msgpack(&bytes[..end]).is_err()));
    }

    #[test]
    fn deep_nesting_and_false_lengths_are_refused() {
        assert!(Value::from_msgpack(&[0x91; 100_000]).is_err());
        assert!(Value::from_msgpack(&[0xdd, 0xff, 0xff, 0xff, 0xff, 1]).is_err());
    }

    #[test]
    fn yaml_keeps_names_as_text() {
        let mut out = String::new();
        sample().write_yaml(&mut out, 0);
        assert!(out.starts_with("kernels:\n  - .name: add\n    .size:\n      - 1\n      - 300\n"), "{out}");
        assert!(out.contains("  - .name: !str \"true\"\n"), "{out}");
        assert!(out.contains(r#"!str "a: \"b\"\U0000000a""#), "{out}");
    }
}
