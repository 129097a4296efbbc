//! The `!dbg` locations of a module's text. Reading the module skips them, so this scan is made only on request.

use std::borrow::Cow;

use memchr::memmem;
use rustc_hash::FxHashMap;
use wavec_base::{Loc, Position, SourceMap};

use super::cursor::Cursor;

fn number(text: &[u8]) -> Option<u32> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&text[..digits]).ok()?.parse().ok()
}

/// What follows `name` in a specialized node such as `!DIFile(filename: "a.c")`.
fn field<'a>(node: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut quoted = false;
    let mut starts = node.iter().enumerate().filter(|&(_, &byte)| {
        quoted ^= byte == b'"';
        !quoted && matches!(byte, b'(' | b',')
    });
    starts.find_map(|(at, _)| Some(node[at + 1..].trim_ascii_start().strip_prefix(name.as_bytes())?.trim_ascii_start()))
}

fn reference(node: &[u8], name: &str) -> Option<u32> {
    number(field(node, name)?.strip_prefix(b"!")?)
}

fn string(node: &[u8], name: &str) -> Cow<'static, str> {
    field(node, name).and_then(|text| Cursor::new(text, 0).text_string().ok()).map_or(Cow::Borrowed(""), Cow::Owned)
}

pub fn source_map(text: &[u8]) -> SourceMap {
    let (mut nodes, mut uses, mut start) = (FxHashMap::default(), Vec::new(), 0);
    let attachment = memmem::Finder::new(b"!dbg !");
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if let Some(defined) = line.trim_ascii_start().strip_prefix(b"!").and_then(number) {
            nodes.insert(defined, line);
        } else {
            uses.push((
                Loc(start),
                attachment.find(line).and_then(|at| number(&line[at + attachment.needle().len()..])),
            ));
        }
        start += line.len() as u32;
    }
    uses.push((Loc(start), None));
    uses.dedup_by_key(|(_, node)| *node);

    let (mut map, mut files, mut scopes) = (SourceMap::default(), FxHashMap::default(), FxHashMap::default());
    let mut position = |node: u32| {
        let location = nodes.get(&node)?;
        let scope = reference(location, "scope:")?;
        let file = *scopes.entry(scope).or_insert_with(|| {
            let id = reference(nodes.get(&scope)?, "file:")?;
            let file = nodes.get(&id)?;
            Some(
                *files
                    .entry(id)
                    .or_insert_with(|| map.add_file(&string(file, "directory:"), &string(file, "filename:"))),
            )
        });
        let [line, column] = ["line:", "column:"].map(|name| field(location, name).and_then(number).unwrap_or(0));
        Some(Position { file: file?, line, column })
    };
    map.places = uses.into_iter().map(|(loc, node)| (loc, node.and_then(&mut position))).collect();
    map
}
