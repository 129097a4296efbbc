//! What the fuzz targets share: two ways to mutate, and the uses of an object.
//!
//! libFuzzer's own mutations shift bytes about, which most often ends a parse at once. These keep the form of an
//! input, so that more of them reach the checks behind the syntax.

use std::ops::Range;

use libfuzzer_sys::fuzzer_mutate;
use wavec_base::Random;
use wavec_elf::{CodeObject, Object};

/// Each lies at or just past a width or a limit.
const NUMBERS: &str = "0 1 2 3 5 7 8 9 16 17 24 31 32 33 63 64 65 96 127 128 255 256 1024 2048 2049 4096 4097 65535 \
    65536 1073741824 2147483647 2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615 -1 -2147483648";

/// The runs of bytes that are `wanted`.
fn runs(text: &[u8], wanted: impl Fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let chunks = text.chunk_by(|a, b| wanted(a) == wanted(b)).map(|chunk| {
        end += chunk.len();
        end - chunk.len()..end
    });
    chunks.filter(|run| wanted(&text[run.start])).collect()
}

/// Replaces a number by an extreme one, or a word or a line by another of the same input.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (mut random, text) = (Random::new(seed.into()), &data[..size]);
    let kind = random.below(8);
    let places = match kind {
        0 | 1 => runs(text, u8::is_ascii_digit),
        2..=4 => runs(text, |byte| byte.is_ascii_alphanumeric() || b"_.%@$".contains(byte)),
        5 => runs(text, |&byte| byte != b'\n'),
        _ => Vec::new(),
    };
    if places.is_empty() {
        return fuzzer_mutate(data, size, max_size);
    }
    let old = random.pick(&places).clone();
    let new = if kind < 2 {
        random.pick(&NUMBERS.split_whitespace().collect::<Vec<_>>()).as_bytes()
    } else {
        // A word that starts alike is more likely to play the same part.
        let tries: [_; 8] = std::array::from_fn(|_| &text[random.pick(&places).clone()]);
        tries.into_iter().find(|other| other[0] == text[old.start] && **other != text[old.clone()]).unwrap_or(tries[0])
    };
    let changed = [&text[..old.start], new, &text[old.end..]].concat();
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
}

/// Mostly changes a few bits in place, since a binary file records lengths and offsets.
pub fn mutate_binary(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Random::new(seed.into());
    if size == 0 || random.below(4) == 0 {
        return fuzzer_mutate(data, size, max_size);
    }
    let (first, width) = (random.below(8 * size), *random.pick(&[1, 1, 1, 2, 3, 4, 6, 8, 16, 32]));
    for bit in (first..first + width).take_while(|bit| bit / 8 < size) {
        data[bit / 8] ^= u8::from(bit == first || random.below(2) == 0) << (bit % 8);
    }
    size
}

/// Reads and verifies a module, alone and as a library of itself, and then its debug locations.
pub fn read_module(source: &[u8]) {
    if let Ok(module) = wavec_llvm::read(source) {
        wavec_llvm::source_map(source, &module);
        _ = wavec_llvm::read_linked(&[source, source], wavec_base::Threads::ONE);
    }
}

/// What `wavec disasm`, `link` and `check` do with a file, and the start of `run`.
pub fn use_object(file: &[u8]) {
    _ = wavec_asm::disassemble(file);
    let linked = Object::parse(file).and_then(|object| {
        let objects = [object.clone(), object];
        _ = wavec_elf::link(&objects);
        wavec_elf::link(&objects[..1])
    });
    if let Ok(code_object) = CodeObject::parse(linked.as_deref().unwrap_or(file)) {
        _ = code_object.load(1 << 32);
        _ = wavec_emu::check(&code_object);
    }
}
